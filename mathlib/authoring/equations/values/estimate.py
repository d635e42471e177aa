"""A number, or an array of any rank, with an estimate of its error, and arithmetic entry by entry.

Whole numbers and their ratios are exact. Every other operation adds its own rounding to the error that its
operands bring, so a gap between two sides can be held against what rounding explains, and no more.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import FormulaError

EPSILON = 2.0**-52
SAFETY = 4  # an estimate is of first order, and takes no account of a library's inner steps
UNDERFLOW = 1e-300
MAX_BITS = 100_000  # of a whole number
MAX_RATIO_BITS = 2000  # past this a denominator costs more than its exactness is worth
Exact = int | Fraction
Real = Any  # a float, or an array of floats
Array = np.ndarray[Any, Any]


@dataclass(slots=True, eq=False)
class Value:
    """`data` is a float, or an array of rank two or more with an `error` of the same shape.

    Either may be complex, and the error is then a distance in the plane.
    """

    data: Real
    error: Real = 0.0
    exact: Exact | None = None
    flat: bool = False  # a row or a column that code holds with one dimension

    @property
    def single(self) -> bool:
        return type(self.data) is float or type(self.data) is complex

    @property
    def is_complex(self) -> bool:
        return type(self.data) is not float and np.iscomplexobj(self.data)

    @property
    def shape(self) -> tuple[int, ...]:
        return () if self.single else self.data.shape


def exactly(number: Exact) -> Value:
    if type(number) is not int and number.denominator == 1:
        number = number.numerator
    if type(number) is int and -(2**53) < number < 2**53:
        return Value(float(number), 0.0, number)
    if number.numerator.bit_length() > MAX_BITS:
        raise FormulaError("a number here is too large to work out")
    try:
        data = float(number)
    except OverflowError:
        return Value(_overflow(1 if number > 0 else -1), 0.0, number)
    is_cheap = number.denominator.bit_length() <= MAX_RATIO_BITS
    return Value(data, EPSILON / 2 * abs(data), number if is_cheap else None)


def _overflow(sign: float) -> float:
    """Python's floats overflow in silence. NumPy can report it, which tells it from a true infinity."""
    with np.errstate(over="raise" if np.geterr()["over"] == "raise" else "ignore"):
        return float(np.ldexp(sign, 10_000))


def _watched(result: Value, a: Value, b: Value) -> Value:
    if type(result.data) is float and math.isinf(result.data) and abs(a.data) < math.inf > abs(b.data):
        return Value(_overflow(math.copysign(1, result.data)))
    return result


def real(value: Value, role: str) -> Value:
    if value.is_complex:
        raise FormulaError(rf"{role} must be real, and this is complex; take |z|, \Re z or \Im z")
    return value


def rounded(data: Real, error: Real, flat: bool = False) -> Value:
    """The result of one more operation. An infinity is taken as it is, and a lone entry as a number."""
    if type(data) is not float:
        if np.iscomplexobj(data):
            data = np.asarray(data)
            error = error + 2 * EPSILON * np.abs(data)  # each part takes several roundings
            if (np.abs(data.imag) <= error).all():  # so that z times its conjugate has an order
                data, error = data.real, error + np.abs(data.imag)
        if data.size != 1:
            error = error + EPSILON * np.abs(data)
            if not math.isfinite(error.sum()):
                error = np.where(np.isfinite(error), error, 0.0)
            return Value(data, error, None, flat and data.ndim == 2 and 1 in data.shape)
        data, error = data.item(), np.asarray(error).item()
    error += EPSILON * abs(data)
    return Value(data, error if error < math.inf else 0.0)


def negative(a: Value) -> Value:
    return Value(-a.data, a.error, None if a.exact is None else -a.exact, a.flat)


def add(a: Value, b: Value) -> Value:
    if a.exact is not None and b.exact is not None:
        return exactly(a.exact + b.exact)
    return _watched(rounded(a.data + b.data, a.error + b.error, a.flat or b.flat), a, b)


def times(a: Value, b: Value) -> Value:
    if a.exact is not None and b.exact is not None:
        return exactly(a.exact * b.exact)
    error = abs(a.data) * b.error + (abs(b.data) + b.error) * a.error
    return _watched(rounded(a.data * b.data, error, a.flat or b.flat), a, b)


