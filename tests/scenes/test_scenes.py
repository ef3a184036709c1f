"""What the scenes show is what the engine computed."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.special import expit

from playground.calls.pages import page_scene
from playground.lessons import lesson_scene
from playground.maths.surfaces.basins import ESCAPED, start_everywhere
from playground.scenes.layers import Field, Graph, Heatmap, Thresholds, Trail
from playground.scenes.palette import PALETTE
from playground.scenes.panels.contours import LEVELS, contour_of
from playground.scenes.panels.curves import curve_panel
from playground.scenes.panels.loss_contour import share_of
from playground.scenes.tools import Pick
from playground.scenes.tracks import by_step
from playground.scenes.wire import encode
from playground.settings.examples import EXAMPLES, START
from playground.studies.inputs.sources import load_dataset
from playground.studies.measures import drawn_rows, measure
from playground.studies.slices import slice_for
from playground.studies.sweep import lambda_sweep
from tests.support import (
    SCREENS,
    descended,
    drawn,
    fitted,
    header_of,
    problem_for,
    scene_of_run,
    settings,
    texts_in,
    walk,
)

MOONS = "data=moons&model=kernel&scale=on"
ONE_FEATURE = drawn([[1, 0], [2, 0], [3, 1], [4, 0], [5, 1], [6, 3]])
PAGES = [
    *(("fit", query) for query in ("", MOONS, ONE_FEATURE, f"{ONE_FEATURE}&bias=none", "data=drawn", "eta=1e9")),
    ("surfaces", ""),
    ("surfaces", "surface=himmelblau&versus=logistic&look=3d&chord=on&hessian=on&everywhere=on&steps=20"),
    *(("compare", f"{query}&steps=20") for query in ("", "on=surface", "compare=map", "compare=sweep")),
    *(("compare", f"compare={mode}&on=surface&surface=saddle&steps=20") for mode in ("map", "beta")),
    ("compare", "compare=beta&steps=20"),
    *(("lessons", f"lesson={lesson}&screen={part}") for lesson, part in SCREENS),
]


def scene_for(query, page="fit"):
    return (lesson_scene if page == "lessons" else page_scene)(settings(query, page))


def only(kind, inside):
    [found] = [part for part in walk(inside) if isinstance(part, kind)]
    return found


@pytest.mark.parametrize(("page", "query"), PAGES)
def test_every_scene_can_be_sent_and_every_colour_exists(page, query):
    scene = scene_for(query, page)
    assert header_of(encode(scene))
    assert {text[1:] for text in texts_in(scene) if text.startswith("@")} <= set(PALETTE)
    assert len({panel.id for panel in scene.stage}) == len(scene.stage)


@pytest.mark.parametrize("query", [MOONS, f"{MOONS}&form=columns&eta=0.01&start=random", f"{MOONS}&lam=0"])
def test_a_kernels_plane_holds_both_ends(query):
    run = fitted(query)
    plane, objective = slice_for(run.problem, [run.path]), run.problem.objective
    ends = np.array([run.path.weights[0], run.problem.optimum.weights if run.problem.optimum else run.path.weights[-1]])
    np.testing.assert_allclose(plane.axes @ plane.axes.T, np.eye(2), atol=1e-10)
    np.testing.assert_allclose(plane.heights(objective, plane.coordinates(ends)), objective.value(ends))
    rest = run.path.weights - ends[0]
    rest -= np.outer(rest @ plane.axes[0], plane.axes[0])
    assert np.linalg.norm(rest @ plane.axes[1]) > 0.99 * np.linalg.norm(rest, 2)


@pytest.mark.parametrize(("query", "large"), [(f"{MOONS}&eta=3", False), (f"{MOONS}&eta=60", True), (START, False)])
def test_the_gap_is_the_largest_error_of_a_height_under_the_path(query, large):
    run = fitted(query)
    plane, losses = slice_for(run.problem, [run.path]), run.path.losses
    under = run.problem.objective.value(plane.origin + plane.coordinates(run.path.weights) @ plane.axes)
    gap = np.abs(losses - under).max() / (losses[0] - run.problem.optimum.loss)
    assert plane.gap(run.problem, run.path) == pytest.approx(gap)
    caption = scene_of_run(run).stage[0].caption
    assert ("not these contours" in caption) == (gap > 0.25) == large
    assert share_of(gap) in caption


@pytest.mark.parametrize(("gap", "words"), [(0, "at most 1%"), (0.142, "at most 15%"), (np.inf, "over 100%")])
def test_a_gap_is_never_understated(gap, words):
    assert share_of(gap) == words


@pytest.mark.parametrize(
    "query", ["bias=none", "bias=none&data=stretched&scale=on", ONE_FEATURE, f"{ONE_FEATURE}&scale=on"]
)
def test_on_an_exact_contour_steps_cross_the_levels_at_right_angles(query):
    run = fitted(f"{query}&start=random&eta=0.1")
    plane, panel = slice_for(run.problem, [run.path]), scene_of_run(run).stage[0]
    here, there = only(Trail, panel).points.values[:2]
    on_screen = np.array([1, panel.frame.aspect])
    nudges = 1e-6 * np.eye(2) / on_screen
    slope = plane.heights(run.problem.objective, here + nudges) - plane.heights(run.problem.objective, here - nudges)
    step = (there - here) * on_screen
    np.testing.assert_allclose(step / np.linalg.norm(step), -slope / np.linalg.norm(slope), atol=1e-6)
    assert panel.caption.startswith("Exact")


@pytest.mark.parametrize("query", ["", "data=iris", "data=iris&bias=none", f"{ONE_FEATURE}&scale=on"])
def test_a_click_on_the_contour_starts_the_run_there(query):
    pick, place = only(Pick, scene_for(query).stage[0]), np.array([0.7, -1.2])
    start = ",".join(map(str, pick.origin + place @ pick.axes))
    np.testing.assert_allclose(only(Trail, scene_for(f"{query}&start={start}").stage[0]).points.values[0], place)


@pytest.mark.parametrize(
    "query",
    [
        MOONS,
        f"{MOONS}&eta=60",
        f"{MOONS}&bias=none&kernel=laplace",
        f"{MOONS}&form=columns&eta=0.01",
        "model=poly&data=moons&degree=3&scale=on",
    ],
)
def test_a_start_picked_among_many_weights_stays_where_it_was_put(query):
    """Twice over, and with the digits that the link keeps."""
    panel = scene_for(query).stage[0]
    for place in np.array([[0.7, -0.9], [-0.2, 0.4], [0.5, 0]]):
        pick = only(Pick, panel)
        start = ",".join(f"{value:.{pick.digits}g}" for value in pick.origin + place @ pick.axes)
        panel = scene_for(f"{query}&start={start}").stage[0]
        np.testing.assert_allclose(only(Trail, panel).points.values[0], place, atol=2e-3)
        assert panel.caption.startswith("A plane through zero, the start and the optimum")


def test_a_start_too_long_for_a_link_is_not_offered():
    assert [len(scene_for(f"model=kernel&test=0&steps=1&n={n}").stage[0].tools) for n in (300, 301)] == [1, 0]


def test_the_loss_axis_starts_at_zero_and_is_the_same_for_every_calm_eta():
    slow, fast = (scene_for(f"eta={eta}").curves[0].frame.y.span for eta in (0.001, 1))
    assert slow == fast
    assert slow[0] < 0 < np.log(2) < slow[1]


def test_a_runaway_path_does_not_change_the_frame():
    calm, wild = (scene_for(f"{MOONS}&eta={eta}").stage[0].frame.x.span for eta in (1, 500))
    assert wild == pytest.approx(calm)


def as_sent(track):
    """A track's values after the trip to the browser."""
    unit = np.ptp(track.values) / 65_534
    return np.rint(track.values / unit) * unit if track.coarse else track.values.astype(np.float32)


