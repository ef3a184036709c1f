"""The data and the trajectory as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from playground.common.arrays import Array, Mask
from playground.common.errors import InputError
from playground.data.columns.assembly import to_dataset
from playground.data.columns.roles import SET_COLUMN, TEST, TRAINING
from playground.data.columns.selection import Columns
from playground.data.dataset import Dataset
from playground.data.reading.cells import is_word, number_text, tidy
from playground.data.reading.tables import table_of
from playground.data.reading.tags import Tag
from playground.maths.models.problem import FitProblem
from playground.studies.measures import measure
from playground.studies.single import FitRun, Run

PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# Where a spreadsheet would start a formula. In many countries it splits cells at semicolons.
FORMULA_START = re.compile(r'(^|;)(?=[ "]*[=+\-@＝＋－＠])')


def data_csv(dataset: Dataset, held_out: Mask, label: str = "label") -> str:
    """The features, which set each row is in if some are held out, and last the class or the target."""
    names = list(map(inert_cell, dataset.classes))
    columns: list[tuple[str, Iterable[str]]]
    columns = [(name, map(number_text, values)) for name, values in zip(dataset.features, dataset.x.T, strict=True)]
    if held_out.any():
        columns.append((SET_COLUMN, (TEST if test else TRAINING for test in held_out)))
    if dataset.target:
        return _csv([*columns, (Tag("").heading(dataset.target), map(number_text, dataset.y))])
    labels, tag = [names[int(y)] for y in dataset.y], Tag(None if dataset.has_many_classes else names[1])
    heading = label if _is_read_as_it_is(dataset, label, labels) else tag.heading(label)
    return _csv([*columns, (heading, labels)])


def _is_read_as_it_is(dataset: Dataset, label: str, labels: list[str]) -> bool:
    """Whether the defaults would choose these features and this positive class."""
    if len(dataset.features) > 2 or len({*dataset.features, label}) <= len(dataset.features):
        return False
    try:
        table = table_of({**dict(zip(dataset.features, dataset.x.T, strict=True)), label: labels})
        read = to_dataset(table, Columns())
    except InputError:
        return False
    return not read.target and np.array_equal(read.x, dataset.x) and np.array_equal(read.y, dataset.y)


def trajectory_csv(run: Run) -> str:
    """A row for each step. Step 0 is the start, which no step size led to."""
    path = run.path
    columns = [
        ("step", np.arange(path.steps + 1.0)),
        ("eta", np.append(np.nan, path.etas[1:])),
        ("loss", path.losses),
        ("gradient norm", path.gradient_norms),
        *(_fit_columns(run) if isinstance(run, FitRun) else zip("xy", path.weights.T, strict=False)),
    ]
    return _csv([(name, map(number_text, values)) for name, values in columns])


def _fit_columns(run: FitRun) -> list[tuple[str, Array]]:
    problem = run.problem
    found = measure(problem, run.path.weights)
    parts = ("training", found.training), ("test", found.test)
    columns = [(f"{part} {found.noun}", values) for part, values in parts if values is not None]
    if problem.named:
        weights = problem.model.reported(run.path.weights).T
        columns += zip(_weight_names(problem, problem.own_units.to_own_units.shape[1]), weights, strict=True)
        if problem.choices.scale and problem.convex:
            # Those above are in the data's own units. These are the ones that the pictures show.
            names = (f"standardised {name}" for name in _weight_names(problem, problem.features.size))
            columns += zip(names, run.path.weights.T, strict=True)
    return columns


def _weight_names(problem: FitProblem, width: int) -> list[str]:
    """In their flat order, for a first layer with `width` inputs."""
    layers, inputs, names = problem.model.layers, list(problem.own_units.names), []
    for depth, (count, size) in enumerate(layers.shapes(width), 1):
        units = [f"unit {depth}.{at + 1}" for at in range(count)]
        if depth == len(layers.units):
            units = list(problem.split.dataset.classes) if count > 1 else ["the score" * (depth > 1)]
        own = ["bias", *(f"weight of {name}" for name in inputs)][-size:]
        names += [f"{name} in {unit}" if unit else name for unit in units for name in own]
        inputs = units
    return names


def _text_cell(text: str) -> str:
    """A leading apostrophe is how spreadsheets mark text."""
    return FORMULA_START.sub(r"\1'", tidy(text))


def inert_cell(name: str) -> str:
    plain = tidy(name).replace("−", "-")
    return plain if PLAIN_NUMBER.fullmatch(plain) else _text_cell(name)


def _heading(name: str) -> str:
    """A name such as 2.5 would be read back as a row of data, and one with # as a remark."""
    cell = _text_cell(name)
    return cell if is_word(cell) and not cell.startswith("#") else f"'{cell}"


def _csv(columns: Sequence[tuple[str, Iterable[str]]]) -> str:
    rows = zip(*(cells for _, cells in columns), strict=True)
    return csv_text(chain([[_heading(name) for name, _ in columns]], rows))


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
