"""Judging a classifier, and choosing λ, against scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import playground
from playground.calls.pages import page_scene
from playground.studies.evaluation import Evaluation
from playground.studies.inputs.sources import load_dataset
from playground.studies.measures import measure
from playground.studies.single import run_fit
from playground.studies.sweep import deal, descent_to_optimum, lambda_sweep
from tests.support import edited, settings


@pytest.mark.parametrize("seed", range(12))
def test_the_measures_are_scikit_learns_with_ties_too(seed):
    rng = np.random.RandomState(seed)
    classes = rng.choice([2, 2, 3, 5])
    y, scores = np.arange(60) % classes, rng.randint(-3, 4, (classes if classes > 2 else 1, 60)).astype(float)
    ours = Evaluation(scores, y, cut=0.5)
    calls = scores.argmax(axis=0) if classes > 2 else scores[0] > 0.5
    assert np.array_equal(ours.confusion, metrics.confusion_matrix(y, calls))
    precision, recall, _, _ = metrics.precision_recall_fscore_support(y, calls, labels=ours.judged)
    assert [*ours.precision, *ours.recall] == pytest.approx([*precision, *recall])
    for at, own, curve, area in zip(ours.judged, scores, ours.curves, ours.auc, strict=True):
        np.testing.assert_allclose(curve.T, metrics.roc_curve(y == at, own, drop_intermediate=False)[:2])
        assert area == pytest.approx(metrics.roc_auc_score(y == at, own))


@pytest.mark.parametrize(("classes", "threshold"), [(2, 0.5), (2, 0.2), (4, 0.5)])
def test_a_result_is_judged_by_its_own_predictions(classes, threshold):
    rng = np.random.RandomState(0)
    y = np.arange(200) % classes
    x = rng.normal(size=(200, 3)) + y[:, None] / 2
    result = playground.fit(x, y, test=0, threshold=threshold)
    found, chances = result.evaluation["train"], result.predict_proba(x)
    assert found["confusion"] == metrics.confusion_matrix(y, result.predict(x)).tolist()
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(y, chances, multi_class="ovr", average=None))
    assert result.train_accuracy == pytest.approx(metrics.accuracy_score(y, result.predict(x)))
    assert classes > 2 or (result.predict(x) == (chances > threshold)).all()


def test_a_threshold_leaves_with_its_slider_and_is_no_fault_of_the_model():
    assert not page_scene(settings("threshold=0.99")).final_note
    assert edited(settings("threshold=0.99"), {"judge": False}).threshold == 0.5


def test_where_nothing_is_called_positive_there_is_no_precision():
    found = playground.fit(balance=0.05, noise=1, lam=10).evaluation["train"]
    assert (found["precision"], found["recall"]) == (None, 0)


def test_the_validation_loss_is_scikit_learns_on_the_same_folds():
    s = settings("compare=sweep&data=blobs&classes=3&noise=1&n=90", "compare")
    sweep = lambda_sweep(s, load_dataset(s))
    x, y = sweep.problem.split.rows(test=False)[0], sweep.problem.split.answers(test=False)
    folds = deal(y, 5, s.seed)
    for at in (3, sweep.best, 20):
        chances = np.empty((len(y), 3))
        for held in (folds == fold for fold in range(5)):
            model = LogisticRegression(C=1 / (2 * (~held).sum() * sweep.lams[at]), tol=1e-10, solver="newton-cholesky")
            chances[held] = model.fit(x[~held], y[~held]).predict_proba(x[held])
        assert sweep.validation_losses[at] == pytest.approx(metrics.log_loss(y, chances), rel=1e-6)


def test_the_test_rows_have_no_say_in_the_choice():
    s = settings("compare=sweep&data=moons&model=poly&n=80", "compare")
    dataset = load_dataset(s)
    first = lambda_sweep(s, dataset)
    held_out = first.problem.split.held_out
    spoiled = replace(dataset, x=np.where(held_out[:, None], -5 * dataset.x, dataset.x), held_out=held_out)
    np.testing.assert_allclose(lambda_sweep(s, spoiled).validation_losses, first.validation_losses)


@pytest.mark.parametrize("query", ["data=spirals&model=poly&degree=6&penalty=l1", "data=iris", "data=moons&cost=hinge"])
def test_the_chosen_lambda_opens_on_fit_at_its_optimum(query):
    s = settings(f"compare=sweep&{query}", "compare")
    sweep = lambda_sweep(s, dataset := load_dataset(s))
    expected = measure(sweep.problem, sweep.weights)
    for step in (sweep.best, 28):
        run = run_fit(descent_to_optimum(s, dataset, step), dataset)
        found = measure(run.problem, run.path.weights[-1:])
        assert (found.training, found.test) == (expected.training[step], expected.test[step])
