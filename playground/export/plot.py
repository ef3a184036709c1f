"""A figure's two axes: their ranges, ticks and titles, and where a point falls on the slide."""

import html
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from playground.arrays import Array
from playground.export.pen import Box, Pen
from playground.scenes.figures import Trace, span_of
from playground.scenes.model import Figure
from playground.wording import number

TICK_SIZE, TITLE_SIZE = 22, 24
TICK_LENGTH = 6
# A point further away than this is pulled in along its direction, which Agg can still draw.
FAR = 1e5
COLOUR_BAR_ROOM = 120


@dataclass(frozen=True)
class Axis:
    """`start` and `end` are logarithms on a log axis, as in plotly."""

    layout: dict[str, Any]
    start: float
    end: float

    @property
    def log(self) -> bool:
        return self.layout.get("type") == "log"

    @property
    def title(self) -> str:
        return html.unescape(self.layout.get("title", {}).get("text", ""))

    def shares(self, values: ArrayLike) -> Array:
        """How far along the axis each value lies."""
        with np.errstate(all="ignore"):
            places = np.log10(values, dtype=float) if self.log else np.asarray(values, dtype=float)
            return (places - self.start) / (self.end - self.start)

    def values(self, shares: Array) -> Array:
        places = self.start + shares * (self.end - self.start)
        return 10**places if self.log else places

    def widened(self, factor: float) -> "Axis":
        room = (factor - 1) * (self.end - self.start) / 2
        return replace(self, start=self.start - room, end=self.end + room)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Shares of the axis, with their labels."""
        if self.layout.get("showticklabels") is False:
            return []
        values = np.asarray(self.layout["tickvals"]) if "tickvals" in self.layout else self._round_values(most)
        labels = [html.unescape(text) for text in self.layout.get("ticktext", ())] or self._labels(values)
        ticks = zip(self.shares(values).tolist(), labels, strict=False)
        return [(share, label) for share, label in ticks if -1e-9 <= share <= 1 + 1e-9]

    def _round_values(self, most: int) -> Array:
        low, high = sorted((self.start, self.end))
        if self.log and high - low > 0.7:
            powers = np.arange(math.floor(low), math.ceil(high) + 1.0)
            if 3 * (high - low) <= most + 1 or high - low < 2:
                return np.outer(10**powers, [1, 2, 5]).ravel()
            return 10 ** powers[powers % math.ceil((high - low) / most) == 0]
        low, high = (10**low, 10**high) if self.log else (low, high)
        whole = self.title == "step"
        return np.asarray(MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole).tick_values(low, high))

    def _labels(self, values: Array) -> list[str]:
        if self.layout.get("tickformat", "").endswith("%"):
            return [f"{number(100 * value, 6)}%" for value in values]
        return [number(value, 12 if 1e-4 <= abs(value) < 1e6 else _digits(values)) for value in values]


def _digits(values: Array) -> int:
    """The fewest that show every tick as it is."""
    for digits in range(1, 15):
        if np.allclose([float(f"{value:.{digits}g}") for value in values], values, rtol=1e-13, atol=0):
            return digits
    return 15


@dataclass(frozen=True)
class Plot:
    box: Box
    x: Axis
    y: Axis

    def at_shares(self, across: ArrayLike, up: ArrayLike) -> Array:
        shares = np.column_stack([np.ravel(across) - 0.5, 0.5 - np.ravel(up)])
        with np.errstate(all="ignore"):
            offsets = shares * self.box.size
            return self.box.centre + offsets / np.maximum(1, np.abs(offsets).max(axis=1, keepdims=True) / FAR)

    def at(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Places on the slide, a row for each point."""
        return self.at_shares(self.x.shares(x), self.y.shares(y))

    def heading(self, direction: Array) -> Array:
        """The unit vector on the slide for a direction in the data."""
        spans = [self.x.end - self.x.start, self.y.start - self.y.end]
        across, down = direction[:2] / np.abs(direction[:2]).max() * self.box.size / spans
        return np.array([across, down]) / math.hypot(across, down)

    def lattice(self, columns: int, rows: int) -> tuple[Array, Array]:
        """The data's x and y at the centres of an image's pixels, from the top left."""
        across, down = ((np.arange(count) + 0.5) / count for count in (columns, rows))
        return self.x.values(across), self.y.values(1 - down)

    @property
    def y_ticks(self) -> list[tuple[float, str]]:
        return self.y.ticks(int(np.clip(self.box.size[1] // 55, 3, 8)))


def coordinates(trace: Trace, name: str) -> Array:
    """Plotly counts from 0 along an axis that has no values."""
    if name in trace:
        return np.asarray(trace[name], dtype=float)
    count = np.shape(trace["z"])[name == "x"] if "z" in trace else len(trace["y" if name == "x" else "x"])
    return np.arange(float(count))


def _axis(figure: Figure, name: str) -> Axis:
    layout = figure["layout"].get(f"{name}axis", {})
    if "range" in layout and layout["range"][0] != layout["range"][1]:
        return Axis(layout, *layout["range"])
    values = np.concatenate([np.empty(0), *(coordinates(trace, name) for trace in figure["data"])])
    span = span_of(np.log10(values[values > 0]) if layout.get("type") == "log" else values, 0.05)
    return Axis(layout, *(span[::-1] if layout.get("autorange") == "reversed" else span))


def _to_scale(box: Box, x: Axis, y: Axis) -> Plot:
    """Honour `scaleanchor`, by shrinking the box or else by widening a range."""
    if "scaleanchor" not in y.layout:
        return Plot(box, x, y)
    width, height = box.size
    # How many times too tall a unit of y is drawn.
    stretch = height / width * abs((x.end - x.start) / (y.end - y.start)) / y.layout.get("scaleratio", 1)
    if y.layout.get("constrain") != "domain":
        return Plot(box, x.widened(max(1, 1 / stretch)), y.widened(max(1, stretch)))
    inset = (width - width * min(1, stretch)) / 2
    return Plot(Box(box.left + inset, box.top, box.right - inset, box.top + height / max(1, stretch)), x, y)


def right_margin(figure: Figure) -> float:
    return COLOUR_BAR_ROOM if any(trace.get("showscale") for trace in figure["data"]) else 16


def fit_plot(pen: Pen, figure: Figure, room: Box) -> Plot:
    """The largest plot that leaves space in `room` for its labels."""
    x, y = _axis(figure, "x"), _axis(figure, "y")
    box = Box(room.left + 90, room.top + 8, room.right - right_margin(figure), room.bottom - (70 if x.title else 40))
    # The labels depend a little on the box, and the box on the labels.
    for _ in range(2):
        box = box._replace(left=room.left + min(_label_room(pen, _to_scale(box, x, y)), room.size[0] / 2))
    return _to_scale(box, x, y)


def _label_room(pen: Pen, plot: Plot) -> float:
    widest = max((pen.width(label, TICK_SIZE) for _, label in plot.y_ticks), default=0)
    return widest + 2 * TICK_LENGTH + (1.6 * TITLE_SIZE if plot.y.title else 0)


def _x_ticks(pen: Pen, plot: Plot) -> list[tuple[float, str]]:
    width = plot.box.size[0]
    for most in range(8, 0, -1):
        ticks = plot.x.ticks(most)
        widest = max((pen.width(label, TICK_SIZE) for _, label in ticks), default=0)
        if np.abs(np.diff([share for share, _ in ticks])).min(initial=1) * width > widest + 24:
            break
    return ticks


def draw_axes(pen: Pen, plot: Plot) -> None:
    left, top, right, bottom = plot.box
    for share, label in _x_ticks(pen, plot):
        x = left + share * (right - left)
        pen.line([(x, bottom), (x, bottom + TICK_LENGTH)], "@muted", 1)
        if plot.x.layout.get("showgrid"):
            pen.line([(x, bottom), (x, top)], "@rule", 1)
        # A label at the very end may reach only as far as the margin.
        pen.text(label, min(x, right + 28 - pen.width(label, TICK_SIZE) / 2), bottom + 22, TICK_SIZE, "@muted", 0.5)
    for share, label in plot.y_ticks:
        y = bottom - share * (bottom - top)
        pen.line([(left, y), (left - TICK_LENGTH, y)], "@muted", 1)
        if plot.y.layout.get("showgrid"):
            pen.line([(left, y), (right, y)], "@rule", 1)
        pen.text(label, left - 2 * TICK_LENGTH, y, TICK_SIZE, "@muted", 1)
    (across, down), (width, height) = plot.box.centre, plot.box.size
    pen.text(pen.shortened(plot.x.title, width + 40, TITLE_SIZE), across, bottom + 54, TITLE_SIZE, align=0.5)
    beside = left - _label_room(pen, plot) + 0.6 * TITLE_SIZE
    pen.text(
        pen.shortened(plot.y.title, height + 40, TITLE_SIZE),
        beside,
        down,
        TITLE_SIZE,
        align=0.5,
        upright=True,
    )
