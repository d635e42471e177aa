"""The conjugate of a complex number, and its parts."""

from dataclasses import dataclass, replace

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.matrices import Transpose
from mathlib.authoring.equations.read.atoms import LETTERS, Scripts, read_base, read_scripts, spelling
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import BRACKETS, Parser, follows, named, opens
from mathlib.authoring.equations.read.source import Slip
from mathlib.authoring.equations.read.tokens import Token
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values.estimate import Value
from mathlib.authoring.equations.values.points import Point

PARTS = {key: word for word in ("Re", "Im") for key in named(word)} | {"ℜ": "Re", "ℑ": "Im"}
PLAIN_LETTERS = (*"abcdfghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", *sorted(LETTERS), r"\mathbf")


def _is_complex(node: Node, table: Table) -> bool:
    """On a real symbol a bar or a star makes another name, such as a mean or an optimum."""
    above = (name for own in node.names for name in table.upstream(own))
    return any(name in table.symbols and table.symbols[name].is_complex for name in above)


@dataclass(frozen=True)
class Conjugate(Node):
    inner: Node
    is_star: bool = False

    @staticmethod
    @opens(r"\bar")
    def read_bar(p: Parser, _: str) -> Node | None:
        start, tokens = p.taken.start, p.argument()
        try:
            if not _is_complex(p.quiet().read(tokens), p.source.table):
                return None
        except FormulaError:
            return None
        _may_forget(p, start, p.taken.end, f"({p.source.text(tokens)})")
        return Conjugate(p.read(tokens))

    @staticmethod
    @opens(*PLAIN_LETTERS)
    def read_starred_letter(p: Parser, key: str) -> Node | None:
        """No declaration fits z^*, so it comes here as an unknown letter."""
        first = p.index - 1
        base = read_base(p.tokens, first)
        scripts, end = read_scripts(p.tokens, base[1]) if base else (Scripts(), 0)
        if not base or spelling(scripts.sup) != "*" or scripts.primes:
            return None
        letter, star = p.tokens[first : base[1]], scripts.sup[0]
        below = [replace(star, text="_"), replace(star, text="{"), *scripts.sub, replace(star, text="}")]
        tokens = letter + below * bool(scripts.sub)
        match = match_symbol(tokens, 0, p.source.table)
        if not match or not _is_complex(p.quiet().read(tokens), p.source.table):
            return None
        p.index = end
        return _starred(p, p.quiet().read(tokens), star)

    @staticmethod
    @follows("^")
    def read_script(p: Parser, node: Node, script: list[Token]) -> Node | None:
        sign = spelling(script)
        if sign == "*":
            return _starred(p, node, script[0]) if _is_complex(node, p.source.table) else None
        is_letter = "H" in p.bound or match_symbol(script, 0, p.source.table)
        if sign not in ("H", r"\mathsf H", r"\text{H}") or is_letter or not _is_complex(node, p.source.table):
            return None
        _may_forget(p, script[0].start, script[-1].end, r"\top ")
        return Transpose(Conjugate(node))

    def value(self, at: Point) -> Value:
        value = self.inner.value(at)
        if self.is_star and not value.single:
            raise FormulaError(
                r"on an array, * may be the conjugate or the conjugate transpose; write \bar{A} or A^H"
            )
        return replace(value, data=value.data.conjugate())

    def method(self) -> str:
        return "A bar or a star on a complex value is its conjugate."


def _starred(p: Parser, node: Node, star: Token) -> Node:
    _may_forget(p, star.start, star.end, "1")
    return Conjugate(node, is_star=True)


def _may_forget(p: Parser, start: int, end: int, replacement: str) -> None:
    p.source.note(Slip(start, end, "drop-conjugate", replacement))


@dataclass(frozen=True)
class Part(Node):
    kind: str
    inner: Node

    @staticmethod
    @opens(*PARTS)
    def read(p: Parser, key: str) -> Node:
        p.source.may_swap(p.taken, r"\Im" if PARTS[key] == "Re" else r"\Re")
        return Part(PARTS[key], p.read(p.bracketed()) if p.peek() in BRACKETS else p.product(plain=True))

    def value(self, at: Point) -> Value:
        value = self.inner.value(at)
        if self.kind == "Re":
            return replace(value, data=np.real(value.data))
        return Value(np.imag(value.data), value.error, None, value.flat)
