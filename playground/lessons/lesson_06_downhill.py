from dataclasses import replace

import numpy as np

from playground.arrays import Array
from playground.lessons.declaration import Lesson, Screen, fit_of
from playground.runs.slices import slice_for
from playground.scenes import figures
from playground.scenes.loss_contour import path_panel
from playground.scenes.model import (
    Cursor,
    Layer,
    LegendEntry,
    Marks,
    Panel,
    Progress,
    Readout,
    Scene,
    by_step,
    fixed,
)
from playground.scenes.verdicts import verdict_line
from playground.settings.table import Settings
from playground.wording import number

SHORTEST_AXIS = 6


def figure(s: Settings) -> Scene:
    run = fit_of(s)
    path, objective = run.path, run.problem.objective
    etas = np.linspace(0, max(SHORTEST_AXIS, 1.2 * s.eta), 81)

    def real(at: Array) -> Array:
        trials = path.weights[:, None] - at[:, None] * path.gradients[:, None]
        return objective.value(trials.reshape(-1, 2)).reshape(-1, len(at))

    along, landed, slopes = real(etas), real(np.array([s.eta]))[:, 0], path.gradient_norms**2
    layers: list[Layer] = [
        Cursor(fixed(s.eta)),
        Marks(fixed(etas), by_step(path.losses[:, None] - slopes[:, None] * etas), "dashes", "@run0"),
        Marks(fixed(etas), by_step(along), "line"),
        Marks(fixed(s.eta), by_step(path.losses - s.eta * slopes), "dots", "@run0", 5),
        Marks(fixed(s.eta), by_step(landed), "dots", "@path", 6),
    ]
    axes = figures.axis("η", (0, etas[-1])), figures.axis("F(w − η∇F)", (0, 1.6 * path.losses[0]))
    keys = [
        LegendEntry("━", "@ink", "real loss"),
        LegendEntry("┅", "@run0", "Taylor's line"),
        LegendEntry("●", "@path", "your step"),
    ]
    caption = "A cut through the surface, from this step's point along its arrow."
    cut = Panel("cut", "The loss along −∇F", figures.figure([], *axes), layers, keys=keys, caption=caption)
    contour = path_panel(run.problem, slice_for(run.problem, [path]), path)
    return Scene(
        [replace(contour, tools=()), cut],
        path.steps,
        [verdict_line(run.verdict, progress=Progress(path.losses))],
        intro="The dot steps along its arrow, and the curve is the ground in that direction.",
        readouts=[
            Readout("predicted fall", by_step(s.eta * slopes)),
            Readout("real fall", by_step(path.losses - landed)),
        ],
    )


def first_falls(s: Settings) -> tuple[float, float, float]:
    """The first step's fall as predicted, as it is, and as L guarantees it."""
    run = fit_of(s)
    predicted = s.eta * run.path.gradient_norms[0] ** 2
    landed = run.problem.objective.value(run.path.weights[:1] - s.eta * run.path.gradients[:1])[0]
    return predicted, run.path.losses[0] - landed, predicted * (1 - s.eta * run.problem.objective.curvature_scale / 2)


def explain(s: Settings) -> str:
    predicted, real, guaranteed = first_falls(s)
    promise = f"guarantees {number(guaranteed)}" if guaranteed > 0 else "guarantees nothing, as η is past 2/L"
    return (
        f"With your η = {number(s.eta)}, Taylor predicts a first fall of {number(predicted)}; the loss really "
        f"{'falls' if real >= 0 else 'rises'} by **{number(abs(real))}**. A convex loss curves up from its tangent, "
        f"so the line is right only for small steps. With curvature at most L, the fall is at least "
        f"η(1 − ηL/2)‖∇F‖², which here {promise}."
    )


LESSON = Lesson(
    "Why a step goes downhill",
    (
        Screen(
            idea="Close to w, the loss is nearly its tangent. Step against the gradient, and the tangent "
            "promises a fall of η‖∇F‖², which is never negative.",
            formula=r"F(w - \eta \nabla F) \approx F(w) - \eta\, \|\nabla F\|^2",
            question="As η grows, how does the real fall compare with the promise?",
            options=("It keeps up", "It overtakes it", "It falls short, then turns into a rise"),
            answer=2,
            explain=explain,
            query="bias=none&test=0&noise=0.4&lam=0.03&start=-0.3,0.3&eta=1&steps=12&tol=0&speed=2",
            controls=("eta",),
            reveal="eta=5",
            figure=figure,
        ),
    ),
)
