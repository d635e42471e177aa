"""The free names of Python code."""

import ast
from collections.abc import Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def free_names(*nodes: ast.AST) -> list[str]:
    """The names that these nodes read from outside themselves, in reading order.

    >>> free_names(ast.parse("lambda x, k=start: sum(w * x for w in weights) + w"))
    ['start', 'sum', 'weights', 'w']
    """
    found: list[str] = []
    for node in nodes:
        inner = free_names(*ast.iter_child_nodes(node))
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            found.append(node.id)
        elif isinstance(node, FUNCTIONS):
            own = set(_bound(node)) - set(declared_global(node))
            found += free_names(node.args) + [name for name in inner if name not in own]
        elif isinstance(node, COMPREHENSIONS):
            own = {name for loop in node.generators for name in _bound(loop)}
            found += [name for name in inner if name not in own] + free_names(node.generators[0].iter)
        else:
            found += inner
    return list(dict.fromkeys(found))


def _bound(scope: ast.AST) -> Iterator[str]:
    """What a scope binds, without what the scopes inside it do."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif not isinstance(node, FUNCTIONS + COMPREHENSIONS):
            yield from _bound(node)


def declared_global(scope: ast.AST) -> list[str]:
    return [name for node in ast.walk(scope) if isinstance(node, ast.Global) for name in node.names]
