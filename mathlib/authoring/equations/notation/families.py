"""Distributions as a formula names them, and their densities."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.events import at_bar
from mathlib.authoring.equations.notation.symbols import LOCAL, Call, Name, Partial
from mathlib.authoring.equations.read.atoms import read_base, spelling
from mathlib.authoring.equations.read.parser import Parser, opens
from mathlib.authoring.equations.read.tokens import Token, outermost
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values import arrays, domains
from mathlib.authoring.equations.values.domains import RANDOM_DOMAINS, Domain, Random
from mathlib.authoring.equations.values.estimate import EPSILON, Array, Value, rounded
from mathlib.authoring.equations.values.joint import law_of
from mathlib.authoring.equations.values.laws import Density, Normal, is_distribution
from mathlib.authoring.equations.values.points import Point
from mathlib.authoring.equations.values.readings import Reader, Simply


def _normal(mean: Any, variance: Any) -> Domain:
    if np.ndim(variance) == 2:
        return Random(Normal.correlated(mean, variance))
    if np.any(variance < 0):
        raise ValueError("a variance cannot be negative")
    return domains.normal(mean, np.sqrt(variance))


def _categorical(chances: Any) -> Domain:
    """Over the places of a vector or a table, counted from 1."""
    chances = np.asarray(chances)
    if (
        chances.dtype.kind not in "iuf"
        or not chances.ndim
        or chances.min() < 0
        or abs(chances.sum() - 1) > 1e-9
    ):
        raise FormulaError(
            "this is no distribution; declare one from scipy.stats, a density, or chances that add up to 1"
        )
    places = [tuple(k + 1 for k in place) for place in np.ndindex(chances.shape)]
    return domains.outcomes([p if p[1:] else p[0] for p in places], chances.ravel().tolist())


def _scipy(name: str, arguments: Callable[..., tuple[Any, ...]] = lambda *own: own) -> Callable[..., Domain]:
    def make(*parameters: Any) -> Domain:
        from scipy import stats

        return domains.distributed(getattr(stats, name)(*arguments(*parameters)))

    return make


class Family(NamedTuple):
    words: str
    parameters: tuple[str, ...]
    make: Callable[..., Domain]


FAMILIES = [
    Family("Normal Gaussian N", ("mean", "variance"), _normal),
    Family("Uniform Unif U", ("lower end", "upper end"), domains.uniform),
    Family("Bernoulli Bern Ber", ("chance",), _scipy("bernoulli")),
    Family("Binomial Binom Bin", ("count", "chance"), _scipy("binom")),
    Family("Poisson Pois Poi", ("mean",), _scipy("poisson")),
    Family("Exponential Expo Exp", ("rate",), _scipy("expon", lambda rate: (0, np.divide(1, rate)))),
    Family("Beta", ("first shape", "second shape"), _scipy("beta")),
    Family("Laplace", ("center", "scale"), _scipy("laplace")),
    Family("Cauchy", ("center", "scale"), _scipy("cauchy")),
    Family("Categorical Cat", ("chances",), _categorical),
    Family("Multinomial Mult", ("count", "chances"), _scipy("multinomial")),
    Family("Dirichlet Dir", ("concentrations",), _scipy("dirichlet")),
    Family("ChiSquared", ("degrees of freedom",), _scipy("chi2")),
]
KEYS = {rf"\text{{{word}}}": index for index, family in enumerate(FAMILIES) for word in family.words.split()}
KEYS |= {r"\mathcal N": 0, "N": 0, r"\mathcal U": 1, "U": 1, r"\chi": len(FAMILIES) - 1}
TWO_READINGS = {
    r"\text{Gamma}": ("take a rate or a scale", "(a, b) | … | law(a, b) = stats.gamma(a, scale=1/b)"),
    r"\text{Geometric}": ("count trials or failures", "(p) | … | law(p) = stats.geom(p)"),
    r"\text{Geom}": ("count trials or failures", "(p) | … | law(p) = stats.geom(p)"),
    r"\text{LogNormal}": (
        "take a deviation or a variance",
        "(m, v) | … | law(m, v) = stats.lognorm(v**0.5, scale=np.exp(m))",
    ),
}


@dataclass(frozen=True)
class Distribution(Node):
    def domain(self, at: Point) -> Domain:
        raise NotImplementedError

    def value(self, at: Point) -> Value:
        raise FormulaError(r"a distribution is not a number; it can only follow \sim")

    def has_code(self, table: Table) -> bool:
        return True


def _plain(value: Value) -> Any:
    return value.data.ravel() if arrays.is_line(value) else arrays.lower(value)


@dataclass(frozen=True)
class Named(Distribution):
    family: int
    parameters: tuple[Node, ...]

    @staticmethod
    def of(p: Parser, key: str, tokens: list[Token]) -> "Named":
        if key in TWO_READINGS:
            choice, line = TWO_READINGS[key]
            raise p.error(f"this distribution may {choice}; declare which, as in `{key}{line}`")
        family, parameters = FAMILIES[KEYS[key]], p.read_all(tokens)
        if len(parameters) != len(family.parameters):
            raise p.error(f"{family.words.split()[0]} takes its {' and its '.join(family.parameters)}")
        return Named(KEYS[key], parameters)

    def made(self, parameters: list[Any]) -> Domain:
        return FAMILIES[self.family].make(*parameters)

    def domain(self, at: Point) -> Domain:
        return self.made([_plain(node.value(at)) for node in self.parameters])

    def method(self) -> str:
        family = FAMILIES[self.family]
        return f"{family.words.split()[0]} takes its {' and its '.join(family.parameters)}."


@dataclass(frozen=True)
class Held(Distribution):
    """One that a symbol gives: a random variable's own, one from SciPy, or a vector of chances."""

    holder: Node

    def _variable(self, table: Table) -> str | None:
        name = self.holder.name if isinstance(self.holder, Name) else ""
        return name if name in table.symbols and table.symbols[name].domain in RANDOM_DOMAINS else None

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        name = self._variable(table)
        return table.inputs(table.uses(name), held) if name else self.holder.inputs(table, held)

    def domain(self, at: Point) -> Domain:
        if name := self._variable(at.table):
            return at.domain(name)
        if self.holder.bare.is_symbol and is_distribution(held := self.holder.raw(at)):
            return domains.distributed(held)
        return _categorical(_plain(self.holder.value(at)))


