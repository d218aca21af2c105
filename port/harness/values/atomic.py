"""The cells of R's five plain types: logical, integer, double, complex and character."""

import numpy as np
import pandas as pd

from port.harness.errors import ConversionError
from port.harness.values import wire
from port.harness.values.converter import Flat, refusal
from port.harness.values.wire import NA_INTEGER, NA_REAL, Attributes, Node
from port.numerics.frames import TEXT


def from_r(node: Node) -> tuple[Flat, Attributes]:
    """The elements, and all the attributes. Any vector is of this kind, if of no other."""
    return elements(node), dict(node.attributes)


def elements(node: Node) -> Flat:
    """The elements alone: in NumPy's type if that can hold their NAs, and in pandas' if not."""
    if node.type == "character":
        return pd.array(node.values, dtype=TEXT, copy=False)
    if node.type not in ("logical", "integer"):
        return node.values
    values = node.values != 0 if node.type == "logical" else node.values
    missing = node.values == NA_INTEGER
    if not missing.any():
        return values
    if node.type == "logical":
        return pd.arrays.BooleanArray(values, missing)
    return pd.arrays.IntegerArray(values, missing)


def as_doubles(node: Node) -> Flat:
    """An integer or double vector's elements, as doubles with R's NA."""
    if node.type == "integer":
        return np.where(node.values == NA_INTEGER, NA_REAL, node.values)
    return node.values


def to_r(values: Flat, kept: Attributes, place: str) -> Node:
    """The vector for an array of any plain type. Every other type is refused."""
    kind = values.dtype.kind
    if kind in "UT" or isinstance(values.dtype, pd.StringDtype):
        return text(_filled(values, object, None), place)
    if kind == "b":
        return Node("logical", _filled(values, np.int32, NA_INTEGER))
    if kind in "iu":
        return integers(values, place)
    if kind == "f" and values.dtype.itemsize <= 8:
        return Node("double", _filled(values, np.float64, NA_REAL))
    if kind == "c" and values.dtype.itemsize <= 16:
        return Node("complex", np.asarray(values, np.complex128))
    remedy = "Convert it to float64, int, str or datetime first."
    raise refusal(place, f"of type {values.dtype}", remedy)


def text(cells: Flat, place: str) -> Node:
    """A character vector, from an array of str and None."""
    try:
        is_valid = b"\0" not in "".join(filter(None, cells.tolist())).encode()
    except UnicodeError:
        is_valid = False
    if not is_valid:
        raise refusal(place, "text with a NUL or a lone surrogate", "Pass it as bytes.")
    return Node("character", cells)


def integers(values: Flat, place: str) -> Node:
    """R's integers if they fit, and otherwise its doubles."""
    known = values if isinstance(values, np.ndarray) else values.fillna(0).to_numpy()
    size = max(int(known.max(initial=0)), -int(known.min(initial=0)))
    if size > 2**53:
        raise too_long_an_integer(place)
    if size < 2**31:
        return Node("integer", _filled(values, np.int32, NA_INTEGER))
    return Node("double", _filled(values, np.float64, NA_REAL))


def too_long_an_integer(place: str) -> ConversionError:
    """The refusal of an integer that a double would round."""
    return refusal(place, "or holds an integer beyond 2⁵³", "Convert it to float or str first.")


def stored_as(r_type: str, node: Node) -> Node:
    """Go back to the type that R used, unless the values no longer fit it."""
    values = node.values
    if r_type == "raw" and node.type == "integer" and (values == values.astype(np.uint8)).all():
        return Node("raw", values.astype(np.uint8))
    if r_type == "logical" and node.type == "character" and not values.any():
        return Node("logical", np.full(len(values), NA_INTEGER, np.int32))
    if r_type == "integer" and node.type == "double":
        missing = np.isnan(values)
        known = np.where(missing, 0, values)
        if ((known == np.trunc(known)) & (np.abs(known) < 2**31)).all():
            whole = np.where(missing, NA_INTEGER, known).astype(wire.DTYPES["integer"])
            return Node("integer", whole, node.attributes)
    return node


def _filled(values: Flat, dtype: type, missing: object) -> Flat:
    if isinstance(values, np.ndarray):
        return values.astype(dtype, copy=False)
    return values.to_numpy(dtype, na_value=missing)
