"""Other classifiers to set beside a fit. Each learns from the same training rows, and then scores any points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.common import estimates
from playground.common.arrays import Array
from playground.common.errors import InputError
from playground.common.wording import percent
from playground.data.split import Split
from playground.maths.models.naive_bayes import fit_naive_bayes
from playground.maths.models.perceptron import perceptron

Scorer = Callable[[Array], Array]
PERCEPTRON_PASSES = 20


def _discriminant(x: Array, y: Array) -> Scorer:
    """Each class is a Gaussian, and the two share one covariance, which makes the log-odds linear."""
    negative, positive = x[y < 0].mean(axis=0), x[y > 0].mean(axis=0)
    offsets = x - np.where(y[:, None] > 0, positive, negative)
    size = np.where(offsets.any(axis=0), offsets.std(axis=0), 1)
    w = (
        np.linalg.pinv((offsets / size).T @ (offsets / size) / len(x), hermitian=True)
        @ ((positive - negative) / size)
        / size
    )
    return lambda points: (points - (positive + negative) / 2) @ w + np.log((y > 0).sum() / (y < 0).sum())


def _perceptron(x: Array, y: Array) -> Scorer:
    # Tables are often sorted by class, and the last class seen would then win.
    order = np.random.RandomState(0).permutation(len(y))
    estimates.perceptron(len(y), PERCEPTRON_PASSES).begin()
    w = perceptron(np.column_stack([np.ones(len(y)), x])[None, order], y[None, order], PERCEPTRON_PASSES)[-1, 0]
    return lambda points: w[0] + points @ w[1:]


@dataclass(frozen=True)
class BaselineKind:
    title: str
    short_title: str
    learn: Callable[[Array, Array], Scorer]


BASELINES = {
    "bayes": BaselineKind("Naive Bayes", "Bayes", lambda x, y: fit_naive_bayes(x, y, shared=False).scores),
    "gda": BaselineKind("Gaussian discriminant analysis", "GDA", _discriminant),
    "perceptron": BaselineKind("Perceptron", "perceptron", _perceptron),
}


@dataclass(frozen=True)
class Learnt:
    """`scores` takes points in the data's own units."""

    title: str
    short_title: str
    scores: Scorer
    train_accuracy: float
    test_accuracy: float | None

    @property
    def summary(self) -> str:
        test = "" if self.test_accuracy is None else f" and {percent(self.test_accuracy)} of the test rows"
        return f"{self.title} gets {percent(self.train_accuracy)} of the training rows{test} right."


def learn(name: str, split: Split) -> Learnt:
    if split.dataset.target:
        raise InputError("The baselines are classifiers, and this data has a number to predict. Leave them out.")
    baseline = BASELINES[name]
    scores = baseline.learn(*split.rows(test=False))
    train, test = ((scores(x) > 0) == (y > 0) for x, y in (split.rows(test=False), split.rows(test=True)))
    return Learnt(
        baseline.title,
        baseline.short_title,
        lambda x: scores(split.units.scaled(x)),
        float(train.mean()),
        float(test.mean()) if len(test) else None,
    )
