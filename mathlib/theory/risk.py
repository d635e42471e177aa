"""Risk, the expected loss on a new example, and the Bayes predictor, whose risk nothing can beat.

Let Y be ±1 and η(x) = P(Y = 1 | X = x). Under the 0-1 loss, among all classifiers f with values ±1, the one
that says +1 where η(x) ≥ ½ has the lowest risk, R* = E min(η(X), 1 − η(X)). Any other pays for each input
where it differs from that Bayes predictor f*:

    R(f) − R* = E[ |2η(X) − 1| · 1(f(X) ≠ f*(X)) ].

Here X takes the values 0, …, k − 1, so a predictor is a row of k predictions, a hypothesis set is a matrix
of such rows, and a risk is a finite sum.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import (
    Array,
    Matrix,
    Vector,
    as_distribution,
    as_vector,
    finite,
    keep,
    positive_count,
    probabilities,
)
from mathlib.losses import zero_one_loss
from mathlib.theory.best_prediction import Loss
from mathlib.theory.outcomes import sequences


@dataclass(frozen=True, eq=False, init=False)
class Distribution:
    """Where examples come from: input j has probability p[j], and its label is +1 with probability eta[j]."""

    p: Vector
    eta: Vector

    def __init__(self, p: ArrayLike, eta: ArrayLike) -> None:
        p = as_distribution("p", p)
        eta = probabilities("eta", as_vector("eta", eta, len(p)))
        keep(self, p=p.copy(), eta=eta.copy())

    @property
    def joint(self) -> Vector:
        """The chances of the 2k possible examples: each input with label +1, then each with −1."""
        return np.concatenate([self.p * self.eta, self.p * (1 - self.eta)])


def loss_table(data: Distribution, f: ArrayLike, loss: Loss = zero_one_loss) -> Array:
    """The loss of a predictor f, or of each row of f, on every example in the order of `data.joint`."""
    f = finite("f", f)
    if f.shape[-1:] != data.p.shape:
        raise ValueError(f"f must have one prediction for each of {len(data.p)} inputs, not shape {f.shape}")
    return np.concatenate([loss(1, f), loss(-1, f)], axis=-1)


def risk(data: Distribution, f: ArrayLike, loss: Loss = zero_one_loss) -> Array:
    """R(f) = E loss(Y, f(X)), for one predictor or for each row of f.

    >>> data = Distribution(p=[0.5, 0.3, 0.2], eta=[0.1, 0.8, 0.4])
    >>> print(f"{risk(data, all_classifiers(3)).min():.2f} {bayes_risk(data):.2f}")
    0.19 0.19
    """
    possible = data.joint > 0  # an impossible example costs nothing, even if its loss is infinite
    return loss_table(data, f, loss)[..., possible] @ data.joint[possible]


def bayes_predictor(data: Distribution) -> Vector:
    """+1 where η ≥ ½, and −1 elsewhere."""
    return np.where(data.eta >= 0.5, 1.0, -1.0)


def bayes_risk(data: Distribution) -> float:
    """R* = E min(η, 1 − η): the share of labels that the input cannot predict."""
    return float(data.p @ np.minimum(data.eta, 1 - data.eta))


def all_classifiers(k: int) -> Matrix:
    """All 2ᵏ classifiers on k inputs: lookup tables, able to memorize any labeling."""
    return sequences("k", [-1, 1], k)


def threshold_classifiers(k: int) -> Matrix:
    """The k + 1 classifiers on k inputs that say +1 from some input on, and −1 before it.

    >>> threshold_classifiers(2).tolist()
    [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]]
    """
    k = positive_count("k", k, most=1000)
    return np.where(np.arange(k) >= np.arange(k + 1)[:, None], 1.0, -1.0)
