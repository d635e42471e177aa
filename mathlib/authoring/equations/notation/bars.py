"""Absolute values, norms and inner products."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.read.atoms import Scripts, spelling
from mathlib.authoring.equations.read.parser import Parser, opens
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import EPSILON, Value, negative, rounded, times
from mathlib.authoring.equations.values.points import Point

KINDS = {"F": "F", r"\text{F}": "F", r"\text{op}": "op"}


def _size(value: Value) -> Value:
    if value.exact is not None:
        return negative(value) if value.exact < 0 else value
    return replace(value, data=abs(value.data))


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
    inner: Node
    kinked = True

    @staticmethod
    @opens("|", r"\lvert")
    def read(p: Parser, bar: str) -> Node:
        inner = _between(p, bar)
        # Two bars on each side of the very same thing are a norm.
        return Norm.around(p, inner.inner) if isinstance(inner, Absolute) else Absolute(inner)

    def value(self, at: Point) -> Value:
        return _size(self.inner.value(at))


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
        return arrays.total(times(left, right))
