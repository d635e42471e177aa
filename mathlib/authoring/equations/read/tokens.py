"""LaTeX as tokens, with spacing and decoration gone and one spelling for each thing."""

import re
import unicodedata
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.signs import CONNECTIVES, RELATIONS
from mathlib.authoring.numerals import WORDS_IN_LATEX as WORDS

MAX_TOKENS = 3000
MAX_DEPTH = 30

TOKEN = re.compile(
    rf"""(?P<skip>\s+ | ~ | \\[,;:!>\s] | (?<=\d)\{{,\}}(?=\d{{3}}) | (?<![\d\\])%[^\n]*
        | \\(?:tag\*?|label|[hv]space\*?|[hv]?phantom|(?:text)?color)\s*\{{[^{{}}]*\}}
        | \\(?:(?:display|text|script|scriptscript)style|(?:no)?limits|nonumber|notag|middle|mathstrut|[bB]igg?m?
            |hline|(?:en|thin|med|thick)space|space|tiny|small|normalsize|[lL]arge|[hH]uge|footnotesize)
          (?![a-zA-Z]) )
      | {WORDS}
      | \{{\s*\\(?:rm|it|sf|tt)\s+(?P<upright>[^{{}}\\]+)\}} | \\(?:mathrm|text|rm)\s+(?P<letter>[a-zA-Z])
      | (?P<environment>\\begin\s*\{{(?:array|align(?:ed)?at\*?)\}}\s*\{{[^{{}}]*\}}
        | \\(?:begin|end)\s*\{{[a-zA-Z*]+\}})
      | (?P<sized>\\(?:left|right|[bB]igg?[lr])(?![a-zA-Z])) \s* (?P<delimiter>\\[a-zA-Z]+|\\.|.)
      | (?P<row>\\\\(?:\[\s*-?[\d.]+\s*[a-z]{{2}}\s*\])? | \\(?:cr|newline)(?![a-zA-Z]))
      | (?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵀ]+) | (?P<lowered>[₀-₉₊₋ᵢⱼₖₙₘₜ]+)
      | \\math(?:ds|bb)\s*(?:\{{1\}}|1) | \\math(?:sf|rm)\s*(?:\{{T\}}|T) | \\not\s*(?:\\in\b|=) | :\s*= | =: | \{{=\}} | <= | >= | \.\.\.
      | \\[a-zA-Z]+ | \\. | .""",
    re.VERBOSE | re.DOTALL,
)
SPELLINGS = {
    r"\le": r"\leq \leqq \leqslant ≤ ⩽ <=",
    r"\ge": r"\geq \geqq \geqslant ≥ ⩾ >=",
    r"\ne": r"\neq \not= ≠",
    "<": r"\lt",
    ">": r"\gt",
    "=": r":= =: {=} \doteq \eqqcolon ≔ ≡ \coloneqq \equiv \triangleq",
    r"\approx": "≈",
    r"\in": r"\isin ∈",
    r"\notin": r"\not\in ∉",
    r"\to": r"\rightarrow \longrightarrow \rarr →",
    r"\leftarrow": r"\gets \longleftarrow \larr ←",
    ":": r"\colon",
    "-": "−",
    r"\times": "×",
    r"\cdot": "· ⋅ ∙",
    r"\odot": "⊙",
    r"\top": r"\intercal \mathsf{T} \mathsfT \mathrmT",
    r"\frac": r"\dfrac \tfrac \cfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\bar": r"\overline",
    r"\mathbf": r"\boldsymbol \bm \pmb \bold \bf",
    r"\epsilon": r"\varepsilon ε ϵ",
    r"\phi": r"\varphi φ ϕ",
    r"\lambda": "λ",
    r"\mathcal": r"\cal",
    r"\mathbb": r"\Bbb",
    r"\dots": r"\ldots \cdots \dotsb \dotsc \dotsm \dotso ... … ⋯",
    r"\vdots": "⋮",
    r"\ddots": "⋱",
    r"\infty": "∞",
    r"\nabla": "∇",
    r"\sum": "∑",
    r"\prod": "∏",
    r"\int": "∫",
    r"\sqrt": "√",
    r"\pm": "±",
    r"\mp": "∓",
    r"\div": "÷",
    r"\forall": "∀",
    r"\propto": "∝",
    r"\sim": "∼",
    r"\ell": "ℓ",
    r"\R": "ℝ",
    "'": "′ ’",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\partial": "∂",
    r"\log": r"\ln",
    "*": r"\ast \star ∗",
    "|": r"\vert",
    r"\|": r"\Vert ‖",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    r"\quad": r"\qquad",
    r"\implies": r"\Rightarrow \Longrightarrow ⇒ ⟹",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
    r"\indicator": r"\mathds{1} \mathds1 \mathbb{1} \mathbb1",
}
GREEK = {chr(code): unicodedata.name(chr(code), "").split() for code in range(ord("Α"), ord("ω") + 1)}
CANONICAL = {
    letter: "\\" + (name[-1].lower() if letter.islower() else name[-1].title()).replace("amda", "ambda")
    for letter, name in GREEK.items()
    if len(name) == 4
} | {other: one for one, others in SPELLINGS.items() for other in others.split()}
BARS = {"|": "vert", r"\|": "Vert"}
OPENERS = {"(", "[", "{", r"\{", r"\langle", r"\lvert", r"\lVert", r"\lfloor", r"\lceil", r"\begin"}
CLOSERS = {")", "]", "}", r"\}", r"\rangle", r"\rvert", r"\rVert", r"\rfloor", r"\rceil", r"\end"}
LAYOUTS = re.compile(r"((fl)?align(ed)?(at)?|gather(ed)?|split|equation|eqnarray|multline)\*?")
INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}
DOTS = {r"\dots", r"\vdots", r"\ddots"}
NOTHING = r"\nothing"  # the invisible bracket of \left. and \right.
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
    return _undecorated(_regrouped(tokens))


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
    """The items of a list. Dots, and the items around them that start alike, stay together as one."""
    cuts = [-1, *outermost(tokens, {",", ";"}), len(tokens)]
    items = [tokens[first + 1 : last] for first, last in pairwise(cuts)]
    heads = [
        re.sub(r"\d", "0", " ".join(t.key for t in item[: 1 + 3 * item[0].text.startswith(r"\math")]))
        if item
        else ""
        for item in items
    ]
    are_dots = [bool(item) and len(item) == 1 and item[0].text in DOTS for item in items]
    joined = {cut for index, is_dots in enumerate(are_dots) if is_dots for cut in (index, index + 1)}
    for direction, order in ((-1, reversed(range(1, len(items)))), (1, range(1, len(items)))):
        joined.update(cut for cut in order if cut - direction in joined and heads[cut - 1] == heads[cut])
    kept = [cut for index, cut in enumerate(cuts) if index not in joined or index in (0, len(items))]
    return [tokens[first + 1 : last] for first, last in pairwise(kept)]