@dataclass(frozen=True)
class ByDensity(Distribution):
    """A declared function of a variable, whose own domain says whether it is a density or a mass."""

    variable: str
    density: Node

    def inputs(self, table: Table, held: frozenset[str] = frozenset()) -> frozenset[str]:
        own = table.inputs(table.uses(self.variable), held)
        return own | self.density.inputs(table, held | {self.variable})

    def domain(self, at: Point) -> Domain:
        own = None if self.variable.startswith(LOCAL) else at.domain(self.variable)
        if own and own.values:
            chances = [self.density.value(at.replace({self.variable: value})) for value in own.values]
            masses = [arrays.single(chance, "a chance").data for chance in chances]
            if min(masses) < 0 or abs(sum(masses) - 1) > 1e-9:
                raise FormulaError(f"these chances add up to {sum(masses):.6g}, or one is negative")
            return domains.outcomes(own.values, masses)
        sizes = getattr(own, "shape", ())
        if own and (sizes or not own.smooth):
            raise FormulaError(
                "a density can be of one real number only; declare it from scipy.stats instead"
            )
        reader = Reader(Simply(self.density.value))

        def function(values: Array) -> Array:
            weights, rows = reader.read(at, {self.variable: values})
            return np.asarray(weights * rows.data[:, 0])

        low, high = own.ends if own and own.ends else (0, 1)
        reader.probe(at, {self.variable: np.linspace(2 * low - high, 2 * high - low, 13)})
        for support in ((-np.inf, np.inf), (low, np.inf), (low, high)):
            if (law := Density(function, support, (low + high) / 2, (high - low) / 2)).is_whole():
                return Random(law)
        raise FormulaError(
            f"this density does not add up to 1 over all numbers, from {low:g} up, or from {low:g} to "
            f"{high:g}; mend it, or declare its variable over the range where it lives"
        )


