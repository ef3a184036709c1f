"""The pictures of many features, other costs, a target and L1 show the numbers that ran."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso

import playground
from playground import InputError
from playground.calls.pages import page_scene
from playground.export.images.files import png
from playground.export.images.layers import Moment
from playground.scenes.layers import Line, Still
from playground.scenes.panels.data_picture import data_picture
from playground.settings.examples import OVERFITS, outlier_race
from playground.settings.links import query_of
from tests.support import edited, fitted, margins, settings

IRIS = "data=iris&negative=versicolor&positive=virginica&features=all&steps=20"
AT = Moment(7, 0)


def panels(query, page="fit"):
    scene = page_scene(settings(query, page))
    return {panel.id: panel for panel in (*scene.stage, *scene.curves)}


def moving(panel):
    return [layer for layer in panel.layers if not isinstance(layer, Still)]


def scores_at(run, step=AT.step):
    split = run.problem.split
    return run.problem.model.scores(run.path.weights[step][None], split.units.scaled(split.dataset.x))[0, 0]


def test_at_the_optimum_a_linear_models_projection_gives_every_row_its_true_score():
    run = fitted(IRIS)
    problem, optimum = run.problem, run.problem.optimum.weights[None]
    projection = data_picture(settings(IRIS), problem, run.path.weights[-1]).projection
    on_slice = projection.origin + projection.flat.x @ projection.axes
    drawn, true = (
        problem.model.scores(optimum, problem.split.units.scaled(x)) for x in (on_slice, problem.split.dataset.x)
    )
    np.testing.assert_allclose(drawn, true, atol=1e-9)


def test_any_two_features_can_be_drawn_with_the_rest_at_their_means():
    query = f"{IRIS}&across=Petal width (cm)&up=sepal length (cm)"
    run, regions = fitted(query), panels(query)["regions"]
    corner = run.problem.split.units.centre.copy()
    corner[[3, 0]] = moving(regions)[0].view[::2]
    expected = run.problem.model.scores(run.path.weights[7:8], run.problem.split.units.scaled(corner[None]))
    assert AT.values(moving(regions)[0].scores)[0] == pytest.approx(expected[0, 0, 0])
    with pytest.raises(InputError, match="cannot show “colour”"):
        panels(f"{IRIS}&across=colour")


@pytest.mark.parametrize("model", ["linear", "poly", "kernel"])
def test_the_histograms_hold_each_classs_scores(model):
    query = f"{IRIS}&model={model}&eta=0.2"
    run, layers = fitted(query), panels(query)["scores"].layers
    for label, layer in zip((-1, 1), layers, strict=False):
        chosen = run.problem.split.dataset.signed == label
        np.testing.assert_allclose(AT.values(layer.y), scores_at(run)[chosen], atol=0.015)


def test_the_bars_are_the_named_weights():
    panel = panels(IRIS)["weights"]
    assert AT.values(panel.layers[0].x) == pytest.approx(fitted(IRIS).path.weights[7, 1:])
    assert panel.frame.y.ticks[1] == (-1, "sepal width (cm)")


def test_a_hinge_shows_its_margins_its_support_points_and_each_rows_cost():
    run, shown = fitted("cost=hinge&test=0"), panels("cost=hinge&test=0")
    y, f = run.problem.objective.y, scores_at(run)
    field, _, upper, lower, support = moving(shown["regions"])
    np.testing.assert_allclose(
        [AT.values(upper.scores) - 1, AT.values(lower.scores) + 1], [AT.values(field.scores)] * 2
    )
    assert (np.isfinite(AT.values(support.x)) == (y * f < 1.02)).all()
    dots = moving(shown["cost"])[1]
    np.testing.assert_allclose([AT.values(dots.x), AT.values(dots.y)], [-f[y < 0], np.maximum(0, 1 + f[y < 0])])
    assert "no probability" in shown["regions"].caption
    assert "cost" not in panels("")


def test_residuals_reach_from_each_point_to_the_curve():
    query = "data=wave&model=poly&bias=penalised&test=0"
    run, residuals = fitted(query), moving(panels(query)["regions"])[0]
    gaps = AT.values(residuals.y) - AT.values(residuals.base)
    assert np.mean(gaps**2) / 2 + 0.01 * run.path.weights[7] @ run.path.weights[7] == pytest.approx(run.path.losses[7])


def test_every_lambda_shows_the_weights_under_both_penalties():
    query = f"compare=sweep&{IRIS}&cost=squared&bias=free"
    shown, problem = panels(query, "compare"), fitted(query).problem
    lasso, ridge = (
        {line.name: line.y[8] for line in shown[f"{name} weights"].layers if isinstance(line, Line)}
        for name in ("L1", "L2")
    )
    theirs = Lasso(alpha=shown["L1 weights"].layers[0].x[8], tol=1e-12).fit(*problem.split.rows(test=False))
    assert [lasso[name] for name in problem.own_units.names] == pytest.approx(theirs.coef_, abs=1e-6)
    assert 0 in lasso.values()
    assert 0 not in ridge.values()


def test_mini_batches_are_counted_in_epochs():
    axis = panels("batch=50&steps=40")["Loss"].frame.x
    assert (axis.title, *axis.ticks[1]) == ("epoch, of 4 steps", 20, "5")


def test_baselines_are_drawn_and_scored():
    scene = page_scene(settings("data=moons&baselines=gda,bayes"))
    assert [key.text for key in scene.stage[1].keys[2:]] == ["Bayes", "GDA"]
    assert sum("of the test rows right" in note for note in scene.notes) == 2


def test_an_outlier_costs_the_exponential_most():
    runs = page_scene(settings(outlier_race(), "compare")).runs
    logistic, hinge, exponential = (np.mean(margins(run) > 0) for run in runs)
    assert min(logistic, hinge) > exponential


@pytest.mark.parametrize("view", ["", "runs=eta:0.1;eta:0.2,lam:1", "compare=map", "compare=beta", "compare=sweep"])
@pytest.mark.parametrize(
    "query",
    [
        "data=wave&n=40&model=kernel",
        "data=iris&features=all&target=petal_width",
        f"{IRIS}&cost=hinge",
        "data=iris",
        "data=iris&features=all&cost=hinge&judge=on",
    ],
)
def test_each_kind_of_problem_can_be_compared_and_saved_as_a_picture(query, view):
    scene = page_scene(settings(f"{query}&steps=6&{view}", "compare" if view else "fit"))
    assert "regions" in [panel.id for panel in scene.stage] or view == "compare=beta"
    assert png(scene, 3, 0).startswith(b"\x89PNG")


def test_a_choice_on_the_page_brings_what_it_needs():
    assert edited(settings(), {"model": "poly"}).scale
    assert edited(settings("model=kernel"), {"penalty": "l1"}).form == "columns"
    assert page_scene(edited(settings("cost=hinge"), {"data": "line"})).steps
    assert edited(settings("model=poly&degree=1&start=0,1,2"), {"degree": 2}).start == "zero"


def test_the_polynomial_example_goes_from_overfitting_to_underfitting():
    given = query_of(f"?{OVERFITS['poly']}")
    weak, middling, strong = (playground.fit(**given | {"lam": lam}) for lam in (given["lam"], 0.01, 100))
    assert [fit.status for fit in (weak, middling, strong)] == ["converged"] * 3
    assert weak.train_accuracy == 1
    assert page_scene(settings(OVERFITS["poly"])).live.recipes
    assert max(weak.test_accuracy, strong.test_accuracy, strong.train_accuracy) < middling.test_accuracy - 0.1


def test_a_race_of_costs_names_the_cost_of_each_contour():
    titles = [panel.title for panel in page_scene(settings(outlier_race(), "compare")).stage]
    assert titles[:3] == [f"Loss with cost = {cost}" for cost in ("logistic", "hinge", "exponential")]


def test_a_network_whose_test_loss_has_turned_is_called_overfit_until_lambda_is_raised():
    scene = page_scene(settings("model=network"))
    [test_loss] = [layer.values.values for layer in scene.stage[1].layers if getattr(layer, "name", "") == "test loss"]
    assert f"lowest at step {test_loss.argmin()}," in scene.final_note
    for query in ("lam=0.01", "data=spirals", "data=iris"):
        assert not page_scene(settings(f"model=network&{query}")).final_note


@pytest.mark.parametrize(
    "query", ["data=circles&activation=relu&hidden=4&eta=10", "data=moons&eta=0.1&eta_after=700:800,701:0.02"]
)
def test_a_network_that_got_worse_on_its_training_rows_too_is_not_called_overfit(query):
    assert not page_scene(settings(f"model=network&method=gd&{query}")).final_note
