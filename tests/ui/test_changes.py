"""What the user has not touched is suited to a change, and what they have is kept."""

import numpy as np
import pytest

from playground.data import points
from playground.maths.surfaces.named import CURVES
from playground.settings.defaults import AUTO
from playground.settings.examples import EXAMPLES
from playground.settings.links import query_of, write_query
from playground.studies.inputs.sources import load_dataset
from playground.studies.measures import measure
from playground.studies.single import run_fit, run_surface
from playground.ui.visitor.state import Visitor
from tests.support import CLASS_GENERATORS
from tests.ui.test_visitor import DRAWING, visit

RUNS = ((("eta", 0.123),), (("method", "adam"),))


def after(route, *choices, query=""):
    visitor = Visitor()
    visit(visitor, route, query)
    for values in choices:
        visitor.change(values)
    return visitor


def fit(visitor):
    return run_fit(visitor.settings, load_dataset(visitor.settings))


def test_a_mistyped_activation_leaves_what_was_chosen_on_show():
    s = after("fit", {"activation": "sin(z"}, query="model=network").settings
    assert (s.method, s.eta, s.steps) == ("adam", 0.03, 500)


@pytest.mark.parametrize("data", CLASS_GENERATORS)
@pytest.mark.parametrize("model", ["linear", "kernel"])
def test_every_first_run_gets_to_the_bottom(data, model):
    verdict = fit(after("fit", {"data": data}, {"model": model})).verdict
    assert verdict.did_well or (data, model, verdict.advice, verdict.cause) == (
        "stretched",
        "linear",
        None,
        "feature_scales",
    )


@pytest.mark.parametrize("method", ["momentum", "nesterov", "adam", "newton"])
@pytest.mark.parametrize("model", ["linear", "kernel"])
def test_so_does_the_first_run_of_a_method(method, model):
    assert fit(after("fit", {"model": model}, {"method": method})).verdict.did_well


@pytest.mark.parametrize(
    "choices",
    [
        [{"data": "wave"}, {"model": "poly"}],
        [{"model": "kernel"}, {"cost": "squared"}],
        [{"cost": "exponential"}],
        [{"loss": "sum"}],
    ],
)
def test_a_steep_problem_gets_a_shorter_step_until_it_is_left(choices):
    visitor = after("fit", *choices)
    assert fit(visitor).verdict.status in ("converged", "descending")
    visitor.change({"data": "blobs", "model": "linear", "cost": "logistic", "loss": "mean"})
    assert (visitor.settings.eta, visitor.settings.schedule) == (0.5, "constant")


def test_the_kernel_follows_the_moons():
    run = fit(after("fit", {"data": "moons"}, {"model": "kernel"}))
    scores = measure(run.problem, run.path.weights)
    assert scores.training[-1] > 0.91 and scores.test_loss[-1] < 0.2


def test_the_opening_saddle_stays_in_view_almost_to_the_end():
    s = after("surfaces").settings
    inside = np.abs(run_surface(s, "saddle").path.weights).max(axis=1) <= 3
    assert inside.mean() > 0.9 and not inside[-1]
    assert run_surface(s, "bowl").verdict.status == "converged"


@pytest.mark.parametrize("change", [{"surface": "rosenbrock"}, {"versus": "rosenbrock"}])
def test_a_typed_eta_is_kept_and_the_suited_one_offered(change):
    assert after("surfaces", change).settings.eta == 0.002
    for visitor in (after("surfaces", {"eta": 0.2}, change), after("surfaces", change, query="eta=0.2")):
        assert (visitor.settings.eta, visitor.offer) == (0.2, {"eta": 0.002})
        visitor.change({"eta": AUTO})
        assert (visitor.settings.eta, visitor.offer) == (0.002, {})


def test_the_saddle_stays_beside_another_surface_only_if_it_was_asked_for():
    assert after("surfaces", {"surface": "wells"}).settings.versus == "none"
    assert after("surfaces", {"versus": "saddle"}, {"surface": "wells"}).settings.versus == "saddle"


def test_a_typed_value_that_equals_the_default_is_kept_too():
    s = after("fit", {"lam": 0.01}, {"model": "kernel"}).settings
    assert (s.lam, s.gamma) == (0.01, 2)


def test_a_new_formula_gets_a_step_size_that_suits_it():
    s = after("surfaces", {"versus": "none"}, {"surface": "custom"}, {"formula": "500x^2 + 300y^2"}).settings
    assert run_surface(s, "custom").verdict.did_well


def test_a_start_off_the_new_map_is_moved_with_a_word_and_comes_back():
    visitor = after("surfaces", {"start": (2.8, 2.8)}, {"surface": "wells"})
    assert visitor.settings.start == (1.7, 1.6) and "Your start" in visitor.edits.remark
    visitor.change({"surface": "himmelblau"})
    assert visitor.settings.start == (2.8, 2.8)


