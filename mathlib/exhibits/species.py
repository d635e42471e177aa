"""A species' name and its share of something, in the species' own color and shape."""

from collections.abc import Sequence

from mathlib.exhibits.facts import figure
from mathlib.markup import Node, tag
from mathlib.penguins.plain import DISPLAY_NAMES, SPECIES


def species_label(species: str) -> Node:
    """The name, after the mark that the species has on every plot."""
    return tag("span.ml-species", DISPLAY_NAMES[species], data_species=species)


def species_bars(values: Sequence[float], *, full: float = 1, places: int = 4) -> Node:
    """One bar for each species, with its value. A value of `full` fills the bar."""
    rows = (
        tag(
            "div",
            species_label(species),
            tag("span.ml-bar", tag("span", style=f"width:{value / full:.1%}")),
            tag("span", figure(value, places)),
            data_species=species,
        )
        for species, value in zip(SPECIES, values, strict=True)
    )
    return tag("div.ml-bars", *rows)
