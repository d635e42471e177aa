"""Divide a formula into statements: rows, reasons in words, conditions, and chains that go on."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.shorthand import BREAKS, Piece, with_asides_opened, with_lists_joined
from mathlib.authoring.equations.read.signs import CONNECTIVES, IN_WORDS, RELATIONS
from mathlib.authoring.equations.read.tokens import Token, outermost, split

JOINS = {*RELATIONS, *CONNECTIVES, r"\times", r"\cdot", r"\odot", "/", "*"}
SIGNS = {"+", "-", r"\pm"}
IF = r"if|for(?: (?:all|every|each|any))?|when(?:ever)?|at|given|provided(?: that)?|(?:as|so) long as"
OPENS_CONDITION = re.compile(rf"\W*(?:(?P<unless>unless|except (?:when|if|for|at))|{IF})", re.I)
PROBLEM = re.compile(r"subject to\W*|s\.\s?t\.", re.I)
OTHERWISE = re.compile(r"\W*(?:otherwise|else)\W*", re.I)
IN_SIGNS = {
    r"\iff": "iff|if and only if|when and only when|(?:exactly|precisely) (?:when|if)",
    r"\implies": "only (?:if|when)|implies",
}


@dataclass
class Given:
    """The tokens of a condition, with any "and" and "or" among them."""

    tokens: list[Token]
    negated: bool = False

    def one_by_one(self) -> list["Given"]:
        """The conditions that must all hold for this one to."""
        tokens = [
            replace(t, text=t.name.lower()) if t.name.lower() in ("and", "or") else t for t in self.tokens
        ]
        if self.negated or outermost(tokens, {"or"}):
            return [self]
        return [Given(part) for part in split(tokens, {",", "and"})]


@dataclass(eq=False)
class Draft:
    """The tokens of one statement, and its conditions."""

    tokens: list[Token]
    row: int
    aside: bool = False  # it stands in the reason beside a step
    conditions: list[Given] = field(default_factory=list)
    row_start: int = 0  # where in `tokens` its latest row begins
    is_closed: bool = False  # another statement has begun since its conditions


def drafts(tokens: list[Token], is_name: Callable[[Token], bool]) -> list[Draft]:
    """`is_name` tells a word that names a symbol or a function from one that is prose."""
    pieces, layout = _pieces(tokens, is_name), Layout()
    for (gap, piece), (after, _) in zip(pieces, [*pieces[1:], ([], [])], strict=True):
        layout.add(gap, piece, after)
    if any(all(given not in draft.conditions for draft in layout.found) for given in layout.givens):
        raise FormulaError(
            "this condition belongs to no statement; put it after one, on its row", tokens[0].start
        )
    return layout.found


def _pieces(tokens: list[Token], is_name: Callable[[Token], bool]) -> list[Piece]:
    pieces: list[Piece] = [([], [])]
    depth, tokens = 0, with_asides_opened(tokens)
    for index, token in enumerate(tokens):
        before = tokens[index - 1].text if index else ""
        after = tokens[index + 1].text if index + 1 < len(tokens) else ""
        is_words = token.text == r"\text" and before not in ("_", "^") and not is_name(token)
        if is_words and (sign := next((s for s, w in IN_SIGNS.items() if re.fullmatch(w, token.name)), "")):
            token, is_words = replace(token, text=sign, name=""), False
        is_stop = token.text in (".", "?", ")") and not after.isdigit()
        if depth or not (token.text in BREAKS or is_words or is_stop):
            pieces[-1][1].append(token)
            depth += token.step
            continue
        if is_words and PROBLEM.fullmatch(token.name):
            raise FormulaError(
                "an optimization problem claims nothing to test; add <!--stated: reason -->", token.start
            )
        if is_words and re.search(IN_WORDS, token.name):
            raise FormulaError(r"a relation inside \text goes unchecked; write it outside", token.start)
        if token.text == ")":
            raise FormulaError("this ) closes nothing", token.start)
        if pieces[-1][1]:
            pieces.append(([], []))
        pieces[-1][0].append(token)
    return with_lists_joined(pieces)


def _undeclared(word: Token) -> FormulaError:
    return FormulaError(
        rf"\text{{{word.name}}} is not a declared symbol; declare it, or set words apart with \quad",
        word.start,
    )


def _is_condition_word(token: Token) -> bool:
    return token.text == r"\forall" or bool(
        OPENS_CONDITION.fullmatch(token.name) or OTHERWISE.fullmatch(token.name)
    )


@dataclass
class Layout:
    found: list[Draft] = field(default_factory=list)
    givens: list[Given] = field(default_factory=list)  # all so far, which "otherwise" negates
    row: int = 0
    in_words: bool = False  # the row has had words, so a statement in it is a reason
    opening: Given | None = None  # a condition whose word has come, and whose tokens have not
    given: Given | None = None  # the condition that is being written
    leading: list[Given] = field(default_factory=list)  # those before a colon

    def add(self, gap: list[Token], piece: list[Token], after: list[Token]) -> None:
        words = self._cross(gap, piece)
        texts, has_relation = [token.text for token in gap], bool(outermost(piece, RELATIONS))
        if not piece or self._continues(texts, piece, has_relation or not words):
            return
        if not has_relation and (words or self.opening or self.given):
            self._reason(gap, words, piece)
        elif self.opening:
            self.given, self.opening = replace(self.opening, tokens=list(piece)), None
            self.givens.append(self.given)
            self._attach([self.given], gap)
        elif self.given and self._is_further_condition(gap, piece, after):
            joins = [token for token in gap if token.name.lower() in ("and", "or")]
            self.given.tokens += [joins[0] if joins else replace(piece[0], text=",", name=""), *piece]
        elif words and piece[0].text in RELATIONS:
            raise _undeclared(next(token for token in reversed(gap) if token.name))
        else:
            for draft in self.found:
                draft.is_closed |= bool(draft.conditions)
            aside = self.in_words and not self.given and any(draft.row == self.row for draft in self.found)
            self.found.append(Draft(list(piece), self.row, aside, list(self.leading)))
            self.given = None

    def _cross(self, gap: list[Token], piece: list[Token]) -> str:
        """Follow the separators and words before a piece, and return the last words in its row."""
        words = ""
        for index, token in enumerate(gap):
            if token.text == "\\\\":
                self.row, self.in_words, words = self.row + 1, False, ""
                self.opening = self.given = None
                self.leading = []
            elif token.text == ":" and self.given and not any(self.given in d.conditions for d in self.found):
                self.leading, self.given = [self.given], None
            elif token.text == r"\forall":
                self.opening = Given([])
            elif OTHERWISE.fullmatch(token.name):
                self._attach(
                    [Given(given.tokens, not given.negated) for given in self.givens], gap[: index + 1]
                )
            elif token.text == r"\text" and token.name.lower() not in ("and", "or"):
                found = OPENS_CONDITION.fullmatch(token.name)
                # "As" leads to a limit. Before anything else it gives a reason, which is a claim.
                is_limit = token.name.lower() == "as" and bool(outermost(piece, {r"\to"}))
                self.opening = Given([], bool(found and found["unless"])) if found or is_limit else None
                self.in_words, self.given, words = True, None, token.name
        return words

    def _continues(self, texts: list[str], piece: list[Token], may: bool) -> bool:
        """Join a piece to the statement or condition that it carries on, if it does."""
        main = next((draft for draft in reversed(self.found) if not draft.aside), None)
        target = self.given or (main if "\\\\" in texts else self.found[-1] if self.found else None)
        if not target or not may or "," in texts[-1:] or self.opening:
            return False
        first, last = piece[0].text, target.tokens[-1].text
        is_signed = first in SIGNS and (not outermost(piece, RELATIONS) or texts[-2:] == ["&", r"\quad"])
        if not (last in JOINS or last in SIGNS or first in JOINS or is_signed):
            return False
        if isinstance(target, Draft):
            target.row = self.row
            if "\\\\" in texts and first in RELATIONS:
                target.row_start = len(target.tokens)
        target.tokens += piece[last == first != "-" :]  # an operator may stand on both sides of a break
        return True

    def _reason(self, gap: list[Token], words: str, piece: list[Token]) -> None:
        """Mathematics with no relation after words, as in "divide by m" or "for all t", claims nothing."""
        if words and gap[0].text == r"\text" and self.found and not self.opening:
            raise _undeclared(gap[0])
        if any(token.text.isdigit() and token.text > "2" for token in piece):
            raise FormulaError(
                "a number in the reason for a step goes unchecked; move it into the text", piece[0].start
            )

    def _is_further_condition(self, gap: list[Token], piece: list[Token], after: list[Token]) -> bool:
        """After a condition, a piece is another, unless it has its own or looks like a law."""
        row = after[: next((index for index, token in enumerate(after) if token.text == "\\\\"), len(after))]
        if any(map(_is_condition_word, row)) or any(token.text == ";" for token in gap):
            return False
        sign = outermost(piece, RELATIONS)[0]
        sets_value = all(token.text.isdigit() or token.text in "-." for token in piece[sign + 1 :])
        return piece[sign].text != "=" or sets_value or any(token.name in ("and", "or") for token in gap)

    def _attach(self, givens: list[Given], gap: list[Token]) -> None:
        texts = [token.text for token in gap]
        own = [draft for draft in self.found if draft.row == self.row and not draft.is_closed]
        for draft in own or self.found[-1:] * (texts[:1] == ["\\\\"]):
            if "&" in texts and outermost(earlier := draft.tokens[: draft.row_start], RELATIONS):
                # Beside a step, a condition is that step's reason, and excuses none above it.
                self.found.insert(self.found.index(draft), Draft(earlier, -1, True, list(draft.conditions)))
                if _excludes(givens, draft.conditions):
                    draft.tokens = (
                        earlier[: outermost(earlier, RELATIONS)[0]] + draft.tokens[draft.row_start :]
                    )
                    draft.conditions = []
                draft.row_start = 0
            draft.row = self.row
            draft.conditions += givens


def _excludes(new: list[Given], old: list[Given]) -> bool:
    """Whether a row's "otherwise" makes it another branch of the first side, and no further step."""
    return any(a.tokens is b.tokens and a.negated != b.negated for a in new for b in old)
