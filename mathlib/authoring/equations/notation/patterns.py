"""The pattern that dots continue, found from how the terms beside them are written.

Some whole numbers in a term move by a fixed step from one term to the next. A pattern is one choice of those
steps under which the term next to the dots turns into the others, up to plain simplification such as u¹ = u.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import lru_cache

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.arithmetic import Group, Negative, Power, Product, Quotient, Sum
from mathlib.authoring.equations.notation.functions import Factorial
from mathlib.authoring.equations.notation.numbers import Constant, Number
from mathlib.authoring.equations.notation.symbols import Name
from mathlib.authoring.equations.symbols import Table

MOST_SHOWN = 16
MOST_WAYS = 60  # that are tried
MAY_BE_WHOLE = ("", "integers", "indices", "choice")
NO_PATTERN = (
    r"these dots fit no pattern that gives every term shown; show each term's index, or write \sum or \prod"
)


@dataclass(frozen=True)
class Linear:
    """A number plus multiples of whole-numbered symbols. The number has the name ""."""

    parts: frozenset[tuple[str, Fraction]] = frozenset()

    @staticmethod
    def of(number: Fraction | int, name: str = "") -> "Linear":
        return Linear(frozenset({(name, Fraction(number))} if number else ()))

    def __add__(self, other: "Linear") -> "Linear":
        total = dict(self.parts)
        for name, number in other.parts:
            total[name] = total.get(name, Fraction(0)) + number
        return Linear(frozenset(pair for pair in total.items() if pair[1]))

    def __mul__(self, factor: Fraction | int) -> "Linear":
        return Linear(frozenset((name, number * factor) for name, number in self.parts if factor))

    def __sub__(self, other: "Linear") -> "Linear":
        return self + other * -1

    @property
    def constant(self) -> Fraction | None:
        return None if any(name for name, _ in self.parts) else dict(self.parts).get("", Fraction(0))

    @property
    def growth(self) -> Fraction:
        """Its sign once its symbols are large."""
        return sum((number for name, number in self.parts if name), Fraction(0))

    def node(self) -> Node:
        def number(value: Fraction) -> Node:
            top = Constant(value.numerator)
            return top if value.denominator == 1 else Quotient(top, Constant(value.denominator))

        terms = [
            Product((number(value), Name(name)), (False, False)) if name else number(value)
            for name, value in sorted(self.parts)
        ]
        return Sum(tuple(terms), "+" * len(terms)) if terms else Constant(0)


Monomial = tuple[Fraction, frozenset[tuple[object, Linear]]]  # a coefficient, and factors with their powers


def mapped(node: Node, change: Callable[[Node], Node | None]) -> Node:
    """The tree with each outermost part replaced for which `change` has something."""

    def each(held: object) -> object:
        if isinstance(held, tuple):
            return tuple(map(each, held))
        return mapped(held, change) if isinstance(held, Node) else held

    return change(node) or replace(
        node, **{part.name: each(getattr(node, part.name)) for part in fields(node)}
    )


@dataclass(frozen=True)
class Algebra:
    """Just enough simplification to tell that two terms are the same."""

    others: frozenset[str]  # the symbols that are no whole numbers

    def linear(self, node: Node) -> Linear | None:
        if isinstance(node, Number):
            return Linear.of(node.numeral.value)
        if isinstance(node, Constant):
            return Linear.of(node.number) if isinstance(node.number, int) else None
        if isinstance(node, Name):
            return None if node.name in self.others else Linear.of(1, node.name)
        if not isinstance(node, Group | Negative | Sum | Product):
            return None
        parts = [part for child in node.children if (part := self.linear(child)) is not None]
        if len(parts) < len(node.children):
            return None
        if not isinstance(node, Product):
            signs = node.signs if isinstance(node, Sum) else "-" if isinstance(node, Negative) else "+"
            return sum(
                (part * (1 if sign == "+" else -1) for sign, part in zip(signs, parts, strict=True)), Linear()
            )
        varying = [part for part in parts if part.constant is None]
        factor = math.prod(part.constant for part in parts if part.constant is not None)
        return None if varying[1:] else (varying[0] if varying else Linear.of(1)) * factor

    def form(self, node: Node) -> Monomial:
        if (linear := self.linear(node)) is not None:
            if len(linear.parts) > 1:
                return _atom(linear)
            name, number = next(iter(linear.parts), ("", Fraction(0)))
            return number, _atom(name)[1] if name else frozenset()
        if isinstance(node, Group | Negative):
            number, factors = self.form(node.inner)
            return -number if isinstance(node, Negative) else number, factors
        if isinstance(node, Product):
            return _product([self.form(factor) for factor in node.factors])
        if isinstance(node, Quotient):
            return _product([self.form(node.top), _raised(self.form(node.bottom), Linear.of(-1))])
        if isinstance(node, Power) and (exponent := self.linear(node.exponent)) is not None:
            return _raised(self.form(node.base), exponent)
        forms = tuple(map(self.form, node.children))
        if isinstance(node, Factorial) and not forms[0][1] and forms[0][0] in range(100):
            return Fraction(math.factorial(int(forms[0][0]))), frozenset()
        if isinstance(node, Sum):
            signed = [
                (n if sign == "+" else -n, rest)
                for sign, (n, rest) in zip(node.signs, forms, strict=True)
                if n
            ]
            return signed[0] if len(signed) == 1 else _atom(tuple(signed))
        own = (getattr(node, part.name) for part in fields(node))
        return _atom((type(node), forms, *(held for held in own if isinstance(held, str | float))))

    def slots(self, node: Node) -> list[Linear]:
        """The whole numbers in a term that could move."""
        found: list[Linear] = []

        def note(part: Node) -> Node | None:
            linear = self.linear(part)
            found.extend([linear] if linear is not None else [])
            return part if linear is not None else None

        mapped(node, note)
        return found

    def moved(self, node: Node, steps: Sequence[Fraction], count: Linear) -> Node:
        """The term that lies `count` places on."""
        remaining = iter(steps)

        def move(part: Node) -> Node | None:
            if (linear := self.linear(part)) is None:
                return None
            return (linear + count * step).node() if (step := next(remaining)) else part

        return mapped(node, move)

    def outline(self, node: Node) -> Node:
        return mapped(node, lambda part: None if self.linear(part) is None else Constant(0))


def _atom(key: object) -> Monomial:
    return Fraction(1), frozenset({(key, Linear.of(1))})


def _product(forms: list[Monomial]) -> Monomial:
    powers: dict[object, Linear] = {}
    for key, power in (factor for _, factors in forms for factor in factors):
        powers[key] = powers.get(key, Linear()) + power
    number = math.prod((number for number, _ in forms), start=Fraction(1))
    return number, frozenset(pair for pair in powers.items() if pair[1].parts and number)


def _raised(form: Monomial, exponent: Linear) -> Monomial:
    (number, factors), count = form, exponent.constant
    if count is not None and count.denominator == 1 and abs(count) < 100 and (number or count >= 0):
        return _product([(number ** int(count), frozenset((key, power * count) for key, power in factors))])
    if any(power.constant is None for _, power in factors):
        return _atom((form, exponent))
    raised = {(key, exponent * (power.constant or 0)) for key, power in factors}
    return Fraction(1), frozenset(raised | ({(number, exponent)} if number != 1 else set()))


@dataclass(frozen=True)
class Pattern:
    """The term at each place, counted from that of `anchor`. Where there is a `ratio`, it multiplies each."""

    algebra: Algebra
    anchor: Node
    steps: tuple[Fraction, ...]
    ratio: Fraction = Fraction(1)

    def term(self, place: Linear) -> Node:
        node = self.algebra.moved(self.anchor, self.steps, place)
        if self.ratio == 1:
            return node
        return Product((Power(Group(Linear.of(self.ratio).node()), place.node()), node), (False, False))

    def gives(self, terms: Sequence[Node], first: Linear, direction: int) -> int:
        """How many of the terms it gives, from the first on."""
        places = (first + Linear.of(direction * count) for count in itertools.count())
        same = (
            self.algebra.form(self.term(p)) == self.algebra.form(t)
            for t, p in zip(terms, places, strict=False)
        )
        return sum(1 for _ in itertools.takewhile(bool, same))


@dataclass(frozen=True)
class Fit:
    """A pattern from place `first` to place `last`, or without end, that gives some terms shown."""

    pattern: Pattern
    first: Linear
    last: Linear | None
    before: int
    after: int


def fit(head: Sequence[Node], tail: Sequence[Node], table: Table) -> Fit:
    """The one simplest pattern among those that give the most of the terms around the dots."""
    names = frozenset[str]().union(*(term.names for term in (*head, *tail)))
    symbols = (table.symbols[name] for name in names if name in table.symbols)
    others = frozenset(s.name for s in symbols if s.function or s.domain not in MAY_BE_WHOLE)
    found = _fit_or_problem(tuple(head[-MOST_SHOWN:]), tuple(tail[:MOST_SHOWN]), Algebra(others))
    if isinstance(found, str):
        raise FormulaError(found)
    if not tail and len(head) > MOST_SHOWN:
        raise FormulaError(f"dots without end may follow at most {MOST_SHOWN} terms; show fewer")
    return found


@lru_cache(maxsize=64)  # an alteration or a suggestion reads the same dots again and again
def _fit_or_problem(head: tuple[Node, ...], tail: tuple[Node, ...], algebra: Algebra) -> Fit | str:
    try:
        return _fit(head, tail, algebra)
    except FormulaError as error:
        return str(error)


def _fit(head: Sequence[Node], tail: Sequence[Node], algebra: Algebra) -> Fit:
    if not head or len(head) + len(tail) < 2:
        raise FormulaError("dots need a term before them, and another before or after, to show their pattern")
    found = _endless(algebra, head) if not tail else _between(algebra, head, tail)
    # Two terms alone show no step finer than one.
    fits = [
        each
        for each in itertools.islice(found, MOST_WAYS)
        if each.before + each.after > 2 or all(step.denominator == 1 for step in each.pattern.steps)
    ]

    def rank(each: Fit) -> tuple[int, bool, Fraction]:
        return (
            -each.before - each.after,
            each.pattern.ratio != 1,
            max(map(abs, each.pattern.steps), default=Fraction(0)),
        )

    if not fits:
        is_constant = algebra.form(head[-1]) == algebra.form((tail or head)[0])
        raise FormulaError("these dots do not say how many terms there are" if is_constant else NO_PATTERN)
    best = min(fits, key=rank)
    rivals = {
        algebra.form(each.pattern.term(each.first + Linear.of(1, "#")))
        for each in fits
        if rank(each) == rank(best)
    }
    if len(rivals) > 1:
        raise FormulaError("these dots can be continued in two ways; show one more term before them")
    # A term beside the pattern may be another thing, such as a bias, but not one of its own gone wrong.
    rest = [*head[: len(head) - best.before][-1:], *tail[best.after :][:1]]
    outlines = {algebra.outline(term) for term in (*head[-best.before :], *tail[: best.after])}
    if any(algebra.outline(term) in outlines for term in rest):
        raise FormulaError(NO_PATTERN)
    return best


def _between(algebra: Algebra, head: Sequence[Node], tail: Sequence[Node]) -> Iterator[Fit]:
    for anchor, other, direction in ((tail[0], head[-1], -1), (head[-1], tail[0], 1)):
        for pattern, distance in _reaching(algebra, anchor, other, direction, (*head[-2:], *tail[:2])):
            start, end = (Linear() - distance, Linear()) if direction < 0 else (Linear(), distance)
            before, after = pattern.gives(head[::-1], start, -1), pattern.gives(tail, end, 1)
            yield Fit(pattern, start - Linear.of(before - 1), end + Linear.of(after - 1), before, after)


def _endless(algebra: Algebra, head: Sequence[Node]) -> Iterator[Fit]:
    """Nothing after the dots confirms the pattern, so it must give all terms but a symbol at their head."""
    anchor, previous = head[-1], head[-2]
    forms = algebra.form(anchor), algebra.form(previous)
    if not (forms[0][1] or head[2:]):
        raise FormulaError("two numbers show no pattern; write a third before the dots")
    # With its first powers written out, a + ar shows what moves.
    anchors = [anchor, *(_with_power(anchor, index) for index in range(_width(anchor)))]
    patterns = [p for a in anchors for p, _ in _reaching(algebra, a, previous, -1, (), Linear.of(1))]
    if forms[1][0]:
        ratio = forms[0][0] / forms[1][0]
        fixed = [Pattern(algebra, a, (Fraction(0),) * len(algebra.slots(a)), ratio) for a in anchors[:1]]
        patterns += fixed * (ratio != 1)
    for pattern in patterns:
        before = pattern.gives(head[::-1], Linear(), -1)
        if before == len(head) or (before == len(head) - 1 > 1 and isinstance(head[0], Name)):
            yield Fit(pattern, Linear.of(1 - before), None, before, 0)


def _width(node: Node) -> int:
    node = node.inner if isinstance(node, Negative) else node
    return len(node.factors) if isinstance(node, Product) else 1


def _with_power(node: Node, index: int) -> Node:
    if isinstance(node, Negative):
        return Negative(_with_power(node.inner, index))
    if not isinstance(node, Product):
        return Power(node, Constant(1))
    factors = (
        Power(factor, Constant(1)) if at == index else factor for at, factor in enumerate(node.factors)
    )
    return replace(node, factors=tuple(factors))


def _reaching(
    algebra: Algebra,
    anchor: Node,
    other: Node,
    direction: int,
    shown: Sequence[Node],
    distance: Linear | None = None,
) -> Iterator[tuple[Pattern, Linear]]:
    """Each pattern that turns the anchor into the other term, with how many places apart the two then are."""
    slots, wanted = algebra.slots(anchor), algebra.form(other)
    targets = {*algebra.slots(other), *(Linear.of(number) for number in range(8))}
    gaps = [{(target - slot) * direction for target in targets} for slot in slots]
    seen = [slot for term in shown for slot in algebra.slots(term)]
    sizes = {abs((a - b).constant or Fraction(1)) for a, b in itertools.combinations(seen, 2)} | {Fraction(1)}
    sizes |= {abs(number) for slot in slots for name, number in slot.parts if name}
    # Terms that are built alike show by themselves how far each number moves.
    if is_alike := algebra.outline(anchor) == algebra.outline(other):
        gaps = [{(theirs - own) * direction} for own, theirs in zip(slots, algebra.slots(other), strict=True)]
    candidates = {gap * (sign / size) for each in gaps for gap in each for size in sizes for sign in (1, -1)}
    ways = []
    for apart in [distance] if distance else filter(_is_distance, candidates):
        ratios = [[_ratio(gap, apart) for gap in each] + [Fraction(0)] * (not is_alike) for each in gaps]
        options = [{ratio for ratio in each if ratio is not None} for each in ratios]
        ways += [
            (apart, steps) for steps in itertools.islice(itertools.product(*options), MOST_WAYS) if any(steps)
        ]
    ways.sort(
        key=lambda way: (sum(map(abs, way[1])) + 9 * any(step.denominator > 1 for step in way[1]), way[1])
    )
    for (apart, steps), ratio in itertools.product(ways[:MOST_WAYS], (1, -1)):
        # From m to n, neither is known to be the larger, and they are taken to count upward.
        is_downward = apart.constant is None and not apart.growth and max(steps) <= 0
        pattern = Pattern(algebra, anchor, steps, Fraction(ratio))
        if not is_downward and algebra.form(pattern.term(apart * direction)) == wanted:
            yield pattern, apart


def _is_distance(apart: Linear) -> bool:
    if (number := apart.constant) is not None:
        return number > 0 and number.denominator == 1
    return apart.growth >= 0


def _ratio(gap: Linear, apart: Linear) -> Fraction | None:
    name, number = next(iter(apart.parts))
    step = dict(gap.parts).get(name, Fraction(0)) / number
    return step if apart * step == gap else None
