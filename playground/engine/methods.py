"""Directions: each method turns the gradient into the move that a step subtracts, times ηₖ."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playground.arrays import Array
from playground.engine.objective import Objective

# Running averages of the gradient and of its square; both start at zero.
Memory = tuple[Array, Array]


class Position(NamedTuple):
    objective: Objective
    w: Array
    k: int
    beta: float


def gd(g: Array, memory: Memory, at: Position) -> tuple[Array, Memory]:
    return g, memory


def momentum(g: Array, memory: Memory, at: Position) -> tuple[Array, Memory]:
    """v ← βv + g, and move along v (Polyak)."""
    v = at.beta * memory[0] + g
    return v, (v, memory[1])


def nesterov(g: Array, memory: Memory, at: Position) -> tuple[Array, Memory]:
    """The same v, and move along g + βv."""
    v, memory = momentum(g, memory, at)
    return g + at.beta * v, memory


def adam(g: Array, memory: Memory, at: Position) -> tuple[Array, Memory]:
    """Bias-corrected means of g and g² (Kingma and Ba)."""
    m: Array = 0.9 * memory[0] + 0.1 * g
    s: Array = 0.999 * memory[1] + 0.001 * g * g
    return m / (1 - 0.9**at.k) / (np.sqrt(s / (1 - 0.999**at.k)) + 1e-8), (m, s)


def newton(g: Array, memory: Memory, at: Position) -> tuple[Array, Memory]:
    """H⁻¹g, leaving alone the directions in which H is singular."""
    hessian = at.objective.hessian(at.w)
    defined = np.all(np.isfinite(hessian), axis=(1, 2), keepdims=True)
    move = np.linalg.pinv(np.where(defined, hessian, 0), hermitian=True) @ g[:, :, None]
    return np.where(defined, move, np.nan)[:, :, 0], memory


@dataclass(frozen=True)
class Method:
    """`latex` is the update and `code` sets `move` in an exported script, both from the gradient g."""

    title: str
    direction: Callable[[Array, Memory, Position], tuple[Array, Memory]]
    latex: str
    code: str


METHODS = {
    "gd": Method("Gradient descent", gd, r"w \leftarrow w - \eta_k\, GRADIENT", "move = g"),
    "momentum": Method(
        "Momentum",
        momentum,
        r"v \leftarrow BETA\, v + GRADIENT,\quad w \leftarrow w - \eta_k\, v",
        "v = beta * v + g\nmove = v",
    ),
    "nesterov": Method(
        "Nesterov",
        nesterov,
        r"g = GRADIENT,\quad v \leftarrow BETA\, v + g,\quad w \leftarrow w - \eta_k (g + BETA\, v)",
        "v = beta * v + g\nmove = g + beta * v",
    ),
    "adam": Method(
        "Adam",
        adam,
        r"g = GRADIENT,\quad m \leftarrow 0.9 m + 0.1 g,\quad s \leftarrow 0.999 s + 0.001 g^2"
        "\n"
        r"w \leftarrow w - \eta_k \frac{m/(1 - 0.9^k)}{\sqrt{s/(1 - 0.999^k)} + 10^{-8}}",
        "v = 0.9 * v + 0.1 * g\ns = 0.999 * s + 0.001 * g * g\n"
        "move = v / (1 - 0.9**k) / (np.sqrt(s / (1 - 0.999**k)) + 1e-8)",
    ),
    "newton": Method(
        "Newton",
        newton,
        r"w \leftarrow w - \eta_k\, H(w)^{-1}\, GRADIENT",
        "move = np.linalg.pinv(hessian(w), hermitian=True) @ g",
    ),
}
