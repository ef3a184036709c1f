"""Bringing a table or a saved experiment in, and choosing a table's columns."""

from dataclasses import asdict, replace

import streamlit as st

from playground import work
from playground.data.columns import NO_FEATURE, REST, Columns, class_names, feature_names, suggest
from playground.data.tables import Table, read_table
from playground.export.experiment import read_experiment
from playground.runs.sources import columns_of
from playground.ui import text
from playground.ui.controls import Controls, folded
from playground.ui.visit import Visit, action, current

PREVIEW_ROWS = 5
PREVIEW_COLUMNS = 12
SECONDS_A_BYTE = 5e-7
ARRIVED = "arrived-table"


def file_controls(visit: Visit) -> None:
    if visit.settings.data != "file":
        return
    st.file_uploader("CSV, TSV, text or .xlsx", key="table-file", on_change=_receive, args=("table-file",))
    with st.expander("Or paste a table"):
        st.text_area("Rows, with the label last", key="table-text", on_change=_receive, args=("table-text",))
    if isinstance(visit.upload, Table):
        _pickers(visit, visit.upload)


@action
def _receive(widget: str) -> None:
    """Reading waits for the page, where it can show progress."""
    if value := st.session_state[widget]:
        pasted = isinstance(value, str)
        st.session_state[ARRIVED] = (value.encode(errors="replace"), "") if pasted else (value.getvalue(), value.name)


def read_arrivals(visit: Visit) -> None:
    """Read a table that has just arrived, and settle the choice of columns for the one in hand."""
    s = visit.settings
    if ARRIVED in st.session_state:
        content, name = st.session_state[ARRIVED]
        with visit.reporting(), work.job("Reading the table", len(content) * SECONDS_A_BYTE):
            table = read_table(content, name)
            # The first table may be the one that a link's columns are waiting for; a later one starts afresh.
            s = s if visit.upload is None else replace(s, **asdict(Columns()))
            s = s if s.x1 or isinstance(s.start, str) else replace(s, start="zero")
            visit.upload = table
        del st.session_state[ARRIVED]
    if s.data == "file" and isinstance(visit.upload, Table):
        visit.pages[visit.route] = replace(s, **asdict(suggest(visit.upload, columns_of(s))))


def _pickers(visit: Visit, table: Table) -> None:
    s = visit.settings

    def pick(values: dict[str, str]) -> None:
        fresh = {"positive": "", "negative": ""} if "label" in values else {}
        # Picking what the partner holds swaps the two.
        for one, other in (("x1", "x2"), ("x2", "x1"), ("positive", "negative"), ("negative", "positive")):
            if values.get(one) == getattr(s, other):
                fresh[other] = "" if getattr(s, one) in (NO_FEATURE, REST) else getattr(s, one)
        current().change(fresh | values)

    controls = Controls(s, lambda values: pick(dict(values)))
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


def preview(visit: Visit) -> None:
    table = visit.upload
    if visit.settings.data == "file" and isinstance(table, Table):
        columns = dict(list(table.preview(PREVIEW_ROWS).items())[:PREVIEW_COLUMNS])
        text.table(columns, f"What was read: {table.rows:,} rows and {len(table.names):,} columns, beginning")


def experiment_opener() -> None:
    if section := folded("Open a saved experiment"):
        section.file_uploader("An experiment file from Share", key="experiment-file", on_change=_open_experiment)


@action
def _open_experiment() -> None:
    if file := st.session_state["experiment-file"]:
        visit = current()
        route, query, dataset = read_experiment(file.getvalue())
        visit.open(route, query)
        visit.upload = visit.upload if dataset is None else dataset
        visit.destination = route
