"""What a reader sees and nothing checks, as `mathlib check --unchecked` lists it."""

from collections.abc import Iterator

from mathlib.authoring.chart_text import typed_into_charts
from mathlib.authoring.render.site import Checked
from mathlib.authoring.report import Place

UNCHECKED = {"formula": "expression", "number": "number word"}


def listing(result: Checked) -> Iterator[str]:
    """Lines of the form `path:line: kind: text`, in reading order."""
    if result.excluded:
        yield f"{Place(result.report.path)}: page: not checked, as {result.excluded}"
    elif page := result.page:
        found = [(offset, "chart text", text) for offset, text in typed_into_charts(page, result.report)]
        for offset, check in result.report.checks.items():
            if check.status != "checked":
                kind = UNCHECKED[check.kind] if check.status == "unchecked" else check.status
                found.append((offset, kind, check.text))
        for offset, kind, text in sorted(found):
            yield f"{page.document.place(offset)}: {kind}: {' '.join(text.split())}"
