"""An update, w ← …, says that its right side is what the helper `w_next` computes."""

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Relation, Side
from mathlib.authoring.equations.notation.comparisons import Comparison
from mathlib.authoring.equations.notation.matrices import symbol_of
from mathlib.authoring.equations.notation.symbols import Name
from mathlib.authoring.equations.read.parser import Parser, relates
from mathlib.authoring.equations.read.tokens import Token


@relates(r"\leftarrow")
def read(p: Parser, left: Side, sign: Token, tokens: list[Token]) -> Relation:
    if not (old := symbol_of(left.node)):
        raise FormulaError("an update needs one declared symbol, or an entry of one, on its left", sign.start)
    name = f"{old.name}_next"
    if name not in p.source.table.symbols:
        raise FormulaError(
            f"nothing checks this update; add its code to a symbols fence, as `{name} = …`",
            sign.start,
        )
    new = left.rewritten(lambda node: Name(name) if node == old else node)
    return Comparison(
        Side(new.node, f"the next {left.tex}", left.at), "=", p.side(tokens), any_direction=True
    )
