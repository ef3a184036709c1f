"""The one layer of defaults: each setting that is left to the app gets the value that suits the problem at hand."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from playground.common import work
from playground.common.estimates import DENSE_SOLVER_UP_TO
from playground.data.columns.choices import resolve
from playground.data.dataset import Dataset
from playground.data.reading.tables import Table
from playground.data.split import hold_out
from playground.maths.descent.loop import job_of
from playground.maths.descent.methods import ACCELERATED, CURVATURE_METHOD, RIVAL, method_named
from playground.maths.descent.schedules import SEARCHING
from playground.maths.models.costs import COSTS, FOR_CLASSES, FOR_MANY, FOR_NUMBERS, PENALTIES
from playground.maths.models.kernels import KERNELS
from playground.maths.models.model import MODELS
from playground.settings.defaults import requested, surface_names, surface_of
from playground.settings.edits import is_curve
from playground.settings.table import (
    CHOICE_KEYS,
    TABLE,
    Settings,
    each_run,
    from_file,
    has_layers,
    has_many_classes,
    has_target,
    is_fixed,
    on_surface,
    own_table,
    racing,
    restarting,
    value_of,
    weight_a_row,
)
from playground.studies.compare import opening_race
from playground.studies.inputs.sources import Upload, columns_of, load_dataset
from playground.studies.inputs.step_size import UNIT_STEP, rounded, suited_eta
from playground.studies.inputs.translation import build_optimiser, build_problem, build_start, standard_penalty

Values = Mapping[str, Any]
# A smaller table cannot spare test rows, and the few that it could would say little.
ROWS_TO_HOLD_OUT = 50
STEP_COUNTS = (10, 20, 50, 100, 300, 500, 1_000, 2_000, 3_000, 5_000, 10_000)
FEWEST_NEWTON_STEPS, NEWTON_STEPS, HINGE_STEPS, NETWORK_STEPS = STEP_COUNTS[0], 50, 1_000, 500
WIDE_LAYER = (32,)
# Estimated seconds that a suited run may take. It is not the work budget, so that every caller gets the same run.
SECONDS = 1.5


def settings_for(page: str, given: Values, upload: Upload = None) -> Settings:
    """The one way in, for a link, the command and Python."""
    return suited(requested(page, given), upload)


def suited(s: Settings, upload: Upload = None) -> Settings:
    """With a value for all that is pending. Each rule sees what those before it chose."""
    if not s.pending:
        return s
    s = with_columns(_unsuited(s, s.pending.difference(CHOICE_KEYS)), upload)
    if on_surface(s):
        s = _filled(s, {"versus": "saddle" if s.page == "surfaces" and s.surface == "bowl" else "none"})
        s = _filled(s, _for_surface(s))
    else:
        for rule in RULES:
            s = _filled(s, rule(s, load_dataset(s, upload)))
    if racing(s) and "runs" in s.pending:
        s = replace(s, runs=opening_race(s, None if on_surface(s) else load_dataset(s, upload)))
    return replace(s, pending=frozenset(), auto=frozenset() if is_fixed(s) else s.auto)


def with_columns(s: Settings, upload: Upload) -> Settings:
    """The first stage, which says what is to be predicted. A page needs it even where a later one is refused."""
    s = _unsuited(s, CHOICE_KEYS) if from_file(s) else s
    if from_file(s) and isinstance(upload, Table):
        s = replace(s, **asdict(resolve(upload, columns_of(s))))
    elif from_file(s) and isinstance(upload, Dataset):
        positive = "" if upload.target or upload.has_many_classes else upload.classes[1]
        s = replace(s, target=upload.target, positive=positive, negative=s.negative * bool(positive))
    return _filled(s, {"cost": FOR_NUMBERS if has_target(s) else FOR_MANY if has_many_classes(s) else FOR_CLASSES})


def _filled(s: Settings, values: Values) -> Settings:
    return replace(s, **{key: value for key, value in values.items() if key in s.pending})


def _unsuited(s: Settings, keys: Iterable[str]) -> Settings:
    """Without what was chosen for the problem before."""
    return _filled(s, {key: getattr(Settings, key) for key in keys})


def _for_surface(s: Settings) -> Values:
    if "start" in s.pending:
        start = surface_of(s, s.surface).start[: 1 if is_curve(s) else 2]
        s = replace(s, start=tuple(map(float, start)))
    method, eta = method_named(s.method, s.rule), min(surface_of(s, name).eta for name in surface_names(s))
    return {"start": s.start, "eta": method.own_eta or (UNIT_STEP if method.ignores_scale else eta)}


def _rows_and_features(s: Settings, dataset: Dataset) -> Values:
    if s.page == "check":
        # Someone's own code trains on every row, as it is.
        return {"test": 0.0, "start": "random" if has_layers(s) else Settings.start}
    small = from_file(s) and dataset.held_out is None and len(dataset.y) < ROWS_TO_HOLD_OUT
    values: dict[str, Any] = {"test": 0.0} if small else {}
    # Centring would give a model with no bias a constant term, or take away a column of ones.
    values |= {"scale": True} if own_table(s) and s.bias != "none" else {}
    if networks := list(filter(has_layers, each_run(s))):
        values |= {"start": "random"} | ({"scale": True} if value_of(networks[0], "degree") > 1 else {})
        # Eight units cannot pass on all that tells many classes apart, or all that many features hold.
        values |= {"hidden": WIDE_LAYER} if max(len(dataset.features), len(dataset.classes)) > min(s.hidden) else {}
    if kernels := list(filter(TABLE["gamma"].applies, each_run(s))):
        values["form"] = "columns" if any(PENALTIES[each.penalty].proximal for each in kernels) else "rkhs"
        # For a table, scikit-learn's γ on standardised features.
        values["gamma"] = (
            rounded(1 / len(dataset.features), 2) if own_table(s) else 2.0 if KERNELS[s.kernel].width else 1.0
        )
    return {**MODELS[s.model].suited, **values}


def _penalty(s: Settings, dataset: Dataset) -> Values:
    if "lam" not in s.pending or not own_table(s):
        return {}
    if s.page == "check":
        return {"lam": 0.0}
    standard = standard_penalty(s, int((~hold_out(dataset, s.test, s.seed)).sum()))
    if has_layers(s):
        # With none it would learn the rows by heart, and with all of that it could hardly bend.
        return {"lam": rounded(standard / 5, 2)}
    if (cost := COSTS[s.cost]).never_zero:
        needed = bool(build_problem(replace(s, lam=0.0), dataset).no_minimum)
    else:
        # Without one, a kernel passes through every point, and a margin means nothing.
        needed = weight_a_row(s) or bool(cost.margin)
    return {"lam": standard if needed else 0.0}


def _step(s: Settings, dataset: Dataset) -> Values:
    # Far from the minimum, a whole Newton step overshoots, and so does any fixed step on an exponential.
    cost, method = COSTS[s.cost], method_named(s.method, s.rule)
    overshoots = method.uses_hessian or not (cost.most_curvature or cost.bounded_slope)
    if overshoots and "eta" in s.pending and not (PENALTIES[s.penalty].proximal or racing(s) or has_layers(s)):
        s = _filled(s, {"schedule": SEARCHING})
    if "eta" not in s.pending:
        return {}
    sharing = (
        [each for each, own in zip(each_run(s), s.runs, strict=False) if "eta" not in dict(own)] if racing(s) else []
    )
    return {"schedule": s.schedule, "eta": min(suited_eta(each, dataset) for each in sharing or [s])}


def _getting_there(s: Settings, dataset: Dataset) -> Values:
    """A table's fit must end at the textbook's weights, and by plain descent if that is quick enough."""
    if has_layers(s):
        return _for_network(s, dataset) if s.page == "fit" or restarting(s) else {}
    if not (own_table(s) and s.page == "fit"):
        return {}
    if not weight_a_row(s):
        s = _filled(s, {"tol": min(Settings.tol, float(f"1e{round(np.log10(_spread(dataset) or 1)) - 7}"))})
    needed, allowed = _steps_needed(s, dataset), _step_counts(s, dataset)
    plain = not (COSTS[s.cost].rounded or PENALTIES[s.penalty].proximal or s.batch)
    if needed > allowed[-1] and plain and {"method", "schedule", "eta"} <= s.pending:
        newton = replace(s, method=CURVATURE_METHOD)
        newton = _filled(newton, _step(newton, dataset))
        if _job(newton, dataset, 1).seconds * (FEWEST_NEWTON_STEPS if "steps" in s.pending else s.steps) < 2 * SECONDS:
            s, needed, allowed = newton, NEWTON_STEPS, _step_counts(newton, dataset)
        else:
            s = replace(s, method=ACCELERATED, eta=rounded(s.eta / 2, 2))
    # More steps are no cure for the user's own η, if even the most would be too few.
    steps = next((count for count in allowed if count >= needed), allowed[-1] if "eta" in s.pending else Settings.steps)
    return {"tol": s.tol, "method": s.method, "schedule": s.schedule, "eta": s.eta, "steps": steps}


def _for_network(s: Settings, dataset: Dataset) -> Values:
    """Plain descent can rest on a network's plateaus for thousands of steps, which Adam crosses in tens."""
    if {"method", "schedule", "eta"} <= s.pending and not PENALTIES[s.penalty].proximal:
        s = replace(s, method=RIVAL)
        s = replace(s, eta=suited_eta(s, dataset))
    wanted = NETWORK_STEPS * (1 if method_named(s.method, s.rule).ignores_scale else 2)
    return {"method": s.method, "eta": s.eta, "steps": min(wanted, _step_counts(s, dataset, 100)[-1])}


