"""Arrays written out, their transposes, and their entries."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.arithmetic import Group, Power
from mathlib.authoring.equations.notation.functions import Function
from mathlib.authoring.equations.notation.numbers import Constant
from mathlib.authoring.equations.notation.symbols import Name
from mathlib.authoring.equations.read.atoms import Scripts, index_parts, spelling
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import Parser, follows, opens
from mathlib.authoring.equations.read.tokens import Token, commas, split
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
class Listed(Node):
    """[a, b] is a row and (a, b) a column, but either may be equated with a vector of the other kind."""

    items: tuple[Node, ...]
    is_row: bool

    @staticmethod
    @opens(*PAIRS)
    def read(p: Parser, opening: str) -> Node:
        inner = p.bracketed(opened=True)
        if p.taken.text != PAIRS[opening]:
            raise FormulaError(f"this {opening} is closed by {p.taken.text}", p.taken.start)
        items = p.read_all(inner)
        return Listed(items, opening == "[") if items[1:] else Group(items[0])

    def value(self, at: Point) -> Value:
        items = [item.value(at) for item in self.items]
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
        is_letter = spelling(script) == "T" and not (
            match_symbol(script, 0, p.source.table) or "T" in p.bound
        )
        if script[-1].text != r"\top" and not is_letter:
            return None
        p.source.may_swap(script[-1], "{}")
        if spelling(script[:-1]) == "-":
            return Transpose(Power(node, Constant(-1)))
        return Transpose(p.scripted(node, Scripts(sup=script[:-1])))

    def value(self, at: Point) -> Value:
        return arrays.transposed(self.inner.value(at))


@dataclass(frozen=True)
class Pseudoinverse(Node):
    inner: Node

    @staticmethod
    @follows("^")
    def read(p: Parser, node: Node, script: list[Token]) -> Node | None:
        return Pseudoinverse(node) if spelling(script) in ("+", r"\dagger") else None

    def value(self, at: Point) -> Value:
        matrix = self.inner.value(at)
        cutoff = 1e-15 * max(matrix.shape, default=1)  # what rounding leaves of a zero singular value
        return arrays.decomposed(lambda array: np.linalg.pinv(array, cutoff), matrix)


@dataclass(frozen=True)
class Entry(Node):
    """In W_{12}, only the value can tell one index from two, so both readings are kept."""

    target: Node
    one: Node | None
    several: tuple[Node | None, ...]  # None stands for a whole axis

    @staticmethod
    @follows("_", last=True)
    def read(p: Parser, node: Node, script: list[Token]) -> Node:
        parts = index_parts(script)
        if not parts:
            return Entry(node, p.read(script), ())
        several = tuple(None if spelling(part) in (":", r"\cdot") else p.read(part) for part in parts)
        # Letters side by side are always several indices. A digit may start a number or a multiple.
        if len(commas(script)) > 1 or not script[0].text.isdigit():
            return Entry(node, None, several)
        return Entry(node, p.quiet().read(script), several)

    def indices(self, at: Point, *, is_flat: bool) -> list[int | None]:
        chosen = (self.one,) if self.one and (is_flat or not self.several) else self.several
        if is_flat and len(chosen) > 1 and all(chosen):
            raise FormulaError(r"a vector takes one index; for a product of indices write i \cdot j")
        return [arrays.whole(node.value(at), "an index") if node else None for node in chosen]

    def select(self, target: Value, at: Point) -> Value:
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


def symbol_of(node: Node) -> Name | None:
    """The symbol that it is, or is an entry of."""
    node = node.bare
    target = node.target.bare if isinstance(node, Entry) else node
    return target if isinstance(target, Name) else None
