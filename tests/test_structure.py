"""The layers of docs/architecture.md hold, and the engine's entries are known by name only where they are defined."""

import ast
from collections import Counter
from pathlib import Path

import pytest

import playground
from playground.maths.descent.methods import METHODS
from playground.maths.descent.schedules import SCHEDULES
from playground.maths.models.model import MODELS

PACKAGE = Path(playground.__file__).parent
# What each folder may import, beside itself and `common`.
MAY_IMPORT = {
    ".": "calls export lessons maths/surfaces settings studies studies/inputs teaching/checking teaching/exercises",
    "calls": "data data/columns data/reading export lessons maths/descent maths/models scenes scenes/pages "
    "settings studies studies/inputs teaching/checking",
    "data": "data/columns data/reading",
    "data/columns": "data data/reading",
    "data/reading": "data",
    "export": "data data/columns data/reading export/images maths/descent maths/formulas maths/models "
    "maths/surfaces player scenes scenes/pages studies studies/inputs",
    "export/images": "maths/models scenes studies",
    "lessons": "data maths/descent maths/models maths/surfaces scenes scenes/pages scenes/panels settings "
    "studies studies/inputs",
    "maths/descent": "maths/formulas",
    "maths/models": "data maths/descent maths/formulas",
    "maths/surfaces": "maths/descent maths/formulas",
    "scenes": "maths/descent maths/formulas maths/models maths/surfaces settings studies studies/inputs",
    "scenes/pages": "data maths/descent maths/models maths/surfaces scenes scenes/panels studies teaching/checking",
    "scenes/panels": "data maths/descent maths/formulas maths/models maths/surfaces scenes studies",
    "settings": "data maths/descent maths/formulas maths/models maths/surfaces",
    "studies": "data maths/descent maths/models maths/surfaces settings studies/inputs",
    "studies/inputs": "data data/columns data/reading maths/descent maths/formulas maths/models maths/surfaces "
    "settings studies",
    "teaching/checking": "data data/columns maths/descent maths/formulas maths/models settings studies studies/inputs",
    "teaching/exercises": "data data/reading export maths/descent settings studies studies/inputs",
    "ui/pages": "calls export lessons maths/descent maths/models maths/surfaces player scenes scenes/pages "
    "settings streamlit studies studies/inputs teaching/checking teaching/exercises ui/server ui/visitor ui/widgets",
    "ui/server": "calls player scenes settings streamlit",
    "ui/visitor": "lessons player settings streamlit studies/inputs ui/server",
    "ui/widgets": "calls data data/columns data/reading export lessons maths/descent maths/formulas "
    "maths/models player scenes settings streamlit studies studies/inputs teaching/exercises ui/server ui/visitor",
}
FILES = {path.relative_to(PACKAGE): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
FOLDERS = {path.parent.as_posix() for path in FILES}


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".") for alias in node.names)


def folder_of(name):
    return next((folder for size in (3, 2) if (folder := "/".join(name[1:size])) in FOLDERS), ".")


def imported_by(folder):
    names = [name for path, tree in FILES.items() if path.parent.as_posix() == folder for name in imports(tree)]
    return {folder_of(name) if name[0] == "playground" else name[0] for name in names} & {*FOLDERS, "streamlit"}


@pytest.mark.parametrize("folder", sorted(FOLDERS))
def test_a_folder_imports_only_what_is_listed(folder):
    assert imported_by(folder) - {folder, "common"} <= set(MAY_IMPORT.get(folder, "").split())


def test_what_reads_a_study_never_sees_settings():
    readers = [path for path in FILES if path.parts[0] in ("scenes", "export") or path.stem in ("fields", "progress")]
    assert len(readers) > 40
    assert [path for path in readers if any(name[-1] == "Settings" for name in imports(FILES[path]))] == []


def test_no_folder_holds_over_16_files():
    roots = (PACKAGE, Path(__file__).parent)
    files = [path for root in roots for path in root.rglob("*.*") if "__pycache__" not in path.parts]
    counts = Counter(path.parent for path in files)
    assert [folder for folder, count in counts.items() if count > 16] == [PACKAGE / "lessons"]


def test_no_models_methods_or_schedules_name_is_compared():
    # Surfaces have a `custom` of their own, formulas a `sqrt`, and costs an `exponential`; `kernel` is a setting too.
    names = {*MODELS, *METHODS, *SCHEDULES} - {"custom", "sqrt", "exponential", "kernel"}
    compared = [
        (str(path), part.value)
        for path, tree in FILES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Compare | ast.MatchValue)
        for part in ast.walk(node)
        if isinstance(part, ast.Constant) and part.value in names
    ]
    assert compared == []
