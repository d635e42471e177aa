"""Read from an example's code what it starts from, and what each calculated name uses."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mathlib.authoring.sandbox.names import declared_global, free_names

CHANGES_IN_PLACE = {"add", "append", "extend", "fill", "insert", "pop", "remove", "reverse", "sort", "update"}


@dataclass(frozen=True)
class Flow:
    inputs: dict[str, str]  # name -> its literal, on one line
    steps: dict[str, list[str]]  # calculated name -> the names that it uses
    names: set[str]  # all that the example assigns, defines or imports
    result: ast.expr | None  # the last statement, if it is an expression


def data_flow(code: str) -> Flow:
    """The flow of an example, with names in the order in which the code introduces them.

    >>> flow = data_flow("x = 3\\ny = x * x\\ny + 1")
    >>> flow.inputs, flow.steps
    ({'x': '3'}, {'y': ['x']})
    """
    tree = ast.parse(code)
    inputs: dict[str, str] = {}
    steps: dict[str, list[str]] = {}
    imported = {
        (alias.asname or alias.name).partition(".")[0]
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    for statement in tree.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if name not in inputs:
                if text := literal(value, code):
                    inputs[name] = text
                    continue
        for name, used in assignments(statement, []):
            steps.setdefault(name, []).extend(used)
    names = {*inputs, *steps, *imported}
    last = tree.body[-1] if tree.body else None
    return Flow(
        inputs,
        {name: among(used, names) for name, used in steps.items() if name not in {"_", *imported}},
        names,
        last.value if isinstance(last, ast.Expr) else None,
    )


def among(used: Iterable[str], names: set[str]) -> list[str]:
    return [name for name in dict.fromkeys(used) if name in names]


def literal(node: ast.expr, code: str) -> str | None:
    """The text of a number, string, boolean or list of them; example/literals.js has the same rule."""
    match node:
        case ast.List(elts=[_, *_] as items):  # an empty list is there to be filled, not to be set
            texts = [text for item in items if (text := literal(item, code))]
            return f"[{', '.join(texts)}]" if len(texts) == len(items) else None
        case (
            ast.Constant(value=int() | float() | str())
            | ast.UnaryOp(op=ast.USub() | ast.UAdd(), operand=ast.Constant(value=int() | float()))
        ) if node.lineno == node.end_lineno:
            return ast.get_source_segment(code, node)
    return None


def assignments(node: ast.AST, control: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each name that the node sets, with what it reads. The loops and tests around it read `control`."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name, free_names(node) + control
            yield from ((name, [node.name]) for name in declared_global(node))
            return
        case ast.Assign(targets=targets, value=value):
            for target in targets:
                yield from bind(target, value, control)
        case ast.AugAssign(target=target, value=value):
            for name, used in bind(target, value, control):
                yield name, [name, *used]
        case (
            ast.AnnAssign(target=target, value=ast.expr() as value)
            | ast.NamedExpr(target=target, value=value)
            | ast.withitem(optional_vars=ast.expr() as target, context_expr=value)
        ):
            yield from bind(target, value, control)
        case ast.For(target=target, iter=value):
            yield from spread(target, free_names(value) + control)
            control = control + free_names(value)
        case ast.If(test=test) | ast.While(test=test) | ast.Match(subject=test):
            control = control + free_names(test)
        case ast.Call(func=ast.Attribute(value=target, attr=method)) if method in CHANGES_IN_PLACE:
            yield from spread(target, free_names(*node.args, *node.keywords) + control)
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.Lambda):
            yield from assignments(child, control)


def bind(target: ast.expr, value: ast.expr, control: list[str]) -> Iterator[tuple[str, list[str]]]:
    """In `a, b = f(x), g(y)`, a uses x alone; in `a, b = f(x, y)`, each uses both."""
    if (
        isinstance(target, ast.Tuple | ast.List)
        and isinstance(value, ast.Tuple | ast.List)
        and not any(isinstance(item, ast.Starred) for item in target.elts + value.elts)
    ):
        for one_target, one_value in zip(target.elts, value.elts, strict=False):
            yield from bind(one_target, one_value, control)
    else:
        yield from spread(target, free_names(value) + control)


def spread(target: ast.expr, used: list[str]) -> Iterator[tuple[str, list[str]]]:
    match target:
        case ast.Name(id=name):
            yield name, used
        case ast.Tuple(elts=items) | ast.List(elts=items):
            for item in items:
                yield from spread(item, used)
        case ast.Subscript(value=whole, slice=index):
            yield from spread(whole, used + free_names(index))
        case ast.Starred(value=whole) | ast.Attribute(value=whole):
            yield from spread(whole, used)
