"""Every penalty at once: the timeline runs from the largest λ to the smallest."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, repeat

import numpy as np

from playground.common.arrays import Array
from playground.common.wording import count, number, percent
from playground.scenes.axes import Axis, Frame, span_of
from playground.scenes.formulas import objective_formulas
from playground.scenes.layers import Cursor, Graph, Layer, Line, Marks, Thresholds
from playground.scenes.palette import RUN_COLOURS
from playground.scenes.panels.curves import values_of
from playground.scenes.panels.data_picture import data_picture
from playground.scenes.panels.judging import Classifier, with_judging
from playground.scenes.panels.quality import Quality, quality_of
from playground.scenes.scene import Panel, Readout, Scale, Scene, VerdictLine
from playground.scenes.tools import Scrub
from playground.scenes.tracks import by_step
from playground.studies.study import SweepStudy
from playground.studies.sweep import Sweep

INTRO = "The best model at each penalty: as the penalty weakens, it follows the training points more closely."
# A validation loss within this share of the best is as good.
NEAR_BEST = 0.05
MOST_PATHS = 40
EXACT = "These are exact minima. A run on Fit with the same λ gives the same numbers only once it has converged."


def sweep_scene(study: SweepStudy) -> Scene:
    sweep, hints = study.sweep, study.look.hints
    problem, weights = sweep.problem, sweep.weights
    quality = quality_of(problem, by_step(weights))
    training = problem.objective.data_term.value(weights)
    validation = sweep.validation_losses * problem.objective.c * len(problem.objective.y)
    losses = [Graph("training", by_step(training), "@ink"), Graph("validation", by_step(validation), "@path")]
    if quality.test_loss is not None:
        losses.append(Graph("test", by_step(quality.test_loss), "@run1"))
    picture = data_picture(study.look, problem, weights[-1])
    regions = picture.one_run(by_step(weights), quality.mistakes, optimum=False)
    panel = _against_lambda("Loss at the optimum", sweep, losses)
    chosen = Thresholds([(float(sweep.lams[sweep.best]), "chosen")], "optimum")
    paths = [_paths_panel(sweep, title, path) for title, path in sweep.paths.items()]
    length = Graph("‖w‖", by_step(np.linalg.norm(weights, axis=1)), "@run0")
    approximate = ["The solver stopped early for some λ, so those optima are approximate."]
    scene = Scene(
        stage=[
            replace(panel, layers=[*panel.layers, chosen], hint="Drag along λ.", caption=EXACT),
            regions,
            *paths,
        ],
        steps=len(weights) - 1,
        # Each line names the best λ.
        lines=[_line(sweep, index) for index in range(len(weights)) if hints],
        lines_by="step" if hints else None,
        curves=[
            _against_lambda("Length of the weights", sweep, [length]),
            _against_lambda(quality.title, sweep, quality.curves, quality.noun == "accuracy"),
        ],
        formulas=objective_formulas(problem, r"\lambda"),
        readouts=[
            Readout("λ", by_step(sweep.lams), role="counter"),
            *(Readout(f"{curve.name} loss", curve.values) for curve in losses),
            *quality.readouts(),
        ],
        opens="Open the λ shown on Fit",
        intro=INTRO,
        timeline=Scale("λ", [number(lam) for lam in sweep.lams]),
        notes=[*[_choice(sweep, quality)] * hints, *problem.split.dataset.notes, *([] if sweep.exact else approximate)],
    )
    return with_judging(scene, study.look, picture, regions, [Classifier(problem, by_step(weights))])


def _paths_panel(sweep: Sweep, penalty: str, weights: Array) -> Panel:
    """The largest few weights are named and coloured, and the rest are grey."""
    problem = sweep.problem
    paths = weights[:, int(problem.features.bias) :].T
    largest = np.argsort(-np.abs(sweep.weights[len(weights) // 2, -len(paths) :]), kind="stable")[:MOST_PATHS]
    curves = [
        Graph(problem.own_units.names[at], by_step(paths[at]), colour)
        for at, colour in zip(largest, chain(RUN_COLOURS, repeat("@level")), strict=False)
    ]
    panel = _against_lambda(f"{penalty} weights", sweep, curves[::-1])
    caption = "These are the weights of the standardised features." * problem.choices.scale
    return replace(
        panel, keys=panel.keys[::-1][: len(RUN_COLOURS)], caption=caption, quiet=True, short=len(sweep.paths) > 1
    )


def _against_lambda(title: str, sweep: Sweep, curves: Sequence[Graph], percent: bool = False) -> Panel:
    lams = sweep.lams
    across = Axis("λ, from a strong penalty to a weak one", (lams[0], lams[-1]), log=True)
    up = Axis("", span_of(values_of(curves), 1 / 18), style="percent" if percent else "number", grid=True)
    layers: list[Layer] = [Line(lams, curve.values.values, curve.colour, curve.name) for curve in curves]
    layers += [Cursor(by_step(lams)), *(Marks(by_step(lams), curve.values, "dots", curve.colour) for curve in curves)]
    keys = [curve.key for curve in curves]
    return Panel(title, title, Frame(across, up, zoom="none"), layers, [Scrub("step", lams)], keys)


def _line(sweep: Sweep, index: int) -> VerdictLine:
    losses, best, here = sweep.validation_losses, sweep.best, f"λ = {number(sweep.lams[index])}"
    loss = f"the validation loss is {number(losses[index])}"
    lowest = f"{number(losses[best])} at the chosen λ = {number(sweep.lams[best])}"
    if index == best:
        return VerdictLine("converged", f"Cross-validation chooses {here}, where {loss}, its lowest.")
    if losses[index:].max() <= (1 + NEAR_BEST) * losses[best]:
        advice = "To see some, try fewer points or a more flexible model"
        return VerdictLine("converged", f"No overfitting: at {here} {loss}, near its lowest. {advice}.")
    if losses[index] <= (1 + NEAR_BEST) * losses[best]:
        return VerdictLine("converged", f"About right: at {here} {loss}, within 5% of {lowest}.")
    if index < best:
        return VerdictLine("note", f"Underfit: {here} holds the weights too small; {loss}, against {lowest}.")
    return VerdictLine("poor", f"Overfit: {here} lets the weights follow noise; {loss}, against {lowest}.")


def _choice(sweep: Sweep, quality: Quality) -> str:
    how = (
        f"The training rows are dealt into {sweep.folds} parts, and each is scored by a model fitted to the others. "
        f"That validation loss is lowest at λ = {number(sweep.lams[sweep.best])}."
    )
    if not quality.test_rows:
        return how
    found = quality.curves[-1].values.values[sweep.best]
    judged = f"accuracy is {percent(found)}" if quality.noun == "accuracy" else f"mean squared error is {number(found)}"
    return f"{how} The {count(quality.test_rows, 'test row')} had no say in that, and there their {judged}."
