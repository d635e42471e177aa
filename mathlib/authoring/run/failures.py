"""Where a block went wrong, and what to tell its author."""

import re

from mathlib.authoring.run.outputs import Unshowable
from mathlib.authoring.run.state import State, describe
from mathlib.authoring.source.fences import Fence


def line_offset(state: State, fence: Fence, line: int) -> int:
    """Where a line of the fence's code starts, counting from 0."""
    return state.page.document.starts[fence.first_line + min(line, max(fence.code.count("\n") - 1, 0))]


def report_error(state: State, error: BaseException, offset: int, code: str) -> None:
    state.all_ran = False
    if isinstance(error, Unshowable):
        state.fault(offset, str(error))
    elif isinstance(error, SystemExit):
        state.fault(offset, "this line exits, which would leave the rest of the page unchecked; remove it")
    elif isinstance(error, SyntaxError) and (error.text or "").lstrip().startswith(("%", "!")):
        state.fault(offset, "this is Jupyter's own syntax, which does not run here; write plain Python")
    elif not state.is_echo(error):
        tag = ", or tag the cell raises-exception" * state.screen.is_notebook
        state.fault(offset, f"this raised {describe(error)}; mend the code{tag}")
    state.lost |= set(re.findall(r"\w+", code)) - state.namespace.keys()
