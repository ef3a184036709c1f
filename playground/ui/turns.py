"""Keeps one visitor's heavy run from stalling the class: heavy jobs go one at a time, and give way."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from playground import work

HEAVY_SECONDS = 0.3
REPORT_EVERY = 0.25
NAP = 0.002

_heavy_lane = threading.Semaphore()
_light_runs: set["Turn"] = set()

# BLAS sizes its pool by the host's cores, not the container's, and visitors are threads already.
threadpool_limits(1)


class Turn(work.Supervisor):
    """Supervises one script run or download. `report` shows progress, and may raise to abandon a stale run."""

    default_budget = 1.0

    def __init__(self, report: Callable[[float, str], object] = lambda share, task: None) -> None:
        self.report = report
        self.task = ""
        self.began = self.reported = self.napped = 0.0

    @contextmanager
    def running(self, task: str, seconds: float) -> Iterator[None]:
        if self.task or seconds < HEAVY_SECONDS:
            yield
            return
        _light_runs.discard(self)
        while not _heavy_lane.acquire(timeout=REPORT_EVERY):
            self.report(0, "Waiting for another visitor's long run")
        try:
            self.task, self.began, self.napped = task, time.monotonic(), 0.0
            self.reported = self.began
            self.report(0, task)
            yield
        finally:
            self.task = ""
            _heavy_lane.release()

    def progress(self, share: float) -> None:
        if not self.task:
            return
        now = time.monotonic()
        if now - self.reported > REPORT_EVERY:
            self.reported = now
            self.report(share, self.task)
        # A heavy job naps for at most about two thirds of its life, so a busy class cannot starve it.
        while _light_runs and self.napped < 0.2 + (time.monotonic() - self.began) * 2 / 3:
            before = time.monotonic()
            time.sleep(NAP)
            self.napped += time.monotonic() - before


@contextmanager
def taking_turns(turn: Turn) -> Iterator[None]:
    _light_runs.add(turn)
    try:
        with work.supervised(turn):
            yield
    finally:
        _light_runs.discard(turn)
