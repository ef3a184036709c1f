"""What a scene is made of. The player and the image export draw these and know nothing else.

Colours are palette names such as "@ink", and texts are plain. A `brief` stands in for a label that a drag outdates.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from playground.common.arrays import Array, Mask
from playground.maths.descent.trace import Trace
from playground.scenes.axes import Frame
from playground.scenes.layers import Layer, LegendEntry
from playground.scenes.recipes import Recipe
from playground.scenes.tools import Tool
from playground.scenes.tracks import Index, Product, Series
from playground.settings.kinds import MOST_ETA_CHANGES
from playground.studies.single import Run
from playground.studies.slices import IN_LINE
from playground.studies.study import Slider


@dataclass(frozen=True, eq=False)
class Plane:
    """The weights `origin + (x, y) @ axes` over which a panel shows the loss of a `run`.

    `dual` takes weights to (x, y). For a new objective, a plane that `turns` is chosen anew, and the contours
    are at these `levels`, as shares of the way from the lowest height to the highest.
    If its origin is zero and not the start, `side` is 1 for a start above the x axis, and −1 for one below.
    One that is `bent` holds the path, as a `Sheet` does.
    """

    run: Trace
    origin: Array
    axes: Array
    dual: Array
    levels: Array
    turns: bool
    side: int
    bent: bool = False
    in_line: float = IN_LINE


@dataclass(frozen=True, eq=False)
class Panel:
    """`hint` says what to click or drag, so a still picture leaves it out.

    `flat` stands in for a 3-D panel where there is no WebGL. Two `short` panels share a column.
    A `quiet` caption waits under Details. An `upfront` curve is shown with the stage, where there is room.
    A `wide` panel keeps its width, and the others give way.
    """

    id: str
    title: str
    frame: Frame
    layers: Sequence[Layer] = ()
    tools: Sequence[Tool] = ()
    keys: Sequence[LegendEntry] = ()
    caption: str = ""
    hint: str = ""
    flat: "Panel | None" = None
    short: bool = False
    quiet: bool = False
    upfront: bool = False
    wide: bool = False
    plane: Plane | None = None


@dataclass(frozen=True, eq=False)
class Readout:
    """A number, or a row of them; `total` shows their sum. A "counter" repeats the dial or the timeline."""

    label: str
    values: Series
    style: Literal["number", "percent", "count", "total"] = "number"
    role: Literal["loss", "gradient", "weights", "quality", "counter", "hint"] | None = None
    brief: str = ""


@dataclass(frozen=True, eq=False)
class Judged:
    """A classifier with the exact `scores` of every row, each row's class number, and whether it is held out.

    A `joint` model's scores are softmax's. The `threshold` is None where the model has none.
    """

    name: str
    colour: str
    scores: Product
    classes: Sequence[LegendEntry]
    y: NDArray[np.uint8]
    held_out: Mask
    threshold: float | None
    joint: bool


@dataclass(frozen=True)
class AdviceButton:
    """`text` says what to try, and `changes` holds those settings as a link would."""

    text: str
    changes: dict[str, str]


@dataclass(frozen=True, eq=False)
class Progress:
    """What the player puts into words until a run ends. A `noisy` run's steps each see only some rows."""

    losses: Array
    noisy: bool = False


@dataclass(frozen=True)
class VerdictLine:
    """A verdict on screen. `label` and `colour` say whose it is, and `detail` is its table column.

    `text` is the whole sentence, which waits behind "Why" if there is a `headline`.
    With `progress`, the verdict is held back until the run's last step.
    """

    status: str
    text: str
    label: str = ""
    colour: str = "@ink"
    detail: str = ""
    advice: AdviceButton | None = None
    headline: str = ""
    progress: Progress | None = None
    brief: str = ""


@dataclass(frozen=True)
class Scale:
    """Names for the positions of a dial, or of a timeline that is not counted in steps."""

    name: str
    labels: Sequence[str]
    start: int = 0


Move = Literal["start", "points"]


@dataclass(frozen=True, eq=False)
class Live:
    """There is a recipe for each of the scene's runs, or none. `moves` names what else is previewed."""

    sliders: Sequence[Slider]
    recipes: Sequence[Recipe]
    moves: Sequence[Move]
    most_eta_changes: int = MOST_ETA_CHANGES


@dataclass(frozen=True, eq=False)
class Scene:
    """`intro` says in one sentence what the `stage` shows, and `gauges` are the numbers beside it.

    `curves`, `readouts` and `formulas` (a label with LaTeX) wait under Details; with no curves, nothing is folded.
    With `lines_by`, only the line at that position shows. With `line_headings`, lines form a table.
    """

    stage: Sequence[Panel]
    steps: int = 0
    lines: Sequence[VerdictLine] = ()
    lines_by: Index | None = None
    line_headings: Sequence[str] = ()
    curves: Sequence[Panel] = ()
    formulas: Sequence[tuple[str, str]] = ()
    readouts: Sequence[Readout] = ()
    dial: Scale | None = None
    timeline: Scale | None = None
    notes: Sequence[str] = ()
    # A note that would give away how the run ends, and so waits for that.
    final_note: str = ""
    intro: str = ""
    gauges: Sequence[Readout] = ()
    # The label of a button that opens the run at the player's position on a page of its own.
    opens: str = ""
    # None where there is no classifier, and empty until the user asks to judge it.
    judged: Sequence[Judged] | None = None
    # How many steps "Keep training" asks for, where a longer run would begin as this one does.
    more_steps: int = 0
    # Equal for scenes whose losses can be compared.
    subject: str = ""
    # The runs that tracks follow. They stay behind, and `live` travels in their place.
    runs: Sequence[Run] = ()
    live: Live | None = None
