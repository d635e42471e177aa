"""What `mathlib init` writes: a small course that works. Its files lie beside this one."""

import json
import os
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

FILES = {
    "mkdocs.yml": "mkdocs.yml.in",
    "pyproject.toml": "pyproject.toml.in",
    "docs/index.md": "lesson.md.in",
    ".github/workflows/course.yml": "workflow.yml.in",
    ".gitignore": "gitignore.in",
}
OPTIONAL = ".gitignore"  # a new repository often has its own


def write_course(folder: Path) -> list[Path]:
    """Write all of the files or none, as a part of them beside someone's own would be no working course."""
    taken = [name for name in (*FILES, "mkdocs.yaml") if os.path.lexists(folder / name)]
    if clashes := [name for name in taken if name != OPTIONAL]:
        raise FileExistsError(
            f"{folder} has {', '.join(clashes)} already, so nothing was written; choose another folder"
        )
    title = json.dumps(folder.resolve().name or "Course", ensure_ascii=False)  # as YAML reads it, too
    written: list[Path] = []
    try:
        for name in (name for name in FILES if name not in taken):
            text = files(__name__).joinpath(FILES[name]).read_text(encoding="utf-8")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("x", encoding="utf-8") as file:
                written.append(folder / name)
                file.write(text.replace("@TITLE@", title))
    except BaseException:
        for path in written:
            with suppress(OSError):
                path.unlink()
        raise
    return written
