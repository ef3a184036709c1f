"""Each verdict is the right one, and what its sentence says is true of the run."""

import itertools

import numpy as np
import pytest

from playground.maths.descent.methods import METHODS
from playground.maths.descent.schedules import SCHEDULES
from playground.maths.descent.sentences import sentence
from playground.settings.examples import EXAMPLES, START
from playground.studies.measures import measure
from tests.support import descended, fitted, problem_for


@pytest.mark.parametrize(
    ("query", "status", "words"),
    [
        ("eta=2", "converged", "below 2/L = 4.29"),
        ("eta=9", "converged", "below 2/h = 12.2"),
        ("eta=2&tol=0", "converged", "below 2/L"),
        ("eta=1000&tol=0&schedule=backtracking", "converged", "global minimum"),
        ("eta=30&schedule=cosine", "converged", "the last ηₖ"),
        ("eta=2&schedule=silver", "converged", "global minimum"),
        ("tol=0.03", "converged", "only by the tolerance"),
        ("tol=0.3", "descending", "Stopped too soon"),
        ("tol=100", "descending", "2.3 above the minimum"),
        ("eta=1e-9", "descending", "far below 2/h"),
        ("eta=2&steps=1&tol=0", "descending", "steps ran out"),
        ("eta=30&steps=3", "descending", "too large to settle"),
        ("eta=0.05&schedule=cosine", "descending", "far below 2/h"),
        ("eta=2&schedule=silver&steps=4", "descending", "leaps on purpose"),
        ("eta=0.3&method=momentum&beta=0.999", "descending", "to and fro"),
        ("eta=1&method=adam&steps=30", "descending", "steps ran out"),
        ("eta=1e-9&batch=1", "descending", "steps ran out"),
        ("eta=0.3&batch=8&schedule=sqrt", "descending", "steps ran out"),
        ("start=zero&eta=2&batch=1&schedule=inverse", "descending", "each mini-batch pulls"),
        ("start=zero&data=xor&batch=8&eta=0.018&steps=1000", "descending", "Almost there"),
        ("schedule=exponential&decay=0.9&method=adam&eta=0.01", "descending", "the run has stopped"),
        ("start=zero&data=stretched&lam=0&loss=sum&eta=43&schedule=cosine", "oscillating", "above its start"),
        ("data=stretched&eta=0.03", "descending", "narrow valley"),
        ("rule=w=w%2Beta*g", "diverged", "up the slope"),
        ("rule=w=w-eta*sqrt(g)", "diverged", "gives no number"),
        ("eta=30&batch=8", "oscillating", "not below 2/h"),
        ("start=zero&lam=0.005&eta=50&schedule=cosine&steps=3", "oscillating", "above its start"),
        ("start=1e30,0,0&lam=0&eta=2", "descending", "changed the loss at all"),
        ("eta=3&batch=8", "oscillating", "mini-batch"),
        ("eta=13", "oscillating", "not below 2/h = 12.2"),
        ("eta=30&steps=1", "oscillating", "not below 2/h"),
        ("eta=99", "oscillating", "not below 2/h"),
        ("eta=1e9&lam=0", "oscillating", "not below 2/h"),
        ("eta=100&method=adam&steps=1", "oscillating", "too large"),
        ("eta=60&method=momentum&steps=1", "oscillating", "momentum"),
        ("eta=1&method=newton", "oscillating", "trusts the curvature"),
        ("eta=100.2", "diverged", "ηλ = 1.002 above 1"),
        ("eta=300&steps=1", "diverged", "ηλ = 3 above 1"),
        ("eta=1e9", "diverged", "ηλ = 1e7 above 1"),
        ("eta=1&method=newton&lam=0", "diverged", "no curvature"),
        ("data=separable&lam=0", "no_minimum", "can be separated"),
        ("data=separable&lam=0&eta=1e9", "no_minimum", "‖∇F‖ is only 0,"),
    ],
)
def test_verdicts_on_data(query, status, words):
    verdict = fitted(f"{START}&bias=penalised&{query}").verdict
    assert (verdict.status, words in sentence(verdict)) == (status, True), sentence(verdict)


