import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from mathlib.metrics import (
    accuracy,
    confusion_matrix,
    majority_baseline,
    majority_class,
    rmse,
    wilson_interval,
)


def test_against_scikit_learn():
    y, predicted = np.random.default_rng(0).integers(3, size=(2, 50))
    expected = metrics.confusion_matrix(y, predicted, labels=range(4))
    assert confusion_matrix(y, predicted, 4).tolist() == expected.tolist()
    assert accuracy(y, predicted) == metrics.accuracy_score(y, predicted)
    assert rmse(y, predicted) == pytest.approx(metrics.root_mean_squared_error(y, predicted))


@pytest.mark.parametrize(
    ("correct", "total"), [(0, 1), (0, 7), (3, 7), (94, 102), (102, 102), (70_000, 99_999)]
)
@pytest.mark.parametrize("confidence", [0.5, 0.95])
def test_the_wilson_interval_against_scipy(correct, total, confidence):
    expected = binomtest(correct, total).proportion_ci(confidence, method="wilson")
    assert wilson_interval(correct, total, confidence) == pytest.approx(tuple(expected), rel=1e-12, abs=0)


def test_the_baseline_takes_its_answer_from_the_training_labels():
    assert majority_baseline(["b", "b", "a"], ["a", "a", "a", "b"]) == 0.25
    assert repr(majority_class([2, 1, 2, 1])) == "1"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: accuracy([0, 1], [[0], [1]]), "same shape"),
        (lambda: accuracy([], []), "y must not be empty"),
        (lambda: accuracy([0], [np.nan]), "predicted must not contain NaN"),
        (lambda: accuracy(["Adelie"], [0]), "both be names"),
        (lambda: confusion_matrix([0], [3], 3), "predicted must be a class index"),
        (lambda: wilson_interval(3, 2), "correct"),
        (lambda: wilson_interval(0, 0), "total"),
        (lambda: wilson_interval(1, 2, 95), "confidence"),
        (lambda: majority_class([]), "empty"),
        (lambda: rmse([], []), "empty"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("score", [accuracy, majority_baseline, lambda y, p: confusion_matrix(y, p, 2)])
@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ([0.1, 0.9], "not probabilities"),
        ([0, np.inf], "finite"),
        ([[1, 0], [0, 1]], "argmax"),
        (["Adelie", np.nan], "none missing"),
        (["Adelie", None], "none missing"),
    ],
)
def test_what_is_not_a_label_is_refused_on_either_side(score, wrong, message):
    for arguments in ([0, 1], wrong), (wrong, [0, 1]):
        with pytest.raises(ValueError, match=message):
            score(*arguments)


@pytest.mark.parametrize(
    ("y", "predicted"),
    [([2**60, 2**60], [2**60, 2**60 + 1]), ([[0.0], [1.0]], [[True], [True]]), ([-1, 1], [1.0, 1.0])],
)
def test_labels_of_any_type_against_scikit_learn(y, predicted):
    assert accuracy(y, predicted) == metrics.accuracy_score(y, predicted) == 0.5
