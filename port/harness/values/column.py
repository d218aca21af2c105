"""Choose the converter for the cells of a vector, a matrix or a column: plain, factor or time."""

import numpy as np
import pandas as pd

from port.harness.values import atomic, factor, objects, times, wire
from port.harness.values.attributes import STORAGE
from port.harness.values.converter import Converter, Flat
from port.harness.values.wire import Attributes, Node

COLUMN_KINDS = [factor, times]
"""Each has `from_r(node)` and `to_r(values, kept, place)`. What none takes is atomic."""


def from_r(node: Node, convert: Converter) -> tuple[Flat, Attributes]:
    """The array, and the attributes that it does not express."""
    if node.type in ("list", "raw"):
        values = node.values
        if node.type == "list":
            values = objects.boxed([convert.from_r(part) for part in node.values])
        return values, node.attributes | {STORAGE: wire.text(node.type)}
    for kind in COLUMN_KINDS:
        found: tuple[Flat, Attributes] | None = kind.from_r(node)
        if found is not None:
            return found
    return atomic.from_r(node)


def to_r(values: Flat, kept: Attributes, place: str, convert: Converter) -> Node:
    """The vector. The `kept` attributes go back on it, and a NULL among them removes one."""
    kept = dict(kept)
    r_type = kept.pop(STORAGE).values[0] if STORAGE in kept else ""
    wraps_numpy = isinstance(values, pd.arrays.NumpyExtensionArray | pd.arrays.SparseArray)
    if wraps_numpy and not isinstance(values.dtype, pd.StringDtype):
        values = np.asarray(values)
    if values.dtype == object and r_type != "list":
        typed = objects.unboxed(values, place)
        if typed is not None:
            values = typed

    node = atomic.stored_as(r_type, _bare_vector(values, kept, place, convert))
    attributes = node.attributes | kept
    node.attributes = {name: each for name, each in attributes.items() if each.type != "NULL"}
    return node


def as_series(values: Flat, index: pd.Index | None = None) -> pd.Series:
    """A Series of exactly these values. pandas would guess a type for objects."""
    return pd.Series(values, index, dtype=object if values.dtype == object else None, copy=False)


def _bare_vector(values: Flat, kept: Attributes, place: str, convert: Converter) -> Node:
    if values.dtype == object:
        return Node("list", [convert.to_r(cell, f"{place}[{i}]") for i, cell in enumerate(values)])
    for kind in COLUMN_KINDS:
        node: Node | None = kind.to_r(values, kept, place)
        if node is not None:
            return node
    return atomic.to_r(values, kept, place)
