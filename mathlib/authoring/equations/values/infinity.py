"""Tell a true infinity, as in −log 0, from a number that a float has lost."""

from collections.abc import Callable

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE
from mathlib.authoring.equations.values.estimate import Value
from mathlib.authoring.equations.values.noise import Shaken
from mathlib.authoring.equations.values.points import Point


def is_truly_infinite(function: Callable[[Point], Value], at: Point, *, is_code: bool) -> bool:
    """Work it out afresh, with every overflow an error.

    So is a pole, as rounding may have made its zero. Code is trusted there, as log 0 is a pole to NumPy.
    """
    try:
        with np.errstate(over="raise", under="raise", divide="ignore" if is_code else "raise"):
            function(Shaken(at, 0, 0).in_fractions())
    except NO_VALUE:
        return False
    return True
