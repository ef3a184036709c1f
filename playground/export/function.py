"""Taking away a run on a Python function, which its settings alone could not repeat."""

from dataclasses import dataclass, field
from typing import Any, NoReturn

from playground.errors import InputError
from playground.export.exporter import Exporter
from playground.export.tables import trajectory_csv
from playground.runs.function import FunctionRun
from playground.scenes.function import function_scene
from playground.scenes.model import Scene


@dataclass(frozen=True)
class FunctionExporter(Exporter):
    run: FunctionRun = field(kw_only=True)

    def scene(self) -> Scene:
        return function_scene(self.settings, self.run)

    def trajectory(self, which: int = 0) -> bytes:
        return trajectory_csv(self.run).encode("utf-8-sig")

    def _refuse(self, *args: Any, **keywords: Any) -> NoReturn:
        raise InputError("A script or a link cannot hold your Python function. Save the run as HTML, GIF or PNG.")

    script = link = experiment = _refuse
