"""From the descent settings to what the loop takes: a plan, a start, and an estimate of the cost."""

import math

import numpy as np

from playground.arrays import Array
from playground.engine.descent import Plan
from playground.errors import InputError
from playground.settings.table import Settings, on_surface
from playground.wording import count

SECONDS_A_STEP = 6e-5


def plan_of(s: Settings, ceiling: float) -> Plan:
    return Plan(s.steps, s.schedule, s.method, s.decay, s.beta, s.tol, ceiling)


def start_of(s: Settings, size: int) -> Array:
    if isinstance(s.start, tuple):
        if len(s.start) != size:
            raise InputError(
                f"start has {count(len(s.start), 'number')}, and this run needs {size:,}. "
                "Give that many, or zero, random or positive."
            )
        return np.array(s.start, dtype=float)
    if s.start == "zero":
        return np.zeros(size)
    return np.random.RandomState([s.seed, 3]).uniform(size=size) - (0.5 if s.start == "random" else 0)


def seconds_for(s: Settings, evaluation: float, hessian: float, overshoot: float) -> float:
    """A run's cost from that of one evaluation and one Newton solve; `overshoot` is about ηL."""
    evaluations = 1.0
    if s.schedule == "backtracking":
        # Only the gradient, and Newton's move on a convex loss, are sure to point downhill.
        # Others can halve until the step is lost in rounding.
        downhill = s.method == "gd" if on_surface(s) else s.method in ("gd", "newton") and not s.batch
        evaluations += math.log2(2 + overshoot) + (0 if downhill else 30)
    newton = 2 * SECONDS_A_STEP + hessian if s.method == "newton" else 0
    return s.steps * (evaluations * (SECONDS_A_STEP + evaluation) + newton)
