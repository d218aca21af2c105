"""Python values as R's. The inverse of `from_r`; what R cannot hold exactly is refused."""

import datetime
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from port.harness.convert import wire
from port.harness.convert.attributes import SECONDS_IN, STORAGE, Attributes, Notes, Remembers, RList
from port.harness.convert.wire import NA_INTEGER, NA_REAL, Node
from port.harness.errors import ConversionError

SCALARS = (
    bool,
    int,
    float,
    complex,
    str,
    datetime.date,
    datetime.timedelta,
    np.generic,
    type(pd.NA),
)
TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}

# How to hold an object array, by what pandas finds among the cells that are not missing.
_HOLDERS = {
    "boolean": "boolean",
    "integer": "Int64",
    "floating": "Float64",
    "mixed-integer-float": "Float64",
    "integer-na": "Float64",
}


def to_r(value: Any, place: str = "the value") -> Node:
    """`place` names the value in a refusal."""
    kept = dict(value.kept) if isinstance(value, Remembers) else {}
    if value is None:
        return Node("NULL")
    if isinstance(value, bytes | bytearray):
        return Node("raw", np.frombuffer(value, np.uint8))
    if value is pd.NA:
        return Node("logical", np.array([NA_INTEGER], np.int32))
    if isinstance(value, SCALARS):
        simple = isinstance(value, bool | float | complex | np.generic) and not isinstance(
            value, str
        )
        return _vector(np.array([value], None if simple else object), {}, place)
    if isinstance(value, pd.DataFrame):
        return _frame(value, place)
    if isinstance(value, pd.Series):
        kept = _notes(value).of(value)
        return _vector(
            value.array,
            kept | ({"names": labels} if (labels := _labels(value.index, place)) else {}),
            place,
        )
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray) and not isinstance(
        value, pd.MultiIndex
    ):
        return _vector(pd.array(value), {}, place)
    if isinstance(value, np.ndarray):
        return _array(value, kept, place)
    if isinstance(value, Mapping):
        if not all(isinstance(key, str) for key in value):
            raise _refusal(place, "a mapping whose keys are not all strings", "Make them strings.")
        items = [to_r(each, f"{place}[{key!r}]") for key, each in value.items()]
        return Node("list", items, {"names": _text(np.array(list(value), object), place), **kept})
    if isinstance(value, list | tuple | range):
        if hasattr(value, "_asdict"):
            return to_r(value._asdict(), place)
        if not isinstance(value, RList) and all(
            each is None or isinstance(each, SCALARS) for each in value
        ):
            cells = np.fromiter(value, object, len(value))
            if (
                any(each is not None for each in value)
                and (vector := _unboxed(cells, place)) is not None
            ):
                return _vector(vector, {}, place)
        return Node("list", [to_r(each, f"{place}[{i}]") for i, each in enumerate(value)], kept)
    raise _refusal(
        place,
        f"of type {type(value).__name__}",
        "Pass numbers, text, arrays, tables, lists or dicts.",
    )


def _refusal(place: str, what: str, remedy: str) -> ConversionError:
    return ConversionError(f"{place} is {what}, which R cannot hold exactly. {remedy}")


def _notes(value: pd.Series | pd.DataFrame) -> Notes:
    notes = value.attrs.get("r")
    return notes if isinstance(notes, Notes) else Notes()


def _labels(index: pd.Index, place: str) -> Node | None:
    """An index as names. Integers are positions, and so give none."""
    if isinstance(index, pd.MultiIndex):
        raise _refusal(place, "indexed by several levels", "Call reset_index() first.")
    return (
        None
        if index.dtype.kind in "iu"
        else _text(index.astype("str").to_numpy(object, na_value=None), place)
    )


def _text(cells: Any, place: str) -> Node:
    try:
        if b"\0" in "".join(filter(None, cells.tolist())).encode():
            raise UnicodeError
    except UnicodeError:
        raise _refusal(place, "text with a NUL or a lone surrogate", "Pass it as bytes.") from None
    return Node("character", cells)


def _array(array: Any, kept: Attributes, place: str) -> Node:
    flat = np.asarray(array).ravel(order="F")
    if np.ma.is_masked(array):
        flat = np.where(array.mask.ravel(order="F"), np.array(None), flat.astype(object))
    shape = {"dim": Node("integer", np.array(array.shape, np.int32))} if array.ndim > 1 else {}
    return _vector(flat, shape | kept, place)


