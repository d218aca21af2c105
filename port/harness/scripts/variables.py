"""What a Python script leaves, in a form that can travel to the process that compares it."""

import ast
import dataclasses
import datetime
import decimal
import fractions
import io
import pickle
import types
from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from port.harness.comparison.counterparts import registry
from port.harness.scripts import script_functions
from port.harness.values.sparse import is_sparse
from port.numerics.frames import as_pandas

SINGLE = (bool, int, float, complex, str, bytes, type(None), np.generic, decimal.Decimal, range)
SINGLE += (fractions.Fraction, datetime.date, datetime.timedelta, type(pd.NA), type(pd.NaT))  # type: ignore[assignment]
ARRAYS = (np.ndarray, pd.DataFrame, pd.Series, pd.Index, pd.api.extensions.ExtensionArray)
NOT_DATA = ("plotnine", "matplotlib", "mizani", "port.random", "numpy.random", "statsmodels.iolib")
"""The packages whose objects are pictures, printouts or generators."""
CONSTRUCTORS = {"np", "numpy", "pd", "pandas", "range", "list", "dict", "Path"}
DEEPEST = 30


@dataclasses.dataclass(frozen=True)
class Unknown:
    """Stands for a value that cannot be compared. It arrives as an object of a class so named."""

    type_name: str

    def __reduce__(self) -> tuple[Any, ...]:
        return _empty_object, (self.type_name,)


def _empty_object(type_name: str) -> object:
    return type(type_name, (), {})()


def is_data(value: object) -> bool:
    """Whether a variable holds something that R's could be compared with."""
    if callable(value) or isinstance(value, types.ModuleType | io.IOBase):
        return False
    return not type(value).__module__.startswith(NOT_DATA)


def portable(value: Any, registered: Collection[str], depth: int = 0) -> Any:
    """The value, with no object in it whose class only this process knows.

    `registered` names the classes for which the other process has counterparts of its own.
    """
    if isinstance(value, SINGLE) and type(value).__module__ != "__main__":
        return value
    value = as_pandas(value)
    if isinstance(value, PurePath):
        return value.as_posix()
    if model_fields := registry.model_fields(value):
        return model_fields
    is_registered = any(name in registered for name in registry.names_of(type(value)))
    if isinstance(value, ARRAYS) or is_sparse(value) or is_registered:
        return value if _can_travel(value) else Unknown(type(value).__name__)

    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
    elif isinstance(value, types.SimpleNamespace):
        value = vars(value)
    if isinstance(value, Mapping) and depth < DEEPEST and _can_travel(list(value)):
        return {key: portable(part, registered, depth + 1) for key, part in value.items()}
    if isinstance(value, list | tuple) and depth < DEEPEST:
        return [portable(part, registered, depth + 1) for part in value]
    return Unknown(type(value).__name__)


class _Checker(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if getattr(value, "__module__", None) == "__main__":
            raise pickle.PicklingError
        return NotImplemented


def _can_travel(value: object) -> bool:
    try:
        _Checker(io.BytesIO(), 5, buffer_callback=lambda _: None).dump(value)
    except Exception:  # an object's own methods may raise anything
        return False
    return True


def loop_counters(statements: Iterable[ast.AST]) -> set[str]:
    """The names whose last assignment among these statements is by a `for`."""
    counters: set[str] = set()
    for statement in statements:
        if isinstance(statement, ast.For):
            counters |= _stored(statement.target)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            counters -= _stored(statement)
    return counters


def constants(tree: ast.Module) -> set[str]:
    """The global names that are only ever given values which depend on no other variable."""
    written: set[str] = set()
    worked_out: set[str] = set()
    for statement in script_functions.script_statements(tree):
        if not isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
            continue
        value = statement.value or statement
        read = {each.id for each in ast.walk(value) if isinstance(each, ast.Name)}
        if read <= CONSTRUCTORS and not isinstance(statement, ast.AugAssign):
            written |= _stored(statement)
        else:
            worked_out |= _stored(statement)
    return written - worked_out


def last_lines(tree: ast.Module) -> dict[str, int]:
    """The end of the last top-level statement that assigns each name, or a part of it."""
    lines: dict[str, int] = {}
    for statement in tree.body:
        if not isinstance(statement, script_functions.Function | ast.ClassDef):
            names = script_functions.assigned_names(statement)
            lines |= dict.fromkeys(names, statement.end_lineno or 0)
    return lines


def subscripts(tree: ast.Module) -> set[str]:
    """The names that are somewhere a whole subscript, as i is in x[i, :]."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript):
            parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            names |= {part.id for part in parts if isinstance(part, ast.Name)}
    return names


def _stored(node: ast.AST) -> set[str]:
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    return {each.id for each in names if isinstance(each.ctx, ast.Store)}
