"""One output for the page, from the forms in which Jupyter would be sent a value."""

import base64
import json
import re
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from mathlib.authoring.report import Output, Place
from mathlib.authoring.run import plotly
from mathlib.authoring.run.figures import picture
from mathlib.authoring.run.outputs import Unshowable, text_output
from mathlib.authoring.settings import Settings
from mathlib.authoring.source.audit import converter
from mathlib.authoring.source.document import Document, Line
from mathlib.authoring.source.page import scan

OWN = "application/x.mathlib"  # an Output that needs no conversion
PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
LIVE = ("application/vnd.jupyter.widget-view+json", "application/javascript")
FOREIGN_SCRIPT = re.compile(r"""(?i)<script\b[^>]*\ssrc\s*=\s*["']?(?:https?:)?//([^/"'\s>]+)""")
ONE_FORMULA = re.compile(r"\$(?:\\displaystyle)?([^$]+)\$")
DISPLAY = r"\displaystyle "


def as_output(data: Mapping[str, Any], metadata: Mapping[str, Any], settings: Settings) -> Output:
    """The richest form that a page can show, in Jupyter's order. Raises Unshowable if there is none."""
    plain = str(data.get("text/plain", "this output"))

    def html(text: str, kind: str, content: Any) -> Output:
        return Output("html", text, {"output_type": "display_data", "data": {kind: content}, "metadata": {}})

    if OWN in data:
        own: Output = data[OWN]
        return own
    if plotly.MIME in data:
        return plotly.figure_output(data[plotly.MIME])
    if any(kind in data for kind in LIVE):
        raise Unshowable(
            f"{plain[:60]} works only in a running Jupyter; show a chart, or tag the cell remove-output"
        )
    if "text/html" in data:
        if host := FOREIGN_SCRIPT.search(data["text/html"]):
            raise Unshowable(f"this output would run a script from {host[1]}; show a picture or a chart")
        return html(data["text/html"], "text/html", data["text/html"])
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return html(_typeset(data[kind], settings, is_latex=kind == "text/latex"), kind, data[kind])
    for kind in PICTURES:
        if kind in data:
            content, options = data[kind], metadata.get(kind) or {}
            if isinstance(content, str):
                content = content.encode() if "svg" in kind else base64.b64decode(content)
            return picture(content, kind, options.get("alt") or "A picture", options)
    if "application/json" in data:
        return Output("text", json.dumps(data["application/json"], indent=2, ensure_ascii=False) + "\n")
    if "text/plain" not in data or re.fullmatch(r"<IPython\.[\w.]+ object>", plain):
        kinds = ", ".join(kind for kind in data if kind != "text/plain") or plain
        raise Unshowable(f"a page cannot show {kinds}; show text, a table, a picture or a chart")
    return text_output(plain)


def _typeset(text: str, settings: Settings, *, is_latex: bool) -> str:
    """HTML with a slot for each formula, which is found as on a page and typeset with the page's own."""
    if is_latex and (whole := ONE_FORMULA.fullmatch(text.strip())):
        text = f"$${whole[1]}$$"
    page = scan(Document(Path(), [Line(row, Place(Path())) for row in text.splitlines()]), settings)
    text = page.text
    slots: list[str] = []
    for formula in reversed(page.formulas):
        slot = f'<span data-tex="{escape(DISPLAY * formula.display + formula.tex)}"></span>'
        text = f"{text[: formula.start]}\ue002{len(slots)}\ue003{text[formula.end :]}"
        slots.append(f'<span class="ml-display" tabindex="0">{slot}</span>' if formula.display else slot)
    # Jupyter too typesets only the formulas of LaTeX, and shows the rest as it is written.
    html = f"<p>{escape(text.strip())}</p>" if is_latex else converter().reset().convert(text)
    return re.sub(r"\ue002(\d+)\ue003", lambda word: slots[int(word[1])], html)
