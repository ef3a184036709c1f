"""Links, files, and pages that play with no server."""

import io
import subprocess
import sys

import pytest
from PIL import Image
from playwright.sync_api import expect

import playground
from playground.cli import main
from playground.settings.links import query_of
from playground.studies.slices import slice_for
from tests.browser.pages.test_own_data import TABLE, final_loss, upload
from tests.browser.tab import fit_of


@pytest.mark.parametrize("path", ["?data=xor&model=kernel", "surfaces?", "compare?", "compare?compare=map&dial=30"])
def test_a_link_opens_the_same_run_at_the_same_step(new_tab, path):
    tab = new_tab().open(path)
    tab.seek(12)
    link = tab.shared_link()
    expect(tab.page.get_by_alt_text("QR code of the link")).to_be_visible()
    other = new_tab().open(link)
    for name in ("data-run", "data-step", "data-dial"):
        assert other.player.get_attribute(name) == tab.player.get_attribute(name)
    expect(other.button("Play")).to_be_visible()
    expect(other.alert).to_have_count(0)


def test_every_download(tab):
    tab.open("?data=moons&steps=40&step=9")
    tab.button("Share").click()
    run = fit_of("?data=moons&steps=40")
    printed = subprocess.check_output([sys.executable, "-"], input=tab.download("NumPy script"))
    assert float(printed.split()[-1]) == pytest.approx(run.path.losses[-1])
    assert Image.open(io.BytesIO(tab.download("Animated GIF"))).n_frames > 10
    assert Image.open(io.BytesIO(tab.download("PNG of this step"))).size == (1920, 1080)
    assert len(tab.download("Trajectory CSV").splitlines()) == 42
    assert len(tab.download("Data CSV").splitlines()) == 201
    assert tab.download("HTML player").startswith(b"<!doctype html>")
    tab.button("Close").click()
    with tab.new_run():
        tab.type("η as a number", "1")
    expect(tab.page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.main_path
def test_a_files_rows_travel_by_experiment_and_by_link_only_if_asked(new_tab, tmp_path):
    (tmp_path / "pets.csv").write_text(TABLE)
    tab = new_tab()
    upload(tab, tmp_path / "pets.csv", "eta=0.2&steps=30")
    loss = final_loss(tab)
    stranger = new_tab()
    stranger.page.goto(link := tab.shared_link())
    assert "points" not in query_of(link)
    expect(stranger.page.get_by_text("Upload or paste a table")).to_be_visible()
    tab.click_text("Put my table's rows in the link")
    shown = tab.page.get_by_role("dialog").locator("code")
    expect(shown).to_contain_text("points=")
    (tmp_path / "saved.json").write_bytes(tab.download("Experiment file"))
    assert final_loss(stranger.open(shown.inner_text())) == loss
    other = new_tab().open("surfaces")
    other.click_text("Open a saved experiment")
    other.upload(tmp_path / "saved.json")
    expect(other.panel("regions").locator(".xtitle")).to_have_text("size")
    assert (other.step, final_loss(other)) == (30, loss)


@pytest.mark.main_path
def test_the_exported_page_plays_with_no_server(new_tab, tmp_path):
    page = tmp_path / "run.html"
    assert main(["fit", "model=kernel", "data=moons", "--html", str(page)]) == 0
    tab = new_tab(offline=True).open(page.as_uri())
    expect(tab.player).not_to_have_attribute("data-step", "0")
    tab.seek(15)
    run = fit_of("?model=kernel&data=moons")
    assert tab.has_marker("contour", slice_for(run.problem, [run.path]).coordinates(run.path.weights[15]))
    expect(tab.verdict).to_contain_text(playground.fit(model="kernel", data="moons").verdict)
    expect(tab.button("Share")).to_be_hidden()


def test_the_exported_page_plays_and_follows_a_slider_where_only_inline_scripts_are_allowed(tab, tmp_path):
    playground.fit().save(tmp_path / "run.html")
    policy = {"Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'"}
    tab.page.route("**/run.html", lambda route: route.fulfill(path=tmp_path / "run.html", headers=policy))
    tab.open("run.html")
    expect(tab.player).not_to_have_attribute("data-step", "0")
    tab.type("λ as a number", "0,5")
    expect(tab.player).to_have_attribute("data-previewing", "")
    assert final_loss(tab) == pytest.approx(playground.fit(lam=0.5).losses[-1], rel=1e-6)
    tab.errors[:] = [error for error in tab.errors if "Content Security Policy" not in error]


def test_a_result_shows_as_the_player_in_a_notebook(tab):
    result = playground.surface(surface="wells")
    tab.page.set_content(result._repr_html_())
    expect(tab.page.frame_locator("iframe").locator(".dp-verdict")).to_contain_text(result.verdict)
    expect(tab.page.get_by_text(result.verdict)).to_be_hidden()
    # What an untrusted notebook leaves of an output.
    tab.page.evaluate("document.body.append(Object.assign(document.querySelector('p').cloneNode(true), {id: 'bare'}))")
    expect(tab.page.locator("#bare")).to_be_visible()
