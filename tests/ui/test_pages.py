"""A visitor's state across reruns, without a browser."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import playground
from playground.settings.links import as_keywords, written_values
from playground.studies.inputs.suiting import settings_for
from playground.ui.widgets import files
from tests.support import edited

APP = Path(__file__).parents[2] / "app.py"


def opened(**query):
    app = AppTest.from_file(str(APP), default_timeout=60)
    app.query_params.update(query)
    return app.run()


def alerts(app):
    assert not app.exception
    return " ".join(each.proto.body for each in app.get("html") if 'role="alert"' in each.proto.body)


def test_the_safe_step_button_keeps_to_the_budget():
    app = opened(model="kernel", kernel="laplace", n="2600", test="0", show="eta")
    assert "work budget" in alerts(app)
    app.button(key="setting-safe").click().run()
    assert "work budget" in alerts(app)
    assert app.session_state["visitor"].settings.eta == 0.5


def test_a_kernels_start_lasts_for_as_long_as_the_count_of_rows():
    start = ",".join(["0.1"] * 25)
    app = opened(model="kernel", n="30", start=start, show="n,data,eta")
    visitor = app.session_state["visitor"]
    visitor.change({"data": "moons"})
    assert len(visitor.settings.start) == 25
    app.select_slider(key="setting-n").set_value(50).run()
    assert (alerts(app), visitor.settings.start) == ("", "zero")
    assert any("The start is back at zero" in each.proto.body for each in app.get("html"))
    assert "start has 25 numbers" in alerts(opened(model="kernel", n="50", start=start))


def test_a_test_file_that_comes_or_goes_takes_a_kernels_start_with_it():
    table = "a,b,y\n" + "".join(f"{row},{row % 7},{row % 2}\n" for row in range(30))
    app = opened(data="file", model="kernel", steps="2")
    visitor = app.text_area(key="table-text").set_value(table).run().session_state["visitor"]
    visitor.change({"start": (0.1,) * 25})
    app.session_state[files.ARRIVED] = [(files.TEST_TABLE, table.encode(), "test.csv", True)]
    assert (alerts(app.run()), visitor.settings.start) == ("", "zero")
    visitor.change({"start": (0.1,) * 31})
    next(button for button in app.button if button.label.startswith("Remove the test file")).click().run()
    assert (alerts(app), visitor.settings.start) == ("", "zero")


def test_a_refused_table_is_named_until_another_arrives():
    app = opened(data="file", x1="height")
    app.text_area(key="table-text").set_value("a,b,y\n1,2,0\n2,1,1\n").run()
    assert "no column “height”" in alerts(app)
    app.text_area(key="table-text").set_value("a,b,y\n1,2,0\n2,1,1,5,6\n1,1,1\n").run()
    app.selectbox(key="setting-schedule").set_value("sqrt").run()
    assert "earlier table is still in use" in alerts(app)
    app.text_area(key="table-text").set_value("a,b,y\n1,2,0\n2,3,1\n").run()
    assert alerts(app) == ""


NUMBERS = "year,height\n2000,172\n2005,173.1\n2010,173.4\n2015,173.2\n2020,174.4\n"
CLASSES = "hours,height\n1,no\n2,yes\n3,no\n4,no\n5,yes\n6,yes\n"


@pytest.mark.parametrize("reload", [False, True])
@pytest.mark.parametrize(("first", "second"), [(NUMBERS, CLASSES), (CLASSES, NUMBERS)])
def test_a_pasted_table_gets_the_same_fit_whatever_came_before(first, second, reload, tmp_path):
    app = opened(data="file").text_area(key="table-text").set_value(first).run()
    app = opened(**app.session_state["visitor"].written_address) if reload else app
    visitor = app.text_area(key="table-text").set_value(second).run().session_state["visitor"]
    (tmp_path / "table.csv").write_text(second)
    assert alerts(app) == ""
    assert (
        as_keywords(written_values(visitor.settings)).items() > playground.fit(tmp_path / "table.csv").settings.items()
    )


@pytest.mark.parametrize("change", [{"data": "moons"}, {"positive": "no", "negative": "yes"}])
def test_classes_of_an_earlier_table_do_not_refuse_the_next(change):
    visitor = opened(data="file").text_area(key="table-text").set_value(CLASSES).run().session_state["visitor"]
    visitor.change(change)
    visitor.change({"data": "file"})
    app = opened(**visitor.address_of(visitor.settings))
    app.text_area(key="table-text").set_value(CLASSES.replace("yes", "1").replace("no", "0")).run()
    assert ("no class" in alerts(app), app.session_state["visitor"].settings.positive) == ("positive" in change, "1")


def test_a_code_for_missing_is_put_before_the_user_and_one_click_drops_it():
    rows = [f"{9999 if row < 3 else 20 + row % 37},{int(row % 37 + row % 11 > 22)}" for row in range(60)]
    app = opened(data="file").text_area(key="table-text").set_value("\n".join(["age,ill", *rows])).run()
    assert "9999" in alerts(app)
    assert alerts(app.button(key="mend-0").click().run()) == ""
    assert app.session_state["visitor"].written_address["missing"] == "9999"


def test_a_table_that_is_refused_whole_still_has_its_pickers():
    rows = [f"{row % 7},{'ten' if row == 4 else row % 9},{row % 2}" for row in range(40)]
    app = opened(data="file").text_area(key="table-text").set_value("\n".join(["a,b,y", *rows])).run()
    assert "“ten”" in alerts(app)
    app.segmented_control(key="picker-Features").set_value("some").run()
    assert alerts(app.multiselect(key="picker-features").set_value(["a"]).run()) == ""


def test_a_browser_with_nothing_kept_is_soon_left_alone():
    app = opened(data="file")
    assert "storage-component" in [each.key for each in app.get("bidi_component")]
    assert "storage-component" not in [each.key for each in app.run().run().run().get("bidi_component")]


def test_large_uploads_are_refused_once_the_server_is_full(monkeypatch):
    monkeypatch.setattr("playground.ui.widgets.files.ROOM_FOR_UPLOADS", 1 << 20)
    table = "a,b,y\n" + "".join(f"{row % 97}.5,{row % 89}.25,{row % 2}\n" for row in range(18_000))
    visitors = [opened(data="file", steps="1") for _ in range(2)]
    first, second = (alerts(app.text_area(key="table-text").set_value(table).run()) for app in visitors)
    assert first == ""
    assert "no room" in second


@pytest.mark.parametrize(
    ("page", "given", "change", "start"),
    [
        ("compare", {"on": "surface"}, {"compare": "sweep"}, "zero"),
        ("fit", {"start": (0, 1, 1)}, {"model": "kernel"}, "zero"),
        ("fit", {"start": (0, 1, 1)}, {"bias": "none"}, "zero"),
        ("fit", {"start": (0, 1, 1)}, {"data": "moons"}, (0, 1, 1)),
        ("surfaces", {"surface": "custom", "start": (-1, 1)}, {"formula": "x + y^2"}, (-1, 1)),
    ],
)
def test_a_typed_start_lasts_as_long_as_it_fits(page, given, change, start):
    assert edited(settings_for(page, given), change).start == start
