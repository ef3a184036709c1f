"""Lessons and classroom mode. On a projector the evidence needs no scrolling, and the answer waits to be asked for."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.special import expit

from benchmarks.harness import ROOT
from playground.lessons import all_lessons, explanation, heading_of, lesson_settings, screen_of, settled
from playground.lessons.by_hand import margins_of
from playground.lessons.declaration import problem_of
from playground.settings.links import query_of, read_query
from tests.support import SCREENS

projectors = pytest.mark.parametrize("size", [(1920, 1080), (1024, 768)], ids=str)
LECTURE = re.findall(r"\[(.+?)\]\(http://localhost:8501/(.+?)\)", (ROOT / "docs/teaching.md").read_text("utf-8"))
FAULTS = """() => {
  const shown = (parts) => [...document.querySelectorAll(parts)].filter((part) => part.checkVisibility());
  const say = (fault) => (part) => `${fault}: ${part.className} ${part.textContent.slice(0, 40)}`;
  const box = (part) => part.getBoundingClientRect();
  const outside = (part) => box(part).top < 0 || box(part).bottom > innerHeight || box(part).right > innerWidth;
  // KaTeX's own spacing overhangs by a few pixels.
  const cut = (part) => part.scrollWidth > part.clientWidth + (part.matches(".katex-display") ? 4 : 1);
  return [
    ...shown(".dp-panel, .dp-number, .dp-verdict, .dp-screen > *, .st-key-lesson > *")
      .filter(outside).map(say("outside")),
    ...shown(".dp-title, .dp-name, .dp-number, .dp-timeline, .katex-display").filter(cut).map(say("cut off")),
    ...shown(".dp-stage .dp-area").filter((part) => box(part).height < 120).map(say("squashed")),
    ...shown(".katex-error, .app-alert").map(say("error")),
  ];
}"""
# The columns of pixels with ink, on the canvas that holds whole runs. The ring at a run's start takes under RINGS.
INK_AHEAD = """() => Math.max(0, ...[...document.querySelectorAll(".dp-still:not([hidden])")].map((canvas) => {
  const {data, width} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const columns = new Set();
  for (let at = 0; at < data.length / 4; at++) if (data[4 * at + 3]) columns.add(at % width);
  return columns.size;
}))"""
RINGS = 40


def projector(new_tab, size):
    return new_tab(viewport={"width": size[0], "height": size[1]})


def words_on(tab):
    return tab.page.locator("body").inner_text()


def keeps_the_answer_back(tab):
    assert tab.page.evaluate(FAULTS) == []
    expect(tab.button("Pause")).to_have_count(0)
    if not tab.step:
        assert not re.search(r"step 0 /|Converged|not reached|Oscillating", words_on(tab))
        # Over coloured basins, the contour's own lines share that canvas.
        assert tab.query.get("everywhere") == "on" or tab.page.evaluate(INK_AHEAD) < RINGS


def shows_the_evidence(tab):
    if tab.button("Last step").is_visible():
        tab.button("Last step").click()
        assert tab.step > 0
        expect(tab.button("How does it end?")).to_have_count(0)
    tab.rest()
    # All must be in sight from the top, wherever a retried click has scrolled to.
    tab.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    assert tab.page.evaluate(FAULTS) == []


def predict(tab, option):
    tab.page.get_by_role("radiogroup", name="Predict").get_by_text(option, exact=True).click()
    tab.button("Commit").click()


def commit(tab, option):
    """Returns once the run that answers the question is on screen."""
    reveal = query_of("?" + screen_of(lesson_settings(read_query(tab.query, "lessons")[0])[0]).reveal)
    changes = reveal.items() - tab.query.items()
    before = tab.player.get_attribute("data-run")
    predict(tab, option)
    expect(tab.player).not_to_have_class(re.compile("dp-outcome-hidden"))
    if changes:
        expect(tab.player).not_to_have_attribute("data-run", before)
    expect(tab.page.get_by_test_id("stAlert")).to_be_visible()


@projectors
def test_walking_through_every_lesson(new_tab, size):
    tab = projector(new_tab, size).open("lessons")
    for at, (number, part) in enumerate(SCREENS):
        screen = all_lessons()[number].screens[part - 1]
        expect(tab.page.get_by_role("heading", level=2)).to_contain_text(heading_of(number))
        expect(tab.button("Commit")).to_be_visible()
        assert (tab.query["lesson"], tab.step > 0) == (str(number), screen.opens_finished)
        expect(tab.verdict.first).to_be_hidden()
        keeps_the_answer_back(tab)
        said = explanation(lesson_settings(read_query(tab.query | query_of(f"?{screen.reveal}"), "lessons")[0])[0])
        assert said.replace("**", "") not in words_on(tab)
        commit(tab, screen.options[(screen.answer + at % 2) % len(screen.options)])
        expect(tab.page.get_by_test_id("stAlert")).to_contain_text("In fact" if at % 2 else "Right")
        expect(tab.page.locator(".st-key-lesson")).to_contain_text(said.replace("**", ""))
        shows_the_evidence(tab)
        if at < len(SCREENS) - 1:
            # The next screen may open on the very same run.
            tab.button("Next").click()
            expect(tab.player).to_have_class(re.compile("dp-outcome-hidden"))
    expect(tab.button("Next")).to_be_disabled()


@projectors
def test_every_row_of_the_lecture(new_tab, size):
    tab = projector(new_tab, size)
    assert len(LECTURE) > 12
    for name, link in LECTURE:
        tab.open(link)
        s = lesson_settings(read_query(query_of(link), "lessons")[0])[0] if link.startswith("lessons") else None
        before = tab.player.inner_text()
        # These two ask nothing that their first picture could give away.
        if name not in ("Every η", "An exercise"):
            keeps_the_answer_back(tab)
        if s and screen_of(s).reveal:
            tab.button("Lesson").click()
            with tab.new_run():
                predict(tab, screen_of(s).options[0])
            expect(tab.page.locator(".st-key-lesson")).to_be_hidden()
        shows_the_evidence(tab)
        assert tab.player.inner_text() != before


@pytest.mark.main_path
def test_a_commit_plays_the_run_slowly_enough_to_see_and_draws_what_lies_ahead(tab):
    tab.open("lessons?lesson=7&screen=2")
    speed = tab.player.get_by_role("combobox", name="Speed").locator("option:checked")
    expect(speed).to_have_text("300 / s")
    commit(tab, "About half")
    expect(speed).to_have_text("Auto")
    tab.open("lessons?lesson=7")
    commit(tab, "Blow up")
    expect(tab.player).to_have_attribute("data-step", "13")
    tab.seek(0)
    assert tab.page.evaluate(INK_AHEAD) > RINGS


@pytest.mark.parametrize("query", ["6", "9&step=2000", "102&step=5", "103&step=5", "104", "104&screen=2"])
def test_a_lessons_numbers_under_a_drag_are_those_after_it(tab, query):
    tab.open(f"lessons?lesson={query}")
    numbers = tab.player.locator(".dp-number")
    before = numbers.all_inner_texts()
    tab.player.locator(".dp-live").get_by_role("slider").last.focus()
    with tab.new_run():
        tab.page.keyboard.down("ArrowRight")
        expect(tab.player).to_have_attribute("data-previewing", "")
        held = numbers.all_inner_texts()
        tab.page.keyboard.up("ArrowRight")
    assert before != held == numbers.all_inner_texts()


def test_on_a_phone_nothing_is_cut_off_or_covered(new_tab):
    tab = new_tab(viewport={"width": 390, "height": 844}).open("?step=5")
    tab.button("Details").click()
    assert tab.page.locator(".dp-formulas").evaluate("part => part.scrollWidth <= part.clientWidth")
    button, page = (tab.page.get_by_test_id(name).bounding_box() for name in ("stExpandSidebarButton", "stMain"))
    assert 0 <= button["y"] <= page["y"] - button["height"] and page["y"] + page["height"] <= 844
    for number in (1, 2, 104):
        tab.open(f"lessons?lesson={number}")
        expect(tab.button("Commit")).to_be_attached()
        picture = tab.page.locator(".dp-panel").first.bounding_box()
        question = tab.page.get_by_role("radiogroup", name="Predict").bounding_box()
        assert question["y"] < picture["y"] < question["y"] + 750 - picture["height"]
        assert [fault for fault in tab.page.evaluate(FAULTS) if not fault.startswith("outside")] == []


def test_a_lesson_opens_in_the_playground(tab):
    tab.open("lessons?lesson=10&screen=2")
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
    s = settled(lesson_settings(read_query(tab.query, "lessons")[0])[0])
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


def test_an_answer_is_shown_with_the_case_that_it_is_about(tab):
    answer = tab.open("lessons?lesson=7&eta=200").page.get_by_test_id("stAlert")
    with tab.new_run():
        predict(tab, "Blow up")
    expect(answer).to_have_text("You said “Blow up”. In fact: Converge anyway.")
    assert tab.query["eta"] == "7"
    tab.type("η as a number", "200")
    expect(answer).to_contain_text("That is for Step size η = 7, not")
    tab.button("Show that case again").click()
    expect(tab.page.get_by_role("textbox", name="η as a number")).to_have_value("7")
