"""Universal approximation: one hidden layer, made wide enough, comes close to any continuous function.

Let the activation g be continuous. Networks with one hidden layer, with biases and a linear output, come
uniformly as close as desired to every continuous function on every compact set in ℝᵈ exactly when g is not
a polynomial. This says nothing about the width needed, about training, or about inputs outside that set.

For ReLU on [0, 1] there is a construction: n units can join the values of f at 0, 1/n, …, 1 by straight
lines. The largest error is at most L/(2n) if f is L-Lipschitz, and at most M/(8n²) if |f″| ≤ M.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mathlib.activations import relu
from mathlib.arrays import Vector, as_vector, finite, positive, positive_count
from mathlib.network import Network, forward, from_layers
from mathlib.numerics import least_squares

Function: TypeAlias = Callable[[Vector], ArrayLike]  # applied to each entry of an array

MAX_UNITS = 256


def _values(f: Function, x: Vector) -> Vector:
    return as_vector("f(x)", f(x), len(x))


def interpolating_network(f: Function, n: int) -> Network:
    """A 1-n-1 ReLU network. Unit j switches on at (j − 1)/n, with the change of slope there as its weight.

    >>> interpolating_network(np.square, 2).W[2].ravel().tolist()
    [0.5, 1.0]
    """
    n = positive_count("n", n, most=MAX_UNITS)
    knots = np.linspace(0, 1, n + 1)
    heights = _values(f, knots)
    bends = np.diff(n * np.diff(heights), prepend=0)
    return from_layers([(np.ones((1, n)), 0.0 - knots[:-1]), (bends[:, None], heights[:1])], hidden="relu")


def output(network: Network, x: ArrayLike) -> Vector:
    """The network's last score at each number x: a linear output, with no sigmoid after it."""
    x = as_vector("x", x)
    return forward(network, x[:, None]).Z[network.L][:, 0]


def _grid(n: int, end: float = 1.0) -> Vector:
    """About 2,000 points on [0, end]. On [0, 1] they include the ends and middles of n equal pieces."""
    return np.linspace(0, end, 2 * n * (1024 // n) + 1)


def interpolation_error(f: Function, n: int, *, end: float = 1.0) -> float:
    """The largest |network − f| on a fine grid of [0, end], which can fall a little short of the supremum.

    The network is built for [0, 1], so an `end` above 1 asks it to extrapolate.

    >>> interpolation_error(np.square, 4) == 1 / 64
    True
    """
    end = positive("end", end)
    network = interpolating_network(f, n)
    x = _grid(n, end)
    return float(np.abs(output(network, x) - _values(f, x)).max())


def fitted_error(f: Function, n: int, g: Function = relu) -> float:
    """The largest error on [0, 1] of n units g(nx − j + 1) whose output weights are fitted by least squares.

    Any activation may be tried. With g(z) = z² the sum is a parabola whatever n is, so the error stalls.
    """
    n = positive_count("n", n, most=MAX_UNITS // 2)
    x = _grid(n)
    hidden = finite("g(z)", g(n * x[:, None] - np.arange(n)))
    A, target = np.column_stack([hidden, np.ones(len(x))]), _values(f, x)
    return float(np.abs(A @ least_squares(A, target) - target).max())
