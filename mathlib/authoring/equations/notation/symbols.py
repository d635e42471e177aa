"""A declared symbol, a letter that a sum binds, and a declared function or family applied to something."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.applied import Applied, primed
from mathlib.authoring.equations.read.atoms import Scripts, read_base, read_scripts, spelling
from mathlib.authoring.equations.read.names import Match, match_symbol
from mathlib.authoring.equations.read.parser import OPENERS, SYMBOL, Parser, opens
from mathlib.authoring.equations.read.places import AGAINST, GIVEN, pieces
from mathlib.authoring.equations.read.source import Slip
from mathlib.authoring.equations.read.tokens import Token, closing, outermost
from mathlib.authoring.equations.symbols import Symbol, Table
from mathlib.authoring.equations.values.arrays import lift, lower
from mathlib.authoring.equations.values.estimate import Value
from mathlib.authoring.equations.values.points import Point

LOCAL = "@"  # starts the name of a letter that is bound and not declared
COLLECTIONS = (list, tuple, set, frozenset, range)


class UnboundError(FormulaError):
    """An argument of a definition is used where it has no value."""


@dataclass(frozen=True)
class Name(Node):
    name: str
    # P(A) may be one number, though A is not declared. If it proves to be a function, this is the fault.
    unread: FormulaError | None = field(default=None, compare=False, repr=False)
    is_symbol = True

    @staticmethod
    @opens(SYMBOL)
    def read(p: Parser, _: str) -> Node:
        match, (base, after) = p.symbol(), read_base(p.tokens, p.index) or ("", 0)
        if match and (base not in p.bound or (match.symbol.pattern and match.symbol.pattern.bases[1:])):
            return _read_misfit(p, match, base, after) if match.misfit else _read_declared(p, match)
        _may_mix_up(p, LOCAL + base, after, Scripts())
        p.index = after
        return Name(LOCAL + base)

    def _check(self, at: Point) -> None:
        if self.name[0] == LOCAL and self.name not in at.fixed:
            letter = self.name[1:]
            raise UnboundError(
                f"{letter} is not declared, and outside a definition it needs a domain; add a line to a "
                f"symbols fence above, as in `{letter} | its meaning | name in reals(-3, 3)`"
            )
        if self.unread and callable(at.raw(self.name)):
            raise self.unread

    def value(self, at: Point) -> Value:
        self._check(at)
        return at.value(self.name)

    def raw(self, at: Point) -> Any:
        self._check(at)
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


def _written(p: Parser, match: Match) -> str:
    """The name that starts here, with the brackets after it."""
    return p.source.tidy(p.tokens[p.index : closing(p.tokens, match.end) + 1])


def _read_misfit(p: Parser, match: Match, base: str, after: int) -> Node:
    """Brackets that no declaration of this name has. A declared P(x) leaves P(X > 0) to the built-in."""
    start, symbol, written = p.index, match.symbol, _written(p, match)
    assert symbol.pattern
    for opener in OPENERS.get(base, ()) if not symbol.pattern.bases[1:] else ():
        p.index = after
        try:
            if node := opener(p, base):
                return node
        except FormulaError:
            break
    p.index = start
    cut = pieces(p.tokens[match.end + 1 : closing(p.tokens, match.end)])
    known = [other.tex for other in p.source.table.by_bases[symbol.pattern.bases].values()]
    problem = f"{written} is not declared, only {' and '.join(known)}"
    is_list = all(before in ("", ",", ";") for before, _ in cut)
    if not known[1:] and is_list and symbol.function and len(cut) != len(symbol.pattern.places):
        problem = f"{symbol.tex} is declared with {symbol.pattern.arity} arguments, not {len(cut)}"
    raise p.error(
        f"{problem}; mend the formula, or add a line `{written} | its meaning | name(…) = expression`"
    )


def _read_declared(p: Parser, match: Match) -> Node:
    symbol, rest, start = match.symbol, match.rest, p.index
    if match.rival:
        raise p.error(
            f"{_written(p, match)} may be {symbol.tex} or {match.rival.tex}; write it with the letters of "
            "one, or declare it as it stands"
        )
    if not match.parameters:
        _may_mix_up(p, symbol.name, match.end, rest)
    name = Name(symbol.name)
    given, _ = _read_given(p, symbol, match.parameters, is_own=match.own_scripts and symbol.awaits_definition)
    if match.arguments:
        _refuse_function_power(p, match)
    p.index = match.end
    if match.arguments:
        _may_exchange(p, p.bracketed())
        arguments, unread = _read_given(p, symbol, match.arguments, is_own=match.own_arguments)
        if unread and (given or rest.primes):
            raise unread
        if unread:
            return p.scripted(Name(symbol.name, unread), rest)
        call = Call(name, given, arguments, match.own_scripts, match.own_arguments)
        return p.scripted(primed(call, rest.primes), replace(rest, primes=0))
    if not symbol.function:
        _refuse_call_or_prime(p, p.source.tidy(p.tokens[start : p.index]), rest)
    if not given:
        return p.scripted(name, rest)
    return p.scripted(
        Partial(name, given) if symbol.function else Call(name, given, (), match.own_scripts), rest
    )


def _read_given(
    p: Parser, symbol: Symbol, parts: list[list[Token]], *, is_own: bool
) -> tuple[tuple[Node, ...], FormulaError | None]:
    """What is given to a symbol. Where it stands as it was declared, that may be part of its name."""
    try:
        for part in parts:
            if is_own and not symbol.takes_arguments:
                p.quiet().read(part)
    except FormulaError as error:
        return (), error
    return tuple(map(p.read, parts)), None


def _may_exchange(p: Parser, inner: list[Token]) -> None:
    cut = pieces(inner)
    if len(cut) == 2 and cut[1][0] in (GIVEN, AGAINST) and spelling(cut[0][1]) != spelling(cut[1][1]):
        exchanged = f"{p.source.text(cut[1][1])} {cut[1][0]} {p.source.text(cut[0][1])}"
        p.source.note(Slip(inner[0].start, inner[-1].end, "exchange", exchanged))


def _refuse_function_power(p: Parser, match: Match) -> None:
    sup = match.rest.sup
    if not sup or spelling(sup) in (r"\top", "T"):
        return
    other = "the inverse function" if spelling(sup) == "- 1" else "the function applied repeatedly"
    raise p.error(
        f"{_written(p, match)} may be a power of the value or {other}; for the first put "
        f"^{{{p.source.text(sup)}}} after the brackets, and for the second declare it as it stands"
    )


def _refuse_call_or_prime(p: Parser, name: str, rest: Scripts) -> None:
    """Brackets that group nothing do not look like a product, and a prime on a value has no one meaning."""
    if rest.primes:
        raise p.error(
            rf"a prime needs a function and its argument, as in \sigma'(z); for a transpose write ^\top, "
            f"and for another symbol declare {name}"
        )
    if p.peek() != "(" or rest.sup:
        return
    opening = p.tokens[p.index]
    # A box is read as parentheses, and a space that shows makes a product.
    if "(" not in p.source.text([opening]) or p.source.slice(p.taken.end, opening.start).strip():
        return
    last = closing(p.tokens, p.index)
    inner, above = p.tokens[p.index + 1 : last], read_scripts(p.tokens, last + 1)[0].sup
    if above and (spelling(above) in (r"\top", "T") or outermost(inner, {"^"})):
        return  # they carry the script, as in δ(W)ᵀ
    base, match = read_base(inner, 0), match_symbol(inner, 0, p.source.table)
    scripts, end = read_scripts(inner, base[1]) if base else (Scripts(), -1)
    is_name = end == len(inner) and not (match.rest if match else scripts).sup
    if is_name or pieces(inner)[1:] or (inner and all(token.text.isdigit() for token in inner)):
        text = p.source.tidy(inner)
        raise p.error(
            rf"{name}({text}) may be a function's value or a product, and {name} is no declared function; "
            rf"declare `{name}({text}) | its meaning | name(…) = expression`, or write {name} \cdot ({text})"
        )


def _passed(node: Node, at: Point) -> Any:
    return node.raw(at) if node.bare.is_symbol else at.argument(node.value(at))


def held(node: Node, at: Point) -> Any:
    """A Value, unless it is a function or a collection."""
    if node.bare.is_symbol and (callable(raw := node.raw(at)) or isinstance(raw, COLLECTIONS)):
        return raw
    return node.value(at)


@dataclass(frozen=True)
class Defined:
    """A function that a formula of the page gives. From other formulas it takes values with their errors."""

    work_out: Callable[[Sequence[Any]], Any]
    is_family: bool

    def __call__(self, *arguments: Any) -> Any:
        result = self.work_out(arguments)
        return lower(result) if isinstance(result, Value) else result


@dataclass(frozen=True)
class Call(Applied):
    """`parameters` are written in its scripts, and `arguments` in brackets.

    Where those are spelled as in its declaration, the symbol may be one value, of whose name they are part.
    """

    function: Name
    parameters: tuple[Node, ...]
    arguments: tuple[Node, ...]
    own_scripts: bool = field(default=False, compare=False)
    own_arguments: bool = field(default=True, compare=False)
    is_symbol = True

    def _called(self, at: Point, last: Value | None = None) -> Any:
        """`last` takes the place of the last argument."""
        function = at.raw(self.function.name)
        nodes = [*self.parameters, *self.arguments[: -1 if last else None]]
        if not callable(function):
            is_moved = last or any(name in at.fixed for name in self.names if name[0] == LOCAL)
            if not (self.own_scripts and self.own_arguments) or (is_moved and self.arguments):
                raise self._no_function(at.table)
            return held(self.function, at)
        at.space.work += 1
        if isinstance(function, Defined):
            if self.parameters and not function.is_family:
                if not self.own_scripts:
                    raise self._no_function(at.table)
                nodes = nodes[len(self.parameters) :]
            return function.work_out([*(held(node, at) for node in nodes), *filter(None, [last])])
        arguments = [_passed(node, at) for node in nodes]
        arguments += [last.data.ravel() if last.flat else last.data] if last else []
        try:
            return function(*arguments)
        except FormulaError:
            raise
        except Exception as error:
            raise FormulaError(f"{self.function.name} raised {type(error).__name__}: {error}") from error

    def _no_function(self, table: Table) -> FormulaError:
        return FormulaError(
            f"{table.symbols[self.function.name].tex} is one value, and cannot be taken elsewhere; give its "
            "code parameters, as in `name(x) = expression`, or declare this one too"
        )

    def raw(self, at: Point) -> Any:
        result = self._called(at)
        return lower(result) if isinstance(result, Value) else result

    def value(self, at: Point) -> Value:
        if isinstance(found := self._called(at), Value):
            return found
        result = lift(found, row=self.function.is_row(at.table))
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
        if isinstance(found := self._called(at, argument), Value):
            return found
        return _directed(lift(found, row=self.function.is_row(at.table)), argument)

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
