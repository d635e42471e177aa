"""Where a function tends, from its values on a ladder whose rungs halve the distance that is left.

On such a ladder each power of the distance is a geometric sequence, and Wynn's table removes those without
being told the powers. It would as gladly "sum" one that grows, so the steps must first be seen to shrink.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.values.arrays import lift, multiply, show
from mathlib.authoring.equations.values.estimate import (
    EPSILON,
    SAFETY,
    Array,
    Value,
    add,
    are_equal,
    exactly,
    largest,
    negative,
    rounded,
)
from mathlib.authoring.equations.values.trends import heading, progress

TOLERANCE = 1e-6  # of its size. A result that is less sure is refused
SHRINKS = 0.97  # a step that is more of the one before is not seen to shrink
COLUMNS = 8  # of Wynn's table
LEAST_RUNGS = 4
DEPTH = 44  # rungs. Much further out, every float is a whole number
CODE_DEPTH = 20  # code hides the digits that it loses, and may loop over its argument
CODE_WHOLE_DEPTH = 14
CODE_NOISE = 1e-3
MOST_WORK = 5000  # for one ladder
OFFSETS = (math.sqrt(0.5), 1 / math.log(7))  # irrational, so that no ladder keeps in step with a wave


class NoLimitError(FormulaError):
    """There is no such number, and not merely none that could be found. `sign` is that of an infinity."""

    is_inner = False  # it comes from a part of what is being worked out, and says nothing of the whole

    def __init__(self, message: str, sign: int = 0) -> None:
        super().__init__(message)
        self.sign = sign


class TurnsError(FormulaError):
    def __init__(self) -> None:
        super().__init__(
            "its values seem to turn round further out than they can be followed, so this is too uncertain "
            "to judge; if it is right, add <!--stated: reason -->"
        )


@dataclass(frozen=True)
class Curve:
    """A function of one number, and what is known of it."""

    function: Callable[[Value], Value]
    has_code: bool = False
    landmarks: tuple[float, ...] = ()  # places where something may happen, such as a mean
    work: Callable[[], int] = lambda: 0  # a count that grows with what the function costs

    def __call__(self, x: float) -> Value:
        return self.function(lift(x, roundings=0.5))

    def finite(self, x: float) -> Value | None:
        try:
            value = self(x)
        except NoLimitError:
            raise
        except NO_VALUE:
            return None
        return value if is_finite(value) else None


@dataclass
class Run:
    """The values on a ladder toward a target, as far as they could be worked out."""

    target: Value
    values: list[Value] = field(default_factory=list)
    places: list[float] = field(default_factory=list)
    overflows: bool = False  # the ladder went on, but floats did not

    def add(self, rung: Value, value: Value) -> None:
        self.values.append(value)
        self.places.append(progress(rung, self.target))

    def headings(self) -> Array:
        """For each entry, 1 if it is bound for infinity, -1 if for zero, and else 0."""
        columns = zip(*(part.T for part in stacked(self.values)), strict=True)
        return np.array([heading(self.places, *column, overflows=self.overflows) for column in columns])


def is_finite(value: Value) -> bool:
    return largest(value.data) < math.inf


def infinity(sign: int) -> str:
    return "∞" if sign > 0 else "−∞"


def stacked(values: Sequence[Value]) -> tuple[Array, Array]:
    """Their entries and their errors, with a row for each value."""
    if all(value.single for value in values):
        return np.array([[v.data] for v in values]), np.array([[v.error] for v in values], dtype=float)
    both = np.array(np.broadcast_arrays(*(v.data for v in values), *(v.error for v in values)))
    data, error = both.reshape(2, len(values), -1)
    return data, error


def shaped(data: Array, error: Array, like: Value) -> Value:
    return rounded(data.reshape(like.shape), error.reshape(like.shape), like.flat)


def _estimates(data: Array, error: Array) -> tuple[Array, Array]:
    """At each rung, the best guess at the limit from the rungs so far, and its error."""
    best, doubt = data.copy(), np.full(data.shape, np.inf)
    doubt[3:] = 2 * np.max([abs(data[3:] - data[k : k - 3]) for k in range(3)], axis=0) + error[3:]
    steps = abs(np.diff(data, axis=0))
    shrinks = steps[1:] <= SHRINKS * steps[:-1]
    converges = np.zeros(data.shape, dtype=bool)
    converges[4:] = shrinks[2:] & shrinks[1:-1] & shrinks[:-2]
    # Steps that collapse leave less than the last of them, which counts where an overflow ends the ladder.
    collapses = converges[4:] & (steps[3:] <= steps[2:-1] / 100) & (steps[2:-1] <= steps[1:-2] / 4)
    doubt[4:] = np.where(collapses, np.minimum(doubt[4:], steps[3:] + error[4:]), doubt[4:])
    # The table is also made of values that are moved by their errors, to see what it makes of those.
    waves = np.cos(np.outer([math.pi, 2.1], np.arange(len(data))))[:, :, None]
    column = np.concatenate([data[None], data + waves * (error + EPSILON * abs(data))])
    before = np.zeros((3, len(data) + 1, data.shape[1]))
    for order in range(1, min(COLUMNS, len(data) - 3) + 1):
        before, column = column, before[:, 1:-1] + 1 / np.diff(column, axis=1)
        if order % 2 == 0:
            own, rows = column[0], slice(order + 2, None)
            moved = np.maximum(abs(own[2:] - own[1:-1]), abs(own[2:] - own[:-2]))
            found = 2 * moved + abs(column[1:, 2:] - own[2:]).sum(axis=0) + error[rows]
            is_better = converges[rows] & (found < doubt[rows])
            best[rows] = np.where(is_better, own[2:], best[rows])
            doubt[rows] = np.where(is_better, found, doubt[rows])
    return best, doubt


def _onward(pick: np.ufunc, rows: Array) -> Array:
    """For each row, the extreme of it and all later rows."""
    return np.asarray(pick.accumulate(rows[::-1])[::-1])


def settle(values: Sequence[Value], tolerance: float = TOLERANCE, *, noise: float = 0) -> Value | None:
    """The limit of a ladder's values, if they show one. No guess counts that a later rung belies.

    `noise` is the share of its size by which a later value may stray for digits that were lost unseen.
    """
    if len(values) < LEAST_RUNGS:
        return None
    data, error = stacked(values)
    with np.errstate(all="ignore"):
        best, doubt = _estimates(data, error)
        size = np.minimum(abs(data).max(), np.maximum(abs(best), 1))
        reach = SAFETY * doubt
        room = abs(data - best) + reach + noise * size
        is_upheld = (
            (_onward(np.maximum, data - SAFETY * error) <= best + room)
            & (_onward(np.minimum, data + SAFETY * error) >= best - room)
            & (_onward(np.maximum, best - reach) <= best + reach)
            & (_onward(np.minimum, best + reach) >= best - reach)
        )
    doubt = np.where(is_upheld, doubt, np.inf)
    chosen = doubt.argmin(axis=0), np.arange(data.shape[1])
    is_zero = (abs(data) <= SAFETY * error).all(axis=0) & (doubt[chosen] <= tolerance)
    if not (is_zero | (doubt[chosen] <= tolerance * size[chosen])).all():
        return None
    return shaped(best[chosen], doubt[chosen], values[-1])


def growth(values: Sequence[Value]) -> int:
    """The sign of the infinity toward which single numbers go with steps that do not shrink, or 0."""
    if len(values) < LEAST_RUNGS or not values[-1].single:
        return 0
    steps = [add(later, negative(value)) for value, later in pairwise(values)]
    data, error = (part[-5:, 0] for part in stacked(steps))
    sign = int(np.sign(data[-1]))
    if not (sign * data > 2 * SAFETY * error).all():
        return 0
    if (sign * np.diff(data) >= 0).all():
        return sign
    step = settle(steps)
    return sign if step and sign * step.data > max(abs(data[-1]) / 2, SAFETY * step.error) else 0


def wavers(values: Sequence[Value]) -> bool:
    """Whether the values go up and down to the last, by no less than before."""
    if len(values) < 3 * LEAST_RUNGS:
        return False
    data, error = stacked(values)
    steps = np.diff(data, axis=0)
    steps[abs(steps) <= SAFETY * (error[1:] + error[:-1])] = 0
    early, late = np.array_split(steps, 2)
    turns = (late[1:] * late[:-1] < 0).sum(axis=0)
    return bool(((turns > 1) & (abs(late[-6:]).max(axis=0) > abs(early).max(axis=0) / 3)).any())


def rungs(
    target: Value, side: int, *, whole: bool, has_code: bool, which: int = 0, each: int = 1
) -> list[Value]:
    """One of two ladders toward the target from one side, with `each` rungs to a halving."""
    depth = (CODE_WHOLE_DEPTH if whole else CODE_DEPTH) if has_code else DEPTH
    powers = [2 ** (count / each) for count in range(depth * each + 1)]
    if whole:
        return [exactly(-side * (number + which)) for number in dict.fromkeys(map(round, powers))]
    if math.isinf(target.data):
        return [rounded(-side * power * OFFSETS[which], 0.0) for power in powers]
    first = side * OFFSETS[which] * min(abs(target.data) or 1, 1)
    least = 256 * (target.error + EPSILON * abs(target.data))
    return [rounded(target.data + first / p, target.error) for p in powers if abs(first) / p > least]


def _climb(curve: Curve, target: Value, ladder: Iterable[Value]) -> Run:
    """The function's values for as long as floats can hold them. It may have none on the first rungs."""
    run = Run(target)
    flags: list[str] = []
    start, clean, size, least, is_infinite = curve.work(), 0, 0.0, math.inf, False
    for rung in ladder:
        flags.clear()
        try:
            with np.errstate(over="call", under="call", call=lambda kind, _: flags.append(kind)):
                value = curve.function(rung)
        except NoLimitError:
            raise
        except NO_VALUE:
            value = Value(math.nan)
        if not is_finite(value):
            is_infinite = bool(np.isinf(value.data).any())
            if len(run.values) >= LEAST_RUNGS:
                run.overflows = True
                break
            run = Run(target)
            continue
        error = largest(value.error)
        size, least = max(size, largest(value.data)), min(least, error or math.inf)
        if error > max(size / 100, 1e4 * least):
            break
        if flags and clean >= LEAST_RUNGS <= len(run.values):
            before, last = run.values[-2:]
            step = largest(last.data - before.data) + SAFETY * (error + largest(last.error))
            # A jump may be no more than the overflow itself, and so may a zero after a rise.
            is_lost = not largest(value.data) and largest(last.data) > 0
            if is_lost or largest(value.data - last.data) > 2 * step:
                run.overflows = True
                break
        clean += not flags
        run.add(rung, value)
        if curve.work() - start > MOST_WORK:
            break
    if len(run.values) < LEAST_RUNGS and (run.values or is_infinite):
        raise FormulaError("too few of its values can be worked out to tell its limit")
    return run


