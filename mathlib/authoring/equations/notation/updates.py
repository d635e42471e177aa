"""An update, w ← …, says that its right side is what the helper `w_next` computes."""

from dataclasses import dataclass, replace

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Chain, Node, Relation, Side
from mathlib.authoring.equations.notation.comparisons import Comparison
from mathlib.authoring.equations.notation.entries import NamedEntry
from mathlib.authoring.equations.notation.matrices import Entry, Listed, symbol_of
from mathlib.authoring.equations.notation.symbols import Call, Name, held
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import Parser, relates
from mathlib.authoring.equations.read.passes import completes
from mathlib.authoring.equations.read.tokens import Token
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values.estimate import Value
from mathlib.authoring.equations.values.points import Point

ARROW = r"\leftarrow"


class NoNextError(FormulaError):
    def __init__(self, name: str, at: int) -> None:
        cure = f"add its code to a symbols fence, as `{name} = …`"
        if not name.isidentifier():
            cure = "give the symbol's code a name, as in `w = …`, and add a line `w_next = …`"
        super().__init__(f"nothing checks this update; {cure}", at)
        self.name = name


@dataclass(frozen=True)
class Update(Comparison):
    """Its left side is the next value."""

    helpers: tuple[str, ...] = ()

    @staticmethod
    @relates(ARROW)
    def read(p: Parser, left: Side, sign: Token, tokens: list[Token]) -> Relation:
        table, right, whole = p.source.table, p.side(tokens), left.node.bare
        targets = whole.items if isinstance(whole, Listed) else (whole,)
        names = [_updated(target, table, sign) for target in targets]
        helpers = tuple(f"{name}_next" for name in names)
        if missing := [helper for helper in helpers if helper not in table.symbols]:
            # s_t ← s_{t-1} + g gives a value to a symbol of its own, which has code or awaits this formula.
            is_new = whole not in right.parts if isinstance(whole, Call) else names[0] not in right.names
            if not names[1:] and is_new and not table.symbols[names[0]].free:
                return Update(left, "=", right, any_direction=True)
            raise NoNextError(missing[0], sign.start)
        new = tuple(map(_next, targets, helpers))
        node = replace(whole, items=new) if isinstance(whole, Listed) else new[0]
        needed = frozenset[str]().union(*map(table.upstream, helpers)).difference(helpers)
        if earlier := [name for name in _updated_before(p, left) if f"{name}_next" in needed]:
            news = tuple(Name(f"{name}_next") for name in earlier)
            right = replace(right, node=Afterwards(right.node, tuple(earlier), news))
        return Update(Side(node, f"the next {left.tex}", left.at), "=", right, None, True, helpers)

    def method(self) -> str:
        return f"The update is compared with {' and '.join(self.helpers)}." * bool(self.helpers)


def _updated(target: Node, table: Table, sign: Token) -> str:
    symbol = target.function if isinstance(target, Call) else symbol_of(target)
    if not symbol or symbol.name not in table.symbols:
        raise FormulaError(
            "an update needs a declared symbol on its left, or an entry of one, or a list of them", sign.start
        )
    return symbol.name


def _next(target: Node, helper: str) -> Node:
    if isinstance(target, Call):
        return replace(target, function=Name(helper))
    if isinstance(target, NamedEntry):
        return Entry(Name(helper), target.one, target.several)
    return replace(target, target=Name(helper)) if isinstance(target, Entry) else Name(helper)


def _updated_before(p: Parser, left: Side) -> list[str]:
    """The symbols that earlier statements of this formula update."""
    before = [token for token in p.tokens if token.start < left.at]
    found = []
    for index in range(len(before)):
        match = match_symbol(p.tokens, index, p.source.table)
        after = [token.text for token in before[match.end : match.end + 2]] if match else []
        if match and (after[:1] == [ARROW] or after == ["&", ARROW]):
            found.append(match.symbol.name)
    return list(dict.fromkeys(found))


@dataclass(frozen=True)
class Afterwards(Node):
    """Where the code of one update uses the result of an earlier one, so does its formula."""

    inner: Node
    updated: tuple[str, ...]
    news: tuple[Node, ...]

    def value(self, at: Point) -> Value:
        values = (held(node, at) for node in self.news)
        return self.inner.value(at.replace(dict(zip(self.updated, values, strict=True))))

    def method(self) -> str:
        return f"The updates are made in turn, so a later one sees the new {' and '.join(self.updated)}."

    @property
    def operands(self) -> tuple[Node, ...]:
        return (self.inner,)


@completes
def from_the_next_value(chain: Chain) -> Chain:
    """A worked example goes by the sides of a chain, and must not take the old value for the first."""
    if any(isinstance(step, Update) for step in chain.steps[1:]):
        raise FormulaError("an update must open its statement; start a new one", chain.first.at)
    return (
        replace(chain, first=chain.steps[0].left)
        if chain.steps and isinstance(chain.steps[0], Update)
        else chain
    )
