"""A letter with its accents and scripts: the unit in which symbols are declared and recognized."""

from dataclasses import dataclass, field

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.tokens import Token, closing, commas

FONTS = {rf"\{name}" for name in "mathbf mathcal mathbb mathsf mathscr mathfrak".split()}
MARKS = "hat tilde bar dot ddot vec check breve acute grave mathring widecheck underline overrightarrow"
ACCENTS = FONTS | {rf"\{name}" for name in MARKS.split()}
GREEK = "alpha beta gamma delta epsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho varrho"
GREEK += " sigma tau upsilon phi chi psi omega"
OTHERS = "ell hbar imath jmath aleph omicron varkappa varpi varsigma indicator"
SLANTED = " ".join(f"var{name}" for name in GREEK.title().split())
LETTERS = {rf"\{name}" for name in f"{GREEK} {GREEK.title()} {SLANTED} {OTHERS}".split()}


@dataclass
class Scripts:
    sub: list[Token] = field(default_factory=list)
    sup: list[Token] = field(default_factory=list)
    primes: int = 0


def spelling(tokens: list[Token]) -> str:
    """One string for every way of typing the same thing."""
    return " ".join(token.key for token in tokens if token.text not in ("{", "}"))


def read_argument(tokens: list[Token], index: int) -> tuple[list[Token], int]:
    """A command's argument, in braces or a single token, and the index after it."""
    if index >= len(tokens) or tokens[index].text in ("}", "^", "_"):
        raise FormulaError(f"{tokens[index - 1].text} lacks its argument", tokens[index - 1].start)
    if tokens[index].text == "{":
        last = closing(tokens, index)
        return tokens[index + 1 : last], last + 1
    last = read_argument(tokens, index + 1)[1] if tokens[index].text in ACCENTS else index + 1
    return tokens[index:last], last


def in_font(accent: str, base: str) -> str:
    """A hat on a bold letter and a bold letter with a hat are one name."""
    first, _, rest = base.partition(" ")
    return f"{first} {accent} {rest}" if first in FONTS and accent not in FONTS else f"{accent} {base}"


def read_base(tokens: list[Token], index: int) -> tuple[str, int] | None:
    """A letter or word with any accents, and the index after it."""
    if index >= len(tokens):
        return None
    token = tokens[index]
    if token.text in ACCENTS:
        inner, after = read_argument(tokens, index + 1)
        return in_font(token.text, spelling(inner)), after
    if token.text in LETTERS or token.text == r"\text" or token.text.isalpha():
        return token.key, index + 1
    if token.text == "{" and (held := read_base(tokens, index + 1)) and closing(tokens, index) == held[1]:
        return held[0], held[1] + 1
    return None


def read_scripts(tokens: list[Token], index: int) -> tuple[Scripts, int]:
    """Any subscript, superscript and primes, in whichever order, and the index after them."""
    scripts, seen = Scripts(), set()
    while index < len(tokens) and (text := tokens[index].text) in ("_", "^", "'"):
        if text == "'":
            scripts.primes, index = scripts.primes + 1, index + 1
            continue
        if text in seen:
            raise FormulaError(f"two {text} on one symbol; add parentheses", tokens[index].start)
        seen.add(text)
        argument, index = read_argument(tokens, index + 1)
        if text == "_":
            scripts.sub = argument
        elif argument and all(token.text == r"\prime" for token in argument):
            scripts.primes += len(argument)
        else:
            scripts.sup = argument
    return scripts, index


def index_parts(sub: list[Token], count: int | None = None) -> list[list[Token]] | None:
    """A subscript as several indices: those between commas, or else (`count`) single letters or digits."""
    if len(parts := commas(sub)) > 1:
        return parts
    singles = all(token.text.isalnum() or token.text in LETTERS or token.text == r"\text" for token in sub)
    return [[token] for token in sub] if singles and len(sub) > 1 and count in (None, len(sub)) else None


def is_bracketed(tokens: list[Token]) -> bool:
    return bool(tokens) and tokens[0].text in ("(", "[") and closing(tokens, 0) == len(tokens) - 1
