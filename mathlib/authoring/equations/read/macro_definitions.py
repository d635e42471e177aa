"""What a macro is, and how LaTeX or a setting defines one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from mathlib.authoring.equations.errors import FormulaError

NOTE = "\x03"  # a run of these holds the place of something that is no LaTeX, and passes through whole
ATOM = re.compile(rf"\\[a-zA-Z]+|\\.|#[#1-9]|%[^\n]*|\s+|{NOTE}+|.", re.DOTALL)
NAME = re.compile(r"\\[a-zA-Z]+|\\[^\s\\{}%$]|[^\x00-\x7f]")
DEFINERS = frozenset(
    r"\newcommand \renewcommand \providecommand \DeclareMathOperator \def \gdef \let \global \long".split()
)
# KaTeX would act on these after the checker had read the formula.
UNSUPPORTED = frozenset(
    r"\edef \xdef \futurelet \expandafter \noexpand \csname \newenvironment \renewenvironment".split()
)
REFERENCES = frozenset({r"\eqref", r"\ref"})
RESERVED = DEFINERS | UNSUPPORTED | REFERENCES | {r"\begin", r"\end", r"\label", r"\tag"}
FORM = r"write \newcommand{\name}{…}, or \newcommand{\name}[2]{… #1 … #2} with arguments"


class Atom(NamedTuple):
    """A command or a character. One that a macro made is `at` the place where the author used the macro."""

    text: str
    at: int
    depth: int = 0  # how many macros, one within another, made it
    is_final: bool = False  # it means what KaTeX means by it, whatever has been defined since

    @property
    def is_blank(self) -> bool:
        return self.text.isspace() or self.text[0] == "%"


@dataclass(frozen=True)
class Macro:
    body: tuple[Atom, ...]
    arity: int = 0
    default: tuple[Atom, ...] | None = None  # of the first argument, if that is optional


def atoms(tex: str) -> list[Atom]:
    return [Atom(match[0], match.start()) for match in ATOM.finditer(tex)]


class Input:
    """The atoms that are still to be read. The next is last, so that a macro's text is cheap to put back."""

    def __init__(self, tex: str) -> None:
        self.rest = atoms(tex)[::-1]

    def peek(self) -> str:
        """The next atom that is not blank, after dropping those that are."""
        while self.rest and self.rest[-1].is_blank:
            self.rest.pop()
        return self.rest[-1].text if self.rest else ""

    def end_name(self) -> None:
        """Drop the space that only ends a command's name. A line's end stays, so that faults keep theirs."""
        if self.rest and not self.rest[-1].text.strip(" \t"):
            self.rest.pop()

    def skip(self, text: str) -> bool:
        return self.peek() == text and bool(self.rest.pop())

    def argument(self, owner: Atom) -> list[Atom]:
        if self.peek() in ("", "}") or self.peek()[0] == NOTE:
            raise FormulaError(f"{owner.text} lacks an argument; give each one in braces", owner.at)
        return self._until("}", owner) if self.skip("{") else [self.rest.pop()]

    def option(self, owner: Atom) -> list[Atom] | None:
        return self._until("]", owner) if self.skip("[") else None

    def _until(self, closer: str, owner: Atom) -> list[Atom]:
        found: list[Atom] = []
        depth = 0
        while self.rest and depth >= 0:
            atom = self.rest.pop()
            if atom.text == closer and not depth:
                return found
            depth += (atom.text == "{") - (atom.text == "}")
            found += [atom] * (atom.text[0] != "%")
        raise FormulaError(f"an argument of {owner.text} is never closed; end it with {closer}", owner.at)


def spelled(found: list[Atom]) -> str:
    return "".join(atom.text for atom in found).strip()


def read_definition(definer: Atom, source: Input, macros: Mapping[str, Macro]) -> dict[str, Macro]:
    """What the definition that begins with `definer` adds to the macros."""
    kind = definer.text
    if kind in (r"\global", r"\long"):  # every definition is both
        return {}
    star = "*" * source.skip("*")
    name = spelled(source.argument(definer))
    _require_name(name, definer.at)
    owner = Atom(f"{kind}{{{name}}}", definer.at)
    if kind == r"\let":
        source.skip("=")
        meaning = source.argument(owner)
        if spelled(meaning) in RESERVED:
            return {name: Macro(tuple(meaning))}
        frozen = tuple(atom._replace(is_final=atom.text not in macros) for atom in meaning)
        return {name: macros.get(spelled(meaning)) or Macro(frozen)}
    if kind == r"\DeclareMathOperator":
        body = [*atoms(rf"\operatorname{star}{{"), *source.argument(owner), *atoms("}")]
        return {name: _macro(name, body, 0, None, definer.at)}
    arity, default = 0, None
    if kind in (r"\def", r"\gdef"):
        while source.skip(f"#{arity + 1}"):
            arity += 1
        if source.peek() != "{":
            raise FormulaError(f"only #1, #2 and so on may stand between {name} and its {{; {FORM}", owner.at)
    elif (count := source.option(owner)) is not None:
        if not re.fullmatch("[0-9]", spelled(count)):
            raise FormulaError(f"{name} can take from 0 to 9 arguments; {FORM}", owner.at)
        arity = int(spelled(count))
        default = source.option(owner) if arity else None
    macro = _macro(name, source.argument(owner), arity, default, definer.at)
    return {} if kind == r"\providecommand" and name in macros else {name: macro}


def from_setting(table: Mapping[str, str]) -> dict[str, Macro]:
    """Macros as KaTeX's option gives them: each takes as many arguments as its text uses."""
    macros = {}
    for name, text in table.items():
        if re.search(r"[\x00-\x08\x0b-\x1f]|\t[a-z]", name + text) or name[:1].isspace():
            raise FormulaError(f"TOML took a backslash in {name!r} for an escape; use single quotes")
        _require_name(name, None)
        source = Input(f"{{{text}\n}}")
        try:
            body = source.argument(Atom(name, 0))
        except FormulaError:
            body = None
        if body is None or source.rest:
            raise FormulaError(f"the braces of {name} do not match; close each one that it opens")
        macros[name] = Macro(tuple(body[:-1]), _highest_parameter(body))
    return macros


def _require_name(name: str, at: int | None) -> None:
    if name in RESERVED:
        raise FormulaError(f"{name} cannot be defined anew; choose another name", at)
    if not NAME.fullmatch(name):
        raise FormulaError(
            rf"`{name[:40]}` cannot name a macro; write a backslash and letters, as in \norm", at
        )


def _highest_parameter(body: list[Atom]) -> int:
    return max((int(atom.text[1]) for atom in body if re.fullmatch(r"#\d", atom.text)), default=0)


def _macro(name: str, body: list[Atom], arity: int, default: list[Atom] | None, at: int) -> Macro:
    if (highest := _highest_parameter(body)) > arity:
        raise FormulaError(f"{name} uses #{highest}, but is not given that many arguments; {FORM}", at)
    return Macro(tuple(body), arity, None if default is None else tuple(default))
