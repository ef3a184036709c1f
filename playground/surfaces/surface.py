"""A function of x and y, with all that a page needs to show it."""

from dataclasses import dataclass

import numpy as np

from playground.arrays import Array, View
from playground.formulas.expression import Node
from playground.surfaces.objective import FormulaObjective


@dataclass(frozen=True)
class Surface:
    title: str
    objective: FormulaObjective
    view: View
    # A start and a constant step that make a good show.
    start: tuple[float, float]
    eta: float
    # None when unknown.
    convex: bool | None
    latex: str
    gradient_latex: tuple[str, str]
    # The function, its gradient, and its Hessian row by row.
    trees: tuple[tuple[Node, ...], ...]
    bounded_slope: bool = False
    # Whether it falls without end; None when unknown.
    bottomless: bool | None = None
    # Over how many powers of ten the contour levels are spread, from the top of the view towards the minimum.
    decades: float = 2.8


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
