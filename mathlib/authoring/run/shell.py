"""IPython inside a page's own process, for magics, shell lines and rich output. It is slow to import."""

import builtins
import os
import subprocess
import sys
import tempfile
from typing import Any

from IPython.core.display_functions import display
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import LSString, SList
from traitlets.config import Config

from mathlib.authoring.run.bundles import OWN
from mathlib.authoring.run.outputs import own_output
from mathlib.authoring.run.screen import Screen


class ShellError(Exception):
    """Jupyter goes on after a command fails, and a page would publish its complaint."""


class Publisher(DisplayPublisher):
    screen: Screen

    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        name = (options.get("transient") or {}).get("display_id")
        self.screen.publish(data, metadata or {}, name, is_update=bool(options.get("update")))

    def clear_output(self, wait: bool = False) -> None:
        self.screen.clear(wait=wait)


class Formatter(DisplayFormatter):
    screen: Screen

    def format(self, obj: Any, *rest: Any, **options: Any) -> Any:
        if self.screen.is_hidden:
            return {}, {}
        if output := own_output(obj, is_notebook=self.screen.is_notebook):
            return {OWN: output}, {}
        data, metadata = super().format(obj, *rest, **options)  # type: ignore[no-untyped-call]
        if "text/plain" in data and not self.screen.is_notebook:  # the same, whether or not IPython is loaded
            data["text/plain"] = repr(obj)
        return data, metadata


class Shell(InteractiveShell):
    screen: Screen

    def init_display_formatter(self) -> None:
        self.display_formatter = Formatter(parent=self)

    def display(self, value: object, **options: Any) -> Any:
        return display(value, **options)  # type: ignore[no-untyped-call]

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """IPython prints what a magic or a formatter raises, and goes on. The block must still fail."""
        if error := (exc_tuple or sys.exc_info())[1]:
            self.screen.swallowed.append(error)

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def show_usage_error(self, exc: BaseException) -> None:
        self.screen.swallowed.append(exc)

    def system(self, cmd: str) -> None:
        self.system_piped(cmd)  # type: ignore[no-untyped-call]
        if status := self.user_ns["_exit_code"]:
            raise ShellError(f"`{cmd}` ended with status {status}")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        """For `x = !command`. IPython's own drops the status, and would hand on a complaint as data."""
        done = subprocess.run(
            self.var_expand(cmd, depth + 1),
            shell=True,
            executable=os.environ.get("SHELL") if os.name == "posix" else None,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        if done.returncode:
            raise ShellError(f"`{cmd}` ended with status {done.returncode}")
        text = done.stdout.decode(errors="replace")
        return SList(text.splitlines()) if split else LSString(text)

    def begin_cell(self, count: int, source: str) -> None:
        """Number the cell, and keep its source in `In`."""
        self.execution_count += count - self.displayhook.prompt_count  # IPython's versions differ by one
        if history := self.history_manager:
            for inputs in (history.input_hist_parsed, history.input_hist_raw):
                inputs += [""] * (count - len(inputs))  # for cells that did not run here
            history.store_inputs(count, source)

    def remember(self, value: object) -> None:
        """Keep a cell's result in `_`, `Out` and their kin."""
        self.displayhook.update_user_ns(value)  # type: ignore[no-untyped-call]

    def var_expand(self, cmd: str, depth: int = 0, *rest: Any, **options: Any) -> Any:
        """`$name` in a command means a variable of the code that called, past this class's own frames."""
        is_command = sys._getframe(2).f_code is Shell.system.__code__
        return super().var_expand(cmd, depth + 1 + is_command, *rest, **options)  # type: ignore[no-untyped-call]

    def enable_gui(self, gui: Any = None) -> None:
        """A page has no window."""

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        """Figures always go to the page."""
        return None, "inline"


def start(screen: Screen) -> Shell:
    """This process's one shell, which shares the page's variables and reads no profile of the author's."""
    if Shell.initialized():
        return Shell.instance()
    main, outer = screen.main, sys.modules["__main__"]
    variables = dict(vars(main))
    Shell.screen = Publisher.screen = Formatter.screen = screen
    shell = Shell.instance(
        config=Config({"HistoryManager": {"enabled": False}}),
        user_module=main,
        display_pub_class=Publisher,
        ipython_dir=tempfile.mkdtemp(dir=screen.scratch),
        colors="nocolor",
    )
    vars(main).update(variables)  # a page may have its own `In`, `Out` or `_`
    sys.modules["__main__"] = outer
    vars(builtins)["get_ipython"] = shell.get_ipython  # by which libraries tell that they are in a notebook
    return shell
