"""The changes of settings that may cure each cause. `advice.py` tries them, and offers only one that works."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, cast

from playground.maths.descent.methods import PLAIN, RIVAL
from playground.maths.descent.noise import Batches, Jitter
from playground.maths.descent.schedules import CONSTANT, SEARCHING, SHRINKING
from playground.maths.models.layers import MOST_UNITS, USUAL_ACTIVATION
from playground.maths.models.model import MODELS
from playground.maths.models.problem import FitProblem
from playground.settings.table import MAX_STEPS, Settings
from playground.studies.inputs.step_size import rounded, suited_eta
from playground.studies.single import FitRun, Run

Changes = dict[str, Any]
Remedy = Callable[[Settings, Run], list[Changes]]
# In place of a value for η: find a good one.
TUNED = {"eta": None}


def _always(*changes: Changes) -> Remedy:
    return lambda s, run: list(changes)


def _standardised(s: Settings, run: Run) -> list[Changes]:
    uneven = isinstance(run, FitRun) and run.problem.uneven_features and not run.optimiser.method.uses_hessian
    return [{"scale": True}, {"scale": True} | TUNED] if uneven else []


def _penalty(s: Settings, run: Run) -> list[Changes]:
    if not isinstance(run, FitRun):
        return []
    objective, scale = run.problem.objective, {"scale": True} if run.problem.uneven_features else {}
    usual, heavy = (scale | {"lam": float(f"{lam * objective.c * len(objective.y):.1g}")} for lam in (0.01, 0.1))
    return [usual, usual | TUNED, heavy | TUNED, heavy | _fresh(s, run)[0]]


def _less_noise(s: Settings, run: Run) -> list[Changes]:
    noise = run.optimiser.noise
    if isinstance(noise, Batches):
        return [{"batch": 8 * noise.size if 8 * noise.size < noise.rows else 0}, {"batch": 0} | TUNED]
    return [{"jitter": 0.0}] if isinstance(noise, Jitter) else []


def _shrinking(s: Settings, run: Run) -> list[Changes]:
    first, second = ({"schedule": name} for name in SHRINKING)
    return [first, first | TUNED, second | TUNED] if run.optimiser.is_constant else []


def _less_momentum(s: Settings, run: Run) -> list[Changes]:
    return [{"beta": 0.5} | TUNED] if run.optimiser.constants.get("beta", 0) > 0.5 else []


def _more_steps(s: Settings, run: Run) -> list[Changes]:
    return [{"steps": min(max(10 * s.steps, Settings.steps), MAX_STEPS)}]


def _tighter(s: Settings, run: Run) -> list[Changes]:
    tighter = {"tol": Settings.tol if s.tol > Settings.tol else 1e-8}
    return [tighter, tighter | TUNED]


def _other_start(s: Settings, run: Run) -> list[Changes]:
    starts = [] if isinstance(run.problem, FitProblem) else run.problem.other_starts(run.path.weights[0])
    return [{"start": tuple(float(f"{value:.3g}") for value in start)} for start in starts]


def _fresh(s: Settings, run: Run) -> list[Changes]:
    """Last of all, the plainest descent that there is."""
    quiet = {"batch" if isinstance(run, FitRun) else "jitter": 0} if run.optimiser.noise else {}
    return [{"method": PLAIN, "schedule": CONSTANT, "eta_after": (), **quiet} | TUNED]


_eta = _always({"eta_after": ()}, TUNED)
_steady = _always({"schedule": CONSTANT}, {"schedule": CONSTANT} | TUNED)
_plain = _always({"method": PLAIN} | TUNED)
_searching = _always({"schedule": SEARCHING})
USUAL: tuple[Remedy, ...] = (_standardised, _eta, _less_momentum, _steady, _shrinking, _less_noise, _more_steps, _fresh)
# In order of preference, where the usual order is not the best.
BY_CAUSE: dict[str, tuple[Remedy, ...]] = {
    "few_steps": (_eta, _more_steps, *USUAL),
    "steps_faded": (_steady, *USUAL),
    "search_stalled": (_plain, *USUAL),
    "corner": (_shrinking, _eta),
    "tolerance": (_tighter,),
    "plateau": (_other_start, _always({"tol": 1e-8, "method": RIVAL} | TUNED)),
    "flat_point": (_plain, _other_start),
    "uphill": (_plain,),
    "undefined_step": (_eta, _plain),
    "left_domain": (_eta, _searching, _other_start),
    **dict.fromkeys(("curvature", "no_curvature"), (_searching, *USUAL)),
    **dict.fromkeys((Batches.cause, Jitter.cause), (_standardised, _shrinking, _less_noise, *USUAL)),
    **dict.fromkeys(("separable", "partly_separable"), (_penalty,)),
    **dict.fromkeys(("bottomless", "levels_off"), (_eta, _other_start)),
}


def _weaker_penalty(s: Settings, run: Run) -> list[Changes]:
    return [{"lam": min(s.lam / 100, 0.001)}] if s.lam > 0.001 and "lam" not in s.auto else []


def _shorter_steps(s: Settings, run: Run) -> list[Changes]:
    return [{"eta": rounded(s.eta / times, 1), "eta_after": ()} for times in (3, 10, 100)]


def _usual_step(s: Settings, run: Run) -> list[Changes]:
    return [] if "eta" in s.auto else [{"eta": suited_eta(s, cast(FitRun, run).problem.split.dataset)}]


def _longer_step(s: Settings, run: Run) -> list[Changes]:
    """Where η is too short, that is the cause, and more steps would only hide it."""
    return [each for each in _usual_step(s, run) if each["eta"] > 2 * s.eta]


def _usual_descent(s: Settings, run: Run) -> list[Changes]:
    """For a network: the step that suits its method, then Adam, and then that with less penalty."""
    eta = suited_eta(replace(s, method=RIVAL), cast(FitRun, run).problem.split.dataset)
    adam = {"method": RIVAL, "eta": eta, "schedule": CONSTANT}
    return [*_usual_step(s, run), adam, *(adam | weaker for weaker in _weaker_penalty(s, run))]


def _restarts(s: Settings, run: Run) -> list[Changes]:
    return [{"start": "random", "restart": s.restart + more} for more in (1, 2)]


def _more_units(s: Settings, run: Run) -> list[Changes]:
    start = {} if isinstance(s.start, str) else {"start": "random"}
    wider = tuple(min(max(2 * units, 4), MOST_UNITS) for units in s.hidden)
    usual = [Settings.hidden] * (sum(s.hidden) < sum(Settings.hidden))
    return [{"hidden": hidden} | start for hidden in (wider, *usual, *[(32, 32)] * (sum(s.hidden) < 32))]


def _longer(s: Settings, run: Run) -> list[Changes]:
    return [{"steps": min(max(4 * s.steps, Settings.steps), MAX_STEPS)}] * (run.path.steps == s.steps)


def _usual_network(s: Settings, run: Run) -> list[Changes]:
    return [{"activation": USUAL_ACTIVATION} | each for each in _usual_descent(s, run)]


_nonlinear = _always({"activation": USUAL_ACTIVATION})
_HALTED = (_weaker_penalty, _longer_step, _restarts, _longer, _usual_descent, _more_units)
FOR_NETWORKS: dict[str, tuple[Remedy, ...]] = {
    "symmetric_start": (_always({"start": "random"}),),
    "dead_units": (_shorter_steps, _nonlinear, _restarts, _more_units),
    "linear_activation": (_nonlinear,),
    "vanishing_gradients": (_nonlinear, _always({"activation": "relu"}), _usual_descent, _usual_network),
    "separable": (_always({"lam": 1e-4}),),
    **dict.fromkeys(("plateau", "at_rest_high"), _HALTED),
    **dict.fromkeys(
        ("few_steps", "feature_scales"), (_standardised, _longer_step, _longer, _usual_descent, _more_units)
    ),
}


def better_models(s: Settings, run: Run) -> list[Changes]:
    """For a model that is no better than one answer for every row: less penalty, or a curve."""
    # Typed weights are no use to another model.
    start = {} if isinstance(s.start, str) else {"start": "zero"}
    curved = [name for name, kind in reversed(MODELS.items()) if not (kind.straight or kind.layer_keys)]
    return _weaker_penalty(s, run) + [{"model": name} | start for name in curved if name != s.model]


def remedies(s: Settings, run: Run) -> Iterator[Changes]:
    return _each_once(s, run, BY_CAUSE.get(run.verdict.cause, USUAL))


def network_remedies(s: Settings, run: Run) -> Iterator[Changes]:
    usual = (_shorter_steps, _usual_descent, _less_noise)
    return (
        each for each in _each_once(s, run, FOR_NETWORKS.get(run.verdict.cause, usual)) if None not in each.values()
    )


def _each_once(s: Settings, run: Run, listed: tuple[Remedy, ...]) -> Iterator[Changes]:
    """Without the settings that already have that value."""
    seen: list[Changes] = [{}]
    for remedy in listed:
        for wanted in remedy(s, run):
            if (changes := {key: value for key, value in wanted.items() if value != getattr(s, key)}) not in seen:
                seen.append(changes)
                yield changes
