"""The points at which a claim is tried: random ones, and those where claims tend to fail."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.values.domains import Choice, Pick
from mathlib.authoring.equations.values.points import Point, Space

MOST_COMBINATIONS = 150
MOST_CHEAP_COMBINATIONS = 2000  # where there is no code to run and nothing else to draw
MOST_OWN_NUMBERS = 12
SEEDS = 24  # that the combinations take in turn


@dataclass
class Plan:
    """`thorough` is for a kink, a condition or an inequality, which can fail in a small place."""

    space: Space
    inputs: frozenset[str]
    numbers: Iterable[float]  # the formula's own
    thorough: bool
    has_code: bool

    def __post_init__(self) -> None:
        self.free = self.space.table.free_in(self.inputs)
        self.domains = {symbol.name: self.space.point(0).domain(symbol.name) for symbol in self.free}
        self.finite = [name for name, d in self.domains.items() if name in self.inputs and d.values]
        self.combinations = self._combinations()

    @property
    def is_complete(self) -> bool:
        """Whether the combinations are all the points that there are."""
        return bool(self.combinations) and len(self.finite) == len(self.free)

    def points(self) -> Iterator[Point]:
        """The likeliest to show a slip come first, as a costly formula may not get to the rest."""
        point = self.space.point
        if not self.free:
            yield point(0)
        elif self.is_complete:
            yield from self._combined()
        else:
            special = (point(seed, pick) for seed, pick in enumerate(self._picks()))
            for seed in range(6):
                yield point(seed)
                yield from itertools.islice(special, 1)
            yield from self._combined()
            yield from special
            yield from map(point, range(6, 40 if self.thorough else 8))
            mixed = Pick("mixed", self._numbers())
            yield from (point(seed, mixed) for seed in range(60 if self.thorough else 4 * self.has_code))

    def _numbers(self) -> tuple[float, ...]:
        own = list(dict.fromkeys(abs(number) for number in self.numbers))[:MOST_OWN_NUMBERS]
        small = (0, 1, 0.5, 2, 3, 4) if self.thorough else (0, 1)
        wanted = dict.fromkeys(signed for number in (*small, *own) for signed in (number, -number))
        return tuple(number for number in wanted if any(d.reaches(number) for d in self.domains.values()))

    def _picks(self) -> Iterator[Pick]:
        ranges = [domain.values for domain in self.domains.values() if isinstance(domain.values, range)]
        if len(ranges) > 1:
            yield from (Pick("index", (number,)) for number in {max(r[0] for r in ranges), 1, 2})
        yield from (Pick("low"), Pick("high"))
        if any(getattr(domain, "shape", ()) for domain in self.domains.values()):
            yield from (Pick("sparse", (count,)) for count in (1, 2, 1, 3)[: 4 if self.thorough else 1])
        yield from (Pick("number", (number,)) for number in self._numbers())
        if len(self.free) > 1:
            yield Pick("tied")

    def _combinations(self) -> list[dict[str, Any]]:
        """Every way to set the symbols with finite domains, if those are few. Sizes are at their largest."""
        if not self.finite:
            return []
        table, top = self.space.table, self.space.point(0, Pick("high"))
        sizes = {
            symbol.name: top.raw(symbol.name)
            for symbol in table.free_in(self.finite)
            if symbol.name not in self.finite and self.domains[symbol.name].values
        }
        is_cheap = not self.has_code and len(self.finite) == len(self.free)
        most = MOST_CHEAP_COMBINATIONS if is_cheap else MOST_COMBINATIONS
        try:
            found = list(itertools.islice(self._ways(self.finite, sizes, most), most + 1))
        except FormulaError:  # the points themselves will say what is wrong
            return []
        return found if len(found) <= most else []

    def _ways(self, names: list[str], chosen: dict[str, Any], most: int) -> Iterator[dict[str, Any]]:
        if not names:
            yield chosen
            return
        domain = self.space.point(0).replace(chosen, redraw=True).domain(names[0])
        for value in (domain.options if isinstance(domain, Choice) else domain.values or ())[: most + 1]:
            yield from self._ways(names[1:], chosen | {names[0]: value}, most)

    def _combined(self) -> Iterator[Point]:
        # A domain that rests on a real number, as a coin's outcomes may, was listed at the first seed.
        seeds = (
            SEEDS if all(self.domains[s.name].values for s in self.space.table.free_in(self.finite)) else 1
        )
        for count, chosen in enumerate(self.combinations):
            seed = count % seeds
            key = (seed, *((name, v if type(v) is int else id(v)) for name, v in chosen.items()))
            if key not in self.space.points:
                self.space.points[key] = self.space.point(seed).replace(chosen, redraw=True)
            yield self.space.points[key]
