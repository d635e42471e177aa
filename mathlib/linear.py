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
    class_indices,
    finite,
    matrix,
    nonnegative,
    one_per_row,
    positive,
)
from mathlib.losses import cross_entropy_from_logits, squared_loss

NEWTON_STEPS = 100  # about seven are needed


@dataclass(frozen=True, eq=False)
class SoftmaxRegression:
    """Scores X·W + b, with a column of W and a bias for each class."""

    W: Matrix
    b: Vector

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
    decay = np.append(np.full(X.shape[1], alpha), 0)
    theta = _newton(D, Y, decay)
    return SoftmaxRegression(W=theta[:, :-1].T, b=theta[:, -1])


def _newton(D: Matrix, Y: Matrix, decay: Vector) -> Matrix:
    """Repeat θ ← θ − H⁻¹·gradient, halving any step that overshoots. θ has a row for each class."""
    classes, m = Y.shape
    # The loss is flat where every class's row moves alike. Curvature there keeps the rows' sum at zero.
    curvature = np.tile(np.eye(len(D)), (classes, classes)) + np.diag(np.tile(decay, classes))
    theta = np.zeros((classes, len(D)))
    objective, P = _evaluate(theta, D, Y, decay)
    for _ in range(NEWTON_STEPS):
        gradient = (P - Y) @ D.T / m + decay * theta
        step = np.linalg.solve(_hessian(D, P) + curvature, gradient.ravel()).reshape(theta.shape)
        gain = np.vdot(gradient, step)  # twice what the step should take off the objective
        if abs(gain) <= 1e-12 * objective:
            return theta - step  # each step doubles the correct digits, so this one finishes the job
        for halvings in range(50):
            size = 0.5**halvings
            lower, P = _evaluate(theta - size * step, D, Y, decay)
            if lower <= objective - size * gain / 4 + 1e-14:  # the last term allows for rounding
                break
        theta, objective = theta - size * step, lower
    raise ValueError("the softmax fit did not converge: use a larger alpha, or standardize X")


def _evaluate(theta: Matrix, D: Matrix, Y: Matrix, decay: Vector) -> tuple[float, Matrix]:
    """The objective and the probabilities, which share their exponentials."""
    Z = theta @ D
    Z -= Z.max(axis=0)
    powers = np.exp(Z)
    total = powers.sum(axis=0)
    cross_entropy = (np.log(total).sum() - np.vdot(Y, Z)) / len(total)
    return float(cross_entropy + np.vdot(decay * theta, theta) / 2), powers / total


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

    def predict(self, X: ArrayLike) -> Vector:
        """One number for each example."""
        return matrix("X", X, columns=len(self.coefficients)) @ self.coefficients + self.intercept

    def losses(self, X: ArrayLike, y: ArrayLike) -> Vector:
        """Each example's squared error."""
        return squared_loss(y, self.predict(X))

    def penalty(self, alpha: float) -> float:
        """α times the sum of the squared coefficients, the intercept included."""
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
    m, n = len(X), X.shape[1] + 1
    # The penalty is the squared error of n more rows. Solving it so avoids DᵀD, which loses half the digits.
    D = np.vstack([np.column_stack([X, np.ones(m)]), np.sqrt(m) * np.sqrt(alpha) * np.eye(n)])
    beta = np.linalg.lstsq(D, np.append(y, np.zeros(n)))[0]
    return Ridge(coefficients=beta[:-1], intercept=float(beta[-1]))


@dataclass(frozen=True, eq=False)
class NearestAverage:
    """One row for each class: the average of its training examples."""

    centroids: Matrix

    def distances(self, X: ArrayLike) -> Matrix:
        """The straight-line distance from each example (row) to each class's average (column)."""
        X = matrix("X", X, columns=self.centroids.shape[1])
        return np.asarray(np.linalg.norm(X[:, None] - self.centroids, axis=2))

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
    return NearestAverage(np.array([X[y == k].mean(axis=0) for k in range(classes)]))


def _classes(y: ArrayLike, X: Matrix) -> tuple[Indices, int]:
    """The labels and the number of classes, each of which needs an example."""
    y = finite("y", y)
    one_per_row("y", y, X)
    labels = class_indices("y", np.minimum(y, len(X)), len(X) + 1)  # a larger label leaves a class empty
    counts = np.bincount(labels, minlength=2)
    if not counts.all():
        raise ValueError(f"y must have an example of every class, but has none of class {counts.argmin()}")
    return labels, len(counts)
