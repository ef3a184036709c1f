"""With every folded section open, a seeded walk through the controls never ends in a traceback."""

import os
import random

import pytest
import streamlit as st

from playground.settings.kinds import Choice
from playground.settings.table import TABLE
from tests.ui.test_pages import opened

MOVES = int(os.environ.get("WALK_MOVES", "12"))


@pytest.fixture(autouse=True)
def _open_folds(monkeypatch):
    expander = st.expander
    monkeypatch.setattr(st, "expander", lambda title, **options: expander(title, **options | {"expanded": True}))


def moves(app):
    """Each menu, row of buttons and switch of a setting, with the values that it offers."""
    for widget in [*app.selectbox, *app.button_group]:
        key = (widget.key or "").rpartition("-")[2]
        if key in TABLE and type(TABLE[key].kind) is Choice and key != "start":
            yield widget, list(TABLE[key].kind.options)
    for widget in app.toggle:
        if "classroom" not in widget.key:
            yield widget, [not widget.value]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("script", ["app.py", "pages/surfaces.py", "pages/compare.py"])
def test_a_walk_through_the_controls(script, seed):
    rng, app = random.Random(seed), opened(steps="10", n="30").switch_page(script).run()
    assert "setting-steps" in [widget.key for widget in app.select_slider]
    taken = []
    for _ in range(MOVES):
        assert not app.exception, taken
        widget, values = rng.choice(list(moves(app)))
        taken.append((widget.key, rng.choice(values)))
        widget.set_value(taken[-1][1]).run()
    assert not app.exception, taken
