"""What stands under a sum: its indices, their ranges, and any conditions on them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Condition, Node
from mathlib.authoring.equations.notation.arithmetic import Negative, Sum
from mathlib.authoring.equations.notation.binding import (
    WHOLE_DOMAINS,
    domain_of,
    local_letters,
    read_variable,
    written,
)
from mathlib.authoring.equations.notation.logic import AllOf
from mathlib.authoring.equations.notation.matrices import Entry
from mathlib.authoring.equations.notation.numbers import Constant
from mathlib.authoring.equations.notation.sets import Range, Set, read_set
from mathlib.authoring.equations.notation.symbols import LOCAL, Name
from mathlib.authoring.equations.read.atoms import index_parts, read_argument, read_base, spelling
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import ENDS, Parser
from mathlib.authoring.equations.read.signs import RELATIONS
from mathlib.authoring.equations.read.tokens import Token, commas, outermost, split
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values.arrays import is_line
from mathlib.authoring.equations.values.points import Point

RISING, FALLING = ("<", r"\le"), (">", r"\ge")
PARTS = {",", ";", ":", "\\\\", r"\mid", r"\atop"}


@dataclass(frozen=True)
class Declared(Set):
    """The domain of a free symbol."""

    name: str
    kinked = False

    def members(self, at: Point) -> Sequence[Any]:
        if (values := at.domain(self.name).values) is None:
            raise FormulaError(
                f"{self.name} has no finite range to run through; use one, or add <!--stated: reason -->"
            )
        return values

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        return table.inputs(table.uses(self.name), held)


@dataclass(frozen=True)
class Indexed(Set):
    """All the places along the axes that an index picks from. They must be of one length."""

    arrays: tuple[Node, ...]
    axes: tuple[int, ...]  # −1 for the only index of a vector
    kinked = False

    @staticmethod
    def of(p: Parser, variable: str, body: Node) -> "Indexed":
        found = [
            (entry.target, axis if entry.several else -1)
            for entry in body.parts
            if isinstance(entry, Entry) and entry.target.names <= body.names - {variable}
            for axis, index in enumerate(entry.several or (entry.one,))
            if index == Name(variable)
        ]
        if not found:
            letter = written(p.source.table, variable)
            raise p.error(
                f"give {letter} its limits, or declare its range, as in "
                f"`{letter} | an index | i in indices(n)`"
            )
        return Indexed(tuple(array for array, _ in found), tuple(axis for _, axis in found))

    def members(self, at: Point) -> Sequence[Any]:
        lengths = set()
        for array, axis in zip(self.arrays, self.axes, strict=True):
            value = array.value(at)
            lengths.add(
                value.data.size if axis < 0 and is_line(value) else (value.shape or (1, 1))[max(axis, 0)]
            )
        if len(lengths) > 1:
            raise FormulaError(f"this index picks from axes of lengths {sorted(lengths)}; give it its limits")
        return range(1, lengths.pop() + 1)


@dataclass
class Subscript:
    spans: dict[str, Set | None] = field(default_factory=dict)  # None where only the body can tell
    keep: Condition | None = None


def parts_of(sub: list[Token]) -> list[list[Token]]:
    """The rows and clauses of a subscript. In "i, j = 1" the letters before a relation stay with it."""
    if sub[0].text == r"\substack":
        sub = read_argument(sub, 1)[0]
    parts: list[list[Token]] = []
    for first, last in pairwise([-1, *outermost(sub, PARTS), len(sub)]):
        part, before = sub[first + 1 : last], parts[-1] if parts else []
        signs = [token.text for token in before if token.text in RELATIONS]
        is_open = not signs or (len(signs) == 1 and signs[0] in RISING and _goes_on(before, part))
        if before and part and sub[first].text == "," and (is_open or not outermost(part, RELATIONS)):
            parts[-1] = [*before, sub[first], *part]
        elif part:
            parts.append(part)
    return parts


def _goes_on(before: list[Token], part: list[Token]) -> bool:
    """As "1 ≤ i" does in "1 ≤ i, j ≤ n"."""
    return not read_base(before, 0) and bool(read_base(part, 0)) and len(outermost(part, RISING)) == 1


def read_subscript(p: Parser, kind: str, sub: list[Token], sup: list[Token]) -> Subscript:
    found, filters, table = Subscript(), [], p.source.table
    for position, part in enumerate(parts_of(sub)):
        signs, sides = [part[cut].text for cut in outermost(part, RELATIONS)], split(part, RELATIONS)
        if not all(sides):
            raise p.error("this relation lacks a side")
        inner = p.over([], *local_letters(list(found.spans)))
        is_chain = len(signs) > 1 and all(sign in RISING for sign in signs)
        letters = [one for side in (sides[1:-1] if is_chain else sides[:1]) for one in _letters(p, side)]
        if position and not all(_is_new(p, letter, found) for letter in letters):
            filters.append(part)
            continue
        span: Set | None = None
        others: list[list[Token]] = []
        if is_chain and not sup:
            span = Range(
                _past(inner.read(sides[0]), signs[0], "+"), _past(inner.read(sides[-1]), signs[-1], "-")
            )
            filters += [part[len(sides[0]) + 1 : -len(sides[-1]) - 1]] * (len(signs) > 2)
        elif signs == ["="] and sup:
            span = Range(inner.read(sides[1]), p.read(sup))
        elif signs == ["="] and len(listed := commas(sides[1])) > 2 and "dots" in spelling(listed[-2]):
            span = read_set(
                inner,
                [
                    Token(r"\{", part[0].start, part[0].start),
                    *sides[1],
                    Token(r"\}", part[-1].end, part[-1].end),
                ],
            )
        elif signs == [r"\in"] and not sup:
            span = _read_members(inner, sides[1])
        elif not signs and sup and not position:
            span = Range(Constant(1), p.read(sup))
        elif sup or signs[1:] or (signs and signs[0] not in (r"\ne", *RISING, *FALLING)):
            raise p.error(rf"write the range of \{kind} as _{{i=1}}^{{m}}, _{{h \in H}} or a declared index")
        elif signs and signs[0] in FALLING and _is_endless(p, letters, sides[1]):
            span = Range(_past(inner.read(sides[1]), signs[0], "+"), Constant(math.inf))
        elif signs:
            # In "i < j", a second letter that means nothing outside is an index too.
            is_pair = len(sides[1]) == 1 and _is_new(p, sides[1], found) and sides[1][0].text in "ijkl"
            others = [sides[1]] * (is_pair and read_variable(p, sides[1]).startswith(LOCAL))
            filters.append(
                part[len(sides[0]) - len(letters[-1]) :] if letters[1:] and commas(sides[0])[1:] else part
            )
        for letter in (*letters, *others):
            variable = read_variable(p, letter)
            found.spans[variable] = span or (Declared(variable) if domain_of(table, variable) else None)
    inner = p.over([], *local_letters(list(found.spans)))
    found.keep = AllOf(tuple(inner.chain(part) for part in filters)) if filters else None
    return found


def _letters(p: Parser, tokens: list[Token]) -> list[list[Token]]:
    """The indices of "i, j" or "ij"."""
    match = match_symbol(tokens, 0, p.source.table)
    return [tokens] if match and match.end == len(tokens) else index_parts(tokens) or [tokens]


def _is_new(p: Parser, letter: list[Token], found: Subscript) -> bool:
    """Whether a later clause brings in another index, and does not restrict those that there are."""
    try:
        variable = read_variable(p, letter)
    except FormulaError:
        return False
    if variable in found.spans or variable.removeprefix(LOCAL) in p.bound:
        return False
    return variable.startswith(LOCAL) or domain_of(p.source.table, variable) in WHOLE_DOMAINS


def _is_endless(p: Parser, letters: list[list[Token]], start: list[Token]) -> bool:
    """In "k ≥ 0", a letter with no range of its own runs on for ever."""
    is_number = all(token.text.isdigit() for token in start)
    return is_number and all(not domain_of(p.source.table, read_variable(p, one)) for one in letters)


def _past(end: Node, sign: str, toward: str) -> Node:
    return Sum((end, Constant(1)), "+" + toward) if sign in ("<", ">") else end


def _read_members(p: Parser, tokens: list[Token]) -> Set:
    if spelling(tokens) in (r"\mathbb N", r"\N"):
        raise p.error(r"ℕ may start at 0 or at 1; write _{k=0}^{\infty} or _{k=1}^{\infty}")
    if spelling(tokens) in (r"\mathbb Z", r"\Z"):
        return Range(Negative(Constant(math.inf)), Constant(math.inf))
    return read_set(p, tokens)


def unwritten_index(p: Parser, kind: str) -> list[Token]:
    """For a sum with nothing under it, the one index in the subscripts of its term."""
    table, rest, found = p.source.table, p.tokens[p.index :], {}
    term = rest[: next((cut for cut in outermost(rest, {*ENDS, "+", "-"}) if cut), len(rest))]
    for position, token in enumerate(term[:-1]):
        for inner in read_argument(term, position + 1)[0] if token.text in ("_", "^") else ():
            if read_base([inner], 0) and inner.text not in (*p.bound, r"\text"):
                match = match_symbol([inner], 0, table)
                if match.symbol.domain == "indices" if match else inner.text in "ijkln":
                    found[inner.text] = inner
    if len(found) > 1:
        ways = " or ".join(rf"\{kind}_{letter}" for letter in found)
        raise p.error(f"this may run over more than one index; write {ways}")
    return list(found.values())
