"""What an edit by hand brings with it, on a curve or on the way to one."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playground.errors import InputError
from playground.settings.defaults import curve_start
from playground.settings.table import Settings, on_curve, showing
from playground.surfaces.named import build_surface
from playground.surfaces.typed import formula_surface, is_curve


def following_the_curve(before: Settings, after: Settings, changed: Mapping[str, Any]) -> Settings:
    if after.surface != "custom" or not showing("custom")(after) or isinstance(after.start, str):
        return after
    # The run itself will report a formula that cannot be read.
    with suppress(InputError):
        if "formula" in changed and "start" not in changed:
            return _with_new_formula(before, after, after.start)
        if set(changed) == {"start"} and on_curve(before) and on_curve(after) and not after.view:
            # The view suits the start, but must not jump from under a click.
            view = build_surface("custom", formula=before.formula, curve_from=curve_start(before)).view
            return replace(after, view=view) if view[0] <= after.start[0] <= view[1] else after
    return after


def _with_new_formula(before: Settings, after: Settings, start: tuple[float, ...]) -> Settings:
    """The start gains or loses its y, unless the user chose both numbers. A curve's view was of the old heights."""
    if on_curve(before):
        more = () if is_curve(after.formula) else formula_surface(after.formula).start[1:]
        return replace(after, start=(*start, *more), view=())
    untouched = after.versus == "none" and not after.view and start == formula_surface(before.formula).start
    return replace(after, start=start[:1]) if untouched and is_curve(after.formula) else after
