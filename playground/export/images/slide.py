"""A scene's stage on a slide: the counter above, the panels with their legends, the verdict below."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox, offset_copy
from PIL import Image

from playground.common.wording import number, percent
from playground.export.images.diagrams import DiagramPainter
from playground.export.images.layers import Moment
from playground.export.images.plot import draw_still
from playground.export.images.style import (
    HUGE,
    LARGE,
    NORMAL,
    SMALL,
    colour,
    drawable,
    fitted,
    lettering,
    text_width,
    write,
)
from playground.scenes.axes import Frame
from playground.scenes.layers import Field, LegendEntry, Trail
from playground.scenes.scene import Panel, Readout, Scene, VerdictLine
from playground.scenes.tools import Handles

WIDTH, HEIGHT, MARGIN, HEADER = 1080, 607.5, 22, 48
AXIS_ROOM, NOTES_WIDTH, LEADING = 85, 150, 1.35
LEGEND: dict[str, Any] = {"loc": "upper left", "frameon": False, "fontsize": SMALL, "borderpad": 0, "borderaxespad": 0}
LEGEND |= {"handlelength": 1.5, "handletextpad": 0.4, "columnspacing": 1, "labelspacing": 0.3}
STATUS_COLOURS = {"converged": "@good", "diverged": "@bad"}
STATUS_COLOURS |= dict.fromkeys(("oscillating", "poor", "saddle", "no_minimum"), "@warn")


class Slide:
    """What stands still is drawn once, and each frame starts from a copy of it."""

    def __init__(self, scene: Scene, dial: int | None, pixels_wide: int) -> None:
        upfront = [panel for panel in scene.curves if panel.upfront and len(scene.stage) < 3]
        self.scene, self.panels = scene, [panel.flat or panel for panel in (*scene.stage, *upfront)]
        self.dial = min(scene.dial.start if dial is None else dial, len(scene.dial.labels) - 1) if scene.dial else 0
        self.figure = Figure((WIDTH / 72, HEIGHT / 72), dpi=72 * pixels_wide / WIDTH, facecolor="white")
        self.canvas = cast(Any, FigureCanvasAgg(self.figure))
        self.lines = scene.lines[self.dial : self.dial + 1] if scene.lines_by == "dial" else scene.lines
        self.verdict_size = NORMAL if scene.lines_by or len(self.lines) < 3 else SMALL
        owners = [text_width(self._owner(line), self.verdict_size, bold=True) + 12 for line in self.lines if line.label]
        self.indent = MARGIN + 12 + max(owners, default=0)
        rows = [len(self._sentence(line)) for line in self.lines]
        self.footer = 14 + self.verdict_size * LEADING * (max(rows, default=0) if scene.lines_by else sum(rows))
        self.axes = self._arrange()
        self.canvas.draw()
        self.painters = [DiagramPainter(ax, Moment(0, self.dial), scene.judged or ()) for ax in self.axes]
        for panel, painter in zip(self.panels, self.painters, strict=True):
            for trail in (layer for layer in panel.layers if isinstance(layer, Trail)):
                painter.whole_trail(trail)
        if scene.lines_by != "step":
            self._write_verdicts(self.lines)
        self.readouts = self._place_readouts()
        self.background = self.canvas.copy_from_bbox(self.figure.bbox)

    def frame(self, step: int) -> Image.Image:
        moment = Moment(min(max(step, 0), self.scene.steps), self.dial)
        self.canvas.restore_region(self.background)
        for panel, ax, painter in zip(self.panels, self.axes, self.painters, strict=True):
            painter.moment = moment
            for field in (layer for layer in panel.layers if isinstance(layer, Field) and layer.fill):
                painter.shading(field)
                # The shading has covered the still layers, which belong on top.
                for artist in (*ax.collections, *ax.lines, *ax.spines.values()):
                    ax.draw_artist(artist)
            for layer in (*panel.layers, *(tool for tool in panel.tools if isinstance(tool, Handles))):
                painter.layer(layer)
        write(self.canvas, self._counter(moment), MARGIN, HEIGHT - 32, HUGE, bold=True)
        for x, readout in self.readouts:
            write(self.canvas, _read(readout, moment), x, HEIGHT - 32, SMALL, bold=True)
        if self.scene.lines_by == "step":
            self._write_verdicts(self.lines[moment.step : moment.step + 1])
        return Image.frombytes("RGB", self.canvas.get_width_height(), self.canvas.buffer_rgba(), "raw", "RGBX")

    def _arrange(self) -> list[Axes]:
        in_pairs = any(panel.short for panel in self.panels)
        rows = 2 if in_pairs or len(self.panels) > 3 else 1
        # Where each panel ends, in halves of a column.
        ends = list(accumulate(self.panels, lambda at, panel: at + (1 if panel.short else 2 + at % 2), initial=0))
        columns = math.ceil((ends[-1] if in_pairs else len(self.panels)) / rows)
        # A square plot cannot make up in width for a lack of height.
        shares = None if in_pairs else [1.9 if panel.frame.shrinks else 1 for panel in self.panels[::columns]]
        grid = self.figure.add_gridspec(rows, columns, height_ratios=shares)
        stage, axes = HEIGHT - HEADER - self.footer, []
        notes_beside = (rows > 1 and not in_pairs) or columns == 1
        for at, panel in enumerate(self.panels):
            column, row = divmod(ends[at + 1] - 1, 2)
            cell = grid[row if panel.short else slice(None), column] if in_pairs else grid[at]
            axes.append(self.figure.add_subplot(cell))
            height = stage / (1 if in_pairs and not panel.short else rows) - 45
            _draw_panel(axes[-1], panel, (WIDTH - MARGIN) / columns - AXIS_ROOM, height, notes_beside)
        rect = (12 / WIDTH, self.footer / HEIGHT, 1 - 24 / WIDTH, stage / HEIGHT)
        ConstrainedLayoutEngine(rect=rect, w_pad=0.12, h_pad=0.06).execute(self.figure)
        # Only now, because the layout would count the room that a shrunken plot leaves as a margin.
        for panel, ax in zip(self.panels, axes, strict=True):
            # The layout's last digits change from call to call, and would move a pixel.
            ax.set_position(Bbox(ax.get_position().get_points().round(6)))
            _keep_to_scale(ax, panel.frame, "N" if notes_beside else "NW")
        return axes

    def _counter(self, moment: Moment) -> str:
        scene = self.scene
        scales = [(scene.dial, moment.dial), (scene.timeline, moment.step)]
        counters = [drawable(f"{scale.name} = {scale.labels[at]}", bold=True) for scale, at in scales if scale]
        if scene.steps and not scene.timeline:
            counters.append(f"step {moment.step:,} / {scene.steps:,}")
        return ", ".join(counters)

    def _place_readouts(self) -> list[tuple[float, Readout]]:
        """Write their labels. Each has a fixed place, so that an animation's numbers do not slide about."""
        scene, last, placed = self.scene, Moment(self.scene.steps, self.dial), []
        x = MARGIN + max(text_width(self._counter(last), HUGE, bold=True) + 50, 240)
        # Several runs' numbers would not all fit.
        shown = {each.role for each in scene.gauges}
        readouts = [*scene.gauges, *(each for each in scene.readouts if each.role not in shown)]
        for readout in () if any(line.label for line in scene.lines) else readouts:
            label = fitted(readout.label, WIDTH / 4)
            start = x + text_width(label) + 6
            end = start + 72 * len(_read(readout, last).split())
            if readout.role != "counter" and end < WIDTH - 8:
                write(self.canvas, label, x, HEIGHT - 32, SMALL, "@muted")
                placed.append((start, readout))
                x = end + 8
        return placed

    def _owner(self, line: VerdictLine) -> str:
        return fitted(f"● {line.label}", WIDTH / 3, self.verdict_size, bold=True) if line.label else ""

    def _sentence(self, line: VerdictLine) -> list[str]:
        text = f"{line.text} {line.advice.text}." if line.advice else line.text
        return fitted(text, WIDTH - MARGIN - self.indent, self.verdict_size, lines=3).split("\n")

    def _write_verdicts(self, lines: Sequence[VerdictLine]) -> None:
        size = self.verdict_size
        y = self.footer - size - 4
        for line in lines:
            write(self.canvas, self._owner(line), MARGIN + 12, y, size, line.colour, bold=True)
            for row in self._sentence(line):
                write(self.canvas, "▍", MARGIN, y, size, STATUS_COLOURS.get(line.status, "@muted"))
                write(self.canvas, row, self.indent, y, size)
                y -= size * LEADING


