"""Includes, as `pymdownx.snippets` reads them, with each line still knowing where it came from."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from markdown import Markdown
from pymdownx.snippets import SnippetExtension, SnippetMissingError, SnippetPreprocessor

from mathlib.authoring.report import PageError, Place
from mathlib.authoring.settings import Settings

if TYPE_CHECKING:
    from mathlib.authoring.source.document import Line

Read = Callable[[Path, str], list["Line"]]  # a file, in an encoding


class Traced(str):
    """The library handles plain strings, and indents one by adding spaces before it."""

    line: "Line"

    def __new__(cls, line: "Line") -> Self:
        traced = super().__new__(cls, line.text)
        traced.line = line
        return traced

    def __radd__(self, space: str) -> "Traced":
        return self.shifted(space + self.line.text)

    def shifted(self, text: str) -> "Traced":
        """The same line with more or less before it, so that `--fix` still finds its columns."""
        return Traced(replace(self.line, text=text, indent=self.line.indent + len(text) - len(self)))


class Includes(SnippetPreprocessor):  # type: ignore[misc]
    def __init__(self, options: dict[str, Any], read: Read, limit: int, first: "Line") -> None:
        super().__init__(options, Markdown())
        self.read, self.limit, self.size = read, limit, 0
        self.current = first  # the line that the library is looking at

    def line(self, text: str) -> "Line":
        """Text that the library made or downloaded is blamed on the current line, and cannot be fixed."""
        return text.line if isinstance(text, Traced) else replace(self.current, text=text, stamp="")

    def parse_snippets(self, lines: Iterable[str], *arguments: Any, **options: Any) -> list[Traced]:
        before = self.current
        parsed = super().parse_snippets(self._followed(lines), *arguments, **options)
        self.current = before
        return [Traced(self.line(text)) for text in parsed]

    def _followed(self, lines: Iterable[str]) -> Iterator[Traced]:
        for line in [self.line(text) for text in lines]:
            self.current = line
            self.size += len(line.text) + 1
            if self.size > self.limit:  # a few small files that include each other twice are enough
                raise ValueError(f"the page would be over the limit of {self.limit:,} characters; split it")
            yield Traced(line)

    def read_lines(self, path: str) -> list[Traced]:
        return [Traced(line) for line in self.read(Path(path), self.encoding)]

    def dedent(self, lines: list[str]) -> list[Traced]:
        dedented = zip(lines, super().dedent(lines), strict=False)
        return [Traced(self.line(old)).shifted(new) for old, new in dedented]

    def get_snippet_path(self, path: str) -> str | None:
        found: str | None = super().get_snippet_path(path)
        if not found and self.check_paths:
            folders = ", ".join(Place(Path(folder)).file for folder in self.base_path)
            message = f"no snippet {path} in {folders}; see base_path in mkdocs.yml, or snippet_folders"
            raise PageError(self.current.place, message)
        if found and self.get_file_id(found) in self.seen:
            raise PageError(self.current.place, f"the snippet {path} includes itself; remove this line")
        return found


def with_snippets(
    lines: list["Line"], page: Path, settings: Settings, read: Read, limit: int
) -> list["Line"]:
    """Replace each `--8<--` line, or block of file names, by the lines that it includes."""
    # Unless the site says otherwise, as the page would silently lack what a misspelt name stands for.
    options = SnippetExtension().getConfigs() | {"check_paths": True} | settings.snippets
    folders = [*settings.snippet_folders, *settings.snippets.get("base_path", [])] or ["."]
    options["base_path"] = [settings.root / folder if folder else page.parent for folder in folders]
    includes = Includes(options, read, limit, lines[-1])
    try:
        return [traced.line for traced in includes.run([Traced(line) for line in lines])]
    except (SnippetMissingError, OSError, ValueError, LookupError) as error:
        raise PageError(includes.current.place, f"this cannot be included: {error}") from error


def escaped(markdown: str) -> str:
    """Text whose includes are done, such that the site's own extension gives it back as it is."""

    def kept(row: str) -> str:
        marker = Includes.RE_ALL_SNIPPETS.match(row) or Includes.RE_SNIPPET_SECTION.match(row)
        return f"{row[: marker.start('escape')]};{row[marker.start('escape') :]}" if marker else row

    return "\n".join(kept(row) if "8<" in row else row for row in markdown.split("\n"))
