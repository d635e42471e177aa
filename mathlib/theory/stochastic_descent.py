"""Stochastic gradient descent: step along the gradient of a few examples, drawn afresh each time.

Let f be the mean of m losses, and g the mean gradient of b different examples, every such minibatch being
equally likely. If s² is the mean squared distance of one example's gradient from ∇f, then for m > 1,

    E g = ∇f    and    E ‖g − ∇f‖² = (s²/b)·(m − b)/(m − 1).

Let every example's loss be convex with an L_max-Lipschitz gradient, let f be μ-strongly convex, draw each
minibatch independently of those before, and let 0 < η ≤ 1/(2·L_max). With σ² = E ‖g‖² at the minimizer w*,

    E ‖wₖ − w*‖² ≤ (1 − ημ)ᵏ ‖w₀ − w*‖² + 2ησ²/μ.

A constant rate thus reaches a neighborhood of w*, not w* itself, unless σ = 0.
"""

import math
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import (
    Indices,
    Matrix,
    Vector,
    as_distribution,
    as_vector,
    matrix,
    positive,
    positive_count,
)
from mathlib.theory.checks import MAX_ENTRIES, enumerable
from mathlib.theory.gradient_descent import MAX_STEPS, LeastSquares, descend
from mathlib.theory.inputs import generator


def minibatches(m: int, b: int, favor: ArrayLike | None = None) -> tuple[Indices, Vector]:
    """Every set of b rows out of m, and its chance. All are equally likely unless `favor` is given.

    `favor` is a distribution on the rows: one row is drawn from it, and the other b − 1 evenly.
    """
    m = positive_count("m", m, most=10_000)
    b = positive_count("b", b, most=m)
    favor = None if favor is None else as_distribution("favor", favor, m)
    enumerable("b", math.comb(m, b) * b, limit=2**18)
    rows = np.array(list(combinations(range(m), b)), dtype=np.intp)
    weight = np.ones(len(rows)) if favor is None else favor[rows].sum(axis=1)
    return rows, weight / weight.sum()


def gradient_moments(
    row_gradients: ArrayLike, b: int, favor: ArrayLike | None = None
) -> tuple[Vector, float]:
    """E g and E ‖g − E g‖² over every minibatch, given each example's gradient as a row.

    >>> mean, variance = gradient_moments([[0], [2], [4], [6]], b=2)
    >>> print(f"{mean[0]:.4f} {variance:.4f} {minibatch_variance([[0], [2], [4], [6]], b=2):.4f}")
    3.0000 1.6667 1.6667
    """
    G = matrix("row_gradients", row_gradients)
    rows, chance = minibatches(len(G), b, favor)
    enumerable("row_gradients", rows.size * G.shape[1], limit=MAX_ENTRIES)
    g = G[rows].mean(axis=1)
    mean = chance @ g
    return mean, float(chance @ ((g - mean) ** 2).sum(axis=1))


def minibatch_variance(row_gradients: ArrayLike, b: int) -> float:
    """(s²/b)·(m − b)/(m − 1): what the theorem says the variance is."""
    G = matrix("row_gradients", row_gradients)
    m, b = len(G), positive_count("b", b, most=len(G))
    return float(G.var(axis=0).sum()) / b * (m - b) / max(m - 1, 1)


def largest_safe_rate(f: LeastSquares) -> float:
    """1/(2·L_max), where L_max = max 2‖xᵢ‖² is the steepest curvature of any one example's loss."""
    L_max = 2 * float((f.X**2).sum(axis=1).max())
    return 1 / (2 * L_max) if L_max else math.inf


def one_run(f: LeastSquares, start: ArrayLike, rate: float, steps: int, b: int = 1, seed: int = 0) -> Matrix:
    """One random path w₀, …, w_steps, to draw beside the average over all of them."""
    m, b = len(f.X), positive_count("b", b, most=len(f.X))
    random = generator(seed)
    start = as_vector("start", start, f.X.shape[1])
    return descend(lambda w: f.row_gradients(w)[random.permutation(m)[:b]].mean(axis=0), start, rate, steps)


def expected_squared_distance(
    f: LeastSquares, start: ArrayLike, rate: float, steps: int, b: int = 1, favor: ArrayLike | None = None
) -> Vector:
    """E ‖wₖ − w*‖² for k = 0, …, steps, averaged exactly over every sequence of minibatches.

    On least squares a step is linear in z = (w − w*, 1): it sends z to Az, with one matrix A for each
    minibatch. So M = E zzᵀ goes to E AMAᵀ, and no path needs to be followed.
    """
    rate, steps = positive("rate", rate), positive_count("steps", steps, most=MAX_STEPS)
    d, best = f.X.shape[1], f.minimizer
    start = as_vector("start", start, d)
    z = np.append(start - best, 1)
    rows, chance = minibatches(len(f.X), b, favor)
    enumerable("f", rows.size * (d + 1) ** 2 + (steps + len(rows)) * (d + 1) ** 4 // 16, limit=MAX_ENTRIES)

    # Example i has the gradient 2xᵢ(xᵢ·(w − w*) + rᵢ), where rᵢ is its residual at w*.
    left = np.column_stack([f.X, np.zeros(len(f.X))])
    right = np.column_stack([f.X, f.X @ best - f.y])
    A = np.eye(d + 1) - 2 * rate * (left[:, :, None] * right[:, None, :])[rows].mean(axis=1)
    step = np.einsum("n,nik,njl->ijkl", chance, A, A)

    M, distances = np.outer(z, z), [z[:d] @ z[:d]]
    for k in range(1, steps + 1):
        M = np.tensordot(step, M)
        distances.append(np.trace(M[:d, :d]))
        if distances[-1] > 1e200:
            raise ValueError(f"rate {rate:g} diverges: the mean squared distance passed 1e200 at step {k}")
    return np.array(distances)


def distance_bound(f: LeastSquares, start: ArrayLike, rate: float, steps: int, b: int = 1) -> Vector:
    """(1 − ημ)ᵏ ‖w₀ − w*‖² + 2ησ²/μ for k = 0, …, steps. It is promised only up to the largest safe rate."""
    steps, start = positive_count("steps", steps, most=MAX_STEPS), as_vector("start", start, f.X.shape[1])
    rate = positive("rate", rate)
    if f.mu == 0:
        raise ValueError("f must be strongly convex, but the columns of its X depend on each other")
    k, error = np.arange(steps + 1), start - f.minimizer
    noise = minibatch_variance(f.row_gradients(f.minimizer), b)
    return np.asarray(max(1 - rate * f.mu, 0.0) ** k * (error @ error) + 2 * rate * noise / f.mu)
