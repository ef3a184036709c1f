"""What stands still in a panel: a figure's traces, shapes and annotations."""

import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.path import Path
from PIL import Image

from playground.arrays import Array
from playground.export.pen import CIRCLE, ZOOM, Box, Pen, polygon, rgb
from playground.export.plot import TICK_SIZE, Plot, coordinates
from playground.scenes.figures import Trace
from playground.scenes.model import Figure
from playground.wording import number

DASHES = {"dash": (7, 6), "dot": (2, 3), "longdash": (12, 6), "dashdot": (7, 4, 2, 4)}
_CROSS = [
    (1, 1),
    (3, 1),
    (3, -1),
    (1, -1),
    (1, -3),
    (-1, -3),
    (-1, -1),
    (-3, -1),
    (-3, 1),
    (-1, 1),
    (-1, 3),
    (1, 3),
]
_PLUS = Path(np.array([*_CROSS, _CROSS[0]]) / 2.5, closed=True)
SYMBOLS = {
    "diamond": polygon(4, radii=[1.3]),
    "square": polygon(4, math.pi / 4, [1.4]),
    "triangle-up": polygon(3, -math.pi / 2, [1.3]),
    "triangle-down": polygon(3, math.pi / 2, [1.3]),
    "star": polygon(10, -math.pi / 2, [1.4, 0.56]),
    "cross": _PLUS,
    "x": Path(np.asarray(_PLUS.vertices) @ [[1, 1], [-1, 1]] / math.sqrt(2), closed=True),
}
SHADES = 1024


def draw_figure(pen: Pen, plot: Plot, figure: Figure) -> None:
    painters = {"scatter": _scatter, "contour": _contour, "heatmap": _heatmap}
    with pen.inside(plot.box):
        for trace in figure["data"]:
            painters[trace["type"]](pen, plot, trace)
        for shape in figure["layout"].get("shapes", ()):
            _shape(pen, plot, shape)
    pen.line(plot.box.outline, "@rule", 1)


def draw_level(pen: Pen, plot: Plot, x: Array, y: Array, z: Array, levels: Sequence[float], line: Trace) -> None:
    """The lines along which `z` has these values."""
    generator: Any = contour_generator(x, y, np.ma.masked_invalid(z), line_type="ChunkCombinedCode")
    for level in levels:
        [points], [codes] = generator.lines(level)
        if points is not None:
            _stroke(pen, Path(plot.at(*points.T), codes), line)


def _stroke(pen: Pen, path: Path, line: Trace) -> None:
    pen.line(path, line.get("color", "@ink"), line.get("width", 2), DASHES.get(line.get("dash", ""), ()))


def _colours(scale: Sequence[Sequence[Any]], shares: Array) -> Array:
    stops, colours = [stop for stop, _ in scale], np.array([rgb(colour) for _, colour in scale])
    return np.stack([np.interp(shares, stops, channel) for channel in colours.T], axis=-1)


def _scatter(pen: Pen, plot: Plot, trace: Trace) -> None:
    points, mode = plot.at(coordinates(trace, "x"), coordinates(trace, "y")), trace.get("mode", "lines")
    if "lines" in mode and len(points):
        _stroke(pen, Path(points), trace.get("line", {}))
    if "markers" in mode:
        marker = trace.get("marker", {})
        symbol, hollow, _ = marker.get("symbol", "circle").partition("-open")
        colour, edge = marker.get("color", "@ink"), marker.get("line", {})
        fill, rim = (None, colour) if hollow else (colour, edge.get("color", colour))
        pen.stamp(points, SYMBOLS.get(symbol, CIRCLE), marker.get("size", 6) / 2, fill, rim, edge.get("width", 1))


def _contour(pen: Pen, plot: Plot, trace: Trace) -> None:
    x, y, z = (coordinates(trace, name) for name in "xyz")
    start, end, size = (trace["contours"][key] for key in ("start", "end", "size"))
    levels = (start + size * np.arange(round((end - start) / size) + 1)).tolist()
    if trace["contours"].get("coloring", "fill") == "fill":
        generator: Any = contour_generator(x, y, np.ma.masked_invalid(z), fill_type="ChunkCombinedCode")
        shades = _colours(trace["colorscale"], np.linspace(0, 1, len(levels) + 1))
        # Each shade covers everything above its level, so no seam shows between two bands.
        for level, shade in zip([-math.inf, *levels], shades, strict=True):
            [points], [codes] = generator.filled(level, math.inf)
            if points is not None:
                pen.fill(Path(plot.at(*points.T), codes), tuple(shade))
    draw_level(pen, plot, x, y, z, levels, trace.get("line", {}))


