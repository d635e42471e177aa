"""Hoeffding's inequality: an average of bounded, independent numbers is rarely far from its mean.

Let Z₁, …, Zₘ be independent, each in an interval of length c, and let Z̄ be their average. For ε > 0,

    P(Z̄ − E Z̄ ≥ ε) ≤ exp(−2mε²/c²)    and    P(|Z̄ − E Z̄| ≥ ε) ≤ 2 exp(−2mε²/c²).

In learning, Zᵢ is the loss on example i of one predictor that was fixed before the sample was drawn.
The measurements here take Zᵢ to be c with probability p and 0 otherwise, and sum the binomial law.
"""

import math

import numpy as np

from mathlib.arrays import Vector, closed_unit_interval, open_unit_interval, positive, positive_count
from mathlib.theory.inputs import draws
from mathlib.theory.outcomes import chance_of_reaching, multinomial, smallest_radius


def hoeffding_bound(m: int, epsilon: float, *, c: float = 1.0, two_sided: bool = True) -> float:
    """2 exp(−2mε²/c²), or half of it for one side. Above 1 it is true and says nothing."""
    m, epsilon, c = positive_count("m", m), positive("epsilon", epsilon), positive("c", c)
    sides, ratio = 2 if two_sided else 1, epsilon / c
    return sides * math.exp(-2 * m * ratio * ratio)


def hoeffding_radius(m: int, delta: float, *, c: float = 1.0, two_sided: bool = True) -> float:
    """The ε at which the bound equals δ: c √(log(2/δ) / 2m), with 1/δ for one side.

    >>> print(f"{hoeffding_radius(102, 0.05):.4f}")
    0.1345
    """
    m, delta, c = positive_count("m", m), open_unit_interval("delta", delta), positive("c", c)
    sides = 2 if two_sided else 1
    return c * math.sqrt((math.log(sides) - math.log(delta)) / (2 * m))


def deviations(m: int, p: float, *, c: float = 1.0, copies: int = 1) -> tuple[Vector, Vector]:
    """Every value that Z̄ − E Z̄ can take, and its chance.

    With `copies` above 1 the m examples are m/copies independent ones, each recorded that many times,
    which breaks independence.
    """
    n, p, c = draws(m, copies), closed_unit_interval("p", p), positive("c", c)
    counts, chance = multinomial([p, 1 - p], n)
    return c * (counts[:, 0] / n - p), chance


def deviation_chance(
    m: int, p: float, epsilon: float, *, c: float = 1.0, copies: int = 1, two_sided: bool = True
) -> float:
    """The true P(|Z̄ − E Z̄| ≥ ε), or P(Z̄ − E Z̄ ≥ ε) for one side.

    >>> print(f"{deviation_chance(100, 0.5, 0.1):.4f} ≤ {hoeffding_bound(100, 0.1):.4f}")
    0.0569 ≤ 0.2707
    >>> print(f"{deviation_chance(100, 0.5, 0.1, copies=10):.4f}")
    0.7539
    """
    epsilon = positive("epsilon", epsilon)
    gap, chance = deviations(m, p, c=c, copies=copies)
    return chance_of_reaching(np.abs(gap) if two_sided else gap, chance, epsilon)


def true_radius(m: int, p: float, delta: float, *, c: float = 1.0, copies: int = 1) -> float:
    """The smallest r with P(|Z̄ − E Z̄| > r) ≤ δ. Unlike Hoeffding's radius, it needs the unknown p."""
    delta = open_unit_interval("delta", delta)
    gap, chance = deviations(m, p, c=c, copies=copies)
    return smallest_radius(np.abs(gap), chance, delta)
