"""Whether a ratio stays bounded, or falls to zero, along a ladder with two rungs to a halving."""

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.values.estimate import SAFETY, Array
from mathlib.authoring.equations.values.limits import Run, TurnsError, stacked

KNOWN = (1e-3, 1e-2, 3e-2)  # a ratio counts while it is known to the first share that leaves enough rungs
LEAST_RUNGS = 5


def outgrows(ratios: Run, *, must_vanish: bool) -> tuple[float, float] | None:
    """An earlier and a later size of an entry of the ratio that belie the order, if any do."""
    if len(ratios.values) < LEAST_RUNGS:
        raise FormulaError("too few of its values can be worked out to tell its order")
    columns = (part.T for part in stacked(ratios.values))
    for data, error, heading in zip(*columns, ratios.headings(), strict=True):
        if (abs(data) <= SAFETY * error).all():
            continue  # nothing is left over
        share = next((share for share in KNOWN if (error <= share * abs(data)).sum() >= LEAST_RUNGS), 0)
        if not share:
            raise FormulaError("what is left over is lost in rounding too soon to tell its order")
        found = _belies(data[error <= share * abs(data)], share, must_vanish)
        if heading == (-1 if found else 1):
            raise TurnsError
        if found:
            return found
    return None


def _belies(ratio: Array, share: float, must_vanish: bool) -> tuple[float, float] | None:
    size, steps = abs(ratio), np.diff(ratio)
    late = steps[-max(len(steps) // 2, LEAST_RUNGS - 1) :]
    late = late[abs(late) > 4 * share * size[-len(late) :]]
    if (late[1:] * late[:-1] < 0).sum() > 2:  # it waves, so its peaks are compared
        before, after = (float(part.max()) for part in np.split(size, [2 * len(size) // 3]))
        return (before, after) if after > (0.1 if must_vanish else 1.5) * before else None
    ends = float(size[-LEAST_RUNGS]), float(size[-1])
    if must_vanish and ends[1] > 0.9 * ends[0]:
        return ends
    earlier, later = ratio[-3] - ratio[-5], ratio[-1] - ratio[-3]
    if abs(later) <= 4 * share * size[-1] or not size[-1]:
        return None
    # A wrong term of a lower order makes the steps grow, even while it first takes the ratio toward zero.
    return ends if abs(later) > (0.9 if size[-1] > size[-3] else 1.1) * abs(earlier) else None
