"""What a link cannot hold, kept in the visitor's own browser tab so that it outlasts a reload and a restart."""

import secrets
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st

from playground import player
from playground.common.cache import MEGABYTE
from playground.ui.visitor.state import current

# Browsers give a tab about five million characters, and base 64 takes four for every three bytes.
ROOM = 3 * MEGABYTE
# Silence means that nothing is kept. A quick click can take the question off the page, so it is put more than once.
ASKINGS = 3
STATE, COMPONENT = "storage-state", "storage-component"

_component = st.components.v2.component("tab_storage", js=player.source("hosts/tab_storage.js"), isolate_styles=False)


class Kept(NamedTuple):
    """`content` is empty if there was no room for it."""

    name: str
    content: bytes


@dataclass
class _Storage:
    wanted: set[str] = field(default_factory=set)
    asked: Counter[str] = field(default_factory=Counter)
    found: dict[str, Kept] = field(default_factory=dict)
    # What the browser has yet to confirm. An empty text removes a slot.
    unsaved: dict[str, str] = field(default_factory=dict)
    # The bytes in each slot that this session has read or written.
    sizes: dict[str, int] = field(default_factory=dict)
    # Changes with `unsaved` and with the session, so that a late answer confirms nothing newer.
    turn: str = field(default_factory=secrets.token_hex)
    has_news: bool = False


def _storage() -> _Storage:
    if STATE not in st.session_state:
        st.session_state[STATE] = _Storage()
    storage: _Storage = st.session_state[STATE]
    return storage


def recall(slot: str) -> Kept | None:
    """Ask for what an earlier session left. If there is any, the page runs again, and this returns it once."""
    storage = _storage()
    if slot not in storage.sizes and storage.asked[slot] < ASKINGS:
        storage.wanted.add(slot)
    return storage.found.pop(slot, None)


def keep(slot: str, content: bytes, name: str = "") -> None:
    others = sum(size for other, size in _storage().sizes.items() if other != slot)
    if others + len(content) > ROOM:
        current().messages.append(
            f"A reload will lose your {slot}: this browser tab keeps {ROOM // MEGABYTE} MB in all."
        )
        content = b""
    _write(slot, f"{b64encode(content).decode()} {name}", len(content))


def forget(*slots: str) -> None:
    for slot in slots:
        _write(slot, "", 0)


def is_kept(slot: str) -> bool:
    return bool(_storage().sizes.get(slot))


def _write(slot: str, text: str, size: int) -> None:
    storage = _storage()
    storage.unsaved[slot], storage.sizes[slot], storage.turn = text, size, secrets.token_hex()
    storage.found.pop(slot, None)


def exchange(messages: Sequence[str]) -> None:
    """End a page, which shows `messages`, by talking to the browser. Most runs have nothing to say."""
    storage = _storage()
    wanted, storage.wanted, storage.has_news = sorted(storage.wanted), set(), False
    storage.asked.update(wanted)
    if wanted or storage.unsaved:
        with st.container(key="tab_storage"):
            _exchange(wanted, messages)


@st.fragment
def _exchange(wanted: Sequence[str], messages: Sequence[str]) -> None:
    """A fragment, so that the browser's confirmation does not build the page again."""
    storage, visitor = _storage(), current()
    if storage.has_news:
        # The visitor has had no time to read these.
        visitor.messages, visitor.widget_used = [*messages, *visitor.messages], True
        st.rerun()
    data = {"turn": storage.turn, "wanted": [slot for slot in wanted if slot not in storage.sizes]}
    _component(key=COMPONENT, data=data | {"unsaved": storage.unsaved}, on_answer_change=_take_answer)


def _take_answer() -> None:
    storage = _storage()
    answer: dict[str, Any] = st.session_state[COMPONENT].get("answer") or {}
    for slot, text in answer.get("found", {}).items():
        encoded, _, name = text.partition(" ")
        # A damaged copy counts as none.
        with suppress(ValueError):
            if slot not in storage.sizes:
                storage.found[slot] = kept = Kept(name, b64decode(encoded, validate=True))
                storage.sizes[slot], storage.has_news = len(kept.content), True
    if answer.get("turn") == storage.turn:
        storage.unsaved = {}
        for slot in answer["refused"]:
            storage.sizes[slot], storage.has_news = 0, True
            current().messages.append(
                f"A reload will lose your {slot}: this browser's storage is full or switched off."
            )
