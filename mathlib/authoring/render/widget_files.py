"""Bundle the scripts and styles of an author's widgets, and find the Python that they call."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mathlib.authoring import toolchain
from mathlib.authoring.run.files import fingerprint
from mathlib.authoring.runtime import imported_modules, library_files
from mathlib.authoring.widgets import Widget


class WidgetError(toolchain.ToolchainError):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"pyproject.toml: [tool.mathlib.widgets.{name}]: {problem}")


@dataclass(frozen=True)
class Bundle:
    files: dict[str, bytes] = field(default_factory=dict)
    loads: dict[str, list[str]] = field(default_factory=dict)  # by widget, the files that a page names
    inputs: dict[Path, str] = field(default_factory=dict)  # a fingerprint of each file that went in
    request: str = ""


def bundle(
    root: Path, widgets: Mapping[str, Widget], *, material: bool, last: Bundle | None = None
) -> Bundle:
    """`last` is given back if nothing has changed since, which spares `mkdocs serve` a start of Node."""
    sources: dict[str, list[str]] = {}
    for name, widget in widgets.items():
        for path in filter(None, [widget.script, widget.style, *widget.data]):
            if not (root / path).is_file():
                raise WidgetError(name, f"there is no file {path}; paths start from this file's folder")
        sources[name] = [str((root / path).resolve()) for path in (widget.script, widget.style) if path]
    every = sorted({path for paths in sources.values() for path in paths})
    if not every:
        return Bundle()
    job = {"root": str(root.resolve()), "sources": every, "bundle": str(toolchain.bundle())}
    request = json.dumps({**job, "material": material, "widgets": sources})
    if last and last.request == request and all(fingerprint(f) == was for f, was in last.inputs.items()):
        return last
    command = [toolchain.node(), "node/widgets.js", request]
    made = json.loads(toolchain.run(command, toolchain.workspace(), doing="Bundling the widgets"))
    for name, widget in widgets.items():
        if widget.script and "mount" not in made["entries"][sources[name][0]]["exports"]:
            raise WidgetError(name, f"{widget.script} must export a function named mount")
    return Bundle(
        files={name: text.encode() for name, text in made["files"].items()},
        loads={
            name: [f for p in paths for f in made["entries"][p]["files"]] for name, paths in sources.items()
        },
        inputs={Path(file): fingerprint(Path(file)) for file in made["inputs"]},
        request=request,
    )


def called_modules(root: Path, name: str, widget: Widget) -> dict[str, Path]:
    """The modules that a widget calls and all that they import, by their names in the browser."""
    found: dict[str, Path] = {}
    for module in widget.python:
        try:
            found |= imported_modules(f"import {module}", [root], importer="its Python")
        except ValueError as error:
            raise WidgetError(name, str(error)) from error
        stem = module.replace(".", "/")
        if not {f"{stem}.py", f"{stem}/__init__.py"} & {*found, *library_files()}:
            raise WidgetError(name, f"{module} is no module of the project or of mathlib")
    return found
