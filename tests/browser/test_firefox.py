"""The main jobs in Firefox, which Playwright cannot drive as Debian builds it."""

import os

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

import playground
from benchmarks.harness import PLAYER, firefox_path, free_port
from playground.cli import main

PAINTED = """return [...document.querySelectorAll(".dp-stage .dp-panel")].map((panel) =>
  [...panel.querySelectorAll("canvas:not([hidden])")].some((canvas) =>
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)))"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not firefox_path() and not os.environ.get("CI"):
        pytest.skip("Firefox is not on the PATH, and FIREFOX does not name it")
    folder = tmp_path_factory.mktemp("firefox")
    browser = Marionette(bin=firefox_path(), headless=True, port=free_port(), gecko_log=str(folder / "log"))
    browser.start_session()
    browser.set_window_rect(width=1366, height=900)
    yield browser
    browser.cleanup()


def until(firefox, name, wanted):
    def holds(_):
        return any(wanted(player.get_attribute(name)) for player in firefox.find_elements(By.CSS_SELECTOR, PLAYER))

    Wait(firefox, timeout=60).until(holds)


def opened(firefox, url):
    firefox.navigate(url)
    until(firefox, "data-run", bool)
    return firefox


@pytest.mark.parametrize("path", ["?step=5", "?model=kernel&step=5", "surfaces?step=5", "compare?step=5", "lessons"])
def test_every_page_paints_its_pictures(firefox, server, path):
    painted = opened(firefox, f"{server.url}/{path}").execute_script(PAINTED)
    assert len(painted) >= 2
    assert all(painted)


def test_a_run_plays_to_its_verdict(firefox, server):
    steps = len(playground.fit(eta=2).losses) - 1
    until(opened(firefox, f"{server.url}/?eta=2&speed=300"), "data-step", lambda step: step == str(steps))
    assert "Converged" in firefox.find_element(By.CSS_SELECTOR, ".dp-verdict").text


def test_the_exported_page_plays_with_no_server(firefox, tmp_path):
    main(["fit", "eta=2", "speed=300", "--html", str(tmp_path / "run.html")])
    until(opened(firefox, (tmp_path / "run.html").as_uri()), "data-step", lambda step: int(step) > 10)
    assert all(firefox.execute_script(PAINTED))
