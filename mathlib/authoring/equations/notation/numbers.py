"""Written numbers and named constants."""

import math
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.read.parser import NUMBER, Parser, opens
from mathlib.authoring.equations.read.source import Slip
from mathlib.authoring.equations.values.estimate import Value, exactly, rounded
from mathlib.authoring.equations.values.points import Point
from mathlib.authoring.numerals import UNSIGNED, Numeral, altered, from_match

SPELLING = re.compile(rf"(?P<sign>-)?(?:{UNSIGNED})", re.VERBOSE)
DIGITS = re.compile(r"(\d+(\.\d+)?|\.\d+)(e-?\d{1,3}(?![\d^])|\\times10\^(\d|\{-?\d{1,3}\}))?(\\%)?")
MAX_DIGITS = 400
CONSTANTS = {"e": math.e, r"\pi": math.pi, r"\infty": math.inf}


@dataclass(frozen=True, repr=False)
class Number(Node):
    """It is exactly what is written. A worked example puts a `Known` in its place."""

    numeral: Numeral

    @staticmethod
    @opens(NUMBER)
    def read(p: Parser, _: str) -> Node:
        found = DIGITS.match("".join(token.text for token in p.tokens[p.index : p.index + MAX_DIGITS]))
        assert found  # the parser saw a digit
        written, tokens = "", []
        while len(written) < found.end():
            tokens.append(p.take())
            written += tokens[-1].text
        match = SPELLING.fullmatch(written)
        if not match or p.peek().isdecimal():
            raise p.error(f"{written[:40]} has too many digits")
        text, start = p.source.text(tokens), tokens[0].start
        p.source.note(Slip(start, tokens[-1].end, f"{written}→{altered(written)}", altered(text)))
        numeral = from_match(match)
        digits = re.match(r"[\d.,{}\\ ]*\d", text) if numeral.digits else None  # with any separators
        return Number(
            replace(numeral, start=start, text=text, digits=digits[0] if digits else numeral.digits)
        )

    @cached_property
    def written(self) -> Value:
        return exactly(self.numeral.value)

    def value(self, at: Point) -> Value:
        return self.written

    def negated(self) -> Self:
        return replace(self, numeral=replace(self.numeral, value=-self.numeral.value, negative=True))

    def __repr__(self) -> str:
        return str(self.numeral.value)


def is_number(node: Node, number: int) -> bool:
    """Whether it is written as just this number."""
    return isinstance(node.bare, Number) and node.bare.numeral.value == number


@dataclass(frozen=True)
class Constant(Node):
    number: float

    @staticmethod
    @opens(*CONSTANTS)
    def read(p: Parser, key: str) -> Node:
        return Constant(CONSTANTS[key])

    def value(self, at: Point) -> Value:
        return exactly(self.number) if isinstance(self.number, int) else rounded(self.number, 0.0)


@dataclass(frozen=True)
class Known(Node):
    """The true value behind a rounded number."""

    truth: Value = field(repr=False)
    transient = True

    def value(self, at: Point) -> Value:
        return self.truth
