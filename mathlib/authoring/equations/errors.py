"""The one way in which a formula fails."""


class FormulaError(Exception):
    """What is wrong with a formula, and the offset in the page where it is, if that is known."""

    def __init__(self, message: str, at: int | None = None) -> None:
        super().__init__(message)
        self.at = at


# What NumPy and Python raise when a value is of the wrong sort, or out of a function's reach.
NO_VALUE = (FormulaError, ValueError, TypeError, ArithmeticError, LookupError)
