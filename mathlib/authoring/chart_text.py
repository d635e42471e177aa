"""The numbers that an author typed into a chart's own text, where no mark can bind them."""

import ast
import doctest
import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape

from mathlib.authoring.numerals import in_prose
from mathlib.authoring.report import Output, Report
from mathlib.authoring.source import Page
from mathlib.authoring.source.claims import without_labels
from mathlib.authoring.source.fences import Fence

TEXT_KEYS = {"title", "subtitle", "description", "text"}
DATA_KEYS = {"data", "datasets"}
FIGURE_TEXT = re.compile(r'<div class="ml-chart"><img src="[^"]*" alt="([^"]*)"')
PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-+#\d.]*[sdfge]")  # of a string that is formatted later


def typed_into_charts(page: Page, report: Report) -> Iterator[tuple[int, str]]:
    """Each string of the code that holds a number and shows in a chart, at the offset of its line."""

    def numbers(text: str) -> set[str]:
        return {n.text for n in in_prose(without_labels(text, page.settings.terms)) if n.style != "word"}

    shown = {text: numbers(text) for outputs in report.outputs.values() for text in _texts(outputs)}
    found = {
        (page.document.starts[fence.first_line + line], piece): None
        for fence in page.fences
        for line, string in _strings(fence)
        for piece in PLACEHOLDER.split(string.replace("%%", "%"))
        if any(piece in text and numbers(piece) & held for text, held in shown.items())
    }
    yield from found


def _texts(outputs: list[Output]) -> Iterator[str]:
    for output in outputs:
        if output.kind == "chart":
            yield from _in_spec(output.data, is_text=False)
        elif output.kind == "html" and (figure := FIGURE_TEXT.match(output.data)):
            yield unescape(figure[1])


def _in_spec(part: object, *, is_text: bool) -> Iterator[str]:
    if isinstance(part, dict):
        for key in part.keys() - DATA_KEYS:
            yield from _in_spec(part[key], is_text=key in TEXT_KEYS)
    elif isinstance(part, list):
        for item in part:
            yield from _in_spec(item, is_text=is_text)
    elif is_text and isinstance(part, str):
        yield part


def _strings(fence: Fence) -> Iterator[tuple[int, str]]:
    """The literal text in a fence's code, with its line, counting from 0."""
    with suppress(SyntaxError, ValueError):  # the run has reported it
        sources = [(0, re.sub(r"(?m)^%.*", "", fence.code))] if fence.kind == "python" else []
        if fence.kind == "pycon":
            sources = [(e.lineno, e.source) for e in doctest.DocTestParser().get_examples(fence.code)]
        for first, source in sources:
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield first + node.lineno - 1, node.value
