"""Any value seen as cells, or as parts."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from port.harness.comparison import cells
from port.harness.comparison.places import quoted, r_field
from port.harness.convert.attributes import Notes, RArray, RList


class Field(NamedTuple):
    name: Any
    value: Any
    r: str
    python: str


class Array(NamedTuple):
    original: Any
    flat: Any
    shape: tuple[int, ...]
    labels: list[pd.Index | None]


class Selection:
    """An array whose cells are being put in another's order, and that can say where each came from."""

    def __init__(self, array: Array, as_vector: bool) -> None:
        self.array, self.flat, self.shape, self.labels = (
            array,
            array.flat,
            array.shape,
            list(array.labels),
        )
        self.origins: Any = None
        if as_vector:
            long = [
                names
                for names, n in zip(array.labels, array.shape, strict=True)
                if n == len(array.flat)
            ]
            self.shape, self.labels = (
                (len(array.flat),),
                [next((names for names in long if names is not None), None)],
            )

    def take(self, axis: int, positions: Any) -> None:
        origins = (
            np.arange(len(self.flat)).reshape(self.shape) if self.origins is None else self.origins
        )
        self.origins = origins.take(positions, axis)
        self.flat, self.shape = self.array.flat[self.origins.ravel()], self.origins.shape
        if (names := self.labels[axis]) is not None:
            self.labels[axis] = names[positions]

    def index(self, i: int) -> list[int]:
        origin = i if self.origins is None else self.origins.flat[i]
        return [int(each) for each in np.unravel_index(origin, self.array.shape)]


def is_table(value: Any) -> bool:
    return isinstance(value, pd.DataFrame) and not value.attrs.get("r", Notes()).is_matrix


def labels_of(index: pd.Index) -> pd.Index | None:
    """An index as R would spell its names, or None for integers, which may be mere positions."""
    return (
        None
        if index.dtype.kind in "iu"
        else pd.Index([_spelled(each) for each in index], dtype="str")
        if index.dtype != "str"
        else index
    )


def _spelled(label: Any) -> Any:
    if isinstance(label, tuple):
        return ".".join(map(str, map(_spelled, label)))
    if isinstance(label, bool | np.bool_):
        return str(label).upper()
    return f"{label:.15g}" if isinstance(label, float) and label == label else label


def paired_labels(a: pd.Index | None, b: pd.Index | None) -> tuple[pd.Index, pd.Index] | None:
    """Two indexes as names, or None if they are to be matched by position.

    Against names, integers are names too, as in a table of counts. They are positions only if they
    are pandas' default, or are R's row numbers less one.
    """
    if a is None or b is None:
        return None
    ours, theirs = labels_of(a), labels_of(b)
    if ours is not None and theirs is not None:
        return ours, theirs
    names, numbers = (ours, b) if theirs is None else (theirs, a)
    if names is None:
        return None
    positions = numbers.equals(pd.RangeIndex(len(numbers))) or names.equals(
        (numbers + 1).astype("str")
    )
    if positions and set(names) != set(numbers.astype("str")):
        return None
    return a.astype("str") if ours is None else ours, b.astype("str") if theirs is None else theirs


def flat(value: Any) -> Any:
    if isinstance(value, pd.Series | pd.Index):
        value = value.array
    if isinstance(value, pd.api.extensions.ExtensionArray):
        return np.asarray(value) if type(value) is pd.arrays.NumpyExtensionArray else value
    if np.ma.is_masked(value):
        return np.where(value.mask, np.array(None), value.data.astype(object)).ravel()
    if isinstance(value, bytes | bytearray):
        return np.frombuffer(value, np.uint8)
    return np.asarray(value).ravel()


def as_array(value: Any) -> Array | None:
    """A value as cells in row order, if it is made of cells."""
    if isinstance(value, pd.DataFrame):
        return Array(value, flat(value), value.shape, [value.index, value.columns])
    if isinstance(value, pd.Series):
        return Array(value, flat(value), value.shape, [value.index])
    if (
        isinstance(value, list | tuple | range)
        and not isinstance(value, RList)
        and not hasattr(value, "_fields")
    ):
        try:
            boxed = np.array(value, dtype=object)
        except ValueError:
            return None
        ragged = cells.kind(boxed.ravel()) == "objects" and not all(
            map(pd.api.types.is_number, boxed.flat)
        )
        simple = not ragged and not any(
            each is None or each is pd.NA or isinstance(each, str) for each in boxed.flat
        )
        return (
            None
            if ragged
            else Array(value, flat(value if simple else boxed), boxed.shape, [None] * boxed.ndim)
        )
    if isinstance(value, np.ndarray | pd.Index | pd.api.extensions.ExtensionArray | bytes) or (
        value is not None and pd.api.types.is_scalar(value)
    ):
        values = flat(value)
        shape = (len(values),) if isinstance(value, bytes) else np.shape(value)
        labels: list[pd.Index | None] = [None] * len(shape)
        if isinstance(value, RArray) and "dimnames" in value.kept:
            labels = [
                pd.Index(each.values, dtype="str") if len(each.values) else None
                for each in value.kept["dimnames"].values
            ]
        return Array(value, values, shape, labels)
    return None


def as_fields(value: Any) -> list[Field] | None:
    """A value as named or numbered parts, if it has parts."""
    if isinstance(value, pd.DataFrame):
        unique = value.columns.is_unique and not isinstance(value.columns, pd.MultiIndex)
        return [
            Field(
                _spelled(name),
                column,
                r_field(name if unique and isinstance(name, str) else j),
                f"[{quoted(name)}]" if unique else f".iloc[:, {j}]",
            )
            for j, (name, column) in enumerate(value.items())
        ]
    if isinstance(value, pd.Series) and labels_of(value.index) is not None:
        return [
            Field(_spelled(name), each, f"[[{i + 1}]]", f"[{quoted(name)}]")
            for i, (name, each) in enumerate(value.items())
        ]
    if (
        isinstance(value, RArray)
        and value.ndim == 1
        and (array := as_array(value))
        and array.labels[0] is not None
    ):
        return [
            Field(name, value[i], f"[[{quoted(name)}]]", f"[{i}]")
            for i, name in enumerate(array.labels[0])
        ]
    if isinstance(value, Mapping):
        return [
            Field(str(_spelled(name)), each, r_field(str(_spelled(name))), f"[{quoted(name)}]")
            for name, each in value.items()
        ]
    if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        names = getattr(value, "_fields", None) or [each.name for each in dataclasses.fields(value)]
        return [Field(name, getattr(value, name), r_field(name), f".{name}") for name in names]
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return [Field(i, each, r_field(i), f"[{i}]") for i, each in enumerate(value)]
    return None


def describe(value: Any) -> str:
    if value is None:
        return "nothing (NULL or None)"
    if isinstance(value, pd.DataFrame):
        return f"a table of {len(value):,} rows"
    if (array := as_array(value)) and (kind := cells.kind(array.flat)) != "objects":
        return (
            f"{kind} of shape {array.shape}" if array.shape else f"the single value {quoted(value)}"
        )
    fields = as_fields(value)
    return (
        f"a value of type {type(value).__name__}"
        if fields is None
        else f"a list of {len(fields):,} parts"
    )
