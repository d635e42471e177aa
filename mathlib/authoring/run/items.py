"""A formula that says something, with its marks and what has been read of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from types import ModuleType

from mathlib.authoring.equations.claims.case import as_condition
from mathlib.authoring.equations.claims.classify import Context, restates
from mathlib.authoring.equations.claims.conditions import inputs_of
from mathlib.authoring.equations.claims.sentences import Clause
from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Chain
from mathlib.authoring.equations.notation.comparisons import EQUALS
from mathlib.authoring.equations.notation.matrices import symbol_of
from mathlib.authoring.equations.notation.symbols import Code
from mathlib.authoring.equations.read.declaration import helper
from mathlib.authoring.equations.read.source import Source
from mathlib.authoring.equations.read.statements import Statement
from mathlib.authoring.run.state import FAILED, State
from mathlib.authoring.source import between
from mathlib.authoring.source.inline import COMMENT, Formula
from mathlib.authoring.source.marks import ON_FORMULAS, Mark


@dataclass
class Item:
    formula: Formula
    marks: list[Mark]
    source: Source
    clause: Clause
    previous: Statement | None = None  # the display before, which this one may continue
    statements: list[Statement] = field(default_factory=list)
    definitions: list[Statement] = field(default_factory=list)  # those of them that define a symbol
    error: FormulaError | None = None  # why it cannot be read
    context: Context | None = None  # in which it has passed

    def mark(self, name: str) -> Mark | None:
        return next((mark for mark in self.marks if mark.name == name), None)

    @property
    def chains(self) -> list[Chain]:
        return [chain for statement in self.statements for chain in statement.chains]

    @property
    def is_equation(self) -> bool:
        return any(step.sign in EQUALS for chain in self.chains for step in chain.steps)

    def claimed(self) -> list[Statement]:
        """The statements, without the steps that define."""
        found = []
        for statement in self.statements:
            chain = statement.chains[0]
            if not any(statement is definition for definition in self.definitions):
                found.append(statement)
            elif chain.steps[1:]:
                found.append(replace(statement, chains=(Chain(chain.sides[1], chain.steps[1:]),)))
        return found

    def describe(self, bound: Mapping[int, float]) -> None:
        """Tell its clause what the sorting of sentences goes by."""
        clause, table, chains = self.clause, self.source.table, self.chains
        clause.display = self.formula.display
        clause.is_marked, clause.is_stated = bool(self.mark("case")), bool(self.mark("stated"))
        clause.condition = as_condition(self.statements, bound) if self.statements else None
        conditions = (condition for statement in self.statements for condition in statement.conditions)
        clause.inputs = inputs_of([*chains, *conditions], table)
        clause.must_claim = (
            any(mark.name not in ("case", "equivalent") for mark in self.marks)
            or bool(self.definitions or (self.statements and not clause.condition))
            or any(restates(chain, table) for chain in chains)
        )
        subjects = [[side for side in chain.sides if side.holds_symbols] for chain in chains]
        clause.is_simple = all(
            len(sides) == 1 and sides[0].node.bare.operands[1:] == () for sides in subjects
        )
        clause.is_simple &= all(
            symbol_of(sides[0].node) or sides[0].node.is_symbol for sides in subjects if sides
        )
        targets = [symbol_of(chain.first.node) for chain in chains]
        is_computed = any(target and target.has_code(table) for target in targets)
        clause.sets_value = clause.is_simple and self.is_equation and not is_computed
        clause.computes = is_computed and self.is_equation and not clause.is_simple


def attached_marks(state: State, start: int, end: int) -> dict[int, list[Mark]]:
    """The marks of each formula, by its offset."""
    page = state.page
    attached: dict[int, list[Mark]] = {}
    for mark in between(page.marks, start, end):
        if mark.name not in ON_FORMULAS:
            continue
        last = mark.start - 1
        while last >= start and page.mask[last] in f" \t\n>.,;:)*_{COMMENT}":
            last -= 1
        if not (formula := page.formula_at(last)):
            state.fault(mark.start, f"no formula stands just before this {mark.name} mark; move it there")
            continue
        own = attached.setdefault(formula.start, [])
        names = {other.name for other in own} - {"equivalent"}
        if (
            mark.name != "equivalent"
            and names
            and (mark.name in names or {"case", "stated"} & {mark.name, *names})
        ):
            state.fault(
                mark.start, f"this {mark.name} mark cannot stand beside the formula's other mark; keep one"
            )
        own.append(mark)
    return attached


def marked_context(item: Item, context: Context, state: State) -> Context | None:
    """The context with what the formula's marks give, or None if one of them has a fault."""
    given = {
        name: state.evaluate(mark, template, needs_variable=False)
        for name, template in (("worked", "dict({}\n)"), ("within", "float({}\n)"))
        if (mark := item.mark(name))
    }
    if any(value is FAILED for value in given.values()):
        return None
    if not 0 <= given.get("within", 0) < float("inf"):
        raise FormulaError("`within` needs a finite number that is not negative")
    code = _code(mark, item, state) if (mark := item.mark("is")) else None
    return replace(context, worked=given.get("worked"), within=given.get("within"), code=code)


def _code(mark: Mark, item: Item, state: State) -> Code:
    table = item.source.table
    symbol = helper(f"$is{mark.start}", mark.argument, table.imports)
    scope = {**state.namespace, **table.imports}

    def is_own(name: str) -> bool:
        value = scope.get(name)
        is_library = isinstance(value, ModuleType) and value.__name__ in ("numpy", "math")
        return name in table.symbols or (name in scope and not is_library)

    if not any(map(is_own, symbol.uses)):
        raise FormulaError(
            f"`{mark.argument}` names no symbol or variable, so it checks nothing; use the page's code"
        )
    return Code(mark.argument, symbol)
