"""Declare, one at a time, whatever keeps a formula from being read."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import mathlib.authoring.equations.notation  # noqa: F401 - teaches the parser
from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.declaration import declare
from mathlib.authoring.equations.read.parser import UndeclaredError
from mathlib.authoring.equations.read.scanning import tokenize
from mathlib.authoring.equations.read.source import Source
from mathlib.authoring.equations.read.statements import read_statements
from mathlib.authoring.equations.suggest.guess import Guess, guesses
from mathlib.authoring.equations.suggest.mentions import Mention, mention_at, mentions
from mathlib.authoring.equations.symbols import Table

MOST_GUESSES = 80  # for one formula
MOST_TRIED = 6  # of the symbols around an error that names none


@dataclass
class Suggester:
    """`texts` are all the formulas whose use of a symbol may tell what it is."""

    table: Table
    texts: list[str]
    lines: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.seen: list[Mention] = []
        for tex in self.texts:
            with suppress(FormulaError):
                self.seen += mentions(tokenize(tex), tex)

    def read(self, tex: str) -> FormulaError | None:
        """Why the formula cannot be read, if no declaration would help."""
        error = _error(tex, self.table)
        for _ in range(MOST_GUESSES):
            if not error:
                break
            found = next(self._cures(tex, error), None)
            if not found:
                break
            lines, self.table, error = found
            self.lines += lines
        return error

    def _cures(self, tex: str, error: FormulaError) -> Iterator[tuple[list[str], Table, FormulaError | None]]:
        """Each guess that moves the error on, with the table that holds it and the next error."""
        for mention in self._suspects(tex, error):
            for guess in _guesses(mention, self.seen):
                with suppress(FormulaError):
                    lines, table = self._with(guess)
                    after = _error(tex, table)
                    if not after or (after.at, str(after)) != (error.at, str(error)):
                        yield lines, table, after

    def _suspects(self, tex: str, error: FormulaError) -> list[Mention]:
        with suppress(FormulaError):
            if isinstance(error, UndeclaredError):
                return list(filter(None, [mention_at(error.tokens, error.index, tex)]))
            found = (
                m for m in mentions(tokenize(tex), tex) if m.is_undeclared(self.table) and not m.is_known
            )
            return sorted(found, key=lambda mention: abs(mention.start - (error.at or 0)))[:MOST_TRIED]
        return []

    def _with(self, guess: Guess) -> tuple[list[str], Table]:
        table = Table()
        for symbol in self.table.symbols.values():
            table.add(symbol)
        lines = []
        for each in (*(size for size in guess.needs if size.name not in table.symbols), guess):
            name = each.name
            while name in table.symbols:
                name += "_"
            symbol = declare(line := each.line(name), {})
            if symbol.name in table.symbols or any(
                s.pattern == symbol.pattern for s in table.symbols.values()
            ):
                raise FormulaError("it is declared already")
            table.add(symbol)
            lines.append(line)
        return lines, table


def _guesses(mention: Mention, seen: list[Mention]) -> Iterator[Guess]:
    with suppress(FormulaError):  # its scripts may be broken too
        yield from guesses(mention, seen)


def _error(tex: str, table: Table) -> FormulaError | None:
    try:
        statements = read_statements(Source(tex, 0, table), may_continue=True)
    except FormulaError as error:
        return error
    chains = [chain for statement in statements for chain in statement.chains]
    if any(chain.steps for chain in chains) and (idle := [c.first for c in chains if not c.steps]):
        return FormulaError(f"`{idle[0].tex}` says nothing that can be tested", idle[0].at)
    return None
