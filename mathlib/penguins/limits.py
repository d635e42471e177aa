"""A limit on a number. The lab's page gets the models' own limits, so a slip is refused with no download."""

from dataclasses import dataclass

from mathlib.arrays import real


@dataclass(frozen=True)
class Limit:
    """A range, both ends included, and the start of a sentence that states it."""

    rule: str
    least: float
    most: float

    def check(self, value: float, reason: str = "") -> None:
        """Raise a `ValueError` that states the rule, if the value breaks it."""
        if not self.least <= real(value) <= self.most:
            raise ValueError(f"{self.rule}, not {value!r}. {reason}".rstrip())
