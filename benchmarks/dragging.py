"""How many new runs are painted a second during a drag, against what a round trip to the server would allow."""

import time
from collections.abc import Iterator
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.harness import PLAYER, chromium, serve
from benchmarks.latency import STOPWATCH, move_eta
from benchmarks.report import DEFAULT_RUNS, KERNEL_RUN, Row, at_least

SECONDS, ROUND_TRIPS = 4, 5
# A mouse reports about this often.
MOVES_A_SECOND = 125
# What is dragged, in which run, and the least runs a second and ratio that will do.
DRAGS = (
    ("η, default linear fit", DEFAULT_RUNS["linear"], "Step size", 30, 5),
    ("η, kernel on 200 points", KERNEL_RUN, "Step size", 15, 2.5),
    ("λ, linear", DEFAULT_RUNS["linear"], "Penalty", 15, 2.5),
    ("a point, linear", DEFAULT_RUNS["linear"], "", 15, 2.5),
)
# Against the first of those.
LARGER_MODELS = {
    "three classes": "data=blobs&classes=3&eta=0.1",
    "a 2-4-1 network as it opens (500 steps of Adam)": "model=network&data=xor&hidden=4",
    "a 2-4-1 network and 1,000 plain steps": "model=network&data=xor&hidden=4&eta=0.1",
}
# Frames on which the counts of a confusion matrix have changed.
COUNT_MATRICES = """
window.matrices = 0;
(function look(last) {
  const counts = document.querySelector(".dp-matrices")?.textContent;
  window.matrices += counts !== last;
  requestAnimationFrame(() => look(counts));
})();
"""


def _grip(page: Page, slider: str) -> tuple[float, float, float]:
    """Where to press, and how many pixels to swing either way."""
    target = page.get_by_role("slider", name=slider) if slider else page.locator("[data-panel=regions] .point").first
    box = target.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    return (x - 0.1 * box["width"], y, 0.2 * box["width"]) if slider else (x, y, 60)


def drag(browser: Browser, url: str, slider: str, counter: str = "window.previews") -> tuple[float, float]:
    """How fast the `counter` of painted runs grows a second, and the milliseconds of a round trip on the same page."""
    with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
        page.add_init_script(STOPWATCH + COUNT_MATRICES)
        page.goto(url)
        page.wait_for_selector(PLAYER)
        page.get_by_role("button", name="Last step").click()
        trip = median(move_eta(page) for _ in range(ROUND_TRIPS))
        x, y, swing = _grip(page, slider)
        page.mouse.move(x, y)
        page.mouse.down()
        # Playwright's own `move` runs scripts in the page each time, which holds it to about 32 moves a second.
        mouse, held = page.context.new_cdp_session(page), {"type": "mouseMoved", "button": "left", "buttons": 1, "y": y}
        first, began = page.evaluate(counter), time.perf_counter()
        while (elapsed := time.perf_counter() - began) < SECONDS:
            across = x + swing * 2 / np.pi * np.arcsin(np.sin(np.pi * elapsed))
            mouse.send("Input.dispatchMouseEvent", held | {"x": across})
            time.sleep(max(began + elapsed + 1 / MOVES_A_SECOND - time.perf_counter(), 0))
        return (page.evaluate(counter) - first) / elapsed, trip


def measure() -> Iterator[Row]:
    with chromium() as browser, serve() as server:
        rates = []
        for what, query, slider, least, times in DRAGS:
            rate, trip = drag(browser, f"{server.url}/?{query}&eta=0.1", slider)
            rates.append(rate)
            yield at_least(f"New runs painted a second, dragging {what}", rate, least, "")
            yield at_least("The same, against a round trip", rate * trip / 1e3, times, "×", f"{trip:.0f} ms a trip")
        for what, query in LARGER_MODELS.items():
            rate, _ = drag(browser, f"{server.url}/?{query}", "Step size")
            yield at_least(
                f"Dragging η with {what}, against the linear fit", rate / rates[0], 0.5, "×", f"{rate:.0f} a second"
            )
        rate, _ = drag(browser, f"{server.url}/?judge=on&n=2000&noise=1", "Threshold", "window.matrices")
        yield at_least("New counts painted a second, dragging the threshold over 2,000 rows", rate, 55, "")
