"""X ∼ 𝒩(0, 1): a quantity has a distribution if it has the same moments and the same chances."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.node import Node, Objection, Relation, Side
from mathlib.authoring.equations.notation.averages import NOT_RANDOM, Average
from mathlib.authoring.equations.notation.events import at_bar, read_given
from mathlib.authoring.equations.notation.families import Distribution, read_distribution
from mathlib.authoring.equations.notation.symbols import Name
from mathlib.authoring.equations.read.parser import SUBJECT, Parser, opens, relates
from mathlib.authoring.equations.read.tokens import Token
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values.domains import RANDOM_DOMAINS, Domain, Random
from mathlib.authoring.equations.values.estimate import EPSILON, SAFETY, Array, Real, Value
from mathlib.authoring.equations.values.joint import Variable, law_of
from mathlib.authoring.equations.values.laws import Discrete
from mathlib.authoring.equations.values.means import Averager, Change, Mean, NotExactError
from mathlib.authoring.equations.values.points import Point
from mathlib.authoring.equations.values.readings import Quantity

MAX_ENTRIES = 20
COARSEST = 0.02  # of a chance. A sample that is less precise at every point has judged nothing
LEVELS = (0.002, 0.02, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.98, 0.998)
DRAW = "@∼"


class Features:
    """What is compared. Entries are first standardized by a sample of the claimed distribution."""

    def __init__(self, domain: Domain, size: int) -> None:
        law, rng = law_of(domain), np.random.default_rng(0)
        self.copies = size // int(np.prod(law.shape))  # a law for one number is claimed of each entry
        scores = rng.standard_normal((2000 * self.copies, law.dimension))
        sample = law.at(scores).astype(float)
        weights = np.broadcast_to(law.weight(sample), len(sample))
        if (weights != 1).any():
            sample = rng.choice(sample, len(sample), p=weights / weights.sum())
        sample = sample.reshape(-1, size)
        self.center = np.median(sample, axis=0)
        spread = np.diff(np.quantile(sample, [0.16, 0.84], axis=0), axis=0)[0] / 2
        self.spread = np.where(spread > 0, spread, np.where(sample.std(axis=0) > 0, sample.std(axis=0), 1))
        self.mixes = np.hstack([np.eye(size), rng.standard_normal((size, 3 * (size > 1))) / np.sqrt(size)])
        mixed = (sample - self.center) / self.spread @ self.mixes
        self.steps = (
            np.quantile(mixed, LEVELS, axis=0, method="lower") + 1e-7
        )  # clear of a value with a chance
        self.atoms = np.sort(law.values) if isinstance(law, Discrete) else None
        self.size = size

    def _standard(self, data: Array, error: Array) -> tuple[Array, Array]:
        return (data - self.center) / self.spread, (error + 4 * EPSILON * abs(data)) / self.spread

    def products(self, data: Array, error: Array) -> tuple[Array, Array]:
        (data, error), (first, second) = self._standard(data, error), np.triu_indices(self.size)
        a, b, da, db = data[:, first], data[:, second], error[:, first], error[:, second]
        return np.hstack([data, a * b]), np.hstack([error, abs(a) * db + (abs(b) + db) * da])

    def powers(self, data: Array, error: Array) -> tuple[Array, Array]:
        data, error = self._standard(data, error)
        data, error = data @ self.mixes, (error + 4 * EPSILON * abs(data)) @ abs(self.mixes)
        return np.hstack([data**3, data**4]), np.hstack([3 * data**2 * error, 4 * abs(data) ** 3 * error])

    def chances(self, data: Array, error: Array) -> tuple[Array, Array]:
        mixed = self._standard(data, error)[0] @ self.mixes
        found = (mixed[:, None] <= self.steps).reshape(len(data), -1)
        if self.atoms is not None:
            above = np.minimum(np.searchsorted(self.atoms, data - 1e-9), len(self.atoms) - 1)
            found = np.column_stack([found, (abs(self.atoms[above] - data) <= 2e-9).all(axis=1)])
        return np.where(np.isnan(mixed).any(axis=1)[:, None], np.nan, found), np.zeros(found.shape)

    def tests(self) -> Iterator[tuple[Change, Literal["exact", "steps"]]]:
        yield from ((self.products, "exact"), (self.powers, "exact"), (self.chances, "steps"))

    def describe(self, change: Change, column: int, means: Sequence[Array]) -> tuple[str, list[float]]:
        """What differs, and its value on each side."""
        size, entry = self.size, " in entry {}" if self.size > 1 else ""
        if change == self.products and column < size:
            values = [self.center[column] + self.spread[column] * mean[column] for mean in means]
            return "the mean" + entry.format(column + 1), values
        if change == self.products:
            i, j = (indices[column - size] for indices in np.triu_indices(size))
            values = [self.spread[i] * self.spread[j] * (m[column] - m[i] * m[j]) for m in means]
            own = "the variance" + entry.format(i + 1)
            return own if i == j else f"the covariance of entries {i + 1} and {j + 1}", values
        (row, mix), values = divmod(column, self.mixes.shape[1]), [mean[column] for mean in means]
        where = entry.format(mix + 1) if mix < size else " in a mixture of its entries"
        if change == self.powers:
            return f"a scaled {('third', 'fourth')[row]} moment{where}", values
        if row == len(LEVELS):
            return "the chance of a value that the distribution can take", values
        step = self.steps[row, mix] - 1e-7
        bound = self.center[mix] + self.spread[mix] * step if mix < size else step
        return f"the chance of at most {bound:.4g}{where}", values


@dataclass
class Draws(Quantity):
    """The variables themselves."""

    names: list[str]

    def values(self, at: Point) -> Sequence[Value]:
        return [at.value(name) for name in self.names]


@dataclass(frozen=True)
class Spread(Average):
    """The left side, over all that is random in it. What the right side names is held at its value."""

    law: Distribution | None = None

    def _held(self, table: Table) -> list[str]:
        names = self.law.inputs(table) if self.law else ()
        return sorted(name for name in names if table.symbols[name].domain in RANDOM_DOMAINS)

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        return super().inputs(table, held) | (self.law.inputs(table, held) if self.law else frozenset())

    def random(self, table: Table, held: frozenset[str] = frozenset()) -> list[str]:
        return Average((*self.bodies, *map(Name, self._held(table))), self.given).random(table, held)

    def compared(self, at: Point) -> tuple[tuple[str, float], list[Mean]]:
        """How the two differ, if they do, and how precisely their chances were compared."""
        assert self.law
        given = (*self.given, *map(Name, self._held(at.table)))
        own, domain = Average(self.bodies, given, record=self.record).averager(at), self.law.domain(at)
        model, law = own.models()[0], law_of(domain)
        size = int(np.size(model.data))
        if law.shape and np.prod(law.shape) != size:
            return (f"it has {size} entries, not {np.prod(law.shape)}", 0), []
        if size > MAX_ENTRIES:
            raise FormulaError(f"a distribution can be tested in {MAX_ENTRIES} entries at most; use fewer")
        features, found = Features(domain, size), []
        names = [f"{DRAW}{k}" for k in range(features.copies)]
        variables = [Variable((name,), lambda _: Random(law), frozenset()) for name in names]
        claimed = Averager(variables, own.at, Draws(names))
        for change, want in features.tests():
            try:
                wanted = claimed.mean(change, want)
            except FormulaError:  # such a moment may not exist
                if want == "exact":
                    continue
                raise
            try:
                found.append(mean := own.mean(change, want))
            except NotExactError:
                continue
            found[-1] = mean._replace(error=mean.error + wanted.error, method=max(mean.method, wanted.method))
            slack = SAFETY * found[-1].error + 1e-10 * (1 + wanted.size)
            if len(wrong := np.flatnonzero(~(abs(mean.data - wanted.data) <= slack))):
                what, (mine, theirs) = features.describe(change, int(wrong[0]), [mean.data, wanted.data])
                return (f"{what} is {mine:z.6g}, not {theirs:z.6g}", 0), found
        return ("", SAFETY * float(found[-1].error.max())), found


@dataclass(frozen=True)
class Given(Node):
    """Y ∣ X, which has no value, but may have a distribution."""

    quantity: Node
    given: tuple[Node, ...]

    @staticmethod
    @opens(SUBJECT)
    def read(p: Parser, _: str) -> Node:
        quantity, given = at_bar(p, p.tokens)
        return Given(p.read(quantity), read_given(p, given)) if given else p.read(quantity)

    def value(self, at: Point) -> Value:
        raise FormulaError(r"\mid needs \mathbb{E}[…] or \mathbb{P}(…) around it, or \sim after it")


@dataclass(frozen=True)
class HasDistribution(Relation):
    spread_of: Spread
    precisions: list[float] = field(default_factory=list, compare=False, repr=False)

    @staticmethod
    @relates(r"\sim")
    def read(p: Parser, left: Side, sign: Token, tokens: list[Token]) -> Relation:
        node = left.node
        body, given = (node.quantity, node.given) if isinstance(node, Given) else (node, ())
        is_variable = isinstance(body, Name) and body.name in p.source.table.symbols
        law = read_distribution(p, tokens, body.name if isinstance(body, Name) and is_variable else None)
        return HasDistribution(left, sign.text, p.side(tokens, law), Spread((body,), given, law=law))

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        return self.spread_of.inputs(table, held)

    def objection(self, at: Point) -> Objection | None:
        try:
            problem, precision = self.spread_of.remembered(at, lambda: self.spread_of.compared(at))
        except NO_VALUE as error:
            where = at.describe(self.inputs(at.table))
            cure = r", or for equal growth say that the ratio has the \lim 1" * (str(error) == NOT_RANDOM)
            raise FormulaError(
                f"in `{self.left.tex} \\sim {self.right.tex}`: {error}{cure} ({where})",
                self.left.at,
            ) from error
        self.precisions.append(precision)
        if not problem:
            return None
        return Objection(f"`{self.left.tex}` does not have the distribution `{self.right.tex}`: {problem}")

    def truth(self, at: Point) -> Real:
        return self.objection(at) is None

    def untested(self, at: Point) -> str:
        if (best := min(self.precisions, default=0)) <= COARSEST:
            return ""
        return (
            f"this is too uncertain to judge: a sample gives its chances to {best:.1g}; use fewer variables"
        )

    def method(self) -> str:
        return (
            f"The distributions are compared at {len(LEVELS)} quantiles, "
            "and in those of their first four moments that need no sample."
        )
