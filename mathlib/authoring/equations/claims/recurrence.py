"""Work out a function that is defined by means of itself, without using up Python's stack."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.values.arrays import lift

MAX_STEPS = 2000


class Needed(BaseException):
    """A term asks for one that is not known yet. No handler of errors may stop this."""

    def __init__(self, arguments: Sequence[Any]) -> None:
        self.arguments = arguments


def _key(arguments: Sequence[Any]) -> tuple[Any, ...]:
    values = map(lift, arguments)
    return tuple(np.asarray(v.data).tobytes() if v.exact is None else v.exact for v in values)


@dataclass
class Recurrence:
    rule: Callable[[Sequence[Any]], Any]
    endless: str  # the fault, if it never comes to a first term
    terms: dict[tuple[Any, ...], Any] = field(default_factory=dict)
    is_running: bool = False

    def __call__(self, arguments: Sequence[Any]) -> Any:
        if (key := _key(arguments)) not in self.terms:
            if self.is_running:
                raise Needed(arguments)
            self.is_running = True
            try:
                self._run(arguments)
            finally:
                self.is_running = False
        return self.terms[key]

    def _run(self, arguments: Sequence[Any]) -> None:
        waiting, steps = [arguments], 0
        while waiting:
            try:
                self.terms[_key(waiting[-1])] = self.rule(waiting[-1])
                waiting.pop()
            except Needed as needed:
                waiting.append(needed.arguments)
                if (steps := steps + 1) > MAX_STEPS:
                    raise FormulaError(self.endless) from None
