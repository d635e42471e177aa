"""Residual blocks as Euler steps: a deep residual network follows a differential equation.

N blocks with shared weights compute xₖ₊₁ = xₖ + h·f(xₖ), where h = T/N. That is Euler's method for
u′ = f(u) up to the time T.

Theorem. Let ‖f(a) − f(b)‖ ≤ L‖a − b‖ everywhere, with L > 0. Let the solution u(t) from x₀ be twice
continuously differentiable, with ‖u″‖ ≤ M on [0, T]. Then for k = 0 … N,

    ‖xₖ − u(kh)‖ ≤ (hM/(2L))·(exp(L·kh) − 1).

Twice the depth halves the bound. It needs the factor h: blocks xₖ + f(xₖ) run on to the time N instead.
For f = tanh on one number, L = 1 and M = 2/(3√3) serve for every start.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Array, finite, nonnegative, positive, positive_count, same_shape
from mathlib.theory.checks import affordable

#: M for u′ = tanh u, where u″ = tanh u·(1 − tanh² u).
TANH_ACCELERATION = 2 / (3 * math.sqrt(3))


def residual_path(f: Callable[[Array], ArrayLike], start: ArrayLike, depth: int, time: float = 1) -> Array:
    """x₀ … x_N along the first axis. The start may be a number, a vector or a batch.

    >>> residual_path(lambda x: x, 1, depth=2).tolist()
    [1.0, 1.5, 2.25]
    """
    x, depth = finite("start", start), positive_count("depth", depth, most=10_000)
    time = positive("time", time)
    affordable("start × depth", x.size * depth)
    h, path = time / depth, [x]
    for block in range(1, depth + 1):
        with np.errstate(over="ignore"):  # reported below, with the block at which it happened
            change = finite(f"the result of f in block {block}", f(x.copy()))
            if change.shape != x.shape:
                raise ValueError(f"f must keep the shape {x.shape}, but returned {change.shape}")
            x = finite(f"the output of block {block}", x + h * change)
        path.append(x)
    return np.array(path)


def tanh_flow(start: ArrayLike, time: ArrayLike) -> Array:
    """The exact solution of u′ = tanh u, which is sinh u(t) = exp(t)·sinh u(0)."""
    x, t = finite("start", start), finite("time", time)
    same_shape(start=x, time=t)
    if (np.abs(x) + np.abs(t) > 700).any():
        raise ValueError("start and time must add up to at most 700 in size, or sinh overflows")
    return np.asarray(np.arcsinh(np.exp(t) * np.sinh(x)))[()]


def euler_bound(depth: int, time: float, lipschitz: float, acceleration: float) -> float:
    """(hM/(2L))·(exp(LT) − 1): the bound after the last block, with M the acceleration."""
    T, L = positive("time", time), positive("lipschitz", lipschitz)
    depth, M = positive_count("depth", depth), nonnegative("acceleration", acceleration)
    if L * T > 700:
        raise ValueError("lipschitz × time must be at most 700, or the bound overflows")
    h = T / depth
    return h * M / (2 * L) * math.expm1(L * T)
