"""Declare, one at a time, whatever keeps a formula from being read. A dead end is taken back."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import mathlib.authoring.equations.notation  # noqa: F401 - teaches the parser
from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.notation.updates import NoNextError
from mathlib.authoring.equations.read.declaration import declare
from mathlib.authoring.equations.read.parser import UndeclaredError
from mathlib.authoring.equations.read.scanning import tokenize
from mathlib.authoring.equations.read.source import Source
from mathlib.authoring.equations.read.statements import read_statements
from mathlib.authoring.equations.suggest.guess import Guess, guesses
from mathlib.authoring.equations.suggest.mentions import Mention, mention_at, mentions
from mathlib.authoring.equations.symbols import Symbol, Table

MOST_READINGS = 250  # of one formula
MOST_SUSPECTS = 8  # among the symbols around an error that names none
Lines = dict[str, Symbol]


@dataclass
class Suggester:
    """`texts` are all the formulas whose use of a symbol may tell what it is."""

    declared: list[Symbol]
    texts: list[str]
    lines: Lines = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.seen: list[Mention] = []
        for tex in self.texts:
            with suppress(FormulaError):
                self.seen += mentions(tokenize(tex), tex)

    def read(self, tex: str) -> FormulaError | None:
        """Why the formula cannot be read, if no declaration would help."""
        self.tex, self.left, self.met = tex, MOST_READINGS, set[tuple[int | None, str]]()
        error = self._error(self.lines)
        if error and (found := self._search(self.lines, error)) is not None:
            self.lines = self._pruned(found)
            return None
        return error and self.furthest

    def _search(self, lines: Lines, error: FormulaError | None) -> Lines | None:
        if not error:
            return lines
        if not self.met or not isinstance(error, UndeclaredError):
            is_further = not self.met or isinstance(self.furthest, UndeclaredError)
            self.furthest: FormulaError = error if is_further else self.furthest
        self.met.add((error.at, str(error)))
        for guess in self._guesses(error):
            for more in self._with(lines, guess):
                after = self._error(more)
                if self.left < 0:
                    return None
                is_new = not after or (after.at, str(after)) not in self.met
                if is_new and (found := self._search(more, after)) is not None:
                    return found
        return None

    def _guesses(self, error: FormulaError) -> Iterator[Guess]:
        if isinstance(error, NoNextError):
            yield Guess("", "", error.name, " = ...")
            return
        suspects: list[Mention | None] = []
        with suppress(FormulaError):
            if isinstance(error, UndeclaredError):
                suspects = [mention_at(error.tokens, error.index, self.tex)]
            else:
                near = mentions(tokenize(self.tex), self.tex)
                suspects += sorted(near, key=lambda mention: abs(mention.start - (error.at or 0)))
        for mention in filter(None, suspects[:MOST_SUSPECTS]):
            with suppress(FormulaError):  # its scripts may be broken too
                yield from guesses(mention, self.seen)

    def _with(self, lines: Lines, guess: Guess) -> Iterator[Lines]:
        """The lines with this guess too, and then in place of this formula's other guess at its letter."""
        with suppress(FormulaError):
            pattern = declare(guess.line(guess.name), {}).pattern
            rivals = {
                line
                for line, symbol in lines.items()
                if line not in self.lines
                and pattern
                and symbol.pattern
                and symbol.pattern.bases == pattern.bases
            }
            for dropped in (set(), rivals)[: 1 + bool(rivals)]:
                kept = {line: symbol for line, symbol in lines.items() if line not in dropped}
                if more := self._added(kept, guess):
                    yield more

    def _added(self, lines: Lines, guess: Guess) -> Lines | None:
        lines = dict(lines)
        for each in (*guess.needs, guess):
            symbols = [*self.declared, *lines.values()]
            name, names = each.name, {symbol.name for symbol in symbols}
            if each is not guess and name in names:
                continue
            while name in names:
                name += "_"
            symbol = declare(line := each.line(name), {})
            if symbol.name in names or any(
                other.pattern and other.pattern == symbol.pattern for other in symbols
            ):
                return None
            lines[line] = symbol
        return lines

    def _pruned(self, lines: Lines) -> Lines:
        """Without the guesses that only led to better ones."""
        for line in [line for line in lines if line not in self.lines]:
            rest = {other: symbol for other, symbol in lines.items() if other != line}
            is_used = any(lines[line].name in symbol.uses for symbol in rest.values())
            lines = lines if is_used or self._error(rest) else rest
        return lines

    def _error(self, lines: Lines) -> FormulaError | None:
        self.left, table = self.left - 1, Table()
        for symbol in (*self.declared, *lines.values()):
            table.add(symbol)
        try:
            statements = read_statements(Source(self.tex, 0, table), may_continue=True)
        except FormulaError as error:
            return error
        chains = [chain for statement in statements for chain in statement.chains]
        if any(chain.steps for chain in chains) and (idle := [c.first for c in chains if not c.steps]):
            return FormulaError(f"`{idle[0].tex}` says nothing that can be tested", idle[0].at)
        return None
