"""The functions that need no declaration."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.applied import Applied, primed
from mathlib.authoring.equations.notation.arithmetic import Power, Quotient
from mathlib.authoring.equations.read.atoms import spelling
from mathlib.authoring.equations.read.parser import BRACKETS, Parser, follows, named, opens
from mathlib.authoring.equations.read.tokens import Token
from mathlib.authoring.equations.values import arrays
from mathlib.authoring.equations.values.estimate import Value, exactly, stepped, through
from mathlib.authoring.equations.values.points import Point

MAX_FACTORIAL = 5000


def _sigmoid(z: Value) -> Value:
    def rising(x: float) -> float:
        small = np.exp(-abs(x))
        return (small + (x > 0) * (1 - small)) / (1 + small)  # type: ignore[no-any-return]

    return through(rising, z)


def _diagonal(value: Value) -> Value:
    matrix = arrays.as_matrix(value)
    if 1 in matrix.shape:
        arrays.within_limit((matrix.data.size,) * 2)
        return arrays.rearranged(matrix, lambda array: np.diag(array.ravel()))
    return arrays.rearranged(matrix, lambda array: np.diag(array)[:, None], flat=True)


def _trace(value: Value) -> Value:
    if len(set(arrays.as_matrix(value).shape)) > 1:
        raise FormulaError(f"a trace needs a square matrix, not {arrays.shape(value)}")
    return arrays.total(_diagonal(value))


def _rank(value: Value) -> Value:
    return exactly(round(arrays.decomposed(np.linalg.matrix_rank, value).data))


ENTRYWISE = "log exp tanh sinh cosh sin cos tan arccos arcsin arctan".split()
FUNCTIONS: dict[str, Callable[[Value], Value]] = {
    **{name: partial(through, getattr(np, name)) for name in ENTRYWISE},
    "sigmoid": _sigmoid,
    "sign": partial(stepped, np.sign),
    "floor": partial(stepped, np.floor),
    "ceil": partial(stepped, np.ceil),
    "det": partial(arrays.decomposed, np.linalg.det),
    "diag": _diagonal,
    "tr": _trace,
    "rank": _rank,
}
ALIASES = {"sgn": "sign", "Tr": "tr", "trace": "tr", "ln": "log"}
NAMES = {key: ALIASES.get(word, word) for word in (*ENTRYWISE, *ALIASES) for key in named(word)}
NAMES |= {key: word for word in ("sign", "det", "diag", "tr", "rank") for key in named(word)}
NAMES[r"\sigma"] = "sigmoid"
MISTAKEN_FOR = {"log": "exp", "exp": "log", "tanh": "exp", "sigmoid": "tanh", "sin": "cos", "cos": "sin"}


@dataclass(frozen=True)
class Function(Applied):
    name: str
    inner: Node

    @staticmethod
    @opens(*NAMES)
    def read(p: Parser, key: str) -> Node | None:
        name = NAMES[key]
        if name == "sigmoid" and p.peek() not in ("(", "'", "^"):
            return None  # alone it is a letter
        if name in MISTAKEN_FOR:
            p.source.may_swap(p.taken, f"\\{MISTAKEN_FOR[name]}")
        scripts = p.scripts()
        if f"arc{name}" in FUNCTIONS and spelling(scripts.sup) == "- 1":
            name, scripts.sup = f"arc{name}", []
        if (scripts.sub and name != "log") or spelling(scripts.sup).startswith("-"):
            raise p.error(f"declare this function with its script; the checker knows only plain {name}")
        argument = p.read(p.bracketed()) if p.peek() in BRACKETS else p.product(plain=True)
        node: Node = primed((Step if name == "sign" else Function)(name, argument), scripts.primes)
        if scripts.sub:
            node = Quotient(node, Function("log", p.read(scripts.sub)))
        return Power(node, p.read(scripts.sup), entrywise=True) if scripts.sup else node

    @property
    def argument(self) -> Node:
        return self.inner

    def apply(self, at: Point, argument: Value) -> Value:
        return FUNCTIONS[self.name](argument)


@dataclass(frozen=True)
class Step(Function):
    kinked = True

    @staticmethod
    @opens(r"\lfloor", r"\lceil")
    def read(p: Parser, key: str) -> Node:
        return Step(key[2:], p.read(p.bracketed(opened=True)))


def _count(node: Node, at: Point) -> int:
    if not 0 <= (count := arrays.whole(node.value(at), "a count")) <= MAX_FACTORIAL:
        raise FormulaError(
            f"a factorial or binomial coefficient needs a number from 0 to {MAX_FACTORIAL:,}, not {count}"
        )
    return count


@dataclass(frozen=True)
class Factorial(Node):
    count: Node

    @staticmethod
    @follows("!")
    def read(p: Parser, node: Node, _: list[Token]) -> Node:
        if p.peek() == "!":
            raise p.error("n!! can be read in two ways; write (n!)! or a product")
        return Factorial(node)

    def value(self, at: Point) -> Value:
        return exactly(math.factorial(_count(self.count, at)))


@dataclass(frozen=True)
class Binomial(Node):
    count: Node
    chosen: Node

    @staticmethod
    @opens(r"\binom")
    def read(p: Parser, _: str) -> Node:
        return Binomial(p.read(p.argument()), p.read(p.argument()))

    def value(self, at: Point) -> Value:
        return exactly(math.comb(_count(self.count, at), _count(self.chosen, at)))
