"""Tell the formulas that are made only of numbers. Their numbers are claims, as in prose."""

import re
from typing import Literal

from mathlib.authoring.numerals import WORDS_IN_LATEX, Numeral
from mathlib.authoring.source.inline import Formula

# One number, as $-1$; numbers side by side, as $[0, 1]$ or $2 \times 3$; or arithmetic, as $\sqrt2$.
Kind = Literal["number", "list", "expression"]

N = "\x00"  # stands for a number; no page holds this character
LAYOUT = re.compile(
    r"""\\(?:tag\*?|label|hspace\*?|[hv]?phantom|(?:text)?color|begin\{array\})\s*\{[^{}]*\}
      | \\(?:begin|end)\{(?![vV]matrix)\w+\*?\} | \\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])\.?
      | \\(?:(?:display|text|script)style|mathbf|mathsf|boldsymbol|bm|bf|boxed|underline|hline)(?![a-zA-Z])
      | (?<!\\)\\[!$] | \^\s*\{?\\(?:circ|top|intercal)\}?""",
    re.VERBOSE,
)
ROW = re.compile(r"\\\\(?:\s*\[[^\]]*\])?|\\cr\b")
SPACE = re.compile(r"\\[,;: ]|\\q?quad|[\s~]")
WORDS = re.compile(rf"{WORDS_IN_LATEX}(?:\s*\^\s*(?:{N}|-?\d|\{{(?:{N}|-?\d)\}}))?")
W = "\x01"  # and this for words, or a unit
BRACKETS = r"[][(){}]|\\[{}]|\\[lr]angle"
ONE = re.compile(rf"[{{(+{W}]*{N}(?:[}}).,;{W}]|/{W})*")
BETWEEN = re.compile(
    rf"{BRACKETS}|[,;:&.±× {W}]|/{W}|\\(?:times|pm|[lcvd]?dots|%)|(?<!{N})[-+]?\\infty|(?<![{N}{W})\]}}])\+"
)
ARITHMETIC = re.compile(
    r"""[-−+*/·^!|_\d⋅∗÷∓√∛πℯ∞⌊⌋⌈⌉‖₀-₉] | \\\| | (?<![a-zA-Z\\])e(?![a-zA-Z]) | \\(?:begin|end)\{[vV]matrix\}
      | \\(?:[dtc]?frac|sqrt|[dt]?binom|cdot|div|over|mp|pi|infty|log|ln|exp|(?:arc)?(?:sin|cos|tan)h?|max|min
            |[lr](?:floor|ceil|[vV]ert))(?![a-zA-Z])""",
    re.VERBOSE,
)


def kind_of(formula: Formula, numerals: list[Numeral]) -> Kind | None:
    """None if the formula holds a symbol or a relation. `numerals` are those of its mathematics."""
    if not numerals:
        return None
    characters = list(formula.tex)
    for numeral in numerals:
        at = numeral.start - formula.at
        characters[at : at + len(numeral.text)] = [N, *[""] * (len(numeral.text) - 1)]
    shape = WORDS.sub(W, LAYOUT.sub("", ROW.sub(";", "".join(characters))))
    is_mixed = N * 2 in shape  # as in 2\frac12
    shape = re.sub(" +", " ", SPACE.sub(" ", shape)).replace(" +", "+").replace(" -", "-")
    if re.search(rf"(?:^|[^{N}}}){W} /]) ?{W} ?[-+(/^_]", shape):
        return None  # a symbol or a function with a name in words
    if ONE.fullmatch(shape.replace(" ", "")):
        return "number"
    if not BETWEEN.sub("", shape).strip(N):
        is_product = re.search(rf"[{N})\]] ?[(\[]|[)\]] ?{N}", shape)
        return "expression" if is_mixed or is_product else "list"
    return None if BETWEEN.sub("", ARITHMETIC.sub("", shape)).strip(N) else "expression"


def is_unit_power(formula: Formula, mask: str) -> bool:
    """Whether it only ends the unit or name before it, as in m$^2$."""
    return mask[formula.start - 1].isalpha() and bool(
        re.fullmatch(r"\^(?:[1-4]|\{-?[1-4]\})|⁻?[¹²³⁴]", formula.tex)
    )
