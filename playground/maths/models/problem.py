"""Training a model as a problem: everything about a fit that does not depend on how it descends."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.common import estimates, work
from playground.common.arrays import Array, Indices
from playground.common.cache import PROBLEMS, cached
from playground.data.dataset import Dataset
from playground.data.split import Split
from playground.maths.descent.problem import Facts
from playground.maths.descent.trace import LARGEST
from playground.maths.models.costs import LOGISTIC, SQUARES, Cost, Penalty
from playground.maths.models.features import FeatureMap, Linear
from playground.maths.models.layers import called, contrasted
from playground.maths.models.model import Model, ModelChoices, build_model
from playground.maths.models.objective import ConvexObjective, DataObjective, ManyScoresObjective
from playground.maths.models.optimum import Optimum, find_optimum, optimum_job
from playground.maths.models.separation import separation

# Features whose mean squares and variances, with the bias's 1, differ by more than this make a narrow valley.
UNEVEN = 50
EXPLOSION = 1e6


@dataclass(frozen=True)
class LossChoices:
    mean: bool
    lam: float
    free_bias: bool
    cost: Cost = LOGISTIC
    penalty: Penalty = SQUARES


@dataclass(frozen=True, eq=False)
class FitProblem:
    """Any model on its data. Only a `ConvexFit` knows its `optimum`, or a cause for `no_minimum`.

    With two classes, a row is called positive where its probability is above the `threshold`.
    """

    choices: ModelChoices
    loss: LossChoices
    model: Model
    objective: DataObjective
    optimum: Optimum | None = None
    no_minimum: str = ""
    threshold: float = 0.5
    convex = False

    @property
    def features(self) -> FeatureMap:
        return self.model.features

    @property
    def split(self) -> Split:
        return self.features.split

    @property
    def features_digest(self) -> tuple[object, ...]:
        """Equal for problems with the same data and features."""
        return self.split.dataset.digest, self.choices

    @property
    def digest(self) -> tuple[object, ...]:
        """Equal for two problems exactly when they have the same objective."""
        return *self.features_digest, self.loss

    @property
    def named(self) -> bool:
        """Whether each feature has a name and a unit."""
        return isinstance(self.features, Linear)

    @property
    def own_units(self) -> Linear:
        """The feature map of a problem that is `named`."""
        assert isinstance(self.features, Linear)
        return self.features

    @property
    def has_one_unit(self) -> bool:
        """Whether each weight is that of one feature."""
        return self.model.layers.units == (1,)

    @property
    def is_linear(self) -> bool:
        """Whether the scores are linear in the data's own features."""
        return self.convex and not self.features.curved

    @property
    def weights_are_axes(self) -> bool:
        """Whether a contour can have the model's own weights on its two axes."""
        return self.named and self.has_one_unit and len(self.own_units.names) <= 2

    @property
    def cut(self) -> float:
        """The score at which the probability is the threshold."""
        return math.log(self.threshold / (1 - self.threshold))

    def predictions(self, scores: Array) -> Indices:
        return called(contrasted(scores), self.cut)

    @property
    def smoothness(self) -> float | None:
        """L, where there is one."""
        return None

    @property
    def classic_eta(self) -> float:
        """1/L; where there is no L, a step of the same order."""
        return 0.3 / (self.objective.c * len(self.objective.y))

    @property
    def lowest(self) -> float | None:
        return self.optimum.loss if self.optimum else None

    @property
    def guaranteed_eta(self) -> float | None:
        """2/L."""
        return 2 / self.smoothness if self.smoothness else None

    @property
    def stable_eta(self) -> float | None:
        """2/h, where there is an optimum."""
        return 2 / self.optimum.sharpness if self.optimum and self.optimum.sharpness else None

    def ceiling_terms(self, penalty: Penalty) -> tuple[float, float]:
        """The ceiling is the first of these or, if that is more, the second over λ."""
        return EXPLOSION, 0

    @property
    def ceiling(self) -> float:
        least, over_lam = self.ceiling_terms(self.loss.penalty)
        return max(least, over_lam / self.loss.lam) if self.loss.lam else LARGEST if over_lam else least

    @property
    def stops_when_flat(self) -> bool:
        return not self.no_minimum

    @cached_property
    def uneven_features(self) -> bool:
        if self.choices.scale or not self.named:
            return False
        phi = self.features.phi
        variances = phi.var(axis=0)
        least = variances[variances > 0].min(initial=1.0 if self.features.bias else np.inf)
        return bool((variances + phi.mean(axis=0) ** 2).max() > UNEVEN * least)

    def facts(self, end: Array) -> Facts:
        return Facts(convex=False, uneven_features=self.uneven_features)

    def overshoot(self, eta: float) -> float:
        return eta / self.classic_eta

    def descent_job(self, effort: estimates.Effort, runs: int) -> work.Job:
        rows, units = len(self.split.held_out), self.model.layers.units
        return estimates.descent_on_data(effort, runs, rows, self.model.size, self.features.size, units)

    @property
    def optimum_job(self) -> work.Job:
        return work.Job("Finding the optimum", 0)


