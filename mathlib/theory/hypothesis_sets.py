"""Hypothesis sets: all the functions that one architecture can compute.

A fully connected network with layer sizes N₀, …, N_L has P = Σ (Nₗ₋₁ + 1)·Nₗ parameters. If each takes one
of k values there are kᴾ settings, and so at most kᴾ functions. There are usually far fewer: swapping two
hidden units, for one, changes the setting and not the function. With the identity as its activation, a
network of any depth and width computes only affine functions.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from mathlib.activations import ACTIVATIONS
from mathlib.arrays import Matrix, matrix, positive_count
from mathlib.theory.checks import MAX_ENTRIES, enumerable
from mathlib.theory.outcomes import sequences


def parameter_count(sizes: Sequence[int]) -> int:
    """Σ (Nₗ₋₁ + 1)·Nₗ: each unit has a weight for every unit before it, and a bias.

    >>> parameter_count([2, 2, 1])
    9
    """
    if len(sizes) < 2:
        raise ValueError("sizes must give the number of inputs and of units in at least one layer")
    return sum((n + 1) * units for n, units in pairwise(positive_count("sizes", size) for size in sizes))


def every_network(sizes: Sequence[int], values: ArrayLike, X: ArrayLike, hidden: str = "relu") -> Matrix:
    """The output score on each row of X (columns) of every network with parameters from `values` (rows)."""
    P = parameter_count(sizes)
    if sizes[-1] != 1:
        raise ValueError(f"sizes must end in 1, a single output, not {sizes[-1]}")
    if hidden not in ACTIVATIONS:
        raise ValueError(f"hidden must be one of {', '.join(ACTIVATIONS)}, not {hidden!r}")
    if P > 20:
        raise ValueError(f"sizes calls for too many networks to list: {P} parameters, where the limit is 20")
    A, settings = matrix("X", X, columns=sizes[0]), sequences("sizes", values, P)
    enumerable("X", len(settings) * len(A) * max(sizes), limit=MAX_ENTRIES // 2)
    for n, units in pairwise(sizes):  # all networks at once: the first axis runs over the settings
        W, b, settings = np.split(settings, [n * units, (n + 1) * units], axis=1)
        Z = A @ W.reshape(-1, n, units) + b[:, None, :]
        A = ACTIVATIONS[hidden].function(Z)
    return Z[:, :, 0]


def distinct_functions(scores: ArrayLike) -> Matrix:
    """The different rows, to nine decimals: the functions that these inputs can tell apart."""
    scores = matrix("scores", scores)
    return np.unique(scores.round(9) + 0.0, axis=0)


def distinct_labelings(scores: ArrayLike) -> Matrix:
    """The different classifiers among the rows: +1 for a score above 0 at nine decimals, otherwise −1.

    >>> corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> for hidden in "relu", "identity":
    ...     print(len(distinct_labelings(every_network([2, 2, 1], [-1, 0, 1], corners, hidden))))
    16
    14
    """
    scores = matrix("scores", scores)
    return np.unique(np.where(scores.round(9) > 0, 1.0, -1.0), axis=0)
