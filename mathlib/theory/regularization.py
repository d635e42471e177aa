"""Regularization: a penalty on the weights gives up some fit to the sample for steadier weights.

Ridge regression minimizes the mean squared error plus α‖β‖², with the intercept among the weights β. For
α > 0 there is exactly one minimizer. As α grows, ‖β‖ never rises and the training error never falls, and
‖β‖² ≤ mean(y²)/α, because the minimizer does no worse than β = 0.

Let D = [X, 1] be fixed, with m rows and independent columns, and let y = Dβ* + noise, the noise being
uncorrelated with mean 0 and variance σ² > 0. Then every α with 0 < α ≤ 2σ²/(m‖β*‖²) has a smaller
E ‖β − β*‖² than α = 0. A larger α may help or harm: as α grows the error tends to ‖β*‖², which can be on
either side of the error at α = 0. Without noise, every penalty does harm, unless β* is 0.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Matrix, Vector, as_vector, matrix, nonnegative
from mathlib.linear import fit_ridge
from mathlib.theory.checks import enumerable


def ridge_weights(X: ArrayLike, y: ArrayLike, alpha: float) -> Vector:
    """β: the fitted coefficients, then the intercept."""
    model = fit_ridge(X, y, alpha)
    return np.append(model.coefficients, model.intercept)


@dataclass(frozen=True, eq=False)
class RidgePath:
    """The fit at each α."""

    weights: Matrix
    squared_length: Vector
    training_error: Vector


def ridge_path(X: ArrayLike, y: ArrayLike, alphas: ArrayLike) -> RidgePath:
    """Fit once for each α.

    >>> path = ridge_path([[-1], [1]], [-2, 2], alphas=[0, 1, 3])
    >>> print(path.squared_length.round(4).tolist(), path.training_error.round(4).tolist())
    [4.0, 1.0, 0.25] [0.0, 1.0, 2.25]
    """
    X, alphas = matrix("X", X), as_vector("alphas", alphas)
    y = as_vector("y", y, len(X))
    enumerable("alphas", len(alphas), limit=1000)
    beta = np.array([ridge_weights(X, y, alpha) for alpha in alphas])
    residuals = beta[:, :-1] @ X.T + beta[:, -1:] - y
    return RidgePath(beta, (beta**2).sum(axis=1), (residuals**2).mean(axis=1))


def bias_and_variance(
    X: ArrayLike, true_weights: ArrayLike, sigma: float, alpha: float
) -> tuple[float, float]:
    """‖E β − β*‖² and E ‖β − E β‖², which add up to E ‖β − β*‖². The last true weight is the intercept.

    The fit is linear in y. So its mean is the fit to the noiseless labels, and each example adds to the
    variance σ² times the squared length of the fit to a label of 1 on that example alone.
    """
    X, sigma = matrix("X", X), nonnegative("sigma", sigma)
    true = as_vector("true_weights", true_weights, X.shape[1] + 1)
    enumerable("X", len(X), limit=500)
    mean = ridge_weights(X, X @ true[:-1] + true[-1], alpha)
    responses = np.array([ridge_weights(X, label, alpha) for label in np.eye(len(X))])
    return float(((mean - true) ** 2).sum()), sigma**2 * float((responses**2).sum())


def helpful_alpha(X: ArrayLike, true_weights: ArrayLike, sigma: float) -> float:
    """2σ²/(m‖β*‖²): every positive α up to it beats α = 0. It needs the truth, so it cannot choose α."""
    X, sigma = matrix("X", X), nonnegative("sigma", sigma)
    true = as_vector("true_weights", true_weights, X.shape[1] + 1)
    if not true.any():
        return math.inf if sigma else 0.0
    return 2 * sigma**2 / (len(X) * float(true @ true))
