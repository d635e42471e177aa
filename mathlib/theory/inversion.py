"""Regularized inversion: undoing a blur exactly magnifies noise, and a penalty trades that for bias.

We measure y = Ax + ε, with noise ‖ε‖ ≤ δ. Tikhonov's estimate x̂ minimizes ‖Ax̂ − y‖² + α‖x̂‖². That is a
sum of squares, not a mean. Where the inverse divides by a singular value s, it multiplies by s/(s² + α).

Theorem. Let x = Aᵀv for some ‖v‖ ≤ ρ (the source condition: x has little of what A damps). Then for
every matrix A, every α > 0 and every such noise,

    ‖x̂ − x‖ ≤ δ/(2√α) + ρ·√α/2.

For δ, ρ > 0 the choice α = δ/ρ makes this √(δρ). Without the source condition only the first term
survives, as a bound on how far noise moves the estimate: what A erases, no α brings back.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Matrix, Vector, as_vector, matrix, nonnegative, positive, positive_count
from mathlib.numerics import svd
from mathlib.theory.checks import affordable


def blur_matrix(n: int, width: float) -> Matrix:
    """A Gaussian blur of n entries on a circle, `width` entries in standard deviation. Rows add up to 1."""
    n, width = positive_count("n", n, most=256), positive("width", width)
    index = np.arange(n)
    apart = np.abs(index[:, None] - index)
    A = np.exp(-((np.minimum(apart, n - apart) / width) ** 2) / 2)
    return np.asarray(A / A.sum(axis=1, keepdims=True))


def reconstruct(A: ArrayLike, y: ArrayLike, alpha: float) -> Vector:
    """Tikhonov's estimate (AᵀA + αI)⁻¹Aᵀy. With α = 0 it is the shortest least-squares solution.

    >>> for alpha in 0, 0.01:  # the signal is (1, 0), and the second measurement is off by 0.01
    ...     print(*(f"{x:.4f}" for x in reconstruct([[1, 0], [0, 0.001]], [1, 0.01], alpha)))
    1.0000 10.0000
    0.9901 0.0010
    """
    U, gains, Vt = _filter(A, alpha)
    y = as_vector("y", y, len(U))
    return (y @ U * gains) @ Vt


def amplification(A: ArrayLike, alpha: float) -> float:
    """The most that noise of length 1 can move the estimate. For α > 0 it is at most 1/(2√α)."""
    return float(_filter(A, alpha)[1].max(initial=0))


def worst_error(A: ArrayLike, x: ArrayLike, delta: float, alpha: float) -> float:
    """The largest ‖x̂ − x‖ over all noise with ‖ε‖ ≤ δ.

    Along singular vector i the error is bᵢ + gᵢ·εᵢ: a bias, and the noise times its gain. Lagrange's
    method gives the largest squared error as the least value, over λ > max gᵢ², of the convex function
    ‖bias‖² + λδ² + Σᵢ (gᵢbᵢ)²/(λ − gᵢ²). Bisection finds where its slope is zero.
    """
    A, delta = matrix("A", A), nonnegative("delta", delta)
    x = as_vector("x", x, A.shape[1])
    U, g, Vt = _filter(A, alpha)
    bias = (A @ x @ U * g) @ Vt - x
    pull = delta * g * (Vt @ bias)  # with δ folded into the gains, the noise has length 1
    largest = g.max(initial=0)
    top, below = (delta * largest) ** 2, delta**2 * (largest**2 - g**2)
    low, high = 0.0, float(np.linalg.norm(pull))  # the range of λ − max gᵢ²
    if high == 0:
        return math.sqrt(bias @ bias + top)
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if np.linalg.norm(pull / (below + middle)) > 1 else (low, middle)
    return math.sqrt(bias @ bias + top + high + (pull**2 / (below + high)).sum())


def error_bound(delta: float, rho: float, alpha: float) -> float:
    """δ/(2√α) + ρ·√α/2."""
    alpha, delta, rho = positive("alpha", alpha), nonnegative("delta", delta), nonnegative("rho", rho)
    root = math.sqrt(alpha)
    return delta / (2 * root) + rho * root / 2


def _filter(A: ArrayLike, alpha: float) -> tuple[Matrix, Vector, Matrix]:
    """The singular vectors of A, and between them the gains s/(s² + α)."""
    A, alpha = matrix("A", A), nonnegative("alpha", alpha)
    affordable("A", A.size, limit=2**16)
    U, s, Vt = svd(A)
    return U, s / (s**2 + alpha), Vt
