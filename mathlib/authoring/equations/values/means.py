"""The mean of a quantity over random variables, by the most exact method that reaches it.

Outcomes that can be listed are summed. Of what is left, one or two numbers are integrated, a polynomial in
more has an exact rule, and anything else is sampled.
"""

import itertools
import math
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.values import cubature, sampling
from mathlib.authoring.equations.values.domains import Random
from mathlib.authoring.equations.values.estimate import EPSILON, SAFETY, Array, Value
from mathlib.authoring.equations.values.joint import Columns, Joint, Variable, count_of, listed, typical
from mathlib.authoring.equations.values.laws import NEGLIGIBLE, Continuous, Density, Drawn, Normal, Uniform
from mathlib.authoring.equations.values.points import MAX_TERMS, Point
from mathlib.authoring.equations.values.readings import (
    NEVER,
    Quantity,
    Reader,
    Reading,
    Simply,
    TooCostlyError,
)
from mathlib.authoring.equations.values.scores import COARSE, FINE, TAILS, UNDEFINED, Rows, integrate

MOST_MIXED = 200  # outcomes that are listed, where each needs an integral or a sample
DRAWS = {"batched": 2**16, "first": 2**15, "later": 2**12}
FEWEST_DRAWS = 2**9
LINES = {"formula": 1, "first": 200, "later": 8}  # along which code must look like a polynomial
SUMMED, CUT, EXACT, INTEGRATED, SAMPLED = range(5)  # from the best method to the worst
Change = Callable[[Array, Array], tuple[Array, Array]]  # of the quantity's entries and errors, row by row


class Mean(NamedTuple):
    data: Array
    error: Array
    size: Array  # the mean of the absolute value
    method: int


class NotExactError(FormulaError):
    """Only a sample could find it, and none was wanted."""


@dataclass
class Averager:
    """`exactly` holds gaps that are given to be 0. Where that has no chance, a density takes its place."""

    variables: Sequence[Variable]
    at: Point
    quantity: Quantity
    exactly: Sequence[Callable[[Point], Value]] = ()
    on_pin: Callable[[int | None], None] = lambda _: None  # told which of those needs no more testing
    used: Container[int] = ()  # the methods used at earlier points. Each takes more care at its first

    def __post_init__(self) -> None:
        self.reader = Reader(self.quantity)
        self.outer: list[Variable] = []
        self.inner: list[Variable] = []
        domains = list(typical(self.variables, self.at))
        self.precision = max((d.law.precision for d in domains if isinstance(d, Random)), default=0.0)
        most, count = MAX_TERMS if math.prod(map(count_of, domains)) <= MAX_TERMS else MOST_MIXED, 1.0
        for variable, domain in zip(self.variables, domains, strict=True):
            is_free = not any(variable.uses.intersection(other.names) for other in self.inner)
            if is_free and (count * count_of(domain) <= most or not isinstance(domain, Random)):
                self.outer.append(variable)
                count *= count_of(domain)
            else:
                self.inner.append(variable)
        self.outcomes = list(itertools.islice(listed(self.outer, self.at), MAX_TERMS + 1))
        if self.inner and len(self.outcomes) > MOST_MIXED:
            raise FormulaError(f"beside a continuous variable, at most {MOST_MIXED} outcomes can be summed")
        self._listing: Reading | None = None
        self._parts: list[Continuum] = []

    def models(self) -> Sequence[Value]:
        """The quantity's values at some outcome, which show their shapes."""
        if self.inner:
            self._parts = self._parts or [Continuum(self, outcome.value) for outcome in self.outcomes]
        elif not self._listing:
            with self.at.space.repeating(len(self.outcomes)):
                self._listing = self.reader.each((o.value for o in self.outcomes), len(self.outcomes))
        if self._listing and self.reader.failure:
            raise self.reader.failure
        return self.reader.models

    def mean(self, change: Change | None = None, want: Literal["any", "exact", "steps"] = "any") -> Mean:
        """`want` may refuse a sample, or warn that the change makes many steps."""
        chances, beyond = (np.array([outcome[part] for outcome in self.outcomes]) for part in (1, 2))
        data, error, size, method = self._each(change, want)
        rim = (chances * beyond) @ size
        data, error, size = chances @ data, chances @ error, chances @ size
        if (rim > 1e-5 * size + 1e-20).any():
            raise FormulaError(TAILS)
        rounding = EPSILON * (4 * len(self.variables) + math.log2(len(chances)) + 2) + self.precision
        error = error + rim + rounding * size + 100 * NEGLIGIBLE * beyond.any()
        if not data[0] > 2 * SAFETY * error[0]:
            rare = "the condition is too rare for a sample to judge; take a likelier one"
            raise FormulaError(rare if method == SAMPLED and data[0] else NEVER)
        ratio = data[1:] / data[0]
        error = (error[1:] + abs(ratio) * error[0]) / (data[0] - error[0])
        return Mean(ratio, error, size[1:] / data[0], max(method, CUT * bool(beyond.any())))

    def _each(self, change: Change | None, want: str) -> Mean:
        """A row for each listed outcome. The first column is the weight."""
        self.models()
        if self._listing:
            rows = weighted(self._listing, change)
            return Mean(rows.data, rows.error, abs(rows.data), SUMMED)
        if len({part.pin and part.pin.gap for part in self._parts}) > 1:
            raise FormulaError("what is given is continuous for some outcomes and not for others; split it")
        data, error, size, methods = zip(*(part.mean(change, want) for part in self._parts), strict=True)
        return Mean(np.array(data), np.array(error), np.array(size), max(methods))


