"""Training a classifier: settings and data in, a judged path out."""

from dataclasses import dataclass, replace

import numpy as np

from playground import work
from playground.arrays import Array
from playground.data.dataset import Dataset
from playground.engine.descent import LARGEST, Path, batches, descend
from playground.engine.verdicts import Landscape, Verdict, judge
from playground.models.optimum import optimum_cost
from playground.runs.plans import plan_of, seconds_for, start_of
from playground.runs.problem import Problem, build_problem
from playground.settings.table import Settings

LOWER = "the steps or the number of rows"


@dataclass(frozen=True, eq=False)
class FitRun:
    settings: Settings
    problem: Problem
    path: Path
    verdict: Verdict

    @property
    def notes(self) -> list[str]:
        problem = self.problem
        notes = [*problem.split.dataset.notes, *problem.split.notes]
        if problem.optimum and not problem.optimum.exact:
            notes.append("The reference solver stopped early on this problem, so the optimum is approximate.")
        if problem.is_linear and not problem.features.bias and problem.split.centre.any():
            notes.append("The model has no bias, but centring the features adds one in the data's own units.")
        return notes


def run_fit(s: Settings, dataset: Dataset) -> FitRun:
    return run_fits(s, build_problem(s, dataset), np.array([s.eta]))[0]


def run_fits(s: Settings, problem: Problem, etas: Array, stop_early: bool = True) -> list[FitRun]:
    """One run for each η, all moved together."""
    objective = problem.objective
    rows = len(objective.y)
    land = _landscape(s, problem)
    # With ηλ below 1 the loss stays within about (gradient bound)²/λ, so only a real explosion passes this.
    plan = plan_of(s, 1e6 * max(1, objective.gradient_bound**2 / s.lam) if s.lam else LARGEST)
    if problem.optimum is None or not stop_early:
        # A small gradient is not convergence where there is nothing to converge to.
        plan = replace(plan, tol=0)
    draws = batches(rows, s.batch, s.seed)
    estimate = (lambda w: objective.batch_gradient(w, next(draws))) if land.batched else None
    starts = np.tile(starting_weights(s, problem), (len(etas), 1))
    seconds, cells = cost_of(s, problem, etas)
    # The optimum counts even when it is cached, so that a refusal does not depend on what ran before.
    work.require("This run", seconds + optimum_cost(objective), cells, LOWER)
    with work.job("Descending", seconds, cells, LOWER):
        paths = descend(objective, starts, etas, plan, estimate)
    return [
        FitRun(replace(s, eta=float(eta)), problem, path, judge(path, replace(plan, tol=s.tol), land))
        for eta, path in zip(etas, paths, strict=True)
    ]


def cost_of(s: Settings, problem: Problem, etas: Array) -> tuple[float, float]:
    """Seconds and cells, for the descent and for measuring each of its steps afterwards."""
    rows, size = len(problem.split.held_out), problem.features.size
    # Runs that move together share each pass over the features.
    evaluation = rows * (len(etas) * (3e-8 + 2e-10 * size) + 8e-10 * size)
    hessian = len(etas) * size**2 * (1e-10 * rows + 1e-9 * size + 1e-7)
    seconds = seconds_for(s, evaluation, hessian, etas.max() * problem.smoothness)
    # Each step keeps its weights and its gradient, and drawing it takes a copy of the weights.
    return seconds, len(etas) * (s.steps * (3 * size + 12) + (4 * size**2 if s.method == "newton" else 0) + 4 * rows)


def starting_weights(s: Settings, problem: Problem) -> Array:
    """Typed weights of a linear model are in the data's own units, like those that are reported."""
    parameters = start_of(s, problem.features.parameters)
    if problem.is_linear and isinstance(s.start, tuple):
        return parameters @ problem.from_own_units
    return problem.features.from_parameters(parameters)


def _landscape(s: Settings, problem: Problem) -> Landscape:
    optimum = problem.optimum
    reason = "the training rows can be separated, so with λ = 0 the weights grow for ever; try λ above 0"
    return Landscape(
        lowest=optimum.loss if optimum else None,
        safe=2 / problem.smoothness if problem.smoothness else None,
        edge=2 / optimum.sharpness if optimum and optimum.sharpness else None,
        lam=s.lam,
        no_minimum="" if optimum else reason,
        batched=0 < s.batch < len(problem.objective.y),
    )
