"""An infinite sum or product, as the limit of its partial results after 1, 2, 4, … terms."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.values.arrays import multiply, show
from mathlib.authoring.equations.values.estimate import Value, add, are_equal, exactly, largest, rounded
from mathlib.authoring.equations.values.limits import (
    CODE_WHOLE_DEPTH,
    TOLERANCE,
    Curve,
    NoLimitError,
    growth,
    infinity,
    is_finite,
    settle,
    tail,
    vetoed,
    wavers,
)

MOST_TERMS = 2**13
MOST_WORK = 150_000  # of terms that are themselves sums or integrals
LEAST_TERMS = 16
GOOD = 1e-10  # a relative error that is not worth twice the terms
FAIR = 1e-8  # and one that will do, once more terms bring as much rounding as they remove
NEGLIGIBLE = 1e-15
FAR = 40  # doublings, over which single terms are looked at


def series(curve: Curve, first: int, *, is_product: bool = False) -> Value:
    """The sum or product of the function's values at `first` and all whole numbers after it."""
    heading = 0 if is_product else tail(curve, Value(math.inf), -1, whole=True)
    return vetoed(lambda: _series(curve, first, is_product), heading)


def _series(curve: Curve, first: int, is_product: bool) -> Value:
    kind = "product" if is_product else "series"
    combine: Callable[[Value, Value], Value] = multiply if is_product else add
    far = _far_terms(curve, first, is_product)
    # Terms that fade in the end may well grow at first, as those of Σ k·0.9999ᵏ do.
    weights = [count * size for count, size in far.items()][-4:]
    share = 1 - (1e-3 if curve.has_code else 1e-7)
    fades = len(weights) > 3 and max(weights[2:]) <= share * max(weights[:2])
    total, start = curve.function(exactly(first)), curve.work()
    if not is_finite(total):
        raise NoLimitError(f"the first term of this {kind} is {show(total)}")
    # Partial results after an even and an odd count must agree, as those of Σ(−1)ᵏ do not.
    even: list[Value] = []
    odd: list[Value] = []
    landmark = max((abs(mark) - first for mark in curve.landmarks if abs(mark) < MOST_TERMS / 4), default=0)
    recent: list[float] = []
    latest: deque[float] = deque(maxlen=8)  # the sizes of terms that are not zero
    is_fading, doubt = False, math.inf
    for count in range(2, MOST_TERMS + 2):
        if not (term := curve.finite(first + count - 1)):
            if count < LEAST_TERMS:
                bad = show(curve(first + count - 1))
                raise NoLimitError(f"term {first + count - 1} of this {kind} is {bad}")
            # The parts of a term may overflow, as xᵏ and k! do, after the terms have ceased to matter.
            rest = max([count * size for size in latest] + [t * k for k, t in far.items() if k > count] + [0])
            if latest and not is_product and rest <= GOOD * largest(total.data):
                return rounded(total.data, total.error + rest, total.flat)
            break
        total = combine(total, rounded(term.data, term.error, term.flat))  # exact ratios would grow long
        if not is_finite(total) or curve.work() - start > MOST_WORK:
            break
        recent.append(float(np.ravel(term.data)[np.argmax(np.abs(term.data))]) - is_product)
        latest.extend([abs(recent[-1])] * bool(recent[-1]))
        if count & (count - 1) == 0:
            even.append(total)
        elif (count - 1) & (count - 2) == 0:
            odd.append(total)
            size, later = max(map(abs, recent)), {k: t for k, t in far.items() if k > count}
            # Terms of one sign must fall faster than 1/k, and others must fall.
            power = min(recent) >= 0 or max(recent) <= 0
            is_fading = all(t * (k / count) ** power <= size for k, t in later.items())
            is_fading &= fades or not power or len(weights) < 4
            rest = max([size * count, *(t * k for k, t in later.items())])
            recent = []
            if count > LEAST_TERMS and rest <= NEGLIGIBLE * (1 if is_product else largest(total.data)) > 0:
                return rounded(total.data, total.error + rest * (abs(total.data) if is_product else 1))
            is_past = is_fading and count > max(2 * landmark, LEAST_TERMS)
            if is_past and (found := _both(even, odd, far, FAIR)):
                before, doubt = doubt, largest(found.error)
                if doubt <= GOOD * largest(found.data) or doubt > before / 4:
                    return found
    if is_fading and (found := _both(even, odd, far, TOLERANCE)):
        return found
    raise _failure(kind, even, odd, far, fades)


def _far_terms(curve: Curve, first: int, is_product: bool) -> dict[int, float]:
    """The size of some terms far ahead, by their count, lest the sum stop before they have had their say."""
    depth = CODE_WHOLE_DEPTH if curve.has_code else FAR
    counts = {2**power + extra for power in range(4, depth + 1) for extra in (0, 1)}
    counts |= {round(abs(m)) - first + 1 for m in curve.landmarks if LEAST_TERMS < abs(m) - first < 2**depth}
    found, start = {}, curve.work()
    for count in sorted(counts):
        try:
            term = curve(first + count - 1)
        except NO_VALUE:  # as a factorial does, past its limit
            continue
        if is_finite(term):
            size = np.maximum(abs(term.data - is_product) - term.error, 0.0)
            found[count] = largest(size)
        if curve.work() - start > MOST_TERMS:
            break
    return found


def _both(even: list[Value], odd: list[Value], far: dict[int, float], tolerance: float) -> Value | None:
    one, other = settle(even, tolerance), settle(odd, tolerance)
    if not (one and other and are_equal(one, other)):
        return None
    # To extrapolate is to take the terms as going on as they began. Where they do not, the rest is in doubt.
    sizes = [
        (count, size) for count, size in far.items() if count.bit_count() == 1 and count >= 2 ** len(even) / 4
    ]
    turns = zip(sizes, sizes[1:], sizes[2:], strict=False)
    doubt = max((k * b for (_, a), (k, b), (_, c) in turns if abs(a * c - b * b) > b * b / 4), default=0.0)
    if doubt > tolerance * largest(one.data):
        return None
    return rounded(one.data, one.error + abs(one.data - other.data) + doubt, one.flat)


def _failure(
    kind: str, even: list[Value], odd: list[Value], far: dict[int, float], fades: bool
) -> FormulaError:
    sign = growth(even)
    if sign and sign == growth(odd) and not fades:
        return NoLimitError(f"this {kind} diverges to {infinity(sign)}", sign)
    sizes = list(far.values())
    stays = len(sizes) > 3 and max(sizes[-4:]) >= max(sizes[:4]) / 2 > 0
    if not fades and (stays or wavers(even) or (sign and sign == -growth(odd))):
        return NoLimitError(f"this {kind} diverges: its terms do not die away")
    terms = 2 ** len(even)
    return FormulaError(
        f"this {kind} has not settled after {terms:,} terms, so it diverges or converges too slowly "
        "to tell; narrow the domain, or add <!--stated: reason -->"
    )
