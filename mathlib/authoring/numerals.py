"""Find a written number, and compare it with a value."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from typing import Literal

from mathlib.authoring.number_words import CARDINALS, SCALES, WORD, any_of, value_of

Real = int | Fraction | float

EXACT = Context(prec=MAX_PREC)
TEN = Fraction(10)
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
TO_PLAIN = str.maketrans(SUPERSCRIPTS + "−", "0123456789-+-")
TO_SUPERSCRIPT = str.maketrans("0123456789-+", SUPERSCRIPTS)

MINUS = r"[-−–‐‑‒－]|&minus;"
RAISED = r"⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}"
EXPONENT = rf"(?:{RAISED}|\^\s*\{{\s*[-−+]?\d{{1,3}}\s*\}}|\^-?\d{{1,3}}|<sup>[-−+]?\d{{1,3}}</sup>)"
# Each spelling of a number without its sign.
UNSIGNED = rf"""
    (?P<fraction>(?<![/\d])\d{{1,30}}/(?!0+\b)\d{{1,30}}(?![/\d]|[.,]\d)
        | \\[dt]?frac\s*(?:\{{\d{{1,30}}\}}|\d)\s*(?:\{{[1-9]\d{{0,30}}\}}|[1-9]) | [¼-¾⅐-⅞])
  | 10(?P<power>{EXPONENT})
  | (?P<base>\d{{1,3}})(?P<raised>{RAISED})
  | (?P<digits>[1-9]\d{{0,2}}(?:(?:,|\{{,\}}|\\,|[\u2009\u202f])\d{{3}}(?!\d))+(?:\.\d+)? | \d+(?:\.\d+)?
        | (?<![\w.])\.\d+)
    (?P<exponent>[eE][-−+]?\d{{1,3}}(?!\d) | \s*(?:[×·x]|\\times|\\cdot)\s*10{EXPONENT})?
    (?P<percent>(?:[ \u00a0\u202f]|\\,)?(?:\\?%|percent\b))?
