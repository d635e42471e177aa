"""Move a point within its domains: downhill on a score, or until equations hold.

SciPy takes a second to import in each page's process, which is more than these searches cost.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE
from mathlib.authoring.equations.values.estimate import Array
from mathlib.authoring.equations.values.points import Point

RESOLUTION = 1e-9  # of a search, as a share of the domain's width
MOST_UNKNOWNS = 200
NEWTON_STEPS = 60


@dataclass(frozen=True)
class Coordinate:
    """One entry of one free symbol."""

    name: str
    position: int
    low: float
    high: float
    smooth: bool

    @property
    def width(self) -> float:
        return self.high - self.low

    def at(self, point: Point) -> float:
        return float(np.ravel(point.raw(self.name))[self.position])


def coordinates(point: Point, names: Iterable[str]) -> list[Coordinate]:
    """Those entries of the symbols that can be moved, in a seeded order."""
    found = []
    for name in sorted(names):
        domain = point.domain(name)
        if domain.ends and domain.ends[0] < domain.ends[1]:
            positions = range(min(np.size(point.raw(name)), MOST_UNKNOWNS))
            found += [Coordinate(name, position, *domain.ends, domain.smooth) for position in positions]
    return [found[index] for index in np.random.default_rng(point.seed).permutation(len(found))]


def moved(start: Point, axes: Sequence[Coordinate], numbers: Iterable[float]) -> Point:
    values: dict[str, Any] = {}
    for axis, number in zip(axes, numbers, strict=True):
        old = values[axis.name] if axis.name in values else start.raw(axis.name)
        values[axis.name] = start.domain(axis.name).with_entry(old, axis.position, float(number))
    return start.replace(values, redraw=True)


def descend(start: Point, axes: list[Coordinate], score: Callable[[Point], float], tries: int) -> Point:
    """Try each axis in turn, with a step that doubles after a gain and shrinks after none.

    A score of minus infinity ends the search. One that has come to rest gives the point its neighbors.
    """
    changes: dict[str, Any] = {}
    here, best = start, score(start)
    steps = [axis.width / 8 if axis.smooth else max(axis.width // 4, 1) for axis in axes]
    least = [axis.width * RESOLUTION if axis.smooth else 1 for axis in axes]
    while active := [index for index, step in enumerate(steps) if abs(step) >= least[index]]:
        for index in active:
            if tries <= 0 or best == -math.inf:
                return here
            axis, shrunk = axes[index], steps[index] / 4
            for step in (steps[index], -steps[index]):
                try:
                    now = axis.at(here)
                    if (number := min(max(now + step, axis.low), axis.high)) == now:
                        continue
                    tries -= 1
                    wanted = changes | {axis.name: moved(here, [axis], [number]).raw(axis.name)}
                    there = start.replace(wanted, redraw=True)
                    found = score(there)
                except NO_VALUE:
                    continue
                if found < best:
                    here, best, changes, steps[index] = there, found, wanted, 2 * step
                    break
            else:
                steps[index] = shrunk if axis.smooth else int(steps[index] / 2)
    rest = here.replace({})
    rest.neighbors = tuple(
        moved(here, [axis], [axis.at(here) + side * reach])
        for axis in axes[:8]
        if axis.smooth and axis.low < axis.at(here) - (reach := 4 * axis.width * RESOLUTION)
        if axis.at(here) + reach < axis.high
        for side in (-1, 1)
    )
    return rest


def solve(
    start: Point, axes: list[Coordinate], gaps: Callable[[Point], tuple[Array, Array]], *, rough: bool = False
) -> Point | None:
    """Newton's method, for a point at which each gap is within its slack.

    Its neighbors lie as far off as those slacks leave the solution open. `rough` is for gaps that a numerical
    method finds, whose last digits say nothing of their slope.
    """
    low, high = np.array([[axis.low, axis.high] for axis in axes], dtype=float).T
    width = high - low

    def attempt(numbers: Array) -> tuple[Array, Array] | None:
        try:
            found = gaps(moved(start, axes, numbers))
        except NO_VALUE:
            return None
        return found if np.isfinite(found[0]).all() else None

    here = np.array([axis.at(start) for axis in axes])
    if not (now := attempt(here)):
        return None
    for _ in range(NEWTON_STEPS):
        gap, slack = now
        nudges = np.diag(1e-5 * np.maximum(np.abs(here), (10 if rough else 1e-6) * width))
        pairs = [np.clip([here - nudge, here + nudge], low, high) for nudge in nudges]
        ends = [(attempt(below), attempt(above), (above - below).sum()) for below, above in pairs]
        if not all(below and above for below, above, _ in ends):
            return None
        slopes = np.array([(above[0] - below[0]) / span for below, above, span in ends if below and above]).T
        inverse = width[:, None] * np.linalg.pinv(slopes * width, 1e-7)
        step, doubt = -inverse @ gap, np.abs(inverse) @ (np.abs(gap) + slack)
        is_root = (
            np.abs(gap + slopes @ step).max() <= 1e-3 * np.abs(gap).max()
        )  # and no least gap short of it
        if (np.abs(gap) <= slack).all() or (is_root and (np.abs(step) <= 1e-14 * width).all()):
            if (
                doubt > (1e-3 if rough else 1e-4) * width
            ).any() or not slopes.any():  # a gap can also fade away, as a tail does
                return None
            plain = np.array(
                [round(x, 9 - math.floor(math.log10(w))) for x, w in zip(here, width, strict=True)]
            )
            if (found := attempt(plain)) and (np.abs(found[0]) <= found[1]).all():
                here = plain  # a kink or a jump may lie at exactly this short decimal
            root, signs = moved(start, axes, here), np.sin(np.outer([1, 2], np.arange(1, len(axes) + 1) ** 2))
            root.neighbors = tuple(moved(start, axes, here + 4 * doubt * row) for row in (*signs, *-signs))
            return root
        for share in (1, 0.5, 0.25, 0.1, 0.01):
            there = np.clip(here + share * step, low, high)
            if (found := attempt(there)) and np.linalg.norm(found[0]) < np.linalg.norm(gap):
                here, now = there, found
                break
        else:
            return None
    return None
