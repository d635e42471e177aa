"""Whether new digits are sure to mend a binding's numbers. When in doubt, the fault is left to the author."""

import re
from bisect import bisect_left
from fractions import Fraction

from mathlib.authoring.numerals import Numeral, exactly, is_finite
from mathlib.authoring.run.values import Value
from mathlib.authoring.source import Page
from mathlib.authoring.source.wording import wording_of

PERCENT = re.compile(r"(?i)%|per ?cent")


def are_safe(page: Page, wrong: list[tuple[Numeral, Value, str | None]], values: list[Value]) -> bool:
    """All of a binding's wrong numbers are rewritten, or none is."""
    if not all(new and _is_stale(page, numeral, exactly(value.number)) for numeral, value, new in wrong):
        return False
    # A number that is right for another of the values suggests that only their order differs.
    ordered = sorted(exactly(value.number) for value in values if is_finite(value.number))
    for numeral, *_ in wrong:
        index = bisect_left(ordered, numeral.value)
        if len(values) > 1 and any(map(numeral.matches, ordered[max(index - 1, 0) : index + 1])):
            return False
    return not _has_percent_column(page, wrong)


def _is_stale(page: Page, numeral: Numeral, number: Fraction) -> bool:
    """Whether it looks like an old value of the same quantity, and not like one in other units or terms."""
    wording = wording_of(page, numeral)
    if numeral.style == "word" or "\n" in numeral.text or wording.side or wording.factor != 1:
        return False
    if not page.document.is_written(numeral.start, numeral.end):  # a macro may serve other formulas too
        return False
    formula = page.formula_at(numeral.start)
    if formula and formula.start not in page.numeric:
        head, tail = formula.tex[: numeral.start - formula.at], formula.tex[numeral.end - formula.at :]
        if tail.strip(" .,") or not head.rstrip().endswith(("=", r"\approx")):
            return False
    if not numeral.value:
        return numeral.negative and not numeral.rounded(number)  # only the sign of −0.00 goes
    factors = (-1, 10, Fraction(1, 10)) if numeral.figures > 1 else (-1,)
    if any(numeral.matches(number * factor) for factor in factors):
        return False
    return abs(numeral.value) / 10 < abs(number) < abs(numeral.value) * 10


def _has_percent_column(page: Page, wrong: list[tuple[Numeral, Value, str | None]]) -> bool:
    """Whether a number may be a percentage by its table's heading, while its value is a share."""
    block = page.block_at(wrong[0][0].start)
    if not block or block.kind != "table":
        return False
    is_share = any(not n.percent and -1 <= value.number <= 1 <= abs(n.value) for n, value, _ in wrong)
    return is_share and bool(PERCENT.search(page.text, block.start, page.mask.index("\n", block.start)))
