"""The surfaces that have names."""

import math
from dataclasses import dataclass, replace

import numpy as np

from playground.arrays import View
from playground.errors import InputError, quoted
from playground.models.logistic import LogisticObjective
from playground.surfaces.formula import DEFAULT_VIEW, formula_surface
from playground.surfaces.surface import Surface

LARGEST_CONDITION = 1e4
LARGEST_COORDINATE = 1e6
NARROWEST_VIEW = 1e-3


@dataclass(frozen=True)
class Recipe:
    title: str
    # Empty for `logistic`, which has data, and for `custom`, which takes the user's.
    formula: str = ""
    view: View = DEFAULT_VIEW
    start: tuple[float, float] = (-2.5, 0.01)
    eta: float = 0.03
    convex: bool = False


SURFACES: dict[str, Recipe] = {
    "bowl": Recipe("Bowl: x² + y²", "x^2 + y^2", convex=True),
    # The steep direction's curvature stays 2, so one η suits every condition number.
    "valley": Recipe("Narrow valley", "x^2/{condition} + y^2", start=(-2.6, 1.8), eta=0.9, convex=True),
    "logistic": Recipe("Logistic loss", view=(-3.0, 5.0, -3.0, 5.0), start=(-2.0, 4.0), eta=0.7, convex=True),
    "saddle": Recipe("Saddle: x² − y²", "x^2 - y^2"),
    "monkey": Recipe("Monkey saddle: x³ − 3xy²", "x^3 - 3xy^2", (-2.0, 2.0, -2.0, 2.0), (1.8, 0.01), 0.01),
    "wells": Recipe("Two wells", "(x^2 - 1)^2 + 0.4x + y^2", (-2.0, 2.0, -2.0, 2.0), (1.7, 1.6), 0.03),
    "rosenbrock": Recipe(
        "Rosenbrock’s banana", "(1 - x)^2 + 100(y - x^2)^2", (-2.0, 2.0, -1.0, 3.0), (-0.8, -0.6), 0.002
    ),
    "himmelblau": Recipe(
        "Himmelblau: four minima",
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        (-5.0, 5.0, -5.0, 5.0),
        (-0.5, -0.5),
        0.003,
    ),
    "ripples": Recipe(
        "Ripples: many minima",
        "0.1(x^2 + y^2) - cos(2x) - cos(2y)",
        (-5.0, 5.0, -5.0, 5.0),
        (-4.4, 1.5),
        0.03,
    ),
    "custom": Recipe("Your formula"),
}
TITLES: dict[str, str] = {name: recipe.title for name, recipe in SURFACES.items()}

# Each row is a point's two features and its label. No line through the origin separates the labels.
LOGISTIC_ROWS = [
    [2.0, 0.5, 1],
    [1.0, 1.5, 1],
    [-0.5, 2.0, 1],
    [-1.0, 0.5, 1],
    [-1.5, -1.0, -1],
    [-2.0, 1.0, -1],
    [0.5, -1.5, -1],
    [0.0, 1.0, -1],
]
LOGISTIC_SOURCE = f"""\
# Each row is a point's two features and its label.
ROWS = np.array({LOGISTIC_ROWS})
SIGNED = ROWS[:, :2] * ROWS[:, 2:]


def f(w):
    return np.mean(np.logaddexp(0, -SIGNED @ w))


def gradient(w):
    wrong = np.exp(-np.logaddexp(0, SIGNED @ w))
    return -(wrong @ SIGNED) / len(ROWS)


def hessian(w):
    wrong = np.exp(-np.logaddexp(0, SIGNED @ w))
    return (SIGNED.T * wrong * (1 - wrong)) @ SIGNED / len(ROWS)
"""


def build_surface(name: str, condition: float = 20.0, formula: str = "", view: View | None = None) -> Surface:
    """`condition` shapes the valley, `formula` is the custom surface, and `view` replaces any one's own."""
    if name not in SURFACES:
        raise InputError(f"Unknown surface {quoted(name)}. Choose from {', '.join(SURFACES)}.")
    recipe = SURFACES[name]
    view = recipe.view if view is None else _checked(view)
    if name == "custom":
        return formula_surface(formula, view)
    if name == "logistic":
        return _logistic(recipe, view)
    if name == "valley" and not 1 <= condition <= LARGEST_CONDITION:
        raise InputError(f"The valley's condition number must be from 1 to {LARGEST_CONDITION:,.0f}.")
    surface = formula_surface(recipe.formula.format(condition=condition), view)
    return replace(surface, name=name, title=recipe.title, start=recipe.start, eta=recipe.eta, convex=recipe.convex)


def _checked(view: View) -> View:
    left, right, bottom, top = map(float, view)
    if not all(math.isfinite(edge) and abs(edge) <= LARGEST_COORDINATE for edge in view):
        raise InputError(f"The view must lie within ±{LARGEST_COORDINATE:,.0f}.")
    if min(right - left, top - bottom) < NARROWEST_VIEW:
        raise InputError(f"Each range of the view must run from low to high, by at least {NARROWEST_VIEW}.")
    return left, right, bottom, top


def _logistic(recipe: Recipe, view: View) -> Surface:
    rows = np.array(LOGISTIC_ROWS)
    mean = rf"\frac{{1}}{{{len(rows)}}} \sum_{{i=1}}^{{{len(rows)}}}"
    # x and y are the weights here, so the features are a and b and the label is s.
    margin = r"s_i \left(a_i x + b_i y\right)"
    dx, dy = (rf"-{mean} \frac{{s_i {feature}_i}}{{1 + e^{{{margin}}}}}" for feature in "ab")
    return Surface(
        name="logistic",
        title=recipe.title,
        objective=LogisticObjective(rows[:, :2], rows[:, 2], 1 / len(rows), np.zeros(2)),
        view=view,
        start=recipe.start,
        eta=recipe.eta,
        convex=recipe.convex,
        latex=rf"{mean} \ln\left(1 + e^{{-{margin}}}\right)",
        gradient_latex=(dx, dy),
        source=LOGISTIC_SOURCE,
        cost=2.5e-5,
    )
