"""MyST and Quarto pages, as lines of the Markdown that the scanner reads.

Text keeps its line and its column, so that faults and fixes land in the file as it was written. A directive
that is not known here is taken to hold prose, which is then checked.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import yaml

from mathlib.authoring.report import PageError
from mathlib.authoring.source.executable import FOREIGN
from mathlib.authoring.source.options import front_texts, is_text

if TYPE_CHECKING:
    from mathlib.authoring.source.document import Line

    Include = Callable[[str, Line], list[Line]]

OPENING = re.compile(r"(?P<margin>[ \t>]*)(?P<ticks>`{3,}|~{3,}|:{3,})[ \t]*(?P<info>.*?)[ \t]*")
BULLET = re.compile(r"[ \t>]*(?P<sign>(?:[-*+]|\d+\.)[ \t]+)(?=`{3}|~{3}|:{3})")
MAY_BE_MYST = re.compile(r"[`~:]{3}[ \t]*\{|\}`")
DIRECTIVE = re.compile(r"\{(?P<name>[A-Za-z][\w:-]*)\}[ \t]*(?P<argument>.*)")
CHUNK = re.compile(r"\{(?P<name>=?[A-Za-z]\w*)(?:[ ,][^{}]*)?\}")
OPTION = re.compile(r"[ \t>]*:(?P<key>[\w-]+):(?:[ \t]+|$)(?P<value>.*)")
CHUNK_OPTION = re.compile(r"[ \t>]*#\| ?(?:(?P<key>\w[\w.-]*):)?[ \t]*(?P<value>.*)")
YAML_OPTION = re.compile(r"[ \t>]*(?:(?P<key>[\w-]+):(?:[ \t]+|$))?(?P<value>.*)")
ROLE = re.compile(r"(?:\{(?P<name>[\w:-]+)\})?(?P<ticks>`+)(?P<text>.+?)(?<!`)(?P=ticks)(?!`)")
TARGET = re.compile(r"[ \t>]*\([^()]+\)=[ \t]*|\+\+\+(?:[ \t]+\{.*\})?[ \t]*")
EQUATION_LABEL = re.compile(r"(?<=\$\$)[ \t]*\([\w:.-]+\)[ \t]*$")
INCLUDE = re.compile(r"""[ \t]*\{\{< *include +["']?(.+?)["']? *>\}\}[ \t]*""")
QUARTO_MARKUP = re.compile(
    r"`[^`]*`|(?P<hidden>\{\{<(?! *(?:meta|var|env) ).*?>\}\}|(?<![\w\\])@[A-Za-z](?:[\w:.-]*\w)?)"
)
ATTRIBUTES = re.compile(
    r"""`[^`]*` | (?P<attributes>
        (?: \{\#[A-Za-z] | (?<=\])\{\.[A-Za-z] | (?<=\s)\{(?=\.[A-Za-z]|[\w-]+=["']) )
        (?:[^{}"']|"[^"]*"|'[^']*')*\} )""",
    re.VERBOSE,
)
ATTRIBUTE = re.compile(r"""(?P<key>[\w-]+)=(["'])(?P<value>.*?)\2""")
SUBSTITUTION = re.compile(r"(`+).+?\1|\$[^$]+\$|\{\{ *(?P<name>\w+) *\}\}")
META_SHORTCODE = re.compile(r"(`+).+?\1|\{\{< *meta +(?P<name>[\w-]+) *>\}\}")
MAX_SUBSTITUTED = 10_000  # characters that substitutions may grow a line to, as one may use others

CELL_TAGS = {"setup": "setup", "editable": "editable", "norun": "norun", "skip-execution": "norun"}
CELL_TAGS |= {"raises-exception": "raises"}
PYTHON = re.compile(r"(?i)i?python3?|py3?|")
SIGNS_OF_MYST = {"jupytext", "kernelspec", "myst", "substitutions"}
# The reader sees these as code or a drawing, or does not see them.
NOT_PROSE = """code code-block sourcecode literalinclude mermaid dot graphviz tikz index toctree
    tableofcontents bibliography meta""".split()
# Their argument names a file or a condition, and is not shown.
UNTITLED = """figure image figure-md video iframe youtube only raw glue:figure solution solution-start grid
    div container tab-set margin-figure""".split()
OWN_ROLES = ("math", "eq", "ref", "numref", "doc", "cite", "cite:t", "cite:p")
WORDED_ROLES = ("abbr", "term", "strong", "emphasis", "u", "del", "sc", "guilabel")


def translated(
    lines: list[Line], front: list[Line], meta: Mapping[str, Any], include: Include, *, is_quarto: bool
) -> list[Line]:
    """A page that shows no sign of either dialect stays as it is.

    The text of its front matter comes last, where its marks can use all of the page's code.
    """
    if not (is_quarto or SIGNS_OF_MYST & meta.keys() or _shows_myst(lines)):
        return lines
    read = list(Translator(lines, meta, is_quarto, include).read())
    for text in filter(None, front_texts(front)):
        read += [replace(text[0], text=""), *Translator(text, meta, is_quarto, include).read()]
    dialect = "quarto" if is_quarto else "myst"
    # A blank line that shares its place with a title must not count, for --fix, as a second use of that line.
    return [replace(line, dialect=dialect, stamp=line.stamp * bool(line.text.strip(" \t>"))) for line in read]


def _shows_myst(lines: list[Line]) -> bool:
    if not any(MAY_BE_MYST.search(line.text) for line in lines):
        return False
    trial = Translator(lines, {}, False, lambda *_: [])
    return any(trial.has_myst for _ in trial.read()) or trial.has_myst


@dataclass(frozen=True)
class Option:
    key: str
    value: str
    line: Line  # with the value alone


@dataclass
class Translator:
    lines: list[Line]
    meta: Mapping[str, Any]
    is_quarto: bool
    include: Include
    has_myst: bool = False  # whether a directive or a role has been seen
    index: int = 0
    opened: list[str] = field(default_factory=list)  # the ticks of the directives around this line

    def read(self) -> Iterator[Line]:
        in_comment = False
        while self.index < len(self.lines):
            line = self.lines[self.index]
            self.index += 1
            if not in_comment and (bullet := BULLET.match(line.text)):
                yield replace(line, text=bullet[0])
                margin = line.text[: bullet.start("sign")].ljust(bullet.end())
                line = replace(line, text=margin + line.text[bullet.end() :])
            opening = None if in_comment else OPENING.fullmatch(line.text)
            if opening and (DIRECTIVE.match(opening["info"]) or "`" not in opening["info"]):
                yield from self._fence(line, opening)
            elif in_comment:
                in_comment = "-->" not in line.text
                yield line
            else:
                in_comment = bool(re.search(r"<!--(?!.*-->)", ROLE.sub("", line.text)))
                yield from self._prose(line)

    def _substituted(self, text: str) -> str:
        """With the values that the front matter gives. What is left in braces is reported by the scan."""
        myst = self.meta.get("myst")
        own = (myst if isinstance(myst, dict) else self.meta).get("substitutions")
        values = self.meta if self.is_quarto else own if isinstance(own, dict) else {}

        def value(use: re.Match[str]) -> str:
            found = values.get(use["name"]) if use["name"] else None
            return use[0] if found is None or isinstance(found, dict | list) else str(found).strip()

        for _ in values:
            if "{{" in text and len(text) < MAX_SUBSTITUTED:
                text = (META_SHORTCODE if self.is_quarto else SUBSTITUTION).sub(value, text)
        return text

    def _prose(self, line: Line) -> Iterator[Line]:
        text = line.text
        if line.is_verbatim and (whole := self._substituted(text)) != text:
            rows = [replace(line, text=row, is_verbatim=False) for row in whole.split("\n")]
            yield from Translator(rows, self.meta, self.is_quarto, self.include).read()
        elif self.is_quarto and (included := INCLUDE.fullmatch(text)):
            yield from self.include(included[1], line)
        elif self.is_quarto:
            hidden = QUARTO_MARKUP.sub(lambda m: _as_code(m[0]) if m["hidden"] else m[0], text)
            yield replace(line, text=ATTRIBUTES.sub(_attributes, hidden))
        elif TARGET.fullmatch(text):
            yield replace(line, text="")
        elif not text.lstrip().startswith("%"):
            self.has_myst |= any(role["name"] in OWN_ROLES for role in ROLE.finditer(text))
            yield replace(line, text=ROLE.sub(_role, EQUATION_LABEL.sub("", text)))

    def _fence(self, line: Line, opening: re.Match[str]) -> Iterator[Line]:
        margin, ticks, info = opening.group("margin", "ticks", "info")
        if self.is_quarto and ticks[0] == ":":
            yield replace(line, text=margin)
            for start, end in _shown_attributes(line.text):
                yield from self._paragraph(_part(line, margin, start, end))
        elif self.opened and _closes(line, self.opened[-1]):
            self.opened.pop()
            yield replace(line, text=margin)
        elif self.is_quarto and (chunk := CHUNK.fullmatch(info)):
            yield from self._chunk(line, opening, chunk["name"])
        elif (
            not self.is_quarto
            and (directive := DIRECTIVE.fullmatch(info))
            and not _is_language(directive["name"])
        ):
            self.has_myst = True
            yield from self._directive(line, opening, directive["name"], directive["argument"])
        else:
            yield line
            if ticks[0] != ":":
                yield from self._body(ticks)

    def _body(self, ticks: str) -> list[Line]:
        """The rest of a fence that holds no other, with its closing line."""
        start = self.index
        ends = (i + 1 for i in range(start, len(self.lines)) if _closes(self.lines[i], ticks))
        self.index = next(ends, len(self.lines))
        return self.lines[start : self.index]

    def _code(self, line: Line, opening: re.Match[str], info: str) -> Iterator[Line]:
        margin, ticks = opening.group("margin", "ticks")
        body, own = self._body(ticks), ticks.replace(":", "~")
        yield replace(line, text=f"{margin}{own}{info}")
        if body and _closes(body[-1], ticks):
            body[-1] = replace(body[-1], text=margin + own)
        yield from body

    def _paragraph(self, line: Line) -> Iterator[Line]:
        yield from self._prose(line)
        yield replace(line, text="")

    def _captions(self, options: list[Option]) -> Iterator[Line]:
        for option in options:
            if is_text((option.key,), option.value) and option.value not in ("", "|", ">", "|-", ">-"):
                yield from self._paragraph(option.line)

    def _take(self, pattern: re.Pattern[str], margin: str, end: int | None = None) -> list[Option]:
        """The options on the next lines. A line with no key continues the one before."""
        options: list[Option] = []
        while self.index < (end or len(self.lines)) and (
            found := pattern.fullmatch((line := self.lines[self.index]).text)
        ):
            key = found["key"] or (options[-1].key if options else "")
            options.append(Option(key, found["value"].strip(), _part(line, margin, *found.span("value"))))
            self.index += 1
        return options

    def _options(self, margin: str, ticks: str) -> list[Option]:
        start = self.index
        if start < len(self.lines) and self.lines[start].text.strip(" \t>") == "---":
            for end in range(start + 1, len(self.lines)):
                if _closes(self.lines[end], ticks):
                    break
                if self.lines[end].text.strip(" \t>") == "---":
                    _refuse_broken_yaml(self.lines[start : end + 1], margin)
                    self.index += 1
                    options = self._take(YAML_OPTION, margin, end)
                    self.index += 1
                    return options
        return self._take(OPTION, margin)

    def _directive(self, line: Line, opening: re.Match[str], name: str, argument: str) -> Iterator[Line]:
        margin, ticks = opening.group("margin", "ticks")
        options = self._options(margin, ticks)
        keys = {option.key for option in options}
        if name == "code-cell":
            kernel = self.meta.get("kernelspec")
            language = argument or (kernel.get("language", "") if isinstance(kernel, dict) else "")
            tags = re.findall(r"[\w-]+", " ".join(o.value for o in options if o.key == "tags"))
            own = [CELL_TAGS[tag] for tag in tags if tag in CELL_TAGS]
            is_python = bool(PYTHON.fullmatch(str(language))) and "load" not in keys
            yield from self._code(line, opening, _cell(name, own, is_python=is_python))
        elif name == "math":
            yield from self._math(line, opening, argument)
        elif name == "include" and not options:
            self._body(ticks)
            yield from self.include(argument, line)
        elif name in FOREIGN:
            yield from self._code(line, opening, f"{{{name}}}")
        elif name in NOT_PROSE or (name == "raw" and argument != "html"):
            yield from self._code(line, opening, "text")
        else:
            self.opened.append(ticks)
            yield replace(line, text=margin)
            if argument and name not in UNTITLED:
                end = opening.end("info")
                yield from self._paragraph(_part(line, margin, end - len(argument), end))
        yield from self._captions(options)

    def _math(self, line: Line, opening: re.Match[str], argument: str) -> Iterator[Line]:
        first, *rest = self._code(line, opening, "math")
        end = opening.end("info")
        yield first
        yield from [_part(line, opening["margin"], end - len(argument), end)] * bool(argument)
        yield from rest

    def _chunk(self, line: Line, opening: re.Match[str], name: str) -> Iterator[Line]:
        if name in NOT_PROSE or (name.startswith("=") and name != "=html"):
            yield from self._code(line, opening, "text")
            return
        if name == "=html":
            self.opened.append(opening["ticks"])
            yield replace(line, text=opening["margin"])
            return
        options = self._take(CHUNK_OPTION, opening["margin"])
        defaults = self.meta.get("execute")
        chosen = {key: str(value) for key, value in defaults.items()} if isinstance(defaults, dict) else {}
        chosen |= {option.key: option.value.partition("#")[0].strip() for option in options}
        own = ["norun"] * (chosen.get("eval", "").lower() == "false")
        own += ["raises"] * (chosen.get("error", "").lower() == "true")
        own += re.findall(r"\b(?:setup|editable)\b", chosen.get("tags", ""))
        yield from self._code(line, opening, _cell(name, own, is_python=name == "python"))
        yield from self._captions(options)


def _cell(name: str, options: list[str], *, is_python: bool) -> str:
    """The first line of a cell's fence. One that cannot run keeps its braces, and so is reported."""
    if is_python:
        return " ".join(["python", "cell", *dict.fromkeys(options)])
    return "text" if "norun" in options else f"{{{name}}}"


def _is_language(name: str) -> bool:
    """SuperFences takes a language in braces too."""
    from pygments.lexers import get_all_lexers

    return name not in ("raw", *FOREIGN) and (
        name in ("symbols", "doctest", "ipython", "ipython3")
        or any(name in aliases for _, aliases, *_ in get_all_lexers(plugins=False))
    )


def _closes(line: Line, ticks: str) -> bool:
    return bool(re.fullmatch(rf"[ \t>]*{ticks}{ticks[0]}*[ \t]*", line.text))


def _part(line: Line, margin: str, start: int, end: int) -> Line:
    return replace(line, text=margin + line.text[start:end], indent=line.indent + len(margin) - start)


def _shown_attributes(text: str) -> Iterator[tuple[int, int]]:
    for found in ATTRIBUTE.finditer(text):
        if found["key"] == "name" or is_text((found["key"],), found["value"]):  # a theorem shows its name
            yield found.span("value")


def _attributes(found: re.Match[str]) -> str:
    """What the reader sees of them, in the same columns."""
    if not found["attributes"]:
        return found[0]
    shown = ""
    for start, end in _shown_attributes(found[0]):
        shown = shown.ljust(start) + found[0][start:end]
    return shown.ljust(len(found[0]))


def _as_code(text: str) -> str:
    return f"`{'x' * (len(text) - 2)}`" if len(text) > 2 else text


def _role(role: re.Match[str]) -> str:
    """What the reader sees of a role, in the same columns. The rest of them stay code."""
    name, text = role["name"], role["text"]
    before, after = role.start("text") - role.start(), len(role["ticks"])
    if name == "math":
        return "$".ljust(before) + text + "$".rjust(after)
    titled = re.fullmatch(r"(.+?)\s*<[^<>]+>", text)
    if name and (titled or name in WORDED_ROLES):
        shown = titled[1] if titled else text
        return f"{'('.ljust(before)}{shown})".ljust(len(role[0]))
    return role[0]


def _refuse_broken_yaml(block: list[Line], margin: str) -> None:
    """Text between two rules would otherwise pass for options, and go unchecked."""
    try:
        loaded = yaml.safe_load(textwrap.dedent("\n".join(row.text[len(margin) :] for row in block[1:-1])))
    except (yaml.YAMLError, ValueError, RecursionError):
        loaded = ""
    if not isinstance(loaded, dict | None):
        raise PageError(block[0].place, "these options are not YAML; write each as `name: value`")
