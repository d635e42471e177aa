"""Array types, and the one home of the checks on arguments.

Each check takes the argument's name, so that its error can say which argument is wrong, and returns the
value in the form that a formula can rely on: float64 arrays, Python floats and Python integers.
"""

from contextlib import suppress
from numbers import Integral, Real
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
Vector: TypeAlias = Array
Matrix: TypeAlias = Array  # one example per row
Indices: TypeAlias = NDArray[np.intp]


def numbers(name: str, values: ArrayLike) -> Array:
    """The values as floats. Infinity is allowed; NaN, text and ragged lists are not."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(array.dtype)
        floats = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be a real number, or a rectangular array of them") from None
    if np.isnan(floats).any():
        raise ValueError(f"{name} must not contain NaN")
    return floats


def require(name: str, values: Array, valid: NDArray[np.bool_], rule: str) -> Array:
    """The values, if all are valid; otherwise an error that shows the first one that is not."""
    if not valid.all():
        raise ValueError(f"{name} must be {rule}, but holds {values[~valid].flat[0]:.15g}")
    return values


def finite(name: str, values: ArrayLike) -> Array:
    """The values as floats, none of them infinite."""
    array = numbers(name, values)
    return require(name, array, np.isfinite(array), "finite")


def matrix(name: str, values: ArrayLike, columns: int | None = None) -> Matrix:
    """A finite matrix that is not empty, with the given number of columns if there is one."""
    array = finite(name, values)
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"{name} must be a matrix with at least one row, but has shape {array.shape}")
    if columns not in (None, array.shape[1]):
        raise ValueError(f"{name} must have {columns} columns, but has {array.shape[1]}")
    return array


def as_vector(name: str, values: ArrayLike, length: int | None = None) -> Vector:
    """A list of finite numbers that is not empty, of the given length if there is one."""
    array = finite(name, values)
    if array.ndim != 1 or array.size == 0 or length not in (None, array.size):
        raise ValueError(
            f"{name} must be a list of {length or 'one or more'} numbers, not shape {array.shape}"
        )
    return array


def batch(name: str, values: ArrayLike) -> Array:
    """One or more examples: a finite vector of single measurements, or a matrix."""
    array = finite(name, values)
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(
            f"{name} must be a vector or a matrix with at least one row, but has shape {array.shape}"
        )
    return array


def probabilities(name: str, values: ArrayLike) -> Array:
    """Values from 0 to 1."""
    p = numbers(name, values)
    return require(name, p, (p >= 0) & (p <= 1), "between 0 and 1")


def as_distribution(name: str, probabilities: ArrayLike, length: int | None = None) -> Vector:
    """A vector of probabilities that add up to 1."""
    p = as_vector(name, probabilities, length)
    if (p < 0).any() or abs(p.sum() - 1) > 1e-9:
        raise ValueError(f"{name} must hold probabilities that are not negative and add up to 1")
    return p


def binary_labels(name: str, values: ArrayLike) -> Array:
    """Labels that are 0 or 1."""
    y = numbers(name, values)
    return require(name, y, (y == 0) | (y == 1), "0 or 1")


def signed_labels(name: str, values: ArrayLike) -> Array:
    """Labels that are −1 or 1."""
    y = numbers(name, values)
    return require(name, y, np.abs(y) == 1, "−1 or 1")


def class_indices(name: str, values: ArrayLike, classes: int) -> Indices:
    """Labels that are whole numbers from 0 to classes − 1."""
    y = numbers(name, values)
    valid = (y >= 0) & (y < classes) & (y == np.floor(y))
    return require(name, y, valid, f"a class index from 0 to {classes - 1}").astype(np.intp)


def labeled(X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Vector]:
    """Examples in rows, and a label of ±1 for each."""
    X, y = matrix("X", X), signed_labels("y", y)
    one_per_row("y", y, X)
    return X, y


def one_hot(y: ArrayLike, classes: int) -> Matrix:
    """One row for each label: 1 in the column of its class, 0 in the others.

    >>> one_hot([2, 0], 3).tolist()
    [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]
    """
    return np.asarray(class_indices("y", y, classes)[..., None] == np.arange(classes), dtype=np.float64)


def same_shape(**arrays: NDArray[np.generic]) -> None:
    """Refuse shapes that differ, except that a scalar may stand for every example.

    Left to itself, NumPy would stretch a column and a row of m values into an m × m table.
    """
    if len({array.shape for array in arrays.values() if array.ndim}) > 1:
        shapes = " and ".join(str(array.shape) for array in arrays.values())
        raise ValueError(f"{' and '.join(arrays)} must have the same shape, but have {shapes}")


def one_per_row(name: str, values: NDArray[np.generic], X: Matrix) -> None:
    """Refuse anything but a vector with one value for each row of X."""
    if values.shape != (len(X),):
        raise ValueError(f"{name} must have one value for each of {len(X)} rows, not shape {values.shape}")


def real(value: object) -> float:
    """One number as a float, and anything else as NaN, which then fails every comparison."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    with suppress(OverflowError):
        if isinstance(value, Real) and not isinstance(value, bool):
            return float(value)
    return np.nan


def positive(name: str, value: object) -> float:
    """One finite number above 0."""
    if not 0 < real(value) < np.inf:
        raise ValueError(f"{name} must be a positive number, not {value!r}")
    return real(value)


def nonnegative(name: str, value: object) -> float:
    """One finite number that is 0 or more."""
    if not 0 <= real(value) < np.inf:
        raise ValueError(f"{name} must be zero or a positive number, not {value!r}")
    return real(value)


def open_unit_interval(name: str, value: object) -> float:
    """One number strictly between 0 and 1, such as a failure probability δ."""
    if not 0 < real(value) < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {value!r}")
    return real(value)


def closed_unit_interval(name: str, value: object) -> float:
    """One number from 0 to 1, both included, such as a probability."""
    if not 0 <= real(value) <= 1:
        raise ValueError(f"{name} must lie between 0 and 1, not {value!r}")
    return real(value)


def count(name: str, value: object, least: int = 0, most: int | None = None) -> int:
    """One whole number from `least` to `most`, as a Python integer, whose powers cannot overflow."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, at least {least}, not {value!r}")
    if most is not None and int(value) > most:
        raise ValueError(f"{name} must be at most {most:,}, not {int(value):,}")
    return int(value)


def positive_count(name: str, value: object, *, least: int = 1, most: int | None = None) -> int:
    """A count that starts at 1."""
    return count(name, value, least, most)
