"""Dots in a sum, a product, a list or a matrix."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.arithmetic import Group, Negative, Product, Sum
from mathlib.authoring.equations.notation.binders import Over, Series
from mathlib.authoring.equations.notation.binding import Binder
from mathlib.authoring.equations.notation.functions import Function
from mathlib.authoring.equations.notation.matrices import GRIDS, PAIRS, Entry, Listed, Matrix
from mathlib.authoring.equations.notation.numbers import Constant, Known, is_number
from mathlib.authoring.equations.notation.patterns import Linear, fit, mapped
from mathlib.authoring.equations.notation.sets import InfiniteError, Range, Roster, found_in
from mathlib.authoring.equations.notation.symbols import LOCAL
from mathlib.authoring.equations.read.parser import LIST, SIDE_BY_SIDE, Operand, Parser, joins, opens
from mathlib.authoring.equations.read.tokens import DOTS, Token, outermost, split
from mathlib.authoring.equations.values.arrays import single
from mathlib.authoring.equations.values.estimate import Real, Value
from mathlib.authoring.equations.values.points import Point

FIRST_PLACES = Range(Constant(0), Constant(200))
METHOD = "The dots continue the one pattern that gives the terms beside them."


@dataclass(frozen=True)
class Gap(Node):
    """Dots that have not been given their pattern."""

    misplaced = (
        "these dots stand in no sum, product, list or matrix; put a sign or a comma on each side of them"
    )

    @staticmethod
    @opens(*DOTS)
    def read(p: Parser, _: str) -> Node:
        return Gap()


@dataclass(frozen=True)
class Continued(Binder):
    """The terms of a pattern, in a list. Its variable counts them from 0."""

    span: Range

    @property
    def is_endless(self) -> bool:
        return self.span.last == Constant(math.inf)

    def method(self) -> str:
        return METHOD


@dataclass(frozen=True)
class Continuing(Group):
    """A sum or a product that was written with dots."""

    def method(self) -> str:
        return METHOD


def _one_reading(terms: Sequence[Node]) -> list[Node]:
    """a_{11} has two indices beside a_{1n}, and x_{2n} has one beside x_2."""
    entries = [[part for part in term.parts if isinstance(part, Entry)] for term in terms]
    are_several = all(any(entry.several for entry in own) for own in entries if own)

    def settle(part: Node) -> Node | None:
        if not (isinstance(part, Entry) and part.one and part.several):
            return None
        return replace(part, one=None) if are_several else replace(part, several=())

    return [mapped(term, settle) for term in terms]


def _filled(
    p: Parser,
    items: Sequence[Node],
    build: Callable[[Continued], Node],
    letter: str = "j",
    *,
    is_minus: bool = False,
) -> list[Node]:
    """The items, with each pattern in place of its dots and of the terms that it takes in."""
    done: list[Node] = []
    rest = _one_reading(items)
    while Gap() in rest:
        at = rest.index(Gap())
        head, after = rest[:at], rest[at + 1 :]
        tail = after[: after.index(Gap())] if Gap() in after else after
        try:
            found = fit(head, tail, p.source.table)
        except FormulaError as error:
            raise FormulaError(str(error), p.taken.start) from None
        following = found.pattern.term(found.first + Linear.of(found.before))
        if is_minus and found.pattern.algebra.form(following)[0] > 0:
            raise FormulaError(
                "the next term of this pattern is not subtracted; write + before the dots", p.taken.start
            )
        name = f"{LOCAL}{letter}{max(len(term.parts) for term in items)}"  # unlike that of any dots inside
        last = Constant(math.inf) if found.last is None else (found.last - found.first).node()
        term = found.pattern.term(found.first + Linear.of(1, name))
        done += [*head[: -found.before], build(Continued(name, Range(Constant(0), last), term))]
        rest = after[found.after :]
    return done + rest


def _keep_all(p: Parser, operands: list[Operand]) -> None:
    """To show one term fewer before the dots is no slip."""
    edges = {token.start for operand in operands for token in (operand.sign, operand.tokens[0]) if token}
    ends = {token.end for operand in operands for token in (operand.sign, operand.tokens[-1]) if token}
    for key in [key for key in p.source.slips if key[0] in edges and key[1] in ends and "drop" in key[2]]:
        del p.source.slips[key]


def _over(kind: str) -> Callable[[Continued], Node]:
    def build(terms: Continued) -> Node:
        over = Series if terms.is_endless else Over
        return Continuing(over(terms.variable, terms.span, terms.body, kind))

    return build


@joins("sum", "+", "-")
def join_terms(p: Parser, operands: list[Operand]) -> Node:
    node = Sum.join(p, operands)
    if not isinstance(node, Sum) or Gap() not in node.terms:
        return node
    signed = [
        Negative(t) if sign == "-" and t != Gap() else t
        for sign, t in zip(node.signs, node.terms, strict=True)
    ]
    _keep_all(p, operands)
    is_minus = any(sign == "-" and term == Gap() for sign, term in zip(node.signs, node.terms, strict=True))
    terms = _filled(p, signed, _over("sum"), is_minus=is_minus)
    return Sum(tuple(terms), "+" * len(terms))


@joins("term", r"\times", r"\cdot")
@joins("product", SIDE_BY_SIDE)
def join_factors(p: Parser, operands: list[Operand]) -> Node:
    node = Product.join(p, operands)
    if Gap() not in (factors := [operand.node for operand in operands]):
        return node
    _keep_all(p, operands)
    factors = _filled(p, factors, _over("prod"))
    return Product(tuple(factors), (False,) * len(factors))


def spread(items: Sequence[Node], at: Point) -> Iterator[tuple[Node, Point]]:
    """Each item, and each term of a pattern, with the point at which to take it."""
    for item in items:
        if isinstance(item, Continued):
            with at.space.repeating(len(places := item.span.members(at))):
                yield from ((item.body, at.replace({item.variable: place})) for place in places)
        else:
            yield item, at


def _listed(terms: Continued) -> Node:
    if terms.is_endless:
        raise FormulaError(r"a list without end has no value; write its last item after the dots")
    return terms


@dataclass(frozen=True)
class DottedList(Listed):
    """As arguments of a function, its items are one: a vector."""

    @staticmethod
    @opens(LIST)
    def read_items(p: Parser, _: str) -> Node:
        items = _items(p, p.tokens)
        p.index = len(p.tokens)
        return DottedList(tuple(_filled(p, items, _listed)), is_row=False)

    @staticmethod
    @opens("(", "[", first=True)
    def read_bracketed(p: Parser, opening: str) -> Node | None:
        inner = p.bracketed(opened=True)
        if not (outermost(inner, DOTS) and outermost(inner, {","})) or p.taken.text != PAIRS[opening]:
            return None
        node = p.read(inner)
        return replace(node, is_row=opening == "[") if isinstance(node, Listed) else node

    def value(self, at: Point) -> Value:
        items = tuple(Known(item.value(point)) for item, point in spread(self.items, at))
        if not items:
            raise FormulaError("this list is empty, so it tests nothing; narrow the domain")
        return Listed(items, self.is_row).value(at) if items[1:] else items[0].truth


@dataclass(frozen=True)
class DottedSet(Roster):
    """One without end, such as {0, 1, 2, …}, has its members in order."""

    @staticmethod
    @opens(r"\{", first=True)
    def read(p: Parser, _: str) -> Node | None:
        inner = p.bracketed(opened=True)
        if not (outermost(inner, DOTS) and outermost(inner, {","})) or outermost(inner, {":", r"\mid", "|"}):
            return None
        return DottedSet(tuple(_filled(p, _items(p, inner), lambda terms: terms)))

    @property
    def is_endless(self) -> bool:
        return any(isinstance(item, Continued) and item.is_endless for item in self.items)

    def members(self, at: Point) -> Sequence[Any]:
        if self.is_endless:
            raise InfiniteError("a set without end cannot be run through; write a sum up to \\infty")
        return self.first_members(at)

    def first_members(self, at: Point) -> Sequence[Any]:
        items = [
            replace(i, span=FIRST_PLACES) if isinstance(i, Continued) and i.is_endless else i
            for i in self.items
        ]
        return [item.value(point) for item, point in spread(items, at)]

    def contains(self, node: Node, at: Point) -> Real:
        if not self.is_endless:
            return super().contains(node, at)
        value, members = single(node.value(at), "a member of this set"), self.first_members(at)
        if (is_in := found_in([value], members)[0]) or (value.data - members[-1].data) * (
            members[0].data - members[-1].data
        ) > 0:
            return is_in
        raise FormulaError("this lies too far along the set to tell; use a smaller domain")


def _items(p: Parser, tokens: list[Token]) -> list[Node]:
    """A comma may be left out beside the dots."""
    parts = [
        part
        for item in split(tokens, {","})
        for part in (
            [item[:1], item[1:]]
            if item[1:] and item[0].text in DOTS
            else [item[:-1], item[-1:]]
            if item[1:] and item[-1].text in DOTS
            else [item]
        )
    ]
    return [p.read(part) for part in parts]


@dataclass(frozen=True)
class Row(Node):
    cells: tuple[Node, ...]


@dataclass(frozen=True)
class DottedMatrix(Node):
    rows: tuple[Node, ...]

    @staticmethod
    @opens(*(rf"\begin{{{name}}}" for name in GRIDS), first=True)
    def read(p: Parser, key: str) -> Node | None:
        grid = [split(row, {"&"}) for row in split(p.bracketed(opened=True), {"\\\\"}) if row]
        are_dots = [[all(token.text in DOTS for token in cell) for cell in row] for row in grid]
        if not any(
            cell and is_dots
            for row, own in zip(grid, are_dots, strict=True)
            for cell, is_dots in zip(row, own, strict=True)
        ):
            return None
        rows: list[Node] = [
            Gap()
            if all(own)
            else Row(tuple(Gap() if dots else p.read(cell) for cell, dots in zip(row, own, strict=True)))
            for row, own in zip(grid, are_dots, strict=True)
        ]
        node = _diagonal(p, rows) or DottedMatrix(
            tuple(_across(p, row) for row in _filled(p, rows, _listed, "i"))
        )
        return Function("det", node) if "{vmatrix" in key else node

    def value(self, at: Point) -> Value:
        rows = [
            [Known(cell.value(inner)) for cell, inner in spread(row.children, point)]
            for row, point in spread(self.rows, at)
        ]
        if len({len(row) for row in rows}) != 1 or not rows[0]:
            raise FormulaError("the rows of this matrix differ in length")
        return Matrix(tuple(cell for row in rows for cell in row), len(rows[0])).value(at)


def _across(p: Parser, row: Node) -> Node:
    if isinstance(row, Continued):
        return replace(row, body=_across(p, row.body))
    return Row(tuple(_filled(p, row.children, _listed)))


def _diagonal(p: Parser, rows: list[Node]) -> Node | None:
    """A square with zeros off its diagonal."""
    grid = [row.children if isinstance(row, Row) else (Gap(),) * len(rows) for row in rows]
    others = (cell for i, row in enumerate(grid) for j, cell in enumerate(row) if i != j)
    if any(len(row) != len(grid) for row in grid) or not all(c == Gap() or is_number(c, 0) for c in others):
        return None
    entries = _filled(p, [row[index] for index, row in enumerate(grid)], _listed)
    return Function("diag", DottedList(tuple(entries), is_row=False))
