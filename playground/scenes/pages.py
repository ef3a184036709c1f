"""Settings → the scene of their page."""

from dataclasses import replace

from playground.errors import InputError
from playground.runs import compare
from playground.runs.fit import run_fit
from playground.runs.sources import Upload, load_dataset
from playground.runs.surface import run_surface
from playground.scenes.fit import fit_scene, missing_classes, waiting_message, waiting_scene
from playground.scenes.model import Scene
from playground.scenes.race import data_race_scene, surface_race_scene
from playground.scenes.step_map import step_map_scene
from playground.scenes.surfaces import surfaces_scene
from playground.scenes.sweep import sweep_scene
from playground.settings.defaults import surface_names
from playground.settings.table import Settings, on_surface, racing


def with_runs(s: Settings, upload: Upload) -> Settings:
    """A race that names no runs gets the opening four."""
    if s.runs or not racing(s):
        return s
    return replace(s, runs=compare.opening_race(s, None if on_surface(s) else load_dataset(s, upload)))


def page_scene(s: Settings, upload: Upload = None) -> Scene:
    s = with_runs(s, upload)
    if s.page == "surfaces":
        return surfaces_scene([run_surface(s, name) for name in surface_names(s)])
    if on_surface(s):
        return surface_race_scene(compare.race_on_surface(s))
    dataset = load_dataset(s, upload)
    if s.page == "fit" and s.data == "drawn":
        # Whatever stops the fit, the points must stay on screen to be edited.
        if missing := missing_classes(dataset):
            return waiting_scene(s, dataset, waiting_message(missing))
        try:
            return fit_scene(run_fit(s, dataset))
        except InputError as error:
            return waiting_scene(s, dataset, str(error))
    if s.page == "fit":
        return fit_scene(run_fit(s, dataset))
    if s.compare == "race":
        return data_race_scene(compare.race_on_data(s, dataset))
    if s.compare == "map":
        return step_map_scene(compare.step_size_map(s, dataset))
    return sweep_scene(s, compare.lambda_sweep(s, dataset))
