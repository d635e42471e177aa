"""VC dimension: the size of the largest set of points that a family of classifiers labels in every way.

A family shatters n points if it gives them all 2ⁿ labelings. Lines in the plane shatter any three points
that are not on one line, and no four, so their VC dimension is 3.

Sauer's lemma: a family of VC dimension d gives any n points at most C(n, 0) + … + C(n, d) labelings.

Write S(n, d) for that sum. For the 0-1 loss, a (suitably measurable) family fixed in advance and m
independent examples from one distribution,

    P(some classifier has |R̂(f) − R(f)| ≥ ε) ≤ 4 S(2m, d) exp(−mε²/8).

A set of labelings is a matrix of ±1 with one labeling to a row and one point to a column.
"""

import math
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Matrix, as_vector, count, matrix, open_unit_interval, positive_count, signed_labels
from mathlib.theory.checks import enumerable
from mathlib.theory.outcomes import sequences

MAX_POINTS = 40


def _whole_coordinates(points: Matrix) -> list[tuple[int, int]]:
    """The decimals as typed, scaled to whole numbers, so that "on one line" is decided without rounding."""
    exact = [(Fraction(str(x)), Fraction(str(y))) for x, y in points.tolist()]
    scale = math.lcm(*(value.denominator for point in exact for value in point))
    return [(int(x * scale), int(y * scale)) for x, y in exact]


def line_labelings(points: ArrayLike) -> Matrix:
    """Every labeling of points in the plane that a line through none of them can give.

    A separating line can be slid and turned until it touches two points. So it is enough to take the line
    through each pair, and tilt it a hair, either way, about a spot just past one of the two.

    >>> len(line_labelings([[0, 0], [1, 0], [0, 1]])), len(line_labelings([[0, 0], [1, 1], [2, 2]]))
    (8, 6)
    """
    X = matrix("points", points)
    if X.shape[1] != 2 or len(X) > MAX_POINTS:
        raise ValueError(f"points must have 2 columns and at most {MAX_POINTS} rows, not shape {X.shape}")
    exact = _whole_coordinates(X)
    found = {(True,) * len(X)}
    for (px, py), (qx, qy) in permutations(set(exact), 2):
        dx, dy = qx - px, qy - py
        # Pairs compare in order: the side of the line decides, and for a point on it, the place along it.
        places = [(dx * (y - py) - dy * (x - px), dx * (x - px) + dy * (y - py)) for x, y in exact]
        found.add(tuple(place > (0, 0) for place in places))
        found.add(tuple((side, -along) >= (0, 0) for side, along in places))
    labelings = np.where(list(found), 1.0, -1.0)
    return np.unique(np.vstack([labelings, -labelings]), axis=0)


def sine_labelings(x: ArrayLike, frequencies: ArrayLike) -> Matrix:
    """The labelings that sign(sin ωx) gives to the numbers x, for the given ω; a zero counts as +1.

    One parameter is enough to shatter x = 1, 2, 4, …, 2ⁿ⁻¹ for every n, so the VC dimension is infinite.

    >>> omega = 2 * np.pi * (np.arange(32) + 0.5) / 32
    >>> len(sine_labelings([1, 2, 4, 8, 16], omega))
    32
    """
    points, omega = as_vector("x", x), as_vector("frequencies", frequencies)
    enumerable("frequencies", len(omega) * len(points), limit=2**17)
    return np.unique(np.where(np.sin(np.outer(omega, points)) >= 0, 1.0, -1.0), axis=0)


def missing_labelings(labelings: ArrayLike) -> Matrix:
    """The labelings that are not among those given. There are none exactly when the points are shattered.

    >>> missing_labelings(line_labelings([[0, 0], [0, 1], [1, 0], [1, 1]])).tolist()  # XOR and its opposite
    [[-1.0, 1.0, 1.0, -1.0], [1.0, -1.0, -1.0, 1.0]]
    """
    given = signed_labels("labelings", matrix("labelings", labelings))
    n = given.shape[1]
    every = sequences("labelings", [-1, 1], n)
    return np.delete(every, (given > 0) @ 2 ** np.arange(n)[::-1], axis=0)  # row k spells k in binary


def largest_shattered(labelings: ArrayLike) -> int:
    """The size of the largest subset of these points that is shattered: the VC dimension on them alone."""
    positive = signed_labels("labelings", matrix("labelings", labelings)) > 0
    rows, n = positive.shape
    d = 0
    while d < n and 2 ** (d + 1) <= rows:
        enumerable("labelings", math.comb(n, d + 1) * (rows + 200), limit=2**23)  # 200: a subset's overhead
        binary = 2 ** np.arange(d + 1)
        subsets = combinations(range(n), d + 1)
        if not any(np.bincount(positive[:, s] @ binary, minlength=2 ** (d + 1)).all() for s in subsets):
            break  # every part of a shattered set is shattered, so no larger one is
        d += 1
    return d


def sauer_bound(n: int, d: int) -> int:
    """C(n, 0) + … + C(n, d), which is 2ⁿ up to n = d and a polynomial in n from there on."""
    n, d = positive_count("n", n, most=10**15), count("d", d, most=1000)
    return sum(math.comb(n, k) for k in range(d + 1))


def vc_radius(d: int, m: int, delta: float) -> float:
    """√(8 log(4 S(2m, d)/δ) / m): with probability at least 1 − δ, no gap |R̂ − R| reaches it.

    >>> print(f"{vc_radius(3, 102, 0.05):.2f}")  # more than any gap can be: true, and of no use
    1.21
    """
    m, delta = positive_count("m", m, most=10**14), open_unit_interval("delta", delta)
    return math.sqrt(8 * (math.log(4 * sauer_bound(2 * m, d)) - math.log(delta)) / m)
