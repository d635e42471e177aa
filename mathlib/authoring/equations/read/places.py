"""What stands between a function's brackets, or in a subscript such as 1:t, cut at its separators."""

from collections.abc import Iterator
from dataclasses import replace

from mathlib.authoring.equations.read.atoms import read_base, read_scripts, spelling
from mathlib.authoring.equations.read.signs import RELATIONS
from mathlib.authoring.equations.read.tokens import Token, cut_at, list_cuts, outermost
from mathlib.authoring.equations.symbols import Place

GIVEN, AGAINST = r"\mid", r"\parallel"
SAME = {"∣": GIVEN, "∥": AGAINST}
SEPARATORS = {",", ";", ":", GIVEN, AGAINST, *RELATIONS}
Piece = tuple[str, list[Token]]  # the separator before it, and its tokens


def with_separating_bars(tokens: list[Token]) -> list[Token]:
    """The tokens, with a bar that has no twin spelled as the separator that it is."""
    tokens = [replace(token, text=SAME[token.text]) if token.text in SAME else token for token in tokens]
    if outermost(tokens, {GIVEN, AGAINST, ":"}):
        return tokens
    for bar, separator in (("|", GIVEN), (r"\|", AGAINST)):
        bars = outermost(tokens, {bar})
        inner = [index for index in bars[::2] if 0 < index < len(tokens) - 1]
        if bar == "|" and len(bars) == 2 and inner and bars[1] == inner[0] + 1 < len(tokens) - 1:
            both = replace(tokens[bars[0]], text=AGAINST, end=tokens[bars[1]].end)
            return [*tokens[: bars[0]], both, *tokens[bars[1] + 1 :]]
        inner = [index for index in inner if tokens[index - 1].text not in {"+", "-", *SEPARATORS}]
        if len(bars) % 2 and inner:
            return [*tokens[: inner[0]], replace(tokens[inner[0]], text=separator), *tokens[inner[0] + 1 :]]
    return tokens


def pieces(tokens: list[Token]) -> list[Piece]:
    tokens = with_separating_bars(tokens)
    cuts = list_cuts(tokens, SEPARATORS)
    return list(zip(["", *(tokens[cut].text for cut in cuts)], cut_at(tokens, cuts), strict=True))


def letters(tokens: list[Token]) -> frozenset[str]:
    """Those on the line, and not in a script."""
    found, index = set(), 0
    while index < len(tokens):
        base = read_base(tokens, index)
        found |= {base[0]} if base else set()
        index = read_scripts(tokens, base[1] if base else index + 1)[1]
    return frozenset(found)


def layouts(tokens: list[Token], *, has_labels: bool = True) -> Iterator[tuple[Place, ...]]:
    """The ways to take what a declaration shows, by which of its pieces stand for parameters.

    In P(H = 1 | D = d), the labels H and D are part of the name. The 1 may be so too.
    """
    cut = pieces(tokens)
    after = [*(before for before, _ in cut[1:]), ""]
    fixed = [Place(before, spelling(piece), letters(piece), is_open=False) for before, piece in cut]
    values = [bool(p.text) and not (has_labels and a in RELATIONS) for p, a in zip(fixed, after, strict=True)]
    lettered = [is_value and bool(place.letters) for is_value, place in zip(values, fixed, strict=True)]
    is_plain = not any(before in RELATIONS for before in after)
    for opened in (*((values, lettered) if is_plain else (lettered, values)), [bool(p.text) for p in fixed]):
        yield tuple(replace(place, is_open=is_open) for place, is_open in zip(fixed, opened, strict=True))


def filled(places: tuple[Place, ...], cut: list[Piece]) -> list[list[Token]] | None:
    """What is written in the open places, if all else agrees. A comma may stand for a semicolon."""
    if len(cut) != len(places):
        return None
    for place, (before, piece) in zip(places, cut, strict=True):
        if before.replace(";", ",") != place.before.replace(";", ","):
            return None
        if not piece if place.is_open else spelling(piece) != place.text:
            return None
    return [piece for place, (_, piece) in zip(places, cut, strict=True) if place.is_open]
