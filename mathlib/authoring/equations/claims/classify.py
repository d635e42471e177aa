"""The one place that decides what a statement claims. It looks at how it is written, and tests nothing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from mathlib.authoring.equations.claims.antiderivative import ADVICE, differentiated, may_lack_constant
from mathlib.authoring.equations.claims.conditions import inputs_of, regions
from mathlib.authoring.equations.claims.figures import is_result, is_rounded, numerals
from mathlib.authoring.equations.claims.identity import Identity
from mathlib.authoring.equations.claims.tending import is_tending, pieces
from mathlib.authoring.equations.claims.worked import Example
from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Chain, Condition, Node, Relation, Side
from mathlib.authoring.equations.notation.arithmetic import Product
from mathlib.authoring.equations.notation.comparisons import EQUALS, Comparison
from mathlib.authoring.equations.notation.matrices import Listed, symbol_of
from mathlib.authoring.equations.notation.symbols import Call, Code, Name
from mathlib.authoring.equations.read.parser import Parser
from mathlib.authoring.equations.read.scanning import tokenize
from mathlib.authoring.equations.read.source import Source
from mathlib.authoring.equations.read.statements import Statement
from mathlib.authoring.equations.read.tokens import split
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values.points import Space

Claim = Identity | Example
IF_A_CASE = "; if the sentence only takes this as a case, add <!--case-->"
IF_WORKED = "; if this holds only in the example, state its case before it, or add <!--worked-->"


@dataclass(frozen=True)
class Context:
    """What the page around a formula adds to it."""

    space: Space
    conditions: tuple[Condition, ...] = ()  # the cases that reach it
    general: bool = False  # its sentence says "for every", "always" or the like
    inline: bool = False
    is_said_of_all: bool = False  # the same, and not only taken so, as for the code of an `is` mark
    worked: Mapping[str, object] | None = None  # the values that a `worked` mark gives
    within: float | None = None
    code: Code | None = None  # what an `is` mark equates its last side with
    bound: Mapping[int, float] = field(default_factory=dict)  # by the offset where each bound number ends


def classify(statement: Statement, context: Context, *, is_last: bool) -> Iterator[Claim]:
    conditions = context.conditions + statement.conditions
    chains = [_with_tolerance(chain, context.within) for chain in statement.chains]
    if is_last and context.code:
        yield from _against_code(chains[-1].sides[-1], context.code, conditions, context)
    elif not all(chain.steps for chain in chains):
        side = next(chain.first for chain in chains if not chain.steps)
        raise FormulaError(f"`{side.tex}` says nothing that can be tested; equate it with a symbol", side.at)
    if not statement.connectives:
        yield from _chain(chains[0], conditions, context)
        return
    if restates(chains[0], context.space.table):
        yield from _chain(chains[0], conditions, replace(context, general=True))
    for connective, pair in zip(statement.connectives, pairwise(chains), strict=True):
        for premise, conclusion in (pair, pair[::-1])[: 1 + (connective == r"\iff")]:
            if is_tending(conclusion, (*conditions, premise)):
                yield from _chain(conclusion, (*conditions, premise), replace(context, general=True))
                continue
            opening = f"`{_text(premise)}` holds and `{_text(conclusion)}` does not: "
            labels, page = (opening,) * len(conclusion.steps), context.worked
            yield Identity(
                conclusion.steps, (*conditions, premise), labels, page=None if page is None else dict(page)
            )


def restates(chain: Chain, table: Table) -> bool:
    """Whether it gives a declared function, or a computed symbol, in terms of what that is computed from."""
    if not chain.steps or chain.steps[0].sign != "=":
        return False
    left, right = chain.first.node.bare, chain.steps[0].right
    if isinstance(left, Call) and all(isinstance(argument, Name) for argument in left.arguments):
        return left.function.name not in right.names and bool(left.inputs(table) & right.inputs(table))
    symbol = symbol_of(left)
    if not symbol or not symbol.has_code(table) or symbol.name in right.names:
        return False
    return bool(right.names & table.upstream(symbol.name) & table.symbols.keys() and right.inputs(table))


def _text(chain: Chain) -> str:
    return " ".join([chain.first.tex, *(f"{step.sign} {step.right.tex}" for step in chain.steps)])


def _with_tolerance(chain: Chain, within: float | None) -> Chain:
    steps = (replace(s, within=within) if isinstance(s, Comparison) else s for s in chain.steps)
    return chain if within is None else replace(chain, steps=tuple(steps))


def _against_code(
    side: Side, code: Code, conditions: tuple[Condition, ...], context: Context
) -> Iterator[Claim]:
    if isinstance(side.node, Product) and r"\times" in side.tex and _gives_shape(code, context.space):
        side = replace(side, node=_sizes(side, context.space.table))
    sign = "=" if context.within is None else r"\approx"
    other = Side(code, code.source, side.at)
    step = Comparison(side, sign, other, context.within, any_direction=True)
    yield from _chain(Chain(side, (step,)), conditions, replace(context, general=True, inline=False))


def _gives_shape(code: Code, space: Space) -> bool:
    try:
        return isinstance(code.raw(space.point(0)), tuple)
    except FormulaError:  # the test will say so
        return False


def _sizes(side: Side, table: Table) -> Node:
    """m × d, beside a shape from code, is two sizes in that order and no product."""
    parser = Parser(tokenize(side.tex, side.at), Source(side.tex, side.at, table))
    return Listed(tuple(map(parser.read, split(parser.tokens, {r"\times"}))), is_row=False)


def _runs(chain: Chain) -> list[range]:
    """The positions of the sides, cut at each relation that is not an equation."""
    cuts = [index + 1 for index, step in enumerate(chain.steps) if step.sign not in EQUALS]
    return [range(*pair) for pair in pairwise([0, *cuts, len(chain.sides)])]


def _has_figures(sides: list[Side], steps: tuple[Relation, ...]) -> bool:
    """Whether equal sides are worked out in numbers. "x = [1, 0]" and "a ≈ 1" are, and "a + b = 1" is not."""
    in_numbers = [side for side in sides if not side.holds_symbols]
    if any(not numeral.whole or abs(numeral.value) > 2 for side in in_numbers for numeral in numerals(side)):
        return bool(steps)
    if any(step.sign == r"\approx" for step in steps):
        return any(is_result(side.node) for side in sides)
    return len(steps) == 1 and any(is_result(s.node) for s in sides) and any(symbol_of(s.node) for s in sides)


def _chain(chain: Chain, conditions: tuple[Condition, ...], context: Context) -> Iterator[Claim]:
    steps, is_long = chain.steps, len(chain.steps) > 1
    if not steps:
        return
    table = context.space.table
    if is_tending(chain, conditions):
        for piece, rest in pieces(chain, conditions, context.space):
            if isinstance(piece, Chain):
                yield from _chain(piece, rest, context)
            else:
                yield Identity((piece,), rest, page=None if context.worked is None else dict(context.worked))
    elif slopes := differentiated(chain, table):
        yield Identity(slopes.steps, conditions)
    elif context.worked is None:
        yield from Unmarked(chain, conditions, context).claims()
    elif context.within is None:
        yield Example(chain, conditions, context.worked, context.bound, int(is_long))
    else:
        yield Identity(steps, conditions, page=dict(context.worked))


@dataclass
class Unmarked:
    """A chain with no `worked` mark. Each step is a claim about all values, unless it works out a number."""

    chain: Chain
    conditions: tuple[Condition, ...]
    context: Context

    def __post_init__(self) -> None:
        self.table, self.sides, self.steps = self.context.space.table, self.chain.sides, self.chain.steps
        self.region, *others = regions(self.conditions, [self.chain], self.table)
        self.is_one_place = not others and self.region.only_sets_values
        self.has_symbols = [
            s.holds_symbols or bool(s.inputs(self.table, self.region.held)) for s in self.sides
        ]
        self.general = set(range(len(self.steps)))
        self.at_page: list[range] = []  # the positions of sides that are worked out at the page's values
        self.constant: list[range] = []  # and of those whose rounded value is claimed for all values
        self.advice = ADVICE * may_lack_constant(self.chain, self.table)

    def claims(self) -> Iterator[Claim]:
        for run in _runs(self.chain) if self.context.within is None else ():
            self._sort(run)
        for index, step in enumerate(self.steps):
            if step.sign not in EQUALS:
                self._join(index)
        is_long, runs = len(self.steps) > 1, sorted([*self.at_page, *self.constant], key=lambda run: run[0])
        if self.context.inline and not is_long and not self.conditions and symbol_of(self.sides[0].node):
            self.advice += IF_A_CASE * (not self.sides[0].has_code(self.table) or not self.has_symbols[1])
        for run in runs:
            part = Chain(self.sides[run[0]], self.steps[run[0] : run[-1]])
            page: dict[str, object] | None = {} if run in self.at_page else None
            first, is_general = is_long * (run[0] + 1), bool(self.general.intersection(run[:-1]))
            yield Example(part, self.conditions, page, self.context.bound, first, self.advice, is_general)
        if general := sorted(self.general):
            may_be_worked = not self.context.general and bool(runs or any(map(is_rounded, self.sides)))
            yield Identity(
                tuple(self.steps[index] for index in general),
                self.conditions,
                tuple(f"step {index + 1} fails: " * is_long for index in general),
                self.advice or IF_WORKED * may_be_worked,
                everywhere=self.context.is_said_of_all,
            )

    def _sort(self, run: range) -> None:
        """Settle a run of equal sides."""
        sides, steps = list(self.sides[run[0] : run.stop]), self.steps[run[0] : run[-1]]
        needs = inputs_of(
            [*sides, *(step.right for step in self.region.settings)], self.table, self.region.held
        )
        is_fixed = self.is_one_place and not needs  # so that the page's values are all the values
        if not (_has_figures(sides, steps) or (steps and is_fixed and any(map(is_rounded, sides)))):
            return
        missing = sorted(needs - self.context.space.page.keys())
        may_report = self.is_one_place and not self.context.general
        if may_report and missing:
            self.advice = (
                f"; for a worked example, set {', '.join(missing)} in the page's code or a worked mark"
            )
        if is_fixed or (may_report and not missing):
            self.at_page.append(run)
        elif any(is_rounded(side) and not side.holds_symbols for side in sides):
            self.constant.append(run)
        else:
            return
        self.general -= {
            index for index in run[:-1] if is_fixed or not all(self.has_symbols[index : index + 2])
        }

    def _join(self, index: int) -> None:
        """An inequality between a value that has been worked out and a number is about that value."""
        runs = [next((run for run in self.at_page if side in run), None) for side in (index, index + 1)]
        are_numbers = [not has for has in self.has_symbols[index : index + 2]]
        if any(runs) and any(are_numbers) and all(map(any, zip(runs, are_numbers, strict=True))):
            joined = range(runs[0][0] if runs[0] else index, runs[1].stop if runs[1] else index + 2)
            self.at_page = [*(run for run in self.at_page if run not in runs), joined]
            self.general.discard(index)
