"""Which equation each label names. A label is one site's, whichever of its pages are being checked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from mathlib.authoring.report import Fault, PageError, Place
from mathlib.authoring.settings import Settings, find_pages
from mathlib.authoring.site_config import SiteConfig, site_of
from mathlib.authoring.source.document import Document, read_document
from mathlib.authoring.source.links import title
from mathlib.authoring.source.page import Page, scan


@dataclass(frozen=True)
class Target:
    label: str
    number: str
    page: Path
    title: str  # of the page
    place: Place  # of the label, which may be in a snippet


def targets_on(page: Page) -> Iterator[Target]:
    name = title(page) if page.equations else ""
    for equation in (equation for equations in page.equations.values() for equation in equations):
        for label in equation.labels:
            place = page.document.place(label.start)
            yield Target(label.name, equation.number, page.document.path, name, place)


def uses_on(page: Page) -> Iterator[tuple[int, str]]:
    """Each reference's offset and label."""
    yield from ((mark.start, mark.argument) for mark in page.marks if mark.name in ("eqref", "ref"))
    yield from ((each.start, each.label) for formula in page.formulas for each in formula.references)


@dataclass
class Labels:
    """Pages are read and not run, and are scanned again only when they have changed."""

    earlier: dict[Path, tuple[Document, Settings, list[Target]]] = field(default_factory=dict)

    def resolve(
        self, pages: list[Page], beside: list[Page], site: SiteConfig | None
    ) -> dict[Path, tuple[dict[str, Target], list[Fault]]]:
        """For each page with labels or references: where the references lead, and its faults.

        `beside` are other pages that have been read already. A plugin may have made them.
        """
        resolved = {}
        read = {page.document.path: page for page in [*beside, *pages]}
        indexes: dict[Path, dict[str, list[Target]]] = {}
        for page in pages:
            own, uses, path = list(targets_on(page)), list(uses_on(page)), page.document.path
            if not own and not uses:
                continue
            folder = _folder_of(page, site)
            if folder not in indexes:
                indexes[folder] = self._index(folder, read, page.settings, site)
            index = indexes[folder]
            faults = [*_repeated(own, index), *_unknown(page, uses, index)]
            resolved[path] = {label: index[label][0] for _, label in uses if label in index}, faults
        return resolved

    def _index(
        self, folder: Path, read: dict[Path, Page], settings: Settings, site: SiteConfig | None
    ) -> dict[str, list[Target]]:
        found = [t for path, page in read.items() if path.is_relative_to(folder) for t in targets_on(page)]
        with suppress(FileNotFoundError):
            for path in find_pages([folder], site):
                if path not in read and not settings.excludes(path):
                    with suppress(PageError):  # that page's own check reports it
                        found += self._targets(read_document(path, settings), settings)
        return _indexed(found)

    def _targets(self, document: Document, settings: Settings) -> list[Target]:
        if not any(r"\label" in text for text in (document.text, *settings.macros.values())):
            return []
        old = self.earlier.get(document.path)
        if not old or old[:2] != (document, settings):
            old = self.earlier[document.path] = document, settings, list(targets_on(scan(document, settings)))
        return old[2]


def _folder_of(page: Page, site: SiteConfig | None) -> Path:
    """That whose pages share their labels with this one. A page outside any site stands alone."""
    path = page.document.path
    site = site or site_of(path)
    docs = site.docs if site else page.settings.root / "docs"
    return docs if path.is_relative_to(docs) else path


def _indexed(targets: Iterable[Target]) -> dict[str, list[Target]]:
    index = defaultdict(list)
    for target in sorted(targets, key=lambda target: (target.page, target.place)):
        index[target.label].append(target)
    return dict(index)


def _repeated(own: list[Target], index: dict[str, list[Target]]) -> Iterator[Fault]:
    """Within a page the later label has the fault. Across pages both have, so that either check finds it."""
    seen: dict[str, Target] = {}
    for target in own:
        elsewhere = (other for other in index[target.label] if other.page != target.page)
        if other := seen.get(target.label) or next(elsewhere, None):
            where = other.place if other.place.path == other.page else Place(other.page).file
            yield Fault(target.place, f"the label {target.label} is also at {where}; rename one of them")
        seen.setdefault(target.label, target)


def _unknown(page: Page, uses: list[tuple[int, str]], index: dict[str, list[Target]]) -> Iterator[Fault]:
    for offset, label in uses:
        if label not in index:
            close = get_close_matches(label, index, 1, 0.7)
            cure = f"write {close[0]}, or add" if close else "add"
            yield page.document.fault(
                offset,
                rf"no display has the label {label}; {cure} \label{{{label}}} to the one that is meant",
            )
