"""An equals sign that compares something other than numbers, such as sets or remainders."""

from collections.abc import Callable

from mathlib.authoring.equations.node import Relation, Side
from mathlib.authoring.equations.notation.comparisons import Comparison
from mathlib.authoring.equations.read.parser import RELATERS, Parser
from mathlib.authoring.equations.read.tokens import Token

EQUIVALENT = r"\equiv"  # the sign of such a relation, which keeps it from being worked out in figures
Special = Callable[[Parser, Side, Token, list[Token]], Relation | None]


def relates_first(*signs: str) -> Callable[[Special], Special]:
    """For a special case of a comparison. None leaves it to whichever reader had the sign before."""

    def add(special: Special) -> Special:
        for sign in signs:
            RELATERS[sign] = _before(special, RELATERS.get(sign, Comparison.read))
        return special

    return add


def _before(
    special: Special, usual: Callable[[Parser, Side, Token, list[Token]], Relation]
) -> Callable[[Parser, Side, Token, list[Token]], Relation]:
    return lambda *arguments: special(*arguments) or usual(*arguments)
