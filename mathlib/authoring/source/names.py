"""Numbers that name something and claim nothing: citations, dates, Step 2, CIFAR-10.

Any of them may be bound all the same, for "Layer 2" can be a result.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mathlib.authoring.number_words import any_of
from mathlib.authoring.numerals import Numeral
from mathlib.authoring.source.inline import Formula

END = r"(?![\d%]|[.,]\d|\s%)"
AND = r"(?:,?\s(?:and|or|to)\s|[–-])"
YEAR = r"(?:1[5-9]\d\d|20[0-4]\d)"
DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
MONTHS = "January February March April May June July August September October November December".split()
MONTH = rf"(?:{any_of(MONTHS)}\b|{any_of(['Sept', *(month[:3] for month in MONTHS)])}\b\.?)"
DATE = rf"""
    {DAY}\s(?:of\s)?{MONTH}(?:,?\s{YEAR}{END})? | {MONTH}\s(?:{DAY},?\s)?{YEAR}{END}
  | (?i:on|by|due|from|until)\s{MONTH}\s{DAY}(?:,?\s{YEAR})?{END}
  | {MONTH}\s{DAY}{END}(?=[.,;:)]|\s*(?:\||$))
  | {YEAR}-(?:0\d|1[0-2])-[0-3]\d{END} | {DAY}/{DAY}/{YEAR}{END}
  | (?i:the|early|late|mid)[\s-]{YEAR}(?<=0)['’]?s\b(?:{AND}{YEAR}(?<=0)s\b)?
"""

HEDGES = "About Around Roughly Nearly Almost Over Under Only Just Exactly All Some After Step Epoch Total"
AUTHOR = rf"(?!{any_of(HEDGES.split())}s?\b)(?:[A-ZÀ-ÞĀ-Ž][^\W\d_]{{1,30}}(?:['’]s)?|et\sal\.?)[*_\x04]*"
YEARS = rf"{YEAR}[a-z]?(?:,\s{YEAR}[a-z]?){{0,5}}"
CITATION = rf"""
    {AUTHOR}\s[(\[]{YEARS}(?=[)\]\x04]|,\s(?:pp?\.|ch|[A-Z§\x05]))
  | {AUTHOR},?\s{YEARS}(?=[)\]\x04]|(?:;|,\s(?:pp?\.|ch\.|[§\x05]))[^()]{{1,200}}\))
  | pp?\.\s?\d{{1,5}}(?:(?:--|{AND})\d{{1,5}})?{END}
"""
# After these words a bracket holds a value, as in "the shape is [3, 7]".
HOLDS_VALUE = """is are was were be been being become became equal give gave return print get got yield has
    have had produce predict of to at as from with and or than over on within between into inside outside the
    interval range shape vector list array tensor row column output input value size indices count label
    weight point pair"""
REFERENCE = r"[1-9]\d{0,2}"
BRACKETED = rf"""
    (?:(?!(?i:{any_of(HOLDS_VALUE.split())}s?|in)\s)[^\W\d_]{{2,30}}|et\sal\.)[*_]*\s
    \[{REFERENCE}(?:(?:,\s?|[–-]|\],\s\[){REFERENCE}){{0,20}}\]
  | [Ii]n\s\[{REFERENCE}\]
"""

STEPS = """Step Stage Phase Layer Block Rule Case Item Task Level Option Method Model Experiment Property
    Assumption Remark Hint Listing Version Row Column"""
PLACES = "line slide page"
PARTS = "figure table exercise equation theorem lemma"
COUNT = rf"(?:0|[1-9]\d?(?:\.\d\d?)*){END}"
POINTS = r"(?i:see|in|on)"
LABELS = rf"""
    {any_of(STEPS.split())}(?:\s{COUNT}|s\s{COUNT}(?:,\s{COUNT})*{AND}{COUNT})
  | (?i:see|in)\s(?:step|stage|layer)(?:\s\d{END}|s\s\d(?:,\s\d)*{AND}\d{END})
  | (?:{any_of(PLACES.title().split())}|{POINTS}\s{any_of(f"{PLACES} {PARTS}".split())})
    (?:\s\d{{1,4}}(?:\.\d\d?)*|s\s\d{{1,4}}(?:,\s\d{{1,4}})*{AND}\d{{1,4}}){END}
  | (?i:equations?|eqn?s?\.|formulas?|inequality)\s\({COUNT}[a-z]?\)(?:(?:,\s|{AND})\({COUNT}[a-z]?\))*
  | Eqn?s?\.\s{COUNT}(?:(?:,\s{COUNT})*{AND}{COUNT})?
"""
IN_A_NAME = rf"""
    [1-9]-?D\b | \d{{1,9}}(?:,\d{{3}})*(?:st|nd|rd|th)\b
  | (?:[A-Z][A-Za-z\d]{{1,30}}|top)-[1-9]\d{{0,3}}(?:\.\d)?{END}
"""
NAME = re.compile(
    rf"(?<![^\W_])(?<!\d[.,])(?=\w)(?:{DATE}|{CITATION}|{BRACKETED}|{LABELS}|{IN_A_NAME})"
    rf"| ^[ \t>*+-]{{0,8}}\[{REFERENCE}\](?=\s[A-Z])",  # an entry in a list of references
    re.VERBOSE | re.MULTILINE,
)
TAG = re.compile(r"\\tag\*?\s*\{([^{}]*)\}")
TO_A_TAG = re.compile(r"\b(?i:by|from|in|into|see|using|with|and)\s\(([\w.]+)\)")


def with_labels(numerals: Iterable[Numeral], text: str, formulas: list[Formula]) -> Iterator[Numeral]:
    """The numerals of a text, with `label` set on those that only name something."""
    tags = {tag for formula in formulas for tag in TAG.findall(formula.tex)}
    names = [*NAME.finditer(text), *(match for match in TO_A_TAG.finditer(text) if match[1] in tags)]
    covered = {offset for name in names for offset in range(*name.span())}
    for numeral in numerals:
        is_label = numeral.style != "word" and {numeral.start, numeral.end - 1} <= covered
        yield replace(numeral, label=True) if is_label else numeral
