"""Expression trees as straight lists of NumPy calls, and the objective that runs them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from playground.arrays import Array
from playground.formulas.expression import FUNCTIONS, OPERATORS, Node, X, Y, walk

# Points are evaluated this many at a time, because every intermediate result is kept.
BLOCK = 4096


class Program:
    """Evaluates some trees at many points, computing each shared part once."""

    def __init__(self, trees: Sequence[Node]) -> None:
        parts = walk(trees)
        # Slots hold x, y, the constants, and then each step's result.
        self.constants = [np.array(part.constant) for part in parts if part.constant is not None]
        inputs = [X, Y, *(part for part in parts if part.constant is not None)]
        slots = {part: slot for slot, part in enumerate(inputs)}
        self.steps: dict[tuple[np.ufunc, int, int | None], int] = {}
        for part in parts:
            if part not in slots:
                slots[part] = self._emit(part, [slots[arg] for arg in part.args])
        self.outputs = [slots[tree] for tree in trees]

    def __call__(self, w: Array) -> Array:
        """The trees' values, of shape (trees, points)."""
        results = np.empty((len(self.outputs), len(w)))
        with np.errstate(all="ignore"):
            for first in range(0, len(w), BLOCK):
                block = np.asarray(w[first : first + BLOCK], dtype=float)
                slots = [block[:, 0], block[:, 1], *self.constants]
                for function, a, b in self.steps:
                    slots.append(function(slots[a]) if b is None else function(slots[a], slots[b]))
                for row, slot in enumerate(self.outputs):
                    results[row, first : first + BLOCK] = slots[slot]
        return results

    def _step(self, function: np.ufunc, a: int, b: int | None = None) -> int:
        return self.steps.setdefault((function, a, b), 2 + len(self.constants) + len(self.steps))

    def _emit(self, part: Node, args: list[int]) -> int:
        if part.op in FUNCTIONS:
            return self._step(FUNCTIONS[part.op], args[0])
        if part.op == "^":
            # np.power is many times slower than these.
            match part.args[1].constant:
                case -1:
                    return self._step(np.reciprocal, args[0])
                case 2:
                    return self._step(np.square, args[0])
                case 3:
                    return self._step(np.multiply, self._step(np.square, args[0]), args[0])
                case 4:
                    return self._step(np.square, self._step(np.square, args[0]))
        return reduce(lambda a, b: self._step(OPERATORS[part.op], a, b), args)


@dataclass(frozen=True)
class FormulaObjective:
    """Each program gives f first. Where f is NaN so are its derivatives: ln x has no slope at −1."""

    zeroth: Program
    first: Program
    second: Program

    def value(self, w: Array) -> Array:
        return self.zeroth(w)[0]

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        results = self.first(w)
        return results[0], _derivatives(results)

    def hessian(self, w: Array) -> Array:
        return _derivatives(self.second(w)).reshape(-1, 2, 2)


def _derivatives(results: Array) -> Array:
    np.copyto(results, np.nan, where=np.isnan(results[0]))
    return results[1:].T
