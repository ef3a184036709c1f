"""One visitor's state, kept in step with the address bar."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, ParamSpec

import streamlit as st

from playground.errors import InputError
from playground.lessons import lesson_settings
from playground.runs.sources import Upload
from playground.scenes.pages import with_runs
from playground.settings.defaults import RACE_SURFACE, page_defaults, without_viewing
from playground.settings.edits import edited
from playground.settings.examples import OPENING
from playground.settings.links import LONGEST_LINK, query_of, read_query, write_query
from playground.settings.table import Settings
from playground.ui.queueing import QueuedRequest, served

P = ParamSpec("P")
# What a link has room for beside its other settings.
LONGEST_POINTS = LONGEST_LINK - 700
# What a file and a drawing each keep while other data is on screen.
OWN_KEYS = ("x1", "x2", "label", "positive", "negative", "view")


@dataclass(eq=False)
class Visitor:
    route: str = ""
    pages: dict[str, Settings] = field(default_factory=dict)
    # Counts, for each page, the times that its player should go back to the start.
    restarts: dict[str, int] = field(default_factory=dict)
    upload: Upload = None
    # What to say about the last table that arrived, until another does.
    table_faults: list[str] = field(default_factory=list)
    own: dict[str, dict[str, Any]] = field(default_factory=dict)
    # The Fit settings that the Compare page last took over.
    fit_copied_to_compare: Settings | None = None
    # The prediction committed to on each (lesson, screen).
    predictions: dict[tuple[int, int], int] = field(default_factory=dict)
    last_shown: dict[str, tuple[Settings, Upload]] = field(default_factory=dict)
    messages: list[str] = field(default_factory=list)
    # The player's position while the Share dialog is open.
    sharing: dict[str, Any] | None = None
    address: dict[str, str] = field(default_factory=dict)
    acted: bool = False
    # The page that an opened experiment belongs to.
    destination: str = ""

    @property
    def settings(self) -> Settings:
        return self.pages[self.route]

    def remember_own(self) -> None:
        self.own[self.settings.data] = {key: getattr(self.settings, key) for key in OWN_KEYS}

    def change(self, values: Mapping[str, Any]) -> None:
        s = self.settings
        if values.get("data", s.data) != s.data:
            self.remember_own()
            blank = {key: getattr(Settings, key) for key in OWN_KEYS}
            values = {**self.own.get(values["data"], blank), **values}
        self.pages[self.route] = edited(s, values)

    def open(self, route: str, query: Mapping[str, str]) -> None:
        """Start a page afresh from a link's query. A bad value is named, and the rest still applies."""
        given, problems = read_query(query)
        if route == "lessons":
            self.pages[route], refused = lesson_settings(given)
            problems += refused
        else:
            self.pages[route] = page_defaults(route, {**self._kept_drawing(route, given), **given, "lesson": 0})
        if route == "compare":
            self.fit_copied_to_compare = _fit_settings(self)
        self.sharing = None
        self.messages += [f"Left out of the link: {problem}" for problem in problems]
        self.restarts[route] = self.restarts.get(route, 0) + 1

    def _kept_drawing(self, route: str, given: Mapping[str, Any]) -> dict[str, str]:
        """An address holds no points while other data shows or when they are too many, so Back must not erase them."""
        points = self.pages[route].points if route in self.pages else ""
        return {"points": points} if given.get("data") != "drawn" or len(points) > LONGEST_POINTS else {}

    def reopen(self, query: Mapping[str, str]) -> None:
        """The same, within the current page: the room's set-up stays."""
        before = self.settings
        self.remember_own()
        self.open(self.route, query)
        self.pages[self.route] = replace(self.settings, classroom=before.classroom)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if str(error) not in self.messages:
                self.messages.append(str(error))


def current() -> Visitor:
    return st.session_state.setdefault("visitor", Visitor())


def action(callback: Callable[P, None]) -> Callable[P, None]:
    """A widget's callback: its refusal becomes a message, and it outranks the address bar, which lags."""

    @wraps(callback)
    def act(*args: P.args, **kwargs: P.kwargs) -> None:
        visitor = current()
        visitor.acted = True
        with visitor.reporting(), served(QueuedRequest()):
            callback(*args, **kwargs)

    return act


@action
def acknowledge() -> None:
    """The callback of a widget that changes no setting."""


def arrive(route: str) -> Visitor:
    visitor, query = current(), st.query_params.to_dict()
    left = visitor.pages.get(visitor.route) if route != visitor.route else None
    visitor.route, visitor.sharing = route, None if left else visitor.sharing
    if query and (left or not (visitor.acted or query == visitor.address)):
        visitor.open(route, query)
    elif route == "compare" and _fit_settings(visitor) != visitor.fit_copied_to_compare:
        visitor.fit_copied_to_compare = _fit_settings(visitor)
        mode = visitor.pages[route].compare if route in visitor.pages else Settings.compare
        visitor.pages[route] = replace(visitor.fit_copied_to_compare, page=route, compare=mode, surface=RACE_SURFACE)
    elif route not in visitor.pages:
        visitor.open(route, query_of(f"?{OPENING}") if route == "fit" else {})
    if left and "classroom" not in query:
        visitor.pages[route] = replace(visitor.settings, classroom=left.classroom)
    return visitor


def write_address(visitor: Visitor) -> None:
    s = visitor.settings
    # The page itself reports why a race cannot be set up.
    with suppress(InputError):
        s = s if s.lesson else with_runs(s, visitor.upload)
    query = write_query(s)
    if len(query.get("points", "")) > LONGEST_POINTS:
        del query["points"]
        visitor.messages.append("This drawing is too large for the address bar. To keep it, save it from Share.")
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
    visitor.address, visitor.acted = query, False


def _fit_settings(visitor: Visitor) -> Settings:
    opening = page_defaults("fit", read_query(query_of(f"?{OPENING}"))[0])
    return without_viewing(visitor.pages.get("fit", opening))
