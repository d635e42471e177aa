"""Equations and inequalities. A gap is forgiven only as far as the error of that entry explains it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.node import Objection, Relation, Side
from mathlib.authoring.equations.notation.binding import Binder, Limiting, infinite_sign
from mathlib.authoring.equations.notation.matrices import Listed
from mathlib.authoring.equations.notation.numbers import is_number
from mathlib.authoring.equations.read.parser import Parser, relates
from mathlib.authoring.equations.read.tokens import Token
from mathlib.authoring.equations.values.arrays import is_line, rearranged, shape, show
from mathlib.authoring.equations.values.estimate import Real, Value, difference, every, largest
from mathlib.authoring.equations.values.noise import noise
from mathlib.authoring.equations.values.points import Point

EQUALS = ("=", r"\approx")
STRICT = ("<", ">", r"\ne")
OPPOSITE = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le"}
WORDS = {"=": "differ", r"\approx": "are not that close", r"\ne": "are equal"}
MOST_NOISE = 1e-4  # of the sides, or of 1 if they are smaller. Past it nothing could be judged anyway


class Gap(NamedTuple):
    """`size` is positive where an inequality has room to spare, and `slack` is what error could explain."""

    left: Value
    right: Value
    size: Real
    slack: Real


def _facing(side: Side, other: Side) -> Side:
    """What is said to be infinite may diverge."""
    node = side.node.bare
    if isinstance(node, Limiting) and infinite_sign(other.node):
        return replace(side, node=replace(node, may_be_infinite=True))
    return side


@dataclass(frozen=True)
class Comparison(Relation):
    within: float | None = None  # how close the sides of ≈ are said to be
    any_direction: bool = False  # whether a row may equal a column

    @staticmethod
    @relates(*EQUALS, *STRICT, r"\le", r"\ge")
    def read(p: Parser, left: Side, sign: Token, tokens: list[Token]) -> Relation:
        if sign.text in OPPOSITE:
            p.source.may_swap(sign, OPPOSITE[sign.text])
        return Comparison.of(left, sign.text, p.side(tokens))

    @staticmethod
    def of(left: Side, sign: str, right: Side) -> "Comparison":
        is_list = any(isinstance(side.node.bare, Listed) for side in (left, right))
        return Comparison(_facing(left, right), sign, _facing(right, left), any_direction=is_list)

    @property
    def is_equation(self) -> bool:
        return self.sign in EQUALS

    def gap(self, at: Point) -> Gap:
        return self.between(self.left.value(at), self.right.value(at))

    def between(self, left: Value, right: Value) -> Gap:
        self._refuse_complex_order(left, right)
        if not (type(left.data) is float and type(right.data) is float) and left.shape != right.shape:
            right = self._fitted(left, right)
        size, slack = difference(left, right)
        if self.within is not None and self.sign == r"\approx":
            slack = slack + self.within
        return Gap(left, right, -size if self.sign in (">", r"\ge") else size, slack)

    def _refuse_complex_order(self, left: Value, right: Value) -> None:
        if self.sign in OPPOSITE and (left.is_complex or right.is_complex):
            raise FormulaError(r"complex numbers have no order; compare |z|, \Re z or \Im z", self.right.at)

    def _fitted(self, left: Value, right: Value) -> Value:
        """An array may be held against one number in an inequality, and be equal to a plain 0."""
        if self.any_direction and is_line(left) and is_line(right) and left.data.size == right.data.size:
            return rearranged(right, np.transpose)
        is_zero = is_number(self.left.node, 0) or is_number(self.right.node, 0)
        for side, value in ((self.left, left), (self.right, right)):  # an empty sum has no shape of its own
            is_zero |= value.exact == 0 and isinstance(side.node.bare, Binder)
        if (left.single or right.single) and (is_zero or not self.is_equation):
            return right
        raise FormulaError(
            f"`{self.left.tex}` is {shape(left)}, but `{self.right.tex}` is {shape(right)}", self.right.at
        )

    def _entries(self, size: Real, slack: Real) -> Real:
        if self.sign in STRICT:
            return (abs(size) if self.sign == r"\ne" else size) > slack
        return abs(size) <= slack if self.sign in EQUALS else size >= -slack

    def admits(self, gap: Gap) -> bool:
        truth = self._entries(gap.size, gap.slack)
        return bool(np.any(truth)) if self.sign == r"\ne" else every(truth)

    def truth(self, at: Point) -> Real:
        left, right = self.left.node.value(at), self.right.node.value(at)  # infinities compare well enough
        if not (left.single or right.single or self.any_direction) and left.shape != right.shape:
            raise FormulaError(f"cannot compare {shape(left)} and {shape(right)}; is a transpose missing?")
        gap = self.between(left, right) if left.single == right.single else self._broadcast(left, right)
        if not every(gap.size == gap.size):
            raise FormulaError("a side of this condition is NaN")
        return self._entries(gap.size, gap.slack)

    def _broadcast(self, left: Value, right: Value) -> Gap:
        self._refuse_complex_order(left, right)
        size, slack = difference(left, right)
        return Gap(left, right, -size if self.sign in (">", r"\ge") else size, slack)

    def holds(self, at: Point) -> bool:
        if at.neighbors:
            return self.admits(self._widened(self.gap(at), at))
        return bool(np.any(self.truth(at))) if self.sign == r"\ne" else every(self.truth(at))

    def objection(self, at: Point) -> Objection | None:
        return self.objection_to(self.judged(at))

    def judged(self, at: Point) -> Gap:
        """The gap, looked at more closely where that could change the verdict."""
        gap = self.gap(at)
        if self.admits(gap) and not (at.neighbors and self.sign in STRICT):
            return gap
        if not self.has_code(at.table):
            return self._widened(self.gap(at.in_fractions()), at, exact=True)
        gap = self._widened(gap, at)
        is_limiting = any(isinstance(part, Limiting) for part in self.parts)
        if is_limiting and not any(part.is_symbol and part.has_code(at.table) for part in self.parts):
            return gap  # the method has told its own error, and there is no code whose noise it could miss
        reach = MOST_NOISE * np.maximum(np.maximum(abs(gap.left.data), abs(gap.right.data)), 1)
        if self.sign in STRICT or self.admits(gap) or not self.admits(gap._replace(slack=gap.slack + reach)):
            return gap
        for rounding in noise(lambda near: Value(self.gap(near).size), at):
            if self.admits(wider := gap._replace(slack=gap.slack + 2 * rounding)):
                return wider
        return gap

    def _widened(self, gap: Gap, at: Point, *, exact: bool = False) -> Gap:
        """A point that a search has found is known only as far as its neighbors."""
        spread: Real = 0.0
        for neighbor in at.neighbors:
            try:
                other = self.gap(neighbor.in_fractions() if exact else neighbor)
                spread = np.fmax(spread, abs(other.size - gap.size))
            except NO_VALUE:
                continue
        return gap._replace(slack=gap.slack + spread)

    def objection_to(self, gap: Gap) -> Objection | None:
        left, right = self.left, self.right
        is_finite = all(v.exact is not None or largest(v.data) < np.inf for v in (gap.left, gap.right))
        if not is_finite and r"\infty" not in left.tex + right.tex:
            raise FormulaError(f"`{left.tex}` or `{right.tex}` is infinite; narrow the domain", right.at)
        if self.admits(gap):
            return None
        verdict = WORDS.get(self.sign, f"are not in the order {self.sign}")
        lax = replace(self, sign="=" if self.sign == r"\ne" else r"\le")
        is_tie = self.sign in STRICT and bool(np.any(gap.slack)) and lax.admits(gap)
        if is_tie and np.any(gap.size):
            verdict += ", as far as rounding lets one tell"
        elif show(gap.left) == show(gap.right) and (miss := largest(gap.size)):
            verdict += f", if only by {miss:.1e}"
        text = (
            f"the sides {verdict}: `{left.tex}` is {show(gap.left)}, and `{right.tex}` is {show(gap.right)}"
        )
        if self.sign == r"\approx" and self.within is None:
            text += " (say how close with <!--within 1e-3 -->)"
        return Objection(text, is_tie)
