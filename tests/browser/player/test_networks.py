"""A network in the player: its drags, its picture, and its buttons."""

import numpy as np
import pytest
from playwright.sync_api import expect

from playground.data import points
from playground.studies.slices import slice_for
from tests.browser.player.controls import along, box, final_loss, shows, slider
from tests.browser.tab import fit_of

XOR = "?model=network&data=xor&hidden=4&n=60&steps=100"


@pytest.mark.parametrize(
    ("query", "name", "symbol", "key"),
    [
        pytest.param(XOR, "Step size", "η", "eta", marks=pytest.mark.main_path),
        (XOR, "Penalty", "λ", "lam"),
        ("?model=network&data=spirals&classes=3&method=gd&steps=2000", "Step size", "η", "eta"),
    ],
)
def test_a_drag_is_followed_in_the_browser(tab, query, name, symbol, key):
    tab.open(f"{query}&step=20")
    tab.rest()
    before, sent = final_loss(tab), len(tab.frames_sent)
    with tab.new_run():
        tab.drag(along(slider(tab, name), 0.5), along(slider(tab, name), 0.3), release=False)
        shows(tab, run := fit_of(f"{tab.page.url}&{key}={box(tab, symbol).input_value()}"))
        assert len(tab.frames_sent) == sent
        tab.page.mouse.up()
    assert before != final_loss(tab) == pytest.approx(run.path.losses[-1])
    expect(tab.player).not_to_contain_text("rounding")


def test_a_point_is_dragged_and_eta_changes_in_mid_run(tab):
    tab.open(f"{XOR}&step=30")
    x = fit_of(XOR).problem.split.dataset.x
    with tab.new_run():
        tab.drag(*tab.pixels("regions", [x[x[:, 0].argmax()], (-1, 1)]), release=False)
        expect(tab.player).to_have_attribute("data-previewing", "")
        tab.rest()
        held = final_loss(tab)
        tab.page.mouse.up()
    assert points.decode(tab.query["points"])[x[:, 0].argmax(), :2] == pytest.approx([-1, 1], abs=0.05)
    assert held == pytest.approx(final_loss(tab), rel=1e-6)
    tab.button("Change η from here").click()
    with tab.new_run():
        slider(tab, "Step size η after step 30").press("ArrowRight")
    assert tab.query["eta_after"].startswith("30:")
    shows(tab, fit_of(tab.page.url))


def test_a_run_that_chaos_parts_from_pythons_says_so(tab):
    tab.open("?model=network&data=spirals&method=gd&eta=5&steps=1000&step=20")
    with tab.new_run():
        slider(tab, "Step size").focus()
        tab.page.keyboard.down("ArrowRight")
        expect(tab.player).to_have_attribute("data-previewing", "")
        tab.rest()
        held = final_loss(tab)
        tab.page.keyboard.up("ArrowRight")
    assert held != pytest.approx(final_loss(tab))
    expect(tab.player).to_contain_text("rounding")


def test_units_and_layers_are_added_on_the_picture(tab):
    tab.open(f"{XOR}&step=20")
    for name, hidden in [("Add a unit in layer 1", "5"), ("Add a layer", "5,5"), ("Remove a unit in layer 2", "5,4")]:
        with tab.new_run():
            tab.button(name).click()
        assert tab.query["hidden"] == hidden
        expect(tab.page.get_by_test_id("unit")).to_have_count(sum(map(int, hidden.split(","))))
    for panel in ("contour", "Loss", "network", "regions"):
        expect(tab.panel(panel)).to_be_in_viewport(ratio=1)


def changes(tab, panel, before):
    area = {name: int(size) for name, size in tab.panel(panel).bounding_box().items()}
    differs = np.abs(before - tab.screen()).max(axis=2) > 20
    return differs[area["y"] : area["y"] + area["height"], area["x"] : area["x"] + area["width"]].mean()


def test_the_picture_follows_the_step_a_pointer_and_the_gradient_switch(tab):
    tab.open(f"{XOR}&step=0")
    tab.rest()
    for action, panel in [
        (lambda: tab.seek(100), "network"),
        (tab.page.get_by_test_id("unit").first.hover, "regions"),
        (tab.button("Show the gradient on the edges").click, "network"),
    ]:
        before = tab.screen()
        action()
        tab.rest()
        assert changes(tab, panel, before) > 0.01


def test_dead_units_are_crossed_out(tab):
    tab.open("?model=network&data=circles&n=100&noise=0.1&activation=relu&hidden=4&method=gd&eta=10&step=0")
    alive = tab.count_colour("network", "bad")
    tab.button("How does it end?").click()
    expect(tab.verdict).to_contain_text("4 of 4 units dead")
    assert tab.count_colour("network", "bad") > alive + 100


def test_keep_training_goes_on_from_the_end(tab):
    tab.open(f"{XOR}&step=100")
    with tab.new_run():
        tab.button("Keep training").click()
    assert (tab.query["steps"], tab.step >= 100) == ("200", True)
    assert np.array_equal(fit_of(tab.page.url).path.losses[:101], fit_of(XOR).path.losses)
    expect(tab.player).not_to_have_attribute("data-step", "100")


def test_after_a_drag_the_sheet_holds_the_whole_path(tab):
    tab.open("?model=network&method=adam&step=0")
    with tab.new_run():
        tab.drag(along(slider(tab, "Step size"), 0.3), along(slider(tab, "Step size"), 0.63), release=False)
        expect(tab.player).to_have_attribute("data-previewing", "")
        tab.page.mouse.up()
    run = fit_of(tab.page.url)
    places = slice_for(run.problem, [run.path]).places
    area, top = tab.panel("contour").bounding_box(), places[np.abs(places[:, 1]).argmax()]
    assert abs(top[1]) > 0.5
    assert area["y"] < tab.pixels("contour", [top])[0][1] < area["y"] + area["height"]


def test_the_verdict_and_the_counts_round_alike(tab):
    tab.open("?model=network&data=moons&judge=on&step=500")
    expect(tab.verdict).to_contain_text("96.3% of the training rows")
    expect(tab.panel("confusion")).to_contain_text("accuracy 96.3%")
