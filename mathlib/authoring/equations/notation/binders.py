"""Sums, products and extremes over an index, which they bind."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Condition, Node
from mathlib.authoring.equations.notation.binding import Binder, Limiting, curve_of, infinite_sign, read_term
from mathlib.authoring.equations.notation.optima import read_optimum
from mathlib.authoring.equations.notation.ranges import Indexed, Subscript, read_subscript, unwritten_index
from mathlib.authoring.equations.notation.sets import Range, Set
from mathlib.authoring.equations.read.parser import BRACKETS, Parser, named, opens
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import Value, add, difference, exactly, rounded
from mathlib.authoring.equations.values.limits import NoLimitError
from mathlib.authoring.equations.values.points import Point
from mathlib.authoring.equations.values.series import series

EXTREMES = ("max", "min", "sup", "inf")
KINDS = {key: word for word in (*EXTREMES, "argmax", "argmin") for key in named(word)}
KINDS |= {r"\sum": "sum", r"\prod": "prod", r"\text{arg max}": "argmax", r"\text{arg min}": "argmin"}
OF_FEW = {"sup": "max", "inf": "min"}
MISTAKEN_FOR = {
    "max": r"\min",
    "min": r"\max",
    "sup": r"\inf",
    "inf": r"\sup",
    "sum": r"\prod",
    "prod": r"\sum",
}
MISTAKEN_FOR |= {"argmax": r"\arg\min", "argmin": r"\arg\max"}
OF_NOTHING = {"sum": 0, "prod": 1}


@dataclass(frozen=True)
class Over(Binder):
    span: Set
    kind: str
    keep: Condition | None = None

    @staticmethod
    @opens(*KINDS, *named("arg"))
    def read(p: Parser, key: str) -> Node | None:
        if key not in KINDS and not (p.peek() and KINDS.get(p.tokens[p.index].key) in ("max", "min")):
            return None
        kind = KINDS.get(key) or "arg" + KINDS[p.take().key]
        p.source.may_swap(p.taken, MISTAKEN_FOR[KINDS[p.taken.key]])
        scripts = p.scripts()
        if not scripts.sub and kind in EXTREMES and not scripts.sup and p.peek() in BRACKETS:
            return Extreme(OF_FEW.get(kind, kind), p.read_all(p.bracketed()))
        sub = scripts.sub or (unwritten_index(p, kind) if not scripts.sup else [])
        if not sub:
            raise p.error(rf"give \{kind} its index, as in \{kind}_{{i=1}}^{{m}}")
        if kind not in OF_NOTHING and not scripts.sup and (optimum := read_optimum(p, kind, sub)):
            return optimum
        return Over._around(p, OF_FEW.get(kind, kind), read_subscript(p, kind, sub, scripts.sup))

    @staticmethod
    def _around(p: Parser, kind: str, subscript: Subscript) -> Node:
        if kind.startswith("arg") and len(subscript.spans) > 1:
            raise p.error(rf"\{kind} over finite ranges takes one index; use a set of pairs as one symbol")
        node, keep = read_term(p, list(subscript.spans)), subscript.keep
        for variable, written in reversed(subscript.spans.items()):
            span = written or Indexed.of(p, variable, node)
            if isinstance(span, Range) and (infinite_sign(span.first) or infinite_sign(span.last)):
                if kind not in OF_NOTHING:
                    raise p.error(rf"\{kind} over all whole numbers cannot be searched; give it a last one")
                node = Series(variable, span, node, kind, keep)
            else:
                node = Over(variable, span, node, kind, keep)
            keep = None  # it may name every index, so it belongs to the innermost
        return node

    def _terms(self, at: Point) -> tuple[list[Point], list[Value]]:
        items = self.span.members(at)
        with at.space.repeating(len(items)):
            points = [at.replace({self.variable: item}) for item in items]
            points = [inner for inner in points if self.keep.holds(inner)] if self.keep else points
            at.space.reached.add((id(self), bool(points)))
            # A worked example has no other point at which there could be terms.
            if not points and (self.kind not in OF_NOTHING or (at.seed is None and at.given >= {*at.fixed})):
                raise FormulaError(self._without_terms)
            return points, [self.body.value(inner) for inner in points]

    @property
    def _without_terms(self) -> str:
        return f"this {self.kind} has no terms, so it tests nothing; mend its range, or the domain"

    def untested(self, at: Point) -> str:
        has_had = [(id(self), has_terms) in at.space.reached for has_terms in (False, True)]
        return self._without_terms if has_had == [True, False] else ""

    def _best(self, at: Point) -> Point:
        """The first place that no other beats by more than rounding."""
        points, terms = self._terms(at)
        scores = [arrays.single(term, f"what {self.kind} compares").data for term in terms]
        if np.isnan(scores).any():
            raise FormulaError(f"what {self.kind} compares is NaN")
        top = terms[int(np.argmax(scores) if self.kind == "argmax" else np.argmin(scores))]
        gaps = (difference(term, top) for term in terms)
        return next(point for point, (gap, slack) in zip(points, gaps, strict=True) if abs(gap) <= slack)

    def raw(self, at: Point) -> Any:
        return self._best(at).raw(self.variable) if self.kind.startswith("arg") else super().raw(at)

    def value(self, at: Point) -> Value:
        if self.kind.startswith("arg"):
            return self._best(at).value(self.variable)
        terms = self._terms(at)[1]
        return reduce(COMBINE[self.kind], terms) if terms else exactly(OF_NOTHING[self.kind])


@dataclass(frozen=True)
class Series(Limiting, Binder):
    """A sum or a product without an end."""

    span: Range
    kind: str
    keep: Condition | None = None

    def found(self, at: Point) -> Value:
        first, last = infinite_sign(self.span.first), infinite_sign(self.span.last)
        if first > 0 or last < 0:
            raise FormulaError(f"this {self.kind} has no terms; its limits are the wrong way round")
        if first and last:
            try:
                return COMBINE[self.kind](self._from(at, 0, 1), self._from(at, 1, -1))
            except NoLimitError as error:
                error.sign = 0  # the other half may undo it
                raise
        start = arrays.whole((self.span.last if first else self.span.first).value(at), "a limit")
        return self._from(at, -start, -1) if first else self._from(at, start, 1)

    def _from(self, at: Point, first: int, sign: int) -> Value:
        curve = curve_of(self.body, self.variable, at, with_landmarks=True)

        def term(count: Value) -> Value:
            index = exactly(sign * int(count.data))
            is_kept = not self.keep or self.keep.holds(at.replace({self.variable: index}))
            return curve.function(index) if is_kept else exactly(OF_NOTHING[self.kind])

        return series(replace(curve, function=term), first, is_product=self.kind == "prod")

    def method(self) -> str:
        return "An infinite sum or product is seen to converge, and extrapolated from its partial results."


def _plus(a: Value, b: Value) -> Value:
    arrays.aligned(a, b, "add")
    return add(a, b)


def _better(choose: np.ufunc, a: Value, b: Value) -> Value:
    arrays.aligned(a, b, "compare")
    gap, slack = difference(a, b)
    if a.single and b.single and abs(gap) > slack:
        return b if choose(gap, 0) else a
    data = choose(a.data, b.data)
    error = np.where(
        abs(gap) > slack, np.where(data == a.data, a.error, b.error), np.maximum(a.error, b.error)
    )
    return a if a.exact is not None and a.exact == b.exact else rounded(data, error, a.flat or b.flat)


COMBINE: dict[str, Callable[[Value, Value], Value]] = {
    "sum": _plus,
    "prod": arrays.multiply,
    "max": lambda a, b: _better(np.maximum, a, b),
    "min": lambda a, b: _better(np.minimum, a, b),
}


@dataclass(frozen=True)
class Extreme(Node):
    """The larger or smaller of its arguments entry by entry, or of the entries of a single one."""

    kind: str
    items: tuple[Node, ...]
    kinked = True

    def value(self, at: Point) -> Value:
        first, *others = (item.value(at) for item in self.items)
        if others or first.single:
            return reduce(COMBINE[self.kind], others, first)
        arrays.aligned(first, first, "compare")
        place = first.data.argmax() if self.kind == "max" else first.data.argmin()
        return arrays.rearranged(first, lambda array: array.flat[place])
