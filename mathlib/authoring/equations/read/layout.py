"""Divide a formula into statements: rows, reasons in words, conditions, and chains that go on."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.signs import CONNECTIVES, IN_WORDS, RELATIONS
from mathlib.authoring.equations.read.tokens import Token, outermost

JOINS = {*RELATIONS, *CONNECTIVES, r"\times", r"\cdot", r"\odot", "/"}
SIGNS = ("+", "-")
BREAKS = ("\\\\", r"\quad", ",", ";", ":", "&", r"\forall")
OPENS_CONDITION = re.compile(r"\W*(if|for|for (all|every|each|any)|when|whenever|at|as|given|provided)", re.I)


@dataclass
class Draft:
    """The tokens of one statement and of its conditions."""

    tokens: list[Token]
    row: int
    aside: bool = False  # it stands in the reason beside a step
    conditions: list[list[Token]] = field(default_factory=list)
    row_start: int = 0  # where in `tokens` its latest row begins


def _pieces(tokens: list[Token], is_name: Callable[[Token], bool]) -> list[tuple[list[Token], list[Token]]]:
    """Runs of mathematics, each with the separators and words before it."""
    pieces: list[tuple[list[Token], list[Token]]] = [([], [])]
    depth = 0
    for index, token in enumerate(tokens):
        before = tokens[index - 1].text if index else ""
        after = tokens[index + 1].text if index + 1 < len(tokens) else ""
        is_words = token.text == r"\text" and before not in ("_", "^") and not is_name(token)
        is_stop = token.text in (".", ")") and not after.isdigit()
        if depth == 0 and (token.text in BREAKS or is_words or is_stop):
            if pieces[-1][1]:
                pieces.append(([], []))
            pieces[-1][0].append(token)
            if is_words and re.search(IN_WORDS, token.name):
                raise FormulaError(r"a relation inside \text goes unchecked; write it outside", token.start)
            if token.text == ")":
                raise FormulaError("this ) closes nothing", token.start)
        else:
            pieces[-1][1].append(token)
            depth += token.step
    return [piece for piece in pieces if piece[1]]


def drafts(tokens: list[Token], is_name: Callable[[Token], bool]) -> list[Draft]:
    """`is_name` tells a word that names a symbol or a function from one that is prose."""
    found: list[Draft] = []
    conditions: list[Draft] = []
    row, in_condition, in_words = 0, False, False
    latest: Draft | None = None
    for gap, piece in _pieces(tokens, is_name):
        words = ""
        for token in gap:
            if token.text == "\\\\":
                row, in_condition, in_words, words = row + 1, False, False, ""
            elif token.text == r"\text" and token.name.lower() != "and":
                in_condition, in_words, words = bool(OPENS_CONDITION.fullmatch(token.name)), True, token.name
            elif token.text in (r"\forall", ":"):
                in_condition = token.text != ":"
        texts = [token.text for token in gap]
        has_relation = bool(outermost(piece, RELATIONS))
        main = next((draft for draft in reversed(found) if not draft.aside), latest)
        target = main if "\\\\" in texts else latest
        is_open = bool(target and (target.tokens[-1].text in JOINS or target.tokens[-1].text in SIGNS))
        goes_on = piece[0].text in JOINS or (
            piece[0].text in SIGNS and (not has_relation or texts[-2:] == ["&", r"\quad"])
        )
        if target and (is_open or goes_on) and not (words and not has_relation) and "," not in texts[-1:]:
            repeated = target.tokens[-1].text == piece[0].text != "-"  # an operator on both sides of a break
            if "\\\\" in texts and piece[0].text in RELATIONS:
                target.row_start = len(target.tokens)
            target.tokens += piece[repeated:]
            target.row, latest = (target.row if target in conditions else row), target
        elif words and not has_relation:
            if texts[0] == r"\text" and found and not in_condition:
                raise FormulaError(
                    rf"\text{{{words}}} is not a declared symbol; declare it, or set words apart with \quad",
                    gap[0].start,
                )
            if any(token.text.isdigit() and token.text > "2" for token in piece):
                raise FormulaError(
                    "a number in the reason for a step goes unchecked; move it into the text", piece[0].start
                )
        elif in_condition:
            conditions.append(latest := Draft(piece, row))
            own = [draft for draft in found if draft.row == row] or found[-1:] * (texts[:1] == ["\\\\"])
            for draft in own:
                if (
                    "&" in texts
                    and (earlier := draft.tokens[: draft.row_start])
                    and outermost(earlier, RELATIONS)
                ):
                    # Beside a step, a condition is that step's reason, and excuses none above it.
                    found.insert(found.index(draft), Draft(earlier, -1, True, list(draft.conditions)))
                    draft.row_start = 0
                draft.row = row
                draft.conditions.append(piece)
        else:
            leading = [draft.tokens for draft in conditions if draft.row == row] if ":" in texts else []
            aside = in_words and any(draft.row == row for draft in found)
            found.append(latest := Draft(piece, row, aside, leading))
    return found
