"""How long a user waits, in Chromium, against a bare Streamlit app on the same machine."""

from collections.abc import Iterator
from itertools import product
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.harness import chromium, serve, streamlit_run
from benchmarks.report import DEFAULT_RUNS, Row, at_most

OPENINGS = 7
MOVES = 12
BARE = "benchmarks/rivals/bare.py"
# After a tap the browser's own run competes with the server's. After a hold, as in a drag, it is already on screen.
PRESSES = {"an instant tap": 0, "the key held for 0.4 s": 400}
# Notes when a key is let go, and the end of the first frame that shows a new run from the server.
# The browser's own runs, at most one a frame, are only counted.
STOPWATCH = """
[window.paints, window.previews] = [[], 0];
addEventListener("keyup", () => (window.pressed = performance.now()), true);
let last;
new MutationObserver(() => {
  const run = document.querySelector("[data-run]")?.dataset.run ?? document.querySelector(".gtitle")?.textContent;
  if (!run || run === last) return;
  last = run;
  if (document.querySelector("[data-previewing]")) return void window.previews++;
  requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => window.paints.push(performance.now());
    channel.port2.postMessage(0);
  });
}).observe(document, { subtree: true, childList: true, attributeFilter: ["data-run"] });
"""


def _painted(page: Page, count: int) -> float:
    page.wait_for_function("count => window.paints.length >= count", arg=count, polling=100)
    return page.evaluate("window.paints.at(-1)")


def _open(browser: Browser, url: str) -> tuple[Page, float]:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.add_init_script(STOPWATCH)
    page.goto(url, wait_until="commit")
    return page, _painted(page, 1)


def opening(browser: Browser, url: str) -> float:
    page, wait = _open(browser, url)
    page.close()
    return wait


def move_eta(page: Page, held_ms: int = 0) -> float:
    page.wait_for_timeout(700)
    painted = page.evaluate("window.paints.length")
    page.get_by_role("slider", name="Step size η").press("ArrowRight", delay=held_ms)
    return _painted(page, painted + 1) - page.evaluate("window.pressed")


def moving_eta(browser: Browser, held_ms: int, ours: str, bare: str) -> list[float]:
    """The median wait at each address, moving in turns, each time to a value that the server has not seen."""
    pages = [_open(browser, url)[0] for url in (ours, bare)]
    # Streamlit's own slider sends its value as the key goes down, so the bare app is always tapped.
    turns = [(move_eta(pages[0], held_ms), move_eta(pages[1])) for _ in range(MOVES)]
    for page in pages:
        page.close()
    return [median(waits) for waits in zip(*turns, strict=True)]


def measure() -> Iterator[Row]:
    with chromium() as browser, serve() as ours, serve(streamlit_run(BARE)) as bare:
        # In turns, so that a busy moment hurts both; the first pair only warms the servers.
        pairs = [(opening(browser, ours.url), opening(browser, bare.url)) for _ in range(OPENINGS + 1)][1:]
        wait, bare_wait = map(median, zip(*pairs, strict=True))
        yield _ratio("Opening the page, empty browser cache", wait, bare_wait, 1.2)
    for (name, query), (how, held_ms) in product(DEFAULT_RUNS.items(), PRESSES.items()):
        with chromium() as browser, serve() as ours, serve(streamlit_run(BARE)) as bare:
            wait, bare_wait = moving_eta(browser, held_ms, f"{ours.url}/?{query}&eta=0.1&step=50", bare.url)
        yield _ratio(f"Moving η in the default {name} run, {how}", wait, bare_wait, 1.2)


def _ratio(what: str, ours: float, bare: float, limit: float) -> Row:
    return at_most(f"{what}, against the bare app", ours / bare, limit, "×", f"{ours:.0f} ms against {bare:.0f}")
