"""Changing one setting by hand, which may call for a change in others."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from playground.data import points
from playground.data.generators import GENERATORS
from playground.engine.methods import METHODS, TYPED_METHOD
from playground.engine.schedules import SCHEDULES, TYPED_SCHEDULE
from playground.errors import InputError
from playground.models.costs import PENALTIES
from playground.settings.curves import following_the_curve
from playground.settings.defaults import chosen_view, curve_start, with_defaults
from playground.settings.table import PICTURE_KEYS, Settings, has_target, on_surface, racing, value_of
from playground.surfaces.named import build_surface


def with_consequences(s: Settings, values: Mapping[str, Any]) -> dict[str, Any]:
    """Choosing a method brings its own η. Choosing to type a formula opens the one in use, unless one is typed."""
    more: dict[str, Any] = {}
    before, after = METHODS[s.method], METHODS[values.get("method", s.method)]
    if after is METHODS[TYPED_METHOD] and before.formula:
        more |= {"rule": before.formula} if s.rule == Settings.rule else {}
        more |= {"beta2": value_of(s, "beta2")} if "beta2" in before.reads else {}
    elif after is not before and (after.own_eta or s.eta == before.own_eta):
        more["eta"] = after.own_eta or with_defaults(s, {"on": s.on}).eta
    if values.get("schedule") == TYPED_SCHEDULE and s.rate == Settings.rate and not SCHEDULES[s.schedule].search:
        more["rate"] = SCHEDULES[s.schedule].formula or s.rate
    new = replace(s, **values)
    # Powers of a feature differ so much in size that descent needs them standardised.
    more |= {"scale": True} if new.model == "poly" != s.model and not racing(s) else {}
    more |= {"form": "columns"} if new.model == "kernel" and PENALTIES[new.penalty].proximal else {}
    more |= {"cost": None} if has_target(new) != has_target(s) else {}
    more |= dict.fromkeys(PICTURE_KEYS, "") if new.features != s.features or values.get("across") == "" else {}
    return more | dict(values)


def edited(s: Settings, values: Mapping[str, Any]) -> Settings:
    # The link's opening position no longer describes the run.
    new = with_defaults(replace(s, step=None, dial=None), with_consequences(s, values))
    if on_surface(new) != on_surface(s):
        return with_defaults(new, {"on": new.on})
    new = following_the_curve(s, new, values)
    if "start" in values or isinstance(new.start, str):
        return new
    if not on_surface(new):
        return new if weights_of(new) == weights_of(s) else replace(new, start="zero")
    if "formula" in values and not start_is_usable(new, in_view=False):
        return with_defaults(new, {"surface": new.surface, "view": new.view})
    return new


def weights_of(s: Settings) -> object:
    """Equal for settings whose models have like weights, so that a typed start suits both."""
    made_up = s.data in GENERATORS or (s.data == "drawn" and points.decode(s.points).shape[1] == 3)
    own = None if made_up and not has_target(s) else (s.data, s.x1, s.x2, s.features, s.target)
    variants = [vars(s) | dict(changes) for changes in (*s.runs, ())]
    return own, frozenset(
        (each["model"], each["model"] == "poly" and each["degree"], each["bias"] == "none") for each in variants
    )


def start_is_usable(s: Settings, in_view: bool = True) -> bool:
    """Whether the surface is defined at the start. A faulty formula is left for the run to report."""
    try:
        surface = build_surface(s.surface, s.condition, s.formula, chosen_view(s), curve_start(s))
    except InputError:
        return True
    if isinstance(s.start, str):
        return True
    start = np.resize(np.array(s.start), (1, surface.size))
    loss, gradient = surface.objective.value_and_gradient(start)
    inside = all(
        low <= at <= high for at, low, high in zip(start[0], surface.view[::2], surface.view[1::2], strict=False)
    )
    return bool(np.isfinite(loss + gradient).all() and (inside or not in_view))
