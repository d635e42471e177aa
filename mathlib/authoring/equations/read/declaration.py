"""A line of a `symbols` fence gives the reader a meaning and the checker a value."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.atoms import (
    Scripts,
    index_parts,
    is_bracketed,
    read_base,
    read_scripts,
    spelling,
)
from mathlib.authoring.equations.read.names import is_span
from mathlib.authoring.equations.read.places import layouts
from mathlib.authoring.equations.read.scanning import tokenize
from mathlib.authoring.equations.read.tokens import Token
from mathlib.authoring.equations.symbols import Pattern, Symbol
from mathlib.authoring.equations.values.domains import DOMAINS
from mathlib.authoring.sandbox.names import free_names

FORM = "write `LaTeX | meaning | name = expression` or `LaTeX | meaning | name in reals(-3, 3)`"
DEFINITION = re.compile(r"(\w+)(?:\s*(?:\(([\w\s,]*)\))?\s*=(?!=)|\s+(in)\s)(.*)", re.DOTALL)
BAR = re.compile(r"\s\|(?:\s|$)")
SHAPE_COMES = {"reals": 2, "integers": 2, "indices": 1, "normal": 2, "uniform": 2}  # after so many arguments
MAY_HOLD_FUNCTIONS = ("choice", "draws", "outcomes")
IDENTITIES = tuple(Pattern((base,)) for base in ("I", r"\mathbf I", r"\mathbb I"))


def split_declaration(line: str) -> tuple[str, str, str]:
    """The LaTeX, meaning and code of a line. A helper's line is code alone."""
    # The bar of p(y | x) belongs to the LaTeX.
    bars = (bar for bar in BAR.finditer(line) if _is_balanced(line[: bar.start()]))
    first = next(bars, None)
    parts = [line[: first.start()], *BAR.split(line[first.end() :], maxsplit=1)] if first else [line]
    parts = [part.strip() for part in parts]
    if len(parts) == 1 and DEFINITION.fullmatch(parts[0]):
        return "", "", parts[0]
    if len(parts) != 3 or not all(parts[:2]):
        raise FormulaError(f"this declaration needs three parts; {FORM}")
    return parts[0], parts[1], parts[2]


def _is_balanced(text: str) -> bool:
    return sum(map(text.count, "([{")) <= sum(map(text.count, ")]}"))


def declare(line: str, imports: dict[str, Any], *, row: bool = False) -> Symbol:
    tex, meaning, source = split_declaration(line)
    found = DEFINITION.fullmatch(source)
    name, parameters, is_free, body = found.groups() if found else (f"${tex}$", None, None, source)
    if not tex and body.strip() == "...":
        return Symbol(name, "", "", "", None, frozenset(), None)
    if tex and not is_free and body.strip() in ("", "...", "1"):
        letters = tex.partition("(")[0].removeprefix(
            "\\"
        )  # later code finds it by these, if they make a name
        bare = Symbol(
            letters if letters.isidentifier() and not source else name,
            *(tex, meaning, "", None, frozenset(), _pattern(tex, None, is_awaited=True)),
            row=row,
        )
        if bare.pattern in IDENTITIES and "identity" in meaning.lower():
            return replace(bare, is_identity=True)
        if body.strip() != "1":
            return bare
    try:
        tree = ast.parse(
            body.strip() if parameters is None else f"lambda {parameters}: ({body})", mode="eval"
        )
    except SyntaxError as error:
        raise FormulaError(f"the code of this declaration is not Python ({error.msg}); {FORM}") from error
    domain = ast.unparse(tree.body.func) if is_free and isinstance(tree.body, ast.Call) else ""
    if is_free and domain not in DOMAINS:
        raise FormulaError(f"after `in`, call one of {', '.join(DOMAINS)}")
    count = len(tree.body.args.args) if parameters is not None and isinstance(tree.body, ast.Lambda) else None
    is_value = isinstance(tree.body, ast.Constant) or domain not in ("", *MAY_HOLD_FUNCTIONS)
    pattern = _pattern(tex, count, is_value=is_value) if tex else None
    code = compile(tree, f"<symbol {name}>", "eval")
    uses = frozenset(free_names(tree)) - {domain}
    return Symbol(
        *(name, tex, meaning, source, code, uses, pattern, domain, row, imports),
        takes_arguments=isinstance(tree.body, ast.Lambda) or callable(_imported(tree.body, imports)),
        is_array=_is_array(tree.body, domain),
        is_set=_is_set(tree.body, domain),
        is_complex=any(map(_is_imaginary, ast.walk(tree))),
        entry_of=_entry_of(tree.body) if pattern and pattern.slots == ("sub",) and not pattern.places else "",
    )


def _imported(code: ast.expr, imports: dict[str, Any]) -> Any:
    if isinstance(code, ast.Attribute):
        return getattr(_imported(code.value, imports), code.attr, None)
    return imports.get(code.id) if isinstance(code, ast.Name) else None


