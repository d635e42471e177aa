"""Markdown or a notebook, as spans that know their line."""

from mathlib.authoring.source.page import Page, read_page
from mathlib.authoring.source.spans import between

__all__ = ["Page", "between", "read_page"]
