"""Empirical risk, the mean loss on a sample, and the optimism of its minimizer.

Draw m examples independently from one distribution, and let the loss have a finite mean. For a predictor
fixed before the draw, E R̂(f) = R(f). For the f̂ that minimizes R̂ over a finite set F fixed before the draw,

    E R̂(f̂) ≤ min over F of R(f) ≤ E R(f̂).

The training error of the winner is too low on average, because it won partly by luck.
Predictors and hypothesis sets are as in `mathlib.theory.risk`. A tie goes to the first row.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import (
    Array,
    Indices,
    Matrix,
    Vector,
    as_distribution,
    as_vector,
    class_indices,
    finite,
    keep,
    matrix,
    open_unit_interval,
    positive,
)
from mathlib.losses import zero_one_loss
from mathlib.theory.best_prediction import Loss
from mathlib.theory.checks import MAX_ENTRIES, enumerable
from mathlib.theory.outcomes import chance_of_reaching, multinomial, smallest_radius
from mathlib.theory.risk import Distribution, loss_table, risk


def empirical_risk(f: ArrayLike, x: ArrayLike, y: ArrayLike, loss: Loss = zero_one_loss) -> Array:
    """R̂(f) = (1/m) Σ loss(yᵢ, f(xᵢ)), for one predictor or for each row of f."""
    f = np.atleast_1d(finite("f", f))
    inputs = class_indices("x", as_vector("x", x), f.shape[-1])
    labels = as_vector("y", y, len(inputs))
    return np.asarray(loss(*np.broadcast_arrays(labels, f[..., inputs])).mean(axis=-1))[()]


def minimizer(hypotheses: ArrayLike, x: ArrayLike, y: ArrayLike, loss: Loss = zero_one_loss) -> Vector:
    """The row with the lowest empirical risk.

    >>> minimizer([[1, 1], [-1, 1], [-1, -1]], x=[0, 0, 1], y=[-1, -1, 1]).tolist()
    [-1.0, 1.0]
    """
    F = matrix("hypotheses", hypotheses)
    return np.array(F[empirical_risk(F, x, y, loss).argmin()])


@dataclass(frozen=True, eq=False)
class Samples:
    """Every possible sample: its chance, and each predictor's empirical risk on it, beside the true risks."""

    chance: Vector  # one for each sample
    empirical: Matrix  # a row for each sample, a column for each predictor
    risks: Vector  # one for each predictor

    def __post_init__(self) -> None:
        empirical = matrix("empirical", self.empirical)
        chance = as_distribution("chance", self.chance, len(empirical))
        keep(
            self, chance=chance, empirical=empirical, risks=as_vector("risks", self.risks, empirical.shape[1])
        )

    @property
    def chosen(self) -> Indices:
        """For each sample, the predictor that minimizes the empirical risk."""
        return np.asarray(self.empirical.argmin(axis=1))

    @property
    def mean_empirical(self) -> Vector:
        """E R̂(f) for each fixed predictor."""
        return self.chance @ self.empirical

    @property
    def mean_training_risk(self) -> float:
        """E R̂(f̂): what the minimizer reports."""
        return float(self.chance @ self.empirical.min(axis=1))

    @property
    def mean_true_risk(self) -> float:
        """E R(f̂): what the minimizer delivers."""
        return float(self.chance @ self.risks[self.chosen])

    @property
    def largest_gap(self) -> Vector:
        """For each sample, the largest |R̂(f) − R(f)| over the predictors."""
        return np.asarray(np.abs(self.empirical - self.risks).max(axis=1))

    def gap_chance(self, epsilon: float) -> float:
        """P(some predictor has |R̂(f) − R(f)| ≥ ε), which the uniform bounds are about."""
        epsilon = positive("epsilon", epsilon)
        return chance_of_reaching(self.largest_gap, self.chance, epsilon)

    def gap_radius(self, delta: float) -> float:
        """The smallest r that holds all the gaps at once with probability at least 1 − δ."""
        delta = open_unit_interval("delta", delta)
        return smallest_radius(self.largest_gap, self.chance, delta)


def every_sample(data: Distribution, hypotheses: ArrayLike, m: int, loss: Loss = zero_one_loss) -> Samples:
    """All samples of m examples. Two inputs allow an m of about 100, three about 25, and four about 13.

    >>> from mathlib.theory.risk import all_classifiers
    >>> samples = every_sample(Distribution([0.5, 0.3, 0.2], [0.1, 0.8, 0.4]), all_classifiers(3), m=5)
    >>> print(f"{samples.mean_training_risk:.4f} ≤ {samples.risks.min():.4f} ≤ {samples.mean_true_risk:.4f}")
    0.1092 ≤ 0.1900 ≤ 0.2766
    """
    F = matrix("hypotheses", hypotheses, columns=len(data.p))
    counts, chance = multinomial(data.joint, m)
    enumerable("m, with this many hypotheses,", len(counts) * len(F), limit=MAX_ENTRIES)
    table = finite("loss", loss_table(data, F, loss))
    return Samples(chance, counts @ table.T / m, risk(data, F, loss))
