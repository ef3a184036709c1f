"""A Streamlit server and a Chromium on loopback, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

ROOT = Path(__file__).parent.parent
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PLAYER = "[data-testid=player][data-run]"


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    log: Path


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def streamlit_run(script: str = "app.py") -> list[str]:
    return [sys.executable, "-m", "streamlit", "run", script]


@contextmanager
def serve(command: Sequence[str] = (), port: int = 0, prefix: str = "", folder: Path = ROOT) -> Iterator[Server]:
    port = port or free_port()
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    options += [f"--server.baseUrlPath={prefix}"] if prefix else []
    url = f"http://127.0.0.1:{port}/{prefix}".rstrip("/")
    with tempfile.NamedTemporaryFile(suffix=".log") as log:
        process = subprocess.Popen([*(command or streamlit_run()), *options], cwd=folder, stdout=log, stderr=log)
        try:
            while not _is_up(url):
                if process.poll() is not None:
                    raise RuntimeError(f"The server did not start:\n{Path(log.name).read_text()}")
                time.sleep(0.1)
            yield Server(url, process.pid, Path(log.name))
        finally:
            process.kill()
            process.wait()


def _is_up(url: str) -> bool:
    try:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{url}/_stcore/health", timeout=2):
            return True
    except OSError:
        return False


def chromium_path(playwright: Playwright) -> str | None:
    """The browser that CHROMIUM names, else one on the PATH, else Playwright's own."""
    names = [os.environ.get("CHROMIUM", ""), "chromium", "google-chrome", playwright.chromium.executable_path]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*more_flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # Software WebGL, so that the 3-D view works on a machine with no graphics card.
        flags = [*QUIET, "--enable-unsafe-swiftshader", *more_flags]
        with playwright.chromium.launch(executable_path=chromium_path(playwright), args=flags) as browser:
            yield browser


def firefox_path() -> str | None:
    return next(filter(None, map(shutil.which, (os.environ.get("FIREFOX", ""), "firefox-esr", "firefox"))), None)


if __name__ == "__main__":
    with sync_playwright() as driver:
        sys.exit(chromium_path(driver) is None)
