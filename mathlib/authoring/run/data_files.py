"""Which data files an editable example reads as it runs. Only its page sends them to the browser."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mathlib.authoring.report import Place
from mathlib.authoring.run.files import INSTALLED
from mathlib.authoring.run.state import State
from mathlib.authoring.runtime import PACKAGE
from mathlib.authoring.source.fences import Fence
from mathlib.authoring.widgets import EXAMPLE, Widget, declared


@contextmanager
def recording_data(state: State, fence: Fence) -> Iterator[None]:
    """A file may be private, so one of the author's is published only if the settings name it."""
    opened: dict[Path, bool] = {}  # whether the example made the file itself
    running = True

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if running and event == "open" and isinstance(arguments[0], str | bytes | os.PathLike):
            path = Path(os.path.abspath(os.fsdecode(arguments[0])))  # noqa: PTH100 - links stay as written
            opened.setdefault(path, bool(arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)))

    sys.addaudithook(hook)
    try:
        yield
    finally:
        running = False  # a hook cannot be removed
    settings = state.page.settings
    root, example = settings.root, declared(settings.widgets).get(EXAMPLE, Widget())
    allowed = {(root / path).resolve(): root / path for path in example.data}
    for file, is_made in opened.items():
        if is_made or file.suffix in (".py", ".pyc") or not file.is_file():
            continue
        is_authors = file.resolve().is_relative_to(root.resolve()) or file.is_relative_to(root)
        is_authors &= not str(file).startswith(INSTALLED)
        if file.resolve() in allowed:
            state.report.data.add(allowed[file.resolve()])
        elif is_authors:
            state.fault(
                fence.start,
                f"this editable example reads {Place(file).file}, which the reader's browser does not have; "
                f"to publish it, add it to data under [tool.mathlib.widgets.{EXAMPLE}]",
            )
        elif file.is_relative_to(PACKAGE) or file.parent == PACKAGE.parent / "data":  # a wheel's or a clone's
            state.report.data.add(file)
