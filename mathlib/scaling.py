"""Standardization: learned from the training rows alone, then applied unchanged to any others."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Array, batch, finite, keep, precision, require, same_shape
from mathlib.numerics import centered, no_spread


@dataclass(frozen=True, eq=False)
class Scaling:
    """The mean and standard deviation of each column, or of a single measurement."""

    mean: Array
    deviation: Array

    def __post_init__(self) -> None:
        mean, deviation = finite("mean", self.mean), finite("deviation", self.deviation)
        same_shape(mean=mean, deviation=deviation)
        require("deviation", deviation, deviation > 0, "positive")
        keep(self, mean=mean[()], deviation=deviation[()])

    def apply(self, X: ArrayLike) -> Array:
        """(x − mean)/deviation: how many deviations each value lies above the training mean."""
        return (self._matching(X) - self.mean) / self.deviation

    def invert(self, X: ArrayLike) -> Array:
        """mean + deviation·x: back to the original units."""
        return self.mean + self.deviation * self._matching(X)

    def _matching(self, X: ArrayLike) -> Array:
        X = finite("X", X)
        if np.ndim(self.mean) and X.shape[-1:] != np.shape(self.mean):
            raise ValueError(f"X must have {len(self.mean)} columns, but has shape {X.shape}")
        return X


def fit_scaling(X: ArrayLike) -> Scaling:
    """The mean and population deviation (dividing by m, not m − 1) of a vector, or of each column.

    Values that differ only by rounding, as 0.1 + 0.2 and 0.3 do, have no spread and are refused.

    >>> print(f"{fit_scaling([0, 2]).apply(10):.0f}")
    9
    """
    X, step = batch("X", X), precision(X)
    constant = np.flatnonzero(no_spread(X, step))
    if constant.size:
        where = f" in column {constant[0]}" if X.ndim == 2 else ""
        raise ValueError(
            f"X has no spread{where}: the values are equal but for rounding, so cannot be scaled"
        )
    with np.errstate(over="ignore", invalid="ignore"):
        mean, rest = centered(X)
        deviation = np.sqrt((rest**2).mean(axis=0))
    if not np.all(np.isfinite(deviation) & (deviation > 0)):
        raise ValueError("X has a spread too large or too small for a float; change its units")
    return Scaling(mean, deviation)