def _spread(dataset: Dataset) -> float:
    return float(dataset.y.std()) if dataset.target else 1.0


def _job(s: Settings, dataset: Dataset, steps: int) -> work.Job:
    problem = build_problem(s, dataset)
    return job_of(problem, replace(build_optimiser(s, problem), steps=steps))


def _step_counts(s: Settings, dataset: Dataset, least: int = STEP_COUNTS[0]) -> list[int]:
    """Those that are quick enough, or no more than `least`, and that a shared server has the room for."""
    a_step = _job(s, dataset, 1).seconds
    quick = (count for count in STEP_COUNTS[1:] if count * a_step <= SECONDS or count <= least)
    return [STEP_COUNTS[0], *(count for count in quick if _job(s, dataset, count).cells <= work.CELLS)]


def _steps_needed(s: Settings, dataset: Dataset) -> float:
    """About how many reach `tol`. Along each axis of the Hessian at the minimum, a step leaves 1 − ηh of the way."""
    problem = build_problem(s, dataset)
    optimiser, optimum = build_optimiser(s, problem), problem.optimum
    if optimiser.method.uses_hessian:
        return NEWTON_STEPS
    if problem.objective.cost.rounded:
        return HINGE_STEPS
    if not (optimum and s.tol) or optimiser.noise or "k" in optimiser.schedule.reads:
        return Settings.steps
    if problem.model.size > DENSE_SOLVER_UP_TO:
        curvatures, distances = np.array([2 * s.lam]), np.array([np.linalg.norm(optimum.weights)])
    else:
        curvatures, axes = np.linalg.eigh(problem.objective.hessian(optimum.weights[None])[0])
        distances = np.abs((optimum.weights - build_start(s).weights(problem)) @ axes)
    slopes = np.sqrt(len(curvatures)) * curvatures * distances / s.tol
    left = np.abs(1 - s.eta * curvatures[slopes > 1])
    if (left >= 1).any():
        return np.inf
    return max(Settings.steps, 1.2 * (np.log(slopes[slopes > 1]) / (1 - left)).max(initial=0))


RULES: tuple[Callable[[Settings, Dataset], Values], ...] = (_rows_and_features, _penalty, _step, _getting_there)
