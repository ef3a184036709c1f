"""Formulas as people write them, parsed into trees. Text with two usual readings is refused."""

import math
from fractions import Fraction

from playground.errors import InputError, quoted
from playground.formulas.expression import MINUS_ONE, TOO_LARGE, Node, node, number, walk
from playground.formulas.tokens import FUNCTION_NAMES, Token, tokenize

DEEPEST_NESTING = 16


def parse(formula: str) -> Node:
    """The tree of the formula as typed, with nothing simplified."""
    parser = _Parser(tokenize(formula))
    tree = parser.sum()
    if parser.next.kind != "end":
        raise parser.unexpected()
    for part in walk([tree]):
        if part.constant is not None and not math.isfinite(part.constant):
            if math.isnan(part.constant) or part.args[0].constant == 0:
                raise InputError("Part of the formula has no value, as with 1/0, ln(0) or sqrt(-1).")
            raise InputError(TOO_LARGE)
    return tree


def _literal(text: str) -> Node:
    # By way of a float, because the exact value of 1e999999999 would take minutes to form.
    if math.isinf(rounded := float(text)):
        raise InputError(TOO_LARGE)
    return number(Fraction(repr(rounded)))


def _negated(tree: Node) -> Node:
    return node("*", MINUS_ONE, tree) if tree.exact is None else number(-tree.exact)


def _joined(op: str, parts: list[Node]) -> Node:
    return node(op, *parts) if len(parts) > 1 else parts[0]


def _ambiguous(example: str, one: str, other: str) -> InputError:
    return InputError(f"A form like {example} is ambiguous: write {one} or {other}.")


class _Parser:
    """Recursive descent, from the loosest binding (`sum`) to the tightest (`atom`)."""

    def __init__(self, tokens: list[Token]) -> None:
        self.unread = tokens[::-1]
        self.closers: list[str] = []
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.unread[-1]

    def take(self, *symbols: str) -> str:
        return self.unread.pop().text if self.next.text in symbols else ""

    def unexpected(self) -> InputError:
        if self.next.kind == "end":
            return InputError("The formula ends too soon: something is missing after its last symbol.")
        return InputError(f"The formula has {quoted(self.next.text)} where it does not fit.")

    def at_factor(self) -> bool:
        """Whether a factor follows with no sign before it, as in 2x."""
        if self.next.text == "|":
            return self.closers[-1:] != ["|"]
        return self.next.kind in ("number", "name", "function") or self.next.text == "("

    def sum(self) -> Node:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else _negated(self.product()))
        return _joined("+", terms)

    def product(self) -> Node:
        factors = [self.signed()]
        while (operator := self.take("*", "/")) or self.at_factor():
            if not operator and self.next.kind == "number":
                raise InputError(f"Put an operator, such as * or ^, before {quoted(self.next.text)}.")
            factors.append(node("^", self.signed(), MINUS_ONE) if operator == "/" else self.signed())
            if operator == "/" and self.at_factor():
                raise _ambiguous("1/2x", "(1/2)x", "1/(2x)")
        return _joined("*", factors)

    def signed(self) -> Node:
        # Every cycle of the grammar passes through here.
        if self.depth > DEEPEST_NESTING:
            raise InputError(f"The formula is nested too deeply: the limit is {DEEPEST_NESTING} levels.")
        self.depth += 1
        sign = self.take("+", "-")
        tree = self.signed() if sign else self.power()
        self.depth -= 1
        return _negated(tree) if sign == "-" else tree

    def power(self) -> Node:
        base = self.atom()
        if self.next.kind == "superscript":
            exponent = _literal(self.unread.pop().text)
        elif self.take("^"):
            bracketed = self.next.text == "("
            exponent = self.signed()
            # x^2y is a monomial, but e^2x and 2^xy may be meant either way.
            monomial = base.constant is None and exponent.exact is not None
            runs_on = self.next.kind == "name" or (self.next.text == "(" and exponent.exact is not None)
            if runs_on and not (self.next.after_space or bracketed or monomial):
                raise _ambiguous("e^2x", "e^(2x)", "e^2*x")
        else:
            return base
        return node("exp", exponent) if base.op == "e" else node("^", base, exponent)

    def atom(self) -> Node:
        if opener := self.take("(", "|"):
            self.closers.append(")" if opener == "(" else "|")
            inside = self.sum()
            if not self.take(self.closers.pop()):
                unclosed = InputError(f"A {quoted(opener)} in the formula is never closed.")
                raise unclosed if self.next.kind == "end" else self.unexpected()
            return inside if opener == "(" else node("absolute", inside)
        if self.next.kind == "number":
            return _literal(self.unread.pop().text)
        if self.next.kind == "name":
            return node(self.unread.pop().text)
        if self.next.kind == "function":
            return self.call(self.unread.pop().text)
        raise self.unexpected()

    def call(self, name: str) -> Node:
        exponent = None
        if self.next.kind == "superscript" or self.take("^"):
            if not self.next.text.isdigit():
                raise _ambiguous("sin^-1 x", "asin(x)", "sin(x)^-1")
            exponent = _literal(self.unread.pop().text)
        tree = node(FUNCTION_NAMES[name], self.atom() if self.next.text == "(" else self.bare_argument(name))
        return tree if exponent is None else node("^", tree, exponent)

    def bare_argument(self, name: str) -> Node:
        """The argument in sin x or sin 2x. It ends at a space, an operator or the next function."""
        if name[-1].isdigit():
            raise InputError(f"Put the argument of {name} in brackets: {name}(x).")
        factors = [self.signed()]
        # A typed root has no bar to show where it ends, so it takes a single factor.
        while name != "√" and self.next.kind == "name" and not self.next.after_space:
            factors.append(self.signed())
        if self.at_factor() and self.next.kind != "function":
            raise _ambiguous(f"{name} x y", f"{name}(x y)", f"{name}(x) y")
        if self.next.text == "/" and self.unread[-2].kind != "function":
            raise _ambiguous(f"{name} x/2", f"{name}(x/2)", f"{name}(x)/2")
        return _joined("*", factors)
