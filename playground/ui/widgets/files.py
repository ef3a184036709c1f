"""Bringing a table, a test file or a saved experiment in."""

import threading
from dataclasses import asdict
from weakref import WeakKeyDictionary

import streamlit as st

from playground.common import estimates
from playground.common.cache import MEGABYTE, size_of
from playground.common.errors import InputError, quoted
from playground.data.built_in import BUILT_IN
from playground.data.columns.choices import applicable
from playground.data.columns.names import find, listed
from playground.data.columns.selection import NO_FEATURE, feature_list
from playground.data.reading.tables import Table, read_table, read_test_table
from playground.settings.defaults import AUTO, changed
from playground.settings.table import COLUMN_KEYS, PICTURE_KEYS, Settings, has_target, on_data
from playground.studies.inputs.saving import read_experiment
from playground.studies.inputs.sources import Upload, columns_of
from playground.ui.server.queueing import QueuedRequest
from playground.ui.visitor import kept_drawings, tab_storage
from playground.ui.visitor.state import Visitor, action, current
from playground.ui.widgets import text
from playground.ui.widgets.controls import folded
from playground.ui.widgets.pickers import built_in_pickers, table_pickers

PREVIEW_ROWS = 5
PREVIEW_COLUMNS = 12
ARRIVED = "arrived-table"
TEST_FILE = "test-file"
REMOVALS = "tables-removed"
# Where the browser keeps each kind of file.
SLOTS = TABLE, TEST_TABLE, EXPERIMENT = "table", "test file", "experiment file"
FORMATS = "CSV, TSV, text, .xlsx, ARFF or LIBSVM"
ROOM_FOR_UPLOADS = 80 * MEGABYTE
SMALL_UPLOAD = MEGABYTE // 8
# What was chosen for one table, and means nothing for the next.
NO_COLUMNS = dict.fromkeys((*COLUMN_KEYS, *PICTURE_KEYS, "start", "eta_after"), AUTO)

_held: WeakKeyDictionary[Visitor, int] = WeakKeyDictionary()
_counting = threading.Lock()


def file_controls(visitor: Visitor) -> None:
    """For replacing a table. The first is asked for where the picture will be, which a phone shows too."""
    if visitor.settings.data == "file" and visitor.upload is not None:
        table_inputs()
        kept = tab_storage.is_kept(TABLE) or tab_storage.is_kept(EXPERIMENT)
        st.caption("This browser tab keeps a copy of your table." if kept else "A reload will lose this table.")
        st.button("Back to your own table" if visitor.table_aside else "Remove this table", on_click=_remove_table)


def table_inputs() -> None:
    # Only a new key empties an uploader.
    key = f"table-file-{st.session_state.get(REMOVALS, 0)}"
    st.file_uploader(FORMATS, key=key, on_change=_receive, args=(key,))
    with st.expander("Or paste a table"):
        st.text_area("Rows, with the label last", key="table-text", on_change=_receive, args=("table-text",))


@action
def _receive(widget: str) -> None:
    """Reading waits for the page, where it can show progress."""
    if value := st.session_state[widget]:
        pasted = isinstance(value, str)
        content = (value.encode(errors="replace"), "") if pasted else (value.getvalue(), value.name)
        st.session_state[ARRIVED] = [(TEST_TABLE if widget == TEST_FILE else TABLE, *content, True)]


def read_arrivals(visitor: Visitor) -> None:
    """Read a table that has just arrived or come back, and settle the choice of columns for the one in hand."""
    s = visitor.settings
    if on_data(s) and s.data == "file" and visitor.upload is None and not st.session_state.get(ARRIVED):
        st.session_state[ARRIVED] = [
            (slot, kept.content, kept.name, False) for slot in SLOTS if (kept := tab_storage.recall(slot))
        ]
    # Each stays on the list until it is read, because a rerun may cut the reading short.
    while arrived := st.session_state.get(ARRIVED):
        try:
            _take(visitor, *arrived[0])
        except InputError as error:
            visitor.table_faults = [str(error) + " The earlier table is still in use." * (visitor.upload is not None)]
        del arrived[0]
    s = visitor.settings
    if s.data == "file":
        visitor.messages += visitor.table_faults
        if isinstance(visitor.upload, Table) and s.pending and (absent := _absent(visitor.upload, s)):
            visitor.messages.append(f"This table has no {absent}, so another was chosen.")
            visitor.change({"start": AUTO, **asdict(applicable(visitor.upload, columns_of(s)))})


def _take(visitor: Visitor, slot: str, content: bytes, name: str, is_new: bool) -> None:
    if not (content or is_new):
        named = f"{slot} {quoted(name)}" if name else slot
        visitor.messages.append(f"Your {named} was too large for this browser tab to keep. Add it again.")
        return
    if slot == EXPERIMENT:
        _take_dataset(visitor, read_experiment(content)[2], len(content))
        return
    estimates.reading_table(content).begin()
    if slot == TEST_TABLE:
        _take_test_table(visitor, content, name)
    else:
        table = read_table(content, name)
        # A link to other data waits for that data.
        if is_new or tab_storage.is_kept(EXPERIMENT) or not _absent(table, visitor.settings):
            _take_table(visitor, table, len(content), is_new)
    if is_new:
        _keep(slot, content, name)
    if is_new and slot == TEST_TABLE:
        visitor.data_changed()


