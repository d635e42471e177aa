"""The identity, and arrays of ones or zeros, sized by a subscript or by their neighbors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Chain, Node
from mathlib.authoring.equations.notation.arithmetic import Negative, Product, Quotient, Sum
from mathlib.authoring.equations.notation.comparisons import Comparison
from mathlib.authoring.equations.notation.logic import Indicator, is_indicator
from mathlib.authoring.equations.notation.matrices import PowerOrTranspose, Transpose
from mathlib.authoring.equations.read.atoms import index_parts, read_base
from mathlib.authoring.equations.read.parser import SYMBOL, Parser, opens
from mathlib.authoring.equations.read.passes import completes
from mathlib.authoring.equations.read.tokens import split
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import Value, exactly, rounded
from mathlib.authoring.equations.values.points import Point

KINDS = {r"\mathbf I": "I", r"\mathbf 1": "1", r"\indicator": "1", r"\mathbf 0": "0", r"\vec 0": "0"}
ROWS, COLUMNS, WHOLE = -2, -1, 0  # what a neighbor lends


class NoSizeError(FormulaError):
    """Nothing says how large it is."""


@dataclass(frozen=True)
class Sizeless(Node):
    kind: str
    tex: str
    sizes: tuple[Node, ...] = ()
    neighbors: tuple[Node, ...] = ()  # the nearest first
    axes: tuple[int, ...] = ()  # for each of them

    @staticmethod
    @opens(*KINDS)
    def read(p: Parser, key: str) -> Node | None:
        if KINDS[key] == "1" and is_indicator(p.tokens, p.index):
            return None
        return Sizeless._with_scripts(p, KINDS[key], {r"\indicator": r"\mathbb 1"}.get(key, key))

    @staticmethod
    @opens(SYMBOL, first=True)
    def read_declared(p: Parser, key: str) -> Node | None:
        base = read_base(p.tokens, p.index)
        if not base or base[0] in p.bound:
            return None
        if KINDS.get(base[0]) == "1" and is_indicator(p.tokens, base[1]) and not _is_declared_with_them(p):
            p.index = base[1]  # a declared vector of ones leaves the indicator its spelling
            return Indicator.read(p, key)
        if base[0].endswith("I") and (match := p.symbol()) and match.symbol.is_identity:
            p.index = base[1]
            return Sizeless._with_scripts(p, "I", match.symbol.tex)
        return None

    @staticmethod
    def _with_scripts(p: Parser, kind: str, tex: str) -> Node:
        scripts = p.scripts()
        if kind == "I" and index_parts(scripts.sub) and not scripts.sub[0].text.isdigit():
            raise p.error(rf"write an entry of the identity as \delta_{{ij}}, and its size as {tex}_n")
        sizes = tuple(p.read(size) for size in split(scripts.sub, {r"\times"}) if scripts.sub)
        return p.scripted(Sizeless(kind, tex, sizes), replace(scripts, sub=[]))

    def _shape(self, at: Point) -> tuple[int, ...]:
        if self.sizes:
            sizes = tuple(arrays.whole(size.value(at), "a size") for size in self.sizes)
            if min(sizes) < 1:
                raise FormulaError(f"a size must be at least 1, not {min(sizes)}")
            return sizes
        for neighbor, axis in zip(self.neighbors, self.axes, strict=True):
            try:
                value = neighbor.value(at)
            except NoSizeError:
                continue
            if value.single:
                continue
            if axis != WHOLE:
                return (value.shape[axis],)
            return value.shape if self.kind == "0" or arrays.is_line(value) else value.shape[-2:-1]
        if self.kind == "0" and self.neighbors:
            return (1,)
        indicator = r", or an indicator as \mathds{1}[z > 0]" * (self.kind == "1")
        raise NoSizeError(f"nothing beside {self.tex} gives its size; write it as {self.tex}_n{indicator}")

    def value(self, at: Point) -> Value:
        sizes = self._shape(at)
        shape = sizes if sizes[1:] else (sizes[0], sizes[0] if self.kind == "I" else 1)
        arrays.within_limit(shape)
        if self.kind == "I" and len(set(shape)) > 1:
            raise FormulaError(f"the identity is square, and cannot stand for {'×'.join(map(str, shape))}")
        if max(shape) == 1:
            return exactly(int(self.kind != "0"))
        data = np.eye(shape[0]) if self.kind == "I" else np.full(shape, float(self.kind))
        return rounded(data, 0.0, flat=True)

    def method(self) -> str:
        what = {"I": "The identity", "1": "The vector of ones", "0": "The array of zeros"}[self.kind]
        return f"{what} takes its size from what stands beside it." * (not self.sizes)

    @property
    def operands(self) -> tuple[Node, ...]:
        return ()


def _is_declared_with_them(p: Parser) -> bool:
    match = p.symbol()
    return bool(match and match.symbol.pattern and (match.symbol.pattern.places or match.symbol.pattern.sub))


def _told(node: Node, neighbors: Sequence[Node], axes: Sequence[int]) -> Node:
    if not isinstance(node, Sizeless):
        return node
    return replace(node, neighbors=(*node.neighbors, *neighbors), axes=(*node.axes, *axes))


def _is_turned(node: Node) -> bool:
    return isinstance(node, Transpose | PowerOrTranspose) and isinstance(node.children[0], Sizeless)


def _told_turned(node: Node, neighbors: Sequence[Node], axis: int) -> Node:
    inner = _told(node.children[0], neighbors, [axis] * len(neighbors))
    return Transpose(inner)


def _in_product(factors: tuple[Node, ...], place: int) -> Node:
    node, before, after = factors[place], factors[:place][::-1], factors[place + 1 :]
    if _is_turned(node):
        return _told_turned(node, after, ROWS)
    after = after if isinstance(node, Sizeless) and node.kind == "I" else ()
    return _told(node, (*before, *after), [COLUMNS] * len(before) + [ROWS] * len(after))


def _as_term(node: Node, others: Sequence[Node], axis: int = WHOLE) -> Node:
    """A term has the shape of those that it is added to, or equated with."""
    if isinstance(node, Negative):
        return replace(node, inner=_as_term(node.inner, others, axis))
    if isinstance(node, Quotient):
        return replace(node, top=_as_term(node.top, others, axis))
    if isinstance(node, Sum):
        return replace(node, terms=tuple(_as_term(term, others, axis) for term in node.terms))
    if isinstance(node, Product):
        turned = [place for place, factor in enumerate(node.factors) if _is_turned(factor)]
        if turned and any(isinstance(factor, Sizeless) for factor in node.factors[turned[0] :]):
            return node  # the size of 1ᵀ1 shows nowhere in its shape
        last = len(node.factors) - 1
        factors = (
            _as_term(f, others, axis if place == last else ROWS) for place, f in enumerate(node.factors)
        )
        return replace(node, factors=tuple(factors))
    if _is_turned(node):
        return _told_turned(node, others, COLUMNS)
    return _told(node, others, [axis] * len(others))


def _sized(node: Node) -> Node:
    if isinstance(node, Product):
        return replace(node, factors=tuple(_in_product(node.factors, n) for n in range(len(node.factors))))
    if isinstance(node, Sum):
        terms = node.terms
        return replace(
            node, terms=tuple(_as_term(t, terms[:n] + terms[n + 1 :]) for n, t in enumerate(terms))
        )
    if isinstance(node, Comparison):
        left, right = node.left, node.right
        return replace(
            node,
            left=replace(left, node=_as_term(left.node, [right.node])),
            right=replace(right, node=_as_term(right.node, [left.node])),
        )
    return node


@completes
def with_sizes(chain: Chain) -> Chain:
    if not any(isinstance(part, Sizeless) and not part.sizes for part in chain.parts):
        return chain
    chain = chain.rewritten(_sized)
    steps = list(chain.steps)
    for place in range(1, len(steps)):  # a side keeps the size that the step before has given it
        if isinstance(steps[place], Comparison):
            steps[place] = replace(steps[place], left=steps[place - 1].right)
    is_own = steps and steps[0].left.tex == chain.first.tex
    return replace(chain, first=steps[0].left if is_own else chain.first, steps=tuple(steps))
