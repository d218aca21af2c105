"""The table of functions, and what they all need to read their arguments."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from port.formula.values import (
    Kind,
    Value,
    as_doubles,
    is_kind,
)

Function = TypeVar("Function", bound=Callable[..., Value])
Memory = dict[Any, Any]

FUNCTIONS: dict[str, Callable[..., Value]] = {}


def register(*names: str) -> Callable[[Function], Function]:
    """Make a function available in formulas under these names."""

    def add(function: Function) -> Function:
        for name in names:
            FUNCTIONS[name] = function
        return function

    return add


def register_each(apply: Callable[..., Value], functions: dict[str, Callable[..., Any]]) -> None:
    """Register each function, to be called through `apply`."""
    for name, function in functions.items():
        FUNCTIONS[name] = partial(apply, function)


def scalar(value: Value) -> float:
    """An argument that must be one number."""
    return as_doubles(value).item()


def is_true(value: Value | None) -> bool:
    """An option that is false unless it is given."""
    return value is not None and bool(scalar(value))


def common_kind(*values: Value) -> Kind:
    """Whole numbers stay integers until they meet a double."""
    if all(is_kind(value, "integer", "logical") for value in values):
        return "integer"
    return "double"
