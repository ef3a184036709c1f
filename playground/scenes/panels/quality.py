"""How good a model is at each step: accuracy for classes, and mean squared error for a target."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from playground.common.arrays import Array
from playground.common.wording import count
from playground.maths.models.problem import FitProblem
from playground.scenes.layers import Graph
from playground.scenes.scene import Readout
from playground.scenes.tracks import Track, quantity
from playground.studies.measures import measure


@dataclass(frozen=True, eq=False)
class Quality:
    """`curves` are for the training rows and then, if there are any, the test rows."""

    noun: Literal["accuracy", "error"]
    curves: list[Graph]
    test_loss: Array | None
    mistakes: NDArray[np.uint8] | None
    test_rows: int

    @property
    def title(self) -> str:
        return "Accuracy" if self.noun == "accuracy" else "Mean squared error"

    def readouts(self, training: str = "training") -> list[Readout]:
        style: Literal["percent", "number"] = "percent" if self.noun == "accuracy" else "number"
        noun = "accuracy" if self.noun == "accuracy" else "MSE"
        labels = f"{training} {noun}".strip(), f"test {noun} ({count(self.test_rows, 'row')})"
        return [
            Readout(label, curve.values, style, "quality") for label, curve in zip(labels, self.curves, strict=False)
        ]


def quality_of(problem: FitProblem, weights: Track) -> Quality:
    found = measure(problem, weights.values)
    curves = [Graph("training", quantity(weights.run, f"train_{found.noun}", found.training), "@ink")]
    if found.test is not None:
        curves.append(Graph("test", quantity(weights.run, f"test_{found.noun}", found.test), "@run1"))
    return Quality(found.noun, curves, found.test_loss, found.mistakes, int(problem.split.held_out.sum()))
