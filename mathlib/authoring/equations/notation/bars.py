"""Absolute values, determinants and sizes of sets in bars, norms, and inner products."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.node import Node, Relation, Side
from mathlib.authoring.equations.notation.comparisons import Comparison
from mathlib.authoring.equations.notation.matrices import Entry
from mathlib.authoring.equations.notation.numbers import Constant
from mathlib.authoring.equations.notation.sets import Set, distinct, read_set
from mathlib.authoring.equations.notation.symbols import COLLECTIONS, Call, Name
from mathlib.authoring.equations.read.atoms import Scripts, spelling
from mathlib.authoring.equations.read.parser import Parser, opens, relates
from mathlib.authoring.equations.read.tokens import Token, closing
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.domains import Pick
from mathlib.authoring.equations.values.estimate import EPSILON, Value, exactly, negative, rounded
from mathlib.authoring.equations.values.points import Point

KINDS = {"F": "F", r"\text{F}": "F", r"\text{op}": "op"}
SET_FONTS = (r"\mathcal", r"\mathscr")
PROBES = ((0, Pick("high")), *((seed, Pick()) for seed in range(12)))


def _size(value: Value) -> Value:
    if value.exact is not None:
        return negative(value) if value.exact < 0 else value
    size = abs(value.data)
    return rounded(size, value.error, value.flat) if value.is_complex else replace(value, data=size)


def _between(p: Parser, bar: str) -> Node:
    """What stands between the bar just taken and its twin."""
    if bar not in ("|", r"\|"):
        return p.read(p.bracketed(opened=True))
    outer, p.stop = p.stop, bar
    inner, p.stop = p.expression(), outer
    if p.peek() != bar:
        raise p.error(f"this {bar} is never closed")
    p.take()
    return inner


@dataclass(frozen=True)
class Absolute(Node):
    """Of a number or of each entry. Of a square matrix it is the determinant, and of a set the size."""

    inner: Node
    kinked = True

    @staticmethod
    @opens("|", r"\lvert")
    def read(p: Parser, bar: str) -> Node:
        if p.peek() == r"\{" and p.peek(closing(p.tokens, p.index) + 1 - p.index) in ("|", r"\rvert"):
            first = p.index
            p.bracketed()
            p.take()
            return Size(read_set(p, p.tokens[first : p.index - 1]))
        inner = _between(p, bar)
        # Two bars on each side of the very same thing are a norm.
        if isinstance(inner, Absolute):
            return Norm.around(p, inner.inner)
        if p.peek() == "_":
            raise p.error(r"|x|_p may be a norm or an entry; write \|x\|_p or |x_p|")
        return Size(inner.bare) if isinstance(inner.bare, Set) else Absolute(inner)

    def value(self, at: Point) -> Value:
        if (count := self._count(at)) is not None:
            return exactly(count)
        value = self.inner.value(at)
        if value.single:  # a matrix whose size has come down to one keeps its sign
            is_signed = value.is_complex or value.data < 0
            return value if is_signed and self._shapes(at, PROBES[:1]) == {True} else _size(value)
        if len(value.shape) == 2 and len(self._shapes(at, PROBES) | {_is_square(value)}) > 1:
            raise FormulaError(
                "this matrix is only sometimes square, so its bars may be a determinant or the size of each "
                r"entry; declare it square and write \det, or write |A_{ij}|"
            )
        return arrays.decomposed(np.linalg.det, value) if _is_square(value) else _size(value)

    def _count(self, at: Point) -> int | None:
        """A list is a set unless its name is bold, and an array only if its name is calligraphic."""
        node = self.inner.bare
        if not node.is_symbol and not isinstance(node, Entry):
            return None
        name = node.function if isinstance(node, Call) else node
        symbol = at.table.symbols.get(name.name) if isinstance(name, Name) else None
        font = symbol.pattern.bases[0] if symbol and symbol.pattern else ""
        if (symbol and symbol.is_array is False) or font.startswith((r"\mathbf", r"\vec")):
            return None
        held = node.raw(at)
        if isinstance(held, np.ndarray) and held.ndim:
            return len(held) if font.startswith(SET_FONTS) else None
        if not isinstance(held, COLLECTIONS):
            return None
        if isinstance(held, list) and held and all(isinstance(r, list) and len(r) == len(held) for r in held):
            raise FormulaError(
                "a list of lists may be a matrix or a set; make it an np.array for a determinant, "
                "or a set of tuples for a size"
            )
        return len(held)

    def _shapes(self, at: Point, probes: tuple[tuple[int, Pick], ...]) -> set[bool]:
        """Whether it is square, at each of some other points where it is an array."""
        known, key = at.space.point(0).known, ("bars", id(self), len(probes))
        if key not in known:
            found, work = set(), at.space.work
            may_vary = any(
                s.is_array is not False or s.domain != "reals" for s in at.table.free_in(self.names)
            )
            local = {name: value for name, value in at.fixed.items() if name not in at.table.symbols}
            for probe in probes if may_vary else ():
                with suppress(*NO_VALUE):
                    if not (value := self.inner.value(at.space.point(*probe).replace(local))).single:
                        found.add(_is_square(value))
            known[key], at.space.work = (found, self), work  # it is kept alive, so that its id stays its own
        shapes: set[bool] = known[key][0]
        return shapes


def _is_square(value: Value) -> bool:
    return len(value.shape) == 2 and value.shape[0] == value.shape[1]


@dataclass(frozen=True)
class Size(Node):
    set: Set

    def value(self, at: Point) -> Value:
        return exactly(len(distinct(self.set.members(at))))

    @property
    def operands(self) -> tuple[Node, ...]:
        return ()


@dataclass(frozen=True)
class Norm(Node):
    inner: Node
    order: Node | None = None
    kind: str = ""
    kinked = True

    @staticmethod
    @opens(r"\|", r"\lVert")
    def read(p: Parser, bar: str) -> Node:
        return Norm.around(p, _between(p, bar))

    @staticmethod
    def around(p: Parser, inner: Node) -> Node:
        scripts = p.scripts()
        kind = KINDS.get(spelling(scripts.sub), "")
        norm = Norm(inner, p.read(scripts.sub) if scripts.sub and not kind else None, kind)
        return p.scripted(norm, Scripts(sup=scripts.sup, primes=scripts.primes))

    def value(self, at: Point) -> Value:
        value = self.inner.value(at)
        order = arrays.single(self.order.value(at), "a norm's order").data if self.order else 2
        if value.single and order:
            return _size(value)
        if self.kind == "op" or (self.order and not value.single and not arrays.is_line(value)):
            if order not in (1, 2, math.inf):
                raise FormulaError(r"a matrix has the norms 1, 2, \infty, F and \text{op}")
            return arrays.decomposed(lambda matrix: np.linalg.norm(matrix, order), value)
        sizes, errors = np.abs(np.ravel(value.data)), np.ravel(value.error)
        norm = float(np.linalg.norm(sizes, order))
        spread = float(np.linalg.norm(sizes + errors, order)) - norm if order else 0.0
        return rounded(norm, abs(spread) + EPSILON * math.log2(2 * sizes.size) * norm)

    @property
    def operands(self) -> tuple[Node, ...]:
        return (self.inner,)


@dataclass(frozen=True)
class InnerProduct(Node):
    left: Node
    right: Node

    @staticmethod
    @opens(r"\langle")
    def read(p: Parser, _: str) -> Node:
        if len(pair := p.read_all(p.bracketed(opened=True))) != 2:
            raise p.error("an inner product needs two arguments")
        return InnerProduct(*pair)

    def value(self, at: Point) -> Value:
        left, right = self.left.value(at), self.right.value(at)
        if left.shape != right.shape:
            raise FormulaError(
                f"cannot take the inner product of {arrays.shape(left)} and {arrays.shape(right)}; "
                "is a transpose missing?"
            )
        return arrays.inner_product(left, right)


@dataclass(frozen=True)
class Perpendicular(InnerProduct):
    """u ⊥ v says that this is zero."""

    @staticmethod
    @relates(r"\perp", r"\bot", "⊥", "⟂")
    def relate(p: Parser, left: Side, sign: Token, tokens: list[Token]) -> Relation:
        right = p.side(tokens)
        product = Side(
            Perpendicular(left.node, right.node), rf"\langle {left.tex}, {right.tex} \rangle", left.at
        )
        return Comparison(product, "=", Side(Constant(0), "0", right.at))

    def value(self, at: Point) -> Value:
        if self.left.value(at).single:
            raise FormulaError(
                r"\perp is read between vectors; for independence, equate a joint probability with a product"
            )
        return super().value(at)

    def method(self) -> str:
        return "⊥ is read as an inner product of zero."
