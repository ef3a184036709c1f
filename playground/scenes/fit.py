"""The Fit page's scene: the contour beside the regions, and the curves and formulas below."""

from dataclasses import replace

import numpy as np

from playground.arrays import Mask, View
from playground.data import points
from playground.data.dataset import Dataset
from playground.errors import quoted
from playground.runs.scores import Scores, measure
from playground.runs.single import FitRun
from playground.runs.slices import slice_for
from playground.scenes import figures, first_screen
from playground.scenes.curves import Curve, curve_panel, descent_panels, descent_readouts, loss_curve, loss_panel
from playground.scenes.formulas import fit_formulas
from playground.scenes.loss_contour import path_panel
from playground.scenes.model import (
    Draw,
    Follow,
    Panel,
    Progress,
    Readout,
    Scene,
    VerdictLine,
    by_step,
    fixed,
    following,
    track_of,
)
from playground.scenes.regions import data_view, points_panel, regions_panel
from playground.scenes.verdicts import verdict_line
from playground.settings.table import Settings

OVERFIT_GAP = 0.15
POOR_ACCURACY = 0.7


def view_of(s: Settings, dataset: Dataset) -> View:
    return data_view(dataset, s.view if s.data == "drawn" else ())


def fit_scene(s: Settings, run: FitRun) -> Scene:
    problem, path = run.problem, run.path
    dataset = problem.split.dataset
    scores = measure(problem, path.weights)
    regions = regions_panel(problem, view_of(s, dataset), path.weights, scores.mistakes)
    penalty = problem.objective.penalty(path.weights)
    # Rounding can leave a hair below zero when the penalty dwarfs the data term.
    data_term = np.maximum(path.losses - penalty, 0)
    losses = [loss_curve("loss", path, "@path")]
    readouts = [Readout("F", track_of(path, "losses"))]
    if s.lam:
        losses.append(Curve("without penalty", data_term, "@ink", "dot", following(path, "data_term")))
        readouts += [
            Readout("data term", losses[-1].track),
            Readout("penalty", by_step(penalty, following(path, "penalty"))),
        ]
    if scores.test_loss is not None:
        name = "test loss" if s.loss == "mean" else "test loss, scaled alike"
        losses.append(Curve(name, scores.test_loss, "@run1", follows=following(path, "test_loss")))
    accuracies = [
        replace(curve, follows=following(path, quantity))
        for curve, quantity in zip(accuracy_curves(scores), ("train_accuracy", "test_accuracy"), strict=False)
    ]
    readouts += descent_readouts(path)
    readouts += [Readout(f"{curve.name} accuracy", curve.track, "percent") for curve in accuracies]
    if problem.is_linear:
        readouts.append(weights_readout(run))
    if problem.smoothness is not None:
        readouts.append(Readout("L, the most curvature anywhere", fixed([problem.smoothness])))
    if problem.optimum:
        readouts.append(Readout("h, the most curvature at the minimum", fixed([problem.optimum.sharpness])))
        readouts.append(Readout("F*, the minimum", fixed(problem.optimum.loss)))
    return Scene(
        stage=[
            path_panel(problem, slice_for(problem, [path]), path),
            with_drawing(regions, s, dataset, problem.split.held_out),
        ],
        steps=path.steps,
        lines=[verdict_line(run.verdict, progress=Progress(path.losses, bool(run.optimiser.noise)))],
        curves=[
            loss_panel(losses),
            *descent_panels([("this run", "@path", path, problem.lowest)]),
            curve_panel("Accuracy", accuracies, y_format=".0%"),
        ],
        formulas=fit_formulas(problem, run.optimiser),
        readouts=readouts,
        notes=[*(_diagnosis(run, scores) if s.hints else ()), *run.notes],
        intro=first_screen.FIT,
        gauges=first_screen.fit_gauges(path, scores),
        runs=[run],
    )


def _diagnosis(run: FitRun, scores: Scores) -> list[str]:
    """The verdict judges the descent; this judges the model, where it is plainly a poor one."""
    training = scores.train_accuracy[-1]
    test = training if scores.test_accuracy is None else scores.test_accuracy[-1]
    if run.verdict.status in ("oscillating", "diverged"):
        return []
    if training - test > OVERFIT_GAP and not run.problem.is_linear:
        return [f"Overfit: {training:.0%} of training rows are right, but {test:.0%} of test rows. Raise λ or lower γ."]
    if training < POOR_ACCURACY and run.problem.is_linear and run.verdict.status == "converged":
        return [f"The best line gets only {training:.0%} of training rows right. If the classes curve, try a kernel."]
    return []


def accuracy_curves(scores: Scores) -> list[Curve]:
    curves = [Curve("training", scores.train_accuracy, "@ink")]
    return curves if scores.test_accuracy is None else [*curves, Curve("test", scores.test_accuracy, "@run1")]


def weights_readout(run: FitRun) -> Readout:
    weights = run.path.weights @ run.problem.to_own_units
    slopes = ["w₁", "w₂"][: len(run.problem.split.spread)]
    label = ", ".join(["b", *slopes][-weights.shape[1] :])
    track = by_step(weights, Follow(run.path.weights, ("weights",), run.problem.to_own_units))
    return Readout(label + (" in the data's units" if run.problem.choices.scale else ""), track)


def with_drawing(panel: Panel, s: Settings, dataset: Dataset, held_out: Mask) -> Panel:
    if len(dataset.y) > points.MAX_POINTS or s.lesson:
        return panel
    rows = points.editable_rows(dataset, held_out, exact=s.data in ("file", "drawn"))
    tool = Draw(
        rows.tolist(),
        dataset.classes,
        view_of(s, dataset),
        dataset.x.shape[1],
        points.MAX_POINTS,
        s.data == "drawn",
    )
    return replace(panel, tools=[*panel.tools, tool])


def missing_classes(dataset: Dataset) -> list[str]:
    """Of drawn points, the classes with no training point yet."""
    trained = dataset.y if dataset.held_out is None else dataset.y[~dataset.held_out]
    return [name for label, name in zip((-1, 1), dataset.classes, strict=True) if label not in trained]


def waiting_scene(s: Settings, dataset: Dataset, message: str) -> Scene:
    """Drawn points that cannot be fitted yet: they stay on screen, and can still be edited."""
    held_out = np.zeros(len(dataset.y), dtype=bool) if dataset.held_out is None else dataset.held_out
    regions = with_drawing(points_panel(dataset, held_out, view_of(s, dataset)), s, dataset, held_out)
    note = {
        "text": "The loss appears here",
        "showarrow": False,
        "xref": "paper",
        "yref": "paper",
        "x": 0.5,
        "y": 0.5,
    }
    blank = figures.axis("", (0, 1), showticklabels=False, ticks="", fixedrange=True)
    empty = Panel("contour", "Loss over the weights", figures.figure([], blank, blank, annotations=[note]))
    return Scene([empty, regions], lines=[VerdictLine("waiting", message)], intro=first_screen.FIT)


def waiting_message(missing: list[str]) -> str:
    classes = " and one of class ".join(map(quoted, missing))
    return f"Waiting for a point of class {classes}: pick a class above the plot, then click or tap on it."