def _draw_panel(ax: Axes, panel: Panel, width: float, height: float, notes_beside: bool) -> None:
    """The plot under its title, with its notes, which are the legend and the caption, beside or below it."""
    ax.set_title(fitted(panel.title, width, LARGE, bold=True), loc="left", y=1, pad=8, **lettering(LARGE, bold=True))
    room = min(NOTES_WIDTH + width / 20, 0.42 * width) if notes_beside else width
    draw_still(ax, panel, *((width - room, height) if notes_beside else (width, height - 80)))
    labels = [fitted(key.text, min(room, 240) - 25) for key in panel.keys]
    widths = sorted((text_width(label) + 36 for label in labels), reverse=True)
    columns = max(1, int(np.searchsorted(np.cumsum(widths), room)))
    corner, shift = (
        ((1, 1), (70 if ax.child_axes else 10, 0)) if notes_beside else ((0, 0), (0, -10 if panel.frame.bare else -44))
    )
    place = offset_copy(ax.transAxes, ax.get_figure(root=True), *shift, units="points")
    symbols = [_symbol(key) for key in panel.keys]
    legend = ax.legend(symbols, labels, ncols=columns, bbox_to_anchor=corner, bbox_transform=place, **LEGEND)
    for text in legend.get_texts():
        text.set(**lettering())
    lines = int(height / (SMALL * LEADING)) - math.ceil(len(labels) / columns) if notes_beside else 5
    caption = fitted(panel.caption * (not (panel.short and panel.quiet)), room, lines=max(lines, 1))
    ax.annotate(caption, (0, 0), (0, -5), legend, "offset points", va="top", **lettering(ink="@muted"))


