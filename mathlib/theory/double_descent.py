"""Double descent: the risk peaks where a model can only just fit its data, and then falls again.

Theorem (Belkin, Hsu and Xu). Let x be standard normal in D dimensions and y = β·x + σε, with ε
standard normal and independent of x. Fix p, draw m examples independently, and fit the shortest
least-squares weights on the first p inputs. Write a for the sum of βⱼ² over those inputs, and b for σ²
plus the sum over the others. If b > 0, the expected squared error on a new example is

    b·(1 + p/(m − p − 1))                  for p ≤ m − 2,
    infinite                               for m − 1 ≤ p ≤ m + 1,
    a·(1 − m/p) + b·(1 + m/(p − m − 1))    for p ≥ m + 2.

If b = 0 it is a·max(1 − m/p, 0), with no peak. The second descent need not end below the first.

The risk of each fit is exact here; only the training sets are simulated. Their average settles slowly
near the peak, because for b > 0 the risk has a finite variance only if |p − m| ≥ 4.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Matrix, Vector, as_vector, nonnegative, positive_count
from mathlib.theory.checks import affordable
from mathlib.theory.inputs import generator


@dataclass(frozen=True, eq=False)
class Fits:
    """For each training set: the weights, their mean squared error on it, and their true risk."""

    weights: Matrix
    training_error: Vector
    risk: Vector


def fit_many(
    beta: ArrayLike, m: int, p: int, noise: float, *, alpha: float = 0, trials: int = 100, seed: int = 0
) -> Fits:
    """Fit the first p inputs on each of `trials` training sets, which are the same sets for every p.

    With α > 0 the fit minimizes the mean squared error plus α‖w‖², and the theorem no longer applies.
    The true risk of weights w is ‖w − β‖² + σ², where an unused input has weight 0.
    """
    beta, m, p, noise = _model(beta, m, p, noise)
    alpha, trials = nonnegative("alpha", alpha), positive_count("trials", trials)
    affordable("trials × m × beta", trials * m * (len(beta) + 1), limit=2**21)
    normal = generator(seed).standard_normal((trials, m, len(beta) + 1))
    X, y = normal[:, :, :p], (normal @ np.append(beta, noise))[:, :, None]
    if p <= m:
        w = np.linalg.solve(X.mT @ X + m * alpha * np.eye(p), X.mT @ y)
    else:  # many weights fit, and the shortest is a mix of the rows
        w = X.mT @ np.linalg.solve(X @ X.mT + m * alpha * np.eye(m), y)
    weights = w[:, :, 0]
    risk = ((weights - beta[:p]) ** 2).sum(axis=1) + beta[p:] @ beta[p:] + noise**2
    return Fits(weights, ((X @ w - y) ** 2).mean(axis=(1, 2)), risk)


def expected_risk(beta: ArrayLike, m: int, p: int, noise: float) -> float:
    """The theorem's formula, with σ = noise.

    >>> print(*(f"{expected_risk([0.1] * 100, 20, p, 0.2):.2f}" for p in (2, 18, 20, 22, 100)))
    1.14 16.34 inf 17.24 0.85
    """
    beta, m, p, noise = _model(beta, m, p, noise)
    a, b = float(beta[:p] @ beta[:p]), float(beta[p:] @ beta[p:]) + noise**2
    unseen = a * max(1 - m / p, 0)
    if b == 0:
        return unseen
    if abs(p - m) <= 1:
        return math.inf
    return unseen + b * (1 + min(m, p) / (abs(p - m) - 1))


def _model(beta: ArrayLike, m: int, p: int, noise: float) -> tuple[Vector, int, int, float]:
    beta = as_vector("beta", beta)
    p = positive_count("p", p, most=len(beta))
    return beta, positive_count("m", m), p, nonnegative("noise", noise)
