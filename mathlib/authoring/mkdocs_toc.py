"""Give the table of contents, and the page's title, the text that its headings have in the end,
and keep the addresses that those had before the site took up this plugin."""

import re
from collections.abc import Callable, Container, Iterable
from html import escape, unescape

from markdown.extensions.toc import strip_tags
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink

from mathlib.authoring import source
from mathlib.authoring.render.added import plain_converter
from mathlib.authoring.render.page import SLOT

HEADING = re.compile(r'<h([1-6])\b[^>]*\bid="([^"]*)"[^>]*>(.*?)</h\1>', re.DOTALL)
ARITHMATEX = "pymdownx.arithmatex"
PERMALINK = re.compile(r'<a class="headerlink".*?</a>')


def retitled(page: Page, html: str, rewrite: Callable[[str], str]) -> str:
    """The page's HTML, rewritten. Anchors stay as they are, and so does a label that the author chose."""
    titles = {}
    for _, anchor, inner in HEADING.findall(html):
        old, new = (unescape(strip_tags(PERMALINK.sub("", text))) for text in (inner, rewrite(inner)))
        if old != new:
            titles[anchor] = old, escape(new, quote=False)

    def title(anchor: str, text: str) -> str:
        return titles[anchor][1] if anchor in titles and titles[anchor][0] == unescape(text) else text

    def rename(items: Iterable[AnchorLink]) -> None:
        for item in items:
            item.title = title(item.id, item.title)
            rename(item.children)

    rename(page.toc)
    if (first := HEADING.search(html)) and page.title and (own := title(first[2], page.title)) != page.title:
        page.title = own
    # A [TOC] in the page has been written already.
    return re.sub(
        r'(<a href="#([^"]*)">)([^<]*)', lambda link: link[1] + title(link[2], link[3]), rewrite(html)
    )


def with_arithmatex_anchors(
    page: Page, html: str, checked: source.Page, formulas: Container[str], config: MkDocsConfig
) -> str:
    """A heading with a formula gets a second anchor where arithmatex would have made another of it.

    `formulas` holds the keys of the slots that stand for a heading's formulas.
    """
    headings = [h for h in HEADING.finditer(html) if any(s[2] in formulas for s in SLOT.finditer(h[3]))]
    anchors = _arithmatex_anchors(checked, config) if headings else []
    if len(anchors) != len(headings):  # another plugin took a heading out, and the page says so
        return html
    for heading, anchor in reversed(list(zip(headings, anchors, strict=True))):
        if anchor and f' id="{anchor}"' not in html:
            html = f'{html[: heading.start(3)]}<span id="{anchor}"></span>{html[heading.start(3) :]}'
            if page.present_anchor_ids is not None:
                page.present_anchor_ids.add(anchor)
    return html


def _arithmatex_anchors(page: source.Page, config: MkDocsConfig) -> list[str]:
    """Of the headings with a formula. All are converted, as a repeated anchor gets a number."""
    extensions, options = list(config.markdown_extensions), dict(config.mdx_configs)
    if ARITHMATEX not in extensions:
        extensions.append(ARITHMATEX)
        options[ARITHMATEX] = {"generic": True}  # as Material's guide sets it up
    document, blocks = page.document, [block for block in page.blocks if block.kind == "heading"]
    written = (document.lines[document.index(b.start) : document.index(b.end) + 1] for b in blocks)
    markdown = "\n\n".join("\n".join(line.text.lstrip(" \t>") for line in lines) for lines in written)
    found = HEADING.findall(plain_converter(extensions, options).convert(markdown))
    return [
        anchor
        for block, (_, anchor, _) in zip(blocks, found, strict=False)
        if source.between(page.formulas, block.start, block.end)
    ]
