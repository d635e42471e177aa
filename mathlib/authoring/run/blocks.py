"""Run a page's `python` and `pycon` fences."""

import ast
import doctest
import inspect
import linecache
import pkgutil
import re
import sys
import traceback
from contextlib import redirect_stdout
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from mathlib.authoring.example import describe as describe_example
from mathlib.authoring.numerals import altered
from mathlib.authoring.report import Output
from mathlib.authoring.run.edits import differs_only_in_digits
from mathlib.authoring.run.figures import figure_output, is_drawn, open_figures
from mathlib.authoring.run.modules import recording_modules
from mathlib.authoring.run.outputs import Screen, TooMuchOutput
from mathlib.authoring.run.state import State, describe
from mathlib.authoring.source.fences import Fence

# Notebook lines that set up Jupyter and compute nothing.
HARMLESS_MAGIC = re.compile(r"(?m)^%(?:matplotlib|config|load_ext autoreload|autoreload)\b.*")
DOCTEST_OPTIONS = {doctest.NORMALIZE_WHITESPACE, doctest.ELLIPSIS}


def run_fence(state: State, fence: Fence) -> None:
    state.reach(fence.start)
    if "norun" in fence.options:
        state.all_ran = False
        return
    if "source" in fence.options:
        _show_source(state, fence)
        return
    state.report.blocks_run += 1
    if fence.kind == "pycon":
        _run_session(state, fence)
        state.report.outputs.setdefault(fence.start, []).extend(map(figure_output, open_figures()))
    elif "editable" in fence.options:
        _run_editable(state, fence)
    else:
        screen = Screen()
        state.namespace.setdefault("display", lambda *values: sys.stdout.display(*values))  # type: ignore[union-attr]
        _run_block(state, fence, state.namespace, screen)
        state.report.outputs[fence.start] = screen.outputs


def _offset(state: State, fence: Fence, line: int) -> int:
    """Where a line of the fence's code starts, counting from 0."""
    return state.page.document.starts[fence.first_line + min(line, max(fence.code.count("\n") - 1, 0))]


def _run_block(
    state: State, fence: Fence, namespace: dict[str, Any], screen: Screen, *, show: bool = True
) -> tuple[Any] | None:
    """The value of the last expression, or None after a fault."""
    name = f"<block at {state.page.document.place(fence.start)}>"
    code = HARMLESS_MAGIC.sub("", fence.code)
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    try:
        with redirect_stdout(screen):
            tree = ast.parse(code, name)
            last = tree.body[-1] if tree.body and not code.rstrip().endswith(";") else None
            if isinstance(last, ast.Expr):
                tree.body.pop()
            exec(compile(tree, name, "exec"), namespace)
            value = (
                eval(compile(ast.Expression(last.value), name, "eval"), namespace)
                if isinstance(last, ast.Expr)
                else None
            )
            if show and value is not None and not is_drawn(value):
                screen.display(value)
            screen.display(*open_figures())
        return (value,)
    except BaseException as error:
        if "raises" in fence.options and isinstance(error, Exception):
            return None
        lines = [
            line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == name
        ]
        if isinstance(error, SyntaxError) and error.filename == name:
            lines = [error.lineno or 1]
        _report_error(
            state, error, _offset(state, fence, (lines[-1] if lines else code.count("\n")) - 1), code
        )
        return None


def _report_error(state: State, error: BaseException, offset: int, code: str) -> None:
    state.all_ran = False
    if isinstance(error, TooMuchOutput):
        state.fault(offset, str(error))
    elif isinstance(error, SystemExit):
        state.fault(offset, "this line exits, which would leave the rest of the page unchecked; remove it")
    elif isinstance(error, SyntaxError) and (error.text or "").lstrip().startswith(("%", "!")):
        state.fault(
            offset, "this is Jupyter's own syntax, which the checker does not run; write plain Python"
        )
    elif not state.is_echo(error):
        state.fault(offset, f"this raised {describe(error)}; mend the code")
    state.lost |= set(re.findall(r"\w+", code)) - state.namespace.keys()


def _run_editable(state: State, fence: Fence) -> None:
    """Readers run it alone, so it starts from nothing. The page finds its variables under `example`."""
    namespace, screen = {"__name__": "__main__"}, Screen()
    state.namespace.pop("example", None)
    with recording_modules(state, fence):
        result = _run_block(state, fence, namespace, screen, show=False)
    if result:
        account = describe_example(fence.code, dict(namespace), screen.printed, result[0])
        state.report.outputs[fence.start] = [Output("example", account)]
        state.namespace["example"] = SimpleNamespace(**{k: v for k, v in namespace.items() if k[:2] != "__"})
    else:
        state.lost.add("example")


