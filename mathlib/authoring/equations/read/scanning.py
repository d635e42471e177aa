"""LaTeX as tokens, with spacing and decoration gone."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.decoration import regrouped, undecorated
from mathlib.authoring.equations.read.spellings import CANONICAL
from mathlib.authoring.equations.read.tokens import NOTHING, Token
from mathlib.authoring.numerals import WORDS_IN_LATEX as WORDS

MAX_TOKENS = 3000
MAX_DEPTH = 30

TOKEN = re.compile(
    rf"""(?P<skip>\s+ | ~ | \\[,;:!>\s] | (?<=\d)\{{,\}}(?=\d{{3}}) | (?<![\d\\])%[^\n]*
        | \\(?:tag\*?|label|[hv]space\*?|[hv]?phantom|(?:text)?color)\s*\{{[^{{}}]*\}}
        | \\(?:(?:display|text|script|scriptscript)style|(?:no)?limits|nonumber|notag|middle
            |mathstrut|[bB]igg?m?
            |hline|(?:en|thin|med|thick)space|space|tiny|small|normalsize|[lL]arge|[hH]uge|footnotesize)
          (?![a-zA-Z]) )
      | {WORDS}
      | \{{\s*\\(?:rm|it|sf|tt)\s+(?P<upright>[^{{}}\\]+)\}} | \\(?:mathrm|text|rm)\s+(?P<letter>[a-zA-Z])
      | (?P<environment>\\begin\s*\{{(?:array|align(?:ed)?at\*?)\}}\s*\{{[^{{}}]*\}}
        | \\(?:begin|end)\s*\{{[a-zA-Z*]+\}})
      | (?P<sized>\\(?:left|right|[bB]igg?[lr])(?![a-zA-Z])) \s* (?P<delimiter>\\[a-zA-Z]+|\\.|.)
      | (?P<row>\\\\(?:\[\s*-?[\d.]+\s*[a-z]{{2}}\s*\])? | \\(?:cr|newline)(?![a-zA-Z]))
      | (?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵀ]+) | (?P<lowered>[₀-₉₊₋ᵢⱼₖₙₘₜ]+)
      | \\math(?:ds|bb)\s*(?:\{{1\}}|1) | \\math(?:sf|rm)\s*(?:\{{T\}}|T)
      | \\not\s*(?:\\(?:in|equiv)\b|=) | :\s*= | =: | \{{=\}} | <= | >= | \.\.\.
      | \\[a-zA-Z]+ | \\. | .""",
    re.VERBOSE | re.DOTALL,
)
BARS = {"|": "vert", r"\|": "Vert"}
LAYOUTS = re.compile(r"((fl)?align(ed)?(at)?|gather(ed)?|split|equation|eqnarray|multline)\*?")
GROUPED_COMMA = re.compile(r"(?<=\d),\d{3}(?!\d)")


def tokenize(tex: str, offset: int = 0) -> list[Token]:
    return list(_tokens(tex, offset))


@lru_cache(maxsize=256)  # a formula is read to see what it mentions, if it claims anything, and to test it
def _tokens(tex: str, offset: int) -> list[Token]:
    tokens: list[Token] = []
    depth = grids = 0
    for token in _scanned(tex, offset):
        if not depth and GROUPED_COMMA.match(tex, token.start - offset):
            continue
        grids += (token.text == r"\begin") - (token.text == r"\end")
        if token.text in ("\\\\", "&", r"\quad") and depth and not grids and _is_in_parentheses(tokens):
            continue  # a long expression broken over two rows
        tokens.append(token)
        depth += token.step
        if depth > MAX_DEPTH or len(tokens) > MAX_TOKENS:
            raise FormulaError(
                f"this formula is past the limit of {MAX_DEPTH} levels of nesting or {MAX_TOKENS:,} tokens; "
                "name a part of it with a symbol",
                token.start,
            )
    return undecorated(regrouped(tokens))


def _scanned(tex: str, offset: int) -> Iterator[Token]:
    for match in TOKEN.finditer(tex):
        if match["raised"] or match["lowered"]:
            start, end = match.start() + offset, match.end() + offset
            yield from (Token(text, start, start) for text in ("^" if match["raised"] else "_", "{"))
            for at, sign in enumerate(unicodedata.normalize("NFKC", match[0]), start):
                yield Token(CANONICAL.get(sign, sign), at, at + 1)
            yield Token("}", end, end)
        elif token := _token(match, offset):
            yield token


def _is_in_parentheses(before: list[Token]) -> bool:
    depth = 0
    for token in reversed(before):
        if (depth := depth + token.step) > 0:
            return token.text != "{"
    return False


def _token(match: re.Match[str], offset: int) -> Token | None:
    start, end = match.start() + offset, match.end() + offset
    if (written := match["word"] or match["upright"] or match["letter"]) or match["word"] == "":
        word = " ".join(re.sub(r"\\[,;! ]|~", " ", written or "").split())
        upright = (
            {"d": "d", "e": "e", "T": r"\top"}.get(word) if re.search(r"\\(?:math)?rm", match[0]) else None
        )
        return Token(upright, start, end) if upright else Token(r"\text", start, end, word) if word else None
    if match["environment"]:
        command, name = re.findall(r"\\[a-z]+|(?<=\{)[a-zA-Z*]+", match[0])[:2]
        return None if LAYOUTS.fullmatch(name) else Token(command, start, end, name)
    if match["sized"]:
        text = CANONICAL.get(match["delimiter"], match["delimiter"])
        text = {".": NOTHING, "<": r"\langle", ">": r"\rangle"}.get(text, text)
        side = "l" if match["sized"] == r"\left" or match["sized"].endswith("l") else "r"
        return Token(f"\\{side}{BARS[text]}" if text in BARS else text, start, end, side * (text == NOTHING))
    if match["skip"]:
        return None
    text = "\\\\" if match["row"] else "".join(match[0].split())
    return Token(CANONICAL.get(text, text), start, end)
