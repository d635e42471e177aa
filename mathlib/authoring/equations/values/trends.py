"""Where a ladder's values are bound beyond its last rung.

A power beats any logarithm, and an exponential any power, but perhaps only where no float can follow. The
bend of the values' logarithms shows it sooner. That is a guess, so it may only veto what the values suggest.
"""

import math
from collections.abc import Sequence

import numpy as np

from mathlib.authoring.equations.values.estimate import EPSILON, SAFETY, Array, Value

BENDS = 3  # that must agree at the end of a ladder
KEEPS = 0.9  # the share of a bend that is left at the next rung, unless it fades
UNDERFLOWS = 1e-100
LEAST_RUNGS = 12  # to tell a power from a logarithm


def progress(rung: Value, target: Value) -> float:
    """How far along its ladder a rung is: the logarithm of its size, or of its nearness."""
    return math.log(abs(rung.data)) if math.isinf(target.data) else -math.log(abs(rung.data - target.data))


def heading(places: Sequence[float], data: Array, error: Array, *, overflows: bool) -> int:
    """1 if the values are bound for infinity, -1 if for zero, and 0 if they do not show it."""
    underflows = np.flatnonzero((data[1:] == 0) & (data[:-1] != 0) & (abs(data[:-1]) < UNDERFLOWS))
    if underflows.size:
        kept = underflows[0] + 1
        return heading(places[:kept], data[:kept], error[:kept], overflows=True)
    if len(data) < BENDS + 2 or not data[-BENDS - 2 :].all():
        return 0
    with np.errstate(all="ignore"):
        at, logs = np.asarray(places), np.log(abs(data))
        doubt = SAFETY * (error / abs(data) + EPSILON * (1 + abs(logs)))
        steep = _bends(np.exp(at), logs, doubt) * np.exp(at[1:-1])
        bends = _bends(at, logs, doubt)
    # A factorial keeps its bend against x, where an exponential has none. That keeps its own against log x.
    for last in (steep[-BENDS:], bends[-BENDS:]) if overflows else ():
        if last[0] and (last[1:] / np.where(last, last, np.inf)[:-1] >= KEEPS).all() and abs(last[-1]) > 0.1:
            return int(np.sign(last[-1]))
    sign = int(np.sign(bends[-1]))
    late = len(at) // 4
    if len(at) < LEAST_RUNGS or at[late] <= 1 or not (sign * bends[late:] > 0).all():
        return 0
    marks = np.linspace(late, len(at) - 1, 4).astype(int)
    (earlier, _), (later, unsure) = (_power(at[k], logs[k], doubt[k]) for k in (marks[:3], marks[1:]))
    # A term of lower order looks like a power too, but like one that fades.
    return sign if sign * earlier > 0 and sign * later > max(KEEPS * sign * earlier, unsure) else 0


def _bends(at: Array, logs: Array, doubt: Array) -> Array:
    """Second derivatives, and zero for those that error could explain."""
    gaps = np.diff(at)
    bends = 2 * np.diff(np.diff(logs) / gaps) / (gaps[1:] + gaps[:-1])
    blur = 2 * (doubt[2:] + 2 * doubt[1:-1] + doubt[:-2]) / (gaps[1:] * gaps[:-1])
    return np.where(abs(bends) > blur, bends, 0.0)


def _power(at: Array, logs: Array, doubt: Array) -> tuple[float, float]:
    """The exponent a of the curve c · xᵃ · (log x)ᵇ through three points, and its error."""
    weights = np.linalg.inv(np.column_stack([at, np.log(at), np.ones(3)]))[0]
    return float(weights @ logs), float(abs(weights) @ doubt)