@pytest.mark.parametrize(
    "query",
    [
        "data=iris&positive=virginica",
        f"{MOONS}&eta=3",
        f"{MOONS}&eta=30",
        f"{MOONS}&eta=80",
        f"{MOONS}&gamma=10&start=random&method=adam&eta=0.1",
        f"{MOONS}&form=columns&start=positive&eta=0.05",
        f"{MOONS}&kernel=laplace&method=momentum&eta=3&lam=0.0001",
        f"{MOONS}&kernel=poly&eta=0.3",
        f"{MOONS}&kernel=poly&eta=10",
        f"{MOONS}&batch=16&eta=1",
        EXAMPLES["Overfit"].query + "&steps=300",
    ],
)
def test_drawn_probabilities_are_within_0_004_at_every_step(query):
    run = fitted(query)
    panel = scene_of_run(run).stage[1]
    field = only(Field, panel.layers)
    scores = as_sent(field.scores.coefficients) @ as_sent(field.scores.basis)
    side = round(scores.shape[1] ** 0.5)
    grid = np.meshgrid(np.linspace(*field.view[:2], side), np.linspace(*field.view[2:], side))
    exact = run.problem.model.scores(run.path.weights, run.problem.split.units.scaled(np.reshape(grid, (2, -1)).T))[
        :, 0
    ]
    assert np.abs(expit(scores) - expit(exact)).max() <= 0.004
    assert "out by" not in panel.caption


