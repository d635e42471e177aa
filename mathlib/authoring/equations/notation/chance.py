"""Means, variances and probabilities, which bind the random variables that they sum over."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Condition, Node
from mathlib.authoring.equations.notation.logic import Indicator
from mathlib.authoring.equations.read.atoms import is_bracketed
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import BRACKETS, Parser, opens
from mathlib.authoring.equations.read.tokens import commas, split
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values.arrays import lift
from mathlib.authoring.equations.values.estimate import Value, add, divide, negative, times
from mathlib.authoring.equations.values.points import MAX_TERMS, Point

KINDS = {r"\mathbb E": "mean", r"\mathbb P": "chance", r"\Pr": "chance", r"\text{Var}": "variance"}


@dataclass(frozen=True)
class Expectation(Node):
    body: Node
    given: tuple[Condition, ...]
    over: tuple[str, ...]  # the random variables in its subscript, if it has one
    is_variance: bool = False

    @staticmethod
    @opens(*KINDS)
    def read(p: Parser, key: str) -> Node:
        scripts = p.scripts()
        listed = [split(part, {r"\sim"})[0] for part in commas(scripts.sub) if part]
        listed = [one for part in listed for one in (commas(part[1:-1]) if is_bracketed(part) else [part])]
        matches = [match_symbol(part, 0, p.source.table) for part in listed]
        if not all(matches) or scripts.sup:
            raise p.error("a script here must list declared random variables")
        if p.peek() not in BRACKETS:
            raise p.error(r"put the argument in brackets, as in \mathbb{E}[X] or \mathbb{P}(X > 0)")
        body, *given = split(p.bracketed(), {r"\mid"})
        return Expectation(
            Indicator(p.condition(body)) if KINDS[key] == "chance" else p.read(body),
            tuple(map(p.condition, given)),
            tuple(match.symbol.name for match in matches if match),
            KINDS[key] == "variance",
        )

    def random(self, table: Table, held: frozenset[str] = frozenset()) -> list[str]:
        """The variables that it sums over, each after those that its distribution depends on."""
        free = table.free_in(self.over or super().inputs(table, held))
        names = [symbol.name for symbol in free if symbol.domain == "outcomes"]
        if self.over and all(table.symbols[name].free for name in self.over):
            return [name for name in names if name in self.over]  # and not those that they are conditioned on
        return names

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        bound = frozenset(self.random(table, held))
        parameters = (use for name in bound for use in table.uses(name))
        return super().inputs(table, held | bound) | table.inputs(parameters, held | bound)

    def has_code(self, table: Table) -> bool:
        return True  # the chances come from it

    def value(self, at: Point) -> Value:
        if not (names := self.random(at.table)):
            raise FormulaError(
                "nothing here is random; declare a variable as `X in outcomes(values, chances)`"
            )
        outcomes = list(itertools.islice(_outcomes(names, at, 1.0), MAX_TERMS + 1))
        with at.space.repeating(len(outcomes)):
            kept = [
                (lift(chance, roundings=4 * len(names)), self.body.value(point))
                for chance, point in outcomes
                if all(condition.holds(point) for condition in self.given)
            ]
        if not kept:
            raise FormulaError("the condition has probability 0")
        mean = _weighted(kept)
        if not self.is_variance:
            return mean
        deviations = [(chance, add(value, negative(mean))) for chance, value in kept]
        return _weighted([(chance, times(value, value)) for chance, value in deviations])


def _weighted(pairs: list[tuple[Value, Value]]) -> Value:
    total = reduce(add, (chance for chance, _ in pairs))
    return divide(reduce(add, itertools.starmap(times, pairs)), total)


def _outcomes(names: list[str], at: Point, chance: float) -> Iterator[tuple[float, Point]]:
    """Every joint outcome. A later variable's distribution may depend on an earlier one's value."""
    if not names:
        yield chance, at
        return
    domain = at.domain(names[0])
    for value, weight in zip(domain.values or (), domain.weights or (), strict=True):
        if weight:
            yield from _outcomes(names[1:], at.replace({names[0]: value}), chance * weight)
