"""What a run did, why, and what to try, in one sentence."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from playground.arrays import Array, Mask
from playground.engine.descent import Path, Plan, Stop
from playground.wording import count, number

Status = Literal["converged", "descending", "oscillating", "diverged", "no_minimum", "saddle"]
# Relative changes below this are rounding.
ROUNDING = 1e-11
# Losses closer than this share of their size, or of 1, count as the same height.
SAME_HEIGHT = 1e-3
SMALLEST_ETA, LARGEST_ETA = 1e-9, 1e9
Trend = Literal["falling", "swinging", "bouncing", "growing", "stranded"]
# With this share of the fall left, the marker is already on the star.
ALMOST = 1e-4


@dataclass(frozen=True)
class Verdict:
    status: Status
    text: str


@dataclass(frozen=True)
class Landscape:
    """What is known about the objective around one run.

    `no_minimum` says why there is nothing to reach, and what to try; empty if there is.
    `safe` is 2/L, and `edge` is 2/h at the minimum. `lam` is None where there is no penalty term.
    On a surface, `in_view` is the range of the heights, and `remaining` estimates the fall still to come.
    """

    lowest: float | None = None
    safe: float | None = None
    edge: float | None = None
    lam: float | None = None
    no_minimum: str = ""
    batched: bool = False
    convex: bool = True
    in_view: tuple[float, float] = (np.inf, np.inf)
    remaining: float = 0.0
    curves_down: bool = False
    is_minimum: Callable[[Array], bool] = lambda point: True


def judge(path: Path, plan: Plan, land: Landscape) -> Verdict:
    steps = count(path.steps, "step")
    if path.stop == Stop.LEFT_DOMAIN:
        return Verdict(
            "diverged",
            f"Stopped after {steps}: the next step leaves the function's domain, where it or its "
            "derivatives are undefined; try a smaller η or another start.",
        )
    if path.stop == Stop.FELL_AWAY:
        reason = land.no_minimum or "the surface falls without bound this way; try another start or a smaller η"
        return Verdict("no_minimum", f"No minimum: the loss fell to {number(path.losses[-1])} in {steps}; {reason}.")
    if path.stop == Stop.BLOWN_UP:
        return _diverged(path, plan, land)
    moving = np.flatnonzero(~_resting(path, plan, land))
    if path.steps not in moving:
        return _at_rest(path.until(moving.max(initial=-1) + 1), plan, land)
    if _drawn_to_a_flat_point(path, plan, land):
        return Verdict(
            "descending",
            f"Still moving after {steps}, but to no minimum: the surface curves down here, and Newton's method "
            "seeks any flat point; try more steps, or gradient descent.",
        )
    trend = _trend(path, plan, land)
    if trend == "stranded":
        return Verdict(
            "diverged",
            f"Diverged: Newton's method jumped to a loss of {number(path.losses[-1])}, where no curvature is left "
            "to guide it back; try the backtracking schedule or a smaller η.",
        )
    if trend == "growing":
        return _diverged(path, plan, land)
    if trend == "bouncing":
        return _oscillating(path, plan, land)
    if land.no_minimum:
        return Verdict("no_minimum", f"No minimum: the loss can always fall further, because {land.no_minimum}.")
    return _descending(path, plan, land, swinging=trend == "swinging")


def _resting(path: Path, plan: Plan, land: Landscape) -> Mask:
    """The steps at which the gradient is within the tolerance, or as near to 0 as arithmetic gets."""
    norms = path.gradient_norms
    resting = norms <= max(plan.tol, ROUNDING * min(norms[0], 1e3))
    if plan.tol < ROUNDING and land.lowest is not None:
        # A line search stalls here, and a start at the optimum has no larger gradient to be compared with.
        resting |= (np.abs(path.losses - land.lowest) <= 1e-14 * abs(land.lowest)) & (norms < 1e-6)
    return resting


def _drawn_to_a_flat_point(path: Path, plan: Plan, land: Landscape) -> bool:
    norms = path.gradient_norms
    return plan.method == "newton" and land.curves_down and norms[-1] < norms[-2] and norms[-1] <= norms.min()


def _plain(plan: Plan, land: Landscape) -> bool:
    """Whether 2/L and 2/h speak about this run."""
    return plan.method == "gd" and plan.schedule not in ("silver", "backtracking") and not land.batched


def _unstable(path: Path, plan: Plan, land: Landscape) -> bool:
    return _plain(plan, land) and land.edge is not None and path.etas[-1] >= land.edge


def _stretch(plan: Plan) -> float:
    """Under a curvature h, the method is stable while η is below this many times 2/h."""
    return {"momentum": 1 + plan.beta, "nesterov": (1 + plan.beta) / (1 + 2 * plan.beta)}.get(plan.method, 1.0)


def _trend(path: Path, plan: Plan, land: Landscape) -> Trend:
    """Compare the last quarter of the run with the quarter before it."""
    window = max(2, path.steps // 8 * 2)
    late = path.losses[-window - 1 :]
    noise = ROUNDING * np.abs(late).max()
    rises = bool((np.diff(late) > noise).any())
    level = late[0] - late[-1] <= noise
    above_start = late[-1] > path.losses[0] + noise
    if plan.method == "newton" and land.lam == 0 and above_start and level and not rises:
        return "stranded"
    moves = np.diff(path.weights[-3:], axis=0)
    reverses = len(moves) == 2 and moves[0] @ moves[1] < 0
    unstable = _unstable(path, plan, land)
    # Steps too short to change the loss may still reverse, as mini-batches do.
    overshoots = (reverses and (unstable or (level and not land.batched))) or (unstable and level and land.convex)
    if not rises and not overshoots:
        return "falling"
    if above_start and _grows(path, plan, land, late):
        return "growing"
    if unstable or (above_start and not land.batched):
        return "bouncing"
    if _still_swinging(path, plan, land):
        return "swinging"
    if path.steps < 2 * window:
        return "bouncing" if above_start or level else "falling"
    early, late = path.losses[-2 * window : -window], late[1:]
    if early.mean() - late.mean() > max(2 * late.std(), noise):
        return "falling"
    # A mini-batch's noise comes and goes, so a calmer quarter proves nothing.
    floor = min(late.min(), early.min()) if land.lowest is None else land.lowest
    calmer = all(size(late - floor) < 0.9 * size(early - floor) for size in (np.mean, np.max))
    return "falling" if calmer and not land.batched else "bouncing"


def _grows(path: Path, plan: Plan, land: Landscape, late: Array) -> bool:
    """Whether a loss that has risen past its start is blowing up, and not on one high bounce."""
    rising = bool((np.diff(late) > 0).all())
    eta = path.etas[-1] / _stretch(plan)
    if plan.method == "adam" or land.lam == 0:
        # Adam's steps are bounded, and so is the gradient of a logistic loss.
        return False
    if plan.method == "newton":
        return rising and eta > 2
    if land.lam is not None:
        return eta * land.lam >= 1 and (rising or (plan.schedule == "constant" and eta * land.lam > 1))
    if land.convex:
        return rising and (land.edge is None or eta > land.edge)
    return rising and (late[-1] > land.in_view[1] or (path.steps >= 8 and bool((np.diff(path.losses) > 0).all())))


def _still_swinging(path: Path, plan: Plan, land: Landscape) -> bool:
    """Momentum's swings fade over about 1/(1 − β) steps, so a shorter run cannot show that they will not."""
    if plan.method not in ("momentum", "nesterov") or land.batched or land.edge is None:
        return False
    return path.etas.max() < _stretch(plan) * land.edge and path.steps * (1 - plan.beta) < 10


