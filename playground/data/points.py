"""Points as text that fits a link: lines of `x₁,x₂,code`, deflated, in URL-safe base64.

The code is 0 for the negative class and 1 for the positive, plus 2 on a test row.
"""

import base64
import zlib

import numpy as np

from playground.arrays import Array, Mask
from playground.data.dataset import MAX_MAGNITUDE, Dataset
from playground.errors import InputError

MAX_POINTS = 2_000
LONGEST_LINE = 56


def to_rows(dataset: Dataset, held_out: Mask) -> Array:
    return np.column_stack([dataset.x, (dataset.y > 0) + 2.0 * held_out])


def editable_rows(dataset: Dataset, held_out: Mask, exact: bool) -> Array:
    """Rows to start a drawing from. Made-up points lose digits that no one can see, to keep links short."""
    rows = to_rows(dataset, held_out)
    return rows if exact else rows.round(3)


def check_rows(rows: Array, limit: int) -> Array:
    if len(rows) > limit:
        raise InputError(f"There are more than {limit:,} points. Remove some.")
    if rows.ndim != 2 or rows.shape[1] not in (2, 3) or not np.isin(rows[:, -1], range(4)).all():
        raise InputError("Each point needs one or two coordinates and a class code from 0 to 3.")
    if not (np.abs(rows) <= MAX_MAGNITUDE).all():
        raise InputError(f"A point's coordinates must be numbers within ±{MAX_MAGNITUDE:g}.")
    return rows


def from_rows(rows: Array, features: tuple[str, ...], classes: tuple[str, str]) -> Dataset:
    x, codes = rows[:, :-1], rows[:, -1]
    return Dataset(x, np.where(codes % 2, 1.0, -1.0), features[: x.shape[1]], classes, held_out=codes >= 2)


def encode(rows: Array) -> str:
    if not len(rows):
        return ""
    lines = (",".join(repr(value).removesuffix(".0") for value in row) for row in rows.tolist())
    return base64.urlsafe_b64encode(zlib.compress("\n".join(lines).encode(), 9)).decode().rstrip("=")


def decode(text: str) -> Array:
    if not text:
        return np.empty((0, 3))
    try:
        inflater = zlib.decompressobj()
        lines = inflater.decompress(base64.urlsafe_b64decode(text + "=="), MAX_POINTS * LONGEST_LINE)
        if not inflater.eof:
            raise ValueError
        rows = np.array([line.split(",") for line in lines.decode().split("\n")], dtype=float)
    except (ValueError, zlib.error):
        raise InputError("The points are damaged or too many; the link may have been cut short.") from None
    return check_rows(rows, MAX_POINTS)
