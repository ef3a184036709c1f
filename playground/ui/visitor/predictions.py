"""A student's predictions, kept in their browser tab."""

import json
from contextlib import suppress

import streamlit as st

from playground.lessons import all_lessons
from playground.ui.visitor import tab_storage
from playground.ui.visitor.state import Visitor

SLOT, SAVED = "predictions", "saved-predictions"


def keep_predictions(visitor: Visitor) -> None:
    """They are kept by their words, because a restart may bring a release that orders the options differently."""
    if kept := tab_storage.recall(SLOT):
        visitor.predictions = read_predictions(kept.content) | visitor.predictions
        st.session_state[SAVED] = dict(visitor.predictions)
    if visitor.predictions != st.session_state.get(SAVED, {}):
        said = [(*place, _options(*place)[chosen]) for place, chosen in visitor.predictions.items()]
        tab_storage.keep(SLOT, json.dumps(said).encode())
        st.session_state[SAVED] = dict(visitor.predictions)


def read_predictions(content: bytes) -> dict[tuple[int, int], int]:
    """Those that still answer a question."""
    predictions = {}
    with suppress(ValueError, TypeError):
        for lesson, screen, words in json.loads(content):
            with suppress(LookupError, ValueError):
                predictions[lesson, screen] = _options(lesson, screen).index(words)
    return predictions


def _options(lesson: int, screen: int) -> list[str]:
    return list(all_lessons()[lesson].screens[screen - 1].options)
