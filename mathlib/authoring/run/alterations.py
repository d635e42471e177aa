"""Every slip in a formula must fail, unless a mark records why it changes nothing."""

import re
from dataclasses import replace

from mathlib.authoring.equations.claims.alter import alterations
from mathlib.authoring.equations.claims.check import check_statements
from mathlib.authoring.equations.claims.classify import Context
from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.source import Source
from mathlib.authoring.equations.read.statements import read_statements
from mathlib.authoring.run.items import Item
from mathlib.authoring.run.state import State
from mathlib.authoring.source import between


def alter_formula(state: State, item: Item, context: Context) -> None:
    formula, source = item.formula, item.source
    marks = (mark for mark in item.marks if mark.name == "equivalent")
    recorded = {label: mark for mark in marks for label in re.split(r":\s", mark.argument)[0].split()}
    bound_here = [
        n for n in between(state.page.numerals, formula.start, formula.end) if n.end in context.bound
    ]
    for label, offset, tex in alterations(source):
        state.report.alterations += 1
        shift = len(tex) - len(source.tex)
        bound = {end + shift * (formula.end >= end > offset): value for end, value in context.bound.items()}
        try:
            statements = read_statements(Source(tex, source.at, source.table), item.previous)
            check_statements(statements, replace(context, bound=bound))
        except FormulaError:
            continue
        is_bound = label[0].isdigit() and any(n.start <= offset < n.end for n in bound_here)
        if not recorded.pop(label, None) and not is_bound:  # a bound number is altered with its binding
            state.fault(
                offset,
                f"the formula still passes as `{' '.join(tex.split())}`; make the check sharper or, "
                f"if that is true as well, add <!--equivalent {label}: reason -->",
            )
    for label, mark in recorded.items():
        state.fault(mark.start, f"{label} is not an alteration that passes; remove it from this mark")
