"""The experiment file: a link's settings and, where the data came from a file, its points."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from playground import estimates
from playground.data import points
from playground.data.dataset import MAX_ROWS, Dataset
from playground.data.tables import MAX_BYTES
from playground.errors import InputError
from playground.settings.links import ROUTES, VERSION, route_of, write_query
from playground.settings.table import Settings

FORMAT = "descent-playground"


def write_experiment(s: Settings, dataset: Dataset | None) -> bytes:
    content: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "page": route_of(s),
        "settings": write_query(s),
    }
    if dataset is not None:
        # No row is marked as a test row: the settings choose those again.
        rows = points.to_rows(dataset, np.zeros(len(dataset.y), dtype=bool))
        content["data"] = {"features": dataset.features, "classes": dataset.classes, "rows": rows.tolist()}
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()


def read_experiment(content: bytes) -> tuple[str, dict[str, str], Dataset | None]:
    """The page, its settings as a link's query, and the data."""
    if len(content) > MAX_BYTES:
        raise InputError(f"An experiment file is at most {MAX_BYTES >> 20} MB.")
    try:
        # Parsed, a list or a number takes many times the bytes of its text.
        if content.count(b"[") + content.count(b"{") > 2 * MAX_ROWS or content.count(b",") > 4 * MAX_ROWS:
            raise InputError(f"An experiment file holds at most {MAX_ROWS:,} points.")
        estimates.reading_experiment(len(content)).begin()
        saved = json.loads(content)
        if saved["format"] != FORMAT or saved["page"] not in ROUTES:
            raise ValueError
        version, query = saved["version"], {_text(key): _text(value) for key, value in saved["settings"].items()}
        if version != VERSION:
            raise InputError(f"This experiment needs a newer release: this one reads format version {VERSION}.")
        return saved["page"], query, _dataset(saved["data"]) if "data" in saved else None
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError):
        raise InputError("This is not an experiment file that Share wrote, or it is damaged.") from None


def _text(value: object) -> str:
    """JSON can spell half a character, which could not be written to a link or a file again."""
    return str(value).encode().decode()


def _dataset(data: dict[str, Any]) -> Dataset:
    rows = points.check_rows(np.array(data["rows"], dtype=float), MAX_ROWS)
    features = tuple(_text(name)[:200] for name in data["features"])
    negative, positive = (_text(name)[:200] for name in data["classes"])
    if len(features) != rows.shape[1] - 1:
        raise ValueError
    return replace(points.from_rows(rows, features, (negative, positive)), held_out=None)
