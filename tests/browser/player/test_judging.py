"""Many classes, and the counts that the player works out for itself."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from playground.data import points
from playground.studies.evaluation import evaluate
from tests.browser.player.controls import along, final_loss, shows, slider
from tests.browser.tab import fit_of

RARE = "?balance=0.2&noise=0.8"


def assert_counts(tab, run, step, threshold=0.5):
    found = evaluate(replace(run.problem, threshold=threshold), run.path.weights[step]).values()
    for table, part in zip(tab.page.get_by_test_id("confusion").all(), found, strict=True):
        expect(table.locator("td:not(.dp-margin)")).to_have_text([f"{count:,}" for count in part.confusion.ravel()])
        expect(table.locator("..")).to_contain_text(f"{part.auc[0]:.3f}")


@pytest.mark.main_path
def test_one_button_opens_the_counts_which_follow_the_step_and_the_threshold(tab):
    tab.open(f"{RARE}&step=3")
    expect(slider(tab, "Threshold")).to_have_count(0)
    with tab.new_run():
        tab.button("Judge").click()
    assert_counts(tab, run := fit_of(RARE), 3)
    tab.seek(40)
    assert_counts(tab, run, 40)
    tab.rest()
    sent, before = len(tab.frames_sent), tab.count_colour("regions", "paper")
    with tab.new_run():
        tab.drag(along(slider(tab, "Threshold"), 0.5), along(slider(tab, "Threshold"), 0.2), release=False)
        threshold = float(tab.player.get_by_role("textbox", name="as a number").last.input_value())
        assert_counts(tab, run, 40, threshold)
        assert len(tab.frames_sent) == sent and tab.count_colour("regions", "paper") != before
        tab.page.mouse.up()
    assert float(tab.query["threshold"]) == threshold < 0.3
    assert_counts(tab, run, 40, threshold)


@pytest.mark.parametrize("query", ["data=iris", "data=iris&cost=logistic", "data=xor&model=network", "n=20000&noise=1"])
def test_the_counts_are_pythons(tab, query):
    tab.open(f"?{query}&steps=30&judge=on&step=7")
    assert_counts(tab, fit_of(f"?{query}&steps=30"), 7)


def test_ten_classes_fit_a_small_screen(tab):
    tab.page.set_viewport_size({"width": 1024, "height": 768})
    tab.open("?data=digits&steps=30&judge=on&step=30")
    tables = tab.page.get_by_test_id("confusion")
    expect(tables).to_have_count(2)
    for table in tables.all():
        expect(table).to_be_in_viewport(ratio=0.99)


def test_pointing_at_a_cell_lights_its_points(tab):
    tab.open(f"{RARE}&judge=on&step=40")
    lit = []
    for cell in tab.page.get_by_test_id("confusion").first.locator("td").all()[:2]:
        cell.hover()
        lit.append(tab.count_colour("regions", "star"))
    assert lit[0] > 3 * lit[1] > 100


def test_the_counts_follow_a_drag_of_lambda(tab):
    query = "?classes=3&noise=0.8&judge=on&eta=0.05"
    tab.open(f"{query}&step=20")
    tab.drag(along(slider(tab, "Penalty"), 0.5), along(slider(tab, "Penalty"), 0.8), release=False)
    shows(tab, run := fit_of(f"{query}&lam={tab.player.get_by_role('textbox', name='λ as a').input_value()}"))
    assert_counts(tab, run, 20)


@pytest.mark.parametrize("query", ["n=30&classes=4", "n=30&data=line"])
def test_a_point_of_any_data_is_dragged(tab, query):
    tab.open(f"?{query}&step=20")
    dataset = fit_of(f"?{query}").problem.split.dataset
    moved = int(dataset.x[:, 0].argmax())
    place = [*dataset.x[moved], dataset.y[moved]][:2]
    with tab.new_run():
        tab.drag(*tab.pixels("regions", [place, (-0.5, 0.5)]), release=False)
        expect(tab.player).to_have_attribute("data-previewing", "")
        tab.rest()
        held = final_loss(tab)
        tab.page.mouse.up()
    assert points.decode(tab.query["points"])[moved, :2] == pytest.approx([-0.5, 0.5], abs=0.06)
    assert held == pytest.approx(final_loss(tab), rel=1e-6)
