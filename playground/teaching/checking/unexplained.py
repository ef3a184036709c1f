"""What may be going on when neither right code nor any named mistake fits. Each finding is a sentence."""

from dataclasses import replace

import numpy as np

from playground.common.errors import quoted
from playground.settings.table import TABLE
from playground.teaching.checking.diagnosis import AT_MOST, Search
from playground.teaching.checking.found import found_reading
from playground.teaching.checking.loop import Loop
from playground.teaching.checking.readings import Reading, unusual_readings, with_conventions
from playground.teaching.checking.replay import Replay, misses_of

MOST_ROWS_IN_TURN = 2_000
SOME_GAP = 20
DOUBTED_KEYS = ("scale", "method", "schedule", "cost", "penalty", "positive", "loss", "bias", "lam", "beta", "decay")


def other_explanation(search: Search, plainest: Reading, closest: Replay) -> str:
    """Why right code might have printed these rows all the same."""
    if not plainest.is_dense:
        return ""
    readings = [each.loop.reading for each in search.guesses(map(Loop.of, with_conventions(plainest)))]
    if not plainest.gave("schedule") and any(_points_downhill(Loop.of(each)) for each in readings):
        return "Each step points the right way, but the step size changes. Give your schedule, or rate= for a formula."
    if plainest.n <= MOST_ROWS_IN_TURN and plainest.optimiser.method.plain:
        for reading in readings:
            if (replay := search.followed(replace(Loop.of(reading), turns=("row", True)))) and replay.is_convincing:
                return (
                    "Your code steps after each row. That is stochastic gradient descent, and right if you meant it. "
                    "For one step on all the rows, move the update out of the loop over the rows."
                )
    if plainest.iterates.rows[0].any() and (closest.wrong_row or 0) <= 2:
        remembering = [each for each in (*readings, *unusual_readings(plainest)) if each.optimiser.method.memories]
        if any(_follows_an_unseen_start(search, each) for each in remembering):
            return "Your method seems to remember a step from before your first row. Print the start too."
    if plainest.iterates.first_label is None and (closest.wrong_row or 0) <= 2:
        for reading in readings[:3]:
            first = reading.first_rows
            apart = replace(reading, iterates=replace(first, steps=SOME_GAP * first.steps))
            near, far = (_best_score(search, each) for each in (reading, apart))
            if far < min(near / 5, 3):
                return "Your rows seem to be more than one step apart. Begin each row with its step's number."
    return ""


def _follows_an_unseen_start(search: Search, reading: Reading) -> bool:
    """The start and the numbers are each found from the other, in turn."""
    first, loop = reading.first_rows, Loop.of(reading)
    start = first.rows[0] - first.moves[0]
    for _ in range(4):
        score, loop = search.guess(replace(loop, reading=replace(reading, iterates=first.after(start))))
        start = start + misses_of(loop, loop.reading.iterates.first(2), loop.numbers, 1)[0, 0]
        if not (score < 100 and np.isfinite(start).all()):
            return False
    return score < 1


def _best_score(search: Search, reading: Reading) -> float:
    """With any η."""
    loop = Loop.of(reading.but(auto=reading.s.auto | {"eta"}))
    return search.settled(search.guess(loop).loop, reading.first_rows).score


def _points_downhill(loop: Loop) -> bool:
    """Whether each of the first moves is the right one times some positive number, which is not always the same."""
    first = loop.reading.first_rows
    right = first.moves - misses_of(loop, first, loop.numbers, 1)[:, 0]
    lengths = (np.vecdot(first.moves, right) / np.vecdot(right, right))[:, None]
    across = np.abs(first.moves - lengths * right) / (4 * first.rounding[1:] + 1e-6 * np.abs(first.moves))
    return bool(
        first.rows.shape[1] > 1 and (lengths > 0).all() and across.max() < 1 and np.ptp(lengths) > 0.01 * lengths.max()
    )


def other_settings(search: Search, plainest: Reading) -> str:
    """The code may be right for other settings than those that were given."""
    if not (given := [key for key in DOUBTED_KEYS if plainest.gave(key)]):
        return ""
    usual = {key: getattr(type(plainest.s), key) for key in given if key != "positive"}
    opened = replace(plainest, s=replace(plainest.s, **usual, auto=plainest.s.auto.union(given)))
    guesses = search.guesses(map(Loop.of, [*with_conventions(opened), *unusual_readings(opened)]))
    for replay in sorted(search.convincing(guesses[:AT_MOST]), key=lambda each: each.loop.reading.deviations):
        s = found_reading(replay).s
        texts = {key: TABLE[key].kind.format(getattr(s, key)) for key in given if TABLE[key].applies(s)}
        if changed := [f"{key}={text}" for key, text in texts.items() if getattr(s, key) != getattr(plainest.s, key)]:
            return f"They do match {quoted(' '.join(changed), 200)}. If you meant that, set it."
    return ""
