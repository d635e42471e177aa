"""Sums, products, quotients and powers, and the brackets that group them."""

import math
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.numbers import Constant, Number, is_number
from mathlib.authoring.equations.read.atoms import spelling
from mathlib.authoring.equations.read.parser import ENDS, SIDE_BY_SIDE, Operand, Parser, follows, joins, opens
from mathlib.authoring.equations.read.tokens import Token, outermost
from mathlib.authoring.equations.values import arrays, estimate
from mathlib.authoring.equations.values.estimate import Value
from mathlib.authoring.equations.values.points import Point

OPPOSITE = {"+": "-", "-": "+"}
OPENS_A_SUM = {"(", "[", "|", r"\|"}
MAX_MATRIX_POWER = 10**6


@dataclass(frozen=True)
class Group(Node):
    inner: Node

    @staticmethod
    @opens("{")
    def read_braces(p: Parser, _: str) -> Node:
        """Braces do not show, so they may not change what a reader would take the formula to mean."""
        if not (inner := p.bracketed(opened=True)):
            return p.primary()
        node, before = (
            p.read(inner),
            p.tokens[p.index - len(inner) - 3].text if p.index > len(inner) + 2 else "+",
        )
        is_scripted = p.peek() in ("^", "_")
        is_apart = (before == "+" or before in OPENS_A_SUM) and (p.peek() in OPPOSITE or p.peek() in ENDS)
        if (outermost(inner, OPPOSITE) and not is_apart) or (
            is_scripted and isinstance(node, Product | Quotient)
        ):
            raise FormulaError(
                "braces are invisible to the reader; group this with parentheses", inner[0].start
            )
        return node

    def value(self, at: Point) -> Value:
        return self.inner.value(at)

    def raw(self, at: Point) -> object:
        return self.inner.raw(at)

    @property
    def bare(self) -> Node:
        return self.inner.bare


@dataclass(frozen=True)
class Negative(Node):
    inner: Node

    @staticmethod
    @opens("+", "-")
    def read(p: Parser, sign: str) -> Node:
        p.source.may_swap(p.taken, OPPOSITE[sign])
        # A sign covers a whole term, but not past the divisor that it starts.
        is_divisor = p.index > 1 and p.tokens[p.index - 2].text in ("/", r"\div")
        node = p.product() if is_divisor else p.term()
        return _negated(node) if sign == "-" else node

    def value(self, at: Point) -> Value:
        return estimate.negative(self.inner.value(at))


def _negated(node: Node) -> Node:
    """A minus sign before a number is part of that number."""
    if isinstance(node, Number) and not node.numeral.negative:
        return node.negated()
    if isinstance(node, Product) and isinstance(node.factors[0], Number):
        return replace(node, factors=(_negated(node.factors[0]), *node.factors[1:]))
    return Negative(node)


def _is_nothing(node: Node) -> bool:
    """Whether it is written as zero, or as a product with zero, so that no slip in it could show."""
    node = node.bare
    return is_number(node, 0) or (isinstance(node, Product) and any(map(_is_nothing, node.factors)))


@dataclass(frozen=True)
class Sum(Node):
    terms: tuple[Node, ...]
    signs: str  # one for each term

    @staticmethod
    @joins("sum", "+", "-")
    def join(p: Parser, operands: list[Operand]) -> Node:
        for sign, node, tokens in operands:
            if sign:
                p.source.may_swap(sign, OPPOSITE[sign.text])
            if not _is_nothing(node):
                p.source.may_drop([sign, *tokens] if sign else tokens, "term")
        signs = "".join(operand.sign.text if operand.sign else "+" for operand in operands)
        return Sum(tuple(operand.node for operand in operands), signs)

    def value(self, at: Point) -> Value:
        total = self.terms[0].value(at)
        for sign, node in zip(self.signs[1:], self.terms[1:], strict=True):
            arrays.aligned(total, term := node.value(at), "add", rows=True)
            total = estimate.add(total, term if sign == "+" else estimate.negative(term))
        return total


def _may_drop_factors(p: Parser, operands: list[Operand]) -> None:
    if any(_is_nothing(operand.node) for operand in operands):
        return
    for (sign, node, tokens), after in pairwise([*operands, operands[-1]]):
        if not is_number(node, 1) and not isinstance(node, Product):  # a product has noted its own
            signed = [sign, *tokens] if sign else [*tokens, after.sign] if after.sign else tokens
            p.source.may_drop(signed, "factor")


@dataclass(frozen=True)
class Product(Node):
    factors: tuple[Node, ...]
    dots: tuple[bool, ...]  # for each factor, whether a dot stands before it

    @staticmethod
    @joins("term", r"\times", r"\cdot")
    @joins("product", SIDE_BY_SIDE)
    def join(p: Parser, operands: list[Operand]) -> Node:
        _may_drop_factors(p, operands)
        factors: list[Node] = []
        dots: list[bool] = []
        for sign, node, _ in operands:
            own = node if isinstance(node, Product) else Product((node,), (False,))
            factors += own.factors
            dots += [bool(sign and sign.text == r"\cdot"), *own.dots[1:]]
        return Product(tuple(factors), tuple(dots))

    def value(self, at: Point) -> Value:
        total = self.factors[0].value(at)
        for dot, node in zip(self.dots[1:], self.factors[1:], strict=True):
            total = arrays.multiply(total, node.value(at), dot=dot)
        return total


