"""A case claims nothing, but it must be able to happen."""

from collections.abc import Mapping

import numpy as np

from mathlib.authoring.equations.claims.conditions import regions
from mathlib.authoring.equations.claims.figures import numerals, with_values
from mathlib.authoring.equations.claims.identity import Identity, Trial
from mathlib.authoring.equations.claims.operands import approximately
from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Condition
from mathlib.authoring.equations.notation.logic import AllOf
from mathlib.authoring.equations.read.statements import Statement
from mathlib.authoring.equations.values.points import Space


def as_condition(statements: list[Statement], bound: Mapping[int, float]) -> Condition | None:
    """In "at a = 0.5794", a bound number stands for the value that it rounds."""
    if any(s.connectives or s.conditions or not s.chains[0].steps for s in statements):
        return None
    whole = AllOf(tuple(statement.chains[0] for statement in statements))
    rounded = (numeral for numeral in numerals(whole) if numeral.end in bound)
    return with_values(
        whole, {n.end: approximately(bound[n.end], n) for n in rounded if n.value != bound[n.end]}
    )


def can_happen(conditions: tuple[Condition, ...], space: Space) -> bool:
    trial = Trial(Identity((), conditions), space)
    with np.errstate(all="ignore"):
        return any(trial.finds_point(region) for region in regions(conditions, (), space.table))


def check_case(condition: Condition, space: Space) -> None:
    if not can_happen((condition,), space):
        raise FormulaError("no values of the declared symbols meet this case; mend it, or widen the domain")
