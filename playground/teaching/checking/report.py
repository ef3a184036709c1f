"""From settings, data, and printed weights or a gradient function, to what the student is told."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from playground.common import work
from playground.common.arrays import Array
from playground.common.errors import InputError
from playground.common.wording import count, number
from playground.data.dataset import Dataset
from playground.maths.descent.loop import solve
from playground.maths.descent.trace import Trace
from playground.maths.models.costs import FOR_MANY
from playground.maths.models.problem import FitProblem
from playground.settings.defaults import pinned
from playground.settings.links import as_keywords, written_values
from playground.settings.table import DESCENT_KEYS, LOOK_KEYS, Settings, weight_a_row
from playground.studies.inputs.translation import build_optimiser, build_problem
from playground.studies.single import FitRun
from playground.teaching.checking import unexplained, wording
from playground.teaching.checking.causes import CAUSES, FITTED, UNKNOWN
from playground.teaching.checking.corrections import corrected_lines
from playground.teaching.checking.diagnosis import APART, FAINT, Diagnosis, Search
from playground.teaching.checking.fitting import ALL_WORK, ONE_PASS, seconds_of
from playground.teaching.checking.found import found_reading, judged_run, settings_of
from playground.teaching.checking.gradients import Gradient, descent_along
from playground.teaching.checking.iterates import is_step_column, iterates_of
from playground.teaching.checking.loop import Loop
from playground.teaching.checking.printout import read_printout
from playground.teaching.checking.readings import Reading
from playground.teaching.checking.replay import COPIES, Replay, next_iterates

# Text that a program printed, or the numbers themselves.
Printed = str | bytes | Array
MOST_WEIGHTS = 1_000
UNDECIDED = "These weights cannot decide whether your code is right"


@dataclass(frozen=True, eq=False)
class Report:
    """`reading` is what the code is taken to mean. What was not given is only a guess unless `is_known`."""

    reading: Reading
    matches: bool | None
    finding: str
    is_known: bool = False
    causes: tuple[str, ...] = ()
    first_wrong_step: int | None = None
    corrections: Sequence[str] = ()
    remarks: Sequence[str] = ()
    # For a gradient function, which has no run of its own: the settings that were given with it.
    asked: Settings | None = None

    @cached_property
    def s(self) -> Settings:
        if self.asked is None:
            return settings_of(self.reading)
        descent = {key: getattr(self.asked, key) for key in (*DESCENT_KEYS, "start")}
        return replace(self.reading.s, page="fit", auto=frozenset(), **descent)

    @property
    def has_eta(self) -> bool:
        return "eta" not in self.asked.auto if self.asked else self.is_known or self.reading.gave("eta")

    @property
    def settings(self) -> dict[str, Any]:
        unknown = {*LOOK_KEYS, *(() if self.has_eta else ["eta"])}
        return as_keywords({key: value for key, value in written_values(self.s).items() if key not in unknown})

    @cached_property
    def run(self) -> FitRun | None:
        return judged_run(self.reading, self.s) if self.has_eta else None

    @property
    def is_unstable(self) -> bool:
        return bool(self.run and self.run.verdict.status in ("oscillating", "diverged"))

    @property
    def outcome(self) -> str:
        """Why it does not work, where the code is not the reason."""
        if not self.run or (self.matches is False and not self.is_unstable):
            return ""
        opening = "The trouble is in the settings, and not in your code. " * self.is_unstable
        opening = opening if self.matches else "With these settings, right code gives this. "
        return opening + wording.outcome(self.run, self.reading.doubling)

    @property
    def lines(self) -> list[str]:
        """The answer, and then the details."""
        corrections = [f"Corrected: {line}" for line in self.corrections]
        if self.matches:
            return [f"{self.finding} {self.outcome}".strip(), *self.remarks]
        return [*filter(None, [self.finding, *corrections, *self.remarks, self.outcome])]

    @cached_property
    def problem(self) -> FitProblem:
        return build_problem(
            replace(self.reading.s, lam=self.reading.s.lam / self.reading.doubling), self.reading.dataset
        )

    @cached_property
    def right_path(self) -> Trace:
        r = self.reading
        last = int(r.iterates.steps[-1])
        optimiser = replace(r.optimiser, eta=r.s.eta * r.stretch, tol=0, steps=self.s.steps if r.has_length else last)
        return solve(self.problem, optimiser, r.iterates.rows[:1] @ r.to_model)[0].until(last)


def checked_problem(s: Settings, dataset: Dataset) -> FitProblem:
    if weight_a_row(s):
        raise InputError("A kernel model cannot be checked, since its weights take many forms.")
    problem = build_problem(s, dataset)
    if problem.model.size > MOST_WEIGHTS:
        raise InputError(f"A model of at most {MOST_WEIGHTS:,} weights can be checked. Try your code on a smaller one.")
    if build_optimiser(s, problem).noise:
        raise InputError("Random batches cannot be checked, since your code draws other rows. Use them all (batch=0).")
    return problem


def check_descent(s: Settings, dataset: Dataset, printed: Printed) -> Report:
    s = replace(s, schedule=Settings.schedule) if "schedule" in s.auto else s
    reading = _read(s, dataset, printed)
    rows = len(reading.iterates.rows)
    while rows > 1 and seconds_of(Loop.of(reading), reading.iterates.gaps[: rows - 1], COPIES) > ONE_PASS:
        rows = 7 * rows // 8
    if rows < 2:
        why = "they blow up by the second row" if len(reading.iterates.rows) < 2 else APART
        reading = replace(reading, iterates=reading.iterates.first(1))
        return Report(reading, None, f"{UNDECIDED}: {why}. {wording.FIRST_STEPS}")
    if rows == len(reading.iterates.rows):
        return _examined(reading)
    report = _examined(replace(reading, iterates=replace(reading.iterates.first(rows), lost_at=0)))
    return replace(report, remarks=[*report.remarks, f"To be quick, only the first {rows:,} rows were checked."])


def check_gradient(asked: Settings, dataset: Dataset, gradient: Gradient) -> Report:
    s = pinned(asked, **{key: getattr(Settings, key) for key in DESCENT_KEYS})
    problem = checked_problem(s, dataset)
    rows, eta = descent_along(gradient, problem.objective)
    iterates = replace(iterates_of(np.column_stack([np.arange(len(rows)), rows]), rows.shape[1]), may_lack_start=False)
    return replace(_examined(Reading(problem, replace(s, eta=eta), dataset, iterates), False), asked=asked)


def _read(s: Settings, dataset: Dataset, printed: Printed) -> Reading:
    """The length of a row may show that there is no bias, or a score for each of two classes."""
    errors, others = [], {"bias": replace(s, bias="none"), "cost": replace(s, cost=FOR_MANY)}
    for each in (s, *(other for key, other in others.items() if key in s.auto)):
        try:
            size = (problem := checked_problem(each, dataset)).model.size
            iterates = read_printout(printed, size) if isinstance(printed, str | bytes) else iterates_of(printed, size)
            return Reading(problem, each, dataset, iterates)
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _examined(plainest: Reading, in_a_loop: bool = True) -> Report:
    seconds = 0.2 + 30 * seconds_of(Loop.of(plainest), plainest.iterates.gaps, COPIES)
    work.Job("Checking these weights", min(seconds, ALL_WORK), lower="the number of steps or of data rows").begin()
    with np.errstate(all="ignore"):
        diagnosis = Search().diagnose(plainest)
        if not plainest.iterates.moves.any():
            return _unmoved(diagnosis.right, in_a_loop)
        if diagnosis.wrong:
            return _mistaken(diagnosis, diagnosis.wrong, in_a_loop)
        if diagnosis.right.fits:
            return _fitting(diagnosis, in_a_loop)
        return _unexplained(plainest, diagnosis, in_a_loop)


def _unmoved(right: Replay, in_a_loop: bool) -> Report:
    r, step = right.loop.reading, int(right.iterates.steps[1])
    if not in_a_loop:
        return Report(r, False, "Your gradient is wrong: it is always 0.", causes=(UNKNOWN,))
    hint = "They never change. If you keep them in a list, add a copy each time: history.append(w.copy())."
    if right.fits:
        return Report(r, None, f"{UNDECIDED}. {hint} Or print more decimals.")
    return Report(r, False, f"Your weights leave the right path at step {step:,}. {hint}", False, (UNKNOWN,), step)


def _mistaken(diagnosis: Diagnosis, wrong: Replay, in_a_loop: bool) -> Report:
    r, loop, right = found_reading(wrong), wrong.loop, diagnosis.right
    lines = corrected_lines(r, loop.signed_formula, in_a_loop)
    corrections = [*dict.fromkeys(lines[CAUSES[name].line] for name in loop.causes if CAUSES[name].line)]
    finding = f"Your code {wording.mistakes(loop.causes, loop, '. It also ')}."
    remarks = [*wording.worked_out(r, in_a_loop), *r.remarks]
    if diagnosis.rivals:
        remarks.append(f"It would look the same from code that {wording.mistakes(diagnosis.rivals[0], loop, ' and ')}.")
    if not in_a_loop:
        if loop.causes == (FITTED,):
            finding = f"It is {number(loop.numbers['eta'] / r.s.eta)} times as large as it should be."
        return Report(r, False, f"Your gradient is wrong. {finding}", True, loop.causes, None, corrections, remarks)
    row = right.wrong_row or 1 + int(right.shares.max(axis=(0, 2)).argmax())
    step = int(right.iterates.steps[row])
    finding = f"Your weights leave the right path {'at' if r.is_dense else 'by'} step {step:,}. {finding}"
    return Report(r, False, finding, True, loop.causes, step, corrections, [wording.first_fault(right, row), *remarks])


def _fitting(diagnosis: Diagnosis, in_a_loop: bool) -> Report:
    right, iterates = diagnosis.right, diagnosis.right.iterates
    r, steps = found_reading(right), count(iterates.steps[-1], "step")
    remarks = [*wording.worked_out(r, in_a_loop), *r.remarks] if right.is_convincing else []
    if lost := iterates.lost_at:
        gap = np.array([lost - iterates.steps[-1]])
        # Right code overflows too, where its weights explode.
        if (
            np.abs(
                next_iterates(right.loop, iterates.rows[-1:, None], iterates.steps[-1:], gap, right.loop.numbers)
            ).max()
            < 1e20
        ):
            finding = (
                f"Your weights leave the right path at step {lost:,}. They become NaN or infinite there, and every "
                "step before it is right. Look for exp of a large score, a log of 0, or 0/0."
            )
            return Report(r, False, finding, right.is_convincing, (UNKNOWN,), lost, remarks=remarks)
    if right.is_loose.mean() > 0.5:
        why = "with steps this long, the smallest rounding changes the whole path"
    elif not r.is_dense and (np.abs(iterates.moves) > 2 * iterates.rounding[1:]).any(axis=1).sum() < 3:
        why = f"{APART} to show the way that the descent took"
    elif not right.is_convincing:
        why = FAINT
    elif diagnosis.rivals:
        rival = wording.mistakes(diagnosis.rivals[0], right.loop, " and ")
        why = f"they match right code for {steps}, but would look the same from code that {rival}"
    elif diagnosis.doubt:
        why = f"they match right code for {steps}, but {diagnosis.doubt}"
    else:
        finding = f"Your code is right: its weights match for {steps}."
        finding = finding if in_a_loop else f"Your gradient is right at all {len(iterates.gaps)} points tried."
        return Report(r, True, finding, True, remarks=remarks)
    finding = f"{UNDECIDED}: {why}. {wording.FIRST_STEPS}" if in_a_loop else f"This data cannot decide: {why}."
    return Report(r, None, finding, right.is_convincing, remarks=remarks)


def _unexplained(plainest: Reading, diagnosis: Diagnosis, in_a_loop: bool) -> Report:
    right, iterates, row = diagnosis.right, plainest.iterates, diagnosis.right.wrong_row or 1
    r, step, search = found_reading(right), int(right.iterates.steps[row]), Search()
    if diagnosis.doubt or not (plainest.is_dense or (plainest.gave("eta") and plainest.gave("method"))):
        why = diagnosis.doubt if plainest.is_dense else APART
        return Report(r, None, f"{UNDECIDED}: {why}. {wording.FIRST_STEPS}")
    reason = unexplained.other_explanation(search, plainest, right) if in_a_loop else ""
    if plainest.s.bias == "none" and not plainest.gave("bias"):
        reason = reason or "They have no bias, and are not those of a model without one. Print your bias too."
    if reason:
        return Report(r, None, f"{UNDECIDED}. {reason}")
    hint = unexplained.other_settings(search, plainest)
    if len(iterates.rows) > 2 and is_step_column(iterates.rows[:, 0]):
        hint = "The first column looks like step numbers, which leaves a weight missing. With no bias, set bias=none."
    remarks = [hint] * bool(hint) + [*(wording.worked_out(r, in_a_loop) if row > 2 else [wording.order(r)])]
    if not in_a_loop:
        finding = (
            f"Your gradient is wrong, and none of the usual mistakes explains it. {wording.wrong_slope(right, row)}"
        )
        return Report(r, False, finding, False, (UNKNOWN,), remarks=remarks)
    opening = f"Your weights leave the right path {'at' if r.is_dense else 'by'} step {step:,}"
    finding = f"{opening}, and none of the usual mistakes explains them. {wording.first_fault(right, row)}"
    return Report(r, False, finding, row > 2, (UNKNOWN,), step, remarks=remarks)
