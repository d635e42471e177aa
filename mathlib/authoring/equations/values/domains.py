"""Where a free symbol ranges, and the places in that range where claims tend to fail.

A declaration calls one of the functions at the end after the word `in`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from mathlib.authoring.equations.values.laws import Discrete, Law, Normal, Uniform, from_scipy

MAX_ENTRIES = 100_000
LEAST_CHANCE = 1e-6  # probabilities are positive, so a corner of the simplex is met this far inside
EXTREME_SCORE = 5.2  # a random variable goes farther out once in ten million draws
MOST_LISTED = 200  # of a distribution's values, for a claim to be tried at each
Shape = int | tuple[int, ...]


class Pick(NamedTuple):
    """How to take a value from each domain.

    `low`, `high`: an end. `number`: the first of `numbers`, in every entry. `index`: the same, but only for
    whole numbers, so that indices meet. `tied`: at random, but alike for all symbols. `sparse`: zero in most
    entries. `mixed`: in each entry an end, one of `numbers`, or anything.
    """

    kind: Literal["random", "low", "high", "number", "index", "tied", "sparse", "mixed"] = "random"
    numbers: tuple[float, ...] = ()


class Domain:
    values: Sequence[Any] | None = None  # all of them, if there are finitely many and each is drawn whole
    weights: Sequence[float] | None = None  # their probabilities, for a random variable
    ends: tuple[float, float] | None = None  # between which a search may move each entry
    support: tuple[float, float] | None = None  # all that each real entry stands for, beyond what is tried
    smooth = True  # whether a value may be moved by very little

    def reaches(self, number: float) -> bool:
        """Whether it is worth asking for this number in each entry."""
        return bool(self.ends and self.ends[0] <= number <= self.ends[1])

    def draw(self, rng: Generator) -> Any:
        raise NotImplementedError

    def pick(self, rng: Generator, how: Pick) -> Any:
        return self.draw(rng)

    def holds(self, value: Any) -> bool:
        """Whether a value that was taken elsewhere belongs here too."""
        return False

    def with_entry(self, value: Any, position: int, number: float) -> Any:
        """The value with one entry moved."""
        if not np.ndim(value):
            return number if self.smooth else round(number)
        new = np.array(value)
        new.flat[position] = number if self.smooth else round(number)
        return new


@dataclass(frozen=True)
class Box(Domain):
    """Real or whole numbers between two ends."""

    ends: tuple[float, float] = (0, 1)
    shape: tuple[int, ...] = ()
    smooth: bool = True
    values: Sequence[int] | None = None
    support: tuple[float, float] | None = None

    def draw(self, rng: Generator) -> Any:
        low, high = self.ends
        if self.smooth:
            return rng.uniform(low, high, self.shape or None)
        numbers = rng.integers(int(low), int(high) + 1, self.shape or None)
        return numbers if self.shape else int(numbers)

    def pick(self, rng: Generator, how: Pick) -> Any:
        low, high = self.ends
        kind = float if self.smooth else int
        inside = [kind(n) for n in how.numbers if low <= n <= high and kind(n) == n]
        if how.kind in ("low", "high"):
            return self._filled(kind(self.ends[how.kind == "high"]))
        if inside and (how.kind == "number" or (how.kind == "index" and self.values)):
            return self._filled(inside[0])
        drawn = self.draw(rng)
        if how.kind == "sparse" and self.shape:
            kept = rng.permutation(drawn.size).reshape(self.shape) < how.numbers[0]
            return np.where(kept, drawn, kind(min(max(0, low), high)))
        if how.kind != "mixed":
            return drawn
        options = [kind(low), kind(high), *inside]
        if not self.shape:
            return options[int(rng.random() * len(options))] if rng.random() < 0.75 else drawn
        if rng.random() < 0.25:  # all of one array at zero or an end, while the others are not
            return self._filled(
                options[-len(inside) if inside and rng.random() < 0.6 else int(rng.integers(2))]
            )
        chosen = np.array(options)[rng.integers(len(options) if rng.random() < 0.7 else 2, size=self.shape)]
        return np.where(rng.random(self.shape) < 0.8, chosen, drawn)

    def _filled(self, number: float) -> Any:
        return np.full(self.shape, number) if self.shape else number

    def holds(self, value: Any) -> bool:
        return np.shape(value) == self.shape and bool(
            np.all((self.ends[0] <= value) & (value <= self.ends[1]))
        )


@dataclass(frozen=True)
class Choice(Domain):
    """One of several things, or an array of them."""

    options: Sequence[Any]
    shape: tuple[int, ...] = ()
    values: Sequence[Any] | None = None
    weights: Sequence[float] | None = None
    smooth = False

    def draw(self, rng: Generator) -> Any:
        if self.shape:
            return rng.choice(self.options, self.shape)
        return self.options[int(rng.integers(len(self.options)))]

    def pick(self, rng: Generator, how: Pick) -> Any:
        if how.kind not in ("low", "high"):
            return self.draw(rng)
        option = self.options[-(how.kind == "high")]
        return np.full(self.shape, option) if self.shape else option

    def holds(self, value: Any) -> bool:
        if self.shape:
            return np.shape(value) == self.shape and bool(np.isin(value, self.options).all())
        return any(value is option or np.array_equal(value, option) for option in self.options)


@dataclass(frozen=True)
class Simplex(Domain):
    shape: tuple[int, ...]
    ends = (LEAST_CHANCE, 1 - LEAST_CHANCE)

    def draw(self, rng: Generator) -> Any:
        return rng.dirichlet(np.ones(self.shape[-1]), self.shape[:-1] or None)

    def pick(self, rng: Generator, how: Pick) -> Any:
        """The first and last corners, the center, or a point on a face."""
        drawn, places = self.draw(rng), np.broadcast_to(np.arange(self.shape[-1]), self.shape)
        if how.kind in ("low", "high"):
            return _normalized(places == (0 if how.kind == "low" else self.shape[-1] - 1))
        if how.kind == "number":
            return _normalized(np.ones(self.shape))
        if how.kind in ("sparse", "mixed"):
            count = how.numbers[0] if how.kind == "sparse" else rng.integers(self.shape[-1]) + 1
            weights = drawn if rng.random() < 0.5 else 1
            return _normalized(weights * (rng.permuted(places, axis=-1) < count))
        return drawn

    def holds(self, value: Any) -> bool:
        return bool(np.shape(value) == self.shape)

    def with_entry(self, value: Any, position: int, number: float) -> Any:
        """The other entries of its row make room, in proportion."""
        rows = np.array(value, dtype=float).reshape(-1, self.shape[-1])
        row, place = rows[position // self.shape[-1]], position % self.shape[-1]
        row[place] = 0
        if rest := row.sum():
            row *= (1 - number) / rest
        row[place] = number if rest else 1
        return rows.reshape(self.shape)


def _normalized(weights: Any) -> Any:
    weights = np.maximum(weights / weights.sum(axis=-1, keepdims=True), LEAST_CHANCE)
    return weights / weights.sum(axis=-1, keepdims=True)


@dataclass(frozen=True)
class Draws(Domain):
    function: Callable[[Generator], Any]

    def draw(self, rng: Generator) -> Any:
        return self.function(rng)


class Random(Domain):
    """A variable with a distribution. Outside an expectation it is tried at typical and extreme values."""

    def __init__(self, law: Law) -> None:
        _shape(law.shape)
        self.law, self.shape, self.smooth = law, law.shape, law.is_continuous and law.is_entrywise
        if isinstance(law, Discrete) and not (law.shape or law.is_cut) and law.count <= MOST_LISTED:
            self.values = [outcome.value for outcome in law.outcomes()]

    @cached_property
    def ends(self) -> tuple[float, float] | None:  # type: ignore[override]
        if not self.smooth:
            return None
        low, high = float(np.max(self._at(-EXTREME_SCORE))), float(np.min(self._at(EXTREME_SCORE)))
        return (low, high) if low < high else None

    def _at(self, scores: Any) -> Any:
        value = self.law.at(np.broadcast_to(scores, (1, self.law.dimension)))[0]
        return value if self.shape else value.item()

    def draw(self, rng: Generator) -> Any:
        return self._at(rng.standard_normal(self.law.dimension))

    def reaches(self, number: float) -> bool:
        """The ends of a continuous variable's range have no chance, so a claim may fail there."""
        if not self.law.is_entrywise or (self.smooth and not self.ends):
            return False
        if self.smooth:
            return self.law.support[0] < number < self.law.support[1]
        return bool(np.all(self.law.density(number) > 0))

    def pick(self, rng: Generator, how: Pick) -> Any:
        if how.kind in ("low", "high"):
            return self._at(EXTREME_SCORE * (1 if how.kind == "high" else -1))
        if how.kind not in ("number", "mixed"):
            return self.draw(rng)
        # No search goes past the ends, so what lies beyond the formula's own numbers is tried here.
        wanted = how.numbers if how.kind == "number" else (*how.numbers, *(2 * n for n in how.numbers))
        if wanted and (how.kind == "number" or rng.random() < 0.6):
            number = wanted[int(rng.integers(len(wanted)))]
            if self.reaches(number):
                number = float(number) if self.smooth or number % 1 else int(number)
                return np.full(self.shape, number) if self.shape else number
        return self._at(rng.uniform(-EXTREME_SCORE, EXTREME_SCORE, self.law.dimension))

    def holds(self, value: Any) -> bool:
        if np.shape(value) != self.shape:
            return False
        if self.law.is_continuous and not isinstance(self.law, Uniform):
            return bool(np.all((self.law.support[0] <= value) & (value <= self.law.support[1])))
        return bool(np.all(self.law.density(value) > 0))


