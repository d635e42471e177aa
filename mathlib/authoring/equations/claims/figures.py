"""The written numbers of a side, and what sort of side they make it."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.matrices import Listed, Matrix, Transpose
from mathlib.authoring.equations.notation.numbers import Known, Number
from mathlib.authoring.equations.values.estimate import Value
from mathlib.authoring.numerals import Numeral

N = TypeVar("N", bound=Node)


def numerals(node: Node) -> Iterator[Numeral]:
    """The numbers that are operands, and not indices or limits."""
    if isinstance(node, Number):
        yield node.numeral
    for operand in node.operands:
        yield from numerals(operand)


def is_rounded(node: Node) -> bool:
    return any(not numeral.whole for numeral in numerals(node))


def is_result(node: Node) -> bool:
    """Whether it is a plain number, or an array of them."""
    node = node.bare
    is_array = isinstance(node, Matrix | Listed | Transpose)
    return isinstance(node, Number) or (is_array and all(map(is_result, node.children)))


def with_values(node: N, truths: Mapping[int, Value]) -> N:
    """The node with true values for some of the numbers in it, given by the offset where each ends."""

    def put(part: Node) -> Node:
        return (
            Known(truths[part.numeral.end])
            if isinstance(part, Number) and part.numeral.end in truths
            else part
        )

    return node.rewritten(put) if truths else node