def _symbol(key: LegendEntry) -> Line2D:
    if key.symbol in ("━", "┅"):
        return Line2D([], [], color=colour(key.colour), linewidth=2.2, linestyle="-" if key.symbol == "━" else ":")
    if not key.symbol:
        return Line2D([], [], linestyle="")
    outline = TextPath((0, 0), key.symbol, SMALL)
    box = outline.get_extents()
    centred = Affine2D().translate(*-box.get_points().mean(axis=0)).transform_path(outline)
    return Line2D([], [], color=colour(key.colour), linestyle="", marker=centred, ms=max(box.size), mew=0)


def _keep_to_scale(ax: Axes, frame: Frame, anchor: str) -> None:
    """Shrink the plot or else widen a range. Matplotlib's own "datalim" may narrow one, and hide a path."""
    if frame.aspect and frame.shrinks:
        ax.set_aspect(frame.aspect, "box", anchor)
    elif frame.aspect:
        units_a_pixel = np.abs(ax.viewLim.size) / ax.bbox.size * (1, frame.aspect)
        (left, bottom), (right, top) = ax.viewLim.expanded(*units_a_pixel.max() / units_a_pixel).get_points()
        ax.set(xlim=(left, right), ylim=(bottom, top))


def _read(readout: Readout, moment: Moment) -> str:
    values = moment.values(readout.values)
    if readout.style == "percent":
        return ", ".join(percent(value) for value in values)
    shown = [values.sum()] if readout.style == "total" else values
    return ", ".join("–" if np.isnan(value) else number(value) for value in shown)
