"""What the rounded numbers in a side of a worked example may stand for."""

import itertools
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mathlib.authoring.equations.claims.figures import is_result, numerals
from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.node import Node, Side
from mathlib.authoring.equations.notation.arithmetic import Sum
from mathlib.authoring.equations.notation.matrices import Transpose
from mathlib.authoring.equations.notation.symbols import Name
from mathlib.authoring.equations.values.arrays import show
from mathlib.authoring.equations.values.estimate import Value, exactly, real
from mathlib.authoring.equations.values.points import Point
from mathlib.authoring.numerals import Numeral

MAX_TRIES = 2000
MAX_POOLED_ENTRIES = 400
Truths = dict[int, Value]  # by the offset where each number ends


def written(numeral: Numeral) -> str:
    return "-" * numeral.negative + numeral.text


def entries_of(value: Value) -> list[Value]:
    if value.single:
        return [value]
    return [
        Value(*pair) for pair in zip(value.data.ravel().tolist(), value.error.ravel().tolist(), strict=True)
    ]


def approximately(number: float, numeral: Numeral, error: float = 0) -> Value:
    """A value with the sign that is written, and room for the different route by which it was computed."""
    size = abs(float(number))
    return Value(-size if numeral.negative else size, error + 1e-13 * size)


def _is_exact(numeral: Numeral) -> bool:
    return numeral.whole and abs(numeral.value) < 100


def _counterparts(node: Node, model: Node, point: Point) -> Iterator[tuple[Numeral, Value]]:
    """Where a side is another with numbers put in, each number and the value that it stands for."""
    node, model = node.bare, model.bare
    if is_result(node) and not isinstance(node, Transpose):
        with suppress(*NO_VALUE):
            entries, found = entries_of(real(model.value(point), "an operand")), list(numerals(node))
            yield from zip(found, entries, strict=True) if len(found) == len(entries) else ()
    elif _outline(node) == _outline(model):
        for pair in zip(node.children, model.children, strict=True):
            yield from _counterparts(*pair, point)


def _outline(node: Node) -> tuple[type, int, str]:
    return type(node), len(node.children), node.signs if isinstance(node, Sum) else ""


@dataclass
class Operands:
    models: list[Side]  # the sides of the chain that are written in symbols
    point: Point
    bound: Mapping[int, float]

    @cached_property
    def pool(self) -> list[Value]:
        """Every entry of every declared value, and of every part of the sides written in symbols."""
        parts: list[Node] = [Name(name) for name in (*self.point.table.symbols, *self.point.fixed)]
        parts += [part for side in self.models for part in side.node.parts]
        found: dict[float, Value] = {}
        for part in parts:
            with suppress(*NO_VALUE, NotImplementedError):  # a symbol without a value on this page
                if np.size((value := part.value(self.point)).data) <= MAX_POOLED_ENTRIES:
                    found |= {abs(entry.data): entry for entry in entries_of(value) if not entry.is_complex}
        return [value for size, value in found.items() if math.isfinite(size)]

    def _pairs(self, side: Side) -> list[tuple[Numeral, Value]]:
        others = (model for model in self.models if model is not side)
        return [pair for model in others for pair in _counterparts(side.node, model.node, self.point)]

    def choices(self, side: Side, *, anchored: bool) -> tuple[Truths, Iterator[Truths]]:
        """The operands that their place or a mark settles, and each way to take the others."""
        found = list(numerals(side))
        if side in self.models and not any(abs(numeral.value) >= 100 for numeral in found):
            return {}, iter([{}])
        known = {
            n.end: exactly(n.value) if _is_exact(n) else approximately(v.data, n, v.error)
            for n, v in self._pairs(side)
            if n.matches(v.data) and not (_is_exact(n) and v.data != n.value)
        }
        known |= {n.end: approximately(self.bound[n.end], n) for n in found if n.end in self.bound}
        rest = [numeral for numeral in found if numeral.end not in known]
        ways = itertools.product(*(self._candidates(numeral, side, anchored=anchored) for numeral in rest))
        ends = [numeral.end for numeral in rest]
        return known, (dict(zip(ends, way, strict=True)) for way in itertools.islice(ways, MAX_TRIES))

    def _candidates(self, numeral: Numeral, side: Side, *, anchored: bool) -> list[Value]:
        """Beside a side in symbols, an exact constant shows by agreeing."""
        exact = exactly(numeral.value)
        if _is_exact(numeral):
            return [exact]

        def distance(value: Value) -> float:
            return float(abs(abs(value.data) - abs(exact.data)))

        near = (approximately(v.data, numeral, v.error) for v in self.pool if distance(v) <= numeral.unit)
        found = sorted((value for value in near if numeral.matches(value.data)), key=distance)
        if anchored or numeral.whole or (side.holds_symbols and not found):
            return [exact, *found]
        if not found:
            hint = f" (the nearest is {show(abs(min(self.pool, key=distance).data))})" if self.pool else ""
            raise FormulaError(
                f"{written(numeral)} is not a declared value correctly rounded{hint}; "
                "correct it, bind it or, if you chose it, add <!--given-->",
                numeral.start,
            )
        return found

    def blame(self, side: Side, known: Truths) -> None:
        """Name the operand that is wrong, if one can be told."""
        pairs = self._pairs(side)
        for numeral in (numeral for numeral in numerals(side) if numeral.end not in known):
            for value in (
                value for other, value in pairs if other == numeral and not numeral.matches(value.data)
            ):
                if abs(value.data - numeral.value) < 20 * numeral.unit:
                    raise FormulaError(
                        f"written {written(numeral)}, but the value put in here is {show(value)}",
                        numeral.start,
                    )
            self._candidates(numeral, side, anchored=False)
