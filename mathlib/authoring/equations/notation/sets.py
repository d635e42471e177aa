"""Sets, and belonging to one."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.node import Node, Objection, Relation, Side
from mathlib.authoring.equations.notation.arithmetic import Group, Power
from mathlib.authoring.equations.notation.matrices import Enclosed, Listed
from mathlib.authoring.equations.notation.numbers import Constant
from mathlib.authoring.equations.notation.symbols import COLLECTIONS
from mathlib.authoring.equations.read.atoms import spelling
from mathlib.authoring.equations.read.parser import Operand, Parser, joins, opens, relates
from mathlib.authoring.equations.read.tokens import Token, closing, commas, outermost, split
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import SAFETY, Real, Value, difference, every, exactly, real
from mathlib.authoring.equations.values.points import MAX_TERMS, TOO_MANY, Point

SYSTEMS = {
    **dict.fromkeys((r"\mathbb R", r"\R", r"\reals", r"\Reals"), "R"),
    **dict.fromkeys((r"\mathbb Z", r"\Z"), "Z"),
    **dict.fromkeys((r"\mathbb N", r"\N", r"\natnums"), "N"),
    **dict.fromkeys((r"\mathbb C", r"\Complex", r"\cnums"), "C"),
}
EMPTY = (r"\emptyset", r"\varnothing", r"\empty", "∅")
UNSURE = "?"  # texts differ on whether zero belongs
HALVES = {"+": r"\ge", r"\ge 0": r"\ge", "+ +": ">", "> 0": ">"}
OPERATIONS = {r"\cup": "∪", "∪": "∪", r"\cap": "∩", "∩": "∩", r"\setminus": "∖", r"\backslash": "∖"}
OPERATIONS[r"\smallsetminus"] = "∖"
MAX_COMPARISONS = 250_000  # between members that cannot be told apart by hashing


class InfiniteError(FormulaError):
    """A set's members cannot be listed."""


@dataclass(frozen=True)
class Member(Node):
    """One member of a set, to be looked for in another."""

    item: Any
    is_symbol = transient = True

    def raw(self, at: Point) -> Any:
        return arrays.lower(self.item) if isinstance(self.item, Value) else self.item

    def value(self, at: Point) -> Value:
        return arrays.lift(self.item)


def _key(item: Any) -> Any:
    """What tells it from other members exactly, if anything does."""
    item = arrays.lower(item) if isinstance(item, Value) and item.single else item
    if isinstance(item, int | np.integer | str):
        return item
    if isinstance(item, set | frozenset):
        return frozenset(item)
    return item if isinstance(item, tuple) and all(isinstance(part, int | str) for part in item) else None


def _are_same(a: Any, b: Any) -> bool:
    try:
        first, second = (arrays.rearranged(arrays.lift(item), np.ravel) for item in (a, b))
    except FormulaError:  # a function among functions, a word, or a set among sets
        return a is b or (_key(a) is not None and _key(a) == _key(b))
    if first.shape != second.shape:
        return False
    gap, slack = difference(first, second)
    return every(abs(gap) <= slack)


def found_in(items: Sequence[Any], members: Sequence[Any]) -> list[bool]:
    keys, known = list(map(_key, items)), set(map(_key, members))
    if None not in known and None not in keys:
        return [key in known for key in keys]
    if len(items) * len(members) > MAX_COMPARISONS:
        raise FormulaError(f"these sets need over {MAX_COMPARISONS:,} comparisons; use smaller ones")
    return [any(_are_same(item, member) for member in members) for item in items]


def distinct(items: Sequence[Any]) -> list[Any]:
    if None not in (keys := list(map(_key, items))):
        return list(dict(zip(keys, items, strict=True)).values())
    if len(items) ** 2 > MAX_COMPARISONS:
        raise FormulaError(f"this set needs over {MAX_COMPARISONS:,} comparisons; use a smaller one")
    return [item for place, item in enumerate(items) if not any(_are_same(item, b) for b in items[:place])]


@dataclass(frozen=True)
class Set(Node):
    kinked = is_symbol = True  # code is handed its members

    def value(self, at: Point) -> Value:
        raise FormulaError(r"a set is not a number; put it after \in or \subseteq, or write |S| for its size")

    def raw(self, at: Point) -> Any:
        items = [Member(item).raw(at) for item in self.members(at)]
        try:
            return frozenset(items)
        except TypeError:  # a set of arrays
            return items

    def members(self, at: Point) -> Sequence[Any]:
        """Each a Value, or what code would hold."""
        raise InfiniteError("only a finite set can be run through; use one, or add <!--stated: reason -->")

    def landmarks(self, at: Point) -> Iterable[Any]:
        """For a set of real numbers, those between which nothing but being whole decides what belongs."""
        return self.members(at)

    def has(self, items: Sequence[Any], at: Point) -> list[bool]:
        try:
            return found_in(items, self.members(at))
        except InfiniteError:
            return [every(self.contains(Member(item), at)) for item in items]

    def contains(self, node: Node, at: Point) -> Real:
        """Entry by entry, if the members are numbers."""
        members = self.members(at)
        try:
            value, items = node.value(at), [arrays.lift(member) for member in members]
        except FormulaError:
            return found_in([node.raw(at)], members)[0]
        if all(item.single for item in items):
            gaps = (difference(value, item) for item in items)
            return np.logical_or.reduce([abs(gap) <= slack for gap, slack in gaps])
        return found_in([value], members)[0]


