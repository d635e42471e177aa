"""What a reader sees and nothing checks, as `mathlib check --unchecked` lists it."""

from collections.abc import Iterator

from mathlib.authoring.render.site import Checked
from mathlib.authoring.report import Place

UNCHECKED = {"formula": "expression", "number": "number word"}


def listing(result: Checked) -> Iterator[str]:
    """Lines of the form `path:line: kind: text`, in reading order."""
    if result.excluded:
        yield f"{Place(result.report.path)}: page: not checked, as {result.excluded}"
    elif page := result.page:
        for offset, check in sorted(result.report.checks.items()):
            if check.status != "checked":
                kind = UNCHECKED[check.kind] if check.status == "unchecked" else check.status
                yield f"{page.document.place(offset)}: {kind}: {' '.join(check.text.split())}"
