"""Fences that another generator runs or reads, and that the checker does not."""

import re

UNREAD = ("eval-rst", "include")
FOREIGN = (
    *"code-cell r julia ojs bash sh sql jupyter-execute testcode plot pyodide pyodide-python webr".split(),
    *UNREAD,
)


def why_not_run(info: str, *, is_quarto: bool) -> str | None:
    """The fault of a fence that opens with these words, if it has one. Quarto runs any name in braces."""
    found = re.match(r"\{([A-Za-z][\w-]*)[ ,}]", info)
    if not found or not (is_quarto or found[1] in FOREIGN):
        return None
    if found[1] in UNREAD:
        return f"the text of this {found[1]} directive would not be checked; write it on the page as Markdown"
    return (
        f"this {{{found[1]}}} fence looks executable, but only Python that is written in a cell is run; "
        "write it so, or show it in a fence without braces"
    )
