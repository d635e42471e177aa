"""Recognize a declared symbol in a formula. The longest match wins, and spelling does not matter."""

from dataclasses import dataclass, field, replace

from mathlib.authoring.equations.read.atoms import (
    Scripts,
    in_font,
    index_parts,
    is_bracketed,
    read_base,
    read_scripts,
    spelling,
)
from mathlib.authoring.equations.read.places import GIVEN, Piece, filled, letters, pieces
from mathlib.authoring.equations.read.tokens import Token, closing
from mathlib.authoring.equations.symbols import Pattern, Place, Symbol, Table

ARRAY_FONTS = (r"\mathbf", r"\vec", r"\mathsf")
# How well a declaration explains the brackets after a name, or their absence.
OTHER_VALUE, UNCALLED, OTHER_BRACKET, PLAIN, MISCALLED, CALLED = range(6)


@dataclass(frozen=True)
class Match:
    symbol: Symbol
    parameters: list[list[Token]]  # what is written in its slots
    rest: Scripts  # the scripts that are no part of its name: an index, a power, a derivative
    end: int  # where a function's brackets open
    arguments: list[list[Token]] = field(default_factory=list)  # what is written in them
    own_scripts: bool = True  # whether its scripts are spelled as its declaration spells them
    own_arguments: bool = True
    misfit: bool = False  # brackets follow, and no declaration of this name has such arguments
    rival: Symbol | None = None  # a declaration that fits just as well


def match_symbol(tokens: list[Token], index: int, table: Table) -> Match | None:
    runs: list[tuple[tuple[str, ...], int]] = []
    bases: tuple[str, ...] = ()
    while len(bases) < 8 and (base := read_base(tokens, index)):
        bases, index = (*bases, base[0]), base[1]
        runs.append((bases, index))
    for bases, index in reversed(runs):
        match = _best(tokens, index, table.by_bases.get(bases, {}))
        if not bases[1:] and (not match or (match.rest.sub and _has_no_entries(match))):
            match = _as_entry(tokens, index, bases[0], table) or match
        if match:
            return match
    return None


def _has_no_entries(match: Match) -> bool:
    return match.symbol.is_array is False or (match.symbol.function and not match.arguments)


def arrays_behind(base: str, count: int) -> list[str]:
    """The letters whose entries this one may name with so many indices, the likeliest first."""
    *accents, letter = base.split()
    capital = " ".join([*accents, letter.title()]) if letter.islower() and "{" not in letter else base
    own, large = ([in_font(font, each) for font in ARRAY_FONTS] for each in (base, capital))
    return [*large, *own, capital] if count > 1 else own


def _as_entry(tokens: list[Token], index: int, base: str, table: Table) -> Match | None:
    """v_k is an entry of a bold v, and w_{ij} one of W."""
    if not (sub := read_scripts(tokens, index)[0].sub) or any(token.text == r"\text" for token in sub):
        return None
    parts = index_parts(sub) or [sub]
    is_unclear = len(parts) == len(sub) and sub[0].text.isdigit()  # x_{12} and x_{2i} may have one index
    for other in [*arrays_behind(base, 1) * is_unclear, *arrays_behind(base, len(parts))]:
        match = _best(tokens, index, table.by_bases.get((other,), {}))
        if match and match.rest.sub and not _has_no_entries(match):
            return match
    return None


