"""Scores at every step, as something that the player can work out: of the data's rows, or of any places."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.common.arrays import Array, Indices, Mask
from playground.maths.models.problem import FitProblem
from playground.scenes.low_rank import compress
from playground.scenes.tracks import Follow, Product, Track, fixed
from playground.studies.measures import drawn_rows

# Up to this many weights, sending them is no larger than sending a compressed form.
FEW_WEIGHTS = 8
# Numbers that one track may send. Past that it skips steps, but never more than leaves these few.
MOST_NUMBERS, FEWEST_STEPS = 60_000, 40
MOST_EXACT_NUMBERS = 400_000


def score_unit(problem: FitProblem) -> float:
    """A change of score that shows about as much as a change of 1 does in a classifier's."""
    return (float(problem.split.answers(test=False).std()) or 1.0) / 4 if problem.split.dataset.target else 1.0


def within_limit(weights: Track) -> Track:
    a_step = weights.values.size // weights.values.shape[-2]
    return weights.thinned(max(MOST_NUMBERS // a_step, min(FEWEST_STEPS, MOST_EXACT_NUMBERS // a_step), 2))


def skipping(track: Track) -> str:
    """For a caption."""
    return "" if track.steps is None else f"To load faster, it is redrawn at only {len(track.steps)} steps."


def through_layers(problem: FitProblem, weights: Track, x: Array) -> Product:
    """The model itself, on the standardised points `x`."""
    model, values = problem.model, weights.values
    coefficients = model.coefficients(values.reshape(-1, model.size)).reshape(values.shape)
    moving = replace(weights, values=coefficients, follows=None)
    return Product(moving, fixed(model.features.design(x).T), layers=model.layers)


def exact_scores(problem: FitProblem, weights: Track, rows: Indices) -> Product:
    """Of those rows of the data: as the model and its features, or as the scores themselves if that is smaller."""
    split, model = problem.split, problem.model
    x, follows = split.units.scaled(split.dataset.x[rows]), weights.follows and Follow(weights.run, ticks=(), rows=rows)
    if len(rows) * model.features.size <= MOST_EXACT_NUMBERS / 2:
        own = through_layers(problem, within_limit(weights), x)
        return replace(
            own,
            coefficients=replace(own.coefficients, exact=True),
            basis=replace(own.basis, exact=True),
            follows=follows,
        )
    a_step = len(rows) * model.layers.units[-1] * int(np.prod(weights.values.shape[:-2]))
    some = weights.thinned(max(MOST_EXACT_NUMBERS // a_step, 2))
    scores = model.scores(some.values.reshape(-1, model.size), x).reshape(*some.values.shape[:-1], -1)
    return Product(fixed([1.0]), replace(some, values=scores.clip(-1e30, 1e30), follows=None), follows)


@dataclass(frozen=True, eq=False)
class RowScores:
    """Of the rows that are drawn, for a model that gives each one score."""

    problem: FitProblem
    weights: Track

    @cached_property
    def rows(self) -> Indices:
        return drawn_rows(len(self.problem.split.held_out))

    @property
    def y(self) -> Array:
        return self.problem.split.dataset.signed[self.rows]

    def of_class(self, label: int) -> Mask:
        return self.problem.split.dataset.y[self.rows] == label

    @property
    def training(self) -> Mask:
        return ~self.problem.split.held_out[self.rows]

    def exact(self, weights: Array) -> Array:
        split = self.problem.split
        return self.problem.model.scores(weights, split.units.scaled(split.dataset.x[self.rows]))[:, 0]

    @cached_property
    def _factors(self) -> tuple[Array, Array]:
        flat, unit = self.weights.values.reshape(-1, self.weights.values.shape[-1]), score_unit(self.problem)
        if flat.shape[1] <= FEW_WEIGHTS:
            return flat, self.exact(np.eye(flat.shape[1]))
        small = compress(self.exact, len(self.rows), flat / unit)
        return small.coefficients * unit, small.basis

    def of(self, chosen: Mask, formula: str = "", at: Array | None = None) -> Product:
        """The `chosen` rows' scores, or a formula in them."""
        if self.problem.convex:
            coefficients, basis = self._factors
            moving = Track(coefficients.reshape(*self.weights.values.shape[:-1], -1), self.weights.by)
            follows = self.weights.follows and Follow(self.weights.run, ticks=(), rows=self.rows[chosen])
            scores = Product(moving, Track(basis[:, chosen]), follows=follows)
        else:
            scores = exact_scores(self.problem, self.weights, self.rows[chosen])
        return scores.through(formula, self.y[chosen], *([] if at is None else [at[chosen]])) if formula else scores
