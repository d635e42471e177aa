"""What `mkdocs.yml` says about a site's pages, so that the command and pytest find those that it builds.

Loading the configuration as MkDocs does would import every plugin and run every hook. Its parts are
imported only where they are used, as the processes that run pages load this module too.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import yaml
from pathspec import GitIgnoreSpec

from mathlib.authoring.notebooks import Removal
from mathlib.authoring.report import PageError, Place

CONFIG_FILES = ("mkdocs.yml", "mkdocs.yaml")
SNIPPETS = "pymdownx.snippets"
META_FILE = ".meta.yml"


@dataclass(frozen=True)
class SiteConfig:
    folder: Path  # of the configuration file
    docs: Path
    removal: Removal = field(default_factory=Removal)
    patterns: Mapping[str, GitIgnoreSpec] = field(default_factory=dict)  # exclude_docs and draft_docs
    snippets: dict[str, Any] = field(default_factory=dict)  # empty if the site does not list the extension
    meta_file: str = META_FILE  # in which Material's meta plugin finds the front matter for a folder

    def pages(self) -> Iterator[Path]:
        """The pages and notebooks of the docs folder that a build publishes."""
        from mkdocs.structure.files import File, set_exclusions

        published = {}
        for path in walk(self.docs):
            file = File(os.path.relpath(path, self.docs), str(self.docs), "", use_directory_urls=True)
            if file.is_documentation_page() or path.suffix == ".ipynb":
                set_exclusions([file], self.patterns)  # type: ignore[arg-type]
                if file.inclusion.is_included():  # type: ignore[no-untyped-call]
                    published[path.parent, file.dest_uri] = path  # index.md takes the place of README.md
        yield from published.values()

    def withholds(self, file: Path) -> bool:
        """Whether `exclude_docs` names this file, by its own path or by the one that a link leads to."""
        patterns = self.patterns.get("exclude_docs")
        return patterns is not None and any(
            path.is_relative_to(docs) and patterns.match_file(path.relative_to(docs))
            for path, docs in ((absolute(file), self.docs), (file.resolve(), self.docs.resolve()))
        )


def absolute(path: Path) -> Path:
    """The full path with its links kept, so that a page stays in the project that holds the link."""
    parts = path.absolute().parts
    climbed = max((index + 1 for index, part in enumerate(parts) if part == ".."), default=1)
    return Path(*parts[:climbed]).resolve().joinpath(*parts[climbed:])


def is_loop(folder: Path, top: Path) -> bool:
    """Whether a folder below `top` is a link back to one that holds it."""
    above = (parent for parent in folder.parents if parent.is_relative_to(top))
    return folder.is_symlink() and any(parent.resolve().is_relative_to(folder.resolve()) for parent in above)


def walk(top: Path, *, hidden: bool = True, loops: list[Path] | None = None) -> Iterator[Path]:
    """The files below a folder, in order, through links but never round a loop, which goes in `loops`."""
    for parent, folders, files in os.walk(top, followlinks=True):
        for names in (folders, files):
            names[:] = sorted(name for name in names if hidden or name[0] != ".")
        for name in [name for name in folders if is_loop(Path(parent, name), top)]:
            folders.remove(name)
            if loops is not None:
                loops.append(Path(parent, name))
        yield from (Path(parent, name) for name in files)


def sites_around(path: Path) -> Iterator[SiteConfig]:
    """The sites that are configured at or above a path, and then at or above the working folder."""
    here = Path.cwd()
    yield from sites_in(dict.fromkeys([path, *path.parents, here, *here.parents]))


def sites_in(folders: Iterable[Path]) -> Iterator[SiteConfig]:
    for folder in folders:
        if file := next((folder / name for name in CONFIG_FILES if (folder / name).is_file()), None):
            yield read_site(file)


def site_of(path: Path) -> SiteConfig | None:
    """The site whose docs folder holds this path."""
    return next((site for site in sites_around(path) if path.is_relative_to(site.docs)), None)


def read_site(file: Path) -> SiteConfig:
    from mkdocs.exceptions import ConfigurationError

    try:
        return _parsed(absolute(file), file.read_bytes())
    except (ConfigurationError, OSError, ValueError, TypeError, AttributeError) as error:
        problem = " ".join(str(error).split())
        raise PageError(Place(absolute(file)), f"this file cannot be read: {problem}") from error


@lru_cache  # every page asks
def _parsed(file: Path, content: bytes) -> SiteConfig:
    from mkdocs.utils.yaml import get_yaml_loader, yaml_load

    places: Any = SimpleNamespace(config_file_path=str(file))  # all that a !relative tag asks for
    loader = get_yaml_loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader), places)
    loader.add_multi_constructor("", lambda *_: None)  # Python objects and the like select no page
    with file.open("rb") as stream:
        config = yaml_load(stream, loader)
    places.docs_dir = absolute(file.parent / (config.get("docs_dir") or "docs"))
    return SiteConfig(
        file.parent,
        places.docs_dir,
        Removal.from_options(_by_name(config.get("plugins")).get("mkdocs-jupyter", {})),
        {
            key: GitIgnoreSpec.from_lines(config[key].splitlines())
            for key in ("exclude_docs", "draft_docs")
            if config.get(key)
        },
        snippet_options(_by_name(config.get("markdown_extensions")).get(SNIPPETS), file.parent),
        meta_file(_by_name(config.get("plugins"))),
    )


def meta_file(plugins: Mapping[str, Mapping[str, Any]]) -> str:
    options = plugins.get("material/meta") or plugins.get("meta") or {}
    return str(options.get("meta_file", META_FILE))


def _by_name(listed: Any) -> dict[str, dict[str, Any]]:
    """The options of plugins or extensions, which are a mapping, or a list of names and mappings."""
    items = listed if isinstance(listed, list) else [listed or {}]
    named = (item if isinstance(item, dict) else {item: None} for item in items)
    return {name: options or {} for item in named for name, options in item.items()}


def snippet_options(options: Mapping[str, Any] | None, folder: Path) -> dict[str, Any]:
    """As plain data, with full paths in `base_path`. An empty one stands for each page's own folder."""
    from mkdocs.utils.yaml import RelativeDirPlaceholder

    if options is None:
        return {}
    bases = options.get("base_path", ".")
    return {
        **options,
        "base_path": [
            "" if isinstance(base, RelativeDirPlaceholder) else str(absolute(folder / base))
            for base in (bases if isinstance(bases, list) else [bases])
        ],
    }