def _best(tokens: list[Token], index: int, candidates: dict[Pattern, Symbol]) -> Match | None:
    if not candidates:
        return None
    scripts, end = read_scripts(tokens, index)
    fits = {pattern: fit for pattern in candidates if (fit := _fit(pattern, scripts))}
    bracket = tokens[end].text if end < len(tokens) and tokens[end].text in ("(", "[") else ""
    last = closing(tokens, end) if bracket and any(pattern.places for pattern in fits) else end
    cut = pieces(tokens[end + 1 : last]) if last > end else []
    scored: list[tuple[tuple[int, int, bool, int], Match]] = []
    for pattern, (score, parameters, rest) in fits.items():
        own = all(spelling(getattr(scripts, slot)) == getattr(pattern, slot) for slot in pattern.slots)
        match, rank, likeness = Match(candidates[pattern], parameters, rest, end, own_scripts=own), PLAIN, 0
        if pattern.places and not bracket:
            if not pattern.arity:
                continue
            rank = UNCALLED
        elif pattern.places:
            siblings = [other for other in fits if other.places and fits[other][0] == score]
            arguments = filled(pattern.places, cut)
            if arguments is None or _belongs_elsewhere(pattern, cut, siblings):
                rank = OTHER_VALUE if not pattern.arity else MISCALLED if bracket == "(" else UNCALLED
                match = replace(match, misfit=True)
            else:
                rank = CALLED if bracket in ("(", pattern.bracket) else OTHER_BRACKET
                likeness = sum(map(_likeness, pattern.places, cut)) + (bracket == pattern.bracket)
                is_own = [place.text for place in pattern.places] == [spelling(piece) for _, piece in cut]
                after = end if pattern.arity else last + 1
                match = replace(match, end=after, arguments=arguments, own_arguments=is_own)
        scored.append(((score, rank, own, likeness), match))
    if not scored:
        return None
    top, best = max(reversed(scored), key=lambda pair: pair[0])
    rivals = (match.symbol for score, match in scored if score == top and match is not best)
    return replace(best, rival=next(rivals, None)) if best.arguments else best


def _likeness(place: Place, piece: Piece) -> int:
    before, tokens = piece
    has_letters = bool(place.letters) and place.letters <= letters(tokens)
    return (
        4 * (not place.is_open)
        + 2 * (spelling(tokens) == place.text)
        + 2 * has_letters
        + (before == place.before)
    )


def _belongs_elsewhere(pattern: Pattern, cut: list[Piece], siblings: list[Pattern]) -> bool:
    """Where letters tell functions apart, as with densities, p(y) is not p(x) taken at y."""
    is_conditional = any(place.before == GIVEN for other in siblings for place in other.places)
    if not is_conditional and sum(len(other.places) == len(pattern.places) for other in siblings) < 2:
        return False
    taken = frozenset[str]().union(*(p.letters for other in siblings for p in other.places if p.is_open))
    written = (letters(tokens) for _, tokens in cut)
    return any(
        place.is_open and used & taken and not used & place.letters
        for place, used in zip(pattern.places, written, strict=True)
    )


def _fit(pattern: Pattern, scripts: Scripts) -> tuple[int, list[list[Token]], Scripts] | None:
    """How much of the scripts the pattern accounts for, what fills its slots, and what is left."""
    rest, parameters = Scripts(scripts.sub, scripts.sup, scripts.primes - pattern.primes), []
    score = 3 * pattern.primes
    if "sub" in pattern.slots:
        if not (parts := _indices(pattern, scripts.sub)):
            return None
        parameters, rest.sub, score = parts, [], score + 2
    elif pattern.sub:
        if spelling(scripts.sub) != pattern.sub:
            return None
        rest.sub, score = [], score + 3
    if pattern.sup:
        own = scripts.sup[:-1] if scripts.sup[1:] and scripts.sup[-1].text == r"\top" else scripts.sup
        bracket = pattern.sup[0] if pattern.sup[0] in "([" else ""
        if "sup" in pattern.slots and own and (not bracket or (own[0].text == bracket and is_bracketed(own))):
            parameters, score = [*parameters, own[1:-1] if bracket else own], score + 2
        elif spelling(own) == pattern.sup:
            score += 3
        else:
            return None
        rest.sup = scripts.sup[len(own) :]
    # A layer or an example number is part of a name, and never a power.
    if rest.primes < 0 or is_bracketed(rest.sup) or (rest.sup and rest.sup[0].text in ("[", "*")):
        return None
    return score, parameters, rest


def _indices(pattern: Pattern, sub: list[Token]) -> list[list[Token]] | None:
    if pattern.sub_places:
        return filled(pattern.sub_places, pieces(sub))
    if not sub or is_span(sub):
        return None
    parts = [sub] if pattern.sub_parts == 1 else index_parts(sub, pattern.sub_parts)
    return parts if parts and len(parts) == pattern.sub_parts else None


def is_span(sub: list[Token]) -> bool:
    """Whether a subscript is like 1:t or <t, and so no list of indices."""
    cut = pieces(sub)
    colons = (before == ":" and piece for before, piece in cut)
    return any(colons) or any(before not in ("", ",", ";", ":") for before, _ in cut)