def test_going_to_the_kernel_and_back_changes_nothing():
    for choices in ([], [{"start": (1.0, 2.0, 3.0)}, {"eta": 2.0}]):
        there_and_back = after("fit", *choices, {"model": "kernel"}, {"model": "linear"})
        assert there_and_back.settings == after("fit", *choices).settings


def test_an_example_is_a_link_like_any_other():
    visitor = after("fit")
    visitor.reopen(query_of(f"?{EXAMPLES['Huge steps'].query}"))
    visitor.change({"data": "moons"})
    assert visitor.settings.eta == 16
    visitor.change({"model": "kernel"})
    assert (visitor.settings.eta, visitor.offer) == (16, {"eta": 5.9})


def test_an_exercise_changes_only_what_was_chosen():
    s = after("fit", {"model": "kernel"}, query="show=model&title=Curves").settings
    assert (s.eta, s.lam, s.gamma) == (0.5, 0.01, 1)


def test_editing_a_rule_leaves_the_run_as_it_was():
    visitor = after("fit", {"model": "kernel"}, {"method": "adam"})
    before = fit(visitor).path.losses
    visitor.change({"method": "custom"})
    visitor.change({"rule": visitor.settings.rule})
    np.testing.assert_array_equal(fit(visitor).path.losses, before)


def test_an_edited_race_survives_fit_a_new_surface_and_a_visit_to_the_other_side():
    visitor = after("compare", {"runs": RUNS}, {"steps": 50})
    visit(visitor, "fit")
    visitor.change({"data": "moons"})
    visit(visitor, "compare")
    assert (visitor.settings.data, visitor.settings.runs, visitor.settings.steps) == ("moons", RUNS, 50)
    for values in ({"on": "surface"}, {"runs": RUNS[:1]}, {"surface": "wells"}):
        visitor.change(values)
    assert (visitor.settings.runs, visitor.offer) == (
        RUNS[:1],
        {"runs": after("compare", query="on=surface&surface=wells").settings.runs},
    )
    visitor.change({"on": "data"})
    assert (visitor.settings.runs, visitor.settings.start) == (RUNS, (0, -2.5, -3))


def test_a_reload_does_not_make_the_suited_values_the_users():
    visitor = after("fit", {"model": "kernel"})
    visitor.open("fit", write_query(visitor.settings))
    visitor.change({"model": "linear"})
    assert (visitor.settings.eta, visitor.settings.lam) == (0.5, 0.01)


def test_nothing_that_suited_an_earlier_problem_sticks():
    for there, back in (
        ({"model": "poly"}, {"model": "linear"}),
        ({"data": "iris"}, {"data": "blobs"}),
        ({"data": "line"}, {"data": "blobs"}),
    ):
        assert write_query(after("fit", there, back).settings) == write_query(after("fit").settings)


@pytest.mark.parametrize("name", EXAMPLES)
def test_what_an_example_set_does_not_reach_a_table(name):
    visitor = after("fit")
    visitor.reopen(query_of(f"?{EXAMPLES[name].query}"))
    visitor.suit()
    visitor.change({"data": "iris"})
    assert write_query(visitor.settings) == write_query(after("fit", {"data": "iris"}).settings)


def test_a_change_of_eta_in_mid_run_ends_with_its_data():
    later = {"eta_after": ((5, 0.1),)}
    assert after("fit", later, {"lam": 0.1}).settings.eta_after == ((5, 0.1),)
    assert after("fit", later, {"data": "moons"}).settings.eta_after == ()


def test_drawing_on_other_data_puts_the_drawing_by():
    other = points.encode(np.array([[5.0, 5, 0]]))
    visitor = after("fit", {"data": "moons"}, query=f"data=drawn&x1=height&points={DRAWING}")
    visitor.make_room_for_drawing()
    visitor.change({"data": "drawn", "points": other, "x1": "x₁"})
    for expected in ((DRAWING, "height"), (other, "x₁")):
        visitor.bring_back_drawing()
        assert (visitor.settings.points, visitor.settings.x1) == expected


def test_a_curve_and_a_plane_each_keep_their_own_start():
    visitor = after("surfaces", {"start": (1.0, 2.0)}, {"surface": next(iter(CURVES))})
    assert len(visitor.settings.start) == 1
    visitor.change({"surface": "custom"})
    assert visitor.settings.start == (1, 2)
    s = after("surfaces", {"versus": "none"}, {"surface": "custom"}, {"formula": "90x^2"}).settings
    assert len(s.start) == 1 and run_surface(s, "custom").verdict.did_well
