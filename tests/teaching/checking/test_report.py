"""What the student is told."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import playground
from playground.cli import main
from playground.teaching.checking.causes import CAUSES
from tests.teaching.checking.students import Homework, points, sigmoid

X, Y = points(np.random.RandomState(0))
TASK = Homework(X, Y, {"eta": 0.3, "lam": 0.05, "bias": "penalised", "loss": "mean"})
A = np.column_stack([np.ones(len(Y)), X])


def rows_of(*mistakes, **changes):
    return replace(TASK, mistakes=set(mistakes), **changes).run()


def check(rows, **settings):
    return playground.check(rows, X, Y, **{**TASK.settings, **settings})


def test_the_first_wrong_step_is_the_first_that_differs():
    # From zero, a penalty has nothing to pull on until the second step.
    steps = [check(rows_of(*names)).first_wrong_step for names in ([], ["sign"], ["penalty_half"], ["stale_gradient"])]
    assert steps == [None, 1, 2, 2]


def test_one_altered_row_is_unknown_and_placed():
    rows = rows_of()
    rows[17, 1] += 0.01
    found = check(rows.round(4))
    assert (found.matches, found.causes, found.first_wrong_step) == (False, ["unknown"], 17)


@pytest.mark.parametrize("seed", range(3))
def test_random_batches_are_unknown(seed):
    rng, rows = np.random.RandomState(seed), [np.zeros(3)]
    for batch in rng.randint(len(Y), size=(20, 30)):
        rows.append(rows[-1] - 0.3 * (A[batch].T @ (sigmoid(A[batch] @ rows[-1]) - Y[batch]) / 30 + 0.1 * rows[-1]))
    assert check(np.round(rows, 4)).causes == ["unknown"]


def test_a_wrong_step_size_is_measured_and_a_named_cause_comes_first():
    assert "2.5 times as long" in check(rows_of("step_size", factor=2.5).round(4)).message
    plain = {"eta": 0.01, "lam": 0, "loss": "mean"}
    assert check(rows_of("sum_for_mean", settings=plain), **plain).causes == ["sum_for_mean"]


def test_another_courses_penalty_is_three_named_causes():
    causes = ["penalty_half", "penalty_over_n", "bias_penalty"]
    assert check(rows_of(*causes)).causes == causes


@pytest.mark.parametrize("bias", ["free", "penalised"])
@pytest.mark.parametrize("bias_last", [False, True])
def test_the_corrected_lines_make_a_right_loop(bias, bias_last):
    task = {"settings": {**TASK.settings, "bias": bias}, "bias_last": bias_last}
    messages = [check(rows_of(name, **task), bias=bias).message for name in ("labels_pm1", "penalty_half", "sign")]
    lines = [line.removeprefix("Corrected: ") for text in messages for line in text.split("\n") if "Corrected" in line]
    names = {"X": np.roll(A, -bias_last, axis=1), "y": Y, "n": len(Y), "w": np.zeros(3), "np": np, "sigmoid": sigmoid}
    exec("\n".join(lines * TASK.steps), names := names | TASK.settings)
    np.testing.assert_allclose(names["w"], rows_of(**task)[-1])


def test_a_round_weight_does_not_loosen_the_check():
    assert check(rows_of("bias_frozen", start=np.array([2.0, 1, 1])).round(4)).causes == ["bias_frozen"]


def test_whole_numbers_are_not_taken_for_rounded_ones():
    assert not check([[0, 0, 0], [1, 1, 1]]).matches


def test_weights_that_hardly_move_are_not_called_right():
    settings = {"eta": 2e-4, "lam": 0.05}
    found = check(rows_of(settings=settings)[:3].round(4), **settings)
    assert found.matches is None and "8 decimals" in found.message


def test_code_with_no_penalty_is_told_how_to_say_so():
    assert "set lam=0" in check(rows_of("penalty_missing")).message


def test_right_code_may_overflow():
    rows, signs = [np.zeros(3)], 2 * Y - 1
    with np.errstate(all="ignore"):
        for _ in range(5):
            rows.append(rows[-1] + 1000 * (signs * np.exp(-signs * (A @ rows[-1]))) @ A / len(Y))
    found = check(rows, cost="exponential", eta=1000, lam=0)
    assert not np.isfinite(rows[-1]).all() and (found.causes, found.status) == ([], "diverged")


def test_conventions_are_no_mistakes():
    assert "last column" in (found := check(rows_of(bias_last=True))).message and found.matches
    adam = {**TASK.settings, "method": "adam"}
    assert check(rows_of(settings=adam)[1:], **adam).matches
    assert check(rows_of().astype(np.float32)).matches
    assert check([row[:, None] for row in rows_of()]).matches
    assert check([(row[1:], row[0]) for row in rows_of()]).matches
    assert check(list(enumerate(rows_of()))).matches
    assert playground.check(rows_of(), A, Y, **TASK.settings).matches
    for ddof in (0, 1):
        assert check(rows_of(X=(X - X.mean(0)) / X.std(0, ddof=ddof)), scale=True).matches


@pytest.mark.parametrize(
    "settings", [{"scale": True}, {"penalty": "l1"}, {"cost": "hinge"}, {"bias": "none"}, {"rule": "w=w-eta*sign(g)"}]
)
def test_the_products_own_path_matches(settings):
    settings = {"eta": 0.5, "lam": 0.01, **settings}
    assert playground.check(playground.fit(X, Y, steps=30, **settings).path.round(4), X, Y, **settings).matches


@pytest.mark.parametrize("mistakes", [[], ["penalty_half"], ["step_size"]])
def test_every_tenth_step_is_enough(mistakes):
    rows = np.column_stack([np.arange(41), rows_of(*mistakes)])[::10].round(4)
    assert check(rows).causes == mistakes


def test_right_code_with_a_loss_that_rises_is_told_why():
    settings = {"eta": 30, "lam": 0.05}
    found = check(rows_of(settings=settings), **settings)
    assert found.matches and "not in your code" in found.message and "η" in found.message


def test_rounding_that_hides_a_mistake_is_admitted():
    settings = {"eta": 0.1, "lam": 1e-6}
    found = check(rows_of("penalty_missing", settings=settings).round(4), **settings)
    assert found.matches is None and "would look the same" in found.message


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (rows_of(settings={**TASK.settings, "method": "momentum"}), "method=momentum"),
        (rows_of(X=(X - X.mean(0)) / X.std(0)), "scale=on"),
        (rows_of(y=1 - Y), "positive=0"),
        (rows_of()[:, [1, 0, 2]], "in this order: the bias, the weight of “x₁”"),
        (rows_of()[[-1] * 9] + 1, "w.copy()"),
        (np.vstack([rows_of()[:5], np.full((2, 3), np.nan)]), "step 5. They become NaN"),
    ],
)
def test_what_has_no_named_cause_gets_a_hint(rows, words):
    found = check(rows, method="gd", scale=False, positive="1")
    assert found.causes == ["unknown"] and words in found.message


@pytest.mark.parametrize(("settings", "words"), [({"model": "kernel"}, "kernel"), ({"batch": 8}, "batches")])
def test_what_cannot_be_checked_is_refused(settings, words):
    with pytest.raises(playground.InputError, match=words):
        check(rows_of(), **settings)


def test_a_long_check_keeps_to_the_budget(monkeypatch):
    monkeypatch.setenv("PLAYGROUND_BUDGET", "0.1")
    with pytest.raises(playground.InputError, match=r"Checking these weights.*work budget"):
        check(np.random.RandomState(0).normal(size=(20_000, 3)))


def test_the_command_prints_the_finding(tmp_path, capsys):
    np.savetxt(data := tmp_path / "data.csv", np.column_stack([X, Y]), delimiter=",", header="a,b,y", comments="")
    np.savetxt(rows := tmp_path / "rows.csv", rows_of("bias_frozen"), delimiter=",", fmt="%.4f")
    assert main(["check", str(rows), "--csv", str(data), "eta=0.3", "lam=0.05"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert list(printed) == ["matches", "causes", "first_wrong_step", "message", "settings", "status", "advice"]
    assert (printed["matches"], printed["causes"], printed["first_wrong_step"]) == (False, ["bias_frozen"], 1)
    assert playground.check(rows, csv=data, eta=0.3, lam=0.05).to_dict() == printed


def test_every_cause_is_documented():
    text = (Path(__file__).parents[3] / "docs" / "checking.md").read_text(encoding="utf-8")
    assert [name for name in CAUSES if f"`{name}`" not in text] == []
