"""Conditions joined by "and", "or" and "not", and the values that depend on one: indicators and cases."""

from dataclasses import dataclass, replace

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Condition, Node, Relation
from mathlib.authoring.equations.notation.sets import Membership, read_set
from mathlib.authoring.equations.read.atoms import read_scripts, spelling
from mathlib.authoring.equations.read.parser import BRACKETS, CONDITION, Parser, opens
from mathlib.authoring.equations.read.shorthand import as_one_list
from mathlib.authoring.equations.read.signs import RELATIONS
from mathlib.authoring.equations.read.tokens import Token, closing, outermost, split
from mathlib.authoring.equations.values.estimate import Real, Value, are_equal, exactly
from mathlib.authoring.equations.values.points import Point

OR = {"or", r"\lor", r"\vee"}
JOINS = {r"\text{and}": "and", r"\text{with}": "and", r"\text{or}": "or"}
AND = {"and", ",", r"\land", r"\wedge"}


@dataclass(frozen=True)
class AllOf(Condition):
    items: tuple[Condition, ...]

    @staticmethod
    @opens(CONDITION)
    def read(p: Parser, _: str) -> Node:
        if p.peek() in (r"\lnot", r"\neg"):
            return Not(p.condition(p.tokens[1:]))
        tokens = [replace(token, text=JOINS.get(token.key, token.text)) for token in p.tokens]
        for kind, separators in ((AnyOf, OR), (AllOf, AND)):
            if len(parts := split(tokens, separators)) > 1:
                return kind(tuple(map(p.condition, parts)))
        if not outermost(tokens, RELATIONS):
            raise p.error("a condition needs a relation, as in z > 0")
        return p.chain(tokens)

    def truth(self, at: Point) -> Real:
        return np.logical_and.reduce([item.truth(at) for item in self.items])


@dataclass(frozen=True)
class AnyOf(Condition):
    items: tuple[Condition, ...]

    def truth(self, at: Point) -> Real:
        return np.logical_or.reduce([item.truth(at) for item in self.items])


@dataclass(frozen=True)
class Not(Condition):
    inner: Condition

    def truth(self, at: Point) -> Real:
        return not self.inner.holds(at)


def is_indicator(tokens: list[Token], index: int) -> bool:
    """Whether a bold 1 that ends here has a condition or a set, and so is no vector of ones."""
    scripts, end = read_scripts(tokens, index)
    is_called = end < len(tokens) and tokens[end].text in BRACKETS
    shown = scripts.sub + (tokens[end : closing(tokens, end)] if is_called else [])
    if spelling(scripts.sup) in (r"\top", "T"):
        return False
    is_set = bool(scripts.sub) and (is_called or scripts.sub[0].text in BRACKETS)
    return is_set or any(token.text in RELATIONS for token in shown)


@dataclass(frozen=True)
class Indicator(Node):
    condition: Condition
    kinked = True

    @staticmethod
    @opens(r"\indicator", r"\mathbf 1")
    def read(p: Parser, _: str) -> Node | None:
        if not is_indicator(p.tokens, p.index):
            return None
        scripts = p.scripts()
        if scripts.sup or scripts.primes:
            raise p.error("put a power or a prime of an indicator outside brackets around it")
        sub = scripts.sub
        held = sub[1:-1] if sub and sub[0].text in BRACKETS and closing(sub, 0) == len(sub) - 1 else sub
        if outermost(held, RELATIONS):
            return Indicator(p.condition(held))
        if p.peek() not in BRACKETS:
            raise p.error(r"write an indicator as \mathds{1}[z > 0] or \mathds{1}_{(0,\infty)}(z)")
        argument = p.bracketed()
        if not sub:
            return Indicator(p.condition(argument))
        return Indicator(Membership(p.side(argument), r"\in", p.side(sub, read_set(p, sub))))

    def value(self, at: Point) -> Value:
        truth = self.condition.truth(at)
        if not np.ndim(truth):
            return exactly(int(truth))
        sides = (part.left.node for part in self.condition.parts if isinstance(part, Relation))
        return Value(truth.astype(float), np.zeros(truth.shape), None, any(s.value(at).flat for s in sides))


@dataclass(frozen=True)
class Cases(Node):
    """Where two rows apply they must agree. A condition of None is "otherwise"."""

    values: tuple[Node, ...]
    conditions: tuple[Condition | None, ...]
    kinked = transient = True

    @staticmethod
    @opens(r"\begin{cases}", r"\begin{dcases}")
    def read(p: Parser, _: str) -> Node:
        rows = [_row(p, split(row, {"&"})) for row in split(p.bracketed(opened=True), {"\\\\"}) if row]
        return Cases(tuple(value for value, _ in rows), tuple(condition for _, condition in rows))

    def value(self, at: Point) -> Value:
        truths = [condition.truth(at) if condition else False for condition in self.conditions]
        if any(map(np.ndim, truths)):
            raise FormulaError("the condition of a case must be about single numbers; use a subscript")
        rows = [row for row, truth in enumerate(truths) if truth]
        rows = rows or [row for row, condition in enumerate(self.conditions) if not condition]
        if not rows:
            raise FormulaError("none of the cases applies")
        first, *others = (self.values[row].value(at) for row in rows)
        if not all(are_equal(first, other) for other in others):
            raise FormulaError("two cases apply and differ")
        at.space.reached.update((id(self), row) for row in rows)
        return first

    def untested(self, at: Point) -> str:
        missed = (row for row in range(len(self.values)) if (id(self), row) not in at.space.reached)
        return next(
            (f"no point that was tested reached case {row + 1}; widen the domain" for row in missed), ""
        )


def _row(p: Parser, cells: list[list[Token]]) -> tuple[Node, Condition | None]:
    if len(cells) != 2:
        raise p.error(r"write each case as value & condition, or value & \text{otherwise}")
    value, condition = (cell[:-1] if cell and cell[-1].text in (",", ".", ";") else cell for cell in cells)
    if "".join(token.name or token.text for token in condition).rstrip(".,") in ("otherwise", "else"):
        return p.read(value), None
    skip = bool(condition) and condition[0].name in ("if", "for", "when")
    return p.read(value), p.condition(as_one_list(condition[skip:]))
