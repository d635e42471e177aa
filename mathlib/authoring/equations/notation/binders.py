"""Sums, products and extremes over an index, which they bind."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Condition, Node
from mathlib.authoring.equations.notation.sets import Range, Set, read_set
from mathlib.authoring.equations.notation.symbols import LOCAL
from mathlib.authoring.equations.read.atoms import Scripts, read_base
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import BRACKETS, Parser, named, opens
from mathlib.authoring.equations.read.signs import RELATIONS
from mathlib.authoring.equations.read.tokens import Token, commas, outermost, split
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import Value, add, difference, rounded
from mathlib.authoring.equations.values.points import Point

KINDS = {key: word for word in ("max", "min", "argmax", "argmin") for key in named(word)}
KINDS |= {r"\sum": "sum", r"\prod": "prod", r"\text{arg max}": "argmax", r"\text{arg min}": "argmin"}
MISTAKEN_FOR = {"max": r"\min", "min": r"\max", "sum": r"\prod", "prod": r"\sum"}
FILTERS = (r"\ne", "<", ">", r"\le", r"\ge")


@dataclass(frozen=True)
class Binder(Node):
    """A construct in whose body a variable runs over something, and so means nothing outside."""

    variable: str
    span: Node
    body: Node

    @property
    def scope(self) -> tuple[Node, ...]:
        """The children in which the variable is bound."""
        return tuple(child for child in self.children if child is not self.span)

    @cached_property
    def names(self) -> frozenset[str]:
        inside = frozenset[str]().union(*(node.names for node in self.scope))
        return inside - {self.variable} | self.span.names

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        inside = (node.inputs(table, held | {self.variable}) for node in self.scope)
        return self.span.inputs(table, held).union(*inside)

    @property
    def operands(self) -> tuple[Node, ...]:
        return (self.body,)


def read_variable(p: Parser, tokens: list[Token], *, declared: bool = False) -> str:
    """The name of a letter that is being bound. With `declared`, it must have a domain of its own."""
    match = match_symbol(tokens, 0, p.source.table)
    is_whole = match and match.end == len(tokens) and not match.parameters and match.rest == Scripts()
    if match and is_whole and (match.symbol.free or not declared):
        return match.symbol.name
    base = read_base(tokens, 0)
    if not base or base[1] != len(tokens) or declared:
        written = p.source.text(tokens)
        raise p.error(
            f"give {written} its limits, or declare its range, as in `{written} | an index | i in indices(n)`"
        )
    return LOCAL + base[0]


def local_letters(variables: Sequence[str]) -> set[str]:
    return {variable.removeprefix(LOCAL) for variable in variables if variable.startswith(LOCAL)}


@dataclass(frozen=True)
class Declared(Set):
    """The domain of a free symbol."""

    name: str
    kinked = False

    def members(self, at: Point) -> Sequence[Any]:
        if (values := at.domain(self.name).values) is None:
            raise FormulaError(
                f"{self.name} has no finite range to run through; use one, or add <!--stated: reason -->"
            )
        return values

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        return table.inputs(table.uses(self.name), held)


@dataclass(frozen=True)
class Over(Binder):
    span: Set
    kind: str
    keep: Condition | None = None

    @staticmethod
    @opens(*KINDS, r"\arg")
    def read(p: Parser, key: str) -> Node | None:
        if key == r"\arg" and p.peek() not in (r"\max", r"\min"):
            return None
        kind = KINDS.get(key) or "arg" + p.take().text[1:]
        if kind in MISTAKEN_FOR:
            p.source.may_swap(p.taken, MISTAKEN_FOR[kind])
        scripts = p.scripts()
        if scripts.sub:
            return Over._with_range(p, kind, scripts.sub, scripts.sup)
        if kind not in ("max", "min") or scripts.sup or p.peek() not in BRACKETS:
            raise p.error(rf"give \{kind} its index, as in \{kind}_{{i=1}}^{{m}}")
        return Extreme(kind, p.read_all(p.bracketed()))

    @staticmethod
    def _with_range(p: Parser, kind: str, sub: list[Token], sup: list[Token]) -> Node:
        signs, parts = [sub[cut].text for cut in outermost(sub, RELATIONS)], split(sub, RELATIONS)
        letters, keep = commas(parts[0]), None
        span: Set | None = None
        if signs == [r"\le", r"\le"] and not sup:
            letters, span = commas(parts[1]), Range(p.read(parts[0]), p.read(parts[2]))
        elif signs == ["="] and sup:
            span = Range(p.read(parts[1]), p.read(sup))
        elif signs == [r"\in"] and not sup:
            span = read_set(p, parts[1])
        elif sup or signs[1:] or (signs and signs[0] not in FILTERS):
            raise p.error(rf"write the range of \{kind} as _{{i=1}}^{{m}}, _{{h \in H}} or a declared index")
        elif signs:
            keep = p.chain(sub)
        variables = [read_variable(p, letter, declared=span is None) for letter in letters]
        outer, p.bound = p.bound, p.bound | local_letters(variables)
        node, p.bound = p.term(), outer
        for variable in reversed(variables):
            node = Over(variable, span or Declared(variable), node, kind, keep)
        return node

    def _terms(self, at: Point) -> tuple[list[Point], list[Value]]:
        items = self.span.members(at)
        with at.space.repeating(len(items)):
            points = [at.replace({self.variable: item}) for item in items]
            points = [inner for inner in points if self.keep.holds(inner)] if self.keep else points
            if not points:
                raise FormulaError(f"this {self.kind} has no terms, so it tests nothing; narrow the domain")
            return points, [self.body.value(inner) for inner in points]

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
        return reduce(COMBINE[self.kind], self._terms(at)[1])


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


COMBINE = {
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
