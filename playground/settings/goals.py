"""An exercise's goal as text: conditions split by semicolons, such as `converged;steps<=40`."""

import math
import re
from dataclasses import dataclass

from playground.common.errors import InputError, quoted
from playground.settings.kinds import Kind, read_number, write_number

CONVERGED = "converged"
# What a condition can bound, and its name in a sentence.
# A share with no part in front is of the test rows, if there are any.
PARTS = {"": "", "train_": "training ", "test_": "test "}
NOUNS = {"accuracy": "accuracy", "precision": "precision", "recall": "recall", "auc": "area under the ROC curve"}
SHARES = {part + noun: PARTS[part] + NOUNS[noun] for noun in NOUNS for part in PARTS}
MEASURES = {"steps": "steps", "loss": "loss", **SHARES}
MOST_CONDITIONS = 10
BOUND = re.compile(r"([a-z_]+)(<=|>=)([^%]+)(%?)")


@dataclass(frozen=True)
class Condition:
    """A measure that is `at_most` its bound, or else at least. `converged` has no bound."""

    measure: str
    at_most: bool = False
    bound: float = 1

    def holds_for(self, value: float) -> bool:
        return value <= self.bound if self.at_most else value >= self.bound


@dataclass(frozen=True)
class Goal(Kind):
    def parse(self, text: str) -> tuple[Condition, ...]:
        parts = [part for part in text.split(";", 2 * MOST_CONDITIONS) if part.strip()]
        if len(parts) > MOST_CONDITIONS:
            raise InputError(f"must have at most {MOST_CONDITIONS} conditions")
        return tuple(dict.fromkeys(map(_condition, parts)))

    def format(self, value: tuple[Condition, ...]) -> str:
        return ";".join(map(_written, value))


def _written(condition: Condition) -> str:
    if condition.measure == CONVERGED:
        return CONVERGED
    return f"{condition.measure}{'<=' if condition.at_most else '>='}{write_number(condition.bound)}"


def _condition(text: str) -> Condition:
    plain = "".join(text.lower().split()).replace("≤", "<=").replace("≥", ">=")
    if plain == CONVERGED:
        return Condition(CONVERGED)
    found = BOUND.fullmatch(plain)
    if not found or found[1] not in MEASURES or not math.isfinite(bound := read_number(found[3])):
        raise InputError(
            f"must be conditions split by ; and each {CONVERGED}, or one of steps, loss, {', '.join(NOUNS)} "
            "with <= or >= and a number. train_ or test_ may go before the last four, as in converged;test_recall>=0.9"
        )
    measure, bound = found[1], round(bound / 100, 12) if found[4] else bound
    if measure in SHARES and not 0 <= bound <= 1:
        raise InputError(f"must give {quoted(measure)} from 0 to 1, such as 0.9 or 90%")
    if measure not in SHARES and found[4]:
        raise InputError(f"must give {quoted(measure)} as a plain number")
    return Condition(measure, found[2] == "<=", bound)
