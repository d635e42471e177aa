"""Collect each page as a test, when asked to: `pytest -p mathlib.authoring.pytest_plugin docs`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from mathlib.authoring.checker import Checker
from mathlib.authoring.report import PageError
from mathlib.authoring.settings import PAGE_SUFFIXES
from mathlib.authoring.site_config import absolute, is_loop, site_of
from mathlib.authoring.toolchain import CacheError

CHECKER = pytest.StashKey[Checker]()
PUBLISHED = pytest.StashKey[dict[Path, set[Path]]]()  # by docs folder: its pages, and the folders above them


def pytest_configure(config: pytest.Config) -> None:
    config.stash[CHECKER], config.stash[PUBLISHED] = Checker(), {}
    config.add_cleanup(config.stash[CHECKER].close)


def _is_published(path: Path, config: pytest.Config) -> bool | None:
    """Whether a site publishes this page, or one in this folder. None outside any site's docs folder."""
    try:
        site = site_of(path)
    except PageError:
        return None  # each page reports it
    if not site:
        return None
    known = config.stash[PUBLISHED]
    if site.docs not in known:
        known[site.docs] = {each for page in site.pages() for each in (page, *page.parents)}
    return path in known[site.docs]


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    if not collection_path.is_dir():
        return None
    if is_loop(collection_path, Path(collection_path.anchor)):
        return True
    # pytest passes over folders with names such as build and dist, which a site publishes like any other.
    is_passed_over = any(collection_path.match(pattern) for pattern in config.getini("norecursedirs"))
    is_ignored = collection_path in {absolute(Path(path)) for path in config.getoption("ignore") or ()}
    return False if is_passed_over and not is_ignored and _is_published(collection_path, config) else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "PageFile | None":
    if file_path.suffix.lower() not in PAGE_SUFFIXES:
        return None
    is_page = parent.session.isinitpath(file_path) or _is_published(file_path, parent.config)
    if is_page is None:
        is_page = not file_path.name.startswith(".")
    return PageFile.from_parent(parent, path=file_path) if is_page else None


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    if note := config.stash[CHECKER].note:
        terminalreporter.write_line(note)


@pytest.fixture(autouse=True)
def _plain_numbers_in_docstrings(request: pytest.FixtureRequest) -> Iterator[None]:
    """A NumPy scalar prints in a docstring's example as it does on a page."""
    with np.printoptions(**({"legacy": "1.25"} if isinstance(request.node, pytest.DoctestItem) else {})):  # type: ignore[arg-type]
        yield


class PageFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield PageItem.from_parent(self, name="page")


class PageItem(pytest.Item):
    def runtest(self) -> None:
        try:
            (result,) = self.config.stash[CHECKER].check([absolute(self.path)])
        except CacheError as error:
            pytest.exit(str(error), returncode=pytest.ExitCode.INTERRUPTED)
        if result.excluded:
            pytest.skip(result.excluded)
        if result.report.faults:
            pytest.fail("\n".join(map(str, result.report.faults)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
