"""Tell the numbers that claim something from those that are markup, labels or notation."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from mathlib.authoring.numerals import (
    RAISED,
    TO_PLAIN,
    UNSIGNED,
    WORDS_IN_LATEX,
    Numeral,
    from_match,
    in_prose,
)
from mathlib.authoring.source.inline import EXEMPT, MARKUP, Formula
from mathlib.authoring.source.names import NAME

LABEL_NUMBER = r"[1-9]\d?(?:\.\d{1,2})*(?![\d%]|[.,]\d)"
LABELS = """Part Section Chapter Appendix Figure Table Exercise Example Equation Theorem Lemma Definition
    Proposition Corollary Algorithm Week Lecture Lesson Module Lab Homework Assignment Problem Question"""
# "in part 5" points somewhere, and "for the most part 45 pass" does not.
POINTING = "|".join(rf"(?<=\b{word}\s)" for word in "in In see See of to and from until than".split())
LABEL_WORD = rf"{'|'.join(LABELS.split())}|Eq\.|Fig\.|(?:{POINTING})(?:part|section|chapter)"
LABEL = rf"""
    (?:\b(?:{LABEL_WORD})\s|§\s?){LABEL_NUMBER}
  | (?:\b(?:{LABEL_WORD})s\s|§§\s?){LABEL_NUMBER}(?:,\s{LABEL_NUMBER})*
    (?:,?\s(?:and|or|to)\s|[–-]){LABEL_NUMBER}
  | \b(?:https?://|doi:|arXiv:)[^\s<>]+ | :[a-z]+(?:-\w+)+:
"""
OWN_NUMBER = (
    rf"(?:{LABEL_NUMBER}(?=[.:)] )|(?!(?:1[3-9]|[2-9]\d) ){LABEL_NUMBER}(?= [A-Z]))"  # no "45 Failed"
)
HEADING_NUMBER = re.compile(rf"(?m)^[ \t>]*#{{1,6}}[ \t]+({OWN_NUMBER})")
LIST_MARKER = re.compile(r"(?m)^[ \t>]*(\d+\.)[ \t]")
# Markup that the reader does not see. A group named `shown` is seen after all, but only as plain text.
HIDDEN = [
    re.compile(r"""\]\(\s*(?:<[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))*)(?:\s+(["'])(?P<shown>.*?)\1)?\s*\)"""),
    re.compile(r"""(?m)^ {0,3}\[[^\]^\n]+\]:[ \t]*\S+(?:[ \t]+["'(](?P<shown>.*)["')])?[ \t]*$"""),
    re.compile(r"(?m)^\*\[[^\]\n]+\]:(?P<shown>.*)"),
    re.compile(r"\[\^[^\]\s]+\]|(?<=\])\[[^\[\]\n]*\]|&(?!minus;)#?\w+;"),
    re.compile(r"\{:?[ \t]*(?:[#.][A-Za-z_]|#\d|[\w-]+=)[^{}\n]*\}"),
    re.compile(
        r"""(?<!10)</?(?!sup>)[A-Za-z][\w-]*(?:\s+[\w:-]+(?:=(?:"[^"]*"|'[^']*'|[^\s<>"']+))?)*\s*/?>"""
    ),
]
SHOWN_ATTRIBUTE = re.compile(
    r"""\b(?:alt|title|aria-label|data-toc-label)=(["'])(?P<shown>.*?)\1""", re.DOTALL
)
ALT_TEXT = re.compile(r"!\[((?:[^\[\]]|\[[^\[\]]*\])*)\]")

TEXT = re.compile(WORDS_IN_LATEX)
NOT_A_NUMBER = re.compile(
    r"""\\(?:tag\*?|label|hspace\*?|[hv]?phantom|(?:text)?color|begin\{x*align(?:ed)?at\*?\})\s*\{[^{}]*\}
      | \\\\\s*\[[^\]]*\] | \\m?kern\s*-?[\d.]+[a-z]{2} | \\math(?:ds|bb|bf)\s*(?:\{1\}|1)
      | (?<=\x05)\s*(?:\^\s*(?:\d|\{-?\d\})|⁻?[¹²³⁴](?![⁰¹²³⁴-⁹]))  # a unit's power
      | ⁽[⁰¹²³⁴-⁹]+⁾
      | _\s*\d | \^\s*\{\s*[\[(]\d+[\])]\s*(?:\\top\s*)?\}""",
    re.VERBOSE,
)
SUBSCRIPT = re.compile(r"_\s*\{(?:[^{}]|\{[^{}]*\})*\}")
IN_FORMULA = re.compile(rf"(?P<sign>[-−]\s*)?(?:{UNSIGNED}) | (?P<alone>{RAISED})", re.VERBOSE)
BEFORE_A_SIGN = re.compile(
    r"(?:^|[=<>≈≤≥≠≡∈→←×·⋅÷(\[{,;&+*/^:~]|\\(?:[\\,;: !]|cr|[lg]eq?|approx|neq?|times|cdot|q?quad|to|in|sim)"
    r"|\\begin\{\w+\})\s*$"
)


def hide_markup(mask: str) -> tuple[str, list[tuple[int, int]]]:
    """The mask without link targets, tags and the like, and the ranges that can hold only plain text."""
    plain = [match.span(1) for match in ALT_TEXT.finditer(mask)]

    def hide(match: re.Match[str]) -> str:
        shown = [m.span("shown") for m in SHOWN_ATTRIBUTE.finditer(match.string, *match.span())]
        shown += [match.span("shown")] if match.groupdict().get("shown") else []
        plain.extend(shown)
        kept = list(MARKUP * len(match[0]))
        for start, end in shown:
            kept[start - match.start() : end - match.start()] = match.string[start:end]
        return "".join(kept)

    for pattern in HIDDEN:
        mask = pattern.sub(hide, mask)
    return mask, plain


def without_labels(text: str, terms: Sequence[str]) -> str:
    """The text with a cover over every number that claims nothing."""
    return NAME.sub(lambda match: EXEMPT * len(match[0]), without_pointers(text, terms))


def without_pointers(text: str, terms: Sequence[str]) -> str:
    """The text with a cover over the author's terms, and over labels such as Part 5 that no code computes."""
    listed = [r"\s+".join(map(re.escape, term.split())) for term in sorted(terms, key=len, reverse=True)]
    pattern = "".join(rf"(?<![\d.])(?i:{term})(?!\d|\.\d)|" for term in listed) + LABEL
    return re.sub(pattern, lambda match: EXEMPT * len(match[0]), text, flags=re.VERBOSE)


def in_formula(formula: Formula, terms: Sequence[str]) -> tuple[list[Numeral], list[Numeral]]:
    """The numbers in a formula's mathematics, leaving out indices, and those in its words."""

    def blank(match: re.Match[str]) -> str:
        return EXEMPT * len(match[0])

    words = [
        numeral
        for text in TEXT.finditer(formula.tex)
        for numeral in in_prose(
            without_labels(re.sub(r"[_^]\{?-?\d+|\$[012]\$", blank, text[1]), terms),
            formula.at + text.start(1),
        )
        if numeral.style != "word"
    ]
    tex = NOT_A_NUMBER.sub(blank, TEXT.sub(blank, formula.tex))
    tex = SUBSCRIPT.sub(lambda script: re.sub(r"(?<![\d.])\d+(?![\d.])", blank, script[0]), tex)
    return list(_mathematical(_without_list_commas(tex), formula)), words


def _without_list_commas(tex: str) -> str:
    """Inside brackets a comma separates, so that [1,200] holds two numbers."""
    depth, result = 0, []
    for before, character in zip(" " + tex, tex, strict=False):
        depth += (character in "([") - (character in ")]")
        result.append(";" if character == "," and depth > 0 and before not in "{\\" else character)
    return "".join(result)


def _mathematical(tex: str, formula: Formula) -> Iterator[Numeral]:
    position = 0
    while match := IN_FORMULA.search(tex, position):
        if match["sign"] and not BEFORE_A_SIGN.search(tex[max(0, match.start() - 40) : match.start()]):
            position = match.end("sign")  # a subtraction
            continue
        position = match.end()
        if raised := match["alone"]:  # the power of a symbol, as in x⁵
            power = int(raised.translate(TO_PLAIN))
            numeral = Numeral(
                formula.at + match.start(),
                raised,
                Fraction(power),
                digits=str(abs(power)),
                negative=power < 0,
            )
        else:
            numeral = from_match(match, formula.at)
        plain = unicodedata.normalize("NFKC", re.sub(RAISED, r" \g<0>", match[0]))
        is_small = all(
            run in "012" and len(run) == 1
            for run in re.findall(r"[\d.]+", re.sub(r"frac(\d)", r"\1 ", plain))
        )
        yield replace(numeral, notation=is_small and not numeral.percent and numeral.style != "scientific")
