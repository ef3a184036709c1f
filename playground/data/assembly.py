"""A table and a choice of its columns, as a dataset with notes on how it was read."""

from dataclasses import replace

import numpy as np

from playground.arrays import Array
from playground.data import roles
from playground.data.dataset import MAX_ROWS, Dataset
from playground.data.encoding import Encoding, Rows, check_numbers, learn_encoding, matching, usable_rows
from playground.data.names import listed
from playground.data.selection import Columns, Selection, select
from playground.data.tables import Table
from playground.errors import InputError, quoted


def to_dataset(table: Table, columns: Columns, obey_set_column: bool = True) -> Dataset:
    table = table.read_with(columns.decimal)
    rows, encoding = _training_rows(table, columns)
    selection, contest = encoding.selection, encoding.selection.contest
    x, _ = encoding.matrix(selection.features, rows.kept)
    dataset = Dataset(x, rows.y, encoding.names, notes=tuple(_notes(table, encoding, rows)))
    dataset = replace(dataset, classes=contest.names) if contest else replace(dataset, target=selection.answer.name)
    if table.test is not None:
        try:
            return _with_test_file(dataset, table, table.test, encoding)
        except InputError as error:
            raise InputError(f"In the test file: {error}") from None
    sets = roles.set_column(table)
    if sets is None or not obey_set_column or sets in (selection.answer, *selection.features):
        return dataset
    held_out = (np.array(sets.texts(table.rows)) == roles.TEST)[rows.kept]
    note = (
        f"The column {quoted(sets.name)} holds out {_rows(held_out.sum())} for testing. "
        "To train on them too, set the share held out to 0 (test=0)."
    )
    return replace(dataset, held_out=held_out, notes=(*dataset.notes, note))


def features_of(new: Table, table: Table, columns: Columns) -> Array:
    """The features of every row of `new`, encoded as those of `table` are. It needs no label, and may have no gaps."""
    table = table.read_with(columns.decimal)
    _, encoding = _training_rows(table, columns)
    features = [matching(table, new, column) for column in encoding.selection.features]
    for column in features:
        if len(roles.filled_texts(new, column)) < new.rows:
            raise InputError(f"{quoted(column.name)} has missing values. Fill them in, or leave those rows out.")
    return encoding.matrix(features, np.ones(new.rows, dtype=bool))[0]


def _training_rows(table: Table, columns: Columns) -> tuple[Rows, Encoding]:
    selection = select(table, columns)
    rows = usable_rows(selection, selection.answer, selection.features)
    advice = f"{_worst_gaps(rows)} Fill them in or choose other features."
    for sign, name in zip((-1, 1), selection.contest.names, strict=True) if selection.contest else ():
        if sign not in rows.y:
            raise InputError(f"Every row of the class {quoted(name)} has a missing value. {advice}")
    if not len(rows.y):
        raise InputError(f"Every row has a missing value. {advice}")
    return rows, learn_encoding(selection, rows.kept)


def _with_test_file(dataset: Dataset, table: Table, test: Table, encoding: Encoding) -> Dataset:
    selection = encoding.selection
    answer, *features = (matching(table, test, column) for column in (selection.answer, *selection.features))
    rows = usable_rows(selection, answer, features)
    if not len(rows.y):
        raise InputError("No row is left, as each has a missing value or is of another class.")
    if len(dataset.y) + len(rows.y) > MAX_ROWS:
        raise InputError(f"With the training file there are more than {MAX_ROWS:,} rows. Keep at most that many.")
    check_numbers(len(dataset.y) + len(rows.y), len(encoding.names))
    x, new_values = encoding.matrix(features, rows.kept)
    reading = [*test.notes, *(note for column in features for note in column.notes), *_lost(rows)]
    notes = (
        *dataset.notes,
        f"Tested on {_rows(len(x))} of the test file, so no row of the training file is held out.",
        *(f"In the test file: {note}" for note in reading if note not in dataset.notes or note in _lost(rows)),
        *new_values,
    )
    held_out = np.repeat([False, True], [len(dataset.y), len(x)])
    return replace(dataset, x=np.vstack([dataset.x, x]), y=np.append(dataset.y, rows.y), held_out=held_out, notes=notes)


def _notes(table: Table, encoding: Encoding, rows: Rows) -> list[str]:
    selection = encoding.selection
    numeric = [*selection.features, *([] if selection.contest else [selection.answer])]
    notes = [_what_is_predicted(selection), *table.notes, *_first([note for c in numeric for note in c.notes], " ")]
    notes += _lost(rows)
    reasons = {column.name: why for column, why in selection.passed_over.items()}
    if constants := [name for name, why in reasons.items() if why == roles.CONSTANT]:
        verb, pronoun = ("is", "it is") if len(constants) == 1 else ("are", "they are")
        notes.append(f"{listed(constants)} {verb} {roles.CONSTANT}, so {pronoun} left out of the features.")
    if passed_over := [f"{quoted(name)} ({why})" for name, why in reasons.items() if name not in constants]:
        notes.append(f"Left out of the features: {_first(passed_over, ', ', 10)[0]}.")
    if texts := [f"{quoted(name)} (all 0 is {quoted(values[0])})" for name, values in encoding.values.items()]:
        notes.append(f"Text became a 0/1 column for each value but the first: {_first(texts, ', ')[0]}.")
    used = {selection.answer, *selection.features, *selection.passed_over, roles.set_column(table)}
    if unused := [column.name for column in table.columns if column not in used]:
        notes.append(f"Columns not used: {listed(unused)}.")
    return notes + [
        f"{quoted(column.name)} goes up row by row. If it only numbers the rows, choose other features."
        for column in selection.features
        if len(selection.features) > 1 and roles.counts_rows(column)
    ]


def _what_is_predicted(selection: Selection) -> str:
    name, contest = quoted(selection.answer.name), selection.contest
    if contest is None:
        return f"The target, the number to predict, is {name}."
    negative, positive = map(quoted, contest.names)
    against = "all other classes together" if contest.negative is None else negative
    return f"The label is {name}. The positive class is {positive}, against {against}."


def _lost(rows: Rows) -> list[str]:
    notes = [f"Dropped {_rows(rows.dropped)} with missing values.", _worst_gaps(rows)] if rows.dropped else []
    return notes + [f"Left out {_rows(rows.other_classes)} of other classes."] * bool(rows.other_classes)


def _worst_gaps(rows: Rows) -> str:
    gaps = [f"{count:,} in {quoted(name)}" for name, count in rows.gaps.most_common()]
    return "".join(f"Values missing: {text}." for text in _first(gaps, ", "))


def _first(parts: list[str], joint: str, limit: int = 4) -> list[str]:
    """The first few as one text, so that a wide table does not fill the page with notes."""
    more = [f"({len(parts) - limit} more like this)"] if len(parts) > limit else []
    return [" ".join([joint.join(parts[:limit]), *more])] if parts else []


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * int(count != 1)}"
