"""A function of x and y, with all that a page needs to show it."""

from dataclasses import dataclass

import numpy as np

from playground.arrays import Array, View
from playground.engine.objective import Objective


@dataclass(frozen=True)
class Surface:
    name: str
    title: str
    objective: Objective
    view: View
    # A start and a constant step that make a good show.
    start: tuple[float, float]
    eta: float
    # None when unknown.
    convex: bool | None
    latex: str
    gradient_latex: tuple[str, str]
    # NumPy text that defines f(w), gradient(w) and hessian(w) for one point.
    source: str
    # Estimated seconds of one value_and_gradient call at one point.
    cost: float


def extent(view: View) -> Array:
    """The view's width and height."""
    left, right, bottom, top = view
    return np.array([right - left, top - bottom], dtype=float)


def place(view: View, shares: Array) -> Array:
    """The points that lie these shares of the way across and up the view."""
    return np.array(view[::2]) + shares * extent(view)


def lattice(view: View, side: int) -> Array:
    """side² points that cover the view, off its lines of symmetry, where formulas are often singular."""
    across, up = np.meshgrid(np.arange(side) + 0.47, np.arange(side) + 0.56)
    return place(view, np.column_stack([across.ravel(), up.ravel()]) / side)
