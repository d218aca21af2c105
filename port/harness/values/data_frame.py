"""R's data frames and tibbles, as DataFrames."""

import numpy as np
import pandas as pd

from port.harness.values import array, atomic, column, names, wire
from port.harness.values.attributes import Notes, notes_of, strings
from port.harness.values.converter import Converter
from port.harness.values.wire import NA_INTEGER, Node
from port.numerics.frames import TEXT


def from_r(node: Node, convert: Converter) -> pd.DataFrame | None:
    """The DataFrame. A table that pandas cannot hold, as with a matrix in it, stays a list."""
    if node.type != "list" or "data.frame" not in strings(node.attributes, "class"):
        return None
    own = dict(node.attributes)
    headings = strings(own, "names")
    if not {"names", "row.names"} <= own.keys():
        return None
    if len(headings) != len(node.values) or None in headings:
        return None
    del own["names"]
    index = _index(own.pop("row.names"))
    for part in node.values:
        if len(part.values) != len(index) or {"dim", "row.names"} & part.attributes.keys():
            return None

    columns = {}
    notes = Notes(own)
    for j, (heading, part) in enumerate(zip(headings, node.values, strict=True)):
        values, rest = column.from_r(part, convert)
        columns[j] = column.as_series(values)
        if rest and headings.count(heading) > 1:  # attributes are remembered by the column's name
            return None
        if rest:
            notes.columns[heading] = (values.dtype.kind, rest)

    frame = pd.DataFrame(columns, pd.RangeIndex(len(index)), copy=False)
    frame.index = index
    frame.columns = pd.Index(headings, dtype=TEXT)
    if strings(own, "class") == ["data.frame"]:
        del own["class"]
    if notes.own or notes.columns:
        frame.attrs["r"] = notes
    return frame


def to_r(value: object, place: str, convert: Converter) -> Node | None:
    """The data frame."""
    if not isinstance(value, pd.DataFrame) or array.is_matrix(value):
        return None
    notes = notes_of(value)
    attributes = {
        "names": names.to_r(value.columns, place) or wire.text(*map(str, value.columns)),
        "class": wire.text("data.frame"),
        "row.names": _row_names(value.index, place),
    }
    if not notes.is_matrix:
        attributes |= notes.own
    columns = []
    for heading, cells in value.items():
        columns.append(column.to_r(cells.array, notes.of(cells), f"{place}[{heading!r}]", convert))
    return Node("list", columns, attributes)


def _index(row_names: Node) -> pd.Index:
    """R's row numbers count from 1, and automatic ones are stored as NA and their count."""
    if row_names.type == "character":
        return names.from_r(row_names)
    if len(row_names.values) == 2 and row_names.values[0] == NA_INTEGER:
        return pd.RangeIndex(abs(int(row_names.values[1])))
    return pd.Index(row_names.values.astype(np.int64) - 1)


def _row_names(index: pd.Index, place: str) -> Node:
    if labels := names.to_r(index, place):
        return labels
    if len(index) == 0 or not index.equals(pd.RangeIndex(len(index))):
        numbers = atomic.integers(index.to_numpy() + 1, place)
        if numbers.type == "integer":
            return numbers
    return Node("integer", np.array([NA_INTEGER, -len(index)], np.int32))
