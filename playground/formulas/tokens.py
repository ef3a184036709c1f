"""Typed text as tokens from a short allow-list. Anything else is refused here."""

import re
from typing import Literal, NamedTuple

from playground.errors import InputError, quoted
from playground.formulas.expression import CONSTANTS, FUNCTIONS

LONGEST_FORMULA = 300

FUNCTION_NAMES = {name: name for name in FUNCTIONS if name != "absolute"} | {
    "abs": "absolute",
    "ln": "log",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "sgn": "sign",
    "√": "sqrt",
}
# Longest first, so that "exp" is not e·x·p and "sinh" is not sin h.
NAMES = "|".join(sorted([*FUNCTION_NAMES, *CONSTANTS, "x", "y"], key=len, reverse=True))
SPELLINGS = str.maketrans(
    dict.fromkeys("−–", "-") | dict.fromkeys("·⋅×∗", "*") | {"÷": "/", "π": "pi", "{": "(", "}": ")"}
)
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
HEADING = re.compile(r"\s*(f\s*\(\s*x\s*,\s*y\s*\)|f|z)\s*=")
TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)"
    r"|(?P<superscript>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    rf"|(?P<name>{NAMES})"
    r"|(?P<symbol>[-+*/^()|]))"
)
HINTS = {
    ".": "A dot belongs only in a number, such as 0.5.",
    ",": "A formula has no commas: functions take one argument, and decimals use a dot.",
    "=": "Type only the right-hand side of f(x, y) = …",
}


class Token(NamedTuple):
    kind: Literal["number", "superscript", "name", "function", "symbol", "end"]
    text: str
    after_space: bool = False


def tokenize(formula: str) -> list[Token]:
    if len(formula) > LONGEST_FORMULA:
        raise InputError(f"The formula is too long: the limit is {LONGEST_FORMULA} characters.")
    text = formula.lower().translate(SPELLINGS).replace("**", "^").rstrip()
    position = heading.end() if (heading := HEADING.match(text)) else 0
    if position == len(text):
        raise InputError("Type a formula in x and y, such as x^2 - y^2.")
    tokens = []
    while position < len(text):
        match = TOKEN.match(text, position)
        if match is None:
            raise _refusal(text, len(text) - len(text[position:].lstrip()))
        word, after_space = match[0].lstrip(), text[position].isspace()
        if match["number"]:
            tokens.append(Token("number", word, after_space))
        elif match["superscript"]:
            tokens.append(Token("superscript", word.translate(SUPERSCRIPTS), after_space))
        elif match["name"]:
            tokens.append(Token("function" if word in FUNCTION_NAMES else "name", word, after_space))
        else:
            tokens.append(Token("symbol", word, after_space))
        position = match.end()
    return [*tokens, Token("end", "")]


def _refusal(text: str, position: int) -> InputError:
    for word in re.finditer(r"[a-z_]+", text):
        if word.start() <= position < word.end():
            return InputError(
                f"Unknown name {quoted(word[0])}. "
                "Use x, y, pi, e and functions such as sin, cos, tan, tanh, exp, ln, sqrt and abs."
            )
    character = text[position]
    shown = character if character.isprintable() else f"U+{ord(character):04X}"
    return InputError(HINTS.get(character, f"The character {quoted(shown)} is not allowed in a formula."))
