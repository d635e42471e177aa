"""Integrals, with their differential before or after what is integrated."""

import math
from dataclasses import dataclass, replace

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.arithmetic import Negative, Product, Quotient
from mathlib.authoring.equations.notation.binding import (
    Binder,
    Limiting,
    curve_of,
    local_letters,
    read_term,
    read_variable,
    shape_of,
    support,
)
from mathlib.authoring.equations.notation.functions import Function
from mathlib.authoring.equations.notation.numbers import Constant, is_number
from mathlib.authoring.equations.notation.optima import Own
from mathlib.authoring.equations.notation.sets import Interval, Set, Space, Tuples, read_set
from mathlib.authoring.equations.read.atoms import Scripts, read_base, read_scripts, spelling
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import ENDS, Parser, opens
from mathlib.authoring.equations.read.tokens import Token, commas, split
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import Value, largest, rounded
from mathlib.authoring.equations.values.integrals import GOOD, ROUGH, integral
from mathlib.authoring.equations.values.limits import Curve, NoLimitError, is_finite
from mathlib.authoring.equations.values.points import Point

SIGNS = {r"\int": 1, r"\iint": 2}
DIFFERENTIALS = ("d", r"\text{d}")
ONE = r"\one"  # what is left above the line of dx/x
NO_DIFFERENTIAL = r"this \int lacks its differential; end it as in \int_0^1 f(x) \, dx"
TINY = 1e-14


@dataclass(frozen=True)
class Integral(Limiting, Binder):
    span: Interval | Own
    is_multiple: bool = False  # it lies around another integral, or inside one

    @staticmethod
    @opens(*SIGNS)
    def read(p: Parser, sign: str) -> Node:
        scripts = p.scripts()
        count = _count(sign, scripts)
        letters: list[list[Token]] = []
        while len(letters) < count and (after := _differential(p, p.tokens, p.index, is_first=True)):
            letters.append(p.tokens[p.index + 1 : after])
            p.index = after
        if letters:
            variables = [read_variable(p, letter) for letter in letters]
            body = read_term(p, variables) if p.starts_factor() else Constant(1)
        else:
            tokens, letters = _integrand(p, count)
            variables = [read_variable(p, letter) for letter in letters]
            body = p.read(tokens, *local_letters(variables))
            if isinstance(body, Integral) and body.body == Constant(1) and p.starts_factor():
                raise p.error("put each differential straight after its own sign, or all after the integrand")
        if len(set(variables)) != count:
            raise p.error(f"this needs {count} different differentials, as in dx \\, dy")
        for variable, span in zip(variables, _spans(p, scripts, letters), strict=True):
            if depth := _depth(body):
                body = _marked(body.rewritten(_marked))
            if depth > 1:
                raise p.error("integrals may be nested two deep; give the innermost in closed form")
            body = Integral(variable, span or Own(variable), body, bool(depth))
        return body

    def found(self, at: Point) -> Value:
        if shape_of(at, self.variable):
            raise FormulaError("an integral runs over a single number; give each entry a letter of its own")
        curve = curve_of(self.body, self.variable, at, with_landmarks=True)
        if isinstance(self.span, Own):
            ends = [Value(float(end)) for end in support(at, self.variable)]
        else:
            ends = [arrays.single(end.value(at), "a limit") for end in (self.span.low, self.span.high)]
        if any(math.isnan(end.data) for end in ends):
            raise FormulaError("a limit of this integral is NaN")
        curve = self._with_vanishing_logs(curve, at)
        try:
            area = integral(curve, ends[0].data, ends[1].data, tolerance=ROUGH if self.is_multiple else GOOD)
        except NoLimitError as error:
            error.sign *= 1 if ends[0].data < ends[1].data else -1
            raise
        heights = ((end.error, curve.finite(end.data)) for end in ends if end.error)
        return rounded(area.data, area.error + sum(e * abs(h.data) for e, h in heights if h), area.flat)

    def _with_vanishing_logs(self, curve: Curve, at: Point) -> Curve:
        """As 0 log 0 is taken to be 0, so is p log(p/q) in a tail where p or q has underflowed."""
        node = self.body.bare
        node = node.inner.bare if isinstance(node, Negative) else node
        others = [f for f in node.factors if not _is_log(f)] if isinstance(node, Product) else []
        if not others or not isinstance(node, Product) or len(others) == len(node.factors):
            return curve

        def function(x: Value) -> Value:
            if is_finite(value := curve.function(x)):
                return value
            inner = at.replace({self.variable: x})
            weight = math.prod(largest(factor.value(inner).data) for factor in others)
            return Value(0.0, 1000 * weight) if weight < TINY and value.single else value

        return replace(curve, function=function)

    def method(self) -> str:
        where = " over the variable's declared range" * isinstance(self.span, Own)
        return f"An integral is a sum of fitted polynomials{where}, refined until it settles."


def _is_log(node: Node) -> bool:
    node = node.bare.top if isinstance(node.bare, Quotient) else node.bare
    return isinstance(node, Function) and node.name == "log"


def _depth(node: Node) -> int:
    return isinstance(node, Integral) + max(map(_depth, node.children), default=0)


def _marked(node: Node) -> Node:
    return replace(node, is_multiple=True) if isinstance(node, Integral) else node


def _count(sign: str, scripts: Scripts) -> int:
    """How many variables an integral sign runs over."""
    sub = [] if scripts.sup else scripts.sub
    is_square = spelling(sub).endswith("^ 2") or len(split(sub, {r"\times"})) == 2 or len(commas(sub)) == 2
    return max(SIGNS[sign], 1 + is_square)


