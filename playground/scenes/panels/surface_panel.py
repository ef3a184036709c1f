"""One surface as a panel: a contour or a 3-D plot, with its stationary points."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.common.arrays import Array, View
from playground.common.wording import count
from playground.maths.descent.trace import Trace
from playground.maths.surfaces.basins import ELSEWHERE, ESCAPED, UNSETTLED, Basins
from playground.maths.surfaces.surface import Surface
from playground.maths.surfaces.views import extent
from playground.scenes.axes import Axis, frame_of, span_of
from playground.scenes.layers import Contour, Heatmap, HessianAxes, Layer, Marks, Mesh, Trail
from playground.scenes.palette import BASIN_COLOURS
from playground.scenes.panels.contours import contour_of, grid_points, height_range, ticks_over
from playground.scenes.panels.landmarks import landmarks
from playground.scenes.panels.side_view import curve_alone
from playground.scenes.scene import Panel
from playground.scenes.tools import Pick
from playground.scenes.tracks import Track, padded, quantity, track_of

CONTOUR_SIDE = 91
SIDE = 61


def sample(surface: Surface, view: View, side: int) -> tuple[Array, Array, Array]:
    """x, y and the heights over them, NaN outside the function's domain."""
    x, y = ticks_over(view, side)
    heights = surface.objective.value(grid_points(x, y))
    return x, y, np.where(np.abs(heights) < 1e100, heights, np.nan).reshape(side, side)


def _contour(surface: Surface, side: int) -> Contour:
    x, y, heights = sample(surface, surface.view, side)
    decades = 1.3 if len(surface.minima) > 4 else surface.decades
    return contour_of(x, y, heights, surface.lowest, decades)


def surface_panel(surface: Surface, slot: str, layers: Sequence[Layer], basins: Basins | None = None) -> Panel:
    if surface.size == 1:
        return curve_alone(surface, slot, layers)
    view, marks = surface.view, landmarks(surface)
    caption = {True: "Convex.", False: "Not convex.", None: ""}[surface.convex]
    if basins:
        layers, caption = [_basin_map(view, basins), _swarm(view, basins), *layers], _basin_caption(basins)
    layers = [replace(_contour(surface, CONTOUR_SIDE), style="lines" if basins else "bands"), *layers, *marks]
    width, height = extent(view)
    aspect = 1 if 1 / 3 <= width / height <= 3 else None
    frame = frame_of([name.plain for name in surface.names], view, aspect, shrinks=True)
    pick = Pick(np.zeros(2), np.eye(2), snaps=True)
    return Panel(slot, surface.title, frame, layers, [pick], [each.key for each in marks], caption)


def surface_track(path: Trace) -> Track:
    """Where each step is drawn: with a single weight, on the curve."""
    return track_of(path, "weights", "losses") if path.weights.shape[1] == 1 else track_of(path, "weights")


def in_three_dimensions(flat: Panel, surface: Surface, path: Trace, colour: str) -> Panel:
    contour = _contour(surface, SIDE)
    shades = np.interp(contour.scaled(contour.heights), contour.scaled(contour.levels[[0, -1]]), [0, 1])
    mesh, (low, high) = Mesh(contour.x, contour.y, contour.heights, shades), height_range(contour.heights)
    # Lifted a hair, or the surface would hide them from above.
    marks = landmarks(surface, lift=0.005 * (high - low))
    return replace(
        flat,
        frame=replace(flat.frame, z=Axis("F", span_of([low, high], 0.03))),
        layers=[mesh, *marks, Trail(track_of(path, "weights", "losses"), colour)],
        tools=[],
        keys=[each.key for each in marks],
        caption="The path shows through the surface.",
        hint="Drag to turn it.",
        flat=flat,
    )


def hessian_axes(surface: Surface, path: Trace) -> HessianAxes:
    hessians = surface.objective.hessian(path.weights)
    defined = np.all(np.isfinite(hessians), axis=(1, 2), keepdims=True)
    values, vectors = np.linalg.eigh(np.where(defined, hessians, 0))
    values[~defined.ravel()] = np.nan
    directions = quantity(path, "eigenvectors", vectors.transpose(0, 2, 1))
    return HessianAxes(track_of(path, "weights"), directions, quantity(path, "eigenvalues", values))


def _swarm(view: View, basins: Basins) -> Marks:
    places = padded(basins.swarm)
    # Points that have left are parked just outside, which keeps 16 bits precise enough inside.
    margin = extent(view)
    x, y = np.clip(np.nan_to_num(places, copy=False), view[::2] - margin, view[1::2] + margin, out=places).T
    return Marks(Track(x, ("step",), coarse=True), Track(y, ("step",), coarse=True), "dots", "@ink", 2)


def _basin_map(view: View, basins: Basins) -> Heatmap:
    colours = ["@elsewhere", "@escaped", "@paper", *BASIN_COLOURS]
    codes = np.where(basins.ends >= 0, basins.ends % len(BASIN_COLOURS), basins.ends) - ELSEWHERE
    scale = [((index + end) / len(colours), colour) for index, colour in enumerate(colours) for end in (0, 1)]
    return Heatmap(*ticks_over(view, len(codes) + 1), codes, scale, (-0.5, len(colours) - 0.5))


def _basin_caption(basins: Basins) -> str:
    ends = basins.ends
    reached = len(np.unique(ends[ends >= 0]))
    minima = (
        "1 minimum" if reached == 1 else f"{reached} minima{', in repeating colours' * (reached > len(BASIN_COLOURS))}"
    )
    fates = [
        (ends >= 0, f"reach {minima}"),
        (ends == ESCAPED, "leave (grey)"),
        (ends == ELSEWHERE, "rest at no marked minimum (brown)"),
        (ends == UNSETTLED, "have not settled (blank)"),
    ]
    parts = [f"{'all' if chosen.all() else format(chosen.sum(), ',')} {fate}" for chosen, fate in fates if chosen.any()]
    return f"Of {count(ends.size, 'start')} ({len(basins.swarm)} drawn), {'; '.join(parts)}."
