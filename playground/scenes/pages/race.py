"""A race: several runs on one contour, with one scrubber and a table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from playground.maths.surfaces.surface import Surface
from playground.scenes.layers import LegendEntry, Trail
from playground.scenes.palette import RUN_COLOURS
from playground.scenes.panels.curves import Labelled, descent_panels, in_epochs, loss_panel
from playground.scenes.panels.data_picture import data_picture
from playground.scenes.panels.judging import Classifier, with_judging
from playground.scenes.panels.loss_contour import contour_panel, path_track, share_of
from playground.scenes.panels.surface_panel import surface_panel, surface_track
from playground.scenes.scene import Panel, Readout, Scene, VerdictLine
from playground.scenes.tracks import track_of
from playground.scenes.verdicts import run_line
from playground.studies.single import FitRun, Run
from playground.studies.slices import slice_for
from playground.studies.study import LETTERS, Race

INTRO = "Each colour is one run: they all leave the same start, and race downhill."
SHEETS = (
    "A network has too many weights to draw, so each picture is a slice, bent to follow one path. The caption says "
    "how far its contours are from the real loss along that path, as a share of the loss's total fall."
)


def race_scene(race: Race) -> Scene:
    fits = [run for run in race.runs if isinstance(run, FitRun)]
    return _on_data(race, fits) if fits else _on_surface(race, cast(Surface, race.runs[0].problem))


def _on_data(race: Race, runs: Sequence[FitRun]) -> Scene:
    groups: dict[tuple[object, ...], list[int]] = {}
    for index, run in enumerate(runs):
        # A network's sheet can hold only one path.
        groups.setdefault(run.problem.digest if run.problem.convex else (index,), []).append(index)
    stage = []
    for members in groups.values():
        problem = runs[members[0]].problem
        plane = slice_for(problem, [runs[index].path for index in members], runs[0].start.is_placed)
        trails = [Trail(path_track(plane, runs[index].path), RUN_COLOURS[index]) for index in members]
        panel = contour_panel(problem, plane, trails)
        if not problem.convex:
            gap = share_of(plane.gap(problem, runs[members[0]].path))
            panel = replace(panel, caption=f"A bent slice, off by {gap}.", quiet=False)
        keys = [LegendEntry("●", RUN_COLOURS[index], LETTERS[index]) for index in members]
        tools = panel.tools if len(groups) == 1 else []
        apart = race.losses[members[0]]
        title = f"Loss with {apart}" if apart else panel.title
        stage.append(replace(panel, id=f"contour{members[0]}", title=title, keys=[*keys, *panel.keys], tools=tools))
    picture = data_picture(race.look, runs[0].problem, runs[0].path.weights[-1])
    boundaries = [
        replace(picture, problem=run.problem).moving(track_of(run.path, "weights"), colour, fill=False)
        for run, colour in zip(runs, RUN_COLOURS, strict=False)
    ]
    regions = picture.panel(boundaries, optimum=len(groups) == 1)
    regions = regions if runs[0].problem.split.dataset.target else replace(regions, title="Boundaries")
    scene = _with_table(race, [*stage, regions])
    if len(stage) > 2:
        # The table is the curves' legend.
        shorts = [replace(panel, short=True) for panel in (*stage, replace(scene.curves[0], keys=[]))]
        scene = replace(scene, stage=[*shorts, replace(regions, short=len(stage) == 4)], curves=scene.curves[1:])
    # Runs with different batches have different epochs.
    alike = len({run.optimiser.noise for run in runs}) == 1
    curves = [in_epochs(panel, runs[0].optimiser) if alike else panel for panel in scene.curves]
    models = [
        Classifier(run.problem, track_of(run.path, "weights"), LETTERS[at], RUN_COLOURS[at])
        for at, run in enumerate(runs)
    ]
    notes = runs[0].notes if all(run.problem.convex for run in runs) else [SHEETS, *runs[0].notes]
    return with_judging(replace(scene, curves=curves, notes=notes), race.look, picture, regions, models)


def _on_surface(race: Race, problem: Surface) -> Scene:
    trails = [Trail(surface_track(run.path), RUN_COLOURS[at]) for at, run in enumerate(race.runs)]
    scene = _with_table(race, [surface_panel(problem, "surface0", trails)])
    losses, *others = scene.curves
    return replace(scene, stage=[*scene.stage, losses], curves=others)


def _with_table(race: Race, stage: list[Panel]) -> Scene:
    runs, names = race.runs, race.names
    shown = [
        Labelled(run.path, run.problem.lowest, names[at], RUN_COLOURS[at], LETTERS[at]) for at, run in enumerate(runs)
    ]
    losses = [each.graph("losses") for each in shown]
    lines = [
        run_line(
            run,
            race.follows[at] if race.follows else None,
            label=names[at],
            brief=LETTERS[at],
            colour=RUN_COLOURS[at],
            detail="not reached" if run.steps_to_converge is None else f"{run.steps_to_converge:,}",
        )
        for at, run in enumerate(runs)
    ]
    return Scene(
        stage=stage,
        steps=max(run.path.steps for run in runs),
        lines=_with_winner(lines, runs),
        line_headings=("Run", "Steps to converge", "Verdict"),
        curves=[loss_panel(losses), *descent_panels(shown)],
        readouts=[Readout(f"F of {loss.name}", loss.values, brief=f"F of {loss.brief}") for loss in losses],
        intro=INTRO,
        runs=runs,
    )


def _with_winner(lines: Sequence[VerdictLine], runs: Sequence[Run]) -> list[VerdictLine]:
    """The fewest steps win, but a local minimum loses to the lowest one."""
    scores = [(run.verdict.cause == "local_minimum", run.steps_to_converge) for run in runs]
    best = min((score for score in scores if score[1] is not None and runs[1:]), default=None)
    title = "Joint winner" if best and scores.count(best) > 1 else "Winner"
    return [
        replace(line, headline=f"{title}. {line.headline}", text=f"{title}. {line.text}") if score == best else line
        for line, score in zip(lines, scores, strict=True)
    ]
