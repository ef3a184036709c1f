"""The lessons. Each file named `lesson_<number>_<name>.py` here declares one, as `LESSON`."""

import pkgutil
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

from playground.lessons.declaration import Lesson, Screen
from playground.runs.sources import Upload
from playground.scenes.live import with_lesson_live
from playground.scenes.model import Scene
from playground.settings.defaults import page_defaults
from playground.settings.links import LESSON_KEYS, query_of, read_query
from playground.settings.table import Settings


@cache
def all_lessons() -> dict[int, Lesson]:
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name.startswith("lesson_")]
    return dict(sorted((int(name.split("_")[1]), import_module(f"{__name__}.{name}").LESSON) for name in names))


def screen_of(s: Settings) -> Screen:
    return all_lessons()[s.lesson].screens[s.screen - 1]


def lesson_settings(given: Mapping[str, Any]) -> tuple[Settings, list[str]]:
    """A screen's own settings under those of a link, and a message for each that the screen cannot take."""
    lessons, problems = all_lessons(), []
    number, page = given.get("lesson", 1), given.get("screen", 1)
    if number not in lessons:
        problems.append(f"There is no lesson {number}; they run from 1 to {max(lessons)}.")
        number = 1
    if page > len(lessons[number].screens):
        problems.append(f"Lesson {number} has no screen {page}.")
        page = 1
    screen = lessons[number].screens[page - 1]
    taken = {key: value for key, value in given.items() if key in (*screen.controls, *LESSON_KEYS)}
    problems += [f"This lesson sets {key} itself." for key in given if key not in taken]
    own, faults = read_query(query_of(f"?{screen.query}"))
    s = page_defaults(screen.page, own | taken)
    return replace(s, lesson=number, screen=page, adjustable=screen.controls), problems + faults


def settled(s: Settings) -> Settings:
    return screen_of(s).settle(s)


def lesson_scene(s: Settings, upload: Upload = None) -> Scene:
    return with_lesson_live(replace(screen_of(s).figure(settled(s)), notes=()), s, settled)


def explanation(s: Settings) -> str:
    return screen_of(s).explain(settled(s))
