"""Kinds of value: how each is read from text and written back. A refusal says what was expected."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from playground.common.errors import InputError
from playground.common.wording import number
from playground.data import points
from playground.maths.formulas.parser import lines_of
from playground.maths.models.layers import MOST_LAYERS, MOST_UNITS

LARGEST_COORDINATE = 1e30
MOST_ETA_CHANGES = 50
# 1,000 could mean one or a thousand, and so is refused.
DECIMAL_COMMA = re.compile(r"(?<=^0),|,(?!\d{3}$)")


class Kind(ABC):
    @abstractmethod
    def parse(self, text: str) -> Any: ...

    def format(self, value: Any) -> str:
        if isinstance(value, tuple):
            return ",".join(map(self.format, value))
        return value if isinstance(value, str) else write_number(value)


def write_number(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value) + 0.0).removesuffix(".0").replace("e+", "e").replace("e-0", "e-")


def read_number(text: str) -> float:
    """NaN for text that is no number."""
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return math.nan


@dataclass(frozen=True)
class Choice(Kind):
    """`options` maps the word in a link to the label on screen."""

    options: Mapping[str, str]

    def parse(self, text: str) -> str:
        word = text.strip().lower()
        if word not in self.options:
            raise InputError(f"must be one of {', '.join(self.options)}")
        return word


@dataclass(frozen=True)
class Choices(Kind):
    """Any number of the `options`, split by commas."""

    options: Mapping[str, str]

    def parse(self, text: str) -> tuple[str, ...]:
        words = set(re.findall(r"[^\s,;]+", text.lower())) - {"none"}
        if not words <= set(self.options):
            raise InputError(f"must list any of {', '.join(self.options)}")
        return tuple(word for word in self.options if word in words)


@dataclass(frozen=True)
class Switch(Kind):
    def parse(self, text: str) -> bool:
        word = text.strip().lower()
        if word not in ("on", "off", "true", "false", "1", "0"):
            raise InputError("must be on or off")
        return word in ("on", "true", "1")

    def format(self, value: bool) -> str:
        return "on" if value else "off"


@dataclass(frozen=True)
class Number(Kind):
    """`stops` are the values that a slider offers; without them the number is typed."""

    low: float
    high: float
    stops: tuple[float, ...] = ()
    whole: bool = False
    or_zero: bool = False

    def parse(self, text: str) -> float:
        value = read_number(DECIMAL_COMMA.sub(".", text.strip()))
        allowed = self.low <= value <= self.high or (self.or_zero and value == 0)
        if not allowed or (self.whole and value % 1):
            low, high = (f"{end:,.0f}" if self.whole else number(end, 6) for end in (self.low, self.high))
            noun = "a whole number" if self.whole else "a number"
            raise InputError(f"must be {'0 or ' if self.or_zero else ''}{noun} from {low} to {high}")
        return int(value) if self.whole else value + 0.0


@dataclass(frozen=True)
class Text(Kind):
    longest: int = 200

    def parse(self, text: str) -> str:
        if len(text) > self.longest:
            raise InputError(f"must be at most {self.longest:,} characters long")
        return text


@dataclass(frozen=True)
class Lines(Text):
    """A typed formula. Its faults are left to the run, so that the text stays on the page to be mended."""

    def parse(self, text: str) -> str:
        return "; ".join(lines_of(super().parse(text)))


@dataclass(frozen=True)
class EtaSteps(Kind):
    last_step: int

    def parse(self, text: str) -> tuple[tuple[int, float], ...]:
        pairs = [part.partition(":") for part in re.split("[;,]", text) if part.strip()]
        changes = {read_number(step): read_number(eta) for step, _, eta in pairs}
        usable = all(
            0 <= step <= self.last_step and not step % 1 and 1e-9 <= eta <= 1e9 for step, eta in changes.items()
        )
        if not usable or not len(changes) == len(pairs) <= MOST_ETA_CHANGES:
            raise InputError(
                f"must be up to {MOST_ETA_CHANGES} different steps, each with a positive η, such as 120:0.1;200:0.02"
            )
        return tuple((int(step), eta) for step, eta in sorted(changes.items()))

    def format(self, value: tuple[tuple[int, float], ...]) -> str:
        return ";".join(f"{step}:{write_number(eta)}" for step, eta in value)


@dataclass(frozen=True)
class Numbers(Kind):
    """A list of numbers with one of the given `lengths`, or else one of the `words`."""

    lengths: range
    expected: str
    words: tuple[str, ...] = ()

    def parse(self, text: str) -> tuple[float, ...] | str:
        if text.strip().lower() in self.words:
            return text.strip().lower()
        values = tuple(read_number(part) for part in re.findall(r"[^\s,;()\[\]]+", text))
        if len(values) not in self.lengths or not all(abs(value) <= LARGEST_COORDINATE for value in values):
            raise InputError(f"must be {self.expected}")
        return values


@dataclass(frozen=True)
class LayerSizes(Kind):
    def parse(self, text: str) -> tuple[int, ...]:
        expected = f"the units of 1 to {MOST_LAYERS} layers, each from 1 to {MOST_UNITS}, such as 4 or 8,8"
        sizes = list(map(float, Numbers(range(1, MOST_LAYERS + 1), expected).parse(re.sub("[x×]", ",", text))))
        if not all(1 <= size <= MOST_UNITS and not size % 1 for size in sizes):
            raise InputError(f"must be {expected}")
        return tuple(map(int, sizes))


@dataclass(frozen=True)
class Box(Kind):
    """A view, or nothing to leave it to the plot."""

    def parse(self, text: str) -> tuple[float, ...]:
        expected = "left, right, bottom, top, each pair rising and between −1e16 and 1e16, such as -3,3,-2,2"
        box = tuple(map(float, Numbers(range(0, 5, 4), expected).parse(text)))
        for low, high in zip(box[::2], box[1::2], strict=True):
            if not 1e-12 * max(abs(low), abs(high), 1e-18) < high - low <= 2e16:
                raise InputError(f"must be {expected}")
        return box


@dataclass(frozen=True)
class Drawing(Text):
    def parse(self, text: str) -> str:
        try:
            points.decode(text)
        except InputError as error:
            raise InputError(f"cannot be read ({str(error).rstrip('.')})") from None
        return text


def decades(low: int, high: int, marks: tuple[float, ...] = (1, 2, 5)) -> tuple[float, ...]:
    """Round values, evenly spread on a log scale from 10^low to 10^high."""
    return (*(float(f"{mark}e{power}") for power in range(low, high) for mark in marks), float(f"1e{high}"))


def evenly(low: float, high: float, step: float) -> tuple[float, ...]:
    return tuple(round(low + index * step, 6) for index in range(round((high - low) / step) + 1))
