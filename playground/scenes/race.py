"""A race: several runs on one contour, with one scrubber and a table."""

from collections.abc import Sequence
from dataclasses import replace

from playground.runs.fit import FitRun
from playground.runs.slices import slice_for
from playground.runs.surface import SurfaceRun
from playground.scenes.curves import Curve, descent_panels, loss_panel
from playground.scenes.fit import view_of
from playground.scenes.loss_contour import contour_panel, places_of
from playground.scenes.model import LegendEntry, Panel, Readout, Scene, Trail, VerdictLine, by_step
from playground.scenes.palette import RUN_COLOURS
from playground.scenes.regions import Canvas
from playground.scenes.surface_panel import surface_panel
from playground.settings.table import DESCENT_KEYS, MODEL_KEYS, TABLE, Settings
from playground.wording import number

SYMBOLS = {"eta": "η", "lam": "λ", "gamma": "γ", "beta": "β"}
LETTERS = "ABCD"


def names_of(race_settings: Sequence[Settings]) -> list[str]:
    """Each run by its letter, its η, and whatever else sets it apart."""
    names = []
    for letter, s in zip(LETTERS, race_settings, strict=False):
        parts = []
        for key in DESCENT_KEYS + MODEL_KEYS:
            value, applies = getattr(s, key), TABLE[key].applies
            differs = len({getattr(other, key) for other in race_settings if applies(other)}) > 1
            if key == "eta":
                parts.append(f"η = {number(value)}" + {"sqrt": "/√k", "inverse": "/k"}.get(s.schedule, ""))
            elif applies(s) and differs and value not in ("constant", "sqrt", "inverse"):
                parts.append(value if isinstance(value, str) else f"{SYMBOLS.get(key, key)} = {number(value, 5)}")
        names.append(f"{letter}: {', '.join(parts)}")
    return names


def data_race_scene(runs: Sequence[FitRun]) -> Scene:
    groups: dict[tuple[object, ...], list[int]] = {}
    for index, run in enumerate(runs):
        groups.setdefault(run.problem.digest, []).append(index)
    stage = []
    for members in groups.values():
        problem = runs[members[0]].problem
        plane = slice_for(problem, [runs[index].path for index in members])
        trails = [Trail(by_step(places_of(plane, runs[index].path)), RUN_COLOURS[index]) for index in members]
        panel = contour_panel(problem, plane, trails)
        keys = [LegendEntry("●", RUN_COLOURS[index], LETTERS[index]) for index in members]
        tools = panel.tools if len(groups) == 1 else []
        stage.append(replace(panel, id=f"contour{members[0]}", keys=[*keys, *panel.keys], tools=tools))
    view = view_of(runs[0].settings, runs[0].problem.split.dataset)
    boundaries = [
        Canvas(run.problem, view).moving(run.path.weights, ("step",), colour, fill=False)
        for run, colour in zip(runs, RUN_COLOURS, strict=False)
    ]
    regions = Canvas(runs[0].problem, view).panel(boundaries, optimum=len(groups) == 1)
    lowest = [run.problem.optimum.loss if run.problem.optimum else None for run in runs]
    return replace(_race_scene(runs, [*stage, replace(regions, title="Boundaries")], lowest), notes=runs[0].notes)


def surface_race_scene(runs: Sequence[SurfaceRun]) -> Scene:
    terrain = runs[0].terrain
    trails = [Trail(by_step(run.path.weights), colour) for run, colour in zip(runs, RUN_COLOURS, strict=False)]
    lowest = terrain.minima[0].value if terrain.minima else None
    scene = _race_scene(runs, [surface_panel(terrain, "surface0", trails)], [lowest] * len(runs))
    losses, *others = scene.curves
    return replace(scene, stage=[*scene.stage, losses], curves=others)


def _race_scene(runs: Sequence[FitRun | SurfaceRun], stage: list[Panel], lowest: Sequence[float | None]) -> Scene:
    names = names_of([run.settings for run in runs])
    tracks = list(zip(names, RUN_COLOURS, [run.path for run in runs], lowest, strict=False))
    return Scene(
        stage=stage,
        steps=max(run.path.steps for run in runs),
        lines=[
            VerdictLine(run.verdict.status, run.verdict.text, name, colour, _steps_to_tolerance(run))
            for run, name, colour in zip(runs, names, RUN_COLOURS, strict=False)
        ],
        line_headings=("Run", "Steps to tolerance", "Verdict"),
        curves=[
            loss_panel([Curve(name, path.losses, colour) for name, colour, path, _ in tracks]),
            *descent_panels(tracks),
        ],
        readouts=[Readout(f"F of {name}", by_step(path.losses)) for name, _, path, _ in tracks],
    )


def _steps_to_tolerance(run: FitRun | SurfaceRun) -> str:
    reached = run.verdict.status == "converged" and run.path.gradient_norms[-1] <= run.settings.tol
    return f"{run.path.steps:,}" if reached else "not reached"
