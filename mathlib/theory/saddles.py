"""Saddle points: gradient descent can linger at one, but almost never stays.

A strict saddle is a point with zero gradient where the Hessian has a negative eigenvalue.

Theorem. Let f be twice continuously differentiable, with a gradient that is L-Lipschitz everywhere, and
let 0 < η < 1/L. The starts from which gradient descent at rate η converges to a strict saddle have zero
volume. This says nothing of how long an escape takes, nor that the descent converges at all.

On f(x, y) = x²/2 + cos y, where L = 1, the time is known. A step takes y to y + η·sin y, so from
0 < |y₀| < r < π the number of steps until |y| ≥ r lies between

    log(r/|y₀|)/log(1 + η)  and  log(r/|y₀|)/log(1 + η·sin(r)/r), rounded up.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Matrix, Vector, as_vector, matrix, open_unit_interval, positive, precision


@dataclass(frozen=True)
class Landscape:
    """f(x, y) = x²/2 + h(y): a valley whose floor has the height h. Its gradient is L-Lipschitz."""

    h: Callable[[float], float]
    slope: Callable[[float], float]
    curvature: Callable[[float], float]
    L: float

    def value(self, point: ArrayLike) -> float:
        """f at a point (x, y)."""
        x, y = as_vector("point", point, 2)
        return float(x**2 / 2 + self.h(y))

    def gradient(self, point: ArrayLike) -> Vector:
        """∇f at a point (x, y), to hand to `gradient_descent.descend`."""
        x, y = as_vector("point", point, 2)
        return np.array([x, self.slope(y)])

    def hessian(self, point: ArrayLike) -> Matrix:
        """The second derivatives at a point (x, y)."""
        point = as_vector("point", point, 2)
        return np.diag([1.0, self.curvature(point[1])])


#: h(y) = cos y: a strict saddle at the origin, between minima at y = ±π.
STRICT = Landscape(math.cos, lambda y: -math.sin(y), lambda y: -math.cos(y), L=1)

#: h(y) = sin³ y: the origin is no minimum, yet nothing curves down there. It attracts all 0 < y < π/2.
FLAT = Landscape(
    lambda y: math.sin(y) ** 3,
    lambda y: 3 * math.sin(y) ** 2 * math.cos(y),
    lambda y: 6 * math.sin(y) - 9 * math.sin(y) ** 3,
    L=3,
)


def critical_kind(hessian: ArrayLike) -> str:
    """What the Hessian says of a point with zero gradient: "minimum", "strict saddle" or "undecided".

    As in the theorem, a maximum with a negative eigenvalue counts as a strict saddle.

    >>> critical_kind(STRICT.hessian([0, 0])), critical_kind(FLAT.hessian([0, 0]))
    ('strict saddle', 'undecided')
    """
    H = matrix("hessian", hessian)
    rounding = max(1e-9, 4 * precision(hessian)) * np.abs(H).max()
    if H.shape != H.T.shape or np.abs(H - H.T).max() > rounding:
        raise ValueError("hessian must be square and symmetric")
    lowest = np.linalg.eigvalsh(H)[0]
    if abs(lowest) <= rounding:
        return "undecided"
    return "minimum" if lowest > 0 else "strict saddle"


def escape_step(path: ArrayLike, radius: float = 1) -> int | None:
    """The first step with |y| ≥ radius, or None if the path has none."""
    path, radius = matrix("path", path, columns=2), positive("radius", radius)
    away = np.abs(path[:, 1]) >= radius
    return int(away.argmax()) if away.any() else None


def escape_bounds(offset: float, rate: float, radius: float = 1) -> tuple[int, int]:
    """The fewest and the most steps that an escape from |y₀| = offset can take on the strict landscape."""
    offset, r = positive("offset", offset), positive("radius", radius)
    rate = open_unit_interval("rate", rate)
    if not offset < r < math.pi:
        raise ValueError(f"radius must lie between offset and π, not {radius}")
    growth = math.log(r) - math.log(offset)
    return math.ceil(growth / math.log1p(rate)), math.ceil(growth / math.log1p(rate * math.sin(r) / r))
