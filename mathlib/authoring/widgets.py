"""The `widgets` setting: an author's own scripts and styles, and the Python and data that they use."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

BUILT_IN = frozenset(file.stem for file in (Path(__file__).parent / "assets/browser/widgets").glob("*.js"))
EXAMPLE = "example"
RULE = (
    "a table for each widget, named in small letters, digits and hyphens, with any of: script (a path), "
    "style (the path of a .css file), python (a list of modules' names) and data (a list of paths inside the "
    f"project). The plugin has {', '.join(sorted(BUILT_IN))} already, and {EXAMPLE} takes only data"
)


@dataclass(frozen=True)
class Widget:
    """Paths start from the project's root."""

    script: str = ""
    style: str = ""
    python: Sequence[str] = ()  # the modules that the script calls
    data: Sequence[str] = ()


def declared(setting: Mapping[str, Mapping[str, Any]]) -> dict[str, Widget]:
    return {name: Widget(**table) for name, table in setting.items()}


def is_setting(value: object) -> bool:
    return isinstance(value, dict) and all(
        re.fullmatch(r"[a-z][a-z\d-]*", name)
        and isinstance(table, dict)
        and (name not in BUILT_IN or (name == EXAMPLE and set(table) <= {"data"}))
        and all(_is_entry(*entry) for entry in table.items())
        for name, table in value.items()
    )


def _is_entry(key: str, value: object) -> bool:
    match key, value:
        case "script", str(path):
            return bool(path) and not path.endswith(".css")
        case "style", str(path):
            return path.endswith(".css")
        case "python", list(names):
            return all(isinstance(n, str) and all(map(str.isidentifier, n.split("."))) for n in names)
        case "data", list(paths):
            return all(isinstance(path, str) and _is_inside(path) for path in paths)
    return False


def _is_inside(path: str) -> bool:
    return (
        bool(PurePosixPath(path).parts)
        and not PureWindowsPath(path).anchor
        and ".." not in PureWindowsPath(path).parts
    )
