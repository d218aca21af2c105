"""Results that one script has as variables, and the other keeps where they cannot be compared."""

import ast
import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from port.harness.comparison.labels import same_name
from port.harness.scripts.leavings import Leavings
from port.harness.scripts.verdict import Item


class Hidden(NamedTuple):
    """One such variable."""

    text: str
    is_final: bool
    """Whether it leads to nothing that was compared, and that could vouch for it."""


def hidden(
    r: Leavings, python: Leavings, only_r: list[str], only_python: list[str], items: list[Item]
) -> list[Hidden]:
    """Each variable of one side whose name the other has only inside a function."""
    has_outputs = any(item.sort != "variable" for item in items)
    sides = [
        (r, only_r, [item.name.partition(" (")[0] for item in items], python, "Python"),
        (python, only_python, [item.python_name for item in items], r, "R"),
    ]
    found = []
    for own, names, compared, other, language in sides:
        inner = {same_name(name): function for name, function in other.inner.items()}
        latest = max(map(own.place_of, compared), default=(0, 0))
        for name in names:
            if function := inner.get(same_name(name)):
                is_final = not has_outputs and not _leads_to(own, name, latest)
                found.append(Hidden(f"{name}, which {language} keeps in {function}()", is_final))

    if all(item.python_name in python.constants and not item.is_inner for item in items):
        seen = {same_name(name) for name in [*r.names, *python.names]}
        in_python = set(map(same_name, python.inner)) - seen
        for name in r.inner:
            if same_name(name) in in_python:
                found.append(Hidden(f"{name}, which both keep in functions", True))
    return found


def _leads_to(own: Leavings, name: str, place: tuple[int, int]) -> bool:
    """Whether a variable is finished by then, and is mentioned again beside its assignment."""
    code = "\n".join(own.document.code.split("\n")[: place[0]])
    mentions = re.findall(rf"(?<![\w.$]){re.escape(name)}(?!\w)", code)
    return own.place_of(name) <= place and len(mentions) > 1


def inner_variables(tree: ast.Module, folder: Path) -> dict[str, str]:
    """The names that a script's functions assign, or those of its modules, with the function's."""
    found: dict[str, str] = {}
    for module in [*_own_modules(tree, folder), tree]:
        for node in ast.walk(module):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                found |= dict.fromkeys(_given_names(node), node.name)
    return found


def _own_modules(tree: ast.Module, folder: Path) -> Iterator[ast.Module]:
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [node.module or "", *(f"{node.module}.{each.name}" for each in node.names)]
    for name in names:
        with contextlib.suppress(OSError, SyntaxError, ValueError):  # most are libraries
            yield ast.parse((folder / f"{name.replace('.', '/')}.py").read_bytes())


def _given_names(function: ast.AST) -> Iterator[str]:
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr
        elif isinstance(node, ast.Dict):
            yield from (str(key.value) for key in node.keys if isinstance(key, ast.Constant))
        elif isinstance(node, ast.Return) and isinstance(node.value, ast.Call):
            yield from (each.arg for each in node.value.keywords if each.arg)
