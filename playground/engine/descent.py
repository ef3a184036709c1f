"""The descent loop. It moves many runs at once: one row of `w` for each start or step size."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from playground import work
from playground.arrays import Array, Indices
from playground.engine.methods import METHODS, Position
from playground.engine.objective import Objective
from playground.engine.schedules import SCHEDULES, backtrack

LARGEST = 1e100


class Stop(IntEnum):
    OUT_OF_STEPS = 0
    SMALL_GRADIENT = 1
    BLOWN_UP = 2
    FELL_AWAY = 3
    LEFT_DOMAIN = 4


@dataclass(frozen=True)
class Plan:
    """How to descend. A run stops once ‖∇F‖ ≤ `tol` (never if 0) or |F| passes `ceiling`."""

    steps: int
    schedule: str = "constant"
    method: str = "gd"
    decay: float = 1.0
    beta: float = 0.0
    tol: float = 0.0
    ceiling: float = LARGEST


@dataclass(frozen=True, eq=False)
class Path:
    """One run. Row k of each array is the state after k steps, and `etas[k]` the step that led there."""

    weights: Array
    losses: Array
    gradients: Array
    etas: Array
    stop: Stop

    @property
    def steps(self) -> int:
        return len(self.losses) - 1

    def until(self, step: int) -> "Path":
        kept = slice(step + 1)
        return Path(self.weights[kept], self.losses[kept], self.gradients[kept], self.etas[kept], self.stop)

    @property
    def gradient_norms(self) -> Array:
        return np.sqrt(np.einsum("kp,kp->k", self.gradients, self.gradients))


def descend(
    objective: Objective,
    starts: Array,
    eta: Array | float,
    plan: Plan,
    estimate_gradient: Callable[[Array], Array] | None = None,
) -> list[Path]:
    """Descend from each row of `starts`. With `estimate_gradient`, steps follow its mini-batch gradient."""
    factors = SCHEDULES[plan.schedule].factor(np.arange(1, plan.steps + 1), plan.steps, plan.decay)
    direction = METHODS[plan.method].direction
    w, eta = starts, np.broadcast_to(eta, len(starts))
    memory = (np.zeros_like(w), np.zeros_like(w))
    # Overflow is an outcome here, which the log notices and reports.
    with np.errstate(all="ignore"):
        loss, gradient = objective.value_and_gradient(w)
        log = _Log(plan, w, loss, gradient)
        for k in range(1, plan.steps + 1):
            if not np.count_nonzero(log.running):
                break
            g = estimate_gradient(w) if estimate_gradient else gradient
            move, memory = direction(g, memory, Position(objective, w, k, plan.beta))
            eta_k = eta * factors[k - 1]
            if plan.schedule == "backtracking":
                live = log.running
                slope = (gradient * move).sum(axis=1)
                eta_k[live] = backtrack(objective, w[live], loss[live], slope[live], move[live], eta_k[live])
            w = w - eta_k[:, None] * move
            loss, gradient = objective.value_and_gradient(w)
            log.record(k, w, loss, gradient, eta_k)
            work.progress(k / plan.steps)
    return log.paths()


def batches(rows: int, size: int, seed: int) -> Iterator[Indices]:
    """`size` rows a step, reshuffled each epoch; an epoch's last batch takes what is left."""
    rng = np.random.RandomState([seed, 2])
    while True:
        order = rng.permutation(rows)
        for first in range(0, rows, size):
            yield order[first : first + size]


class _Log:
    """Keeps every step, and notices where each run ends."""

    def __init__(self, plan: Plan, w: Array, loss: Array, gradient: Array) -> None:
        count, size = w.shape
        self.weights = np.empty((plan.steps + 1, count, size))
        self.gradients = np.empty_like(self.weights)
        self.losses = np.empty((plan.steps + 1, count))
        self.etas = np.empty_like(self.losses)
        self.running = np.ones(count, dtype=bool)
        self.last = np.full(count, plan.steps)
        self.stops = np.full(count, Stop.OUT_OF_STEPS)
        self.small = plan.tol**2 if plan.tol else -1.0
        self.ceiling = np.minimum(np.fmax(plan.ceiling, 1e6 * np.abs(loss)), LARGEST)
        self.record(0, w, loss, gradient, np.zeros(count))

    def record(self, k: int, w: Array, loss: Array, gradient: Array, eta: Array) -> None:
        self.weights[k], self.losses[k], self.gradients[k], self.etas[k] = w, loss, gradient, eta
        squared_norm = np.vecdot(gradient, gradient)
        in_range = squared_norm + np.vecdot(w, w) < LARGEST**2
        ended = self.running & ~((np.abs(loss) <= self.ceiling) & (squared_norm > self.small) & in_range)
        if not np.count_nonzero(ended):
            return
        self.stops[ended] = np.select(
            [loss < -self.ceiling, loss > self.ceiling, np.isnan(loss + squared_norm), ~in_range],
            [Stop.FELL_AWAY, Stop.BLOWN_UP, Stop.LEFT_DOMAIN, Stop.BLOWN_UP],
            Stop.SMALL_GRADIENT,
        )[ended]
        # A step whose numbers cannot be shown is dropped.
        usable = in_range & (np.abs(loss) <= LARGEST)
        self.last[ended] = np.where(usable, k, max(k - 1, 0))[ended]
        self.running &= ~ended

    def paths(self) -> list[Path]:
        return [
            Path(
                self.weights[:, run],
                self.losses[:, run],
                self.gradients[:, run],
                self.etas[:, run],
                Stop(stop),
            ).until(last)
            for run, (last, stop) in enumerate(zip(self.last, self.stops, strict=True))
        ]
