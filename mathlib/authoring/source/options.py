"""Which options and front matter of a MyST or Quarto page hold text that a reader sees.

What is not known to show nothing is taken for text, so that a new option is checked and not passed over.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import yaml

if TYPE_CHECKING:
    from mathlib.authoring.source.document import Line

SHOWN = re.compile(
    r"(?:.*[-_])?(?:(?:sub)?(?:title|cap)|caption|alt|abstract|description|header|footer|text)"
)
# A name is known by any one of its parts, as in fig-width and class-header.
SILENT = frozenset(
    """affiliation affiliations after aspectratio author authors background before bibliography binder
    border citation classes color columns colwidths copyright crossref csl css date depth doi download
    downloads dpi echo editor email emphasize end engine enumerator error eval execute export exports
    figclass figwidth file filename filters font fontsize format funding geometry github gutter height
    highlight href icon id image img jupyter jupytext kernel kernelspec knitr label lang language layout
    license line lineno lines linestretch link load logo margin math mystnb name number numbering
    numbers orcid output padding papersize path pyobject ref resources scale size slug src start style
    sync tags target template theme thumbnail typst url version warning width widths""".split()
)
STYLING = frozenset(("align", "class", "include", "includes"))  # even beside a name that shows
SETTING = re.compile(r"(?i)-?[\d.]+|true|false")
# The scan reports the first two itself, and substitutions are checked where they are used.
READ_ELSEWHERE = ("title", "description", "substitutions", "require", "time_limit")


def is_text(keys: tuple[str, ...], value: str) -> bool:
    """`keys` lead to the value, from the outermost. A number alone is a setting, as in `maxdepth: 2`."""
    parts = {part for key in keys for part in re.split(r"[-_.]", key.lower())}
    if parts & STYLING:
        return False
    return bool(SHOWN.fullmatch(keys[-1])) or not (SETTING.fullmatch(value) or parts & SILENT)


def front_texts(front: list[Line]) -> Iterator[list[Line]]:
    """Each text of the front matter, whose first and last lines are its rules."""
    lines = front[1:-1]
    seen: set[int] = set()  # an alias may lead round in a loop

    def texts(node: yaml.Node, keys: tuple[str, ...]) -> Iterator[list[Line]]:
        if isinstance(node, yaml.ScalarNode):
            if keys and is_text(keys, node.value):
                own = lines[node.start_mark.line : node.end_mark.line + 1]
                yield [_found(row, own) for row in node.value.splitlines()]
        elif id(node) not in seen:
            seen.add(id(node))
            for item in node.value:
                if isinstance(node, yaml.SequenceNode):
                    yield from texts(item, keys)
                elif keys not in ((), ("myst",)) or item[0].value not in READ_ELSEWHERE:
                    yield from texts(item[1], (*keys, str(item[0].value)))

    if root := yaml.compose("\n".join(line.text for line in lines), yaml.SafeLoader):
        yield from texts(root, ())


def _found(row: str, lines: list[Line]) -> Line:
    """Text that YAML has folded or unescaped stands nowhere as it is, and so cannot be mended."""
    for line in lines:
        if row in line.text:
            return replace(line, text=row, indent=-line.text.rindex(row))
    return replace(lines[0], text=row, is_verbatim=False)
