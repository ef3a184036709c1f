"""What a lesson declares, and the figures and runs that most lessons share."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from playground.models.problem import FitProblem
from playground.runs.single import FitRun, run_fit
from playground.runs.sources import load_dataset
from playground.runs.translation import build_problem
from playground.scenes.model import Scene
from playground.scenes.pages import page_scene
from playground.settings.table import Settings


def pictures(s: Settings) -> Scene:
    """The page's own scene, without the curves and formulas under it."""
    scene = page_scene(s)
    return replace(scene, curves=(), formulas=(), readouts=scene.readouts[:8])


@dataclass(frozen=True, kw_only=True)
class Screen:
    """One idea. `idea`, `question` and what `explain` returns are Markdown; `formula` is LaTeX.

    `query` sets the figure up as a link to `page` would, and `controls` are the keys left to the student.
    `settle` derives further settings from those, before `figure` and `explain` see them.
    `answer` is the index of the right option, and `reveal` a query that moves the controls to the case
    in question once the student has committed.
    """

    idea: str
    formula: str
    question: str
    options: tuple[str, ...]
    answer: int
    explain: Callable[[Settings], str]
    query: str
    controls: tuple[str, ...]
    reveal: str = ""
    page: str = "fit"
    figure: Callable[[Settings], Scene] = pictures
    settle: Callable[[Settings], Settings] = lambda s: s


@dataclass(frozen=True)
class Lesson:
    title: str
    screens: tuple[Screen, ...]


def problem_of(s: Settings) -> FitProblem:
    return build_problem(s, load_dataset(s))


def fit_of(s: Settings) -> FitRun:
    return run_fit(s, load_dataset(s))


def at_safe_step(s: Settings) -> Settings:
    """η = 1/L."""
    return replace(s, eta=float(f"{problem_of(s).classic_eta:.3g}"))