def _argument(tokens: list[Token], index: int) -> tuple[list[Token], int]:
    """What the braces here hold, or the one token, and the index after that."""
    if index >= len(tokens):
        raise FormulaError(f"{tokens[-1].text} lacks its argument", tokens[-1].start)
    after = closing(tokens, index) + 1 if tokens[index].text == "{" else index + 1
    return tokens[index + 1 : after - 1] if after > index + 1 else tokens[index:after], after


def _braced(tokens: list[Token], like: Token) -> list[Token]:
    first, last = (tokens[0].start, tokens[-1].end) if tokens else (like.start, like.start)
    return [Token("{", first, first), *tokens, Token("}", last, last)]


def _regrouped(tokens: list[Token]) -> list[Token]:
    """An invisible bracket is paired with a brace, as in cases, or with a bar that gives a point."""
    for index in reversed(range(len(tokens))):
        if index >= len(tokens) or tokens[index].text != NOTHING:
            continue
        token, before = tokens[index], index - 1
        while before >= 0 and tokens[before].text in (",", "."):
            before -= 1
        start = next(
            (i for i in reversed(range(index)) if tokens[i].text == r"\{" and _is_open(tokens[i:index])), None
        )
        if token.name == "r" and start is not None:
            inner = tokens[start + 1 : before + 1]
            is_grid = inner and inner[0].text == r"\begin" and closing(inner, 0) == len(inner) - 1
            edges = (
                replace(tokens[start], text=r"\begin", name="cases"),
                replace(token, text=r"\end", name="cases"),
            )
            tokens[start : index + 1] = [edges[0], *(inner[1:-1] if is_grid else inner), edges[1]]
            continue
        rest = [replace(token, text="("), *tokens[index + 1 :]]
        if token.name == "l" and not _is_open(rest) and rest[closing(rest, 0)].text == r"\rvert":
            tokens[index] = replace(token, text=r"\lvert", name=".")
        else:
            del tokens[index]
    # A grid or a brace around whole equations only lays them out.
    body = tokens[:-1] if tokens and tokens[-1].text in (",", ".") else tokens
    if body and body[0].text in (r"\begin", "{") and closing(body, 0) == len(body) - 1:
        is_layout = body[0].text == "{" or body[0].name in ("array", "cases", "matrix")
        before = [token.text for token in split(body[1:-1], RELATIONS)[0]]
        if is_layout and len(before) < len(body) - 2 and ("&" not in before or before[-1] == "&"):
            return _regrouped(body[1:-1])
    return tokens


