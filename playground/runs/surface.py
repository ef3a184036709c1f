"""Descending a surface: settings in, a judged path out."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from playground import work
from playground.arrays import Array, View
from playground.cache import PROBLEMS, cached
from playground.engine.descent import LARGEST, Path, Plan, descend
from playground.engine.verdicts import Landscape, Verdict, judge
from playground.errors import InputError
from playground.runs.plans import plan_of, seconds_for, start_of
from playground.settings.defaults import chosen_view
from playground.settings.table import Settings
from playground.surfaces.named import build_surface
from playground.surfaces.stationary import Stationary, is_minimum, stationary_points
from playground.surfaces.surface import Surface, extent, lattice
from playground.wording import number

BOTTOMLESS = ("saddle", "monkey")


@dataclass(frozen=True, eq=False)
class Terrain:
    """A surface and its landmarks. `in_view` is the range of f in view."""

    digest: tuple[object, ...]
    surface: Surface
    stationary: tuple[Stationary, ...]
    in_view: tuple[float, float]

    @property
    def height(self) -> float:
        return max(1, -self.in_view[0], self.in_view[1])

    @property
    def minima(self) -> list[Stationary]:
        return [found for found in self.stationary if found.kind == "minimum"]

    def edge_near(self, point: Array) -> float | None:
        """2/h at the nearest minimum."""
        if not self.minima:
            return None
        nearest = min(self.minima, key=lambda found: float(np.abs(found.point - point).max()))
        sharpness = _curvatures(self.surface, nearest.point)[0][-1]
        return float(2 / sharpness) if sharpness > 1e-9 else None


@dataclass(frozen=True, eq=False)
class SurfaceRun:
    settings: Settings
    terrain: Terrain
    path: Path
    verdict: Verdict


def terrain_of(s: Settings, name: str) -> Terrain:
    condition, formula = s.condition if name == "valley" else 1.0, s.formula if name == "custom" else ""
    return _terrain(name, condition, formula, chosen_view(s))


@cached(PROBLEMS)
def _terrain(name: str, condition: float, formula: str, view: View | None) -> Terrain:
    surface = build_surface(name, condition, formula, view)
    with work.job("Finding stationary points", 2000 * surface.cost, lower="the formula's length"):
        heights = surface.objective.value(lattice(surface.view, 12))
        heights = heights[np.abs(heights) < LARGEST]
        in_view = float(heights.min(initial=np.inf)), float(heights.max(initial=-np.inf))
        return Terrain((name, condition, formula, view), surface, stationary_points(surface), in_view)


def run_surface(s: Settings, name: str) -> SurfaceRun:
    terrain = terrain_of(s, name)
    start = start_of(s, 2)
    loss, gradient = terrain.surface.objective.value_and_gradient(start[None])
    if not (np.abs([*loss, *gradient[0]]) < LARGEST).all():
        place = ", ".join(number(value) for value in start)
        raise InputError(
            f"The function or its gradient is undefined or too large at the start ({place}). Move the start."
        )
    [path] = descend_surface(s, terrain, start[None])
    return SurfaceRun(s, terrain, path, judge(path, _plan(s, terrain), _landscape(terrain, path)))


def descend_surface(s: Settings, terrain: Terrain, starts: Array) -> list[Path]:
    with work.job("Descending", *surface_cost(s, terrain, len(starts)), "the steps"):
        return descend(terrain.surface.objective, starts, s.eta, _plan(s, terrain))


def surface_cost(s: Settings, terrain: Terrain, starts: int) -> tuple[float, float]:
    evaluation = terrain.surface.cost * (1 + starts / 500) + 5e-8 * starts
    return seconds_for(s, evaluation, 3 * evaluation + 2e-6 * starts, s.eta * terrain.height), 6 * s.steps * starts


def _plan(s: Settings, terrain: Terrain) -> Plan:
    # A logistic loss bounces at a huge η, however high, but never explodes.
    return plan_of(s, (1e50 if terrain.surface.name == "logistic" else 1e6) * terrain.height)


def _curvatures(surface: Surface, point: Array) -> tuple[Array, Array]:
    return np.linalg.eigh(np.nan_to_num(surface.objective.hessian(point[None])[0], posinf=0, neginf=0))


def _landscape(terrain: Terrain, path: Path) -> Landscape:
    surface, end = terrain.surface, path.weights[-1]
    curvatures, axes = _curvatures(surface, end)
    slopes, bowed = path.gradients[-1] @ axes, curvatures > 0
    # A slope along a direction that does not curve up will not level off soon.
    slide = -axes @ np.where(bowed, 0, slopes)
    if surface.name == "custom":
        lost = (not terrain.minima or _far_away(surface, end)) and _falls_for_ever(surface, end, slide)
    else:
        lost = surface.name in BOTTOMLESS and bool(slide.any())
    reason = "the surface falls without end this way, whatever η is; try another start or a surface with a minimum"
    with np.errstate(over="ignore"):
        remaining = min(float((slopes[bowed] ** 2 / curvatures[bowed]).sum() / 2), LARGEST)
    return Landscape(
        lowest=terrain.minima[0].value if terrain.minima else None,
        edge=terrain.edge_near(end),
        lam=0 if surface.name == "logistic" else None,
        no_minimum=reason if lost else "",
        convex=bool(surface.convex),
        in_view=terrain.in_view,
        remaining=remaining,
        curves_down=not surface.convex and bool(curvatures[0] < 0),
        is_minimum=partial(is_minimum, surface),
    )


def _falls_for_ever(surface: Surface, point: Array, direction: Array) -> bool:
    """Whether the heights along a ray never rise or leave the domain, out to a million views."""
    if not direction.any():
        return False
    distances = np.geomspace(1e-3, 1e6, 200) * extent(surface.view).max()
    heights = surface.objective.value(point + distances[:, None] * (direction / np.abs(direction).max()))
    return bool((heights[1:] <= heights[:-1]).all() and heights[-1] < heights[0])


def _far_away(surface: Surface, point: Array) -> bool:
    """Whether the point has left the view, in which the search for minima was made."""
    shares = (point - surface.view[::2]) / extent(surface.view)
    return bool((np.abs(shares - 0.5) > 0.5).any())
