"""What moves in a panel, drawn at one moment as the player draws it."""

import math
from typing import Any, NamedTuple, assert_never

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray
from PIL import Image
from scipy.special import expit

from playground.arrays import Array
from playground.export.pen import CIRCLE, ZOOM, Box, Pen, polygon, rgb
from playground.export.plot import Plot
from playground.export.traces import DASHES, SYMBOLS, draw_level
from playground.models.logistic import log_loss
from playground.scenes.model import Chord, Cursor, Field, Handles, HessianAxes, Layer, Marks, Series, Track, Trail
from playground.wording import number

OPACITY = 0.45
FIELD_SAMPLES = 200
# A bouncing run's long steps would blot out the plot, so only this much of a trail is bold.
BOLD_LENGTH, LONGEST_STEP, BOLD_STEPS = 6000 * ZOOM, 600 * ZOOM, 1000
DOTTED_STEPS = 60
FAINT_LENGTH = 100_000
ARROW_LENGTH, CROSS_ARM = 48 * ZOOM, 46 * ZOOM


class Moment(NamedTuple):
    step: int
    dial: int


def held(track: Track, moment: Moment, axes: int | None = None) -> NDArray[Any]:
    """The track with its first `axes` leading axes fixed; all of them by default."""
    lengths = zip(track.by[:axes], track.values.shape, strict=False)
    return np.asarray(track.values[tuple(min(getattr(moment, by), length - 1) for by, length in lengths)])


def values_at(series: Series, moment: Moment) -> Array:
    if isinstance(series, Track):
        return held(series, moment).astype(float).ravel()
    coefficients = values_at(series.coefficients, moment)
    values = coefficients @ held(series.basis, moment).reshape(len(coefficients), -1)
    return expit(values) if series.link == "sigmoid" else log_loss(values) if series.link == "log_loss" else values


def draw_shading(pen: Pen, plot: Plot, field: Field, moment: Moment) -> None:
    """The field's colours, which lie under the figure."""
    lean = np.nan_to_num(np.tanh(_scores(field, moment, *plot.lattice(FIELD_SAMPLES, FIELD_SAMPLES)) / 2))[..., None]
    colours = np.where(lean > 0, rgb("@positive"), rgb("@negative"))
    shades = 255 * (1 + OPACITY * np.abs(lean) * (colours - 1))
    pen.paste(Image.fromarray(np.rint(shades).astype(np.uint8)), plot.box)


def draw_whole_trail(pen: Pen, plot: Plot, trail: Trail, moment: Moment) -> None:
    """The faint path, which is the same at every step."""
    places = _places(plot, trail, moment)
    # Agg's memory grows with a stroke's length, and by then a bouncing run only goes over old ground.
    drawn = np.searchsorted(np.cumsum(_strides(places, plot.box.size.sum())), FAINT_LENGTH) + 1
    pen.line(places[:drawn], trail.colour, 1.2, alpha=0.3)
    pen.stamp(places[0], CIRCLE, 4.5, None, trail.colour, 1.5)


def draw_layer(pen: Pen, plot: Plot, layer: Layer, moment: Moment) -> None:
    match layer:
        case Trail():
            _trail(pen, plot, layer, moment)
        case Field():
            shares = np.linspace(0, 1, FIELD_SAMPLES)
            x, y = plot.x.values(shares), plot.y.values(shares)
            draw_level(pen, plot, x, y, _scores(layer, moment, x, y), [0], {"color": layer.colour, "width": 2.2})
        case Marks():
            _marks(pen, plot, layer, moment)
        case Cursor():
            at = np.repeat(values_at(layer.at, moment)[0], 2)
            ends = ([0, 1], plot.y.shares(at)) if layer.level else (plot.x.shares(at), [0, 1])
            pen.line(plot.at_shares(*ends), layer.colour, 1.6)
        case HessianAxes():
            _cross(pen, plot, layer, moment)
        case Chord():
            _chord(pen, plot, layer)
        case _:
            assert_never(layer)


def draw_handles(pen: Pen, plot: Plot, handles: Handles) -> None:
    ends = plot.at(*np.reshape(handles.points, (2, 2)).T)
    pen.line(ends, "@ink", 2)
    for letter, end in zip("AB", ends, strict=True):
        x, y = plot.box.nearest(end, 11 * ZOOM)
        pen.stamp((x, y), CIRCLE, 10, "@ink", "@paper", 1.5)
        pen.text(letter, x, y, 22, "@paper", 0.5, bold=True)


