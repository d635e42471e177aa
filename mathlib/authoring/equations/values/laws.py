"""Distributions, each as a function of independent standard normal scores.

A score is first turned into a `base` coordinate, and those are then placed as a value. Arrays here have a
row for each draw. SciPy takes a second to import, so only the laws that need it ask for it.
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.values.estimate import Array
from mathlib.authoring.equations.values.scores import Rows, bell, integrate

TRUSTED_SCORE = 20  # farther out, some of SciPy's quantile functions level off
NEGLIGIBLE = 1e-32  # a chance at which an endless list of outcomes is cut off
LONGEST_REACH = 8192  # of such a list, from its median
Rule = tuple[Array, Array]  # nodes and weights


class Outcome(NamedTuple):
    value: Any
    chance: float
    beyond: float = 0  # at the end of a list that was cut off, for how many more like it to allow


class Law:
    shape: tuple[int, ...] = ()
    support = (-math.inf, math.inf)
    is_continuous = True
    is_entrywise = True  # each entry has a coordinate, and is independent of the others
    precision = 0.0  # of its quantiles or chances, if they are worse than rounding

    @property
    def dimension(self) -> int:
        return math.prod(self.shape)

    @property
    def count(self) -> float:
        """How many outcomes it would list."""
        return math.inf

    def base(self, scores: Array) -> Array:
        return scores

    def place(self, base: Array) -> Array:
        return base.reshape(-1, *self.shape)

    def at(self, scores: Array) -> Array:
        return self.place(self.base(scores))

    def weight(self, values: Array) -> Array | float:
        """What corrects for values that were drawn from another law."""
        return 1.0

    def rule(self, count: int) -> Rule | None:
        """For a base coordinate: nodes that give the mean of any polynomial of a degree below 2·count."""
        return None

    def base_density(self, base: Array) -> Array | None:
        return None

    def density(self, value: Any) -> Any:
        """Of each entry, if they are independent."""
        raise FormulaError("this distribution has no density that the checker can find")

    def outcomes(self) -> list[Outcome]:
        raise NotImplementedError


@dataclass(eq=False)
class Normal(Law):
    """`factor` times its transpose is the covariance. Without one, the entries are independent."""

    mean: Any
    deviation: Any = 1.0
    shape: tuple[int, ...] = ()
    factor: Array | None = None

    @staticmethod
    def correlated(mean: Any, covariance: Array) -> "Normal":
        size = len(covariance)
        if covariance.shape != (size, size) or np.size(mean) not in (1, size):
            raise ValueError("a normal distribution needs a square covariance, with a row for each mean")
        spectrum, axes = np.linalg.eigh(covariance)
        rounding = 1e-12 * np.abs(covariance).max()
        if np.abs(covariance - covariance.T).max() > rounding or spectrum[0] < -rounding:
            raise ValueError("a covariance must be symmetric, with no negative eigenvalue")
        law = Normal(np.ravel(mean), 1.0, (size,), axes * np.sqrt(np.maximum(spectrum, 0)))
        law.is_entrywise, law.precision = False, 1e-13
        return law

    def place(self, base: Array) -> Array:
        if self.factor is not None:
            return np.asarray(self.mean + base @ self.factor.T)
        return np.asarray(self.mean + self.deviation * super().place(base))

    def rule(self, count: int) -> Rule:
        nodes, weights = np.polynomial.hermite_e.hermegauss(count)
        return nodes, weights / weights.sum()

    def base_density(self, base: Array) -> Array:
        return bell(base)

    def density(self, value: Any) -> Any:
        lengths = self.deviation if self.factor is None else np.linalg.norm(self.factor, axis=0)
        if np.min(lengths) <= (0 if self.factor is None else 1e-7 * np.max(lengths)):
            raise FormulaError("a normal distribution with a variance of 0 has no density")
        offset = value - self.mean
        return bell((offset if self.factor is None else offset @ self.factor / lengths) / lengths) / lengths


@dataclass(eq=False)
class Uniform(Law):
    low: Any
    high: Any
    shape: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        self.support = (float(np.max(self.low)), float(np.min(self.high)))

    def base(self, scores: Array) -> Array:
        return below(scores)

    def place(self, base: Array) -> Array:
        return np.asarray(self.low + (self.high - self.low) * super().place(base))

    def rule(self, count: int) -> Rule:
        nodes, weights = np.polynomial.legendre.leggauss(count)
        return (nodes + 1) / 2, weights / 2

    def base_density(self, base: Array) -> Array:
        return 1.0 * ((base >= 0) & (base <= 1))

    def density(self, value: Any) -> Any:
        return ((self.low <= value) & (value <= self.high)) / (self.high - self.low)


def below(scores: Array) -> Array:
    """The chance of a lower score."""
    from scipy.special import ndtr

    return np.asarray(ndtr(scores))


def _gauss(center: float, spread: float, moments: Array) -> Rule | None:
    """The rule that has these standardized moments, from the 0th."""
    places = np.add.outer(*[np.arange(len(moments) // 2)] * 2)
    try:
        inverse = np.linalg.inv(np.linalg.cholesky(moments[places]))
        nodes, vectors = np.linalg.eigh(inverse @ moments[places + 1] @ inverse.T)
    except np.linalg.LinAlgError:
        return None
    weights = moments[0] * vectors[0] ** 2
    powers = np.vander(nodes, len(moments), increasing=True)
    is_right = np.all(abs(weights @ powers - moments) <= 1e-11 * (weights @ abs(powers)) + 1e-14)
    return (center + spread * nodes, weights) if is_right else None


@dataclass(eq=False)
class Continuous(Law):
    frozen: Any
    shape: tuple[int, ...] = ()
    precision = 1e-11

    def __post_init__(self) -> None:
        low, high = self.frozen.support()
        self.support, self.is_alike = (float(np.max(low)), float(np.min(high))), not np.ndim(low)

    def _quantiles(self, scores: Array) -> Array:
        """Each tail is taken from its own end, as 1 − 1e-20 is 1."""
        tail = below(-abs(np.clip(scores, -TRUSTED_SCORE, TRUSTED_SCORE)))
        lower, upper = _method(self.frozen, "ppf", "icdf"), _method(self.frozen, "isf", "iccdf")
        if self.is_alike:
            found, (levels, places) = np.empty(scores.shape), np.unique(tail, return_inverse=True)
            for side, quantile in ((scores <= 0, lower), (scores > 0, upper)):
                needed, back = np.unique(places.reshape(scores.shape)[side], return_inverse=True)
                found[side] = quantile(levels[needed])[back]
        else:
            found = np.where(scores <= 0, lower(tail), upper(tail))
        return np.where(abs(scores) <= TRUSTED_SCORE, found, np.nan)

    def base(self, scores: Array) -> Array:
        return self._quantiles(self.place(scores)).reshape(scores.shape)

    def rule(self, count: int) -> Rule | None:
        if not self.is_alike:
            return None
        low, center, high = self._quantiles(np.array([-1.0, 0.0, 1.0]))

        def powers(_: Array, scores: Array) -> Rows:
            data = np.vander((self._quantiles(scores) - center) / (high - low), 2 * count, increasing=True)
            return Rows(data, 1e-14 * abs(data), data[:, :0])

        found = integrate(powers)
        is_known = np.all(found.rows.error <= 1e-10 * found.size)
        return _gauss(center, high - low, found.rows.data[0]) if is_known else None

    def base_density(self, base: Array) -> Array | None:
        return self.density(base) if self.is_alike else None

    def density(self, value: Any) -> Any:
        return self.frozen.pdf(value)


@dataclass(eq=False)
class Discrete(Law):
    """`chances` has a row for each value, and one column, or one for each entry."""

    values: Array
    chances: Array
    shape: tuple[int, ...] = ()
    support: tuple[float, float] = (-math.inf, math.inf)
    pmf: Callable[[Any], Any] | None = None
    is_continuous = False
    precision = 1e-12

    @property
    def count(self) -> float:
        return float(len(self.values)) ** min(self.dimension, 40)

    @property
    def is_cut(self) -> bool:
        return bool(self.pmf) and (self.values[0], self.values[-1]) != self.support

    def base(self, scores: Array) -> Array:
        levels, steps = below(scores), np.cumsum(self.chances, axis=0).T
        places = [np.searchsorted(steps[k % len(steps)], level) for k, level in enumerate(levels.T)]
        return np.asarray(self.values[np.minimum(np.transpose(places), len(self.values) - 1)])

    def rule(self, count: int) -> Rule | None:
        chances = self.chances[:, 0]
        if self.chances.shape[1] > 1 or (self.is_cut and len(chances) > LONGEST_REACH):  # a heavy tail
            return None
        if np.count_nonzero(chances) <= count:
            return 1.0 * self.values[chances > 0], chances[chances > 0]
        center = float(chances @ self.values)
        spread = math.sqrt(chances @ (self.values - center) ** 2)
        return _gauss(center, spread, chances @ np.vander((self.values - center) / spread, 2 * count, True))

    def density(self, value: Any) -> Any:
        if self.pmf:
            return self.pmf(value)
        return np.equal.outer(value, self.values) @ self.chances[:, 0]

    def outcomes(self) -> list[Outcome]:
        values = self.values.tolist()
        cuts = {end for end in (values[0], values[-1]) if self.is_cut and end not in self.support}
        columns = [
            [Outcome(v, c, len(values) * (v in cuts)) for v, c in zip(values, chances, strict=True) if c]
            for chances in np.broadcast_to(self.chances, (len(values), self.dimension)).T.tolist()
        ]
        if not self.shape:
            return columns[0]
        ways = (zip(*way, strict=True) for way in itertools.product(*columns))
        return [Outcome(np.reshape(v, self.shape), math.prod(c), max(b)) for v, c, b in ways]


@dataclass(eq=False)
class Drawn(Law):
    """One that can only be drawn from. Its one score is the seed."""

    frozen: Any
    shape: tuple[int, ...] = ()
    is_continuous: bool = True
    is_entrywise = False

    @property
    def dimension(self) -> int:
        return 1

    def place(self, base: Array) -> Array:
        rng = np.random.default_rng(int(abs(base[0, 0]) * 1e9))
        return np.reshape(self.frozen.rvs(size=len(base), random_state=rng), (-1, *self.shape))

    def density(self, value: Any) -> Any:
        found = _method(self.frozen, "pdf", "pmf")
        return found(value) if found else super().density(value)


@dataclass(eq=False)
class Density(Law):
    """One that is known by its density. Values come from a law with heavy tails, and are weighted."""

    function: Callable[[Array], Array] = field(repr=False)
    support: tuple[float, float]
    center: float = 0.0
    spread: float = 1.0
    is_entrywise = False
    precision = 1e-11

    def base(self, scores: Array) -> Array:
        (low, high), tail = self.support, below(-abs(scores))
        if high < math.inf:
            return low + (high - low) * below(scores)
        odds = np.where(abs(scores) <= TRUSTED_SCORE, (1 - tail) / tail, np.nan)
        if low > -math.inf:
            return np.asarray(low + self.spread * odds ** np.sign(scores))
        return np.asarray(self.center + self.spread * np.sign(scores) * (odds - 1) / 2)

    def weight(self, values: Array) -> Array:
        low, high = self.support
        if high < math.inf:
            return self.function(values) * (high - low)
        start, sides = (low, 1) if low > -math.inf else (self.center, 2)
        stretch = sides * self.spread * (1 + abs(values - start) / self.spread) ** 2
        return np.asarray(self.function(values) * stretch)

    def is_whole(self) -> bool:
        """Whether it is nowhere negative, and adds up to 1."""

        def weights(_: Array, scores: Array) -> Rows:
            data = self.weight(self.at(scores))[:, None]
            return Rows(np.where(data < 0, np.nan, data), 1e-14 * abs(data), data[:, :0])

        return bool(abs(integrate(weights).rows.data[0, 0] - 1) < 1e-9)


def _method(frozen: Any, *names: str) -> Any:
    """SciPy's two generations of distributions name theirs differently."""
    return next((getattr(frozen, name) for name in names if hasattr(frozen, name)), None)


