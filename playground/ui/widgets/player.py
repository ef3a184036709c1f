"""The player as a Streamlit component, and what its tools ask for."""

import json
import struct
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from playground import player
from playground.calls.pages import page_scene
from playground.common.cache import PICTURES
from playground.common.errors import InputError
from playground.data import points
from playground.scenes.scene import Scene
from playground.scenes.wire import encode
from playground.settings.defaults import without_viewing
from playground.settings.links import parse_value
from playground.settings.table import TABLE, Settings, racing
from playground.studies.inputs.sources import Upload, as_drawing, load_dataset
from playground.studies.solving import single_run
from playground.ui.server.assets import assets_url
from playground.ui.server.second_process import SECOND_PROCESS
from playground.ui.visitor.drawings import digest_of
from playground.ui.visitor.state import Visitor, action, current
from playground.ui.widgets.goal import goal_for_player

BuildScene = Callable[[Settings, Upload], Scene]
# Each tool that changes the run, and the setting that it changes.
TOOLS = {"Pick": "start", "Handles": "ends", "Draw": "points"}
# The number of the player's last event, which tells it that a scene is the answer to that and not to an earlier one.
ANSWERED = "player-answered"
STAGE, POST = "stage-fragment", "player-post"

_post = st.components.v2.component("post", js=player.source("hosts/post.js"), isolate_styles=False)
_component = st.components.v2.component("player", js=player.source("hosts/streamlit.js"), isolate_styles=False)


def _cache_key(build: BuildScene, s: Settings, upload: Upload) -> Hashable:
    return build, s, upload and upload.digest


def _encoded(build: BuildScene, s: Settings, upload: Upload) -> bytes:
    """A refusal is remembered too, since it may have come after seconds of work."""

    def attempt() -> bytes | str:
        try:
            return encode(build(s, upload))
        except InputError as error:
            return str(error)

    outcome = PICTURES.get(_cache_key(build, s, upload), attempt)
    if isinstance(outcome, str):
        raise InputError(outcome)
    return outcome


def build_in_second_process(s: Settings) -> None:
    """Leave the page's scene where `show_player` will find it."""
    s = without_viewing(s)
    PICTURES.get(_cache_key(page_scene, s, None), lambda: SECOND_PROCESS.encoded(s))


def show_player(visitor: Visitor, s: Settings, upload: Upload, build: BuildScene, hides_outcome: bool) -> None:
    upload = upload if s.data == "file" else None
    scene = _encoded(build, without_viewing(s), upload)
    is_current = s is visitor.settings
    tools = [tool for tool, key in TOOLS.items() if key in (s.show or s.adjustable or TOOLS.values())]
    # Advice may change any setting, so its button is for a page that shows them all.
    tools += [] if s.show else ["Advice"]
    if not is_current:
        # A start that was refused can be moved again.
        only_start = without_viewing(replace(s, start=visitor.settings.start)) == without_viewing(visitor.settings)
        tools = ["Pick"] if only_start and "Pick" in tools else []
    options = {
        "assets": assets_url(),
        "key": visitor.route,
        "restarts": str(visitor.restarts.get(visitor.route, 0)),
        # A lesson's figure waits for the prediction.
        "step": 0 if s.lesson and s.step is None else s.step,
        "dial": s.dial,
        "speed": s.speed,
        "layout": "classroom" if s.classroom else "lesson" if s.lesson else "page",
        "tools": tools,
        # A link or an export would lack the weights that are being checked.
        "share": is_current and s.page != "check",
        "hideOutcome": hides_outcome,
        "unhurried": bool(s.lesson),
        "controls": s.show or s.adjustable or None,
        "goal": goal_for_player(s, upload),
        "served": True,
        "refused": not is_current,
        "answered": st.session_state.get(ANSWERED),
    }
    header = json.dumps(options).encode()
    _component(key=f"player-{visitor.route}", data=struct.pack("<I", len(header)) + header + scene)
    if is_current:
        visitor.last_shown[visitor.route] = (s, visitor.upload)


def listen_to_player(visitor: Visitor) -> None:
    """Events come through a component outside the player's fragment, since only those can cut a long run short.

    It is the last part to be sent, so a browser that has its number has the whole page.
    """
    _post(key=POST, data={"page": visitor.pages_built}, on_event_change=_on_event)


def _on_event() -> None:
    visitor, event = current(), st.session_state[POST].get("event") or {}
    before, only_in_player = vars(visitor.settings), visitor.only_in_player
    _handle(event)
    changed = {key for key, value in vars(visitor.settings).items() if value != before[key] and key != "auto"}
    only_slid = event.keys() == {"slid", "number", "page"} and event["page"] == visitor.pages_built
    if only_slid and only_in_player and changed <= only_in_player and not visitor.messages:
        visitor.only_in_player = only_in_player
        st.rerun(STAGE)


@action
def _handle(event: dict[str, Any]) -> None:
    visitor = current()
    st.session_state[ANSWERED] = event.get("number")
    if "slid" in event:
        visitor.change(_slid(visitor, event["slid"]))
    if "set" in event:
        visitor.change(_parsed(event["set"]))
    if "share" in event:
        visitor.share_position = _parsed(event["share"])
    if "open" in event:
        visitor.go_to(single_run(visitor.settings, visitor.upload, **_parsed(event["open"])))
    if "rows" in event:
        s = visitor.settings
        rows = points.check_rows(np.array(event["rows"] or np.empty((0, 3)), dtype=float), points.MAX_POINTS)
        view = parse_value("view", ",".join(map(str, event["view"])))
        if s.data != "drawn":
            visitor.make_room_for_drawing()
        visitor.pages[visitor.route] = replace(as_drawing(s, load_dataset(s, visitor.upload), rows, view), step=None)
        if visitor.is_private(s):
            visitor.hidden_drawings.private.add(digest_of(visitor.settings.points))
        visitor.edits.remark = ""
        visitor.data_changed()


def _slid(visitor: Visitor, moves: list[dict[str, Any]]) -> dict[str, Any]:
    """Each move has settings to `set`, on the page or on the race's runs that are its `owners`."""
    s = visitor.settings
    # An opening race is chosen to suit the settings, and must not change during a drag.
    runs = [dict(run) for run in (s.runs if racing(s) and not s.lesson else ())]
    changes: dict[str, Any] = {}
    for move in moves:
        values = _parsed(move["set"])
        owners = [run for at, run in enumerate(runs) if at in (move.get("owners") or ())]
        for target in owners or [changes]:
            target.update(values)
    return changes | ({"runs": tuple(tuple(run.items()) for run in runs)} if runs else {})


def _parsed(texts: dict[str, str]) -> dict[str, Any]:
    return {key: parse_value(key, text, TABLE[key].label) for key, text in texts.items()}
