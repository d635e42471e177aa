"""Whether a sample is precise enough for a step that rests on it to have been tested."""

import numpy as np

from mathlib.authoring.equations.claims.figures import is_result, is_rounded
from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Chain, Relation
from mathlib.authoring.equations.notation.comparisons import EQUALS, Comparison, Gap
from mathlib.authoring.equations.values.estimate import largest
from mathlib.authoring.equations.values.points import Point

PRECISION = 0.02  # of the sides or, against a plain 0, of what was sampled


def is_sampled(step: Relation) -> bool:
    return any(part.spread() for part in step.parts)


def can_judge(step: Comparison, gap: Gap) -> bool:
    if not step.is_equation and np.all(gap.size > gap.slack):
        return True
    scale = max(largest(gap.left.data), largest(gap.right.data))
    if 0 in (gap.left.exact, gap.right.exact):
        scale = max(part.spread() for part in step.parts)
    allowed = (step.within or 0) * (step.sign == r"\approx")
    return largest(gap.slack) - allowed <= max(PRECISION * scale, allowed)


def too_uncertain(gap: Gap) -> str:
    return (
        f"this is too uncertain to judge: a sample leaves its sides open by {largest(gap.slack):.1e}; "
        "use one or two random numbers, which are integrated, or a likelier event"
    )


def vouch(chain: Chain, at: Point) -> list[str]:
    """For a worked example: what its tip must add. A rounded result is held to its own digits instead."""
    for step in chain.steps:
        has_digits = any(is_result(side.node) and is_rounded(side) for side in (step.left, step.right))
        is_open = is_sampled(step) and not (has_digits and step.sign in EQUALS)
        if is_open and isinstance(step, Comparison) and not can_judge(step, gap := step.gap(at)):
            raise FormulaError(too_uncertain(gap), step.right.at)
    return [part.method() for part in chain.parts if part.spread()]
