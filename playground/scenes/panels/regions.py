"""The data's own plane: the decision regions, or the curve, that weights make on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from playground.common.arrays import Array, View
from playground.common.cache import PROBLEMS
from playground.common.wording import number
from playground.data.dataset import Dataset
from playground.maths.models.layers import ONE_UNIT, contrasted
from playground.maths.models.model import Model
from playground.maths.models.problem import FitProblem
from playground.scenes.axes import Axis
from playground.scenes.layers import Field, Layer, LegendEntry, Line, Marks
from playground.scenes.low_rank import PROBABILITY_ERROR, compress
from playground.scenes.panels.contours import boundary, grid_points, ticks_over
from playground.scenes.panels.points import class_keys, plotted, points_panel
from playground.scenes.panels.row_scores import (
    MOST_NUMBERS,
    RowScores,
    score_unit,
    skipping,
    through_layers,
    within_limit,
)
from playground.scenes.scene import Panel
from playground.scenes.tracks import ELEMENT, Follow, Product, Track, fixed, program_of, quantity
from playground.studies.projection import Projection

GRID_SIDE = 64
FINE_GRID_SIDE = 96
NETWORK_GRID_SIDE = 48
CURVE_POINTS = 200
KEPT_DESIGN = 800_000
# More residuals than this would hide the curve.
MOST_RESIDUALS = 300


def threshold_of(problem: FitProblem) -> float | None:
    has_one = problem.objective.cost.gives_probabilities and not problem.split.dataset.has_many_classes
    return problem.threshold if has_one else None


@dataclass(frozen=True, eq=False)
class DataPlot:
    """The places in `view` at which a problem's scores are computed: a grid, or a line for one feature."""

    problem: FitProblem
    view: View
    projection: Projection | None = None
    # Of the grid, where it is not the usual.
    side: int = 0

    @property
    def dataset(self) -> Dataset:
        """The data as it is drawn."""
        return self.projection.flat if self.projection else self.problem.split.dataset

    @property
    def is_plane(self) -> bool:
        return self.dataset.x.shape[1] == 2

    @property
    def height(self) -> str:
        """With one feature, how high a score f is drawn. Labels stand at 0 and 1."""
        if self.dataset.target:
            return "f"
        return "sigmoid(f)" if self.problem.objective.cost.gives_probabilities else "(f + 1)/2"

    @property
    def kernel_width(self) -> float:
        """In cells of the usual grid."""
        axes = self.projection.axes if self.projection else np.eye(1 + self.is_plane)
        widths = np.diff(self.view)[::2][: len(axes)] * np.linalg.norm(axes / self.problem.split.units.spread, axis=1)
        return self.problem.features.length_scale * GRID_SIDE / widths.max()

    @property
    def ticks(self) -> list[Array]:
        if not self.is_plane:
            return [np.linspace(*self.view[:2], CURVE_POINTS)]
        if self.side or not self.problem.convex:
            # Every feature at every place is sent.
            side = min(self.side or NETWORK_GRID_SIDE, math.isqrt(MOST_NUMBERS // self.problem.features.size))
            return list(ticks_over(self.view, side))
        # A linear score is exact between its four corners.
        side = 2 if self.problem.is_linear else GRID_SIDE if self.kernel_width > 3 else FINE_GRID_SIDE
        return list(ticks_over(self.view, side))

    @cached_property
    def places(self) -> Array:
        grid = grid_points(*self.ticks)
        return self.problem.split.units.scaled(
            self.projection.origin + grid @ self.projection.axes if self.projection else grid
        )

    def scores(self, weights: Array) -> Array:
        """At the places, for weights that are each one unit's."""
        features = self.problem.features
        if self.problem.is_linear or self.projection or features.size * len(self.places) > KEPT_DESIGN:
            return Model(features, ONE_UNIT).scores(weights, self.places)[:, 0]
        # The kernel's values on the grid outlive a change of η or λ.
        design = PROBLEMS.get((DataPlot, self.problem.features_digest, self.view), lambda: features.design(self.places))
        return features.coefficients(weights) @ design.T

    def following(self, weights: Track, *coefficients: str) -> Follow | None:
        matrix, offset = (self.projection.axes, self.projection.origin) if self.projection else (None, None)
        return weights.follows and Follow(weights.run, coefficients, matrix=matrix, offset=offset, ticks=self.ticks)

    def moving(self, weights: Track, colour: str = "@ink", fill: bool = True) -> tuple[Layer, str]:
        """The layer for these weights, and what it cannot show."""
        problem, follows = self.problem, self.following(weights)
        if problem.convex:
            scores, warning = self._linear_in(weights if problem.has_one_unit else within_limit(weights))
        else:
            scores, warning = through_layers(problem, within_limit(weights), self.places), ""
        scores, warning = replace(scores, follows=follows), f"{warning} {skipping(scores.coefficients)}".strip()
        if not self.is_plane:
            return Marks(fixed(self.ticks[0]), scores.through(self.height), "line", colour), warning
        colours = [key.colour for key in class_keys(self.dataset)]
        return Field(scores, self.view, fill, colour, colours, threshold_of(problem)), warning

    def _linear_in(self, weights: Track) -> tuple[Product, str]:
        """Each class's scores are the same linear map of its weights."""
        problem, unit = self.problem, score_unit(self.problem)
        rows = weights.values.reshape(-1, problem.features.size)
        warning = "The kernel is narrower than this picture can show." if self.kernel_width < 0.8 else ""
        if not problem.is_linear:
            small = compress(self.scores, len(self.places), rows / unit)
            coefficients, basis = small.coefficients * unit, Track(small.basis, coarse=True)
            if small.error > PROBABILITY_ERROR and problem.objective.cost.gives_probabilities:
                warning += f" Drawn probabilities are out by up to {number(small.error, 1)}."
            elif small.error > 5 * PROBABILITY_ERROR:
                warning += " The picture follows this run only roughly."
        elif self.is_plane:
            coefficients, basis = self.scores(rows), fixed(np.eye(4))
        else:
            along, ends = np.linspace(0, 1, CURVE_POINTS), problem.features.design(self.places[[0, -1]])
            coefficients, basis = rows @ ends.T, fixed([1 - along, along])
        moving = replace(weights, values=coefficients.reshape(*weights.values.shape[:-1], -1), follows=None)
        return Product(moving, basis, layers=None if problem.has_one_unit else problem.model.layers), warning

    def _optimum(self, weights: Array) -> Layer:
        [scores] = contrasted(self.scores(weights.reshape(-1, self.problem.features.size)))
        if self.is_plane:
            return boundary(self.ticks[0], self.ticks[1], scores - self.problem.cut, "@muted", "optimum")
        [heights] = program_of(ELEMENT, self.height)(scores, None, None)
        return Line(self.ticks[0], heights, "@muted", "optimum", dashed=True, role="optimum")

    def _meaning(self, layers: Sequence[Layer]) -> str:
        probabilities = self.problem.objective.cost.gives_probabilities
        if not self.is_plane:
            return "The curve is σ(f(x))." if probabilities else "The curve is the model's f(x)."
        if not any(isinstance(layer, Field) and layer.fill for layer in layers):
            return "Each line is one run's boundary."
        if self.dataset.has_many_classes:
            return "Each place has the colour of the class with the highest score, deeper as its lead grows."
        if probabilities:
            return "The colour is the predicted class, and is deeper where the model is surer."
        return "Colour is the score, which is no probability, and the solid line is the boundary, at 0."

    def panel(self, layers: Sequence[tuple[Layer, str]], optimum: bool = True) -> Panel:
        problem = self.problem
        optimum = optimum and not self.dataset.has_many_classes
        under = [self._optimum(problem.optimum.weights)] if optimum and problem.optimum else []
        bounded = not (problem.is_linear and self.is_plane)
        panel = points_panel(self.dataset, problem.split.held_out, self.view, under, bounded)
        if not (self.is_plane or self.dataset.target or problem.objective.cost.gives_probabilities):
            up = Axis("score", self.view[2:], ticks=[(0, "−1"), (0.5, "0"), (1, "+1")])
            panel = replace(panel, title="Predicted score", frame=replace(panel.frame, y=up))
        moving = [layer for layer, _ in layers]
        meaning, sliced = self._meaning(moving), self.projection and self.projection.caption
        caption = " ".join(
            dict.fromkeys(filter(None, [sliced or meaning, panel.caption, *(text for _, text in layers)]))
        )
        keys = [*panel.keys, *([LegendEntry("┅", "@muted", "optimum", "optimum")] if under else [])]
        return replace(panel, layers=[*panel.layers, *moving], keys=keys, caption=caption, quiet=caption == meaning)

    def one_run(self, weights: Track, mistakes: NDArray[np.uint8] | None, optimum: bool = True) -> Panel:
        """The model at each step, with what it gets wrong: rings for mistakes, or residuals for a target."""
        model, warning = self.moving(weights)
        panel, scores = self.panel([(model, warning)], optimum), RowScores(self.problem, weights)
        x, y = plotted(self.dataset)[scores.rows].T
        if mistakes is None:
            rows = scores.training & (np.cumsum(scores.training) <= MOST_RESIDUALS)
            width = (self.view[1] - self.view[0]) / 350
            residuals = Marks(fixed(x[rows]), scores.of(rows), "bars", "@path", width, base=fixed(y[rows]))
            return replace(
                panel, layers=[residuals, *panel.layers], keys=[*panel.keys, LegendEntry("│", "@path", "residual")]
            )
        wrong, size = quantity(weights.run, "mistakes", mistakes), 7.5 if len(x) <= 500 else 4.5
        layers = [*panel.layers, Marks(fixed(x), fixed(y), "rings", "@ink", size, wrong)]
        keys = [*panel.keys, LegendEntry("◯", "@ink", "wrong")]
        if self.projection and self.projection.caption:
            panel = replace(panel, caption=f"{panel.caption} Trust the rings, which mark the real mistakes.")
        if (margin := self.problem.objective.cost.margin) and not self.dataset.has_many_classes:
            if isinstance(model, Field):
                layers += [
                    Field(model.scores.through(f"f{side:+}"), self.view, False, "@good") for side in (margin, -margin)
                ]
            # Dividing by 0 takes every other point off the plot. A run hops about the margin, so it has some width.
            across = scores.of(scores.training, f"at/heaviside({1.02 * margin} - y*f)", x)
            layers.append(Marks(across, fixed(y[scores.training]), "rings", "@good", 0.8 * size))
            keys.append(LegendEntry("◯", "@good", "support, margins", "margin"))
        return replace(panel, layers=layers, keys=keys)