def _along(curve: Curve, target: Value, ladder: Iterable[Value]) -> Value | None:
    """The limit, which may be infinite, or None if the function has no values there."""
    climbed = _climb(curve, target, ladder)
    if not (run := climbed.values):
        return None
    is_wavering = wavers(run)
    if (curve.has_code or not is_wavering) and (found := settle(run, noise=CODE_NOISE * curve.has_code)):
        is_zero = np.ravel(abs(found.data) <= SAFETY * found.error)
        if ((climbed.headings() > 0) & (is_zero | climbed.overflows)).any():
            raise TurnsError
        return found
    if sign := growth(run):
        if climbed.headings()[0] < 0:
            raise TurnsError
        return Value(sign * math.inf)
    if is_wavering:
        raise NoLimitError("this limit does not exist: its values keep going up and down")
    raise FormulaError(
        f"its values come to {show(run[-1])} without settling, so this limit does not exist or is "
        "approached too slowly to tell; if it is right, add <!--stated: reason -->"
    )


def tail(curve: Curve, target: Value, side: int, *, whole: bool = False) -> int:
    """1 if the area under the curve near the target is bound to grow without end, -1 if to fade, else 0."""

    def weight(x: Value) -> Value:
        return multiply(curve.function(x), x if math.isinf(target.data) else add(x, negative(target)))

    try:
        ladder = rungs(target, side, whole=whole, has_code=curve.has_code)
        run = _climb(replace(curve, function=weight), target, ladder)
    except NO_VALUE:
        return 0
    return int(run.headings().max()) if run.values else 0