def _differential(p: Parser, tokens: list[Token], index: int, *, is_first: bool = False) -> int:
    """The index after the differential that starts here, or 0."""
    if not 0 <= index < len(tokens) or tokens[index].key not in DIFFERENTIALS:
        return 0
    if (
        not (base := read_base(tokens, index + 1))
        or tokens[index + 1].text == "{"
        or base[0] in DIFFERENTIALS
    ):
        return 0
    match, own = (match_symbol(tokens, place, p.source.table) for place in (index + 1, index))
    after = match.end if match and match.rest == Scripts() else base[1]
    following = tokens[after].key if after < len(tokens) else ""
    if following in ("^", "_", "'"):
        return 0
    # Where d is a symbol too, "d x" is a product if more of the integrand follows.
    if own and p.source.text([tokens[index]]) == "d" and following not in (*ENDS, "+", "-"):
        return after if not is_first and _differential(p, tokens, after) and _is_last(p, tokens, after) else 0
    return after


def _is_last(p: Parser, tokens: list[Token], index: int) -> bool:
    """Whether the differentials from here on are no more than the integrals before them need."""
    signs = [
        (t.text, read_scripts(tokens, i + 1)[0]) for i, t in enumerate(tokens[:index]) if t.text in SIGNS
    ]
    return sum(_count(*sign) for sign in signs) > 1


def _integrand(p: Parser, count: int) -> tuple[list[Token], list[list[Token]]]:
    """What stands before this sign's own differentials, and their letters."""
    body: list[Token] = []
    letters: list[list[Token]] = []
    owed = 0  # to the signs inside
    while len(letters) < count:
        token, first = p.tokens[min(p.index, len(p.tokens) - 1)], p.index
        if p.peek() in ENDS:
            raise p.error(NO_DIFFERENTIAL)
        if after := _differential(p, p.tokens, first):
            p.index = after
            if not owed:
                letters.append(p.tokens[first + 1 : after])
                continue
            owed -= 1
        elif token.text in SIGNS:
            p.take()
            owed += _count(token.text, p.scripts())
        elif token.text == r"\frac":
            p.take()
            top, after = p.argument(), p.index
            is_derivative = spelling(p.argument()[:1]) in DIFFERENTIALS
            start = next((i for i in range(len(top)) if _differential(p, top, i) == len(top)), None)
            if start is not None and not is_derivative and (owed := owed - 1) < 0:
                letters.append(top[start + 1 :])
                rest = top[:start] or [replace(top[0], text=ONE, name="")]
                body, owed = [*body, *p.tokens[first : first + 2], *rest, *p.tokens[after - 1 : p.index]], 0
                continue
        elif token.step > 0:
            p.bracketed()
        else:
            p.take()
            if token.text in ("_", "^"):
                p.argument()
        body += p.tokens[first : p.index]
    return body[:-1] if body and body[-1].text in (r"\cdot", r"\times") else body, letters


def _spans(p: Parser, scripts: Scripts, letters: list[list[Token]]) -> list[Interval | None]:
    """The interval of each variable, or None where its declaration gives it."""
    sub, sup, names = scripts.sub, scripts.sup, [spelling(letter) for letter in letters]
    if sup and sub and len(letters) == 1:
        ends = [split(end, {"="}) for end in (sub, sup)]
        if any([spelling(name) for name in end[:-1]] not in ([], names) for end in ends):
            raise p.error("the limits of an integral must be those of the variable in its differential")
        return [Interval(p.read(ends[0][-1]), p.read(ends[1][-1]), "[]")]
    if not sup and (not sub or sorted(map(spelling, commas(sub))) == sorted(names)):
        return [None] * len(letters)
    if sub and spelling(sub).startswith(names[0] + r" \in") and len(letters) == 1:
        sub = split(sub, {r"\in"})[1]
    spans = (
        [span for part in split(sub, {r"\times"}) for span in _intervals(read_set(p, part))] if sub else []
    )
    if sup or len(spans) != len(letters) or not all(spans):
        raise p.error(r"give an integral two limits, an interval, \mathbb{R} or [a, b] \times [c, d]")
    return spans


def _intervals(span: Set) -> list[Interval | None]:
    line = Interval(Negative(Constant(math.inf)), Constant(math.inf), "()")
    if isinstance(span, Space):
        return [line] if not span.sizes else [line, line] * is_number(span.sizes[0], 2)
    if isinstance(span, Tuples):
        return _intervals(span.base) * 2 * is_number(span.length, 2)
    return [span if isinstance(span, Interval) else None]


@opens(ONE)
def read_one(p: Parser, _: str) -> Node:
    return Constant(1)


@opens(r"\text{d}")
def read_stray_differential(p: Parser, _: str) -> Node:
    raise p.error(r"this differential belongs to no \int; for a derivative write \frac{dy}{dx}")


@dataclass(frozen=True)
class AnyConstant(Node):
    """The C that ends an antiderivative."""

    @staticmethod
    @opens("C", "c")
    def read(p: Parser, _: str) -> Node | None:
        is_last = p.index > 1 and p.tokens[p.index - 2].text == "+" and not p.peek()
        return AnyConstant() if is_last and r"\int" in p.source.tex else None

    def value(self, at: Point) -> Value:
        raise FormulaError("an unknown constant needs an integral without limits, by a declared symbol")
