"""Every outcome of a small random experiment, so that a probability is a sum and not an estimate."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mathlib.arrays import Matrix, Vector, as_distribution, as_vector, positive_count
from mathlib.theory.checks import MAX_ENTRIES, enumerable


def sequences(name: str, values: ArrayLike, length: int) -> Matrix:
    """Every sequence of `length` entries taken from `values`, one to a row. `name` is blamed for too many.

    >>> sequences("m", [-1, 1], 2).tolist()
    [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
    """
    choices = as_vector("values", values)
    length = positive_count(name, length, most=30)
    enumerable(name, len(choices) ** length * length, limit=MAX_ENTRIES)
    return choices[np.indices((len(choices),) * length).reshape(length, -1).T]


def tallies(name: str, total: int, parts: int) -> NDArray[np.int64]:
    """Every way to write `total` as an ordered sum of `parts` whole numbers, zeros allowed.

    >>> tallies("m", 2, 2).tolist()
    [[0, 2], [1, 1], [2, 0]]
    """
    total, parts = positive_count(name, total, most=100_000), positive_count("parts", parts, most=200)
    enumerable(name, math.comb(total + parts - 1, total) * parts, limit=MAX_ENTRIES)
    rows = np.array([[total]], dtype=np.int64)
    for _ in range(parts - 1):  # split the last entry of every row in every possible way
        ways = (rows[:, -1] + 1).astype(np.intp)  # repeat refuses 64-bit counts in a 32-bit browser
        rows = np.repeat(rows, ways, axis=0)
        taken = np.arange(len(rows)) - np.repeat(np.cumsum(ways) - ways, ways)
        rows = np.column_stack([rows[:, :-1], taken, rows[:, -1] - taken])
    return rows


def multinomial(probabilities: ArrayLike, m: int) -> tuple[NDArray[np.int64], Vector]:
    """Every tally n that m independent draws can give, and its chance m! ∏ pᵢ^nᵢ / nᵢ!.

    An average ignores the order of the draws, so these few rows stand for all possible samples.

    >>> counts, chance = multinomial([0.5, 0.5], 2)
    >>> print(counts.tolist(), chance.round(2).tolist())
    [[0, 2], [1, 1], [2, 0]] [0.25, 0.5, 0.25]
    """
    p = as_distribution("probabilities", probabilities)
    possible = p > 0
    n = tallies("m", m, int(possible.sum()))
    log_factorial = np.array([math.lgamma(k + 1) for k in range(m + 1)])
    chance = np.exp(log_factorial[m] - log_factorial[n].sum(axis=1) + n @ np.log(p[possible]))
    counts = np.zeros((len(n), len(p)), dtype=np.int64)
    counts[:, possible] = n
    return counts, chance / chance.sum()


def chance_of_reaching(values: Vector, chance: Vector, level: float) -> float:
    """P(value ≥ level). A value short of the level by rounding alone counts: 0.6 − 0.5 reaches 0.1."""
    return min(1.0, float(chance[values >= level * (1 - 1e-10)].sum()))


def smallest_radius(values: Vector, chance: Vector, delta: float) -> float:
    """The smallest r among the values with P(value > r) ≤ δ."""
    order = np.argsort(-values)
    too_likely = np.cumsum(chance[order]) > delta * (1 + 1e-10)
    too_likely[-1] = True  # the total is 1, even if rounding or a δ next to 1 hides that
    return float(values[order][too_likely.argmax()])