def vetoed(work_out: Callable[[], Value], heading: int) -> Value:
    """A sum or an area, unless its `tail` belies that it is finite, or that it is not."""
    try:
        found = work_out()
    except NoLimitError:
        if heading < 0:
            raise TurnsError from None
        raise
    if heading > 0:
        raise TurnsError
    return found


def limit(curve: Curve, target: Value, sides: Sequence[int], *, whole: bool = False) -> Value | None:
    """The limit from above (1) or below (−1), leaving out a side on which the function has no values."""
    found: list[tuple[int, Value]] = []
    for side in sides:
        for which in (0, 1):
            ladder = rungs(target, side, whole=whole, has_code=curve.has_code, which=which)
            if not (value := _along(curve, target, ladder)):
                break
            found.append((side, value))
    if not found:
        return None
    (first_side, first), *others = found
    for side, other in others:
        if are_equal(first, other):
            continue
        if side == first_side:
            raise NoLimitError(
                f"this limit does not exist: its values come back both to {show(first)} and to {show(other)}"
            )
        above, below = (first, other)[::first_side]
        raise NoLimitError(
            f"this limit does not exist: it is {show(below)} from below and {show(above)} from above; "
            "for one side, add ^+ or ^- to the point that is approached"
        )
    if not is_finite(first):
        sign = int(np.sign(first.data))
        raise NoLimitError(f"this limit does not exist: its values run off to {infinity(sign)}", sign)
    best = min((value for _, value in found), key=lambda value: largest(value.error))
    spread = np.max([abs(value.data - best.data) for _, value in found], axis=0)
    return rounded(best.data, best.error + (float(spread) if best.single else spread), best.flat)
