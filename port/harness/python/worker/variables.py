"""Which variables some Python code sets, and which it reads."""

from __future__ import annotations

import ast
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef


def base_name(target: ast.AST) -> str | None:
    """The variable that x, x[i] or x.a[i] belongs to."""
    while isinstance(target, ast.Subscript | ast.Attribute | ast.Starred):
        target = target.value
    return target.id if isinstance(target, ast.Name) else None


def assigned(node: ast.AST, *, in_part: bool = False) -> list[str]:
    """The names that get new values, in order. `in_part` adds the x of x[i] and of x.a."""
    if isinstance(node, Function | ast.ClassDef):
        return [node.name]
    names = []
    for part in _in_order(node):
        is_stored = isinstance(getattr(part, "ctx", None), ast.Store | ast.Del)
        if is_stored and (in_part or isinstance(part, ast.Name)):
            names.append(base_name(part))
    return list(dict.fromkeys(filter(None, names)))


def read(node: ast.AST) -> set[str]:
    """The names whose values are used. For a function, those are the ones from outside it."""
    names = set()
    for part in ast.walk(node):
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load):
            names.add(part.id)
        elif isinstance(part, ast.AugAssign) and isinstance(part.target, ast.Name):
            names.add(part.target.id)
    if isinstance(node, Function):
        own = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        own.update(assigned(ast.Module(node.body, [])))
        for part in ast.walk(node):
            if isinstance(part, ast.Global):
                own -= set(part.names)
        names -= own
    return names


def _in_order(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _in_order(child)
