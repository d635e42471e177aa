"""A Plotly figure as HTML, and the script that draws it."""

from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

from mathlib.authoring.report import Report
from mathlib.authoring.toolchain import WEB
from mathlib.markup import widget_data


def _address(data: dict[str, Any]) -> str:
    return f"assets/plotly-{data['version']}.min.js"


def plotly_scripts(reports: Iterable[Report]) -> dict[str, Path]:
    """The files that these pages' figures need, by their addresses in the site."""
    outputs = (output for report in reports for shown in report.outputs.values() for output in shown)
    return {_address(output.data): output.data["script"] for output in outputs if output.kind == "plotly"}


def plotly_html(data: dict[str, Any]) -> str:
    title = data["figure"].get("layout", {}).get("title", {}).get("text") or "A figure"
    script = (WEB / "browser" / "plotly.js").read_text(encoding="utf-8")
    return (
        f'<div class="ml-plotly" role="group" aria-label="{escape(title)}">{widget_data(data["figure"])}'
        f'<link rel="modulepreload" href="page:{escape(_address(data))}">'
        '<noscript><p class="ml-note">This figure needs JavaScript.</p></noscript></div>'
        f'<script type="module">{script}</script>'
    )
