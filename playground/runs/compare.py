"""Many runs of one problem: a race, every step size, every penalty."""

from dataclasses import dataclass, replace

import numpy as np

from playground import estimates
from playground.arrays import Array
from playground.data.dataset import Dataset
from playground.engine.descent import job_of, solve
from playground.engine.schedules import CONSTANT
from playground.engine.verdicts import judge
from playground.errors import InputError
from playground.models.optimum import find_optimum
from playground.models.problem import FitProblem
from playground.runs.single import FitRun, SurfaceRun, run_fit, run_surface
from playground.runs.translation import build_optimiser, build_problem, build_start, build_surface_problem
from playground.settings.table import RaceChanges, Settings, race_settings
from playground.work import Job

MAP_SIZE = 64
SWEEP_SIZE = 29


def _rounded(value: float, digits: int) -> float:
    return float(f"{min(max(value, 1e-9), 1e9):.{digits}g}")


def opening_race(s: Settings, dataset: Dataset | None) -> RaceChanges:
    """Too small, right, too large, and the same large step under η/√k."""
    if dataset is None:
        surface = build_surface_problem(s, s.surface)
        stable = surface.stable_eta_near(build_start(s).weights(surface)) or 10 * surface.surface.eta
        right, large = 0.35 * stable, 1.03 * stable
    else:
        problem = build_problem(s, dataset)
        right, large = problem.classic_eta, 1.3 * (problem.stable_eta or 20 * problem.classic_eta)
    steps = [(right / 30, CONSTANT), (right, CONSTANT), (large, CONSTANT), (large, "sqrt")]
    return tuple((("eta", _rounded(eta, 3)), ("schedule", schedule)) for eta, schedule in steps)


def race_on_data(s: Settings, dataset: Dataset) -> list[FitRun]:
    problems: list[FitProblem] = []
    race = Job("This race", 0, lower=estimates.STEPS_OR_ROWS)
    for each in race_settings(s):
        problem = build_problem(each, dataset)
        jobs = [job_of(problem, build_optimiser(each, problem))]
        # Every model's features are held at once, so the race is refused before the next is built.
        if problems and all(problem.features is not other.features for other in problems):
            jobs.append(estimates.second_model(problem.features.phi.size))
        if all(problem.digest != other.digest for other in problems):
            jobs.append(problem.optimum_job)
        problems.append(problem)
        (race := race.with_others(race.task, *jobs)).check()
    return [run_fit(each, dataset) for each in race_settings(s)]


def race_on_surface(s: Settings) -> list[SurfaceRun]:
    problem = build_surface_problem(s, s.surface)
    first, *others = (job_of(problem, build_optimiser(each, problem)) for each in race_settings(s))
    first.with_others("This race", *others).check()
    return [run_surface(each, s.surface) for each in race_settings(s)]


def map_etas(problem: FitProblem) -> Array:
    """From well below 1/L to well past 2/h, closer together where the behaviour changes."""
    stable = problem.stable_eta or 20 * problem.classic_eta
    calm = np.geomspace(min(problem.classic_eta / 10, stable / 4), 0.7 * stable, 24, endpoint=False)
    etas = np.concatenate([calm, np.geomspace(0.7 * stable, 4 * stable, MAP_SIZE - len(calm))])
    if etas[0] < 1e-9 or etas[-1] > 1e9:
        raise InputError("The step sizes that matter here lie outside 1e-9 to 1e9. Standardise the features.")
    return np.array([_rounded(eta, 3) for eta in etas])


def nearest_to_classic(problem: FitProblem, etas: Array) -> int:
    """Which of the step sizes is closest to 1/L."""
    return int(np.abs(np.log(etas / problem.classic_eta)).argmin())


def step_size_map(s: Settings, dataset: Dataset) -> list[FitRun]:
    problem = build_problem(s, dataset)
    etas, optimiser, start = map_etas(problem), build_optimiser(s, problem), build_start(s)
    estimates.map_of_runs(len(etas), s.steps).check()
    job_of(problem, optimiser, len(etas), etas.max()).with_others("This run", problem.optimum_job).check()
    starts = np.tile(start.weights(problem), (len(etas), 1))
    paths, facts = solve(problem, replace(optimiser, tol=0), starts, etas), problem.facts(starts[0])
    return [
        FitRun(problem, replace(optimiser, eta=float(eta)), start, path, judge(path, optimiser, facts))
        for eta, path in zip(etas, paths, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class Sweep:
    """The optimum for each λ, from the largest to the smallest."""

    problem: FitProblem
    lams: Array
    weights: Array
    exact: bool


def lambda_sweep(s: Settings, dataset: Dataset) -> Sweep:
    problem = build_problem(replace(s, lam=1.0), dataset)
    objective = problem.objective
    scale = objective.c * len(objective.y)
    lams = np.array([_rounded(scale * lam, 2) for lam in np.geomspace(10, 1e-6, SWEEP_SIZE)])
    estimates.sweep(*[problem.optimum_job] * len(lams)).begin()
    optima = [find_optimum(replace(objective, lam=lam * objective.lam)) for lam in lams]
    return Sweep(problem, lams, np.array([each.weights for each in optima]), all(each.exact for each in optima))