def read_set(p: Parser, tokens: list[Token]) -> Set:
    """An interval, a list, a system of numbers, a declared collection, or what is made from these."""
    if not tokens:
        raise p.error("a set is missing here")
    if signs := [tokens[index] for index in outermost(tokens, OPERATIONS)]:
        return _combined(p, signs, split(tokens, OPERATIONS))
    if tokens[0].text == r"\{":
        inner = p.over(tokens)
        items = split(inner.bracketed(), {","})
        if (
            len(items) == 3
            and spelling(items[1]) == r"\dots"
            and not any(outermost(item, {"_"}) for item in items)
        ):
            node, scripts = Range(p.read(items[0]), p.read(items[2])), inner.scripts()
            if scripts.sub:
                raise p.unreadable(scripts.sub[0])
            inner.finish()
            return Tuples(node, p.read(scripts.sup)) if scripts.sup else node
    return as_set(p.read(tokens), tokens[0].start)


def as_set(node: Node, start: int) -> Set:
    """What was read as an expression, where a set must stand. `start` is its offset in the page."""
    if isinstance(node, Set):
        return node
    if isinstance(node, Enclosed) and node.opening == r"\{":
        return Roster((node.inner,))
    if isinstance(node, Enclosed) and not isinstance(node.inner, Set):
        return Range(Constant(1), node.inner)
    if isinstance(node, Group):
        return as_set(node.inner, start)
    if isinstance(node, Power):
        return Tuples(as_set(node.base, start), node.exponent)
    if not isinstance(node, Listed):
        return Collection(node)
    if node.is_braced:
        return Roster(tuple(as_set(item, start) if is_braced(item) else item for item in node.items))
    if len(node.items) != 2:
        raise FormulaError("an interval needs two ends", start)
    return Interval(node.items[0], node.items[1], "[]" if node.is_row else "()")


def is_braced(node: Node) -> bool:
    return (isinstance(node, Listed) and node.is_braced) or (
        isinstance(node, Enclosed) and node.opening == r"\{"
    )


@opens(*EMPTY)
def read_empty(p: Parser, _: str) -> Node:
    return Roster(())


@opens("(", "[", r"\{", first=True)
def read_unlike_a_list(p: Parser, opening: str) -> Node | None:
    """A half-open interval, or braces around nothing."""
    last = closing(p.tokens, p.index - 1)
    brackets = opening + p.tokens[last].text
    if brackets == r"\{\}" and last == p.index:
        p.take()
        return Roster(())
    if brackets not in ("(]", "[)") or len(commas(p.tokens[p.index : last])) != 2:
        return None
    low, high = p.read_all(p.bracketed(opened=True))
    return Interval(low, high, brackets)


@joins("sum", *OPERATIONS)
def join(p: Parser, operands: list[Operand]) -> Node:
    return _combined(p, [sign for sign, _, _ in operands if sign], [operand.tokens for operand in operands])


def _combined(p: Parser, signs: list[Token], parts: list[list[Token]]) -> Set:
    if len({OPERATIONS[sign.text] for sign in signs}) > 1:
        raise FormulaError(
            f"either {signs[0].text} or the other operation may come first here; add parentheses",
            signs[0].start,
        )
    node = read_set(p, parts[0])
    for sign, part in zip(signs, parts[1:], strict=True):
        p.source.may_swap(sign, r"\cap" if OPERATIONS[sign.text] == "∪" else r"\cup")
        node = Combination(node, OPERATIONS[sign.text], read_set(p, part))
    return node


@dataclass(frozen=True)
class Combination(Set):
    left: Set
    operation: str
    right: Set

    def members(self, at: Point) -> Sequence[Any]:
        if self.operation == "∪":
            return distinct([*self.left.members(at), *self.right.members(at)])
        try:
            items, other = self.left.members(at), self.right
        except InfiniteError:
            if self.operation == "∖":
                raise
            items, other = self.right.members(at), self.left
        found = zip(items, other.has(items, at), strict=True)
        return distinct([item for item, is_in in found if is_in == (self.operation == "∩")])

    def landmarks(self, at: Point) -> Iterable[Any]:
        return [*self.left.landmarks(at), *self.right.landmarks(at)]

    def contains(self, node: Node, at: Point) -> Real:
        left, right = self.left.contains(node, at), self.right.contains(node, at)
        if self.operation == "∪":
            return np.logical_or(left, right)
        return np.logical_and(left, right if self.operation == "∩" else np.logical_not(right))


