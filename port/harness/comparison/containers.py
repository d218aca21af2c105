"""See any value as an array of cells, as a table, or as a list of parts."""

import array
import dataclasses
import types
from collections import deque
from collections.abc import KeysView, Mapping, ValuesView
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from port.harness.comparison.cell_kinds import Kind, kind_of, kind_of_type
from port.harness.comparison.labels import Axis, spell
from port.harness.comparison.places import python_cell, quoted, r_cell, r_field
from port.harness.comparison.selection import Selection
from port.harness.values.attributes import RList, is_r_matrix, r_attributes
from port.harness.values.converter import Flat
from port.numerics.frames import TEXT

SEQUENCES = (list, tuple, range, deque, array.array, KeysView, ValuesView)


@dataclass
class Array:
    """A vector, matrix or array, with its cells in row order."""

    original: Any
    flat: Flat
    shape: tuple[int, ...]
    axes: list[Axis]

    def r_subscript(self, cell: int) -> str:
        """How R reaches a cell."""
        return r_cell(self._index(cell), [axis.index for axis in self.axes])

    def python_subscript(self, cell: int) -> str:
        """How Python reaches a cell."""
        return python_cell(self.original, self._index(cell))

    def _index(self, cell: int) -> list[int]:
        return [int(i) for i in np.unravel_index(cell, self.shape)]


class Part(NamedTuple):
    """A field, column or element, and the subscript that reaches it in each language."""

    name: str | None
    value: Any
    r: str
    python: str


class Parts(NamedTuple):
    """The parts of a value, and their labels."""

    parts: list[Part]
    axis: Axis
    match_by_name: bool
    """True for a list's fields and a table's columns. Elsewhere order counts."""


class Table(NamedTuple):
    """Columns of one length, with the labels of their rows."""

    columns: Parts
    rows: int
    row_axis: Axis


def is_r_table(value: object) -> bool:
    """Whether a value from R was a data frame, and not a matrix with dimnames."""
    return isinstance(value, pd.DataFrame) and not is_r_matrix(value)


def flat(value: Any) -> Flat:
    """An array-like value's cells in row order, with None for any that are masked."""
    if isinstance(value, pd.MultiIndex):
        return value.to_numpy()
    if isinstance(value, pd.Series | pd.Index):
        value = value.array
    if type(value) in (pd.arrays.NumpyExtensionArray, pd.arrays.SparseArray):
        return np.asarray(value)
    if isinstance(value, ExtensionArray):
        return value
    if np.ma.is_masked(value):
        return np.where(value.mask, np.array(None), value.data.astype(object)).ravel()
    return np.asarray(value).ravel()


def as_array(value: Any) -> Array | None:
    """See a value as an array, if it is made of cells alone."""
    if isinstance(value, pd.DataFrame):
        return Array(value, flat(value), value.shape, _axes(value, [value.index, value.columns]))
    if isinstance(value, pd.Series):
        return Array(value, flat(value), value.shape, _axes(value, [value.index]))
    if isinstance(value, np.ndarray) and value.dtype.names is None:
        return Array(value, flat(value), value.shape, _axes(value, _dimnames(value)))
    if isinstance(value, pd.Index | ExtensionArray):
        return Array(value, flat(value), (len(value),), [Axis()])
    if isinstance(value, bytes | bytearray):
        return Array(value, np.frombuffer(value, np.uint8), (len(value),), [Axis()])
    if kind_of_type(type(value)) != Kind.OBJECTS:
        is_native = isinstance(value, int | float | complex | np.generic)
        return Array(value, np.array([value], None if is_native else object), (), [])
    if _is_plain_sequence(value):
        return _sequence_as_array(value)
    return None


def _is_plain_sequence(value: object) -> bool:
    return isinstance(value, SEQUENCES) and not isinstance(value, RList) and not _is_record(value)


def _is_record(value: object) -> bool:
    return isinstance(value, tuple) and hasattr(value, "_fields")


def _sequence_as_array(sequence: Any) -> Array | None:
    """Nested lists of single values are an array. Rows with their own labels or masks are not."""
    shape = [len(sequence)]
    cells = list(sequence)
    while True:
        cell_types = set(map(type, cells))
        if all(kind_of_type(cell_type) != Kind.OBJECTS for cell_type in cell_types):
            break
        if not all(map(_is_plain_row, cells)) or len(set(map(len, cells))) > 1 or len(shape) > 32:
            return None
        shape.append(len(cells[0]))
        cells = [cell for row in cells for cell in row]

    kinds = {kind_of_type(cell_type) for cell_type in cell_types}
    if kinds in ({Kind.NUMBERS}, {Kind.LOGICAL}):
        values = np.array(cells)
    else:
        values = np.fromiter(cells, object, len(cells))
    return Array(sequence, values, tuple(shape), [Axis()] * len(shape))


def _is_plain_row(row: object) -> bool:
    return _is_plain_sequence(row) or (type(row) is np.ndarray and row.ndim > 0)


def _dimnames(values: np.ndarray) -> list[pd.Index | None]:
    dimnames = r_attributes(values).get("dimnames")
    if dimnames is None:
        return [None] * values.ndim
    return [
        pd.Index(names.values, dtype=TEXT) if len(names.values) else None
        for names in dimnames.values
    ]


def _axes(value: Any, indexes: list[pd.Index | None]) -> list[Axis]:
    attributes = r_attributes(value)
    # R's tables, and the one-dimensional arrays of tapply, are labelled by the data's own values.
    is_table = "class" in attributes and "table" in attributes["class"].values
    are_values = is_table or (len(indexes) == 1 and "dimnames" in attributes)
    axes = [Axis(index, are_values) for index in indexes]
    if is_r_table(value):
        axes[0] = Axis(value.index, counts_rows=True)
    if "tsp" in attributes and axes and axes[0].is_blank:
        start, _, frequency = attributes["tsp"].values
        axes[0] = Axis(pd.Index(start + np.arange(len(value)) / frequency), frequency=frequency)
    return axes