def _scores(field: Field, moment: Moment, x: Array, y: Array) -> Array:
    """Bilinear in the grid, and carried on straight beyond it, which is exact for a linear model."""
    grid = values_at(field.scores, moment)
    side = math.isqrt(len(grid))
    grid = grid.reshape(side, side)
    for places, (low, high) in ((x, field.view[:2]), (y, field.view[2:])):
        position = (places - low) / (high - low) * (side - 1)
        cell = np.clip(position, 0, side - 2).astype(int)
        grid = (grid[:, cell] + (position - cell) * (grid[:, cell + 1] - grid[:, cell])).T
    return grid


def _places(plot: Plot, trail: Trail, moment: Moment) -> Array:
    points = held(trail.points, moment, len(trail.points.by) - 1)
    return plot.at(points[:, 0], points[:, 1])


def _strides(places: Array, longest: float) -> Array:
    return np.minimum(np.nan_to_num(np.hypot(*np.diff(places, axis=0).T)), longest)


def _trail(pen: Pen, plot: Plot, trail: Trail, moment: Moment) -> None:
    recent = _places(plot, trail, moment)[: moment.step + 1][::-1][: BOLD_STEPS + 1]
    recent = recent[: np.searchsorted(np.cumsum(_strides(recent, LONGEST_STEP)), BOLD_LENGTH) + 2]
    pen.line(recent, trail.colour, 2)
    pen.stamp(recent[1 : DOTTED_STEPS + 1], CIRCLE, 2.2, trail.colour)
    here = recent[0]
    if not np.array_equal(plot.box.nearest(here), here):
        # A triangle at the edge points after a run that has left the plot.
        edge = plot.box.nearest(here, 10 * ZOOM)
        pen.stamp(edge, _pointer(here - edge), 10, trail.colour, "@paper", 1.5)
        return
    direction = values_at(trail.arrows, moment)[:2] if trail.arrows else np.zeros(2)
    if direction.any() and np.isfinite(direction).all():
        arrow = ARROW_LENGTH * np.hypot(*direction) * plot.heading(np.append(direction, 0))
        pen.line([here, here + arrow], "@ink", 1.8)
        pen.stamp(here + arrow, _pointer(arrow), 6, "@ink")
    pen.stamp(here, CIRCLE, 6.5, trail.colour, "@paper", 1.5)


def _pointer(direction: Array) -> Path:
    return polygon(3, math.atan2(direction[1], direction[0]))


def _marks(pen: Pen, plot: Plot, marks: Marks, moment: Moment) -> None:
    places = plot.at(values_at(marks.x, moment), values_at(marks.y, moment))
    count = len(places)
    if marks.style in ("line", "dashes"):
        pen.line(places, marks.colour, 2.2, DASHES["dash"] if marks.style == "dashes" else ())
        return
    if marks.mask:
        places = places[np.unpackbits(held(marks.mask, moment).astype(np.uint8), count=count) > 0]
    if marks.style == "bars":
        floor = plot.box.bottom if plot.y.log else plot.at(plot.x.values(np.zeros(1)), 0)[0, 1]
        for x, y in places:
            half = np.ptp(plot.at(np.array([0, marks.size]), np.zeros(2))[:, 0]) / 2
            pen.fill(Box(x - half, y, x + half, floor).outline, marks.colour)
    elif marks.style == "rings":
        pen.stamp(places, CIRCLE, marks.size, None, marks.colour, 1.2)
    else:
        pen.stamp(places, SYMBOLS["diamond"] if marks.style == "diamonds" else CIRCLE, marks.size, marks.colour)


def _cross(pen: Pen, plot: Plot, cross: HessianAxes, moment: Moment) -> None:
    [here] = plot.at(*values_at(cross.point, moment)[:2])
    if not np.array_equal(plot.box.nearest(here), here):
        return
    for direction, value in zip(held(cross.directions, moment), values_at(cross.values, moment), strict=True):
        if not np.isfinite(value):
            continue
        arm, colour = CROSS_ARM * plot.heading(direction), "@bad" if value < 0 else "@good"
        pen.line([here - arm, here + arm], colour, 2.5, (5, 5) if value < 0 else ())
        # The label takes the end that points into the plot.
        x, y = plot.box.nearest(here + math.copysign(1.4, arm @ (plot.box.centre - here)) * arm, 24)
        pen.text(number(value), x, y, 22, colour, 0.5, bold=True, backed=True)


def _chord(pen: Pen, plot: Plot, chord: Chord) -> None:
    values, along = chord.values, np.linspace(0, 1, len(chord.values))
    with np.errstate(invalid="ignore"):
        line = values[0] + along * (values[-1] - values[0])
    curve, straight = plot.at(along, values), plot.at(along, line)
    if chord.broken.any():
        above = np.where(chord.broken[:, None], curve, straight)
        pen.fill(Path(np.vstack([above, straight[::-1]])), "@bad")
    pen.line(straight, "@muted", 2, DASHES["dash"])
    pen.line(curve, "@ink", 2.4)
    pen.stamp(curve[[0, -1]], CIRCLE, 5, "@ink")