def _is_open(tokens: list[Token]) -> bool:
    """Whether the first of these is a bracket that none of them closes."""
    return min(accumulate(token.step for token in tokens)) > 0


def _undecorated(tokens: list[Token]) -> list[Token]:
    """Boxes, braces and stacked signs as plain tokens. What a brace's label says becomes a row of its own."""
    said: list[Token] = []
    for index in reversed(range(len(tokens) - 1)):
        token = tokens[index]
        if (
            token.text == "^"
            and (script := _argument(tokens, index + 1))[0]
            and all(t.text == "'" for t in script[0])
        ):
            tokens[index : script[1]] = script[0]
        elif token.text == ":" and [t.text for t in tokens[index + 1 : index + 3]] == ["&", "="]:
            del tokens[index]
        elif token.text in (r"\stackrel", r"\overset", r"\underset"):
            label, after = _argument(tokens, index + 1)
            base, after = _argument(tokens, after)
            if len(base) == 1 and (base[0].text in RELATIONS or base[0].text in CONNECTIVES):
                _refuse_number(label)
                tokens[index:after] = base
            elif base and base[0].text == "(" and label and label[0].text in RELATIONS:  # a brace's label
                said += _labelled(base, label, token)
                tokens[index:after] = base
            else:
                sign = replace(token, text="_" if token.text == r"\underset" else "^")
                tokens[index:after] = [*base, sign, *_braced(label, token)]
        elif token.text in (r"\mathop", r"\mathrel", r"\mathbin", r"\smash", r"\mathclap"):
            inner, after = _argument(tokens, index + 1)
            if token.text != r"\mathrel" or outermost(inner, RELATIONS):
                tokens[index:after] = inner
        elif token.text == "{" and (cuts := outermost(_argument(tokens, index)[0], INFIXES)):
            (inner, after), cut = _argument(tokens, index), cuts[0]
            head = replace(inner[cut], text=INFIXES[inner[cut].text], start=token.start)
            tokens[index + 1 : after - 1] = [
                head,
                *_braced(inner[:cut], token),
                *_braced(inner[cut + 1 :], token),
            ]
        elif token.text in (r"\boxed", r"\underbrace", r"\overbrace", r"\cancel", r"\bcancel", r"\xcancel"):
            if tokens[index + 1].text != "{":
                raise FormulaError(f"put what {token.text} covers in braces", token.start)
            inner, after = _argument(tokens, index + 1)
            last = tokens[after - 1]
            if "brace" in token.text and after + 1 < len(tokens) and tokens[after].text in ("_", "^"):
                label, after = _argument(tokens, after + 1)
                said += _labelled(inner, label, token)
            if not outermost(inner, RELATIONS):  # it groups what it holds, as parentheses do
                inner = [replace(token, text="("), *inner, Token(")", last.start, tokens[after - 1].end)]
            tokens[index:after] = inner
    if not said:
        return tokens
    # A display's first relation may continue the one before, and its last side may be continued or marked.
    goes_on = next((token.text for token in tokens if token.text != "&"), "") in RELATIONS
    return [*tokens, said[-1], *said] if goes_on else said + tokens


def _labelled(inner: list[Token], label: list[Token], brace: Token) -> list[Token]:
    """The row that a brace's label claims, unless it is in words."""
    if not label or any(token.text == r"\text" and len(token.name) > 1 for token in label[:1] + label[-1:]):
        _refuse_number(label)
        if outermost(label, RELATIONS):
            raise FormulaError(
                "a relation beside the words of a label goes unchecked; keep one of them", brace.start
            )
        return []
    is_relation = label[0].text in RELATIONS
    row = [*inner, *label] if is_relation else [*label, replace(brace, text="="), *inner]
    return [*row, replace(brace, text="\\\\")]


def _refuse_number(label: list[Token]) -> None:
    digits = "".join(token.text for token in label)
    if re.search(r"\d", re.sub(r"^\(\d+(?:\.\d+)?\)$|(?<![\d.])[012](?![\d.])", "", digits)):
        raise FormulaError("a number in this label goes unchecked; move it into the text", label[0].start)
