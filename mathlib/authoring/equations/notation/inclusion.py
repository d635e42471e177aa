"""Sets that are equal, or lie one inside another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.node import Node, Objection, Relation, Side
from mathlib.authoring.equations.notation.equals import EQUIVALENT, relates_first
from mathlib.authoring.equations.notation.matrices import Listed
from mathlib.authoring.equations.notation.sets import (
    EMPTY,
    OPERATIONS,
    SYSTEMS,
    InfiniteError,
    Set,
    as_set,
    is_braced,
    read_set,
)
from mathlib.authoring.equations.notation.symbols import Call, Name
from mathlib.authoring.equations.read.parser import Parser, relates
from mathlib.authoring.equations.read.tokens import Token
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import Real
from mathlib.authoring.equations.values.points import Point

INSIDE = {
    r"\subset": "⊂",
    r"\sub": "⊂",
    r"\subseteq": "⊆",
    r"\sube": "⊆",
    r"\subsetneq": "⊊",
    r"\nsubseteq": "⊈",
}
AROUND = {r"\supset": "⊃", r"\supseteq": "⊇", r"\supe": "⊇", r"\supsetneq": "⊋", r"\nsupseteq": "⊉"}
SIGNS = {**INSIDE, **AROUND, **{sign: sign for sign in "⊂⊆⊊⊈⊃⊇⊋⊉"}}
SIGNS_OF_A_SET = {",", r"\{", r"\mathbb", *EMPTY, *SYSTEMS, *OPERATIONS}
TURNED = dict(zip("⊃⊇⊋⊉", "⊂⊆⊊⊈", strict=True))


@dataclass(frozen=True)
class Inclusion(Relation):
    """`kind` is = or ≠, or says how `inner` lies in `outer`."""

    kind: str
    inner: Set
    outer: Set

    @staticmethod
    @relates(*SIGNS)
    def read(p: Parser, left: Side, sign: Token, tokens: list[Token]) -> Relation:
        kind, first, second = SIGNS[sign.text], as_set(left.node, left.at), read_set(p, tokens)
        if kind not in "⊈⊉":
            p.source.may_swap(sign, r"\subseteq" if kind in TURNED else r"\supseteq")
        inner, outer = (second, first) if kind in TURNED else (first, second)
        return Inclusion(left, sign.text, p.side(tokens, second), TURNED.get(kind, kind), inner, outer)

    @staticmethod
    @relates_first("=", r"\ne")
    def read_equality(p: Parser, left: Side, sign: Token, tokens: list[Token]) -> Relation | None:
        if not _are_sets(p, left.node, tokens):
            return None
        right, is_equal = read_set(p, tokens), sign.text == "="
        sides = (left, EQUIVALENT if is_equal else r"\not\equiv", p.side(tokens, right))
        return Inclusion(*sides, "=" if is_equal else "≠", as_set(left.node, left.at), right)

    def _stray(self, inner: Set, outer: Set, at: Point) -> list[Any]:
        """A member of the one that the other lacks, if there is any."""
        try:
            items = inner.members(at)
            return [item for item, is_in in zip(items, outer.has(items, at), strict=True) if not is_in][:1]
        except InfiniteError:
            for item in _probes([*inner.landmarks(at), *outer.landmarks(at)]):
                if not outer.has([item], at)[0] and inner.has([item], at)[0]:
                    return [item]
        return []

    def _problem(self, at: Point) -> str:
        try:
            stray = self._stray(self.inner, self.outer, at)
            if self.kind in "⊆⊈" or (stray and self.kind != "≠"):
                if self.kind == "⊈":
                    return "" if stray else "the one lies inside the other"
                return f"only one of them holds {arrays.show(stray[0])}" if stray else ""
            stray = stray or self._stray(self.outer, self.inner, at)
        except InfiniteError as error:
            problem = "infinite sets can be compared only if made of intervals; add <!--stated: reason -->"
            raise FormulaError(problem, self.right.at) from error
        except NO_VALUE as error:
            raise self.right.explained(error, at) from error
        if self.kind == "=":
            return f"only one of them holds {arrays.show(stray[0])}" if stray else ""
        if stray:
            at.space.reached.add((id(self), 0))
        return "" if stray or self.kind == "⊂" else "they are equal"

    def truth(self, at: Point) -> Real:
        return not self._problem(at)

    def objection(self, at: Point) -> Objection | None:
        problem = self._problem(at)
        sign = self.kind if self.kind in "=≠" else self.sign
        return (
            Objection(f"`{self.left.tex} {sign} {self.right.tex}` fails, as {problem}") if problem else None
        )

    def untested(self, at: Point) -> str:
        if self.kind != "⊂" or (id(self), 0) in at.space.reached:
            return ""
        return r"these sets are always equal, which \subset allows in some texts only; write = or \subseteq"

    def method(self) -> str:
        return "Sets are compared member by member" + ", and ⊂ allows equal ones" * (self.kind == "⊂") + "."

    @property
    def operands(self) -> tuple[Node, ...]:
        return ()


def _may_be_a_set(p: Parser, tokens: list[Token]) -> bool:
    """Most equations show no sign of one, and need not be read twice."""
    has_sign = any(token.text in SIGNS_OF_A_SET for token in tokens)
    return has_sign or any(symbol.is_set for symbol in p.source.table.symbols.values())


def _are_sets(p: Parser, left: Node, tokens: list[Token]) -> bool:
    def is_set(node: Node) -> bool:
        name = node.function if isinstance(node, Call) else node
        symbol = p.source.table.symbols.get(name.name) if isinstance(name, Name) else None
        return isinstance(node, Set) or bool(symbol and symbol.is_set)

    if is_set(left.bare):
        return True
    if not isinstance(left, Listed) and not _may_be_a_set(p, tokens):
        return False
    try:
        right = p.quiet().read(tokens)
    except FormulaError:  # it is for another reader to say why
        return False
    is_list = any(isinstance(node, Listed) and node.is_braced for node in (left, right))
    # Rounded numbers in braces are a worked example, which takes them in order.
    is_listed = is_list and all(token.text != "." for token in tokens)
    return is_set(right.bare) or (is_listed and all(is_braced(n) or n.is_symbol for n in (left, right)))


def _probes(landmarks: Sequence[Any]) -> list[Any]:
    """Each landmark, and in each gap between them a whole number and another, so that no part is missed."""
    values = [arrays.single(arrays.lift(mark), "a member of a set of numbers") for mark in landmarks]
    finite = [value for value in values if math.isfinite(value.data)]
    marks: list[Fraction] = sorted(
        {Fraction(0), *(Fraction(v.data if v.exact is None else v.exact) for v in finite)}
    )
    found: list[Any] = [value for value in finite if value.data]
    marks = [marks[0] - 2, *marks, marks[-1] + 2]
    for low, high in pairwise(marks):
        whole = math.floor(low) + 1
        found += [(low + min(high, Fraction(whole))) / 2, *[whole] * (whole < high)]
    return list(map(arrays.lift, [*found, 0]))  # zero last, as texts differ on which sets hold it
