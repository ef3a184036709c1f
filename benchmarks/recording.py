"""Record the README's picture, a drag of η and then a network: `python -m benchmarks.recording`."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from benchmarks.harness import PLAYER, ROOT, chromium, serve

# Shares of the slider's length, from a small η to one that breaks the run.
FROM, TO, FRAMES = 0.3, 0.76, 24
NETWORK_STEPS = (*range(0, 130, 10), 160, 200, 300)
FRAME_MS, REST_MS = 110, 900
WIDTH = 960


def shot_of(page: Page) -> Image.Image:
    shot = Image.open(io.BytesIO(page.locator(".dp-screen").screenshot())).convert("RGB")
    return shot.resize((WIDTH, WIDTH * shot.height // shot.width), Image.Resampling.LANCZOS)


def frames() -> list[Image.Image]:
    with chromium() as browser, serve() as server:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(server.url)
        page.get_by_role("button", name="Last step").click()
        slider = page.get_by_role("slider", name="Step size").bounding_box()
        assert slider
        shots, height = [], slider["y"] + slider["height"] / 2
        page.mouse.move(slider["x"] + slider["width"] / 2, height)
        page.mouse.down()
        for share in np.linspace(FROM, TO, FRAMES):
            page.mouse.move(slider["x"] + share * slider["width"], height)
            page.wait_for_selector(f"{PLAYER}[data-previewing]")
            page.wait_for_timeout(400)
            shots.append(shot_of(page))
        page.mouse.up()
        page.goto(f"{server.url}/?model=network&data=spirals&classes=3&step=0")
        for step in NETWORK_STEPS:
            page.get_by_role("slider", name="Step", exact=True).fill(str(step))
            page.wait_for_timeout(200)
            shots.append(shot_of(page).resize(shots[0].size))
        return shots


if __name__ == "__main__":
    recorded = frames()
    # One palette, so that what stands still is stored once.
    samples = Image.fromarray(np.vstack([np.asarray(recorded[at]) for at in (FRAMES // 2, -1)]))
    palette = samples.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in recorded)
    durations = [REST_MS, *[FRAME_MS] * (FRAMES - 2), REST_MS, *[2 * FRAME_MS] * (len(NETWORK_STEPS) - 1), 2 * REST_MS]
    first.save(ROOT / "docs" / "drag.gif", save_all=True, append_images=rest, duration=durations, loop=0)