def is_distribution(thing: Any) -> bool:
    return type(thing).__module__.startswith("scipy.stats") or hasattr(thing, "rvs")


def from_scipy(frozen: Any, shape: tuple[int, ...] = ()) -> Law:
    """With a shape, an array of independent draws."""
    if not is_distribution(frozen) or getattr(frozen, "numargs", False):
        raise ValueError("distributed needs a distribution with its parameters, such as stats.poisson(3)")
    if not (quantile := _method(frozen, "ppf", "icdf")):
        if shape:
            raise ValueError("a multivariate distribution has a shape of its own; leave out shape")
        if type(frozen).__name__ == "multivariate_normal_frozen":
            return Normal.correlated(frozen.mean, frozen.cov)
        own = np.shape(frozen.rvs(size=2, random_state=0))[1:]
        return Drawn(frozen, own, not hasattr(frozen, "pmf"))
    if np.isnan(median := quantile(0.5)).any():
        raise ValueError("the parameters of this distribution are outside their range")
    shape = np.broadcast_shapes(shape, np.shape(median))
    if not hasattr(frozen, "pmf") or not np.any(frozen.pmf(median)):
        return Continuous(frozen, shape)
    return _discrete(frozen, np.asarray(median), shape)


def _discrete(frozen: Any, median: Array, shape: tuple[int, ...]) -> Law:
    first, last = frozen.support()
    support, reach = (float(np.min(first)), float(np.max(last))), 16
    if (listed := getattr(getattr(frozen, "dist", frozen), "xk", None)) is not None:
        values, reach = listed + (support[0] - listed[0]), LONGEST_REACH
    else:
        values = np.zeros(0)
    while reach < LONGEST_REACH:
        reach *= 2
        low, high = max(support[0], median.min() - reach), min(support[1], median.max() + reach)
        values = np.arange(low, min(high, low + 2 * LONGEST_REACH) + 0.5)
        if all(end in support or np.max(frozen.pmf(end)) < NEGLIGIBLE for end in (low, high)):
            break
    chances = frozen.pmf(values.reshape(-1, *[1] * len(shape)))
    if median.ndim:
        chances = np.broadcast_to(chances, (len(values), *shape))
    chances = chances.reshape(len(values), -1)
    if chances.sum(axis=0).min() < 1 - 1e-6:
        if shape:
            raise ValueError("this distribution has too many likely values to make an array of them")
        return Drawn(frozen, (), is_continuous=False)
    kept = np.flatnonzero(chances.max(axis=1) > NEGLIGIBLE)
    span = slice(max(kept[0] - 1, 0), kept[-1] + 2) if support[1] - support[0] > 200 else slice(None)
    values = values.astype(int) if np.all(values == np.round(values)) else values
    return Discrete(values[span], chances[span], shape, support, frozen.pmf)
