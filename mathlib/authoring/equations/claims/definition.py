"""A symbol declared with no code takes its value from the first formula that has it alone on the left."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from mathlib.authoring.equations.claims.recurrence import MAX_STEPS, Recurrence
from mathlib.authoring.equations.errors import NO_VALUE, FormulaError
from mathlib.authoring.equations.node import Node, Side
from mathlib.authoring.equations.notation.arithmetic import Sum
from mathlib.authoring.equations.notation.inclusion import Inclusion
from mathlib.authoring.equations.notation.logic import Cases
from mathlib.authoring.equations.notation.numbers import Number
from mathlib.authoring.equations.notation.sets import Set
from mathlib.authoring.equations.notation.symbols import LOCAL, Call, Defined, Name, UnboundError, held
from mathlib.authoring.equations.read.atoms import read_base
from mathlib.authoring.equations.read.layout import Draft
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import Parser
from mathlib.authoring.equations.read.passes import scopes
from mathlib.authoring.equations.read.statements import Statement
from mathlib.authoring.equations.read.tokens import closing
from mathlib.authoring.equations.symbols import Symbol, Table
from mathlib.authoring.equations.values.arrays import lift, show, whole
from mathlib.authoring.equations.values.estimate import add, are_equal, exactly
from mathlib.authoring.equations.values.points import Point, Space

CONSTANTS = ("e", r"\pi")


@scopes
def with_own_letters(p: Parser, draft: Draft) -> tuple[Parser, Draft]:
    """The arguments and indices on the left of a definition need no declaration."""
    tokens, table = draft.tokens, p.source.table
    match = match_symbol(tokens, 0, table)
    if not match or not match.symbol.awaits_definition:
        return p, draft
    end = closing(tokens, match.end) + 1 if match.arguments else match.end
    if end >= len(tokens) or tokens[end].text not in ("=", r"\leftarrow"):
        return p, draft
    own = set()
    for part in (*match.parameters, *match.arguments):
        base = read_base(part, 0)
        is_letter = base and all(token.text in "+-0123456789" for token in part[base[1] :])
        if base and is_letter and not match_symbol(part, 0, table):
            own.add(base[0])
    return replace(p, bound=p.bound | own.difference(CONSTANTS)), draft


def _whole_number(node: Node) -> int | None:
    return int(node.numeral.value) if isinstance(node, Number) and node.numeral.value % 1 == 0 else None


def _parameter(node: Node) -> tuple[str, int] | None:
    """The letter that is written, and what is added to it, as in x_{t+1}."""
    if isinstance(node, Name):
        return node.name, 0
    if isinstance(node, Sum) and len(node.terms) == 2 and isinstance(node.terms[0], Name):
        shift = _whole_number(node.terms[1])
        return None if shift is None else (node.terms[0].name, shift if node.signs[1] == "+" else -shift)
    return None


@dataclass(frozen=True)
class Definition:
    name: str
    left: Side
    body: Side
    scripts: tuple[Node, ...] = ()  # what the left side gives a family
    arguments: tuple[Node, ...] = ()  # and a function
    own_scripts: bool = True

    @staticmethod
    def of(statement: Statement, table: Table) -> "Definition | None":
        chain = statement.chains[0]
        if statement.connectives or not chain.steps:
            return None
        step, left = chain.steps[0], chain.first.node
        head = left.function if isinstance(left, Call) else left
        if (step.kind if isinstance(step, Inclusion) else step.sign) != "=" or not isinstance(head, Name):
            return None
        symbol = table.symbols.get(head.name)
        if not (symbol and symbol.pattern and symbol.awaits_definition):  # no formula defines a helper
            return None
        if not isinstance(left, Call):
            return Definition(head.name, chain.first, step.right)
        return Definition(
            head.name, chain.first, step.right, left.parameters, left.arguments, left.own_scripts
        )

    @property
    def parameters(self) -> list[tuple[str, int]]:
        found = [_parameter(node) for node in (*self.scripts, *self.arguments)]
        names = [parameter for parameter in found if parameter]
        if len(dict(names)) < len(found):
            raise FormulaError("define a function at arguments that are different letters", self.left.at)
        return names

    @property
    def is_recursive(self) -> bool:
        return self.name in self.body.names

    def enter(self, space: Space) -> None:
        table, waiting = space.table, space.table.symbols[self.name]
        given = (*self.scripts, *self.arguments)
        if len(given) == 1 and (index := _whole_number(given[0])) is not None:
            if index in dict(waiting.starts):
                raise FormulaError(f"{self.left.tex} is defined already; give the rule first", self.left.at)
            table.add(replace(waiting, starts=(*waiting.starts, (index, self.body))))
            return
        self._without_idle_parts(space)._enter(space, waiting)

    def _without_idle_parts(self, space: Space) -> "Definition":
        """The q of W_q, and the A of P(A), are part of a name unless the right side varies with them."""
        if self.is_recursive:
            return self
        used = frozenset[str]().union(*map(space.table.upstream, self.body.names))
        names = [node.name if isinstance(node, Name) else "" for node in self.scripts]
        is_family = all(name in used for name in names) or any(n[:1] == LOCAL and n in used for n in names)
        own = self if is_family or not self.own_scripts else replace(self, scripts=())
        if own.arguments and all(isinstance(n, Name) and n.name[0] == LOCAL for n in own.arguments):
            with suppress(*NO_VALUE):
                held(self.body.node, space.point(0))
                return replace(own, arguments=())
        return own

    def _enter(self, space: Space, waiting: Symbol) -> None:
        table, parameters = space.table, frozenset(dict(self.parameters))
        starts = self._starts(table, waiting)
        uses = frozenset[str]().union(
            self.body.names - parameters,
            self.body.inputs(table, parameters),
            *(n.names for n in starts.values()),
        )
        if any(self.name in table.upstream(name) for name in uses - ({self.name} if parameters else set())):
            raise FormulaError(
                f"{waiting.tex} is defined by means of itself; give it code instead", self.body.at
            )
        if self.is_recursive and not starts and not any(isinstance(part, Cases) for part in self.body.parts):
            raise FormulaError(self._lacks_start(waiting), self.body.at)
        assert waiting.pattern
        defined = replace(
            waiting,
            uses=uses,
            pattern=waiting.pattern if self.scripts else replace(waiting.pattern, slots=(), sub_parts=0),
            definition=lambda at: self._function(at, starts) if parameters else held(self.body.node, at),
            takes_arguments=bool(self.arguments),
            is_set=isinstance(self.body.node, Set),
        )
        table.add(defined)
        space.points.clear()
        if not any(table.symbols[name].awaits_definition for name in table.upstream(self.name)):
            self._try(space.point(0), starts)

    def _starts(self, table: Table, waiting: Symbol) -> dict[int, Node]:
        """The first terms: those of earlier formulas, and symbols such as x_0 that a fence declares."""
        assert waiting.pattern
        starts: dict[int, Node] = dict(waiting.starts)
        if starts and len(self.parameters) != 1:
            raise FormulaError(f"{waiting.tex} has terms defined before it, but is no sequence", self.left.at)
        if self.is_recursive and len(self.scripts) == len(self.parameters) == 1:
            for pattern, symbol in table.by_bases[waiting.pattern.bases].items():
                script, other = ("sub", "sup") if waiting.pattern.slots == ("sub",) else ("sup", "sub")
                digits = getattr(pattern, script).replace(" ", "").strip("()[]")
                is_alike = getattr(pattern, other) == getattr(waiting.pattern, other) and not pattern.primes
                if digits.removeprefix("-").isdigit() and is_alike and not (pattern.slots or pattern.places):
                    starts[int(digits)] = Name(symbol.name)
        return starts

    def _lacks_start(self, symbol: Symbol) -> str:
        return (
            f"{symbol.tex} is defined by means of itself, and comes to no first term; declare each, as in "
            rf"`x_0 | the start | x0 in reals()`, or give it in an earlier formula or in \begin{{cases}}"
        )

    def _try(self, at: Point, starts: dict[int, Node]) -> None:
        """It claims nothing, but it must make sense, and must not contradict its first terms."""
        if not starts:
            try:
                if not self.is_recursive:
                    held(self.body.node, at)
            except UnboundError:  # an argument that no fence declares has no value to try
                pass
            except NO_VALUE as error:
                raise self.body.explained(error, at) from error
            return
        function = self._function(at, starts)
        try:
            function.work_out([max(starts) + 1])
        except NO_VALUE as error:
            raise self.body.explained(error, at) from error
        for index, node in starts.items():
            try:
                own, ruled = node.value(at), lift(self._rule(at, [index], function))
            except NO_VALUE:  # the rule does not reach back so far
                continue
            if not are_equal(own, ruled):
                raise FormulaError(
                    f"term {index} was given as {show(own)}, but this rule makes it {show(ruled)}",
                    self.body.at,
                )

    def _rule(self, at: Point, arguments: Sequence[Any], function: Defined) -> Any:
        if len(arguments) != len(parameters := self.parameters):
            raise FormulaError(f"{self.left.tex} takes {len(parameters)} arguments, not {len(arguments)}")
        values = {
            name: add(lift(argument), exactly(-shift)) if shift else argument
            for (name, shift), argument in zip(parameters, arguments, strict=True)
        }
        return held(self.body.node, at.replace(values | ({self.name: function} if self.is_recursive else {})))

    def _function(self, at: Point, starts: dict[int, Node]) -> Defined:
        def rule(arguments: Sequence[Any]) -> Any:
            if starts and self.is_recursive:
                index = whole(lift(arguments[0]), "the index of a recurrence")
                if index in starts:
                    return held(starts[index], at)
                if index < min(starts):
                    raise FormulaError(self._lacks_start(at.table.symbols[self.name]))
                if index - max(starts) > MAX_STEPS:
                    raise FormulaError(endless)
            return self._rule(at, arguments, function)

        endless = (
            f"{self.left.tex} comes to no first term within {MAX_STEPS:,} steps; "
            "give it one, or test it at smaller indices"
        )
        function = Defined(Recurrence(rule, endless) if self.is_recursive else rule, bool(self.scripts))
        return function
