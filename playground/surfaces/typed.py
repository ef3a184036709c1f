"""A typed formula as a surface."""

import math
import re

import numpy as np

from playground.arrays import Array, Mask, View
from playground.errors import InputError, quoted
from playground.formulas.algebra import simplify
from playground.formulas.calculus import derivative
from playground.formulas.expression import Node, variable, walk
from playground.formulas.latex import to_latex
from playground.formulas.parser import parse
from playground.formulas.program import Program
from playground.formulas.tokens import Vocabulary
from playground.surfaces.objective import FormulaObjective, evaluate
from playground.surfaces.surface import Surface, extent, lattice, place

DEFAULT_VIEW: View = (-3.0, 3.0, -3.0, 3.0)
MOST_OPERATIONS = 2000
LONGEST_FORMULA = 300
LONGEST_LATEX = 2000
HINT = "Use x, y, pi, e and functions such as sin, cos, tan, tanh, exp, ln, sqrt and abs."
PLANE = Vocabulary("the formula", ("x", "y"), HINT, joined=True)
HEADING = re.compile(r"\s*(f\s*\(\s*x\s*,\s*y\s*\)|f|z)\s*=", re.IGNORECASE)
X, Y = map(variable, PLANE.variables)
# Squares of anything larger overflow.
LARGEST_USABLE = 1e150


def formula_surface(formula: str, view: View = DEFAULT_VIEW) -> Surface:
    tree = _parsed(formula)
    simple = simplify(tree)
    gradient = dx, dy = derivative(simple, X), derivative(simple, Y)
    mixed = derivative(dx, Y)
    hessian = derivative(dx, X), mixed, mixed, derivative(dy, Y)
    objective = FormulaObjective(*(Program(PLANE.variables, [tree, *more]) for more in ((), gradient, hessian)))
    if len(objective.second.steps) > MOST_OPERATIONS:
        raise InputError("The formula's derivatives are too long to compute quickly. Try a simpler one.")

    points = _usable_points(objective, view)
    start = _start(objective, points, view)
    curvatures = np.linalg.eigvalsh(objective.hessian(points)).astype(float)
    return Surface(
        title=f"Your formula: {quoted(formula)[1:-1]}",
        objective=objective,
        view=view,
        start=(float(start[0]), float(start[1])),
        eta=_step_size(objective, start, points, curvatures, view),
        convex=_convexity(tree, hessian, curvatures),
        latex=to_latex(tree),
        gradient_latex=(_typeset(dx), _typeset(dy)),
        trees=((tree,), gradient, hessian),
    )


def _parsed(formula: str) -> Node:
    if len(formula) > LONGEST_FORMULA:
        raise InputError(f"The formula is too long: the limit is {LONGEST_FORMULA} characters.")
    start = heading.end() if (heading := HEADING.match(formula)) else 0
    if not formula[start:].strip():
        raise InputError("Type a formula in x and y, such as x^2 - y^2.")
    return parse(formula, PLANE, start)


def _typeset(tree: Node) -> str:
    text = to_latex(tree)
    return text if len(text) <= LONGEST_LATEX else r"\text{too long to show}"


def _is_usable(objective: FormulaObjective, points: Array) -> Mask:
    return (
        np.abs(np.vstack([evaluate(each, points) for each in (objective.first, objective.second)])).max(axis=0)
        < LARGEST_USABLE
    )


def _usable_points(objective: FormulaObjective, view: View) -> Array:
    # The finer lattice finds a domain that is only a speck in the view.
    for side in (24, 128):
        points = lattice(view, side)
        defined = points[np.isfinite(objective.value(points))]
        if len(usable := defined[_is_usable(objective, defined)]):
            return usable
    if len(defined):
        raise InputError("The formula or its slope is too large or undefined everywhere in the view.")
    raise InputError("The formula is defined nowhere in the view. Change the formula or the view's range.")


def _start(objective: FormulaObjective, points: Array, view: View) -> Array:
    """The usable point nearest to a spot off the axes and diagonals, in round numbers if possible."""
    wanted = place(view, np.array([0.85, 0.73]))
    nearest = points[np.argmin(np.abs((points - wanted) / extent(view)).sum(axis=1))]
    rounded = np.round(nearest, 1 - math.floor(math.log10(extent(view).min() / 2)))
    return rounded if _is_usable(objective, rounded[None])[0] else nearest


def _step_size(objective: FormulaObjective, start: Array, points: Array, curvatures: Array, view: View) -> float:
    """A step that is stable on most of the ground below the start, and short enough to watch."""
    value, gradient = objective.value_and_gradient(start[None])
    values = objective.value(points)
    lower = values <= max(value[0], values.min())
    sharpness = np.quantile(np.abs(curvatures[lower]).max(axis=1), 0.9)
    inverse = max(2 * sharpness, 20 * float(np.hypot(*gradient[0])) / extent(view).max())
    return float(f"{1 / np.clip(inverse, 1e-9, 1e9):.1g}") if inverse else 0.1


def _convexity(tree: Node, hessian: tuple[Node, ...], curvatures: Array) -> bool | None:
    """Samples can refute convexity. Only for a quadratic do they prove it."""
    lowest, highest = curvatures.T
    # The floor allows for rounding in a Hessian whose terms cancel.
    if (lowest < -1e-6 * np.abs(highest) - 1e-9).any():
        return False
    polynomial = all(
        part.constant is not None
        or part.op in ("x", "y", "+", "*")
        or (part.op == "^" and part.args[1].exact in (0, 1, 2))
        for part in walk([tree])
    )
    if polynomial and all(entry.constant is not None for entry in hessian):
        return bool(lowest[0] >= -1e-14 * abs(highest[0]))
    return None
