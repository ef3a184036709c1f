"""A run as plain data, from which the browser does it again: its formulas as programs, and the numbers they act on."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypedDict, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playground.maths.descent.methods import CONSTANTS
from playground.maths.descent.noise import Batches, Jitter
from playground.maths.descent.optimiser import EtaChanges
from playground.maths.formulas.program import Program
from playground.maths.models.layers import Layers
from playground.maths.models.problem import FitProblem
from playground.maths.surfaces.surface import Surface
from playground.studies.inputs.step_size import StepRule
from playground.studies.measures import MOST_DRAWN
from playground.studies.single import FitRun, Run

# Multiplications for all of a scene's runs, which take the browser about a quarter of a second.
MOST_WORK = 8e7
# A longer run comes in pieces, if its steps are small and its weights few enough to send again with each.
PIECE_WORK, MOST_WORK_IN_PIECES, MOST_STEP_WORK, MOST_KEPT_WEIGHTS = 2e7, 3e9, 4e5, 1e6
MOST_BYTES = 200_000
# What a row's cost, a hidden unit, and one operation of a formula, take in multiplications.
ROW_WORK, UNIT_WORK, OPERATION_WORK = 25, 15, 40


@dataclass(frozen=True, eq=False)
class Exact:
    """An array that travels unrounded."""

    values: NDArray[Any]


def exact(values: ArrayLike) -> Exact:
    return Exact(np.asarray(values, dtype=float))


class KernelRecipe(TypedDict):
    """`formula` takes the sum of `term` over the features. A `factored` kernel is in the RKHS form."""

    term: Program
    formula: Program
    degree: int
    factored: bool
    tolerance: float


@dataclass(frozen=True, eq=False)
class DataRecipe:
    """Rows of `x` become monomials with these `exponents`, are standardised, meet the `kernel`, and gain a bias.

    They then pass through the `layers`. `y` is each row's class number, or its `target`. `cost` gives a score's cost
    and slope and then its curvature, and is None for softmax. `penalty` gives all three for a weight.
    A cost that is `never_zero` has no minimum on separable data. `digest` is equal for equal features.
    """

    digest: str
    x: Exact
    y: Exact
    held_out: NDArray[np.bool_]
    scale: bool
    target: bool
    scale_target: bool
    layers: Layers
    cost: tuple[Program, Program] | None
    penalty: Program
    proximal: tuple[Program, Program] | None
    mean: bool
    free_bias: bool
    never_zero: bool
    ceiling_terms: tuple[float, float]
    from_typed: Exact | None
    exponents: list[list[int]] | None = None
    kernel: KernelRecipe | None = None


@dataclass(frozen=True, eq=False)
class SurfaceRecipe:
    first: Program
    second: Program


@dataclass(frozen=True, eq=False)
class Recipe:
    """`values` holds the numbers that a slider may change, and `constants` names those that `rule` takes.

    `start` is (b, α) in the RKHS form. A `typed_start` is fixed in the data's own units. What the seed draws comes
    ready drawn, in `batches` or `jitter`. With a `step_rule`, η follows the problem until the user sets it.
    """

    problem: DataRecipe | SurfaceRecipe
    start: Exact
    typed_start: bool
    values: dict[str, float]
    eta_after: EtaChanges
    steps: int
    tol: float
    rule: Program
    constants: tuple[str, ...]
    uses_hessian: bool
    schedule: Program
    search: str | None
    batches: dict[str, Any] | None
    jitter: Exact | None
    ceiling: float
    settles: bool
    lowest: float | None
    step_rule: StepRule | None
    # The steps after which the run so far is shown.
    piece: int


def work_of(run: Run) -> float:
    """Infinite for a run whose numbers are too many to send."""
    problem, optimiser, size = run.problem, run.optimiser, run.path.weights.shape[1]
    effort = optimiser.effort(problem.overshoot(optimiser.eta), problem.convex)
    noise = optimiser.noise
    sent = optimiser.steps * noise.size * (2 if isinstance(noise, Batches) else 8) if noise else 0
    if isinstance(problem, FitProblem):
        x = problem.split.dataset.x
        rows, size = len(x), problem.model.parameters
        *hidden, outputs = problem.model.layers.units
        evaluation = rows * (size * (2 if hidden else 1) + UNIT_WORK * sum(hidden) + ROW_WORK * outputs)
        sent += x.nbytes
    else:
        rows, evaluation = 0, OPERATION_WORK * len(cast(Surface, problem).objective.first.steps)
    if rows > MOST_DRAWN or sent > MOST_BYTES:
        return np.inf
    solving = size**2 * (rows + 30 * size) if optimiser.method.uses_hessian else 0
    rule = (size + OPERATION_WORK) * len(optimiser.program.steps)
    return optimiser.steps * (effort.evaluations * evaluation + solving + rule + 30 * OPERATION_WORK)


def can_be_redone(runs: Sequence[Run]) -> bool:
    work = sum(map(work_of, runs))
    steps, kept = max((run.optimiser.steps for run in runs), default=0), sum(run.path.weights.shape[1] for run in runs)
    in_pieces = work <= min(MOST_WORK_IN_PIECES, MOST_STEP_WORK * steps) and steps * kept <= MOST_KEPT_WEIGHTS
    return work <= MOST_WORK or in_pieces


def recipe_of(run: Run) -> Recipe:
    problem, optimiser, noise = run.problem, run.optimiser, run.optimiser.noise
    start, search = run.path.weights[0], optimiser.schedule.search
    if isinstance(problem, FitProblem) and not problem.named:
        start = run.start.numbers(problem.model.parameters)
    draws = list(islice(noise.draws(), optimiser.steps)) if noise else []
    batches = None
    if isinstance(noise, Batches):
        order = np.concatenate(draws).astype(np.uint8 if noise.rows <= 256 else np.int16)
        batches = {"rows": noise.rows, "size": noise.size, "order": Exact(order)}
    return Recipe(
        problem=_data_recipe(run) if isinstance(run, FitRun) else _surface_recipe(cast(Surface, problem)),
        start=exact(start),
        typed_start=run.start.is_placed,
        values={
            "eta": optimiser.eta,
            **(_values_of_fit(run) if isinstance(run, FitRun) else {}),
            **optimiser.constants,
        },
        eta_after=optimiser.eta_after,
        steps=optimiser.steps,
        tol=optimiser.tol,
        rule=optimiser.program,
        constants=CONSTANTS,
        uses_hessian=optimiser.method.uses_hessian,
        schedule=optimiser.schedule.program,
        search=search.find.__name__ if search else None,
        batches=batches,
        jitter=exact(noise.sigma * np.array(draws)) if isinstance(noise, Jitter) else None,
        ceiling=problem.ceiling,
        settles=problem.stops_when_flat,
        lowest=problem.lowest,
        step_rule=run.step_rule if isinstance(run, FitRun) else None,
        piece=math.ceil(optimiser.steps * (PIECE_WORK / work if (work := work_of(run)) > MOST_WORK else 1)),
    )


def _surface_recipe(problem: Surface) -> SurfaceRecipe:
    return SurfaceRecipe(problem.objective.first, problem.objective.second)


def _values_of_fit(run: FitRun) -> dict[str, float]:
    gamma = dict(run.problem.choices.options).get("gamma", 1.0)
    return {"lam": run.problem.loss.lam, "gamma": gamma, "threshold": run.problem.threshold}


def _data_recipe(run: FitRun) -> DataRecipe:
    problem, penalty = run.problem, run.penalty
    features, objective, dataset = problem.features, problem.objective, problem.split.dataset
    return DataRecipe(
        digest=hashlib.sha256(repr(problem.features_digest).encode()).hexdigest()[:16],
        x=exact(dataset.x),
        y=exact(dataset.y),
        held_out=problem.split.held_out,
        scale=problem.choices.scale,
        target=bool(dataset.target),
        scale_target=bool(problem.model.target),
        layers=problem.model.layers,
        cost=None if objective.cost.joint else (objective.cost.with_slope, objective.cost.programs[2]),
        penalty=penalty.with_curvature,
        proximal=penalty.proximal_programs if penalty.proximal else None,
        mean=problem.loss.mean,
        free_bias=run.free_bias,
        never_zero=objective.cost.never_zero and problem.convex,
        ceiling_terms=problem.ceiling_terms(penalty),
        from_typed=exact(problem.own_units.from_own_units) if problem.named else None,
        **features.recipe(),
    )
