"""Every penalty at once: the timeline runs from the largest λ to the smallest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.arrays import Array, View
from playground.runs.compare import Sweep
from playground.runs.scores import measure
from playground.scenes import figures, first_screen
from playground.scenes.curves import Curve
from playground.scenes.fit import accuracy_curves
from playground.scenes.formulas import objective_formulas
from playground.scenes.model import (
    Cursor,
    Layer,
    LegendEntry,
    Marks,
    Panel,
    Readout,
    Scale,
    Scene,
    Scrub,
    VerdictLine,
    by_step,
)
from playground.scenes.palette import RUN_COLOURS
from playground.scenes.regions import regions_panel
from playground.wording import number

# A test loss within this share of the best is as good.
NEAR_BEST = 0.05
EXACT = "These are exact minima. A run on Fit with the same λ gives the same numbers only once it has converged."


def sweep_scene(sweep: Sweep, view: View) -> Scene:
    problem, weights = sweep.problem, sweep.weights
    scores = measure(problem, weights)
    training = replace(problem.objective, lam=0 * problem.objective.lam).value(weights)
    losses = [Curve("training", training, "@ink")]
    if scores.test_loss is not None:
        losses.append(Curve("test", scores.test_loss, "@run1"))
    if problem.is_linear:
        own = weights @ problem.to_own_units
        names = ["bias", *problem.split.dataset.features][-own.shape[1] :]
        sizes = [Curve(*each) for each in zip(names, own.T, RUN_COLOURS, strict=False)]
    else:
        sizes = [Curve("‖w‖", np.linalg.norm(weights, axis=1), "@run0")]
    regions = regions_panel(problem, view, weights, scores.mistakes, optimum=False)
    accuracies = accuracy_curves(scores)
    approximate = ["The solver stopped early for some λ, so those optima are approximate."]
    return Scene(
        stage=[
            replace(_against_lambda("Loss at the optimum", sweep, losses), hint="Drag along λ.", caption=EXACT),
            regions,
        ],
        steps=len(weights) - 1,
        lines=[_line(sweep, scores.test_loss, index) for index in range(len(weights))],
        lines_by="step",
        curves=[
            _against_lambda("Weights", sweep, sizes),
            _against_lambda("Accuracy", sweep, accuracies, ".0%"),
        ],
        formulas=objective_formulas(problem, r"\lambda"),
        readouts=[
            Readout("λ", by_step(sweep.lams)),
            *(Readout(f"{curve.name} loss", by_step(curve.values)) for curve in losses),
            *(Readout(f"{curve.name} accuracy", by_step(curve.values), "percent") for curve in accuracies),
        ],
        opens="Open this λ on Fit",
        intro=first_screen.SWEEP,
        timeline=Scale("λ", [number(lam) for lam in sweep.lams]),
        notes=[*problem.split.dataset.notes, *([] if sweep.exact else approximate)],
    )


def _against_lambda(title: str, sweep: Sweep, curves: Sequence[Curve], y_format: str = "") -> Panel:
    lams = sweep.lams
    figure = figures.figure(
        [figures.line(curve.values, curve.colour, curve.name, lams) for curve in curves],
        figures.axis("λ, from a strong penalty to a weak one", (lams[0], lams[-1]), log=True, fixedrange=True),
        figures.axis("", showgrid=True, gridcolor="@rule", tickformat=y_format, fixedrange=True),
        hovermode="x unified",
    )
    layers: list[Layer] = [Cursor(by_step(lams))]
    layers += [Marks(by_step(lams), by_step(curve.values), "dots", curve.colour) for curve in curves]
    return Panel(
        title, title, figure, layers, [Scrub("step", lams)], [LegendEntry("━", c.colour, c.name) for c in curves]
    )


def _line(sweep: Sweep, test_loss: Array | None, index: int) -> VerdictLine:
    here = f"λ = {number(sweep.lams[index])}"
    if test_loss is None:
        return VerdictLine(
            "note",
            f"At {here}: a weaker penalty always fits the training rows better; hold some out to judge it.",
        )
    best = int(test_loss.argmin())
    loss, lowest = number(test_loss[index]), f"{number(test_loss[best])} at λ = {number(sweep.lams[best])}"
    if test_loss[index:].max() <= (1 + NEAR_BEST) * test_loss[best]:
        advice = "try a kernel, a larger γ or fewer points"
        return VerdictLine("converged", f"No overfitting: from {here} down, the test loss stays near {loss}; {advice}.")
    if test_loss[index] <= (1 + NEAR_BEST) * test_loss[best]:
        return VerdictLine(
            "converged", f"About right: at {here} the test loss is {loss}, within 5% of its lowest, {lowest}."
        )
    if index < best:
        return VerdictLine(
            "note",
            f"Underfit: {here} holds the weights too small; the test loss is {loss}, against {lowest}.",
        )
    return VerdictLine(
        "overfit",
        f"Overfit: {here} lets the weights follow noise; the test loss is {loss}, against {lowest}.",
    )
