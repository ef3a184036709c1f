"""Many runs of one problem: a race, every step size, every penalty."""

from dataclasses import dataclass, replace

import numpy as np

from playground import work
from playground.arrays import Array
from playground.data.dataset import Dataset
from playground.errors import InputError
from playground.models.optimum import find_optimum, optimum_cost
from playground.runs.fit import LOWER, FitRun, cost_of, run_fits
from playground.runs.plans import start_of
from playground.runs.problem import Problem, build_problem
from playground.runs.surface import SurfaceRun, run_surface, surface_cost, terrain_of
from playground.settings.table import RaceChanges, Settings

MAP_SIZE = 64
SWEEP_SIZE = 29


def _rounded(value: float, digits: int) -> float:
    return float(f"{min(max(value, 1e-9), 1e9):.{digits}g}")


def thresholds(problem: Problem) -> tuple[float, float | None]:
    """2/L, and 2/h where there is an optimum."""
    optimum = problem.optimum
    edge = 2 / optimum.sharpness if optimum and optimum.sharpness else None
    return 2 / (problem.smoothness or 1), edge


def opening_race(s: Settings, dataset: Dataset | None) -> RaceChanges:
    """Too small, right, too large, and the same large step under η/√k."""
    if dataset is None:
        terrain = terrain_of(s, s.surface)
        edge = terrain.edge_near(start_of(s, 2)) or 10 * terrain.surface.eta
        right, large = 0.35 * edge, 1.03 * edge
    else:
        safe, found = thresholds(build_problem(s, dataset))
        right, large = safe / 2, 1.3 * (found or 10 * safe)
    steps = [(right / 30, "constant"), (right, "constant"), (large, "constant"), (large, "sqrt")]
    return tuple((("eta", _rounded(eta, 3)), ("schedule", schedule)) for eta, schedule in steps)


def race_settings(s: Settings) -> list[Settings]:
    return [replace(s, **dict(changes)) for changes in s.runs]


def _require_all(costs: list[tuple[float, float]], lower: str) -> None:
    work.require("This race", sum(seconds for seconds, _ in costs), sum(cells for _, cells in costs), lower)


def race_on_data(s: Settings, dataset: Dataset) -> list[FitRun]:
    problems: list[Problem] = []
    costs = []
    for each in race_settings(s):
        problem = build_problem(each, dataset)
        # Every model's features are held at once, so the race is refused before the next is built.
        if problems and all(problem.features is not other.features for other in problems):
            costs.append((0.0, 2.0 * problem.features.phi.size))
        if all(problem.digest != other.digest for other in problems):
            costs.append((optimum_cost(problem.objective), 0.0))
        problems.append(problem)
        costs.append(cost_of(each, problem, np.array([each.eta])))
        _require_all(costs, LOWER)
    return [
        run_fits(each, problem, np.array([each.eta]))[0]
        for each, problem in zip(race_settings(s), problems, strict=True)
    ]


def race_on_surface(s: Settings) -> list[SurfaceRun]:
    costs = [surface_cost(each, terrain_of(s, s.surface), 1) for each in race_settings(s)]
    _require_all(costs, "the steps")
    return [run_surface(each, s.surface) for each in race_settings(s)]


def map_etas(problem: Problem) -> Array:
    """From well below 1/L to well past 2/h, closer together where the behaviour changes."""
    safe, edge = thresholds(problem)
    edge = edge or 10 * safe
    calm = np.geomspace(min(safe / 20, edge / 4), 0.7 * edge, 24, endpoint=False)
    etas = np.concatenate([calm, np.geomspace(0.7 * edge, 4 * edge, MAP_SIZE - len(calm))])
    if etas[0] < 1e-9 or etas[-1] > 1e9:
        raise InputError("The step sizes that matter here lie outside 1e-9 to 1e9. Standardise the features.")
    return np.array([_rounded(eta, 3) for eta in etas])


def nearest_to_safe(problem: Problem, etas: Array) -> int:
    """Which of the step sizes is closest to 1/L."""
    return int(np.abs(np.log(etas / (thresholds(problem)[0] / 2))).argmin())


def step_size_map(s: Settings, dataset: Dataset) -> list[FitRun]:
    problem = build_problem(s, dataset)
    etas = map_etas(problem)
    # Every step of every run goes to the browser, so each counts for more than its weights.
    work.require("This map", 0, 60 * len(etas) * s.steps, "the steps")
    return run_fits(s, problem, etas, stop_early=False)


@dataclass(frozen=True, eq=False)
class Sweep:
    """The optimum for each λ, from the largest to the smallest."""

    problem: Problem
    lams: Array
    weights: Array
    exact: bool


def lambda_sweep(s: Settings, dataset: Dataset) -> Sweep:
    problem = build_problem(replace(s, lam=1.0), dataset)
    objective = problem.objective
    scale = objective.c * len(objective.y)
    lams = np.array([_rounded(scale * lam, 2) for lam in np.geomspace(10, 1e-6, SWEEP_SIZE)])
    x, _ = problem.split.rows(test=False)
    with work.job("This sweep", len(lams) * optimum_cost(objective), lower="the number of rows"):
        optima = [find_optimum(replace(objective, lam=lam * objective.lam), problem.features, x) for lam in lams]
    weights = [optimum.weights if optimum else np.zeros(problem.features.size) for optimum in optima]
    return Sweep(problem, lams, np.array(weights), all(optimum and optimum.exact for optimum in optima))
