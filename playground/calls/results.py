"""What `fit`, `surface` and `check` give back. Public fields are those of the command line's JSON."""

from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray
from scipy.special import expit

from playground.calls.sources import File, Source
from playground.common.arrays import Array
from playground.common.errors import InputError, quoted
from playground.studies.single import FitRun
from playground.studies.study import Playback, Study
from playground.teaching.checking.report import Report

# Pictures are imported when one is asked for, which most scripts never do.
if TYPE_CHECKING:
    from playground.export.exporter import Exporter

# The method of `Exporter` that writes each kind of file.
FORMATS = {".html": "html", ".gif": "gif", ".png": "png", ".py": "script"}


def write_file(path: File, content: bytes) -> None:
    try:
        Path(path).write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {quoted(path, 200)}: {error.strerror}.") from None


@dataclass(frozen=True)
class _Fields:
    def to_dict(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if not each.name.startswith("_")}


@dataclass(frozen=True, kw_only=True)
class Result(_Fields):
    """What a run did. A notebook shows it as the player."""

    status: str
    verdict: str
    losses: list[float] = field(repr=False)
    weights: list[float] | None
    notes: list[str]
    cause: str
    advice: dict[str, Any] | None
    settings: dict[str, Any] = field(repr=False)
    _study: Study = field(repr=False, compare=False)
    _playback: Playback = field(repr=False, compare=False)

    @property
    def path(self) -> Array:
        """The weights at the start and after each step, a row for each."""
        return self._study.runs[0].path.weights.copy()

    def save(self, path: File) -> None:
        """Write the run as a page that plays offline (.html), a picture (.gif, .png) or a NumPy script (.py)."""
        if not isinstance(path, str | PathLike):
            raise InputError("save takes the name of a file, as in save('run.html').")
        if (kind := FORMATS.get(Path(path).suffix.lower())) is None:
            raise InputError(f"The name {quoted(path, 200)} must end in one of {', '.join(FORMATS)}.")
        write_file(path, getattr(self._exporter(), kind)())

    def _exporter(self) -> "Exporter":
        from playground.export.exporter import Exporter

        return Exporter(self._study, self._playback)

    def _repr_html_(self) -> str:
        from playground.export.notebook import notebook_output

        return notebook_output(self._exporter().scene, self._playback, self.verdict)


@dataclass(frozen=True, kw_only=True)
class FitResult(Result):
    """A trained model, and the run that trained it."""

    rows: int
    train_accuracy: float | None
    test_accuracy: float | None
    smoothness: float | None
    optimum: dict[str, Any] | None
    features: list[str] | None
    train_error: float | None
    test_error: float | None
    warnings: list[str]
    classes: list[str] | None
    layers: list[list[list[float]]] | None = field(repr=False)
    evaluation: dict[str, Any] | None = field(repr=False)
    _run: FitRun = field(repr=False, compare=False)
    _data: Source = field(repr=False, compare=False)

    @property
    def path(self) -> Array:
        """The weights at the start and after each step, a row for each: `layers` read row by row.

        For a kernel, the bias and a coefficient for each training row, so that the score is b + Σ αᵢ k(xᵢ, x).
        """
        return self._run.problem.model.reported(self._run.path.weights)

    def predict(self, X: Any) -> NDArray[Any]:
        """For each row of `X`, its class among your own labels; or, with a target, its number."""
        scores = self._scores(X)
        return scores[0] if self._data.dataset.target else self._data.labels[self._run.problem.predictions(scores)]

    def predict_proba(self, X: Any) -> Array:
        """For each row of `X`, the probability of the positive class; with more than two, a column for each."""
        if not (cost := self._run.problem.objective.cost).gives_probabilities:
            raise InputError(
                f"The {cost.title.lower()} cost gives no probabilities. Use predict, or the logistic cost."
            )
        scores = self._scores(X)
        return expit(scores[0]) if len(scores) == 1 else cost.probabilities(scores).T

    def _scores(self, data: Any) -> Array:
        problem = self._run.problem
        x = problem.split.units.scaled(self._data.features(data))
        return problem.model.scores(self._run.path.weights[-1:], x)[0]


@dataclass(frozen=True)
class Check(_Fields):
    """Whether someone's weights are those of the right descent. A notebook shows the two paths."""

    matches: bool | None
    causes: list[str]
    first_wrong_step: int | None
    message: str
    settings: dict[str, Any] = field(repr=False)
    status: str | None
    advice: dict[str, Any] | None
    _playback: Playback = field(repr=False, compare=False)
    _report: Report = field(repr=False, compare=False)

    def _repr_html_(self) -> str:
        from playground.export.notebook import notebook_output
        from playground.scenes.pages.check import check_scene

        return notebook_output(check_scene(self._report), self._playback, self.message)
