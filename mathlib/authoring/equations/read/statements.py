"""A formula as the statements that it makes."""

from dataclasses import dataclass

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Chain, Condition
from mathlib.authoring.equations.read.layout import Draft, drafts
from mathlib.authoring.equations.read.parser import OPENERS, Parser
from mathlib.authoring.equations.read.passes import completed, scoped
from mathlib.authoring.equations.read.signs import CONNECTIVES, RELATIONS
from mathlib.authoring.equations.read.source import Source
from mathlib.authoring.equations.read.tokens import Token, outermost, split, tokenize

TOO_DEEP = "this formula is nested too deeply; name a part of it with a symbol"


@dataclass(frozen=True)
class Statement:
    """One chain, or several joined by "implies" and "iff", that holds where the conditions do."""

    chains: tuple[Chain, ...]
    connectives: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()


def read_statements(source: Source, previous: Statement | None = None) -> list[Statement]:
    """`previous` is the display before, which one that starts with a relation continues."""
    parser = Parser(tokenize(source.tex, source.at), source)

    def is_name(word: Token) -> bool:
        return word.key in OPENERS or any(bases[0] == word.key for bases in source.table.by_bases)

    try:
        statements = [
            _statement(*scoped(parser, draft), previous) for draft in drafts(parser.tokens, is_name)
        ]
    except RecursionError:
        raise FormulaError(TOO_DEEP) from None
    if not statements:
        raise FormulaError("this formula says nothing that can be tested; write it as an equation")
    return statements


def _statement(parser: Parser, draft: Draft, previous: Statement | None) -> Statement:
    first = draft.tokens[0].text
    before = previous if first in RELATIONS or first in CONNECTIVES else None
    chains: list[Chain] = []
    for part in split(draft.tokens, CONNECTIVES):
        if before and not chains:
            old = before.chains[-1]
            new = parser.chain(part, old.sides[-1]).steps if part else ()
            chains.append(Chain(old.first, old.steps + new))
        else:
            chains.append(parser.chain(part))
    connectives = tuple(draft.tokens[index].text for index in outermost(draft.tokens, CONNECTIVES))
    conditions = tuple(parser.chain(tokens) for tokens in draft.conditions)
    return Statement(
        tuple(map(completed, chains)), connectives, (before.conditions if before else ()) + conditions
    )
