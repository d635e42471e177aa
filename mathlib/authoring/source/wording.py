"""What the words and signs around a number do to it."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from mathlib.authoring.number_words import PARTS, SCALES, TENS, any_of
from mathlib.authoring.numerals import MINUS, WORDS_IN_LATEX, Numeral
from mathlib.authoring.source.bounds import ABOVE, BELOW
from mathlib.authoring.source.comparisons import IN_WORDS
from mathlib.authoring.source.inline import CODE, COMMENT, EXEMPT, FORMULA
from mathlib.authoring.source.page import Page
from mathlib.authoring.source.prose import NUMBER, PART

Side = Literal["below", "above", "unclear"]
WINDOW = 160  # characters of prose, which is more than a clause needs

# "It is minus 3" has a sign, and "the loss minus 3" a subtraction.
TAKES_A_SIGN = "is are was were be of to at about equals than below above over under least most"
TAKES_A_SIGN += " between and or from by with near toward towards reaches gives"
NEGATED = re.compile(
    rf"(?i)(?:\bnegative |(?:^|(?<!plus )\b(?P<word>{any_of(TAKES_A_SIGN.split())} ))minus "
    rf"|(?<![^ (])(?:{MINUS}))\Z"
)
FACTORS: dict[str, Fraction | int] = {"k": 1000, **SCALES}
FACTORS |= dict.fromkeys(("%", "percent", "per cent"), Fraction(1, 100))
SCALE = re.compile(rf"(?:[ -](?:of )?(?:a )?(?!k))?(k|(?i:{any_of(FACTORS.keys() - {'k'})}))s?(?!\w)")
JOINED = re.compile(rf"(?: ?[-–±] ?|(?P<word> to | and )){NUMBER}")

ABOUT = re.compile(
    r"(?i)(?:\b(?:about|around|roughly|approximately|close to|(?P<short>nearly|almost)) |≈ ?"
    rf"|(?<![~\w{NUMBER}])[~∼] ?)\Z"
)
BOUND = re.compile(
    rf"(?i)(?:\b(?:(?P<below>{BELOW})|(?P<above>{ABOVE})|(?:better|worse) than|beats?"
    r"|(?P<most>at (?:the )?(?:very )?most|a maximum of)"
    r"|(?P<least>at (?:the )?(?:very )?least|a minimum of)) "
    r"|(?:(?P<less><=?|[≤⩽])|(?P<more>(?<![-=])>=?|[≥⩾])) ?)\Z"
)
TRAILING_BOUND = re.compile(
    r"(?: \w+)? (?:or (?:(?P<below>less|fewer|lower|smaller|below|under)"
    r"|more|greater|higher|larger|above|over)"
    rf"|at (?:(?P<most>most)|least))\b(?! than| ?[{NUMBER}{PART}])|\+(?![\w{NUMBER}{FORMULA}])"
)
NOT = r"(?:\b(?:no|not|never|cannot|none|nothing|neither|nor|without)|n['’]t)"
DENIES = re.compile(
    rf"(?i)(?:{NOT}(?: (?!only|just)\w+)?"
    r"|(?:^|[.,;:?!] |\b(?:and|but|so|because|that) )(?:no|none|nothing|neither)"  # as the clause's subject
    r"(?: (?!(?:that|which|who|when|where|if|and|but|not|never)\b)\S*[^ .,;:?!]){0,6}) \Z"
)
MAY_DENY = re.compile(rf"(?i){NOT}\b(?:(?! (?:and|but|so|because|while) |[.,;:?!] ).)*\Z")
# These do not always set a limit, as in "the mean over 20 runs". Right after "is", over and under do.
TWO_SENSES = re.compile(r"(?i)(?:over|under|within|a m\w+mum of) ")
AFTER_IS = re.compile(
    r"(?i)\b(?:is|are|was|were|be|stays?|remains?) (?:not |never |still |well |just )?(?:over|under) \Z"
)
ALLOWS_EQUAL = re.compile(r"(?i)equal|most|least|m\w+mum|within|[=≤≥⩽⩾]")
# In "below the baseline of 96%" a binding may give the baseline, or what lies below it.
NAMED_LIMIT = re.compile(
    r"(?i)\b(?:(?P<below>below|beneath|short of)|above|beyond) (?:the|an?|its) "
    r"(?P<name>(?:[\w'’-]+ ){1,2}of )?\Z"
)
# A rising value that never reaches a number stays below it, and a falling one above.
DENIED_VERB = re.compile(
    r"(?i)(?:\b(?:not|never|cannot|fail\w* to)|n['’]t) (?!(?:only|just|the|an?|all|its|at|by|in|of|to) )"
    r"(?:quite |yet |even )?[a-z]+ (?:to )?\Z"
)

UNITS = "mm cm km nm µm μm g kg mg s ms ns µs μs h min px pt Hz kHz MHz GHz dB kB KB MB GB TB x st nd rd th D"
KNOWN_BEFORE = f" ([{{\"“‘'«$€£¥~∼≈<>≤≥⩽⩾=+±#/:.,;|×→—–‑-…{CODE}"
KNOWN_AFTER = re.compile(
    rf"""\Z|[] )}}"”’'».,;:?!%°$€£/×±+=<>≤≥≈|~→—–‑…†{CODE}[-]|{any_of(UNITS.split())}(?![^\W²³])"""
    rf"|\^(?![-−{{(]?[{NUMBER}{EXEMPT}\d])"
)
UNKNOWN_BEFORE = re.compile(r"[√∛∜][ (]?\Z|\^[({]\Z")
UNKNOWN_AFTER = re.compile(
    rf"!(?= [a-z])| (?:[MBkπ‰]|bn|mn|squared|cubed|factorial|{any_of(PARTS)}s|and {PART})(?![\w-])"
)
IN_A_LONGER_NUMBER = re.compile(
    rf"(?i)\b(?:{any_of(SCALES)}{COMMENT}*(?:\sand)?|{any_of(TENS.split())})[\s>]+\Z"
)


