"""Python runs one thread at a time, so a crowded server hands quick scenes to a second process, and so a second core.

That process ends when its input closes, so it never outlives the server. What it declines, the server builds.
"""

import hashlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from threadpoolctl import threadpool_limits

from playground.calls.pages import page_scene
from playground.common import cache, work
from playground.common.errors import InputError
from playground.scenes.wire import encode
from playground.settings.table import Settings
from playground.ui.server.queueing import QUEUE_SECONDS, Queue, QueuedRequest, is_heavy

# How many pages must be waiting before a second process is worth its memory.
BUSY_AT = 3
CACHE_BYTES = 8 * cache.MEGABYTE
# The code as this process found it. After a push, a new process would find other code than the server runs.
CODE = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[2].rglob("[!.]*.py"))))).digest()


class DeclinedError(Exception):
    """The run is heavy or is refused, or the process has ended."""


class SecondProcess:
    def __init__(self) -> None:
        self.queue = Queue()
        self.process: subprocess.Popen[bytes] | None = None
        self._may_start = threading.Lock()

    def is_sooner(self, pages_waiting: int) -> bool:
        """Whether its queue is the shorter. The first busy moment starts it, and nobody waits for that."""
        if pages_waiting >= BUSY_AT and self._may_start.acquire(blocking=False):
            threading.Thread(target=self._run, daemon=True).start()
        return self.process is not None and len(self.queue.members) < pages_waiting

    def encoded(self, s: Settings) -> bytes:
        turn, scene = object(), None
        try:
            if self.queue.reaches_front(turn, QUEUE_SECONDS) and (process := self.process):
                scene = _ask(process, s)
        finally:
            self.queue.leave(turn)
        if scene is None:
            raise DeclinedError
        return scene

    def _run(self) -> None:
        """If it ends, the next busy moment starts another, unless it could not even begin, or found other code."""
        # Not multiprocessing, whose child would run Streamlit's `__main__`, which is a page.
        command, path = [sys.executable, "-P", "-m", __name__], {"PYTHONPATH": os.pathsep.join(sys.path)}
        with (
            suppress(OSError, EOFError, pickle.UnpicklingError),
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | path) as process,
        ):
            if pickle.load(cast(IO[bytes], process.stdout)) != CODE:
                return
            self.process = process
            process.wait()
            self.process = None
            self._may_start.release()


def _ask(process: "subprocess.Popen[bytes]", s: Settings) -> bytes | None:
    """One that does not answer in time is ended, which also ends the wait for it."""
    patience = threading.Timer(QUEUE_SECONDS, process.kill)
    patience.start()
    try:
        _send(s, cast(IO[bytes], process.stdin))
        return cast(bytes | None, pickle.load(cast(IO[bytes], process.stdout)))
    except (OSError, EOFError, ValueError, pickle.UnpicklingError):
        process.kill()
        return None
    finally:
        patience.cancel()


class _QuickOnly(work.Supervisor):
    default_budget = QueuedRequest.default_budget

    def starting(self, task: str, seconds: float, cells: float) -> None:
        if is_heavy(seconds, cells):
            raise DeclinedError


def _send(value: Any, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(value))
    pipe.flush()


def _answer_the_server() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(1)
    cache.PROBLEMS.capacity = cache.PICTURES.capacity = CACHE_BYTES
    cache.STUDIES.capacity = 0
    # Whatever a library prints goes to the log, and not among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    _send(CODE, answers)
    with suppress(EOFError, BrokenPipeError), work.supervised(_QuickOnly()):
        while True:
            s, scene = pickle.load(sys.stdin.buffer), None
            with suppress(InputError, DeclinedError):
                scene = encode(page_scene(s))
            _send(scene, answers)


SECOND_PROCESS = SecondProcess()

if __name__ == "__main__":
    _answer_the_server()
