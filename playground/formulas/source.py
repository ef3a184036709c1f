"""Expression trees as readable NumPy source, for an exported script."""

from collections import Counter
from collections.abc import Sequence

from playground.formulas.expression import CONSTANTS, FUNCTIONS, Node, as_quotient, walk

# A repeated part that is shorter than this reads better written out than named.
SHORTEST_NAMED = 20


def to_source(value: Node, gradient: Sequence[Node], hessian: Sequence[Node]) -> str:
    """`hessian` holds the four entries, row by row."""
    return "\n\n".join(
        [
            _function("f", "{}", [value]),
            _function("gradient", "np.array([{}, {}])", gradient),
            _function("hessian", "np.array([[{}, {}], [{}, {}]])", hessian),
        ]
    )


def _function(name: str, result: str, trees: Sequence[Node]) -> str:
    lines = [f"def {name}(w):", "x, y = np.asarray(w, dtype=float)"]
    parts = walk(trees)
    uses = Counter([*trees, *(arg for part in parts for arg in part.args)])
    writer = _Writer()
    for part in parts:
        # Products and powers are regrouped into quotients when written, which would leave a name unused.
        nameable = part.op == "+" or part.op in FUNCTIONS or trees.count(part) > 1
        if uses[part] > 1 and nameable and len(text := writer.sum(part)) >= SHORTEST_NAMED:
            writer.names[part] = f"t{len(writer.names) + 1}"
            lines.append(f"{writer.names[part]} = {text}")
    lines.append("return " + result.format(*map(writer.sum, trees)))
    return "\n    ".join(lines) + "\n"


class _Writer:
    def __init__(self) -> None:
        self.names: dict[Node, str] = {}

    def sum(self, tree: Node) -> str:
        if tree in self.names:
            return self.names[tree]
        text = ""
        for term in tree.args if tree.op == "+" else (tree,):
            negative, above, below = as_quotient(term)
            text += (" - " if negative else " + ") if text else "-" * negative
            text += " / ".join([" * ".join(map(self.factor, above)) or "1.0", *map(self.factor, below)])
        return text

    def factor(self, tree: Node) -> str:
        if tree in self.names:
            return self.names[tree]
        if tree.op in FUNCTIONS:
            return f"np.{tree.op}({self.sum(tree.args[0])})"
        if not tree.args:
            # Numbers are floats, since NumPy's functions refuse a very large int.
            text = f"np.{tree.op}" if tree.op in CONSTANTS else tree.op
            return text if tree.exact is None else repr(tree.constant)
        if tree.op != "^":
            return f"({self.sum(tree)})"
        base, exponent = tree.args
        base_text = self.factor(base)
        if base_text.startswith("-") or (base.op == "^" and base not in self.names):
            base_text = f"({base_text})"
        exponent_text = self.factor(exponent)
        return f"{base_text}**{exponent_text if exponent.args else exponent_text.removesuffix('.0')}"