def test_the_caption_owns_up_where_the_rank_runs_out():
    assert "out by" in scene_for(f"{MOONS}&gamma=30&batch=1&eta=30&lam=0.001").stage[1].caption


@pytest.mark.parametrize("query", [f"{START}&flip=0.1", f"{MOONS}&flip=0.1", f"{START}&n=2500&loss=sum&eta=0.001"])
def test_mistakes_accuracies_and_test_losses_are_those_of_each_step(query):
    run = fitted(f"{query}&steps=15")
    split, scores = run.problem.split, measure(run.problem, run.path.weights)
    f = run.problem.model.scores(run.path.weights, split.units.scaled(split.dataset.x))[:, 0]
    wrong, rows = (f > 0) != (split.dataset.y > 0), drawn_rows(len(split.held_out))
    assert (np.unpackbits(scores.mistakes, axis=1)[:, : len(rows)] == wrong[:, rows]).all()
    np.testing.assert_allclose(scores.training, 1 - wrong[:, ~split.held_out].mean(axis=1))
    np.testing.assert_allclose(scores.test, 1 - wrong[:, split.held_out].mean(axis=1))
    scale = (~split.held_out).sum() if "loss=sum" in query else 1
    test_losses = np.logaddexp(0, -f * split.dataset.signed)[:, split.held_out]
    np.testing.assert_allclose(scores.test_loss, scale * test_losses.mean(axis=1))
    assert ("A sample of 2,000" in scene_of_run(run).stage[1].caption) == (len(split.held_out) > 2000)


@pytest.mark.parametrize(("name", "ends"), [("bowl", {0}), ("himmelblau", {0, 1, 2, 3}), ("saddle", {ESCAPED})])
def test_starting_everywhere_colours_each_basin(name, ends):
    run = descended(f"surface={name}")
    basins = start_everywhere(run.problem, run.optimiser)
    assert set(basins.ends.ravel()) == ends
    assert len(basins.swarm) == 400


@pytest.mark.parametrize(
    ("runs", "trails"),
    [("eta:1;eta:2,method:adam", [2]), ("eta:1;lam:0.1;eta:2;model:kernel", [2, 1, 1]), ("gamma:1;gamma:2", [2])],
)
def test_runs_share_a_contour_exactly_when_they_share_an_objective(runs, trails):
    *others, boundaries = scene_for(f"runs={runs}&steps=20", "compare").stage
    contours = [panel for panel in others if panel.id != "Loss"]
    assert [sum(isinstance(layer, Trail) for layer in panel.layers) for panel in contours] == trails
    assert sum(isinstance(layer, Field) for layer in boundaries.layers) == sum(trails)


@pytest.mark.parametrize("query", [START, "data=iris&lam=0.01", f"{MOONS}&lam=0.01", "on=surface"])
def test_the_opening_race_is_too_small_right_too_large_and_rescued(query):
    small, right, large, rescued = scene_for(query, "compare").lines
    assert (small.status, right.status) == ("descending", "converged")
    assert large.status in ("oscillating", "diverged")
    assert rescued.status in ("converged", "descending")
    assert (small.detail, right.detail.isdigit()) == ("not reached", True)


