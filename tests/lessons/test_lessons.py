"""Every outcome that a lesson's right answer or explanation asserts, over the range of its controls."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import norm

from playground.common.wording import number, percent
from playground.lessons import (
    all_lessons,
    explanation,
    lesson_scene,
    lesson_settings,
    screen_of,
    settled,
    three_learners,
)
from playground.lessons import lesson_04_generative as generative
from playground.lessons import lesson_10_kernels as kernels
from playground.lessons.declaration import fit_of, problem_of
from playground.settings.links import query_of, read_query, write_query
from playground.settings.table import TABLE, value_of
from playground.studies.compare import race_on_data
from playground.studies.inputs.sources import load_dataset
from playground.studies.single import run_surface
from tests.support import SCREENS, settings, texts_in

LINES = ["-1.5,1,1.5,-0.5", "0,2,0,-2", "0,-2,0,2", "3,3,4,2.5"]
BY_HAND = [f"ends={ends}&steepness={steepness}" for ends in LINES for steepness in (0.25, 1, 8, 100)]


def screen(lesson, part=1, query=""):
    """The settings that the figure sees, and the explanation."""
    s = settings(f"lesson={lesson}&screen={part}&{query}", "lessons")
    return settled(s), explanation(s)


def revealed(lesson, part=1):
    return screen(lesson, part, all_lessons()[lesson].screens[part - 1].reveal)


def answer(lesson, part=1):
    declared = all_lessons()[lesson].screens[part - 1]
    return declared.options[declared.answer]


def stops(key):
    return TABLE[key].kind.stops


def margins(s):
    dataset = load_dataset(s)
    return dataset.signed * (s.start[0] + dataset.x @ s.start[1:])


@pytest.mark.parametrize(("lesson", "part"), SCREENS)
def test_a_screen_has_few_controls_and_a_link_that_opens_it_again(lesson, part):
    s = settings(f"lesson={lesson}&screen={part}", "lessons")
    assert 1 <= len(screen_of(s).controls) <= 3
    assert lesson_settings(read_query(write_query(s), "lessons")[0]) == (s, [])


@pytest.mark.parametrize(("lesson", "part"), SCREENS)
def test_a_screen_opens_in_the_playground_as_the_same_run(lesson, part):
    s = replace(screen(lesson, part)[0], lesson=0)
    given, problems = read_query(write_query(s), s.page)
    assert problems == []
    assert {key: value_of(s, key) for key in given} == given


def test_a_link_cannot_change_what_a_lesson_fixes():
    s, problems = lesson_settings(read_query(query_of("?lesson=7&screen=5&eta=3&data=xor"), "lessons")[0])
    assert (s.screen, s.eta, s.data) == (1, 3, "blobs")
    assert problems == ["Lesson 7 has no screen 5.", "This lesson sets data itself."]
    assert "no lesson 99" in lesson_settings({"lesson": 99})[1][0]


@pytest.mark.parametrize("query", BY_HAND)
def test_doubling_makes_a_wrong_point_less_likely_and_keeps_the_boundary(query):
    assert answer(1) == "Its label gets less likely"
    s, text = screen(1, 1, query)
    worst = margins(s).min()
    assert expit(worst) < expit(worst / 2) < 0.5
    assert f"margin {number(worst)}," in text
    assert f"**{number(expit(worst), 2)}**. With weights half as large it had {number(expit(worst / 2), 2)}," in text
    np.testing.assert_allclose(s.start[0] + np.reshape(s.ends, (2, 2)) @ s.start[1:], 0, atol=1e-10)
    assert np.hypot(*s.start[1:]) == pytest.approx(s.steepness)


@pytest.mark.parametrize("query", BY_HAND)
def test_both_forms_of_the_loss_agree_and_descent_beats_any_line(query):
    assert (answer(2), answer(2, 2)) == ("One point given 0.01", "Yes, unless my gradient is exactly 0")
    s, text = screen(2, 1, query)
    loss = number(np.logaddexp(0, -margins(s)).sum(), 5)
    assert f"**{loss}**" in text
    assert f"−Σ [t ln p + (1 − t) ln(1 − p)] gives {loss} too" in text
    assert "4.6, against 10 × −ln 0.9 = 1.05" in text
    assert "multiply to 0;" not in text
    s, text = screen(2, 2, query)
    losses = fit_of(s).path.losses
    assert (np.diff(losses) < 0).all()
    assert f"You reached {loss};" in text
    assert f"**{number(losses[-1], 5)}**" in text


def test_a_narrower_prior_pulls_the_estimate_towards_zero():
    assert answer(3) == "Towards 0"
    lengths = []
    for sigma in (0.01, *stops("sigma"), 100):
        s, text = screen(3, 1, f"sigma={sigma}")
        dataset, peak = load_dataset(s), problem_of(s).optimum.weights

        def log_posterior(w, dataset=dataset, sigma=sigma):
            return np.log(expit(dataset.signed * (dataset.x @ w))).sum() + norm.logpdf(w, scale=sigma).sum()

        assert all(log_posterior(peak + nudge) < log_posterior(peak) for nudge in 1e-4 * np.r_[np.eye(2), -np.eye(2)])
        lengths.append(np.linalg.norm(peak))
        assert f"**{number(lengths[-1])}**" in text
    assert (np.diff(lengths) > 0).all()
    assert lengths[0] < 0.01
    assert peak == pytest.approx(s.start, rel=0.01)


@pytest.mark.parametrize("shared", ["on", "off"])
def test_correlation_hurts_naive_bayes_and_not_logistic_regression(shared):
    assert answer(4) == "Naive Bayes"
    errors = []
    for correlation in stops("correlation"):
        s, text = screen(4, 1, f"correlation={correlation}&shared={shared}")
        bayes, _, by_step = generative.train(s)
        errors.append([by_step[0][-1], by_step[2][-1]])
        assert f"naive Bayes gets **{percent(errors[-1][0])}**" in text
        test = three_learners.held_out(correlation)
        columns = np.column_stack([np.ones(len(test.y)), test.x, bayes.scores(test.x)])
        assert (np.linalg.matrix_rank(columns, tol=1e-7) == 3) == ("log-odds linear" in text) == (shared == "on")
        best = test.x[:, 0] - correlation * test.x[:, 1]
        assert three_learners.error(best, test) == pytest.approx(norm.cdf(-1.2), abs=0.01)
    bayes, logistic = np.transpose(errors)
    assert np.ptp(logistic) < 0.015
    assert bayes[-1] > 2 * bayes[0]


@pytest.mark.parametrize("shared", [True, False])
def test_more_data_helps_naive_bayes_only_while_its_assumption_holds(shared):
    assert answer(4, 2) == "No, it levels off higher"
    bayes, _, logistic = three_learners.learning_curves(0.0, shared)
    assert bayes[-1] == pytest.approx(logistic[-1], abs=0.005)
    bayes, _, logistic = three_learners.learning_curves(0.9, shared)
    assert bayes[-1] > logistic[-1] + 0.15
    assert bayes[-1] == pytest.approx(bayes[-2], abs=0.02)
    assert f"**{percent(bayes[-1])}**" in screen(4, 2, f"correlation=0.9&shared={shared}")[1]


@pytest.mark.parametrize("degrees", [0, 20, 44, 46, 90, 134, 136])
def test_only_segments_steeper_than_45_degrees_break_the_saddles_chord(degrees):
    assert answer(5) == "One along the y axis"
    across, up = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    _, text = screen(5, 1, f"ends=0.3,-1,{0.3 + 2 * across},{2 * up - 1}")
    assert "the bowl is 1 below" in text
    assert f"**{number(abs(up**2 - across**2))} {'above' if 45 < degrees < 135 else 'below'}**" in text


def test_a_zero_gradient_is_the_lowest_point_only_on_the_bowl():
    assert answer(5, 2) == "Only the bowl"
    s, _ = screen(5, 2)
    assert [run_surface(s, name).verdict.status for name in ("bowl", "saddle")] == ["converged", "saddle"]
    for eta in (0.0001, 0.05, 0.7):
        s, text = screen(5, 2, f"start=-2,0.01&eta={eta}")
        run = run_surface(s, "saddle")
        factor = float(re.search(r"1 \+ 2η = ([\d.]+)", text)[1])
        np.testing.assert_allclose(run.path.weights[1:, 1] / run.path.weights[:-1, 1], factor)
        assert run.verdict.status == "no_minimum"


def test_the_real_fall_is_between_the_guarantee_and_taylors_promise():
    assert answer(6) == "It falls short, then turns into a rise"
    shares = []
    for eta in stops("eta"):
        s, text = screen(6, 1, f"eta={eta}")
        run = fit_of(s)
        promise, real = eta * run.path.gradient_norms[0] ** 2, run.path.losses[0] - run.path.losses[1]
        shares.append(real / promise)
        assert 1 - eta * run.problem.smoothness / 2 <= shares[-1] < 1
        assert f"{'falls' if real > 0 else 'rises'} by **{number(abs(real))}**" in text
        assert ("guarantees nothing" in text) == (eta > 2 / run.problem.smoothness)
    assert (np.diff(shares) < 0).all()
    assert shares[0] > 0.999
    assert shares[-1] < 0


def test_the_thresholds_divide_the_step_sizes_as_told():
    assert answer(7) == "Converge anyway"
    s, text = screen(7)
    safe, edge = problem_of(s).guaranteed_eta, problem_of(s).stable_eta
    assert s.eta > safe
    assert "**converges**" in text
    for eta in stops("eta"):
        s, text = screen(7, 1, f"eta={eta}")
        assert eta > safe or (np.diff(fit_of(s).path.losses) < 0).all()
        assert ("**oscillates**" in text) == (edge < eta < 1 / s.lam)
        assert ("**diverges**" in text) == (eta >= 1 / s.lam)
    statuses = [fit_of(screen(7, 1, f"eta={eta}")[0]).verdict.status for eta in (0.01, 2, 20, 200)]
    assert statuses == ["descending", "converged", "oscillating", "diverged"]


def test_standardising_needs_less_than_a_tenth_of_the_steps():
    assert answer(7, 2) == "Less than a tenth"
    raw, scaled = (fit_of(screen(7, 2, f"scale={scale}")[0]) for scale in ("off", "on"))
    assert raw.verdict.status == scaled.verdict.status == "converged"
    assert scaled.path.steps < raw.path.steps / 10
    wide, narrow = raw.problem.split.dataset.x.std(axis=0)
    assert wide / narrow == pytest.approx(10, rel=0.2)
    assert "has not converged after 10 steps" in screen(7, 2, "steps=10")[1]


def race(part, query=""):
    s, text = screen(8, part, query)
    return *race_on_data(s, load_dataset(s)), text


def test_a_shrinking_step_rescues_a_large_one_and_slows_a_good_one():
    assert (answer(8), answer(8, 2)) == ("Bounce, then converge", "A, the constant step")
    constant, shrinking, _ = race(1)
    assert (constant.verdict.status, shrinking.verdict.status) == ("oscillating", "converged")
    assert (np.diff(shrinking.path.losses) > 0).any()
    constant, shrinking, _ = race(2)
    assert constant.optimiser.eta * constant.problem.smoothness == pytest.approx(1, rel=0.1)
    assert constant.verdict.status == shrinking.verdict.status == "converged"
    assert constant.path.steps < shrinking.path.steps / 5


@pytest.mark.parametrize("eta", [0.1, 10, 15, 50, 100, 200, 1000])
def test_the_shrinking_step_passes_the_edge_when_told(eta):
    constant, shrinking, text = race(1, f"eta={eta}&steps=500")
    step, edge = int(re.search(r"from step ([\d,]+)", text)[1].replace(",", "")), constant.problem.stable_eta
    assert eta / np.sqrt(step) < edge
    assert step == 1 or eta / np.sqrt(step - 1) >= edge
    assert text.count("**blows up**") == [constant.verdict.status, shrinking.verdict.status].count("diverged")
    assert eta > 1 / constant.problem.loss.lam or shrinking.verdict.status != "diverged"


def test_separable_weights_grow_like_ln_k_while_the_boundary_settles():
    assert answer(9) == "Grow for ever"
    s, text = screen(9, 1, "steps=8000")
    run = fit_of(s)
    lengths = np.linalg.norm(run.path.weights, axis=1)
    assert (run.verdict.status, run.path.steps) == ("no_minimum", 8000)
    assert (np.diff(lengths) > 0).all()
    gains = np.diff(lengths[[1000, 2000, 4000, 8000]])
    assert gains == pytest.approx(gains.mean(), rel=0.1)
    assert float(re.search(r"\*\*([\d.]+)°", text)[1]) < 1


@pytest.mark.parametrize("lam", stops("lam")[1::3])
def test_any_penalty_brings_the_minimum_back(lam):
    s, text = screen(9, 1, f"lam={lam}&steps=300")
    run = fit_of(s)
    assert run.verdict.status in ("converged", "descending")
    assert f"a minimum is back, at ‖w‖ = {number(np.linalg.norm(run.problem.optimum.weights))}." in text


def test_gamma_runs_from_underfit_to_memorising():
    assert answer(10) == "Training reaches 100%, test lags far behind"
    queries = ["model=linear", *(f"model=kernel&gamma={gamma}" for gamma in (0.01, 1, 100))]
    line, wide, right, narrow = (kernels.accuracies(screen(10, 1, query)[0]) for query in queries)
    assert max(*line, *wide) < 0.7
    assert min(right) > 0.9
    assert narrow[0] == 1 > right[0]
    assert line[1] < narrow[1] < right[1] - 0.2
    assert kernels.accuracies(revealed(10)[0]) == narrow
    assert screen(10, 1, "model=poly")[1].startswith("Your polynomial model gets")
    flattened = fit_of(screen(10, 1, "model=kernel&lam=100")[0])
    assert np.abs(flattened.problem.objective.scores(flattened.path.weights[-1:])).max() < 0.01


def test_rounding_breaks_the_textbook_loss_and_either_remedy_works():
    assert answer(10, 2) == "Rounding in ln(1 − p)"
    texts = {start: screen(10, 2, f"start={start}")[1] for start in ("positive", "random")}
    accuracies = {start: list(map(float, re.findall(r"\*\*([\d.]+)%", text))) for start, text in texts.items()}
    assert "no number at all" in texts["positive"]
    assert "harmless" in texts["random"]
    assert accuracies["positive"][0] == 50
    assert min(accuracies["positive"][1], *accuracies["random"]) > 98
    runs = [screen(10, 2, f"start={start}")[0] for start in texts]
    positive, centred = (kernels.build_start(s).weights(problem_of(s)) for s in runs)
    np.testing.assert_allclose(positive - 0.5, centred)


@pytest.mark.parametrize(("gamma", "start"), list(itertools.product((0.05, 2, 100), ("positive", "zero"))))
def test_the_textbook_loss_is_blamed_only_where_p_rounds_to_one(gamma, start):
    s, text = screen(10, 2, f"gamma={gamma}&start={start}")
    problem = problem_of(s)
    rounds = (expit(problem.objective.phi @ kernels.build_start(s).weights(problem)) == 1).any()
    assert ("p rounds to 1" in text) == rounds


@pytest.mark.parametrize(("lesson", "part"), [(2, 2), (5, 2), (101, 2), (104, 1)])
def test_no_mark_shows_where_a_run_that_is_asked_about_will_end(lesson, part):
    stage = lesson_scene(settings(f"lesson={lesson}&screen={part}", "lessons")).stage
    assert not {"optimum", "minimum"} & set(texts_in(stage))


def test_the_uphill_step_rises_by_a_quarter_of_its_picture():
    s = settings("lesson=6&eta=7", "lessons")
    assert s.eta == revealed(6)[0].eta
    scene, losses = lesson_scene(s), fit_of(s).path.losses
    assert scene.readouts[1].values.values == pytest.approx([losses[0] - losses[1]])
    assert (losses[1] - losses[0]) / scene.stage[1].frame.y.span[1] > 0.25


def test_the_three_solvers_look_alike_until_the_run_plays():
    accuracies = [each.values.values for each in lesson_scene(settings("lesson=10&screen=2", "lessons")).readouts]
    assert [each[0] for each in accuracies] == [0.5] * 3
    assert accuracies[1][-1] == 0.5 and accuracies[2][-1] > 0.98


def test_a_step_on_the_curve_lands_past_the_minimum_but_lower():
    assert answer(101) == "Past the minimum, but lower"
    s, text = revealed(101)
    path = run_surface(s, s.surface).path
    assert path.weights[1, 0] < 0 < path.weights[0, 0] and path.losses[1] < path.losses[0]
    assert "x = **−1.6**" in text
    for eta in (0.01, 0.49, 0.51, 0.99, 1.01):
        s, _ = screen(101, 1, f"eta={eta}")
        x = run_surface(s, s.surface).path.weights[:3, 0]
        np.testing.assert_allclose(x[1:] / x[:-1], 1 - 2 * eta)


def test_the_best_lines_residuals_average_zero_and_differ():
    assert answer(101, 2) == "They average 0"
    s, text = screen(101, 2)
    run, dataset = fit_of(s), load_dataset(s)
    b, w = run.path.weights[-1]
    residuals = dataset.y - b - w * dataset.x[:, 0]
    assert [w, b] == pytest.approx(np.polyfit(dataset.x[:, 0], dataset.y, 1), abs=1e-3)
    assert run.path.losses[-1] == pytest.approx((residuals**2).mean() / 2)
    assert abs(residuals.mean()) < 1e-3 and np.ptp(np.abs(residuals)) > 0.3
    assert f"**{number(residuals.mean(), 2)}**" in text
    assert "has not reached" in screen(101, 2, "eta=0.0001")[1] and "has not reached" not in text


def test_some_momentum_halves_the_steps_and_too_much_swings():
    assert (answer(102), answer(102, 2)) == ("Less than half as many", "Swing to and fro, and take longer")
    screens = [screen(102), revealed(102), revealed(102, 2)]
    plain, good, heavy = runs = [run_surface(s, s.surface) for s, _ in screens]
    assert [run.verdict.status for run in runs] == ["converged"] * 3
    assert 2 * good.path.steps < plain.path.steps < heavy.path.steps
    assert screen(102, 2)[0].beta == screens[1][0].beta
    assert all(f"**{run.path.steps} steps**" in text for run, (_, text) in zip(runs, screens, strict=True))
    assert np.diff(plain.path.weights[:10, 1] > 0).all(), "plain descent bounces between the walls"
    assert np.diff(heavy.path.weights[:, 0] > 0).sum() > 20


def late_gaps(s):
    run = fit_of(s)
    return run.path.losses[-100:] - run.problem.lowest


def test_a_small_batch_gets_close_and_then_jitters():
    assert answer(103) == "Gets close, then jitters for ever"
    s, text = revealed(103)
    gaps, longer = late_gaps(s), late_gaps(replace(s, steps=3000))
    assert late_gaps(screen(103)[0]).max() < 1e-9
    assert 0.01 < gaps.mean() < fit_of(s).path.losses[0] / 20
    assert longer.mean() == pytest.approx(gaps.mean(), rel=0.6)
    assert f"**{number(gaps.mean(), 2)}**" in text
    assert all(
        late_gaps(screen(103, 1, query)[0]).mean() < gaps.mean() / 3 for query in ("batch=32", "batch=4&eta=0.1")
    )


def test_a_shrinking_step_calms_the_noise_unless_it_shrinks_too_fast():
    assert answer(103, 2) == "Much closer to its minimum"
    constant, calm, stalled = (
        late_gaps(s).mean() for s, _ in (screen(103, 2), revealed(103, 2), screen(103, 2, "schedule=inverse"))
    )
    assert 20 * calm < min(constant, stalled)


def test_l1_puts_the_weaker_weight_exactly_on_zero():
    assert answer(104) == "Exactly on 0"
    (l2, l1), dataset = [fit_of(s).path for s, _ in (screen(104), revealed(104))], load_dataset(screen(104)[0])
    assert abs(l2.weights[-1, 0]) > abs(l2.weights[-1, 1]) > 0.1
    assert l1.weights[-1, 1] == 0 != l1.weights[-1, 0]
    for path, power in ((l2, 2), (l1, 1)):
        w = path.weights[0]
        shown = np.logaddexp(0, -dataset.signed * (dataset.x @ w)).mean() + 0.25 * (np.abs(w) ** power).sum()
        assert path.losses[0] == pytest.approx(shown)


def test_a_stronger_l1_drops_some_features_and_shrinks_the_rest():
    assert answer(104, 2) == "Some become 0, and the rest shrink"
    weak, strong, l2 = (
        fit_of(s).path.weights[-1] for s, _ in (screen(104, 2), revealed(104, 2), screen(104, 2, "lam=0.1&penalty=l2"))
    )
    assert weak.all() and l2.all() and np.count_nonzero(strong) == 2
    assert (np.abs(strong) < np.abs(weak)).all()
    assert "**2 of the 4** measurements: petal length (cm), petal width (cm)." in revealed(104, 2)[1]


def test_all_four_bars_of_the_sparsity_lesson_are_in_view():
    [panel] = lesson_scene(settings("lesson=104&screen=2", "lessons")).stage
    for axis, values in ((panel.frame.x, panel.layers[0].x.values[-1]), (panel.frame.y, panel.layers[0].y.values)):
        assert axis.span[0] < values.min() < values.max() < axis.span[1]