def _show_source(state: State, fence: Fence) -> None:
    try:
        source = inspect.getsource(pkgutil.resolve_name(fence.options["source"]))
        state.report.outputs[fence.start] = [Output("source", source)]
    except Exception as error:
        state.fault(
            fence.start, f"no source for {fence.options['source']} ({describe(error)}); check the name"
        )


def _run_session(state: State, fence: Fence) -> None:
    """A doctest, run example by example so that each has its own line, limit and fix."""
    try:
        parts = doctest.DocTestParser().parse(fence.code)
    except ValueError as error:
        state.all_ran = False
        where = re.match(r"line (\d+) of the doc\w+ for <string> ", str(error))
        problem = str(error)[where.end() :] if where else str(error)
        state.fault(
            _offset(state, fence, int(where[1]) - 1 if where else 0), f"this line {problem}; mend the session"
        )
        return
    for part in parts:
        if isinstance(part, doctest.Example):
            _run_example(state, fence, part)
        elif stray := next((row for row in part.splitlines() if row.strip() and row.strip()[0] != "#"), None):
            state.all_ran = False
            line = next(
                (i for i, row in enumerate(fence.code.splitlines()) if row.strip() == stray.strip()), 0
            )
            state.fault(
                _offset(state, fence, line),
                "this line follows no >>>, so it goes unchecked; write a blank output line as <BLANKLINE>",
            )


def _run_example(state: State, fence: Fence, example: doctest.Example) -> None:
    offset, screen = _offset(state, fence, example.lineno), Screen()
    state.reach(offset)
    if not example.options.keys() <= DOCTEST_OPTIONS:
        state.fault(offset, "the only doctest directives allowed are +ELLIPSIS and +NORMALIZE_WHITESPACE")
    flags = sum(
        (flag for flag in DOCTEST_OPTIONS if example.options.get(flag)), doctest.DONT_ACCEPT_TRUE_FOR_1
    )
    want, checker = example.want, doctest.OutputChecker()
    try:
        with redirect_stdout(screen):
            exec(compile(example.source, "<session>", "single"), state.namespace)
        figures = (output for output in screen.outputs if output.kind != "text")
        state.report.outputs.setdefault(fence.start, []).extend(figures)
        got = screen.printed.removesuffix("\n") + "\n" if screen.printed else ""
    except BaseException as error:
        if example.exc_msg is None or not isinstance(error, Exception):
            _report_error(state, error, offset, example.source)
            return
        want, got = example.exc_msg, traceback.format_exception_only(error)[-1]
    first = example.lineno + example.source.count("\n") + example.want.count("\n") - want.count("\n")
    if not checker.check_output(want, got, flags):
        at = _offset(state, fence, first) if want else offset
        state.fault(
            at, f"written {_quoted(want)}, but the code prints {_quoted(got)}; write that, or mend the code"
        )
        # Output where the code prints nothing may be a line of code that has lost its prompt.
        if example.exc_msg is not None or not got:
            state.all_ran = False
        elif not re.search("```|~~~|\t", got) and (
            not want or differs_only_in_digits(want.replace("<BLANKLINE>", ""), got)
        ):
            _propose(state, fence, first, example, got)
    elif state.alter:
        for number in re.finditer(r"\d+(?:\.\d+)?", want):
            state.report.alterations += 1
            if checker.check_output(
                want[: number.start()] + altered(number[0]) + want[number.end() :], got, flags
            ):
                state.fault(offset, f"this output still passes with {number[0]} altered")


def _quoted(text: str) -> str:
    return repr(text.rstrip("\n")[:300]) if text else "nothing"


def _propose(state: State, fence: Fence, first: int, example: doctest.Example, got: str) -> None:
    """Edits that turn the expected output into the real one, line by line."""
    document, index = state.page.document, fence.first_line + first
    prompt = document.lines[fence.first_line + example.lineno]
    margin = prompt.text[prompt.indent : prompt.text.index(">>> ")]
    old = example.want.splitlines()
    new = [row or "<BLANKLINE>" for row in got.splitlines()]
    kept = min(len(old), len(new))
    for row in range(kept):
        end = document.starts[index + row + 1] - 1
        if old[row] != new[row] and document.text.endswith(old[row], 0, end):
            state.report.edits.append(document.edit(end - len(old[row]), end, new[row]))
    end = document.starts[index + kept] - 1
    if new[kept:]:
        state.report.edits.append(document.edit(end, end, "".join(f"\n{margin}{row}" for row in new[kept:])))
    elif old[kept:]:
        surplus = "".join(
            f"\n{line.text[line.indent :]}" for line in document.lines[index + kept : index + len(old)]
        )
        state.report.edits.append(replace(document.edit(end, end, ""), old=surplus))
