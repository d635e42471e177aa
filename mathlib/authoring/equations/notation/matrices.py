"""Arrays written out, their transposes, and their entries."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.arithmetic import Group, Power, Product, Sum
from mathlib.authoring.equations.notation.functions import Function
from mathlib.authoring.equations.notation.numbers import Constant, Number
from mathlib.authoring.equations.notation.symbols import Name
from mathlib.authoring.equations.read.atoms import Scripts, index_parts, spelling
from mathlib.authoring.equations.read.names import arrays_behind, is_span, match_symbol
from mathlib.authoring.equations.read.parser import Parser, follows, opens
from mathlib.authoring.equations.read.tokens import Token, commas, outermost, split
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import Value, rounded
from mathlib.authoring.equations.values.points import Point

PAIRS = {"(": ")", "[": "]", r"\{": r"\}"}
GRIDS = ("matrix", "bmatrix", "pmatrix", "vmatrix", "smallmatrix", "array")


@dataclass(frozen=True)
class Matrix(Node):
    """An entry may be a block."""

    cells: tuple[Node, ...]
    width: int

    @staticmethod
    @opens(*(rf"\begin{{{name}}}" for name in GRIDS))
    def read(p: Parser, key: str) -> Node:
        rows = [split(row, {"&"}) for row in split(p.bracketed(opened=True), {"\\\\"}) if row]
        if len({len(row) for row in rows}) != 1:
            raise p.error("the rows of this matrix differ in length")
        matrix = Matrix(tuple(p.read(cell) for row in rows for cell in row), len(rows[0]))
        return Function("det", matrix) if "{vmatrix" in key else matrix

    def value(self, at: Point) -> Value:
        cells = [arrays.as_matrix(cell.value(at)) for cell in self.cells]
        arrays.within_limit([sum(cell.data.size for cell in cells)])
        rows = [cells[first : first + self.width] for first in range(0, len(cells), self.width)]
        data, error = (
            np.block([[getattr(c, part) for c in row] for row in rows]) for part in ("data", "error")
        )
        return rounded(data, error, flat=True)


@dataclass(frozen=True)
class Enclosed(Group):
    """It remembers its bracket, as {a} and [n] are sets where a set must stand."""

    opening: str = field(default="(", compare=False)


@dataclass(frozen=True)
class Listed(Node):
    """[a, b] is a row and (a, b) a column, but either may be equated with a vector of the other kind.

    Vectors alone are stacked as rows. Among single numbers, as in (w, b), they are joined end to end.
    """

    items: tuple[Node, ...]
    is_row: bool
    is_braced: bool = False

    @staticmethod
    @opens(*PAIRS)
    def read(p: Parser, opening: str) -> Node:
        inner = p.bracketed(opened=True)
        if p.taken.text != PAIRS[opening]:
            raise FormulaError(f"this {opening} is closed by {p.taken.text}", p.taken.start)
        items = p.read_all(inner)
        if items[1:]:
            return Listed(items, opening == "[", opening == r"\{")
        return Group(items[0]) if opening == "(" else Enclosed(items[0], opening)

    def value(self, at: Point) -> Value:
        items = [item.value(at) for item in self.items]
        if any(item.flat for item in items) and any(item.single for item in items):
            arrays.within_limit([sum(np.size(item.data) for item in items)])
            items = [
                arrays.entry(item, [place + 1]) if item.flat else item
                for item in items
                for place in range(item.data.size if item.flat else 1)
            ]
        if len({item.shape for item in items}) > 1:
            raise FormulaError("the items of this list differ in shape")
        arrays.within_limit([len(items), *items[0].shape])
        own = (-1,) if items[0].flat else items[0].shape
        sizes = (len(items), *own) if own else (1, -1) if self.is_row else (-1, 1)
        data, error = (
            np.reshape([getattr(item, part) for item in items], sizes) for part in ("data", "error")
        )
        return Value(data, error, None, flat=not own)


@dataclass(frozen=True)
class Transpose(Node):
    inner: Node

    @staticmethod
    @follows("^")
    def read(p: Parser, node: Node, script: list[Token]) -> Node | None:
        is_letter = spelling(script) == "T"
        if is_letter and ("T" in p.bound or match_symbol(script, 0, p.source.table)):
            return PowerOrTranspose(node, p.read(script))
        if script[-1].text != r"\top" and not is_letter:
            return None
        p.source.may_swap(script[-1], "{}")
        if spelling(script[:-1]) == "-":
            return Transpose(Power(node, Constant(-1)))
        return Transpose(p.scripted(node, Scripts(sup=script[:-1])))

    def value(self, at: Point) -> Value:
        return arrays.transposed(self.inner.value(at))


@dataclass(frozen=True)
class PowerOrTranspose(Power):
    """A^T where T is declared. Only a number or a square matrix has a power."""

    def value(self, at: Point) -> Value:
        base = self.base.value(at)
        if base.single:
            return super().value(at)
        if base.shape[-1] == base.shape[-2]:
            raise FormulaError(
                r"as T is declared, ^T may be a transpose or a power; write ^\top for the first, "
                "or give the exponent another letter"
            )
        return arrays.transposed(base)


@dataclass(frozen=True)
class Pseudoinverse(Node):
    inner: Node
    is_dagger: bool = False

    @staticmethod
    @follows("^")
    def read(p: Parser, node: Node, script: list[Token]) -> Node | None:
        sign = spelling(script)
        return Pseudoinverse(node, sign != "+") if sign in ("+", r"\dagger") else None

    def value(self, at: Point) -> Value:
        matrix = self.inner.value(at)
        if self.is_dagger and matrix.is_complex:
            raise FormulaError(
                r"here \dagger may be the pseudoinverse or the conjugate transpose; write ^+ or ^H"
            )
        cutoff = 1e-15 * max(matrix.shape, default=1)  # what rounding leaves of a zero singular value
        return arrays.decomposed(lambda array: np.linalg.pinv(array, cutoff), matrix)


@dataclass(frozen=True)
class Entry(Node):
    """In W_{12}, only the value can tell one index from two, so both readings are kept."""

    target: Node
    one: Node | None
    several: tuple[Node | None, ...]  # None stands for a whole axis
    doubt: str = field(default="", compare=False, repr=False)  # the fault, if the target is a single number
    is_unclear: bool = False  # as ij+1 is, on anything but a vector

    @staticmethod
    @follows("_", last=True)
    def read(p: Parser, node: Node, script: list[Token]) -> Node:
        if is_span(script):
            raise FormulaError(
                f"the subscript {p.source.tidy(script)} is no index; declare the symbol with it, as in "
                "`x_{1:t} | its meaning | first(t) = x[:t]`",
                script[0].start,
            )
        return replace(Entry.at_indices(p, node, script), doubt=_bold_rival(p, node))

    @staticmethod
    def at_indices(p: Parser, node: Node, script: list[Token]) -> "Entry":
        parts = index_parts(script)
        if not parts:
            one = p.read(script)
            is_several = isinstance(one, Product) and not outermost(script, (r"\cdot", r"\times"))
            if isinstance(one, Product) and is_several and not isinstance(one.factors[0], Number):
                return Entry(node, None, one.factors)  # W_{i_1 i_2}, and A_{i(j+1)}
            is_unclear = isinstance(one, Sum) and any(_is_two_letters(script, term) for term in one.terms)
            return Entry(node, one, (), is_unclear=is_unclear)
        several = tuple(None if spelling(part) in (":", r"\cdot") else p.read(part) for part in parts)
        # Letters side by side are always several indices. A digit may start a number or a multiple.
        if len(commas(script)) > 1 or not script[0].text.isdigit():
            return Entry(node, None, several)
        return Entry(node, p.quiet().read(script), several)

    def indices(self, at: Point, *, is_flat: bool) -> list[int | None]:
        if self.is_unclear and not is_flat:
            raise FormulaError(r"this may be one index or several; part them with commas, or write i \cdot j")
        chosen = (self.one,) if self.one and (is_flat or not self.several) else self.several
        if is_flat and len(chosen) > 1 and all(chosen):
            raise FormulaError(r"a vector takes one index; for a product of indices write i \cdot j")
        return [arrays.whole(node.value(at), "an index") if node else None for node in chosen]

    def select(self, target: Value, at: Point) -> Value:
        if self.doubt and target.single and not np.ndim(self.target.raw(at)):
            raise FormulaError(self.doubt)
        return arrays.entry(target, self.indices(at, is_flat=target.flat))

    def _item(self, at: Point) -> list[Any]:
        """The item, if the target is a list that is no array, such as one of functions."""
        items = self.target.raw(at) if self.target.bare.is_symbol else None
        if not isinstance(items, list | tuple) or not items or np.isscalar(items[0]):
            return []
        for index in self.indices(at, is_flat=self.one is not None):
            if index is None or not 1 <= index <= len(items):
                raise FormulaError(f"index {index or ':'} is outside 1 to {len(items)}")
            items = items[index - 1]
        return [items]

    def value(self, at: Point) -> Value:
        try:
            target = self.target.value(at)
        except FormulaError:
            if not (item := self._item(at)):
                raise
            name = self.target.bare
            return arrays.lift(item[0], row=isinstance(name, Name) and name.is_row(at.table))
        return self.select(target, at)

    def raw(self, at: Point) -> Any:
        try:
            return arrays.lower(self.select(self.target.value(at), at))
        except FormulaError:
            if not (item := self._item(at)):
                raise
            return item[0]

    @property
    def operands(self) -> tuple[Node, ...]:
        return (self.target,)


def _is_two_letters(script: list[Token], term: Node) -> bool:
    is_product = isinstance(term, Product) and all(isinstance(factor, Name) for factor in term.factors)
    return is_product and not outermost(script, (r"\cdot", r"\times"))


def _bold_rival(p: Parser, node: Node) -> str:
    table = p.source.table
    symbol = table.symbols.get(node.name) if isinstance(node, Name) else None
    bases = arrays_behind(symbol.pattern.bases[0], 1) if symbol and symbol.pattern else []
    rival = next((other for base in bases for other in table.by_bases.get((base,), {}).values()), None)
    if not (symbol and rival):
        return ""
    return (
        f"this may be an entry of {symbol.tex}, which is a single number, or of {rival.tex}; put the "
        f"subscript on {rival.tex}, or declare `{symbol.tex}_k | an entry | entry(k) = {rival.name}[k - 1]`"
    )


def symbol_of(node: Node) -> Name | None:
    """The symbol that it is, or is an entry of."""
    node = node.bare
    target = node.target.bare if isinstance(node, Entry) else node
    return target if isinstance(target, Name) else None