@dataclass(frozen=True)
class Wording:
    """`factor` multiplies the number, as in "2 million". `side` is where its value must lie."""

    factor: Fraction = Fraction(1)
    side: Side | None = None
    is_strict: bool = False  # the words rule out the number itself
    # How close the value must be, if the words may also state it: rounded to its side, or to the nearest.
    rounding: Literal["sided", "nearest"] | None = None
    about: Literal["about", "nearly"] | None = None
    words: str = ""  # those before the number that set `side` or `about`
    unread: str = ""  # the fault, if the reader sees another number than the checker does


def wording_of(page: Page, numeral: Numeral) -> Wording:
    formula = page.formula_at(numeral.start)
    if formula and not (page.numeric.get(formula.start) == "number" and numeral.start in page.mathematical):
        return Wording()
    span = formula or numeral
    before, after = around(page, span.start)
    if formula:  # its own words, as in $2\text{ million}$
        before += "".join(f"{words} " for words in _words(page.text[formula.at : numeral.start]))
        after = "".join(f" {words}" for words in _words(page.text[numeral.end : formula.end])) + after
    factor, after = _scale(after)
    if factor == 1 and not numeral.percent:
        factor = _shared_scale(page, span.end, before, after)
    before = re.sub(r"(?:US)?\\?[$€£¥]\Z|\[\Z", "", before)
    if sign := NEGATED.search(before):
        factor, before = -factor, before[: sign.start()] + (sign["word"] or "")
    if unknown := _unknown(page, numeral, before, after):
        return Wording(
            unread=f"{numeral.text} has `{unknown}` beside it, which the checker does not read; "
            "write the number out in figures, spell out a unit, or write a formula with <!--is expression -->"
        )
    if about := ABOUT.search(before):
        return Wording(factor, about="nearly" if about["short"] else "about", words=about[0])
    if factor == 1 and _is_compared(page, numeral, before, after):
        return Wording()
    return replace(_bound(before, after), factor=factor)


def _is_compared(page: Page, numeral: Numeral, before: str, after: str) -> bool:
    """In "so 3 is less than 5" the words are checked on the two numbers, and each states its own value."""
    if not any(match.end() == len(before) for match in IN_WORDS.finditer(before + NUMBER + after)):
        return False
    subject = page.numerals[bisect_left(page.numerals, numeral.start, key=lambda other: other.start) - 1]
    return subject.style != "word" and subject.value != numeral.value


