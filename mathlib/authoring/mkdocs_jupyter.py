"""Hold mkdocs-jupyter, and notebooks that are only downloads, to what a reader is meant to see."""

import re
from collections.abc import Callable
from dataclasses import replace
from html import escape, unescape
from pathlib import Path
from posixpath import dirname, join, normpath
from tempfile import TemporaryDirectory
from typing import Any, cast
from urllib.parse import unquote, urlsplit

from markdown import Markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink
from mkdocs.utils.meta import get_data

from mathlib.authoring import local_paths
from mathlib.authoring.notebooks import Removal, for_download
from mathlib.authoring.render.added import only_adds, plain_converter
from mathlib.authoring.render.download import checked_cells
from mathlib.authoring.render.page import Rendered
from mathlib.authoring.render.site import Checked
from mathlib.authoring.render.typesetter import Typesetter
from mathlib.authoring.report import Fault, Place
from mathlib.authoring.settings import Settings
from mathlib.authoring.source.cell_markdown import with_extensions, with_open_boxes

NAME = "mkdocs-jupyter"
CODE_OR_ADDRESS = re.compile(
    r"""(?P<ticks>`+|~~~+).*?(?P=ticks) | <!--.*?-->
      | (?P<start><(?P<name>a|img|video|audio|source|iframe)\s(?:[^>]*?\s)?(?:href|src)\s*=\s*)
        (?P<address>"[^"]*"|'[^']*'|[^\s>]+)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
# In a notebook's JSON, or in a script's comment.
TAGS = re.compile(rf'\btags"?\s*[:=]\s*\[((?:\s*{QUOTED.pattern}\s*,?)+)\]')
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
    chosen: dict[str, list[str]] = {}
    jupyter.config["remove_tag_config"] = chosen
    if not removal or "file" not in vars(file):
        return
    text = file.content_string
    written = dict.fromkeys(tag for tags in TAGS.finditer(text) for tag in QUOTED.findall(tags[1]))
    chosen |= {key: used for key in removal.tags if (used := [t for t in written if removal.means(t, key)])}
    if not (mixed := next((used for used in chosen.values() if len(used) > 1), None)):
        return
    # It removes only the first tag of each kind, so it reads a copy in which that one joins the others.
    vars(file)["folder_of_copy"] = folder = TemporaryDirectory(prefix="mathlib-")
    copy = Path(folder.name, *Path(file.abs_src_path or "").parts[1:])  # for its patterns to match
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_text(_with_first_tags(text, list(chosen.values())), encoding="utf-8")
    file.abs_src_path = str(copy)
    would_run = jupyter.config["execute"] and not removal.skips(copy)  # away from its data
    if would_run or not cast(Any, jupyter).should_include(file):
        raise PluginError(
            f"{file.src_uri} has cells tagged {' and '.join(mixed)}, and {NAME} would remove only "
            "those with the first tag; give them all the same one"
        )


def _with_first_tags(text: str, kinds: list[list[str]]) -> str:
    """Every cell with a tag of one of these kinds also has the first of that kind."""

    def completed(tags: re.Match[str]) -> str:
        own = QUOTED.findall(tags[1])
        more = dict.fromkeys(kind[0] for kind in kinds if kind[0] not in own and set(kind) & set(own))
        return tags[0][:-1] + "".join(f', "{tag}"' for tag in more) + "]"

    return TAGS.sub(completed, text)


def converter(config: MkDocsConfig) -> Markdown:
    """What lays out a checked notebook, without the extensions that may bring text of their own."""
    return plain_converter(*with_extensions(config.markdown_extensions, config.mdx_configs))


def is_notebook(page: Page) -> bool:
    return hasattr(page, "nb_url")


def take_over(page: Page, result: Checked, config: MkDocsConfig) -> None:
    """Render a checked notebook as the Markdown that it has become. mkdocs-jupyter would run it again."""
    options = config.plugins[NAME].config
    meta = result.page.document.meta if result.page else {}
    page.meta = {**page.meta, **meta}

    def within_depth(items: list[AnchorLink]) -> list[AnchorLink]:
        for item in items:
            item.children = within_depth(item.children)
        return [item for item in items if item.level <= options["toc_depth"]]

    def render(config: MkDocsConfig, files: Files) -> None:
        page.content = ""  # or MkDocs would look for a heading
        named = page.title  # by the navigation, the front matter or the file
        own = config.markdown_extensions, config.mdx_configs
        config.markdown_extensions, config.mdx_configs = with_extensions(*own)
        try:
            Page.render(page, config, files)
        finally:
            config.markdown_extensions, config.mdx_configs = own
        heading = next((item.title for item in page.toc if item.level == 1), None)
        is_named = options["ignore_h1_titles"] or "title" in meta or not heading
        vars(page)["title"] = named if is_named else heading
        page.toc.items = within_depth(page.toc.items)

    vars(page)["render"] = render


def lost_edits(page: Page, edited: str, path: Path) -> list[Fault]:
    """A notebook is read from its file, so what a hook takes out of its text would still be published."""
    before, after = (re.findall(r"\w+", text) for text in (get_data(page.file.content_string)[0], edited))
    message = (
        "a plugin or hook takes text out of this notebook, which would be published all the same; "
        "tag those cells remove-cell, and let the hook pass over notebooks"
    )
    return [] if only_adds(before, after) else [Fault(Place(path), message)]


def relocated(
    rendered: Rendered, file: File, files: Files, slot: Callable[..., str]
) -> tuple[str, list[Fault]]:
    """A notebook's Markdown, with the addresses in its tags and its outputs as the site needs them."""
    missing: list[str] = []
    markdown = _with_addresses(with_open_boxes(rendered.markdown), file, files, missing.append)
    for key, piece in rendered.pieces.items():
        if (moved := _with_addresses(piece, file, files, missing.append)) != piece:
            searched = rendered.texts.get(key, "")  # which is part of a slot's name
            markdown = markdown.replace(slot(piece, later=searched), slot(moved, later=searched))
    place = Place(rendered.report.path)
    return markdown, [
        Fault(place, f"this notebook shows {name}, which is not in the site") for name in missing
    ]


def _with_addresses(text: str, file: File, files: Files, missing: Callable[[str], object]) -> str:
    """In Jupyter, a tag's address starts from the notebook's folder, and on the site from the page's own.

    One that is already right for the site stays. `missing` is told of a picture that is right for neither.
    """

    def moved(tag: re.Match[str]) -> str:
        address = urlsplit(unescape(tag["address"] or "").strip("\"'"))
        if address.scheme or address.netloc or address.path[:1] in ("", "/"):
            return tag[0]
        name = unquote(address.path)
        if target := files.get_file_from_path(normpath(join(dirname(file.src_uri), name))):
            return f'{tag["start"]}"{escape(address._replace(path=target.url_relative_to(file)).geturl())}"'
        built = normpath(join(dirname(file.dest_uri), name))
        if tag["name"].lower() != "a" and not any(other.dest_uri == built for other in files):
            missing(name)
        return tag[0]

    return CODE_OR_ADDRESS.sub(moved, text)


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


def download(
    file: File, settings: Settings, result: Checked | None, typesetter: Typesetter, *, with_outputs: bool
) -> str:
    """A notebook, or a script with cells, as a reader may have it."""
    hide = (local_paths.in_output if with_outputs else local_paths.in_text)(settings.root)
    # `show_input` speaks of pages, and not of a notebook that is only there to be downloaded.
    removal = settings.removal if file.is_documentation_page() else replace(settings.removal, shows_code=True)
    if file.src_uri.endswith(".py"):
        return hide(_script(file.content_string, removal))
    cells = checked_cells(result.page, result.report, typesetter) if result and result.page else {}
    for cell in cells.values():
        if "outputs" in cell:
            cell["outputs"] = local_paths.everywhere(cell["outputs"], local_paths.in_output(settings.root))
    try:
        return hide(for_download(file.content_bytes, removal, cells, with_outputs=with_outputs))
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
