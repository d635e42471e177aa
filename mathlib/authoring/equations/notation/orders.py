"""Orders of growth: what is left between two sides, held against O(…) or o(…)."""

import math
from dataclasses import dataclass
from functools import reduce

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.node import Node, Objection, Relation
from mathlib.authoring.equations.notation.binding import WHOLE_DOMAINS, domain_of, require_movable, written
from mathlib.authoring.equations.notation.limits import Approach
from mathlib.authoring.equations.read.parser import Parser, opens
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import (
    EPSILON,
    Value,
    add,
    divide,
    largest,
    negative,
    rounded,
)
from mathlib.authoring.equations.values.limits import MOST_WORK, NoLimitError, Run, infinity, is_finite, rungs
from mathlib.authoring.equations.values.orders import LEAST_RUNGS, outgrows
from mathlib.authoring.equations.values.points import Point

CODE_ROUNDINGS = 64  # of its largest value, which code may lose where that value passes through zero


@dataclass(frozen=True)
class Order(Node):
    size: Node
    is_little: bool

    @staticmethod
    @opens("O", r"\mathcal O", r"\text{O}", "o")
    def read(p: Parser, key: str) -> Node | None:
        return Order(p.read(p.bracketed()), key == "o") if p.peek() == "(" else None

    def value(self, at: Point) -> Value:
        raise FormulaError("an order of growth must be a term of a side, as in f(h) = 1 + h + O(h^2)")


@dataclass(frozen=True)
class OfOrder(Relation):
    """The sides, without their orders, differ by no more than a multiple of the sum of `sizes`.

    With no `approach`, the variable runs to 0 if its domain reaches there, and else to infinity.
    """

    sizes: tuple[Node, ...]
    text: str  # of the side with the order, for messages
    variable: str
    approach: Approach | None
    is_little: bool
    is_array: bool  # it is scaled, and keeps the direction that was drawn
    approximate = True

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        return super().inputs(table, held if self.is_array else held | {self.variable})

    def _ways(self, at: Point) -> list[tuple[Value, list[int]]]:
        if self.approach:
            return self.approach.ways(at)
        domain = at.domain(self.variable)
        low, high = domain.support or domain.ends or (1, 1)
        if domain.smooth and low <= 0 <= high:
            return [(Value(0.0), [side for side, end in ((1, high), (-1, low)) if end])]
        return [(Value(math.inf), [-1])] if high > 0 else [(Value(-math.inf), [1])]

    def objection(self, at: Point) -> Objection | None:
        table, letter = at.table, written(at.table, self.variable)
        for node in (self.left, self.right, *self.sizes):
            require_movable(self.variable, node, table)
        is_whole = domain_of(table, self.variable) in WHOLE_DOMAINS
        has_code = any(child.has_code(table) for child in self.children)
        for target, sides in self._ways(at):
            if is_whole and math.isfinite(target.data):
                raise FormulaError(
                    f"{letter} is a whole number, so it can only tend to infinity", self.left.at
                )
            if self.is_array and target.data and math.isfinite(target.data):
                raise FormulaError("an array can tend to 0 or to infinity; name its distance", self.left.at)
            ladders = (rungs(target, side, whole=is_whole, has_code=has_code, each=2) for side in sides)
            runs = [self._ratios(at, target, ladder, has_code) for ladder in ladders]
            for run in [run for run in runs if run.values] or runs:  # a side with no values is left out
                if found := outgrows(run, must_vanish=self.is_little):
                    goal = infinity(-sides[0]) if math.isinf(target.data) else f"{target.data:.6g}"
                    return Objection(
                        f"as {letter} → {goal}, the error is not of the order in `{self.text}`: "
                        f"their ratio goes from {found[0]:.3g} to {found[1]:.3g}"
                    )
        return None

    def _ratios(self, at: Point, target: Value, ladder: list[Value], has_code: bool) -> Run:
        run, may_lose_digits = Run(target), has_code and math.isfinite(target.data)
        start, most = at.space.work, 0.0
        for rung in ladder:
            inner = at.replace({self.variable: rung.data * at.raw(self.variable) if self.is_array else rung})
            at.space.work += 1
            try:
                left, right = self.left.node.value(inner), self.right.node.value(inner)
                size = reduce(add, (_magnitude(node.value(inner)) for node in self.sizes))
            except NoLimitError:
                raise
            except NO_VALUE:
                left = right = size = Value(math.nan)
            if left.shape != right.shape and 0 not in (left.exact, right.exact):
                raise FormulaError(
                    f"the sides are {arrays.shape(left)} and {arrays.shape(right)}", self.right.at
                )
            if is_finite(left) and is_finite(right) and may_lose_digits:
                most = max(most, min(largest(left.data), largest(right.data)))
            ratio = divide(self._excess(left, right, CODE_ROUNDINGS * EPSILON * most), size)
            if is_finite(ratio) and is_finite(size):
                run.add(rung, ratio)
            elif len(run.values) >= LEAST_RUNGS:
                run.overflows = True
                break
            if at.space.work - start > 4 * MOST_WORK:
                break
        return run

    def _excess(self, left: Value, right: Value, lost: float) -> Value:
        gap = add(left, negative(right))
        data = gap.data
        if self.sign in ("<", r"\le", ">", r"\ge"):
            data = data * ((data > 0) == (self.sign in ("<", r"\le")))
        return rounded(data, gap.error + lost, gap.flat)

    def method(self) -> str:
        return "An order of growth is tested by following the ratio to it for as long as rounding allows."


def _magnitude(value: Value) -> Value:
    return Value(largest(value.data), largest(value.error))
