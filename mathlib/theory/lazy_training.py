"""Lazy training: a wide network learns while its units barely move, so it acts as a linear model.

The network is f(x) = Σⱼ aⱼ·tanh(x·wⱼ)/√n, with n units and fixed signs aⱼ = ±1. Gradient descent trains
the wⱼ, the columns of W, on the loss Σᵢ(f(xᵢ) − yᵢ)²/m. The linearization of f at the start W₀ is
f₀(x) + ∇f₀(x)·(W − W₀).

Theorem. Let ‖xᵢ‖ ≤ 1, |yᵢ| ≤ 1 and 0 < η ≤ 1/6. Let ℓ₀ be the loss at the start, which may be any W₀, and
let c = max |tanh″| = 4/(3√3). After t steps at rate η,

    each unit has moved by at most           2η·t·√(ℓ₀/n),
    |f(x) − its linearization| is at most    c·η·t·ℓ₀/√n    for all ‖x‖ ≤ 1, both taken at Wₜ.

Why: ‖∇f‖ ≤ 1, |f| ≤ √n and f has a Hessian of norm at most c/√n, so the loss has one of at most
2 + 4c < 1/η. Then each step lowers the loss by at least η/2 times its squared gradient, which limits each
unit's gradient to 2√(ℓ₀/n) and gives ‖W − W₀‖² ≤ 2ηt·ℓ₀. Taylor's theorem does the rest. A standard normal
start has E ℓ₀ ≤ 2 at every width, so for a fixed t both bounds vanish in the mean as n grows. The theorem
does not say that the loss becomes small.

The cause is the factor 1/√n, not width alone. With 1/n in its place, and the rate multiplied by n to
learn equally fast, units move as far in a wide network as in a narrow one.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Matrix, Vector, as_vector, count, matrix, nonnegative, positive, positive_count
from mathlib.theory.checks import affordable
from mathlib.theory.tangent_kernel import random_weights

#: c, the largest |tanh″|.
CURVATURE = 4 / (3 * math.sqrt(3))


@dataclass(frozen=True, eq=False)
class Run:
    """The first and last weights, and three measurements at each step from 0 on."""

    start: Matrix
    end: Matrix
    loss: Vector
    movement: Vector  # the farthest that any unit is from its start
    gap: Vector  # the largest |f − its linearization| on the training rows


def output(X: ArrayLike, W: ArrayLike) -> Vector:
    """f(x) = Σⱼ aⱼ·tanh(x·wⱼ)/√n for each row x. The signs aⱼ alternate, starting with +1."""
    W = matrix("W", W)
    X, n = matrix("X", X, columns=len(W)), W.shape[1]
    return np.asarray(np.tanh(X @ W) @ (-1.0) ** np.arange(n) / math.sqrt(n))


def train(
    X: ArrayLike, y: ArrayLike, width: int, rate: float, steps: int, *, lazy: bool = True, seed: int = 0
) -> Run:
    """Gradient descent from standard normal weights. `lazy=False` uses 1/n for 1/√n, and the rate η·n.

    >>> run = train([[1, 0], [0.6, 0.8]], [0.5, -0.5], width=1000, rate=0.15, steps=200)
    >>> print(run.loss[-1] < 1e-3, run.movement[-1] < 0.2)
    True True
    """
    X, n = matrix("X", X), positive_count("width", width)
    y, rate = as_vector("y", y, len(X)), positive("rate", rate)
    steps = count("steps", steps, most=5000)
    affordable("X × width × steps", X.size * n * max(steps, 8), limit=2**25)
    scale, rate = (1 / math.sqrt(n), rate) if lazy else (1 / n, rate * n)
    a = scale * (-1.0) ** np.arange(n)
    W = start = random_weights(X.shape[1], n, seed)
    Z0 = X @ start
    f0, slope0 = np.tanh(Z0) @ a, 1 - np.tanh(Z0) ** 2
    records = []
    for step in range(steps + 1):
        Z = X @ W
        A = np.tanh(Z)
        f, linear = A @ a, f0 + (slope0 * (Z - Z0)) @ a
        moved = math.sqrt(((W - start) ** 2).sum(axis=0).max())
        records.append((np.mean((f - y) ** 2), moved, np.abs(f - linear).max()))
        if step < steps:
            W = W - rate * (2 * X.T * (f - y) / len(X)) @ (1 - A**2) * a
    loss, movement, gap = np.array(records).T
    return Run(start, W, loss, movement, gap)


def movement_bound(initial_loss: float, width: int, rate: float, steps: int) -> float:
    """2η·t·√(ℓ₀/n)."""
    loss, n, time = _terms(initial_loss, width, rate, steps)
    return 2 * time * math.sqrt(loss / n)


def gap_bound(initial_loss: float, width: int, rate: float, steps: int) -> float:
    """c·η·t·ℓ₀/√n."""
    loss, n, time = _terms(initial_loss, width, rate, steps)
    return CURVATURE * time * loss / math.sqrt(n)


def _terms(initial_loss: float, width: int, rate: float, steps: int) -> tuple[float, int, float]:
    rate, steps = positive("rate", rate), count("steps", steps)
    initial_loss, width = nonnegative("initial_loss", initial_loss), positive_count("width", width)
    if rate > 1 / 6:
        raise ValueError(f"rate must be at most 1/6 for the bound to apply, not {rate}")
    return initial_loss, width, rate * steps
