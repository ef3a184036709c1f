"""What a panel draws: layers that stand still, and layers that hold tracks and so move."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from playground.common.arrays import Array, Indices, View
from playground.scenes.axes import Ticks
from playground.scenes.palette import CLASS_COLOURS
from playground.scenes.tracks import Product, Series, Track

# What a layer or a legend entry is, for code that must treat it apart. "loss" is the loss over the weights,
# and what is "final" was worked out from the run's last step.
Role = Literal["data", "optimum", "baseline", "loss", "margin", "final", "threshold"]
Symbol = Literal[
    "circle",
    "diamond",
    "square",
    "triangle-up",
    "x",
    "star",
    "triangle-down",
    "cross",
    "triangle-left",
    "triangle-right",
]
CHARACTERS = dict(zip(get_args(Symbol), "●◆■▲✖★▼✚◀▶", strict=True))


@dataclass(frozen=True)
class LegendEntry:
    """A character, its colour, and what it stands for."""

    symbol: str
    colour: str
    text: str
    role: Role | None = None
    brief: str = ""


@dataclass(frozen=True, eq=False)
class Points:
    """An array of `coordinates` for each axis. `size` is a diameter in pixels. Data says which `rows` it is."""

    coordinates: Sequence[Array]
    name: str
    symbol: Symbol
    colour: str
    size: float
    edge: str = "@paper"
    hollow: bool = False
    role: Role | None = None
    rows: NDArray[np.intp] | None = None

    @property
    def key(self) -> LegendEntry:
        # A star's yellow is too pale for text.
        colour = "@warn" if self.colour == "@star" else self.colour
        return LegendEntry(CHARACTERS[self.symbol], colour, self.name, self.role)


@dataclass(frozen=True, eq=False)
class Line:
    """One with a `name` can be read by hovering."""

    x: Array
    y: Array
    colour: str
    name: str = ""
    dashed: bool = False
    role: Role | None = None


@dataclass(frozen=True, eq=False)
class Contour:
    """`heights` over `x` and `y`, row by row from the bottom, with a line at each of the rising `levels`."""

    x: Array
    y: Array
    heights: Array
    levels: Array
    style: Literal["bands", "lines", "dashes"] = "bands"
    colour: str = "@level"
    role: Role | None = "loss"
    floor: float | None = None

    def scaled(self, heights: Array) -> Array:
        """On the scale where the levels are even, which with a `floor` is log(F − floor)."""
        if self.floor is None:
            return heights
        return np.log10(np.maximum(heights - self.floor, (self.levels[0] - self.floor) / 10 or 1e-305))


@dataclass(frozen=True, eq=False)
class Mesh:
    """Heights in three dimensions, each with a shade from 0 to 1."""

    x: Array
    y: Array
    heights: Array
    shades: Array


@dataclass(frozen=True, eq=False)
class Heatmap:
    """Cells between the edges `x` and `y`. The `colours` stand at shares of the way through `span`.

    With `ticks`, it has a colour bar. `hover` may hold {x}, {value} and {log}, which is the value's log₁₀.
    """

    x: Array
    y: Array
    values: Array
    colours: Sequence[tuple[float, str]]
    span: tuple[float, float]
    log: bool = False
    ticks: Ticks | None = None
    hover: str = ""


@dataclass(frozen=True)
class Thresholds:
    """Labelled upright lines. Each label sits below the last, so that close ones stay apart."""

    marks: Ticks
    role: Role | None = None


@dataclass(frozen=True)
class Placeholder:
    text: str


@dataclass(frozen=True, eq=False)
class Trail:
    """A path of 2-D or 3-D points: the part so far, the rest faint, and a marker. `arrows` are up to 1 long."""

    points: Track
    colour: str = "@path"
    arrows: Track | None = None


@dataclass(frozen=True, eq=False)
class Field:
    """Scores on a square grid over `view`, row by row from the bottom: a grid for each class, or one for two.

    A place has the colour of the class that it is called, deeper as that class's lead grows, and a line runs between
    the classes. With a `threshold`, the second of two classes needs that probability, and the slider moves it.
    """

    scores: Product
    view: View
    fill: bool = True
    colour: str = "@ink"
    class_colours: Sequence[str] = CLASS_COLOURS[:2]
    threshold: float | None = None


@dataclass(frozen=True, eq=False)
class Tiles:
    """Small square pictures, each of `side` × `side` scores as in a `Field`, and with a label.

    They stand in `columns`, at whole numbers from (0, 0) rightwards and downwards. `shown` picks some by their
    numbers, with −1 for none. `pixels` are drawn as squares, with 1 as the deepest colour.
    """

    scores: Track
    side: int
    labels: Sequence[str]
    columns: int
    class_colours: Sequence[str] = CLASS_COLOURS[:2]
    shown: Track | None = None
    pixels: bool = False
    # Whether the dial picks one, which is then framed.
    dialled: bool = False


@dataclass(frozen=True, eq=False)
class Network:
    """A column of units for the inputs and for each layer, at x = 0, 1, … and spread over y from 1 down to 0.

    `scores` holds the weights, and the features on a small grid. `shown` numbers the units that each column has room
    for. `dead` has a bit for each hidden unit. With an `image_side`, the first layer's units show their weights.
    """

    scores: Product
    gradients: Track
    dead: Track
    shown: Sequence[Sequence[int]]
    inputs: Sequence[str]
    outputs: Sequence[str]
    most_layers: int
    image_side: int = 0


@dataclass(frozen=True, eq=False)
class Judging:
    """A view of the scene's `judged` models: their confusion matrices, their ROC curves, or their predictions.

    Those are at the places `x` and `y` of the data's `rows`. They ring a lone model's mistakes, and light the rows of
    the cell that is pointed at.
    """

    view: Literal["confusion", "roc", "predictions"]
    x: Track | None = None
    y: Track | None = None
    rows: Indices | None = None


@dataclass(frozen=True, eq=False)
class Marks:
    """Points drawn in one style. `mask` holds a bit for each, and hides those at 0.

    `size` is a radius in pixels or, for bars, a width along x. Bars rise from their `base`, or from 0.
    Level bars lie on their side, and reach from 0 to x.
    A histogram counts the values `y` between the evenly spaced edges `x`, and those beyond in its end bars.
    """

    x: Series
    y: Series
    style: Literal["line", "dashes", "dots", "diamonds", "rings", "bars", "level bars", "histogram"]
    colour: str = "@ink"
    size: float = 4
    mask: Track | None = None
    base: Track | None = None


@dataclass(frozen=True, eq=False)
class Cursor:
    """A line across the plot, upright unless `level`."""

    at: Track
    level: bool = False
    colour: str = "@muted"
    role: Role | None = None


@dataclass(frozen=True, eq=False)
class HessianAxes:
    """Two labelled directions through a point: the rows of `directions`, with their `values`."""

    point: Track
    directions: Track
    values: Track


@dataclass(frozen=True, eq=False)
class Chord:
    """A function between the scene's handles, against its chord, with the `broken` part marked.

    `values` are exact. During a drag the player reads `grid` instead, which may be out by `error`.
    """

    values: Array
    broken: NDArray[np.bool_]
    grid: Array
    view: View
    error: float
    role: Role | None = None


@dataclass(frozen=True, eq=False)
class Graph:
    """A value for each step: bold up to a dot at the step on screen, and faint after it."""

    name: str
    values: Track
    colour: str
    dotted: bool = False
    brief: str = ""

    @property
    def key(self) -> LegendEntry:
        return LegendEntry("┅" if self.dotted else "━", self.colour, self.name, brief=self.brief)


Still = Points | Line | Contour | Mesh | Heatmap | Thresholds | Placeholder
Layer = Still | Trail | Field | Marks | Cursor | HessianAxes | Chord | Graph | Tiles | Network | Judging
