"""Judging classifiers: the confusion matrix and the ROC curve beside the regions, all at the step on screen."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground.maths.models.problem import FitProblem
from playground.scenes.axes import Axis, Frame, bare_frame
from playground.scenes.layers import Chord, Cursor, Judging, Layer, LegendEntry, Line, Marks
from playground.scenes.panels.points import class_keys, plotted
from playground.scenes.panels.regions import DataPlot, threshold_of
from playground.scenes.panels.row_scores import exact_scores
from playground.scenes.scene import Judged, Panel, Scene
from playground.scenes.tracks import Track, fixed
from playground.studies.measures import drawn_rows
from playground.studies.study import Look

COUNTS = "Precision is the share of the rows called a class that are of it, and recall the share of its rows found."
CURVE = "Each point of the curve is one threshold. The area under it is 1 for a perfect ranking, and 0.5 for a guess."
MOST_NARROW_CLASSES = 6


class Classifier(NamedTuple):
    problem: FitProblem
    weights: Track
    name: str = ""
    colour: str = "@ink"


def with_judging(scene: Scene, look: Look, picture: object, regions: Panel, models: Sequence[Classifier]) -> Scene:
    """The scene's chord or first panel stays. Accuracies move to the matrix, where they follow the threshold."""
    if not isinstance(picture, DataPlot) or picture.dataset.target:
        return scene
    if not look.judge:
        return replace(scene, judged=())
    judged = list(map(_judged, models))
    matrix = Panel("confusion", "Confusion matrix", bare_frame(), [Judging("confusion")], caption=COUNTS)
    chords = [panel for panel in scene.stage if any(isinstance(layer, Chord) for layer in panel.layers)]
    first = replace((chords or scene.stage)[0], short=True)
    wide = len(picture.dataset.classes) > MOST_NARROW_CLASSES
    stage = [first, _roc_panel(judged), _with_calls(regions, picture, judged)]
    return replace(
        scene,
        stage=[*stage, replace(matrix, quiet=True, wide=wide, hint="Point at a count to see its rows.")],
        gauges=[each for each in scene.gauges if each.role != "quality"],
        readouts=[each for each in scene.readouts if each.role != "quality"],
        judged=judged,
    )


def _judged(model: Classifier) -> Judged:
    problem, (dataset, held_out) = model.problem, (model.problem.split.dataset, model.problem.split.held_out)
    scores, y = exact_scores(problem, model.weights, np.arange(len(held_out))), dataset.y.astype(np.uint8)
    joint = problem.objective.cost.joint
    return Judged(model.name, model.colour, scores, class_keys(dataset), y, held_out, threshold_of(problem), joint)


def _roc_panel(judged: Sequence[Judged]) -> Panel:
    across, up = (Axis(title, (-0.03, 1.03), style="percent") for title in ("false alarms", "recall"))
    guess = Line(np.array([0.0, 1]), np.array([0.0, 1]), "@rule")
    keys = [LegendEntry("━", "@ink", "training"), *[LegendEntry("┅", "@ink", "test")] * bool(judged[0].held_out.any())]
    frame = Frame(across, up, zoom="none")
    return Panel("roc", "ROC curve", frame, [guess, Judging("roc")], keys=keys, caption=CURVE, quiet=True, short=True)


def _with_calls(regions: Panel, picture: DataPlot, judged: Sequence[Judged]) -> Panel:
    """What was drawn for one threshold gives way to what follows the slider."""
    rows = drawn_rows(len(picture.dataset.y))
    x, y = plotted(picture.dataset)[rows].T
    layers: list[Layer] = [
        layer
        for layer in regions.layers
        if not (isinstance(layer, Marks) and layer.mask) and getattr(layer, "role", None) != "optimum"
    ]
    if not picture.is_plane and judged[0].threshold:
        layers.append(Cursor(fixed(judged[0].threshold), level=True, role="threshold"))
    keys = [key for key in regions.keys if key.role != "optimum"]
    return replace(regions, layers=[*layers, Judging("predictions", fixed(x), fixed(y), rows)], keys=keys)
