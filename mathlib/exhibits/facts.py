"""Numbers, lists of facts and small tables, as the exhibits share them."""

from collections.abc import Iterable, Mapping, Sequence

from mathlib.markup import Node, scrolling_table, tag


def figure(value: float, places: int = 4) -> str:
    """A number with a true minus sign, and never a negative zero.

    >>> figure(-1234.56, 1), figure(-1e-9)
    ('−1,234.6', '0.0000')
    """
    return f"{value:z,.{places}f}".replace("-", "−")


def fact_list(facts: Mapping[str, Node], *, row: bool = False) -> Node:
    """Labels with their values, one under another or in a row."""
    items = (tag("div", tag("dt", label), tag("dd", value)) for label, value in facts.items())
    return tag("dl.ml-facts.ml-facts--row" if row else "dl.ml-facts", *items)


def table(caption: str, head: Sequence[Node], rows: Iterable[Sequence[Node]]) -> Node:
    """A captioned table that scrolls if it must. Each row starts with its own heading."""
    top = (tag("th", cell, scope="col") if cell else tag("td") for cell in head)
    body = (
        tag("tr", tag("th", first, scope="row"), *(tag("td", cell) for cell in rest)) for first, *rest in rows
    )
    return tag("div", tag("p.ml-label", caption), scrolling_table(caption, top, body))
