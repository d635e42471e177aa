"""Every fit on columns that are badly scaled, far from 0 or dependent, against arithmetic of 150 digits."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from mathlib.gradients import relative_error
from mathlib.linear import fit_nearest_average, fit_ridge, fit_softmax
from mathlib.metrics import rmse
from mathlib.numerics import least_squares, svd
from mathlib.theory.gradient_descent import LeastSquares
from mathlib.theory.implicit_bias import angle, contraction, nearest_solution
from mathlib.theory.inversion import reconstruct
from mathlib.theory.manifold import nearest_label
from mathlib.theory.margins import max_margin
from mathlib.theory.random_labels import fit_every_labeling

NOW, K = 1.7e12, np.arange(30.0)
U, V, NOISE = np.random.default_rng(0).integers(-1000, 1000, (3, 30)) / 512  # sums of these are exact
COLUMNS = {
    "milliseconds": [NOW + K],
    "seconds": [NOW + 1000 * K],
    "months": [NOW + 2.6e9 * K],
    "nanoseconds": [1e6 * NOW + 1e9 * K, U],
    "small and large": [1e-12 * U, 1e12 * V, K],
    "two clocks": [NOW + 1000 * K, NOW + 512e3 * U, V],
    "start and end": [NOW + 1e9 * K, NOW + 1e9 * K + 512 * U],
    "start, end and duration": [NOW + 1e6 * K, NOW + 1e6 * K + 512 * U, 512 * U],
    "one clock twice": [NOW + 1000 * K, U, NOW + 1000 * K],
    "one clock in two units": [NOW / 1000 + K, NOW + 1000 * K, U],
    "a constant": [np.full(30, NOW), K],
    "zeros": [0 * K, NOW + K],
}
tables = pytest.mark.parametrize("X", [np.column_stack(c) for c in COLUMNS.values()], ids=list(COLUMNS))


@pytest.fixture(autouse=True)
def digits():
    with mpmath.workdps(150):
        yield


def exact(array):
    return np.vectorize(mpmath.mpf, otypes=[object])(np.asarray(array, dtype=float))


def solve(A, b):
    return np.array(list(mpmath.lu_solve(mpmath.matrix(A.tolist()), b.tolist())))


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])


def exact_ridge(A, y, alpha):
    """The normal equations. A vanishing penalty picks the shortest solution."""
    A, penalty = exact(A), exact((alpha or 1e-70) * np.eye(A.shape[1]))
    return solve(A.T @ A / len(A) + penalty, A.T @ exact(y) / len(A))


@tables
@pytest.mark.parametrize("alpha", [0, 1e-20, 0.01, 100])
def test_ridge_finds_the_exact_minimizer(X, alpha):
    y, A = 3 * K + U + NOISE, with_ones(X)
    best, model = exact_ridge(A, y, alpha), fit_ridge(X, y, alpha)
    beta, expected = np.append(model.coefficients, model.intercept), best.astype(float)
    assert np.linalg.norm(beta - expected) < 1e-6 * np.linalg.norm(expected) + 1e-16 * y.max()
    rounding = 1e-14 * (np.abs(A) @ np.abs(expected)).max()  # even the exact weights lose this in X·w + b
    assert model.predict(X) == pytest.approx((exact(A) @ best).astype(float), abs=1e-9 + rounding, rel=0)


def test_a_line_through_timestamps_keeps_its_slope():
    model = fit_ridge((NOW + 1000 * K)[:, None], K + 5, alpha=0)
    assert (*model.coefficients, model.intercept) == pytest.approx((1e-3, 5 - NOW / 1000), rel=1e-13)


@pytest.mark.parametrize("seed", range(40))
def test_least_squares_in_random_units_and_shapes(seed):
    random = np.random.default_rng(seed)
    m, n = random.integers(1, 9, 2)
    offsets = 10 ** random.uniform(0, 9, n) * random.integers(0, 2, n)
    A, y = (random.normal(size=(m, n)) + offsets) * 10 ** random.uniform(-8, 8, n), random.normal(size=m)
    best = exact_ridge(A, y, 0)
    w, expected = least_squares(A, y), best.astype(float)
    assert np.linalg.norm(w - expected) < 1e-5 * np.linalg.norm(expected)
    rounding = 1e-14 * (np.abs(A) @ np.abs(expected)).max()
    assert A @ w == pytest.approx((exact(A) @ best).astype(float), abs=1e-9 + rounding, rel=0)


def exact_softmax(X, y, alpha, model):
    """The model's objective, and the minimizer's objective and probabilities, by Newton's method from it."""
    D, Y = exact(with_ones(X)), np.eye(y.max() + 1, dtype=int)[y]
    theta, decay = exact(np.vstack([model.W, model.b])), exact([alpha] * X.shape[1] + [0])

    def at(theta):
        powers = np.vectorize(mpmath.exp)(D @ theta)
        P = powers / powers.sum(axis=1, keepdims=True)
        return -sum(map(mpmath.log, P[Y == 1])) / len(D) + (decay @ theta**2).sum() / 2, P

    first, P = at(theta)
    for _ in range(4):
        gradient = D.T @ (P - Y) / len(D) + decay[:, None] * theta
        H = sum(np.kron(np.outer(x, x), np.diag(p) - np.outer(p, p)) for x, p in zip(D, P, strict=True))
        H = H / len(D) + np.diag(np.repeat(decay, Y.shape[1]) + 1e-70)
        theta = theta - solve(H, gradient.ravel()).reshape(theta.shape)
        lowest, P = at(theta)
    return float(first), float(lowest), P.astype(float)


