"""Penguin records as plain arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mathlib.arrays import (
    Indices,
    Matrix,
    Vector,
    class_indices,
    count,
    finite,
    keep,
    matrix,
    one_per_row,
    require,
)

SPECIES = ("Adelie", "Chinstrap", "Gentoo")  # the keys in data; a class index is a position here
DISPLAY_NAMES = {"Adelie": "Adélie", "Chinstrap": "Chinstrap", "Gentoo": "Gentoo"}
FEATURES = ("bill_length_mm", "flipper_length_mm")
MASS = "body_mass_g"


@dataclass(frozen=True, eq=False)
class Records:
    """Complete records, one row each.

    Attributes:
        numbers: Each record's number: its data row in the table, from 1.
        X: Bill and flipper length in millimeters, m × 2.
        y: The species, as an index into `SPECIES`.
        mass: Body mass in grams.
    """

    numbers: Indices
    X: Matrix
    y: Indices
    mass: Vector

    def __post_init__(self) -> None:
        X = matrix("X", self.X, columns=len(FEATURES))
        y, mass = class_indices("y", self.y, len(SPECIES)), finite("mass", self.mass)
        given = finite("numbers", self.numbers)
        whole = (given >= 0) & (given <= np.iinfo(np.intp).max) & (given == np.floor(given))
        require("numbers", given, whole, "whole and not negative")
        for name, values in ("numbers", given), ("y", y), ("mass", mass):
            one_per_row(name, values, X)
        keep(self, numbers=np.asarray(self.numbers, dtype=np.intp), X=X, y=y, mass=mass)
        numbers, times = np.unique(self.numbers, return_counts=True)
        if times.max() > 1:
            raise ValueError(f"Record {numbers[times.argmax()]} is listed more than once.")

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def species(self) -> list[str]:
        """Each record's species, as a key of `SPECIES`."""
        return [SPECIES[k] for k in self.y]

    def select(self, numbers: Iterable[int]) -> "Records":
        """The records with these numbers, in this order."""
        row_of = {number: row for row, number in enumerate(self.numbers.tolist())}
        rows = []
        for number in numbers:
            if count("A record number", number, least=1) not in row_of:
                raise ValueError(f"The table has no complete record {number}.")
            rows.append(row_of[number])
        if not rows:
            raise ValueError("No records are selected. Choose at least one of each species.")
        return Records(self.numbers[rows], self.X[rows], self.y[rows], self.mass[rows])


def to_json(records: Records) -> list[dict[str, Any]]:
    """One JSON-ready dictionary for each record, with the table's column names as keys."""
    columns = records.numbers.tolist(), records.species, records.X.tolist(), records.mass.tolist()
    return [
        {"record": number, "species": species, **dict(zip(FEATURES, x, strict=True)), MASS: mass}
        for number, species, x, mass in zip(*columns, strict=True)
    ]


def from_json(rows: Sequence[Mapping[str, Any]]) -> Records:
    """The reverse of `to_json`. Other keys are ignored, so a run's held-out list works too.

    >>> row = {"record": 58, "species": "Adelie"}
    >>> row |= {"bill_length_mm": 40.6, "flipper_length_mm": 193, "body_mass_g": 3800}
    >>> from_json([row]).X.tolist()
    [[40.6, 193.0]]
    """
    keys = ("record", "species", *FEATURES, MASS)
    for position, row in enumerate(rows):
        if not isinstance(row, Mapping) or any(key not in row for key in keys):
            raise ValueError(f"rows[{position}] must have the keys {', '.join(keys)}")
        if row["species"] not in SPECIES:
            raise ValueError(f"rows[{position}] has the species {row['species']!r}, not one of {SPECIES}")
    return Records(
        numbers=np.array([count("record", row["record"], least=1) for row in rows], dtype=np.intp),
        X=matrix("the lengths", [[row[feature] for feature in FEATURES] for row in rows]),
        y=np.array([SPECIES.index(row["species"]) for row in rows], dtype=np.intp),
        mass=finite(MASS, [row[MASS] for row in rows]),
    )
