import statistics

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from mathlib.scaling import Scaling, fit_scaling
from mathlib.theory.batch_norm import batch_norm


def test_a_new_value_does_not_leak_into_the_scaling():
    assert fit_scaling([0, 2]).apply(10) == 9


def test_against_scikit_learn_and_back():
    training, new = np.random.default_rng(0).normal([40, 200], [5, 15], (2, 9, 2))
    scaling = fit_scaling(training)
    assert scaling.apply(new) == pytest.approx(StandardScaler().fit(training).transform(new))
    assert scaling.invert(scaling.apply(new)) == pytest.approx(new)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([0.1, 0.1, 0.1], "no spread"),
        ([[1, 5], [2, 5]], "no spread in column 1"),
        ([], "at least one row"),
        ([1, np.nan], "NaN"),
        ([1e200, -1e200], "too large"),
    ],
)
def test_what_cannot_be_scaled_is_refused(X, message):
    with pytest.raises(ValueError, match=message):
        fit_scaling(X)


def test_a_column_is_not_stretched_to_fit():
    with pytest.raises(ValueError, match="X must have 2 columns"):
        fit_scaling([[0, 0], [1, 1]]).apply([[1], [2]])


@pytest.mark.parametrize("unit", [1e-100, -1, 2.0**40])
@pytest.mark.parametrize("scale", [fit_scaling, lambda X: batch_norm(X, epsilon=0)])
def test_a_spread_that_is_only_rounding_is_none(scale, unit):
    with pytest.raises(ValueError, match="rounding"):
        scale(unit * np.array([[1, 0.1 + 0.2], [2, 0.3], [3, 0.3]]))


@pytest.mark.parametrize("kind", [np.float16, np.float32])
def test_rounding_is_judged_in_the_type_that_was_given(kind):
    with pytest.raises(ValueError, match="no spread"):
        fit_scaling(np.array([0.3, np.nextafter(kind(0.3), kind(1))], dtype=kind))
    assert fit_scaling(np.array([200, 202], dtype=kind)).apply(203) == 2


def test_a_small_spread_far_from_zero_is_real_and_keeps_its_digits():
    X = 1.7e12 + np.random.default_rng(0).random((20_000, 2))
    scaling, column = fit_scaling(X), X[:, 0].tolist()
    assert scaling.mean[0] == statistics.mean(column)  # which works in fractions
    assert scaling.deviation[0] == pytest.approx(statistics.pstdev(column), rel=1e-12)


def test_a_scaling_built_by_hand_is_checked():
    assert Scaling([1, 2], [2, 4]).apply([3, 10]).tolist() == [1, 2]
    with pytest.raises(ValueError, match="deviation must be positive"):
        Scaling([1, 2], [2, 0])
