"""Drives one browser tab as a user would, and reads what is on its screen."""

import io
import re
from contextlib import contextmanager

import numpy as np
from PIL import Image, ImageColor
from playwright.sync_api import expect

from benchmarks.harness import PLAYER
from playground.scenes.palette import PALETTE
from playground.settings.links import query_of, read_query
from playground.studies.inputs.sources import load_dataset
from playground.studies.inputs.suiting import settings_for
from playground.studies.single import run_fit

expect.set_options(timeout=20_000)

# Through plotly's own axes, not the player's.
TO_PIXELS = """(graph, points) => {
  const {xaxis, yaxis} = graph._fullLayout, box = graph.getBoundingClientRect();
  return points.map(([x, y]) => [box.left + xaxis._offset + xaxis.d2p(x), box.top + yaxis._offset + yaxis.d2p(y)]);
}"""

# A worker is busy until it has answered the last message.
WATCH_WORKERS = """
window.busyWorkers = new Set();
window.Worker = class extends Worker {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({data}) => data.number === this.last && busyWorkers.delete(this));
  }
  postMessage(message) { busyWorkers.add(this); this.last = message.number; super.postMessage(message); }
  terminate() { busyWorkers.delete(this); super.terminate(); }
};"""
AT_REST = """async () => {
  const app = document.querySelector("[data-testid=stApp]");
  const busy = () => busyWorkers.size || (app && app.dataset.testScriptState !== "notRunning");
  for (let frames = 0; frames < 4; frames = busy() ? 0 : frames + 1) await new Promise(requestAnimationFrame);
  return true;
}"""


def settings_of(url, page="fit", upload=None):
    given, problems = read_query(query_of(url), page)
    assert not problems
    return settings_for(page, given, upload)


def fit_of(url, upload=None):
    s = settings_of(url, upload=upload)
    return run_fit(s, load_dataset(s, upload))


def rgb(name, dark=False):
    return np.array(ImageColor.getrgb(PALETTE[name][dark]))


class Tab:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.errors, self.requests, self.frames_sent = [], [], []
        self.player = page.locator(PLAYER)
        self.verdict = page.locator(".dp-verdict")
        self.alert = page.get_by_role("alert")
        page.add_init_script(WATCH_WORKERS)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._logged)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda socket: socket.on("framesent", lambda frame: self.frames_sent.append(frame)))

    def _logged(self, message):
        # On a deep link Streamlit first looks for its server under the page's own path.
        if message.type == "error" and "/_stcore/" not in message.location["url"] + message.text:
            self.errors.append(message.text)

    def forgive_outage(self):
        """What the browser logs while its server is being restarted."""
        self.errors[:] = [error for error in self.errors if not re.search("ERR_CONNECTION|is not responding", error)]

    def open(self, path=""):
        self.page.goto(path if "://" in path else f"{self.url}/{path}")
        # A cold server first imports everything.
        expect(self.player).to_be_visible(timeout=60_000)
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def panel(self, name):
        return self.page.locator(f"[data-panel='{name}']")

    @property
    def step(self):
        return int(self.player.get_attribute("data-step"))

    @property
    def query(self):
        return query_of(self.page.evaluate("location.href"))

    def seek(self, step):
        self.player.get_by_role("slider", name="Step", exact=True).fill(str(step))
        expect(self.player).to_have_attribute("data-step", str(step))

    @contextmanager
    def new_run(self):
        before = self.player.get_attribute("data-run")
        yield
        self.page.locator(f"{PLAYER}:not([data-run='{before}'], [data-previewing])").wait_for()

    def rest(self):
        """Waits until the server and the worker have answered, and their answers are painted."""
        self.page.wait_for_function(AT_REST)

    def type(self, label, text):
        box = self.page.get_by_role("textbox", name=label)
        box.fill(text)
        box.press("Enter")

    def choose(self, label, option):
        menu = self.page.get_by_role("combobox", name=label).first
        # A section that is still unfolding, or a scroll that is still under way, would shut the menu again.
        menu.wait_for()
        self.page.wait_for_function("![...document.querySelectorAll('details')].some((d) => d.getAnimations().length)")
        menu.scroll_into_view_if_needed()
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        menu.click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def pick(self, option):
        self.page.get_by_role("radio", name=option, exact=True).click()

    def click_text(self, text):
        self.page.get_by_text(text, exact=True).click()

    def paste(self, table):
        self.page.goto(f"{self.url}/?data=file")
        self.click_text("Or paste a table")
        box = self.page.get_by_role("textbox", name="Rows, with the label last")
        box.fill(table)
        box.blur()
        expect(self.player).to_be_visible()

    def upload(self, path):
        self.page.locator("input[type=file]").first.set_input_files(path)

    def download(self, label):
        with self.page.expect_download() as arriving:
            self.page.get_by_role("button", name=label).click()
        return arriving.value.path().read_bytes()

    def shared_link(self):
        self.button("Share").click()
        return self.page.get_by_role("dialog").locator("code").inner_text()

    def pixels(self, panel, points):
        graph = self.panel(panel).locator(".dp-graph")
        return np.array(graph.evaluate(TO_PIXELS, np.asarray(points, dtype=float).tolist()))

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        if release:
            self.page.mouse.up()

    def screen(self):
        return np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")).astype(int)

    def colours(self, panel, points):
        screen = self.screen()
        return np.array([screen[int(y), int(x)] for x, y in self.pixels(panel, points)])

    def has_marker(self, panel, point, colour="path", dark=False):
        """Whether a disc of that colour is centred there; its arrow covers some of it."""
        x, y = self.pixels(panel, [point])[0].round().astype(int)
        patch = self.screen()[y - 3 : y + 4, x - 3 : x + 4]
        return (np.abs(patch - rgb(colour, dark)).max(axis=2) < 12).mean() > 0.9

    def count_colour(self, panel, colour):
        box = self.panel(panel).locator(".dp-area").bounding_box()
        left, top = int(box["x"]), int(box["y"])
        area = self.screen()[top : top + int(box["height"]), left : left + int(box["width"])]
        return int((np.abs(area - rgb(colour)).max(axis=2) < 12).sum())
