"""Limits, and the arrow that says where something tends."""

import math
from dataclasses import dataclass

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node, Objection, Relation, Side
from mathlib.authoring.equations.notation.binding import (
    WHOLE_DOMAINS,
    Binder,
    Limiting,
    curve_of,
    domain_of,
    read_term,
    read_variable,
    shape_of,
)
from mathlib.authoring.equations.notation.symbols import Name
from mathlib.authoring.equations.read.atoms import spelling
from mathlib.authoring.equations.read.parser import Parser, named, opens, relates
from mathlib.authoring.equations.read.tokens import Token, outermost
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import Real, Value, are_equal, negative
from mathlib.authoring.equations.values.limits import NoLimitError, limit
from mathlib.authoring.equations.values.points import Point

ARROWS = {r"\to": 0, r"\downarrow": 1, r"\searrow": 1, r"\uparrow": -1, r"\nearrow": -1}
SIDES = {"+": 1, "-": -1}


@dataclass(frozen=True)
class Approach(Node):
    """Where a variable goes, and whether from above (1), from below (−1) or from both sides."""

    target: Node
    side: int = 0
    is_either_sign: bool = False  # as ±∞ is

    @staticmethod
    def read(p: Parser, arrow: str, tokens: list[Token]) -> "Approach":
        side, is_either_sign = ARROWS[arrow], bool(tokens) and tokens[0].text == r"\pm"
        starts = [*outermost(tokens, {"^", "_"})[-1:], len(tokens) - 1]
        for start in (start for start in starts if start > 0):
            if (sign := spelling(tokens[start:]).lstrip("^_ ")) in SIDES:
                p.source.may_swap(
                    next(t for t in tokens[start:] if t.text == sign), "-" if sign == "+" else "+"
                )
                side, tokens = SIDES[sign], tokens[:start]
                break
        return Approach(p.read(tokens[is_either_sign:]), side, is_either_sign)

    def ways(self, at: Point) -> list[tuple[Value, list[int]]]:
        """Each point that is approached, with the sides from which."""
        target = arrays.single(self.target.value(at), "the point that is approached")
        if math.isnan(target.data):
            raise FormulaError("the point that is approached is NaN")
        targets = [target, negative(target)][: 1 + self.is_either_sign]
        sides = [self.side] if self.side else [1, -1]
        return [(t, [-1 if t.data > 0 else 1] if math.isinf(t.data) else sides) for t in targets]


def read_approach(p: Parser, tokens: list[Token]) -> tuple[str, Approach]:
    if len(cuts := outermost(tokens, ARROWS)) != 1 or not cuts[0]:
        raise p.error(r"say what tends where, as in \lim_{h \to 0}, with one variable to each limit")
    cut = cuts[0]
    return read_variable(p, tokens[:cut]), Approach.read(p, tokens[cut].text, tokens[cut + 1 :])


def kinds_of_number(at: Point, variable: str, target: Value) -> list[bool]:
    """Whether the variable runs through whole numbers. An undeclared one does if it has no other values."""
    domain = domain_of(at.table, variable)
    if domain in WHOLE_DOMAINS and math.isfinite(target.data):
        raise FormulaError(f"{variable} is a whole number, so it can only tend to infinity")
    return [domain in WHOLE_DOMAINS] + [True] * (not domain and math.isinf(target.data))


@dataclass(frozen=True)
class Limit(Limiting, Binder):
    span: Approach

    @staticmethod
    @opens(*named("lim"))
    def read(p: Parser, _: str) -> Node:
        variable, approach = read_approach(p, p.scripts().sub)
        return Limit(variable, approach, read_term(p, [variable]))

    def found(self, at: Point) -> Value:
        if shape_of(at, self.variable):
            raise FormulaError(r"a limit moves a single number; scale the array by one, as in t \to 0")
        first, *others = (self._toward(at, *way) for way in self.span.ways(at))
        if not all(are_equal(first, other) for other in others):
            raise NoLimitError("this limit does not exist: it differs with the sign")
        return first

    def _toward(self, at: Point, target: Value, sides: list[int]) -> Value:
        curve = curve_of(self.body, self.variable, at)
        for whole in kinds_of_number(at, self.variable, target):
            if found := limit(curve, target, sides, whole=whole):
                return found
        near = -2 * sides[0] if math.isinf(target.data) else target.data + sides[0] / 8
        raise FormulaError(
            f"it is {arrays.show(curve(near))} on the way to its limit"
        )  # or the call says why

    def method(self) -> str:
        return "A limit is extrapolated from two sequences of points on each side that it is taken from."


@dataclass(frozen=True)
class Tends(Relation):
    """As a condition it says where a variable goes. As a claim it is a limit, once that is known."""

    given: tuple[str, Approach] | None = None  # what is written on the arrow itself

    @staticmethod
    @relates(*ARROWS, r"\xrightarrow")
    def read(p: Parser, left: Side, sign: Token, tokens: list[Token]) -> Relation:
        given = None
        if sign.text not in ARROWS:
            label = p.over(tokens)
            below = label.bracketed() if label.peek() == "[" else []
            given, tokens = read_approach(p, [*below, *label.argument()]), tokens[label.index :]
        if not tokens:
            raise p.error("this relation lacks a side")
        approach = Approach.read(p, sign.text if sign.text in ARROWS else r"\to", tokens)
        return Tends(left, r"\to", p.side(tokens, approach), given)

    @property
    def approach(self) -> Approach:
        assert isinstance(self.right.node, Approach)
        return self.right.node

    @property
    def variable(self) -> str | None:
        """The symbol that moves, if this can be a condition."""
        left = self.left.node.bare
        return left.name if isinstance(left, Name) and not self.given else None

    def truth(self, at: Point) -> Real:
        raise self.unplaced

    def objection(self, at: Point) -> Objection | None:
        raise self.unplaced

    @property
    def unplaced(self) -> FormulaError:
        return FormulaError(
            rf"say where a variable goes, as in `\text{{as }} x \to 0`; if `{self.left.tex}` is that "
            "variable and the sentence only takes this as a case, add <!--case-->",
            self.left.at,
        )