def test_each_column_of_the_map_is_the_run_at_that_step_size():
    etas, losses = (readout.values.values for readout in scene_for("compare=map&steps=30", "compare").readouts)
    assert len(set(etas)) == 64
    for dial in (0, 20, 40):
        np.testing.assert_allclose(losses[dial], fitted(f"eta={etas[dial]}&steps=30&tol=0").path.losses)


def contrast(one, other):
    """WCAG's ratio for two colours written #rrggbb."""
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in (one, other)]) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    dark, light = sorted(linear @ [0.2126, 0.7152, 0.0722] + 0.05)
    return light / dark


@pytest.mark.parametrize("theme", [0, 1], ids=["light", "dark"])
def test_the_maps_marks_stand_at_the_thresholds_and_show_on_any_cell(theme):
    # Two points at ±2 with no bias: F = ln(1 + exp(−2w)) + λw², and this λ puts the minimum at σ(2w) = 3/4.
    lam = 0.5 / np.log(3)
    smoothness, sharpness = 4 / 4 + 2 * lam, 4 * 3 / 16 + 2 * lam
    query = f"compare=map&steps=30&bias=none&lam={lam}&{drawn([[-2, 0], [2, 1]])}"
    panel = scene_for(query, "compare").stage[0]
    marks = [at for at, _ in only(Thresholds, panel).marks]
    assert sorted(marks) == pytest.approx([1 / smoothness, 2 / smoothness, 2 / sharpness])
    for _, cell in only(Heatmap, panel).colours:
        assert max(contrast(PALETTE[line][theme], PALETTE[cell[1:]][theme]) for line in ("ink", "paper")) >= 3


def test_the_sweep_runs_through_the_optima_from_underfit_to_overfit():
    query = f"{MOONS}&n=80&flip=0.15&test=0.5&gamma=3"
    s = settings(f"compare=sweep&{query}", "compare")
    sweep = lambda_sweep(s, load_dataset(s))
    for index in (0, 12, 28):
        np.testing.assert_allclose(
            sweep.weights[index], problem_for(f"{query}&lam={sweep.lams[index]}").optimum.weights
        )
    assert (np.diff(np.linalg.norm(sweep.weights, axis=1)) > 0).all()
    judgements = dict.fromkeys(line.text.partition(":")[0] for line in page_scene(s).lines)
    assert [text.split()[0] for text in judgements] == ["Underfit", "About", "Cross-validation", "Overfit"]


@pytest.mark.parametrize(
    ("page", "query", "shown", "absent"),
    [
        ("fit", "eta=0.25&lam=0.5", ["F=1160∑", "+0.5(b2+w12+w22)", "w←w−ηkg", "g=∇F(w)", "ηk=0.25"], []),
        ("fit", "loss=sum&bias=free&test=0", ["F=∑i=1200", "+0.01(w12+w22)", "f(x)=b+"], ["b2"]),
        ("fit", "lam=0&bias=none&scale=on", ["f(x)=w1z1+w2z2", "w=(w1,w2)"], ["w12"]),
        ("fit", "model=kernel&gamma=2", ["α←α−ηk(r/160+0.02α)", "b←b−ηk(∑iri/160+0.02b)", "e−2‖x−x′‖2"], []),
        ("fit", "model=kernel&bias=free&loss=sum", ["α←α−ηk(r+0.02α)", "b←b−ηk(∑iri)"], ["b2"]),
        ("fit", "model=kernel&form=columns&kernel=poly&degree=4", ["(b2+∑ivi2)", "(1+1x·x′)4", "w=(b,v)"], ["α"]),
        ("fit", "model=kernel&kernel=laplace&method=adam", ["ΦΦ⊤=K", "0.999", "e−1‖x−x′‖1"], ["α←"]),
        ("fit", "method=momentum&beta=0.8&schedule=sqrt", ["v←0.8v+g", "g=∇F(w)", "ηk=0.5k"], []),
        ("fit", "method=nesterov&schedule=inverse&batch=8", ["(g+0.9v)", "next8rows"], []),
        ("fit", "method=newton&schedule=cosine&batch=999", ["H−1(g)", "H=∇2F(w)", "(k−1)300"], ["rows"]),
        ("fit", "schedule=exponential&decay=1e-5&eta=1e-9", ["1×10−9(1×10−5)k−1"], []),
        ("fit", "rule=G=G%2Bg^2;w-=eta*g/norm(G)&rate=eta*min(1,k/T)", ["G←G+g2", "‖G‖", "min(1,k300)"], []),
        ("fit", "method=rmsprop&eta_after=20:0.1", ["s←0.99s", "η=0.5,0.1afterstep20"], []),
        ("surfaces", "jitter=0.3&schedule=exact", ["+0.3z", "minimises"], []),
        ("fit", "schedule=silver", ["ν(k)−1"], []),
        ("surfaces", "schedule=backtracking", ["F(x,y)=x2+y2", "F(x,y)=x2−y2", "times0.5until", "d=g"], []),
        ("surfaces", "surface=logistic&versus=ripples", ["ln", "cos"], []),
        ("compare", "compare=sweep", ["+λ(b2+w12+w22)"], ["←"]),
    ],
)
def test_formulas_become_mathml_and_state_what_ran(page, query, shown, absent):
    formulas = header_of(
        encode(scene_for(f"bias=penalised&lam=0.01&gamma=1&eta=0.5&{query}" if page != "surfaces" else query, page))
    )["formulas"]
    text = "".join(
        "".join(part for _, mathml in formulas for part in ElementTree.fromstring(mathml).itertext()).split()
    )
    assert [part for part in shown if part not in text] == [], text
    assert [part for part in (*absent, "\\", "ETA") if part in text] == [], text


