"""What a run did, why, and what to try, in one sentence."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from playground.arrays import Array
from playground.optim.descent import Path, Plan, Stop
from playground.wording import count, number

Status = Literal["converged", "descending", "oscillating", "diverged", "no_minimum", "saddle"]
# Relative changes below this are rounding.
ROUNDING = 1e-11


@dataclass(frozen=True)
class Verdict:
    status: Status
    text: str


@dataclass(frozen=True)
class Landscape:
    """What is known about the objective around one run.

    `no_minimum` says why there is nothing to reach, and what to try; empty if there is.
    `safe` is 2/L, and `edge` is 2/h at the minimum. `lam` is None where there is no penalty term.
    """

    lowest: float | None = None
    safe: float | None = None
    edge: float | None = None
    lam: float | None = None
    no_minimum: str = ""
    batched: bool = False
    convex: bool = True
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
    norms = path.gradient_norms
    moving = np.flatnonzero(norms > max(plan.tol, ROUNDING * min(norms[0], 1e3)))
    if path.steps not in moving:
        return _at_rest(path.until(moving.max(initial=-1) + 1), plan, land)
    trend = _trend(path, plan, land)
    if trend == "growing":
        return _diverged(path, plan, land)
    if trend == "bouncing":
        return _oscillating(path, plan, land)
    if land.no_minimum:
        return Verdict("no_minimum", f"No minimum: the loss keeps falling, because {land.no_minimum}.")
    return _descending(path, plan, land)


def _plain(plan: Plan, land: Landscape) -> bool:
    """Whether 2/L and 2/h speak about this run."""
    return plan.method == "gd" and plan.schedule not in ("silver", "backtracking") and not land.batched


def _trend(path: Path, plan: Plan, land: Landscape) -> Literal["falling", "bouncing", "growing"]:
    """Compare the last quarter of the run with the quarter before it."""
    window = max(2, path.steps // 8 * 2)
    late = path.losses[-window - 1 :]
    changes = np.diff(late)
    noise = ROUNDING * np.abs(late).max()
    rises = bool((changes > noise).any())
    moves = np.diff(path.weights[-3:], axis=0)
    reverses = len(moves) == 2 and moves[0] @ moves[1] < 0
    unstable = _plain(plan, land) and land.edge is not None and path.etas[-1] >= land.edge
    if not rises and not (reverses and (unstable or late[0] - late[-1] <= noise)):
        return "falling"
    # Below ηλ = 1 a logistic loss can rise for a while, but not for ever.
    can_explode = land.lam is None or not _plain(plan, land) or path.etas[-1] * land.lam > 1
    if can_explode and land.lam != 0 and (changes > 0).all() and late[-1] > path.losses[0]:
        return "growing"
    if unstable or path.steps < 2 * window or late[-1] > path.losses[0]:
        return "bouncing"
    early, late = path.losses[-2 * window : -window], late[1:]
    floor = min(late.min(), early.min()) if land.lowest is None else land.lowest
    return "falling" if (late - floor).mean() < 0.9 * (early - floor).mean() else "bouncing"


def _eta(path: Path, plan: Plan) -> str:
    return f"{'η' if plan.schedule == 'constant' else 'the last ηₖ'} = {number(path.etas[-1])}"


def _at_rest(path: Path, plan: Plan, land: Landscape) -> Verdict:
    steps = count(path.steps, "step")
    if not land.is_minimum(path.weights[-1]):
        why = "Newton's method seeks any flat point" if plan.method == "newton" else "flat is not lowest"
        return Verdict(
            "saddle",
            f"Stuck after {steps} where the gradient vanishes but there is no minimum: {why}; "
            "try a slightly different start" + (" with gradient descent." if plan.method == "newton" else "."),
        )
    if land.no_minimum:
        return Verdict("no_minimum", f"No minimum: the gradient is tiny, but {land.no_minimum}.")
    if not path.steps:
        return Verdict("converged", "Converged at once: the start is already a minimum; try another start.")
    if not land.convex:
        if land.lowest is not None and path.losses[-1] > land.lowest + 1e-3 * max(1, abs(land.lowest)):
            return Verdict(
                "converged",
                f"Converged in {steps} to a local minimum only: the loss is {number(path.losses[-1])} here "
                f"and {number(land.lowest)} elsewhere; try another start.",
            )
        return Verdict("converged", f"Converged in {steps} to a minimum, and none in view is lower; try another start.")
    why = "on a convex loss a zero gradient is the global minimum; try a larger η"
    if _plain(plan, land) and land.edge is not None:
        if land.safe is not None and path.etas[-1] < land.safe:
            why = f"{_eta(path, plan)} is below 2/L = {number(land.safe)}, where every step goes downhill"
        elif path.etas[-1] < land.edge:
            why = f"{_eta(path, plan)} is below 2/h = {number(land.edge)}, where the minimum is stable"
        else:
            why = f"{_eta(path, plan)} is past 2/h = {number(land.edge)}, so this start was lucky"
        why += "; try a larger η to find the edge" if path.etas[-1] < land.edge else "; try another"
    return Verdict("converged", f"Converged in {steps}: {why}.")


def _diverged(path: Path, plan: Plan, land: Landscape) -> Verdict:
    eta = path.etas.max()
    why = "each step overshoots further than the last"
    if not path.steps:
        why = "the very first step is too large to show"
    elif land.lam and plan.method == "gd" and eta * land.lam > 1:
        why = f"with ηλ = {number(eta * land.lam)} above 1, the penalty's own step overshoots and grows"
    return Verdict(
        "diverged",
        f"Diverged: the loss reached {number(path.losses[-1])} in {count(path.steps, 'step')}, because {why}; "
        f"try {_smaller(plan, land)}.",
    )


def _smaller(plan: Plan, land: Landscape) -> str:
    limit = land.safe or land.edge
    return f"η = {number(limit / 2, 2)}" if limit and plan.method == "gd" else "a smaller η"


def _oscillating(path: Path, plan: Plan, land: Landscape) -> Verdict:
    why = "the steps are too large to settle"
    if land.batched:
        return Verdict(
            "oscillating",
            "Oscillating: each mini-batch pulls its own way, and the steps are too large to average that out; "
            "try a larger batch, a smaller η or a faster-shrinking schedule.",
        )
    if _plain(plan, land) and land.edge is not None and path.etas[-1] >= land.edge:
        why = f"{_eta(path, plan)} is not below 2/h = {number(land.edge)}, so every step overshoots the minimum"
    rescue = " or the η/√k schedule" if plan.schedule == "constant" else ""
    return Verdict("oscillating", f"Oscillating: {why}; try {_smaller(plan, land)}{rescue}.")


def _descending(path: Path, plan: Plan, land: Landscape) -> Verdict:
    limit = land.safe or land.edge
    advice = "the gradient is not yet within the tolerance; try more steps"
    if plan.schedule == "backtracking" and not path.etas[-1]:
        advice = "no step along this method's direction lowers the loss; try plain gradient descent"
    elif _plain(plan, land) and limit and path.etas[-1] < limit / 4:
        remedy = f"η = {number(limit / 2, 2)}" if plan.schedule == "constant" else "a larger η or a constant one"
        bound = "2/L" if land.safe else "2/h"
        advice = f"{_eta(path, plan)} is far below {bound} = {number(limit)}, so steps are short; try {remedy}"
    gap = ""
    if land.convex and land.lowest is not None and path.losses[-1] > land.lowest:
        gap = f", {number(path.losses[-1] - land.lowest, 2)} above the minimum"
    return Verdict("descending", f"Still descending after {count(path.steps, 'step')}{gap}: {advice}.")
