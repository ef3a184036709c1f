"""A file or pasted text, as named columns of numbers or words."""

import hashlib
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from playground.data import cells
from playground.data.dataset import MAX_ROWS
from playground.data.delimited import read_delimited
from playground.data.grid import MAX_BYTES, MAX_CELLS, Grid
from playground.data.layout import Layout
from playground.data.numerals import Column, RawColumn
from playground.data.workbook import read_workbook
from playground.errors import InputError, quoted

__all__ = ["MAX_BYTES", "Table", "read_table"]

MAX_NAME = 100
# Only this many cells exist as separate strings at a time.
_CHUNK_CELLS = 50_000


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    rows: int
    has_header: bool
    digest: str
    notes: tuple[str, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def preview(self, count: int) -> dict[str, list[str]]:
        """The first rows as they were understood, so “2,62” shows as “2.62”."""
        return {column.name: column.texts(count) for column in self.columns}


def read_table(content: bytes, name: str = "") -> Table:
    """The content decides the format. `name` only appears in messages."""
    grid = _read_grid(content, quoted(name) if name else "The table")
    layout = Layout(grid)
    texts, lines = _gather(layout)
    header = layout.header or [""] * layout.width
    kept = [(title, text) for title, text in zip(header, texts, strict=True) if title or text.strip()]
    if len(kept) < 2:
        raise InputError(
            "Only one column was found. A table needs a feature and a label, "
            "with commas, semicolons, tabs or spaces between them."
        )
    names = _unique_names([title for title, _ in kept])
    raws = [RawColumn(text, lines) for _, text in kept]
    evidence = {raw.marks for raw in raws}
    columns = tuple(
        raw.settle(name, bool(title), evidence, grid.separator)
        for name, (title, _), raw in zip(names, kept, raws, strict=True)
    )
    digest = hashlib.sha256(content).hexdigest()
    return Table(columns, len(lines), layout.header is not None, digest, (*grid.notes, *layout.notes))


def _read_grid(content: bytes, source: str) -> Grid:
    if len(content) > MAX_BYTES:
        raise InputError(f"{source} is larger than {MAX_BYTES >> 20} MB. Keep fewer rows or columns.")
    if not content.strip():
        raise InputError(f"{source} is empty.")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{source} is an old .xls file or has a password. Save it as plain .xlsx or CSV.")
    return read_workbook(content) if content.startswith(b"PK\x03\x04") else read_delimited(content)


def _gather(layout: Layout) -> tuple[list[str], Sequence[int]]:
    """Each column as one string with a cell on each line, and each row's line in the file."""
    rows = layout.data()
    lines = array("l")
    pieces: list[list[str]] = [[] for _ in range(layout.width)]
    while chunk := list(islice(rows, _CHUNK_CELLS // layout.width)):
        lines.extend(row.line for row in chunk)
        if len(lines) > MAX_ROWS:
            raise InputError(f"The table has more than {MAX_ROWS:,} rows. Keep at most that many.")
        if len(lines) * layout.width > MAX_CELLS:
            raise InputError(f"The table has more than {MAX_CELLS:,} cells. Keep fewer columns or rows.")
        for piece, column in zip(pieces, zip(*(row.cells for row in chunk), strict=True), strict=True):
            piece.append("\n".join(column))
    if not lines:
        raise InputError("The table has no rows of data.")
    return ["\n".join(piece) for piece in pieces], lines


def _unique_names(header: list[str]) -> list[str]:
    names: dict[str, str] = {}
    for position, title in enumerate(header, 1):
        name = title[:MAX_NAME].strip() or f"column {position}"
        while cells.fold(name) in names:
            name = f"{name} ({position})"
        names[cells.fold(name)] = name
    return list(names.values())
