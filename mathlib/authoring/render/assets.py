"""The scripts, styles, fonts and Python runtime that a site serves, and the tags that load them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path

from mathlib.authoring import toolchain
from mathlib.authoring.render.runtime_files import runtime_files

FOLDER = "assets/mathlib/"
PRELOADED_FONTS = ("KaTeX_Main-Regular", "KaTeX_Math-Italic")


@dataclass(frozen=True)
class Assets:
    files: dict[str, Path | bytes]  # by their paths in the site
    runtime: dict[str, int]  # the size of each file that Python starts from, by its path below FOLDER
    early_script: str  # must run before the theme's own script

    def head(self, root: str, *, formulas: bool, material: bool = True) -> str:
        """Tags for a page's head. `root` is the relative URL of the site's root, ending in a slash."""

        def url(stem: str) -> str:
            return escape(root + next(path for path in self.files if path.startswith(f"{FOLDER}{stem}-")))

        fonts = [
            f'<link rel="preload" href="{url(f"fonts/{font}")}" as="font" type="font/woff2" crossorigin>'
            for font in PRELOADED_FONTS
            if formulas
        ]
        runtime = escape(json.dumps(self.runtime, separators=(",", ":")))
        return "\n".join(
            [
                *fonts,
                *[f"<script>{self.early_script}</script>"] * material,
                f'<link rel="stylesheet" href="{url("style" if material else "other")}">',
                f'<script type="module" src="{url("main")}" data-ml-runtime="{runtime}"></script>',
            ]
        )


def site_assets(modules: Mapping[str, Path | bytes], *, python: bool) -> Assets:
    """All that the site serves; with `python`, the runtime too, with `mathlib` and the author's `modules`."""
    bundle = toolchain.bundle()
    files: dict[str, Path | bytes] = {
        file.relative_to(bundle).as_posix(): file
        for file in sorted(bundle.rglob("*"))
        if file.is_file() and file.parent != bundle / "inline"
    }
    runtime = {f"python/{name}": file for name, file in runtime_files(modules).items()} if python else {}
    return Assets(
        files={FOLDER + path: file for path, file in {**files, **runtime}.items()},
        runtime={
            path: len(file) if isinstance(file, bytes) else file.stat().st_size
            for path, file in runtime.items()
        },
        early_script=(bundle / "inline" / "lazy-search.js").read_text(encoding="utf-8").strip(),
    )
