"""What the constructs that bind a variable have in common."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from types import CodeType
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.arithmetic import Negative
from mathlib.authoring.equations.notation.numbers import Constant, Number
from mathlib.authoring.equations.notation.symbols import LOCAL, Name
from mathlib.authoring.equations.read.atoms import Scripts, read_base
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import Parser
from mathlib.authoring.equations.read.tokens import Token
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values.estimate import Value
from mathlib.authoring.equations.values.limits import Curve, NoLimitError
from mathlib.authoring.equations.values.points import Point

WHOLE_DOMAINS = ("integers", "indices")
MOST_LANDMARKS = 12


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


def read_term(p: Parser, variables: Sequence[str]) -> Node:
    """The term that follows, with these bound."""
    outer, p.bound = p.bound, p.bound | local_letters(variables)
    node, p.bound = p.term(), outer
    return node


def domain_of(table: Table, variable: str) -> str:
    return table.symbols[variable].domain if variable in table.symbols else ""


def shape_of(at: Point, variable: str) -> tuple[int, ...]:
    """That of a free symbol. Any other variable is a single number."""
    return tuple(getattr(at.domain(variable), "shape", ())) if domain_of(at.table, variable) else ()


def written(table: Table, variable: str) -> str:
    return table.symbols[variable].tex if variable in table.symbols else variable.removeprefix(LOCAL)


def varies_with(node: Node, variable: str, table: Table) -> bool:
    return any(variable in table.upstream(name) for name in node.names)


def infinite_sign(node: Node) -> int:
    """1 if it is written as ∞, −1 if as −∞, and else 0."""
    node = node.bare
    if isinstance(node, Negative):
        return -infinite_sign(node.inner)
    return int(isinstance(node, Constant) and node.number == math.inf)


def support(at: Point, variable: str) -> tuple[float, float]:
    """The interval that a declared real symbol stands for."""
    if not (domain_of(at.table, variable) and (ends := at.domain(variable).support)):
        letter = written(at.table, variable)
        raise FormulaError(f"give {letter} its limits, or declare it as `in reals(low, high)`")
    return ends


def require_movable(variable: str, body: Node, table: Table) -> None:
    """Refuse to move a symbol while another that is tied to it would stay behind."""
    others, letter = body.inputs(table, frozenset([variable])), written(table, variable)
    if tied := sorted(others & table.inputs([variable])):
        raise FormulaError(f"{letter} cannot move while {tied[0]} stays; let {tied[0]} move instead")
    if tied := sorted(name for name in others if variable in table.upstream(name)):
        raise FormulaError(f"{letter} cannot move, as the domain of {tied[0]} uses it; take another letter")


def curve_of(body: Node, variable: str, at: Point, *, with_landmarks: bool = False) -> Curve:
    """The body as a function of one number."""
    require_movable(variable, body, at.table)
    space = at.space

    def function(x: Value) -> Value:
        space.work += 1
        return body.value(at.replace({variable: x}))

    marks = dict.fromkeys(abs(x) for x in _landmarks(body, variable, at)) if with_landmarks else {}
    landmarks = tuple(mark for mark in marks if mark < math.inf)[:MOST_LANDMARKS]
    return Curve(function, body.has_code(at.table), landmarks, lambda: space.work)


def _landmarks(body: Node, variable: str, at: Point) -> Iterator[float]:
    """The numbers that it and its code hold, as a peak, a jump or a pole is likely to lie at one of them."""
    table = at.table
    names = sorted(frozenset[str]().union(*map(table.upstream, body.names)))
    for name in (name for name in names if variable not in table.upstream(name)):
        with suppress(*NO_VALUE):
            if np.size(data := at.value(name).data) <= 4:
                yield from np.ravel(data).tolist()
    yield from (part.written.data for part in body.parts if isinstance(part, Number))
    for symbol in (table.symbols[name] for name in names if name in table.symbols):
        if symbol.code and not symbol.free:
            yield from _constants(symbol.code)
            held = (at.space.page.get(name) for name in sorted(symbol.uses - table.symbols.keys()))
            yield from (number for number in held if isinstance(number, int | float))


def _constants(code: CodeType) -> Iterator[float]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _constants(constant)
        elif isinstance(constant, int | float):
            yield constant


def held_by(node: Node, at: Point) -> Any:
    """What to set a variable to, so that code gets it in the form that it was declared in."""
    return node.raw(at) if isinstance(node.bare, Name) and not node.value(at).single else node.value(at)


@dataclass(frozen=True, kw_only=True)
class Limiting(Node):
    """Something that may turn out infinite. That is a fault, unless the formula says so itself."""

    may_be_infinite: bool = False
    approximate = True

    def found(self, at: Point) -> Value:
        raise NotImplementedError

    def value(self, at: Point) -> Value:
        try:
            return self.found(at)
        except NoLimitError as error:
            if error.sign and self.may_be_infinite and not error.is_inner:
                return Value(error.sign * math.inf)
            error.is_inner = True
            raise

    @property
    def operands(self) -> tuple[Node, ...]:
        """Its numbers are exactly what is written, and none stands for a rounded value."""
        return ()

    @property
    def holds_symbols(self) -> bool:
        return True
