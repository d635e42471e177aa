"""Run a `pycon` fence with doctest's own runner, giving each example its own line, limit and fix."""

import doctest
import re
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import numpy as np

from mathlib.authoring.numerals import altered
from mathlib.authoring.report import Output
from mathlib.authoring.run.edits import differs_only_in_digits
from mathlib.authoring.run.failures import line_offset, report_error
from mathlib.authoring.run.figures import figure_output, open_figures
from mathlib.authoring.run.screen import Screen
from mathlib.authoring.run.state import State
from mathlib.authoring.source.fences import Fence

DOCTEST_OPTIONS = {doctest.NORMALIZE_WHITESPACE, doctest.ELLIPSIS}
TYPED_SCALAR = re.compile(r"\bnp\.(?:(?:u?int|float|complex)\d+\(|str_\(|True_|False_)")


class Comparer(doctest.OutputChecker):
    """Spaces at the end of a line cannot be seen, so they do not count."""

    last = ("", "", 0)  # for an expected error, this is its last line and not the whole traceback

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        self.last = want, got, optionflags
        want, got = (re.sub(r"(?m)[ \t]+$", "", text) for text in (want, got))
        return super().check_output(want, got, optionflags)


class Transcript:
    """The page's screen, which has limits and takes figures, as the buffer that doctest reads."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.figures: list[Output] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self.screen, name)

    def getvalue(self) -> str:
        text = "".join(output.data for output in self.screen.outputs if output.kind == "text")
        return text.removesuffix("\n") + "\n" if text else ""

    def truncate(self, size: int) -> None:
        self.figures += [output for output in self.screen.outputs if output.kind != "text"]
        self.screen.clear()


class Runner(doctest.DocTestRunner):
    def __init__(self, state: State, fence: Fence) -> None:
        self.state, self.fence, self.comparer = state, fence, Comparer()
        super().__init__(self.comparer, verbose=False, optionflags=doctest.DONT_ACCEPT_TRUE_FOR_1)
        self._fakeout = self.transcript = Transcript(state.screen)

    def run_example(self, example: doctest.Example) -> None:
        state, offset = self.state, line_offset(self.state, self.fence, example.lineno)
        state.reach(offset)
        if not example.options.keys() <= DOCTEST_OPTIONS:
            state.fault(offset, "the only doctest directives allowed are +ELLIPSIS and +NORMALIZE_WHITESPACE")
            example.options = {flag: on for flag, on in example.options.items() if flag in DOCTEST_OPTIONS}
        test = doctest.DocTest([example], {}, "session", None, None, None)
        test.globs = state.namespace  # itself, and no copy
        state.screen.begin()
        # A session that was pasted from NumPy 2 is compared with what that prints.
        typed: dict[str, Any] = {**np.get_printoptions(), "legacy": False}
        with np.printoptions(**typed) if TYPED_SCALAR.search(example.want) else nullcontext():
            self.run(test, out=lambda _: None, clear_globs=False)
        for error in state.screen.swallowed[:1]:
            report_error(state, error, offset, example.source)

    def report_unexpected_exception(
        self, out: Any, test: Any, example: doctest.Example, exc_info: Any
    ) -> None:
        report_error(
            self.state, exc_info[1], line_offset(self.state, self.fence, example.lineno), example.source
        )

    def report_success(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        want, got, flags = self.comparer.last
        for number in re.finditer(r"\d+(?:\.\d+)?", want) if self.state.alter else ():
            self.state.report.alterations += 1
            if self.comparer.check_output(
                want[: number.start()] + altered(number[0]) + want[number.end() :], got, flags
            ):
                offset = line_offset(self.state, self.fence, example.lineno)
                self.state.fault(offset, f"this output still passes with {number[0]} altered")

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        state, fence, (want, got, _) = self.state, self.fence, self.comparer.last
        first = example.lineno + example.source.count("\n") + example.want.count("\n") - want.count("\n")
        state.fault(
            line_offset(state, fence, first if want else example.lineno),
            f"written {_quoted(want)}, but the code prints {_quoted(got)}; write that, or mend the code",
        )
        # Output where the code prints nothing may be a line of code that has lost its prompt.
        if example.exc_msg is not None or not got:
            state.all_ran = False
        elif not re.search("```|~~~|\t", got) and (
            not want or differs_only_in_digits(want.replace("<BLANKLINE>", ""), got)
        ):
            _propose(state, fence, first, example, got)


def run_session(state: State, fence: Fence) -> None:
    runner, outputs = Runner(state, fence), state.report.outputs.setdefault(fence.start, [])
    try:
        parts = doctest.DocTestParser().parse(fence.code)
    except ValueError as error:
        state.all_ran = False
        where = re.match(r"line (\d+) of the doc\w+ for <string> ", str(error))
        problem = str(error)[where.end() :] if where else str(error)
        state.fault(
            line_offset(state, fence, int(where[1]) - 1 if where else 0),
            f"this line {problem}; mend the session",
        )
        return
    for part in parts:
        if isinstance(part, doctest.Example):
            runner.run_example(part)
        elif stray := next((row for row in part.splitlines() if row.strip() and row.strip()[0] != "#"), None):
            state.all_ran = False
            line = next(
                (i for i, row in enumerate(fence.code.splitlines()) if row.strip() == stray.strip()), 0
            )
            state.fault(
                line_offset(state, fence, line),
                "this line follows no >>>, so it goes unchecked; write a blank output line as <BLANKLINE>",
            )
    outputs += [*runner.transcript.figures, *map(figure_output, open_figures())]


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
