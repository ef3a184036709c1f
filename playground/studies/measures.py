"""How well each of many weight vectors fits the training and test rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playground.common import estimates, work
from playground.common.arrays import Array, Indices
from playground.maths.descent.verdicts import ConstantGuess
from playground.maths.models.layers import contrasted
from playground.maths.models.objective import BLOCK
from playground.maths.models.problem import FitProblem

# More points than this hide each other and slow the page.
MOST_DRAWN = 2_000


@dataclass(frozen=True, eq=False)
class Measures:
    """One entry for each weight vector: its accuracy for classes, and its mean squared error for a target."""

    noun: Literal["accuracy", "error"]
    training: Array
    test: Array | None
    # On the scale of the objective's data term.
    test_loss: Array | None
    # A bit for each of the drawn rows, set where it is misclassified.
    mistakes: NDArray[np.uint8] | None

    def fields(self, at: int) -> dict[str, float | None]:
        test = None if self.test is None else float(self.test[at])
        blank = dict.fromkeys(("train_accuracy", "test_accuracy", "train_error", "test_error"))
        return blank | {f"train_{self.noun}": float(self.training[at]), f"test_{self.noun}": test}


class Errors(NamedTuple):
    """The share that is wrong, or the mean squared error: the model's, and that of one answer for every row."""

    own: float
    constant: float


def drawn_rows(count: int) -> Indices:
    if count <= MOST_DRAWN:
        return np.arange(count)
    return np.sort(np.random.RandomState(0).permutation(count)[:MOST_DRAWN])


def _scores(problem: FitProblem, weights: Array) -> Iterator[tuple[slice, Array, Array]]:
    """Some steps at a time: those, their scores on the training rows, and on the test rows."""
    model, features, (x_test, _) = problem.model, problem.features, problem.split.rows(test=True)
    rows = len(problem.split.held_out)
    estimates.scoring(len(weights), rows, len(x_test), model.size, features.size, model.layers.units).begin()
    design, widest = features.design(x_test), max(model.layers.units)
    # Solving for a kernel's coefficients copies its factor, which only test rows make worthwhile.
    coefficients = model.coefficients(weights) if len(x_test) or model.target else weights
    # Wide features are multiplied by many steps at once, so that they are read from memory less often.
    for steps in work.blocks(len(weights), max(BLOCK // rows, min(features.size, 64)) // widest):
        own = problem.objective.scores((coefficients if model.target else weights)[steps])
        yield steps, own, model.layers.scores(coefficients[steps], design)


def _row_errors(problem: FitProblem, scores: Array, answers: Array) -> Array:
    return (scores[:, 0] - answers) ** 2 if problem.split.dataset.target else problem.predictions(scores) != answers


def measure(problem: FitProblem, weights: Array) -> Measures:
    split, objective, target = problem.split, problem.objective, problem.model.target
    labels, y, y_test = objective.cost.labels(split.dataset)[split.held_out].T, *map(split.answers, (False, True))
    # Where each drawn row stands once the training rows are put first.
    drawn = np.argsort(np.argsort(split.held_out, kind="stable"))[drawn_rows(len(split.held_out))]
    training, test, test_loss = np.zeros((3, len(weights)))
    mistakes = np.empty((len(weights), -(-len(drawn) // 8)), dtype=np.uint8)
    for steps, scores, test_scores in _scores(problem, weights):
        errors = _row_errors(problem, scores, y), _row_errors(problem, test_scores, y_test)
        training[steps], test[steps] = (each.sum(axis=1) / (each.shape[1] or 1) for each in errors)
        test_loss[steps] = objective.cost.total(labels, test_scores) / (target.spread[0] ** 2 if target else 1)
        mistakes[steps] = np.packbits(np.hstack(errors)[:, drawn] > 0, axis=1)
    scaled = test_loss * (objective.c * len(y) / len(y_test)) if len(y_test) else None
    if split.dataset.target:
        return Measures("error", training, test if len(y_test) else None, scaled, None)
    return Measures("accuracy", 1 - training, 1 - test if len(y_test) else None, scaled, mistakes)


def errors_of(problem: FitProblem, weights: Array) -> tuple[Errors, Errors]:
    """On the training rows, and on the test rows or, with none, the training rows again.

    The model is judged at the usual threshold, since another trades accuracy away on purpose.
    """
    [(_, *scores)], answers = _scores(problem, weights[None]), [problem.split.answers(test) for test in (False, True)]
    usual, target = replace(problem, threshold=FitProblem.threshold), problem.split.dataset.target
    constant = [(answers[0].mean() - y) ** 2 if target else _commonest(answers[0]) != y for y in answers]
    found = [
        Errors(float(_row_errors(usual, own, y).mean()), float(np.mean(guessed)))
        for own, y, guessed in zip(scores, answers, constant, strict=True)
        if len(y)
    ]
    return found[0], found[-1]


def _commonest(classes: Array) -> int:
    return int(np.bincount(classes.astype(int)).argmax())


def unbeaten(problem: FitProblem, weights: Array) -> ConstantGuess | None:
    """The one answer for every row, if the model does little better on the training rows than chance would."""
    dataset, y = problem.split.dataset, problem.split.answers(test=False)
    (own, constant), _ = errors_of(problem, weights)
    # Even weights on pure noise explain a little.
    by_chance = 0.02 + min(2 * len(dataset.features) / len(y), 0.1)
    if dataset.target:
        return ConstantGuess("", own, constant) if np.ptp(y) and own > (1 - by_chance) * constant else None
    scores = contrasted(problem.objective.scores(weights[None]))[0, -1]
    is_last = y == y.max()
    ranks_rows = bool(np.ptp(scores) and np.cov(scores, is_last)[0, 1] ** 2 > by_chance * scores.var() * is_last.var())
    # Whoever has moved the threshold of a model that ranks the rows is no longer after accuracy.
    if (ranks_rows and problem.cut) or 1 - own / constant > (0 if ranks_rows else 1 / 3 / (len(dataset.classes) - 1)):
        return None
    return ConstantGuess(
        dataset.classes[_commonest(y)], 1 - own, 1 - constant, ranks_rows and not dataset.has_many_classes
    )
