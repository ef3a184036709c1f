"""Serves the player's files from Streamlit's own server."""

import hashlib
import tempfile
import threading
from functools import cache
from pathlib import Path

import streamlit.components.v1 as components

from playground import player

_making = threading.Lock()


@cache
def _folder() -> tuple[tempfile.TemporaryDirectory[str], str]:
    """The files on disk for as long as the server runs, and a name that changes with them."""
    folder, version = tempfile.TemporaryDirectory(prefix="playground-"), hashlib.sha256()
    for name, content in player.assets().items():
        (Path(folder.name) / name).write_bytes(content)
        version.update(content)
    return folder, version.hexdigest()[:12]


def assets_url() -> str:
    # Two first visitors at once must not each make a folder, of which one would be deleted.
    with _making:
        folder, version = _folder()
    # Declared only for its static route. The URL is relative, because a host may add a prefix.
    return f"component/{components.declare_component(version, path=folder.name).name}/"