def _shape(shape: Shape) -> tuple[int, ...]:
    sizes = tuple(map(int, shape)) if hasattr(shape, "__iter__") else (int(shape),)
    if math.prod(sizes) > MAX_ENTRIES:
        raise ValueError(f"a symbol may have at most {MAX_ENTRIES:,} entries")
    return sizes


def reals(low: float = -3, high: float = 3, shape: Shape = (), *, open: bool = False) -> Domain:
    """Real numbers from `low` to `high`. An open interval is tested close to its ends, not at them."""
    if not (math.isfinite(low) and math.isfinite(high) and low < high):
        raise ValueError("reals needs finite ends with low < high")
    margin = 1e-3 * (high - low) * open
    return Box((low + margin, high - margin), _shape(shape), smooth=True, support=(low, high))


def integers(low: int, high: int, shape: Shape = ()) -> Domain:
    """Whole numbers from `low` to `high`, both included."""
    sizes, values = _shape(shape), range(int(low), int(high) + 1)
    if not values:
        raise ValueError("integers needs low <= high")
    return Box((values[0], values[-1]), sizes, smooth=False, values=None if sizes else values)


def indices(count: int) -> Domain:
    """An index from 1 to `count`."""
    return integers(1, count)


def choice(*values: Any, shape: Shape = ()) -> Domain:
    """One of the values, or an array of them."""
    if not values:
        raise ValueError("choice needs at least one value")
    sizes = _shape(shape)
    return Choice(values, sizes, None if sizes else values)


