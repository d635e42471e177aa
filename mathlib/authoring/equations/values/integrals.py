"""An integral over an interval, with its error.

Each panel is a polynomial through points that include its ends, so no jump slips between two panels. It must
also pass through every value that was seen elsewhere in its span, which is how a narrow peak is found once
a scan or a landmark has touched it. Toward an infinite or singular end the panels form a ladder, and the
integral is the limit of their sums. SciPy's `quad` takes neither arrays nor the errors of its values.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.values.arrays import show
from mathlib.authoring.equations.values.chebyshev import AREAS, DEGREE, LAST, NODES, TO_COEFFICIENTS
from mathlib.authoring.equations.values.estimate import EPSILON, Array, Value, add, largest, negative, rounded
from mathlib.authoring.equations.values.limits import (
    TOLERANCE,
    Curve,
    NoLimitError,
    growth,
    infinity,
    settle,
    shaped,
    stacked,
    tail,
    vetoed,
)

GOOD = 1e-10  # a relative error that is not worth more points
ROUGH = 1e-7  # the same, for each integral of a double one
MOST_POINTS = 12_000
MOST_WORK = 600_000  # with the points of the integrals inside
MOST_POLES = 6
RUNGS = 44
SCAN = 2000  # points, where the first look has found nothing but zero
GOLDEN = (math.sqrt(5) - 1) / 2
UNSETTLED = (
    "this integral does not settle, so it diverges or is too rough to work out; "
    "split it where it is singular, or add <!--stated: reason -->"
)


class _PoleError(Exception):
    """The function has no finite value at the place given."""


class _SpentError(Exception):
    """The points have run out."""


@dataclass(frozen=True)
class _Panel:
    low: float
    high: float
    area: Array
    rounding: Array
    misfit: Array  # the error that more points would cure
    mass: float  # the area under the function's size
    worst: float  # the largest misfit that rounding does not explain
    seen: list[float]  # the places in it where the function's value is known


def integral(curve: Curve, low: float, high: float, *, tolerance: float = GOOD) -> Value:
    """Either end may be infinite, and the function may be singular at the ends and at a few other places."""
    if low > high:
        return negative(integral(curve, high, low, tolerance=tolerance))
    if low == high:
        like = curve.finite(low) or Value(0.0)
        return rounded(0 * like.data, 0.0, like.flat)
    job, cuts = _Integration(curve, tolerance), {low, high}
    if math.isinf(low) and math.isinf(high):
        cuts.add(0.0)
    try:
        job.look(low, high)
        for _ in range(MOST_POLES):
            try:
                return job.over(sorted(cuts))
            except _PoleError as pole:
                cuts.add(place := pole.args[0])
    except _SpentError:
        raise FormulaError(UNSETTLED) from None
    raise FormulaError(f"what is integrated is {show(curve(place))} at {place:.6g}")


class _Integration:
    def __init__(self, curve: Curve, tolerance: float) -> None:
        self.curve, self.tolerance, self.start = curve, tolerance, curve.work()
        self.known: dict[float, Value | None] = {}
        self.probes: list[float] = []
        self.mass = self.floor = 0.0

    def at(self, x: float) -> Value | None:
        if x not in self.known:
            if len(self.known) > MOST_POINTS or self.curve.work() - self.start > MOST_WORK:
                raise _SpentError
            self.known[x] = self.curve.finite(x)
        return self.known[x]

    def size(self, x: float) -> float:
        return largest(value.data) if (value := self.at(x)) else 0.0

    def look(self, low: float, high: float) -> None:
        """Find where the function lives, before any panel is trusted."""
        is_rough, is_bounded = self.tolerance > GOOD, math.isfinite(high - low)
        marks = sorted({signed for mark in self.curve.landmarks for signed in (mark, -mark)})
        marks += [(a + b) / 2 for a, b in pairwise(marks)] * (not is_rough)
        origin = next((end for end in (low, high) if math.isfinite(end)), 0.0)
        for count in (8, 64) if is_rough else (64, SCAN):
            shares = (np.arange(count) + GOLDEN) / count
            far = 10 ** (10 * shares - 3)
            places = low + (high - low) * shares if is_bounded else np.append(origin + far, origin - far)
            self.probes = [x for x in (*places.tolist(), *marks) if low < x < high]
            if any([self.size(x) for x in self.probes]):  # noqa: C419, as all are to be looked at
                break
        else:
            if not any(self.known.values()):
                self.curve(place := self.probes[len(self.probes) // 2])  # which may raise the reason
                raise FormulaError(f"what is integrated has no finite value at {place:.6g}")
            if math.isinf(low) and math.isinf(high) and not is_rough:
                raise FormulaError(
                    "what is integrated is 0 wherever it was looked at; give limits around where it lives"
                )
        self.floor = EPSILON * float(np.median([self.size(x) for x in self.probes] or [0])) + 1e-290

    def over(self, cuts: list[float]) -> Value:
        total, self.mass = Value(0.0), 0.0
        for low, high in pairwise(cuts):
            is_open = [math.isinf(end) or not self.at(end) for end in (low, high)]
            middle = (low + high) / 2
            if math.isinf(middle):
                middle = low + is_open[0] if math.isinf(high) else high - is_open[1]
            elif not all(is_open):
                middle = high if is_open[0] else low
            for end, is_improper in zip((low, high), is_open, strict=True):
                if is_improper:
                    total = add(total, self.toward(middle, end))
            if not any(is_open):
                total = add(total, self.between(low, high))
        is_zero = largest(total.error) < 1e-12 and self.mass < 1e-12  # what rounding has left of it
        if largest(total.error) > 10 * max(TOLERANCE, self.tolerance) * self.mass and not is_zero:
            raise FormulaError(UNSETTLED)
        return total

    def panel(self, low: float, high: float, seen: Iterable[float]) -> _Panel:
        half = (high - low) / 2
        nodes = [low, *(low + half + half * NODES[1:-1]).tolist(), high]
        others = [x for x in seen if low < x < high]
        values = []
        for x in (*nodes, *others):
            if not (value := self.at(x)):
                raise _PoleError(x)
            values.append(value)
        self.like = values[0]
        (data, rest), (error, rest_error) = (np.split(part, [DEGREE + 1]) for part in stacked(values))
        misfit, noise = abs(LAST @ data).sum(axis=0), error.max(axis=0)
        if others:
            angles = np.arccos(np.clip((np.array(others) - low) / half - 1, -1, 1))
            fitted = np.cos(np.outer(angles, np.arange(DEGREE + 1))) @ (TO_COEFFICIENTS @ data)
            misfit = np.maximum(misfit, (abs(fitted - rest) - rest_error).max(axis=0))
        mass = half * (AREAS @ abs(data))
        rounding = half * (AREAS @ error) + 4 * EPSILON * mass
        worst = half * float((misfit - 2 * noise).max())
        seen = [*others, *nodes]
        return _Panel(low, high, half * (AREAS @ data), rounding, half * misfit, mass.max(), worst, seen)

    def between(self, low: float, high: float) -> Value:
        """Halve the worst panel until none matters."""
        panels = [self.panel(low, high, self.probes)]
        while True:
            mass = sum(panel.mass for panel in panels)
            worst = max(panels, key=lambda panel: panel.worst)
            middle = (worst.low + worst.high) / 2
            is_good = worst.worst <= self.tolerance * (mass + self.mass) + self.floor * (high - low)
            if is_good or worst.high - worst.low <= 64 * EPSILON * abs(middle):
                break
            panels = [panel for panel in panels if panel is not worst]
            panels += [self.panel(*ends, worst.seen) for ends in ((worst.low, middle), (middle, worst.high))]
        self.mass += mass
        area = np.sum([panel.area for panel in panels], axis=0)
        return shaped(area, np.sum([p.rounding + p.misfit for p in panels], axis=0), self.like)

    def toward(self, start: float, end: float) -> Value:
        """The integral between a good point and an infinite or singular end."""
        heading = tail(self.curve, Value(end), 1 if start > end else -1)
        return vetoed(lambda: self._toward(start, end), heading)

    def _toward(self, start: float, end: float) -> Value:
        if math.isinf(end):
            edges = [start, *(start + math.copysign(2.0**count, end) for count in range(RUNGS))]
        else:
            edges = [end + (start - end) / 2**count for count in range(RUNGS)]
            edges = [edge for edge in edges if abs(edge - end) > 1e-11 * abs(end)]
        anchor = start if math.isinf(end) else end
        marks = [x for mark in self.curve.landmarks for x in (mark, -mark) if abs(x - end) > 1e-9]
        sums: list[Value] = []
        may_converge = self._thins_out(start, end)
        for near, edge in pairwise(edges):
            try:
                part = self.between(min(near, edge), max(near, edge))
            except _PoleError as pole:
                if math.isinf(end) and growth(sums):  # it has overflowed
                    break
                if sums and math.isinf(end) and self._weight(near, end, anchor) <= self._negligible:
                    return sums[-1]  # a tail that has died away, and then lost its value to underflow
                raise pole from None
            sums.append(add(sums[-1], part) if sums else part)
            rest, total = self._weight(edge, end, anchor), sums[-1]
            if math.isinf(end) and may_converge and rest <= self._negligible:
                return rounded(total.data, total.error + rest, total.flat)
            is_past = not any(min(near, end) < mark < max(near, end) for mark in marks)
            is_whole = all(self.at(x) for x in self.probes if min(edge, end) < x < max(edge, end))
            is_fading = (is_whole or math.isinf(end)) and rest <= self._weight(near, edge, anchor)
            if may_converge and is_past and is_fading and (found := settle(sums, 10 * self.tolerance)):
                return found
        if may_converge and (found := settle(sums)):
            return found
        if sign := growth(sums):
            where = infinity(1 if end > 0 else -1) if math.isinf(end) else f"{end:.6g}"
            is_alone = self._is_tame_elsewhere(start, end, sign)
            raise NoLimitError(f"this integral diverges toward {where}", sign * is_alone)
        raise FormulaError(UNSETTLED)

    def _thins_out(self, start: float, end: float) -> bool:
        """Whether rungs add ever less very near the end, where a term too small to see may take over."""
        weights = []
        for share in (1e-8, 1e-11):
            reach = math.copysign(1 / share, end) if math.isinf(end) else (start - end) * share
            value = self.at((start if math.isinf(end) else end) + reach)
            weights.append(float(np.max(abs(value.data) - value.error)) * abs(reach) if value else 0.0)
        return weights[1] <= max(0.95 * weights[0], 0) or weights[0] <= 0

    @property
    def _negligible(self) -> float:
        return 1e-3 * self.tolerance * self.mass

    def _weight(self, first: float, last: float, anchor: float) -> float:
        """Roughly the most that one rung could add from `first` on, by the values that were looked at."""
        low, high = sorted((first, last))
        places = [first, *(x for x in self.probes if low < x < high)]
        gaps = [abs(x - anchor) for x, value in self.known.items() if low < x < high and not value]
        if gaps:  # values may be lost only where the function has long been dying away
            side = [x for x, value in self.known.items() if value and (x - anchor) * (first - anchor) > 0]
            before = [x for x in side if abs(x - anchor) < min(gaps)]
            reach = max((abs(x - anchor) for x in before), default=0)
            places += [x for x in before if abs(x - anchor) > 0.75 * reach]
        return max(self.size(x) * abs(x - anchor) for x in places)

    def _is_tame_elsewhere(self, start: float, end: float, sign: int) -> bool:
        """Whether no other part could diverge the opposite way: ∞ − ∞ is not ∞."""
        others = (self.at(x) for x in self.probes if not min(start, end) < x < max(start, end))
        return all(value and sign * value.data >= 0 for value in others)
