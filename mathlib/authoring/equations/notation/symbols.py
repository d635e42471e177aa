"""A declared symbol, a letter that a sum binds, and a declared function or family applied to something."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.applied import Applied, primed
from mathlib.authoring.equations.read.atoms import Scripts, read_base
from mathlib.authoring.equations.read.names import Match
from mathlib.authoring.equations.read.parser import SYMBOL, Parser, opens
from mathlib.authoring.equations.read.source import Slip
from mathlib.authoring.equations.symbols import Symbol, Table
from mathlib.authoring.equations.values.arrays import lift
from mathlib.authoring.equations.values.estimate import Value
from mathlib.authoring.equations.values.points import Point

LOCAL = "@"  # starts the name of a letter that is bound and not declared


@dataclass(frozen=True)
class Name(Node):
    name: str
    is_symbol = True

    @staticmethod
    @opens(SYMBOL)
    def read(p: Parser, _: str) -> Node:
        match, (base, after) = p.symbol(), read_base(p.tokens, p.index) or ("", 0)
        if match and (base not in p.bound or (match.symbol.pattern and match.symbol.pattern.bases[1:])):
            return _read_declared(p, match)
        _may_mix_up(p, LOCAL + base, after, Scripts())
        p.index = after
        return Name(LOCAL + base)

    def value(self, at: Point) -> Value:
        return at.value(self.name)

    def raw(self, at: Point) -> Any:
        return at.raw(self.name)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset([self.name])

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        return table.inputs([self.name], held)

    def has_code(self, table: Table) -> bool:
        return self.name in table.symbols and not table.symbols[self.name].free

    @property
    def holds_symbols(self) -> bool:
        return not self.name.startswith(LOCAL)

    def is_row(self, table: Table) -> bool:
        return self.name in table.symbols and table.symbols[self.name].row


def _may_mix_up(p: Parser, name: str, after: int, rest: Scripts) -> None:
    below = f"_{{{p.source.text(rest.sub)}}}" * bool(rest.sub) + "'" * rest.primes
    start, end = p.tokens[p.index].start, p.tokens[after - 1].end
    p.source.note(Slip(start, end, "symbol", None, name, (below, p.source.text(rest.sup))))


def _read_declared(p: Parser, match: Match) -> Node:
    symbol, rest = match.symbol, match.rest
    if not match.parameters:
        _may_mix_up(p, symbol.name, match.end, rest)
    p.index = match.end
    name, given = Name(symbol.name), tuple(p.read(parameter) for parameter in match.parameters)
    if symbol.pattern and symbol.function and p.peek() == "(":
        arguments = p.read_all(p.bracketed())
        if len(arguments) != symbol.pattern.arity:
            raise p.error(
                f"{symbol.tex} is declared with {symbol.pattern.arity} arguments, not {len(arguments)}"
            )
        return p.scripted(primed(Call(name, given, arguments), rest.primes), replace(rest, primes=0))
    if not given:
        return p.scripted(name, rest)
    return p.scripted(Partial(name, given) if symbol.function else Call(name, given, ()), rest)


def _passed(node: Node, at: Point) -> Any:
    return node.raw(at) if node.bare.is_symbol else at.argument(node.value(at))


@dataclass(frozen=True)
class Call(Applied):
    """`parameters` are written in its scripts, and `arguments` in parentheses."""

    function: Name
    parameters: tuple[Node, ...]
    arguments: tuple[Node, ...]
    is_symbol = True

    def _called(self, at: Point, arguments: list[Any]) -> Any:
        function = at.raw(self.function.name)
        at.space.work += 1
        try:
            return function(*arguments)
        except FormulaError:
            raise
        except Exception as error:
            raise FormulaError(f"{self.function.name} raised {type(error).__name__}: {error}") from error

    def raw(self, at: Point) -> Any:
        return self._called(at, [_passed(node, at) for node in (*self.parameters, *self.arguments)])

    def value(self, at: Point) -> Value:
        result = lift(self.raw(at), row=self.function.is_row(at.table))
        if result.flat and self.arguments:
            try:
                return _directed(result, self.argument.value(at))
            except FormulaError:  # the argument is no array
                pass
        return result

    @property
    def argument(self) -> Node:
        return self.arguments[-1]

    def apply(self, at: Point, argument: Value) -> Value:
        others = [_passed(node, at) for node in (*self.parameters, *self.arguments[:-1])]
        result = self._called(at, [*others, argument.data.ravel() if argument.flat else argument.data])
        return _directed(lift(result, row=self.function.is_row(at.table)), argument)

    def has_code(self, table: Table) -> bool:
        return True

    @property
    def operands(self) -> tuple[Node, ...]:
        return self.arguments

    @property
    def holds_symbols(self) -> bool:
        return not self.arguments or any(node.holds_symbols for node in self.children[1:])


def _directed(result: Value, argument: Value) -> Value:
    """A function of a vector keeps the vector's direction."""
    if not (result.flat and argument.flat):
        return result
    line = (1, -1) if argument.shape[0] == 1 else (-1, 1)
    return replace(result, data=result.data.reshape(line), error=result.error.reshape(line))


@dataclass(frozen=True)
class Partial(Node):
    """One function of a family, such as h_j, to be handed to another."""

    function: Name
    parameters: tuple[Node, ...]
    is_symbol = True

    def raw(self, at: Point) -> Any:
        return partial(at.raw(self.function.name), *(_passed(node, at) for node in self.parameters))

    def value(self, at: Point) -> Value:
        raise FormulaError("a function is not a number; give it its arguments")


@dataclass(frozen=True)
class Code(Node):
    """Python over the symbols, which a mark gives."""

    source: str
    symbol: Symbol = field(repr=False)
    is_symbol = True

    def raw(self, at: Point) -> Any:
        return at.computed(self.symbol)

    def value(self, at: Point) -> Value:
        return lift(self.raw(at))

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        return table.inputs(self.symbol.uses, held)

    def has_code(self, table: Table) -> bool:
        return True

    @property
    def holds_symbols(self) -> bool:
        return True