"""
UNIT_POWER = r"⁻[¹²³⁴]|\^-?[1-4](?!\.?\d)\^?|<sup>[-−]?[1-4]</sup>|~\d~\w*"  # as in m/s^2, and H~2~O
WORDS_IN_LATEX = (
    r"\\(?:text(?:rm|it|bf|sf|tt|normal)?|mbox|operatorname\*?|mathrm|mathit|mathtt)"
    r"\s*\{(?P<word>(?:[^{}]|\{[^{}]*\})*)\}"
)
IN_PROSE = re.compile(
    rf"""
    (?=[\w.&\\¼-¾⅐-⅞]|{MINUS}) (?:  # most characters can start nothing
    (?P<sign>(?<![\w)\]%\x01-\x03])(?<![-–])(?:{MINUS})[*_$\x04]*(?=\.?\d|[¼-¾⅐-⅞]))? (?:{UNSIGNED})
  | (?P<word>{WORD})
  | [^\W\d_]\w*(?:(?<=\d)(?:\.\d+)+|{UNIT_POWER})?)  # a name, with any digits in it
    """,
    re.VERBOSE,
)
ALONE = re.compile(rf"(?P<sign>(?:{MINUS})[*_$\s]*)?(?:{UNSIGNED})", re.VERBOSE)
SCALE_WORD = re.compile(rf"(?i)(?:a\W+)?{any_of(SCALES)}")


def is_finite(value: Real) -> bool:
    return isinstance(value, int | Fraction) or math.isfinite(value)


def exactly(value: Real) -> Fraction:
    """A float counts as the decimal that it prints as, so that 2.675 is a tie."""
    return Fraction(value if isinstance(value, int | Fraction) else Decimal(repr(float(value))))


def to_figures(value: Fraction, figures: int) -> Decimal:
    return Context(prec=figures).divide(Decimal(value.numerator), Decimal(value.denominator))


@dataclass(frozen=True)
class Numeral:
    """A number as it is written. `digits` is the part of `text` that its precision is read from."""

    start: int
    text: str
    value: Fraction
    style: Literal["decimal", "scientific", "fraction", "word"] = "decimal"
    digits: str = ""
    negative: bool = False
    percent: bool = False
    notation: bool = False  # 0, 1 or 2 in a formula that is more than numbers
    label: bool = False  # part of a name, a date or a reference

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def places(self) -> int:
        return len(self.digits.partition(".")[2])

    @property
    def whole(self) -> bool:
        """Whether it is written as a plain integer."""
        return self.style == "decimal" and not self.places and not self.percent

    @property
    def needs_mark(self) -> bool:
        return not (self.style == "word" or self.notation or self.label)

    @property
    def figures(self) -> int:
        return len(re.sub(r"\D", "", self.digits).lstrip("0")) or 1

    @property
    def step(self) -> Fraction:
        """What one in the last written digit is worth."""
        if self.style == "scientific" and self.value:
            return abs(self.value) / int(Decimal(re.sub(r"\D", "", self.digits)))
        return TEN ** -(self.places + 2 * self.percent)

    @property
    def unit(self) -> float:
        return float(self.step)

    def _neighbors(self, value: Fraction) -> list[Decimal]:
        """The value, rounded to the digits written here: away from zero on a tie, then toward it."""
        size, last = abs(value) * (100 if self.percent else 1), -self.places
        if self.style == "scientific":
            last = to_figures(size, self.figures + 20).adjusted() + 1 - self.figures
        steps, half = size / TEN**last, Fraction(1, 2)
        counts = (math.floor(steps + half), math.ceil(steps - half))
        return [Decimal(-count if value < 0 else count).scaleb(last, EXACT) for count in counts]

    def rounded(self, value: Real) -> Decimal:
        return self._neighbors(exactly(value))[0]

    def matches(self, value: Real) -> bool:
        """Whether the value, rounded to the digits written, is this number."""
        if not is_finite(value) or (self.negative and not self.value):
            return False
        is_exact = isinstance(value, int | Fraction)
        if self.style in ("fraction", "word"):  # exact, but for a float's own rounding
            return abs(exactly(value) - self.value) <= (0 if is_exact else abs(self.value) / 10**14)
        written = self.value * (100 if self.percent else 1)
        readings = [exactly(value)] if is_exact else [exactly(value), Fraction(float(value))]
        return any(written in self._neighbors(reading) for reading in readings)

    def respelled(self, value: Real, minus: str = "−") -> str | None:
        """The text that would be right for the value, in the same style, if there is one."""
        if not is_finite(value):
            return None
        if self.style == "word":
            word = next((word for word, n in CARDINALS.items() if n == value), None)
            return word.capitalize() if word and self.text[0].isupper() else word
        sign = re.match(MINUS, self.text) if self.negative else None
        text = self._unsigned(self.text[sign.end() if sign else 0 :], abs(exactly(value)))
        if text and value < 0 and (self.style == "fraction" or self.rounded(value)):
            return (sign[0] if sign else minus) + text
        return text

    def _unsigned(self, old: str, size: Fraction) -> str | None:
        if self.style == "fraction":
            ratio = size.limit_denominator(1000)
            if abs(size - ratio) > size / 10**14 or size > 10**30:
                return None
            return rf"\frac{{{ratio.numerator}}}{{{ratio.denominator}}}" if "\\" in old else str(ratio)
        new = self.rounded(size)
        if self.style == "scientific":
            return _scientific(old, self.digits, self.figures, new)
        separator = re.search(r"[^\d.]+", self.digits)
        digits = f"{new:,f}".replace(",", separator[0] if separator else "")
        return old.replace(self.digits, digits.removeprefix("0") if self.digits[0] == "." else digits, 1)


def _scientific(old: str, digits: str, figures: int, new: Decimal) -> str | None:
    mantissa, _, power = f"{new:.{figures - 1}e}".partition("e")
    parts = re.fullmatch(rf"(.*?)({RAISED}|[-−+]?\d+)(\s*\}}|</sup>|)", old)
    if not parts:
        return None
    head, exponent, tail = parts.groups()
    if re.fullmatch(r"10\D*", head) and not re.search("[eE]", head):  # a bare power of ten
        head = head if mantissa == "1" else mantissa + (r"\times" if "^{" in head else "×") + head
    else:
        head = head.replace(digits, mantissa, 1)
    power = str(int(power) if new else 0)
    if re.match(RAISED, exponent):
        return head + power.translate(TO_SUPERSCRIPT)
    return f"{head}{{{power}}}" if head.endswith("^") and len(power) > 1 else head + power + tail


def _exponent(text: str) -> int:
    if raised := re.search(RAISED, text):
        text = raised[0]
    return int(re.findall(r"[-+]?\d+", text.translate(TO_PLAIN))[-1])


def from_match(match: re.Match[str], offset: int = 0) -> Numeral:
    """The numeral for a match of `UNSIGNED`, after an optional group named `sign`."""
    found = Numeral(match.start() + offset, match[0], Fraction(0))
    if fraction := match["fraction"]:
        parts = re.findall(r"(?<=\{)\d+|\d" if "\\" in fraction else r"\d+", fraction)
        value = Fraction(*map(int, parts)) if parts else Fraction(unicodedata.numeric(fraction))
        found = replace(found, style="fraction", value=value if parts else value.limit_denominator(10))
    elif match["power"]:
        found = replace(
            found, style="scientific", digits="1", value=Fraction(10) ** _exponent(match["power"])
        )
    elif match["base"]:
        base, power = int(match["base"]), _exponent(match["raised"])
        found = replace(found, style="fraction", value=Fraction(base) ** power if base else Fraction(0))
    else:
        value = Fraction(Decimal(re.sub(r"[^\d.]", "", match["digits"])))
        if match["exponent"]:
            value *= Fraction(10) ** _exponent(match["exponent"])
        found = replace(
            found,
            style="scientific" if match["exponent"] else "decimal",
            digits=match["digits"],
            value=value / 100 if match["percent"] else value,
            percent=bool(match["percent"]),
        )
    return replace(found, value=-found.value, negative=True) if match["sign"] else found


def in_prose(text: str, offset: int = 0) -> Iterator[Numeral]:
    """Every number and number word of plain text. Digits inside a name are not numbers."""
    last = -1  # where the latest number ended
    for match in IN_PROSE.finditer(text):
        if not match.lastgroup:
            continue
        start = match.start()
        if not match["word"]:
            yield from_match(match, offset)
        elif not (SCALE_WORD.fullmatch(match[0]) and _follows_number(text, last, start)):
            yield Numeral(start + offset, match[0], value_of(match[0]), "word")
        last = match.end()


def _follows_number(text: str, last: int, start: int) -> bool:
    """In "2 million" the word belongs to the number before it, which may be a masked formula."""
    gap = text[max(last, 0) : start].rstrip(" \t\n>*_-\x03\x04")
    return gap.endswith("\x02") or (last >= 0 and not gap)


def read(text: str) -> Numeral | None:
    """The number that a text is, if it is one."""
    if re.fullmatch(WORD, text):
        return Numeral(0, text, value_of(text), "word")
    return from_match(match) if (match := ALONE.fullmatch(text)) else None


def altered(text: str) -> str:
    """The same text with its last significant digit changed by one."""
    if re.fullmatch(WORD, text):
        return "two" if 0 < value_of(text) <= 1 else "one"
    head = re.match(r"[^\d]*[\d.,{}]*\d(?=[eE]|\s*(?:[×·x]|\\times|\\cdot))", text)
    for match in reversed(list(re.finditer(r"[\d⁰¹²³⁴⁵⁶⁷⁸⁹]", head[0] if head else text))):
        digit = unicodedata.digit(match[0])
        new = str(digit + 1 if digit < 9 else 8)
        return (
            text[: match.start()]
            + (new if match[0].isdecimal() else new.translate(TO_SUPERSCRIPT))
            + text[match.end() :]
        )
    return "9/7"  # a fraction in one character, which this is not
