"""Which numbers a binding speaks about. The text alone decides, and never the values."""

import re
from bisect import bisect_left
from operator import attrgetter

from mathlib.authoring.numerals import UNIT_POWER, Numeral
from mathlib.authoring.source.inline import COMMENT, FORMULA, MARKUP
from mathlib.authoring.source.marks import Mark
from mathlib.authoring.source.page import Page
from mathlib.authoring.source.reach import reach

# What may stand between a number and its binding: closing marks, and a unit of up to three words.
CLOSING = re.compile(rf"(?:[\s>*_)\]\"”’.,;:!?°$€£%‰×+/{COMMENT}{MARKUP}-]|&nbsp;)*")
WORD = re.compile(rf"[^\W\d](?:{UNIT_POWER}|[\w/'’-])*|{FORMULA}+")
START = attrgetter("start")
NONE_BEFORE = "no number stands just before this binding; put it right after its number"


class Pairing:
    """Hands a page's numbers to its marks, which must come in reading order."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.passed = 0  # how many of the page's numbers lie before the latest mark
        # Those still free: the ones that need a mark; with notation and labels; and with words too.
        self.free: tuple[list[Numeral], ...] = ([], [], [])

    def take(self, mark: Mark, count: int) -> tuple[list[Numeral], bool]:
        """The numbers for this many values, and whether the author can have meant no others.

        Raises ValueError if they are not there.
        """
        page = self.page
        start, end, is_alone = self._advance(mark)
        index = bisect_left(page.numerals, end, key=START) - 1
        if index < 0 or page.numerals[index].start < start:
            raise ValueError(NONE_BEFORE)
        last = page.numerals[index]
        formula = page.formula_at(last.start)
        gap = "" if is_alone else page.mask[min(formula.end, end) if formula else last.end : end]
        is_adjacent = bool(CLOSING.fullmatch(gap))
        is_near = is_adjacent or bool(CLOSING.fullmatch(WORD.sub("", gap, count=3)))
        others, first = self._count(0, start), start
        if count == 1 and not is_alone:
            is_free = self._count(2, last.start) > 0
            if not (is_near if is_free else is_adjacent):
                raise ValueError(NONE_BEFORE)
            if not is_free:  # a second binding of the same number
                return self._readable([last], mark), False
            first = formula.start if formula else last.start
        elif formula and is_near and not is_alone and self._count(1, formula.start) >= count:
            first = formula.start
        tiers = (2,) if last.style == "word" and is_adjacent and not is_alone else (0, 1, 2)
        tier = next((tier for tier in tiers if self._count(tier, first) >= count), None)
        if tier is None:
            raise ValueError(
                f"`{mark.argument}` has {count} values, but only {self._count(1, first)} unbound numbers "
                "stand before it; give one value to each number"
            )
        found = self._readable(self.free[tier][-count:], mark)
        self._remove(found)
        return found, is_adjacent and tier == 0 and others == count and (is_alone or found[-1] is last)

    def take_all(self, mark: Mark) -> list[Numeral]:
        """Every free number that the mark reaches."""
        start = self._advance(mark)[0]
        found = self.free[2][bisect_left(self.free[2], start, key=START) :]
        self._remove(found)
        return found

    def left_over(self, mark: Mark) -> int:
        """How many numbers that need a mark are still free within this one's reach."""
        return self._count(0, self._advance(mark)[0])

    def set_aside(self, mark: Mark) -> None:
        """Keep the numbers of a `given` mark in a sentence or cell from a later binding."""
        if not reach(self.page, mark)[2]:
            self.take_all(mark)

    def _advance(self, mark: Mark) -> tuple[int, int, bool]:
        numerals = self.page.numerals
        while self.passed < len(numerals) and (numeral := numerals[self.passed]).start < mark.start:
            for free in self.free[0 if numeral.needs_mark else 2 if numeral.style == "word" else 1 :]:
                free.append(numeral)
            self.passed += 1
        return reach(self.page, mark)

    def _count(self, tier: int, start: int) -> int:
        return len(self.free[tier]) - bisect_left(self.free[tier], start, key=START)

    def _remove(self, numerals: list[Numeral]) -> None:
        for numeral in reversed(numerals):
            for free in self.free:
                index = bisect_left(free, numeral.start, key=START)
                if index < len(free) and free[index] is numeral:
                    del free[index]

    def _readable(self, numerals: list[Numeral], mark: Mark) -> list[Numeral]:
        """After arithmetic a binding seems to give the result, but it would check an operand."""
        for numeral in numerals:
            formula = self.page.formula_at(numeral.start)
            if formula and formula.end <= mark.start and self.page.numeric.get(formula.start) == "expression":
                raise ValueError(
                    f"a binding checks a number, and not the value of ${formula.tex.strip()[:60]}$; "
                    "follow the formula with <!--is expression -->, or write an equation"
                )
        return numerals
