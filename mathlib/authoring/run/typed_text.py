"""Text that is typed into a raw cell or under a magic such as `%%markdown`, where no mark can reach it."""

import re
from collections.abc import Iterator
from pathlib import Path

from mathlib.authoring.equations.read.claiming import has_relation
from mathlib.authoring.report import Fault, Place, Requirement
from mathlib.authoring.source.document import Document, Line
from mathlib.authoring.source.fences import Fence
from mathlib.authoring.source.page import Page, scan

MAGIC = re.compile(r"\s*(?:%%(?!capture).*\n\s*)*?(%%(?i:markdown|latex|html|svg))\b.*\n")


def typed_claims(page: Page) -> Iterator[Fault]:
    document = page.document
    for fence in page.fences:
        number = document.place(fence.start).cell
        is_shown = "norun" not in fence.options and "output" not in document.removed.get(number, ())
        if number and document.cells[number].is_raw:
            yield from _claims(page, fence, 0, "a raw cell")
        elif fence.kind == "python" and is_shown and (magic := MAGIC.match(fence.code)):
            yield from _claims(page, fence, magic[0].count("\n"), f"a {magic[1]} cell")


def _claims(page: Page, fence: Fence, skipped: int, where: str) -> Iterator[Fault]:
    """One for each line that shows a number or a relation."""
    rows = fence.code.removesuffix("\n").split("\n")[skipped:]
    if "%%markdown" not in where:  # only Markdown takes these for code
        rows = [row.strip().replace("`", "'").replace("~~~", "") for row in rows]
    places = [line.place for line in page.document.lines[fence.first_line + skipped :]]
    lines = [Line(row, Place(Path(), line=index)) for index, row in enumerate(rows)]
    typed = scan(Document(Path(), lines), page.settings)
    found: list[tuple[int, str, Requirement]] = [
        (numeral.start, numeral.text, "numbers") for numeral in typed.numerals if numeral.needs_mark
    ]
    found += [(f.start, "this formula", "formulas") for f in typed.formulas if has_relation(f.tex)]
    faults: dict[int, Fault] = {}
    for offset, text, kind in sorted(found, key=lambda claim: claim[2] not in page.required):
        row = typed.document.place(offset).line
        message = f"{text} is typed into {where}, where nothing checks it; use a Markdown cell"
        faults.setdefault(row, Fault(places[row], message, kind))
    yield from faults.values()
