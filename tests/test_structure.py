"""The layers of docs/architecture.md hold, and the engine's entries are known by name only where they are defined."""

import ast
from pathlib import Path

import pytest

import playground
from playground.engine.methods import METHODS
from playground.engine.schedules import SCHEDULES

PACKAGE = Path(playground.__file__).parent
ORDER = [
    *("arrays", "errors", "wording", "terminal", "work", "estimates", "cache"),
    *("formulas", "data", "engine", "models", "surfaces", "settings", "runs", "checking", "scenes", "player"),
    *("export", "exercises", "lessons", "calls", "api", "reports", "cli", "ui", "__init__", "__main__"),
]
FILES = {path.relative_to(PACKAGE): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}


def layer_of(path):
    return path.parts[0].removesuffix(".py")


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".") for alias in node.names)


@pytest.mark.parametrize("layer", sorted({layer_of(path) for path in FILES}))
def test_a_layer_imports_only_earlier_ones(layer):
    names = [name for path, tree in FILES.items() if layer_of(path) == layer for name in imports(tree)]
    assert {name[1] for name in names if name[0] == "playground"} <= set(ORDER[: ORDER.index(layer) + 1])
    assert layer in ("ui", "cli") or "streamlit" not in {name[0] for name in names}


def test_no_methods_or_schedules_name_is_compared():
    # Surfaces have a `custom` of their own, formulas a `sqrt`, and costs an `exponential`.
    names = {*METHODS, *SCHEDULES} - {"custom", "sqrt", "exponential"}
    compared = [
        (str(path), part.value)
        for path, tree in FILES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Compare | ast.MatchValue)
        for part in ast.walk(node)
        if isinstance(part, ast.Constant) and part.value in names
    ]
    assert compared == []
