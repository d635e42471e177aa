"""What every part of a page's run shares: the namespace, the report, and the journal."""

import ast
import builtins
import pickle
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from mathlib.authoring.report import Fault, Report
from mathlib.authoring.run.job import Entry
from mathlib.authoring.run.screen import Screen
from mathlib.authoring.source import Page
from mathlib.authoring.source.marks import Mark

FAILED = object()


@dataclass
class State:
    page: Page
    report: Report
    journal: BinaryIO
    alter: bool
    screen: Screen
    lost: set[str] = field(default_factory=set)  # names that a failed block would have set
    all_ran: bool = True  # if not, a variable may be stale, and no edit can be trusted
    offset: int = 0  # how far the run has got

    @property
    def namespace(self) -> dict[str, Any]:
        return vars(self.screen.main)

    def write(self, entry: Entry) -> None:
        self.journal.write(pickle.dumps(entry))

    def reach(self, offset: int) -> None:
        self.offset = offset
        self.write(self.page.document.place(offset))

    def add(self, fault: Fault) -> None:
        self.report.faults.append(fault)
        self.write(fault)

    def fault(self, offset: int, message: str) -> None:
        self.add(self.page.document.fault(offset, message))

    def is_echo(self, error: BaseException) -> bool:
        """Whether this error only repeats an earlier block's failure."""
        return isinstance(error, NameError) and error.name in self.lost

    def names_variable(self, tree: ast.AST) -> bool:
        names = (node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
        return any(name in self.namespace or not hasattr(builtins, name) for name in names)

    def evaluate(self, mark: Mark, template: str = "({}\n)", *, needs_variable: bool = True) -> Any:
        """The value of a mark's Python at this place on the page, or FAILED after a fault."""
        self.reach(mark.start)
        try:
            tree = ast.parse(template.format(mark.argument), mode="eval")
            if needs_variable and not self.names_variable(tree):
                self.fault(
                    mark.start,
                    f"`{mark.argument}` names no variable, so it checks nothing; use the page's code",
                )
                return FAILED
            # In a copy, so that a hidden comment sets no variable for the code on show.
            return eval(compile(tree, "<mark>", "eval"), dict(self.namespace))
        except BaseException as error:
            if not self.is_echo(error):
                self.fault(
                    mark.start, f"`{mark.argument}` raised {describe(error)}; mend it, or the code above it"
                )
            return FAILED


def describe(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    text = " ".join(text.split())
    return type(error).__name__ + (f": {text[:400]}" if text else "")