def probabilities(shape: Shape) -> Domain:
    """Positive numbers that add up to 1 along the last axis."""
    return Simplex(_shape(shape))


def outcomes(values: Sequence[Any], weights: Sequence[float] | None = None) -> Domain:
    """A random variable, over whose values an expectation or a probability sums."""
    values = list(values)
    chances = np.ones(len(values)) / max(len(values), 1) if weights is None else np.asarray(weights, float)
    if chances.shape != (len(values),) or (chances < 0).any() or not math.isclose(chances.sum(), 1):
        raise ValueError("outcomes needs one probability for each value, adding up to 1")
    # Rare outcomes break a claim as surely as common ones, so tests draw them all alike.
    possible = [value for value, chance in zip(values, chances.tolist(), strict=True) if chance > 0]
    return Choice(possible, (), values, chances.tolist())


def draws(function: Callable[[Generator], Any]) -> Domain:
    """Whatever the function makes of a seeded NumPy generator."""
    return Draws(function)


def _broadcast(shape: Shape, *parameters: Any) -> tuple[int, ...]:
    if not all(np.isfinite(parameter).all() for parameter in parameters):
        raise ValueError("the parameters of a distribution must be finite")
    return _shape(np.broadcast_shapes(_shape(shape), *map(np.shape, parameters)))


def normal(mean: Any = 0, deviation: Any = 1, shape: Shape = ()) -> Domain:
    """A normal random variable, or an array of independent ones. It takes the deviation, not the variance."""
    mean, deviation = np.asarray(mean, float), np.asarray(deviation, float)
    if (deviation < 0).any():
        raise ValueError("normal needs a deviation that is not negative")
    return Random(Normal(mean, deviation, _broadcast(shape, mean, deviation)))


def uniform(low: Any = 0, high: Any = 1, shape: Shape = ()) -> Domain:
    """A random variable that is spread evenly from `low` to `high`, or an array of independent ones."""
    low, high = np.asarray(low, float), np.asarray(high, float)
    if not (low < high).all():
        raise ValueError("uniform needs low < high")
    return Random(Uniform(low, high, _broadcast(shape, low, high)))


def distributed(frozen: Any, shape: Shape = ()) -> Domain:
    """A random variable with a distribution from `scipy.stats`, or an array of independent ones."""
    return Random(from_scipy(frozen, _shape(shape)))


RANDOM_DOMAINS = {f.__name__: f for f in (outcomes, normal, uniform, distributed)}
DOMAINS = {f.__name__: f for f in (reals, integers, indices, choice, probabilities, draws)} | RANDOM_DOMAINS
