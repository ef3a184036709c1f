"""The one step from settings to a study."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from playground.common.cache import STUDIES, cached
from playground.common.errors import InputError, quoted
from playground.data import points
from playground.data.dataset import Dataset
from playground.data.split import hold_out
from playground.maths.models.baselines import learn
from playground.maths.models.model import PLAINEST_MODEL
from playground.maths.surfaces.basins import start_everywhere
from playground.maths.surfaces.function import PythonFunction
from playground.settings.defaults import surface_names
from playground.settings.links import as_keywords, written_values
from playground.settings.table import LOOK_KEYS, RACE_KEYS, TABLE, Settings, each_run, on_surface, racing
from playground.studies import compare
from playground.studies.advice import advised
from playground.studies.function import FUNCTION_KEYS, run_function
from playground.studies.inputs.sources import Upload, load_dataset
from playground.studies.inputs.suiting import suited
from playground.studies.inputs.translation import build_problem
from playground.studies.labels import chosen_for_you, loss_names, run_names, sliders_of
from playground.studies.maps import grid_of, run_grid
from playground.studies.networks import chord_across_optimum, chord_to_mirror
from playground.studies.single import run_fit, run_surface
from playground.studies.study import (
    FitStudy,
    FunctionStudy,
    Look,
    MapStudy,
    Playback,
    Race,
    Study,
    SurfaceStudy,
    SweepStudy,
    Unfitted,
)
from playground.studies.sweep import descent_to_optimum, lambda_sweep

AnyStudy = TypeVar("AnyStudy", bound=Study)


def study_of(s: Settings, upload: Upload = None) -> Study:
    if s.page == "fit" and s.data == "drawn" and points.can_be_drawn(dataset := load_dataset(s)):
        # Whatever stops the fit, the points must stay on screen to be edited.
        try:
            _check_every_class(dataset)
            return _solved(suited(s), None)
        except InputError as error:
            held_out, sliders = hold_out(dataset, 0, 0), sliders_of(s, ())
            return Unfitted(look=_look(s), sliders=sliders, dataset=dataset, held_out=held_out, message=str(error))
    return _solved(suited(s, upload), upload)


# A page's picture, its goal and its downloads all read the same study.
kept_study = cached(STUDIES)(study_of)


def _solved(s: Settings, upload: Upload) -> Study:
    study: Study
    if s.page == "surfaces":
        study = surface_study(s)
    elif s.page == "fit":
        study = fit_study(s, load_dataset(s, upload))
    elif racing(s):
        runs = compare.race_on_surface(s) if on_surface(s) else compare.race_on_data(s, load_dataset(s, upload))
        study = Race(**_described(s, runs), losses=loss_names(s))
    elif s.compare == "sweep":
        return SweepStudy(look=_look(s), sliders=sliders_of(s, ()), sweep=lambda_sweep(s, load_dataset(s, upload)))
    else:
        grid = grid_of(s, upload)
        return MapStudy(**_described(s, run_grid(grid)), grid=grid)
    # Advice may be about any setting, and a lesson shows only a few.
    return study if s.lesson else with_advice(s, study)


def fit_study(s: Settings, dataset: Dataset) -> FitStudy:
    run = run_fit(s, dataset)
    baselines = [learn(name, run.problem.split) for name in s.baselines if TABLE["baselines"].applies(s)]
    chords = []
    if s.chord and TABLE["chord"].applies(s) and (own := chord_to_mirror(run.problem, run.path.weights[-1])):
        chords = [own, chord_across_optimum(build_problem(replace(s, model=PLAINEST_MODEL), dataset))]
    return FitStudy(**_described(s, [run]), baselines=baselines, chosen=chosen_for_you(s), chords=chords)


def surface_study(s: Settings) -> SurfaceStudy:
    runs = [run_surface(s, name) for name in surface_names(s)]
    everywhere = s.everywhere and TABLE["everywhere"].applies(s)
    return SurfaceStudy(
        **_described(s, runs), basins=[start_everywhere(run.problem, run.optimiser) for run in runs if everywhere]
    )


def function_study(
    f: PythonFunction, gradient: PythonFunction | None, given: Mapping[str, Any]
) -> tuple[Settings, FunctionStudy]:
    """The settings come back with the η that suits the function."""
    s, run = run_function(f, gradient, given)
    keywords = {key: value for key, value in _keywords(s).items() if key in FUNCTION_KEYS}
    return s, FunctionStudy(look=_look(s), runs=[advised(s, run)], names=[""], settings=[keywords])


def with_advice(s: Settings, study: AnyStudy) -> AnyStudy:
    if isinstance(study, MapStudy):
        return study
    runs = [advised(each, run) for each, run in zip(_alone(s), study.runs, strict=False)]
    if isinstance(study, Race):
        study = replace(study, follows=[_followed(s, at, run.verdict.advice or {}) for at, run in enumerate(runs)])
    return replace(study, runs=runs)


def single_run(s: Settings, upload: Upload, step: int, dial: int) -> Settings:
    """The settings of the run that a map or a sweep shows at this position, to open on Fit or Surfaces."""
    if s.compare == "sweep":
        s = descent_to_optimum(s, load_dataset(s, upload), step)
    else:
        s = grid_of(s, upload).settings_at(dial)
    return replace(s, page="surfaces" if on_surface(s) else "fit", versus="none", runs=(), step=None, dial=None)


def playback_of(s: Settings) -> Playback:
    return Playback(s.step, s.dial, s.speed, s.classroom, s.show or s.adjustable or None)


def _described(s: Settings, runs: Any) -> dict[str, Any]:
    """What every study of descents has."""
    settings = [_keywords(each) for each in _alone(s)]
    return {"look": _look(s), "runs": runs, "names": run_names(s), "settings": settings, "sliders": sliders_of(s, runs)}


def _alone(s: Settings) -> list[Settings]:
    return [replace(s, surface=name) for name in surface_names(s)] if s.page == "surfaces" else each_run(s)


def _keywords(s: Settings) -> dict[str, Any]:
    alone = replace(s, page="surfaces" if on_surface(s) else "fit", versus="none", lesson=0)
    return as_keywords({key: value for key, value in written_values(alone).items() if key not in LOOK_KEYS})


def _look(s: Settings) -> Look:
    asked = {key: getattr(s, key) for key in ("view", "chord", "ends", "hessian", "judge") if TABLE[key].applies(s)}
    in_3d, drawn = s.look == "3d" and TABLE["look"].applies(s), s.data == "drawn"
    asked |= {"editable": not s.lesson, "drawn": drawn, "exact": drawn or s.data == "file"}
    return Look(s.hints, across=s.across, up=s.up, in_3d=in_3d, label=s.label, **asked)


def _followed(s: Settings, at: int, advice: Mapping[str, Any]) -> dict[str, Any]:
    """Advice changes the one run, but for settings that all the runs share."""
    own = dict(s.runs[at]) | {key: value for key, value in advice.items() if key in RACE_KEYS}
    shared = {key: value for key, value in advice.items() if key not in RACE_KEYS}
    return shared | {"runs": (*s.runs[:at], tuple(own.items()), *s.runs[at + 1 :])}


def _check_every_class(dataset: Dataset) -> None:
    trained = dataset.y[~hold_out(dataset, 0, 0)]
    if not dataset.target and (missing := [name for at, name in enumerate(dataset.classes) if at not in trained]):
        classes = " and one of class ".join(map(quoted, missing))
        raise InputError(
            f"Waiting for a point of class {classes}: pick a class above the plot, then click or tap on it."
        )
