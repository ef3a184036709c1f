"""Everything about a fit that does not depend on how it descends."""

from dataclasses import dataclass

import numpy as np

from playground.arrays import Array
from playground.cache import PROBLEMS, cached
from playground.data.dataset import Dataset
from playground.data.split import Split, split
from playground.models.features import Features, kernel_features, linear_features
from playground.models.kernels import Kernel
from playground.models.logistic import LogisticObjective
from playground.models.optimum import Optimum, find_optimum
from playground.settings.table import Settings


@dataclass(frozen=True)
class Recipe:
    """The settings that decide the features."""

    test: float
    seed: int
    scale: bool
    bias: bool
    kernel: Kernel | None
    form: str


@dataclass(frozen=True, eq=False)
class Problem:
    """`digest` is equal for two problems exactly when they have the same objective."""

    digest: tuple[object, ...]
    split: Split
    features: Features
    objective: LogisticObjective
    smoothness: float
    optimum: Optimum | None

    @property
    def features_digest(self) -> tuple[object, ...]:
        """Equal for problems with the same data and features."""
        return self.digest[:2]

    @property
    def is_linear(self) -> bool:
        return self.features.kernel is None

    @property
    def to_own_units(self) -> Array:
        """For a linear model, the matrix M for which `w @ M` is in the data's own units, bias first.

        Centring gives even a model with no bias a constant term in those units.
        """
        slopes = np.diag(1 / self.split.spread)
        with_bias = np.column_stack([-self.split.centre / self.split.spread, slopes])
        if self.features.bias:
            return np.vstack([np.eye(1, len(slopes) + 1), with_bias])
        return with_bias if self.split.centre.any() else slopes

    @property
    def from_own_units(self) -> Array:
        """The inverse, for the model's own weights."""
        return np.linalg.inv(self.to_own_units[:, -self.features.size :]).astype(float)


def build_problem(s: Settings, dataset: Dataset) -> Problem:
    kernel = Kernel(s.kernel, s.gamma, s.degree) if s.model == "kernel" else None
    recipe = Recipe(s.test, s.seed, s.scale, s.bias != "none", kernel, s.form if kernel else "")
    return _problem(dataset, recipe, s.loss, s.lam, s.bias == "free")


@cached(PROBLEMS)
def _features(dataset: Dataset, recipe: Recipe) -> tuple[Split, Features]:
    parts = split(dataset, recipe.test, recipe.seed, recipe.scale)
    x, _ = parts.rows(test=False)
    if recipe.kernel is None:
        return parts, linear_features(x, recipe.bias)
    return parts, kernel_features(x, recipe.bias, recipe.kernel, recipe.form)


@cached(PROBLEMS)
def _problem(dataset: Dataset, recipe: Recipe, loss: str, lam: float, free_bias: bool) -> Problem:
    parts, features = _features(dataset, recipe)
    x, y = parts.rows(test=False)
    penalties = np.full(features.size, lam)
    if free_bias:
        penalties[0] = 0
    objective = LogisticObjective(features.phi, y, 1 / len(y) if loss == "mean" else 1.0, penalties)
    optimum = find_optimum(objective, features, x)
    digest = (dataset.digest, recipe, loss, lam, free_bias)
    return Problem(digest, parts, features, objective, objective.smoothness, optimum)
