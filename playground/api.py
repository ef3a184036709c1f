"""The functions that scripts and notebooks call, and the command line after them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from playground.arrays import Array
from playground.data.tables import MAX_BYTES, read_table
from playground.errors import InputError, quoted
from playground.runs.fit import FitRun, run_fit
from playground.runs.scores import measure
from playground.runs.sources import Upload, load_dataset
from playground.runs.surface import SurfaceRun, run_surface
from playground.settings.defaults import page_defaults
from playground.settings.links import parse_value
from playground.settings.table import TABLE, Settings


@dataclass(frozen=True)
class Result:
    """What a run did. The fields are those of the command line's JSON; a notebook shows the player."""

    status: str
    verdict: str
    losses: list[float] = field(repr=False)
    weights: list[float] | None
    notes: list[str]
    _source: tuple[Settings, Upload] = field(repr=False, compare=False, kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.name != "_source"}

    def _repr_html_(self) -> str:
        from playground.export.html import notebook_frame

        return notebook_frame(*self._source)


@dataclass(frozen=True)
class FitResult(Result):
    rows: int
    train_accuracy: float
    test_accuracy: float | None
    smoothness: float
    optimum: dict[str, Any] | None


def fit(csv: str | Path | None = None, **settings: Any) -> FitResult:
    """Train a classifier on the table in the file `csv`, or on `data=`; keywords are a link's settings."""
    given = _parsed(settings)
    upload = None if csv is None else read_table(read_file(csv), Path(csv).name)
    return fit_result(page_defaults("fit", given | ({"data": "file"} if upload else {})), upload, given)


def surface(**settings: Any) -> Result:
    """Descend one surface; keywords are a link's settings."""
    given = _parsed(settings)
    return surface_result(page_defaults("surfaces", {"versus": "none"} | given), given)


def read_file(path: str | Path) -> bytes:
    """At most one byte past the limit, which is enough for the reader to refuse it."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {quoted(path, 200)}: {error.strerror}.") from None


def fit_result(s: Settings, upload: Upload, given: Iterable[str] = ()) -> FitResult:
    run = run_fit(s, load_dataset(s, upload))
    problem, optimum, last = run.problem, run.problem.optimum, run.path.weights[-1]
    scores = measure(problem, last[None])

    def own(weights: Array) -> list[float] | None:
        return (weights @ problem.to_own_units).tolist() if problem.is_linear else None

    return FitResult(
        *_outcome(run),
        weights=own(last),
        notes=run.notes + _unused(s, given),
        rows=len(problem.split.held_out),
        train_accuracy=float(scores.train_accuracy[0]),
        test_accuracy=None if scores.test_accuracy is None else float(scores.test_accuracy[0]),
        smoothness=problem.smoothness,
        optimum={"loss": optimum.loss, "weights": own(optimum.weights)} if optimum else None,
        _source=(s, upload),
    )


def surface_result(s: Settings, given: Iterable[str] = ()) -> Result:
    run = run_surface(s, s.surface)
    return Result(*_outcome(run), weights=run.path.weights[-1].tolist(), notes=_unused(s, given), _source=(s, None))


def _unused(s: Settings, given: Iterable[str]) -> list[str]:
    keys = [key for key in given if not TABLE[key].applies(s)]
    return [f"Ignored, because it does not apply to this run: {', '.join(keys)}."] if keys else []


def _outcome(run: FitRun | SurfaceRun) -> tuple[str, str, list[float]]:
    return run.verdict.status, run.verdict.text, run.path.losses.tolist()


def _parsed(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: parse_value(key, _as_text(value)) for key, value in settings.items()}


def _as_text(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple | np.ndarray) else str(value)