def _frame(frame: pd.DataFrame, place: str) -> Node:
    notes, rows, columns = _notes(frame), _labels(frame.index, place), _labels(frame.columns, place)
    if notes.is_matrix and frame.dtypes.nunique() == 1:
        labels = Node("list", [rows or Node("NULL"), columns or Node("NULL")])
        if (titles := [frame.index.name, frame.columns.name]) != [None, None]:
            labels.attributes["names"] = wire.text(*(str(title or "") for title in titles))
        return _array(frame.to_numpy(), notes.own | {"dimnames": labels}, place)
    if rows is None:
        automatic = len(frame) and frame.index.equals(pd.RangeIndex(len(frame)))
        rows = _integers(frame.index.to_numpy() + 1, None, place)
        if automatic or rows.type != "integer":
            rows = Node("integer", np.array([NA_INTEGER, -len(frame)], np.int32))
    values = [
        _vector(each.array, notes.of(each), f"{place}[{name!r}]") for name, each in frame.items()
    ]
    attributes = {
        "names": columns or wire.text(*map(str, frame.columns)),
        "class": wire.text("data.frame"),
    }
    return Node(
        "list", values, attributes | {"row.names": rows} | ({} if notes.is_matrix else notes.own)
    )


def _vector(values: Any, kept: Attributes, place: str) -> Node:
    """A flat array as an R vector. Remembered attributes go back on it, and NULL removes one."""
    kept = dict(kept)
    storage = kept.pop(STORAGE).values[0] if STORAGE in kept else None
    if isinstance(values, pd.arrays.NumpyExtensionArray | pd.arrays.SparseArray) and not isinstance(
        values.dtype, pd.StringDtype
    ):
        values = np.asarray(values)
    if (
        values.dtype == object
        and storage != "list"
        and (unboxed := _unboxed(values, place)) is not None
    ):
        values = unboxed
    if values.dtype == object:
        node = Node("list", [to_r(each, f"{place}[{i}]") for i, each in enumerate(values)])
    elif values.dtype.kind in "Mm":
        node = _times(values, kept)
    else:
        node = _atomic(values, place)
    node = _stored_as(storage, node)
    node.attributes = {
        name: each for name, each in (node.attributes | kept).items() if each.type != "NULL"
    }
    return node


def _stored_as(storage: str | None, node: Node) -> Node:
    """Go back to the type that R used, unless the values have been changed so that it cannot hold them."""
    if (
        storage == "raw"
        and node.type == "integer"
        and (node.values == node.values.astype(np.uint8)).all()
    ):
        return Node("raw", node.values.astype(np.uint8))
    if storage == "logical" and node.type == "character" and not node.values.any():
        return Node("logical", np.full(len(node.values), NA_INTEGER, np.int32))
    if storage == "integer" and node.type == "double":
        missing = np.isnan(node.values)
        known = np.where(missing, 0, node.values)
        if ((known == np.trunc(known)) & (np.abs(known) < 2**31)).all():
            return Node(
                "integer", np.where(missing, NA_INTEGER, known).astype(np.int32), node.attributes
            )
    return node


def _unboxed(cells: Any, place: str) -> Any:
    """Objects of one kind as an array of that kind, or None if they are of several."""
    kind = pd.api.types.infer_dtype(cells, skipna=True)
    if kind == "string":
        return pd.array(cells, dtype="str")
    absent = np.array([cell is None or cell is pd.NA for cell in cells], bool)
    if absent.all():
        return pd.array(cells, dtype="str" if all(cell is None for cell in cells) else "boolean")
    if all(
        isinstance(cell, float) for cell in cells[~absent]
    ):  # pandas finds nothing but gaps among NaNs
        kind = "floating"
    elif all(cell is pd.NaT for cell in cells[~absent]):
        kind = "datetime"
    if kind in _HOLDERS:
        if any(isinstance(cell, int | np.integer) and abs(int(cell)) > 2**53 for cell in cells):
            raise _refusal(
                place, "or holds an integer beyond 2⁵³", "Convert it to float or str first."
            )
        if _HOLDERS[kind] == "Float64":
            return np.where(absent, NA_REAL, cells).astype(np.float64)
        return pd.array(cells, dtype=_HOLDERS[kind])
    if kind == "complex":
        return np.where(absent, complex(NA_REAL, NA_REAL), cells).astype(np.complex128)
    if kind == "date" and not any(isinstance(cell, datetime.datetime) for cell in cells):
        return np.where(pd.isna(cells), np.array(None), cells).astype("M8[D]")
    if kind == "datetime64":
        return np.array(np.where(absent, np.datetime64("NaT", "D"), cells).tolist())
    if (
        kind in ("datetime", "timedelta", "timedelta64")
        and (times := pd.array(cells.tolist())).dtype.kind in "Mm"
    ):
        return times
    return None


