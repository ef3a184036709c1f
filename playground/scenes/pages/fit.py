"""The Fit page's scene: the contour beside the regions, and the curves and formulas below."""

from dataclasses import replace

import numpy as np

from playground.common.arrays import Array, Mask
from playground.common.wording import number, percent
from playground.data import points
from playground.data.dataset import Dataset
from playground.scenes.axes import Axis, Frame
from playground.scenes.formulas import fit_formulas
from playground.scenes.layers import Graph, Placeholder
from playground.scenes.panels.curves import (
    Labelled,
    curve_panel,
    descent_panels,
    descent_readouts,
    in_epochs,
    loss_panel,
)
from playground.scenes.panels.data_picture import data_picture, with_baselines
from playground.scenes.panels.images import image_side, weight_images_panel, wrong_images_panel
from playground.scenes.panels.insides import MOST_BAR_CLASSES, cost_panel, histogram_panel, weights_panel
from playground.scenes.panels.judging import Classifier, with_judging
from playground.scenes.panels.loss_contour import path_panel
from playground.scenes.panels.network import chord_panel, network_panel
from playground.scenes.panels.points import class_keys, data_view, points_panel
from playground.scenes.panels.quality import Quality, quality_of
from playground.scenes.panels.row_scores import RowScores
from playground.scenes.scene import Panel, Readout, Scene, VerdictLine
from playground.scenes.tools import Draw
from playground.scenes.tracks import fixed, quantity, track_of
from playground.scenes.verdicts import run_line
from playground.studies.single import FitRun
from playground.studies.slices import slice_for
from playground.studies.study import FitStudy, Look, Unfitted

INTRO = "The dot is the model: each step downhill on the loss moves the boundary between the classes."
NUMBER_INTRO = "The dot is the model: each step downhill on the loss brings its predictions closer to the points."
OVERFIT_GAP, OVERFIT_RATIO = 0.15, 3
# Of the test loss from its lowest, as a share of its value at the start.
OVERFIT_RISE = 1 / 3
POOR_ACCURACY = 0.7
NO_LOSS_YET = "The loss appears here"
MSE_NOTE = "MSE is the mean squared error. The loss counts half of each squared error, and adds the penalty."
AGAINST_ALL = "One against all: each class has its own score, trained against the rest, and the highest wins."
NO_MIRROR = "The chord leads to a mirror image, which swaps two units. No layer has two, so add a unit."


def fit_scene(study: FitStudy) -> Scene:
    [run], look, baselines = study.runs, study.look, study.baselines
    problem, path = run.problem, run.path
    dataset, weights, loss = problem.split.dataset, track_of(path, "weights"), track_of(path, "losses")
    quality, picture = quality_of(problem, weights), data_picture(look, problem, path.weights[-1])
    regions = with_baselines(picture.one_run(weights, quality.mistakes), picture, baselines)
    regions = with_drawing(regions, look, dataset, problem.split.held_out)
    penalty = problem.objective.penalty(path.weights)
    # Rounding can leave a hair below zero when the penalty dwarfs the data term.
    data_term = quantity(path, "data_term", np.maximum(path.losses - penalty, 0))
    losses, readouts = [Graph("loss", loss, "@path")], [Readout("F", loss, role="loss")]
    if problem.loss.lam:
        losses.append(Graph("without penalty", data_term, "@ink", dotted=True))
        readouts += [Readout("data term", data_term), Readout("penalty", quantity(path, "penalty", penalty))]
    if quality.test_loss is not None:
        name = "test loss" if problem.loss.mean else "test loss, scaled alike"
        losses.append(Graph(name, quantity(path, "test_loss", quality.test_loss), "@run1"))
    readouts += [*descent_readouts(path), *quality.readouts()]
    if problem.weights_are_axes:
        readouts.append(weights_readout(run))
    if problem.objective.proximal:
        zeros = ((path.weights == 0) & ~problem.model.layers.is_bias(problem.features.size)).sum(axis=1)
        readouts.append(Readout("weights at 0", quantity(path, "zeros", zeros), "count"))
    if problem.smoothness is not None:
        readouts.append(Readout("L, the most curvature anywhere", fixed([problem.smoothness]), role="hint"))
    if problem.optimum and problem.stable_eta:
        readouts.append(
            Readout("h, the most curvature at the minimum", fixed([problem.optimum.sharpness]), role="hint")
        )
    if problem.optimum:
        readouts.append(Readout("F*, the minimum", fixed(problem.optimum.loss)))
    curves = [
        loss_panel(losses, from_zero=True),
        *descent_panels([Labelled(path, problem.lowest)]),
        curve_panel(quality.title, quality.curves, percent=quality.noun == "accuracy"),
    ]
    curves = [in_epochs(panel, run.optimiser) for panel in curves]
    stage, folded = _stage(study, picture, regions, replace(curves[0], upfront=False, short=True))
    scene = Scene(
        stage=stage,
        steps=path.steps,
        lines=[run_line(run)],
        curves=[*curves[len(stage) > 2 and not look.judge :], *folded],
        formulas=fit_formulas(problem, run.optimiser),
        readouts=readouts,
        notes=[
            *(each.summary for each in baselines),
            *[AGAINST_ALL] * (dataset.has_many_classes and not problem.objective.cost.joint),
            *[MSE_NOTE] * bool(dataset.target),
            *[NO_MIRROR] * (look.chord and not (problem.convex or study.chords)),
            *filter(None, [study.chosen]),
            *run.notes,
        ],
        final_note=_diagnosis(run, quality) if look.hints else "",
        intro=NUMBER_INTRO if dataset.target else INTRO,
        gauges=[Readout("loss", loss, role="loss"), *quality.readouts(training="")],
        more_steps=run.more_steps,
        runs=[run],
    )
    return with_judging(scene, look, picture, regions, [Classifier(problem, weights)])


