"""The pictures that are pasted into a notebook's Markdown cells."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mathlib.authoring.source.inline import CODE, COMMENT
from mathlib.authoring.source.page import Page

USE = re.compile(r"""(?:\]\(|\]:[ \t]*|\bsrc=["']?)(attachment:([^\s"')>]+))""")


def attachments(page: Page) -> Iterator[tuple[int, int, str]]:
    """Where each is named, and an address that holds it, which is empty if the cell lacks it."""
    for use in USE.finditer(page.text) if page.document.cells else ():
        if page.mask[use.start(1)] not in (CODE, COMMENT, "\n"):
            held = page.document.cells[page.document.place(use.start()).cell].attachments
            yield *use.span(1), held.get(use[2]) or held.get(unquote(use[2]), "")
