"""Test all that a formula's statements claim."""

from collections.abc import Sequence

import numpy as np

from mathlib.authoring.equations.claims.classify import Context, classify
from mathlib.authoring.equations.claims.verdict import Verdict
from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.statements import TOO_DEEP, Statement


def check_statements(statements: Sequence[Statement], context: Context) -> Verdict:
    verdict = Verdict()
    try:
        with np.errstate(all="ignore"):
            for statement in statements:
                for claim in classify(statement, context, is_last=statement is statements[-1]):
                    claim.check(context.space, verdict)
    except RecursionError:
        raise FormulaError(TOO_DEEP) from None
    except OverflowError:
        raise FormulaError("a number here is too large for a float") from None
    if context.code:
        verdict.how.append(f"It is compared with {context.code.source}.")
    return verdict