@pytest.mark.parametrize(("page", "query"), [("fit", ""), ("compare", ""), ("compare", "compare=sweep")])
@pytest.mark.parametrize("rows", [[[0, 0], [1, 1], [2, 0]], [[0, 1, 0], [1, 0, 1], [2, 2, 0], [1, 1, 3]]])
def test_a_users_names_never_reach_the_formulas(page, query, rows):
    names = "x1=<b>one&x2=<a href=x>&positive=<i>yes&negative=<i>no"
    scene = scene_for(f"{drawn(rows)}&{names}&{query}&steps=5", page)
    assert "one" not in json.dumps(header_of(encode(scene))["formulas"])


def test_drawn_points_stay_editable_while_a_class_is_missing():
    scene = scene_for(drawn([[0, 1, 0], [2, 3, 0]]))
    assert "Waiting for a point of class “+1”" in scene.lines[0].text
    assert scene.stage[1].tools[0].rows == [[0, 1, 0], [2, 3, 0]]


@pytest.mark.parametrize("query", ["lam=0&runs=bias:free;bias:penalised", "model=kernel&runs=degree:2;degree:5"])
def test_one_objective_is_one_contour(query):
    assert [panel.id for panel in scene_for(query, "compare").stage] == ["contour0", "regions"]


def test_a_runs_name_says_which_setting_each_value_belongs_to():
    lines = scene_for("runs=bias:none;loss:sum,method:adam,schedule:sqrt&steps=3&eta=0.5", "compare").lines
    assert [line.label for line in lines] == [
        "A: η = 0.5, Gradient descent, bias = none, loss = mean",
        "B: η = 0.5/√k, Adam, bias = free, loss = sum",
    ]


def test_overfitting_has_a_status_of_its_own():
    lines = scene_for("compare=sweep&data=moons&n=60&flip=0.2&model=kernel&gamma=10", "compare").lines
    assert lines[-1].status == "poor"


def test_levels_crowd_towards_a_minimum_in_view_and_are_otherwise_even():
    ticks, heights = np.arange(10), np.linspace(5, 6, 100).reshape(10, 10)
    np.testing.assert_allclose(
        contour_of(ticks, ticks, heights, 5, decades=1).levels - 5, np.logspace(-1, 0, LEVELS + 1)
    )
    np.testing.assert_allclose(contour_of(ticks, ticks, heights, 5.5, decades=1).levels, np.linspace(5, 6, LEVELS + 1))
    assert np.isfinite(contour_of(ticks, ticks, heights * np.nan, None, decades=1).levels).all()


def test_a_log_axis_holds_a_curve_that_reaches_zero():
    low, high = curve_panel("Gap", [Graph("", by_step([100, 1, 0.01, 0]), "@path")], log=True).frame.y.span
    assert 0.001 < low < 0.01 and 100 < high < 1000
