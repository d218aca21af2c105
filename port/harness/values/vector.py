"""A whole R vector, with its names: a single value, a flat array or a Series."""

import datetime
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from port.harness.values import atomic, column, names, objects
from port.harness.values.attributes import Notes, RArray, RList, r_attributes
from port.harness.values.converter import Converter, Flat
from port.harness.values.wire import NA_INTEGER, Attributes, Node

SCALARS = (bool, int, float, complex, str, datetime.date, datetime.timedelta, np.generic)


def from_r(node: Node, convert: Converter) -> Any:
    """The plainest Python value that holds the vector and its attributes."""
    if node.type in ("NULL", "list"):
        return None
    if not node.attributes:
        return _without_attributes(node)
    values, rest = column.from_r(node, convert)
    if "names" in rest:
        index = names.from_r(rest.pop("names"))
        return _series(values, rest, index)
    if isinstance(values, np.ndarray) and values.dtype == "M8[D]" and list(rest) == ["class"]:
        return values[0] if len(values) == 1 else values
    if isinstance(values, np.ndarray) and values.dtype.kind != "M":
        return values.view(RArray).keeping(rest, convert.from_r)
    if isinstance(values, pd.Categorical) and not rest:
        return values
    if len(values) == 1 and not rest and values.dtype.kind in "Mm" and not pd.isna(values[0]):
        return values[0]
    return _series(values, rest, None)


def to_r(value: Any, place: str, convert: Converter) -> Node | None:
    """The vector for a single value, a flat container, or a list of values of one kind."""
    if isinstance(value, bytes | bytearray):
        return Node("raw", np.frombuffer(value, np.uint8))
    if value is pd.NA:
        return Node("logical", np.array([NA_INTEGER], np.int32))
    if isinstance(value, pd.Series):
        kept = dict(r_attributes(value))
        if labels := names.to_r(value.index, place):
            kept["names"] = labels
        return column.to_r(value.array, kept, place, convert)
    values = _cells(value, place)
    return None if values is None else column.to_r(values, {}, place, convert)


def _without_attributes(node: Node) -> Any:
    if node.type == "raw":
        return node.values.tobytes()
    values = node.values if node.type == "character" else atomic.elements(node)
    if len(values) != 1:
        return values
    if not isinstance(values, np.ndarray):  # a missing integer or logical value
        return pd.NA if node.type == "logical" else values
    return values if values[0] is None else values.item()


def _series(values: Flat, rest: Attributes, index: pd.Index | None) -> pd.Series:
    series = column.as_series(values, index)
    if rest:
        series.attrs["r"] = Notes(columns={None: (values.dtype.kind, rest)})
    return series


def _cells(value: Any, place: str) -> Flat | None:
    if isinstance(value, bool | float | complex | np.generic) and not isinstance(value, str):
        return np.array([value])
    if isinstance(value, pd.Timestamp):  # in a list, pandas 2 would force it into nanoseconds
        return pd.Series(value, [0]).array
    if isinstance(value, SCALARS):
        return objects.boxed([value])
    if isinstance(value, pd.Index | ExtensionArray) and not isinstance(value, pd.MultiIndex):
        return pd.Series(value, copy=False).array
    if not isinstance(value, list | tuple | range):
        return None
    if isinstance(value, RList) or hasattr(value, "_asdict"):
        return None
    present = [cell for cell in value if cell is not None]
    if present and all(cell is pd.NA or isinstance(cell, SCALARS) for cell in present):
        return objects.unboxed(objects.boxed(value), place)
    return None
