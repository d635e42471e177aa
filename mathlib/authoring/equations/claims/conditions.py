"""The points at which conditions hold. Chance never meets an equation, so those are set or solved."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.node import Chain, Condition, Node, Relation
from mathlib.authoring.equations.notation.comparisons import STRICT, Comparison
from mathlib.authoring.equations.notation.dots import DottedSet
from mathlib.authoring.equations.notation.limits import Tends
from mathlib.authoring.equations.notation.logic import AllOf, AnyOf, Not
from mathlib.authoring.equations.notation.matrices import Entry, symbol_of
from mathlib.authoring.equations.notation.sets import Membership, Range, Roster
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values.arrays import lift, lower, rearranged
from mathlib.authoring.equations.values.estimate import Array, Value, largest
from mathlib.authoring.equations.values.points import Point
from mathlib.authoring.equations.values.search import Coordinate, coordinates, moved, solve
from mathlib.authoring.equations.values.slopes import places

MOST_ALTERNATIVES = 64
MOST_MEMBERS = 16
OFFSETS = (1e-6, 1e-3)  # from a boundary, as shares of the domain's width


def alternatives(condition: Condition, negated: bool = False) -> list[tuple[Condition, ...]]:
    """The ways in which it can hold, each as single relations that hold together."""
    if isinstance(condition, Not):
        return alternatives(condition.inner, not negated)
    if isinstance(condition, Chain | AllOf | AnyOf):
        items = condition.steps if isinstance(condition, Chain) else condition.items
        each = [alternatives(item, negated) for item in items]
        if isinstance(condition, AnyOf) != negated:
            return [way for ways in each for way in ways]
        ways = list(itertools.islice(itertools.product(*each), MOST_ALTERNATIVES + 1))
        if len(ways) > MOST_ALTERNATIVES:
            raise FormulaError(
                f"these conditions hold in over {MOST_ALTERNATIVES} ways; take fewer at a time"
            )
        return [sum(way, ()) for way in ways]
    if negated and isinstance(condition, Comparison) and condition.sign in ("=", r"\ne"):
        return [(replace(condition, sign="=" if condition.sign == r"\ne" else r"\ne"),)]
    return [(Not(condition) if negated else condition,)]


def inputs_of(nodes: Iterable[Node], table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
    return frozenset[str]().union(*(node.inputs(table, held) for node in nodes))


def regions(conditions: Sequence[Condition], claimed: Sequence[Node], table: Table) -> list["Region"]:
    """Where a symbol tends narrows no other, so that is left out."""
    ways = alternatives(AllOf(tuple(conditions)))
    return [Region(tuple(r for r in way if not isinstance(r, Tends)), claimed, table) for way in ways]


@dataclass
class Region:
    """Where some relations hold together. `claimed` is what will be worked out there."""

    relations: tuple[Condition, ...]
    claimed: Sequence[Node]
    table: Table

    def __post_init__(self) -> None:
        self.settings: list[Relation] = []
        self.equations: list[Comparison] = []
        self.held: frozenset[str] = frozenset()  # the symbols that are set whole
        for relation in self.relations:
            if isinstance(relation, Relation) and (name := self._target(relation)):
                self.settings.append(relation)
                self.held |= set() if isinstance(relation.left.node.bare, Entry) else {name}
            elif isinstance(relation, Comparison) and relation.is_equation:
                self.equations.append(relation)
        rest = (r.right if isinstance(r, Relation) and r in self.settings else r for r in self.relations)
        self.inputs = inputs_of([*self.claimed, *rest], self.table, self.held)

    @property
    def only_sets_values(self) -> bool:
        return all(isinstance(r, Comparison) and r in self.settings for r in self.relations)

    def _target(self, relation: Relation) -> str | None:
        """The symbol that `symbol = value` or `symbol ∈ {…}` can simply set."""
        is_equation = isinstance(relation, Comparison) and relation.is_equation
        listed = relation.right.node
        is_list = relation.sign == r"\in" and isinstance(listed, Roster | Range)
        is_list &= not (isinstance(listed, DottedSet) and listed.is_endless)
        target, table = symbol_of(relation.left.node), self.table
        if not (is_equation or is_list) or not target or target.name not in table.symbols:
            return None
        name = target.name
        if name in self.held or any(name in table.upstream(other) for other in relation.right.names):
            return None
        if table.symbols[name].free:
            return name
        # To set a computed symbol cuts it off from what it is computed from, so nothing else may use that.
        others = [*self.claimed, relation.right, *(r for r in self.relations if r is not relation)]
        return None if table.inputs([name]) & inputs_of(others, table, frozenset([name])) else name

    def with_members(self, point: Point) -> Iterator[Point]:
        """The point with each way to take the listed symbols, or as many ways as are worth it."""
        points = [point]
        for relation in (r for r in self.settings if isinstance(r, Membership)):
            most = max(3, MOST_MEMBERS // len(points))
            points = [
                _set(relation, here, member)
                for here in points
                for member in _some(relation.set.members(here), most, point.seed or 0)
            ]
        yield from points

    def set(self, point: Point) -> Point:
        """The point with the values that the conditions give outright."""
        if not self.settings:
            return point
        neighbors = tuple(map(self.set, point.neighbors))
        for relation in self.settings:
            try:
                if not isinstance(relation, Membership):
                    point = _set(relation, point, _wanted(relation, point))
                elif not relation.holds(point):
                    point = _set(relation, point, next(iter(relation.set.members(point)), math.nan))
            except NO_VALUE as error:
                raise relation.left.explained(error, point) from error
        point = point.replace({})
        point.neighbors = neighbors
        return point

    def place(self, point: Point, *, solving: bool = True) -> Point | None:
        """The point, moved as far as the conditions ask, if it then meets them all."""
        if not self.relations:
            return point
        here = self.set(point)
        solved: list[Comparison] = []
        if not all(equation.holds(here) for equation in self.equations):
            root = self.root(point, self.equations) if solving and point.seed is not None else None
            if not root:
                return None
            here, solved = self.set(root[0]), self.equations
        is_met = all(relation in solved or relation.holds(here) for relation in self.relations)
        return here if is_met and here.is_inside(self.inputs) else None

    def root(self, point: Point, equations: Sequence[Comparison]) -> tuple[Point, list[Coordinate]] | None:
        """A point at which these have equal sides, and the entries that were moved to reach it."""

        def gaps(at: Point) -> tuple[Array, Array]:
            found = [np.broadcast_arrays(*equation.gap(self.set(at))[2:]) for equation in equations]
            size, slack = (np.concatenate([np.ravel(pair[part]) for pair in found]) for part in (0, 1))
            return size, slack

        names = inputs_of(equations, self.table, self.held)
        try:
            axes = [axis for axis in coordinates(point, names) if axis.smooth]
            is_single = gaps(point)[0].size == 1
        except NO_VALUE:
            return None
        # One entry at a time leaves the others at the special values that the point was chosen for.
        tries = [[axis] for axis in axes[:3]] * is_single + [axes] * (len(axes) > is_single)
        rough = any(part.approximate for equation in equations for part in equation.parts)
        roots = ((solve(point, moving, gaps, rough=rough), moving) for moving in tries)
        return next(((root, moving) for root, moving in roots if root), None)

    def near(self, point: Point, comparison: Comparison, *, on_it: bool) -> Iterator[Point]:
        """Points on either side of where a comparison turns from true to false."""
        if not (found := self.root(point, [comparison])):
            return
        root, (axis, *_) = found
        if on_it:
            yield root
        start = root.replace({})
        start.neighbors = ()
        for offset in OFFSETS:
            for number in (axis.at(root) - offset * axis.width, axis.at(root) + offset * axis.width):
                if axis.low <= number <= axis.high:
                    yield moved(start, [axis], [number])

    def clearances(self, point: Point) -> list[float]:
        """How far the point is from each boundary that the conditions exclude."""
        found = []
        for relation in self.relations:
            inner = relation.inner if isinstance(relation, Not) else relation
            if isinstance(inner, Comparison) and (inner.sign in STRICT) == (inner is relation):
                size = np.abs(inner.gap(point).size)
                found.append(largest(size) if inner.sign == r"\ne" else float(size.min()))
        return found


def _some(members: Sequence[Any], most: int, seed: int) -> list[Any]:
    """All of them, or else the first, the last, and others that change with the seed."""
    if len(members) <= most:
        return list(members)
    places = np.random.default_rng(seed).choice(len(members) - 2, most - 2, replace=False) + 1
    return [members[place] for place in (0, *places.tolist(), -1)]


def _set(relation: Relation, point: Point, value: Any) -> Point:
    left, target = relation.left.node.bare, symbol_of(relation.left.node)
    assert target
    name = target.name
    symbol = point.table.symbols[name]
    if isinstance(left, Entry):
        new = np.array(point.raw(name), dtype=float)
        positions = np.ravel(left.select(places(point.value(name)), point).data).astype(int)
        new.flat[positions] = np.ravel(lift(value).data)
        value = new[()]
    elif point.seed is not None and (sizes := np.shape(point.raw(name))):
        shape, wanted = point.value(name).shape, lift(value)
        if shape and wanted.single:
            value = np.full(sizes, wanted.data)
        elif shape:
            value = rearranged(wanted, lambda array: array.reshape(shape), flat=len(sizes) == 1)
        else:
            value = np.reshape(wanted.data, sizes)
    # A case may leave the range that is sampled, but a label has no values besides its own.
    is_label = symbol.domain == "choice" and point.seed is not None
    if is_label and not point.domain(name).holds(lower(value) if isinstance(value, Value) else value):
        return point.replace({})
    return point.replace({name: value}, redraw=True)


def _wanted(relation: Relation, point: Point) -> Any:
    node = relation.right.node
    return node.raw(point) if node.bare.is_symbol else node.value(point)