def weighted(reading: Reading, change: Change | None) -> Rows:
    weights, (data, error, guides) = reading.weights[:, None], reading.rows
    data, error = change(data, error) if change else (data, error)
    data, error = (np.where(weights == 0, 0, weights * part) for part in (data, error))
    return Rows(np.hstack([weights, data]), np.hstack([EPSILON * weights, error]), guides)


class Pin(NamedTuple):
    """A base coordinate in which a gap is linear, so that it can be solved for."""

    gap: int
    coordinate: int
    reader: Reader


class Continuum:
    """The variables that cannot be listed, at one outcome of those that can."""

    def __init__(self, owner: Averager, at: Point) -> None:
        self.owner, self.reader, self.at, self.joint = owner, owner.reader, at, Joint(owner.inner, at)
        if self.joint.dimension > sampling.MAX_DIMENSION:
            raise FormulaError(f"an expectation may cover {sampling.MAX_DIMENSION:,} random numbers at most")
        typical = np.random.default_rng(1).standard_normal((7, self.joint.dimension))
        self.probes = np.vstack([typical, *(ends[:3] for ends in cubature.line_ends(self.joint.dimension))])
        self.pin = self._find_pin()
        self.dimension = self.joint.dimension - bool(self.pin)
        self.change: Change | None = None
        self._sample: Reading | None = None
        owner.on_pin(self.pin.gap if self.pin else None)
        self.reader.probe(at, self._outcomes(self.probes[:, : self.dimension])[0])

    def _gaps(self, pin: Pin, scores: Array, base: Array) -> Array:
        columns, _ = self.joint.realize(scores, pin=(pin.coordinate, base))
        return pin.reader.read(self.at, columns).rows.data[:, 0]

    def _marks(self, coordinate: int, *scores: float) -> Array:
        law = self.joint.laws[self.joint.owners[coordinate]]
        return law.base(np.outer(scores, np.ones(law.dimension)))[:, 0]

    def _find_pin(self) -> Pin | None:
        joint, count = self.joint, len(self.probes)
        for index, gap in enumerate(self.owner.exactly):
            reader, best, steepest = Reader(Simply(gap)), None, 0.0
            reader.probe(self.at, joint.realize(self.probes)[0])
            for coordinate in reversed(range(joint.dimension * reader.models[0].single)):
                law = joint.laws[own := joint.owners[coordinate]]
                if law.base_density(np.zeros(1)) is None or (
                    isinstance(law, Continuous) and joint.parents[own]
                ):
                    continue
                pin, marks = Pin(index, coordinate, reader), self._marks(coordinate, -6, 6, -0.7, 0.4)
                low, high, *rest = (self._gaps(pin, self.probes, np.full(count, mark)) for mark in marks)
                shares = (marks[2:, None] - marks[0]) / (marks[1] - marks[0])
                is_linear = (abs(low + shares * (high - low) - rest) < 1e-9 * abs(high - low)).all()
                if is_linear and (slope := abs(rest[1] - rest[0]).min()) > steepest:
                    best, steepest = pin, slope  # which spreads the weight most evenly over the others
            if best:
                return best
        return None

    def _outcomes(self, scores: Array) -> tuple[Columns, Array]:
        if not (pin := self.pin):
            return self.joint.realize(scores)
        scores = np.insert(scores, pin.coordinate, 0, axis=1)
        first, second = self._marks(pin.coordinate, -1, 1)
        low, high = (self._gaps(pin, scores, np.full(len(scores), mark)) for mark in (first, second))
        slope = (high - low) / (second - first)
        root = first - low / slope
        columns, weights = self.joint.realize(scores, pin=(pin.coordinate, root))
        density = self.joint.laws[self.joint.owners[pin.coordinate]].base_density(root)
        is_root = abs(self._gaps(pin, scores, root)) <= 1e-8 * (abs(low) + abs(high))
        return columns, np.where(density == 0, 0, np.where(is_root, weights * density / abs(slope), np.nan))

    def _read(self, columns: Columns, weights: Array) -> Reading:
        found = self.reader.read(self.at, columns)
        return Reading(np.where(weights == 0, 0, weights * found.weights), found.rows)

    def _rows(self, scores: Array) -> Rows:
        return weighted(self._read(*self._outcomes(scores)), self.change)

    def mean(self, change: Change | None, want: str) -> Mean:
        self.change, self.reader.is_guided = change, False
        if not self.dimension:
            data, error, _ = self._rows(np.zeros((1, 0)))
            return Mean(data[0], error[0] + 1e-12 * abs(data[0]), abs(data[0]), EXACT)
        if self.dimension > 1 and want != "steps" and (found := self._polynomial()):
            return found
        laws = self.joint.laws
        can_integrate = [law.is_continuous and not isinstance(law, Drawn) for law in laws]
        if self.dimension == 1 and all(can_integrate):
            return self._integrated(lambda _, scores: self._rows(scores[:, None]), 1)
        if self.dimension == 2 and not self.pin and can_integrate[0] and laws[-1].count < math.inf:
            return self._integrated(self._sum_inside, 1)
        if self.dimension == 2 and all(can_integrate) and self.reader.is_batched and want != "steps":
            return self._integrated(self._integral_inside, 2)
        if want == "exact":
            raise NotExactError("this can only be sampled")
        return self._sampled()

    def _failure(self, problem: str) -> FormulaError:
        reason = self.joint.failure or self.reader.failure
        return FormulaError(f"{problem} ({reason})" if reason and problem == UNDEFINED else problem)

    def _integrated(self, function: Callable[[Array, Array], Rows], depth: int) -> Mean:
        self.reader.is_guided, self.problem = True, ""
        is_cheap = bool(self.reader.is_batched) and self.dimension == 1
        found = integrate(
            function,
            edges=FINE if is_cheap and not any(self.joint.parents) else COARSE,
            tolerance=1e-13 if is_cheap else 1e-11 if depth == 1 else 1e-8,
            budget=200_000 if is_cheap else 30_000 if self.dimension == 1 else 5000,
            widths=np.tile(self.owner.quantity.widths, self.dimension),
        )
        if found.problem:
            raise self._failure(
                self.problem if self.problem and found.problem == UNDEFINED else found.problem
            )
        return Mean(found.rows.data[0], found.rows.error[0], found.size[0], INTEGRATED)

    def _integral_inside(self, _: Array, outer: Array) -> Rows:
        def rows(which: Array, scores: Array) -> Rows:
            if not self.reader.is_batched:
                raise FormulaError("this gives other values for many outcomes at once than for each alone")
            order = np.argsort(which, kind="stable")  # so that a dependent law is looked up once for a run
            found = self._rows(np.column_stack([outer[which], scores])[order])
            return Rows(*(part[np.argsort(order)] for part in found))

        widths = np.array(self.owner.quantity.widths)
        found = integrate(rows, len(outer), tolerance=1e-8, budget=4000 * len(outer), widths=widths)
        self.problem = self.problem or found.problem
        return found.rows

    def _sum_inside(self, _: Array, outer: Array) -> Rows:
        """Over a discrete variable, at each score of the continuous one before it."""
        columns, lists = self.joint.realize(outer[:, None])[0], []
        for rows, law in self.joint.runs(1, columns, len(outer)):
            own = law.outcomes() if law and law.count < math.inf else [(0, np.nan, 0)]
            lists += [own] * len(outer[rows])
        counts = [len(own) for own in lists]
        values, chances, beyond = map(np.array, zip(*itertools.chain(*lists), strict=True))
        scores = np.column_stack([np.repeat(outer, counts), np.zeros(len(values))])
        columns, weights = self.joint.realize(scores, pin=(1, values))
        data, error, guides = weighted(self._read(columns, weights * chances), self.change)
        starts = np.cumsum([0, *counts[:-1]])
        size, rim = (np.add.reduceat(part, starts) for part in (abs(data), beyond[:, None] * abs(data)))
        data = np.where(rim > 1e-5 * size + 1e-20, np.nan, np.add.reduceat(data, starts))
        ends = [extreme.reduceat(guides, starts) for extreme in (np.fmin, np.fmax)]
        return Rows(data, np.add.reduceat(error, starts) + rim + self.owner.precision * size, np.hstack(ends))

    def _polynomial(self) -> Mean | None:
        joint = self.joint
        is_fixed = (  # the law of each base coordinate, whatever the others are
            not isinstance(law, Drawn | Density) and (not parents or isinstance(law, Normal | Uniform))
            for law, parents in zip(joint.laws, joint.parents, strict=True)
        )
        if self.pin or self.owner.quantity.is_rough or not all(is_fixed):
            return None

        def bases(scores: Array) -> Array:
            return np.hstack([law.base(scores[:, s]) for law, s in zip(joint.laws, joint.spans, strict=True)])

        def rows(base: Array) -> Rows:
            return weighted(self._read(*joint.realize(base, as_base=True)), self.change)

        lines = LINES[
            "formula"
            if not self.owner.quantity.is_opaque
            else "later"
            if EXACT in self.owner.used
            else "first"
        ]
        starts, ends = map(bases, cubature.line_ends(joint.dimension, lines))
        # A discrete coordinate may be the same at both ends of every line, and then nothing is known of it.
        is_stuck = (starts == ends).all(axis=0) & [not joint.laws[o].is_continuous for o in joint.owners]
        degree = None if is_stuck.any() else cubature.degree_of(rows, starts, ends)
        self.reader.failure = None  # a line runs through values that a discrete variable never has
        if degree is None or not cubature.fits(joint.dimension, degree):
            return None
        rules = [[r for k in range(degree // 2 + 1) if (r := law.rule(k + 1))] for law in joint.laws]
        if any(len(own) <= degree // 2 for own in rules):
            return None
        nodes, weights = cubature.grid([rules[owner] for owner in joint.owners])
        data, error, _ = rows(nodes)
        if not np.isfinite(data).all():
            return None
        size = abs(weights) @ abs(data)
        error = abs(weights) @ error + (1e-14 + 10 * self.owner.precision) * size
        return Mean(weights @ data, error, size, EXACT)

    def _sampled(self) -> Mean:
        is_cheap = self.reader.is_batched and not any(self.joint.parents)
        count = DRAWS["batched" if is_cheap else "later" if SAMPLED in self.owner.used else "first"]
        count = max(count >> (len(self.owner.outcomes) - 1).bit_length(), FEWEST_DRAWS)
        while not self._sample:
            try:
                self._sample = self._read(*self._outcomes(sampling.sample(count, self.dimension)))
            except TooCostlyError:
                if (count := count // 2) < FEWEST_DRAWS:
                    raise
        rows = weighted(self._sample, self.change)
        try:
            data, error = sampling.estimate(rows)
        except FormulaError as problem:
            raise self._failure(str(problem)) from None
        if not (self.owner.quantity.is_weighted or self.pin) and np.all(self._sample.weights == 1):
            error[0] = 0
        return Mean(data, error, abs(rows.data).mean(axis=0), SAMPLED)
