"""Means, probabilities, variances and their kin."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.averages import Average, Draw, shaped
from mathlib.authoring.equations.notation.events import at_bar, read_event, read_given
from mathlib.authoring.equations.notation.families import read_distribution
from mathlib.authoring.equations.notation.logic import Indicator
from mathlib.authoring.equations.notation.symbols import LOCAL
from mathlib.authoring.equations.read.atoms import Scripts, is_bracketed, read_base
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import BRACKETS, JOINERS, SIDE_BY_SIDE, Operand, Parser, opens
from mathlib.authoring.equations.read.source import Slip
from mathlib.authoring.equations.read.tokens import Token, commas, outermost, split
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.domains import RANDOM_DOMAINS
from mathlib.authoring.equations.values.estimate import (
    EPSILON,
    SAFETY,
    Array,
    Value,
    divide,
    rounded,
    through,
    times,
)
from mathlib.authoring.equations.values.means import Mean
from mathlib.authoring.equations.values.points import Point

SPELLINGS = {
    "mean": r"\mathbb~E \mathbf~E \mathsf~E \text{E} E",
    "chance": r"\mathbb~P \mathbf~P \mathsf~P \text{P} P \Pr \text{Pr} \text{Prob}",
    "variance": r"\mathbb~V \text{Var} \text{var}",
    "covariance": r"\text{Cov} \text{cov}",
    "deviation": r"\text{SD} \text{sd} \text{Std} \text{std}",
    "correlation": r"\text{Corr} \text{corr} \text{Cor}",
}
KINDS = {key.replace("~", " "): kind for kind, keys in SPELLINGS.items() for key in keys.split()}
LETTERS = (
    "E",
    "P",
    r"\mathbf E",
    r"\mathbf P",
)  # without brackets, these are symbols that lack a declaration
ARGUMENTS = {"covariance": (1, 2), "correlation": (2,)}
MISTAKEN_FOR = {
    "mean": r"\operatorname{Var}",
    "variance": r"\mathbb{E}",
    "deviation": r"\operatorname{Var}",
    "correlation": r"\operatorname{Cov}",
}
MAX_COVARIANCES = 2500


@dataclass(frozen=True)
class Expectation(Average):
    kind: str = "mean"

    @staticmethod
    @opens(*KINDS)
    def read(p: Parser, key: str) -> Node | None:
        kind, end, scripts = KINDS[key], p.taken.end, p.scripts()
        if key in LETTERS and p.peek() not in BRACKETS and not outermost(scripts.sub, {r"\sim"}):
            return None
        if scripts.sup or scripts.primes:
            raise p.error(r"put a power after the brackets, as in \mathbb{E}[X]^2, or inside them")
        _may_mistake(p, key, end)
        over, draws = _read_subscript(p, scripts.sub)
        outer = p.bound
        p.bound |= {name[1:] for draw in draws for name in draw.variables if name.startswith(LOCAL)}
        bodies, given = _read_inside(p, kind) if p.peek() in BRACKETS else ((_read_bare(p, kind),), ())
        p.bound = outer
        return Expectation(bodies, given, over, draws, kind=kind)

    def value(self, at: Point) -> Value:
        return self.remembered(at, lambda: self._find(at))

    def _find(self, at: Point) -> tuple[Value, Sequence[Mean]]:
        averager = self.averager(at)
        mean, models = averager.mean(), averager.reader.models
        if self.kind in ("mean", "chance"):
            return shaped(mean.data, mean.error, models[0]), [mean]
        first, second = self._pairs(models)

        def products(data: Array, error: Array) -> tuple[Array, Array]:
            data, error = data - mean.data, error + EPSILON * abs(data)
            (a, b), (da, db) = ((part[:, first], part[:, second]) for part in (data, error))
            return a * b, abs(a) * db + (abs(b) + db) * da + EPSILON * abs(a * b)

        # An error in the means moves the result only by their product.
        found = averager.mean(products)
        found = found._replace(error=found.error + SAFETY * mean.error[first] * mean.error[second])
        return self._finished(found, models), [found]

    def _pairs(self, models: Sequence[Value]) -> tuple[Array, Array]:
        """Which entries are multiplied, of all the arguments' entries in a row."""
        sizes = [np.size(model.data) for model in models]
        if self.kind == "correlation":
            for model in models:
                arrays.single(model, "each argument of a correlation")
            return np.array([0, 0, 1]), np.array([1, 0, 1])
        if self.kind != "covariance":
            return np.arange(sizes[0]), np.arange(sizes[0])
        if not all(model.single or arrays.is_line(model) for model in models):
            raise FormulaError("a covariance is of numbers or vectors, not of matrices")
        if sizes[0] * sizes[-1] > MAX_COVARIANCES:
            raise FormulaError(
                f"a covariance may have {MAX_COVARIANCES:,} entries at most; use smaller shapes"
            )
        rows, columns = np.indices((sizes[0], sizes[-1])).reshape(2, -1)
        return rows, columns + sum(sizes[:-1])

    def _finished(self, found: Mean, models: Sequence[Value]) -> Value:
        if self.kind == "covariance":
            sizes = (np.size(models[0].data), np.size(models[-1].data))
            return rounded(found.data.reshape(sizes), found.error.reshape(sizes), flat=True)
        if self.kind == "correlation":
            both, *each = map(Value, found.data.tolist(), found.error.tolist())
            return divide(both, through(np.sqrt, times(*each)))
        variance = shaped(found.data, found.error, models[0])
        if self.kind == "variance" and arrays.is_line(variance):
            raise FormulaError(
                "the variance of a vector may be its covariance matrix or that of each entry; "
                r"write \operatorname{Cov}(X) or \operatorname{Var}(X_i)"
            )
        return through(np.sqrt, variance) if self.kind == "deviation" else variance


