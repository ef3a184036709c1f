"""Advice is a change of settings that has been run and seen to help."""

from contextlib import suppress
from dataclasses import replace
from math import ceil
from typing import NamedTuple, TypeVar

import numpy as np

from playground.common.arrays import Array
from playground.common.cache import PICTURES
from playground.common.errors import InputError
from playground.common.work import limited
from playground.maths.descent.loop import job_of, resume
from playground.maths.descent.optimiser import Optimiser
from playground.maths.descent.trace import Stop, Trace
from playground.maths.descent.verdicts import SAME_HEIGHT, Verdict, judge
from playground.maths.models.problem import FitProblem
from playground.settings.defaults import changed
from playground.settings.table import Settings, racing
from playground.studies.inputs.suiting import suited
from playground.studies.inputs.translation import AnyProblem, build_optimiser, build_problem, build_start
from playground.studies.measures import errors_of
from playground.studies.remedies import Changes, better_models, network_remedies, remedies
from playground.studies.single import FitRun, Run, run_fit

AnyRun = TypeVar("AnyRun", bound=Run)
# Estimated seconds for one trial, and for all of a run's.
ONE_TRIAL, ALL_TRIALS = 0.35, 1.5
FIRST_STAGE = 16
# A trial that leaves this share of the way down ends the search; one that leaves more than the second is no help.
CURED, HELPED = 0.1, 0.5
# A network that leaves more of its test errors than this has only learnt the training rows by heart.
GENERALISES = 0.75
CAUSE_BY_REMEDY = {"hidden": "too_few_units", "lam": "strong_penalty"}
ETA_MULTIPLES = np.array([0.03, 0.1, 0.3, 0.6, 1, 1.5, 4, 15])


class Trial(NamedTuple):
    """`left` is the share of the way down that remains: 0 for a run that converged."""

    left: float
    changes: Changes
    seconds: float


class Ending(NamedTuple):
    """How a trial at one η ended. A trial that was cut short is `unsure` of the whole run, unless it never rose."""

    eta: float
    status: str
    loss: float
    unsure: bool


def advised(s: Settings, run: AnyRun) -> AnyRun:
    """The run, with advice in its verdict if it needs some and a remedy works."""
    if not s.hints or (run.verdict.did_well and not run.verdict.baseline):
        return run
    if isinstance(run, FitRun) and not run.problem.convex:
        return replace(run, verdict=_for_network(s, run))
    if isinstance(run, FitRun) and run.verdict.baseline:
        return replace(run, verdict=replace(run.verdict, advice=_better_model(s, run)))
    best, spent = Trial(HELPED, {}, 0), 0.0
    for changes in remedies(s, run):
        # A remedy that is over the work budget, or does not suit a typed rule, is no remedy.
        with suppress(InputError):
            trial = _try(s, run, changes)
            best, spent = trial if trial.left < best.left else best, spent + trial.seconds
        if best.left <= CURED or spent > ALL_TRIALS:
            break
    return replace(run, verdict=replace(run.verdict, advice=best.changes or None))


def _better_model(s: Settings, run: FitRun) -> Changes | None:
    """The first change whose run beats the one answer, on rows that it has not seen too."""
    dataset = run.problem.split.dataset
    for changes in better_models(s, run):
        with suppress(InputError), limited(ALL_TRIALS):
            trial = run_fit(replace(_followed(s, run, changes), test=s.test or Settings.test), dataset)
            _, (own, constant) = errors_of(trial.problem, trial.path.weights[-1])
            if trial.verdict.status not in ("oscillating", "diverged") and own < 2 / 3 * constant:
                return changes
    return None


def _for_network(s: Settings, run: FitRun) -> Verdict:
    """A change that halves the errors, and mends some on the test rows. Which one works tells the cause."""
    verdict, spent = run.verdict, 0.0
    before, advice = errors_of(run.problem, run.path.weights[-1]), None
    for changes in network_remedies(s, run):
        # Once a change has helped, only more of the same is tried, in case that cures the run.
        if spent > ALL_TRIALS or (advice and changes.keys() != advice.keys()):
            break
        with suppress(InputError), limited(ALL_TRIALS):
            trial = run_fit(_followed(s, run, changes), run.problem.split.dataset)
            spent += job_of(trial.problem, trial.optimiser).seconds
            training, test = errors_of(trial.problem, trial.path.weights[-1])
            better = (training.own < HELPED * before[0].own and test.own <= GENERALISES * before[1].own) or (
                verdict.status in ("no_minimum", "diverged", "oscillating") and trial.verdict.did_well
            )
            if better and trial.verdict.status not in ("oscillating", "diverged"):
                cured = trial.verdict.did_well or trial.verdict.status == "no_minimum"
                advice = changes if cured else advice or changes
                if cured:
                    break
    shown = next((cause for key, cause in CAUSE_BY_REMEDY.items() if key in (advice or {})), None)
    if shown and verdict.cause in ("plateau", "at_rest_high"):
        verdict = replace(verdict, cause=shown, case="")
    return replace(verdict, advice=advice)


def _followed(s: Settings, run: Run, changes: Changes) -> Settings:
    """The settings of someone who follows the advice. A race's run keeps the values that it shares with the others."""
    if isinstance(run, FitRun) and not racing(s):
        return suited(changed(s, changes), run.problem.split.dataset)
    return replace(s, **changes)


