"""Tables, charts and text as plain data."""

import hashlib
import json
import math
import re
import sys
from typing import Any

from mathlib.authoring.report import Output
from mathlib.authoring.run.figures import figure_output, is_figure

MAX_PRINTED = 200_000  # characters for one block
MAX_SHOWN = 5_000_000  # characters for one table, chart or piece of HTML
MAX_CELLS = 50_000
UUID = "mathlibtable"


class Unshowable(BaseException):
    """Not an Exception, so that a loop with `except Exception` cannot print on."""


def own_output(value: Any, *, is_notebook: bool) -> Output | None:
    """For the values that a page shows in its own way, and not as Jupyter would."""
    pandas, altair = sys.modules.get("pandas"), sys.modules.get("altair")
    styles = sys.modules.get("pandas.io.formats.style")
    if pandas and isinstance(value, pandas.Series):
        return Output("table", table(value.to_frame("" if value.name is None else value.name)))
    if pandas and isinstance(value, pandas.DataFrame):
        index = value.index
        only_counts = isinstance(index, pandas.RangeIndex) and (index.start, index.step) == (0, 1)
        return Output("table", table(value, has_labels=is_notebook or any(index.names) or not only_counts))
    if styles and isinstance(value, styles.Styler):
        return _styled(value)
    if altair and isinstance(value, altair.TopLevelMixin):
        with altair.theme.enable("none"):  # the site has its own
            return Output("chart", json.loads(value.to_json(indent=None, sort_keys=False)))
    return figure_output(value) if is_figure(value) else None


def text_output(text: str) -> Output:
    if re.search(r" at 0x[\dA-Fa-f]+>", text):
        raise Unshowable(
            f"{text[:80]} would show only its address; end the line with ; or show text, a table or a chart"
        )
    return Output("text", f"{text}\n")


def _styled(styler: Any) -> Output:
    """A Styler writes its data into HTML as it is, so a cell such as <unk> would vanish, or run."""
    html, frame = styler.to_html(table_uuid=UUID, table_attributes='class="ml-styled__table"'), styler.data
    labels = [*frame.index.to_flat_index(), *frame.columns.to_flat_index(), *frame.index.names]
    for value in [*labels, *frame.columns.names, *frame.to_numpy().flat]:
        for text in map(str, value if isinstance(value, tuple) else [value]):
            if re.search(r"<[A-Za-z/!?]|&#?\w+;", text) and re.search(f">{re.escape(text)}</t[dh]>", html):
                raise Unshowable(
                    f"a Styler would take {text[:40]!r} for HTML; pass escape='html' to format or "
                    "format_index, or, if it is HTML, show IPython's HTML(styler.to_html())"
                )
    html = html.replace(UUID, hashlib.sha256(html.encode()).hexdigest()[:8])  # the same in every build
    return Output("html", f'<div class="ml-styled" tabindex="0" role="group" aria-label="Table">{html}</div>')


def table(frame: Any, *, has_labels: bool = True) -> dict[str, Any]:
    """`attrs` may give a `label` for screen readers, and a `filter` of a name and the rows to keep."""
    if frame.size > MAX_CELLS:
        raise Unshowable(f"this table is over the limit of {MAX_CELLS:,} cells; show a part of it")
    index = frame.index
    labels = [index.get_level_values(level) for level in range(index.nlevels * has_labels)]
    columns = [*labels, *(frame.iloc[:, position] for position in range(frame.shape[1]))]
    names = [column.name for column in labels] + list(frame.columns)
    name, keep = frame.attrs.get("filter", ("", ()))
    return {
        "head": [
            " ".join(map(str, n)).strip() if isinstance(n, tuple) else "" if n is None else str(n)
            for n in names
        ],
        "columns": [cells(column) for column in columns],
        "labels": len(labels),
        "label": str(frame.attrs.get("label", "")),
        "filter": str(name),
        "keep": [bool(kept) for kept in keep],
    }


def cells(column: Any) -> list[str]:
    """Floats get as many places as the column needs, up to six, and never a negative zero."""
    values = [None if missing else value for value, missing in zip(column, column.isna(), strict=True)]
    finite = [value for value in values if isinstance(value, float) and math.isfinite(value)]
    places = next((n for n in range(6) if all(round(value, n) == value for value in finite)), 6)
    is_extreme = any(value and not 1e-5 <= abs(value) < 1e12 for value in finite)
    style = "z.4g" if is_extreme else f"z.{places}f"
    return ["–" if v is None else format(v, style) if isinstance(v, float) else str(v) for v in values]
