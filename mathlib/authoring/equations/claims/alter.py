"""Every slip that one stroke of the pen could make in a formula."""

from collections import Counter
from collections.abc import Iterator

from mathlib.authoring.equations.read.scanning import tokenize
from mathlib.authoring.equations.read.source import Slip, Source
from mathlib.authoring.equations.read.tokens import outermost
from mathlib.authoring.equations.symbols import Symbol


def alterations(source: Source) -> Iterator[tuple[str, int, str]]:
    """For a formula that has been read: each alteration's name, its offset, and the altered LaTeX."""
    slips = sorted(source.slips.values(), key=lambda slip: (slip.start, slip.end, slip.label))
    present = list(dict.fromkeys(slip.name for slip in slips if slip.name))
    seen: Counter[str] = Counter()
    for slip in slips:
        label, new = slip.label, slip.replacement
        if new is None:
            label, new = _other_symbol(slip, present, source)
        label = "".join(label.split())
        seen[label] += 1
        tex = source.tex[: slip.start - source.at] + new + source.tex[slip.end - source.at :]
        if _unclosed(tex) != _unclosed(source.tex):  # the slip would only break the LaTeX
            continue
        yield f"{label}#{seen[label]}", slip.start, tex


def _unclosed(tex: str) -> int:
    return tex.count("{") - tex.count("}")


def _other_symbol(slip: Slip, present: list[str], source: Source) -> tuple[str, str]:
    """The likeliest mix-up: the formula's next symbol of the same sort, or else another declared one."""
    symbols = source.table.symbols

    def sort(name: str) -> tuple[int, bool]:
        symbol = symbols.get(name)
        arity = symbol.pattern.arity if symbol and symbol.pattern else 0
        return arity, not symbol or symbol.domain == "indices"

    position = present.index(slip.name)
    declared = [name for name, s in symbols.items() if s.pattern and not s.pattern.slots]
    own = _head(symbols[slip.name]) if slip.name in symbols else slip.name[1:]
    others = (
        name
        for name in (*present[position + 1 :], *present[:position], *declared)
        if name != slip.name and not (name in symbols and _head(symbols[name]) == own)  # p(x) beside p(y)
    )
    other = next((name for name in others if sort(name) == sort(slip.name)), None)
    fallback = r"\exp" if sort(slip.name)[0] else "1"
    tex = fallback if other is None else _head(symbols[other]) if other in symbols else other[1:]
    below, above = slip.scripts
    new = f"({tex})" if ("_" in below and "_" in tex) or (above and "^" in tex) else tex
    return f"{own}→{tex}", f" {new}{below}" + (f"^{{{above}}}" if above else " ")


def _head(symbol: Symbol) -> str:
    """A symbol's LaTeX without a function's arguments."""
    if not symbol.function:
        return symbol.tex
    tokens = tokenize(symbol.tex)
    return symbol.tex[: tokens[outermost(tokens, ("(", "["))[-1]].start]
