"""A line of a `symbols` fence gives the reader a meaning and the checker a value."""

import ast
import re
from typing import Any

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.atoms import index_parts, read_base, read_scripts, spelling
from mathlib.authoring.equations.read.tokens import closing, commas, tokenize
from mathlib.authoring.equations.symbols import Pattern, Symbol
from mathlib.authoring.equations.values.domains import DOMAINS

FORM = "write `LaTeX | meaning | name = expression` or `LaTeX | meaning | name in reals(-3, 3)`"
DEFINITION = re.compile(r"(\w+)(?:\s*(?:\(([\w\s,]*)\))?\s*=(?!=)|\s+(in)\s)(.*)", re.DOTALL)


def split_declaration(line: str) -> tuple[str, str, str]:
    """The LaTeX, meaning and code of a line. A helper's line is code alone."""
    parts = [part.strip() for part in re.split(r"\s\|(?:\s|$)", line, maxsplit=2)]
    if len(parts) == 1 and DEFINITION.fullmatch(parts[0]):
        return "", "", parts[0]
    if len(parts) != 3 or not all(parts[:2]):
        raise FormulaError(f"this declaration needs three parts; {FORM}")
    return parts[0], parts[1], parts[2]


def declare(line: str, imports: dict[str, Any], *, row: bool = False) -> Symbol:
    tex, meaning, source = split_declaration(line)
    if not source:  # later code finds it by its letters, if those make a name
        letters = tex.partition("(")[0].removeprefix("\\")
        name = letters if letters.isidentifier() else f"${tex}$"
        return Symbol(name, tex, meaning, source, None, frozenset(), _pattern(tex, None), row=row)
    found = DEFINITION.fullmatch(source)
    name, parameters, is_free, body = found.groups() if found else (f"${tex}$", None, None, source)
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
    pattern = _pattern(tex, count) if tex else None
    code = compile(tree, f"<symbol {name}>", "eval")
    uses = _free_names(tree) - {domain}
    return Symbol(name, tex, meaning, source, code, uses, pattern, domain, row, imports)


def helper(name: str, source: str, imports: dict[str, Any]) -> Symbol:
    """Code over the symbols, under a name that no other code can use."""
    try:
        tree = ast.parse(f"({source}\n)", mode="eval")
    except SyntaxError as error:
        raise FormulaError(f"`{source}` is not Python ({error.msg})") from error
    code = compile(tree, "<mark>", "eval")
    return Symbol(name, "", "", source, code, _free_names(tree), None, imports=imports)


def _free_names(node: ast.AST) -> frozenset[str]:
    if isinstance(node, ast.Name):
        return frozenset([node.id])
    names = frozenset[str]().union(*map(_free_names, ast.iter_child_nodes(node)))
    if isinstance(node, ast.Lambda):
        return names - {arg.arg for arg in node.args.args} | _free_names(node.args)
    if loops := getattr(node, "generators", None):
        targets = frozenset[str]().union(*(_free_names(loop.target) for loop in loops))
        return names - targets | _free_names(loops[0].iter)
    return names


def _pattern(tex: str, parameters: int | None) -> Pattern:
    tokens, bases, index = tokenize(tex), [], 0
    while base := read_base(tokens, index):
        bases.append(base[0])
        index = base[1]
    scripts, index = read_scripts(tokens, index)
    arity = 0
    if index < len(tokens) and tokens[index].text == "(" and closing(tokens, index) == len(tokens) - 1:
        arity, index = len(commas(tokens[index + 1 : -1])), len(tokens)
    if not bases or index < len(tokens):
        raise FormulaError(
            f"{tex} is not one symbol; declare a letter or word, with its scripts and arguments"
        )
    spare = 0 if parameters is None else parameters - arity
    sub_parts = len(index_parts(scripts.sub, 2) or [0]) if scripts.sub else 0
    ways = {0: (), 1: ("sup",)} if scripts.sup else {0: ()}
    if scripts.sub:
        ways |= {sub_parts + bool(scripts.sup): ("sub", "sup")[: 1 + bool(scripts.sup)], sub_parts: ("sub",)}
    if spare not in ways:
        raise FormulaError(
            f"the code takes {parameters} parameters, which {tex} does not show; list scripts, then arguments"
        )
    sub, sup = spelling(scripts.sub), spelling(scripts.sup)
    return Pattern(tuple(bases), sub, sup, scripts.primes, arity, ways[spare], sub_parts)
