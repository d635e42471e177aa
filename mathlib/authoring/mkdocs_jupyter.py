"""Hold mkdocs-jupyter, and notebooks that are only downloads, to what a reader is meant to see."""

import re
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink

from mathlib.authoring import local_paths
from mathlib.authoring.notebooks import Removal, for_download
from mathlib.authoring.settings import Settings

NAME = "mkdocs-jupyter"
JUPYTEXT = re.compile(r"(?m)^# *(?:%%|jupyter:)")


def release_modules(files: Files, config: MkDocsConfig) -> None:
    """By default it makes a page of every Python file. One stays a page if it has cells, or is in `nav`."""
    for file in list(files):
        plain = vars(file).get("file")
        is_taken = isinstance(plain, File) and file.src_uri.endswith(".py")
        if (
            is_taken
            and not _names(config.nav, file.src_uri)
            and not JUPYTEXT.search(file.content_bytes.decode(errors="replace"))
        ):
            files.remove(file)
            files.append(vars(file)["file"])


def _names(nav: Any, uri: str) -> bool:
    items = nav.values() if isinstance(nav, dict) else nav if isinstance(nav, list) else ()
    return nav == uri or any(_names(item, uri) for item in items)


def set_removal(config: MkDocsConfig, file: File, removal: Removal | None) -> None:
    """For the next page. It removes cells before it runs them, so a checked notebook gives it no tags."""
    if not (jupyter := config.plugins.get(NAME)):
        return
    jupyter.config["remove_tag_config"] = chosen = {}
    for key, tags in removal.tags.items() if removal and "file" in vars(file) else ():
        used = [tag for tag in dict.fromkeys(tags) if f'"{tag}"' in file.content_string]
        if len(used) > 1:
            raise PluginError(
                f"{file.src_uri} has cells tagged {' and '.join(used)}, and {NAME} would remove only "
                "those with the first tag; give them all the same one"
            )
        if used:
            chosen[key] = used


def is_notebook(page: Page) -> bool:
    return hasattr(page, "nb_url")


def drop_removed_headings(page: Page, html: str) -> None:
    """It takes the table of contents from every cell, removed or not."""
    shown = {re.sub(r"\W", "", anchor).lower() for anchor in re.findall(r'<h\d[^>]* id="([^"]*)"', html)}

    def kept(items: list[AnchorLink]) -> list[AnchorLink]:
        found = []
        for item in items:
            item.children = kept(item.children)
            found += [item] if re.sub(r"\W", "", item.id).lower() in shown else item.children
        return found

    page.toc.items = kept(page.toc.items)


def download_of(page: Page, config: MkDocsConfig) -> Path | None:
    """Where it copies this page's source, if it does."""
    jupyter = config.plugins.get(NAME)
    if jupyter and is_notebook(page) and jupyter.config["include_source"]:
        return Path(page.file.abs_dest_path).with_name(Path(page.file.src_uri).name)
    return None


def download(file: File, settings: Settings, *, with_outputs: bool) -> str:
    """A notebook, or a script with cells, as a reader may have it."""
    hide = (local_paths.in_output if with_outputs else local_paths.in_text)(settings.root)
    if file.src_uri.endswith(".py"):
        return hide(_script(file.content_string, settings.removal))
    try:
        return hide(for_download(file.content_bytes, settings.removal, with_outputs=with_outputs))
    except ValueError as error:
        raise PluginError(f"{file.src_uri} is not a readable notebook; save it again in Jupyter") from error


def _script(text: str, removal: Removal) -> str:
    import jupytext  # type: ignore[import-untyped]  # slow to import, and few sites need it

    script = jupytext.reads(text, "py")
    kept = [cell for cell in script.cells if "input" not in removal.removed(cell)]
    if len(kept) == len(script.cells):
        return text
    script.cells = kept
    return str(jupytext.writes(script, "py"))
