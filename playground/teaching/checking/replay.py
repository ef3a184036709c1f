"""Holding a loop against printed weights. Each step starts from the printed row before it, so errors do not pile up.

What rounding can explain is measured, not guessed: copies of the rows, each perturbed within its rounding, take the
same steps, and the spread of their misses is the allowance. That holds for any rule, with any memory.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.common.arrays import Array, Indices, Mask
from playground.teaching.checking.iterates import SINGLE_PRECISION, Iterates
from playground.teaching.checking.loop import Loop, Numbers

COPIES = 16
# Scores are formed about this many at a time.
BLOCK = 1 << 16
# Copies are perturbed further than rounding could move them, so that they fall on both sides of any jump in a rule.
PERTURBATION, MARGIN = 1.6, 1.5
# As a share of a step's length: for sums taken in another order, and for a line search that stops sooner.
SLACK, SEARCH_SLACK = 1e-6, 1e-3
# A misfit below this is arithmetic's own.
NO_MISFIT = 1e-6
# A weight bears a loop out once it has moved this many times further than the loop misses it by.
CLEARLY = 20


@dataclass(frozen=True, eq=False)
class Replay:
    """`misses` and `allowances` are first for each step and then for all steps so far; by row; and by weight.

    The sum over steps shows a drift that is too slow to see in one step of rounded weights.
    `doubts` says how far out each of the loop's free numbers may be.
    """

    loop: Loop
    iterates: Iterates
    misses: Array
    allowances: Array
    doubts: Numbers

    @cached_property
    def shares(self) -> Array:
        """How much of its allowance each miss takes."""
        return np.nan_to_num(np.abs(self.misses) / self.allowances, nan=np.inf)

    @cached_property
    def wrong_row(self) -> int | None:
        wrong = (self.shares > 1).any(axis=(0, 2))
        return int(wrong.argmax()) + 1 if wrong.any() else None

    @property
    def fits(self) -> bool:
        return self.wrong_row is None

    @cached_property
    def is_loose(self) -> Mask:
        """The rows where nearly any step would have fitted, as in a chaotic run, and this one is no direct hit."""
        lengths, rounding = np.abs(self.iterates.moves).max(axis=1, keepdims=True), self.iterates.rounding[1:]
        loose = (self.allowances[0] > np.maximum(lengths / 2, 100 * rounding)).any(axis=1)
        return np.asarray(loose & (np.abs(self.misses[0]) > 4 * rounding).any(axis=1))

    @cached_property
    def evidence(self) -> int:
        """How many printed numbers bear the loop out, beyond those that its free numbers could be bent to."""
        rows, rounding = self.iterates.rows, self.iterates.rounding[1:]
        foreseen = np.abs(rows[1:] - rows[0]) > CLEARLY * (np.abs(self.misses[1]) + rounding)
        is_news = np.abs(self.iterates.moves) > rounding
        return int((foreseen & is_news)[~self.is_loose].sum()) - len(self.loop.free)

    @property
    def is_convincing(self) -> bool:
        return self.fits and self.evidence >= 2

    @cached_property
    def misfit(self) -> float:
        """Lower for a likelier loop. Wide allowances count against one, as they would in a likelihood."""
        # The first row's own rounding is in every sum.
        centred = self.misses - self.misses.mean(axis=1, keepdims=True) * np.array([0, 1])[:, None, None]
        widths = np.exp(2 * np.log(self.allowances / self.iterates.rounding[1:]).mean())
        return float((np.mean((centred / self.allowances) ** 2) + NO_MISFIT) * widths)


def next_iterates(loop: Loop, starts: Array, steps: Indices, gaps: Indices, numbers: Numbers) -> Array:
    """From printed `starts` by row and copy, `gaps` more steps each. Numbers may have a value for each copy."""
    r = loop.reading
    starts, (rows, copies, size) = starts @ r.to_model, starts.shape
    # With nothing to remember, no row waits for the one before it.
    together = 1 if loop.method.memories else max(BLOCK // (copies * r.n * max(r.problem.model.layers.units)), 1)
    memory, ends = [np.zeros((copies, size)) for _ in loop.method.memories], np.empty_like(starts)
    for first in range(0, rows, together):
        part, taken = slice(first, first + together), 0
        w, k = starts[part].reshape(-1, size), steps[part].repeat(copies)[:, None].astype(float)
        each = np.arange(len(w)) % copies
        given = {key: value[each, None] if isinstance(value, np.ndarray) else value for key, value in numbers.items()}
        origin = starts[0, each]
        for gap in sorted(set(gaps[part].tolist())):
            for later in range(taken + 1, gap + 1):
                w, *memory = loop.step(w, origin, k + later, given, memory)
            there, taken = gaps[part] == gap, gap
            ends[part][there] = w.reshape(-1, copies, size)[there]
    return ends @ r.to_printed


def misses_of(loop: Loop, iterates: Iterates, numbers: Numbers, copies: int, perturbed: int = 0) -> Array:
    """By row, copy and weight. The last copies start from `perturbed` rows."""
    rows = np.repeat(iterates.rows[:, None], copies, axis=1)
    if perturbed:
        # A number that is printed again, as at the minimum, is out by much the same again.
        fresh, kept = np.random.default_rng(0).uniform(-PERTURBATION, PERTURBATION, (2, iterates.rows.size, perturbed))
        noise = fresh + kept[np.unique(iterates.rows, return_inverse=True)[1].ravel()]
        rows[:, -perturbed:] += noise.reshape(*iterates.rows.shape, perturbed).mT * iterates.rounding[:, None]
    return rows[1:] - next_iterates(loop, rows[:-1], iterates.steps[:-1], iterates.gaps, numbers)


def rough_misses_of(loop: Loop, iterates: Iterates, numbers: Numbers, copies: int) -> Array:
    """For rows far apart, at the cost of one step each: as if the steps between changed evenly."""
    rows, gaps = np.repeat(iterates.rows[:, None], copies, axis=1), iterates.gaps[:, None, None]
    moves = next_iterates(loop, rows, iterates.steps, np.ones_like(iterates.steps), numbers) - rows
    return np.diff(rows, axis=0) - moves[:-1] * (gaps + 1) / 2 - moves[1:] * (gaps - 1) / 2


def with_sums(misses: Array) -> Array:
    return np.stack([misses, misses.cumsum(axis=0)])


def allowances_of(loop: Loop, iterates: Iterates, perturbed: Array) -> Array:
    """`perturbed` is how far each perturbed copy's miss is from the plain one."""
    share = SEARCH_SLACK if loop.reading.optimiser.schedule.search else SLACK
    drift = SINGLE_PRECISION / 4 * np.sqrt(iterates.gaps)[:, None] * np.abs(iterates.rows[1:])
    slack = share * np.abs(iterates.moves).max(axis=1, keepdims=True) + drift
    return MARGIN * np.abs(with_sums(perturbed)).max(axis=2) + iterates.rounding[1:] + with_sums(slack)
