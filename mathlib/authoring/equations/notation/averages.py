"""What means, variances and claims about a distribution share: the random variables that they bind."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.node import Condition, Node
from mathlib.authoring.equations.notation.families import Distribution
from mathlib.authoring.equations.notation.outcomes import Conditioned
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values import means
from mathlib.authoring.equations.values.domains import RANDOM_DOMAINS
from mathlib.authoring.equations.values.estimate import SAFETY, Value
from mathlib.authoring.equations.values.joint import Variable
from mathlib.authoring.equations.values.means import Averager, Mean
from mathlib.authoring.equations.values.points import Point

T = TypeVar("T")
NOT_RANDOM = (
    "nothing here is random; declare a variable as `X in normal(0, 1)` or `X in outcomes(values, chances)`"
)
METHODS = {
    means.CUT: "An endless list of outcomes is summed until the rest is negligible",
    means.EXACT: "The mean of a polynomial is found by a rule that is exact for its degree",
    means.INTEGRATED: "A mean or a chance is integrated over the quantile function",
    means.SAMPLED: "A mean or a chance is estimated from a seeded sample",
}


@dataclass
class Record:
    """How precisely a node has been worked out, at all the points so far."""

    errors: dict[int, float] = field(default_factory=dict)  # the worst, for each method
    spread: float = 0.0  # at the latest point, the typical size of what was sampled

    def note(self, found: Sequence[Mean]) -> None:
        for mean in found:
            self.errors[mean.method] = max(self.errors.get(mean.method, 0), SAFETY * float(mean.error.max()))
        sampled = [mean for mean in found if mean.method == means.SAMPLED]
        self.spread = max(float(sampled[-1].size.max()), 1e-300) if sampled else 0.0

    def account(self) -> str:
        def bound(error: float) -> float:
            unit = 10.0 ** math.floor(math.log10(max(error, 1e-15)))
            return math.ceil(max(error, 1e-15) / unit) * unit

        told = [(METHODS[m], error) for m, error in sorted(self.errors.items()) if m in METHODS]
        return " ".join(f"{text}, to within {bound(error):.1g}." for text, error in told)


@dataclass(frozen=True)
class Draw(Node):
    """x ∼ p, in a subscript."""

    variables: tuple[str, ...]
    law: Distribution


@dataclass(frozen=True)
class Average(Node):
    """With a subscript it runs over the variables there, and otherwise over all that are random in it."""

    bodies: tuple[Node, ...]
    given: tuple[Node, ...] = ()  # events, and quantities whose values are known
    over: tuple[str, ...] = ()
    draws: tuple[Draw, ...] = ()
    record: Record = field(default_factory=Record, compare=False, repr=False)
    transient = True  # it keeps its own values, with how each was found

    @cached_property
    def drawn(self) -> frozenset[str]:
        return frozenset(name for draw in self.draws for name in draw.variables)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset[str]().union(*(child.names for child in self.children)) - self.drawn

    @property
    def holds_symbols(self) -> bool:
        return bool(self.draws) or super().holds_symbols

    def random(self, table: Table, held: frozenset[str] = frozenset()) -> list[str]:
        """The declared variables that it runs over, each after those that its distribution depends on."""
        if self.draws and not self.over:
            return []
        free = table.free_in(self.over or super().inputs(table, held))
        names = [s.name for s in free if s.domain in RANDOM_DOMAINS and s.name not in self.drawn]
        if self.over and all(table.symbols[name].free for name in self.over):
            return [name for name in names if name in self.over]  # and not those that they are conditioned on
        return names

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        own = frozenset(self.random(table, held))
        parameters, inside = (use for name in own for use in table.uses(name)), held | own | self.drawn
        known = (node.inputs(table, held) for node in self.given if not isinstance(node, Condition))
        return super().inputs(table, inside).union(table.inputs(parameters, inside), *known)

    def has_code(self, table: Table) -> bool:
        return True  # the chances come from it

    def method(self) -> str:
        return self.record.account()

    def spread(self) -> float:
        return self.record.spread

    def variables(self, table: Table) -> Iterator[Variable]:
        for draw in self.draws:
            uses = frozenset[str]().union(draw.law.names, *map(table.upstream, draw.law.inputs(table)))
            yield Variable(draw.variables, draw.law.domain, uses - {*draw.variables})
        for name in self.random(table):
            yield Variable((name,), partial(Point.domain, name=name), table.upstream(name) - {name})

    def averager(self, at: Point) -> Averager:
        if not (variables := list(self.variables(at.table))):
            raise FormulaError(NOT_RANDOM)
        start = at.replace({})
        start.batch, start.batched, start.neighbors = 0, frozenset(), ()
        quantity = Conditioned(self.bodies, self.given, variables, start)
        used = set(self.record.errors)
        return Averager(quantity.variables, quantity.start, quantity, quantity.gaps, quantity.pin, used)

    @cached_property
    def _identity(self) -> str | None:
        is_lasting = all(isinstance(part, Average) or not part.transient for part in self.parts)
        return repr(self) if is_lasting else None

    def _depends_on(self, at: Point) -> list[str]:
        """The symbols whose values settle its own. A case or a derivative may have set a computed one."""
        table = at.table
        if (key := (id(self), *at.fixed)) not in at.space.means:
            above = frozenset[str]().union(*(table.upstream(n) for part in self.parts for n in part.names))
            fixed = frozenset(n for n in at.fixed if not (n in table.symbols and table.symbols[n].free))
            own = frozenset[str]().union(*map(table.upstream, self.random(table)))
            names = self.inputs(table) | fixed & (above | own) - self.drawn
            at.space.means[key] = (self, sorted(names))  # holding the node keeps its id its own
        found: list[str] = at.space.means[key][1]
        return found

    def _runs_code(self, table: Table) -> bool:
        symbols = (table.symbols[name] for name in self.random(table))
        is_computed = any(symbol.uses - symbol.imports.keys() for symbol in symbols)
        return is_computed or any(child.has_code(table) for child in self.children)

    def remembered(self, at: Point, find: Callable[[], tuple[T, Sequence[Mean]]], *also: Any) -> T:
        """In E[(X − E[X])²] the inner mean is the same for every outcome of the outer."""
        names = self._depends_on(at)
        if at.batched.intersection(names):
            raise FormulaError("an expectation takes one outcome at a time")
        held = [*also]
        for name in names:
            held.append(None)
            with suppress(FormulaError):  # a worked example need not give a value that is never used
                held[-1] = at.raw(name)
        key = (
            self._identity,
            at.exact,
            at.variant and self._runs_code(at.table) and at.variant,
            *names,
            *map(_fingerprint, held),
        )
        if not self._identity or key not in at.space.means:
            try:
                at.space.means[key] = (*find(), held)
            except NO_VALUE as error:
                at.space.means[key] = (error, (), held)
        result, found, _ = at.space.means[key]
        if isinstance(result, Exception):
            raise result.with_traceback(None)
        self.record.note(found)
        return result  # type: ignore[no-any-return]


def _fingerprint(held: Any) -> Any:
    if isinstance(held, np.ndarray) and held.dtype.kind != "O":
        return held.shape, held.dtype.str, held.tobytes()
    return held if isinstance(held, int | float | str | None) else ("object", id(held))


def shaped(data: Any, error: Any, model: Value) -> Value:
    """Entries in the shape of another value."""
    if model.single:
        return Value(float(data[0]), float(error[0]))
    return Value(data.reshape(model.shape), error.reshape(model.shape), None, model.flat)
