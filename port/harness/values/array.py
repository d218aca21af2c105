"""R's matrices and arrays, as NumPy arrays, or as DataFrames if they are matrices with dimnames."""

from typing import Any

import numpy as np
import pandas as pd

from port.harness.values import atomic, column, names, wire
from port.harness.values.attributes import STORAGE, Notes, RArray, notes_of, r_attributes, strings
from port.harness.values.converter import Converter, Flat
from port.harness.values.wire import NA_INTEGER, Attributes, Node


def from_r(node: Node, convert: Converter) -> Any:
    """The array. With NA, integers become floats and logical values objects."""
    if node.type == "list" or "dim" not in node.attributes:
        return None
    rest = dict(node.attributes)
    shape = rest["dim"].values.tolist()
    if len(shape) > 1 and not rest["dim"].attributes:
        del rest["dim"]
    values = _cells(node).reshape(shape, order="F")
    if node.type == "raw" or (node.type in ("logical", "integer") and values.dtype.kind in "Of"):
        rest[STORAGE] = wire.text(node.type)

    if len(shape) == 2 and values.size and _has_plain_dimnames(rest):
        return _labelled_matrix(values, rest)
    return values.view(RArray).keeping(rest, convert.from_r) if rest else values


def to_r(value: Any, place: str, convert: Converter) -> Node | None:
    """The vector, matrix or array for a NumPy array, or for a DataFrame that was a matrix."""
    if isinstance(value, np.ndarray):
        return _from_numpy(value, r_attributes(value), place, convert)
    if not is_matrix(value):
        return None
    labels = [names.to_r(axis, place) or Node("NULL") for axis in value.axes]
    dimnames = Node("list", labels)
    titles = [axis.name for axis in value.axes]
    if titles != [None, None]:
        dimnames.attributes["names"] = wire.text(*(str(title or "") for title in titles))
    return _from_numpy(
        value.to_numpy(), notes_of(value).own | {"dimnames": dimnames}, place, convert
    )


def is_matrix(value: object) -> bool:
    """Whether it is a DataFrame that came from R as a matrix, and can still be one."""
    return (
        isinstance(value, pd.DataFrame)
        and notes_of(value).is_matrix
        and value.dtypes.nunique() == 1
    )


def _cells(node: Node) -> Flat:
    if node.type == "logical":
        values = atomic.elements(node)
        return values if isinstance(values, np.ndarray) else values.to_numpy(object, na_value=None)
    if node.type == "integer" and (node.values == NA_INTEGER).any():
        return atomic.as_doubles(node)
    return node.values


def _has_plain_dimnames(attributes: Attributes) -> bool:
    dimnames = attributes.get("dimnames")
    if dimnames is None or any(labels.attributes for labels in dimnames.values):
        return False
    return None not in strings(dimnames.attributes, "names")


def _labelled_matrix(values: np.ndarray, rest: Attributes) -> pd.DataFrame:
    dimnames = rest.pop("dimnames")
    axes = []
    for labels, length in zip(dimnames.values, values.shape, strict=True):
        axes.append(pd.RangeIndex(length) if labels.type == "NULL" else names.from_r(labels))
    for axis, title in zip(axes, strings(dimnames.attributes, "names"), strict=False):
        axis.name = title
    frame = pd.DataFrame(values, axes[0], axes[1], dtype=values.dtype, copy=False)
    frame.attrs["r"] = Notes(rest, is_matrix=True)
    return frame


def _from_numpy(array: np.ndarray, kept: Attributes, place: str, convert: Converter) -> Node:
    cells = np.asarray(array).ravel(order="F")
    if np.ma.is_masked(array):
        masked = np.ma.getmaskarray(array).ravel(order="F")
        cells = np.where(masked, np.array(None), cells.astype(object))
    if array.ndim > 1:
        kept = {"dim": Node("integer", np.array(array.shape, np.int32))} | kept
    return column.to_r(cells, kept, place, convert)
