"""Ordinary Python containers that also remember the R attributes that Python has no place for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from port.harness.convert.wire import Node

Attributes = dict[str, Node]

STORAGE = ""
"""A key that no R attribute can have. It holds R's type, where the Python type would suggest another."""

SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}


class Remembers:
    kept: Mapping[str, Node] = MappingProxyType({})

    def keeping(self, attributes: Attributes) -> Self:
        self.kept = attributes
        return self

    @property
    def attributes(self) -> dict[str, Any]:
        """R's other attributes, such as "class", "dimnames" or "scaled:center"."""
        from port.harness.convert.from_r import from_r

        return {name: from_r(node) for name, node in self.kept.items() if name != STORAGE}


class RArray(Remembers, np.ndarray):
    """An array with attributes. Whatever is computed from it has none."""


class RList(Remembers, list[Any]):
    """An R list. Wrap a Python list in this to send it as a list where it would become a vector."""


class RDict(Remembers, dict[str, Any]):
    """A named R list with further attributes, such as a class."""


@dataclass(eq=False)
class Notes:
    """What a DataFrame or Series keeps under `attrs["r"]`: its own attributes and each column's."""

    own: Attributes = field(default_factory=dict)
    columns: dict[Any, tuple[str, Attributes]] = field(default_factory=dict)
    """With the kind of each column's dtype: once that changes, its attributes no longer apply."""
    is_matrix: bool = False

    def of(self, column: Any) -> Attributes:
        kind, attributes = self.columns.get(column.name) or self.columns.get(None, ("", {}))
        return attributes if kind == column.dtype.kind else {}

    def __deepcopy__(self, memo: object) -> Self:
        return self  # never changed, and pandas copies attrs at every step


def is_r_date(column: Any) -> bool:
    """Whether a pandas column of times came from R as a Date, and so goes back as one."""
    notes = column.attrs.get("r")
    if not isinstance(notes, Notes):
        return False
    r_class = notes.of(column).get("class")
    return r_class is not None and r_class.values.tolist() == ["Date"]


def is_r_matrix(frame: Any) -> bool:
    """Whether a DataFrame came from R as a matrix with dimnames."""
    notes = frame.attrs.get("r")
    return isinstance(notes, Notes) and notes.is_matrix


def r_attributes(value: Any) -> Mapping[str, Node]:
    """The attributes that a value from R remembers."""
    if isinstance(value, Remembers):
        return value.kept
    notes = getattr(value, "attrs", {}).get("r") if hasattr(value, "iloc") else None
    if not isinstance(notes, Notes):
        return {}
    return notes.own if value.ndim == 2 else notes.of(value)