@tables
@pytest.mark.parametrize(
    "y",
    [K >= 15, K // 10, K + 5 * NOISE > 15, np.where(K < 10, 0, 1 + (NOISE > 0))],
    ids=["separable", "three separable", "overlapping", "one separable"],
)
def test_softmax_finds_the_exact_minimizer(X, y):
    model = fit_softmax(X, y, 0.01)
    objective, lowest, P = exact_softmax(X, y.astype(int), 0.01, model)
    assert objective == pytest.approx(lowest, rel=1e-6, abs=0)
    rounding = 1e-15 * (np.abs(X) @ np.abs(model.W)).max()
    assert model.probabilities(X) == pytest.approx(P, abs=1e-7 + rounding)
    assert abs(model.b.sum()) <= 1e-12 * np.abs(model.b).max()


def test_softmax_on_constant_columns_gives_the_shares_of_the_classes():
    model = fit_softmax([[NOW]] * 4, [0, 1, 1, 1], 0.1)
    assert model.probabilities([[NOW]])[0] == pytest.approx([0.25, 0.75])


def test_the_demonstrations_keep_a_column_of_ones_beside_timestamps():
    A, y = with_ones(NOW + 1000 * K[:8]), K[:8] + NOISE[:8]
    expected = exact_ridge(A, y, 0).astype(float)
    singular = [float(s) for s in mpmath.svd_r(mpmath.matrix(A.tolist()), compute_uv=False)]
    assert svd(A)[1] == pytest.approx(singular, rel=1e-6, abs=0)
    assert LeastSquares(A, y).minimizer == pytest.approx(expected, rel=1e-9)
    assert LeastSquares(A, y).mu == pytest.approx(2 * singular[1] ** 2 / 8, rel=1e-6, abs=0)
    assert nearest_solution(A, y) == pytest.approx(expected, rel=1e-9)
    assert reconstruct(A, y, 0) == pytest.approx(expected, rel=1e-6)
    assert contraction(A, 4 / singular[0] ** 2) == pytest.approx(1)  # the flat direction hardly moves
    capacity = fit_every_labeling(A)
    assert (capacity.rank, capacity.squared_error) == (2, pytest.approx(1 - 2 / 8))


def test_the_widest_margin_between_timestamps_lies_halfway():
    w = max_margin(with_ones(NOW + 1000 * K[:6]), [-1, -1, -1, 1, 1, 1])
    assert -w[1] / w[0] - NOW == pytest.approx(2500, abs=0.01)


def test_the_nearest_example_is_found_beside_a_wide_column():
    examples = np.column_stack([NOW * (K % 2), U])
    queries = np.column_stack([NOW * (K % 2), V + 1e-4])
    assert nearest_label(examples, K, queries).tolist() == cdist(queries, examples).argmin(axis=1).tolist()


def test_an_average_of_many_timestamps_keeps_its_digits():
    X = NOW + np.random.default_rng(0).random((20_000, 2))
    mean = float(sum(map(Fraction, X[1:, 0])) / (len(X) - 1))
    assert fit_nearest_average(X, np.arange(len(X)) > 0).centroids[1, 0] == mean


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_lengths_do_not_depend_on_the_unit(unit):
    a, b = np.array([3.0, 0]) * unit, np.array([0, 4.0]) * unit
    assert rmse(a, b) / unit == pytest.approx(5 / 2**0.5)
    assert relative_error(a, b) == pytest.approx(5 / 7)
    assert angle(a, b) == pytest.approx(90)
    assert fit_nearest_average([a, b], [0, 1]).predict([b, a]).tolist() == [1, 0]
