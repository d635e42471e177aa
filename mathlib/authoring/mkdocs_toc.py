"""Give the table of contents, and the page's title, the text that its headings have in the end."""

import re
from collections.abc import Callable, Iterable
from html import escape, unescape

from markdown.extensions.toc import strip_tags
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink

HEADING = re.compile(r'<h([1-6])\b[^>]*\bid="([^"]*)"[^>]*>(.*?)</h\1>', re.DOTALL)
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
