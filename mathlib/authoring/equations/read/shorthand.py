"""Short ways to say several things at once, spelled out: lists, ± and an aside in parentheses."""

from dataclasses import replace
from itertools import pairwise

from mathlib.authoring.equations.read.signs import CONNECTIVES, RELATIONS
from mathlib.authoring.equations.read.tokens import DOTS, Token, closing, outermost, split

Piece = tuple[list[Token], list[Token]]  # the separators and words before a run of mathematics, and the run
BREAKS = ("\\\\", r"\quad", ",", ";", ":", "&", r"\forall")
PLUS_OR_MINUS = {r"\pm": "+-", r"\mp": "-+"}


def _word(text: str, like: Token) -> Token:
    return Token(r"\text", like.start, like.start, text)


def with_asides_opened(tokens: list[Token]) -> list[Token]:
    """Parentheses set off at a row's end hold a reason in words, an equation, or else a condition."""
    tokens = list(tokens)
    for index in reversed(outermost(tokens, {"("})):
        if index < 2 or tokens[index - 1].text not in (r"\quad", "&", ","):
            continue
        last = closing(tokens, index)
        inner, signs = tokens[index + 1 : last], outermost(tokens[index + 1 : last], RELATIONS)
        is_last = all(token.text in BREAKS or token.text == "." for token in tokens[last + 1 : last + 2])
        if is_last and inner and (signs or inner[0].text == r"\text"):
            is_condition = (
                signs and all(inner[sign].text != "=" for sign in signs) and inner[0].text != r"\text"
            )
            tokens[index : last + 1] = [_word("for", tokens[index])] * bool(is_condition) + inner
    return tokens


def with_lists_joined(pieces: list[Piece]) -> list[Piece]:
    """x, y ≥ 0 is said of each, and i = 1, …, n says that i is one of those."""
    found: list[Piece] = []
    waiting: list[Piece] = []  # with no relation, and perhaps the first subjects of one
    for gap, piece in pieces:
        is_listed = bool(gap) and gap[0].text == "," and all(token.text in (",", "&") for token in gap)
        signs = outermost(piece, RELATIONS)
        if not is_listed:
            found, waiting = found + waiting, []
        if signs and waiting and piece[signs[0]].text != "=":
            found += [(before, subject + piece[signs[0] :]) for before, subject in waiting]
            waiting = []
        if signs or not piece:
            found, waiting = [*found, *waiting, (gap, piece)], []
        elif is_listed and not waiting and found and (longer := _with_item(found[-1][1], gap[0], piece)):
            before = found[-1][0]
            is_range = bool(found[1:]) and not any(token.text in (r"\text", r"\forall") for token in before)
            found[-1] = (before + [_word("for", piece[0])] * is_range, longer)
        else:
            waiting.append((gap, piece))
    return found + waiting


def as_one_list(tokens: list[Token]) -> list[Token]:
    """The tokens of a condition, with i = 1, …, n said as a set."""
    first, *items = split(tokens, {","})
    joined: list[Token] | None = first
    for cut, item in zip(outermost(tokens, {","}), items, strict=True):
        is_item = item and not outermost(item, RELATIONS)
        joined = _with_item(joined, tokens[cut], item) if joined and is_item else None
    return joined or tokens


def _with_item(piece: list[Token], comma: Token, item: list[Token]) -> list[Token] | None:
    """`symbol = number`, or a list that began so, with one more item."""
    signs = outermost(piece, RELATIONS)
    if len(signs) != 1 or signs[0] + 1 == len(piece):
        return None
    subject, sign, rest = piece[: signs[0]], piece[signs[0]], piece[signs[0] + 1 :]
    if sign.text == r"\in" and sign.name == "list":
        rest = rest[1:-1]
    elif (
        sign.text != "="
        or len(rest) > 4
        or not (rest[-1].text.isdigit() or len(item) == len(rest) == 1)
        or len(subject) > 4
        or not (item[0].text.isdigit() or item[0].text in DOTS or item[0].text == rest[0].text)
    ):
        return None
    ends = Token(r"\{", rest[0].start, rest[0].start), Token(r"\}", item[-1].end, item[-1].end)
    return [*subject, replace(sign, text=r"\in", name="list"), ends[0], *rest, comma, *item, ends[1]]


def with_both_signs(tokens: list[Token]) -> list[list[Token]]:
    """x = a ± b says that x is one of the two. Any other statement with ± is made for each sign."""
    if not any(
        token.text in PLUS_OR_MINUS and before.text != r"\to"
        for before, token in pairwise(tokens[:1] + tokens)
    ):
        return [tokens]
    cuts = [-1, *outermost(tokens, CONNECTIVES), len(tokens)]
    spans = [(a + 1, b) for a, b in pairwise(cuts) if any(t.text in PLUS_OR_MINUS for t in tokens[a + 1 : b])]
    if cuts[2:] and len(spans) == 1:  # x² = 4 ⟹ x = ±2
        first, last = spans[0]
        return [tokens[:first] + part + tokens[last:] for part in with_both_signs(tokens[first:last])]
    twins = [
        [replace(t, text=PLUS_OR_MINUS[t.text][way]) if t.text in PLUS_OR_MINUS else t for t in tokens]
        for way in (0, 1)
    ]
    signs = outermost(tokens, RELATIONS)
    if len(signs) != 1 or tokens[(at := signs[0])].text != "=" or twins[0][:at] != twins[1][:at]:
        return twins
    start, end = tokens[at].end, tokens[-1].end
    items = [*twins[0][at + 1 :], Token(",", end, end), *twins[1][at + 1 :]]
    return [
        [
            *tokens[:at],
            replace(tokens[at], text=r"\in"),
            Token(r"\{", start, start),
            *items,
            Token(r"\}", end, end),
        ]
    ]
