"""Random sampling: an average of m draws errs like 1/√m in any dimension, and a grid does not.

Theorem. Let g₁ … gₘ be independent draws of a random vector g with mean f and finite E‖g‖². Then

    E‖(g₁ + … + gₘ)/m − f‖² = (E‖g‖² − ‖f‖²)/m.

If g is a function's value at a random point, this is the error of Monte Carlo integration. If g is a
random hidden unit's outputs, it is Maurey's argument: some network of m units is at least this close
to the mixture f. The rate has no dimension in it, though the variance may.

A midpoint grid with k points along each of d axes has N = kᵈ points. On the mean of x₁² … x_d² it errs
by exactly 1/(12k²) = N^(−2/d)/12, which is a slower rate than 1/√N once d > 4.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Matrix, Vector, as_distribution, as_vector, finite, matrix, positive_count
from mathlib.theory.checks import MAX_ENTRIES, affordable, enumerable
from mathlib.theory.inputs import draws, generator
from mathlib.theory.outcomes import multinomial


def variance(values: ArrayLike, p: ArrayLike) -> float:
    """E‖g − f‖², where g is row j of `values` with probability pⱼ. A row may be a single number."""
    G, p = _outcomes(values, p)
    return float(p @ ((G - p @ G) ** 2).sum(axis=1))


def expected_squared_error(values: ArrayLike, p: ArrayLike, m: int, copies: int = 1) -> float:
    """E‖average − f‖², over all samples of m rows.

    With `copies` above 1 each draw fills that many rows, so the rows are no longer independent.

    >>> print(f"{expected_squared_error([0, 1], [0.5, 0.5], 10):.4f}")
    0.0250
    """
    errors, weights = _all_samples(values, p, draws(m, copies))
    return float(weights @ errors)


def best_squared_error(values: ArrayLike, p: ArrayLike, m: int) -> float:
    """The smallest ‖average − f‖² of any possible sample. It cannot exceed the expected one."""
    return float(_all_samples(values, p, m)[0].min())


def midpoint_grid(dimension: int, per_axis: int) -> Matrix:
    """The centers of the kᵈ equal cells of the unit cube, one to a row."""
    d, k = positive_count("dimension", dimension, most=1000), positive_count("per_axis", per_axis)
    cells = np.arange(enumerable("per_axis with dimension", k**d, limit=MAX_ENTRIES // (2 * d)))
    return np.column_stack([(cells // k**axis % k + 0.5) / k for axis in reversed(range(d))])


def mean_square(X: ArrayLike) -> Vector:
    """(x₁² + … + x_d²)/d for each row. On the unit cube its mean is ⅓ and its variance 4/(45d)."""
    X = matrix("X", X)
    return np.asarray((X**2).mean(axis=1))


def grid_average(f: Callable[[Matrix], ArrayLike], dimension: int, per_axis: int) -> float:
    """The midpoint rule for the integral of f over the unit cube. f gives one value for each row."""
    X = midpoint_grid(dimension, per_axis)
    return float(as_vector("the result of f", f(X), len(X)).mean())


def random_averages(
    f: Callable[[Matrix], ArrayLike], dimension: int, m: int, trials: int = 100, seed: int = 0
) -> Vector:
    """`trials` estimates of the same integral, each from m independent uniform points."""
    d, m = positive_count("dimension", dimension), positive_count("m", m)
    trials = positive_count("trials", trials)
    affordable("dimension × m × trials", d * m * trials)
    X = generator(seed).random((trials * m, d))
    return np.asarray(as_vector("the result of f", f(X), len(X)).reshape(trials, m).mean(axis=1))


def _outcomes(values: ArrayLike, p: ArrayLike) -> tuple[Matrix, Vector]:
    G = finite("values", values)
    G = matrix("values", G[:, None] if G.ndim == 1 else G)
    # An offset changes no error, and would cost digits.
    return G - G[0], as_distribution("p", p, len(G))


def _all_samples(values: ArrayLike, p: ArrayLike, m: int) -> tuple[Vector, Vector]:
    """The squared error and the probability of every tally of m draws."""
    G, p = _outcomes(values, p)
    counts, chance = multinomial(p, m)
    affordable("values with m", len(counts) * G.shape[1])
    return (((counts / m - p) @ G) ** 2).sum(axis=1), chance
