"""Squaring with ReLUs: each further layer of three units divides the error by four.

Let gₛ be s compositions of the hat function, and fₙ(x) = x − g₁(x)/4 − g₂(x)/4² − … − gₙ(x)/4ⁿ.

Theorem. On [0, 1], fₙ joins the values of x² at the multiples of 2⁻ⁿ by straight lines. So

    0 ≤ fₙ(x) − x² ≤ 2^(−2n−2),

with equality on the right at the middle of each piece. A ReLU network with n hidden layers of 3 units
computes fₙ. Since xy = 2·((x + y)/2)² − x²/2 − y²/2, three such networks multiply two numbers of [0, 1]
to within 2^(−2n−1). Nothing is promised outside [0, 1].
"""

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Array, Matrix, Vector, finite, positive_count, same_shape
from mathlib.theory.sawtooth import Layers, evaluate, knots


def squaring_network(depth: int) -> list[tuple[Matrix, Vector]]:
    """The layers of fₙ. Two units make the next hat, and the third carries the running total."""
    depth = positive_count("depth", depth, most=16)
    layers = []
    hat = total = np.ones(1)  # g₀ and f₀ are both x; later they are weights on the layer before
    for s in range(1, depth + 1):
        layers.append((np.column_stack([hat, hat, total]), np.array([0, -0.5, 0])))
        hat = np.array([2.0, -4.0, 0.0])
        total = np.array([0.0, 0.0, 1.0]) - hat / 4.0**s  # never negative, so ReLU lets it through
    return [*layers, (total[:, None], np.zeros(1))]


def square(x: ArrayLike, depth: int) -> Array:
    """fₙ(x), by running the network.

    >>> print(f"{square(0.3, 3):.5f}")
    0.09375
    """
    return evaluate(squaring_network(depth), x)


def multiply(x: ArrayLike, y: ArrayLike, depth: int) -> Array:
    """2·fₙ((x + y)/2) − fₙ(x)/2 − fₙ(y)/2, which is nearly xy."""
    x, y = finite("x", x), finite("y", y)
    same_shape(x=x, y=y)
    return 2 * square((x + y) / 2, depth) - square(x, depth) / 2 - square(y, depth) / 2


def worst_error(layers: Layers, low: float = 0, high: float = 1) -> float:
    """The largest |network(x) − x²| on an interval, for any ReLU network.

    On each linear piece the error is a parabola, largest at an end or where 2x equals the slope.
    """
    ends = knots(layers, low, high)
    slopes = np.diff(evaluate(layers, ends)) / np.diff(ends)
    x = np.concatenate([ends, np.clip(slopes / 2, ends[:-1], ends[1:])])
    return float(np.abs(evaluate(layers, x) - x**2).max())


def error_bound(depth: int) -> float:
    """2^(−2n−2), for n hidden layers."""
    depth = positive_count("depth", depth)
    return 2.0 ** (-2 * depth - 2)
