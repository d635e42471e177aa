"""A symbol declared without code takes its value from the first formula that has it alone on the left."""

from dataclasses import dataclass, replace
from typing import Any

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Side
from mathlib.authoring.equations.notation.symbols import Call, Name
from mathlib.authoring.equations.read.statements import Statement
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values.arrays import lower
from mathlib.authoring.equations.values.points import Point, Space


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[str, ...]  # of a function
    body: Side

    @staticmethod
    def of(statement: Statement, table: Table) -> "Definition | None":
        chain = statement.chains[0]
        if statement.connectives or not chain.steps or chain.steps[0].sign != "=":
            return None
        left = chain.first.node
        head, arguments = (left.function, left.arguments) if isinstance(left, Call) else (left, ())
        if not isinstance(head, Name) or head.name not in table.symbols:
            return None
        if not table.symbols[head.name].awaits_definition:
            return None
        parameters = tuple(argument.name for argument in arguments if isinstance(argument, Name))
        if len(set(parameters)) < len(arguments):
            raise FormulaError(
                "define a function at arguments that are different declared symbols", chain.first.at
            )
        return Definition(head.name, parameters, chain.steps[0].right)

    def enter(self, space: Space) -> None:
        table, waiting = space.table, space.table.symbols[self.name]
        uses = frozenset(self.body.names | self.body.inputs(table, frozenset(self.parameters))) - {
            *self.parameters
        }
        if any(self.name in table.upstream(name) for name in uses):
            raise FormulaError(
                f"{waiting.tex} is defined by means of itself; give it code instead", self.body.at
            )
        table.add(replace(waiting, uses=uses, definition=self._value))
        space.points.clear()
        if not any(table.symbols[name].awaits_definition for name in uses if name in table.symbols):
            self.body.value(space.point(0))  # it claims nothing, but it must make sense

    def _value(self, at: Point) -> Any:
        def function(*arguments: Any) -> Any:
            return lower(self.body.node.value(at.replace(dict(zip(self.parameters, arguments, strict=True)))))

        return function if self.parameters else self.body.node.value(at)
