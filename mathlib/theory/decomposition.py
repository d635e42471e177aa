"""The error decomposition: three reasons why a learned predictor is worse than the best possible.

Let F be a finite hypothesis set and R* the Bayes risk. For every sample and every predictor f in F,

    R(f) − R* ≤ optimization + 2·generalization + approximation,

    optimization   = R̂(f) − min over F of R̂     training stopped short of the minimum
    generalization = max over F of |R̂ − R|      the sample misleads
    approximation  = min over F of R − R*       F holds nothing better

Nothing is assumed about how the sample was drawn, but f must belong to F. The loss here is the 0-1 loss.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import as_vector, matrix, signed_labels
from mathlib.theory.empirical_risk import empirical_risk, every_sample
from mathlib.theory.risk import Distribution, bayes_risk, risk


@dataclass(frozen=True)
class Errors:
    """The excess risk R(f) − R*, measured directly, and the three terms that bound it."""

    excess: float
    optimization: float
    generalization: float
    approximation: float

    @property
    def bound(self) -> float:
        """optimization + 2·generalization + approximation."""
        return self.optimization + 2 * self.generalization + self.approximation


def decompose(data: Distribution, hypotheses: ArrayLike, x: ArrayLike, y: ArrayLike, f: ArrayLike) -> Errors:
    """The errors of the classifier f on one sample. An f from outside the set is allowed, to see it fail.

    >>> data = Distribution(p=[0.5, 0.5], eta=[0, 1])
    >>> errors = decompose(data, hypotheses=[[-1, 1]], x=[0], y=[-1], f=[-1, -1])
    >>> errors.excess, errors.bound
    (0.5, 0.0)
    """
    F = signed_labels("hypotheses", matrix("hypotheses", hypotheses, columns=len(data.p)))
    f = signed_labels("f", as_vector("f", f, len(data.p)))
    true, empirical, best_possible = risk(data, F), empirical_risk(F, x, y), bayes_risk(data)
    return Errors(
        excess=float(risk(data, f) - best_possible),
        optimization=float(empirical_risk(f, x, y) - empirical.min()),
        generalization=float(np.abs(empirical - true).max()),
        approximation=float(true.min() - best_possible),
    )


def expected_errors(data: Distribution, hypotheses: ArrayLike, m: int) -> Errors:
    """The errors of the empirical risk minimizer, averaged over every sample of m independent examples."""
    samples = every_sample(data, signed_labels("hypotheses", hypotheses), m)
    return Errors(
        excess=samples.mean_true_risk - bayes_risk(data),
        optimization=0.0,  # the minimizer is exact
        generalization=float(samples.chance @ samples.largest_gap),
        approximation=float(samples.risks.min() - bayes_risk(data)),
    )
