"""The exact mean of a polynomial in many independent coordinates, from a sparse grid of Gauss nodes."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from mathlib.authoring.equations.values.estimate import Array
from mathlib.authoring.equations.values.laws import Rule
from mathlib.authoring.equations.values.scores import Rows

MAX_DEGREE = 9
MAX_NODES = 20_000
MAX_COORDINATES = 5_000_000  # of all nodes together
_PLACES = np.cos(np.pi * np.arange(MAX_DEGREE + 4) / (MAX_DEGREE + 3))
_COEFFICIENTS = np.linalg.inv(np.polynomial.chebyshev.chebvander(_PLACES, len(_PLACES) - 1))


def line_ends(dimension: int, typical: int = 1) -> tuple[Array, Array]:
    """Scores between which a function is looked at: typical ones, and far out, where a kink may hide."""
    rng = np.random.default_rng(0)
    signs = np.vstack([np.ones(dimension), rng.choice([-1, 1], (2, dimension))])
    far = signs * rng.uniform(5, 7, signs.shape)
    near = rng.standard_normal((2, typical, dimension)) * np.linspace(1, 2.5, typical)[:, None]
    return np.vstack([far, near[0]]), np.vstack([-signs * rng.uniform(5, 7, signs.shape), near[1]])


def degree_of(function: Callable[[Array], Rows], starts: Array, ends: Array) -> int | None:
    """The degree that it has along each of these lines, if it is a polynomial to within its rounding."""
    degree = 0
    for start, end in zip(starts, ends, strict=True):
        data, error, _ = function(start + np.outer((1 + _PLACES) / 2, end - start))
        if not np.isfinite(data).all():
            return None
        size, rounding = abs(data).max(axis=0), 8 * error.max(axis=0)
        coefficients = abs(_COEFFICIENTS @ data)
        counts = coefficients > 1e-13 * size + rounding
        own = max(np.flatnonzero(counts.any(axis=1)), default=0)
        # The coefficients of a smooth function fade away. Those of a polynomial stop.
        is_fading = counts[own] & (coefficients[own] < 1e-7 * size)
        if own > MAX_DEGREE or (own > 2 and is_fading.any()) or (rounding > 1e-6 * size.max()).any():
            return None
        degree = max(degree, int(own))
    return degree


def fits(dimension: int, degree: int) -> bool:
    count = math.comb(2 * dimension + degree // 2, degree // 2)
    return count <= MAX_NODES and count * dimension <= MAX_COORDINATES


def grid(rules: Sequence[Sequence[Rule]]) -> Rule:
    """Smolyak's combination. Each coordinate has rules of 1, 2, … k nodes, for a total degree below 2k."""
    dimension, level = len(rules), len(rules[0]) - 1
    center = np.array([own[0][0][0] for own in rules])
    nodes, weights = [], []
    for used in range(max(0, level - dimension + 1), level + 1):
        factor = (-1) ** (level - used) * math.comb(dimension - 1, level - used)
        for axes in itertools.combinations_with_replacement(range(dimension), used):
            levels = Counter(axes)
            pairs = (zip(*rules[axis][own], strict=True) for axis, own in levels.items())
            for way in itertools.product(*pairs):
                nodes.append(center.copy())
                nodes[-1][list(levels)] = [node for node, _ in way]
                weights.append(factor * math.prod(weight for _, weight in way))
    return np.array(nodes), np.array(weights)
