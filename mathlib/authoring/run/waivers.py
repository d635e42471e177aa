"""Which formulas may go unchecked on a page that does not require them."""

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.names import match_symbol
from mathlib.authoring.equations.read.parser import OPENERS, UndeclaredError
from mathlib.authoring.equations.read.scanning import tokenize
from mathlib.authoring.equations.suggest.mentions import Mention, mentions
from mathlib.authoring.run.items import Item
from mathlib.authoring.source import Page

BUILT_IN = set("deiEPNUOo")  # the letters that can mean something without a declaration


def is_waived(item: Item, page: Page) -> bool:
    """This goes by its marks and symbols alone. Whether it holds, or can be tested, never excuses it."""
    if "formulas" in page.required or item.marks:
        return False
    if "code" not in page.required or isinstance(item.error, UndeclaredError):
        return True
    tex, table = item.formula.tex, item.source.table
    try:
        written = list(mentions(tokenize(tex), tex))
        undeclared = [each for each in written if not match_symbol(each.tokens, each.index, table)]
    except FormulaError:
        return not table.symbols
    if written and len(undeclared) == len(written):  # its e or i need not be the constant
        return True
    # The reading may have stopped before it came to an undeclared symbol.
    return bool(item.error) and any(map(_needs_declaration, undeclared))


def _needs_declaration(mention: Mention) -> bool:
    is_notation = mention.base in BUILT_IN or (len(mention.base) > 1 and mention.base in OPENERS)
    return not is_notation and mention.near(mention.index) != r"\text"
