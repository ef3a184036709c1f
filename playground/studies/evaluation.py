"""Judging a classifier by more than its accuracy: the confusion matrix, precision, recall and the ROC curve."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from playground.common.arrays import Array, Indices, Mask
from playground.maths.models.layers import called, contrasted
from playground.maths.models.problem import FitProblem


def roc_curve(ranks: Array, positive: Mask) -> Array | None:
    """False and true positive rates as the threshold falls past each distinct rank. None without both kinds of row."""
    if positive.all() or not positive.any():
        return None
    order = np.argsort(-ranks)
    ends = np.append(np.diff(ranks[order]) != 0, True)
    counts = np.vstack([[0, 0], np.cumsum(np.column_stack([~positive, positive])[order], axis=0)[ends]])
    return counts / counts[-1]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Of some rows, whose `classes` are numbered. `scores` is (outputs, rows), and one output is the second class's.

    Each list has an entry for each class against the rest or, with two classes, only for the positive one.
    """

    scores: Array
    classes: Indices
    cut: float = 0
    # The scores are softmax's, so a class's probability depends on the others' scores too.
    joint: bool = False

    @property
    def judged(self) -> list[int]:
        return [1] if len(self.scores) == 1 else list(range(len(self.scores)))

    @property
    def predictions(self) -> Indices:
        return called(self.scores, self.cut)

    @cached_property
    def confusion(self) -> Indices:
        """Row i, column j counts the rows of class i that are called j."""
        size = max(len(self.scores), 2)
        return np.bincount(size * self.classes + self.predictions, minlength=size**2).reshape(size, size)

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def precision(self) -> list[float | None]:
        return [_share(self.confusion[at, at], self.confusion[:, at].sum()) for at in self.judged]

    @property
    def recall(self) -> list[float | None]:
        return [_share(self.confusion[at, at], self.confusion[at].sum()) for at in self.judged]

    @cached_property
    def curves(self) -> list[Array | None]:
        ranks = self.scores - np.logaddexp.reduce(self.scores) if self.joint and len(self.scores) > 1 else self.scores
        return [roc_curve(own, self.classes == at) for at, own in zip(self.judged, ranks, strict=True)]

    @property
    def auc(self) -> list[float | None]:
        """A straight line across tied rows counts each tie as half."""
        return [None if curve is None else float(np.trapezoid(curve[:, 1], curve[:, 0])) for curve in self.curves]

    def least(self, measure: str) -> float | None:
        """That of the class which does worst; None if any has none."""
        shares = [self.accuracy] if measure == "accuracy" else getattr(self, measure)
        return None if None in shares else min(shares)

    def to_dict(self) -> dict[str, Any]:
        shares = {name: getattr(self, name) for name in ("precision", "recall", "auc")}
        own = {name: each[0] if len(self.scores) == 1 else each for name, each in shares.items()}
        return {"confusion": self.confusion.tolist(), **own}


def _share(part: int, whole: int) -> float | None:
    return float(part / whole) if whole else None


def evaluate(problem: FitProblem, weights: Array) -> dict[str, Evaluation | None]:
    """The training rows and the test rows, at these weights."""
    split, found = problem.split, dict[str, Evaluation | None](train=None, test=None)
    for part, test in (("train", False), ("test", True))[: 1 + bool(split.held_out.any())]:
        if test:
            [scores] = problem.model.scores(weights[None], split.rows(test)[0])
        else:
            [scores] = contrasted(problem.objective.scores(weights[None]))
        found[part] = Evaluation(scores, split.answers(test).astype(int), problem.cut, problem.objective.cost.joint)
    return found
