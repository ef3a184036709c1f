"""Networks, against finite differences, a plain loop and scikit-learn."""

import itertools

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

import playground
from playground import InputError
from playground.calls.pages import page_scene
from playground.common import work
from playground.studies.networks import chord_across_optimum, chord_to_mirror, mirror_image
from playground.ui.visitor.state import Visitor
from tests.support import fitted, problem_for, settings

SMALL = "model=network&n=40&test=0"


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid", "linear", "z*sigmoid(z)"])
@pytest.mark.parametrize(
    "query",
    [
        "data=xor&hidden=4",
        "data=spirals&classes=3&hidden=3,5,2,3",
        "data=blobs&classes=3&cost=logistic&hidden=3&bias=penalised",
        "data=wave&hidden=3,2&degree=3",
        "data=moons&hidden=2,2&bias=none&loss=sum",
    ],
)
def test_the_gradient_is_the_slope_of_the_loss(query, activation):
    objective = problem_for(f"{SMALL}&lam=0.1&{query}&activation={activation}").objective
    starts = np.random.RandomState(0).normal(size=(3, len(objective.lam)))
    slopes = [approx_fprime(start, lambda w: objective.value(w[None])[0]) for start in starts]
    np.testing.assert_allclose(objective.value_and_gradient(starts)[1], slopes, atol=1e-4, rtol=1e-4)


def test_the_iterates_are_those_of_a_plain_loop():
    run = fitted(f"{SMALL}&data=xor&hidden=3&method=gd&eta=0.7&lam=0&steps=60")
    x, t = run.problem.split.dataset.x, run.problem.split.dataset.y > 0
    first, last = run.path.weights[0, :9].reshape(3, 3), run.path.weights[0, 9:]
    for expected in run.path.weights[1:]:
        hidden = np.tanh(first[:, 0] + x @ first[:, 1:].T)
        error = (expit(last[0] + hidden @ last[1:]) - t) / 40
        back = np.outer(error, last[1:]) * (1 - hidden**2)
        first = first - 0.7 * back.T @ np.c_[np.ones(40), x]
        last = last - 0.7 * error @ np.c_[np.ones(40), hidden]
        np.testing.assert_allclose(expected, np.append(first, last), atol=1e-12)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("classes", "activation", "method"), list(itertools.product((2, 3), ("tanh", "relu"), ("gd", "nesterov")))
)
def test_the_iterates_are_scikit_learns_from_the_same_start(classes, activation, method):
    rng = np.random.RandomState(0)
    x, y = rng.normal(size=(45, 4)), np.arange(45) % classes
    plain = {"solver": "sgd", "momentum": 0.9 * (method != "gd"), "learning_rate_init": 0.1, "batch_size": 45}
    theirs = MLPClassifier((5, 3), activation, alpha=2 * 45 * 0.01, random_state=0, **plain).partial_fit(
        x, y, classes=np.unique(y)
    )
    del theirs._optimizer

    def weights():
        layers = zip(theirs.intercepts_, theirs.coefs_, strict=True)
        return np.concatenate([np.column_stack([bias, matrix.T]).ravel() for bias, matrix in layers])

    given = {"hidden": (5, 3), "activation": activation, "method": method, "eta": 0.1, "lam": 0.01, "steps": 50}
    ours = playground.fit(x, y, model="network", scale=False, start=tuple(weights()), **given)
    for _ in range(50):
        theirs.partial_fit(x, y)
    np.testing.assert_allclose(ours.path[-1], weights(), atol=1e-9)
    np.testing.assert_allclose(ours.predict_proba(x), theirs.predict_proba(x)[:, 1 if classes == 2 else slice(None)])
    assert (ours.predict(x) == theirs.predict(x)).all()


@pytest.mark.parametrize("data", ["xor", "circles", "moons", "spirals", "iris"])
def test_it_works_untouched(data):
    given = {} if data == "iris" else {"noise": 0.1}
    results = [playground.fit(data=data, model="network", seed=seed, **given) for seed in range(5)]
    assert sum(result.train_accuracy >= 0.95 for result in results) >= 4


def test_it_reads_digits_untouched():
    result = playground.fit(data="digits", model="network")
    assert min(result.train_accuracy, result.test_accuracy) >= 0.95


@pytest.mark.slow
def test_three_spirals_need_a_hidden_layer():
    spirals = {"data": "spirals", "classes": 3, "n": 300, "test": 0}
    plain = {"hidden": 100, "activation": "relu", "method": "gd", "eta": 1, "steps": 10_000}
    assert 0.4 < playground.fit(**spirals).train_accuracy < 0.6
    assert playground.fit(**spirals, model="network", **plain).train_accuracy > 0.97


@pytest.mark.parametrize("query", ["hidden=4", "hidden=3,2&activation=relu", "hidden=1", "data=blobs&classes=3"])
def test_a_mirror_image_is_the_same_function_with_a_hill_between(query):
    run = fitted(f"model=network&data=moons&n=80&{query}")
    problem, weights = run.problem, run.path.weights[-1]
    own, mirrored = problem.objective.scores(np.array([weights, mirror_image(problem, weights)]))
    np.testing.assert_allclose(own, mirrored, atol=1e-9)
    losses = chord_to_mirror(problem, weights).losses
    assert losses.max() > 1.2 * losses[0]


