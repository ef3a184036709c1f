"""The latest drawing that the address bar does not hold, kept in the visitor's browser tab."""

from contextlib import suppress

import streamlit as st

from playground.common.errors import InputError
from playground.settings.defaults import pinned
from playground.settings.links import parse_value
from playground.ui.visitor import tab_storage
from playground.ui.visitor.drawings import KEPT, digest_of
from playground.ui.visitor.state import Visitor

OWN, OF_TABLE, SAVED = "drawing", "edited table", "saved-drawing"
ELSEWHERE = "These points are kept in the browser tab where they were drawn. To pass them on, press Share there."


def keep_drawing(visitor: Visitor) -> None:
    hidden, s = visitor.hidden_drawings, visitor.settings
    if hidden.awaited and s.data == "drawn" and not s.points:
        visitor.messages.append(ELSEWHERE)
        for slot in (OWN, OF_TABLE):
            _recall(visitor, slot)
        return
    hidden.awaited = ""
    if s.points and (digest := visitor.address_of(s).get(KEPT)) not in (None, st.session_state.get(SAVED)):
        tab_storage.keep(OF_TABLE if hidden.is_private(s.points) else OWN, s.points.encode())
        st.session_state[SAVED] = digest


def _recall(visitor: Visitor, slot: str) -> None:
    hidden, kept = visitor.hidden_drawings, tab_storage.recall(slot)
    # A damaged copy counts as none.
    with suppress(InputError):
        points = parse_value("points", kept.content.decode(errors="replace")) if kept else ""
        digest = digest_of(points)
        hidden.private |= {digest} if points and slot == OF_TABLE else set()
        hidden.points[digest] = points
        if digest == hidden.awaited:
            visitor.pages[visitor.route], hidden.awaited = pinned(visitor.settings, points=points), ""
            visitor.messages = [message for message in visitor.messages if message != ELSEWHERE]
