"""LaTeX as tokens, with spacing and decoration gone and one spelling for each thing."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import lru_cache

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.signs import RELATIONS
from mathlib.authoring.numerals import WORDS_IN_LATEX as WORDS

MAX_TOKENS = 3000
MAX_DEPTH = 30

TOKEN = re.compile(
    rf"""(?P<skip>\s+ | ~ | \\[,;:!\ ] | (?<=\d)\{{,\}}(?=\d{{3}})
        | \\(?:tag\*?|label|hspace\*?|[hv]?phantom|(?:text)?color)\s*\{{[^{{}}]*\}}
        | \\(?:(?:display|text|script)style|(?:no)?limits|nonumber|notag|middle|mathstrut|[bB]igg?m?)
          (?![a-zA-Z])
        | \\(?:left|right)\s*\. )
      | {WORDS}
      | (?P<environment>\\begin\{{(?:array|align(?:ed)?at\*?)\}}\{{[^{{}}]*\}}
        | \\(?:begin|end)\{{[a-zA-Z*]+\}})
      | (?P<sized>\\(?:left|right|[bB]igg?[lr])(?![a-zA-Z])) \s* (?P<delimiter>\\[a-zA-Z]+|\\.|.)
      | (?P<row>\\\\(?:\[[^\]]*\])?)
      | \\math(?:ds|bb)\s*(?:\{{1\}}|1) | \\math(?:sf|rm)\s*(?:\{{T\}}|T) | := | \{{=\}}
      | \\[a-zA-Z]+ | \\. | .""",
    re.VERBOSE | re.DOTALL,
)
SPELLINGS = {
    r"\le": r"\leq \leqq \leqslant ≤",
    r"\ge": r"\geq \geqq \geqslant ≥",
    r"\ne": r"\neq ≠",
    "<": r"\lt",
    ">": r"\gt",
    "=": r":= {=} \coloneqq \equiv \triangleq",
    r"\approx": "≈",
    r"\in": r"\isin ∈",
    r"\notin": "∉",
    r"\to": r"\rightarrow \longrightarrow \rarr →",
    r"\leftarrow": r"\gets \longleftarrow \larr ←",
    ":": r"\colon",
    "-": "−",
    r"\times": "×",
    r"\cdot": "·",
    r"\odot": "⊙",
    r"\top": r"\intercal \mathsf{T} \mathsfT \mathrmT",
    r"\frac": r"\dfrac \tfrac \cfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\bar": r"\overline",
    r"\mathbf": r"\boldsymbol \bm",
    r"\epsilon": r"\varepsilon ε",
    r"\phi": r"\varphi φ",
    r"\sigma": "σ",
    r"\alpha": "α",
    r"\delta": "δ",
    r"\eta": "η",
    r"\theta": "θ",
    r"\mu": "μ",
    r"\partial": "∂",
    r"\log": r"\ln",
    "*": r"\ast \star",
    "|": r"\vert",
    r"\|": r"\Vert",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    r"\quad": r"\qquad",
    r"\implies": r"\Rightarrow \Longrightarrow ⇒ ⟹",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
    r"\indicator": r"\mathds{1} \mathds1 \mathbb{1} \mathbb1",
}
CANONICAL = {other: one for one, others in SPELLINGS.items() for other in others.split()}
BARS = {"|": "vert", r"\|": "Vert"}
OPENERS = {"(", "[", "{", r"\{", r"\langle", r"\lvert", r"\lVert", r"\lfloor", r"\lceil", r"\begin"}
CLOSERS = {")", "]", "}", r"\}", r"\rangle", r"\rvert", r"\rVert", r"\rfloor", r"\rceil", r"\end"}
LAYOUTS = re.compile(r"(align(ed)?(at)?|gather(ed)?|split|equation)\*?")
GROUPED_COMMA = re.compile(r"(?<=\d),\d{3}(?!\d)")


@dataclass(frozen=True)
class Token:
    """`text` is the canonical spelling. A word has the text `\\text`; `name` holds it, or an environment."""

    text: str
    start: int
    end: int
    name: str = ""

    @property
    def key(self) -> str:
        return f"{self.text}{{{self.name}}}" if self.name else self.text

    @property
    def step(self) -> int:
        """What this token does to the depth of nesting."""
        return (self.text in OPENERS) - (self.text in CLOSERS)


def tokenize(tex: str, offset: int = 0) -> list[Token]:
    return list(_tokens(tex, offset))


@lru_cache(maxsize=256)  # a formula is read to see what it mentions, if it claims anything, and to test it
def _tokens(tex: str, offset: int) -> list[Token]:
    tokens: list[Token] = []
    depth = grids = 0
    for match in TOKEN.finditer(tex):
        token = _token(match, offset)
        if re.fullmatch(r"\\left\s*\.", match[0]) and _is_closed_by_bar(tex, match.start()):
            token = Token(r"\lvert", match.start() + offset, match.end() + offset, ".")
        if not token or (not depth and GROUPED_COMMA.match(tex, match.start())):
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
    return _undecorated(tokens)


def _is_closed_by_bar(tex: str, start: int) -> bool:
    depth = 0
    for found in re.finditer(r"\\(left|right)(?![a-zA-Z])\s*(\||\\r?vert)?", tex[start:]):
        if not (depth := depth + (1 if found[1] == "left" else -1)):
            return bool(found[2])
    return False


def _is_in_parentheses(before: list[Token]) -> bool:
    depth = 0
    for token in reversed(before):
        if (depth := depth + token.step) > 0:
            return token.text != "{"
    return False


def _token(match: re.Match[str], offset: int) -> Token | None:
    start, end = match.start() + offset, match.end() + offset
    if match["word"] is not None:
        word = " ".join(re.sub(r"\\[,;! ]|~", " ", match["word"]).split())
        upright = {"d": "d", "e": "e", "T": r"\top"}.get(word) if "mathrm" in match[0] else None
        return Token(upright, start, end) if upright else Token(r"\text", start, end, word) if word else None
    if match["environment"]:
        command, name = re.findall(r"\\[a-z]+|(?<=\{)[a-zA-Z*]+", match[0])[:2]
        return None if LAYOUTS.fullmatch(name) else Token(command, start, end, name)
    if match["sized"]:
        text = CANONICAL.get(match["delimiter"], match["delimiter"])
        side = "l" if match["sized"] == r"\left" or match["sized"].endswith("l") else "r"
        return Token(f"\\{side}{BARS[text]}" if text in BARS else text, start, end)
    if match["skip"]:
        return None
    text = "\\\\" if match["row"] else "".join(match[0].split())
    return Token(CANONICAL.get(text, text), start, end)


def closing(tokens: list[Token], index: int) -> int:
    """The index of the token that closes the one at `index`."""
    depth = 0
    for position in range(index, len(tokens)):
        depth += tokens[position].step
        if depth <= 0:
            return position
    raise FormulaError(f"this {tokens[index].text} is never closed", tokens[index].start)


def outermost(tokens: list[Token], texts: Container[str]) -> list[int]:
    """Where these tokens stand outside all brackets."""
    depth, found = 0, []
    for index, token in enumerate(tokens):
        if not depth and token.text in texts:
            found.append(index)
        depth += token.step
    return found


def split(tokens: list[Token], texts: Container[str]) -> list[list[Token]]:
    cuts = [-1, *outermost(tokens, texts), len(tokens)]
    return [tokens[cuts[i] + 1 : cuts[i + 1]] for i in range(len(cuts) - 1)]


def commas(tokens: list[Token]) -> list[list[Token]]:
    return split(tokens, {",", ";"})


def _undecorated(tokens: list[Token]) -> list[Token]:
    """A box or brace groups what it holds as parentheses do, unless it holds a whole statement."""
    for index in reversed(range(len(tokens) - 1)):
        token = tokens[index]
        if token.text not in (r"\boxed", r"\underbrace", r"\overbrace", r"\cancel", r"\bcancel"):
            continue
        last = closing(tokens, index + 1)
        inner, after = tokens[index + 2 : last], last + 1
        if tokens[index + 1].text != "{":
            raise FormulaError(f"put what {token.text} covers in braces", token.start)
        if "brace" in token.text and after + 1 < len(tokens) and tokens[after].text in ("_", "^"):
            after = closing(tokens, after + 1) + 1
            label = tokens[last + 2 : after]
            if any(t.text not in ("{", "}", r"\text") for t in label):
                raise FormulaError(
                    rf"label {token.text} with \text{{words}} only; a formula there goes unchecked",
                    token.start,
                )
        if not outermost(inner, RELATIONS):
            inner = [replace(token, text="("), *inner, Token(")", tokens[last].start, tokens[after - 1].end)]
        tokens[index:after] = inner
    return tokens