def _is_array(code: ast.expr, domain: str) -> bool | None:
    if not (domain and isinstance(code, ast.Call)):
        return False if isinstance(code, ast.Constant) else None
    if domain == "probabilities" or any(keyword.arg == "shape" for keyword in code.keywords):
        return True
    if domain in SHAPE_COMES:
        return len(code.args) > SHAPE_COMES[domain]
    return False if domain == "choice" and all(isinstance(a, ast.Constant) for a in code.args) else None


def _is_set(code: ast.expr, domain: str = "") -> bool:
    if isinstance(code, ast.Call):
        return any(map(_is_set, code.args)) if domain else ast.unparse(code.func) in ("set", "frozenset")
    if isinstance(code, ast.Lambda):
        return _is_set(code.body)
    return isinstance(code, ast.Set | ast.SetComp)


def _is_imaginary(code: ast.AST) -> bool:
    if isinstance(code, ast.Constant):
        return isinstance(code.value, complex)
    if isinstance(code, ast.Attribute):
        return code.attr in ("fft", "I")  # NumPy's transform, and SymPy's unit
    return isinstance(code, ast.Name) and code.id in ("complex", "cmath")


def _entry_of(code: ast.expr) -> str:
    """The array, if the code is just like `lambda i, j: W[i - 1, j - 1]`."""
    if not (isinstance(code, ast.Lambda) and isinstance(code.body, ast.Subscript)):
        return ""
    array, indices = ast.unparse(code.body.value), ", ".join(f"{arg.arg} - 1" for arg in code.args.args)
    return array if ast.unparse(code.body) == f"{array}[{indices}]" and array.isidentifier() else ""


def helper(name: str, source: str, imports: dict[str, Any]) -> Symbol:
    """Code over the symbols, under a name that no other code can use."""
    try:
        tree = ast.parse(f"({source}\n)", mode="eval")
    except SyntaxError as error:
        raise FormulaError(f"`{source}` is not Python ({error.msg})") from error
    code = compile(tree, "<mark>", "eval")
    return Symbol(name, "", "", source, code, frozenset(free_names(tree)), None, imports=imports)


def _pattern(
    tex: str, parameters: int | None, *, is_value: bool = False, is_awaited: bool = False
) -> Pattern:
    tokens, bases, index = tokenize(tex), [], 0
    while base := read_base(tokens, index):
        bases.append(base[0])
        index = base[1]
    scripts, index = read_scripts(tokens, index)
    brackets = tokens[index:]
    if not bases or (brackets and not is_bracketed(brackets)):
        raise FormulaError(
            f"{tex} is not one symbol; declare a letter or word, with its scripts and arguments"
        )
    name = Pattern(tuple(bases), spelling(scripts.sub), spelling(scripts.sup), scripts.primes)
    for places in layouts(brackets[1:-1]) if brackets else [()]:
        shown = tuple(replace(place, is_open=place.is_open and not is_value) for place in places)
        pattern = replace(name, places=shown, bracket=brackets[0].text if brackets else "")
        if parameters is None:
            return _with_letters_open(pattern, scripts) if is_awaited else pattern
        for count, family in _families(pattern, scripts):
            if count + pattern.arity == parameters:
                return family
    raise FormulaError(
        f"the code takes {parameters} parameters, which {tex} does not show; list scripts, then arguments"
    )


def _families(pattern: Pattern, scripts: Scripts) -> Iterator[tuple[int, Pattern]]:
    """Each way to take the scripts as parameters, with how many that makes."""
    below: list[Pattern] = []
    if is_span(scripts.sub):
        for places in layouts(scripts.sub, has_labels=False):
            below.append(replace(pattern, sub_parts=sum(p.is_open for p in places), sub_places=places))
    elif scripts.sub:
        counts = (len(index_parts(scripts.sub, count) or [0]) for count in (2, None))
        below = [replace(pattern, sub_parts=count) for count in counts]
    yield 0, pattern
    yield from ((family.sub_parts, replace(family, slots=("sub",))) for family in below)
    if scripts.sup:
        yield 1, replace(pattern, slots=("sup",))
        yield from ((family.sub_parts + 1, replace(family, slots=("sub", "sup"))) for family in below)


def _with_letters_open(pattern: Pattern, scripts: Scripts) -> Pattern:
    """Until its formula is read, a symbol with letters in its scripts may turn out to be a family."""
    parts = index_parts(scripts.sub) or [scripts.sub]
    is_open = {
        "sub": all(map(_is_letter, parts)),
        "sup": is_bracketed(scripts.sup) and _is_letter(scripts.sup[1:-1]),
    }
    slots = tuple(slot for slot in is_open if is_open[slot])
    return replace(pattern, slots=slots, sub_parts=len(parts) * is_open["sub"])


def _is_letter(tokens: list[Token]) -> bool:
    base = read_base(tokens, 0)
    return bool(base and base[1] == len(tokens) and tokens[0].text != r"\text")
