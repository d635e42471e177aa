"""Remainders, and numbers that leave the same one."""

from dataclasses import dataclass

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.node import Node, Objection, Relation, Side
from mathlib.authoring.equations.notation.arithmetic import Sum
from mathlib.authoring.equations.notation.equals import EQUIVALENT, relates_first
from mathlib.authoring.equations.read.parser import Operand, Parser, joins
from mathlib.authoring.equations.read.tokens import Token, closing, outermost
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import (
    SAFETY,
    Real,
    Value,
    add,
    difference,
    divide,
    every,
    exactly,
    negative,
    stepped,
    times,
)
from mathlib.authoring.equations.values.points import Point

WORDS = (r"\bmod", r"\mod", r"\text{mod}")
STATEMENT_ENDS = {",", ";", r"\quad", r"\implies", r"\iff", r"\text"}
MOST_DOUBT = 1e-3  # as a share of the modulus


def remainder(value: Value, modulus: Value) -> Value:
    if not arrays.single(modulus, "a modulus").data > SAFETY * modulus.error:
        raise FormulaError(f"a modulus must be positive, not {arrays.show(modulus)}")
    if value.exact is not None and modulus.exact is not None:
        return exactly(value.exact % modulus.exact)
    turns = divide(value, modulus)
    if not every(np.isfinite(turns.data) & (SAFETY * turns.error < MOST_DOUBT)):
        raise FormulaError("rounding hides this remainder; use whole numbers, or smaller ones")
    return add(value, negative(times(stepped(np.floor, turns), modulus)))


@dataclass(frozen=True)
class Remainder(Node):
    number: Node
    modulus: Node
    kinked = True

    @staticmethod
    @joins("sum", r"\bmod", r"\mod")
    def join(p: Parser, operands: list[Operand]) -> Node:
        (_, node, tokens), *others = operands
        if isinstance(node, Sum):
            raise FormulaError(
                r"a + b \bmod n may be (a + b) \bmod n or a + (b \bmod n); add parentheses", tokens[0].start
            )
        for operand in others:
            node = Remainder(node, operand.node)
        return node

    def value(self, at: Point) -> Value:
        return remainder(self.number.value(at), self.modulus.value(at))


def _modulus(tokens: list[Token], *, is_equiv: bool) -> tuple[int, list[Token]] | None:
    """Where "(mod n)" starts, and its n."""
    for index in outermost(tokens, {r"\pmod", "(", r"\mod"}):
        text, rest = tokens[index].text, tokens[index + 1 :]
        if text == "(" and rest and rest[0].key in WORDS and closing(tokens, index) == len(tokens) - 1:
            return index, rest[1:-1]
        if text == r"\pmod" or (text == r"\mod" and is_equiv):
            return index, rest
    return None


@dataclass(frozen=True)
class Congruence(Relation):
    modulus: Node
    is_denied: bool = False

    @staticmethod
    @relates_first("=", r"\ne")
    def read(p: Parser, left: Side, sign: Token, tokens: list[Token]) -> Relation | None:
        is_equiv = p.source.text([sign]) in (r"\equiv", "≡")
        if found := _modulus(tokens, is_equiv=is_equiv):
            tokens = tokens[: found[0]]
        elif is_equiv:  # the modulus at the end of a chain is that of every step
            later = [token for token in p.tokens if token.start >= tokens[0].start]
            found = _modulus(later[: next(iter(outermost(later, STATEMENT_ENDS)), None)], is_equiv=True)
        if not found:
            return None
        if not tokens:
            raise FormulaError("this relation lacks a side", sign.start)
        modulus = found[1][:-1] if found[1] and found[1][-1].text == "." else found[1]
        return Congruence(left, EQUIVALENT, p.side(tokens), p.read(modulus), sign.text != "=")

    def _remainders(self, at: Point) -> list[Value]:
        sides = [side.value(at) for side in (self.left, self.right)]
        try:
            arrays.aligned(sides[0], sides[1], "compare")
            return [remainder(side, self.modulus.value(at)) for side in sides]
        except NO_VALUE as error:
            raise self.right.explained(error, at) from error

    def truth(self, at: Point) -> Real:
        gap, slack = difference(*self._remainders(at))
        return every(abs(gap) <= slack) != self.is_denied

    def objection(self, at: Point) -> Objection | None:
        if self.holds(at):
            return None
        left, right = map(arrays.show, self._remainders(at))
        modulus = arrays.show(self.modulus.value(at))
        return Objection(
            f"modulo {modulus}, `{self.left.tex}` leaves {left}, and `{self.right.tex}` leaves {right}"
        )

    def method(self) -> str:
        return "The remainders of the sides are compared, exactly if they are whole numbers."
