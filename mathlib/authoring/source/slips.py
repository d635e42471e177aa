"""Ways of typing that Markdown would quietly hide, or that would leave a claim unchecked."""

import re
from collections.abc import Iterator

from markdown import markdown

from mathlib.authoring.report import Fault
from mathlib.authoring.source import svg
from mathlib.authoring.source.blocks import RULE_UNDER_HEADER, Block
from mathlib.authoring.source.document import Document
from mathlib.authoring.source.inline import COMMENT, FORMULA

ELEMENTS = """a abbr article aside audio b big blockquote br button caption center cite col colgroup dd defs
    del details dfn div dl dt em figcaption figure font footer form g h1 h2 h3 h4 h5 h6 header hr i input ins
    kbd label li main mark nav noscript ol option p picture q s samp section select small span strike strong
    sub summary sup svg table tbody td template text tfoot th thead title tr tt u ul var video wbr""".split()
SWITCHES = """allowfullscreen async autoplay checked controls defer disabled download hidden loop markdown
    multiple muted open playsinline readonly required reversed selected""".split()
TAG = re.compile(r"<(?!\w+:|[^\s<>]+@)([A-Za-z][^\s<>/]*)((?:\s(?:(?!\n\n)[^<>])*)?)/?(?<!\\)>")
VALUED = re.compile(r"""[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'|\S+)|data-\S+|/""")
SUBSTITUTION = re.compile(r"\{\{.+?\}\}")
RELATION_BETWEEN = re.compile(rf"(?<={FORMULA})[ {COMMENT}]*[=≈<>≤≥≠] *(?={FORMULA})")


def sessions(document: Document, indented: list[tuple[int, int]]) -> Iterator[Fault]:
    for start, end in indented:
        if document.text[start:end].lstrip(" \t").startswith(">>> "):
            yield document.fault(
                start, "this is a Python session that would not be checked; put it in a pycon fence", "code"
            )


def slips(document: Document, mask: str, blocks: list[Block]) -> Iterator[Fault]:
    drawn = svg.drawn(document.text, mask)
    for tag in TAG.finditer(mask):
        if tag[1].lower() in svg.ELEMENTS and any(start <= tag.start() < end for start, end in drawn):
            continue
        is_element = tag[1].lower() in ELEMENTS or re.fullmatch(r"\w+(-\w+)+", tag[1]) or "=" in tag[2]
        if not is_element or set(VALUED.sub(" ", tag[2]).split()) - set(SWITCHES):
            message = (
                f"a browser would take <{tag[1]}…> for a tag and hide it; write it as a formula, or &lt;"
            )
            yield document.fault(tag.start(), message)
    for relation in RELATION_BETWEEN.finditer(mask):
        yield document.fault(
            relation.start(), "a relation between two formulas goes unchecked; join them in one", "formulas"
        )
    for use in SUBSTITUTION.finditer(mask):
        if document.lines[document.index(use.start())].dialect:
            message = (
                f"the text of {document.text[use.start() : use.end()]} would go unchecked; "
                "write it out, or use a plain name that this page's front matter defines"
            )
            yield document.fault(use.start(), message, "numbers")
    for block in blocks:
        if block.kind == "table":
            yield from _table(document, mask, block)


def _table(document: Document, mask: str, block: Block) -> Iterator[Fault]:
    lines = re.compile(r"[^\n]+").finditer(mask, block.start, block.end)
    rows = [(line.start(), text) for line in lines if (text := line[0].strip(f" \t>{COMMENT}"))]
    header = next((at for at, (_, text) in enumerate(rows[1:]) if RULE_UNDER_HEADER.fullmatch(text)), 0)
    # Only in MyST may a table break into a paragraph.
    if header and document.lines[document.index(block.start)].dialect != "myst":
        text = re.sub(r"(?m)^[ \t>]+", "", mask[block.start : block.end].replace(COMMENT, ""))
        if "<table" not in markdown(text, extensions=["tables", "md_in_html"]):
            yield document.fault(rows[header][0], "this table would show as text; add a blank line above it")
            return
    widths = [len(re.split(r"(?<!\\)\|", text.strip("|"))) for _, text in rows[header:]]
    for (start, _), width in zip(rows[header:], widths, strict=True):
        if width > widths[0]:
            yield document.fault(
                start, "this row has more cells than the header, and the rest would not show"
            )
