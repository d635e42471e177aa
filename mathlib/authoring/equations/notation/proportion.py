"""A ∝ B: their ratio is not 0, and stays the same as certain symbols vary.

Those are the ones written under the sign. Otherwise they are those in the brackets of the chain's first side,
before any bar or semicolon, or else in its subscript. Otherwise arrays need only be parallel, and for numbers
they are all that the right side holds.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node, Objection, Relation, Side
from mathlib.authoring.equations.notation.comparisons import Comparison
from mathlib.authoring.equations.notation.symbols import Name
from mathlib.authoring.equations.read.atoms import read_base, read_scripts
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import BRACKETS, OPENERS, Parser, relates
from mathlib.authoring.equations.read.tokens import Token, closing, split
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import SAFETY, Real, Value, largest, times
from mathlib.authoring.equations.values.points import Point, generator

OTHERS = 3  # values of the symbols that each point is compared with
PRECISION = 1e-3


def _symbols(tokens: list[Token], table: Table) -> tuple[Name, ...]:
    found, index = [], 0
    while index < len(tokens):
        if match := match_symbol(tokens, index, table):
            found.append(Name(match.symbol.name))
            found += [name for part in (*match.parameters, match.rest.sub) for name in _symbols(part, table)]
        index = match.end if match else (read_base(tokens, index) or ("", index + 1))[1]
    return tuple(found)


def _subject(head: list[Token], table: Table) -> list[Token]:
    """The θ of p(θ ∣ x), or the i of pᵢ."""
    match, base = match_symbol(head, 0, table), read_base(head, 0)
    is_operator = bool(head and not match and (base[0] in OPENERS if base else head[0].text == r"\Pr"))
    if not (match or is_operator):
        return []
    end = match.end if match else read_scripts(head, base[1] if base else 1)[1]
    if match and end == len(head):
        return [token for part in (*match.parameters, match.rest.sub) for token in (*part, Token(",", 0, 0))]
    is_applied = end < len(head) and head[end].text in BRACKETS and closing(head, end) == len(head) - 1
    if not is_applied or (match and not match.symbol.function):
        return []
    inside = head[end + 1 : -1]
    bars = {"|"} if sum(token.text == "|" for token in inside) == 1 else set()
    return split(inside, {r"\mid", "∣", ";", *bars})[0]


@dataclass(frozen=True)
class Crossed(Node):
    """One side here, times an entry of the other side elsewhere. Unlike ratios, these may be 0."""

    here: Side
    there: Side
    changes: dict[str, Any] = field(repr=False)
    entry: int
    transient = True

    def value(self, at: Point) -> Value:
        there = self.there.value(at.replace(self.changes, redraw=True))
        there = there if there.single else arrays.rearranged(there, lambda array: array.flat[self.entry])
        here = self.here.value(at)
        return times(here if here.single else arrays.rearranged(here, lambda a: a.reshape(-1, 1)), there)


@dataclass(frozen=True)
class Proportion(Relation):
    chosen: tuple[Name, ...]
    seen: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @staticmethod
    @relates(r"\propto", r"\varpropto", "∝")
    def read(p: Parser, left: Side, sign: Token, tokens: list[Token]) -> Relation:
        (scripts, start), table = read_scripts(tokens, 0), p.source.table
        chosen = _symbols(scripts.sub or _subject(list(p.head), table), table)
        if scripts.sup or start == len(tokens) or (scripts.sub and not table.inputs(n.name for n in chosen)):
            raise p.error(r"write this as A \propto B, or as A \propto_{x} B for a declared x that varies")
        return Proportion(left, r"\propto", p.side(tokens[start:]), chosen)

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        return self.left.inputs(table, held) | self.right.inputs(table, held)

    def _varied(self, at: Point, *, is_array: bool) -> list[str]:
        table, own = at.table, self.inputs(at.table)
        names = table.inputs(name.name for name in self.chosen) & own
        if not (names or is_array):
            names = self.right.inputs(table) or own
            if not names:
                raise FormulaError("nothing varies here, and any two numbers are proportional", self.right.at)
        return [symbol.name for symbol in table.free_in(names) if symbol.name in names]

    def _elsewhere(self, at: Point, names: list[str]) -> Iterator[dict[str, Any]]:
        for count in range(OTHERS if names else 1):
            changes: dict[str, Any] = {}
            for name in names:
                domain = at.replace(changes, redraw=True).domain(name)
                changes[name] = domain.draw(generator(2**21 + OTHERS * (at.seed or 0) + count, name))
            yield changes

    def objection(self, at: Point) -> Objection | None:
        left, right = self.left.value(at), self.right.value(at)
        if left.shape != right.shape:
            raise FormulaError(
                f"`{self.left.tex}` is {arrays.shape(left)}, but `{self.right.tex}` is {arrays.shape(right)}",
                self.right.at,
            )
        names = self._varied(at, is_array=not left.single)
        self.seen["varied"] = f"{', '.join(names)} var{'y' if names[1:] else 'ies'}" if names else ""
        sides = f"`{self.left.tex}` and `{self.right.tex}` are not proportional"
        if at.pick.kind == "random" and _is_zero(left) != _is_zero(right):
            return Objection(f"{sides}: one is 0, and the other is not")
        for changes in self._elsewhere(at, names):
            other = at.replace(changes, redraw=True)
            entry = int(np.argmax(np.abs(self.right.value(other).data)))
            pairs = ((self.left, self.right), (self.right, self.left))
            first, second = (Side(Crossed(a, b, changes, entry), a.tex, a.at) for a, b in pairs)
            step = Comparison(first, "=", second)
            if not step.admits(gap := step.judged(at)):
                return Objection(f"{sides}{self._ratios(at, other, names)}")
            is_moved = not left.single or any(not np.array_equal(at.raw(n), changes[n]) for n in names)
            if is_moved and largest(gap.slack) < PRECISION * largest(gap.left.data):
                self.seen["tested"] = True
        return None

    def _ratios(self, at: Point, other: Point, names: list[str]) -> str:
        here, there = (
            arrays.show(np.divide(self.left.value(p).data, self.right.value(p).data)) for p in (at, other)
        )
        if not names:
            return f": the ratios of their entries are {here}"
        return (
            rf" as {self.seen['varied']} (to name what varies, write \propto_{{x}}): "
            f"their ratio is {there} {other.describe(names)}, but {here}"
        )

    def truth(self, at: Point) -> Real:
        return self.objection(at) is None

    def untested(self, at: Point) -> str:
        if self.seen.get("tested") or not self.seen:
            return ""
        return "this is too uncertain to judge: no two points gave sides that are known not to be 0"

    def method(self) -> str:
        varied = self.seen.get("varied")
        return f"The ratio of the sides of ∝ stays the same {f'as {varied}' if varied else 'in all entries'}."


def _is_zero(value: Value) -> bool:
    return bool(np.all(abs(value.data) <= SAFETY * value.error))