@dataclass(frozen=True)
class Space(Set):
    """All arrays of a shape whose entries are of one system of numbers, or of its positive half."""

    sizes: tuple[Node, ...]
    system: str = "R"
    half: str = ""  # how its members compare with zero
    kinked = False

    @staticmethod
    @opens(*SYSTEMS)
    def read(p: Parser, key: str) -> Node:
        system, scripts = SYSTEMS[key], p.scripts()
        sub, sup = spelling(scripts.sub), spelling(scripts.sup)
        if system == "N":
            half = {"": UNSURE, "0": r"\ge", "+": ">", r"\ge 1": ">"}.get(sub) or HALVES.get(sub)
        else:
            half = HALVES.get(sub) if sub else ""
        if not sub and (sup == "+" or (sup, system) == ("*", "N")):
            half, scripts.sup = UNSURE if system == "R" else ">", []
        if half is None or (half and system == "C"):
            raise p.error(
                r"write a part of the real line as \mathbb{R}_+, or as an interval such as (0, \infty)"
            )
        sizes = tuple(p.read(size) for size in split(scripts.sup, {r"\times"}) if scripts.sup)
        return Space(sizes, system, half)

    def has_shape(self, value: Value, at: Point) -> bool:
        wanted = [arrays.whole(size.value(at), "a size") for size in self.sizes] or [1]
        actual = list(value.shape or (1, 1))
        return actual == wanted or (len(wanted) == 1 and sorted(actual) == [1, wanted[0]])

    def landmarks(self, at: Point) -> Iterable[Any]:
        return super().landmarks(at) if self.sizes or self.system == "C" else [0]

    def contains(self, node: Node, at: Point) -> Real:
        value = node.value(at)
        if not self.has_shape(value, at) or (value.is_complex and self.system != "C"):
            return False
        if value.exact is not None:
            is_in = self.system in "RC" or type(value.exact) is int
        else:
            is_in = bool(np.isfinite(value.data).all()) and (self.system in "RC" or _is_whole(value))
        if not (is_in and self.half):
            return is_in
        gap, slack = difference(exactly(0), value)
        if self.half == UNSURE and every(gap >= -slack) and not every(gap > slack):
            cure = (
                r"\mathbb{N}_0 or \mathbb{N}_{>0}"
                if self.system == "N"
                else r"\mathbb{R}_{\ge 0} or \mathbb{R}_{>0}"
            )
            raise FormulaError(f"texts differ on whether 0 is in this set; write {cure}")
        return every(gap > slack if self.half == ">" else gap >= -slack)

    def method(self) -> str:
        return "The numbers that are not negative include 0." * (self.half == r"\ge")


def _is_whole(value: Value) -> bool:
    if not every(SAFETY * value.error < 0.01):
        raise FormulaError("rounding hides whether this is a whole number; use smaller values")
    return every(np.abs(value.data - np.round(value.data)) <= SAFETY * value.error)


@dataclass(frozen=True)
class Interval(Set):
    low: Node
    high: Node
    brackets: str

    def landmarks(self, at: Point) -> Iterable[Any]:
        return [real(end.value(at), "an end of an interval") for end in (self.low, self.high)]

    def contains(self, node: Node, at: Point) -> Real:
        value, (low, high) = node.value(at), self.landmarks(at)
        if value.is_complex:
            return False
        ends = (difference(low, value), difference(value, high))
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
        if not isinstance(held, (np.ndarray, *COLLECTIONS)):
            raise FormulaError(f"{arrays.show(held)} is not a set; only a finite set can be run through")
        if len(held) > MAX_TERMS:
            raise FormulaError(TOO_MANY)
        if isinstance(held, set | frozenset):  # in an order that is the same at every run
            return sorted(
                held, key=lambda item: (item, "") if isinstance(item, int | float) else (0, repr(item))
            )
        return held.tolist() if isinstance(held, np.ndarray) and held.ndim == 1 else list(held)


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
        left = self.left
        is_shape = isinstance(self.set, Space) and not self.set.has_shape(left.value(at), at)
        found = arrays.shape(left.value(at)) if is_shape else arrays.show(left.node.raw(at))
        verdict = "not in" if self.sign == r"\in" else "in"
        return Objection(f"`{left.tex}` is {found}, which is {verdict} `{self.right.tex}`")