def _stage(study: FitStudy, picture: object, regions: Panel, loss: Panel) -> tuple[list[Panel], list[Panel]]:
    """The panels in sight, and those under Details. With more than two, the loss curve is one of them."""
    [run], (problem, path) = study.runs, (study.runs[0].problem, study.runs[0].path)
    contour = path_panel(problem, slice_for(problem, [path], run.start.is_placed), path)
    weights, side, (upfront, folded) = track_of(path, "weights"), image_side(problem.split.dataset), _insides(run)
    results = wrong_images_panel(problem, weights, side) if side else regions
    if study.chords:
        inside = [chord_panel(chord, at) for at, chord in enumerate(study.chords)]
    elif not problem.convex:
        inside = [network_panel(problem, path, picture, side)]
    elif side:
        inside = [weight_images_panel(problem, weights, side) if problem.is_linear else regions]
    elif len(upfront) == 2:
        return [replace(contour, short=True), loss, regions, *upfront], folded
    else:
        return [contour, regions, *upfront, *[loss] * len(upfront)], folded
    return [replace(contour, short=True), loss, *inside, results], [*upfront, *folded]


def _insides(run: FitRun) -> tuple[list[Panel], list[Panel]]:
    """The small pictures that apply: those for the stage, which has room for two, and those under Details."""
    problem, scores = run.problem, RowScores(run.problem, track_of(run.path, "weights"))
    dataset = problem.split.dataset
    classes, many = not (dataset.target or dataset.has_many_classes), len(dataset.features) > 2
    named = (
        problem.convex and problem.named and not problem.weights_are_axes and len(dataset.classes) <= MOST_BAR_CLASSES
    )
    named = named and (many or problem.has_one_unit or not problem.is_linear)
    upfront = [histogram_panel(scores)] if classes and many else []
    weights = [weights_panel(problem, run.path)] if named else []
    upfront, folded = (upfront + weights, []) if many or problem.objective.proximal else (upfront, weights)
    upfront += [cost_panel(scores)] if classes and not problem.objective.cost.gives_probabilities else []
    return upfront[:2], [*upfront[2:], *folded]


def _diagnosis(run: FitRun, quality: Quality) -> str:
    """The verdict judges the descent; this judges the model, where it is plainly a poor one."""
    problem, (training, test) = run.problem, (quality.curves[at].values.values[-1] for at in (0, -1))
    cure = f"Raise λ or {problem.features.simpler if problem.convex else 'use fewer units'}."
    # A moved threshold gives accuracy away on purpose.
    if run.verdict.status in ("oscillating", "diverged") or problem.cut:
        return ""
    if problem.split.dataset.target:
        errors = f"the error is {number(training)} on training rows, but {number(test)} on test rows"
        return f"Overfit: {errors}. {cure}" if test > OVERFIT_RATIO * training and not problem.is_linear else ""
    if training - test > OVERFIT_GAP and not problem.is_linear:
        return (
            f"Overfit: {percent(training, 0)} of training rows are right, but {percent(test, 0)} of test rows. {cure}"
        )
    if not problem.convex and (turn := _overfit_from(run.path.losses, quality.test_loss)) is not None:
        return f"Overfit: the loss on the test rows was lowest at step {turn:,}, and has risen since. {cure}"
    if (
        training < POOR_ACCURACY
        and problem.is_linear
        and run.verdict.status == "converged"
        and not run.verdict.baseline
    ):
        return (
            f"A straight boundary gets only {percent(training, 0)} of training rows right. Try a kernel or a network."
        )
    return ""


def _overfit_from(training: Array, test: Array | None) -> int | None:
    """The step since which the test loss has risen while the training loss fell. Where both rose, the run failed."""
    if test is None:
        return None
    turn = int(test.argmin())
    return turn if test[-1] - test[turn] > OVERFIT_RISE * test[0] and training[-1] < training[turn] else None


def weights_readout(run: FitRun) -> Readout:
    weights = track_of(run.path, "weights").mapped(run.problem.own_units.to_own_units)
    slopes = ["w₁", "w₂"][: len(run.problem.own_units.names)]
    label = ", ".join(["b", *slopes][-weights.values.shape[1] :])
    return Readout(label + (" in the data's units" if run.problem.choices.scale else ""), weights, role="weights")


def with_drawing(panel: Panel, look: Look, dataset: Dataset, held_out: Mask) -> Panel:
    if len(dataset.y) > points.MAX_POINTS or not (look.editable and points.can_be_drawn(dataset)):
        return panel
    rows = points.editable_rows(dataset, held_out, look.exact)
    view = data_view(dataset, look.view)
    tool = Draw(rows.tolist(), class_keys(dataset), view, rows.shape[1] - 1, points.MAX_POINTS, look.drawn)
    return replace(panel, tools=[*panel.tools, tool])


def unfitted_scene(study: Unfitted) -> Scene:
    """The points stay on screen, and can still be edited."""
    regions = with_drawing(
        points_panel(*study.rows, data_view(study.dataset, study.look.view)), study.look, *study.rows
    )
    blank = Axis("", (0, 1), ticks=())
    empty = Panel("contour", "Loss over the weights", Frame(blank, blank, zoom="none"), [Placeholder(NO_LOSS_YET)])
    # It keeps the room that the curve will take, so that the points do not move from under the pen.
    curves = [replace(empty, id="Loss", title="Loss", layers=[Placeholder("No run yet")], upfront=True)]
    return Scene([empty, regions], lines=[VerdictLine("waiting", study.message)], curves=curves, intro=INTRO)
