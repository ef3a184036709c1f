"""The player's files, packed to travel in one piece: to the app's pages, and inside an exported page."""

import base64
import gzip
import json
import re
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files

FOLDER = files(__name__)
IMPORT = re.compile(r'^import .* from "\./(\w+\.js)";', re.MULTILINE)
EXPORT = re.compile(r"^export ", re.MULTILINE)
# plotly.js ends by starting some fifty kinds of chart, as in `core.register([bar(), box(), …])`.
EVERY_CHART = re.compile(r";([\w$]+)\.register\(\[((?:[\w$]+\(\),?){20,})\]\)")


def source(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def _modules(entry: str) -> list[tuple[str, str]]:
    """A module and all that it imports, each after its own imports."""
    imports: dict[str, list[str]] = {}
    wanted = [entry]
    while wanted:
        name = wanted.pop()
        imports[name] = IMPORT.findall(source(name))
        wanted += [other for other in imports[name] if other not in imports]
    return [(name, source(name)) for name in TopologicalSorter(imports).static_order()]


def joined(entry: str) -> str:
    """A module and its imports as one plain script, since a page opened from a file cannot start a module worker."""
    return '"use strict";\n' + "".join(EXPORT.sub("", IMPORT.sub("", code)) for _, code in _modules(entry))


def _plotly() -> bytes:
    """Starting every kind of chart takes most of its loading time, so they wait in a list for `charts.js`."""
    code = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    return EVERY_CHART.sub(lambda call: f";{call[1]}.waitingCharts=[{call[2].replace('()', '')}]", code).encode()


@cache
def assets() -> dict[str, bytes]:
    """Compressed once here, because Streamlit would otherwise do it again for every visitor."""
    # Many systems have no mathematical font, and MathML is badly spaced without one.
    font = base64.b64encode((FOLDER / "math.woff2").read_bytes()).decode()
    style = source("player.css").replace("math.woff2", f"data:font/woff2;base64,{font}")
    player = json.dumps({"style": style, "modules": _modules("player.js"), "worker": joined("worker.js")}).encode()
    return {
        "plotly.js.gz": gzip.compress(_plotly(), 6, mtime=0),
        "player.json.gz": gzip.compress(player, mtime=0),
    }


def with_loader(name: str) -> str:
    """An entry script with loader.js written into it, for a place where it cannot import anything."""
    return source("loader.js") + IMPORT.sub("", source(name))
