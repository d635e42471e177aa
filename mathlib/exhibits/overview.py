"""The map of the concepts, derived from what each page says it builds on."""

import posixpath
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

import yaml

from mathlib.exhibits.markup import Exhibit


@dataclass(frozen=True)
class Entry:
    page: str
    title: str
    builds_on: tuple[str, ...]


def read_entry(docs: Path, page: str) -> Entry:
    text = (docs / page).read_text(encoding="utf-8")
    title = re.search(r"(?m)^# (.+)", text)
    line = re.search(r"(?s)\*\*Builds on:\*\*(.*?)\n\n", text)
    targets = re.findall(r"\]\(([^)#]+)", line[1]) if line else []
    pages = (posixpath.normpath(posixpath.join(posixpath.dirname(page), target)) for target in targets)
    return Entry(page, title[1] if title else page, tuple(pages))


def sections(config: Path) -> list[list[str]]:
    """Each guide page followed by its concepts, in the order of the site's navigation."""
    tabs = yaml.load(config.read_text(encoding="utf-8"), yaml.BaseLoader)["nav"]  # it passes over !ENV
    groups = next(tab["Concepts"] for tab in tabs if "Concepts" in tab)
    listed = (items for group in groups if isinstance(group, dict) for items in group.values())
    return [
        [item if isinstance(item, str) else next(iter(item.values())) for item in items] for items in listed
    ]


def concept_map(config: Path = Path("mkdocs.yml")) -> Exhibit:
    docs = config.parent / "docs"

    def link(page: str) -> str:
        title = read_entry(docs, page).title
        return f'<a href="page:{escape(page)}">{escape(title.partition(":")[0])}</a>'

    def card(page: str) -> str:
        before = ", ".join(map(link, read_entry(docs, page).builds_on))
        return f"<li><strong>{link(page)}</strong><small>Builds on {before}</small></li>"

    parts = (
        f"<section><h3>{link(guide)}</h3><ul>{''.join(map(card, concepts))}</ul></section>"
        for guide, *concepts in sections(config)
    )
    return Exhibit(f'<div class="concept-map">{"".join(parts)}</div>')
