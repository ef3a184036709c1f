"""Every step size at once: a dial over η moves the path and the boundary."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.arrays import Array, View
from playground.runs.compare import nearest_to_classic
from playground.runs.single import FitRun
from playground.runs.slices import slice_for
from playground.scenes import figures, first_screen
from playground.scenes.loss_contour import contour_panel, places_of
from playground.scenes.model import (
    Cursor,
    LegendEntry,
    Panel,
    Readout,
    Scale,
    Scene,
    Scrub,
    Track,
    Trail,
    by_dial,
    by_step,
    padded,
)
from playground.scenes.regions import Canvas
from playground.scenes.verdicts import verdict_line
from playground.wording import number

MAP_ROWS = 150
LATE_STEPS = 24
DECADES = 8


def step_map_scene(runs: Sequence[FitRun], view: View) -> Scene:
    optimiser, problem = runs[0].optimiser, runs[0].problem
    paths = [run.path for run in runs]
    etas = np.array([run.optimiser.eta for run in runs])
    losses = padded([path.losses for path in paths])
    limits = {
        "1/L": problem.smoothness and problem.classic_eta,
        "2/L": problem.guaranteed_eta,
        "2/h": problem.stable_eta,
    }
    marks = [(f"{name} = {number(eta)}", eta) for name, eta in limits.items() if eta]
    plane = slice_for(problem, paths[:: len(paths) // 8])
    trail = Trail(Track(padded([places_of(plane, path) for path in paths]), ("dial", "step")))
    canvas = Canvas(problem, view)
    field = canvas.moving(padded([path.weights for path in paths]), ("dial", "step"))
    return Scene(
        stage=[
            _map_panel(etas, losses, problem.lowest, marks),
            _late_panel(etas, losses, marks, optimiser.is_plain and optimiser.is_constant),
            contour_panel(problem, plane, [trail]),
            canvas.panel([field]),
        ],
        steps=losses.shape[1] - 1,
        lines=[verdict_line(run.verdict) for run in runs],
        lines_by="dial",
        dial=Scale("η", [number(eta) for eta in etas], nearest_to_classic(problem, etas)),
        readouts=[Readout("η", by_dial(etas)), Readout("F", Track(losses, ("dial", "step")))],
        intro=first_screen.STEP_MAP,
        notes=runs[0].notes,
    )


def _edges(etas: Array) -> Array:
    return np.concatenate([etas[:1] / 1.05, np.sqrt(etas[:-1] * etas[1:]), etas[-1:] * 1.02])


def _eta_axis(etas: Array) -> dict[str, object]:
    span = _edges(etas)[[0, -1]].tolist()
    return figures.axis("η", span, log=True, fixedrange=True, dtick="D2", minorloglabels="complete", tickformat="~g")


def _map_panel(etas: Array, losses: Array, lowest: float | None, marks: list[tuple[str, float]]) -> Panel:
    steps = losses.shape[1] - 1
    # An odd stride shows both halves of an alternating run.
    stride = -(-steps // MAP_ROWS) | 1
    shown = np.arange(0, steps + 1, stride)
    excess = losses[:, shown].T - (lowest or 0)
    top = float(np.log10(max(excess[0, 0], 1e-12))) + 0.5
    z = np.log10(np.clip(excess, 10 ** (top - DECADES), 10**top))
    name = "F" if lowest is None else "F − F*"
    colours = [[0, "@near"], [0.6, "@middle"], [1, "@far"]]
    powers = np.arange(np.ceil(top - DECADES), top, 2)
    bar = {"thickness": 8, "outlinewidth": 0, "tickvals": powers, "ticktext": [number(10**p) for p in powers]}
    trace = figures.heatmap(_edges(etas), np.append(shown, shown[-1] + stride) - 0.5, z, colours)
    trace |= {"zmin": top - DECADES, "zmax": top, "showscale": True, "colorbar": bar}
    trace |= {"hovertemplate": f"η ≈ %{{x:.2g}}<br>log₁₀({name}) = %{{z:.2f}}<extra></extra>"}
    figure = figures.figure(
        [trace],
        _eta_axis(etas),
        figures.axis("step", (0, steps), fixedrange=True),
        **figures.upright_marks(marks, log=True),
    )
    layers = [
        Cursor(by_dial(etas), colour="@path"),
        Cursor(by_step(np.arange(steps + 1)), level=True, colour="@path"),
    ]
    keys = [LegendEntry("━", "@path", "shown below")]
    return Panel(
        "map", f"{name} for every η and step", figure, layers, [Scrub("dial", etas)], keys, hint="Drag along η."
    )


def _late_panel(etas: Array, losses: Array, marks: list[tuple[str, float]], plain: bool) -> Panel:
    late = losses[:, -min(LATE_STEPS, losses.shape[1] // 2) :]
    points = np.column_stack([np.repeat(etas, late.shape[1]), late.ravel()])
    # Runs that explode would flatten the forks.
    tame = late[late <= max(10 * losses[0, 0], late.min())]
    trace = figures.markers(
        np.unique(points.astype(np.float32), axis=0).astype(float), "η, F", "circle", "@ink", 3.5, "@ink"
    )
    span = np.exp(figures.span_of(np.log(np.maximum(tame, 1e-30))))
    y_axis = figures.axis("F", span.tolist(), log=True, fixedrange=True)
    y_axis |= {"dtick": "D2", "minorloglabels": "complete", "tickformat": "~g"} if 4 < span[1] / span[0] < 100 else {}
    figure = figures.figure([trace], _eta_axis(etas), y_axis, **figures.upright_marks(marks, log=True))
    caption = "One dot has settled; two alternate, then four." if plain else "The marks hold for plain, constant steps."
    panel = Panel("late", f"The last {late.shape[1]} losses", figure, [Cursor(by_dial(etas), colour="@path")])
    return replace(panel, tools=[Scrub("dial", etas)], caption=caption)
