"""All that a page's code prints and displays, in order."""

import io
import json
import re
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from mathlib.authoring.report import Output
from mathlib.authoring.run import bundles
from mathlib.authoring.run.outputs import MAX_PRINTED, MAX_SHOWN, Unshowable, own_output, text_output
from mathlib.authoring.settings import Settings

if TYPE_CHECKING:
    from mathlib.authoring.run.shell import Shell

COLORS = re.compile(r"\x1b\[[\d;]*[mKA]")  # for a terminal
OVERWRITTEN = re.compile(r"(?m)^.*\r(?=[^\r\n])|\r")  # as a progress bar does to itself
RICH = ("markdown", "latex", "svg", "png", "jpeg", "json", "javascript", "pdf", "mimebundle")
HOOKS = ("_ipython_display_", *(f"_repr_{name}_" for name in RICH))


@dataclass
class Display:
    """An output, in a holder that a later block can fill anew."""

    output: Output
    name: str | None = None


class Screen(io.TextIOBase):
    """One for the whole page, as a logger or a display's handle may outlive the block that made it."""

    encoding = "utf-8"

    def __init__(self, settings: Settings, scratch: Path, *, is_notebook: bool) -> None:
        self.settings, self.scratch, self.is_notebook = settings, scratch, is_notebook
        self.main = ModuleType("__main__")  # whose variables are the page's
        self.named: list[tuple[Display, list[Output], int]] = []  # with their places in finished blocks
        self.begin()

    def begin(self, *, is_hidden: bool = False) -> None:
        """Start a block. What a hidden one displays need not be fit to show."""
        self.shown: list[Display | list[str]] = []
        self.swallowed: list[BaseException] = []  # errors that IPython has caught
        self.size, self.is_hidden, self.is_stale = 0, is_hidden, False

    def finish(self) -> list[Output]:
        outputs = self.outputs
        self.named += [
            (item, outputs, index)
            for index, item in enumerate(self.shown)
            if isinstance(item, Display) and item.name
        ]
        return outputs

    @property
    def shell(self) -> "Shell":
        import IPython  # noqa: F401 - first, as importing it starts the shell

        from mathlib.authoring.run.shell import start

        return start(self)

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if text:
            self._make_room(len(text), f"prints over the limit of {MAX_PRINTED:,} characters; print less")
            if self.shown and isinstance(self.shown[-1], list):
                self.shown[-1].append(text)
            else:
                self.shown.append([text])
        return len(text)

    def clear(self, *, wait: bool = False) -> None:
        """With `wait`, only once there is something new to show."""
        self.is_stale = wait
        if not wait:
            self.shown, self.size = [], 0

    def display(self, *values: object, **options: Any) -> None:
        """Jupyter's `display`, which loads IPython only for a value that needs it."""
        for value in () if self.is_hidden else values:
            hooks = () if isinstance(value, type) else HOOKS
            if not options and (output := own_output(value, is_notebook=self.is_notebook)):
                self.add(output)
            elif options or self.is_notebook or "IPython" in sys.modules or _has_any(value, hooks):
                self.shell.display(value, **options)
            elif hooks and hasattr(value, "_repr_html_") and (html := value._repr_html_()):
                self.publish({"text/html": str(html)}, {})
            else:
                self.add(text_output(repr(value)))

    def publish(
        self,
        data: Mapping[str, Any],
        metadata: Mapping[str, Any],
        name: str | None = None,
        *,
        is_update: bool = False,
    ) -> None:
        """Show one of the forms in which Jupyter would be sent a value."""
        is_removed = self.settings.removal.has({"metadata": metadata}, "remove_single_output_tags")
        if self.is_hidden or is_removed or not data:
            return
        output = bundles.as_output(data, metadata, self.settings)
        if not is_update:
            self.add(output, name)
            return
        for item in self.shown:
            if isinstance(item, Display) and item.name == name:
                item.output = output
        for item, outputs, index in self.named:
            if item.name == name:
                outputs[index] = output

    def add(self, output: Output, name: str | None = None) -> None:
        if output.kind == "text" and not name and not output.original:
            self.write(output.data)
            return
        size = len(json.dumps(output.data, default=str)) * MAX_PRINTED // MAX_SHOWN
        self._make_room(size, f"shows over the limit of {MAX_SHOWN:,} characters; show less")
        self.shown.append(Display(output, name))

    def _make_room(self, size: int, complaint: str) -> None:
        if self.is_stale:
            self.clear()
        self.size += size
        if self.size > MAX_PRINTED:
            raise Unshowable(f"this block {complaint}")

    @property
    def outputs(self) -> list[Output]:
        return [
            Output("text", OVERWRITTEN.sub("", COLORS.sub("", "".join(item))))
            if isinstance(item, list)
            else item.output
            for item in self.shown
        ]


def _has_any(value: object, names: Collection[str]) -> bool:
    return any(hasattr(type(value), name) for name in names)
