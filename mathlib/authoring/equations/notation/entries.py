"""Other ways to name an entry: v[k], a declared family such as v_k, and Kronecker's δ."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.arithmetic import Group, Product
from mathlib.authoring.equations.notation.matrices import Entry
from mathlib.authoring.equations.notation.symbols import COLLECTIONS, LOCAL, Call, Name
from mathlib.authoring.equations.read.atoms import Scripts, index_parts, read_base, spelling
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import SYMBOL, Parser, opens
from mathlib.authoring.equations.read.source import Slip
from mathlib.authoring.equations.read.tokens import Token, closing, commas
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import Value, exactly
from mathlib.authoring.equations.values.points import Point

COUNTING = ("integers", "indices")


@opens(SYMBOL, first=True)
def read(p: Parser, key: str) -> Node | None:
    match, base = p.symbol(), read_base(p.tokens, p.index)
    if not match or not base or base[0] in p.bound or match.misfit:
        return None
    symbol, start = match.symbol, p.index
    if base[0] == r"\delta" and symbol.is_array is False and index_parts(match.rest.sub, 2):
        p.index = base[1]
        return Kronecker.read(p, key)
    is_named = symbol.entry_of in p.source.table.symbols and symbol.entry_of != symbol.name
    after = closing(p.tokens, match.end) + 1 if match.arguments else match.end
    is_bracketed = p.peek(after - p.index) == "[" and symbol.is_array is not False and not match.rest.sup
    if not (is_named or is_bracketed) or symbol.is_identity or base[0] in (r"\mathbf 1", r"\indicator"):
        return None
    node = Name.read(p, key)
    assert node
    if is_named and isinstance(node, Call):
        one = node.parameters[0] if len(node.parameters) == 1 else None
        node = NamedEntry(Name(symbol.entry_of), one, () if one else node.parameters, call=node)
    if is_bracketed:
        is_array = bool(symbol.is_array) and isinstance(node, Name)
        return _read_brackets(p, node, p.source.tidy(p.tokens[start : p.index]), is_array=is_array)
    return node


@opens(r"\mathbf")
def read_bold_run(p: Parser, _: str) -> Node | None:
    """Several letters in one bold command look just like a product of bold letters."""
    font, tokens = p.taken, p.argument()
    letters = [[font, token] for token in tokens]
    if not letters[1:] or not all(match_symbol(letter, 0, p.source.table) for letter in letters):
        return None
    *others, last = map(p.quiet().read, letters)
    p.source.note(Slip(tokens[-1].start, tokens[-1].end, "drop-letter", " "))
    return Product((*others, p.scripted(last, p.scripts())), (False,) * len(letters))


def _is_array(node: Node, at: Point) -> bool:
    return isinstance(held := node.raw(at), COLLECTIONS) or bool(np.ndim(held))


def _looks_like_indices(p: Parser, tokens: list[Token]) -> bool:
    if commas(tokens)[1:] or spelling(tokens) == ":":
        return True
    node, symbols = p.quiet().read(tokens), p.source.table.symbols
    if isinstance(node, Name | Entry):
        return True
    is_whole = all(name[0] == LOCAL or symbols[name].domain in COUNTING for name in node.names)
    return is_whole and not any(token.text in (".", r"\frac", "/") for token in tokens)


def _read_brackets(p: Parser, node: Node, name: str, *, is_array: bool) -> Node:
    """Square brackets after an array hold indices, and after a number they group a factor."""
    inner = p.tokens[p.index + 1 : closing(p.tokens, p.index)]
    if not inner or p.tokens[closing(p.tokens, p.index)].text != "]":
        return node
    if not _looks_like_indices(p, inner):
        return BeforeBrackets(node, p.quiet().read(inner), name, p.source.tidy(inner))
    groups = [p.bracketed()]
    while (
        is_array
        and p.peek() == "["
        and _looks_like_indices(p, p.tokens[p.index + 1 : closing(p.tokens, p.index)])
    ):
        groups.append(p.bracketed())
    parts = [part for group in groups for part in commas(group)]
    indices = tuple(None if spelling(part) in (":", r"\cdot") else p.read(part) for part in parts)
    entry = Entry(node, None, indices) if indices[1:] or not indices[0] else Entry(node, indices[0], ())
    if is_array or not entry.one:
        return entry
    scripts = p.scripts()
    product = Product((node, p.quiet().scripted(Group(entry.one), scripts)), (False, False))
    return EntryOrProduct(node, p.scripted(entry, scripts), product)


@dataclass(frozen=True)
class EntryOrProduct(Node):
    """a[n], where only code knows whether a is an array."""

    target: Node
    entry: Node
    product: Node

    def value(self, at: Point) -> Value:
        return (self.entry if _is_array(self.target, at) else self.product).value(at)

    @property
    def operands(self) -> tuple[Node, ...]:
        return (self.target,)


@dataclass(frozen=True)
class BeforeBrackets(Node):
    """A factor, unless the brackets after it turn out to hold what could be its index."""

    target: Node
    factor: Node
    name: str
    text: str

    def value(self, at: Point) -> Value:
        value = self.target.value(at)
        if not value.single and not at.exact and type(self.factor.value(at).exact) is int:
            raise FormulaError(
                f"{self.name}[{self.text}] may be an entry or a product; "
                rf"write {self.name}_{{{self.text}}} or {self.name} \cdot [{self.text}]"
            )
        return value

    @property
    def operands(self) -> tuple[Node, ...]:
        return (self.target,)


@dataclass(frozen=True, kw_only=True)
class NamedEntry(Entry):
    """A family whose code just picks an entry, which a derivative or a condition can therefore move."""

    call: Call

    def value(self, at: Point) -> Value:
        return self.call.value(at)

    def raw(self, at: Point) -> Any:
        return self.call.raw(at)


@dataclass(frozen=True)
class Kronecker(Node):
    first: Node
    second: Node
    kinked = True

    @staticmethod
    @opens(r"\delta")
    def read(p: Parser, _: str) -> Node | None:
        start, scripts = p.taken.start, p.scripts()
        parts = index_parts(scripts.sub, 2) or []
        if len(parts) != 2 or scripts.primes or (scripts.sup and not scripts.sup[0].text.isdigit()):
            return None
        p.source.note(Slip(start, p.taken.end, r"\delta→1", " (1) "))
        return p.scripted(Kronecker(*map(p.read, parts)), Scripts(sup=scripts.sup))

    def value(self, at: Point) -> Value:
        first, second = (arrays.whole(node.value(at), "an index of δ") for node in self.children)
        return exactly(int(first == second))

    def method(self) -> str:
        return "δ is 1 where its two indices are equal, and 0 elsewhere."

    @property
    def operands(self) -> tuple[Node, ...]:
        return ()
