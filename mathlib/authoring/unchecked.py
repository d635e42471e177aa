"""What a reader sees and nothing checks, as `mathlib check --unchecked` lists it."""

from collections.abc import Iterator

from mathlib.authoring.chart_text import typed_into_charts
from mathlib.authoring.render.site import Checked
from mathlib.authoring.report import WAIVED, Place

UNCHECKED = {"formula": "expression", "number": "number word"}


def listing(result: Checked) -> Iterator[str]:
    """Lines of the form `path:line: kind: text`, in reading order, and then the other claims."""
    if result.excluded:
        yield f"{Place(result.report.path)}: page: not checked, as {result.excluded}"
    elif page := result.page:
        found = [(offset, "chart text", text) for offset, text in typed_into_charts(page, result.report)]
        for offset, check in result.report.checks.items():
            if check.status != "checked":
                names = {"unchecked": UNCHECKED, "waived": WAIVED}.get(check.status)
                kind = names[check.kind] if names else check.status
                found.append((offset, kind, check.text))
        placed = [(page.document.place(offset), kind, text) for offset, kind, text in sorted(found)]
        placed += [(f.place, WAIVED["claim"], f.message.partition(";")[0]) for f in result.report.waived]
        for place, kind, text in placed:
            yield f"{place}: {kind}: {' '.join(text.split())}"