def _try(s: Settings, run: Run, changes: Changes) -> Trial:
    trial = _followed(s, run, changes | {"eta": s.eta} if "eta" in changes else changes)
    # A trial ends once it has converged, even where the run itself was told to take every step.
    trial = replace(trial, tol=trial.tol or Settings.tol)
    problem = build_problem(trial, run.problem.split.dataset) if isinstance(run, FitRun) else run.problem
    optimiser, start = build_optimiser(trial, problem), build_start(trial).weights(problem)
    tuned = "eta" in changes and "eta" in optimiser.schedule.reads
    etas = _trial_etas(problem, optimiser, start) if tuned else np.array([trial.eta])
    whole = job_of(problem, optimiser, eta=etas.max())
    whole.with_others("", *([problem.optimum_job] if isinstance(problem, FitProblem) else [])).check()
    a_step = job_of(problem, replace(optimiser, steps=1), len(etas), etas.max()).seconds
    steps = min(optimiser.steps, ceil(ONE_TRIAL / a_step))
    job = job_of(problem, replace(optimiser, steps=steps), len(etas), etas.max())
    job.check()

    def attempt() -> tuple[list[Ending], int]:
        job.begin()
        return _best_endings(problem, optimiser, _run_in_stages(problem, optimiser, start, etas, steps), etas)

    # The trials are the same wherever η has been dragged to.
    key = (_try, replace(trial, eta=Settings.eta), etas.tobytes())
    endings, taken = PICTURES.get((key, problem.digest), attempt) if isinstance(problem, FitProblem) else attempt()
    left, found = min(((_left(run, optimiser, each), each.eta) for each in endings), key=lambda each: each[0])
    eta = {"eta": found} if (tuned and (found != s.eta or "eta" in s.auto)) or "method" in changes else {}
    return Trial(left, {key: value for key, value in changes.items() if key != "eta"} | eta, a_step * taken)


def _best_endings(
    problem: AnyProblem, optimiser: Optimiser, traces: list[Trace], etas: Array
) -> tuple[list[Ending], int]:
    """The best two, and the most steps that any trial took."""
    endings = []
    for eta, trace in sorted(zip(etas.tolist(), traces, strict=True), key=lambda each: _rank(each[1]))[:2]:
        status = judge(trace, optimiser, problem.facts(trace.weights[-1])).status
        cut_short = trace.stop == Stop.OUT_OF_STEPS and trace.steps < optimiser.steps
        endings.append(Ending(eta, status, trace.losses[-1], cut_short and bool((np.diff(trace.losses) > 0).any())))
    return endings, max(trace.steps for trace in traces)


def _rank(trace: Trace) -> tuple[float, float]:
    """Those that reached the tolerance soonest come first, and then the lowest."""
    return trace.steps if trace.stop == Stop.SMALL_GRADIENT else np.inf, trace.losses[-1]


def _trial_etas(problem: AnyProblem, optimiser: Optimiser, start: Array) -> Array:
    """Round step sizes on both sides of the one that suits the method and the curvature."""
    method, facts = optimiser.method, problem.facts(start)
    limit = (
        facts.stable_eta or facts.guaranteed_eta or (2 * problem.classic_eta if isinstance(problem, FitProblem) else 0)
    )
    if method.stability and limit:
        etas = np.append(limit / 2 * ETA_MULTIPLES, (facts.guaranteed_eta or limit / 100) / 2)
    elif method.own_eta or method.ignores_scale:
        etas = (method.own_eta or 0.2) * np.append(ETA_MULTIPLES, 0.005)
    else:
        etas = np.append(np.geomspace(1e-4, 10, 11), optimiser.eta * np.array([0.01, 0.1, 10]))
    return np.unique([float(f"{eta:.1g}") for eta in etas.clip(1e-9, 1e9)])


def _run_in_stages(problem: AnyProblem, optimiser: Optimiser, start: Array, etas: Array, steps: int) -> list[Trace]:
    """Ever longer, until one of the runs comes to rest."""
    traces, until = [Trace.of_iterates(problem.objective, start[None])] * len(etas), 0
    while until < steps and all(trace.stop != Stop.SMALL_GRADIENT for trace in traces):
        if not (going := [at for at, trace in enumerate(traces) if trace.stop == Stop.OUT_OF_STEPS]):
            break
        until = min(max(2 * until, FIRST_STAGE), steps)
        for at, trace in zip(
            going, resume(problem, optimiser, [traces[at] for at in going], etas[going], until), strict=True
        ):
            traces[at] = trace
    return traces


def _left(run: Run, optimiser: Optimiser, trial: Ending) -> float:
    if trial.status == "converged":
        return 0
    worse = trial.status == "diverged" or (trial.status == "oscillating" and not optimiser.noise)
    if trial.unsure or worse or run.verdict.status == "no_minimum":
        return np.inf
    first, before, after = run.path.losses[0], run.path.losses[[0, -1]].min(), trial.loss
    lowest = run.problem.lowest
    if lowest is None or lowest >= before:
        lowest = before - max(0.1 * (first - before), 10 * SAME_HEIGHT * max(1, abs(before)))
    return max((after - lowest) / (before - lowest), 1e-9)
