"""Step sizes: each schedule gives the factor ηₖ / η at steps k = 1 … T."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.arrays import Array, Indices
from playground.engine.objective import Objective

ARMIJO = 1e-4
# Enough to take the largest η below the smallest.
MAX_HALVINGS = 80


@dataclass(frozen=True)
class Schedule:
    """`latex` and `code` give ηₖ for the page and for an exported script."""

    title: str
    factor: Callable[[Indices, int, float], Array]
    latex: str
    code: str


def _silver(k: Indices, steps: int, decay: float) -> Array:
    """1 + (1 + √2)^(ν(k) − 1), ν(k) the number of times 2 divides k (Altschuler and Parrilo)."""
    return 1 + (1 + np.sqrt(2)) ** (np.log2(k & -k) - 1)


SCHEDULES = {
    "constant": Schedule("Constant", lambda k, steps, decay: np.ones(len(k)), "ETA", "eta"),
    "sqrt": Schedule("η / √k", lambda k, steps, decay: 1 / np.sqrt(k), r"ETA/\sqrt{k}", "eta / np.sqrt(k)"),
    "inverse": Schedule("η / k", lambda k, steps, decay: 1 / k, "ETA/k", "eta / k"),
    "exponential": Schedule(
        "Exponential decay",
        lambda k, steps, decay: decay ** (k - 1.0),
        r"ETA \cdot DECAY^{k-1}",
        "eta * decay ** (k - 1)",
    ),
    "cosine": Schedule(
        "Cosine",
        lambda k, steps, decay: (1 + np.cos(np.pi * (k - 1) / steps)) / 2,
        r"ETA \cdot (1 + \cos(\pi (k-1)/STEPS))/2",
        "eta * (1 + np.cos(np.pi * (k - 1) / steps)) / 2",
    ),
    "backtracking": Schedule(
        "Backtracking",
        lambda k, steps, decay: np.ones(len(k)),
        r"ETA \text{, halved until } F \text{ falls enough}",
        "eta",
    ),
    "silver": Schedule(
        "Silver",
        _silver,
        r"ETA \cdot (1 + (1+\sqrt{2})^{\nu(k)-1})",
        "eta * (1 + (1 + np.sqrt(2)) ** (np.log2(k & -k) - 1))",
    ),
}


def backtrack(objective: Objective, w: Array, loss: Array, slope: Array, move: Array, eta: Array) -> Array:
    """Halve each η until F(w − η·move) ≤ F(w) − 1e-4·η·slope, slope being ∇Fᵀmove; 0 if none does."""
    eta = eta.copy()
    pending = np.arange(len(w))
    for _ in range(MAX_HALVINGS):
        trial = w[pending] - eta[pending, None] * move[pending]
        enough = objective.value(trial) <= loss[pending] - ARMIJO * eta[pending] * slope[pending]
        # Once a step is lost in rounding, so is every shorter one.
        lost = ~enough & (trial == w[pending]).all(axis=1)
        eta[pending[lost]] = 0
        pending = pending[~(enough | lost)]
        if not len(pending):
            break
        eta[pending] /= 2
    eta[pending] = 0
    return eta