def _atomic(values: Any, place: str) -> Node:
    if isinstance(values, pd.Categorical):
        levels = _text(values.categories.astype("str").to_numpy(object), place)
        classes = wire.text("ordered", "factor") if values.ordered else wire.text("factor")
        codes = np.where(values.codes < 0, NA_INTEGER, values.codes.astype(np.int32) + 1)
        return Node("integer", codes, {"levels": levels, "class": classes})
    kind, numpy = values.dtype.kind, isinstance(values, np.ndarray)
    if kind in "UT" or isinstance(values.dtype, pd.StringDtype):
        return _text(
            values.astype(object) if numpy else values.to_numpy(object, na_value=None), place
        )
    if kind == "b":
        return Node(
            "logical",
            values.astype(np.int32) if numpy else values.to_numpy(np.int32, na_value=NA_INTEGER),
        )
    if kind in "iu":
        return (
            _integers(values, None, place)
            if numpy
            else _integers(values.fillna(0).to_numpy(), values.isna(), place)
        )
    if kind == "f" and values.dtype.itemsize <= 8:
        return Node(
            "double",
            values.astype(np.float64, copy=False)
            if numpy
            else values.to_numpy(float, na_value=NA_REAL),
        )
    if kind == "c" and values.dtype.itemsize <= 16:
        return Node("complex", np.asarray(values, np.complex128))
    raise _refusal(
        place, f"of type {values.dtype}", "Convert it to float64, int, str or datetime first."
    )


def _integers(values: Any, missing: Any, place: str) -> Node:
    """R's integers if they fit, and otherwise its doubles."""
    size = max(int(values.max(initial=0)), -int(values.min(initial=0)))
    if size > 2**53:
        raise _refusal(place, "or holds an integer beyond 2⁵³", "Convert it to float or str first.")
    type_, na = ("integer", NA_INTEGER) if size < 2**31 else ("double", NA_REAL)
    values = values.astype(wire.DTYPES[type_], copy=False)
    return Node(type_, values if missing is None else np.where(missing, na, values))


def _times(values: Any, kept: Attributes) -> Node:
    days = values.dtype == "M8[D]" or (
        "class" in kept and kept["class"].values.tolist() == ["Date"]
    )
    times = pd.array(values.astype(f"{values.dtype.kind}8[s]") if _is_coarse(values) else values)
    if times.dtype.kind == "m":
        unit = kept.get("units", wire.text("secs"))
        seconds, attributes = (
            SECONDS_IN[unit.values[0]],
            {"class": wire.text("difftime"), "units": unit},
        )
    elif days:
        seconds, attributes = SECONDS_IN["days"], {"class": wire.text("Date")}
    else:
        zone = "" if times.tz is None else getattr(times.tz, "key", None) or _fixed_zone(times.tz)
        seconds, attributes = 1, {"class": wire.text("POSIXct", "POSIXt"), "tzone": wire.text(zone)}
    numbers = wire.in_units(times.asi8, seconds * TICKS_PER_SECOND[times.unit])
    return Node("double", np.where(times.isna(), NA_REAL, numbers), attributes)


def _fixed_zone(zone: datetime.tzinfo) -> str:
    """A zone without a name, in POSIX's notation, which counts westward."""
    minutes = int((zone.utcoffset(None) or datetime.timedelta()).total_seconds() // 60)
    return (
        f"UTC{'-' if minutes > 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"
        if minutes
        else "UTC"
    )


def _is_coarse(values: Any) -> bool:
    return (
        isinstance(values, np.ndarray) and np.datetime_data(values.dtype)[0] not in TICKS_PER_SECOND
    )
