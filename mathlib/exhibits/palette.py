"""The colors by name, for this site's charts. A species has one color and one shape everywhere."""

from typing import Any

from mathlib.palette import COLORS
from mathlib.penguins.plain import DISPLAY_NAMES, SPECIES

BLUE, ORANGE, TEAL, PURPLE, RED, GRAY = COLORS.values()

NAMES = [DISPLAY_NAMES[species] for species in SPECIES]
# Scales for Altair, as in alt.Color("species", scale=SPECIES_COLORS).
SPECIES_COLORS: dict[str, Any] = {"domain": NAMES, "range": [ORANGE, PURPLE, TEAL]}
SPECIES_SHAPES: dict[str, Any] = {"domain": NAMES, "range": ["circle", "square", "triangle-up"]}
