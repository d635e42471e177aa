"""Lengths, ranks and least squares that hold in any units and at any distance from the origin.

The usual routines compare every column of a table with the largest one. Beside timestamps near 10¹², a
column of ones then passes for rounding and is dropped. Here a column is judged by its own rounding.
These functions take arrays that their callers have checked.
"""

import numpy as np
from numpy.typing import NDArray

from mathlib.arrays import Array, Matrix, Vector

EPSILON = float(np.finfo(np.float64).eps)

#: Floats that agree to this share of their size may be one number, rounded along different routes.
ROUNDING = 16 * EPSILON

#: While the singular values of a matrix are within this factor, NumPy's own routines lose nothing much.
WELL_CONDITIONED = 1e5


def length(x: Array, axis: int | None = None) -> Array:
    """√(Σ x²), also where the squares would overflow or vanish.

    >>> print(f"{length(np.array([3e-200, 4e-200])):.0e}")
    5e-200
    """
    _, exponent = np.frexp(np.abs(x).max(axis=axis, keepdims=True, initial=0))
    scaled = np.ldexp(x, -exponent)  # by a power of two, which changes no digit
    return np.asarray(np.ldexp(np.sqrt((scaled**2).sum(axis=axis)), exponent.squeeze(axis)))[()]


def no_spread(X: Array, precision: float = EPSILON) -> NDArray[np.bool_]:
    """For each column, whether its values differ by rounding at most. `precision` is their type's.

    >>> no_spread(np.array([[0.1 + 0.2, 1e12], [0.3, 1e12 + 1]])).tolist()
    [True, False]
    """
    low, high = X.min(axis=0), X.max(axis=0)
    return np.asarray(high <= low + max(ROUNDING, 2 * precision) * np.maximum(np.abs(low), np.abs(high)))


def centered(X: Array) -> tuple[Array, Array]:
    """The mean row, and X less it. Nearby floats subtract exactly, so the first row is taken off first."""
    rest = X - X[0]
    mean = rest.mean(axis=0)
    return X[0] + mean, rest - mean


def row_space(A: Matrix, size: Vector) -> Matrix:
    """Orthonormal directions Q that span the rows of A, such that the columns of A·Q are far from parallel.

    This is Gram–Schmidt on the columns, longest first. A column adds no direction if what is left of it
    is only rounding. For that, `size` gives each column's length before any mean was taken off.
    """
    m, n = A.shape
    noise = ROUNDING * size + EPSILON * np.sqrt(m) * length(A, axis=0)  # of the data, and of sums over it
    left = A.copy()
    order: list[int] = []
    recipes = np.zeros((min(m, n), n))  # how much of each chosen column has been taken from each column
    R = np.zeros_like(recipes)
    for k in range(len(R)):
        lengths = length(left, axis=0)
        spent = lengths <= noise + length(noise[order, None] * recipes[:k], axis=0)
        if spent.all():
            break
        left[:, spent] = lengths[spent] = 0
        pivot = int(lengths.argmax())
        direction = left[:, pivot] / lengths[pivot]
        for _ in range(2):  # the second pass removes the rounding of the first
            along = direction @ left
            left -= np.outer(direction, along)
            R[k] += along / lengths[pivot]
        recipes[:k] -= np.outer(recipes[:k, pivot], R[k])
        recipes[k], left[:, pivot] = R[k], 0
        order.append(pivot)
    # With the chosen columns first, QR keeps the digits of even the tiniest entries of Q.
    rows = np.array([*order, *sorted(set(range(n)) - set(order))])
    return np.asarray(np.linalg.qr(R[: len(order), rows].T)[0][rows.argsort()], dtype=np.float64)


def least_squares(A: Matrix, B: Array, alpha: float = 0) -> Array:
    """The w that minimizes ‖Aw − b‖²/m + α‖w‖², for a vector b or each column of B. Of many, the shortest.

    >>> t = 1.7e12 + np.arange(5)
    >>> print(f"{least_squares(np.column_stack([t, np.ones(5)]), 3 * np.arange(5.0))[0]:.9f}")
    3.000000000
    """
    root = np.sqrt(len(A)) * np.sqrt(alpha)
    w, _, _, singular = np.linalg.lstsq(*_penalized(A, B, root))
    if singular[0] / WELL_CONDITIONED < singular[-1]:
        return np.asarray(w, dtype=np.float64)
    Q, turned = _turned(A)
    D, target = _penalized(turned, _mean_apart(B), root)
    scale = length(D, axis=0)
    return np.asarray((Q / scale) @ np.linalg.lstsq(D / scale, target)[0], dtype=np.float64)


def svd(A: Matrix) -> tuple[Matrix, Vector, Matrix]:
    """A = U·diag(s)·Vᵀ, without the singular values that are zero. So len(s) is the rank."""
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    sizes = length(A, axis=0)
    if s[0] / WELL_CONDITIONED < s[-1] or sizes.max() / 10 <= sizes.min():  # like columns round alike
        rank = int((s > s[0] * max(A.shape) * EPSILON).sum())
        return U[:, :rank], s[:rank], Vt[:rank]
    Q, _ = _turned(A)
    U, s, Vt = np.linalg.svd(A @ Q, full_matrices=False)
    return U, s, Vt @ Q.T


def _penalized(A: Matrix, B: Array, root: float) -> tuple[Matrix, Array]:
    """A penalty is the squared error of more rows. Solving it so avoids AᵀA, which loses half the digits."""
    if not root:
        return A, B
    n = A.shape[1]
    return np.vstack([A, root * np.eye(n)]), np.concatenate([B, np.zeros((n, *B.shape[1:]))])


def _mean_apart(A: Array) -> Array:
    """√m times the mean row, above the centered rows. No sum of squares changes, yet offsets fill one row."""
    mean, rest = centered(A)
    return np.concatenate([np.sqrt(len(A)) * mean[None], rest])


def _turned(A: Matrix) -> tuple[Matrix, Matrix]:
    """Directions Q that span the rows of A, and A·Q with its mean apart."""
    apart = _mean_apart(A)
    Q = row_space(apart, length(A, axis=0))
    return Q, apart @ Q