def _keep(slot: str, content: bytes, name: str) -> None:
    if slot == TABLE:
        tab_storage.forget(*SLOTS)
    tab_storage.keep(slot, content, name)


def _absent(table: Table, s: Settings) -> str:
    """The columns, or else the classes, that the settings name and the table lacks."""
    asked = [*feature_list(table, s.features.strip(), columns_of(s)), s.label, s.target]
    if columns := [name for name in asked if name.strip() and name != NO_FEATURE and not find(table, name)]:
        return f"column {listed(columns)}"
    kept = applicable(table, columns_of(s))
    classes = [name for name in (s.positive, s.negative) if name not in ("", kept.positive, kept.negative)]
    return f"class {listed(classes)}" if classes else ""


def _take_table(visitor: Visitor, table: Table, file_size: int, is_new: bool) -> None:
    _hold(visitor, table, file_size)
    earlier, s = visitor.upload, visitor.settings
    if isinstance(earlier, Table) and earlier.test:
        visitor.messages.append("The test file went with the earlier table. To use it with this one, add it again.")
    visitor.upload, visitor.table_aside, visitor.table_faults = table, None, []
    if not is_new:
        return
    # The first table may be the one that a link's columns are waiting for; any other starts afresh.
    if earlier or not (s.label or s.target or s.features or s.x1):
        _forget_columns(visitor)
    else:
        visitor.pages[visitor.route] = changed(s, dict.fromkeys(s.auto, AUTO))
    visitor.data_changed(has_target(s))
    visitor.restart()


def _forget_columns(visitor: Visitor) -> None:
    visitor.data_choices.pop("file", None)
    for route, s in visitor.pages.items():
        if s.data == "file":
            visitor.pages[route] = changed(s, NO_COLUMNS)
            visitor.page_edits.pop(route, None)


def _take_test_table(visitor: Visitor, content: bytes, name: str) -> None:
    if isinstance(visitor.upload, Table):
        table = visitor.upload.with_test(read_test_table(content, name))
        _hold(visitor, table, len(content))
        visitor.upload, visitor.table_faults = table, []


def _take_dataset(visitor: Visitor, dataset: Upload, file_size: int) -> None:
    aside = visitor.upload if isinstance(visitor.upload, Table) else visitor.table_aside
    _hold(visitor, dataset, file_size + size_of(aside))
    visitor.table_aside = aside
    visitor.upload, visitor.table_faults = dataset, []


@action
def _remove_table() -> None:
    visitor = current()
    visitor.upload, visitor.table_aside, visitor.table_faults = visitor.table_aside, None, []
    _hold(visitor, visitor.upload, 0)
    tab_storage.forget(*([EXPERIMENT] if visitor.upload else [*SLOTS, kept_drawings.OF_TABLE]))
    visitor.last_shown.clear()
    # Or the address would go on naming its columns, and the next table would be searched for them.
    _forget_columns(visitor)
    st.session_state["table-text"] = ""
    st.session_state[REMOVALS] = st.session_state.get(REMOVALS, 0) + 1


def _hold(visitor: Visitor, upload: Upload, file_size: int) -> None:
    """Count an upload against the server's room for them, which a visitor gives back on leaving."""
    size = size_of(upload) + file_size
    with _counting:
        others = sum(held for holder, held in _held.items() if holder is not visitor)
        if size > SMALL_UPLOAD and others + size > ROOM_FOR_UPLOADS * QueuedRequest().budget():
            raise InputError("The server has no room for another large file now. Try fewer rows, or again later.")
        _held[visitor] = size


def column_pickers(visitor: Visitor) -> None:
    s, table = visitor.settings, visitor.upload
    if s.data in BUILT_IN:
        built_in_pickers(s)
    elif s.data == "file" and isinstance(table, Table):
        with st.expander("Columns" if s.target else "Columns and classes", expanded=True):
            table_pickers(s, table)
        _test_file_controls(table)


def _test_file_controls(table: Table) -> None:
    if table.test:
        st.button(f"Remove the test file ({table.test.rows:,} rows)", on_click=_remove_test_table)
    elif section := folded("Test on a separate file"):
        section.file_uploader("A table with the same columns", key=TEST_FILE, on_change=_receive, args=(TEST_FILE,))


@action
def _remove_test_table() -> None:
    visitor = current()
    if isinstance(visitor.upload, Table):
        visitor.upload = visitor.upload.with_test(None)
        tab_storage.forget(TEST_TABLE)
        visitor.data_changed()


def preview(visitor: Visitor) -> None:
    table = visitor.upload
    if visitor.settings.data == "file" and isinstance(table, Table):
        table = table.read_with(visitor.settings.decimal)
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
            _take_dataset(visitor, dataset, file.size)
            _keep(EXPERIMENT, file.getvalue(), file.name)
        visitor.open(route, query)
        visitor.experiment_route = route
