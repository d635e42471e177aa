"""Several random variables together. The distribution of one may depend on the values of those before it."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.values.domains import Domain, Random
from mathlib.authoring.equations.values.estimate import Array
from mathlib.authoring.equations.values.laws import Discrete, Law, Outcome
from mathlib.authoring.equations.values.points import Point

Columns = dict[str, Array]  # each variable's value at each of many outcomes


@dataclass(frozen=True)
class Variable:
    """With several names, as in (x, y) ∼ p, each takes one entry of its value."""

    names: tuple[str, ...]
    domain: Callable[[Point], Domain]
    uses: frozenset[str]  # the symbols on which its distribution depends

    def named(self, value: Any) -> dict[str, Any]:
        if not self.names[1:]:
            return {self.names[0]: value}
        if not hasattr(value, "__len__") or len(value) != len(self.names):
            raise FormulaError(f"each outcome of this distribution must have {len(self.names)} parts")
        return dict(zip(self.names, value, strict=True))


def count_of(domain: Domain) -> float:
    return domain.law.count if isinstance(domain, Random) else len(domain.values or ())


def outcomes_of(domain: Domain) -> list[Outcome]:
    if isinstance(domain, Random):
        return domain.law.outcomes()
    pairs = zip(domain.values or (), domain.weights or (), strict=True)
    return [Outcome(value, chance) for value, chance in pairs if chance]


def law_of(domain: Domain) -> Law:
    if isinstance(domain, Random):
        return domain.law
    values, chances, _ = zip(*outcomes_of(domain), strict=True)
    if not all(isinstance(value, int | float | np.number) for value in values):
        raise FormulaError("outcomes that depend on a continuous variable must be single numbers")
    return Discrete(np.array(values), np.array(chances)[:, None])


def listed(
    variables: Sequence[Variable], at: Point, chance: float = 1, beyond: float = 0
) -> Iterator[Outcome]:
    """Every joint outcome, as a point."""
    if not variables:
        yield Outcome(at, chance, beyond)
        return
    for own in outcomes_of(variables[0].domain(at)):
        point = at.replace(variables[0].named(own.value))
        yield from listed(variables[1:], point, chance * own.chance, max(beyond, own.beyond))


def typical(variables: Sequence[Variable], at: Point) -> Iterator[Domain]:
    """Each one's domain, where those before it have a middling value."""
    for variable in variables:
        yield (domain := variable.domain(at))
        if any(other.uses.intersection(variable.names) for other in variables):
            if isinstance(domain, Random):
                value = domain.law.at(np.full((1, domain.law.dimension), 0.1))[0]
                at = at.replace(variable.named(value if value.ndim else value.item()))
            else:
                at = at.replace(variable.named(outcomes_of(domain)[0].value))


class Joint:
    """The variables as a function of a row of scores, with a run of columns for each."""

    def __init__(self, variables: Sequence[Variable], at: Point) -> None:
        self.variables, self.at = variables, at
        self.laws = [law_of(domain) for domain in typical(variables, at)]
        names = {name for variable in variables for name in variable.names}
        self.parents = [sorted(variable.uses & names - {*variable.names}) for variable in variables]
        starts = [0, *itertools.accumulate(law.dimension for law in self.laws)]
        self.spans = [slice(*pair) for pair in itertools.pairwise(starts)]
        self.dimension = starts[-1]
        self.owners = [index for index, law in enumerate(self.laws) for _ in range(law.dimension)]
        self.failure: Exception | None = None
        self._laws: dict[tuple[int, bytes], Law | None] = {}

    def runs(self, index: int, columns: Columns, count: int) -> Iterator[tuple[slice, Law | None]]:
        """The law of one variable, for each run of outcomes in which its parents stay the same."""
        if not (parents := self.parents[index]):
            yield slice(None), self.laws[index]
            return
        held = np.hstack([columns[name].reshape(count, -1) for name in parents])
        bits = held.astype(float).view(np.int64)  # under which NaN equals itself
        cuts = [0, *(np.flatnonzero((bits[1:] != bits[:-1]).any(axis=1)) + 1), count]
        for start, end in itertools.pairwise(cuts):
            if (key := (index, held[start].tobytes())) not in self._laws:
                values = {n: c[start] if c.ndim > 1 else c[start].item() for n, c in columns.items()}
                try:
                    self._laws[key] = law_of(self.variables[index].domain(self.at.replace(values)))
                except NO_VALUE as error:
                    self._laws[key], self.failure = None, self.failure or error
            if (law := self._laws[key]) and law.shape != self.laws[index].shape:
                raise FormulaError("the shape of a random variable may not depend on a continuous one")
            yield slice(start, end), law

    def realize(
        self, scores: Array, *, as_base: bool = False, pin: tuple[int, Array] | None = None
    ) -> tuple[Columns, Array]:
        """The values, and a weight for each outcome. `pin` sets one base coordinate outright."""
        columns: Columns = {}
        weights = np.ones(len(scores))
        for index, (variable, span) in enumerate(zip(self.variables, self.spans, strict=True)):
            if span.stop > scores.shape[1]:
                break
            parts = []
            for rows, law in self.runs(index, columns, len(scores)):
                own = scores[rows, span]
                if not law:
                    parts.append(np.full((len(own), *self.laws[index].shape), np.nan))
                    weights[rows] = np.nan
                    continue
                base = own if as_base else law.base(own)
                if pin and self.owners[pin[0]] == index:
                    base = base.astype(pin[1].dtype)
                    base[:, pin[0] - span.start] = pin[1][rows]
                parts.append(law.place(base))
                weights[rows] *= law.weight(parts[-1])
            values = np.concatenate(parts)
            weights[~np.isfinite(values.reshape(len(values), -1)).all(axis=1)] = np.nan
            if variable.names[1:]:
                columns |= variable.named(np.moveaxis(values, 0, 1) if values.ndim > 1 else None)
            else:
                columns[variable.names[0]] = values
        return columns, weights
