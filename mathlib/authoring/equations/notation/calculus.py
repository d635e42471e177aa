"""Derivatives by a symbol, which they bind while they move it."""

from dataclasses import dataclass

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.applied import Applied, Gradient
from mathlib.authoring.equations.notation.arithmetic import Power
from mathlib.authoring.equations.notation.matrices import Entry, Transpose, symbol_of
from mathlib.authoring.equations.notation.numbers import is_number
from mathlib.authoring.equations.notation.symbols import Call
from mathlib.authoring.equations.read.atoms import spelling
from mathlib.authoring.equations.read.parser import Parser, opens
from mathlib.authoring.equations.read.tokens import Token, outermost, split
from mathlib.authoring.equations.values.estimate import Value
from mathlib.authoring.equations.values.points import Point
from mathlib.authoring.equations.values.slopes import METHOD, partials, places


@dataclass(frozen=True)
class Derivative(Node):
    body: Node
    variable: Node  # a symbol, or an entry of one
    approximate = True

    @staticmethod
    @opens(r"\frac", first=True)
    def read_fraction(p: Parser, _: str) -> Node | None:
        start, top, bottom = p.taken.start, p.argument(), p.argument()
        d = top[0].text if top else ""
        is_derivative = d in ("d", r"\partial") and bottom[1:] and bottom[0].text == d
        if not is_derivative or bottom[1].text in ("+", "-", "^", "_"):
            return None
        p.source.may_flip(top, bottom, start, p.taken.end)
        return _read_quotient(p, top, bottom)

    @staticmethod
    @opens(r"\partial")
    def read_slashed(p: Parser, _: str) -> Node:
        first = p.index - 1
        slash = next((first + index for index in outermost(p.tokens[first:], {"/"})), None)
        if slash is None or p.peek(slash + 1 - p.index) != r"\partial":
            raise p.error(r"write a derivative as \frac{\partial L}{\partial z} or \partial L/\partial z")
        p.index = slash + 2
        p.factor()
        top, bottom = p.tokens[first:slash], p.tokens[slash + 1 : p.index]
        p.source.may_flip(top, bottom, top[0].start, bottom[-1].end)
        return _read_quotient(p, top, bottom)

    @staticmethod
    @opens(r"\nabla")
    def read_gradient(p: Parser, _: str) -> Node:
        scripts = p.scripts()
        if spelling(scripts.sup) not in ("", "2"):
            raise p.error(r"write \nabla for a gradient or \nabla^2 for a Hessian")
        written = p.factor()
        node = written.inner if isinstance(written, Transpose) else written
        if not scripts.sub and not (isinstance(node, Call) and len(node.arguments) == 1):
            raise p.error(r"say what this gradient is taken with respect to, as in \nabla_w L")
        for _order in range(2 if scripts.sup else 1):
            if scripts.sub:
                node = Derivative(node, _variable(p, p.read(scripts.sub)))
            elif isinstance(node, Applied):
                node = Gradient(node)
        return Transpose(node) if isinstance(written, Transpose) else node

    def value(self, at: Point) -> Value:
        symbol, table = symbol_of(self.variable), at.table
        assert symbol
        name = symbol.name
        above = frozenset[str]().union(*map(table.upstream, self.body.names))
        for held in at.given & above - {name}:
            if name in table.upstream(held) and not table.symbols[held].free:
                raise FormulaError(f"{held} is given here, though it depends on {name}; give {name} instead")
        here = at.value(name)
        positions = self.variable.select(places(here), at) if isinstance(self.variable, Entry) else None
        at.space.work += 4 * np.size((positions or here).data)
        sizes = np.shape(at.raw(name))

        def body(moved: Value) -> Value:
            # In the symbol's own shape, as code may hold one number as a matrix.
            held = np.reshape(moved.data, sizes) if sizes else moved.data
            return self.body.value(at.replace({name: held}))

        return partials(body, here, positions)

    def method(self) -> str:
        return METHOD


def _read_quotient(p: Parser, top: list[Token], bottom: list[Token]) -> Node:
    above = p.over(top[1:])
    order = spelling(above.scripts().sup) or "1"
    node = p.read(top[1 + above.index :]) if above.peek() else p.product()
    variables: list[Node] = []
    for part in split(bottom, {top[0].text})[1:]:
        written = p.read(part)
        is_twice = isinstance(written, Power) and is_number(written.exponent, 2)
        variables += [written.base] * 2 if isinstance(written, Power) and is_twice else [written]
    if str(len(variables)) != order or len(variables) > 2:
        raise p.error("a derivative must be of first or second order, the same above and below")
    for variable in variables:
        node = Derivative(node, _variable(p, variable))
    return node


def _variable(p: Parser, node: Node) -> Node:
    if not symbol_of(node):
        raise p.error("a derivative is taken with respect to one declared symbol, or one entry of it")
    return node.bare
