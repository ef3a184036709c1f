"""Fitting a loop's free numbers, such as η and λ, to the printed weights, and counting the work that it takes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground.common import estimates, work
from playground.common.arrays import Array, Indices
from playground.teaching.checking.iterates import Iterates
from playground.teaching.checking.loop import Loop, Numbers
from playground.teaching.checking.replay import COPIES, Replay, allowances_of, misses_of, rough_misses_of, with_sums

# Estimated seconds for a whole check, and for one pass over its rows. Later rows are left unchecked.
ALL_WORK, ONE_PASS = 4.0, 0.5
# A loop that misses by this many leeways or allowances is dropped.
HOPELESS = 10.0
# Up to this many steps between rows, even a first look at the plainest reading takes them all.
SHORT_GAP = 100
# With a β outside these, momentum is a gradient that is never reset.
BOUNDS = {"eta": (1e-12, 1e9), "lam": (0, np.inf), "beta": (0.3, 0.99), "beta2": (0.5, 0.99999), "decay": (0.1, 1)}


class Guess(NamedTuple):
    """`score` is about 1 or less for a loop that may fit."""

    score: float
    loop: Loop


class Fitter:
    """Gauss–Newton, on η, ηλ and the rest. Most steps are linear in those, and need one round."""

    def __init__(self) -> None:
        self.spent = 0.0

    def guess(self, loop: Loop) -> Guess:
        """A quick look at the first rows."""
        iterates = loop.reading.first_rows
        numbers, nudges = _nudged(loop)
        is_plain = not loop.reading.deviations and "eta" not in loop.free and iterates.gaps.max() <= SHORT_GAP
        self._charge(seconds_of(loop, iterates.gaps if is_plain else np.ones_like(iterates.gaps), 1 + len(nudges)))
        if loop.reading.is_dense or is_plain:
            return _improved(loop, misses_of(loop, iterates, numbers, 1 + len(nudges)), iterates.leeway, nudges)
        # A run turns fastest at its start, where a rough look is worthless.
        later = slice(len(iterates.gaps) > 2, None)
        misses = rough_misses_of(loop, iterates, numbers, 1 + len(nudges))
        return _improved(loop, misses[later], iterates.leeway[later], nudges)

    def settled(self, loop: Loop, iterates: Iterates) -> Guess:
        """With the numbers that suit these rows best."""
        best, leeway = Guess(np.inf, loop), iterates.leeway
        for _ in range(10):
            numbers, nudges = _nudged(loop)
            self._charge(seconds_of(loop, iterates.gaps, 1 + len(nudges)))
            misses = misses_of(loop, iterates, numbers, 1 + len(nudges))
            score, (hoped, better) = _size(misses[:, 0] / leeway), _improved(loop, misses, leeway, nudges)
            if not score < best.score:
                break
            best, loop = Guess(score, loop), better
            if score < 1.1 * hoped + 1e-3 or hoped > max(HOPELESS, score / 2) or self.spent > ALL_WORK:
                return Guess(hoped, loop)
        return best

    def replay(self, loop: Loop, iterates: Iterates) -> Replay:
        """For a loop whose numbers are nearly right already."""
        for _ in range(4):
            numbers, nudges = _nudged(loop, COPIES)
            self._charge(seconds_of(loop, iterates.gaps, 1 + len(nudges) + COPIES))
            misses = misses_of(loop, iterates, numbers, 1 + len(nudges) + COPIES, COPIES)
            allowances = allowances_of(loop, iterates, misses[:, -COPIES:] - misses[:, :1])
            sums = with_sums(misses[:, :-COPIES])
            replay = Replay(loop, iterates, sums[:, :, 0], allowances, {})
            if not len(nudges):
                break
            loop, left, doubts = _solved(loop, np.moveaxis(sums, 2, 0) / allowances, nudges)
            if np.abs(left - replay.misses / allowances).max() < 1:
                return Replay(loop, iterates, left * allowances, allowances, doubts)
            if not np.abs(left).max() < HOPELESS:
                break
        return replay

    def followed(self, loop: Loop) -> Replay | None:
        """Over ever more rows, for as long as it fits. None if it is far out from the start."""
        iterates, first = loop.reading.iterates, loop.reading.first_rows
        score, loop = self.settled(loop, first)
        if not score < HOPELESS:
            return None
        # Rows far apart take as many steps, however many there are.
        rows = len(first.rows) if loop.reading.is_dense else len(iterates.rows)
        while (replay := self.replay(loop, iterates.first(rows))).fits and rows < len(iterates.rows):
            loop, rows = replay.loop, 10 * rows
        if replay.fits and "lam" in loop.free and replay.loop.numbers["lam"] <= replay.doubts.get("lam", np.inf):
            free = tuple(key for key in loop.free if key != "lam")
            plain = self.replay(replace(replay.loop, numbers={**replay.loop.numbers, "lam": 0.0}, free=free), iterates)
            return plain if plain.fits else replay
        return replay

    def _charge(self, seconds: float) -> None:
        self.spent += seconds
        work.progress(min(self.spent / ALL_WORK, 1))


def seconds_of(loop: Loop, gaps: Indices, copies: int) -> float:
    r, in_turn = loop.reading, bool(loop.method.memories)
    steps, runs = (gaps.sum(), copies) if in_turn else (gaps.max(), copies * len(gaps))
    effort = r.effort._replace(steps=int(steps) * (len(loop.groups) if loop.turns else 1))
    rows = 1 if loop.turns == ("row", True) else r.n
    job = estimates.descent_on_data(effort, runs, rows, r.size, r.problem.features.size, r.problem.model.layers.units)
    # Slopes alone cost half as much as slopes and losses, and Hessians are formed one at a time.
    hessians = effort.solves * effort.steps * runs
    return job.seconds / 2 + hessians * estimates.SECONDS_A_STEP + 2e-4


def _size(values: Array) -> float:
    size = float(np.sqrt(np.vdot(values, values) / values.size))
    return size if np.isfinite(size) else np.inf


def _unknowns(loop: Loop) -> Array:
    return np.array([loop.numbers[key] * (loop.numbers["eta"] if key == "lam" else 1) for key in loop.free])


def _numbers(loop: Loop, unknowns: Array) -> Numbers:
    numbers = {**loop.numbers, **dict(zip(loop.free, unknowns, strict=True))}
    return numbers | ({"lam": numbers["lam"] / numbers["eta"]} if "lam" in loop.free else {})


def _nudged(loop: Loop, more: int = 0) -> tuple[Numbers, Array]:
    """Numbers for the loop itself, for a copy with each unknown nudged, and for `more` copies; and those nudges."""
    unknowns = _unknowns(loop)
    nudges = 1e-6 * unknowns + 1e-8 * (np.array(loop.free) == "lam")
    return _numbers(loop, unknowns[:, None] + nudges[:, None] * np.eye(len(nudges), 1 + len(nudges) + more, 1)), nudges


def _improved(loop: Loop, misses: Array, leeway: Array, nudges: Array) -> Guess:
    loop, left, _ = _solved(loop, misses.swapaxes(0, 1) / leeway, nudges)
    return Guess(_size(left), loop)


def _solved(loop: Loop, misses: Array, nudges: Array) -> tuple[Loop, Array, Numbers]:
    """From `misses` by copy: the loop with better numbers, the misses that it should leave, and their doubts."""
    plain = misses[0].ravel()
    if not (len(nudges) and _size(misses) < 1e100):
        return loop, misses[0], {}
    slopes = misses[1:].reshape(len(nudges), -1) - plain
    lengths = np.sqrt(np.vecdot(slopes, slopes)) + 1e-30
    slopes, units, unknowns = slopes / lengths[:, None], nudges / lengths, _unknowns(loop)
    normal = slopes @ slopes.T + 1e-13 * np.eye(len(nudges))
    inverse, pull = np.linalg.inv(normal), -slopes @ plain
    low, high = (np.array([BOUNDS[key] for key in loop.free]).T - unknowns) / units
    change = inverse @ pull
    if (held := (change < low) | (change > high)).any():
        change = np.clip(change, low, high) * held
        change[~held] = np.linalg.solve(normal[~held][:, ~held], (pull - normal @ change)[~held])
        change = np.clip(change, low, high)
    better = np.clip(unknowns + change * units, *np.array([BOUNDS[key] for key in loop.free]).T)
    numbers = {key: float(value) for key, value in _numbers(loop, better).items()}
    doubts = dict(zip(loop.free, np.sqrt(np.abs(inverse.diagonal())) * units, strict=True))
    doubts |= {"lam": doubts["lam"] / numbers["eta"]} if "lam" in doubts else {}
    return replace(loop, numbers=numbers), (plain + change @ slopes).reshape(misses[0].shape), doubts
