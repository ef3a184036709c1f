"""Finding the fewest mistakes that explain every printed step, or finding that the rows cannot decide."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.teaching.checking.causes import CAUSES, FITTED, with_a_mistake
from playground.teaching.checking.fitting import ALL_WORK, Fitter, Guess
from playground.teaching.checking.iterates import Iterates
from playground.teaching.checking.loop import Loop
from playground.teaching.checking.readings import (
    CONVENTIONS,
    FIRST_ROWS,
    SLIGHT_CONVENTIONS,
    Reading,
    other_settings,
    unusual_readings,
    with_conventions,
)
from playground.teaching.checking.replay import Replay, misses_of, next_iterates

MOST_MISTAKES = 3
# Of a round's guesses: how many are followed whatever their score, how many at most, and how many get another mistake.
AT_LEAST, AT_MOST, BEAM = 3, 16, 6
# Ratios of misfit. Within the first, the simpler loop is chosen. Past the second, rounding is no excuse.
AS_GOOD, FAR_BETTER = 1.5, 10
# Rounding alone never takes this share of an allowance.
SUSPECT = 0.5
HURRIED = "it would take too long to try every mistake on them"
APART = "the rows are too far apart"
FAINT = "there are too few of them, or they change too little for their digits"


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """`right` is the replay of the right loop that comes closest, and `wrong` that of the mistakes, if some are named.

    `rivals` are other causes that the rows cannot rule out, and `doubt` says why the search itself was not conclusive.
    """

    right: Replay
    wrong: Replay | None = None
    rivals: Sequence[tuple[str, ...]] = ()
    doubt: str = ""


class Search(Fitter):
    doubt = ""

    def diagnose(self, plainest: Reading) -> Diagnosis:
        usual = self.guesses(map(Loop.of, with_conventions(plainest, CONVENTIONS + SLIGHT_CONVENTIONS)), 0)
        if found := self.convincing(usual[:AT_MOST]):
            return self._as_correct(_likeliest(found), [])
        parents = [_restarted(each.loop) for each in usual if each.loop.reading.s.bias == plainest.s.bias]
        mistaken = self.guesses(loop for parent in parents for loop in with_a_mistake(parent))
        found = self.convincing(mistaken[:AT_MOST])
        # A mistake that fits has shown the conventions already.
        readings = other_settings(_likeliest(found).loop.reading) if found else unusual_readings(plainest)
        unusual = self.guesses(map(Loop.of, readings))
        found, doubt = found + self.convincing(unusual[: AT_MOST // 2]), self.doubt
        # A convention can stand in for a second mistake, so the plainest reading keeps places of its own.
        parents = (
            _beam([each for each in mistaken if not each.loop.reading.deviations]) + _beam(mistaken) + _beam(unusual)
        )
        for _ in range(MOST_MISTAKES - 1):
            if not (found or doubt) and plainest.first_rows.gaps.max() <= (10 if plainest.gave("eta") else 1):
                tried = self.guesses(loop for parent in parents for loop in _one_change_from(parent))
                found, parents = self.convincing(tried[: 3 * AT_MOST]), _beam(tried) + _each_kind(unusual)
        if not found:
            return Diagnosis(self.closest([each.loop for each in usual]), doubt=doubt)
        # With a λ made to measure, an unusual method can mimic a plain mistake.
        if any(each.loop.causes and not each.loop.numbers["lam"] for each in found):
            found = [each for each in found if each.loop.causes or "lam" not in each.loop.free]
        best = _likeliest([each for each in found if not each.loop.causes] or found)
        twin = Loop.of(best.loop.reading)
        twin = replace(twin, numbers={**twin.numbers, **{key: best.loop.numbers[key] for key in twin.free}})
        if (right := self.followed(twin) if best.loop.causes else best) and right.fits:
            # With rows far apart, the search may have missed a plain mistake that this unusual loop only mimics.
            cleared = self._as_correct(right, found)
            return cleared if plainest.is_dense else replace(cleared, doubt=APART)
        return _with_mistake(self.replay(replace(twin, free=()), best.iterates), best, found)

    def guesses(self, loops: Iterable[Loop], varied: int = BEAM) -> list[Guess]:
        """The best first. So many are also `varied` by the slight conventions."""
        guesses: list[Guess] = []
        for loop in loops:
            if guesses and self.spent > ALL_WORK:
                self.doubt = HURRIED
                break
            guess = self.guess(loop)
            # Newton's and Adam's steps are not linear in λ.
            is_bent = guess.loop.numbers["lam"] != loop.numbers["lam"] and not loop.reading.optimiser.method.stability
            guesses.append(min(guess, self.guess(guess.loop), key=_rank) if is_bent else guess)
        for _, loop in sorted(guesses, key=_rank)[:varied]:
            guesses += [
                self.guess(_restarted(loop).under(each))
                for each in with_conventions(loop.reading, SLIGHT_CONVENTIONS)[1:]
            ]
        return sorted(guesses, key=_rank)

    def convincing(self, guesses: Sequence[Guess], like: float = np.inf) -> list[Replay]:
        """Those that fit every row, of the guesses that score `like` one that is known to."""
        found: list[Replay] = []
        # Until one is known, later rounds need some of the work too.
        until = ALL_WORK if like < np.inf else self.spent + (ALL_WORK - self.spent) / 3
        for rank, (score, loop) in enumerate(guesses):
            # Between rows far apart, a score is only rough.
            bar = min(3 * like + 0.1, 3) if loop.reading.is_dense else 3 * min(like + 1, guesses[0].score + 3)
            if rank >= AT_LEAST and score > bar:
                break
            if rank and self.spent > until:
                self.doubt = HURRIED
                break
            # With no penalty, a penalised bias is the same loop again.
            unpenalised = [each.loop.causes for each in found if not each.loop.numbers["lam"]]
            if loop.causes in unpenalised and loop.reading.s.bias == "penalised" and not loop.reading.gave("bias"):
                continue
            if (replay := self.followed(loop)) and replay.is_convincing:
                found.append(replay)
                like = min(like, score)
            elif replay and replay.fits and not replay.is_loose.all():
                self.doubt = FAINT
        return found

    def closest(self, loops: Sequence[Loop]) -> Replay:
        """The right loop that goes furthest, and then has the most weights right."""
        plainest = min(loops, key=lambda loop: loop.reading.deviations)
        tried = loops if plainest.reading.is_dense else [plainest, loops[0]]
        best = max(tried, key=lambda loop: _how_far(self._as_far_as_it_fits(loop, loop.reading.first_rows)))
        return self._as_far_as_it_fits(best, best.reading.iterates)

    def _as_far_as_it_fits(self, loop: Loop, iterates: Iterates) -> Replay:
        """With the numbers that take it furthest."""
        rows = 2
        # With one step to go by, a penalty would only excuse a mistake.
        loop = replace(loop, numbers={**loop.numbers, "lam": 0.0}) if "lam" in loop.free else loop
        fitted = self.settled(replace(loop, free=tuple(set(loop.free) & {"eta"})), iterates.first(rows)).loop
        if "eta" in loop.free and loop.reading.is_dense:
            fitted = _with_commonest_eta(fitted)
        while True:
            replay = self.replay(replace(fitted, free=()), iterates)
            replay = replace(replay, loop=replace(fitted, free=loop.free))
            if replay.wrong_row is None or replay.wrong_row < rows or self.spent > ALL_WORK:
                return replay
            rows = replay.wrong_row + 1
            start = self.settled(replay.loop, iterates.first(min(rows, FIRST_ROWS))).loop
            if not (refitted := self.replay(start, iterates.first(rows))).fits:
                return replay
            fitted, rows = refitted.loop, rows + 1

    def _as_correct(self, right: Replay, found: Sequence[Replay]) -> Diagnosis:
        """Right code fits. It is cleared only if no mistake would have printed the same."""
        # A factor on a given setting must not be fitted away again.
        mistaken = [
            replace(each, free=()) if CAUSES[each.causes[0]].about else each
            for each in with_a_mistake(right.loop)
            if FITTED not in each.causes
        ]
        self.doubt = ""
        rivals = self.convincing(self.guesses(_differing(right.loop, mistaken), 0), self.guess(right.loop).score)
        # Nor is a mistake a rival if it takes a much heavier penalty to hide it.
        rivals = [each for each in rivals if each.loop.numbers["lam"] <= 3 * right.loop.numbers["lam"]]
        rivals += [each for each in found if each.loop.causes not in ((), (FITTED,))]
        rivals = [each for each in rivals if _as_likely(each, right)]
        if rivals and right.shares.max() > SUSPECT and FAR_BETTER * (best := _likeliest(rivals)).misfit < right.misfit:
            return _with_mistake(right, best, rivals)
        return Diagnosis(right, None, [each.loop.causes for each in rivals], self.doubt)


def _with_commonest_eta(loop: Loop) -> Loop:
    """The one on which the most weights agree in the first step, so that the odd one out takes the blame."""
    first = loop.reading.iterates.first(2)
    [ratios] = first.moves / (first.moves - misses_of(loop, first, loop.numbers, 1)[:, 0])
    if not len(ratios := ratios[np.isfinite(ratios) & (ratios > 0)]):
        return loop
    commonest = ratios[np.isclose(ratios[:, None], ratios, rtol=0.01).sum(axis=1).argmax()]
    return replace(loop, numbers={**loop.numbers, "eta": float(commonest * loop.numbers["eta"])})


def _how_far(replay: Replay) -> tuple[float, int]:
    """The first wrong row, and how many weights are still right in it."""
    row = replay.wrong_row
    return (row, int((replay.shares[0, row - 1] <= 1).sum())) if row else (np.inf, 0)


def _rank(guess: Guess) -> float:
    """Rough, so that of two that score alike the earlier stays first."""
    return float(f"{guess.score + 1e-4:.2g}")


def _one_change_from(loop: Loop) -> Iterator[Loop]:
    yield from with_a_mistake(loop)
    yield from map(loop.under, other_settings(loop.reading))


def _with_mistake(right: Replay, wrong: Replay, found: Sequence[Replay]) -> Diagnosis:
    close = dict.fromkeys(each.loop.causes for each in found if _as_likely(each, wrong))
    # Any constant factor is also a wrong step size.
    return Diagnosis(right, wrong, [each for each in close if each != wrong.loop.causes and FITTED not in each])


def _undecided(replay: Replay) -> float:
    """The ratio of misfits that chance could give, with so many numbers."""
    return 1.2 + 30 / max(replay.evidence, 1)


def _as_likely(one: Replay, other: Replay) -> bool:
    return one.misfit <= _undecided(other) * other.misfit


def _likeliest(found: Sequence[Replay]) -> Replay:
    """Of those that fit about as well as the best, the simplest. Each number that is fitted has to earn its place."""
    misfits = {each: each.misfit * 2 ** len(each.loop.free) for each in found}
    good = [each for each in found if misfits[each] <= AS_GOOD * min(misfits.values())]
    simplest = [each for each in good if _complexity(each.loop) == min(_complexity(other.loop) for other in good)]
    tied = [each for each in simplest if each.misfit <= 1.02 * min(other.misfit for other in simplest)]
    return min(tied, key=lambda each: [*map(list(CAUSES).index, each.loop.causes)])


def _complexity(loop: Loop) -> tuple[float, ...]:
    stretch = abs(np.log(loop.numbers["eta"] / loop.reading.s.eta)) if FITTED in loop.causes else 0
    return len(loop.causes), len(loop.free), round(stretch, 1), loop.reading.deviations


def _restarted(loop: Loop) -> Loop:
    """It keeps a plausible η, since some mistakes act through η². Its other numbers were only excuses."""
    eta = {"eta": loop.numbers["eta"]} if loop.numbers["eta"] > 1e-11 else {}
    return replace(loop, numbers={**Loop.of(loop.reading).numbers, **eta})


def _beam(guesses: Sequence[Guess]) -> list[Loop]:
    """The best few, passing over those that score alike for the same causes."""
    return _firsts(guesses, lambda score, loop: (loop.causes, loop.reading.order, f"{score:.1g}"))[:BEAM]


def _each_kind(guesses: Sequence[Guess]) -> list[Loop]:
    """The best for each method and scaling, since a mistake can spoil the score of the true one."""
    return _firsts(
        guesses, lambda _, loop: ((r := loop.reading).s.method, r.s.scale, r.s.activation, r.remarks, r.s.positive)
    )[: 5 * BEAM]


def _firsts(guesses: Sequence[Guess], kind: Callable[[float, Loop], object]) -> list[Loop]:
    firsts: dict[object, Loop] = {}
    for guess in sorted(guesses, key=lambda each: (float(f"{each.score:.1g}"), each.loop.reading.deviations)):
        firsts.setdefault(kind(*guess), _restarted(guess.loop))
    return list(firsts.values())


def _differing(right: Loop, mistaken: Iterable[Loop]) -> Iterator[Loop]:
    """Those that more rows or digits could tell from the right loop. Adam, for one, ignores the gradient's size."""
    rows = right.reading.iterates.rows
    start = rows[:FIRST_ROWS].mean(axis=0) * np.linspace(0.5, 1.5, rows.shape[1])
    probe = start[None, None], np.zeros(1, int), np.array([3]), right.numbers
    ours = next_iterates(right, *probe)
    same = (1e-4 if right.method.ignores_scale else 1e-9) * np.abs(ours - start).max()
    return (loop for loop in mistaken if not np.abs(next_iterates(loop, *probe) - ours).max() <= same)
