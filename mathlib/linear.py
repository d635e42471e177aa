"""Three models with flat decision surfaces: softmax regression, ridge regression, the nearest average."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from mathlib.activations import softmax
from mathlib.arrays import (
    Indices,
    Matrix,
    Vector,
    as_vector,
    class_indices,
    finite,
    keep,
    matrix,
    nonnegative,
    one_per_row,
    positive,
    weights_and_biases,
)
from mathlib.losses import cross_entropy_from_logits, squared_loss
from mathlib.numerics import centered, least_squares, length, row_space

NEWTON_STEPS = 1000  # about seven are needed, or on separable rows one for each factor e that the loss falls


@dataclass(frozen=True, eq=False)
class SoftmaxRegression:
    """Scores X·W + b, with a column of W and a bias for each class."""

    W: Matrix
    b: Vector

    def __post_init__(self) -> None:
        W, b = weights_and_biases("W", self.W, "b", self.b)
        keep(self, W=W, b=b)

    def scores(self, X: ArrayLike) -> Matrix:
        """Z = X·W + b."""
        return matrix("X", X, columns=len(self.W)) @ self.W + self.b

    def probabilities(self, X: ArrayLike) -> Matrix:
        """softmax(Z), one row for each example."""
        return softmax(self.scores(X))

    def predict(self, X: ArrayLike) -> Indices:
        """The class with the highest score."""
        return np.asarray(self.scores(X).argmax(axis=1))

    def losses(self, X: ArrayLike, y: ArrayLike) -> Vector:
        """Each example's cross-entropy."""
        return cross_entropy_from_logits(y, self.scores(X))

    def penalty(self, alpha: float) -> float:
        """α/2 times the sum of the squared weights. The biases are free."""
        alpha = nonnegative("alpha", alpha)
        return alpha / 2 * float(np.sum(self.W**2))


def fit_softmax(X: ArrayLike, y: ArrayLike, alpha: float) -> SoftmaxRegression:
    """Minimize mean cross-entropy + α/2·‖W‖² by Newton's method, for class indices y.

    α must be positive: without a penalty, separable rows have no minimizer. Adding a constant to
    every bias changes nothing, so of all the minimizers this is the one whose biases sum to zero.

    >>> model = fit_softmax([[-1], [1]], [0, 1], alpha=0.1)
    >>> model.predict([[-3], [0.5]]).tolist()
    [0, 1]
    """
    X, alpha = matrix("X", X), positive("alpha", alpha)
    y, classes = _classes(y, X)
    # Here examples are columns, not rows: NumPy is several times faster along a long last axis.
    D = np.ones((X.shape[1] + 1, len(X)))
    D[:-1] = X.T  # the row of ones that is left makes the bias one more weight
    Y = (y == np.arange(classes)[:, None]).astype(np.float64)
    if max(D.max(), -D.min()) < 1e3 * min(
        alpha**0.5, 1
    ):  # then the penalty keeps Newton's equations solvable
        theta = _newton(D, Y, np.append(np.full(X.shape[1], alpha), 0))
        return SoftmaxRegression(W=theta[:, :-1].T, b=theta[:, -1])
    return _fit_in_own_units(X, Y, alpha)


def _fit_in_own_units(X: Matrix, Y: Matrix, alpha: float) -> SoftmaxRegression:
    """The same minimizer for columns that are large, far from 0 or alike, such as timestamps.

    The bias absorbs a shift, turning the axes leaves ‖W‖ alone, and a column divided by s has the
    penalty α/s².
    """
    mean, rest = centered(X)
    axes = row_space(rest, length(X, axis=0))
    turned = rest @ axes
    s = np.hypot(length(turned, axis=0) / len(X) ** 0.5, alpha**0.5)
    D = np.ones((len(s) + 1, len(X)))
    D[:-1] = (turned / s).T
    theta = _newton(D, Y, np.append(alpha / s / s, 0))
    W = (axes / s) @ theta[:, :-1].T
    b = theta[:, -1] - mean @ W
    return SoftmaxRegression(W, b - b.mean())


def _newton(D: Matrix, Y: Matrix, decay: Vector) -> Matrix:
    """Repeat θ ← θ − H⁻¹·gradient, halving any step that overshoots. θ has a row for each class."""
    classes = len(Y)
    # The loss is flat where every class's row moves alike. Curvature there keeps the rows' sum at zero.
    # A trace of it in every direction keeps H invertible once a separable class has stopped costing.
    flat = np.tile(np.eye(len(D)), (classes, classes)) + 1e-15 * np.eye(classes * len(D))
    penalty = np.diag(np.tile(decay, classes))
    theta = np.zeros((classes, len(D)))
    objective, P, gradient = _evaluate(theta, D, Y, decay)
    for _ in range(NEWTON_STEPS):
        H = _hessian(D, P) + penalty + objective * flat
        step = np.linalg.solve(H, gradient.ravel()).reshape(theta.shape)
        gain = np.vdot(gradient, step)  # twice what the step should take off the objective
        if abs(gain) <= 1e-12 * objective:
            return theta - step  # each step doubles the correct digits, so this one finishes the job
        for halvings in range(50):
            size = 0.5**halvings
            lower, P, gradient = _evaluate(theta - size * step, D, Y, decay)
            if lower <= objective * (1 + 1e-10) - size * gain / 4:  # the factor allows for rounding
                break
        theta, objective = theta - size * step, lower
        if objective < 1e-280:  # the loss is about to vanish from a float
            break
    raise ValueError("the softmax fit did not converge: use a larger alpha, or standardize X")


