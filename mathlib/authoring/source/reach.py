"""How far back a mark reaches."""

from bisect import bisect_right

from mathlib.authoring.source.inline import COMMENT
from mathlib.authoring.source.marks import Mark
from mathlib.authoring.source.page import Page
from mathlib.authoring.source.spans import between


def reach(page: Page, mark: Mark) -> tuple[int, int, bool]:
    """The range that a mark looks back over, and whether that is the table or display above its line."""
    mask, last = page.mask, mark.start
    if formula := page.formula_at(mark.start):
        return formula.start, mark.start, False
    while last and mask[last - 1] in f" \t\n>{COMMENT}":
        last -= 1
    is_alone = "\n" in mask[last : mark.start] and not mask[mark.end : mask.index("\n", mark.end)].strip(
        f" \t{COMMENT}"
    )
    block = page.block_at(last - 1)
    if not block or any(between(page.fences, last, mark.start)):
        return mark.start, mark.start, is_alone
    formula = page.formula_at(last - 1)
    if is_alone and formula and formula.display and block.kind != "table":
        return formula.start, formula.end, True
    if block.kind == "table":
        if is_alone or mark.name == "quoted":
            return block.start, last, is_alone
        start = max(mask.rfind("|", block.start, mark.start), mask.rfind("\n", block.start, mark.start)) + 1
    elif mark.start > block.end and not (is_alone and mark.name in ("quoted", "given")):
        return mark.start, mark.start, is_alone
    else:
        start = block.start
    if mark.name == "given":
        start = max(start, page.prose.sentences[bisect_right(page.prose.sentences, last - 1) - 1])
    return start, mark.start, False
