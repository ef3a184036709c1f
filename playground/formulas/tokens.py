"""Typed text as tokens from a short allow-list. Anything else is refused here."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal, NamedTuple

from playground.errors import InputError, quoted
from playground.formulas.expression import CONSTANTS
from playground.formulas.functions import FUNCTIONS

FUNCTION_NAMES = {name: name for name in (*FUNCTIONS, "clip")} | {
    "log": "ln",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "sgn": "sign",
    "√": "sqrt",
}
SPELLINGS = dict.fromkeys("−–", "-") | dict.fromkeys("·⋅×∗", "*") | {"÷": "/", "**": "^", "{": "(", "}": ")"}
SPELLINGS |= {"||": "‖", "π": "pi", "η": "eta", "ηₖ": "eta", "eta_k": "eta", "∇F": "g"}
SPELLINGS |= {"β": "beta", "β₁": "beta1", "β1": "beta1", "β₂": "beta2", "β2": "beta2"}
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
WORD = r"ηₖ|β[₁₂12]|∇F|[α-ω√]|[A-Za-z][A-Za-z0-9_]*"
HINTS = {".": "A dot belongs only in a number, such as 0.5.", "=": "Only the right-hand side of an = goes here."}


@dataclass(frozen=True)
class Vocabulary:
    """What one kind of formula may mention. Where names are `joined`, 3xy is a product and case does not matter."""

    noun: str
    variables: tuple[str, ...]
    hint: str
    joined: bool = False
    vectors: bool = False


class Token(NamedTuple):
    kind: Literal["number", "superscript", "name", "function", "symbol", "end"]
    text: str
    position: int
    after_space: bool = False


class Typo(InputError):
    """A refusal that knows where in the text its cause is."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position


def _pattern(vocabulary: Vocabulary) -> re.Pattern[str]:
    names, bars = WORD, r"\|\||‖|" * vocabulary.vectors
    if vocabulary.joined:
        # Longest first, so that "exp" is not e·x·p and "sinh" is not sin h.
        names = "|".join(sorted([*FUNCTION_NAMES, *CONSTANTS, "π", *vocabulary.variables], key=len, reverse=True))
    return re.compile(
        r"\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<superscript>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
        rf"|(?P<name>{names})|(?P<symbol>\*\*|{bars}[-+*/^()|,−–·⋅×∗÷{{}}]))"
    )


def tokenize(text: str, vocabulary: Vocabulary, position: int = 0) -> list[Token]:
    text, pattern, tokens = (text.lower() if vocabulary.joined else text).rstrip(), _pattern(vocabulary), []
    while position < len(text):
        match = pattern.match(text, position)
        if match is None:
            raise _refusal(text, len(text) - len(text[position:].lstrip()), vocabulary)
        typed = match[0].lstrip()
        word, place = SPELLINGS.get(typed, typed), (match.end() - len(typed), text[position].isspace())
        if match["number"]:
            tokens.append(Token("number", word, *place))
        elif match["superscript"]:
            tokens.append(Token("superscript", word.translate(SUPERSCRIPTS), *place))
        elif match["symbol"]:
            tokens.append(Token("symbol", word, *place))
        elif word in vocabulary.variables or word in CONSTANTS:
            tokens.append(Token("name", word, *place))
        elif word.lower() in FUNCTION_NAMES:
            tokens.append(Token("function", word.lower(), *place))
        else:
            raise _unknown(word, place[0], vocabulary)
        position = match.end()
    return [*tokens, Token("end", "", len(text))]


def _unknown(word: str, position: int, vocabulary: Vocabulary) -> Typo:
    close = get_close_matches(word.lower(), [*vocabulary.variables, *FUNCTION_NAMES], n=1, cutoff=0.66)
    return Typo(f"Unknown name {quoted(word)}. {f'Did you mean {close[0]}?' if close else vocabulary.hint}", position)


def _refusal(text: str, position: int, vocabulary: Vocabulary) -> Typo:
    for word in re.finditer(r"[a-z_]+", text):
        if word.start() <= position < word.end():
            return _unknown(word[0], word.start(), vocabulary)
    character = text[position]
    shown = character if character.isprintable() else f"U+{ord(character):04X}"
    return Typo(HINTS.get(character, f"The character {quoted(shown)} is not allowed."), position)