def as_table(value: Any) -> Table | None:
    """See a DataFrame, or a dict or dataclass of equally long columns, as a table."""
    if isinstance(value, pd.DataFrame):
        return Table(_columns(value), len(value), Axis(value.index, counts_rows=True))
    fields = _fields(value)
    if fields is None:
        return None
    arrays = [as_array(part.value) for part in fields.parts]
    columns = [each for each in arrays if each is not None and len(each.shape) == 1]
    if not columns or len(columns) < len(arrays) or len({each.shape for each in columns}) > 1:
        return None
    labelled = [each.axes[0] for each in columns if not each.axes[0].is_blank]
    indexes = [axis.index for axis in labelled if axis.index is not None]
    if not all(index.equals(indexes[0]) for index in indexes):
        return None
    return Table(fields, columns[0].shape[0], labelled[0] if labelled else Axis())


def as_parts(value: Any) -> Parts | None:
    """See a value as its fields, its columns or its elements, if it has any."""
    if isinstance(value, pd.DataFrame):
        return _columns(value)
    if (fields := _fields(value)) is not None:
        return fields
    if isinstance(value, SEQUENCES):
        names = r_attributes(value).get("names")
        index = None if names is None else pd.Index(names.values, dtype=TEXT)
        parts = [Part(None, each, f"[[{i + 1}]]", f"[{i}]") for i, each in enumerate(value)]
        return Parts(parts, Axis(index), match_by_name=True)
    cells = as_array(value)
    return None if cells is None or not cells.shape else as_rows(cells)


def as_rows(cells: Array) -> Parts:
    """See a vector as its elements, and a matrix or table as its rows."""
    parts = []
    index = cells.axes[0].index
    rows = cells.flat if len(cells.shape) == 1 else cells.flat.reshape(cells.shape)
    for i, row in enumerate(rows):
        name = index[i] if index is not None and isinstance(index[i], str) else None
        r = f"[[{i + 1}]]" if len(cells.shape) == 1 else f"[{i + 1}{', ' * len(cells.axes[1:])}]"
        if len(cells.shape) == 2 and not cells.axes[1].is_blank:
            row = pd.Series(row, cells.axes[1].index)
        if is_r_table(cells.original) and len(row) and cells.original.columns.is_unique:
            row = dict(zip(cells.original.columns, row, strict=True))
        parts.append(Part(name, row, r, python_cell(cells.original, [i])))
    return Parts(parts, cells.axes[0], match_by_name=False)


def _columns(frame: pd.DataFrame) -> Parts:
    has_same_names = frame.columns.is_unique and not isinstance(frame.columns, pd.MultiIndex)
    parts = []
    for j, (name, column) in enumerate(frame.items()):
        r = f"[[{j + 1}]]"
        if is_r_matrix(frame):
            r = f"[, {j + 1}]"
        elif has_same_names and isinstance(name, str):
            r = r_field(name)
        python = f"[{quoted(name)}]" if has_same_names else f".iloc[:, {j}]"
        parts.append(Part(spell(name), column, r, python))
    axis = Axis(frame.columns, are_values=not Axis(frame.columns).is_blank)
    return Parts(parts, axis, match_by_name=not is_r_matrix(frame))


def _fields(value: Any) -> Parts | None:
    """The fields of a dict, named tuple, dataclass, namespace or structured array."""
    subscript = ".{}"
    if isinstance(value, Mapping):
        fields = dict(value)
        subscript = "[{}]"
    elif isinstance(value, np.ndarray) and value.dtype.names is not None:
        fields = {name: value[name] for name in value.dtype.names}
        subscript = "[{}]"
    elif _is_record(value):
        fields = {name: getattr(value, name) for name in value._fields}
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif isinstance(value, types.SimpleNamespace):
        fields = vars(value)
    else:
        return None

    parts = []
    for key, each in fields.items():
        python = subscript.format(key if subscript == ".{}" else quoted(key))
        parts.append(Part(spell(key), each, r_field(spell(key)), python))
    keys = pd.Index(list(fields), dtype=object, tupleize_cols=False)
    return Parts(parts, Axis(keys, are_values=True), match_by_name=True)


def selected(whole: Parts, selection: Selection, *, is_python: bool) -> Parts:
    """The named parts that are to be compared. Python's take R's names."""
    names = [part.name for part in whole.parts if part.name is not None]
    if len(names) < len(whole.parts):
        return whole
    parts = []
    for name, part in zip(names, whole.parts, strict=True):
        r_name = selection.in_r(name) if is_python else name
        if selection.takes(r_name) and not (is_python and selection.is_replaced(name)):
            parts.append(part._replace(name=r_name))
    labels = pd.Index([part.name for part in parts], dtype=object)
    return Parts(parts, Axis(labels, are_values=True), match_by_name=True)


def describe(value: Any) -> str | None:
    """Say what a value is, or return None if it is of a type that cannot be compared."""
    if value is None:
        return "nothing (NULL or None)"
    if isinstance(value, pd.DataFrame):
        return f"a table of {len(value):,} rows"
    cells = as_array(value)
    if cells is not None and not cells.shape and kind_of(cells.flat) != Kind.OBJECTS:
        return f"the single value {quoted(value)[:200]}"
    if cells is not None and cells.shape:
        return f"{kind_of(cells.flat)} of shape {cells.shape}"
    parts = as_parts(value)
    return None if parts is None else f"a list of {len(parts.parts):,} parts"
