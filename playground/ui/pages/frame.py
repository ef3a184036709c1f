"""What every page shares: menu, messages, progress, classroom mode, the player and Share."""

import gc
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from importlib.resources import files

import streamlit as st

from playground import player
from playground.calls.pages import page_scene
from playground.settings.table import Settings, is_exercise, showable
from playground.ui.pages.stage import HidesOutcome, show_stage
from playground.ui.server.queueing import QueuedRequest, served
from playground.ui.server.uploads import protect_uploads
from playground.ui.visitor import tab_storage
from playground.ui.visitor.kept_drawings import keep_drawing
from playground.ui.visitor.predictions import keep_predictions
from playground.ui.visitor.state import DRAGGED_KEYS, Rerun, Visitor, current, write_address
from playground.ui.widgets import text, thumbnails
from playground.ui.widgets.concerns import show_concerns
from playground.ui.widgets.controls import Controls, marks_on
from playground.ui.widgets.exercise import show_task
from playground.ui.widgets.files import experiment_opener, file_controls, preview, read_arrivals
from playground.ui.widgets.offer import show_offer
from playground.ui.widgets.player import BuildScene, listen_to_player
from playground.ui.widgets.share import share_dialog

SCRIPTS = {
    "fit": "app.py",
    "surfaces": "pages/surfaces.py",
    "compare": "pages/compare.py",
    "lessons": "pages/lessons.py",
    "labs": "pages/labs.py",
    "check": "pages/check.py",
}
APP_STYLE = (files(__package__) / "app.css").read_text(encoding="utf-8")
STYLE = f"<style>{APP_STYLE}{player.source('assets/skeleton.css')}{thumbnails.stylesheet()}</style>"
# Streamlit keeps an emptied sidebar on screen until the next rerun.
NO_SIDEBAR = '<style>[data-testid="stSidebar"], [data-testid="stExpandSidebarButton"] { display: none; }</style>'
LINK_MENDER = f"<script>{player.source('hosts/links.js')}</script>"
# What has been imported lives for ever, so the collector need not stop every visitor to look through it.
gc.freeze()
protect_uploads()
Part = Callable[[Visitor], None]


@dataclass(frozen=True)
class Page:
    """`essentials` names the controls that classroom mode keeps, unless the link names its own.

    A page with a `story` has that beside the player, and its essentials above, in place of a sidebar.
    """

    route: str
    sidebar: Part
    above: Part
    essentials: Callable[[Settings], Sequence[str]]
    story: Part | None = None
    build: BuildScene = page_scene
    hides_outcome: HidesOutcome = lambda visitor: False


def run_page(page: Page) -> None:
    visitor = current()
    visitor.only_in_player, visitor.on_page = frozenset(), set()
    visitor.pages_built += 1
    if visitor.arrive(page.route, st.query_params.to_dict()) is Rerun.EXPERIMENT:
        with served(QueuedRequest()):
            query = visitor.leave_for_experiment()
        st.switch_page(SCRIPTS[visitor.experiment_route], query_params=query)
    st.set_page_config(f"{page.route.title()} · Descent Playground", layout="wide")
    st.html(STYLE + NO_SIDEBAR * bool(visitor.settings.classroom or visitor.settings.show or page.story))
    # Made in one order on every run, so that the player keeps its place and is never rebuilt.
    with st.container(gap=None):
        progress = st.container(key="progress").empty()
        above, messages = st.container(key="above"), st.container(key="messages")
        beside = page.story and not visitor.settings.classroom
        story, main = st.columns([3, 7], gap="medium") if beside else (None, st.container())
        with main, st.container(gap="xsmall"):
            strip, stage, below, post = (st.container(key=name) for name in ("strip", "stage", "below", "post"))
    with served(QueuedRequest(lambda share, task: progress.progress(min(share, 1.0), f"{task}…"))) as request:
        request.queue_up()
        read_arrivals(visitor)
        keep_drawing(visitor)
        visitor.suit()
        if visitor.settings.lesson:
            keep_predictions(visitor)
        write_address(visitor)
        s = visitor.settings
        if s.classroom or s.show or page.story:
            with strip:
                _strip(visitor, page)
        else:
            with st.sidebar:
                _sidebar(visitor, page)
        with above:
            if not (s.classroom or s.show or page.story) and "Mobi" in st.context.headers.get("User-Agent", ""):
                # A phone folds the sidebar away, and the menu with it.
                menu("phone")
            if is_exercise(s):
                show_task(visitor)
            if not s.show and (page.story or not s.classroom):
                page.above(visitor)
            show_concerns(visitor)
        with stage:
            played = show_stage(visitor, page.build, page.hides_outcome)
        with below:
            preview(visitor)
        if story and page.story:
            with story, visitor.reporting():
                page.story(visitor)
        progress.empty()
        is_quick = not request.is_heavy_run
    with messages:
        for message in dict.fromkeys(visitor.messages):
            text.alert(message)
        show_offer(visitor)
    st.html(marks_on(visitor.settings.auto & visitor.on_page))
    shown, visitor.messages = visitor.messages, []
    tab_storage.exchange(shown)
    if played and visitor.share_position is not None:
        share_dialog(replace(s, **visitor.share_position), visitor.upload)
    elif played and is_quick and not (shown or page.story or visitor.offer or visitor.edits.remark):
        visitor.only_in_player = DRAGGED_KEYS - visitor.on_page
    with post:
        _wake_after_restart()
        listen_to_player(visitor)


@st.fragment(run_every=timedelta(days=7))
def _wake_after_restart() -> None:
    """With a timer on it, a page runs again as soon as it reconnects. Else a click would begin the session, unheard."""


def menu(name: str = "main") -> None:
    with st.container(horizontal=True, gap=None, width="content", key=f"menu-{name}"):
        for route, script in SCRIPTS.items():
            st.page_link(script, label=route.title())
        st.html(LINK_MENDER, unsafe_allow_javascript=True)


def _sidebar(visitor: Visitor, page: Page) -> None:
    st.html('<h1 class="app-name">Descent Playground</h1><p class="app-aim">New here? Start with Lessons.</p>')
    menu()
    with visitor.reporting():
        page.sidebar(visitor)
    experiment_opener()
    Controls(visitor.settings).show("classroom")


def _strip(visitor: Visitor, page: Page) -> None:
    """In place of the sidebar: one row, with only the controls that the link asks for."""
    s = visitor.settings
    keys = [key for key in s.show or page.essentials(s) if key in showable(s) and key not in ("points", "ends")]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium", key="controls"):
        if s.classroom:
            with st.popover("Menu"):
                menu()
                Controls(s).show("classroom")
            if page.story:
                # A new key shuts it, so that the pictures are in sight when a prediction has been made.
                with st.popover("Lesson", key=f"story-{len(visitor.predictions)}"), visitor.reporting():
                    page.story(visitor)
        Controls(s, compact=True).show(*keys)
    if "data" in keys:
        file_controls(visitor)
