"""Batch normalization: each unit is standardized over the batch, so its weights' scale stops mattering.

For one unit's scores z₁ … zₘ, with mean μ and variance v (dividing by m), the output is
γ·(zᵢ − μ)/√(v + ε) + β.

Theorem. Let ε ≥ 0 and v + ε > 0. Over the batch the outputs have mean β and variance γ²·v/(v + ε), and
none is farther than |γ|·√(m − 1) from β. Adding a constant to the scores changes nothing. If ε = 0,
multiplying them by c > 0 changes nothing either. Then for scores Xw and any differentiable loss of the
outputs, the gradient in w is perpendicular to w, and at c·w it is 1/c times as large.

These are facts of algebra about training mode. They do not say that normalization makes training faster.
"""

import math
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import (
    Array,
    Vector,
    as_vector,
    batch,
    count,
    finite,
    nonnegative,
    positive_count,
    precision,
)
from mathlib.numerics import centered, length, no_spread
from mathlib.theory.checks import enumerable


def batch_norm(Z: ArrayLike, gamma: ArrayLike = 1, beta: ArrayLike = 0, epsilon: float = 1e-5) -> Array:
    """γ·(z − μ)/√(v + ε) + β for one unit's scores, or for each column of a batch.

    >>> print(*(f"{z:.4f}" for z in batch_norm([1, 2, 6], epsilon=0)))
    -0.9258 -0.4629 1.3887
    """
    normal, _ = _standardize(Z, epsilon)
    gamma, beta = _per_unit("gamma", gamma, normal), _per_unit("beta", beta, normal)
    return gamma * normal + beta


def batch_norm_gradient(
    Z: ArrayLike, upstream: ArrayLike, gamma: ArrayLike = 1, epsilon: float = 1e-5
) -> Array:
    """A loss's gradient in the scores, from its gradient g in the outputs.

    With ẑ the standardized scores it is γ·(g − mean(g) − ẑ·mean(g·ẑ))/√(v + ε). The two means are there
    because every score moves μ and v.
    """
    normal, spread = _standardize(Z, epsilon)
    g, gamma = finite("upstream", upstream), _per_unit("gamma", gamma, normal)
    if g.shape != normal.shape:
        raise ValueError(f"upstream must have the shape of Z, {normal.shape}, not {g.shape}")
    inner = g - g.mean(axis=0) - normal * (g * normal).mean(axis=0)
    return np.asarray(gamma * inner / spread)


def outputs_over_batches(z: ArrayLike, row: int, size: int, epsilon: float = 1e-5) -> Vector:
    """One example's output in every batch of this size that holds it: it depends on its companions."""
    z = as_vector("z", z)
    row, size = count("row", row, most=len(z) - 1), positive_count("size", size, most=len(z))
    enumerable("size", math.comb(len(z) - 1, size - 1), limit=2**20 // size)
    batches = [(z[row], *others) for others in combinations(np.delete(z, row).tolist(), size - 1)]
    return np.asarray(batch_norm(np.array(batches).T, epsilon=epsilon)[0])


def output_bound(size: int) -> float:
    """√(m − 1): the largest standardized score that a batch of m can hold."""
    size = positive_count("size", size)
    return math.sqrt(size - 1)


def _standardize(Z: ArrayLike, epsilon: float) -> tuple[Array, Array]:
    Z, step, epsilon = batch("Z", Z), precision(Z), nonnegative("epsilon", epsilon)
    if epsilon == 0 and no_spread(Z, step).any():
        raise ValueError("epsilon must be positive when a unit's scores are all equal, or differ by rounding")
    _, rest = centered(Z)
    spread = np.hypot(length(rest, axis=0) / math.sqrt(len(Z)), math.sqrt(epsilon))  # √(v + ε)
    return rest / spread, spread


def _per_unit(name: str, values: ArrayLike, Z: Array) -> Array:
    array = finite(name, values)
    if array.shape not in ((), Z.shape[1:]):
        raise ValueError(f"{name} must be one number, or one for each column of Z, not shape {array.shape}")
    return array