def _evaluate(theta: Matrix, D: Matrix, Y: Matrix, decay: Vector) -> tuple[float, Matrix, Matrix]:
    """The objective, the probabilities and the gradient, which share their exponentials."""
    Z = theta @ D
    Z -= Z.max(axis=0)
    P = np.exp(Z)
    total = P.sum(axis=0)
    P /= total
    loss, error = np.log(total).sum() - np.vdot(Y, Z), np.subtract(P, Y, out=Z)
    if loss < 0.5:  # every row is right, and 1 − p keeps its digits only as the sum of the other classes
        others = (P * (1 - Y)).sum(axis=0)
        loss, error = -np.log1p(-others).sum(), np.where(Y, -others, P)
    m, pull = len(total), decay * theta
    return float(loss / m + np.vdot(pull, theta) / 2), P, error @ D.T / m + pull


def _hessian(D: Matrix, P: Matrix) -> Matrix:
    """Second derivatives of the mean cross-entropy, in one block for each pair of classes.

    Block (j, k) is minus the mean of pⱼ·pₖ·x·xᵀ, and the blocks of each row sum to zero.
    """
    (classes, m), n = P.shape, len(D)
    H = np.zeros((classes, n, classes, n))
    for j, k in combinations(range(classes), 2):
        block = (D * (P[j] * P[k])) @ D.T / m
        H[j, :, k] = H[k, :, j] = -block
        H[j, :, j] += block
        H[k, :, k] += block
    return H.reshape(classes * n, classes * n)


@dataclass(frozen=True, eq=False)
class Ridge:
    """Predictions X·coefficients + intercept."""

    coefficients: Vector
    intercept: float

    def __post_init__(self) -> None:
        intercept = finite("intercept", self.intercept)
        if intercept.size != 1:
            raise ValueError(f"intercept must be one number, not shape {intercept.shape}")
        keep(self, coefficients=as_vector("coefficients", self.coefficients), intercept=intercept.item())

    def predict(self, X: ArrayLike) -> Vector:
        """One number for each example."""
        return matrix("X", X, columns=len(self.coefficients)) @ self.coefficients + self.intercept

    def losses(self, X: ArrayLike, y: ArrayLike) -> Vector:
        """Each example's squared error."""
        return squared_loss(y, self.predict(X))

    def penalty(self, alpha: float) -> float:
        """α times the sum of the squared coefficients, the intercept included."""
        alpha = nonnegative("alpha", alpha)
        return alpha * (float(np.sum(self.coefficients**2)) + self.intercept**2)


def fit_ridge(X: ArrayLike, y: ArrayLike, alpha: float) -> Ridge:
    """Minimize mean squared error + α·‖β‖², where β is the coefficients and the intercept.

    With D = [X, 1] the minimizer is β = (DᵀD/m + α·I)⁻¹·Dᵀy/m. At α = 0 it is least squares, and
    the shortest solution if there are many.

    >>> line = fit_ridge([[0], [1], [2]], [1, 3, 5], alpha=0)
    >>> print(f"{line.coefficients[0]:.1f} {line.intercept:.1f}")
    2.0 1.0
    """
    X, y, alpha = matrix("X", X), finite("y", y), nonnegative("alpha", alpha)
    one_per_row("y", y, X)
    beta = least_squares(np.column_stack([X, np.ones(len(X))]), y, alpha)
    return Ridge(coefficients=beta[:-1], intercept=float(beta[-1]))


@dataclass(frozen=True, eq=False)
class NearestAverage:
    """One row for each class: the average of its training examples."""

    centroids: Matrix

    def __post_init__(self) -> None:
        keep(self, centroids=matrix("centroids", self.centroids))

    def distances(self, X: ArrayLike) -> Matrix:
        """The straight-line distance from each example (row) to each class's average (column)."""
        X = matrix("X", X, columns=self.centroids.shape[1])
        return length(X[:, None] - self.centroids, axis=2)

    def predict(self, X: ArrayLike) -> Indices:
        """The class whose average is nearest. In a tie, the first."""
        return np.asarray(self.distances(X).argmin(axis=1))


def fit_nearest_average(X: ArrayLike, y: ArrayLike) -> NearestAverage:
    """Average the examples of each class, for class indices y.

    >>> fit_nearest_average([[0], [2], [10]], [0, 0, 1]).centroids.tolist()
    [[1.0], [10.0]]
    """
    X = matrix("X", X)
    y, classes = _classes(y, X)
    return NearestAverage(np.array([centered(X[y == k])[0] for k in range(classes)]))


def _classes(y: ArrayLike, X: Matrix) -> tuple[Indices, int]:
    """The labels and the number of classes, each of which needs an example."""
    y = finite("y", y)
    one_per_row("y", y, X)
    labels = class_indices("y", np.minimum(y, len(X)), len(X) + 1)  # a larger label leaves a class empty
    counts = np.bincount(labels, minlength=2)
    if not counts.all():
        raise ValueError(f"y must have an example of every class, but has none of class {counts.argmin()}")
    return labels, len(counts)
