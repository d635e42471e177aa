r"""Expand a formula's macros. It is done once, and both the checker and the typesetter get the result.

>>> first = expand(r"\newcommand{\sq}[1]{(#1)^2}")
>>> expand(r"\sq{a + b}", first.macros).tex
'(a + b)^2'
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.limits import require_short, require_within_limits
from mathlib.authoring.equations.read.macro_definitions import (
    ATOM,
    DEFINERS,
    REFERENCES,
    UNSUPPORTED,
    Atom,
    Input,
    Macro,
    read_definition,
    spelled,
)

MAX_NESTING = 100  # macros within macros
MAX_WORK = 60_000  # characters that the macros of one formula may make on the way
STAND_IN = r"\text{(ref)}"  # to the checker a reference is words, whatever number it comes to show
ACTIVE = DEFINERS | UNSUPPORTED | REFERENCES
COMMAND = re.compile(r"\\[a-zA-Z]+")
# As in TeX, a macro that stands as one argument of these is all of it: \frac\a\b, \hat\vx.
ARITY = dict.fromkeys(
    r"\frac \dfrac \tfrac \cfrac \binom \dbinom \tbinom \overset \underset \stackrel".split(), 2
) | dict.fromkeys(
    r"""\sqrt \hat \widehat \tilde \widetilde \bar \overline \underline \vec \dot \ddot \check \mathbf \bm
    \boldsymbol \mathbb \mathcal \mathrm \mathsf \mathit \text \boxed \cancel
    \underbrace \overbrace""".split(),
    1,
)


@dataclass(frozen=True)
class Reference:
    start: int
    end: int
    label: str
    is_bracketed: bool  # \eqref, and not \ref


@dataclass(frozen=True)
class Expansion:
    """For each character of `tex`: where it came from in what was written, and whether a macro made it."""

    tex: str
    origins: Sequence[int]
    made: Sequence[bool]
    macros: Mapping[str, Macro]  # those that hold after it
    references: tuple[Reference, ...] = ()  # where each stand-in is in `tex`
    work: int = 0


def expand(tex: str, macros: Mapping[str, Macro] | None = None) -> Expansion:
    """Raises FormulaError, at an offset in `tex`, for a faulty macro or a result that is past a limit."""
    macros = macros or {}
    require_short(tex)
    if not any(text in ACTIVE or text in macros for text in ATOM.findall(tex)):
        require_within_limits(tex)
        return Expansion(tex, range(len(tex)), [False] * len(tex), macros)
    expansion = _Expander(tex, Input(tex), dict(macros)).run()
    try:
        require_within_limits(expansion.tex)
    except FormulaError as error:
        raise FormulaError(f"with its macros expanded, {error}", expansion.origins[error.at or 0]) from None
    return expansion


@dataclass
class _Expander:
    written: str
    source: Input
    macros: dict[str, Macro]
    output: list[Atom] = field(default_factory=list)
    labels: dict[int, tuple[str, bool]] = field(default_factory=dict)  # by the stand-in's index in `output`
    awaited: list[int] = field(default_factory=lambda: [0])  # arguments still to come, in each open group
    work: int = 0

    def run(self) -> Expansion:
        while self.source.rest:
            atom = self.source.rest.pop()
            if atom.text in self.macros and not atom.is_final:
                self._substitute(atom, self.macros[atom.text])
            elif atom.text in DEFINERS:
                self.macros |= read_definition(atom, self.source, self.macros)
            elif atom.text in REFERENCES:
                self._refer(atom)
            elif atom.text in UNSUPPORTED:
                raise FormulaError(rf"{atom.text} is not read; define a macro with \newcommand", atom.at)
            else:
                self._put(atom)
        return self._joined()

    def _put(self, atom: Atom) -> None:
        self.output.append(atom)
        if atom.text == "}":
            self.awaited = self.awaited[:-1] or [0]
        elif not atom.is_blank:
            self.awaited[-1] = ARITY.get(atom.text, max(0, self.awaited[-1] - 1))
            self.awaited += [0] * (atom.text == "{")

    def _substitute(self, use: Atom, macro: Macro) -> None:
        def made(found: Iterable[Atom]) -> list[Atom]:
            return [Atom(atom.text, use.at, use.depth + 1, atom.is_final) for atom in found]

        if use.depth >= MAX_NESTING:
            raise FormulaError(
                rf"the macro {use.text} never ends, as it comes back to itself; mend its definition, "
                rf"or keep an earlier meaning with \let\old{use.text} and use \old in it",
                use.at,
            )
        arguments = []
        if macro.default is not None:
            given = self.source.option(use)
            arguments.append(made(macro.default) if given is None else given)
        arguments += [self.source.argument(use) for _ in range(macro.arity - len(arguments))]
        if not macro.arity and COMMAND.fullmatch(use.text):
            self.source.end_name()
        body: list[Atom] = []
        for atom in made(macro.body):
            if atom.text == "##":
                atom = atom._replace(text="#")
            is_parameter = atom.text[0] == "#" and atom.text[1:].isdigit()
            part = arguments[int(atom.text[1]) - 1] if is_parameter else [atom]
            self._spend(sum(len(each.text) for each in part) or 1, use)
            if body and body[-1].text == "#" and atom.text in list("123456789"):
                part = [atom._replace(text=body.pop().text + atom.text)]  # of a macro that this one defines
            body += part
        if self.awaited[-1]:
            body = [*made([Atom("{", 0)]), *body, *made([Atom("}", 0)])]
        self.source.rest += reversed(body)

    def _spend(self, characters: int, use: Atom) -> None:
        self.work += characters
        if self.work > MAX_WORK:
            name = ATOM.match(self.written, use.at)
            raise FormulaError(
                f"the macro {name[0] if name else use.text} never ends, or grows past the limit of "
                f"{MAX_WORK:,} characters; mend its definition",
                use.at,
            )

    def _refer(self, command: Atom) -> None:
        label, is_bracketed = spelled(self.source.argument(command)), command.text == r"\eqref"
        if not is_bracketed and self.output and self.output[-1].text == "(" and self.source.skip(")"):
            self.output.pop()
            is_bracketed = True
        self.labels[len(self.output)] = label, is_bracketed
        self._put(Atom(STAND_IN, command.at, 1))

    def _joined(self) -> Expansion:
        texts: list[str] = []
        origins: list[int] = []
        made: list[bool] = []
        references = []
        for index, atom in enumerate(self.output):
            if texts and atom.text[0].isalpha() and COMMAND.fullmatch(texts[-1]):  # or they would be one name
                texts.append(" ")
                origins.append(atom.at)
                made.append(True)
            size = len(atom.text)
            if index in self.labels:
                references.append(Reference(len(origins), len(origins) + size, *self.labels[index]))
            texts.append(atom.text)
            origins += [atom.at] * size if atom.depth else range(atom.at, atom.at + size)
            made += [atom.depth > 0] * size
        return Expansion("".join(texts), origins, made, self.macros, tuple(references), self.work)
