"""The example notebook runs, and shows what its text says."""

import ast
import json
from pathlib import Path

import numpy as np

NOTEBOOK = json.loads((Path(__file__).parents[1] / "examples" / "lab.ipynb").read_text(encoding="utf-8"))
CODE = [cell for cell in NOTEBOOK["cells"] if cell["cell_type"] == "code"]


def shown_by(cell, names):
    """Run a cell as Jupyter does: the value of a last expression is displayed."""
    tree = ast.parse("".join(cell["source"]))
    last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else ast.Constant(None, lineno=1, col_offset=0)
    exec(compile(tree, "cell", "exec"), names)
    return eval(compile(ast.Expression(last), "cell", "eval"), names)


def test_no_output_is_stored():
    assert {(len(cell["outputs"]), cell["execution_count"]) for cell in CODE} == {(0, None)}


def test_the_notebook_runs():
    names = {}
    players = [value._repr_html_() for cell in CODE if (value := shown_by(cell, names)) is not None]
    assert len(players) == 3 and all(players)
    assert list(names["run"].predict(names["new_students"])) == ["fail", "pass"]
    assert (names["mistaken"].causes, names["mended"].matches) == (["sum_for_mean"], True)
    np.testing.assert_allclose(names["rolling"].weights, [1, -2], atol=0.01)
    assert len(names["rolling"].path) < len(names["plain"].path) / 2
