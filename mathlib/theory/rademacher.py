"""Rademacher complexity: how well a set of functions can agree with coin tosses.

On a sample z₁ … zₘ the complexity of a set G is C = E max over g in G of Σᵢ sᵢ·g(zᵢ)/m, where the
sᵢ are independent fair signs. There is no absolute value inside the maximum.

Theorem (symmetrization). Fix a finite set G of integrable functions, then draw z₁ … zₘ independently
from one distribution. The expected worst gap between true mean and sample mean, on one side, obeys

    E max over g of (E g − Σᵢ g(zᵢ)/m) ≤ 2·E C.

So does the other side. If all values lie in [0, 1], then with probability at least 1 − δ the worst gap
itself, on one side, is at most 2·E C + √(log(1/δ)/(2m)).

Two bounds on C hold for every sample. For N functions whose vectors of values have length at most r,
C ≤ r·√(2·log N)/m (Massart). For the linear functions w·x with ‖w‖ ≤ B, C lies between 1/√2 and 1
times B·√(Σᵢ‖xᵢ‖²)/m, whatever the dimension.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Matrix, as_distribution, matrix, nonnegative, positive_count
from mathlib.theory.checks import MAX_ENTRIES, affordable, enumerable
from mathlib.theory.inputs import draws
from mathlib.theory.outcomes import multinomial, sequences


def sign_patterns(m: int) -> Matrix:
    """All 2ᵐ rows of m signs."""
    return sequences("m", [-1, 1], m)


def complexity(values: ArrayLike) -> float:
    """C over all sign patterns. `values` has a row for each function and a column for each example.

    >>> complexity([[1, 1, 1], [-1, -1, -1]]), complexity(sign_patterns(3))
    (0.5, 1.0)
    """
    G = matrix("values", values)
    return float(_signed_means("values", G.T).max(axis=1).mean())


def massart_bound(values: ArrayLike) -> float:
    """r·√(2·log N)/m for N rows of m values, the longest of length r."""
    G = matrix("values", values)
    return float(np.linalg.norm(G, axis=1).max()) * math.sqrt(2 * math.log(len(G))) / len(G[0])


def linear_complexity(X: ArrayLike, norm: float = 1) -> float:
    """C of all w·x with ‖w‖ ≤ norm. For each sign pattern the best w points along Σᵢ sᵢxᵢ."""
    X, norm = matrix("X", X), nonnegative("norm", norm)
    means = _signed_means("X", X)
    return norm * float(np.linalg.norm(means, axis=1).mean())


def linear_bound(X: ArrayLike, norm: float = 1) -> float:
    """B·√(Σᵢ‖xᵢ‖²)/m, with B the largest norm of w."""
    X, norm = matrix("X", X), nonnegative("norm", norm)
    return norm * float(np.linalg.norm(X)) / len(X)


def expected_gap(values: ArrayLike, p: ArrayLike, m: int, copies: int = 1) -> float:
    """E max (true mean − sample mean), over all samples of m rows.

    `values` has a row for each function and a column for each outcome, whose probabilities are p.
    With `copies` above 1 each draw fills that many rows, so the rows are no longer independent.
    """
    G = matrix("values", values)
    p, independent = as_distribution("p", p, G.shape[1]), draws(m, copies)
    counts, chance = multinomial(p, independent)
    affordable("values with m", len(counts) * len(G))
    return float(chance @ ((p - counts / independent) @ G.T).max(axis=1))


def expected_complexity(values: ArrayLike, p: ArrayLike, m: int, copies: int = 1) -> float:
    """E C over all samples and all sign patterns. The arguments are those of `expected_gap`."""
    G = matrix("values", values)
    p, m = as_distribution("p", p, G.shape[1]), positive_count("m", m, most=200)
    independent, k = draws(m, copies), len(p)
    enumerable("m", math.comb(independent + k - 1, k - 1), limit=1000)
    affordable("values with m", math.comb(m + 2 * k - 1, m) * len(G), limit=2**23)
    counts, chance = multinomial(p, independent)
    return float(chance @ [_tally_complexity(G, tally) for tally in (counts * copies).tolist()])


def _tally_complexity(G: Matrix, tally: list[int]) -> float:
    """C of a sample with tally[j] rows of outcome j. Only the sum of those rows' signs matters."""
    sums, chance = np.zeros((len(G), 1)), np.ones(1)
    for column, rows in zip(G.T, tally, strict=True):
        net = np.outer(column, np.arange(-rows, rows + 1, 2))
        sums = (sums[:, :, None] + net[:, None, :]).reshape(len(G), -1)
        chance = np.outer(chance, [math.comb(rows, plus) / 2**rows for plus in range(rows + 1)]).ravel()
    return float(chance @ sums.max(axis=0)) / sum(tally)


def _signed_means(name: str, rows: Matrix) -> Matrix:
    """Σᵢ sᵢ·rowᵢ/m for each sign pattern s."""
    m, columns = rows.shape
    enumerable(name, 2**m, limit=min(2**16, MAX_ENTRIES // columns))
    return np.asarray(sign_patterns(m) @ rows / m)
