"""Changing a setting on a page: what the user has not touched is suited to the change, and the rest is kept."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from playground.engine.methods import TYPED_METHOD
from playground.settings.defaults import usual_versus
from playground.settings.edits import edited, start_is_usable, weights_of
from playground.settings.presets import defaults, presets
from playground.settings.table import TABLE, Settings, on_curve, on_surface, racing


def _slot(s: Settings, key: str) -> tuple[object, ...]:
    """A value carries over between settings with the same slot: a linear model's start is no use to a kernel."""
    if key not in ("eta", "start", "view", "runs"):
        return (key,)
    if key in ("start", "view") and on_surface(s):
        return key, "curve" if on_curve(s) else "plane"
    return key, weights_of(s) if key == "start" else on_surface(s)


@dataclass(eq=False)
class OwnValues:
    """What the user has set on one page. The values of an `example` are not theirs."""

    example: Settings | None = None
    values: dict[tuple[object, ...], Any] = field(default_factory=dict)
    # After the last change: the suited values that the user's own stood in the way of, and anything else to say.
    offer: dict[str, Any] = field(default_factory=dict)
    remark: str = ""
    # The last η that was fitted to the data. No preset explains it, yet it is not the user's.
    fitted_eta: float | None = None

    def note(self, s: Settings, keys: Mapping[str, Any]) -> None:
        """The user has just set these."""
        self.values |= {_slot(s, key): getattr(s, key) for key in keys}
        self.offer, self.remark = {}, ""

    def holds(self, s: Settings, key: str) -> bool:
        return _slot(s, key) in self.values

    def changed(self, s: Settings, values: Mapping[str, Any]) -> Settings:
        new, before = edited(s, values), presets(s)
        self._adopt(s, before)
        self.note(new, values)
        if values.get("method") == TYPED_METHOD:
            # Opening a rule to edit it must not change the run.
            return new
        if "surface" in values and not self.holds(new, "versus"):
            new = replace(new, versus=usual_versus(new.page, new.surface))
        if on_surface(new) and not on_curve(new):
            new = replace(new, view=self.values.get(_slot(new, "view"), ()))
        after = presets(new)
        for key in [key for key in {**after, "start": None} if key not in values]:
            moved = _slot(new, key) != _slot(s, key)
            outdated = key in after and (moved or after[key] != before.get(key))
            if self.holds(new, key):
                new = replace(new, **{key: self.values[_slot(new, key)]})
                if (outdated and not moved) or (
                    key in ("eta", "runs") and {"surface", "versus", "formula"} & set(values)
                ):
                    self.offer[key] = after[key]
            elif outdated or (key in after and not moved):
                new = replace(new, **{key: after[key] if outdated else getattr(s, key)})
        if "start" not in values and on_surface(new) and self.holds(new, "start"):
            new = self._with_usable_start(s, new, after["start"])
        self.offer = {key: to for key, to in self.offer.items() if to != getattr(new, key) and TABLE[key].applies(new)}
        return new

    def with_fitted_eta(self, s: Settings, eta: float) -> Settings:
        was_fitted, self.fitted_eta = s.eta == self.fitted_eta, eta
        if not self.holds(s, "eta"):
            # An example's η stays, and so does a link's default while it is stable.
            usual = presets(s)["eta"]
            return replace(s, eta=eta) if was_fitted or (eta < usual and eta < s.eta) else s
        if "eta" in self.offer or eta < min(s.eta, presets(s)["eta"]):
            self.offer["eta"] = eta
        return s

    def without_start(self, s: Settings) -> Settings:
        self.values.pop(_slot(s, "start"), None)
        self.remark = "The start is back at zero, because a kernel's start has one number for each training row."
        return replace(s, start="zero")

    def accept_offer(self, s: Settings) -> Settings:
        offer, self.offer = self.offer, {}
        for key in offer:
            self.values.pop(_slot(s, key), None)
        return replace(s, step=None, dial=None, **offer)

    def _adopt(self, s: Settings, suited: Mapping[str, Any]) -> None:
        """A link, and so a reload, does not say who chose a value. One that no preset explains is the user's."""
        usual, fitted = defaults(s), {"eta": self.fitted_eta}
        for key, value in suited.items():
            if getattr(s, key) not in (value, usual[key], getattr(self.example, key, value), fitted.get(key)):
                self.values[_slot(s, key)] = getattr(s, key)
        if not on_surface(s) and not isinstance(s.start, str):
            self.values[_slot(s, "start")] = s.start
        if s.versus != usual_versus(s.page, s.surface):
            self.values[_slot(s, "versus")] = s.versus
        if racing(s) and not s.runs:
            self.values.pop(_slot(s, "runs"), None)

    def _with_usable_start(self, s: Settings, new: Settings, suited: tuple[float, ...]) -> Settings:
        if (new.surface, new.formula) == (s.surface, s.formula) and on_surface(s):
            return replace(new, start=s.start)
        if start_is_usable(new):
            return new
        self.remark = "Your start is not on this surface's map, so the run starts somewhere that is."
        return replace(new, start=suited)
