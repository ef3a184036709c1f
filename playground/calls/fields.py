"""A study as the fields that Python returns and the command line prints."""

from typing import Any

from playground.common.arrays import Array
from playground.maths.descent.sentences import sentence
from playground.maths.descent.verdicts import Verdict
from playground.maths.models.problem import FitProblem
from playground.settings.links import as_keywords
from playground.studies.evaluation import evaluate
from playground.studies.measures import measure
from playground.studies.single import FitRun
from playground.studies.study import FitStudy, MapStudy, Study, SweepStudy

Fields = dict[str, Any]


def fields_of(study: Study, at: int = 0) -> Fields:
    run = study.runs[at]
    verdict, last = run.verdict, run.path.weights[-1]
    fields = _outcome(verdict) | {"advice": as_keywords(verdict.advice) if verdict.advice else None}
    fields |= {"settings": dict(study.settings[at]), "losses": run.path.losses.tolist(), "notes": run.notes}
    if not isinstance(run, FitRun):
        return fields | {"weights": last.tolist()}
    problem, optimum, dataset = run.problem, run.problem.optimum, run.problem.split.dataset
    return fields | {
        "weights": _weights(problem, last),
        "notes": run.notes + [each.summary for each in (study.baselines if isinstance(study, FitStudy) else ())],
        "rows": len(problem.split.held_out),
        **measure(problem, last[None]).fields(0),
        "features": list(problem.own_units.names) if problem.named else None,
        "smoothness": problem.smoothness,
        "optimum": optimum and {"loss": optimum.loss, "weights": _weights(problem, optimum.weights)},
        "warnings": [concern.text for concern in dataset.concerns],
        "classes": None if dataset.target else list(dataset.classes),
        "layers": _layers(problem, last),
        "evaluation": _evaluation(problem, last),
    }


def comparison_of(study: Study) -> Fields:
    chosen = {"best": float(study.sweep.lams[study.sweep.best])} if isinstance(study, SweepStudy) else {}
    return chosen | {"runs": runs_of(study)}


def runs_of(study: Study) -> list[Fields]:
    if isinstance(study, SweepStudy):
        sweep, problem = study.sweep, study.sweep.problem
        each = zip(sweep.lams.tolist(), sweep.weights, sweep.validation_losses.tolist(), strict=True)
        runs = [{"lam": lam, "weights": _weights(problem, w), "validation_loss": loss} for lam, w, loss in each]
        found = measure(problem, sweep.weights)
        return [run | found.fields(at) for at, run in enumerate(runs)]
    if isinstance(study, MapStudy):
        return [_point_of_map(study, at) for at in range(len(study.runs))]
    return [{"name": name, **fields_of(study, at)} for at, name in enumerate(study.names)]


def _point_of_map(study: MapStudy, at: int) -> Fields:
    """The run as far as it would go alone."""
    run, verdict = study.runs[at], study.runs[at].verdict
    fields = study.grid.place(at) | _outcome(verdict)
    if study.grid.restarts and isinstance(run, FitRun):
        last = run.path.weights[-1]
        fields |= {"weights": _weights(run.problem, last), **measure(run.problem, last[None]).fields(0)}
    return fields | {"steps": int(verdict.figures["steps"]), "loss": float(verdict.figures["loss"])}


def _outcome(verdict: Verdict) -> Fields:
    return {"status": verdict.status, "cause": verdict.cause, "verdict": sentence(verdict)}


def _weights(problem: FitProblem, weights: Array) -> list[float] | None:
    return problem.model.reported(weights[None])[0].tolist() if problem.named else None


def _layers(problem: FitProblem, weights: Array) -> list[list[list[float]]] | None:
    if not problem.named:
        return None
    model, width = problem.model, problem.own_units.to_own_units.shape[1]
    return [matrix.tolist() for matrix in model.layers.matrices(model.reported(weights[None])[0], width)]


def _evaluation(problem: FitProblem, weights: Array) -> Fields | None:
    if problem.split.dataset.target:
        return None
    return {part: found and found.to_dict() for part, found in evaluate(problem, weights).items()}
