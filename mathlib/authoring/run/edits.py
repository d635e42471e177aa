"""Whether new digits are sure to mend a binding's numbers. When in doubt, the fault is left to the author."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from mathlib.authoring.numerals import Numeral, exactly, is_finite
from mathlib.authoring.report import Edit
from mathlib.authoring.run.values import Value
from mathlib.authoring.source import Page
from mathlib.authoring.source.bounds import ABOVE, BELOW
from mathlib.authoring.source.prose import NUMBER
from mathlib.authoring.source.wording import ABOUT, MAY_DENY, around, wording_of

Wrong = list[tuple[Numeral, Value, str | None]]  # a binding's wrong numbers, each with its new text

PERCENT = re.compile(r"(?i)%|per ?cent")
# All that may stand before a number which is stated as the value. Any other word may make it a bound.
STATES = re.compile(
    r"(?i)(?:^|[.,;:?!] |[(=] ?|\b(?:is|are|was|were|equals|gives|costs|scores|has|have"
    r"|(?:an?|the) (?:[\w-]+ ){1,2}of|(?:falls|drops|rises|grows|comes) to) )[\[$€£]?\Z"
)
EARLIER_IN_LIST = re.compile(rf"(?:{NUMBER}(?:,? (?:and|to) |, | ?[–±] ?))+\Z")
COMPARES = re.compile(rf"(?i)\b(?:than|{ABOVE}|{BELOW})\b(?:(?![.;:?!] ).)*\Z")
HEDGES = re.compile(r"(?i)(?: \w+)?,? (?:or|at (?:best|worst))\b")
DIGITS = re.compile(r"\d+\.?\d*")


@dataclass
class Proposals:
    """A page's edits. They wait for its last binding, as any may show that numbers have changed places."""

    page: Page
    by_block: dict[int, list[Fraction]] = field(default_factory=lambda: defaultdict(list))  # bound values
    misplaced: list[Fraction] = field(default_factory=list)  # the values of all wrong numbers
    proposed: list[Wrong] = field(default_factory=list)
    seen: set[int] = field(default_factory=set)
    bound_twice: set[int] = field(default_factory=set)  # two bindings may want different digits

    def add(self, found: list[Numeral], values: list[Value], wrong: Wrong, *, is_certain: bool) -> None:
        starts = {numeral.start for numeral in found}
        self.bound_twice |= self.seen & starts
        self.seen |= starts
        self.by_block[self._block(found[0])] += [exactly(v.number) for v in values if is_finite(v.number)]
        self.misplaced += [exactly(value.number) for _, value, _ in wrong if is_finite(value.number)]
        if wrong and is_certain:
            self.proposed.append(wrong)

    def edits(self) -> Iterator[Edit]:
        """All of a binding's wrong numbers are rewritten, or none is."""
        page = self.page
        for values in (self.misplaced, *self.by_block.values()):
            values.sort()
        for wrong in self.proposed:
            is_safe = all(new and self._is_safe(n, exactly(value.number)) for n, value, new in wrong)
            if is_safe and not _has_percent_column(page, wrong):
                yield from (page.document.edit(n.start, n.end, new) for n, _, new in wrong if new)

    def _is_safe(self, numeral: Numeral, own: Fraction) -> bool:
        beside = _neighbors(self.by_block[self._block(numeral)], numeral.value)
        return (
            numeral.start not in self.bound_twice
            and _is_stale(self.page, numeral, own)
            and _is_stated(self.page, numeral)
            and all(abs(other - numeral.value) >= abs(own - numeral.value) for other in beside)
            and not any(
                other != own and numeral.matches(other) for other in _neighbors(self.misplaced, numeral.value)
            )
        )

    def _block(self, numeral: Numeral) -> int:
        block = self.page.block_at(numeral.start)
        return block.start if block else -1


def differs_only_in_digits(written: str, printed: str) -> bool:
    """Whether a doctest's output is merely stale. A new word, sign or line, as False or nan, is news."""
    return len({"".join(DIGITS.sub("0", text).split()) for text in (written, printed)}) == 1


def _neighbors(ordered: list[Fraction], number: Fraction) -> list[Fraction]:
    index = bisect_left(ordered, number)
    return ordered[max(index - 1, 0) : index + 1]


def _is_stated(page: Page, numeral: Numeral) -> bool:
    """Whether the words plainly give the number as the value, and not as a bound or a round figure."""
    formula = page.formula_at(numeral.start)
    if formula and formula.start not in page.numeric:
        head, tail = formula.tex[: numeral.start - formula.at], formula.tex[numeral.end - formula.at :]
        return not tail.strip(" .,") and head.rstrip().endswith(("=", r"\approx"))
    if (formula or numeral).start not in page.prose.index:
        return False
    before, after = around(page, (formula or numeral).start)
    if not ABOUT.search(before) and numeral.value and not numeral.places and numeral.digits.endswith("0"):
        return False
    before = ABOUT.sub("", EARLIER_IN_LIST.sub("", ABOUT.sub("", before)))
    is_qualified = COMPARES.search(before) or MAY_DENY.search(before) or HEDGES.match(after)
    return bool(STATES.search(before)) and not is_qualified


def _is_stale(page: Page, numeral: Numeral, number: Fraction) -> bool:
    """Whether it looks like an old value of the same quantity, and not like one in other units or terms."""
    wording = wording_of(page, numeral)
    if numeral.style == "word" or "\n" in numeral.text or wording.side or wording.factor != 1:
        return False
    if not page.document.is_written(numeral.start, numeral.end):  # a macro may serve other formulas too
        return False
    if not numeral.value:
        return numeral.negative and not numeral.rounded(number)  # only the sign of −0.00 goes
    factors = (-1, 10, Fraction(1, 10)) if numeral.figures > 1 else (-1,)
    if any(numeral.matches(number * factor) for factor in factors):
        return False
    return abs(numeral.value) / 10 < abs(number) < abs(numeral.value) * 10


def _has_percent_column(page: Page, wrong: Wrong) -> bool:
    """Whether a number may be a percentage by its table's heading, while its value is a share."""
    block = page.block_at(wrong[0][0].start)
    if not block or block.kind != "table":
        return False
    is_share = any(not n.percent and -1 <= value.number <= 1 <= abs(n.value) for n, value, _ in wrong)
    return is_share and bool(PERCENT.search(page.text, block.start, page.mask.index("\n", block.start)))
