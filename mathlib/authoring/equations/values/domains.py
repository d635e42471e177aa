"""Where a free symbol ranges, and the places in that range where claims tend to fail.

A declaration calls one of the functions at the end after the word `in`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.random import Generator

MAX_ENTRIES = 100_000
LEAST_CHANCE = 1e-6  # probabilities are positive, so a corner of the simplex is met this far inside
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


DOMAINS = {f.__name__: f for f in (reals, integers, indices, choice, probabilities, outcomes, draws)}
