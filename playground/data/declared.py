"""ARFF and LIBSVM: formats that say themselves what their columns are."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from playground.data.cells import tidy
from playground.data.delimited import lines_of
from playground.data.grid import MAX_COLUMNS, SAMPLE_ROWS, Grid, Row
from playground.errors import InputError, quoted

_ARFF_KEYWORD = re.compile(r"^[ \t]*@(attribute|data)\b", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(.*)""", re.IGNORECASE)
_VALUE = r"[+-]?[\d.]+(?:[eE][+-]?\d+)?"
_LIBSVM_LINE = re.compile(rf"{_VALUE}(?:\s+(?:\d+|qid):{_VALUE})*")
_LIBSVM_INDEX = re.compile(r"(?<=\s)(\d{1,18}):")


def is_arff(text: str) -> bool:
    return "@" in text and {keyword.lower() for keyword in _ARFF_KEYWORD.findall(text)} == {"attribute", "data"}


def read_arff(text: str) -> Grid:
    """SciPy's reader is no help here: it takes no string attribute or sparse row, and names no line of a fault."""
    lines = _content(text, "%")
    attributes = []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            attributes.append((tidy(attribute[1].strip("'\"")), attribute[2]))
    if not 0 < len(attributes) <= MAX_COLUMNS:
        raise InputError(f"An ARFF file needs from 2 to {MAX_COLUMNS:,} @attribute lines before @data.")
    nominal = frozenset(at for at, (_, kind) in enumerate(attributes) if kind.startswith("{"))
    # What a sparse row leaves out is 0, or the first of the attribute's values.
    zeros = [_cells(kind.strip("{} "))[0] if at in nominal else "0" for at, (_, kind) in enumerate(attributes)]
    rows = (_arff_row(number, line, zeros) for number, line in lines)
    return Grid(rows, ",", header=[name for name, _ in attributes], categorical=nominal)


def is_libsvm(text: str) -> bool:
    sample = [line for _, line in islice(_content(text, "#"), SAMPLE_ROWS)]
    pairs = [line for line in sample if ":" in line]
    return bool(pairs) and 2 * sum(bool(_LIBSVM_LINE.fullmatch(_uncommented(line))) for line in sample) > len(sample)


def read_libsvm(text: str) -> Grid:
    indices = {int(found[1]) for _, line in _content(text, "#") for found in _LIBSVM_INDEX.finditer(_uncommented(line))}
    first, last = 0 if 0 in indices else 1, max(indices, default=1)
    if last >= MAX_COLUMNS:
        raise InputError(f"This LIBSVM file has {last:,} features. Keep fewer than {MAX_COLUMNS:,}.")

    def rows() -> Iterator[Row]:
        for number, line in _content(text, "#"):
            label, *pairs = _uncommented(line).split()
            cells = ["0"] * (last + 1)
            for index, colon, value in (pair.partition(":") for pair in pairs if not pair.startswith("qid:")):
                if not (colon and index.isdecimal() and len(index) <= 18):
                    raise InputError(f"Line {number} has {quoted(index + colon + value)} where index:value belongs.")
                cells[int(index)] = value
            yield Row(number, [*cells[first:], label])

    return Grid(rows(), ",", header=[*(f"x{index}" for index in range(first, last + 1)), "label"], sparse=True)


def _content(text: str, comment: str) -> Iterator[tuple[int, str]]:
    stripped = enumerate(map(str.strip, lines_of(text)), 1)
    return ((number, line) for number, line in stripped if line and not line.startswith(comment))


def _uncommented(line: str) -> str:
    return line.partition("#")[0].rstrip()


def _cells(line: str) -> list[str]:
    quote = '"' if re.search(r'(^|,)\s*"', line) else "'"
    separator = "," if "," in line else "\t" if "\t" in line else " "
    reader = csv.reader(io.StringIO(line + " "), delimiter=separator, quotechar=quote, skipinitialspace=True)
    cells = [tidy(cell) for cell in next(reader)]
    return cells[:-1] if len(cells) > 1 and not cells[-1] else cells


def _arff_row(number: int, line: str, zeros: list[str]) -> Row:
    if not line.startswith("{"):
        if len(cells := _cells(line)) != len(zeros):
            raise InputError(
                f"Line {number} ({quoted(line)}) has {len(cells)} values, but there are {len(zeros)} attributes. "
                "Write ? for a missing value."
            )
        return Row(number, cells)
    cells = list(zeros)
    for index, _, value in (pair.strip().partition(" ") for pair in line.strip("{} ").split(",") if pair.strip()):
        if not (index.isdecimal() and len(index) < 9 and int(index) < len(cells)):
            raise InputError(f"Line {number} has {quoted(index)} where the number of an attribute belongs.")
        cells[int(index)] = tidy(value).strip("'\"")
    return Row(number, cells)