def around(page: Page, start: int) -> tuple[str, str]:
    """The prose before and after a number or formula, within its paragraph or cell."""
    text, at = page.prose.text, page.prose.index[start]
    before, after = text[max(0, at - WINDOW) : at], text[at + 1 : at + WINDOW]
    return before.rpartition("\n")[2], after.partition("\n")[0]


def _words(tex: str) -> list[str]:
    return [words.strip() for words in re.findall(WORDS_IN_LATEX, tex)]


def _scale(after: str) -> tuple[Fraction, str]:
    """The product of the words that follow a number, and the text after them."""
    factor = Fraction(1)
    while scale := SCALE.match(after):
        factor, after = factor * FACTORS[scale[1].casefold()], after[scale.end() :]
    return factor, after


def _shared_scale(page: Page, end: int, before: str, after: str) -> Fraction:
    """The first number of a range takes the sign of the second: 85–96%, or 2–3 million."""
    joined = JOINED.match(after)
    if not joined or (joined["word"] == " and " and not before.lower().endswith("between ")):
        return Fraction(1)
    other = page.numeral_from(end)
    factor = Fraction(1, 100) if other and other.percent else _scale(after[joined.end() :])[0]
    return Fraction(1) if joined["word"] and factor > 1 else factor  # "from 5 to 2 million" shares nothing


def _unknown(page: Page, numeral: Numeral, before: str, after: str) -> str:
    """The sign or word, if any, that makes this number part of another."""
    may_be_factorial = page.mask[(page.formula_at(numeral.start) or numeral).end] == "!"
    found = UNKNOWN_BEFORE.search(before) or UNKNOWN_AFTER.match(after)
    if before.lower().endswith("between ") and after.startswith(" and "):
        found = None
    if numeral.style == "word":
        found = found or IN_A_LONGER_NUMBER.search(page.mask, max(0, numeral.start - WINDOW), numeral.start)
        if (
            numeral.text[:2] in ("a ", "an")
            and numeral.value < 1
            and re.search(rf"(?<!between ){NUMBER} and \Z", before)
        ):
            return "… and"
    sign = found[0] if found else ""
    if not sign and before and before[-1] not in KNOWN_BEFORE:
        sign = before[-1]
    if not sign and (not KNOWN_AFTER.match(after) or (may_be_factorial and numeral.whole)):
        sign = letters[0] if (letters := re.match(r"\w+", after)) else after[0]
    if sign == "!" and not numeral.whole:
        return ""
    return re.sub(f"[{NUMBER}{PART}{EXEMPT}{FORMULA}]", "…", " ".join(sign.replace(COMMENT, "").split()))


def _bound(before: str, after: str) -> Wording:
    if bound := BOUND.search(before):
        is_firm = not TWO_SENSES.match(bound[0]) or bool(AFTER_IS.search(before))
        side, is_denied = _side(bound, bound.lastgroup)
        is_strict = is_firm and side != "unclear" and bool(ALLOWS_EQUAL.search(bound[0])) == is_denied
        words = "not " * is_denied + bound[0]
        return Wording(side=side, is_strict=is_strict, rounding=None if is_firm else "sided", words=words)
    if trailing := TRAILING_BOUND.match(after):
        # In "12 fail at least once" the words belong to what follows.
        is_firm = trailing[0].startswith(" or ") or not re.match(r" \w", after[trailing.end() :])
        return Wording(side="below" if trailing.lastgroup else "above", rounding=None if is_firm else "sided")
    if (named := NAMED_LIMIT.search(before)) and (named["name"] or not after.startswith((" of ", " that "))):
        side, is_denied = _side(named, "below" if named["below"] else "above")
        return Wording(side=side, rounding="nearest", words="not " * is_denied + named[0])
    if denied := DENIED_VERB.search(before):
        return Wording(side="unclear", is_strict="reach" in denied[0], words=denied[0])
    return Wording()


def _side(bound: re.Match[str], kind: str | None) -> tuple[Side, bool]:
    """Where the value lies, and whether a denial has turned the words around."""
    clause, is_below = bound.string[: bound.start()], kind in ("below", "most", "less")
    if denial := DENIES.search(clause):
        is_below, clause = not is_below, clause[: denial.start()]
    # A "not" further off may or may not turn the bound around.
    if not kind or (kind in ("below", "above") and MAY_DENY.search(clause)):
        return "unclear", False
    return "below" if is_below else "above", bool(denial)