def _cells(edges: Array, count: int, places: Array) -> Any:
    """The cell that holds each place; −1 or `count` outside them all."""
    if len(edges) == count:
        halves = np.diff(edges) / 2 if count > 1 else np.array([0.5])
        edges = np.concatenate([edges[:1] - halves[0], edges + np.append(halves, halves[-1])[:count]])
    return np.digitize(places, edges) - 1


def _heatmap(pen: Pen, plot: Plot, trace: Trace) -> None:
    z = coordinates(trace, "z")
    low, high = _colour_range(trace)
    shades = _colours(trace["colorscale"], np.clip((z - low) / (high - low), 0, 1))
    # A last row and column of paper serve the places outside the cells.
    cells = np.pad(np.nan_to_num(shades, nan=1), [(0, 1), (0, 1), (0, 0)], constant_values=1)
    x, y = plot.lattice(*np.rint(plot.box.size * pen.scale).astype(int))
    rows, columns = _cells(coordinates(trace, "y"), len(z), y), _cells(coordinates(trace, "x"), z.shape[1], x)
    pen.paste(Image.fromarray(np.rint(255 * cells).astype(np.uint8)[np.ix_(rows, columns)]), plot.box)


def _colour_range(trace: Trace) -> tuple[float, float]:
    low = trace["zmin"] if "zmin" in trace else np.nanmin(trace["z"])
    high = trace["zmax"] if "zmax" in trace else np.nanmax(trace["z"])
    return low, high if high > low else low + 1


def _shape(pen: Pen, plot: Plot, shape: Trace) -> None:
    across, up = (
        ends if shape.get(f"{name}ref") == "paper" else axis.shares(ends)
        for name, axis in (("x", plot.x), ("y", plot.y))
        for ends in [[shape[f"{name}0"], shape[f"{name}1"]]]
    )
    corners = plot.at_shares(across, up)
    box = Box(*corners.ravel())
    oval = Path(box.centre + np.asarray(CIRCLE.vertices) * box.size / 2, CIRCLE.codes)
    path = {"rect": box.outline, "circle": oval}.get(shape["type"], Path(corners))
    if "fillcolor" in shape:
        pen.fill(path, shape["fillcolor"], shape.get("opacity", 1))
    _stroke(pen, path, shape.get("line", {}))


def draw_labels(pen: Pen, plot: Plot, figure: Figure) -> None:
    """Annotations, and colour bars."""
    for note in figure["layout"].get("annotations", ()):
        _annotation(pen, plot, note)
    for trace in figure["data"]:
        if trace.get("showscale"):
            _colour_bar(pen, plot.box, trace)


def _annotation(pen: Pen, plot: Plot, note: Trace) -> None:
    # Unlike a shape, an annotation gives its place on a log axis as a logarithm.
    across, up = (
        note[name] if note.get(f"{name}ref") == "paper" else (note[name] - axis.start) / (axis.end - axis.start)
        for name, axis in (("x", plot.x), ("y", plot.y))
    )
    if not (0 <= across <= 1 and 0 <= up <= 1):
        return
    [(x, y)] = plot.at_shares(across, up) + ZOOM * np.array([note.get("xshift", 0), -note.get("yshift", 0)])
    text = pen.shortened(html.unescape(note["text"]), plot.box.size[0], TICK_SIZE)
    width = pen.width(text, TICK_SIZE)
    x -= width * {"left": 0, "right": 1}.get(note.get("xanchor", ""), 0.5)
    y += TICK_SIZE * {"top": 0.75, "bottom": -0.75}.get(note.get("yanchor", ""), 0)
    x = np.clip(x, plot.box.left + 2, plot.box.right - width)
    pen.text(text, x, y, TICK_SIZE, note.get("font", {}).get("color", "@ink"), backed="bgcolor" in note)


def _colour_bar(pen: Pen, beside: Box, trace: Trace) -> None:
    bar = beside._replace(left=beside.right + 12, right=beside.right + 28)
    shades = _colours(trace["colorscale"], np.linspace(1, 0, SHADES)[:, None])
    pen.paste(Image.fromarray(np.rint(255 * shades).astype(np.uint8)), bar)
    (low, high), ticks = _colour_range(trace), trace.get("colorbar", {})
    values = ticks.get("tickvals", (low, high))
    for value, label in zip(values, ticks.get("ticktext", map(number, values)), strict=True):
        y = bar.bottom - bar.size[1] * (value - low) / (high - low)
        pen.text(html.unescape(label), bar.right + 6, y, TICK_SIZE, "@muted")
