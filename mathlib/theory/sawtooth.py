"""The sawtooth: each layer can double a ReLU network's linear pieces, while each unit adds only one.

The hat function g(x) = 2·ReLU(x) − 4·ReLU(x − ½) rises from 0 to 1 and falls back on [0, 1].

Theorem. On [0, 1], n compositions of g have exactly 2ⁿ linear pieces, and take n hidden layers of
2 units. A ReLU network with one input, a linear output and hidden layers of w₁ … w_L units has at most
(w₁ + 1)·…·(w_L + 1) pieces. So one hidden layer needs at least 2ⁿ − 1 units to equal the sawtooth.

A network here is a list of (weights, biases) pairs, with ReLU after each layer but the last. Its
pieces are found by following every kink through the layers, not by looking at a grid.
"""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mathlib.activations import relu
from mathlib.arrays import Array, Matrix, Vector, as_vector, finite, matrix, positive, positive_count
from mathlib.theory.checks import MAX_ENTRIES, affordable, enumerable

Layers: TypeAlias = Sequence[tuple[ArrayLike, ArrayLike]]

#: Kinks, or slopes, that agree to this share of their scale differ only by rounding.
ROUNDING = 1e-12


def sawtooth_network(depth: int, height: float = 1) -> list[tuple[Matrix, Vector]]:
    """`depth` hats in a row. A hat doubles the pieces only if its peak reaches past the next one's fold."""
    depth, height = positive_count("depth", depth, most=16), positive("height", height)
    hat = height * np.array([[2.0], [-4.0]])
    weights = [np.ones((1, 2)), *(np.hstack([hat, hat]) for _ in range(depth - 1))]
    return [*((W, np.array([0, -0.5])) for W in weights), (hat, np.zeros(1))]


def shallow_sawtooth_network(depth: int) -> list[tuple[Matrix, Vector]]:
    """The same function on [0, 1] from one hidden layer: a unit for each of the 2ⁿ pieces."""
    depth = positive_count("depth", depth, most=10)
    pieces = 2**depth
    bends = np.diff(np.resize([1.0, -1.0], pieces) * pieces, prepend=0)  # each unit adds a change of slope
    return [(np.ones((1, pieces)), 0.0 - np.arange(pieces) / pieces), (bends[:, None], np.zeros(1))]


def evaluate(layers: Layers, x: ArrayLike) -> Array:
    """The network's output at each x.

    >>> evaluate(sawtooth_network(2), [0, 0.25, 0.5, 0.75, 1]).tolist()
    [0.0, 1.0, 0.0, 1.0, 0.0]
    """
    x = finite("x", x)
    *hidden, (W_out, b_out) = _checked(layers)
    A = x[..., None]
    for W, b in hidden:
        affordable("x", A.size // len(W) * len(b))
        A = relu(A @ W + b)
    output: Array = (A @ W_out + b_out)[..., 0][()]
    return output


def knots(layers: Layers, low: float = 0, high: float = 1) -> Vector:
    """The ends of the interval and, in order between them, every x at which the output's slope changes."""
    x = as_vector("low and high", [low, high])
    if low >= high:
        raise ValueError(f"low must be below high, but {low} is not below {high}")
    *hidden, (W_out, _) = _checked(layers)
    slope, offset = np.ones((1, 1)), np.zeros((1, 1))  # a row for each piece, a column for each unit
    for W, b in hidden:
        limit = MAX_ENTRIES // len(b)
        enumerable("layers", len(slope), limit=limit)
        slope, offset = slope @ W, offset @ W + b
        roots = np.divide(-offset, slope, out=np.full_like(slope, np.inf), where=slope != 0)
        close = ROUNDING * (high - low)
        inside = (roots > x[:-1, None] + close) & (roots < x[1:, None] - close)
        finer = np.union1d(x, roots[inside])
        finer = finer[np.append(True, np.diff(finer) > close)]
        enumerable("layers", len(finer) - 1, limit=limit)
        middle = (finer[:-1] + finer[1:]) / 2
        piece = np.searchsorted(x, middle) - 1
        on = slope[piece] * middle[:, None] + offset[piece] > 0
        x, slope, offset = finer, slope[piece] * on, offset[piece] * on
    # Units' kinks can cancel in the output, so keep only those that bend it.
    scale = (np.abs(slope) @ np.abs(W_out))[:, 0]
    bent = np.abs(np.diff((slope @ W_out)[:, 0])) > ROUNDING * np.maximum(scale[:-1], scale[1:])
    return np.concatenate([x[:1], x[1:-1][bent], x[-1:]])


def count_pieces(layers: Layers, low: float = 0, high: float = 1) -> int:
    """The number of linear pieces of the network's output on an interval.

    >>> count_pieces(sawtooth_network(10))
    1024
    """
    return len(knots(layers, low, high)) - 1


def widths(layers: Layers) -> list[int]:
    """The number of units in each hidden layer."""
    return [len(b) for _, b in _checked(layers)[:-1]]


def most_pieces(layers: Layers) -> int:
    """(w₁ + 1)·…·(w_L + 1): no network with these hidden widths has more pieces."""
    return math.prod(width + 1 for width in widths(layers))


def _checked(layers: Layers) -> list[tuple[Matrix, Vector]]:
    checked, units = [], 1
    for number, (weights, biases) in enumerate(layers, 1):
        W = matrix(f"the weights of layer {number}", weights)
        if len(W) != units:
            raise ValueError(f"the weights of layer {number} must have {units} rows, but have {len(W)}")
        units = W.shape[1]
        checked.append((W, as_vector(f"the biases of layer {number}", biases, units)))
    if not checked or units != 1:
        raise ValueError("layers must end in a layer with one output")
    return checked
