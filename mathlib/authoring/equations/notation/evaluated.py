"""An expression at a given value of a variable, or its change between two: f|_{x=a} and [F]_a^b."""

from dataclasses import dataclass
from functools import cached_property

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.binding import (
    WHOLE_DOMAINS,
    curve_of,
    held_by,
    local_letters,
    read_variable,
)
from mathlib.authoring.equations.read.atoms import Scripts, read_base, read_scripts, spelling
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import AHEAD, ENDS, Parser, opens
from mathlib.authoring.equations.read.scanning import tokenize
from mathlib.authoring.equations.read.tokens import Token, commas, outermost, split
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values.estimate import Value, add, negative
from mathlib.authoring.equations.values.limits import is_finite, limit
from mathlib.authoring.equations.values.points import Point

BINDERS = (r"\int", r"\iint", r"\lim", r"\sum", r"\prod")  # a bar after one of these is part of its body


@dataclass(frozen=True)
class At(Node):
    variables: tuple[str, ...]
    places: tuple[Node, ...]
    body: Node

    @cached_property
    def names(self) -> frozenset[str]:
        return (self.body.names - set(self.variables)).union(*(place.names for place in self.places))

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        inside = self.body.inputs(table, held | set(self.variables))
        return inside.union(*(place.inputs(table, held) for place in self.places))

    @property
    def holds_symbols(self) -> bool:
        return True

    def value(self, at: Point) -> Value:
        values = (held_by(place, at) for place in self.places)
        return self.body.value(at.replace(dict(zip(self.variables, values, strict=True))))


@dataclass(frozen=True)
class Change(At):
    """From the first place to the second. Where it has no value at one, its limit there counts."""

    def value(self, at: Point) -> Value:
        curve, ends = curve_of(self.body, self.variables[0], at), [p.value(at) for p in self.places]
        found = []
        for end, other in (ends, ends[::-1]):
            value = curve.finite(end.data) if end.single and is_finite(end) else None
            if not (value := value or limit(curve, end, [1 if other.data > end.data else -1])):
                raise FormulaError(f"it has no value at or near {end.data:.6g}")
            found.append(value)
        return add(found[1], negative(found[0]))


def starts_derivative(tokens: list[Token], index: int) -> bool:
    texts = [token.text for token in tokens[index : index + 3]]
    return texts[:1] in ([r"\nabla"], [r"\partial"]) or texts in (
        [r"\frac", "{", d] for d in ("d", r"\partial")
    )


@opens(AHEAD)
def read_barred(p: Parser, _: str) -> Node | None:
    """A bar covers the term before it or, at one place, the last derivative in that term."""
    if p.stop or p.peek() in BINDERS:
        return None
    depth, bars, derivative = 0, 0, p.index
    for index in range(p.index, len(p.tokens) - 1):
        token = p.tokens[index]
        if not depth and bars % 2 == 0:
            if token.text in ENDS or token.text in ("+", "-", *BINDERS):
                return None
            if token.text == "|" and p.tokens[index + 1].text in ("_", "^") and index > p.index:
                if derivative > p.index and not read_scripts(p.tokens, index + 1)[0].sup:
                    return None
                body, p.index = p.tokens[p.index : index], index + 1
                return _read_places(p, body, p.scripts())
            is_slashed = p.tokens[index - 1].text == "/"
            derivative = index if starts_derivative(p.tokens, index) and not is_slashed else derivative
        bars += token.text == "|" and not depth
        depth += token.step
    return None


@opens(r"\lvert{.}")
def read_enclosed(p: Parser, _: str) -> Node:
    return _read_places(p, p.bracketed(opened=True), p.scripts())


@opens("[", first=True)
def read_bracketed(p: Parser, _: str) -> Node | None:
    body, scripts = p.bracketed(opened=True), p.scripts()
    if not outermost(scripts.sub, {"="}) and not (
        scripts.sub and scripts.sup and _are_ends(p, body, scripts)
    ):
        return None
    return _read_places(p, body, scripts)


def _are_ends(p: Parser, body: list[Token], scripts: Scripts) -> bool:
    """Whether the scripts are not an index and a power, as they are in [Ax]_i^2."""
    first = scripts.sub[0]
    if first.text.isdigit() and first.text != "0":
        return bool(_integrated(p, body))
    match = match_symbol(scripts.sub, 0, p.source.table)
    return not (match.symbol.domain in WHOLE_DOMAINS if match else first.text in p.bound)


def _integrated(p: Parser, body: list[Token]) -> list[list[Token]]:
    """The letters of the body by which the formula integrates."""
    tokens, found = tokenize(p.source.tex, p.source.at), {}
    for index, token in enumerate(tokens if any(token.text.endswith("int") for token in tokens) else ()):
        if token.key in ("d", r"\text{d}") and (base := read_base(tokens, index + 1)):
            letter = tokens[index + 1 : base[1]]
            if f" {spelling(letter)} " in f" {spelling(body)} ":
                found[base[0]] = letter
    return list(found.values())


def _read_places(p: Parser, body: list[Token], scripts: Scripts) -> Node:
    pairs = [split(part, {"="}) for part in commas(scripts.sub)]
    if len(pairs) == 1 and len(pairs[0]) == 1 and scripts.sup and len(letters := _integrated(p, body)) == 1:
        pairs = [[letters[0], scripts.sub]]
    if not all(len(pair) == 2 and all(pair) for pair in pairs) or (scripts.sup and pairs[1:]):
        raise p.error("say which variable takes this value, as in _{x=a} or _{x=a}^{b}")
    variables = tuple(read_variable(p, letter) for letter, _ in pairs)
    node, places = p.read(body, *local_letters(variables)), tuple(p.read(place) for _, place in pairs)
    if not scripts.sup:
        return At(variables, places, node)
    *named, upper = split(scripts.sup, {"="})
    if [spelling(letter) for letter in named] not in ([], [spelling(pairs[0][0])]):
        raise p.error("both ends must be values of the same variable")
    return Change(variables, (places[0], p.read(upper)), node)
