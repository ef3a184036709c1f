"""The functions that scripts and notebooks call, and the command line after them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from playground.arrays import Array
from playground.data.tables import MAX_BYTES, Table, read_table, read_test_table
from playground.engine.sentences import sentence, without_limits
from playground.errors import InputError, quoted
from playground.models.baselines import learn
from playground.models.problem import FitProblem
from playground.runs.advice import advised
from playground.runs.function import FunctionRun, run_function
from playground.runs.scores import measure, squared_errors
from playground.runs.single import Run, run_fit, run_surface
from playground.runs.sources import Upload, load_dataset, suited_to_upload
from playground.settings.defaults import page_defaults
from playground.settings.links import parse_value
from playground.settings.table import TABLE, Settings
from playground.surfaces.function import Function

if TYPE_CHECKING:
    from playground.export.exporter import Exporter


@dataclass(frozen=True)
class Result:
    """What a run did. The fields are those of the command line's JSON; a notebook shows the player."""

    status: str
    verdict: str
    losses: list[float] = field(repr=False)
    weights: list[float] | None
    notes: list[str]
    cause: str = field(default="", kw_only=True)
    advice: dict[str, Any] | None = field(default=None, kw_only=True)
    _source: tuple[Settings, Upload] = field(repr=False, compare=False, kw_only=True)
    _run: Run = field(repr=False, compare=False, kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if not each.name.startswith("_")}

    def _exporter(self) -> "Exporter":
        from playground.export.exporter import Exporter
        from playground.export.function import FunctionExporter

        run = self._run
        return FunctionExporter(*self._source, run=run) if isinstance(run, FunctionRun) else Exporter(*self._source)

    def _repr_html_(self) -> str:
        from playground.export.html import notebook_frame

        return notebook_frame(self._exporter().scene(), self._source[0])


@dataclass(frozen=True)
class FitResult(Result):
    rows: int
    train_accuracy: float | None
    test_accuracy: float | None
    smoothness: float | None
    optimum: dict[str, Any] | None
    features: list[str] | None = field(default=None, kw_only=True)
    train_error: float | None = field(default=None, kw_only=True)
    test_error: float | None = field(default=None, kw_only=True)


def fit(csv: str | Path | None = None, *, test_csv: str | Path | None = None, **settings: Any) -> FitResult:
    """Train a classifier on the table in the file `csv`, or on `data=`; keywords are a link's settings.

    The file `test_csv` gives the test rows, in place of a share held out.
    """
    return fit_result(_parsed(settings), csv, test_csv)


def surface(f: Function | None = None, *, gradient: Function | None = None, **settings: Any) -> Result:
    """Descend one surface, or the function `f` of an array of weights; other keywords are a link's settings."""
    if f is not None:
        return _function_result(f, gradient, _parsed(settings))
    if gradient is not None:
        raise InputError("A gradient needs its function, as in surface(f, gradient=df, start=(1, 2)).")
    return surface_result(_parsed(settings))


def read_file(path: str | Path) -> bytes:
    """At most one byte past the limit, which is enough for the reader to refuse it."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {quoted(path, 200)}: {error.strerror}.") from None


def read_tables(csv: str | Path | None, test_csv: str | Path | None) -> Table | None:
    if csv is None:
        if test_csv is not None:
            raise InputError("A test file needs a training file too. Give that with --csv, or as csv= in Python.")
        return None
    table = read_table(read_file(csv), Path(csv).name)
    return table if test_csv is None else table.with_test(read_test_table(read_file(test_csv), Path(test_csv).name))


def fit_result(given: Mapping[str, Any], csv: str | Path | None, test_csv: str | Path | None = None) -> FitResult:
    upload = read_tables(csv, test_csv)
    s = suited_to_upload(page_defaults("fit", {**given, **({"data": "file"} if upload else {})}), upload)
    run = advised(s, run_fit(s, load_dataset(s, upload)))
    problem, optimum, last = run.problem, run.problem.optimum, run.path.weights[-1]
    baselines = [learn(name, problem.split).summary for name in s.baselines if TABLE["baselines"].applies(s)]

    def own(weights: Array) -> list[float] | None:
        return (weights @ problem.to_own_units).tolist() if problem.has_named_weights else None

    return FitResult(
        **_outcome(run, s.hints),
        weights=own(last),
        notes=run.notes + baselines + _unused(s, given),
        rows=len(problem.split.held_out),
        **_quality(problem, last),
        features=list(problem.weight_names) if problem.has_named_weights else None,
        smoothness=problem.smoothness,
        optimum={"loss": optimum.loss, "weights": own(optimum.weights)} if optimum else None,
        _source=(s, upload),
    )


def surface_result(given: Mapping[str, Any]) -> Result:
    s = page_defaults("surfaces", {"versus": "none", **given})
    # On a page, two surfaces share the smaller of their step sizes. Here only the first is run.
    s = (
        s
        if "eta" in given
        else replace(s, eta=page_defaults("surfaces", {**given, "surface": s.surface, "versus": "none"}).eta)
    )
    run = advised(s, run_surface(s, s.surface))
    notes = _unused(s, given) + ["Only the first surface is reported, so versus changes nothing here."] * (
        s.versus != "none"
    )
    return Result(**_outcome(run, s.hints), weights=run.path.weights[-1].tolist(), notes=notes, _source=(s, None))


def _function_result(f: Function, gradient: Function | None, given: Mapping[str, Any]) -> Result:
    s, run = run_function(f, gradient, given)
    notes, weights = run.notes + _unused(s, given), run.path.weights[-1].tolist()
    return Result(**_outcome(advised(s, run), s.hints), weights=weights, notes=notes, _source=(s, None))


def _quality(problem: FitProblem, weights: Array) -> dict[str, Any]:
    """Accuracies for classes, and mean squared errors for a target."""
    found: dict[str, Array | None] = dict.fromkeys(("train_accuracy", "test_accuracy"))
    if problem.split.dataset.target:
        found["train_error"], found["test_error"] = squared_errors(problem, weights[None])
    else:
        scores = measure(problem, weights[None])
        found = {"train_accuracy": scores.train_accuracy, "test_accuracy": scores.test_accuracy}
    return {name: None if values is None else float(values[0]) for name, values in found.items()}


def _unused(s: Settings, given: Mapping[str, Any]) -> list[str]:
    keys = [key for key, value in given.items() if not TABLE[key].applies(s) or value != getattr(s, key)]
    return [f"Ignored, because it does not apply to this run: {', '.join(keys)}."] if keys else []


def _outcome(run: Run, hints: bool) -> dict[str, Any]:
    verdict = run.verdict
    advice = {
        key: value if type(value) in (int, float) else TABLE[key].kind.format(value)
        for key, value in (verdict.advice or {}).items()
    }
    outcome = {"status": verdict.status, "cause": verdict.cause, "advice": advice or None, "_run": run}
    return outcome | {
        "verdict": sentence(verdict) if hints else without_limits(sentence(verdict)),
        "losses": run.path.losses.tolist(),
    }


def _parsed(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: parse_value(key, _as_text(value)) for key, value in settings.items()}


def _as_text(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple | np.ndarray) else str(value)
