"""Choosing a table's columns and classes: what the pickers offer, and what they start from."""

from dataclasses import replace

from playground.data import guesses, roles
from playground.data.assembly import to_dataset
from playground.data.classes import classes_of
from playground.data.names import find, join_names
from playground.data.numerals import Column
from playground.data.selection import (
    ALL,
    NO_FEATURE,
    REST,
    Columns,
    feature_list,
    fill_features,
    select,
    wants_all,
    wants_rest,
    with_marks,
)
from playground.data.tables import Table

__all__ = ["ALL", "NO_FEATURE", "REST", "Columns", "resolve", "suggest", "to_dataset"]


def feature_names(table: Table) -> tuple[str, ...]:
    """The columns that hold numbers. None of them is spelled as NO_FEATURE."""
    return tuple(_choice(column.name, NO_FEATURE) for column in table.columns if roles.is_numeric(column))


def class_names(table: Table, label: str) -> tuple[str, ...]:
    """The sorted classes, none spelled as REST. Empty for an unknown column or one with too many values."""
    column = find(table, label) if label.strip() else table.columns[-1]
    classes = classes_of(column) if column else None
    return tuple(_choice(name, REST) for name in classes.names) if classes else ()


def features_setting(names: list[str]) -> str:
    return _choice(join_names(names), ALL)


def resolve(table: Table, columns: Columns) -> Columns:
    """`columns` with every default filled in and every name spelled as the pickers spell it."""
    table = table.read_with(columns.decimal)
    selection = select(table, columns)
    resolved = _with_features(table, columns, selection.features)
    if (contest := selection.contest) is None:
        return replace(resolved, target=selection.answer.name)
    negative, positive = (_choice(name, REST) for name in contest.names)
    against = REST if contest.negative is None else negative
    return replace(resolved, label=selection.answer.name, positive=positive, negative=against)


def suggest(table: Table, columns: Columns) -> Columns:
    """Values for the pickers: the choices that fit this table, and a good guess for the others.

    Never raises. A field stays "" only where it does not apply, or the table has nothing to offer for it.
    """
    table = table.read_with(columns.decimal)
    target, label = find(table, columns.target), find(table, columns.label)
    if not (target or label or columns.positive):
        target = guesses.likely_target(table)
    answer = target or label or guesses.likely_label(table)
    suggested = _suggest_features(table, columns, answer)
    if target:
        return replace(suggested, target=target.name)
    positive, negative = _suggest_classes(answer, columns)
    return replace(suggested, label=answer.name, positive=positive, negative=negative)


def _suggest_features(table: Table, columns: Columns, answer: Column) -> Columns:
    features, _ = with_marks(table, columns)
    found = [find(table, name) for name in feature_list(table, features, columns)]
    if not features:
        usable = [c if c and c is not answer and roles.is_numeric(c) else None for c in found]
        wanted = [None if column in usable[:at] else column for at, column in enumerate(usable)]
        pair = fill_features(table, answer, wanted)
        # A table of nothing but text has features too.
        return _with_features(table, columns if pair else replace(columns, features=ALL), pair)
    chosen = [column for column in dict.fromkeys(found) if column and column is not answer]
    if chosen or wants_all(table, features):
        return _with_features(table, columns, chosen)
    return _suggest_features(table, replace(columns, features=""), answer)


def _suggest_classes(label: Column, columns: Columns) -> tuple[str, str]:
    classes = classes_of(label)
    if not classes or len(classes.names) < 2:
        return "", ""
    positive, rest = classes.find(columns.positive), wants_rest(classes, columns)
    negative = None if rest else classes.find(columns.negative)
    rest = rest or (positive is not None and not columns.negative.strip())
    common = guesses.commonest(classes)
    if positive is None and negative is None:
        marked = classes.find(label.mark.positive) if label.mark else None
        positive = guesses.likely_positive(classes, common[:2]) if marked is None else marked
    if positive is None:
        positive = next(code for code in common if code != negative)
    if negative is None or negative == positive:
        negative = next(code for code in common if code != positive)
    names = [_choice(name, REST) for name in classes.names]
    return names[positive], REST if rest and len(names) > 2 else names[negative]


def _with_features(table: Table, columns: Columns, chosen: list[Column]) -> Columns:
    """Only the features, in the settings that `columns` uses for them, and the decimal mark."""
    features, _ = with_marks(table, columns)
    names = [column.name for column in chosen]
    if features:
        features = ALL if wants_all(table, features) else features_setting(names)
        return Columns(features=features, decimal=columns.decimal)
    x1, x2, *_ = (*(_choice(name, NO_FEATURE) for name in names), "", "")
    return Columns(x1, x2 or NO_FEATURE, decimal=columns.decimal)


def _choice(name: str, reserved: str) -> str:
    return name.capitalize() if name == reserved else name