def _may_mistake(p: Parser, key: str, end: int) -> None:
    if other := MISTAKEN_FOR.get(KINDS[key]):
        starts = (i for i in range(p.index) if (base := read_base(p.tokens, i)) and base[0] == key)
        start = min(p.tokens[i].start for i in starts if _end_of_base(p.tokens, i) >= end)
        p.source.note(Slip(start, end, f"{KINDS[key]}→{other}", f"{other} "))


def _end_of_base(tokens: list[Token], index: int) -> int:
    return tokens[(read_base(tokens, index) or ("", index + 1))[1] - 1].end


def _read_inside(p: Parser, kind: str) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    is_round, inside = p.peek() == "(", p.bracketed()
    head, given = at_bar(p, inside)
    is_compound = outermost(head, {"+", "-"}) and not given
    if kind == "mean" and is_round and is_compound and p.peek() in ("^", "("):
        raise p.error(
            r"\mathbb{E}(X - a)^2 may be \mathbb{E}[(X - a)^2] or \mathbb{E}[X - a]^2, and likewise before "
            "another factor; write the one that is meant"
        )
    bodies = (Indicator(read_event(p, head)),) if kind == "chance" else p.read_all(head)
    if len(bodies) not in (counts := ARGUMENTS.get(kind, (1,))):
        raise p.error(f"a {kind} takes {' or '.join(map(str, counts))} argument{'s' * (counts[-1] > 1)}")
    return bodies, read_given(p, given)


def _read_bare(p: Parser, kind: str) -> Node:
    """Without brackets it covers the factors that follow, up to the next such operator."""
    if kind not in ("mean", "variance") or not p.starts_factor():
        raise p.error(r"put the argument in brackets, as in \mathbb{E}[X] or \mathbb{P}(X > 0)")
    operands: list[Operand] = []
    while p.starts_factor():
        key, first = (read_base(p.tokens, p.index) or (p.peek(),))[0], p.index
        if operands and key in KINDS and not p.symbol():
            break
        operands.append(Operand(None, p.factor(), p.tokens[first : p.index]))
    return JOINERS[SIDE_BY_SIDE][1](p, operands) if operands[1:] else operands[0].node


def _variable(p: Parser, tokens: list[Token]) -> str:
    match, base = match_symbol(tokens, 0, p.source.table), read_base(tokens, 0)
    is_letter = bool(base and base[1] == len(tokens))
    if base and is_letter and (base[0] in p.bound or not match):
        return LOCAL + base[0]
    if not match or match.end < len(tokens) or match.parameters or match.rest != Scripts():
        raise p.error(
            rf"before \sim in a subscript, write a letter or a declared symbol, not {p.source.text(tokens)}"
        )
    return match.symbol.name


def _listed(tokens: list[Token]) -> list[list[Token]]:
    return commas(tokens[1:-1]) if is_bracketed(tokens) else [tokens]


def _read_subscript(p: Parser, sub: list[Token]) -> tuple[tuple[str, ...], tuple[Draw, ...]]:
    """Declared random variables, and those that are drawn here. In x, y ∼ p, each is drawn from p."""
    table, waiting, draws = p.source.table, [], list[Draw]()
    for part in commas(sub) if sub else ():
        head, *laws = split(part, {r"\sim"})
        match = match_symbol(part, 0, table)
        if not laws and match and match.symbol.function and is_bracketed(part[match.end :]):
            head, laws = split(part[match.end + 1 : -1], {",", ";", "|", r"\mid"})[0], [part]  # E_{p(x)}
        if not head or laws[1:] or not all(laws):
            raise p.error(r"write this subscript as X, or as x \sim p")
        waiting.append(head)
        for own in waiting if laws else ():
            names = tuple(_variable(p, one) for one in _listed(own))
            letters = (name[1:] for draw in draws for name in draw.variables if name.startswith(LOCAL))
            law = read_distribution(p.over(part, *letters), laws[0], None if names[1:] else names[0])
            draws.append(Draw(names, law))
        waiting = [] if laws else waiting
    over = []
    for one in (one for head in waiting for one in _listed(head)):
        match = match_symbol(one, 0, table)
        if not match or not any(s.domain in RANDOM_DOMAINS for s in table.free_in([match.symbol.name])):
            raise p.error(
                rf"{p.source.text(one)} in this subscript is no random variable; declare it as one, "
                r"write x \sim p, or leave the subscript out and put what is known after \mid"
            )
        over.append(match.symbol.name)
    return tuple(over), tuple(draws)
