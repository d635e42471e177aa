"""Number a page's displays: each that has a label or a tag, or whose environment numbers it as in LaTeX."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, count

from mathlib.authoring.equations.read.macros import STAND_IN
from mathlib.authoring.report import Fault
from mathlib.authoring.source.document import Document
from mathlib.authoring.source.inline import Formula
from mathlib.authoring.source.rows import NUMBER_EACH_ROW, Part, parts

NUMBERED = re.compile(r"\\begin\{(?:equation|align|alignat|gather)\}(?=.*\\end)", re.DOTALL)
UNNUMBERED = re.compile(r"\\no(?:number|tag)\b")


@dataclass(frozen=True)
class Label:
    name: str
    start: int


@dataclass(frozen=True)
class Equation:
    """A display or one row of it, and the number that it shows."""

    row: int | None  # None for the display as a whole
    number: str  # as LaTeX's text, without parentheses
    labels: tuple[Label, ...]
    is_bare: bool = False  # \tag* shows no parentheses

    @property
    def shown(self) -> str:
        return self.number if self.is_bare else f"({self.number})"


def number_displays(
    document: Document, formulas: list[Formula], faults: list[Fault]
) -> dict[int, list[Equation]]:
    """The equations of each numbered display, by its offset."""
    found = {
        formula.start: equations
        for formula in formulas
        if r"\label" in formula.tex or r"\tag" in formula.tex or NUMBERED.search(formula.tex)
        if (equations := list(_equations(document, formula, faults)))
    }
    tagged = {equation.number for equations in found.values() for equation in equations}
    numbers = (number for number in map(str, count(1)) if number not in tagged)
    return {
        start: [replace(equation, number=equation.number or next(numbers)) for equation in equations]
        for start, equations in found.items()
    }


def _equations(document: Document, formula: Formula, faults: list[Fault]) -> Iterator[Equation]:
    """Those with no tag have no number yet."""

    def fault(part: Part, message: str) -> None:
        faults.append(document.fault(formula.at + part.match.start(), message))

    every = list(parts(formula.tex))
    own = [part for part in every if part.kind in ("label", "tag")]
    if own and not formula.display:
        fault(own[0], rf"only a display can have a \{own[0].kind}; put the formula in $$…$$")
        return
    is_by_row = any(
        len({part.row for part in own if part.kind == kind}) > 1 for kind in ("label", "tag")
    ) or any(
        part.kind == "row" and part.is_outermost and set(part.within) & {*NUMBER_EACH_ROW} for part in every
    )
    rows: dict[int | None, list[Part]] = {}
    if formula.display and (numbered := NUMBERED.search(formula.tex)):
        breaks = [part.match.span() for part in every if part.kind == "row" and part.is_outermost] * is_by_row
        edges = [numbered.end(), *chain.from_iterable(breaks), formula.tex.rindex(r"\end")]
        texts = (formula.tex[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        shown = (row for row, text in enumerate(texts) if text.strip() and not UNNUMBERED.search(text))
        rows = {row if is_by_row else None: [] for row in shown}
    for part in own:
        rows.setdefault(part.row if is_by_row else None, []).append(part)
    for row, held in sorted(rows.items(), key=lambda pair: pair[0] or 0):
        tags = [part for part in held if part.kind == "tag"]
        labels = [part for part in held if part.kind == "label"]
        number = (tags[0].match["digit"] or tags[0].match["tag"]).strip() if tags else ""
        number = re.sub(r"\$([^$]+)\$", r"${\1}$", number)  # or ∗ would be spaced as an operator
        if tags[1:]:
            fault(tags[1], r"this equation has a \tag already; keep one")
        if STAND_IN in number:
            fault(tags[0], r"a reference cannot stand in a \tag; put it beside the step, after \quad")
        for part in labels:
            if not part.match["label"].strip():
                fault(part, r"this label is empty; name it, as in \label{loss}")
        named = tuple(Label(part.match["label"].strip(), formula.at + part.match.start()) for part in labels)
        yield Equation(row, number, named, bool(tags and tags[0].match["bare"]))