@pytest.mark.parametrize(
    ("query", "status", "words"),
    [
        ("eta=0.5", "converged", "in 1 step:"),
        ("start=0,0", "converged", "already a minimum"),
        ("eta=0.9999", "descending", "steps ran out"),
        ("eta=1", "oscillating", "not below 2/h = 1,"),
        ("eta=1&steps=1", "oscillating", "not below 2/h = 1,"),
        ("eta=1.0001", "diverged", "ever higher"),
        ("eta=1e9", "diverged", "very first step"),
        ("eta=0.03&method=momentum&steps=30", "descending", "to and fro"),
        ("surface=saddle&start=1,0&eta=0.1", "saddle", "flat is not lowest"),
        ("surface=saddle&start=1,0&eta=0.1&tol=0", "saddle", "flat is not lowest"),
        ("surface=saddle&start=0,0", "saddle", "at the start"),
        ("surface=saddle&start=1,0&eta=1", "oscillating", "too large"),
        ("surface=saddle&start=1,0&eta=1.5&steps=3", "diverged", "ever higher"),
        ("surface=saddle&start=1,0.01&eta=0.1&steps=10", "no_minimum", "whatever η is"),
        ("surface=saddle&start=1,0.01&eta=1.5", "no_minimum", "whatever η is"),
        ("surface=saddle&start=1,0.5&method=newton&eta=1", "saddle", "Newton"),
        ("surface=saddle&start=1,0.5&method=newton&eta=0.1&steps=20", "descending", "any flat point"),
        ("surface=saddle&start=0.5,1&method=newton&eta=0.1&steps=20", "descending", "any flat point"),
        ("surface=himmelblau&method=newton&eta=1", "saddle", "Newton"),
        ("surface=monkey", "no_minimum", "without end"),
        ("surface=wells", "converged", "local minimum only"),
        ("surface=wells&start=-1,1", "converged", "none in view is lower"),
        ("surface=rosenbrock&tol=1", "descending", "Stopped too soon"),
        ("surface=ripples&eta=3", "oscillating", "nearest minimum"),
        ("surface=logistic&eta=1e9", "oscillating", "not below 2/h"),
        ("surface=logistic&eta=1&method=newton", "diverged", "no curvature"),
        ("formula=ln(x)%2By^2&start=1,1&eta=0.1", "diverged", "domain"),
        ("formula=x^2-y^2&start=1,0.01&eta=0.1&steps=10", "no_minimum", "without end"),
        ("schedule=silver&eta=0.5", "descending", "leaps on purpose"),
        ("jitter=1", "oscillating", "noise pushes"),
        ("surface=himmelblau&tol=100", "descending", "Stopped too soon"),
        ("formula=-exp(-x^2-y^2)&start=2.5,2.5", "descending", "plateau"),
        ("formula=sqrt(x^2%2By^2)&schedule=backtracking&eta=1&steps=40", "converged", "corner"),
        ("formula=|x-0.3y|%2B0.01|y|&start=1,2&schedule=backtracking&eta=1&steps=60", "descending", "Still descending"),
        ("formula=exp(x)%2By^2", "no_minimum", "never reaches"),
        ("formula=exp(x%2By)%2B(x-y)^2&method=newton&eta=1", "no_minimum", "never reaches"),
        ("formula=max(0,x)^2%2By^2&eta=0.1&steps=5", "descending", "steps ran out"),
        ("formula=x&start=1,1", "no_minimum", "without end"),
        ("formula=x^3-3x%2By^2&start=0,0&eta=0.1", "converged", "local minimum only"),
        ("formula=-exp(-(x-10)^2-y^2)&start=8,0&eta=0.1&steps=5", "descending", "steps ran out"),
    ],
)
def test_verdicts_on_surfaces(query, status, words):
    verdict = descended(query).verdict
    assert (verdict.status, words in sentence(verdict)) == (status, True), sentence(verdict)


@pytest.mark.parametrize("tol", [0, 1e-4])
def test_a_start_at_the_optimum_has_converged(tol):
    start = ",".join(map(str, problem_for("").optimum.weights))
    assert "already a minimum" in sentence(fitted(f"start={start}&tol={tol}&eta=2").verdict)


@pytest.mark.parametrize("method", ["gd", "momentum", "nesterov"])
def test_a_stable_step_on_a_bowl_is_never_called_too_large(method):
    for eta, beta, steps in itertools.product([1e-4, 0.01, 0.2, 0.6], [0.5, 0.9, 0.99], [1, 2, 3, 7, 20, 50, 150]):
        run = descended(f"method={method}&eta={eta}&beta={beta}&steps={steps}")
        swung_high = run.path.losses[-1] > run.path.losses[0] and "may yet fade" in sentence(run.verdict)
        assert swung_high or run.verdict.status in ("converged", "descending"), (
            eta,
            beta,
            steps,
            sentence(run.verdict),
        )


@pytest.mark.parametrize(("method", "schedule"), list(itertools.product(METHODS, SCHEDULES)))
def test_what_a_verdict_claims_holds(method, schedule):
    for eta, lam, steps in itertools.product([0.01, 1.5, 20, 500], [0, 0.01], [1, 3, 60]):
        run = fitted(f"{START}&n=60&method={method}&schedule={schedule}&eta={eta}&lam={lam}&steps={steps}")
        status, text, losses = run.verdict.status, sentence(run.verdict), run.path.losses
        assert (status == "converged") == (run.path.gradient_norms[-1] <= 1e-4), text
        assert status != "diverged" or losses[-1] > losses[0], text
        assert status != "oscillating" or (np.diff(losses) >= 0).any() or "2/h" in text or "earlier" in text, text
        assert status != "descending" or losses[-1] < losses.max() or "no step" in text, text
        if method == "gd" and schedule not in ("silver", "exact") and eta < 2 / run.problem.smoothness:
            assert status in ("converged", "descending"), text


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_gives_the_verdict_that_its_name_promises(name):
    assert fitted(EXAMPLES[name].query).verdict.status == EXAMPLES[name].status


def test_the_step_size_examples_are_about_the_step_size():
    assert "steps are short" in sentence(fitted(EXAMPLES["Tiny steps"].query).verdict)
    assert fitted(EXAMPLES["Rescued"].query + "&schedule=constant").verdict.status == "oscillating"


def scores_of(query):
    run = fitted(query)
    return measure(run.problem, run.path.weights)


def test_a_kernel_fits_the_circles_that_a_line_cannot():
    query = EXAMPLES["Curved"].query
    assert scores_of(query).test[-1] > 0.95
    assert scores_of(f"{query}&model=linear").test[-1] < 0.7


def test_the_overfit_kernel_memorises_and_does_worse_than_a_smooth_one():
    query = EXAMPLES["Overfit"].query
    overfit, smooth = scores_of(query), scores_of(f"{query}&gamma=1&lam=0.01&eta=1")
    assert overfit.training[-1] >= 0.98
    assert overfit.test[-1] < min(0.8, smooth.test[-1] - 0.07)
    assert overfit.test_loss[-1] > 1.3 * overfit.test_loss.min()
