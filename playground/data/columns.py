"""Which columns and classes of a table become the dataset."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.data.cells import fold
from playground.data.classes import MAX_CLASSES, NO_CLASS, Classes, classes_of
from playground.data.dataset import Dataset
from playground.data.numerals import Column
from playground.data.tables import Table
from playground.errors import InputError, quoted

# Names match in any case, so a real column “none” or class “rest” is chosen as “None” or “Rest”.
NO_FEATURE = "none"
REST = "rest"

_INDEX_NAME = re.compile(r"(?i:(.*[ _.-])?id|idx|unnamed: 0|row ?names?|#)|.*[a-z]I[dD]")
# These can also name a measurement, so they mark an index only over 1, 2, 3, …
_COUNTER_NAME = re.compile(r"index|row|n[or]\.?|number|obs|case|sample|subject|student|patient")
_LABEL_NAMES = ("label", "class", "target", "species", "outcome", "y")


@dataclass(frozen=True)
class Columns:
    """Names of columns, then of classes. "" asks for the default."""

    x1: str = ""
    x2: str = ""
    label: str = ""
    positive: str = ""
    negative: str = ""


def feature_names(table: Table) -> tuple[str, ...]:
    """The columns that hold numbers. None of them is spelled as NO_FEATURE."""
    return tuple(_choice(column.name, NO_FEATURE) for column in table.columns if _is_numeric(column))


def class_names(table: Table, label: str) -> tuple[str, ...]:
    """The sorted classes, none spelled as REST. Empty for an unknown column or one with too many values."""
    column = _find(table, label) if label.strip() else table.columns[-1]
    classes = classes_of(column) if column else None
    return tuple(_choice(name, REST) for name in classes.names) if classes else ()


def resolve(table: Table, columns: Columns) -> Columns:
    """`columns` with every default filled in and every name spelled as the pickers spell it."""
    label, features, classes, positive, negative = _select(table, columns)
    return Columns(
        *_feature_choices(features),
        label=label.name,
        positive=_choice(classes.names[positive], REST),
        negative=REST if negative is None else _choice(classes.names[negative], REST),
    )


def to_dataset(table: Table, columns: Columns) -> Dataset:
    label, features, classes, positive, negative = _select(table, columns)
    x = np.column_stack([column.numbers for column in features if column.numbers is not None])
    unlabelled = classes.codes == NO_CLASS
    chosen = ~unlabelled if negative is None else np.isin(classes.codes, (positive, negative))
    kept = chosen & ~np.isnan(x).any(axis=1)
    y = np.where(classes.codes[kept] == positive, 1.0, -1.0)
    names = (
        f"not {classes.names[positive]}" if negative is None else classes.names[negative],
        classes.names[positive],
    )
    for sign, name in zip((-1, 1), names, strict=True):
        if sign not in y:
            raise InputError(
                f"Every row of the class {quoted(name)} has a missing value, which leaves at most one class. "
                "Fill them in or choose other features."
            )
    notes = [*table.notes, *(note for column in features for note in column.notes)]
    if dropped := int((unlabelled | (chosen & ~kept)).sum()):
        notes.append(f"Dropped {_rows(dropped)} with missing values.")
    if others := int((~unlabelled & ~chosen).sum()):
        notes.append(f"Left out {_rows(others)} of other classes.")
    if negative is None:
        notes.append(f"{quoted(names[1])} is fitted against all other classes together.")
    if unused := [column.name for column in table.columns if column is not label and column not in features]:
        notes.append(f"Columns not used: {_listed(unused)}.")
    notes += [
        f"{quoted(column.name)} counts the rows. If it is only an index, choose other features."
        for column in features
        if len(features) > 1 and _counts_rows(column)
    ]
    return Dataset(x[kept], y, tuple(column.name for column in features), names, tuple(notes))


def suggest(table: Table, columns: Columns) -> Columns:
    """Values for the pickers: the choices that fit this table, and a good guess for the others.

    Never raises. A field stays "" only where the table has nothing to offer for it.
    """
    label = _find(table, columns.label) or _likely_label(table)
    usable = [column for column in table.columns if _is_numeric(column) and column is not label]
    first, second = (c if c in usable else None for c in (_find(table, columns.x1), _find(table, columns.x2)))
    wanted = [first] if _wants_one_feature(table, columns) else [first, None if second is first else second]
    features = _fill_features(table, label, wanted)
    classes = classes_of(label)
    if not classes or len(classes.names) < 2:
        return Columns(*_feature_choices(features), label=label.name)
    names = [_choice(name, REST) for name in classes.names]
    positive = classes.find(columns.positive)
    negative = None if _wants_rest(classes, columns) else classes.find(columns.negative)
    rest = _wants_rest(classes, columns) or (positive is not None and not columns.negative.strip())
    if positive is None:
        positive = 0 if negative == 1 else 1
    if negative is None or negative == positive:
        negative = 1 if positive == 0 else 0
    against = REST if rest and len(names) > 2 else names[negative]
    return Columns(*_feature_choices(features), label=label.name, positive=names[positive], negative=against)


def _select(table: Table, columns: Columns) -> tuple[Column, list[Column], Classes, int, int | None]:
    """The label, the features, the classes, the positive one and the negative one (None for the rest)."""
    names = [columns.x1] if _wants_one_feature(table, columns) else [columns.x1, columns.x2]
    wanted = [_require(table, name) for name in names]
    free = [column for column in table.columns if column not in wanted] or table.columns
    label = _require(table, columns.label) or free[-1]
    for column in filter(None, wanted):
        if column is label or wanted.count(column) > 1:
            raise InputError(f"{quoted(column.name)} is chosen twice. x1, x2 and label must differ.")
    features = _fill_features(table, label, wanted)
    if not features or features[0] in wanted[1:]:
        raise InputError(
            f"No column of numbers is left for x1 beside the label {quoted(label.name)}. "
            f"The columns are {_listed(table.names)}; set label to the one that holds the classes."
        )
    for column in features:
        if column.flaw or column.numbers is None:
            raise InputError(column.flaw or f"{quoted(column.name)} is not a column of numbers.")
    classes = classes_of(label)
    if not classes or len(classes.names) < 2:
        found = f"more than {MAX_CLASSES} different values" if not classes else "no values"
        if classes and classes.names:
            found = f"only one class, {quoted(classes.names[0])}"
        raise InputError(
            f"The label column {quoted(label.name)} has {found}, and two classes are needed. "
            f"Set label to the column that holds them{_label_hint(table, label)}."
        )
    return label, features, classes, *_select_classes(table, label, classes, columns)


def _select_classes(table: Table, label: Column, classes: Classes, columns: Columns) -> tuple[int, int | None]:
    def require(name: str) -> int | None:
        if (code := classes.find(name)) is None and name.strip():
            raise InputError(
                f"{quoted(label.name)} has no class {quoted(name)}. Its classes are {_listed(classes.names)}."
            )
        return code

    positive = require(columns.positive)
    negative = None if _wants_rest(classes, columns) else require(columns.negative)
    if positive is not None and positive == negative:
        raise InputError(f"{quoted(columns.positive)} cannot be both the positive and the negative class.")
    if len(classes.names) == 2:
        positive = (0 if negative == 1 else 1) if positive is None else positive
        return positive, 1 - positive
    if positive is None:
        raise InputError(
            f"The label column {quoted(label.name)} has {len(classes.names)} classes: "
            f"{_listed(classes.names)}. Set positive and negative to two of them, positive alone for one "
            f"against the rest, or label to another column{_label_hint(table, label)}."
        )
    return positive, negative


def _fill_features(table: Table, label: Column, wanted: list[Column | None]) -> list[Column]:
    """`wanted` with its gaps filled by the first numeric columns that are no row index, while they last."""
    free = [c for c in table.columns if _is_numeric(c) and c is not label and c not in wanted]
    measured = [column for column in free if not _is_index(table, column)]
    # 1, 2, 3, … under a name like “dose” is a feature unless there are enough others.
    uncounted = [column for column in measured if not _counts_rows(column)]
    defaults = iter(uncounted if len(uncounted) >= wanted.count(None) else measured)
    features = [found for column in wanted if (found := column or next(defaults, None))]
    # Without a header, the only numbers there are cannot be known to be an index.
    return features or ([] if table.has_header else free[:1])


def _is_numeric(column: Column) -> bool:
    """A flawed column counts, so that it is reported and not passed over for the next."""
    return column.numbers is not None or bool(column.flaw)


def _is_index(table: Table, column: Column) -> bool:
    if not column.named_in_file:
        return column is table.columns[0] and (table.has_header or _counts_rows(column))
    if _INDEX_NAME.fullmatch(column.name):
        return column.numbers is None or not (column.numbers > np.floor(column.numbers)).any()
    return bool(_COUNTER_NAME.fullmatch(fold(column.name))) and _counts_rows(column)


def _counts_rows(column: Column) -> bool:
    numbers = column.numbers
    if numbers is None or len(numbers) < 3 or numbers[0] not in (0, 1):
        return False
    return np.array_equal(numbers, numbers[0] + np.arange(len(numbers)))


def _likely_label(table: Table) -> Column:
    """The last column if it has two classes; else one named like a label; else the one with the fewest."""
    counts = {c: len(classes.names) for c in reversed(table.columns) if (classes := classes_of(c))}
    last = table.columns[-1]
    if counts.get(last) == 2:
        return last
    candidates = [column for column, count in counts.items() if count > 1]
    return min(candidates, key=lambda c: (fold(c.name) not in _LABEL_NAMES, counts[c]), default=last)


def _label_hint(table: Table, label: Column) -> str:
    likely = _likely_label(table)
    count = len(class_names(table, likely.name))
    return f", such as {quoted(likely.name)}" if likely is not label and 1 < count <= table.rows / 2 else ""


def _find(table: Table, name: str) -> Column | None:
    wanted = fold(name)
    return next((column for column in table.columns if fold(column.name) == wanted), None)


def _require(table: Table, name: str) -> Column | None:
    if (column := _find(table, name)) is None and name.strip():
        raise InputError(f"There is no column {quoted(name)}. The columns are {_listed(table.names)}.")
    return column


def _wants_one_feature(table: Table, columns: Columns) -> bool:
    return columns.x2 == NO_FEATURE or (fold(columns.x2) == NO_FEATURE and not _find(table, NO_FEATURE))


def _wants_rest(classes: Classes, columns: Columns) -> bool:
    return columns.negative == REST or (fold(columns.negative) == REST and classes.find(REST) is None)


def _choice(name: str, reserved: str) -> str:
    return name.capitalize() if name == reserved else name


def _feature_choices(features: list[Column]) -> tuple[str, str]:
    names = [_choice(column.name, NO_FEATURE) for column in features]
    return names[0] if names else "", names[1] if len(names) > 1 else NO_FEATURE


def _listed(names: Sequence[str], limit: int = 10) -> str:
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(map(quoted, names[:limit])) + more


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"
