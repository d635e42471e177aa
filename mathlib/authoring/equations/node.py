"""What every part of a formula can say of itself. The classes that do so are in `notation`."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values.arrays import lower
from mathlib.authoring.equations.values.estimate import Real, Value, every
from mathlib.authoring.equations.values.infinity import is_truly_infinite
from mathlib.authoring.equations.values.points import Point


@dataclass(frozen=True)
class Node:
    """Its fields that hold nodes, singly or in a tuple, are its children."""

    kinked: ClassVar[bool] = False  # it can go wrong in a small place, so it is tried at more points
    approximate: ClassVar[bool] = False  # a numerical method finds it, and may fail at a special point
    transient: ClassVar[bool] = False  # its value may not be kept for a later formula
    misplaced: ClassVar[str] = ""  # why it may not remain once its formula has been read
    is_symbol: ClassVar[bool] = False  # it takes its value straight from a declaration

    def value(self, at: Point) -> Value:
        raise NotImplementedError

    def raw(self, at: Point) -> Any:
        """The value as code holds it, which need not be a number."""
        return lower(self.value(at))

    @cached_property
    def children(self) -> tuple["Node", ...]:
        held = (getattr(self, part.name) for part in fields(self))
        return tuple(n for h in held for n in (h if isinstance(h, tuple) else (h,)) if isinstance(n, Node))

    @cached_property
    def parts(self) -> tuple["Node", ...]:
        """This node and all below it."""
        return (self, *(part for child in self.children for part in child.parts))

    @cached_property
    def names(self) -> frozenset[str]:
        """The names that it leaves free."""
        return frozenset[str]().union(*(child.names for child in self.children))

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        """The free symbols that its value varies with, other than by way of those that are held."""
        return frozenset[str]().union(*(child.inputs(table, held) for child in self.children))

    def has_code(self, table: Table) -> bool:
        """Whether its error is more than the formula's own arithmetic can tell."""
        return self.approximate or any(child.has_code(table) for child in self.children)

    @property
    def operands(self) -> tuple["Node", ...]:
        """The children that it calculates with, leaving out indices and limits."""
        return self.children

    @property
    def holds_symbols(self) -> bool:
        """Whether a reader sees more in it than numbers and functions of them."""
        return any(child.holds_symbols for child in self.children)

    @property
    def bare(self) -> "Node":
        """The node without any parentheses around it."""
        return self

    def method(self) -> str:
        """What the reader's tip should say of how it was worked out."""
        return ""

    def spread(self) -> float:
        """If its latest value came from a sample: the typical size of what was sampled."""
        return 0.0

    def untested(self, at: Point) -> str:
        """What a whole trial, of which this was the last point, has left out."""
        return ""

    def rewritten(self, change: Callable[["Node"], "Node"]) -> Self:
        """The same tree, with the change made to each node below this one."""

        def each(held: Any) -> Any:
            if isinstance(held, tuple):
                return tuple(map(each, held))
            return change(held.rewritten(change)) if isinstance(held, Node) else held

        return replace(self, **{p.name: each(getattr(self, p.name)) for p in fields(self)})


@dataclass(frozen=True)
class Side(Node):
    """One side of a relation, with its LaTeX and its offset in the page, for messages."""

    node: Node
    tex: str = field(compare=False)
    at: int = field(compare=False)

    @cached_property
    def _key(self) -> str | None:
        """Under which a point keeps its value."""
        return None if any(part.transient for part in self.parts) else repr(self.node)

    def value(self, at: Point) -> Value:
        """A value that a claim can rest on."""
        found: Value | None = at.known.get(self._key)
        if found is None:
            try:
                found = self._usable(self.node.value(at), at)
            except NO_VALUE as error:
                raise self.explained(error, at) from error
            if self._key:
                at.known[self._key] = found
        return found

    def _usable(self, value: Value, at: Point) -> Value:
        if value.exact is not None or (type(value.data) is float and value.data - value.data == 0):
            return value
        if not np.size(value.data):
            raise FormulaError("it is empty, so it tests nothing")
        if not np.isfinite(value.data).all():
            if np.isnan(value.data).any():
                raise FormulaError("it is NaN; mend it, narrow the domain, or state a condition")
            if not self._may_be_infinite(at):
                raise FormulaError("it is infinite or too large for a float; mend it, or narrow the domain")
        return value

    def _may_be_infinite(self, at: Point) -> bool:
        if any(part.approximate for part in self.parts):  # a numerical method overflows on its way, and knows
            return r"\infty" in self.tex or self.node.bare.approximate
        return is_truly_infinite(self.node.value, at, is_code=self.node.bare.is_symbol)

    def explained(self, error: Exception, at: Point) -> Exception:
        if getattr(error, "at", None) is not None:
            return error
        return FormulaError(f"in `{self.tex}`: {error} ({at.describe(self.inputs(at.table))})", self.at)


@dataclass(frozen=True)
class Objection:
    """Why a relation fails at a point. A `tie` is a strict relation between sides too close to tell."""

    text: str
    tie: bool = False


@dataclass(frozen=True)
class Condition(Node):
    """Something that is true or false."""

    kinked = True

    def truth(self, at: Point) -> Real:
        """Entry by entry."""
        raise NotImplementedError

    def holds(self, at: Point) -> bool:
        return every(self.truth(at))


@dataclass(frozen=True)
class Relation(Condition):
    """One step of a chain."""

    left: Side
    sign: str
    right: Side

    def objection(self, at: Point) -> Objection | None:
        """As a claim: what is wrong with it here, if anything."""
        raise NotImplementedError


@dataclass(frozen=True)
class Chain(Condition):
    """Relations that follow one another, as in a = b ≤ c. With none, it is the expression `first`."""

    first: Side
    steps: tuple[Relation, ...] = ()

    @property
    def sides(self) -> tuple[Side, ...]:
        return (self.first, *(step.right for step in self.steps))

    def truth(self, at: Point) -> Real:
        truth: Real = True
        for step in self.steps:
            truth = truth & step.truth(at)
        return truth
