from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.notation.logic import Not
from mathlib.authoring.equations.read.parser import CONDITION, Parser, opens


@opens(CONDITION, first=True)
def read(p: Parser, _: str) -> Node | None:
    return Not(p.condition(p.tokens[1:])) if p.peek() == r"\lnot" else None
