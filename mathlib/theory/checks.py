"""Limits on the work that a demonstration takes on, so that a browser is not left hanging.

The checks on an argument's own value are in `mathlib.arrays`.
"""

from mathlib.arrays import closed_unit_interval, open_unit_interval, positive_count
from mathlib.arrays import nonnegative as nonnegative_number
from mathlib.arrays import positive as positive_number

__all__ = [
    "MAX_CASES",
    "MAX_ENTRIES",
    "affordable",
    "closed_unit_interval",
    "enumerable",
    "nonnegative_number",
    "open_unit_interval",
    "positive_count",
    "positive_number",
]

#: The most cases that a demonstration lists one by one: a browser gets through them in about a second.
MAX_CASES = 2**20

#: The most numbers that a table of outcomes may hold: 32 MB.
MAX_ENTRIES = 2**22


def affordable(name: str, size: int, limit: int = MAX_ENTRIES) -> None:
    """Refuse a computation of more than `limit` numbers before it starts."""
    if size > limit:
        raise ValueError(f"{name} is too large: it calls for more than {limit:,} numbers")


def enumerable(name: str, cases: int, *, limit: int = MAX_CASES) -> int:
    """The number of cases that the argument `name` calls for, refused if there are too many to list.

    >>> enumerable("points", 2**40)
    Traceback (most recent call last):
    ValueError: points calls for too many cases to list: the limit is 1,048,576
    """
    if cases > limit:  # the count is left out of the message: it may have thousands of digits
        raise ValueError(f"{name} calls for too many cases to list: the limit is {limit:,}")
    return cases
