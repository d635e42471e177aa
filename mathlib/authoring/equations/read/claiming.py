"""Whether a formula says anything, or is only an expression."""

import re
from contextlib import suppress

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.atoms import is_bracketed, read_base, read_scripts
from mathlib.authoring.equations.read.scanning import tokenize
from mathlib.authoring.equations.read.signs import CONNECTIVES, IN_WORDS, RELATIONS, SEPARATORS
from mathlib.authoring.equations.read.tokens import Token, closing, commas, outermost, split

TAKE_CONDITIONS = (r"\indicator", r"\Pr", "P", "p", "E", "Pr", "Prob", "Var", "Cov")
NUMBERS = re.compile(
    r"[-+]?(?:[\d.]+(?:\\%)?|(?:[\d.]+\\times)?10\^[-\d{}]+|\\frac[\d{}]+|\d+/\d+)|[\[(][-\d.,]+[])]"
)


def has_relation(tex: str, offset: int = 0) -> bool:
    """The "=" under a sum, the "<" inside an indicator, and the arrow of a signature claim nothing."""
    try:
        tokens = tokenize(tex, offset)
    except FormulaError:
        return True  # so that the error is reported
    return bool(outermost(tokens, SEPARATORS)) or _claims(_without_signature(tokens))


def _without_signature(tokens: list[Token]) -> list[Token]:
    """The tokens without the arrow of f: A → B."""
    marks = outermost(tokens, {":", r"\to"})
    is_signature = [tokens[index].text for index in marks] == [":", r"\to"]
    if not is_signature or not marks[0] or outermost(tokens[: marks[1]], {",", r"\quad", r"\forall"}):
        return tokens
    return tokens[: marks[1]] + tokens[marks[1] + 1 :]


def _claims(tokens: list[Token]) -> bool:
    index, takes_condition = 0, False
    while index < len(tokens):
        token, is_script = tokens[index], index > 0 and tokens[index - 1].text in ("_", "^")
        is_relation = token.text in RELATIONS or token.text in CONNECTIVES
        if (is_relation and not is_script) or re.search(IN_WORDS, token.name):
            return True
        last = index
        if token.step > 0:
            with suppress(FormulaError):  # what follows a bracket that never closes is looked at as it comes
                last = closing(tokens, index)
            inner = tokens[index + 1 : last]
            if token.name.endswith("cases"):
                inner = [t for row in split(inner, {"\\\\"}) for t in split(row, {"&"})[0]]
            is_set = token.text == r"\{" and last > index and tokens[last].text == r"\}"
            is_argument = takes_condition and token.text in ("(", "[")
            if not (is_script or is_argument or is_set) and _claims(inner):
                return True
        if not is_script and token.text not in ("_", "^"):
            takes_condition = (token.name or token.text) in TAKE_CONDITIONS or (
                token.text == "{" and last == index + 2 and tokens[index + 1].text in ("P", "E", "1")
            )
        index = last + 1
    return False


def is_name_or_numbers(tex: str) -> bool:
    """Whether an expression is only names or plain numbers, and so has no algebra to get wrong."""
    try:
        parts = commas(tokenize(tex))
        return all(_is_name(part) or NUMBERS.fullmatch("".join(t.text for t in part)) for part in parts)
    except FormulaError:
        return False


def _is_name(tokens: list[Token]) -> bool:
    """A letter or word with its scripts, and with any arguments that are names too."""
    if not (base := read_base(tokens, 0)):
        return len(tokens) == 1
    scripts, index = read_scripts(tokens, base[1])
    is_power = bool(scripts.sup) and (scripts.sup[0].text.isdigit() or scripts.sup[0].text == "-")
    rest = tokens[index:]
    return not is_power and (not rest or (is_bracketed(rest) and all(map(_is_name, commas(rest[1:-1])))))