def _eta(path: Path, plan: Plan) -> str:
    return f"{'η' if plan.schedule == 'constant' else 'the last ηₖ'} = {number(path.etas[-1])}"


def _at_rest(path: Path, plan: Plan, land: Landscape) -> Verdict:
    steps, loss = count(path.steps, "step"), path.losses[-1]
    slope = number(path.gradient_norms[-1], 2)
    if not land.is_minimum(path.weights[-1]):
        newton = plan.method == "newton" and path.steps
        why = "Newton's method seeks any flat point" if newton else "flat is not lowest"
        return Verdict(
            "saddle",
            f"Stuck {f'after {steps}' if path.steps else 'at the start,'} where the gradient vanishes but there is "
            f"no minimum: {why}; try a slightly different start{' with gradient descent' if newton else ''}.",
        )
    if land.no_minimum:
        return Verdict("no_minimum", f"No minimum: ‖∇F‖ is only {slope}, but {land.no_minimum}.")
    converged = f"Converged in {steps}" if path.steps else "Converged at once"
    same = SAME_HEIGHT * max(1, abs(loss))
    remaining = loss - land.lowest if land.convex and land.lowest is not None else land.remaining
    if remaining > same:
        return Verdict(
            "converged",
            f"{converged}, but only by the tolerance: ‖∇F‖ is {slope}, and the loss is "
            f"still about {number(remaining, 2)} above the minimum; try a smaller tolerance.",
        )
    elsewhere = min(land.in_view[0], np.inf if land.lowest is None else land.lowest)
    if not land.convex and loss - elsewhere > same + 4 * remaining:
        return Verdict(
            "converged",
            f"{converged} to a local minimum only: the loss is {number(loss)} here "
            f"and {number(elsewhere)} elsewhere; try another start.",
        )
    if not path.steps:
        return Verdict("converged", f"{converged}: the start is already a minimum; try another start.")
    if not land.convex:
        return Verdict("converged", f"{converged} to a minimum, and none in view is lower; try another start.")
    why = "on a convex loss a zero gradient is the global minimum; try another η or method"
    if _plain(plan, land) and land.edge is not None:
        if land.safe is not None and path.etas[-1] < land.safe:
            why = f"{_eta(path, plan)} is below 2/L = {number(land.safe)}, where every step goes downhill"
        elif path.etas[-1] < land.edge:
            why = f"{_eta(path, plan)} is below 2/h = {number(land.edge)}, where the minimum is stable"
        else:
            why = f"{_eta(path, plan)} is not below 2/h = {number(land.edge)}, so this start was lucky"
        why += "; try a larger η to find the edge" if path.etas[-1] < land.edge else "; try another"
    return Verdict("converged", f"{converged}: {why}.")


