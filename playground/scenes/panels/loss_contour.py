"""The loss over a slice of the weights, with a caption that says which slice."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.common import estimates
from playground.common.arrays import Array, View
from playground.common.cache import PROBLEMS
from playground.common.wording import number
from playground.maths.descent.trace import LARGEST, Trace
from playground.maths.models.problem import FitProblem
from playground.scenes.axes import Axis, Frame, frame_of, span_of
from playground.scenes.layers import Contour, Layer, LegendEntry, Line, Trail
from playground.scenes.panels.contours import grid_points, log_levels
from playground.scenes.panels.landmarks import star
from playground.scenes.scene import Panel, Plane
from playground.scenes.tools import Pick
from playground.scenes.tracks import Follow, Track, by_step, downhill_arrows, quantity
from playground.studies.slices import Sheet, Slice

LARGE_GAP = 0.25
DECADES = 3.2
# The grid reaches past the frame, because plotly widens one axis to keep both at one scale.
OVERHANG = 4.5
SHEET_TICKS = 33, 21
# A start that is picked travels in the link, number by number.
MOST_PICKED_WEIGHTS = 301


def contour_panel(problem: FitProblem, plane: Slice, trails: Sequence[Trail], gap: float | None = None) -> Panel:
    # A kernel's plane turns with the path, but a linear model's picture outlives a change of η.
    if problem.weights_are_axes and problem.optimum:
        key = (contour_panel, problem.digest, plane.start.tobytes())
        frame, loss, optimum = PROBLEMS.get(key, lambda: _picture(problem, plane))
    else:
        frame, loss, optimum = _picture(problem, plane)
    stars = [star(optimum)] if problem.optimum else []
    keys = [LegendEntry("●", "@path", "path"), LegendEntry("➜", "@ink", "downhill")] if trails[0].arrows else []
    keys += [each.key for each in stars]
    caption, faithful = _caption(problem, plane, gap), gap is None or (gap <= LARGE_GAP and problem.convex)
    picks = _picks(problem, plane)
    caption += "" if picks or not problem.convex else " With so many weights, the start cannot be dragged."
    layers: list[Layer] = [loss, *stars, *trails]
    panel = Panel("contour", "Loss over the weights", frame, layers, picks, keys, caption, quiet=faithful)
    if not (run := trails[0].points.run):
        return panel
    turns = len(plane.origin) > (3 if problem.weights_are_axes else 1)
    side = (1 if plane.coordinates(plane.start)[1] >= 0 else -1) * plane.through_zero
    levels = log_levels(0, 1, DECADES)
    return replace(
        panel, plane=Plane(run, plane.origin, plane.axes, plane.dual, levels, turns, side, not problem.convex)
    )


def _picks(problem: FitProblem, plane: Slice) -> list[Pick]:
    if problem.model.parameters > MOST_PICKED_WEIGHTS or not problem.convex:
        return []
    span = problem.model.to_typed(np.vstack([plane.origin, plane.axes]))
    return [Pick(span[0], span[1:], digits=7 if problem.named else 5)]


def path_track(plane: Slice, path: Trace) -> Track:
    """Where each step is drawn: with a single weight, on the curve of the loss."""
    places = plane.places if isinstance(plane, Sheet) else plane.coordinates(path.weights)
    if len(plane.origin) > 1:
        return quantity(path, "place", places)
    return by_step(np.column_stack([places, path.losses]), Follow(path, ("place", "losses"))).mapped(np.eye(3)[:, ::2])


def path_panel(problem: FitProblem, plane: Slice, path: Trace) -> Panel:
    arrows = downhill_arrows(path, path.gradients @ plane.dual) if problem.convex else None
    trail = Trail(path_track(plane, path), arrows=arrows)
    return contour_panel(problem, plane, [trail], plane.gap(problem, path))


def _ticks(low: float, high: float, focus: float, half_width: float, count: int) -> Array:
    """Closest together at `focus`, where the levels crowd."""
    middle, fine = (low + high) / 2, half_width / 12
    first, last = np.arcsinh((middle + np.array([-1, 1]) * OVERHANG * half_width - focus) / fine)
    return focus + fine * np.sinh(np.linspace(first, last, count))


def _picture(problem: FitProblem, plane: Slice) -> tuple[Frame, Line | Contour, Array]:
    """The axes, the loss, and the place of the optimum if there is one."""
    frame, titles = plane.frame(), _axis_titles(problem)
    focus = plane.coordinates(plane.anchor)
    if not problem.weights_are_axes:
        # This plane turns with the path, but once rounded its axes stay the same, so plotly need not redraw them.
        decimals = 9 - int(np.log10(frame[1] - frame[0]))
        left, right, bottom, top = np.round(frame, decimals) + 0.0
        frame, focus = (left, right, bottom, top), np.round(focus, decimals) + 0.0
    rows = len(problem.objective.y)
    if len(plane.origin) == 1:
        x = np.linspace(*frame[:2], 101)
        heights = plane.heights(problem.objective, np.column_stack([x, 0 * x]))
        curve = Line(x, heights, "@level", "F", role="loss")
        optimum = np.array([focus[0], problem.optimum.loss if problem.optimum else np.nan])
        return Frame(Axis(titles[0], frame[:2]), Axis("F", span_of(heights))), curve, optimum
    units = problem.model.layers.units
    if plane.aspect is None:
        x, y = np.linspace(*frame[:2], SHEET_TICKS[0]), np.linspace(*frame[2:], SHEET_TICKS[1])
        estimates.sheet(rows, problem.model.size, units, x.size * y.size).begin()
    else:
        x, y = _grid(frame, focus, plane.aspect, side := 31 if rows * units[0] > 20_000 else 49)
        estimates.contour(rows * units[0], side).begin()
    heights = np.fmin(plane.heights(problem.objective, grid_points(x, y)), LARGEST).reshape(len(y), len(x))
    top = float(np.fmin(plane.heights(problem.objective, grid_points(frame[:2], frame[2:])), LARGEST).max())
    floor = problem.optimum.loss if problem.optimum else float(heights.min())
    contour = Contour(x, y, heights, log_levels(floor, top, DECADES), floor=floor)
    return frame_of(titles, frame, plane.aspect), contour, focus


def _grid(frame: View, focus: Array, aspect: float, side: int) -> tuple[Array, Array]:
    half_width = max(frame[1] - frame[0], (frame[3] - frame[2]) * aspect) / 2
    return _ticks(*frame[:2], focus[0], half_width, side), _ticks(*frame[2:], focus[1], half_width / aspect, side)


def _axis_titles(problem: FitProblem) -> list[str]:
    if not problem.weights_are_axes:
        return [f"towards the {'optimum' if problem.optimum else 'last step'}", "sideways"]
    weights = [f"weight of {name}" for name in problem.own_units.names]
    bias = f"score at the mean {problem.own_units.names[0]}" if problem.own_units.units.centre.any() else "bias"
    return weights if len(weights) == 2 or not problem.features.bias else [bias, *weights]


def _caption(problem: FitProblem, plane: Slice, gap: float | None) -> str:
    anchor = "optimum" if problem.optimum else "last step"
    if plane.is_exact:
        return "Exact: the model has no other weights."
    if problem.weights_are_axes:
        held = "the standardised bias" if problem.own_units.units.centre.any() else "the bias"
        which = f"A slice: {held} is held at {number(plane.origin[0])}, as at the {anchor}."
    elif not problem.convex:
        which = f"A slice of {len(plane.origin):,} weights, bent to follow the path."
    else:
        points = f"{'zero, ' * plane.through_zero}the start and the {anchor}"
        which = f"A plane through {points}, in {len(plane.origin):,} dimensions."
    if gap is None:
        return f"{which} Paths are projected onto it." if problem.convex else which
    doubt = " Trust the loss curve, not these contours." if gap > LARGE_GAP else ""
    return f"{which} Along the path, the real loss differs by {share_of(gap)} of its total fall.{doubt}"


def share_of(gap: float) -> str:
    return f"at most {max(np.ceil(100 * gap), 1):.0f}%" if gap < 1 else "over 100%"
