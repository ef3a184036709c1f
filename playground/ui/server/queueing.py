"""Shares one server fairly: pages are built in order of arrival, and heavy runs go one at a time and give way."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from playground.common import work

HEAVY_SECONDS = 0.4
# Above what an ordinary run holds while its advice tries a dozen step sizes, or it would wait behind long runs.
HEAVY_CELLS = 3_000_000
REPORT_EVERY = 0.25
PAUSE = 0.005
RECENT_SECONDS = 2.0
# How long a page may hold up the queue, and how long others wait for one that never reports progress.
FRONT_SECONDS, QUEUE_SECONDS = 0.5, 10.0


class Queue:
    """First come, first served. A member keeps its place, however often it stops waiting, until it leaves."""

    def __init__(self) -> None:
        self.members: list[object] = []
        self._moved = threading.Condition()

    def reaches_front(self, member: object, timeout: float) -> bool:
        """Join at the back, unless already in the queue, and wait."""
        with self._moved:
            if member not in self.members:
                self.members.append(member)
            return self._moved.wait_for(lambda: self.members[0] is member, timeout)

    def leave(self, member: object) -> None:
        with self._moved:
            if member in self.members:
                self.members.remove(member)
                self._moved.notify_all()


_page_queue, _heavy_queue = Queue(), Queue()
_light_runs: set["QueuedRequest"] = set()

# BLAS sizes its pool by the host's cores, not the container's, and visitors are threads already.
threadpool_limits(1)


def is_heavy(seconds: float, cells: float) -> bool:
    return seconds >= HEAVY_SECONDS or cells >= HEAVY_CELLS


def pages_waiting() -> int:
    return len(_page_queue.members)


class QueuedRequest(work.Supervisor):
    """Supervises one script run, callback or download. `report` shows progress, and may raise to end a stale run."""

    default_budget = 1.0
    # When the latest request of anyone's began.
    latest = 0.0

    def __init__(self, report: Callable[[float, str], object] = lambda share, task: None) -> None:
        self.report = report
        self.task = ""
        self.is_heavy_run = self.first_in_queue = False
        self.began = self.reported = self.paused = 0.0

    def queue_up(self) -> None:
        """Python runs one thread at a time, so pages built together would all finish last."""
        self.first_in_queue = _page_queue.reaches_front(self, QUEUE_SECONDS)
        if not self.first_in_queue:
            _page_queue.leave(self)
        self.began = time.monotonic()

    def starting(self, task: str, seconds: float, cells: float) -> None:
        """Once heavy, a request stays so, because it still holds the heavy job's memory."""
        self.task = task
        self._leave_queue(after=FRONT_SECONDS)
        if self.is_heavy_run or not is_heavy(seconds, cells):
            return
        self.leave_queues()
        while not _heavy_queue.reaches_front(self, REPORT_EVERY):
            self.report(0, "Waiting for another visitor's long run")
        self.is_heavy_run, self.paused = True, 0.0
        self.began = self.reported = time.monotonic()

    def progress(self, share: float) -> None:
        self._leave_queue(after=FRONT_SECONDS)
        if not self.is_heavy_run:
            return
        if (now := time.monotonic()) - self.reported > REPORT_EVERY:
            self.reported = now
            self.report(share, self.task)
        while self._should_pause(before := time.monotonic()):
            time.sleep(PAUSE)
            self.paused += time.monotonic() - before

    def _should_pause(self, now: float) -> bool:
        """Up to two thirds of the time for others' runs, so that a class cannot starve this one; and half of
        it while others are about at all, because their downloads need the server too and cannot be seen here."""
        age = now - self.began
        if _light_runs:
            return self.paused < 0.2 + age * 2 / 3
        return QueuedRequest.latest > max(self.began, now - RECENT_SECONDS) and self.paused < age / 2

    def waiting(self) -> None:
        # Whoever is computing the value may need the heavy queue, and must not give way to those who wait for it.
        self.leave_queues()
        self.report(0, "Waiting for the same run, which another visitor began")

    def leave_queues(self) -> None:
        _light_runs.discard(self)
        self._leave_queue()
        self.is_heavy_run = False
        _heavy_queue.leave(self)

    def _leave_queue(self, after: float = 0) -> None:
        if self.first_in_queue and time.monotonic() - self.began >= after:
            self.first_in_queue = False
            _page_queue.leave(self)


@contextmanager
def served(request: QueuedRequest) -> Iterator[QueuedRequest]:
    _light_runs.add(request)
    QueuedRequest.latest = time.monotonic()
    try:
        with work.supervised(request):
            yield request
    finally:
        request.leave_queues()
