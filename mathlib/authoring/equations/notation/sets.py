"""Sets, and belonging to one."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.node import Node, Objection, Relation, Side
from mathlib.authoring.equations.read.atoms import read_base, spelling
from mathlib.authoring.equations.read.parser import BRACKETS, Parser, relates
from mathlib.authoring.equations.read.tokens import Token, commas, split
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import Real, Value, difference, every
from mathlib.authoring.equations.values.points import MAX_TERMS, TOO_MANY, Point

REALS = (r"\mathbb R", r"\R", r"\reals", r"\Reals")


@dataclass(frozen=True)
class Set(Node):
    kinked = True

    def value(self, at: Point) -> Value:
        raise FormulaError(r"a set can only end a chain, after \in")

    def members(self, at: Point) -> Sequence[Any]:
        """Each a Value, or what code would hold."""
        raise FormulaError("only a finite set can be run through; use one, or add <!--stated: reason -->")

    def contains(self, node: Node, at: Point) -> Real:
        """Entry by entry, if the members are numbers."""
        members = self.members(at)
        try:
            value, items = node.value(at), [arrays.lift(member) for member in members]
        except FormulaError:
            if not node.bare.is_symbol:
                raise
            return any(member is node.raw(at) for member in members)  # a function among functions
        if all(item.single for item in items):
            gaps = (difference(value, item) for item in items)
            return np.logical_or.reduce([abs(gap) <= slack for gap, slack in gaps])
        flat = [arrays.rearranged(each, np.ravel) for each in (value, *items)]
        gaps = (difference(flat[0], item) for item in flat[1:] if item.shape == flat[0].shape)
        return any(every(abs(gap) <= slack) for gap, slack in gaps)


def read_set(p: Parser, tokens: list[Token]) -> Set:
    """An interval, a list, all real arrays of a shape, or a declared collection."""
    if not tokens:
        raise p.error("a set is missing here")
    inner, (key, after) = p.over(tokens), read_base(tokens, 0) or (tokens[0].text, 1)
    node: Set
    if key in REALS:
        inner.index = after
        scripts = inner.scripts()
        if scripts.sub or spelling(scripts.sup) == "+":
            raise p.error(r"write a part of the real line as an interval, such as (0, \infty)")
        node = Space(tuple(p.read(size) for size in split(scripts.sup, {r"\times"}) if scripts.sup))
    elif key not in BRACKETS:
        return Collection(p.read(tokens))
    else:
        items = commas(inner.bracketed())
        if key == r"\{" and len(items) == 3 and spelling(items[1]) in (r"\dots", r"\ldots"):
            node = Range(p.read(items[0]), p.read(items[2]))
        elif key == r"\{":
            node = Roster(tuple(map(p.read, items)))
        elif len(items) == 2:
            node = Interval(p.read(items[0]), p.read(items[1]), key + inner.taken.text)
        else:
            raise p.error("an interval needs two ends")
        scripts = inner.scripts()
        if scripts.sub:
            raise p.unreadable(scripts.sub[0])
        node = Tuples(node, p.read(scripts.sup)) if scripts.sup else node
    inner.finish()
    return node


@dataclass(frozen=True)
class Space(Set):
    sizes: tuple[Node, ...]
    kinked = False

    def contains(self, node: Node, at: Point) -> Real:
        wanted = [arrays.whole(size.value(at), "a size") for size in self.sizes] or [1]
        actual = list(node.value(at).shape or (1, 1))
        return actual == wanted or (len(wanted) == 1 and sorted(actual) == [1, wanted[0]])


@dataclass(frozen=True)
class Interval(Set):
    low: Node
    high: Node
    brackets: str

    def contains(self, node: Node, at: Point) -> Real:
        value = node.value(at)
        ends = (difference(self.low.value(at), value), difference(value, self.high.value(at)))
        above, below = (
            gap >= -slack if is_closed else gap > slack
            for (gap, slack), is_closed in zip(
                ends, (self.brackets[0] == "[", self.brackets[1] == "]"), strict=True
            )
        )
        return above & below


@dataclass(frozen=True)
class Range(Set):
    """The whole numbers from one to another."""

    first: Node
    last: Node

    def members(self, at: Point) -> Sequence[Any]:
        first, last = (arrays.whole(end.value(at), "a limit") for end in (self.first, self.last))
        if last - first >= MAX_TERMS:
            raise FormulaError(TOO_MANY)
        return range(first, last + 1)


@dataclass(frozen=True)
class Roster(Set):
    items: tuple[Node, ...]

    def members(self, at: Point) -> Sequence[Any]:
        return [item.raw(at) if item.bare.is_symbol else item.value(at) for item in self.items]


@dataclass(frozen=True)
class Collection(Set):
    """A list or a set that code holds."""

    holder: Node

    def members(self, at: Point) -> Sequence[Any]:
        held = self.holder.raw(at)
        if not isinstance(held, np.ndarray | list | tuple | set | frozenset | range):
            return super().members(at)
        if len(held) > MAX_TERMS:
            raise FormulaError(TOO_MANY)
        return list(held)


@dataclass(frozen=True)
class Tuples(Set):
    base: Set
    length: Node

    def members(self, at: Point) -> Sequence[Any]:
        items = [arrays.lower(arrays.lift(item)) for item in self.base.members(at)]
        length = arrays.whole(self.length.value(at), "a length")
        if length > 20 or len(items) ** length > MAX_TERMS:
            raise FormulaError(TOO_MANY)
        return [np.array(row) for row in itertools.product(items, repeat=length)]

    def contains(self, node: Node, at: Point) -> Real:
        length = arrays.whole(self.length.value(at), "a length")
        return np.size(node.value(at).data) == length and every(self.base.contains(node, at))


@dataclass(frozen=True)
class Membership(Relation):
    kinked = False  # its set says

    @staticmethod
    @relates(r"\in", r"\notin")
    def read(p: Parser, left: Side, sign: Token, tokens: list[Token]) -> Relation:
        return Membership(left, sign.text, p.side(tokens, read_set(p, tokens)))

    @property
    def set(self) -> Set:
        assert isinstance(self.right.node, Set)
        return self.right.node

    def truth(self, at: Point) -> Real:
        try:
            truth = self.set.contains(self.left.node, at)
        except NO_VALUE as error:
            raise self.right.explained(error, at) from error
        return truth if self.sign == r"\in" else np.logical_not(truth)

    def objection(self, at: Point) -> Objection | None:
        if self.holds(at):
            return None
        left, is_shape = self.left, isinstance(self.set, Space)
        found = arrays.shape(left.value(at)) if is_shape else arrays.show(left.node.raw(at))
        verdict = "not in" if self.sign == r"\in" else "in"
        return Objection(f"`{left.tex}` is {found}, which is {verdict} `{self.right.tex}`")
