"""Whether memory levels off: growth over the last quarter of a long series of different runs."""

import asyncio
from collections.abc import Iterator

import numpy as np
from playwright.sync_api import expect

from benchmarks.classroom import megabytes
from benchmarks.harness import PLAYER, Server, chromium, serve
from benchmarks.report import DEFAULT_RUNS, Row, at_most
from benchmarks.visitor import Visitor

RUNS, CHANGES = 2_000, 200
LEVEL = 1.05


async def _server_megabytes(server: Server) -> list[float]:
    """The peak of each quarter: a single reading swings with the garbage collector."""
    visitor, readings = Visitor(server.url, ""), []
    await visitor.arrive()
    for run in range(1, RUNS + 1):
        visitor.query = f"{list(DEFAULT_RUNS.values())[run % 2]}&seed={run}"
        await visitor.rerun()
        readings.append(megabytes(server.pid))
    return [max(quarter) for quarter in np.array_split(readings, 4)]


def _tab_megabytes(server: Server) -> list[float]:
    with chromium() as browser:
        page, readings = browser.new_page(), []
        page.goto(f"{server.url}/?model=kernel")
        tools, player = page.context.new_cdp_session(page), page.locator(PLAYER)
        box = page.get_by_role("textbox", name="η as a number")
        for change in range(1, CHANGES + 1):
            before = player.get_attribute("data-run") or ""
            box.fill(str(1 + change / 100))
            box.press("Enter")
            expect(player).not_to_have_attribute("data-run", before)
            if change % (CHANGES // 4) == 0:
                tools.send("HeapProfiler.collectGarbage")
                heap = tools.send("Runtime.getHeapUsage")
                readings.append((heap["usedSize"] + heap["embedderHeapUsedSize"] + heap["backingStorageSize"]) / 1e6)
    return readings


def _levelling(what: str, readings: list[float]) -> Row:
    detail = f"{', '.join(f'{reading:.0f}' for reading in readings)} MB by quarter"
    return at_most(f"{what}: growth in the last quarter", readings[-1] / readings[-2], LEVEL, "×", detail)


def measure() -> Iterator[Row]:
    with serve() as server:
        yield _levelling(f"The server over {RUNS:,} different runs", asyncio.run(_server_megabytes(server)))
        yield _levelling(f"A tab over {CHANGES} changes", _tab_megabytes(server))