def divide(a: Value, b: Value) -> Value:
    """A divisor that cannot be told from zero is zero."""
    if a.exact is not None and b.exact:
        return exactly(Fraction(a.exact, b.exact))
    if type(b.data) is float and abs(b.data) > 2 * b.error:
        data = a.data / b.data
        error = (a.error + abs(data) * b.error) / (abs(b.data) - b.error)
        return _watched(rounded(data, error, a.flat), a, b)
    divisor = np.where(abs(b.data) > 2 * b.error, b.data, 0 * b.data)
    data = np.divide(a.data, divisor)
    return rounded(data, (a.error + abs(data) * b.error) / (abs(divisor) - b.error), a.flat or b.flat)


def power(base: Value, exponent: Value) -> Value:
    count = exponent.exact
    if type(count) is int and base.exact:
        size = max(abs(base.exact.numerator), base.exact.denominator)
        if (size.bit_length() - 1) * abs(count) <= (MAX_BITS if type(base.exact) is int else MAX_RATIO_BITS):
            return exactly(Fraction(base.exact) ** count if count < 0 else base.exact**count)
    if type(count) is int and 0 < count <= 8:  # the usual case, without NumPy's cost
        result = base
        for _ in range(count - 1):
            result = times(result, base)
        return result
    if base.is_complex or exponent.is_complex:
        start = Value(base.data + 0j, base.error)
        result = through(lambda x: np.power(x, exponent.data), start)
        turn = np.abs(np.log(np.where(start.data == 0, 1, start.data)))
        drift = np.abs(result.data) * turn * (exponent.error + EPSILON * abs(exponent.data))
        return rounded(np.asarray(result.data), result.error + drift, base.flat or exponent.flat)
    result = through(lambda x: np.power(x, exponent.data), base)
    drift = abs(np.power(abs(base.data), exponent.data + exponent.error) - abs(result.data))
    return rounded(result.data, result.error + np.fmax(drift, 0.0), base.flat or exponent.flat)


def through(function: Callable[[Real], Real], x: Value) -> Value:
    """A continuous function of each entry. An argument outside its domain by a rounding is taken inside."""
    if x.is_complex:
        data = function(x.data)
        around = (abs(function(x.data + side * x.error) - data) for side in (1, -1, 1j, -1j))
        return rounded(data, 2 * reduce(np.fmax, around), x.flat)
    if function is np.log and x.exact == 0:  # a true infinity, which no rounding has made
        return Value(-math.inf)
    low, data, high = function(x.data - x.error), function(x.data), function(x.data + x.error)
    if isinstance(data, float):
        low, data, high = float(low), float(data), float(high)
        if (error := abs(high - data) + abs(low - data)) < math.inf:
            return rounded(data, error)
    data = np.where(np.isnan(data), np.fmax(low, high), data)
    beyond = [function(x.data + side * 2 * x.error) for side in (-1, 1)]
    return rounded(data, np.fmax(abs(beyond[0] - data), abs(beyond[1] - data)), x.flat)


def stepped(function: Callable[[Real], Real], x: Value) -> Value:
    """A function that jumps at whole numbers. The last bit of a float must not decide on which side."""
    nearest = np.round(real(x, "what is rounded or given a sign").data)
    data = function(np.where(abs(x.data - nearest) <= SAFETY * x.error, nearest, x.data))
    if x.single and abs(data) < 2**53:
        return exactly(int(data))
    return rounded(data, 0.0, x.flat)


def difference(a: Value, b: Value) -> tuple[Real, Real]:
    """By how much each entry of `b` exceeds that of `a`, and how much of that their errors could explain."""
    if a.exact is not None and b.exact is not None:
        gap = b.exact - a.exact
        return (exactly(gap).data or UNDERFLOW * (1 if gap > 0 else -1)) if gap else 0.0, 0.0
    slack = SAFETY * (a.error + b.error) + UNDERFLOW
    if a.single and b.single:
        if a.data == b.data and math.isinf(abs(a.data)) and (a.exact or b.exact):  # a huge number is finite
            return (b.data if a.exact else -a.data), slack
        return 0.0 if a.data == b.data else b.data - a.data, slack
    return np.where(a.data == b.data, 0.0, b.data - a.data), slack


def every(truth: Any) -> bool:
    return truth if type(truth) is bool else bool(truth.all())


def largest(numbers: Real) -> float:
    return abs(numbers) if type(numbers) is float else float(np.abs(numbers).max())


def are_equal(a: Value, b: Value) -> bool:
    if a.shape != b.shape:
        return False
    gap, slack = difference(a, b)
    return every(abs(gap) <= slack)
