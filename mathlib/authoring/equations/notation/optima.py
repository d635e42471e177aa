"""The greatest or least value over real numbers or vectors, and where it is taken."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.arithmetic import Negative
from mathlib.authoring.equations.notation.binding import (
    WHOLE_DOMAINS,
    Limiting,
    curve_of,
    domain_of,
    read_term,
    read_variable,
    require_movable,
    shape_of,
    support,
    written,
)
from mathlib.authoring.equations.notation.numbers import Constant
from mathlib.authoring.equations.notation.ranges import FALLING, RISING, parts_of
from mathlib.authoring.equations.notation.sets import Interval, Roster, Set, Space, Tuples, read_set
from mathlib.authoring.equations.notation.symbols import LOCAL
from mathlib.authoring.equations.read.atoms import spelling
from mathlib.authoring.equations.read.parser import Parser
from mathlib.authoring.equations.read.signs import RELATIONS
from mathlib.authoring.equations.read.tokens import Token, commas, outermost, split
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.domains import Simplex
from mathlib.authoring.equations.values.estimate import Array, Value, difference, negative
from mathlib.authoring.equations.values.extremes import Least, least_in_box, least_on_line
from mathlib.authoring.equations.values.limits import NoLimitError
from mathlib.authoring.equations.values.points import Point

MOST_WORK = 300_000
COUNTERS = (*"ijklmn", r"\ell")  # letters that stand for whole numbers unless they are declared
ABOVE, BELOW = Constant(math.inf), Negative(Constant(math.inf))
HALF_LINES = {"+": "[", "+ +": "(", r"\ge 0": "[", "> 0": "("}


@dataclass(frozen=True)
class Own(Set):
    """The domain that a symbol is declared with. With `is_widened`, all real arrays of its shape."""

    name: str
    is_widened: bool = False

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        return table.inputs(table.uses(self.name), held)


@dataclass(frozen=True)
class Ball(Set):
    """Where a norm is at most the radius or, on a sphere, just that."""

    own: Own
    norm: Node
    radius: Node
    is_sphere: bool


@dataclass(frozen=True)
class Axes:
    """The box that a search runs through for one variable, and the value that a position in it stands for."""

    shape: tuple[int, ...]
    low: float = -math.inf
    high: float = math.inf
    closed: tuple[bool, bool] = (True, True)
    onto: Callable[[Array], Array] | None = None

    def place(self, entries: Array) -> Array:
        entries = entries.reshape(self.shape)
        return self.onto(entries) if self.onto else entries


def read_optimum(p: Parser, kind: str, sub: list[Token]) -> Node | None:
    """None if the subscript runs over finitely many things."""
    spans: list[tuple[str, Set]] = []
    for part in parts_of(sub):
        if not _spans(p.quiet(), kind, part):
            if spans:
                raise p.error(
                    r"a search takes one range for each variable, such as x \in [0, 1] or \|x\| \le 1"
                )
            return None
        spans += _spans(p, kind, part)
    variables = tuple(variable for variable, _ in spans)
    if len(set(variables)) < len(variables):
        raise p.error(r"give each variable one range, such as x \in [0, 1]")
    return Optimum(variables, tuple(span for _, span in spans), read_term(p, variables), kind)


def _spans(p: Parser, kind: str, part: list[Token]) -> list[tuple[str, Set]]:
    signs, sides = [part[cut].text for cut in outermost(part, RELATIONS)], split(part, RELATIONS)
    table = p.source.table
    if not all(sides):
        return []
    if signs in (["="], [r"\le"]) and sides[0][0].text in (r"\|", r"\lVert", "|", r"\lvert"):
        norm = p.read(sides[0])
        if (
            len(names := [name for name in norm.names if domain_of(table, name) not in ("", *WHOLE_DOMAINS)])
            != 1
        ):
            raise p.error(r"this norm must be of one declared vector, as in \|x\| \le 1")
        return [(names[0], Ball(Own(names[0], True), norm, p.read(sides[1]), signs == ["="]))]
    is_between = len(signs) == 2 and all(sign in RISING for sign in signs)
    try:
        variables = [read_variable(p, letter) for letter in commas(sides[is_between])]
    except FormulaError:
        return []
    if signs == [r"\in"]:
        span = _read_region(p, sides[1])
        return [(variable, span) for variable in variables] if span else []
    if not all(_is_real(p, variable, kind, bool(signs), is_between) for variable in variables):
        return []
    if not signs or (signs == [r"\ne"] and spelling(sides[1]) in ("0", r"\mathbf 0")):
        return [(name, Own(name, bool(signs)) if domain_of(table, name) else Space(())) for name in variables]
    if is_between:
        brackets = "[("[signs[0] == "<"] + "])"[signs[1] == "<"]
        span = Interval(p.read(sides[0]), p.read(sides[2]), brackets)
    elif len(signs) == 1 and signs[0] in FALLING:
        span = Interval(p.read(sides[1]), ABOVE, "[("[signs[0] == ">"] + ")")
    elif len(signs) == 1 and signs[0] in RISING:
        span = Interval(BELOW, p.read(sides[1]), "(" + "])"[signs[0] == "<"])
    else:
        return []
    return [(variable, span) for variable in variables]


def _is_real(p: Parser, variable: str, kind: str, has_range: bool, is_between: bool) -> bool:
    if not variable.startswith(LOCAL):
        return domain_of(p.source.table, variable) in ("reals", "probabilities")
    if (letter := variable.removeprefix(LOCAL)) in COUNTERS:
        return False
    if is_between and kind not in ("sup", "inf"):
        raise p.error(
            rf"{letter} may be a real number or a whole one; write {letter} \in [a, b] or "
            rf"{letter} \in \{{a, \dots, b\}}"
        )
    return has_range


def _read_region(p: Parser, tokens: list[Token]) -> Set | None:
    for script, bracket in HALF_LINES.items():
        if spelling(tokens) in (rf"\mathbb R _ {script}", rf"\mathbb R ^ {script}"):
            return Interval(Constant(0), ABOVE, bracket + ")")
    span = read_set(p, tokens)
    return span if isinstance(span.base if isinstance(span, Tuples) else span, Interval | Space) else None


@dataclass(frozen=True)
class Optimum(Limiting):
    variables: tuple[str, ...]
    spans: tuple[Set, ...]
    body: Node
    kind: str

    @cached_property
    def names(self) -> frozenset[str]:
        return (
            frozenset[str]().union(*(child.names for child in self.children)) - self._own | self._outer.names
        )

    @cached_property
    def _own(self) -> frozenset[str]:
        return frozenset(self.variables)

    @cached_property
    def _outer(self) -> Node:
        """The ranges, in which a variable has its outer meaning."""
        return Roster(tuple(span.radius if isinstance(span, Ball) else span for span in self.spans))

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        return super().inputs(table, held | self._own) | self._outer.inputs(table, held)

    def _axes(self, at: Point, variable: str, span: Set) -> Axes:
        shape = shape_of(at, variable)
        if isinstance(span, Tuples):
            length = arrays.whole(span.length.value(at), "a length")
            return replace(self._axes(at, variable, span.base), shape=(length,))
        if isinstance(span, Interval):
            low, high = (arrays.single(end.value(at), "an end").data for end in (span.low, span.high))
            if not low <= high:
                raise FormulaError("this interval is empty")
            return Axes(shape, low, high, (span.brackets[0] == "[", span.brackets[1] == "]"))
        if isinstance(span, Space):
            return Axes(tuple(arrays.whole(size.value(at), "a size") for size in span.sizes))
        if isinstance(span, Ball):
            return Axes(shape, onto=_onto_ball(span, variable, at))
        if isinstance(span, Own) and span.is_widened:
            return Axes(shape)
        if isinstance(at.domain(variable), Simplex):
            return Axes(shape, onto=lambda entries: entries**2 / (entries**2).sum(axis=-1, keepdims=True))
        return Axes(shape, *support(at, variable))

    def _least(self, at: Point, axes: list[Axes]) -> Least:
        body = Negative(self.body) if self._is_upward else self.body
        if len(axes) == 1 and not axes[0].shape and not axes[0].onto:
            curve = curve_of(body, self.variables[0], at, with_landmarks=True)
            single = replace(curve, function=lambda x: self._single(curve.function(x)))
            return least_on_line(single, axes[0].low, axes[0].high, axes[0].closed)
        for variable in self.variables:
            require_movable(variable, body, at.table)
        sizes = [math.prod(axis.shape) for axis in axes]
        spans = [slice(end - size, end) for end, size in zip(np.cumsum(sizes), sizes, strict=True)]

        def places(position: Array) -> list[Array]:
            return [axis.place(position[span]) for axis, span in zip(axes, spans, strict=True)]

        def function(position: Array) -> Value:
            at.space.work += 1
            if at.space.work - start > MOST_WORK:
                raise _SpentError
            held = (place if place.ndim else float(place) for place in places(position))
            return self._single(body.value(at.replace(dict(zip(self.variables, held, strict=True)))))

        low, high = (np.repeat([getattr(axis, end) for axis in axes], sizes) for end in ("low", "high"))
        start = at.space.work
        try:
            return least_in_box(function, low, high, lambda x: np.concatenate([p.ravel() for p in places(x)]))
        except _SpentError:
            raise FormulaError("this search takes too long to tell; use smaller shapes") from None

    def _single(self, value: Value) -> Value:
        return arrays.single(value, f"what {self.kind} compares")

    @property
    def _is_upward(self) -> bool:
        return self.kind in ("max", "sup", "argmax")

    def found(self, at: Point) -> Value:
        axes = [self._axes(at, *pair) for pair in zip(self.variables, self.spans, strict=True)]
        try:
            least = self._least(at, axes)
        except NoLimitError as error:
            if error.is_inner:
                raise
            sign = (1 if self._is_upward else -1) * (self.kind in ("sup", "inf") and error.sign < 0)
            raise NoLimitError(f"there is no {self.kind}: {error}", sign) from None
        self._refuse_edge(at, axes, least)
        if not least.is_taken and self.kind not in ("sup", "inf"):
            instead = r"\sup" if self._is_upward else r"\inf"
            raise FormulaError(
                f"its best value is approached and never taken; write {instead}, or close the range"
            )
        if not self.kind.startswith("arg"):
            return negative(least.value) if self._is_upward else least.value
        if least.doubt > 1e-3 * max(np.abs(least.place).max(), 1):
            raise FormulaError(f"this {self.kind} is not one place, as far as can be told; narrow its range")
        place = least.place.reshape(axes[0].shape if len(axes) == 1 else -1)
        symbol = at.table.symbols.get(self.variables[0])
        value = arrays.lift(place if place.ndim else float(place), row=bool(symbol and symbol.row))
        return replace(value, error=value.error + least.doubt)

    def _refuse_edge(self, at: Point, axes: list[Axes], least: Least) -> None:
        """A declared range is only where tests are drawn, so the answer may not hang on its ends."""
        wide = [
            Axes(axis.shape, 2 * axis.low - axis.high, 2 * axis.high - axis.low)
            if isinstance(span, Own) and math.isfinite(axis.high - axis.low)
            else axis
            for axis, span in zip(axes, self.spans, strict=True)
        ]
        ends = np.cumsum([math.prod(axis.shape) for axis in axes])
        for variable, axis, other, end in zip(self.variables, axes, wide, ends, strict=True):
            entries = least.place[end - math.prod(axis.shape) : end]
            gap = np.minimum(entries - axis.low, axis.high - entries).min()
            if other is axis or gap > 1e-6 * (axis.high - axis.low):
                continue
            try:
                beyond, slack = difference(self._least(at, wide).value, least.value)
            except FormulaError:
                beyond, slack = 1, 0
            if beyond > slack:
                letter = written(at.table, variable)
                whole = r"\mathbb{R}" + (f"^{{{axis.shape[0]}}}" if len(axis.shape) == 1 else "")
                raise FormulaError(
                    f"this {self.kind} lies at an end of the range declared for {letter}, which may or may "
                    rf"not be meant; write {letter} \in [{axis.low:g}, {axis.high:g}] or {letter} \in {whole}"
                )

    def method(self) -> str:
        where = " over the declared range" * any(isinstance(s, Own) and not s.is_widened for s in self.spans)
        return f"An extreme is found by a search{where} from several starts, which could miss a narrow peak."


class _SpentError(Exception):
    """The search has used up its work. No method takes this for a place without a value."""


def _onto_ball(ball: Ball, variable: str, at: Point) -> Callable[[Array], Array]:
    radius = arrays.single(ball.radius.value(at), "a radius").data

    def norm(entries: Array) -> float:
        return float(arrays.single(ball.norm.value(at.replace({variable: entries[()]})), "a norm").data)

    shape = shape_of(at, variable)
    some = np.sin(np.arange(1, math.prod(shape) + 1)).reshape(shape)
    if not any(math.isclose(norm(2 * some), 2**power * norm(some)) for power in (1, 2)) or radius <= 0:
        raise FormulaError(r"a search can keep to a ball around 0, such as \|x\| \le 1, and to no other")
    power = round(math.log2(norm(2 * some) / norm(some)))

    def onto(entries: Array) -> Array:
        size = (np.float64(norm(entries)) / radius) ** (1 / power)
        # The sine folds all space into the ball, with no flat outside for a search to be lost in.
        return np.asarray(entries / size * (1 if ball.is_sphere else np.sin(size)))

    return onto
