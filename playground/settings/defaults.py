"""Defaults that depend on other settings, such as a step size that suits the surface."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from playground.arrays import View
from playground.errors import InputError
from playground.settings.table import VIEWING_KEYS, Settings, on_surface, over_plane, with_implied
from playground.surfaces.named import build_surface

# On the bowl every path is the same straight line.
RACE_SURFACE = "valley"
# Changing the key on the left puts those on the right back to their defaults.
FOLLOWERS = {
    "surface": ("start", "eta", "view", "ends", "runs"),
    "versus": ("eta",),
    "on": ("start", "eta", "view", "runs"),
    "data": ("scale",),
}


def with_defaults(base: Settings, given: Mapping[str, Any]) -> Settings:
    """`given` over `base`; what follows from a given setting is filled in unless it is given too."""
    s = replace(base, **given)
    suited: dict[str, Any] = {"scale": s.data in ("file", "iris") and s.page != "check", "view": (), "ends": ()}
    suited |= {"runs": (), "start": Settings.start, "eta": Settings.eta}
    followers = {key for leader in given for key in FOLLOWERS.get(leader, ())} - set(given)
    if not on_surface(s):
        followers -= set() if "on" in given else {"start", "eta", "view", "runs"}
    elif followers & {"start", "eta"}:
        suited |= _suited_to_surfaces(replace(s, view=()) if "view" in followers else s)
    return replace(s, **{key: suited[key] for key in followers})


def page_defaults(page: str, given: Mapping[str, Any]) -> Settings:
    """A page's settings from some that a link or a command gives."""
    typed = "formula" in given and given.get("versus") != "custom"
    surface = given.get("surface", "custom" if typed else RACE_SURFACE if page == "compare" else "bowl")
    versus = usual_versus(page, surface)
    # Someone's own code trains on every row, as it is.
    base = Settings(page=page, test=0.0 if page == "check" else Settings.test)
    return with_defaults(base, {"surface": surface, "versus": versus, **with_implied(given)})


def usual_versus(page: str, surface: str) -> str:
    return "saddle" if page == "surfaces" and surface == "bowl" else "none"


def without_viewing(s: Settings) -> Settings:
    """The part of the settings that decides what is computed."""
    return replace(s, **{key: getattr(Settings, key) for key in VIEWING_KEYS})


def surface_names(s: Settings) -> list[str]:
    return [s.surface, s.versus] if over_plane(s) and s.versus != "none" else [s.surface]


def chosen_view(s: Settings) -> View | None:
    return (s.view[0], s.view[1], s.view[2], s.view[3]) if s.view else None


def curve_start(s: Settings) -> float | None:
    return s.start[0] if isinstance(s.start, tuple) and len(s.start) == 1 else None


def _suited_to_surfaces(s: Settings) -> dict[str, Any]:
    try:
        surfaces = [
            build_surface(name, s.condition, s.formula, chosen_view(s), curve_start(s)) for name in surface_names(s)
        ]
    except InputError:
        # The run itself will report the formula.
        return {"start": (1.0, 1.0), "eta": 0.05}
    return {"start": tuple(map(float, surfaces[0].start)), "eta": min(surface.eta for surface in surfaces)}
