"""A page as a reader sees it, so that no mark, tag or line break can hide the words around a number."""

import html
import re
from dataclasses import dataclass

from mathlib.authoring.numerals import Numeral
from mathlib.authoring.source.blocks import Block
from mathlib.authoring.source.inline import COMMENT, EXEMPT, FORMULA, MARKUP, Formula
from mathlib.authoring.source.numeric import Kind

NUMBER, PART = "\ue010", "\ue011"  # a number, and a fraction in words
STAND_INS = f"{NUMBER}{PART}{EXEMPT}{FORMULA}"
SIGNS = {"-": "−", "+": "+", r"\times": "×", r"\pm": "±", r"\%": "%", r"^\circ": "°", r"^{\circ}": "°"}
SIGNS |= {r"\sim": "~", r"\approx": "≈", r"\pi": "π"}
OPENING = re.compile(r"[ \t>]*(?:#+|[-*+:])[ \t]")  # of a heading or a list item
ENTITY = re.compile(r"&#?\w+;")
TAG = re.compile(r"<(/?)([A-Za-z]\w*+)[^<>]*>")
WITHIN_A_LINE = "a abbr b big del em font i ins kbd mark s small span strong sub sup u".split()
SENTENCE_END = re.compile(
    rf"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bal)(?<!\bEq)(?<!\bFig)[.?!][*_\"”’')\]{COMMENT}{MARKUP}]*\s"
)
ENDS_IN_A_STOP = re.compile(r"(?<!\\right)\.(?:\s|\}|\\(?:end|label|tag\*?)\{[^{}]*\})*\Z")


@dataclass(frozen=True)
class Prose:
    """`text` has one line to a paragraph or cell, and one character for each number and formula."""

    text: str
    index: dict[int, int]  # where each of these is in `text`, by its offset on the page
    sentences: list[int]  # the offsets on the page at which sentences begin


def read_prose(
    text: str,
    mask: str,
    blocks: list[Block],
    numerals: list[Numeral],
    formulas: list[Formula],
    numeric: dict[int, Kind],
) -> Prose:
    """`numerals` are those outside formulas."""
    unquoted = re.sub(r"(?m)^[ \t>]+", lambda margin: " " * len(margin[0]), mask)
    seen = list(re.sub(rf"[\s{NUMBER}{PART}]", " ", unquoted).replace(FORMULA, COMMENT))

    def put(start: int, end: int, new: str) -> None:
        seen[start:end] = [new, *[""] * (end - start - 1)]

    for block in blocks:
        seen[block.end] = "\n"
        if opening := OPENING.match(mask, block.start, block.end):
            put(*opening.span(), " ")
        if block.kind == "table":
            for edge in re.compile(r"[|\n]").finditer(mask, block.start, block.end):
                seen[edge.start()] = "\n"
    for entity in ENTITY.finditer(text):
        if mask[entity.start()] == MARKUP:
            put(*entity.span(), re.sub(rf"[\s{STAND_INS}]", " ", html.unescape(entity[0])))
    for tag in TAG.finditer(text):
        if mask[tag.start()] == MARKUP or re.fullmatch(r"</?\w+>", mask[tag.start() : tag.end()]):
            put(*tag.span(), "^" if tag[0] == "<sup>" else "" if tag[2] in WITHIN_A_LINE else "\n")
    spans = []
    for numeral in numerals:
        is_part = numeral.style == "word" and numeral.value.denominator > 1
        spans.append((numeral.start, numeral.end, EXEMPT if numeral.label else PART if is_part else NUMBER))
    for formula in formulas:
        stand_in = SIGNS.get(formula.tex.strip(), NUMBER if formula.start in numeric else FORMULA)
        spans.append((formula.start, formula.end, stand_in))
    for span in spans:
        put(*span)
    starts = sorted(start for start, _, new in spans if new in STAND_INS and seen[start] == new)
    shown = re.sub(rf"[_{COMMENT}{MARKUP}]|(?<! )\*|\*(?! )", "", "".join(seen))
    shown = re.sub(" ?\n ?", "\n", re.sub("  +", " ", shown)).lstrip()
    places = (match.start() for match in re.finditer(f"[{STAND_INS}]", shown))
    sentences = [0, *(end.end() for end in SENTENCE_END.finditer(mask))]
    sentences += [formula.end for formula in formulas if ENDS_IN_A_STOP.search(formula.tex[-200:])]
    return Prose(shown, dict(zip(starts, places, strict=True)), sorted(sentences))
