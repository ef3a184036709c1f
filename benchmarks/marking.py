"""Marking a class's answers with the command, from its start to its end."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.report import KERNEL_RUN, Row, at_most, settings_of
from playground.settings.links import link

ANSWERS = 300
BASE = "http://localhost:8501"
# With no tolerance, every answer runs all 300 steps.
RUNS = {"linear": "tol=0", "kernel": KERNEL_RUN}


def measure() -> Iterator[Row]:
    for name, query in RUNS.items():
        exercise = settings_of(f"{query}&show=eta&goal=converged;test_accuracy>=0.8")
        links = [link(BASE, replace(exercise, eta=eta)) for eta in np.geomspace(0.01, 10, ANSWERS).tolist()]
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder, "answers.csv")
            table.write_text("name;link\n" + "".join(f"Student {at};{each}\n" for at, each in enumerate(links)))
            command = [sys.executable, "-m", "playground", "mark", link(BASE, exercise), str(table)]
            began = time.perf_counter()
            marked = subprocess.run(command, capture_output=True, check=True).stdout
            seconds = time.perf_counter() - began
        yield at_most(
            f"Marking {ANSWERS} different answers, {name}", seconds, 60, " s", f"{marked.count(b',yes,')} met"
        )
