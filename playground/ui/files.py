"""Bringing a table or a saved experiment in, and choosing a table's columns."""

import threading
from collections.abc import Mapping
from dataclasses import asdict, replace
from weakref import WeakKeyDictionary

import streamlit as st

from playground import estimates
from playground.cache import MEGABYTE, size_of
from playground.data.columns import NO_FEATURE, REST, Columns, class_names, feature_names, resolve, suggest
from playground.data.tables import Table, read_table
from playground.errors import InputError, quoted
from playground.export.experiment import read_experiment
from playground.runs.sources import Upload, columns_of
from playground.settings.table import Settings
from playground.ui import text
from playground.ui.controls import Controls, folded
from playground.ui.queueing import QueuedRequest
from playground.ui.visitor import Visitor, action, current

PREVIEW_ROWS = 5
PREVIEW_COLUMNS = 12
ARRIVED = "arrived-table"
ROOM_FOR_UPLOADS = 80 * MEGABYTE
SMALL_UPLOAD = MEGABYTE // 8

_held: WeakKeyDictionary[Visitor, int] = WeakKeyDictionary()
_counting = threading.Lock()


def file_controls(visitor: Visitor) -> None:
    """For replacing a table. The first is asked for where the picture will be, which a phone shows too."""
    if visitor.settings.data == "file" and visitor.upload is not None:
        table_inputs()


def table_inputs() -> None:
    st.file_uploader("CSV, TSV, text or .xlsx", key="table-file", on_change=_receive, args=("table-file",))
    with st.expander("Or paste a table"):
        st.text_area("Rows, with the label last", key="table-text", on_change=_receive, args=("table-text",))


@action
def _receive(widget: str) -> None:
    """Reading waits for the page, where it can show progress."""
    if value := st.session_state[widget]:
        pasted = isinstance(value, str)
        st.session_state[ARRIVED] = (value.encode(errors="replace"), "") if pasted else (value.getvalue(), value.name)


def read_arrivals(visitor: Visitor) -> None:
    """Read a table that has just arrived, and settle the choice of columns for the one in hand."""
    if ARRIVED in st.session_state:
        try:
            _take_table(visitor, *st.session_state[ARRIVED])
        except InputError as error:
            visitor.table_faults = [str(error) + " The earlier table is still in use." * (visitor.upload is not None)]
        del st.session_state[ARRIVED]
    s = visitor.settings
    if s.data == "file":
        visitor.messages += visitor.table_faults
        if isinstance(visitor.upload, Table):
            visitor.pages[visitor.route] = replace(s, **asdict(suggest(visitor.upload, columns_of(s))))


def _take_table(visitor: Visitor, content: bytes, name: str) -> None:
    estimates.reading_table(len(content)).begin()
    table = read_table(content, name)
    _hold(visitor, table, len(content))
    # The first table may be the one that a link's columns are waiting for; a later one starts afresh.
    s = visitor.settings if visitor.upload is None else replace(visitor.settings, **asdict(Columns()))
    visitor.pages[visitor.route] = s if s.x1 or isinstance(s.start, str) else replace(s, start="zero")
    known = {column.casefold() for column in (*table.names, NO_FEATURE, "")}
    absent = [column for column in (s.x1, s.x2, s.label) if column.strip().casefold() not in known]
    visitor.messages += [f"This table has no column {quoted(column)}, so another was chosen." for column in absent]
    visitor.upload, visitor.table_faults = table, []
    try:
        resolve(table, columns_of(s))
    except InputError:
        guess = suggest(table, columns_of(s))
        if guess.label and not absent:
            classes = f"{quoted(guess.positive)} against {quoted(guess.negative)} in {quoted(guess.label)}"
            visitor.messages.append(f"The table leaves a choice open. The guess is {classes}; check it in the sidebar.")


def _hold(visitor: Visitor, upload: Upload, file_size: int) -> None:
    """Count an upload against the server's room for them, which a visitor gives back on leaving."""
    size = size_of(upload) + file_size
    with _counting:
        others = sum(held for holder, held in _held.items() if holder is not visitor)
        if size > SMALL_UPLOAD and others + size > ROOM_FOR_UPLOADS * QueuedRequest().budget():
            raise InputError("The server has no room for another large file now. Try fewer rows, or again later.")
        _held[visitor] = size


def column_pickers(visitor: Visitor) -> None:
    if visitor.settings.data == "file" and isinstance(visitor.upload, Table):
        with st.expander("Columns and classes", expanded=True):
            _pickers(visitor.settings, visitor.upload)


def _pickers(s: Settings, table: Table) -> None:
    def pick(values: Mapping[str, str]) -> None:
        fresh = {"positive": "", "negative": ""} if "label" in values else {}
        # Picking what the partner holds swaps the two.
        for one, other in (("x1", "x2"), ("x2", "x1"), ("positive", "negative"), ("negative", "positive")):
            if values.get(one) == getattr(s, other):
                fresh[other] = "" if getattr(s, one) in (NO_FEATURE, REST) else getattr(s, one)
        current().change({**fresh, **values})

    controls = Controls(s, pick)
    features = [name for name in feature_names(table) if name != s.label]
    classes = class_names(table, s.label)
    for key, names, extra in (
        ("label", table.names, {}),
        ("x1", features, {}),
        ("x2", features, {NO_FEATURE: "(one feature only)"}),
        ("positive", classes, {}),
        ("negative", classes, {REST: "(all the others)"} if len(classes) > 2 else {}),
    ):
        options = {name: name for name in names} | extra
        if getattr(s, key) in options:
            controls.choose(key, options)


def preview(visitor: Visitor) -> None:
    table = visitor.upload
    if visitor.settings.data == "file" and isinstance(table, Table):
        columns = dict(list(table.preview(PREVIEW_ROWS).items())[:PREVIEW_COLUMNS])
        text.table(columns, f"What was read: {table.rows:,} rows and {len(table.names):,} columns, beginning")


def experiment_opener() -> None:
    if section := folded("Open a saved experiment"):
        section.file_uploader("An experiment file from Share", key="experiment-file", on_change=_open_experiment)


@action
def _open_experiment() -> None:
    if file := st.session_state["experiment-file"]:
        visitor = current()
        route, query, dataset = read_experiment(file.getvalue())
        if dataset is not None:
            _hold(visitor, dataset, file.size)
            visitor.upload, visitor.table_faults = dataset, []
        visitor.open(route, query)
        visitor.experiment_route = route
