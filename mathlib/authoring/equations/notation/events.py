"""What stands in a probability's brackets, and after the bar of anything conditional."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Condition, Node
from mathlib.authoring.equations.read.atoms import spelling
from mathlib.authoring.equations.read.parser import BRACKETS, Parser
from mathlib.authoring.equations.read.signs import RELATIONS
from mathlib.authoring.equations.read.tokens import Token, closing, outermost, split
from mathlib.authoring.equations.values.estimate import Real
from mathlib.authoring.equations.values.points import Point

EITHER = {r"\cup", r"\lor", r"\vee", "or"}
BOTH = {r"\cap", r"\land", r"\wedge", ",", "and"}
COMPLEMENTS = ("^ c", r"^ \text{c}", r"^ \complement", r"^ \mathsf c")


@dataclass(frozen=True)
class Happens(Condition):
    """An event that is declared, as in `A = X > 0`."""

    event: Node

    def truth(self, at: Point) -> Real:
        data = self.event.value(at).data
        if not np.all((data == 0) | (data == 1)):
            raise FormulaError(
                "a probability needs an event, as in P(X = x), or a symbol that is true or false"
            )
        return data == 1


@dataclass(frozen=True)
class Combined(Condition):
    kind: str  # "and", "or", or "not" of its one item
    items: tuple[Condition, ...]

    def truth(self, at: Point) -> Real:
        truths = [item.truth(at) for item in self.items]
        if self.kind == "not":
            return np.logical_not(truths[0])
        return reduce(np.logical_and if self.kind == "and" else np.logical_or, truths)


def _pieces(tokens: list[Token], signs: set[str]) -> list[list[Token]]:
    """In X ∈ A ∪ B the sign joins sets, so beside a bare relation it joins no events."""
    signs = signs - {r"\cup", r"\cap"} if outermost(tokens, RELATIONS) else signs
    return split([Token(t.name, t.start, t.end) if t.name in signs else t for t in tokens], signs)


def read_event(p: Parser, tokens: list[Token]) -> Condition:
    if not tokens:
        raise p.error("an event is missing here")
    for kind, signs in (("or", EITHER), ("and", BOTH)):
        if len(parts := _pieces(tokens, signs)) > 1:
            return Combined(kind, tuple(read_event(p, part) for part in parts))
    if tokens[0].text in (r"\neg", r"\lnot"):
        return Combined("not", (read_event(p, tokens[1:]),))
    if outermost(tokens, RELATIONS):
        return p.condition(tokens)
    if tokens[0].text in BRACKETS and closing(tokens, 0) == len(tokens) - 1:
        return read_event(p, tokens[1:-1])
    if (carets := outermost(tokens, {"^"})) and spelling(tokens[carets[-1] :]) in COMPLEMENTS:
        return Combined("not", (read_event(p, tokens[: carets[-1]]),))
    return Happens(p.read(tokens))


def read_given(p: Parser, tokens: list[Token]) -> tuple[Node, ...]:
    """Events, and random variables whose values are known."""

    def item(part: list[Token]) -> Node:
        event = read_event(p, part)
        return event.event if isinstance(event, Happens) else event

    if not tokens:
        return ()
    return tuple(map(item, [tokens] if _pieces(tokens, EITHER)[1:] else _pieces(tokens, BOTH)))


def at_bar(p: Parser, tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """What stands before and after the bar that means "given". A plain one may also open a size."""
    cuts, bars = outermost(tokens, {r"\mid", "∣"}), outermost(tokens, {"|"})
    if not cuts and len(bars) % 2:
        cuts = bars if len(bars) == 1 else [cut for cut in bars[::2] if _can_part(p, tokens, cut)]
        if len(cuts) != 1:
            raise p.error(r'it is unclear which bar means "given"; write that one as \mid')
    if cuts[1:] or (cuts and cuts[0] in (0, len(tokens) - 1)):
        raise p.error(r"write one \mid, with commas between the things that are given after it")
    return (tokens[: cuts[0]], tokens[cuts[0] + 1 :]) if cuts else (tokens, [])


def _can_part(p: Parser, tokens: list[Token], cut: int) -> bool:
    try:
        return all(read_event(p.quiet(), part) for part in (tokens[:cut], tokens[cut + 1 :]))
    except FormulaError:
        return False
