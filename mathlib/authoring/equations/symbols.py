"""The declared symbols: how each is written, where its value comes from, and what that depends on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from mathlib.authoring.equations.errors import FormulaError


@dataclass(frozen=True)
class Pattern:
    """How a symbol is written. A script in `slots` stands for a parameter, whatever is written there."""

    bases: tuple[str, ...]
    sub: str = ""
    sup: str = ""
    primes: int = 0
    arity: int = 0  # how many arguments follow in parentheses
    slots: tuple[str, ...] = ()
    sub_parts: int = 0


@dataclass(frozen=True)
class Symbol:
    """A free symbol has a domain for its code. Any other is computed from the names that it uses."""

    name: str
    tex: str
    meaning: str
    source: str
    code: CodeType | None  # None for a symbol that a formula of the page defines
    uses: frozenset[str]
    pattern: Pattern | None  # None for a helper that no formula shows
    domain: str = ""  # the name of the domain's function
    row: bool = False
    imports: dict[str, Any] = field(default_factory=dict, compare=False)
    definition: Callable[[Any], Any] | None = None  # that formula's value at a point, once it has been read

    @property
    def free(self) -> bool:
        return bool(self.domain)

    @property
    def function(self) -> bool:
        return bool(self.pattern and self.pattern.arity)

    @property
    def awaits_definition(self) -> bool:
        return not (self.code or self.definition)


class Table:
    """The symbols declared so far. A later declaration takes over an earlier one's name and LaTeX."""

    def __init__(self) -> None:
        self.symbols: dict[str, Symbol] = {}
        self.by_bases: dict[tuple[str, ...], dict[Pattern, Symbol]] = {}
        self.imports: dict[str, Any] = {}  # of the page's own fences
        self._upstream: dict[str, frozenset[str]] = {}

    def add(self, symbol: Symbol) -> None:
        old = self.symbols.pop(symbol.name, None)
        if old and old.pattern and self.by_bases[old.pattern.bases].get(old.pattern) is old:
            del self.by_bases[old.pattern.bases][old.pattern]
        self.symbols[symbol.name] = symbol
        if symbol.pattern:
            self.by_bases.setdefault(symbol.pattern.bases, {})[symbol.pattern] = symbol
        self._upstream.clear()

    def uses(self, name: str) -> set[str]:
        """The symbols that this one's code names."""
        own = self.symbols[name].uses if name in self.symbols else ()
        return {use for use in own if use != name and use in self.symbols}

    def upstream(self, name: str, path: tuple[str, ...] = ()) -> frozenset[str]:
        """The symbol, and every symbol that its value or its domain depends on."""
        if name not in self._upstream:
            if name in path:
                raise FormulaError(f"{' needs '.join((*path, name))}; make one of them free with `in`")
            above = (self.upstream(use, (*path, name)) for use in self.uses(name))
            self._upstream[name] = frozenset([name]).union(*above)
        return self._upstream[name]

    def inputs(self, names: Iterable[str], held: Iterable[str] = ()) -> frozenset[str]:
        """The free symbols from which these are computed, other than by way of those that are held."""
        seen, found, waiting = set(held), set(), [name for name in names if name in self.symbols]
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                if self.symbols[name].free:
                    found.add(name)
                else:
                    waiting += self.uses(name)
        return frozenset(found)

    def free_in(self, names: Iterable[str]) -> list[Symbol]:
        """The free symbols behind these, sizes included, each after those that its domain uses."""
        above = frozenset[str]().union(*map(self.upstream, names))
        free = [symbol for name, symbol in self.symbols.items() if symbol.free and name in above]
        return sorted(free, key=lambda symbol: len(self.upstream(symbol.name)))
