"""Lessons and classroom mode."""

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.special import expit

from playground.lessons import all_lessons, explanation, lesson_settings, settled
from playground.lessons.by_hand import margins_of
from playground.lessons.declaration import problem_of
from playground.settings.links import query_of, read_query


def test_walking_through_every_lesson(tab):
    tab.open("lessons")
    places = [(number, screen) for number, lesson in all_lessons().items() for screen in lesson.screens]
    assert {number for number, _ in places} == set(range(1, 11))
    for at, (number, screen) in enumerate(places):
        expect(tab.page.get_by_role("heading", level=2)).to_contain_text(f"{number}. ")
        assert (tab.query["lesson"], tab.step) == (str(number), 0)
        expect(tab.button("Pause")).to_have_count(0)
        expect(tab.verdict.first).to_be_hidden()
        expect(tab.page.locator(".katex-error")).to_have_count(0)
        said = explanation(lesson_settings(read_query(tab.query | query_of(f"?{screen.reveal}"))[0])[0])
        chosen = (screen.answer + at % 2) % len(screen.options)
        tab.page.get_by_role("radiogroup", name="Predict").get_by_text(screen.options[chosen], exact=True).click()
        tab.button("Commit").click()
        expect(tab.page.get_by_test_id("stAlert")).to_contain_text("In fact" if at % 2 else "Right")
        expect(tab.page.locator(".st-key-lesson")).to_contain_text(said.replace("**", ""))
        expect(tab.page.locator(".app-alert")).to_have_count(0)
        if at < len(places) - 1:
            with tab.new_run():
                tab.button("Next").click()
    expect(tab.button("Next")).to_be_disabled()
    tab.page.get_by_role("link", name="Open this in the playground").click()
    expect(tab.panel("contour")).to_be_visible()
    assert (tab.query["form"], tab.query["start"]) == ("columns", "positive")
    expect(tab.page.get_by_role("textbox", name="γ as a number")).to_have_value("0.5")


def test_points_slide_along_the_sigmoid_during_a_drag(tab):
    tab.open("lessons?lesson=1")
    tab.drag(*tab.pixels("regions", [(1.5, -0.5), (-1, -1.5)]), release=False)
    during = tab.page.locator(".dp-readouts b").inner_text()
    with tab.new_run():
        tab.page.mouse.up()
    assert tab.page.locator(".dp-readouts b").inner_text() == during
    s = settled(lesson_settings(read_query(tab.query)[0])[0])
    margins = margins_of(s, problem_of(s))
    colours = tab.colours("sigmoid", np.column_stack([margins, expit(margins)]))
    assert (np.ptp(colours, axis=1) > 60).all()


def test_hovering_a_point_shows_its_row_of_the_kernel_matrix(tab):
    tab.open("lessons?lesson=10")
    x, _ = problem_of(lesson_settings({"lesson": 10})[0]).split.rows(test=False)
    tab.page.mouse.move(*tab.pixels("regions", x[[7]])[0])
    expect(tab.player).to_have_attribute("data-dial", "7")
    assert np.ptp(tab.colours("kappa", [(8, 0.97)])) > 60


@pytest.mark.parametrize("path", ["?", "surfaces?", "compare?", "lessons?lesson=7&"])
def test_classroom_mode_fills_the_screen_and_takes_a_clicker(new_tab, path):
    tab = new_tab(viewport={"width": 1920, "height": 1080}).open(f"{path}classroom=on&step=4")
    box = tab.page.locator(".dp-screen").bounding_box()
    assert box["width"] > 1800 and box["height"] > 880 and box["y"] + box["height"] <= 1080
    assert float(tab.player.evaluate("player => parseFloat(getComputedStyle(player).fontSize)")) >= 24
    tab.page.keyboard.press("PageDown")
    assert tab.step == 5
    assert "classroom=on" in tab.shared_link()


def test_classroom_mode_can_be_entered_and_left(tab):
    tab.open("?step=9")
    tab.click_text("Classroom mode")
    expect(tab.player).to_have_attribute("data-layout", "classroom")
    expect(tab.page.get_by_test_id("stSidebar")).to_be_hidden()
    tab.button("Menu").click()
    tab.click_text("Classroom mode")
    expect(tab.player).to_have_attribute("data-layout", "page")
    assert tab.step == 9


def test_a_link_chooses_the_controls(tab):
    tab.open("?show=eta&embed=true")
    expect(tab.page.get_by_role("slider", name="Step size η")).to_be_visible()
    expect(tab.page.get_by_role("slider", name="Penalty λ")).to_have_count(0)
    expect(tab.button("Draw")).to_have_count(0)
    with tab.new_run():
        tab.type("η as a number", "2")
    assert (tab.query["show"], tab.query["embed"]) == ("eta", "true")