@dataclass(frozen=True, eq=False)
class ConvexFit(FitProblem):
    """With no hidden layer the loss is convex, and so has an L, and an optimum unless it has no minimum."""

    objective: ConvexObjective
    convex = True

    @property
    def smoothness(self) -> float | None:
        return self.objective.curvature_scale if self.objective.cost.most_curvature else None

    @property
    def classic_eta(self) -> float:
        return 1 / (self.objective.curvature_scale or 1)

    def ceiling_terms(self, penalty: Penalty) -> tuple[float, float]:
        """With ηλ below 1 the loss stays within about (gradient bound)²/λ, so only a real explosion passes it."""
        if not self.objective.cost.bounded_slope:
            return EXPLOSION, 0
        return (LARGEST, 0) if penalty.proximal else (EXPLOSION, EXPLOSION * self.objective.gradient_bound**2)

    def facts(self, end: Array) -> Facts:
        # A proximal step never overshoots.
        cost, pull = self.objective.cost, 0.0 if self.objective.proximal else self.loss.lam
        return Facts(
            lowest=self.lowest,
            guaranteed_eta=self.guaranteed_eta,
            stable_eta=self.stable_eta,
            no_minimum=self.no_minimum,
            lam=pull if cost.bounded_slope else None,
            uneven_features=self.uneven_features,
            judged_by_height=bool(cost.rounded),
        )

    @property
    def optimum_job(self) -> work.Job:
        return optimum_job(self.objective)


@cached(PROBLEMS)
def unpenalised(dataset: Dataset, choices: ModelChoices, mean: bool, cost: Cost) -> DataObjective:
    """The data term alone, which takes no solver to build."""
    model, layers = build_model(dataset, choices), choices.layers
    estimates.scores(len(dataset.y), model.size, layers.units).check()
    y = cost.labels(dataset)[~model.features.split.held_out]
    y = model.target.scaled(y) if model.target else y
    kind = DataObjective if layers.hidden else ConvexObjective if y.ndim == 1 else ManyScoresObjective
    return kind(model.features.phi, y, 1 / len(y) if mean else 1.0, np.zeros(model.size), cost, layers=layers)


def penalised(dataset: Dataset, choices: ModelChoices, loss: LossChoices) -> FitProblem:
    """The problem, with nothing solved."""
    model, data_term = build_model(dataset, choices), unpenalised(dataset, choices, loss.mean, loss.cost)
    penalties = np.where(loss.free_bias & model.layers.is_bias(model.features.size), 0.0, loss.lam)
    return FitProblem(choices, loss, model, replace(data_term, lam=penalties, weight_cost=loss.penalty))


@cached(PROBLEMS)
def fit_problem(dataset: Dataset, choices: ModelChoices, loss: LossChoices) -> FitProblem:
    problem = penalised(dataset, choices, loss)
    if not isinstance(objective := problem.objective, ConvexObjective):
        return problem
    optimum_job(objective).begin()
    unbounded = loss.cost.never_zero and not objective.lam.any()
    no_minimum = separation(problem.features, objective.y, loss.cost.joint) if unbounded else ""
    return ConvexFit(
        choices, loss, problem.model, objective, None if no_minimum else find_optimum(objective), no_minimum
    )
