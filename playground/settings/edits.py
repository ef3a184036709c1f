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
from playground.settings.curves import following_the_curve
from playground.settings.defaults import chosen_view, curve_start, with_defaults
from playground.settings.table import Settings, has_target, on_surface, value_of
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
        return new if _weights_of(new) == _weights_of(s) else replace(new, start="zero")
    if "formula" in values and not _defined_at_start(new):
        return with_defaults(new, {"surface": new.surface, "view": new.view})
    return new


def _weights_of(s: Settings) -> object:
    """Equal for settings whose models have like weights, so that a typed start suits both."""
    made_up = s.data in GENERATORS or (s.data == "drawn" and points.decode(s.points).shape[1] == 3)
    own = None if made_up and not has_target(s) else (s.data, s.x1, s.x2, s.features, s.target)
    variants = [vars(s) | dict(changes) for changes in (*s.runs, ())]
    return own, {(each["model"], each["bias"] == "none") for each in variants}


def _defined_at_start(s: Settings) -> bool:
    try:
        surface = build_surface("custom", s.condition, s.formula, chosen_view(s), curve_start(s))
    except InputError:
        return True
    loss, gradient = surface.objective.value_and_gradient(np.resize(np.array(s.start), (1, surface.size)))
    return bool(np.isfinite(loss + gradient).all())
