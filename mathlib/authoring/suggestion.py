"""What `--suggest` prints for a page. It reads the page, and neither runs nor changes it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.claiming import has_relation
from mathlib.authoring.equations.read.declaration import declare
from mathlib.authoring.equations.suggest.search import Suggester
from mathlib.authoring.report import PageError
from mathlib.authoring.source import Page, between, read_page

HEAD = "# Guesses: confirm each domain, shape and meaning. Write code for each `...`."


def suggestion(page: Page) -> str:
    """A fence for the top of the page, and below it what no declaration would mend."""
    declared = []
    for line in _declarations(page, {page.document.path}):
        with suppress(FormulaError):  # an import, a comment, or a fault that the check reports
            declared.append(declare(line, {}))
    suggester, unread = Suggester(declared, [formula.tex for formula in page.formulas]), []
    for formula, after in zip(page.formulas, [*page.formulas[1:], None], strict=False):
        marks = between(page.marks, formula.start, after.start if after else len(page.text))
        names = {mark.name for mark in marks}
        if "stated" not in names and ("is" in names or has_relation(formula.tex)):
            error = suggester.read(formula.tex)
            unread += [str(page.document.fault(formula.start, str(error)))] if error else []
    fence = ["```symbols", HEAD, *suggester.lines, "```"]
    return "\n".join([*fence * bool(suggester.lines), *unread]) or "No symbol is undeclared."


def _declarations(page: Page, seen: set[Path]) -> Iterator[str]:
    for fence in (fence for fence in page.fences if fence.kind == "symbols"):
        path = (page.document.path.parent / fence.options.get("from", "")).resolve()
        if "from" in fence.options and path not in seen:
            with suppress(PageError):
                yield from _declarations(read_page(path, page.settings), seen | {path})
        yield from (line.strip() for line in fence.code.splitlines())
