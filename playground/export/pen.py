"""Shapes and text on a slide of 1920 × 1080 units, y downwards, at any number of pixels a unit.

Shapes go through matplotlib's Agg renderer. Text goes through Pillow, which reads no markup,
gives no warning for a missing glyph, and shares no state between threads.
"""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path as FilePath
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from playground.arrays import Array
from playground.scenes.palette import PALETTE

WIDTH, HEIGHT = 1920, 1080
# Slide units to one of the player's pixels, in which scenes give sizes.
ZOOM = 1.8
FONTS = FilePath(matplotlib.get_data_path(), "fonts", "ttf")
Colour = str | tuple[float, float, float]
CIRCLE = Path.unit_circle()


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def size(self) -> Array:
        return np.array([self.right - self.left, self.bottom - self.top])

    @property
    def centre(self) -> Array:
        return np.array(self[:2]) + self.size / 2

    @property
    def outline(self) -> Path:
        left, top, right, bottom = self
        return Path([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], closed=True)

    def nearest(self, point: Array, inset: float = 0) -> Array:
        return np.clip(point, np.add(self[:2], inset), np.subtract(self[2:], inset))


def rgb(colour: Colour) -> tuple[float, float, float]:
    return to_rgb(PALETTE[colour[1:]][0] if isinstance(colour, str) and colour.startswith("@") else colour)


def polygon(corners: int, angle: float = 0, radii: Sequence[float] = (1,)) -> Path:
    """A shape around the origin, with its first corner at `angle`."""
    angles = angle + np.linspace(0, 2 * np.pi, corners + 1)
    reach = np.resize(radii, corners + 1)
    return Path(np.column_stack([reach * np.cos(angles), reach * np.sin(angles)]), closed=True)


class Pen:
    """Widths and radii are in the player's pixels; places and text sizes are in slide units."""

    def __init__(self, scale: float) -> None:
        self.scale = scale
        figure = Figure((WIDTH * scale / 72, HEIGHT * scale / 72), dpi=72)
        canvas: Any = FigureCanvasAgg(figure)
        self._renderer = canvas.get_renderer()
        self.pixels = np.asarray(self._renderer.buffer_rgba())
        self.pixels[:] = 255
        self._to_canvas = Affine2D().scale(scale, -scale).translate(0, HEIGHT * scale)
        self._clip: Bbox | None = None
        self._fonts: dict[tuple[float, bool], ImageFont.FreeTypeFont] = {}

    def image(self) -> Image.Image:
        return Image.fromarray(self.pixels).convert("RGB")

    @contextmanager
    def inside(self, box: Box) -> Iterator[None]:
        left, top, right, bottom = box
        self._clip = Bbox(self._to_canvas.transform([(left, bottom), (right, top)]))
        try:
            yield
        finally:
            self._clip = None

    def line(
        self,
        points: ArrayLike | Path,
        colour: Colour,
        width: float,
        dashes: Sequence[float] = (),
        alpha: float = 1,
    ) -> None:
        path = points if isinstance(points, Path) else Path(np.asarray(points, dtype=float))
        context = self._context(colour, width, alpha)
        if dashes:
            context.set_dashes(0, [length * ZOOM * self.scale for length in dashes])
        self._renderer.draw_path(context, path, self._to_canvas)

    def fill(self, path: Path, colour: Colour, alpha: float = 1) -> None:
        self._renderer.draw_path(self._context(colour, 0, alpha), path, self._to_canvas, rgb(colour))

    def stamp(
        self,
        points: ArrayLike,
        shape: Path,
        radius: float,
        fill: Colour | None,
        edge: Colour = "@paper",
        width: float = 0,
    ) -> None:
        """`shape` at each point."""
        places, size = np.reshape(points, (-1, 2)), radius * ZOOM * self.scale
        if len(places):
            context, face = self._context(edge, width, 1), None if fill is None else rgb(fill)
            sized = Affine2D().scale(size, -size)
            self._renderer.draw_markers(context, shape, sized, Path(places), self._to_canvas, face)

    def paste(self, picture: Image.Image, box: Box) -> None:
        """Stretch an opaque picture over `box`."""
        left, top, right, bottom = (round(edge * self.scale) for edge in box)
        stretched = picture.resize((right - left, bottom - top), Image.Resampling.BILINEAR)
        self.pixels[top:bottom, left:right, :3] = np.asarray(stretched)

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return self._font(size, bold).getlength(text) / self.scale

    def shortened(self, text: str, room: float, size: float, bold: bool = False) -> str:
        """On one line, with an ellipsis if it does not fit."""
        text = " ".join(text.split())
        while len(text) > 1 and (width := self.width(text, size, bold)) > room:
            text = text[: max(0, min(len(text) - 2, int(len(text) * room / width)))].rstrip() + "…"
        return text

    def wrapped(self, text: str, room: float, size: float, most: int) -> list[str]:
        lines: list[str] = []
        # An equation stays on one line.
        for word in re.split(r"(?<!=) (?!=)", " ".join(text.split())):
            if lines and (len(lines) == most or self.width(f"{lines[-1]} {word}", size) <= room):
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return [self.shortened(line, room, size) for line in lines if line]

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Colour = "@ink",
        align: float = 0,
        bold: bool = False,
        upright: bool = False,
        backed: bool = False,
    ) -> float:
        """Write one line whose middle is at `y`, and give its width. `align` of that lies before (x, y)."""
        text, font = " ".join(text.split()), self._font(size, bold)
        length, height = font.getlength(text), math.ceil(1.3 * size * self.scale)
        mask = Image.new("L", (math.ceil(length) + 4, height))
        ImageDraw.Draw(mask).text((2, height // 2), text, 255, font, anchor="lm")
        along, across = 2 + align * length, height / 2
        if upright:
            mask, along, across = mask.transpose(Image.Transpose.ROTATE_90), across, mask.width - along
        left, top = round(x * self.scale - along), round(y * self.scale - across)
        cover = np.asarray(mask)[max(-top, 0) :, max(-left, 0) :, None] / 255
        under = self.pixels[max(top, 0) :, max(left, 0) :, :3][: cover.shape[0], : cover.shape[1]]
        cover = cover[: under.shape[0], : under.shape[1]]
        ground = 0.15 * under + 0.85 * 255 if backed else under
        under[:] = np.rint(ground * (1 - cover) + cover * 255 * rgb(colour))
        return length / self.scale

    def _font(self, size: float, bold: bool) -> ImageFont.FreeTypeFont:
        if (size, bold) not in self._fonts:
            file = FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
            self._fonts[size, bold] = ImageFont.truetype(file, size * self.scale)
        return self._fonts[size, bold]

    def _context(self, colour: Colour, width: float, alpha: float) -> Any:
        context = self._renderer.new_gc()
        context.set_foreground(rgb(colour))
        context.set_alpha(alpha)
        context.set_linewidth(width * ZOOM * self.scale)
        context.set_clip_rectangle(self._clip)
        return context
