"""A mean from seeded draws, with an error that another seed would all but never exceed."""

from functools import lru_cache

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.values.estimate import Array
from mathlib.authoring.equations.values.scores import UNDEFINED, Rows

GROUPS = 16  # each an evenly spread sample of its own, so that their means show the error
MAX_DIMENSION = 2000
MAX_SCORES = 2**22
HEAVY = "this expectation does not exist, or its tails are too heavy for a sample to judge"


@lru_cache(maxsize=6)
def sample(count: int, dimension: int) -> Array:
    """Standard normal scores. `count` is a power of two, and is halved until they fit."""
    from scipy.special import ndtri
    from scipy.stats import qmc

    while count * dimension > MAX_SCORES:
        count //= 2
    groups = (qmc.Sobol(dimension, seed=seed).random(count // GROUPS) for seed in range(GROUPS))
    return np.asarray(ndtri(np.vstack(list(groups)) + 2.0**-31))  # the middle of a cell is never 0


def _is_heavy(distances: Array) -> bool:
    """Hill's estimate of the tail. One that falls more slowly than 1/x² has no variance to judge by."""
    ordered = np.sort(distances[distances > 0])
    top = ordered[-1 - min(len(distances) // 200, len(ordered) // 20) :]
    return len(top) > 10 and bool(np.log(top[1:] / top[0]).mean() > 0.55)


def estimate(rows: Rows) -> tuple[Array, Array]:
    """The means and their errors. A gap is forgiven up to four errors, which is eight standard ones."""
    data, count = rows.data, len(rows.data)
    if not np.isfinite(data).all():
        raise FormulaError(UNDEFINED)
    distances = abs(data - np.median(data, axis=0))
    distances[distances <= 8 * rows.error] = 0
    if any(map(_is_heavy, distances.T)):
        raise FormulaError(HEAVY)
    means = data.reshape(GROUPS, -1, data.shape[1]).mean(axis=1)
    standard = means.std(axis=0, ddof=1) / np.sqrt(GROUPS)
    # What is too rare to have been drawn does not show in the spread.
    farthest, is_rare = distances.max(axis=0), np.count_nonzero(distances, axis=0) < count / 20
    unseen = np.where(farthest > 0, farthest, np.maximum(abs(data[0]), 1)) * np.where(is_rare, 4, 1) / count
    return means.mean(axis=0), 2 * standard + unseen + rows.error.mean(axis=0)
