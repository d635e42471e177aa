"""Measure the rounding error of code, which does not show its steps.

Along a short line a function is all but a cubic, so what its fourth differences leave is rounding. That
finds cancellation inside the code, and single precision behind a double result.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.symbols import Symbol
from mathlib.authoring.equations.values.arrays import lower
from mathlib.authoring.equations.values.estimate import EPSILON, Real, Value, are_equal
from mathlib.authoring.equations.values.points import Point, generator

SPACINGS = (1e-11, 1e-8, 1e-5, 1e-3)  # a coarser precision needs a longer step before its last digit turns
STEPS = 9
ROUNDINGS = 32  # by which each computed symbol is moved, as a long calculation may have moved it


def _is_real(value: Any) -> bool:
    return isinstance(value, float | np.floating) or (
        isinstance(value, np.ndarray) and value.dtype.kind == "f"
    )


class Shaken(Point):
    """Another point, `step` spacings along a line, with everything that code computes worked out anew."""

    def __init__(self, origin: Point, spacing: float, step: int) -> None:
        super().__init__(origin.space, origin.seed, origin.pick)
        self.origin, self.distance, self.step, self.given = origin, spacing * step, step, origin.given
        self.variant = (spacing, step)
        self.fixed = {name: self._input(name) for name in origin.fixed}

    def _find(self, symbol: Symbol) -> Any:
        return self._input(symbol.name) if symbol.free and not self.parent else super()._find(symbol)

    def _input(self, name: str) -> Any:
        value, symbol = self.origin.raw(name), self.table.symbols.get(name)
        if self.seed is None or not (symbol and symbol.free and _is_real(value)):
            return self._scaled(value, name)
        domain = self.origin.domain(name)
        goal = domain.draw(generator(2**20, name)) if domain.smooth else value  # so the line stays inside
        return value + self.distance * (goal - value) if np.shape(goal) == np.shape(value) else value

    def _scaled(self, value: Any, name: str) -> Any:
        """Whole numbers stay, as they may be labels or counts."""
        if not _is_real(value) or np.all(value == np.round(value)):
            return value
        return value * (1 + self.distance * generator(0, name).uniform(-1, 1, np.shape(value) or None))

    def _signs(self, name: str, value: Any) -> Any:
        return generator(self.step, name).uniform(-1, 1, np.shape(value) or None) * bool(self.step)

    def from_page(self, name: str) -> Any:
        return self._scaled(super().from_page(name), name)

    def computed(self, symbol: Symbol) -> Any:
        value = super().computed(symbol)
        if not _is_real(value) or np.asarray(value).dtype != float:
            return value
        moved = value * (1 + ROUNDINGS * EPSILON * self._signs(symbol.name, value))
        # A probability that has rounded to one must not pass it.
        return np.where((value == np.round(value)) & (abs(moved) > abs(value)), value, moved)[()]

    def argument(self, value: Value) -> Any:
        if isinstance(held := lower(value), int):
            return held
        return lower(Value(value.data + value.error * self._signs("", value.data), flat=value.flat))


def noise(function: Callable[[Point], Value], point: Point) -> Iterator[Real]:
    """Ever wider estimates of each entry's rounding error, to be taken until one is wide enough."""
    if not are_equal(*(function(Shaken(point, 0, 0)) for _ in range(2))):
        raise FormulaError("its code gives another value at each run; take what is random from draws(…)")
    widest: Real = 0.0
    for spacing in SPACINGS:
        try:
            # The point itself is left out, as a jump may lie exactly there.
            line = np.array([function(Shaken(point, spacing, step)).data for step in range(1, STEPS + 1)])
        except NO_VALUE:
            continue
        rough = np.diff(line, 4, axis=0)
        is_noise = (rough.min(axis=0) < 0) & (rough.max(axis=0) > 0)  # curvature keeps its sign
        widest = np.fmax(widest, np.where(is_noise, np.abs(rough).max(axis=0), 0))
        yield widest if widest.ndim else float(widest)
