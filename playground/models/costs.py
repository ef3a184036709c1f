"""What one row costs, as a formula in its label y and its score f. Slope and curvature are derived from it."""

from dataclasses import dataclass
from functools import cached_property

from playground.arrays import Array
from playground.formulas.algebra import simplify
from playground.formulas.calculus import derivative
from playground.formulas.expression import Node, variable
from playground.formulas.parser import parse
from playground.formulas.program import Program
from playground.formulas.tokens import Vocabulary

ROW = Vocabulary("the cost", ("y", "f"), "")


@dataclass(frozen=True, eq=False)
class Cost:
    title: str
    formula: str
    # The most that the second derivative in f can be.
    most_curvature: float

    @cached_property
    def trees(self) -> tuple[Node, Node, Node]:
        """The cost, and its first two derivatives in f."""
        tree = simplify(parse(self.formula, ROW))
        slope = derivative(tree, variable("f"))
        return tree, slope, derivative(slope, variable("f"))

    @cached_property
    def programs(self) -> list[Program]:
        return [Program(ROW.variables, [tree]) for tree in self.trees]

    @cached_property
    def with_slope(self) -> Program:
        return Program(ROW.variables, self.trees[:2])

    def __call__(self, y: Array | float, f: Array, order: int = 0) -> Array:
        return self.programs[order](y, f)[0]


# softplus(u) is ln(1 + eᵘ), in a form that neither overflows nor loses a small loss.
LOGISTIC = Cost("Logistic", "softplus(-y*f)", 1 / 4)