@dataclass(frozen=True)
class Asterisk(Node):
    """A product, where one side is a number."""

    factors: tuple[Node, ...]

    @staticmethod
    @joins("term", "*")
    def join(p: Parser, operands: list[Operand]) -> Node:
        _may_drop_factors(p, operands)
        return Asterisk(tuple(operand.node for operand in operands))

    def value(self, at: Point) -> Value:
        factors = [node.value(at) for node in self.factors]
        if sum(not factor.single for factor in factors) > 1:
            raise FormulaError(
                r"* between arrays may be a matrix product or a convolution, or go entry by entry; "
                r"write them side by side, write a sum, or write \odot"
            )
        return reduce(estimate.times, factors)


@dataclass(frozen=True)
class EntrywiseProduct(Node):
    factors: tuple[Node, ...]

    @staticmethod
    @joins("term", r"\odot")
    def join(p: Parser, operands: list[Operand]) -> Node:
        _may_drop_factors(p, operands)
        return EntrywiseProduct(tuple(operand.node for operand in operands))

    def value(self, at: Point) -> Value:
        total = self.factors[0].value(at)
        for node in self.factors[1:]:
            arrays.aligned(total, factor := node.value(at), r"take \odot of")
            total = estimate.times(total, factor)
        return total


@dataclass(frozen=True)
class Quotient(Node):
    top: Node
    bottom: Node

    @staticmethod
    @joins("term", "/", r"\div")
    def join(p: Parser, operands: list[Operand]) -> Node:
        (_, node, top), *divisors = operands
        for sign, divisor, bottom in divisors:
            if isinstance(divisor.inner if isinstance(divisor, Negative) else divisor, Product):
                raise FormulaError(r"a/bc can be read in two ways; use \frac or parentheses", bottom[0].start)
            assert sign
            p.source.may_flip(top, bottom, top[0].start, bottom[-1].end)
            node, top = Quotient(node, divisor), [*top, sign, *bottom]
        return node

    @staticmethod
    @opens(r"\frac")
    def read(p: Parser, _: str) -> Node:
        start, top, bottom = p.taken.start, p.argument(), p.argument()
        node = Quotient(p.read(top), p.read(bottom))
        p.source.may_flip(top, bottom, start, p.taken.end)
        return node

    def value(self, at: Point) -> Value:
        top, bottom = self.top.value(at), self.bottom.value(at)
        arrays.aligned(top, bottom, "divide", rows=True)
        return estimate.divide(top, bottom)


@dataclass(frozen=True)
class Power(Node):
    base: Node
    exponent: Node
    entrywise: bool = False

    @staticmethod
    @follows("^", last=True)
    def read(p: Parser, node: Node, script: list[Token]) -> Node:
        if spelling(script) == r"\circ":  # degrees
            return Group(Product((node, Constant(math.pi / 180)), (False, False)))
        is_entrywise = script[0].text in (r"\odot", r"\circ")
        return Power(node, p.read(script[is_entrywise:]), is_entrywise)

    def value(self, at: Point) -> Value:
        base, exponent = self.base.value(at), self.exponent.value(at)
        if self.entrywise or base.single or arrays.is_line(base):
            arrays.aligned(base, exponent, "raise")
            return estimate.power(base, exponent)
        if base.shape != (base.shape[0],) * 2:
            raise FormulaError(
                rf"a {arrays.shape(base)} matrix has no power; for entry by entry write A^{{\odot 2}}"
            )
        count = arrays.whole(exponent, "the power of a matrix")
        if abs(count) > MAX_MATRIX_POWER:
            raise FormulaError(f"the power of a matrix is limited to {MAX_MATRIX_POWER:,}")
        try:
            return arrays.decomposed(lambda matrix: np.linalg.matrix_power(matrix, count), base)
        except np.linalg.LinAlgError as error:
            raise FormulaError(
                r"this matrix has no inverse; state a condition, as in \det A \ne 0"
            ) from error


@dataclass(frozen=True)
class Root(Node):
    radicand: Node
    degree: Node
    kinked = True  # the root of a square

    @staticmethod
    @opens(r"\sqrt")
    def read(p: Parser, _: str) -> Node:
        degree = p.read(p.bracketed()) if p.peek() == "[" else Constant(2)
        return Root(p.read(p.argument()), degree)

    def value(self, at: Point) -> Value:
        radicand, degree = (
            self.radicand.value(at),
            arrays.single(self.degree.value(at), "a root's degree").data,
        )
        if degree == 2:
            return estimate.through(np.sqrt, radicand)
        estimate.real(radicand, "what stands under a higher root")
        is_odd = degree % 2 == 1
        root = estimate.through(
            lambda x: np.sign(x) * np.power(abs(x) if is_odd else x, 1 / degree), radicand
        )
        drift = estimate.EPSILON * np.abs(root.data * np.log(np.abs(root.data) + estimate.UNDERFLOW))
        return estimate.rounded(root.data, root.error + (float(drift) if root.single else drift), root.flat)
