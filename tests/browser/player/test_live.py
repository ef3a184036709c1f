"""Dragging a slider, the start or a point, in the app and in a saved page."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from playground.calls.pages import page_scene
from playground.data import points
from playground.export.notebook import notebook_output
from playground.export.page import standalone_page
from playground.settings.examples import EXAMPLES
from playground.studies.single import run_surface
from playground.studies.solving import playback_of
from tests.browser.player.controls import along, box, final_loss, shows, slider
from tests.browser.tab import fit_of, settings_of

# Whatever would be seen to jump: the places of the pictures and the sliders.
WATCH = """() => {
  window.layouts = new Set();
  const look = () => {
    const parts = document.querySelectorAll(".dp-stage .dp-area, .dp-range");
    const boxes = [...parts].map((part) => Object.values(part.getBoundingClientRect().toJSON()));
    layouts.add(String(boxes.flat().map(Math.round)));
    requestAnimationFrame(look);
  };
  look();
}"""


def frame_of(tab):
    return tab.panel("contour").locator(".dp-graph").evaluate("({_fullLayout: l}) => [l.xaxis.range, l.yaxis.range]")


@pytest.mark.parametrize(
    "query, name, symbol, key, share",
    [
        pytest.param("start=0,-2.5,-3", "Step size", "η", "eta", 0.3, marks=pytest.mark.main_path),
        ("method=momentum&eta=0.02", "Momentum", "β", "beta", 0.4),
        ("data=iris", "Penalty", "λ", "lam", 0.7),
        ("model=kernel&data=moons", "Kernel", "γ", "gamma", 0.6),
    ],
)
def test_a_drag_costs_the_server_nothing_until_release(tab, query, name, symbol, key, share):
    tab.open(f"?{query}&step=20")
    tab.rest()
    before, sent, address = final_loss(tab), len(tab.frames_sent), tab.query
    tab.page.evaluate(WATCH)
    with tab.new_run():
        tab.drag(along(slider(tab, name), 0.5), along(slider(tab, name), share), release=False)
        value = box(tab, symbol).input_value()
        run = fit_of(f"?{query}&{key}={value}")
        shows(tab, run)
        assert final_loss(tab) != before
        assert (len(tab.frames_sent), tab.query) == (sent, address)
        expect(tab.verdict).to_have_attribute("data-status", "live")
        expect(tab.panel("contour").locator(".point")).to_have_count(int(key in ("eta", "beta")))
        tab.page.mouse.up()
    assert (tab.query[key], final_loss(tab), tab.step) == (
        value,
        pytest.approx(run.path.losses[-1]),
        min(20, run.path.steps),
    )
    expect(tab.verdict).to_have_attribute("data-status", run.verdict.status)
    assert tab.page.evaluate("layouts.size") == 1
    with tab.new_run():
        tab.page.go_back()
    assert final_loss(tab) == before
    expect(box(tab, symbol)).not_to_have_value(value)


def auto_button(tab):
    return tab.player.locator(".dp-heading", has_text="Step size").get_by_role("button", name="auto", exact=True)


@pytest.mark.parametrize("example", [pytest.param("", marks=pytest.mark.main_path), "Overfit"])
def test_a_suited_eta_follows_lambda_while_it_is_held_and_after(tab, example):
    query = EXAMPLES[example].query if example else "data=moons&model=kernel"
    tab.open("?step=20" if example else f"?{query}&step=20")
    if example:
        with tab.new_run():
            tab.click_text(example)
    etas = [float(box(tab, "η").input_value())]
    with tab.new_run():
        tab.page.mouse.move(*along(slider(tab, "Penalty"), 0.5))
        tab.page.mouse.down()
        for share in (0.6, 0.8):
            tab.page.mouse.move(*along(slider(tab, "Penalty"), share))
            held = f"?{query}&lam={box(tab, 'λ').input_value()}"
            run = fit_of(held)
            shows(tab, run)
            etas.append(float(box(tab, "η").input_value()))
            assert etas[-1] == settings_of(held).eta < etas[-2]
            assert (np.diff(run.path.losses) <= 0).all()
        tab.page.mouse.up()
    assert float(tab.query["eta"]) == float(box(tab, "η").input_value()) == etas[-1]
    assert final_loss(tab) == pytest.approx(run.path.losses[-1])
    expect(auto_button(tab)).to_have_attribute("aria-pressed", "true")


def test_the_users_eta_is_untouched_until_auto_hands_it_back(tab):
    query = "?data=moons&model=kernel"
    tab.open(f"{query}&step=20")
    with tab.new_run():
        tab.type("η as a number", "0.05")
    expect(auto_button(tab)).to_have_attribute("aria-pressed", "false")
    with tab.new_run():
        tab.drag(along(slider(tab, "Penalty"), 0.5), along(slider(tab, "Penalty"), 0.7), release=False)
        query += f"&lam={box(tab, 'λ').input_value()}"
        shows(tab, fit_of(f"{query}&eta=0.05"))
        expect(box(tab, "η")).to_have_value("0.05")
        tab.page.mouse.up()
    assert tab.query["eta"] == box(tab, "η").input_value() == "0.05"
    with tab.new_run():
        auto_button(tab).click()
    expect(auto_button(tab)).to_have_attribute("aria-pressed", "true")
    assert float(box(tab, "η").input_value()) == settings_of(query).eta != 0.05
    shows(tab, fit_of(query))


def test_the_count_of_zero_weights_follows_lambda_and_baselines_stay(tab):
    query = "?data=stretched&penalty=l1&baselines=bayes&step=300"
    tab.open(query)
    zeros = tab.player.locator(".dp-readouts > div", has_text="weights at 0").locator(".dp-number")
    expect(zeros).to_have_text("0")
    tab.drag(along(slider(tab, "Penalty"), 0.5), along(slider(tab, "Penalty"), 0.99), release=False)
    shows(tab, fit_of(f"{query}&lam={box(tab, 'λ').input_value()}"))
    expect(zeros).to_have_text("2")
    assert tab.count_colour("regions", "run0") > 20


def test_a_held_key_and_a_finger_drag_too(new_tab):
    tab = new_tab(has_touch=True).open("?eta=0.01&step=20")
    slider(tab, "Step size").focus()
    with tab.new_run():
        for _ in range(5):
            tab.page.keyboard.down("ArrowRight")
        shows(tab, fit_of(f"?eta={box(tab, 'η').input_value()}"))
        assert tab.query["eta"] == "0.01"
        tab.page.keyboard.up("ArrowRight")
    assert 0.015 < float(tab.query["eta"]) < 0.03
    screen = tab.page.context.new_cdp_session(tab.page)
    with tab.new_run():
        for kind, share in [("touchStart", 0.33), ("touchMove", 0.4), ("touchMove", 0.45)]:
            place = dict(zip("xy", along(slider(tab, "Step size"), share), strict=True))
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [place]})
        expect(box(tab, "η")).to_have_value(re.compile(r"^0\.1"))
        shows(tab, fit_of(f"?eta={box(tab, 'η').input_value()}"))
        assert float(tab.query["eta"]) < 0.03
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert tab.query["eta"] == box(tab, "η").input_value()


def test_quick_releases_all_arrive(tab):
    tab.open("?eta=0.1&step=20")
    for name in ["Step size", "Penalty"] * 3:
        slider(tab, name).press("ArrowRight")
    expect(tab.page).to_have_url(re.compile(r"(?=.*eta=0\.3\b)(?=.*lam=0\.1\b)"))
    expect(tab.verdict).not_to_have_attribute("data-status", "live")
    shows(tab, fit_of("?eta=0.3&lam=0.1"))


def test_the_start_is_dragged_and_the_frame_stays(tab):
    tab.open("?start=0,-2.5,-3&eta=0.02&step=0")
    frame, before = frame_of(tab), final_loss(tab)
    with tab.new_run():
        tab.drag(along(tab.page.get_by_test_id("start"), 0.5), tab.pixels("contour", [(-1, 1)])[0], release=False)
        expect(tab.player).to_have_attribute("data-previewing", "")
        tab.rest()
        held = final_loss(tab)
        tab.page.mouse.up()
    assert [float(weight) for weight in tab.query["start"].split(",")][1:] == pytest.approx([-1, 1], abs=0.05)
    assert before != held == pytest.approx(final_loss(tab), rel=1e-6)
    # A verdict of another height may widen one axis by a few pixels.
    assert np.array(frame_of(tab)) == pytest.approx(np.array(frame), abs=0.15)
    assert tab.has_marker("contour", (-1, 1))
    frame = frame_of(tab)
    tab.shared_link()
    tab.rest()
    assert frame_of(tab) == frame


@pytest.mark.parametrize(
    "query", ["model=kernel&data=moons&gamma=2&eta=0.1", "model=poly&data=moons&scale=on&eta=0.01"]
)
def test_a_start_among_many_weights_is_dragged_and_stays_put(tab, query):
    tab.open(f"?{query}&step=0")
    before, place = final_loss(tab), (1, -0.8)
    with tab.new_run():
        tab.drag(along(tab.page.get_by_test_id("start"), 0.5), tab.pixels("contour", [place])[0], release=False)
        expect(tab.player).to_have_attribute("data-previewing", "")
        tab.rest()
        held = final_loss(tab)
        tab.page.mouse.up()
    assert before != held == pytest.approx(fit_of(tab.page.url).path.losses[-1], rel=1e-6)
    assert along(tab.page.get_by_test_id("start"), 0.5) == pytest.approx(tab.pixels("contour", [place])[0], abs=4)
    # A new λ turns the plane, and the browser must turn it as Python then does.
    with tab.new_run():
        slider(tab, "Penalty").focus()
        tab.page.keyboard.down("ArrowRight")
        shows(tab, fit_of(f"{tab.page.url}&lam={box(tab, 'λ').input_value()}"))
        assert along(tab.page.get_by_test_id("start"), 0.5)[1] > tab.pixels("contour", [(0, 0)])[0, 1]
        tab.page.keyboard.up("ArrowRight")


def test_the_worker_forgets_a_kernel_that_has_changed(tab):
    tab.open("?model=kernel&data=moons&step=20")
    changes = [lambda: tab.type("γ as a number", "3"), lambda: tab.pick("Circles"), lambda: tab.page.go_back()]
    for change in changes:
        with tab.new_run():
            change()
        with tab.new_run():
            slider(tab, "Step size").focus()
            tab.page.keyboard.down("ArrowLeft")
            shows(tab, fit_of(f"{tab.page.url}&eta={box(tab, 'η').input_value()}"))
            tab.page.keyboard.up("ArrowLeft")


def test_the_loss_curve_keeps_its_axis_while_the_run_fills_half_of_it(tab):
    query = "?model=kernel&gamma=1&lam=0.01&bias=penalised"
    tab.open(f"{query}&eta=0.5&step=20")
    graph = tab.panel("Loss").locator(".dp-graph").element_handle()
    for eta, kept in [("0.7", True), ("1", True), ("1.5", False)]:
        with tab.new_run():
            slider(tab, "Step size").focus()
            tab.page.keyboard.down("ArrowRight")
            expect(tab.player).to_have_attribute("data-previewing", "")
            tab.page.keyboard.up("ArrowRight")
        steps = fit_of(f"{query}&eta={eta}").path.steps
        assert (steps >= 150) == kept
        tab.rest()
        tab.page.wait_for_function("([g, end]) => g.layout.xaxis.range[1] === end", arg=[graph, 300 if kept else steps])


def test_on_a_phone_the_sliders_are_in_sight_with_the_path(new_tab):
    tab = new_tab(viewport={"width": 390, "height": 844}, user_agent="Mobi", has_touch=True).open("?step=5")
    expect(tab.panel("contour")).to_be_in_viewport(ratio=1)
    expect(slider(tab, "Step size")).to_be_in_viewport(ratio=1)
    slider(tab, "Step size").click(trial=True)


@pytest.mark.parametrize(
    "query, words", [("data=circles&eta=1", "better than always"), (EXAMPLES["Overfit"].query, "Overfit:")]
)
def test_the_word_on_a_poor_model_waits_for_the_end(tab, query, words):
    tab.open(f"?{query}&step=1")
    assert words not in tab.player.inner_text()
    tab.button("How does it end?").click()
    expect(tab.player).to_contain_text(words, use_inner_text=True)


@pytest.mark.parametrize("query", ["n=30&scale=on", "n=30&model=kernel"])
def test_a_point_is_dragged_with_the_tools_shut(tab, query):
    tab.open(f"?{query}&step=300")
    x, before = fit_of(f"?{query}").problem.split.dataset.x, final_loss(tab)
    moved = int(x[:, 0].argmax())
    with tab.new_run():
        tab.drag(*tab.pixels("regions", [x[moved], (-1.5, 1)]), release=False)
        expect(tab.panel("regions").locator(".point")).to_have_count(29)
        tab.rest()
        held = final_loss(tab)
        assert "points" not in tab.query
        tab.page.mouse.up()
    assert points.decode(tab.query["points"])[moved, :2] == pytest.approx([-1.5, 1], abs=0.05)
    assert before != held == pytest.approx(final_loss(tab), rel=1e-6)


def test_eta_changes_from_here_is_marked_and_is_undone(tab):
    query = "?method=momentum&start=0,-2.5,-3&eta=0.02"
    tab.open(f"{query}&step=12")
    marked = tab.count_colour("contour", "warn")
    tab.button("Change η from here").click()
    with tab.new_run():
        slider(tab, "Step size η after step 12").press("ArrowRight")
    assert (tab.query["eta"], tab.query["eta_after"]) == ("0.02", "12:0.03")
    shows(tab, fit_of(f"{query}&eta_after=12:0.03"))
    tab.seek(40)
    expect(box(tab, "η")).to_have_value("0.02")
    assert tab.count_colour("contour", "warn") > marked + 20
    assert tab.count_colour("Loss", "warn") > 20
    with tab.new_run():
        tab.button("Undo the change of η").click()
    assert "eta_after" not in tab.query
    assert tab.count_colour("Loss", "warn") == 0


@pytest.mark.parametrize(
    "query", ["start=0,-2.5,-3", "model=kernel&start=random", "model=network&data=spirals&steps=3000"]
)
def test_a_pinned_run_stays_as_a_ghost(tab, query):
    tab.open(f"?{query}&eta=1&step=0")
    tab.button("Pin").click()
    tab.rest()
    with tab.new_run():
        tab.type("η as a number", "0.001")
    haunted = tab.screen()
    tab.button("Pin").click()
    differs = (haunted != tab.screen()).any(axis=2)
    for panel in ("contour", "Loss"):
        area = {name: int(size) for name, size in tab.panel(panel).bounding_box().items()}
        assert differs[area["y"] : area["y"] + area["height"], area["x"] : area["x"] + area["width"]].sum() > 100


def test_a_typed_rule_is_previewed_on_a_typed_surface(tab):
    query = "formula=x^4%2Bsin(y)&rule=w=w-eta*tanh(g)&start=1,1&hessian=on&steps=30"
    tab.open(f"surfaces?{query}&step=5")
    tab.drag(along(slider(tab, "Step size"), 0.5), along(slider(tab, "Step size"), 0.3), release=False)
    s = settings_of(f"?{query}&eta={box(tab, 'η').input_value()}", "surfaces")
    run = run_surface(s, "custom")
    shows(tab, run)
    assert tab.has_marker("surface0", run.path.weights[5])


def test_each_run_of_a_race_has_its_slider(tab):
    tab.open("compare?step=5")
    runs = tab.query["runs"].split(";")
    with tab.new_run():
        slider(tab, "Step size η, B").press("ArrowLeft")
    changed = tab.query["runs"].split(";")
    assert [before == after for before, after in zip(runs, changed, strict=True)] == [True, False, True, True]
    with tab.new_run():
        slider(tab, "Penalty").focus()
        tab.page.keyboard.down("ArrowRight")
        expect(tab.player).to_have_attribute("data-previewing", "")
        held = final_loss(tab)
        tab.page.keyboard.up("ArrowRight")
    assert (tab.query["lam"], tab.query["runs"].split(";")) == ("0.02", changed)
    assert final_loss(tab) == pytest.approx(held, rel=1e-6)


@pytest.mark.parametrize(
    "path, previewed", [("?n=20000&steps=20&step=5", False), ("lessons?lesson=8", True), ("lessons?lesson=10", False)]
)
def test_what_the_browser_cannot_redo_is_answered_on_release(tab, path, previewed):
    tab.open(path)
    address = tab.query
    tab.player.locator(".dp-live").get_by_role("slider").first.focus()
    with tab.new_run():
        tab.page.keyboard.down("ArrowRight")
        tab.rest()
        assert (tab.player.get_attribute("data-previewing") is not None) == previewed
        tab.page.keyboard.up("ArrowRight")
    assert tab.query != address


def test_a_saved_page_is_a_playground(new_tab, tmp_path):
    query = "?start=0,-2.5,-3&eta=0.05&n=30&step=300"
    s, file = settings_of(query), tmp_path / "run.html"
    file.write_text(standalone_page(page_scene(s), playback_of(s)), encoding="utf-8")
    tab = new_tab(offline=True).open(file.as_uri())
    tab.type("λ as a number", "0.3")
    shows(tab, fit_of(f"{query}&lam=0.3"))
    expect(tab.verdict).to_have_attribute("data-status", "live")
    expect(tab.player.locator(".dp-keys", has_text="optimum")).to_have_count(0)
    expect(tab.panel("contour").locator(".point")).to_have_count(0)
    tab.type("η as a number", "lots")
    assert "must be a number from 1e-9 to 1e9" in box(tab, "η").evaluate("box => box.validationMessage")
    tab.button("Reset").click()
    shows(tab, fit_of(query))
    expect(tab.verdict).to_have_attribute("data-status", fit_of(query).verdict.status)
    x = fit_of(query).problem.split.rows(test=False)[0]
    for grip, panel in [
        (along(tab.page.get_by_test_id("start"), 0.5), "contour"),
        (tab.pixels("regions", x)[0], "regions"),
    ]:
        before = tab.player.get_attribute("data-final-loss")
        tab.drag(grip, tab.pixels(panel, [np.zeros(2)])[0])
        expect(tab.player).not_to_have_attribute("data-final-loss", before)
        tab.rest()


def test_a_saved_page_moves_a_kernels_start_only_in_pythons_plane(new_tab, tmp_path):
    s, file = settings_of("?model=kernel&eta=0.1&step=5"), tmp_path / "run.html"
    file.write_text(standalone_page(page_scene(s), playback_of(s)), encoding="utf-8")
    tab = new_tab(offline=True).open(file.as_uri())
    start = tab.page.get_by_test_id("start")
    tab.type("γ as a number", "3")
    expect(start).to_be_disabled()
    expect(tab.panel("contour")).to_contain_text("press Reset first")
    tab.button("Reset").click()
    expect(start).to_be_enabled()
    before, place = tab.player.get_attribute("data-final-loss"), tab.pixels("contour", [(1, -1)])[0]
    tab.drag(along(start, 0.5), place)
    expect(tab.player).not_to_have_attribute("data-final-loss", before)
    tab.rest()
    assert along(start, 0.5) == pytest.approx(place, abs=3)


def test_a_notebooks_player_is_live(tab):
    s = settings_of("?eta=0.01&step=5")
    tab.page.set_content(notebook_output(page_scene(s), playback_of(s), ""))
    tab.player = tab.page.frame_locator("iframe").get_by_test_id("player")
    slider(tab, "Step size").press("ArrowRight")
    expect(tab.player).to_have_attribute("data-previewing", "")
    assert final_loss(tab) == pytest.approx(fit_of("?eta=0.015").path.losses[-1])
