"""A document in which formulas stand as their macros make them, and which can still find what was written."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from mathlib.authoring.report import Edit, Place
from mathlib.authoring.source.document import Document


@dataclass(frozen=True)
class Rewrite:
    """`text` replaces a range of what was written. Each of its characters came from one of the `origins`."""

    start: int
    end: int
    text: str
    origins: Sequence[int]
    made: Sequence[bool]  # by a macro, so that the file does not hold it there


@dataclass(frozen=True)
class Expanded(Document):
    """`lines` are as they were written. `text`, and every offset, are after the rewrites."""

    rewrites: list[Rewrite] = field(default_factory=list)  # in order

    @cached_property
    def written(self) -> Document:
        return Document(self.path, self.lines, self.meta, self.front, self.removed, self.cells)

    @cached_property
    def text(self) -> str:
        old, parts, position = self.written.text, [], 0
        for rewrite in self.rewrites:
            parts += [old[position : rewrite.start], rewrite.text]
            position = rewrite.end
        return "".join([*parts, old[position:]])

    @cached_property
    def starts(self) -> list[int]:
        return [self.moved(start) for start in self.written.starts]

    @cached_property
    def _shifts(self) -> list[int]:
        """How far the text has moved before each rewrite, and after the last."""
        return [0, *accumulate(len(each.text) - (each.end - each.start) for each in self.rewrites)]

    @cached_property
    def _new_starts(self) -> list[int]:
        return [each.start + shift for each, shift in zip(self.rewrites, self._shifts, strict=False)]

    def moved(self, offset: int) -> int:
        """Where a written offset is now. One inside a rewrite goes to its start."""
        index = bisect_right(self.rewrites, offset, key=attrgetter("end"))
        return min([offset, *(each.start for each in self.rewrites[index : index + 1])]) + self._shifts[index]

    def _within(self, offset: int) -> tuple[Rewrite | None, int]:
        """The rewrite that holds an offset and the position in it, or else the written offset."""
        index = bisect_right(self._new_starts, offset) - 1
        if index >= 0 and (position := offset - self._new_starts[index]) < len(self.rewrites[index].text):
            return self.rewrites[index], position
        return None, offset - self._shifts[index + 1]

    def _origin(self, offset: int) -> int:
        rewrite, position = self._within(offset)
        return rewrite.origins[position] if rewrite else position

    def place(self, offset: int) -> Place:
        return self.written.place(self._origin(offset))

    def is_written(self, start: int, end: int) -> bool:
        first = self._origin(start)
        for offset in range(start, end):
            rewrite, at = self._within(offset)
            if self._origin(offset) != first + offset - start:
                return False
            if rewrite and (rewrite.made[at] or rewrite.origins.count(rewrite.origins[at]) > 1):
                return False
        return self.written.is_written(first, first + end - start)

    def edit(self, start: int, end: int, new: str) -> Edit:
        first = self._origin(start)
        return self.written.edit(first, first + end - start, new)
