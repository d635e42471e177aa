"""The inside of an expectation, with what is given, as a quantity that can be averaged."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE
from mathlib.authoring.equations.node import Chain, Condition, Node, Side
from mathlib.authoring.equations.notation.arithmetic import Group, Product
from mathlib.authoring.equations.notation.bars import Norm
from mathlib.authoring.equations.notation.binders import Extreme
from mathlib.authoring.equations.notation.comparisons import Comparison
from mathlib.authoring.equations.notation.events import Happens
from mathlib.authoring.equations.notation.functions import Function
from mathlib.authoring.equations.notation.numbers import Known
from mathlib.authoring.equations.notation.sets import Interval, Membership
from mathlib.authoring.equations.notation.symbols import Name
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.domains import Random
from mathlib.authoring.equations.values.estimate import Real, Value, add, difference, negative, times
from mathlib.authoring.equations.values.joint import Variable, outcomes_of
from mathlib.authoring.equations.values.points import Point
from mathlib.authoring.equations.values.readings import Quantity

SLOW_EXPONENT = 4  # an exponential whose argument moves less between nodes hides no peak


@dataclass(frozen=True)
class Across(Node):
    """A product in which two factors that each hold a batch of outcomes multiply outcome by outcome."""

    factors: tuple[Node, ...]
    dots: tuple[bool, ...]

    def value(self, at: Point) -> Value:
        total = self.factors[0].value(at)
        for dot, node in zip(self.dots[1:], self.factors[1:], strict=True):
            factor = node.value(at)
            if total.shape == factor.shape == (at.batch, 1):
                total = times(total, factor)
            else:
                total = arrays.multiply(total, factor, dot=dot)
        return total


def _across(node: Node) -> Any:
    def change(part: Node) -> Node:
        return Across(part.factors, part.dots) if type(part) is Product else part

    return Group(node).rewritten(change).inner


def _guides(node: Node) -> Iterator[tuple[Node, Node, float]]:
    """Pairs that are equal where something in it changes abruptly, each with its width."""
    if isinstance(node, Comparison):
        yield node.left.node, node.right.node, 0
    elif isinstance(node, Membership) and isinstance(span := node.right.node, Interval):
        yield from ((node.left.node, end, 0) for end in (span.low, span.high))
    elif isinstance(node, Extreme) and len(node.items) == 2:
        yield node.items[0], node.items[1], 0
    elif isinstance(node, Function) and node.name == "exp":
        yield node.inner, Known(Value(0.0)), SLOW_EXPONENT
    for child in node.children:
        yield from _guides(child)


def _gap(left: Node, right: Node, at: Point) -> Value:
    return add(left.value(at), negative(right.value(at)))


class Conditioned(Quantity):
    """A variable that is given outright is set, and weighted by its likelihood. The rest are events."""

    def __init__(
        self, bodies: Sequence[Node], given: Sequence[Node], variables: list[Variable], at: Point
    ) -> None:
        self.bodies, self.variables, self.start = bodies, variables, at
        self.random = frozenset(name for variable in variables for name in variable.names)
        self.observed: list[Variable] = []
        self.events: list[Condition] = []
        for node in given:
            self._take(node, at)
        equations = [(i, e) for i, event in enumerate(self.events) if (e := _equation(event))]
        self.equations = [index for index, _ in equations]
        self.gaps: list[Callable[[Point], Value]] = [
            partial(_gap, _across(e.left.node), _across(e.right.node)) for _, e in equations
        ]
        self.pinned: int | None = None
        self.is_weighted = bool(given)
        parts = [part for node in (*bodies, *self.events) for part in node.parts]
        varying = [part for part in parts if self.random & (part.names | part.inputs(at.table))]
        # The square of a norm is a polynomial, and any other use of one shows at once that it is none.
        self.is_rough = any(
            (p.kinked and not isinstance(p, Norm)) or isinstance(p, Function) for p in varying
        )
        self.is_opaque = any(part.has_code(at.table) for part in varying)

    def _take(self, node: Node, at: Point) -> None:
        if isinstance(node, Condition):
            equation = _equation(node)
            right = equation.right.node if equation else node
            is_fixed = not self.random & (right.inputs(at.table) | right.names)
            variable = self._variable(equation.left.node) if equation and is_fixed else None
            if variable and self._is_continuous(variable, at):
                self._observe(variable, right.raw(at))
            else:
                self.events.append(node)
        elif node.bare.is_symbol and isinstance(node.raw(at), bool | np.bool_):
            self.events.append(Happens(node))
        elif variable := self._variable(node):
            self._observe(variable, node.raw(at))
        elif self.random & node.inputs(at.table):
            self.events.append(Comparison(Side(node, "", 0), "=", Side(Known(node.value(at)), "", 0)))

    def _variable(self, node: Node) -> Variable | None:
        name = node.bare
        return next((v for v in self.variables if isinstance(name, Name) and v.names == (name.name,)), None)

    @staticmethod
    def _is_continuous(variable: Variable, at: Point) -> bool:
        symbol = at.table.symbols.get(variable.names[0])
        if symbol and symbol.domain == "outcomes":
            return False
        domain = variable.domain(at)
        return isinstance(domain, Random) and domain.law.is_continuous

    def _observe(self, variable: Variable, value: Any) -> None:
        self.variables = [other for other in self.variables if other is not variable]
        self.observed.append(variable)
        self.start = self.start.replace(variable.named(value))

    def pin(self, gap: int | None) -> None:
        self.pinned = None if gap is None else self.equations[gap]

    @cached_property
    def _batched(self) -> tuple[list[Node], list[Condition]]:
        return [_across(body) for body in self.bodies], [_across(event) for event in self.events]

    @cached_property
    def _pairs(self) -> list[tuple[Node, Node, float]]:
        events = (event for index, event in enumerate(self._batched[1]) if index != self.pinned)
        return [pair for node in (*self._batched[0], *events) for pair in _guides(node)]

    @property
    def widths(self) -> Sequence[float]:  # type: ignore[override]
        return [width for _, _, width in self._pairs]

    def _likelihood(self, variable: Variable, at: Point) -> Real:
        domain, value = variable.domain(at), at.raw(variable.names[0])
        if not isinstance(domain, Random):
            same = (o for o in outcomes_of(domain) if o.value is value or np.array_equal(o.value, value))
            return sum(outcome.chance for outcome in same)
        if not variable.uses & self.random:  # it would be the same for every outcome
            return float(domain.holds(value))
        density = domain.law.density(value)
        return np.ravel(density) if at.batch else float(np.prod(density))

    def weight(self, at: Point) -> Real:
        weight: Real = 1.0
        for index, event in enumerate(self._batched[1] if at.batch else self.events):
            if index != self.pinned:
                weight = weight * (np.ravel(event.truth(at)) if at.batch else event.holds(at))
                if not (at.batch or weight):
                    return 0.0
        for variable in self.observed:
            weight = weight * self._likelihood(variable, at)
        return weight

    def values(self, at: Point) -> Sequence[Value]:
        return [body.value(at) for body in (self._batched[0] if at.batch else self.bodies)]

    def guides(self, at: Point) -> Sequence[Real]:
        found = []
        for left, right, _ in self._pairs:
            found.append(np.nan)
            with suppress(*NO_VALUE):  # it may use an index that is bound farther in
                size, slack = difference(left.value(at), right.value(at))
                if np.size(size) in (1, at.batch):
                    found[-1] = size * (abs(size) > slack)
        return found


def _equation(event: Condition) -> Comparison | None:
    step = event.steps[0] if isinstance(event, Chain) and len(event.steps) == 1 else event
    return step if isinstance(step, Comparison) and step.sign == "=" else None
