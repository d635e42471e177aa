"""Refuse a formula that is too large, in one pass, before anything reads or typesets it."""

import re

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.scanning import MAX_DEPTH, MAX_TOKENS

MAX_CHARACTERS = 30_000  # words and spacing are few tokens or none, and still take time to typeset
ADVICE = "split it, or name a part of it with a symbol"
PIECE = re.compile(
    r"""(?P<free>[\s~]+ | \\[,;:!\ ] | \\(?:[bB]igg?[lrm]?|displaystyle|limits)(?![a-zA-Z]))
      | \\(?:text[a-z]*|mbox|mathrm|operatorname|label|tag)\*?\{[^{}]*\}
      | (?P<opens>\{ | \\begin\{[^{}]*\} | \\left(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\.|[^{}]))
      | (?P<closes>\} | \\end\{[^{}]*\} | \\right(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\.|[^{}]))
      | (?P<bracket>[(\[] | \\\{ | \\l(?:angle|[vV]ert|floor|ceil))
      | (?P<unbracket>[)\]] | \\\} | \\r(?:angle|[vV]ert|floor|ceil))
      | \\[a-zA-Z]+ | \\. | .""",
    re.VERBOSE | re.DOTALL,
)


def require_short(tex: str) -> None:
    if len(tex) > MAX_CHARACTERS:
        raise FormulaError(f"this formula is past the limit of {MAX_CHARACTERS:,} characters; {ADVICE}", 0)


def require_within_limits(tex: str) -> None:
    require_short(tex)
    tokens = groups = brackets = 0  # apart, as a bracket that closes nothing closes no group
    for piece in PIECE.finditer(tex):
        kind = piece.lastgroup
        tokens += kind != "free"
        groups = max(0, groups + (kind == "opens") - (kind == "closes"))
        brackets = max(0, brackets + (kind == "bracket") - (kind == "unbracket"))
        if tokens > MAX_TOKENS:
            raise FormulaError(f"this formula is past the limit of {MAX_TOKENS:,} tokens; {ADVICE}", 0)
        if groups + brackets > MAX_DEPTH:
            raise FormulaError(
                f"this formula is past the limit of {MAX_DEPTH} levels of nesting; {ADVICE}", piece.start()
            )
