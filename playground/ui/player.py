"""The player as a Streamlit component, and what its tools ask for."""

import hashlib
import json
import struct
import tempfile
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st
import streamlit.components.v1 as components

from playground import player
from playground.cache import SCENES
from playground.data import points
from playground.runs.sources import Upload, as_drawing, load_dataset
from playground.scenes.model import Scene
from playground.scenes.wire import encode
from playground.settings.defaults import without_viewing
from playground.settings.links import parse_value
from playground.settings.table import Settings
from playground.ui.visit import Visit, action, current

BuildScene = Callable[[Settings, Upload], Scene]
# Each tool that changes the run, and the setting that it changes.
TOOLS = {"Pick": "start", "Handles": "ends", "Draw": "points"}

_making_assets = threading.Lock()
_component = st.components.v2.component("player", js=player.with_loader("streamlit.js"), isolate_styles=False)


@cache
def _asset_folder() -> tuple[tempfile.TemporaryDirectory[str], str]:
    """The player's files on disk for as long as the server runs, and a name that changes with them."""
    folder, version = tempfile.TemporaryDirectory(prefix="playground-"), hashlib.sha256()
    for name, content in player.assets().items():
        (Path(folder.name) / name).write_bytes(content)
        version.update(content)
    return folder, version.hexdigest()[:12]


def _assets_url() -> str:
    # Two first visitors at once must not each make a folder, of which one would be deleted.
    with _making_assets:
        folder, version = _asset_folder()
    # Declared only for its static route. The URL is relative, because a host may add a prefix.
    return f"component/{components.declare_component(version, path=folder.name).name}/"


def show_player(visit: Visit, build: BuildScene, veiled: bool) -> None:
    s = visit.settings
    upload = visit.upload if s.data == "file" else None
    computed = without_viewing(s)
    scene = SCENES.get((build, computed, upload and upload.digest), lambda: encode(build(computed, upload)))
    options = {
        "assets": _assets_url(),
        "key": visit.route,
        "opening": str(visit.openings.get(visit.route, 0)),
        # A lesson's figure waits for the prediction.
        "step": 0 if s.lesson and s.step is None else s.step,
        "dial": s.dial,
        "speed": s.speed,
        "layout": "classroom" if s.classroom else "lesson" if s.lesson else "page",
        "tools": [tool for tool, key in TOOLS.items() if key in (s.show or s.adjustable or TOOLS.values())],
        "share": True,
        "veiled": veiled,
    }
    header = json.dumps(options).encode()
    key = f"player-{visit.route}"
    _component(key=key, data=struct.pack("<I", len(header)) + header + scene, on_event_change=lambda: _on_event(key))


@action
def _on_event(key: str) -> None:
    visit = current()
    event: dict[str, Any] = st.session_state[key].get("event") or {}
    if "set" in event:
        visit.change(_parsed(event["set"]))
    if "share" in event:
        visit.sharing = _parsed(event["share"])
    if "rows" in event:
        s = visit.settings
        rows = points.check_rows(np.array(event["rows"] or np.empty((0, 3)), dtype=float), points.MAX_POINTS)
        view = parse_value("view", ",".join(map(str, event["view"])))
        if s.data != "drawn":
            visit.remember_own()
        visit.pages[visit.route] = replace(as_drawing(s, load_dataset(s, visit.upload), rows, view), step=None)


def _parsed(texts: dict[str, str]) -> dict[str, Any]:
    return {key: parse_value(key, text) for key, text in texts.items()}