def read_distribution(p: Parser, tokens: list[Token], variable: str | None = None) -> Distribution:
    """`variable` is what is drawn from it, and so what a declared density is a function of."""
    inner = p.over(tokens, *([variable[1:]] if variable and variable.startswith(LOCAL) else []))
    (key, after), match = read_base(tokens, 0) or ("", 0), inner.symbol()
    is_declared = match and (match.symbol.function or match.end == len(tokens))
    if not is_declared and (key in KEYS or key in TWO_READINGS):
        inner.index = after
        scripts = inner.scripts()
        if key == r"\chi" and spelling(scripts.sup) == "2" and scripts.sub:
            named = Named.of(p, key, scripts.sub)
        elif (
            spelling(scripts.sup) == "2" * (key == r"\chi") and not scripts.sub and inner.peek() in ("(", "[")
        ):
            named = Named.of(p, key, inner.bracketed())
        else:
            raise inner.error(
                r"write a distribution with its parameters, as in \mathcal{N}(0, 1) or \chi^2_k"
            )
        inner.finish()
        return named
    if not match and key not in p.bound and tokens and key:
        raise FormulaError(
            f"{p.source.text(tokens)} is no distribution that the checker knows; declare it, as in "
            f"`{p.source.text(tokens[:after])} | its meaning | D in normal(0, 1)`, or `… | D = stats.t(3)`",
            tokens[0].start,
        )
    node = inner.read(tokens)
    if variable and isinstance(node, Call) and node.arguments[:1] == (Name(variable),):
        return ByDensity(variable, node)
    if variable and match and match.symbol.function and isinstance(node, Name | Partial):
        function, parameters = (node, ()) if isinstance(node, Name) else (node.function, node.parameters)
        return ByDensity(variable, Call(function, parameters, (Name(variable),)))
    return Held(node)


@dataclass(frozen=True)
class DensityAt(Node):
    """A family's density or mass at a value. Entries that it takes as independent multiply."""

    place: Node
    law: Named
    kinked = True

    @staticmethod
    @opens(*(key for key in KEYS if key != r"\chi"), *TWO_READINGS)
    def read(p: Parser, key: str) -> Node | None:
        if p.peek() != "(":
            return None
        inside = p.bracketed()
        cuts = outermost(inside, {";"})
        place, rest = (inside[: cuts[0]], inside[cuts[0] + 1 :]) if cuts else at_bar(p, inside)
        if rest:
            return DensityAt(p.read(place), Named.of(p, key, rest))
        if len(key) == 1:
            return None
        raise p.error(
            r"a distribution can only follow \sim; write its density as \mathcal{N}(x; \mu, \sigma^2)"
        )

    def value(self, at: Point) -> Value:
        values = [node.value(at) for node in (self.place, *self.law.parameters)]

        def density(plain: list[Any]) -> Any:
            law = law_of(self.law.made(plain[1:]))
            if not at.batch and law.shape not in ((), np.shape(plain[0])):
                raise FormulaError(
                    f"this density is of {law.dimension} entries, not {arrays.shape(values[0])}"
                )
            found = law.density(plain[0])
            return np.reshape(found, (-1, 1)) if at.batch else np.prod(found)

        plain = [_plain(value) for value in values]
        data = density(plain)
        error = 32 * EPSILON * data * (1 + abs(np.log(data + 1e-300)))
        for index, value in enumerate(values):
            if value.exact is None and np.any(value.error):
                moved = plain[index] + np.reshape(value.error, np.shape(plain[index]))
                try:
                    change = abs(density([*plain[:index], moved, *plain[index + 1 :]]) - data)
                except (ValueError, FormulaError):  # the parameter was at the end of its range
                    continue
                error = error + np.where(change < data / 2, change, 0)  # more than that is a jump
        return rounded(np.asarray(data), np.asarray(error), flat=True)
