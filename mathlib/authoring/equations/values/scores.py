"""The mean of a function of one standard normal score, by panels that are split where it is rough.

Any variable is its quantile function of such a score, so its mass lies in the same place whatever its mean
and scale. Many integrals are taken at once, and each round asks for all its nodes in one call.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mathlib.authoring.equations.values.estimate import Array

ORDER = 16
PIECES = 4
NARROWEST = 1e-13
FAR = 7.5  # beyond this score a float may fail, as 1 − U does, where the mathematics does not
NODES = (1 - np.cos(np.pi * np.arange(ORDER + 1) / ORDER)) / 2
_COEFFICIENTS = np.linalg.inv(np.polynomial.chebyshev.chebvander(2 * NODES - 1, ORDER))
WEIGHTS = np.array([0 if k % 2 else 1 / (1 - k * k) for k in range(ORDER + 1)]) @ _COEFFICIENTS
ROUGHNESS = _COEFFICIENTS[-4:]  # two rules can agree by luck at a jump, but four coefficients do not vanish
_TAIL = np.array([6, 8, 12, 20, 28, 37.0])
COARSE = np.concatenate([-_TAIL[::-1], [-4.5, -3, -1.5, 0, 1.5, 3, 4.5], _TAIL])
FINE = np.concatenate([-_TAIL[::-1], np.linspace(-5, 5, 161), _TAIL])
TAILS = "this expectation does not exist, or its tails fade too slowly for it to be found"
POLE = "this expectation does not exist, or has a pole or swings too sharp for it to be found"
UNDEFINED = "this expectation does not exist: what it averages has no finite value for some outcomes"


class Rows(NamedTuple):
    """A row for each place. The function may change abruptly where one of its `guides` passes 0."""

    data: Array
    error: Array
    guides: Array


class Integrals(NamedTuple):
    """One that cannot be found is NaN. Its guides are the least and the greatest of each that was met."""

    rows: Rows
    size: Array  # the mean of the absolute value
    problem: str


def bell(scores: Any) -> Array:
    return np.asarray(np.exp(-(scores**2) / 2) / math.sqrt(2 * math.pi))


def _may_hide(guides: Array, widths: Array) -> Array:
    """For each panel, whether a guide may reach 0 between nodes, moving by more than its width."""
    steps = np.abs(np.diff(guides, axis=1))
    steps[:, 1:] = np.fmax(steps[:, 1:], steps[:, :-1])
    steps[:, :-1] = np.fmax(steps[:, :-1], steps[:, 1:])
    nearest = np.minimum(abs(guides[:, 1:]), abs(guides[:, :-1]))
    return np.asarray(((nearest <= steps) & (steps > widths)).any(axis=(1, 2)))


def _rim(sizes: Array, scores: Array, is_bad: Array, count: int) -> Array:
    """For each integral, the integrand at the outermost nodes where it has a value."""
    sizes, is_bad = sizes.reshape(count, -1, sizes.shape[-1]), is_bad.reshape(count, -1)
    each, ends = np.arange(count), (is_bad.argmin(axis=1), -1 - is_bad[:, ::-1].argmin(axis=1))
    low, high = (sizes[each, end] + bell(scores.reshape(count, -1)[each, end])[:, None] for end in ends)
    return np.asarray(low + high)


def integrate(
    function: Callable[[Array, Array], Rows],
    count: int = 1,
    *,
    edges: Array = COARSE,
    tolerance: float = 1e-13,
    budget: int = 30_000,
    widths: Any = 0.0,
) -> Integrals:
    """`function` takes which integral each score is for, and the scores. `budget` limits their number."""
    owner = np.repeat(np.arange(count), len(edges) - 1)
    low, width = np.tile(edges[:-1], count), np.tile(np.diff(edges), count)
    is_undefined, is_first = np.zeros(count, bool), True
    while len(owner):
        scores = low[:, None] + width[:, None] * NODES
        rows = function(np.repeat(owner, ORDER + 1), scores.ravel())
        data, error, guides = (part.reshape(*scores.shape, part.shape[1]) for part in rows)
        is_bad = np.asarray(~np.isfinite(data).all(axis=2))
        data, error = (
            np.where(is_bad[..., None], 0, part * bell(scores)[..., None]) for part in (data, error)
        )
        span = width[:, None]
        area, size, noise = (span * (WEIGHTS @ part) for part in (data, abs(data), error))
        rough = span * abs(ROUGHNESS @ data).sum(axis=1)
        if is_first:
            sums = np.zeros((5, count, data.shape[2]))
            least, most = np.full((2, count, guides.shape[2]), np.nan)
            rim, usual_noise = _rim(abs(data), scores, is_bad, count), _by(owner, noise, count)
            first_size = _by(
                owner, size, count
            )  # later rounds may climb a tail that grows until it overflows
        np.fmin.at(least, owner, np.fmin.reduce(guides, axis=1))
        np.fmax.at(most, owner, np.fmax.reduce(guides, axis=1))
        is_undefined[owner[((is_bad & (abs(scores) < FAR)).sum(axis=1) > 2) & (width > 1e-9)]] = True
        peak = np.maximum(abs(data).max(axis=1), bell(scores).max(axis=1)[:, None])
        hidden = _may_hide(guides, widths)[:, None] * span * peak
        allowed = tolerance * (sums[1] + _by(owner, size, count))[owner] + 4 * noise + 1e-300
        is_split = (rough + hidden > allowed).any(axis=1) & (width > NARROWEST) & ~is_undefined[owner]
        budget, is_first = budget - scores.size, False
        if is_split.sum() * PIECES * (ORDER + 1) > budget:
            is_split[:] = False
        for total, part in zip(sums, (area, size, noise, rough, hidden), strict=True):
            total += _by(owner[~is_split], part[~is_split], count)
        low = (low[is_split, None] + width[is_split, None] * np.arange(PIECES) / PIECES).ravel()
        owner, width = np.repeat(owner[is_split], PIECES), np.repeat(width[is_split] / PIECES, PIECES)
    area, size, noise, rough, hidden = sums
    floor = 100 * usual_noise + 1e-12 * bool(least.size) + 1e-30
    problems = {
        UNDEFINED: is_undefined,
        TAILS: (rim > 1e-5 * first_size + floor).any(axis=1) & ~is_undefined,
        POLE: (rough > 1e-4 * size + floor).any(axis=1),
    }
    area[np.any(list(problems.values()), axis=0)] = np.nan
    rows = Rows(area, noise + rough + hidden + rim + 4e-15 * size, np.hstack([least, most]))
    return Integrals(rows, size, next((text for text, which in problems.items() if which.any()), ""))


def _by(owner: Array, parts: Array, count: int) -> Array:
    """The sum of each integral's panels."""
    sums = np.zeros((count, parts.shape[1]))
    np.add.at(sums, owner, parts)
    return sums
