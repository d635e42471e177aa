"""Jupyter's Markdown is GitHub's. This brings the site's close to it, for the checker and the page alike."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

EXTENSIONS = ("sane_lists", "md_in_html", "pymdownx.magiclink", "pymdownx.tasklist", "pymdownx.tilde")
OPTIONS = {"pymdownx.tilde": {"subscript": False, "smart_delete": False}}
STRUCK = re.compile(r"~~(?=[^\s~])((?:(?!\n\n).)*?[^\s~])~~", re.DOTALL)
CODE_OR_OPAQUE = re.compile(
    r"""(?P<code>(?P<ticks>`+|~~~+).*?(?P=ticks) | \\[\\$])
      | <!--.*?--> | \$\$.*?\$\$ | \$(?:(?!\n\n)[^$])*\$ | \\\[.*?\\\] | \\\(.*?\\\)
      | \\begin\{(?P<name>[^{}]*)\}.*?\\end\{(?P=name)\}""",
    re.VERBOSE | re.DOTALL,
)
# HTML ends at a blank line, and what follows is Markdown. An indented line before that must not become code.
OPEN_BOX = re.compile(
    r"""(?mx) (?P<code>^[ \t>]*(?P<ticks>```+|~~~+)(?s:.*?)(?P=ticks))
      | ^[ ]{0,3}<(?P<tag>div|details|blockquote|center)\b(?![^>]*\smarkdown\b)
        (?=(?:(?!</(?P=tag)>|\n[ ]{4}|\n\t)(?s:.))*?\n[ \t]*\n)"""
)
INDENT = 4  # which Python-Markdown needs of all that a list item holds


def with_extensions(names: Iterable[Any], options: Mapping[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """A site's extensions and their options, with those that a notebook needs."""
    own = list(names)
    more = [name for name in EXTENSIONS if name not in own and f"markdown.extensions.{name}" not in own]
    return [*own, *more], {**{name: OPTIONS[name] for name in more if name in OPTIONS}, **options}


def with_open_boxes(markdown: str) -> str:
    """With the attribute by which `md_in_html` knows that a tag holds Markdown."""
    return OPEN_BOX.sub(lambda tag: tag[0] if tag["code"] else f'{tag[0]} markdown="block"', markdown)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # only a notebook needs it

    return MarkdownIt("commonmark").enable("table").disable("inline")


def spacing(rows: list[str]) -> tuple[set[int], list[int]]:
    """The rows that need a blank line before them, and the spaces that each needs, to read as in Jupyter."""

    def margin(row: int) -> int:
        text = rows[row].expandtabs(INDENT)
        return len(text) - len(text.lstrip())

    # A row of a formula may begin with a minus sign, and is no list.
    text = CODE_OR_OPAQUE.sub(lambda span: span["code"] or re.sub(r"[^\s>]", "x", span[0]), "\n".join(rows))
    tokens = _parser().parse(text)
    apart: set[int] = set()
    padding = [0] * len(rows)
    items: list[tuple[int, int, int]] = []  # each open item's level, first row and end
    padded: set[tuple[int, int, int]] = set()
    for token in tokens:
        if not token.map:
            continue
        start, end = token.map
        items = [item for item in items if item[0] < token.level]
        is_list = token.type.endswith("_list_open") and token.markup != ")"
        if (is_list or token.type == "table_open") and not token.level and start and rows[start - 1].strip():
            apart.add(start)
        if items and (item := items[-1]) not in padded and token.level == item[0] + 1 and start > item[1]:
            padded.add(item)
            if 0 < (depth := margin(start) - margin(item[1])) < INDENT:
                for row in range(start, item[2]):
                    padding[row] += (INDENT - depth) * bool(rows[row].strip())
        if token.type == "list_item_open" and token.markup != ")":
            items.append((token.level, start, end))
    return apart, padding
