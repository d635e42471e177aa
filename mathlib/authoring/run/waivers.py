"""Which formulas may go unchecked on a page that does not require them."""

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.parser import UndeclaredError
from mathlib.authoring.equations.read.scanning import tokenize
from mathlib.authoring.equations.suggest.mentions import mentions
from mathlib.authoring.run.items import Item
from mathlib.authoring.source import Page


def is_waived(item: Item, page: Page) -> bool:
    """This goes by its marks and symbols alone. Whether it holds, or can be tested, never excuses it."""
    if "formulas" in page.required or item.marks:
        return False
    if "code" not in page.required or isinstance(item.error, UndeclaredError):
        return True
    tex, table = item.formula.tex, item.source.table
    try:
        written = list(mentions(tokenize(tex), tex))
        undeclared = [mention for mention in written if mention.is_undeclared(table)]
    except FormulaError:
        return not table.symbols
    if written and len(undeclared) == len(written):  # its e or i need not be the constant
        return True
    # The reading may have stopped before it came to an undeclared symbol.
    return bool(item.error) and any(not mention.is_known for mention in undeclared)
