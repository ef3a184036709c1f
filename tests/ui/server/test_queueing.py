"""Visitors who share one server."""

import threading
import time
from contextlib import contextmanager

import pytest

from playground.calls.pages import page_scene
from playground.common import work
from playground.common.cache import Cache
from playground.ui.server import queueing
from playground.ui.server.queueing import QueuedRequest, served
from tests.support import settings


@contextmanager
def working(*job):
    yield work.Job(*job).begin()


def in_thread(function):
    thread = threading.Thread(target=function, daemon=True)
    thread.start()
    return thread


@pytest.mark.parametrize(("seconds", "cells"), [(3, 0), (0, 5e6)])
def test_heavy_runs_go_one_at_a_time_and_light_ones_pass(seconds, cells):
    queued, order = threading.Event(), []

    def visitor(name, *cost):
        with served(QueuedRequest(lambda share, task: queued.set())), working("Work", *cost):
            order.append(name)

    with served(QueuedRequest()):
        with working("Work", seconds, cells):
            pass
        heavy = in_thread(lambda: visitor("heavy", seconds, cells))
        assert queued.wait(30)
        in_thread(lambda: visitor("light", 0.01, 0)).join(30)
        order.append("first")
    heavy.join(30)
    assert order == ["light", "first", "heavy"]


def test_waiting_for_a_value_gives_up_the_lane_that_its_maker_needs():
    cache, making = Cache(1 << 20), threading.Event()

    def make():
        making.set()
        with working("Making", 3):
            return "made"

    def maker():
        with served(QueuedRequest()):
            cache.get("key", make)

    with served(QueuedRequest()), working("Holding the lane", 3):
        in_thread(maker)
        assert making.wait(30)
        assert cache.get("key", lambda: "made again") == "made"
    assert not queueing._light_runs


def test_an_abandoned_run_frees_the_lane():
    with pytest.raises(KeyboardInterrupt), served(QueuedRequest()), working("Work", 3):
        raise KeyboardInterrupt
    assert queueing._heavy_queue.members == []


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def test_pages_are_built_in_order_of_arrival_and_a_newcomer_cannot_pass():
    order = []

    def page(name):
        with served(QueuedRequest()) as request:
            request.queue_up()
            order.append(name)

    with served(QueuedRequest()) as first:
        first.queue_up()
        for number in range(8):
            in_thread(lambda number=number: page(number))
            until(lambda number=number: len(queueing._page_queue.members) == number + 2)
    # This thread is already running when the front falls free, as none of the waiters is.
    page("newcomer")
    assert order == [*range(8), "newcomer"]


def heavy_run(name, order, report=lambda share, task: None):
    with served(QueuedRequest(report)), working("Work", 3):
        order.append(name)


def test_a_heavy_run_keeps_its_place_while_it_reports_that_it_is_waiting(monkeypatch):
    monkeypatch.setattr(queueing, "REPORT_EVERY", 0.001)
    order, later_reports, reporting, reported = [], [], threading.Event(), threading.Event()

    def slow_report(share, task):
        reporting.set()
        reported.wait(30)

    with served(QueuedRequest()), working("Work", 3):
        early = in_thread(lambda: heavy_run("early", order, slow_report))
        assert reporting.wait(30)
        late = in_thread(lambda: heavy_run("late", order, lambda share, task: later_reports.append(task)))
        until(lambda: later_reports)
    # The lane is free, and the later run tries for it again and again.
    later_reports.clear()
    until(lambda: len(later_reports) > 2 or order)
    reported.set()
    early.join(30)
    late.join(30)
    assert order == ["early", "late"]


def test_a_run_that_goes_stale_while_waiting_gives_up_its_place():
    def stop(share, task):
        raise KeyboardInterrupt

    order = []
    with served(QueuedRequest()), working("Work", 3), pytest.raises(KeyboardInterrupt):
        heavy_run("stale", order, stop)
    in_thread(lambda: heavy_run("next", order)).join(30)
    assert order == ["next"]


def gets_to_the_front():
    with served(QueuedRequest()) as request:
        request.queue_up()
        return request.first_in_queue


def test_a_page_goes_ahead_when_the_one_in_front_is_stuck(monkeypatch):
    monkeypatch.setattr(queueing, "QUEUE_SECONDS", 0.01)
    with served(QueuedRequest()) as slow:
        slow.queue_up()
        assert not gets_to_the_front()
        assert not gets_to_the_front()
    assert gets_to_the_front()


def test_a_page_leaves_the_queue_once_its_run_proves_heavy():
    with served(QueuedRequest()) as heavy:
        heavy.queue_up()
        with working("Work", 3):
            assert gets_to_the_front()


def test_a_page_that_overstays_lets_the_next_begin(monkeypatch):
    monkeypatch.setattr(queueing, "FRONT_SECONDS", 0)
    with served(QueuedRequest()) as slow:
        slow.queue_up()
        work.progress(0.5)
        assert gets_to_the_front()


@pytest.mark.parametrize("query", ["eta=0.1", "model=kernel&eta=0.1&lam=0.001", "model=kernel&gamma=2&eta=20"])
def test_an_ordinary_run_and_its_advice_stay_out_of_the_heavy_queue(query):
    with served(QueuedRequest()) as request:
        scene = page_scene(settings(query))
        assert scene.lines[0].advice
        assert not request.is_heavy_run
