"""What is true of a network and of no convex model: why its run ends as it does, and its mirror images."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from playground.common import work
from playground.common.arrays import Array, Mask
from playground.maths.descent.trace import Trace
from playground.maths.descent.verdicts import Verdict
from playground.maths.models.problem import FitProblem
from playground.studies.measures import errors_of

# A network fits once its errors are at most this share of those of one answer for every row.
FITS = 0.1
# The loss is flat if the last quarter of the run takes less than this share off it.
FLAT = 0.03
# The loss has risen again if it ends above its lowest by this share of that, and this share of its first value.
RISEN, RISEN_OF_START = 0.09, 0.02
# The gradient has vanished where the first layer's is under this share of the last's.
VANISHED = 0.03
CHORD_POINTS = 101


def dead_units(problem: FitProblem, weights: Array) -> Mask:
    """For each row of `weights` and each hidden unit: whether its slope is 0 on every training row."""
    objective, dead = problem.objective, []
    for steps in work.blocks(len(weights), objective.runs_a_block):
        _, _, outputs, slopes = objective.layers.forward(weights[steps], objective.phi)
        dead.append(np.hstack([~np.broadcast_to(s, a.shape).any(axis=2) for a, s in zip(outputs, slopes, strict=True)]))
    return np.vstack(dead)


def of_network(verdict: Verdict, problem: FitProblem, path: Trace) -> Verdict:
    """The descent's verdict, with the network's own cause in place of a general one."""
    if verdict.status == "diverged":
        return verdict
    (own, constant), _ = errors_of(problem, path.weights[-1])
    share, losses = own / (constant or 1), path.losses
    dead = np.split(dead_units(problem, path.weights[-1:])[0], np.cumsum(problem.model.layers.hidden)[:-1])
    figures = {
        "explained" if problem.split.dataset.target else "right": 1 - (share if problem.split.dataset.target else own),
        "dead": sum(map(np.sum, dead)),
        "units": sum(map(len, dead)),
        "layer_ratio": (ratio := _gradient_ratio(problem, path)),
    }
    at_rest, late = verdict.status == "converged", losses[3 * path.steps // 4 :]
    stalled = at_rest or (path.steps >= 20 and np.ptp(late) < FLAT * abs(late[-1]))
    said_to_fall = path.steps >= 20 and verdict.cause in ("few_steps", "feature_scales") and not verdict.case
    has_risen = losses[-1] > (1 + RISEN) * losses.min() + RISEN_OF_START * losses[0]
    swings = (np.diff(late) > 0).sum() > 1 and np.ptp(late) > RISEN * abs(late[-1])
    gains_little = late[-1] > min((1 - FLAT) * late[0], (1 + RISEN) * late.min())
    if share <= FITS and not has_risen:
        grows = not (own or problem.loss.lam) and problem.objective.cost.never_zero
        found = (
            ("no_minimum", "separable") if grows else ("converged", "at_rest") if at_rest else ("descending", "fits")
        )
    elif _is_symmetric(problem, path.weights[0]) and _is_symmetric(problem, path.weights[-1]):
        found = "saddle", "symmetric_start"
    elif any(layer.mean() >= (0.5 if stalled else 1) for layer in dead):
        found = "saddle", "dead_units"
    elif stalled and problem.model.layers.activation.is_linear:
        found = "converged" if at_rest else "descending", "linear_activation"
    elif stalled and len(dead) > 1 and ratio < VANISHED and share > 0.5:
        found = "descending", "vanishing_gradients"
    elif stalled:
        found = ("converged", "at_rest_high") if at_rest else ("descending", "plateau")
    elif said_to_fall and swings and (has_risen or gains_little):
        found = "oscillating", "large_step"
    else:
        return verdict
    case = "network" if found[1] == "plateau" else ""
    return replace(verdict, status=found[0], cause=found[1], case=case, figures={**verdict.figures, **figures})  # type: ignore[arg-type]


def _is_symmetric(problem: FitProblem, weights: Array) -> bool:
    """Whether every unit of some hidden layer has the same weights; or all are 0, which holds a lone unit too."""
    hidden = problem.model.layers.matrices(weights, problem.features.size)[:-1]
    return any(np.allclose(layer, layer[0] * (len(layer) > 1), rtol=1e-9, atol=0) for layer in hidden)


def _gradient_ratio(problem: FitProblem, path: Trace) -> float:
    """The first layer's typical slope over the last's, early in the run."""
    first, *_, last = problem.model.layers.matrices(path.gradients[:10], problem.features.size)
    return float(np.abs(first).mean() / (np.abs(last).mean() or 1))


@dataclass(frozen=True, eq=False)
class Chord:
    """The loss at even steps along a straight line of weights, and what its two ends are."""

    title: str
    ends: tuple[str, str]
    losses: Array


def mirror_image(problem: FitProblem, weights: Array) -> Array | None:
    """Other weights that give the same function: each hidden layer's units in reverse order, or else negated."""
    image, layers = weights.copy(), problem.model.layers
    matrices, first = layers.matrices(image, problem.features.size), int(layers.bias)
    sign = 1 if max(layers.hidden) > 1 else -1
    for layer, following in pairwise(matrices):
        layer[:], following[:, first:] = sign * layer[::-1], sign * following[:, first:][:, ::-1]
    return image if np.isclose(*problem.objective.value(np.array([weights, image]))) else None


def _along(problem: FitProblem, one: Array, other: Array) -> Array:
    return problem.objective.value(np.linspace(one, other, CHORD_POINTS))


def chord_to_mirror(problem: FitProblem, weights: Array) -> Chord | None:
    if (image := mirror_image(problem, weights)) is None:
        return None
    return Chord("The network", ("trained", "its mirror image"), _along(problem, weights, image))


def chord_across_optimum(problem: FitProblem) -> Chord:
    """Between two points on opposite sides of the best weights, or of zero where there are none."""
    middle = problem.optimum.weights if problem.optimum else np.zeros(problem.model.size)
    offset = np.random.RandomState(0).uniform(-1, 1, len(middle)) * max(np.abs(middle).max(), 3)
    title = "Logistic regression" if problem.objective.cost.gives_probabilities else "A linear model"
    return Chord(title, ("some weights", "some others"), _along(problem, middle - offset, middle + offset))
