"""A second opinion: Markdown itself says whether the reader sees a number that the scan took for markup."""

import re
from collections.abc import Iterator
from functools import cache
from html.parser import HTMLParser

from markdown import Markdown

from mathlib.authoring.numerals import in_prose
from mathlib.authoring.report import Fault
from mathlib.authoring.source.cell_markdown import with_extensions, with_open_boxes
from mathlib.authoring.source.claims import HEADING_NUMBER, without_labels
from mathlib.authoring.source.page import Page

EXTENSIONS = ["abbr", "admonition", "attr_list", "def_list", "footnotes", "md_in_html", "tables"]
EXTENSIONS += [f"pymdownx.{name}" for name in ("details", "highlight", "superfences", "tabbed")]


@cache
def converter(*, for_cells: bool = False) -> Markdown:
    options = {"pymdownx.highlight": {"use_pygments": False}, "pymdownx.tabbed": {"alternate_style": True}}
    names, options = with_extensions(EXTENSIONS, options) if for_cells else (EXTENSIONS, options)
    return Markdown(extensions=names, extension_configs=options)


class VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text: list[str] = []
        self.hidden_until = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        is_code = tag in ("code", "pre", "script", "style", "textarea")
        if not self.hidden_until and (is_code or ("class", "footnote-ref") in attrs):
            self.hidden_until = tag

    def handle_endtag(self, tag: str) -> None:
        if tag == self.hidden_until:
            self.hidden_until = ""

    def handle_data(self, data: str) -> None:
        if not self.hidden_until:
            self.text.append(data)


def audit(page: Page) -> Iterator[Fault]:
    text = page.text
    known = [(f.start, f.end, f"{f.prefix}code") for f in page.fences if f.kind or not f.code]
    known += [(formula.start, formula.end, "x") for formula in page.formulas]
    known += [(numeral.start, numeral.end, "x") for numeral in page.numerals]
    known += [(mark.start, mark.end, "") for mark in page.marks]
    known += [(*match.span(1), "x") for match in HEADING_NUMBER.finditer(text)]
    pieces, position = [], 0
    for start, end, stand_in in sorted(known, key=lambda span: (span[0], -span[1])):
        if start >= position:
            pieces += [text[position:start], stand_in]
            position = end
    rest = "".join([*pieces, text[position:]])
    if not re.search(r"[\d$]|```|~~~|\\[(\[]|&frac", rest):
        return
    seen = VisibleText()
    if page.document.cells:
        seen.feed(converter(for_cells=True).reset().convert(with_open_boxes(rest)))
    else:
        seen.feed(converter().reset().convert(rest))
    shown = without_labels("".join(seen.text), page.settings.terms)
    strays = [numeral.text for numeral in in_prose(shown) if numeral.style != "word"]
    for stray in dict.fromkeys([*strays, *re.findall(r"\$[^\s\dx$][^$\n]*\$|```|~~~", shown)]):
        places = (match.start() for match in re.finditer(re.escape(stray), text))
        unknown = (at for at in places if not any(start <= at < end for start, end, _ in known))
        yield page.document.fault(
            next(unknown, 0),
            f"{stray} would show as ordinary text, unchecked; mend the list, link, tag or code around it",
            "numbers" if stray in strays else None,
        )
