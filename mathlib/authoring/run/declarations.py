"""Read a page's `symbols` fences, and those that it shares with other pages."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.declaration import declare
from mathlib.authoring.equations.symbols import Symbol, Table
from mathlib.authoring.numerals import in_prose
from mathlib.authoring.report import Output, PageError
from mathlib.authoring.run.state import State, describe
from mathlib.authoring.source import Page, read_page
from mathlib.authoring.source.claims import without_labels
from mathlib.authoring.source.fences import Fence


class Declarations:
    def __init__(self, state: State) -> None:
        self.state = state
        self.table = Table()
        # Each page's fences share their import lines.
        self.imports: dict[Path, dict[str, Any]] = {state.page.document.path: self.table.imports}

    def add(self, fence: Fence) -> None:
        self.state.reach(fence.start)
        page = self.state.page
        rows = [
            {
                "name": s.name,
                "tex": s.tex,
                "meaning": s.meaning,
                "code": s.source,
                "shared": origin is not page,
            }
            for s, origin in self._read(page, fence, (page.document.path,))
            if s.tex
        ]
        self.state.report.outputs[fence.start] = [Output("symbols", rows)]

    def _read(self, page: Page, fence: Fence, through: tuple[Path, ...]) -> list[tuple[Symbol, Page]]:
        found = self._shared(page, fence, through) if "from" in fence.options else []
        imports = self.imports.setdefault(page.document.path, {})
        own: list[Symbol] = []
        for number, line in enumerate(fence.code.splitlines()):
            line = line.strip()
            try:
                if re.match(r"import \w|from \S+ import ", line):
                    exec(line, imports)
                elif line and not line.startswith("#"):
                    symbol = declare(line, imports, row=fence.options.get("vectors") == "row")
                    if symbol.awaits_definition and any(symbol.name == s.name for s in own):
                        symbol = replace(symbol, name=f"${symbol.tex}$")  # p(y) beside p(x)
                    if any(symbol.name == s.name or (s.pattern and s.pattern == symbol.pattern) for s in own):
                        raise FormulaError(
                            f"{symbol.tex or symbol.name} repeats a name or LaTeX of this fence"
                        )
                    own.append(symbol)
                    self.table.add(symbol)
                    _check_meaning(symbol.meaning, page)
            except Exception as error:
                message = str(error) if isinstance(error, FormulaError) else f"this raised {describe(error)}"
                self.state.add(page.document.fault(page.document.starts[fence.first_line + number], message))
        return [*found, *((symbol, page) for symbol in own)]

    def _shared(self, page: Page, fence: Fence, through: tuple[Path, ...]) -> list[tuple[Symbol, Page]]:
        name = fence.options["from"]
        path = (page.document.path.parent / name).resolve()
        problem = f"{name} declares no symbols"
        try:
            other = read_page(path, page.settings)
            if path in through:
                problem = f"{name} takes its symbols from this page in turn"
            elif fences := [f for f in other.fences if f.kind == "symbols"]:
                return [pair for f in fences for pair in self._read(other, f, (*through, path))]
        except PageError as error:
            problem = f"{name}: {error.fault.message}"
        self.state.add(
            page.document.fault(fence.start, f"{problem}; give the path from this page to one that does")
        )
        return []


def _check_meaning(meaning: str, page: Page) -> None:
    """A meaning has no place for a mark, so it may not claim anything that would need one."""
    words = re.sub(r"`[^`]*`|[_^]\{[^{}]*\}|[_^]\d", " ", meaning)
    for numeral in in_prose(without_labels(words, page.settings.terms)):
        if numeral.style != "word" and not (numeral.whole and abs(numeral.value) <= 2):
            raise FormulaError(f"{numeral.text} would go unchecked in a meaning; give it in the text instead")
    if re.search(r"[=<>≈≤≥]|\\(?:[lg]eq?|approx)\b", words):
        raise FormulaError(
            "a relation would go unchecked in a meaning; say it in words, or in a formula below"
        )
    if meaning.count("$") % 2:
        raise FormulaError("a formula in this meaning is never closed")
