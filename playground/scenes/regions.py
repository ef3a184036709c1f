"""The data's own plane: the points, and the decision regions that weights make on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from playground.arrays import Array, Mask, View
from playground.cache import PROBLEMS
from playground.data.dataset import Dataset
from playground.models.problem import FitProblem
from playground.runs.scores import drawn_rows
from playground.scenes import figures
from playground.scenes.low_rank import PROBABILITY_ERROR, compress
from playground.scenes.model import Axis, Field, Follow, Layer, LegendEntry, Marks, Panel, Product, Track, fixed
from playground.wording import number

GRID_SIDE = 64
FINE_GRID_SIDE = 96
CURVE_POINTS = 200
KEPT_DESIGN = 800_000
CLASS_LOOKS = ((-1, "circle", "●", "@negative"), (1, "diamond", "◆", "@positive"))


def data_view(dataset: Dataset, chosen: Sequence[float] = ()) -> View:
    """The chosen view, widened if it misses a point; else one around the points."""
    x = dataset.x
    if x.shape[1] == 1:
        across = chosen[:2] if len(chosen) else figures.span_of(x)
        return min(across[0], x.min(initial=np.inf)), max(across[1], x.max(initial=-np.inf)), -0.1, 1.1
    if not len(x) and not chosen:
        return -3.0, 3.0, -3.0, 3.0
    if chosen and ((x >= chosen[::2]) & (x <= chosen[1::2])).all():
        return chosen[0], chosen[1], chosen[2], chosen[3]
    return *figures.span_of(x[:, 0]), *figures.span_of(x[:, 1])


def plotted(dataset: Dataset) -> Array:
    """Where each row is drawn: with one feature, at the height of its 0/1 label."""
    return dataset.x if dataset.x.shape[1] == 2 else np.column_stack([dataset.x, dataset.y > 0])


def points_panel(
    dataset: Dataset, held_out: Mask, view: View, under: Sequence[figures.Trace] = (), bounded: bool = False
) -> Panel:
    """`bounded` stops a zoom from leaving the view, outside which nothing was computed."""
    drawn = drawn_rows(len(dataset.y))
    points, y, test = plotted(dataset)[drawn], dataset.y[drawn], held_out[drawn]
    size = 8 if len(drawn) <= 500 else 5
    traces, keys = list(under), []
    for (label, symbol, character, colour), name in zip(CLASS_LOOKS, dataset.classes, strict=True):
        traces.append(figures.markers(points[(y == label) & ~test], name, symbol, colour, size))
        if test.any():
            chosen = points[(y == label) & test]
            traces.append(figures.markers(chosen, f"{name} (test)", f"{symbol}-open", colour, size, colour))
        keys.append(LegendEntry(character, colour, name))
    if test.any():
        keys.append(LegendEntry("○◇", "@muted", "test"))
    titles = (*dataset.features, f"P({dataset.classes[1]})")
    x_axis, y_axis = (
        figures.axis(title, span) | ({"minallowed": span[0], "maxallowed": span[1]} if bounded else {})
        for title, span in ((titles[0], view[:2]), (titles[1], view[2:]))
    )
    caption = ""
    if len(drawn) < len(dataset.y):
        caption = f"A sample of {len(drawn):,} of the {len(dataset.y):,} rows is drawn; the fit uses all of them."
    title = "Decision regions" if dataset.x.shape[1] == 2 else "Predicted probability"
    return Panel("regions", title, figures.figure(traces, x_axis, y_axis), keys=keys, caption=caption)


@dataclass(frozen=True, eq=False)
class Canvas:
    """The places in `view` at which a problem's scores are computed: a grid, or a line for one feature."""

    problem: FitProblem
    view: View

    @property
    def is_plane(self) -> bool:
        return self.problem.split.dataset.x.shape[1] == 2

    @property
    def cells_a_reach(self) -> float:
        """Over how many cells of the usual grid the kernel fades."""
        kernel = self.problem.features.kernel
        widths = np.diff(self.view)[::2][: 1 + self.is_plane] / self.problem.split.spread
        return kernel.reach * GRID_SIDE / widths.max() if kernel and kernel.reach else np.inf

    @property
    def ticks(self) -> list[Array]:
        if not self.is_plane:
            return [np.linspace(*self.view[:2], CURVE_POINTS)]
        # A linear score is exact between its four corners.
        side = 2 if self.problem.is_linear else GRID_SIDE if self.cells_a_reach > 3 else FINE_GRID_SIDE
        return [np.linspace(*self.view[:2], side), np.linspace(*self.view[2:], side)]

    @cached_property
    def places(self) -> Array:
        return self.problem.split.scaled(np.column_stack([grid.ravel() for grid in np.meshgrid(*self.ticks)]))

    def scores(self, weights: Array) -> Array:
        features = self.problem.features
        if self.problem.is_linear or features.size * len(self.places) > KEPT_DESIGN:
            return features.scores(weights, self.places)
        # The kernel's values on the grid outlive a change of η or λ.
        design = PROBLEMS.get((Canvas, self.problem.features_digest, self.view), lambda: features.design(self.places))
        return features.coefficients(weights) @ design.T

    def moving(
        self, weights: Array, by: tuple[Axis, ...], colour: str = "@ink", fill: bool = True
    ) -> tuple[Layer, str]:
        """The layer for weights whose leading axes are `by`, and what it cannot show."""
        features, rows = self.problem.features, weights.reshape(-1, weights.shape[-1])
        warning = "The kernel is narrower than this picture can show." if self.cells_a_reach < 0.8 else ""
        if not self.problem.is_linear:
            small = compress(self.scores, len(self.places), rows)
            coefficients, basis = small.coefficients, Track(small.basis, coarse=True)
            if small.error > PROBABILITY_ERROR:
                warning += f" Drawn probabilities are out by up to {number(small.error, 1)}."
        elif self.is_plane:
            coefficients, basis = self.scores(rows), fixed(np.eye(4))
        else:
            along = np.linspace(0, 1, CURVE_POINTS)
            coefficients, basis = features.scores(rows, self.places[[0, -1]]), fixed([1 - along, along])
        scores = Product(
            Track(coefficients.reshape(*weights.shape[:-1], -1), by), basis, follows=Follow(weights, ticks=self.ticks)
        )
        if self.is_plane:
            return Field(scores, self.view, fill, colour), warning.strip()
        return Marks(fixed(self.ticks[0]), replace(scores, link="sigmoid"), "line", colour), warning.strip()

    def dashed(self, weights: Array) -> figures.Trace:
        scores = self.scores(weights[None])[0]
        if not self.is_plane:
            return figures.line(expit(scores), "@muted", "optimum", self.ticks[0], "dash")
        x, y = self.ticks
        return figures.zero_line(x, y, scores.reshape(len(y), len(x)), "@muted") | {"name": "optimum"}

    def panel(self, layers: Sequence[tuple[Layer, str]], optimum: bool = True) -> Panel:
        problem = self.problem
        under = [self.dashed(problem.optimum.weights)] if optimum and problem.optimum else []
        bounded = not (problem.is_linear and self.is_plane)
        panel = points_panel(problem.split.dataset, problem.split.held_out, self.view, under, bounded)
        meaning = "Colour is the predicted probability, and the solid line is the boundary, at 50%."
        if not any(isinstance(layer, Field) and layer.fill for layer, _ in layers):
            meaning = "Each line is one run's boundary." if self.is_plane else "The curve is σ(f(x))."
        caption = " ".join(dict.fromkeys(filter(None, [meaning, panel.caption, *(text for _, text in layers)])))
        keys = [*panel.keys, *([LegendEntry("┅", "@muted", "optimum")] if under else [])]
        return replace(
            panel, layers=[layer for layer, _ in layers], keys=keys, caption=caption, quiet=caption == meaning
        )


def regions_panel(
    problem: FitProblem, view: View, weights: Array, mistakes: NDArray[np.uint8], optimum: bool = True
) -> Panel:
    """The regions at each step, with that step's mistakes ringed."""
    canvas = Canvas(problem, view)
    panel = canvas.panel([canvas.moving(weights, ("step",))], optimum)
    dataset = problem.split.dataset
    x, y = plotted(dataset)[drawn_rows(len(dataset.y))].T
    wrong = Track(mistakes, ("step",), follows=Follow(weights, ("mistakes",)))
    rings = Marks(fixed(x), fixed(y), "rings", "@ink", 7.5 if len(x) <= 500 else 4.5, wrong)
    return replace(panel, layers=[*panel.layers, rings], keys=[*panel.keys, LegendEntry("◯", "@ink", "wrong")])
