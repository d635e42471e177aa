"""Expand a page's macros before anything else reads its formulas, so that none can hide a claim."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.macro_definitions import NOTE, Macro
from mathlib.authoring.equations.read.macros import MAX_WORK, STAND_IN, Expansion, expand
from mathlib.authoring.source.expanded import Expanded, Rewrite
from mathlib.authoring.source.fences import Fence
from mathlib.authoring.source.inline import CODE, COMMENT, FORMULA, Formula, Inline
from mathlib.authoring.source.marks import Mark
from mathlib.authoring.source.spans import between

MAX_PAGE_WORK = 500_000
REFUSED = "`…`"
NOTHING = re.compile(r"(?:\s|\\\\|%[^\n]*+|\\(?:begin|end)\{(?:equation|align|gather)\w*\*?\})*+")
MARKS_AFTER = re.compile(rf"(?:[ \t\n>.,;:)*_]*+{COMMENT}++)*+")
CELL_EDGE = re.compile(r"\s\|(?:\s|$)")
IN_WORDS = re.compile(r"`[^`]*`|\$([^$]+)\$")


@dataclass
class Change:
    """What becomes of one formula. Offsets in `formula` and `marks` count from the rewrite's start."""

    rewrite: Rewrite
    cover: str
    formula: Formula | None = None
    marks: list[Mark] = field(default_factory=list)


def expand_page(
    inline: Inline, fences: list[Fence], macros: Mapping[str, Macro]
) -> tuple[Inline, list[Fence]]:
    """The same spans in the expanded document. A formula that is refused, or only defines, is gone."""
    page = _Page(inline, "".join(inline.mask), macros)
    spans: list[Formula | Fence | Mark] = [*inline.formulas, *fences, *inline.marks]
    changes: list[Change] = []
    new_fences, marks = [], []
    for span in sorted(spans, key=attrgetter("start")):
        if isinstance(span, Fence):
            new_fences.append(page.declarations(span) if span.kind == "symbols" else span)
        elif isinstance(span, Formula):
            changes += filter(None, [page.change(span, changes[-1].rewrite.end if changes else 0)])
        elif not changes or span.start >= changes[-1].rewrite.end:
            marks.append(page.reason(span))
    if not changes:
        return replace(inline, marks=marks), new_fences
    return _rewritten(replace(inline, marks=marks), new_fences, changes)


def _rewritten(inline: Inline, fences: list[Fence], changes: list[Change]) -> tuple[Inline, list[Fence]]:
    old = inline.document
    new = Expanded(
        old.path, old.lines, old.meta, old.front, old.removed, old.cells, [c.rewrite for c in changes]
    )
    mask: list[str] = []
    formulas, marks, position = [], [], 0
    for change in [*changes, None]:
        end = change.rewrite.start if change else len(old.text)
        shift = len(mask) - position
        formulas += [formula.moved(shift) for formula in between(inline.formulas, position, end)]
        marks += [mark.moved(shift) for mark in between(inline.marks, position, end)]
        mask += inline.mask[position:end]
        if change:
            formulas += [change.formula.moved(len(mask))] if change.formula else []
            marks += [mark.moved(len(mask)) for mark in change.marks]
            mask += change.cover * len(change.rewrite.text)
            position = change.rewrite.end
    fences = [replace(fence, start=new.moved(fence.start), end=new.moved(fence.end)) for fence in fences]
    return Inline(new, mask, inline.faults, formulas, marks), fences


