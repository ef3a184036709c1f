"""One column of a table: numbers if every cell reads as one beyond doubt, words otherwise."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.arrays import Array
from playground.data import cells
from playground.data.dataset import MAX_MAGNITUDE
from playground.errors import quoted


@dataclass(frozen=True, eq=False)
class Column:
    """Either `numbers` (NaN where missing) or `words` (UTF-8, a cell on each line)."""

    name: str
    named_in_file: bool
    numbers: Array | None = None
    words: bytes = b""
    # Why a column that is meant to hold numbers cannot be a feature.
    flaw: str = ""
    # How its numbers were understood, where that is worth telling.
    notes: tuple[str, ...] = ()

    def texts(self, count: int) -> list[str]:
        if self.numbers is not None:
            return [cells.number_text(value) for value in self.numbers[:count]]
        return self.words.decode().split("\n", count)[:count]


class RawColumn:
    """A column before its decimal mark is settled, which can take the other columns' evidence."""

    def __init__(self, text: str, lines: Sequence[int]) -> None:
        self._text, self._lines = text, lines
        self._plain, self._unit = cells.plain_numbers(text)
        self._misfits = {mark: cells.first_misfit(self._plain, mark) for mark in ".,"}
        # The decimal marks with which every cell is a number.
        self.marks = "".join(mark for mark, misfit in self._misfits.items() if misfit is None)

    def settle(self, name: str, named_in_file: bool, evidence: set[str], separator: str) -> Column:
        """`evidence` holds the `marks` of all the table's columns."""

        def as_words(flaw: str = "") -> Column:
            return Column(name, named_in_file, words=self._text.encode(), flaw=flaw)

        if not self._plain.strip():
            return as_words()
        if not self.marks:
            return as_words(self._misfit_flaw(name))
        mark = self.marks[0]
        notes = [f"{quoted(name)} is read without its unit {quoted(self._unit)}."] if self._unit else []
        if len(self.marks) == 2 and (doubt := re.search(r"[.,](?=\d)", self._plain)):
            place = self._place(name, self._plain.count("\n", 0, doubt.start()))
            mark = _likely_mark(doubt[0], evidence, separator)
            if not mark:
                return as_words(
                    f"{place}, which could mean decimals or thousands. "
                    "Remove the thousands marks, or write one number with a fourth decimal."
                )
            # Cells pasted from a spreadsheet arrive with tabs, in the spelling of any country.
            if "," in (doubt[0], mark) or (separator == "\t" and "." not in evidence):
                meaning = "decimals" if mark == doubt[0] else "thousands"
                notes.append(f"{place}, read with “{doubt[0]}” marking {meaning}.")
        numbers = cells.to_numbers(self._plain, mark)
        numbers.flags.writeable = False
        flaw = ""
        if len(huge := np.flatnonzero(np.abs(numbers) > MAX_MAGNITUDE)):
            flaw = f"{self._place(name, huge[0])}, beyond ±{MAX_MAGNITUDE:g}. Rescale it or write NA."
        return Column(name, named_in_file, numbers, flaw=flaw, notes=tuple(notes))

    def _misfit_flaw(self, name: str) -> str:
        if not cells.is_mostly_numbers(self._plain):
            return ""
        # The mark that holds out longer is the one the column is written with.
        row = max(misfit or 0 for misfit in self._misfits.values())
        cause = "not written like the other numbers" if cells.is_number(self._cell(row)) else "not a number"
        return f"{self._place(name, row)}, which is {cause}. Correct it, or write NA to drop the row."

    def _cell(self, row: int) -> str:
        return self._text.split("\n", row + 1)[row]

    def _place(self, name: str, row: int) -> str:
        return f"Line {self._lines[row]} has {quoted(self._cell(row))} in {quoted(name)}"


def _likely_mark(written: str, evidence: set[str], separator: str) -> str:
    """The decimal mark of a column like 1.234 or 1,234, or "" where the file does not tell."""
    if "," in evidence:
        return "" if "." in evidence else ","
    # A spreadsheet's stored numbers always arrive with a point, which says nothing about typed ones.
    if "." in evidence and separator:
        return "."
    # Semicolons come from the countries that write 1.234 for a thousand and more.
    return "." if written == "." and separator != ";" else ""
