"""Recognize a declared symbol in a formula. The longest match wins, and spelling does not matter."""

from dataclasses import dataclass

from mathlib.authoring.equations.read.atoms import (
    Scripts,
    index_parts,
    is_bracketed,
    read_base,
    read_scripts,
    spelling,
)
from mathlib.authoring.equations.read.tokens import Token
from mathlib.authoring.equations.symbols import Pattern, Symbol, Table


@dataclass(frozen=True)
class Match:
    symbol: Symbol
    parameters: list[list[Token]]  # what is written in its slots
    rest: Scripts  # the scripts that are no part of its name: an index, a power, a derivative
    end: int


def match_symbol(tokens: list[Token], index: int, table: Table) -> Match | None:
    runs: list[tuple[tuple[str, ...], int]] = []
    bases: tuple[str, ...] = ()
    while len(bases) < 8 and (base := read_base(tokens, index)):
        bases, index = (*bases, base[0]), base[1]
        runs.append((bases, index))
    for bases, index in reversed(runs):
        if not (candidates := table.by_bases.get(bases)):
            continue
        scripts, end = read_scripts(tokens, index)
        is_called = end < len(tokens) and tokens[end].text == "("
        scored = [
            ((fit[0], bool(pattern.arity) == is_called), Match(symbol, fit[1], fit[2], end))
            for pattern, symbol in candidates.items()
            if (fit := _fit(pattern, scripts))
        ]
        if scored:
            return max(reversed(scored), key=lambda pair: pair[0])[1]
    return None


def _fit(pattern: Pattern, scripts: Scripts) -> tuple[int, list[list[Token]], Scripts] | None:
    """How much of the scripts the pattern accounts for, what fills its slots, and what is left."""
    rest, parameters = Scripts(scripts.sub, scripts.sup, scripts.primes - pattern.primes), []
    score = 3 * pattern.primes
    if "sub" in pattern.slots:
        parts = [scripts.sub] if pattern.sub_parts == 1 else index_parts(scripts.sub, pattern.sub_parts)
        if not scripts.sub or not parts or len(parts) != pattern.sub_parts:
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
