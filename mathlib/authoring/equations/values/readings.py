"""Work a quantity out at many outcomes: all at once where that gives the same, and else one by one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.values.estimate import EPSILON, Array, Real, Value
from mathlib.authoring.equations.values.points import Point
from mathlib.authoring.equations.values.scores import Rows

CHUNK = 2**14
MAX_WORK = 500_000
MAX_ENTRIES = 20_000_000  # of all the values that are held at once
NEVER = (
    "the condition has probability 0; of continuous quantities, declared random variables "
    "can be given exactly, and one more if it is linear in them"
)


class TooCostlyError(FormulaError):
    """Unlike a failure at one outcome, it ends the whole expectation."""


class Quantity:
    """What is averaged. Each method takes a point that holds one outcome, or a batch of them."""

    widths: Sequence[float] = ()  # for each guide, a change too small to hide anything. 0 marks a jump
    is_rough = False  # it is no polynomial, whatever it looks like at a few places
    is_opaque = False  # code works some of it out, so only its values can tell
    is_weighted = False

    def weight(self, at: Point) -> Real:
        """0 where a condition fails, and the likelihood of what is given."""
        return 1.0

    def values(self, at: Point) -> Sequence[Value]:
        raise NotImplementedError

    def guides(self, at: Point) -> Sequence[Real]:
        return ()


@dataclass
class Simply(Quantity):
    function: Callable[[Point], Value]

    def values(self, at: Point) -> Sequence[Value]:
        return [self.function(at)]


class Reading(NamedTuple):
    weights: Array
    rows: Rows


class Reader:
    """Where a quantity has no value it is NaN, and `failure` keeps the first reason."""

    def __init__(self, quantity: Quantity) -> None:
        self.quantity, self.is_guided = quantity, False
        self.models: Sequence[Value] = ()  # its values at one outcome, for their shapes
        self.failure: Exception | None = None
        self.is_batched: bool | None = None  # None until it has been tried

    def _one(self, at: Point) -> tuple[float, Sequence[Value], Sequence[Real]]:
        guides, weight = self.quantity.guides(at) if self.is_guided else (), np.nan
        try:
            weight = self.quantity.weight(at)
            values = self.quantity.values(at) if weight or not self.models else ()
        except TooCostlyError:
            raise
        except NO_VALUE as error:
            self.failure = self.failure or (error if weight else None)
            return np.nan if weight else 0.0, (), guides
        self.models = self.models or values
        if any(value.shape != model.shape for value, model in zip(values, self.models, strict=False)):
            raise FormulaError("what is averaged changes its shape from one outcome to another")
        return weight, values, guides

    def each(self, points: Iterable[Point], count: int) -> Reading:
        found, work = [], 0
        for index, point in enumerate(points):
            found.append(self._one(point))
            point.space.work += 1
            if index == 12 and (point.space.work - work) * count > 8 * MAX_WORK:
                raise TooCostlyError(
                    "this is too much work for each outcome, as when one expectation varies inside another; "
                    "use fewer random variables, or declare the inner part as a symbol"
                )
            if index == 4:  # by now, what is the same for all outcomes has been worked out
                work = point.space.work
                self._limit(count)
        if not self.models:
            raise self.failure or FormulaError(NEVER)
        data, error = np.zeros((2, len(found), sum(np.size(model.data) for model in self.models)))
        for row, (_, values, _) in enumerate(found):
            if len(values) == 1 and values[0].single:
                data[row, 0], error[row, 0] = values[0].data, values[0].error
            elif values:
                data[row] = np.concatenate([np.ravel(value.data) for value in values])
                error[row] = np.concatenate([np.ravel(value.error) for value in values])
        guides = np.array([[g if not np.ndim(g) else np.nan for g in own] for _, _, own in found], float)
        return Reading(np.array([weight for weight, _, _ in found], float), Rows(data, error, guides))

    def _limit(self, count: int) -> None:
        if count * sum(np.size(model.data) for model in self.models) > MAX_ENTRIES:
            raise TooCostlyError("what is averaged has too many entries; test it at smaller sizes")

    def _looped(self, at: Point, columns: Mapping[str, Array], rows: Sequence[int]) -> Reading:
        def point(row: int) -> Point:
            return at.replace({n: c[row] if c.ndim > 1 else c[row].item() for n, c in columns.items()})

        return self.each(map(point, rows), len(rows))

    def _together(self, at: Point, columns: Mapping[str, Array], count: int) -> Reading:
        point = at.replace(
            {name: np.moveaxis(column, 0, -1).astype(float) for name, column in columns.items()}
        )
        point.batch, point.batched = count, frozenset(columns)
        at.space.work += 10 + count // 100

        def spread(found: Real) -> Array:
            return np.broadcast_to(np.ravel(found), count)

        def entries(found: Real, model: Value) -> Array:
            return np.asarray(np.reshape(found, (np.size(model.data), count)).T)

        pairs = list(zip(self.quantity.values(point), self.models, strict=True))
        data, error = (
            np.hstack([entries(getattr(v, part), m) for v, m in pairs]) for part in ("data", "error")
        )
        guides = [spread(guide) for guide in self.quantity.guides(point)] if self.is_guided else []
        rows = Rows(data, error, np.reshape(guides, (len(guides), count)).T)
        return Reading(spread(self.quantity.weight(point)).astype(float), rows)

    def _batch(self, at: Point, columns: Mapping[str, Array], count: int) -> Reading | None:
        """Code that was written for one outcome may mix them up, so some rows are always worked out alone."""
        is_probe = self.is_batched is None
        alone = self._looped(at, columns, range(count)) if is_probe else None
        try:
            found = self._together(at, columns, count)
        except NO_VALUE:
            return None
        sizes = np.nan_to_num(abs(found.rows.data[:, 0]), posinf=0)
        rows = list(range(count)) if is_probe else [int(sizes.argmax()), count // 3]
        weights, (data, error, _) = alone or self._looped(at, columns, rows)
        slack = 8 * (error + found.rows.error[rows]) + 1e4 * EPSILON * abs(data)
        is_same = (abs(data - found.rows.data[rows]) <= slack).all(axis=1) | (weights == 0)
        is_same &= np.isclose(weights, found.weights[rows], rtol=1e-9, atol=1e-300)
        is_same |= (abs(found.rows.guides[rows]) < 1e-10).any(axis=1)  # at a jump, rounding picks the side
        is_void = ~np.isfinite(weights * data.sum(axis=1))
        is_void &= ~np.isfinite(found.weights[rows] * found.rows.data[rows].sum(axis=1))
        return found if (is_same | is_void).all() else None

    def probe(self, at: Point, columns: Mapping[str, Array]) -> None:
        """Settle from a few outcomes, typical and extreme, whether batches may be used."""
        self.is_batched = None
        self.is_batched = self._batch(at, columns, len(next(iter(columns.values())))) is not None

    def read(self, at: Point, columns: Mapping[str, Array]) -> Reading:
        """`columns` holds the value of each random variable at each outcome."""
        count = len(next(iter(columns.values())))
        self._limit(count)
        if self.is_batched and count > 8:
            chunks = []
            for rows in np.array_split(np.arange(count), -(-count // CHUNK)):
                if not (chunk := self._batch(at, {n: c[rows] for n, c in columns.items()}, len(rows))):
                    self.is_batched = False
                    break
                chunks.append((chunk.weights, *chunk.rows))
            else:
                weights, *parts = map(np.concatenate, zip(*chunks, strict=True))
                return Reading(weights, Rows(*parts))
        return self._looped(at, columns, range(count))