def _diverged(path: Path, plan: Plan, land: Landscape) -> Verdict:
    eta = path.etas.max()
    if not path.steps:
        return Verdict(
            "diverged", f"Diverged: the very first step is too large to show; try {_smaller(path, plan, land)}."
        )
    why = "the steps overshoot and land ever higher" if path.steps > 1 else "the very first step overshoots"
    if land.lam and plan.method == "gd" and eta * land.lam > 1:
        why = f"with ηλ = {number(eta * land.lam, 5)} above 1, the penalty's own step overshoots and grows"
    return Verdict(
        "diverged",
        f"Diverged: the loss reached {number(path.losses[-1])} in {count(path.steps, 'step')}, because {why}; "
        f"try {_smaller(path, plan, land)}.",
    )


def _smaller(path: Path, plan: Plan, land: Landscape) -> str:
    limit = land.safe or land.edge
    if not limit or plan.method != "gd" or (path.steps and limit / 2 >= path.etas[1]):
        return "a smaller η"
    if limit / 2 >= SMALLEST_ETA:
        return f"η = {number(limit / 2, 2)}"
    return "a gentler surface" if land.lam is None else "a smaller λ or smaller features"


def _oscillating(path: Path, plan: Plan, land: Landscape) -> Verdict:
    if land.batched:
        return Verdict(
            "oscillating",
            "Oscillating: each mini-batch pulls its own way, and the steps are too large to average that out; "
            "try a larger batch, a smaller η or a faster-shrinking schedule.",
        )
    why = "the steps are too large to settle"
    rescue = " or the η/√k schedule" if plan.schedule == "constant" else ""
    if _unstable(path, plan, land):
        minimum = "the minimum" if land.convex else "the nearest minimum"
        why = f"{_eta(path, plan)} is not below 2/h = {number(land.edge or 0)}, so steps overshoot {minimum}"
    elif _still_swinging(path, plan, land):
        why, rescue = "momentum swings the loss above its start, though the swings may yet fade", " or β"
    elif plan.method in ("momentum", "nesterov") and plan.beta:
        why, rescue = "with this momentum, the steps are too large to settle", " or β"
    elif plan.method == "newton" and plan.schedule != "backtracking":
        why, rescue = "Newton's step trusts the curvature too far", " or the backtracking schedule"
    return Verdict("oscillating", f"Oscillating: {why}; try {_smaller(path, plan, land)}{rescue}.")


def _descending(path: Path, plan: Plan, land: Landscape, swinging: bool) -> Verdict:
    limit, eta = land.safe or land.edge, path.etas[-1]
    first, last = path.losses[[0, -1]]
    advice = f"the gradient is not yet {'within the tolerance' if plan.tol else '0'}; try more steps"
    if plan.schedule == "backtracking" and not eta:
        remedy = "a smaller η" if plan.method == "gd" and not land.batched else "plain gradient descent"
        advice = f"no step tried along the last direction lowers the loss; try {remedy}"
    elif swinging:
        advice = "momentum carries the path to and fro, and the swings fade slowly; try more steps or a smaller β"
    elif land.convex and _unstable(path, plan, land):
        remedy = _smaller(path, plan, land) if plan.schedule == "constant" else "more steps or a smaller η"
        advice = f"{_eta(path, plan)} is not below 2/h = {number(land.edge or 0)}, too large to settle; try {remedy}"
    elif last > first + ROUNDING * abs(first):
        advice = f"earlier steps overshot and left the loss above its start; try {_smaller(path, plan, land)}"
    elif _plain(plan, land) and limit and eta < limit / 4:
        remedy = f"η = {number(min(limit / 2, LARGEST_ETA), 2)}" if eta < LARGEST_ETA else "standardised features"
        remedy = remedy if plan.schedule == "constant" else "a larger η or a constant one"
        bound = "2/L" if land.safe else "2/h"
        advice = f"{_eta(path, plan)} is far below {bound} = {number(limit)}, so steps are short; try {remedy}"
    elif (path.losses == first).all():
        advice = "the steps are too short to have changed the loss at all; try another start or method"
    gap = ""
    if land.convex and land.lowest is not None and last > land.lowest:
        gap = f", {number(last - land.lowest, 2)} above the minimum"
    close = gap and last - (land.lowest or 0) < ALMOST * (first - last)
    state = "Almost there" if close else "Still descending"
    return Verdict("descending", f"{state} after {count(path.steps, 'step')}{gap}: {advice}.")
