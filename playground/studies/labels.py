"""What a page says of its settings: the names of its runs, its sliders, and what was chosen for the user."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from playground.common.errors import quoted
from playground.common.wording import number, percent
from playground.maths.descent.methods import METHODS, PLAIN
from playground.maths.descent.schedules import SCHEDULES
from playground.maths.models.problem import FitProblem
from playground.maths.surfaces.named import TITLES
from playground.settings.defaults import SUITED_KEYS, surface_names
from playground.settings.kinds import Number
from playground.settings.table import (
    RACE_KEYS,
    SLIDER_KEYS,
    TABLE,
    Settings,
    descending,
    own_table,
    race_settings,
    racing,
    value_of,
)
from playground.studies.single import Run
from playground.studies.study import LETTERS, Slider

SYMBOLS = {"eta": "η", "lam": "λ", "gamma": "γ", "beta": "β", "beta1": "β₁", "beta2": "β₂", "eta_after": "later η"}
# What can give a run a contour of its own. λ and γ are left out, because a drag would outdate a title with them.
OBJECTIVE_KEYS = ("cost", "penalty", "model", "kernel", "degree", "form", "hidden", "activation", "bias", "loss")


def run_names(s: Settings) -> list[str]:
    """One for each descent. A race's goes by its letter, its η, and whatever else sets it apart."""
    if racing(s):
        return _race_names(race_settings(s))
    return [TITLES[name] for name in surface_names(s)] if s.page == "surfaces" else [""] * descending(s)


def loss_names(s: Settings) -> list[str]:
    differing = _differing(race := race_settings(s), OBJECTIVE_KEYS)
    return [", ".join(_named(each, key) for key in differing if TABLE[key].applies(each)) for each in race]


def _race_names(race: Sequence[Settings]) -> list[str]:
    names, differing = [], _differing(race, RACE_KEYS)
    for letter, s in zip(LETTERS, race, strict=False):
        parts = (_named(s, key) for key in dict.fromkeys(["eta", *differing]) if TABLE[key].applies(s))
        names.append(f"{letter}: {', '.join(filter(None, parts)) or SCHEDULES[s.schedule].title}")
    return names


def _differing(race: Sequence[Settings], keys: Sequence[str]) -> list[str]:
    return [key for key in keys if len({value_of(s, key) for s in race if TABLE[key].applies(s)}) > 1]


def _named(s: Settings, key: str) -> str:
    value, schedule = value_of(s, key), SCHEDULES[s.schedule]
    own = {
        "eta": f"η = {number(s.eta)}{schedule.suffix or ''}",
        "schedule": schedule.title if schedule.suffix is None else "",
        "method": METHODS[s.method].title,
    }
    text = number(value, 5) if isinstance(value, float | int) else quoted(TABLE[key].kind.format(value), 30)[1:-1]
    return own.get(key, text and f"{SYMBOLS.get(key, key)} = {text}")


def chosen_for_you(s: Settings) -> str:
    """For a table, whose suited values are mostly in folded controls."""
    words = {
        "test": f"{percent(s.test, 0)} of the rows held out for testing"
        if s.test
        else "no test rows, as the table is small",
        "scale": "standardised features" * s.scale,
        "lam": f"λ = {number(s.lam)}" if s.lam else "no penalty",
        "method": "gradient descent"
        if s.method == PLAIN
        else f"{METHODS[s.method].title}, as plain descent would be slow",
        "eta": f"η = {number(s.eta)}",
        "steps": f"up to {s.steps:,} steps",
    }
    chosen = [text for key, text in words.items() if text and key in s.auto and TABLE[key].applies(s)]
    return f"Chosen for you: {'; '.join(chosen)}." if chosen and own_table(s) else ""


def sliders_of(s: Settings, runs: Sequence[Run]) -> list[Slider]:
    keys = [key for key in SLIDER_KEYS if key != "threshold" or s.judge]
    if racing(s):
        return [slider for key in keys for slider in _race_sliders(s, key, runs)]
    return [slider_of(s, key, range(len(runs)), runs[:1]) for key in keys if TABLE[key].applies(s)]


def slider_of(s: Settings, key: str, previewed: Sequence[int], runs: Sequence[Run]) -> Slider:
    kind = cast(Number, TABLE[key].kind)
    label = TABLE[key].label
    slider = Slider(
        key, label, SYMBOLS.get(key, label), getattr(s, key), kind.stops, (kind.low, kind.high), list(previewed)
    )
    # Handing η back would solve an exercise about it.
    if key in SUITED_KEYS and s.hints and not (s.lesson or racing(s) or s.page == "check"):
        slider = replace(slider, auto=key in s.auto)
    if key != "eta":
        return slider
    # 1/L means nothing to a method that sizes its own steps, as Adam and Newton's do.
    fits = (run.problem for run in runs if run.optimiser.method.stability)
    smoothness = next((problem.smoothness for problem in fits if isinstance(problem, FitProblem)), None)
    return replace(slider, later=s.eta_after, safe=float(f"{1 / smoothness:.6g}") if smoothness and s.hints else None)


def _race_sliders(s: Settings, key: str, runs: Sequence[Run]) -> list[Slider]:
    """Each run has its own η. Another setting has one slider, unless the runs differ in it."""
    members = {at: each for at, each in enumerate(race_settings(s)) if TABLE[key].applies(each)}
    if key != "eta" and len({getattr(each, key) for each in members.values()}) == 1:
        shared = slider_of(members[min(members)], key, list(members), ())
        return [replace(shared, owners=list(members)) if any(key in dict(run) for run in s.runs) else shared]
    return [
        replace(
            slider_of(each, key, [at], runs[at : at + 1]),
            label=f"{TABLE[key].label}, {LETTERS[at]}",
            symbol=f"{SYMBOLS[key]} of {LETTERS[at]}",
            of_run=at,
            owners=[at],
        )
        for at, each in members.items()
    ]
