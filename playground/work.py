"""The budget on work, and the hook through which long jobs report progress.

Costs are estimates made before a job starts, in seconds of one ordinary core, so the same
settings are always accepted or always refused.
"""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from playground.errors import InputError

SECONDS = 6.0
# Numbers held by one job: 80 MB.
CELLS = 10_000_000
BUDGET_VARIABLE = "PLAYGROUND_BUDGET"


class Supervisor:
    """Watches the jobs of one caller. This one serves someone who has the machine to themselves."""

    default_budget = 20.0

    def budget(self) -> float:
        try:
            budget = float(os.environ.get(BUDGET_VARIABLE, self.default_budget))
        except ValueError:
            budget = math.nan
        if not budget > 0:
            raise InputError(f"{BUDGET_VARIABLE} must be a positive number, such as 10.")
        return budget

    def starting(self, task: str, seconds: float, cells: float) -> None:
        """Called before a job, which it may hold back."""

    def waiting(self) -> None:
        """Called now and then while another caller computes a value that this one needs."""

    def progress(self, share: float) -> None:
        """Called often during a job."""


_ALONE = Supervisor()
_supervisor: ContextVar[Supervisor] = ContextVar("supervisor", default=_ALONE)


@contextmanager
def supervised(supervisor: Supervisor) -> Iterator[None]:
    token = _supervisor.set(supervisor)
    try:
        yield
    finally:
        _supervisor.reset(token)


def require(task: str, seconds: float, cells: float, lower: str) -> None:
    """Refuse a job that is over budget; `lower` names the settings that make it smaller."""
    excess = max(seconds / SECONDS, cells / CELLS) / _supervisor.get().budget()
    if excess > 1:
        raise InputError(
            f"{task} would take {math.ceil(excess * 10) / 10:,g} times the work budget. Lower {lower}. "
            f"On your own machine, raise {BUDGET_VARIABLE} instead."
        )


@contextmanager
def job(task: str, seconds: float, cells: float = 0, lower: str = "the number of rows") -> Iterator[None]:
    """Run one stage of work within the budget."""
    require(task, seconds, cells, lower)
    _supervisor.get().starting(task, seconds, cells)
    yield


def progress(share: float) -> None:
    _supervisor.get().progress(share)


def waiting() -> None:
    _supervisor.get().waiting()


def blocks(count: int, size: int) -> Iterator[slice]:
    """Cut `count` items into slices, reporting progress between them."""
    size = max(size, 1)
    for first in range(0, count, size):
        if first:
            progress(first / count)
        yield slice(first, first + size)
