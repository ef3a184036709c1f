"""A crowded server's second process."""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from benchmarks.harness import ROOT
from playground.calls.pages import page_scene
from playground.scenes.wire import encode
from playground.ui.server.second_process import BUSY_AT, DeclinedError, SecondProcess
from tests.support import header_of, settings


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def second():
    started = SecondProcess()
    until(lambda: started.is_sooner(BUSY_AT))
    yield started
    started.process.kill()


def test_without_a_crowd_there_is_none():
    idle = SecondProcess()
    assert not idle.is_sooner(BUSY_AT - 1)
    assert not idle._may_start.locked()


def test_it_is_used_only_while_its_queue_is_the_shorter(second):
    assert [second.is_sooner(waiting) for waiting in (0, 1)] == [False, True]


def test_each_visitor_gets_the_scene_that_the_server_would_build(second):
    runs = [settings(f"eta=0.{digit}&steps={digit}0&model=kernel") for digit in range(1, 6)]
    runs += [settings("rule=w=w-eta*tanh(g)"), settings("formula=x^4%2By^2&start=1,1", "surfaces")]
    with ThreadPoolExecutor(len(runs)) as pool:
        scenes = list(map(header_of, pool.map(second.encoded, runs)))
    for s, scene in zip(runs, scenes, strict=True):
        own = header_of(encode(page_scene(s)))
        assert scene["final_loss"] == pytest.approx(own["final_loss"], rel=1e-9)
        assert [line["text"] for line in scene["lines"]] == [line["text"] for line in own["lines"]]


@pytest.mark.parametrize("query", ["n=100000&steps=500&tol=0", "n=100000&steps=20000", "start=1,2"])
def test_heavy_and_refused_runs_are_left_to_the_server(second, query):
    process = second.process
    with pytest.raises(DeclinedError):
        second.encoded(settings(query))
    assert header_of(second.encoded(settings("steps=3")))["steps"] == 3
    assert second.process is process


def test_one_that_has_died_is_replaced(second):
    (dead := second.process).kill()
    with pytest.raises(DeclinedError):
        second.encoded(settings())
    until(lambda: second.is_sooner(BUSY_AT) and second.process is not dead)
    assert header_of(second.encoded(settings("steps=3")))["steps"] == 3


def test_one_that_hangs_is_ended(second, monkeypatch):
    monkeypatch.setattr("playground.ui.server.second_process.QUEUE_SECONDS", 0.2)
    psutil.Process((hung := second.process).pid).suspend()
    with pytest.raises(DeclinedError):
        second.encoded(settings())
    until(lambda: second.is_sooner(BUSY_AT) and second.process is not hung)
    assert hung.poll() is not None


@pytest.mark.parametrize("pushed, used", [("", "True"), ("HEAVY_SECONDS = 0.5", "False")])
def test_it_is_used_only_if_the_code_on_disk_is_still_the_servers(tmp_path, pushed, used):
    shutil.copytree(ROOT / "playground", tmp_path / "playground")
    code = f"""
import threading, time
from playground.ui.server.second_process import BUSY_AT, SECOND_PROCESS as second
with open("playground/ui/server/queueing.py", "a") as file:
    file.write({pushed!r})
while not second.is_sooner(BUSY_AT) and threading.active_count() > 1:
    time.sleep(0.02)
print(second.is_sooner(BUSY_AT))
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True, timeout=120).strip() == used


def test_it_ends_with_a_server_that_is_killed():
    code = (
        "import time; from playground.ui.server.second_process import BUSY_AT, SECOND_PROCESS as second\n"
        "while not second.is_sooner(BUSY_AT): time.sleep(0.02)\n"
        "print(second.process.pid, flush=True); time.sleep(300)"
    )
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, stdout=subprocess.PIPE) as server:
        child = psutil.Process(int(server.stdout.readline()))
        server.kill()

    def has_ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(has_ended)
