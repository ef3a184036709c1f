"""A scene's stage on a slide: the counter above, the panels with their legends, the verdict below."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from playground.export.layers import (
    Moment,
    draw_handles,
    draw_layer,
    draw_shading,
    draw_whole_trail,
    values_at,
)
from playground.export.pen import HEIGHT, WIDTH, Box, Pen
from playground.export.plot import Plot, draw_axes, fit_plot, right_margin
from playground.export.traces import DASHES, draw_figure, draw_labels
from playground.scenes.model import Field, Handles, LegendEntry, Panel, Readout, Scene, Trail, VerdictLine
from playground.wording import number

MARGIN, GAP, HEADER = 40, 36, 92
COUNTER_SIZE, TITLE_SIZE, TEXT_SIZE, SMALL_SIZE = 36, 28, 26, 22
LEADING = 1.32
SIDE_SHARE = 0.28
TITLE_ROOM, SYMBOL_ROOM = 44, 38
STATUS_COLOURS = {
    "converged": "@good",
    "oscillating": "@warn",
    "overfit": "@warn",
    "saddle": "@warn",
    "no_minimum": "@warn",
    "diverged": "@bad",
}


class Slide:
    """What stands still is drawn once, and each frame starts from a copy of it."""

    def __init__(self, scene: Scene, dial: int, scale: float) -> None:
        self.scene, self.pen = scene, Pen(scale)
        self.dial = min(max(dial, 0), len(scene.dial.labels) - 1) if scene.dial else 0
        self.panels = [panel.flat or panel for panel in scene.stage]
        heights = [len(self._sentence(line)) * self._line_height for line in self._lines()]
        self._footer = HEIGHT - MARGIN / 2 - (max(heights, default=0) if scene.lines_by else sum(heights))
        self.plots = self._arrange(Box(MARGIN, HEADER, WIDTH - MARGIN, self._footer - 16))
        for panel, plot in zip(self.panels, self.plots, strict=True):
            draw_axes(self.pen, plot)
            if not _shadings(panel):
                self._draw_still(panel, plot)
        if scene.lines_by != "step":
            self._draw_verdicts(self._lines())
        self._background = self.pen.pixels.copy()

    def frame(self, step: int) -> Image.Image:
        pen, scene = self.pen, self.scene
        moment = Moment(min(max(step, 0), scene.steps), self.dial)
        pen.pixels[:] = self._background
        for panel, plot in zip(self.panels, self.plots, strict=True):
            if shadings := _shadings(panel):
                draw_shading(pen, plot, shadings[-1], moment)
                self._draw_still(panel, plot)
            with pen.inside(plot.box):
                for layer in panel.layers:
                    draw_layer(pen, plot, layer, moment)
                for tool in panel.tools:
                    if isinstance(tool, Handles):
                        draw_handles(pen, plot, tool)
        self._draw_header(moment)
        if scene.lines_by == "step":
            self._draw_verdicts(scene.lines[moment.step : moment.step + 1])
        return pen.image()

    def _draw_still(self, panel: Panel, plot: Plot) -> None:
        draw_figure(self.pen, plot, panel.figure)
        draw_labels(self.pen, plot, panel.figure)
        with self.pen.inside(plot.box):
            for layer in panel.layers:
                if isinstance(layer, Trail):
                    draw_whole_trail(self.pen, plot, layer, Moment(0, self.dial))

    def _arrange(self, stage: Box) -> list[Plot]:
        count = len(self.panels)
        rows = 1 if count <= 3 else 2
        columns = math.ceil(count / rows)
        width = (stage.size[0] + GAP) / columns
        bands = [self.panels[row * columns :][:columns] for row in range(rows)]
        # A square plot cannot make up in width for a lack of height.
        shares = np.cumsum([0, *(1.7 if any(map(_is_square, panels)) else 1 for panels in bands)])
        tops = stage.top + (stage.size[1] + GAP / 2) * shares / shares[-1]
        side = 0 if rows == 1 < columns else min(SIDE_SHARE * width, 420)
        plots = []
        for panels, top, bottom in zip(bands, tops, tops[1:] - GAP / 2, strict=False):
            lefts = stage.left + width * np.arange(len(panels))
            plots += self._draw_row(panels, [Box(x, top, x + width - GAP, bottom) for x in lefts], side)
        return plots

    def _draw_row(self, panels: Sequence[Panel], cells: Sequence[Box], beside: float) -> list[Plot]:
        """Titles, legends and captions. The last two get a width `beside` the plot, or else go below it."""
        pen, leading = self.pen, SMALL_SIZE * LEADING
        width, height = cells[0].size
        room = beside or width
        legends = [self._legend(panel.keys, room) for panel in panels]
        most = [int((height - TITLE_ROOM) / leading) - len(rows) if beside else 5 for rows in legends]
        captions = [
            pen.wrapped(panel.caption, room, SMALL_SIZE, max(lines, 1))
            for panel, lines in zip(panels, most, strict=True)
        ]
        # Plots in a row share one height.
        below = 8 + leading * max(len(a) + len(b) for a, b in zip(legends, captions, strict=True))
        plots = []
        for panel, cell, legend, caption in zip(panels, cells, legends, captions, strict=True):
            space = cell._replace(top=cell.top + TITLE_ROOM)
            space = (
                space._replace(right=cell.right - room - 12) if beside else space._replace(bottom=cell.bottom - below)
            )
            plot = fit_plot(pen, panel.figure, space)
            title = pen.shortened(panel.title, cell.right - plot.box.left, TITLE_SIZE, bold=True)
            pen.text(title, plot.box.left, cell.top + TITLE_ROOM / 2, TITLE_SIZE, bold=True)
            widest = max([*(pen.width(line, SMALL_SIZE) for line in caption), *map(self._keys_width, legend), 0])
            if beside:
                x, y = plot.box.right + right_margin(panel.figure) + 12, plot.box.top
            else:
                x, y = min(plot.box.left, cell.right - widest), space.bottom + 8
            for index, keys in enumerate(legend):
                self._draw_keys(keys, x, y + (index + 0.5) * leading)
            for index, line in enumerate(caption, len(legend)):
                pen.text(line, x, y + (index + 0.5) * leading + 4, SMALL_SIZE, "@muted")
            plots.append(plot)
        return plots

    def _keys_width(self, keys: Sequence[LegendEntry]) -> float:
        return sum(SYMBOL_ROOM + self.pen.width(key.text, SMALL_SIZE) + 22 for key in keys) - 22

    def _legend(self, keys: Sequence[LegendEntry], room: float) -> list[list[LegendEntry]]:
        rows: list[list[LegendEntry]] = []
        for key in keys:
            short = LegendEntry(
                key.symbol, key.colour, self.pen.shortened(key.text, min(room, 420) - SYMBOL_ROOM, SMALL_SIZE)
            )
            if rows and self._keys_width([*rows[-1], short]) <= room:
                rows[-1].append(short)
            else:
                rows.append([short])
        return rows

    def _draw_keys(self, keys: Sequence[LegendEntry], x: float, y: float) -> None:
        for key in keys:
            if key.symbol in ("━", "┅"):
                self.pen.line([(x, y), (x + 30, y)], key.colour, 2.2, DASHES["dot"] if key.symbol == "┅" else ())
            else:
                self.pen.text(key.symbol, x + 15, y, SMALL_SIZE, key.colour, 0.5)
            self.pen.text(key.text, x + SYMBOL_ROOM, y, SMALL_SIZE)
            x += self._keys_width([key]) + 22

    def _draw_header(self, moment: Moment) -> None:
        pen, scene, y = self.pen, self.scene, HEADER / 2 + 4
        scales = [(scene.dial, moment.dial), (scene.timeline, moment.step)]
        counters = [f"{scale.name} = {scale.labels[at]}" for scale, at in scales if scale]
        if scene.steps and not scene.timeline:
            counters.append(f"step {moment.step:,} / {scene.steps:,}")
        pen.text(", ".join(counters), MARGIN, y, COUNTER_SIZE, bold=True)
        # Each readout has a fixed place, so that an animation's numbers do not slide about.
        x = MARGIN + 500.0 * len(counters) ** 0.5
        # Several runs' numbers would not all fit.
        for readout in () if any(line.label for line in scene.lines) else scene.readouts:
            if any(scale and scale.name == readout.label for scale, _ in scales):
                continue
            numbers = _read(readout, moment)
            room = pen.width(readout.label, SMALL_SIZE) + 30 + 125 * len(numbers)
            if x + room > WIDTH - MARGIN + 20:
                break
            label = pen.text(readout.label, x, y + 2, SMALL_SIZE, "@muted")
            pen.text(", ".join(numbers), x + label + 10, y + 2, SMALL_SIZE, bold=True)
            x += room

    @property
    def _text_size(self) -> int:
        return TEXT_SIZE if self.scene.lines_by or len(self.scene.lines) < 3 else SMALL_SIZE

    @property
    def _line_height(self) -> float:
        return self._text_size * LEADING

    def _lines(self) -> Sequence[VerdictLine]:
        return self.scene.lines[self.dial : self.dial + 1] if self.scene.lines_by == "dial" else self.scene.lines

    def _owner(self, line: VerdictLine) -> str:
        return self.pen.shortened(f"● {line.label}", 640, self._text_size, bold=True) if line.label else ""

    def _indent(self) -> float:
        owners = [self._owner(line) for line in self._lines() if line.label]
        return 20 + max((self.pen.width(owner, self._text_size, bold=True) + 24 for owner in owners), default=0)

    def _sentence(self, line: VerdictLine) -> list[str]:
        return self.pen.wrapped(line.text, WIDTH - 2 * MARGIN - self._indent(), self._text_size, 3)

    def _draw_verdicts(self, lines: Sequence[VerdictLine]) -> None:
        pen, top, height = self.pen, self._footer, self._line_height
        for line in lines:
            rows = self._sentence(line)
            bar = Box(MARGIN, top + 3, MARGIN + 7, top + len(rows) * height - 3)
            pen.fill(bar.outline, STATUS_COLOURS.get(line.status, "@muted"))
            pen.text(self._owner(line), MARGIN + 20, top + height / 2, self._text_size, line.colour, bold=True)
            for row in rows:
                pen.text(row, MARGIN + self._indent(), top + height / 2, self._text_size)
                top += height


def _is_square(panel: Panel) -> bool:
    return panel.figure["layout"].get("yaxis", {}).get("constrain") == "domain"


def _shadings(panel: Panel) -> list[Field]:
    return [layer for layer in panel.layers if isinstance(layer, Field) and layer.fill]


def _read(readout: Readout, moment: Moment) -> list[str]:
    values = values_at(readout.values, moment)
    if readout.style == "percent":
        return [f"{value:.1%}" for value in values]
    shown = [values.sum()] if readout.style == "total" else values
    return ["–" if np.isnan(value) else number(value) for value in shown]
