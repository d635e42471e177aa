"""Keep the folders of the author's machine out of what is published."""

import json
import re
import site
import sys
import sysconfig
from collections.abc import Callable, Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

Hide = Callable[[str], str]


@cache
def in_text(root: Path) -> Hide:
    """For what the author wrote, where only the project's own folder is certainly local.

    A root such as /docs, as in a container, is too like an address.
    """
    return _hiding({root: "."} if len(root.parts) > 2 else {})


@cache
def in_output(root: Path) -> Hide:
    """For what code shows: a path starts from the project, from Python's libraries, or from ~."""
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    libraries += [*site.getsitepackages(), site.getusersitepackages(), str(Path(__file__).parents[2])]
    libraries += [prefix for prefix in (sys.prefix, sys.base_prefix) if not prefix.startswith("/usr")]
    folders = dict.fromkeys(map(Path, libraries), ".")
    return _hiding({**folders, root.parent: "..", Path("~").expanduser(): "~", root: "."})


def everywhere(data: Any, hide: Hide) -> Any:
    """Plain data, with `hide` applied to each string in it."""
    if isinstance(data, dict):
        return {everywhere(key, hide): everywhere(value, hide) for key, value in data.items()}
    if isinstance(data, list):
        return [everywhere(item, hide) for item in data]
    return hide(data) if isinstance(data, str) else data


def _hiding(folders: Mapping[Path, str]) -> Hide:
    short = {
        spelling: name
        for folder, name in folders.items()
        for path in (folder, folder.resolve())
        if len(path.parts) > 1 + (name == "..")  # /tmp and /home tell nothing
        for text in (str(path), path.as_posix())
        for spelling in (text, escape(text), quote(text), repr(text)[1:-1], json.dumps(text)[1:-1])
    }
    if not short:
        return lambda text: text
    spellings = "|".join(map(re.escape, sorted(short, key=len, reverse=True)))
    pattern = re.compile(rf"({spellings})(?:(/|\\\\?(?![\"'n]))|(?![\w-]|\.\w))")
    # A longer path or an address may hold the same letters. After an escape, a letter is no part of a path.
    is_inside = re.compile(r"""(?:(?<!\\)[\w.~]|(?:href|src)=["'])\Z""")

    def replace(match: re.Match[str]) -> str:
        if is_inside.search(match.string[max(match.start() - 6, 0) : match.start()]):
            return match[0]
        name, separator = short[match[1]], match[2] or ""
        return "" if name == "." and separator else name + separator

    return lambda text: pattern.sub(replace, text)
