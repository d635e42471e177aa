"""∫ f dx = F + C claims that the sides have the same derivative, where that of the integral is f."""

from dataclasses import replace
from itertools import pairwise

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Chain, Node, Side
from mathlib.authoring.equations.notation.arithmetic import Negative, Product, Sum
from mathlib.authoring.equations.notation.binding import varies_with, written
from mathlib.authoring.equations.notation.calculus import Derivative
from mathlib.authoring.equations.notation.comparisons import Comparison
from mathlib.authoring.equations.notation.integrals import AnyConstant, Integral
from mathlib.authoring.equations.notation.numbers import Constant
from mathlib.authoring.equations.notation.optima import Own
from mathlib.authoring.equations.notation.symbols import Name
from mathlib.authoring.equations.symbols import Table

ADVICE = "; an integral without limits runs over its variable's range, so end an antiderivative with + C"


def _open_integrals(node: Node) -> list[Integral]:
    return [part for part in node.parts if isinstance(part, Integral) and isinstance(part.span, Own)]


def may_lack_constant(chain: Chain, table: Table) -> bool:
    return any(varies_with(chain, integral.variable, table) for integral in _open_integrals(chain))


def _has_constant(side: Side, table: Table) -> bool:
    last = side.node.terms[-1] if isinstance(side.node, Sum) else None
    return isinstance(last, AnyConstant) or (isinstance(last, Name) and written(table, last.name) == "C")


def differentiated(chain: Chain, table: Table) -> Chain | None:
    """The chain of the sides' derivatives, if it is about antiderivatives."""
    variables = {integral.variable for integral in _open_integrals(chain)}
    if len(variables) != 1 or not any(_has_constant(side, table) for side in chain.sides):
        return None
    variable = variables.pop()
    if variable not in table.symbols or any(step.sign != "=" for step in chain.steps):
        raise FormulaError(
            "an antiderivative needs a declared variable, and = between its sides", chain.first.at
        )
    sides = [
        Side(_slope(side.node, variable, table, side.at), f"({side.tex})'", side.at) for side in chain.sides
    ]
    return Chain(sides[0], tuple(Comparison(left, "=", right) for left, right in pairwise(sides)))


def _slope(node: Node, variable: str, table: Table, at: int) -> Node:
    node = node.bare
    if isinstance(node, AnyConstant):
        return Constant(0)
    if isinstance(node, Sum):
        return replace(node, terms=tuple(_slope(term, variable, table, at) for term in node.terms))
    if not _open_integrals(node):
        return Derivative(node, Name(variable))
    if isinstance(node, Integral) and _open_integrals(node) == [node]:
        return node.body
    if isinstance(node, Negative):
        return Negative(_slope(node.inner, variable, table, at))
    if isinstance(node, Product):
        *factors, last = node.factors
        if not any(varies_with(factor, variable, table) or _open_integrals(factor) for factor in factors):
            return replace(node, factors=(*factors, _slope(last, variable, table, at)))
    raise FormulaError("an antiderivative may only be added, or multiplied by a constant; give it limits", at)
