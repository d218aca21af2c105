"""The user's own functions that a port can reach."""

from __future__ import annotations

import contextlib
import functools
import linecache
import sys
import types
from collections.abc import Iterator

from .libraries import is_users


def nested_code(code: types.CodeType) -> Iterator[types.CodeType]:
    """Some code, and that of every function inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from nested_code(constant)


def reachable_functions(roots: list[object]) -> list[types.FunctionType]:
    """The user's functions that these objects lead to, through the names that their code uses."""
    functions = []
    seen = set()
    waiting = list(roots)
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, types.FunctionType):
            waiting += [getattr(value, "__wrapped__", None)]
            file = value.__code__.co_filename
            if is_users(file) and linecache.getlines(file, value.__globals__):
                functions.append(value)
                waiting += _used_by(value)
        else:
            waiting += _held_by(value)
    return functions


def _used_by(function: types.FunctionType) -> list[object]:
    names = {name for code in nested_code(function.__code__) for name in code.co_names}
    used = [function.__globals__.get(name, sys.modules.get(name)) for name in names]
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # it is empty
            used.append(cell.cell_contents)
    return [*used, *(function.__defaults__ or ())]


def _held_by(value: object) -> list[object]:
    if isinstance(value, functools.partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, types.MethodType):
        return [value.__func__, type(value.__self__)]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, dict) and len(value) < 100:
        return [part for part in value.values() if callable(part)]
    if isinstance(value, type):
        return [
            each for base in value.__mro__[:-1] for each in vars(base).values() if _is_code(each)
        ]
    if not isinstance(value, types.ModuleType):
        return [type(value)] if callable(value) else []
    file = getattr(value, "__file__", None)
    is_own = is_users(file) if file else value.__name__ == "__main__"
    return list(vars(value).values()) if is_own else []


def _is_code(attribute: object) -> bool:
    return isinstance(attribute, types.FunctionType | staticmethod | classmethod | property)
