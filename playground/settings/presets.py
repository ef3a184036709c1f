"""Values that make a good first run. The pages offer them; links, commands and calls keep the defaults."""

from collections.abc import Callable, Mapping
from typing import Any

from playground.engine.methods import METHODS, Method
from playground.settings.defaults import surface_names, with_defaults
from playground.settings.examples import OPENING_ETA
from playground.settings.table import Settings, kernelled, on_curve, on_data, on_surface

PRESET_KEYS = ("eta", "lam", "gamma", "steps", "schedule")


def _method(s: Settings) -> Method:
    return METHODS[s.method]


def _bounded_kernel(s: Settings) -> bool:
    """These kernels lie between 0 and 1, so the logistic 2/L is near 7 whatever the data."""
    return kernelled(s) and s.kernel != "poly" and s.form == "rkhs"


def _showing_saddle(s: Settings) -> bool:
    return s.page == "surfaces" and s.surface in ("bowl", "saddle") and "saddle" in surface_names(s)


# Each row that applies overrides those above it.
PRESETS: list[tuple[Callable[[Settings], bool], Mapping[str, Any]]] = [
    (on_data, {"eta": OPENING_ETA}),
    (kernelled, {"lam": 0.001}),
    (_bounded_kernel, {"eta": 6.0, "gamma": 2.0}),
    (lambda s: _bounded_kernel(s) and "beta" in _method(s).reads, {"eta": 1.0}),
    (lambda s: _method(s).ignores_scale and (on_surface(s) or kernelled(s)), {"eta": 0.1}),
    # So near the ridge, the path slides to the saddle point, lingers, and leaves the view only at the end.
    (_showing_saddle, {"start": (-2.5, 0.0001), "steps": 185}),
    # Far from the minimum, a whole Newton step overshoots, and so does any fixed step on an exponential.
    (lambda s: on_data(s) and (_method(s).uses_hessian or s.cost == "exponential"), {"schedule": "backtracking"}),
]


def defaults(s: Settings) -> dict[str, Any]:
    """What a link that leaves them out gives for the settings that presets may change."""
    values = {key: getattr(Settings, key) for key in PRESET_KEYS}
    if on_surface(s):
        usual = with_defaults(s, {"surface": s.surface, "view": s.view})
        values |= {"eta": usual.eta, "start": usual.start}
        # A curve's view follows its heights, so it never outlasts the curve.
        values |= {} if on_curve(s) else {"view": (), "ends": ()}
    return values | {"runs": ()}


def presets(s: Settings) -> dict[str, Any]:
    """The same settings, suited to the data or surface, the model and the method of `s`."""
    values = defaults(s)
    for applies, suited in PRESETS:
        values |= suited if applies(s) else {}
    return values | {"eta": _method(s).own_eta or values["eta"]}
