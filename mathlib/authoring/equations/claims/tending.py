"""Steps that do not compare two sides at one point: an arrow, and an order of growth."""

from collections.abc import Iterator
from dataclasses import replace

from mathlib.authoring.equations.claims.conditions import alternatives
from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Chain, Condition, Node, Relation, Side
from mathlib.authoring.equations.notation.arithmetic import Product, Sum
from mathlib.authoring.equations.notation.binding import shape_of, varies_with, written
from mathlib.authoring.equations.notation.comparisons import EQUALS, Comparison
from mathlib.authoring.equations.notation.limits import Limit, Tends
from mathlib.authoring.equations.notation.logic import AllOf
from mathlib.authoring.equations.notation.numbers import Constant
from mathlib.authoring.equations.notation.orders import OfOrder, Order
from mathlib.authoring.equations.notation.sets import Collection
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values.points import Space

Conditions = tuple[Condition, ...]


def is_approach(condition: Node | None) -> bool:
    """Whether it says where a symbol goes, and nothing else."""
    relations = [part for part in condition.parts if isinstance(part, Relation)] if condition else []
    return bool(relations) and all(isinstance(part, Tends) and part.variable for part in relations)


def has_order(node: Node) -> bool:
    return any(isinstance(part, Order) for part in node.parts)


def is_tending(chain: Chain, conditions: Conditions) -> bool:
    return any(isinstance(part, Tends | Order) for node in (chain, *conditions) for part in node.parts)


def pieces(
    chain: Chain, conditions: Conditions, space: Space
) -> Iterator[tuple[Chain | OfOrder, Conditions]]:
    """Ordinary chains and orders that together claim the same, each with the conditions that are left."""
    for way in alternatives(AllOf(conditions)):
        rest = tuple(condition for condition in way if not isinstance(condition, Tends))
        for part in (part for condition in rest for part in condition.parts if isinstance(part, Tends)):
            raise FormulaError("a limit cannot be negated; say what holds in which limit", part.left.at)
        approaches = list(dict.fromkeys(condition for condition in way if isinstance(condition, Tends)))
        for piece in _cut(chain, approaches, space):
            yield piece, rest


def _cut(chain: Chain, approaches: list[Tends], space: Space) -> Iterator[Chain | OfOrder]:
    piece = Chain(chain.first)
    for position, step in enumerate(chain.steps):
        step = replace(step, left=piece.sides[-1])
        if isinstance(step, Tends):
            yield piece
            if has_order(step.left):
                raise FormulaError("put the arrow after a side that holds no order of growth", step.left.at)
            equation = _as_limit(step, approaches, space.table)
            piece = Chain(equation.left, (equation,))
        elif has_order(step):
            yield piece
            if position and not has_order(step.right):
                raise FormulaError(
                    "once a chain holds an order of growth, each later side needs one", step.right.at
                )
            yield from _as_orders(step, _only(approaches), space)
            piece = Chain(step.right)
        else:
            piece = Chain(piece.first, (*piece.steps, step))
    yield piece


def _only(approaches: list[Tends]) -> Tends | None:
    if approaches[1:] or not all(approach.variable for approach in approaches):
        raise FormulaError(
            r"let one symbol tend somewhere at a time, or nest two \lim", approaches[-1].left.at
        )
    return approaches[0] if approaches else None


def _as_limit(step: Tends, approaches: list[Tends], table: Table) -> Comparison:
    only = None if step.given else _only(approaches)
    if not (given := step.given or (only and only.variable and (only.variable, only.approach))):
        raise step.unplaced
    (variable, approach), goal = given, step.approach
    if goal.side or goal.is_either_sign:
        raise FormulaError("give the limit alone, and its sign or side as a claim of its own", step.right.at)
    if varies_with(goal, variable, table):
        raise FormulaError(
            f"a limit cannot vary with {written(table, variable)}; "
            "say that the difference tends to 0, or the ratio to 1",
            step.right.at,
        )
    left = replace(step.left, node=Limit(variable, approach, step.left.node), tex=rf"\lim {step.left.tex}")
    return Comparison.of(left, "=", replace(step.right, node=goal.target))


def _parted(side: Side) -> tuple[Side, list[tuple[Node, bool]]]:
    """The side without its orders, and the size of each with whether it is a little one."""
    node = side.node.bare
    node = node.holder.bare if isinstance(node, Collection) else node
    whole = node if isinstance(node, Sum) else Sum((node,), "+")
    terms: list[Node] = []
    orders: list[tuple[Node, bool]] = []
    for term in whole.terms:
        factors = term.factors if isinstance(term, Product) else (term,)
        if len(own := [factor for factor in factors if isinstance(factor, Order)]) == 1:
            sizes = tuple(own[0].size if factor is own[0] else factor for factor in factors)
            orders.append((Product(sizes, (False,) * len(sizes)), own[0].is_little))
        terms.append(Constant(0) if len(own) == 1 else term)
    rest = replace(side, node=Sum(tuple(terms), whole.signs))
    if has_order(rest) or any(has_order(size) for size, _ in orders):
        raise FormulaError("an order of growth must be a term of a side, as in 1 + h + O(h^2)", side.at)
    return rest, orders


def _as_orders(step: Relation, approach: Tends | None, space: Space) -> Iterator[OfOrder]:
    if step.sign not in (*EQUALS, r"\in", r"\le", r"\ge"):
        raise FormulaError(r"an order of growth can follow =, \le, \ge or \in", step.right.at)
    (left, earlier), (right, later) = _parted(step.left), _parted(step.right)
    orders = later or earlier
    sizes, is_little = tuple(size for size, _ in orders), all(little for _, little in orders)
    if not is_little and any(little for _, little in orders):
        raise FormulaError("use O or o in one side, and not both", step.right.at)
    variable = approach.variable if approach else _variable(step, sizes, space.table)
    assert variable
    text = (step.right if later else step.left).tex
    goal, is_array = approach.approach if approach else None, bool(shape_of(space.point(0), variable))
    claim = OfOrder(left, step.sign, right, sizes, text, variable, goal, is_little, is_array)
    yield claim
    for size, little in earlier if later else ():  # an order on the left must lie within that on the right
        zero = replace(right, node=Constant(0))
        yield replace(
            claim, left=replace(left, node=size), sign="=", right=zero, is_little=is_little and not little
        )


def _variable(step: Relation, sizes: tuple[Node, ...], table: Table) -> str:
    names = frozenset[str]().union(*(size.inputs(table) for size in sizes)) or step.inputs(table)
    if len(names) != 1:
        some = written(table, min(names)) or min(names) if names else "h"
        raise FormulaError(
            rf"say which symbol this order is in, as in `\text{{as }} {some} \to 0`", step.right.at
        )
    return min(names)
