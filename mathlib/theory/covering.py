"""Covering numbers: how many representatives stand for a whole set, to within ε.

N(S, ε) is the smallest number of closed balls of radius ε, centered in S, that together contain S. For
the unit ball B of any norm on ℝᵈ, (1/ε)ᵈ ≤ N(B, ε) ≤ (1 + 2/ε)ᵈ. The upper bound holds for every part
of B too, because it limits how many points of B can be more than ε apart from each other.

Let a set F of predictors be fixed before m independent examples are drawn from one distribution, with the
distance sup |f(x) − g(x)|. Let the loss lie in [0, 1] and be L-Lipschitz in the prediction. Predictors
within r of each other have gaps R̂ − R within 2Lr of each other, so the union bound over a cover gives

    P(some f in F has |R̂(f) − R(f)| ≥ ε) ≤ 2 N(F, ε/(4L)) exp(−mε²/2).

A set is a matrix with one member to a row: a point's coordinates, or a predictor's values at the inputs.
"""

import math
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Matrix, Vector, count, matrix, positive, positive_count
from mathlib.theory.checks import enumerable
from mathlib.theory.outcomes import sequences
from mathlib.theory.union_bound import finite_set_bound

_ROUNDING = 1 + 1e-10  # so that 0.4 is within 0.1 of 0.3


def _distances(points: Matrix, center: Vector, norm: float) -> Vector:
    if not norm >= 1:
        raise ValueError(f"norm must be at least 1 (2 is Euclidean, inf the largest difference), not {norm}")
    return np.asarray(np.linalg.norm(points - center, ord=norm, axis=1))


def cube_grid(d: int, side: int) -> Matrix:
    """A grid of sideᵈ points in [−1, 1]ᵈ, the unit ball of the largest-difference norm."""
    side = count("side", side, least=2, most=10_000)
    return sequences("d", np.linspace(-1, 1, side), d)


def greedy_cover(points: ArrayLike, epsilon: float, *, norm: float = math.inf) -> list[int]:
    """The rows that form a cover, found by taking as the next center the first point not yet covered.

    The centers are more than ε apart, so their number lies between N(S, ε) and N(S, ε/2).

    >>> greedy_cover([[0.0], [0.1], [0.2], [0.3], [0.4]], 0.1)
    [0, 2, 4]
    """
    S, epsilon = matrix("points", points), positive("epsilon", epsilon)
    enumerable("points", len(S) * S.size, limit=2**24)  # at worst every point is a center
    centers, uncovered = [], np.arange(len(S))
    while len(uncovered):
        centers.append(int(uncovered[0]))
        uncovered = uncovered[_distances(S[uncovered], S[uncovered[0]], norm) > epsilon * _ROUNDING]
    return centers


def smallest_cover(points: ArrayLike, epsilon: float, *, norm: float = math.inf) -> list[int]:
    """The rows of a smallest cover of at most 18 points, found by trying subsets. Its length is N(S, ε).

    >>> smallest_cover([[0.0], [0.1], [0.2], [0.3], [0.4]], 0.1)
    [0, 3]
    """
    S, epsilon = matrix("points", points), positive("epsilon", epsilon)
    enumerable("points", 2 ** len(S), limit=2**18)
    reach = epsilon * _ROUNDING
    balls = [set(np.flatnonzero(_distances(S, center, norm) <= reach).tolist()) for center in S]
    subsets = (rows for size in range(1, len(S) + 1) for rows in combinations(range(len(S)), size))
    return next(list(rows) for rows in subsets if len(set().union(*(balls[i] for i in rows))) == len(S))


def cover_radius(points: ArrayLike, centers: ArrayLike, *, norm: float = math.inf) -> float:
    """The distance from the worst-served point to its nearest center. `centers` holds points, not rows."""
    S, C = matrix("points", points), matrix("centers", centers)
    if C.shape[1] != S.shape[1]:
        raise ValueError(f"centers must have {S.shape[1]} columns, as points does, not {C.shape[1]}")
    enumerable("centers", len(C) * S.size, limit=2**24)
    nearest = np.full(len(S), np.inf)
    for center in C:
        nearest = np.minimum(nearest, _distances(S, center, norm))
    return float(nearest.max())


def volume_bound(d: int, epsilon: float) -> float:
    """(1 + 2/ε)ᵈ, or infinity where that passes the largest float."""
    d, epsilon = positive_count("d", d), positive("epsilon", epsilon)
    with np.errstate(over="ignore"):
        return float(np.float64(1 + 2 / epsilon) ** float(d))


def covering_bound(hypotheses: ArrayLike, m: int, epsilon: float, *, L: float = 1.0) -> float:
    """2N exp(−mε²/2), where N is the size of the greedy cover of the predictors at radius ε/(4L)."""
    hypotheses, epsilon, L = matrix("hypotheses", hypotheses), positive("epsilon", epsilon), positive("L", L)
    cover = greedy_cover(hypotheses, epsilon / (4 * L))
    return finite_set_bound(len(cover), m, epsilon / 2)
