"""Which parts of a notebook a reader is meant to see, on its page and in its download."""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import quote

Part = Literal["input", "output"]
# By their names in nbconvert's settings. Jupyter Book spells these tags with hyphens, and nbconvert without.
USUAL_TAGS = {
    "remove_cell_tags": ("remove-cell", "remove_cell"),
    "remove_input_tags": ("remove-input", "remove_input"),
    "remove_all_outputs_tags": (
        *("remove-output", "remove_output", "remove-all-outputs"),
        *("remove-stdout", "remove_stdout"),
    ),
    "remove_single_output_tags": (),
}
SHOWN_RAW = ("", "text/plain")  # the formats of a raw cell that shows as it is
AS_MARKDOWN = ("text/markdown", "text/html")  # any other format is meant for another kind of export


def bare(tag: str) -> str:
    """A tag without its capitals, separators or plural, as a slip in those must not publish a cell."""
    return re.sub(r"[\W_]", "", tag).lower().removesuffix("s") or tag


def kind_of(cell: Mapping[str, Any]) -> str:
    """How a cell shows: as code, markdown or raw text, or not at all."""
    if cell["cell_type"] != "raw":
        return str(cell["cell_type"])
    metadata = cell.get("metadata", {})
    form = (metadata.get("raw_mimetype") or metadata.get("format") or "").lower()
    return "raw" if form in SHOWN_RAW else "markdown" if form in AS_MARKDOWN else ""


@dataclass(frozen=True)
class Cell:
    is_code: bool = False
    tags: tuple[str, ...] = ()
    attachments: Mapping[str, str] = field(default_factory=dict)  # each as an address that holds it
    is_raw: bool = False

    @classmethod
    def from_json(cls, cell: Mapping[str, Any]) -> Self:
        attachments = {
            name: _data_address(kind, "".join(content))
            for name, forms in (cell.get("attachments") or {}).items()
            for kind, content in forms.items()
        }
        kind, tags = kind_of(cell), tuple(cell.get("metadata", {}).get("tags", []))
        return cls(kind == "code", tags, attachments, kind == "raw")

    def has(self, tag: str) -> bool:
        return bare(tag) in map(bare, self.tags)


def _data_address(kind: str, content: str) -> str:
    is_text = content.lstrip().startswith("<")  # an SVG may be stored as it is
    encoded = b64encode(content.encode() if is_text else b64decode(content)).decode()
    return f"data:{quote(kind, safe='/+')};base64,{encoded}"


@dataclass(frozen=True)
class Removal:
    tags: Mapping[str, tuple[str, ...]] = field(default_factory=lambda: USUAL_TAGS)
    shows_code: bool = True
    not_run: tuple[str, ...] = ()  # patterns of notebooks

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        """The usual tags, with those in mkdocs-jupyter's options."""
        own = options.get("remove_tag_config") or {}
        tags = {}
        for key, usual in USUAL_TAGS.items():
            more = own.get(key) or ()
            tags[key] = (*usual, *([more] if isinstance(more, str) else more))
        shows_code = options.get("show_input", True) and not options.get("no_input")
        return cls(tags, shows_code, tuple(options.get("execute_ignore") or ()))

    def skips(self, page: Path) -> bool:
        return page.suffix == ".ipynb" and any(map(page.match, self.not_run))

    def has(self, item: Mapping[str, Any], key: str) -> bool:
        return any(self.means(tag, key) for tag in item.get("metadata", {}).get("tags", []))

    def means(self, tag: str, key: str) -> bool:
        return bare(tag) in map(bare, self.tags[key])

    def meant_by(self, tag: str) -> str | None:
        """The usual tag of which this one, which removes nothing, looks like a misspelling."""
        usual = {bare(name): name for names in USUAL_TAGS.values() for name in reversed(names)}
        usual[bare("remove-stderr")] = "remove-stderr"
        if bare(tag) in usual or any(self.means(tag, key) for key in self.tags):
            return None
        return next((usual[name] for name in get_close_matches(bare(tag), usual, 1, 0.8)), None)

    def hides_code(self, cell: Mapping[str, Any]) -> bool:
        """By `show_input` or `no_input`, which an editable cell cannot follow."""
        is_editable = "editable" in cell.get("metadata", {}).get("tags", [])
        return not self.shows_code and cell["cell_type"] == "code" and not is_editable

    def removed(self, cell: Mapping[str, Any]) -> set[Part]:
        keys: dict[Part, str] = {"input": "remove_input_tags", "output": "remove_all_outputs_tags"}
        return {
            part for part, key in keys.items() if self.has(cell, key) or self.has(cell, "remove_cell_tags")
        } | ({"input"} if self.hides_code(cell) else set())


def for_download(
    content: bytes, removal: Removal, checked: Mapping[int, Mapping[str, Any]], *, with_outputs: bool
) -> str:
    """A notebook without what is tagged for removal, or the metadata that tools leave in it.

    `checked` replaces parts of cells, by their numbers. `with_outputs` keeps the outputs that were saved.

    Raises ValueError if it is no notebook.
    """
    try:
        notebook = json.loads(content)
        cells = []
        for number, cell in enumerate(notebook["cells"], 1):
            removed = removal.removed(cell)
            kept = {key: cell[key] for key in ("cell_type", "id", "source", "attachments") if key in cell}
            kept["metadata"] = _only(cell.get("metadata", {}), "tags", "slideshow", "jupyter", "raw_mimetype")
            if cell["cell_type"] == "code":
                saved = cell.get("outputs", []) if with_outputs and "output" not in removed else []
                kept["outputs"] = [o for o in saved if not removal.has(o, "remove_single_output_tags")]
                kept["execution_count"] = cell.get("execution_count") if with_outputs else None
            if "outputs" not in checked.get(number, ()) or "output" not in removed:
                kept |= checked.get(number, {})
            if "input" not in removed:
                cells.append(kept)
            elif kept.get("outputs"):
                cells.append({**kept, "source": ""})
        metadata = {
            key: _only(value, "name", "language", "display_name")
            for key, value in _only(notebook.get("metadata", {}), "kernelspec", "language_info").items()
        }
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(error) from error
    clean = {"cells": cells, "metadata": metadata, **_only(notebook, "nbformat", "nbformat_minor")}
    return json.dumps(clean, indent=1, ensure_ascii=False) + "\n"


def _only(table: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: table[key] for key in keys if key in table}