@dataclass
class _Page:
    inline: Inline
    mask: str
    macros: Mapping[str, Macro]
    work: int = 0

    def _fault(self, offset: int, message: str) -> None:
        self.inline.faults.append(self.inline.document.fault(offset, message))

    def _expand(self, tex: str, at: int) -> Expansion | None:
        """None after a fault."""
        if self.work > MAX_PAGE_WORK:
            return None
        try:
            expansion = expand(tex, self.macros)
            self.macros, self.work = expansion.macros, self.work + expansion.work
        except FormulaError as error:
            self._fault(at + min(error.at or 0, len(tex)), str(error))
            expansion, self.work = None, self.work + MAX_WORK // 4
        if self.work > MAX_PAGE_WORK:
            self._fault(
                at,
                f"no formula below is read, as those above have too many faults or their macros make over "
                f"{MAX_PAGE_WORK:,} characters; mend them, or split the page",
            )
        return expansion

    def change(self, formula: Formula, free_from: int) -> Change | None:
        """`free_from` is where the latest change ends."""
        inner, tex = between(self.inline.marks, formula.start, formula.end), list(formula.tex)
        for mark in inner:
            tex[mark.start - formula.at : mark.end - formula.at] = NOTE * (mark.end - mark.start)
        written = "".join(tex)
        expansion = self._expand(written, formula.at)
        if not expansion:  # its marks go with it, or each would add a fault
            after = MARKS_AFTER.match(self.mask, formula.end)
            return _replaced(formula.start, after.end() if after else formula.end, REFUSED)
        if expansion.tex == written:
            return None
        if NOTHING.fullmatch(expansion.tex):
            return self._removed(formula, free_from)
        if expansion.references and expansion.tex.strip() == STAND_IN:
            name, label = "eq" * expansion.references[0].is_bracketed + "ref", expansion.references[0].label
            change = _replaced(formula.start, formula.end, rf"\{name}{{{label}}}")
            return replace(change, marks=[Mark(0, len(change.rewrite.text), name, label)])
        return self._expanded(formula, expansion, inner)

    def _removed(self, formula: Formula, free_from: int) -> Change:
        """A line that held nothing else goes whole, or it would split its paragraph."""
        start, mask = formula.start, self.mask
        line = mask.rfind("\n", 0, start) + 1
        is_alone = not (mask[line:start] + mask[formula.end : mask.index("\n", formula.end)]).strip(" \t>")
        is_fence = self.inline.document.text.startswith(("```", "~~~"), start)
        return _replaced(max(line - 1, free_from) if is_alone and not is_fence else start, formula.end, "")

    def _expanded(self, formula: Formula, expansion: Expansion, inner: list[Mark]) -> Change:
        old, head, stop = self.inline.document.text, formula.at - formula.start, formula.at + len(formula.tex)
        tex = re.sub(NOTE, " ", expansion.tex)
        text = list(old[formula.start : formula.at] + tex + old[stop : formula.end])
        origins = [formula.at + origin for origin in expansion.origins]
        origins = [*range(formula.start, formula.at), *origins, *range(stop, formula.end)]
        made = [False] * head + [*expansion.made] + [False] * (formula.end - stop)
        marks = []
        for mark in inner:
            if mark.start not in origins:
                self._fault(mark.start, "this mark is lost when the macros are expanded; move it out")
                continue
            marks.append(self.reason(mark).moved(origins.index(mark.start) - mark.start))
            text[marks[-1].start : marks[-1].end] = old[mark.start : mark.end]
        references = tuple(replace(r, start=r.start + head, end=r.end + head) for r in expansion.references)
        return Change(
            Rewrite(formula.start, formula.end, "".join(text), origins, made),
            FORMULA,
            Formula(0, len(text), tex, head, formula.display, references),
            sorted(marks, key=attrgetter("start")),
        )

    def declarations(self, fence: Fence) -> Fence:
        rows = []
        for number, row in enumerate(fence.code.splitlines()):
            parts = CELL_EDGE.split(row, maxsplit=2)
            if len(parts) == 3 and not row.lstrip().startswith("#"):
                at = self.inline.document.starts[fence.first_line + number]
                tex = self._in_a_line(parts[0], at)
                row = f"{tex} | {self._in_words(parts[1], at)} | {parts[2]}" if tex is not None else ""
            rows.append(f"{row}\n")
        return replace(fence, code="".join(rows))

    def reason(self, mark: Mark) -> Mark:
        """The site's list of checks shows a reason or a source, with its formulas."""
        is_shown = mark.name in ("stated", "quoted")
        return replace(mark, argument=self._in_words(mark.argument, mark.start)) if is_shown else mark

    def _in_words(self, words: str, at: int) -> str:
        def formula(match: re.Match[str]) -> str:
            return f"${self._in_a_line(match[1], at) or '{}'}$" if match[1] else match[0]

        return IN_WORDS.sub(formula, words)

    def _in_a_line(self, tex: str, at: int) -> str | None:
        """The expansion on one line, and with no bar that would divide a declaration."""
        if not (expansion := self._expand(tex, at)):
            return None
        if expansion.references:
            self._fault(at, "a reference cannot stand here; move it into the text")
        if expansion.tex == tex:
            return tex
        return re.sub(r"(?<!\S)\|(?!\S)", r"\\vert", " ".join(expansion.tex.split()))


def _replaced(start: int, end: int, text: str) -> Change:
    return Change(Rewrite(start, end, text, [start] * len(text), [True] * len(text)), CODE)
