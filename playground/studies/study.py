"""What settings come to: a page's runs, verdicts and advice. Scenes, exports, JSON and goals only read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from playground.common.arrays import Mask
from playground.data.dataset import Dataset
from playground.maths.descent.optimiser import EtaChanges
from playground.maths.models.baselines import Learnt
from playground.maths.surfaces.basins import Basins
from playground.studies.function import FunctionRun
from playground.studies.maps import SearchGrid
from playground.studies.networks import Chord
from playground.studies.single import FitRun, Run, SurfaceRun
from playground.studies.sweep import Sweep

LETTERS = "ABCD"


@dataclass(frozen=True)
class Look:
    """What the user asked to see. The names are those of the settings; one that does not apply is off."""

    hints: bool = True
    view: tuple[float, ...] = ()
    across: str = ""
    up: str = ""
    in_3d: bool = False
    chord: bool = False
    ends: tuple[float, ...] = ()
    hessian: bool = False
    judge: bool = False
    # Whether the points may be edited, whether they already are a drawing, and whether every digit of them counts.
    editable: bool = False
    drawn: bool = False
    exact: bool = False
    # The heading of the classes in a Data CSV.
    label: str = ""


@dataclass(frozen=True)
class Playback:
    """Where a player opens, and with which `controls`; None for all."""

    step: int | None = None
    dial: int | None = None
    speed: float = 20
    classroom: bool = False
    controls: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Slider:
    """The setting `key`, whose `runs` are previewed while it is held. In a race it is set on the `owners` alone.

    η also has `later`, its changes along the way, and `safe`, which is 1/L.
    `auto` says whether the value was chosen for the user; None where it cannot be left to the app.
    """

    key: str
    label: str
    symbol: str
    value: float
    stops: Sequence[float]
    limits: tuple[float, float]
    runs: Sequence[int]
    owners: Sequence[int] | None = None
    # The one run of a race whose slider it is.
    of_run: int | None = None
    later: EtaChanges | None = None
    safe: float | None = None
    auto: bool | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Study:
    """`names` has one for each descent that can be exported, and `settings` the keywords that repeat each."""

    look: Look
    runs: Sequence[Run] = ()
    names: Sequence[str] = ()
    settings: Sequence[Mapping[str, Any]] = ()
    sliders: Sequence[Slider] = ()

    @property
    def judged(self) -> Sequence[Run]:
        """The runs that must meet a goal."""
        return self.runs[:1]

    def descent(self, which: int, dial: int | None) -> Run:
        return self.runs[which]

    @property
    def rows(self) -> tuple[Dataset, Mask] | None:
        """The data, and which of it is held out."""
        run = self.runs[0]
        return (run.problem.split.dataset, run.problem.split.held_out) if isinstance(run, FitRun) else None


@dataclass(frozen=True, eq=False, kw_only=True)
class FitStudy(Study):
    """`chosen` says in words what was suited to a table."""

    runs: Sequence[FitRun]
    baselines: Sequence[Learnt] = ()
    chosen: str = ""
    # Along the line to a network's mirror image, and for the same test with no hidden layer.
    chords: Sequence[Chord] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Unfitted(Study):
    """A drawing that cannot be fitted yet, and why."""

    dataset: Dataset
    held_out: Mask
    message: str

    @property
    def rows(self) -> tuple[Dataset, Mask]:
        return self.dataset, self.held_out


@dataclass(frozen=True, eq=False, kw_only=True)
class SurfaceStudy(Study):
    runs: Sequence[SurfaceRun]
    basins: Sequence[Basins] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class FunctionStudy(Study):
    runs: Sequence[FunctionRun]


@dataclass(frozen=True, eq=False, kw_only=True)
class Race(Study):
    """For each run: what sets its loss apart from the others', and the race's settings if it `follows` its advice."""

    losses: Sequence[str]
    follows: Sequence[Mapping[str, Any]] = ()

    @property
    def judged(self) -> Sequence[Run]:
        return self.runs


@dataclass(frozen=True, eq=False, kw_only=True)
class MapStudy(Study):
    grid: SearchGrid

    def descent(self, which: int, dial: int | None) -> Run:
        return self.runs[self.grid.position(dial)]


@dataclass(frozen=True, eq=False, kw_only=True)
class SweepStudy(Study):
    sweep: Sweep

    @property
    def rows(self) -> tuple[Dataset, Mask]:
        return self.sweep.problem.split.dataset, self.sweep.problem.split.held_out
