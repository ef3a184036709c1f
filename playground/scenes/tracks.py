"""Numbers that change with the step or the dial, and how they follow a run that the browser redoes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playground.common.arrays import Array, Indices
from playground.maths.descent.trace import Trace
from playground.maths.formulas.parser import parse
from playground.maths.formulas.program import Program
from playground.maths.formulas.tokens import Vocabulary
from playground.maths.models.layers import Layers

Index = Literal["step", "dial"]
# A product's number, and two more that are given beside it.
ELEMENT = Vocabulary("the picture", ("f", "y", "at"), "")


@dataclass(frozen=True, eq=False)
class Follow:
    """Values as a function of a `run`, or of the longest if None: its `quantities` side by side, `@ matrix + offset`.

    The player's rerun.js names the quantities. `formulas`, if given, make the columns out of those that are one
    number a step. With a `step`, a fixed track follows that one step.
    On a `Product`, the scores follow instead, at the points of the grid `ticks`, `@ matrix + offset`;
    or, with no ticks, at these `rows` of the data. A quantity then stands in for the model's coefficients.
    """

    run: Trace | None
    quantities: tuple[str, ...] = ()
    matrix: Array | None = None
    offset: Array | None = None
    ticks: Sequence[Array] | None = None
    formulas: Program | None = None
    rows: Indices | None = None
    step: int | None = None


@dataclass(frozen=True, eq=False)
class Track:
    """`by` names the leading axes of `values`; past its last step a track holds its last value.

    A `coarse` track travels as 16-bit integers, and an `exact` one unrounded. One that `follows_handles` is a line's
    (b, w₁, w₂), which the player turns to pass through the scene's two handles as they are dragged.
    With `steps`, it has values for only those, and holds each until the next.
    """

    values: NDArray[Any]
    by: tuple[Index, ...] = ()
    coarse: bool = False
    follows_handles: bool = False
    follows: Follow | None = None
    exact: bool = False
    steps: Indices | None = None

    @property
    def run(self) -> Trace | None:
        return self.follows.run if self.follows else None

    def thinned(self, most: int) -> "Track":
        """At about `most` of its steps. Dropping only a few would not be worth the doubt."""
        axis = self.by.index("step")
        if self.values.shape[axis] <= 1.25 * most:
            return self
        steps = some_steps(self.values.shape[axis] - 1, most)
        return replace(self, values=self.values.take(steps, axis), steps=steps)

    def mapped(self, matrix: Array, offset: Array | None = None) -> "Track":
        """`values @ matrix + offset`, for a track of plain quantities. A vector gives one number a step."""
        follows = self.follows and replace(self.follows, matrix=matrix, offset=offset)
        return replace(self, values=self.values @ matrix + (0 if offset is None else offset), follows=follows)


@dataclass(frozen=True, eq=False)
class Product:
    """coefficients @ basis: many numbers a step, from a few.

    With `layers`, the coefficients are their weights and the basis their features. Two classes' scores become one.
    """

    coefficients: Track
    basis: Track
    follows: Follow | None = None
    formula: Program | None = None
    given: Sequence[Array] = ()
    layers: Layers | None = None

    def through(self, formula: str, *given: Array) -> "Product":
        """A formula in each number f, and in the numbers y and `at` beside it in the `given` arrays."""
        return replace(self, formula=program_of(ELEMENT, formula), given=given)


Series = Track | Product


@lru_cache(maxsize=256)
def program_of(vocabulary: Vocabulary, *formulas: str) -> Program:
    return Program(vocabulary.variables, [parse(formula, vocabulary) for formula in formulas])


def some_steps(steps: int, most: int, evenly: bool = False) -> Indices:
    """The first, the last and some between: one by one at first, where a descent moves the most."""
    count = min(steps + 1, most)
    skipped = (steps + 1 - count) * np.linspace(0, 1, count) ** (1 if evenly else max(2, np.log10(steps + 1)))
    return np.arange(count) + np.rint(skipped).astype(int)


def fixed(values: ArrayLike) -> Track:
    return Track(np.asarray(values))


def by_step(values: ArrayLike, follows: Follow | None = None) -> Track:
    return Track(np.asarray(values), ("step",), follows=follows)


def by_dial(values: ArrayLike) -> Track:
    return Track(np.asarray(values), ("dial",))


def quantity(run: Trace | None, name: str, values: ArrayLike) -> Track:
    """Values that are this quantity of a run, and follow it if there is one."""
    return by_step(values, Follow(run, (name,)) if run else None)


def track_of(run: Trace, *names: str) -> Track:
    """A trace's own arrays, side by side."""
    columns = [getattr(run, name) for name in names]
    return by_step(np.column_stack(columns) if columns[1:] else columns[0], Follow(run, names))


def downhill_arrows(run: Trace, gradients: Array) -> Track:
    """Arrows that shorten with the logarithm of their length, and vanish at a thousandth of the first."""
    lengths = np.maximum(np.hypot(*gradients.T), 1e-300)
    shares = np.minimum(1 + (np.log10(lengths) - np.log10(lengths[0])) / 4, 1)
    return quantity(run, "downhill", -gradients / lengths[:, None] * np.where(shares > 0.25, shares, 0)[:, None])


def padded(runs: Sequence[Array]) -> Array:
    """Stack runs of different lengths, each holding its last value."""
    steps = np.arange(max(map(len, runs)))
    return np.stack([run[np.minimum(steps, len(run) - 1)] for run in runs])