def test_logistic_regression_stays_under_its_chord():
    assert (np.diff(chord_across_optimum(problem_for("data=xor")).losses, 2) > 0).all()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"start": "zero"}, "symmetric_start"),
        ({"activation": "relu", "hidden": 4, "method": "gd", "eta": 10}, "dead_units"),
        ({"activation": "linear"}, "linear_activation"),
        ({"activation": "sigmoid", "hidden": (4,) * 6, "method": "gd", "eta": 0.5}, "vanishing_gradients"),
        ({"hidden": 1}, "too_few_units"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_verdict_names_the_networks_fault_and_its_advice_works(given, cause):
    given = {"data": "circles", "model": "network", "n": 100, "noise": 0.1} | given
    before = playground.fit(**given)
    assert (before.cause, before.optimum) == (cause, None)
    assert "the minimum" not in before.verdict
    assert before.train_accuracy < 0.9 < playground.fit(**given | before.advice).train_accuracy


@pytest.mark.parametrize("given", [{"eta": 0.7}, {"data": "moons", "eta": 0.03, "eta_after": "150:0.746"}])
def test_a_loss_that_swings_is_not_said_to_fall(given):
    # These runs are chaotic, so which of them end high depends on the processor's rounding.
    runs = [playground.fit(model="network", method="adam", seed=seed, hints=False, **given) for seed in range(12)]
    high = [run for run in runs if run.losses[-1] > min(run.losses) + 0.1 * run.losses[0]]
    causes = {run.cause for run in high if (np.diff(run.losses[-100:]) > 0).sum() > 10}
    assert "large_step" in causes and not causes & {"fits", "few_steps"}


def test_a_loss_that_falls_again_after_one_long_step_is_not_said_to_swing():
    result = playground.fit(data="moons", model="network", method="gd", eta=0.1, eta_after="700:500,701:0.02")
    assert result.losses[0] > result.losses[-1] > 1.3 * min(result.losses)
    assert result.status == "descending"


def test_a_small_blip_in_a_settling_loss_is_no_swing():
    result = playground.fit(model="network", data="moons", hidden=(16, 16))
    late = np.array(result.losses[375:])
    assert (np.diff(late) > 0).sum() > 1 and np.ptp(late) < 0.08 * late[-1]
    assert result.status == "descending"


def test_a_layer_with_no_live_unit_is_named_while_the_penalty_still_falls():
    assert playground.fit(data="moons", model="network", activation="sign(z)").cause == "dead_units"


def test_a_long_step_and_a_heavy_penalty_are_mended_together():
    given = {"model": "network", "method": "adam", "eta": 2.2, "lam": 0.38}
    assert playground.fit(**given | playground.fit(**given).advice).train_accuracy > 0.9


@pytest.mark.parametrize("data", ["xor", "circles"])
def test_a_short_step_is_lengthened_and_not_hidden_by_more_steps(data):
    assert playground.fit(data=data, model="network", method="gd", eta=0.01).advice == {"eta": 0.5}


@pytest.mark.parametrize(
    "given",
    [
        {"data": "circles", "activation": "relu", "method": "gd", "eta": 10},
        {"data": "spirals", "hidden": 1},
        {"data": "spirals", "activation": "sigmoid", "hidden": (4, 4, 4, 4), "method": "gd"},
    ],
    ids=["dead units", "one unit", "vanishing gradients"],
)
def test_a_cure_is_offered_before_a_change_that_only_helps(given):
    advice = playground.fit(model="network", **given).advice
    assert playground.fit(model="network", **given | advice).cause == "fits"


def test_a_change_that_helps_the_test_rows_is_offered_before_a_cure_that_does_not():
    given = {"model": "network", "data": "moons", "hidden": 2}
    before = playground.fit(**given)
    advised, larger = playground.fit(**given | before.advice), playground.fit(**given | {"hidden": (8, 8)})
    assert larger.cause == "fits" and larger.test_accuracy <= before.test_accuracy < advised.test_accuracy
    assert 1 - advised.train_accuracy < (1 - before.train_accuracy) / 2


@pytest.mark.parametrize(
    "given", [{"noise": 0.6}, {"noise": 1, "balance": 0.05}, {"activation": "sigmoid", "hidden": (8, 8, 8)}]
)
def test_classes_that_overlap_are_not_blamed_on_the_network(given):
    result = playground.fit(model="network", **given)
    assert result.advice is None and result.cause != "vanishing_gradients"


@pytest.mark.parametrize("query", ["hidden=128,128", "hidden=1&activation=relu&chord=on"])
def test_what_is_suited_runs_on_a_shared_server(query, monkeypatch):
    monkeypatch.setenv(work.BUDGET_VARIABLE, "1")
    assert "network" in [panel.id for panel in page_scene(settings(f"model=network&hints=off&{query}")).stage]


def test_adam_does_not_outstay_the_network_that_it_was_chosen_for():
    visitor = Visitor("fit", {"fit": settings("model=network")})
    visitor.change({"eta": 0.01})
    assert visitor.settings.method == "adam"
    visitor.change({"penalty": "l1"})
    assert (visitor.settings.method, visitor.settings.eta) == ("gd", settings("model=network&penalty=l1").eta)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"hidden": (2,) * 9}, "1 to 8 layers"),
        ({"hidden": 257}, "256"),
        ({"hidden": (256,) * 8, "steps": 20_000}, "budget|numbers"),
        ({"method": "newton"}, "Newton"),
        ({"activation": "3"}, "formula in z"),
    ],
)
def test_what_cannot_run_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        playground.fit(model="network", **given)
