"""Derivatives by central differences, and with them a check on backpropagation."""

# ruff: noqa: E741  (l is the page's letter for a layer)

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Array, Matrix, Vector, finite, numbers, positive
from mathlib.network import Gradients, Network, backward, forward, mean_loss
from mathlib.numerics import length


def central_difference(f: Callable[[Array], ArrayLike], x: ArrayLike, h: float = 1e-5) -> Array:
    """f′(x) ≈ (f(x + h) − f(x − h))/2h, for a function of one number, at each x.

    The formula is off by about h², and rounding adds about 10⁻¹⁶/h; the default h balances the two.

    >>> print(f"{central_difference(lambda x: x**3, 2):.6f}")
    12.000000
    """
    x, h = finite("x", x), positive("h", h)
    return (numbers("f(x + h)", f(x + h)) - numbers("f(x − h)", f(x - h))) / (2 * h)


def numerical_gradient(
    f: Callable[[Array], ArrayLike],
    x: ArrayLike,
    h: float = 1e-5,
) -> Array:
    """The gradient of f at x: a central difference for each entry in turn.

    >>> numerical_gradient(lambda x: x[0] * x[1], [2, 3]).round(6).tolist()
    [3.0, 2.0]
    """
    x, h = finite("x", x), positive("h", h)
    gradient = np.zeros_like(x)
    for i in np.ndindex(x.shape):
        nudge = np.zeros_like(x)
        nudge[i] = h
        up, down = _one_number(f(x + nudge)), _one_number(f(x - nudge))
        gradient[i] = (up - down) / (2 * h)
    return gradient


def numerical_gradients(
    network: Network, X: ArrayLike, y: ArrayLike, h: float = 1e-5
) -> tuple[dict[int, Matrix], dict[int, Vector]]:
    """dW and db of the mean loss by layer number, from forward passes alone."""

    def layer(l: int) -> tuple[Matrix, Vector]:
        W, b = network.W, network.b
        return (
            numerical_gradient(lambda Wl: mean_loss(replace(network, W=W | {l: Wl}), X, y), W[l], h),
            numerical_gradient(lambda bl: mean_loss(replace(network, b=b | {l: bl}), X, y), b[l], h),
        )

    dW, db = {}, {}
    for l in network.W:
        dW[l], db[l] = layer(l)
    return dW, db


def relative_error(a: ArrayLike, b: ArrayLike) -> float:
    """‖a − b‖/(‖a‖ + ‖b‖): 0 when they agree, also if both are zero, and 1 when they are opposed."""
    a, b = finite("a", a), finite("b", b)
    if a.shape != b.shape:
        raise ValueError(f"a and b must have the same shape, but have {a.shape} and {b.shape}")
    size = length(a) + length(b)
    return float(length(a - b) / size) if size else 0.0


def gradient_check(
    network: Network, X: ArrayLike, y: ArrayLike, gradients: Gradients | None = None, h: float = 1e-5
) -> float:
    """The relative error between backpropagation and central differences, over all parameters.

    Pass `gradients` to check your own in place of `backward`'s. Below 10⁻⁷ is agreement. A right
    gradient can still fail at a ReLU's kink, or where it is so near zero that only rounding is left.

    >>> from mathlib.examples import start_network, xor
    >>> gradient_check(start_network(), *xor()) < 1e-7
    True
    """
    claimed = gradients or backward(network, forward(network, X), y)
    dW, db = numerical_gradients(network, X, y, h)
    for l in dW:
        if np.shape(claimed.dW.get(l, ())) != dW[l].shape or np.shape(claimed.db.get(l, ())) != db[l].shape:
            raise ValueError(
                f"gradients must have dW[{l}] of shape {dW[l].shape} and db[{l}] of {db[l].shape}"
            )
    return relative_error(_flat(claimed.dW, claimed.db), _flat(dW, db))


def _flat(dW: dict[int, Matrix], db: dict[int, Vector]) -> Vector:
    return np.concatenate([np.ravel(part[l]) for part in (dW, db) for l in sorted(part)])


def _one_number(value: ArrayLike) -> float:
    array = numbers("f(x)", value)
    if array.size != 1:
        raise ValueError(f"f must return one number, but returned shape {array.shape}")
    return float(array.item())
