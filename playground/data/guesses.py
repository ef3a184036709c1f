"""The label and the classes that a person would pick on seeing a table."""

import re

import numpy as np

from playground.data.cells import fold
from playground.data.classes import NO_CLASS, Classes, classes_of
from playground.data.numerals import Column
from playground.data.roles import is_index, set_column
from playground.data.tables import Table

# A column of numbers with more different values than this is likelier a measurement than a label.
FEW_CLASSES = 10

# The likeliest first.
_LABEL_NAME = re.compile(
    r"(label|target|survived|outcome)|(class|species|diagnosis|y)|(default|churn|admit(?:ted)?|passed|result|spam)"
)
_YES = re.compile(
    r"\+|y|yes|ja|oui|s[ií]|t|true|pos(itive)?|admit(ted)?|accept(ed)?|approved|pass(ed)?|success|w[io]n|survived"
    r"|spam|fraud|malignant|sick|disease|present"
)
_NO = re.compile(
    r"[-−–]|n|no|nein|non|none|f|false|neg(ative)?|reject(ed)?|denied|fail(ed|ure)?|los[st]|benign|healthy|normal"
    r"|control|absent|(no|not|non)[ _-].*"
)


def likely_label(table: Table) -> Column:
    """The column named like a label; else the last if it has two classes; else the one with the fewest."""
    last, sets = table.columns[-1], set_column(table)
    counts = {column: _count_classes(column) for column in reversed(table.columns) if column is not sets}

    def unlikeliness(column: Column) -> tuple[bool, bool, bool, int, int]:
        count, name = counts[column], _LABEL_NAME.fullmatch(fold(column.name))
        # “y” is as often a coordinate.
        named = name is not None and count <= (2 if name[0] == "y" else FEW_CLASSES)
        return not named, count != 2, column is not last or count != 2, (name and name.lastindex) or 9, count

    return last if last.mark else min((c for c in counts if counts[c] > 1), key=unlikeliness, default=last)


def likely_target(table: Table) -> Column | None:
    """The number to predict in a table that names one, or has no likely label."""
    last = table.columns[-1]
    if last.mark:
        return last if last.mark.is_target else None
    named = next((column for column in table.columns if fold(column.name) == "target"), None)
    if named and is_measurement(named):
        return named
    no_label = not 1 < _count_classes(likely_label(table)) <= min(FEW_CLASSES, max(table.rows / 2, 3))
    return last if no_label and last.numbers is not None and not is_index(table, last) else None


def is_measurement(column: Column) -> bool:
    classes = classes_of(column)
    return column.numbers is not None and (classes is None or len(classes.names) > FEW_CLASSES)


def commonest(classes: Classes) -> list[int]:
    """The classes' codes, from the most rows to the fewest."""
    return np.argsort(-_sizes(classes), kind="stable").tolist()


def likely_positive(classes: Classes, pair: list[int]) -> int:
    """The one that says yes, as “admitted” does beside “not admitted”; else the one that sorts last."""
    names = {code: fold(classes.names[code]) for code in pair}

    def says_yes(code: int) -> int:
        name = names[code]
        negates = any(name == prefix + other for prefix in ("un", "non", "not", "in") for other in names.values())
        return bool(_YES.fullmatch(name)) - bool(negates or _NO.fullmatch(name))

    return max(pair, key=lambda code: (says_yes(code), code))


def _sizes(classes: Classes) -> np.ndarray:
    return np.bincount(classes.codes[classes.codes != NO_CLASS], minlength=len(classes.names))


def _count_classes(column: Column) -> int:
    """Without a stray row or two, such as “Average”, beside classes of many rows. 0 for too many to be classes."""
    if (classes := classes_of(column)) is None:
        return 0
    sizes = _sizes(classes)
    large, strays = int((sizes > 2).sum()), int((sizes == 1).sum())
    return large if large > 1 and strays <= 2 and large + strays == len(sizes) else len(sizes)
