"""Python code as the site's own `pymdownx.superfences` and `pymdownx.highlight` would show it."""

from collections.abc import Mapping
from functools import cache
from typing import Any, cast

from markdown import Markdown

from mathlib.authoring.source.fences import LOOKS

EXTENSIONS = ("pymdownx.highlight", "pymdownx.superfences")
FIRST_BLOCK = 1000  # lines are linked to by their block's number, and Markdown counts its own blocks from 0


class Highlighter:
    def __init__(self, options: Mapping[str, Mapping[str, Any]] | None = None) -> None:
        """`options` are those of all the site's extensions. A custom fence might run the code again."""
        self.options = {
            name: {
                key: value for key, value in (options or {}).get(name, {}).items() if key != "custom_fences"
            }
            for name in EXTENSIONS
        }
        self.markdown = Markdown(extensions=EXTENSIONS, extension_configs=self.options)
        self.fences = cast(Any, self.markdown.preprocessors["fenced_code_block"])
        self.fences.get_hl_settings()

    def html(self, code: str, language: str, options: Mapping[str, str], block: int = 0) -> str:
        """`options` are a fence's, and `block` tells it from the others on its page."""
        self.markdown.reset()
        self.fences.line_count = code.count("\n")
        self.fences.highlight_ext.pygments_code_block = FIRST_BLOCK + block - 1
        looks = {name: options[name] for name in LOOKS if name in options}
        id_value, classes = names(options)
        html = self.fences.highlight(
            src=code.removesuffix("\n"),
            language=language,
            options=looks,
            classes=classes,
            id_value=id_value,
            attrs={} if self.fences.use_pygments else looks,
        )
        return str(self.markdown.postprocessors["raw_html"].run(html))  # a title may be HTML


@cache
def plain() -> Highlighter:
    return Highlighter()


def names(options: Mapping[str, str]) -> tuple[str, list[str]]:
    """A fence's id and classes."""
    ids, classes = ([name[1:] for name in options if name[0] == sign] for sign in "#.")
    return "".join(ids[-1:]), classes
