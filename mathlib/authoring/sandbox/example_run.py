"""What the browser's worker asks of Python: run a reader's code, or call a function for a lab."""

import builtins
import importlib
import io
import json
import math
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import ModuleType
from typing import Any

import numpy as np

from mathlib.authoring.sandbox.block import PLAIN_SCALARS, failing_line, run_block
from mathlib.authoring.sandbox.example import describe
from mathlib.authoring.sandbox.example_flow import flow
from mathlib.authoring.sandbox.example_values import clip

FILENAME = "<example>"
MOST_PRINTED = 10_000
# As they are before any page has changed them.
USUAL_PRINTING: dict[str, Any] = {**np.get_printoptions(), "legacy": PLAIN_SCALARS}
PLAIN_WORDS: dict[type[BaseException], str] = {
    IndentationError: "The indentation does not line up",
    SyntaxError: "Python cannot read this line",
    NameError: "This line uses a name that has no value yet",
    ZeroDivisionError: "This line divides by zero",
    OverflowError: "A number grew too large",
    IndexError: "This line asks for a position that does not exist",
    KeyError: "This line asks for a key that does not exist",
    AttributeError: "This line asks a value for something that it does not have",
    TypeError: "A value is not of the kind that this line needs",
    ValueError: "A value here is not allowed",
    AssertionError: "This assertion is false",
    ImportError: "That cannot be imported here, where there is only NumPy, mathlib, the standard library "
    "and what the published examples import",
    MemoryError: "The code asks for more memory than an example may use",
    RecursionError: "The calls nest too deeply, as when a function calls itself without end",
    EOFError: "An example cannot ask for input; set a value in the code",
    SystemExit: "The code exits before it has a result",
}


class PrintFlood(BaseException):
    """Not an Exception, so that a loop with `except Exception` ends too."""


class Printed(io.StringIO):
    encoding = "utf-8"

    def write(self, text: str) -> int:
        room = MOST_PRINTED - self.tell()
        super().write(text[:room])
        if len(text) > room:
            raise PrintFlood(f"an example may print {MOST_PRINTED:,} characters")
        return len(text)


def answer(request: str, project: str) -> str:
    """Reply in JSON with a `value` or an `error`. `project` is the folder of the site's own modules."""
    match json.loads(request):
        case {"code": code}:
            with leaving_no_trace(project):
                reply = run(code)
            if "value" in reply:
                reply["value"]["flow"] = flow(reply["value"])
        case arguments:
            reply = call(**arguments)
    try:
        return json.dumps(reply, allow_nan=False, default=lambda array: array.tolist())
    except (ValueError, AttributeError) as error:
        return json.dumps({"error": {"message": f"The result cannot be shown: {error}."}})


def call(function: str, keywords: dict[str, object]) -> dict[str, Any]:
    module, _, name = function.rpartition(".")
    try:
        return {"value": getattr(importlib.import_module(module), name)(**keywords)}
    except ValueError as error:  # mathlib words these for the reader
        return {"error": {"message": str(error)}}
    except Exception as error:
        return {"error": {"message": f"{type(error).__name__}: {error}"}}


def run_example(code: str, main: ModuleType, printed: Printed) -> dict[str, Any]:
    """The account of a run in the empty module `main`. The build publishes it; the browser repeats it."""
    outer, sys.modules["__main__"] = sys.modules["__main__"], main  # where pickle looks for a class
    try:
        with (
            redirect_stdout(printed),
            redirect_stderr(printed),
            np.printoptions(**USUAL_PRINTING),
            np.errstate(all="ignore"),  # the browser's NumPy cannot warn of these
            warnings.catch_warnings(action="default", category=UserWarning),
        ):
            warnings.simplefilter("default", RuntimeWarning)
            returned = run_block(code, vars(main), FILENAME)
    finally:
        sys.modules["__main__"] = outer
    return describe(code, vars(main), printed.getvalue(), returned)


def run(code: str) -> dict[str, Any]:
    main, printed = ModuleType("__main__"), Printed()
    try:
        return {"value": run_example(code, main, printed)}
    except BaseException as error:
        vars(main).clear()  # after a MemoryError, the message itself needs room
        return {"error": {**explain(error), "printed": printed.getvalue()}}


def explain(error: BaseException) -> dict[str, Any]:
    """Plain words, Python's own message, and the last of the reader's lines that was running."""
    line, detail = failing_line(error, FILENAME), str(error)
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        detail = error.msg
    if isinstance(error, ModuleNotFoundError):  # Pyodide adds advice on installing, which cannot work here
        detail = f"No module named {error.name!r}"
    if isinstance(error, PrintFlood):
        message = f"The code printed more than {MOST_PRINTED:,} characters, so it was stopped."
        return {"message": message, "line": line}
    kinds = [kind for kind in type(error).__mro__ if kind in PLAIN_WORDS]
    words = PLAIN_WORDS[kinds[0]] if kinds else "The code stopped with an error"
    name = next(kind.__name__ for kind in type(error).__mro__ if not kind.__name__.startswith("_"))
    return {"message": f"{words}.", "line": line, "detail": clip(f"{name}: {detail}".rstrip(": "), 600)}


@contextmanager
def leaving_no_trace(project: str) -> Iterator[None]:
    """Undo what a run commonly changes. For the rest, client.js gives edited code its own worker."""
    saved = [(vars(module), dict(vars(module))) for module in (builtins, math, np, np.linalg, np.random)]
    depth, stdin, sys.stdin = sys.getrecursionlimit(), sys.stdin, io.StringIO()
    try:
        with np.printoptions(), np.errstate(), warnings.catch_warnings():
            yield
    finally:
        for current, original in saved:
            current.update(original)
        sys.stdin = stdin
        sys.setrecursionlimit(depth)
        random.seed()
        np.random.seed()  # noqa: NPY002 (the legacy generator is the one with global state)
        for name, module in list(sys.modules.items()):
            if (getattr(module, "__dict__", {}).get("__file__") or "").startswith(project):
                del sys.modules[name]
