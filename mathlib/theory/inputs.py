"""Where a demonstration's random draws come from, and how many of them are independent."""

import numpy as np

from mathlib.arrays import count, labeled, positive_count
from mathlib.theory.checks import affordable

__all__ = ["affordable", "draws", "generator", "labeled"]


def generator(seed: int) -> np.random.Generator:
    """A random generator that repeats itself. None, which would not, is refused."""
    return np.random.default_rng(count("seed", seed))


def draws(m: int, copies: int) -> int:
    """How many independent draws lie behind m rows, if each draw is written down `copies` times."""
    m, copies = positive_count("m", m), positive_count("copies", copies)
    if m % copies:
        raise ValueError(f"copies must divide m, but {copies} does not divide {m}")
    return m // copies
