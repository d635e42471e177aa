"""A function applied to an argument, and its derivatives by that argument: f′(z) and ∇f(w)."""

from dataclasses import dataclass

import numpy as np

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.node import Node
from mathlib.authoring.equations.values.estimate import Value
from mathlib.authoring.equations.values.points import Point
from mathlib.authoring.equations.values.slopes import METHOD, partials


@dataclass(frozen=True)
class Applied(Node):
    @property
    def argument(self) -> Node:
        """The last one, by which a prime differentiates."""
        raise NotImplementedError

    def apply(self, at: Point, argument: Value) -> Value:
        """The value at another argument."""
        raise NotImplementedError

    def value(self, at: Point) -> Value:
        return self.apply(at, self.argument.value(at))


@dataclass(frozen=True)
class Gradient(Applied):
    function: Applied
    approximate = True

    @property
    def argument(self) -> Node:
        return self.function.argument

    def apply(self, at: Point, argument: Value) -> Value:
        at.space.work += 4 * np.size(argument.data)
        return partials(lambda moved: self.function.apply(at, moved), argument)

    def method(self) -> str:
        return METHOD


@dataclass(frozen=True)
class Prime(Gradient):
    """Entry by entry."""

    def apply(self, at: Point, argument: Value) -> Value:
        if argument.single:
            return super().apply(at, argument)
        at.space.work += 4 * argument.data.size
        if self.function.apply(at, argument).shape != argument.shape:
            raise FormulaError(r"a prime needs a function that works entry by entry; write \nabla")
        return partials(lambda moved: self.function.apply(at, moved), argument, diagonal=True)


def primed(function: Applied, primes: int) -> Applied:
    for _ in range(primes):
        function = Prime(function)
    return function
