"""Whether a built page shows text that its checked source does not account for."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from html import unescape
from typing import Any

from markdown import Markdown
from markdown.extensions import Extension

MARKUP = re.compile(r"(?s)<!--.*?-->|<(script|style)\b.*?</\1>|<[a-zA-Z/!][^>]*>")
ALT = re.compile(r"""\balt=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
WORD = re.compile(r"\w+|[-−+=<>≈≤≥$%^]")
# These only lay out what is written, unless an option hands them a function.
OWN_FAMILIES = ("markdown.extensions.", "pymdownx.")
BRING_TEXT = {"pymdownx.snippets"}
FUNCTIONS = {"custom_fences", "custom_inline"}
BUILT_IN = frozenset(
    "abbr admonition attr_list codehilite def_list extra fenced_code footnotes legacy_attrs legacy_em "
    "md_in_html meta nl2br sane_lists smarty tables toc wikilinks".split()
)


def plain_converter(extensions: Iterable[str | Extension], options: Mapping[str, Any]) -> Markdown:
    """The site's Markdown, without the extensions that may bring text of their own."""
    names = [
        name
        for name in extensions
        if isinstance(name, str)
        and (name in BUILT_IN or name.startswith(OWN_FAMILIES))
        and name not in BRING_TEXT
    ]
    kept = {
        name: {key: value for key, value in options.get(name, {}).items() if key not in FUNCTIONS}
        for name in names
    }
    return Markdown(extensions=names, extension_configs=kept)


def words(html: str) -> Counter[str]:
    """The words, numbers and signs that a reader sees or hears."""

    def spoken(tag: re.Match[str]) -> str:
        alt = ALT.search(tag[0]) if tag[0].startswith("<img") else None
        return f" {''.join(alt.groups(''))} " if alt else " "

    return Counter(WORD.findall(unescape(MARKUP.sub(spoken, html))))


def adds_text(before: str, after: str) -> bool:
    return before != after and bool(words(after) - words(before))
