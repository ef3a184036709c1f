"""After a change that kept the user's own values: a word about that, and a button for the suited ones."""

from typing import Any

import streamlit as st

from playground.settings.table import TABLE
from playground.ui import text
from playground.ui.visitor import Visitor, action, current
from playground.wording import number

SYMBOLS = {"eta": "η", "lam": "λ", "gamma": "γ"}
NOUNS = {"runs": "runs", "start": "start", "steps": "number of steps"}


def show_offer(visitor: Visitor) -> None:
    offer, remark = visitor.own.offer, visitor.own.remark
    if not (visitor.settings.hints and (offer or remark)):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="offer"):
        kept = f"Kept your {' and '.join(SYMBOLS.get(key) or NOUNS.get(key, key) for key in offer)}." if offer else ""
        text.note(f"{remark} {kept}".strip())
        if offer:
            suited = ", ".join(_named(key, value) for key, value in offer.items())
            st.button(f"Use what suits this: {suited}", key="accept-offer", on_click=_accept)


def _named(key: str, value: Any) -> str:
    if key in SYMBOLS:
        return f"{SYMBOLS[key]} = {number(value)}"
    written = TABLE[key].kind.format(value)
    return {"runs": "four new runs", "start": f"start at ({written})", "steps": f"{written} steps"}.get(key, written)


@action
def _accept() -> None:
    visitor = current()
    visitor.pages[visitor.route] = visitor.own.accept_offer(visitor.settings)
