"""A letter that runs through a set: in {x ∈ S : …}, and after ∀."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Condition, Node
from mathlib.authoring.equations.notation.binding import Binder, local_letters, read_variable
from mathlib.authoring.equations.notation.ranges import Declared
from mathlib.authoring.equations.notation.sets import Interval, Member, Set, Space, distinct, read_set
from mathlib.authoring.equations.notation.symbols import Name, held
from mathlib.authoring.equations.read.atoms import read_base
from mathlib.authoring.equations.read.declaration import declare
from mathlib.authoring.equations.read.layout import Draft
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import Parser, opens
from mathlib.authoring.equations.read.passes import scopes
from mathlib.authoring.equations.read.places import GIVEN, with_separating_bars
from mathlib.authoring.equations.read.tokens import outermost, split
from mathlib.authoring.equations.symbols import Symbol
from mathlib.authoring.equations.values.estimate import Real, every
from mathlib.authoring.equations.values.points import Point


@dataclass(frozen=True)
class Builder(Binder, Set):
    """What the body comes to, for each member of the span that is kept."""

    span: Set
    keep: Condition | None = None

    @staticmethod
    @opens(r"\{", first=True)
    def read(p: Parser, _: str) -> Node | None:
        parts = split(with_separating_bars(p.bracketed(opened=True)), {":", GIVEN})
        if len(parts) != 2 or not all(parts):
            return None
        head, rule = parts
        first, *others = split(rule, {","})
        if outermost(head, {r"\in"}):
            source, head = head, split(head, {r"\in"})[0]
        elif outermost(first, {r"\in"}):
            source, rule = first, rule[len(first) + bool(others) :]
        else:
            source = head
        letter, *rest = split(source, {r"\in"})
        variable = read_variable(p, letter, declared=not rest)
        span = read_set(p, source[len(letter) + 1 :]) if rest else Declared(variable)
        inner = p.over([], *local_letters([variable]))
        return Builder(variable, span, inner.read(head), inner.condition(rule) if rule else None)

    def _kept(self, items: Sequence[Any], at: Point) -> Iterator[Point]:
        points = (at.replace({self.variable: item}) for item in items)
        return (point for point in points if not self.keep or self.keep.holds(point))

    def members(self, at: Point) -> Sequence[Any]:
        items = self.span.members(at)
        with at.space.repeating(len(items)):
            return distinct([held(self.body, point) for point in self._kept(items, at)])

    def contains(self, node: Node, at: Point) -> Real:
        if self.body != Name(self.variable):
            return super().contains(node, at)
        return every(self.span.contains(node, at)) and any(self._kept([held(node, at)], at))

    @property
    def operands(self) -> tuple[Node, ...]:
        return ()


@scopes
def for_all(p: Parser, draft: Draft) -> tuple[Parser, Draft]:
    """In "∀ i ∈ S" with a finite S, an undeclared letter becomes a free symbol of this statement."""
    page, conditions = p.source.table, []
    for given in (one for group in draft.conditions for one in group.one_by_one()):
        tokens = given.tokens
        base = read_base(tokens, 0)
        is_ranged = (
            base and not given.negated and outermost(tokens, {r"\in"}) == [base[1]] and base[0] not in p.bound
        )
        if base and is_ranged and not match_symbol(tokens, 0, p.source.table):
            span = read_set(p, tokens[base[1] + 1 :])
            if not isinstance(span, Interval | Space):
                holder, letter = _symbols(p.source.text(tokens[: base[1]]), span, p.source.tidy(tokens))
                page.add(holder)
                page.add(replace(letter, pattern=None))  # no other statement can read it
                p = replace(p, source=replace(p.source, table=p.source.table.including(letter)))
                continue
        conditions.append(given)
    return p, replace(draft, conditions=conditions)


def _symbols(tex: str, span: Set, text: str) -> tuple[Symbol, Symbol]:
    """A helper that holds the members, and the letter that is one of them."""

    def members(at: Point) -> list[Any]:
        if not (items := [Member(item).raw(at) for item in span.members(at)]):
            raise FormulaError(f"the set of `{text}` is empty, so it tests nothing; narrow the domain")
        return items

    holder = f"_members_{zlib.crc32(repr(span).encode())}"
    letter = declare(f"{tex} | a member | each in choice(*{holder})", {})
    return (
        Symbol(holder, "", "", "", None, span.names, None, definition=members),
        replace(letter, name=f"{tex} (of {text})", source=text),
    )
