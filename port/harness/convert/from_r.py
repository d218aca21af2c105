"""R values as natural Python ones, losing nothing.

Each step takes the attributes that it can express and leaves the rest to be remembered. A value
that the natural type cannot hold exactly, such as half a Date, stays as numbers with attributes.
"""

import zoneinfo
from typing import Any

import numpy as np
import pandas as pd

from port.harness.convert import wire
from port.harness.convert.attributes import (
    SECONDS_IN,
    STORAGE,
    Attributes,
    Notes,
    RArray,
    RDict,
    RList,
)
from port.harness.convert.wire import NA_INTEGER, NA_REAL, Node


def from_r(node: Node) -> Any:
    if node.type == "NULL":
        return None
    if node.type == "list":
        frame = _frame(node) if "data.frame" in _strings(node.attributes, "class") else None
        return _list(node) if frame is None else frame
    if "dim" in node.attributes:
        return _array(node)
    if not node.attributes:
        return _bare(node)
    values, rest = _column(node)
    if "names" in rest:
        return _series(values, rest, _index(rest.pop("names")))
    if isinstance(values, np.ndarray) and values.dtype == "M8[D]" and list(rest) == ["class"]:
        return values[0] if len(values) == 1 else values
    if isinstance(values, np.ndarray) and values.dtype.kind != "M":
        return values.view(RArray).keeping(rest)
    if isinstance(values, pd.Categorical) and not rest:
        return values
    if len(values) == 1 and not rest and values.dtype.kind in "Mm" and not pd.isna(values[0]):
        return values[0]
    return _series(values, rest, None)


def _bare(node: Node) -> Any:
    if node.type == "raw":
        return node.values.tobytes()
    values = node.values if node.type == "character" else _plain(node)
    if len(values) != 1 or not isinstance(values, np.ndarray) or values[0] is None:
        return pd.NA if node.type == "logical" and len(values) == 1 else values
    return values.item()


def _plain(node: Node) -> Any:
    """The elements alone: NumPy's type if it can hold their NAs, and pandas' if not."""
    if node.type == "character":
        return pd.array(node.values, dtype="str", copy=False)
    if node.type not in ("logical", "integer"):
        return node.values
    missing = node.values == NA_INTEGER
    if node.type == "logical":
        return (
            pd.arrays.BooleanArray(node.values != 0, missing) if missing.any() else node.values != 0
        )
    return pd.arrays.IntegerArray(node.values, missing) if missing.any() else node.values


def _strings(attributes: Attributes, name: str) -> list[Any]:
    node = attributes.get(name)
    return node.values.tolist() if node and node.type == "character" and not node.attributes else []


def _index(labels: Node) -> pd.Index:
    return pd.Index(labels.values, dtype="str")


def _objects(values: list[Any]) -> Any:
    return np.fromiter(values, object, len(values))


def _column(node: Node) -> tuple[Any, Attributes]:
    """A vector as a one-dimensional array, and the attributes that the array does not express."""
    rest, classes = dict(node.attributes), _strings(node.attributes, "class")
    if node.type in ("list", "raw"):
        values = (
            _objects([from_r(each) for each in node.values]) if node.type == "list" else node.values
        )
        return values, rest | {STORAGE: wire.text(node.type)}
    if node.type == "integer" and classes in (["factor"], ["ordered", "factor"]):
        levels, codes = (
            _strings(rest, "levels"),
            np.where(node.values == NA_INTEGER, 0, node.values) - 1,
        )
        if "levels" in rest and len(set(levels) - {None}) == len(rest["levels"].values) > codes.max(
            initial=-1
        ):
            del rest["class"]
            return pd.Categorical.from_codes(
                codes, _index(rest.pop("levels")), len(classes) == 2
            ), rest
    if node.type in ("integer", "double") and (times := _times(node, classes)):
        return times
    return _plain(node), rest


def _numbers(node: Node) -> Any:
    return (
        np.where(node.values == NA_INTEGER, NA_REAL, node.values)
        if node.type == "integer"
        else node.values
    )


def _times(node: Node, classes: list[str]) -> tuple[Any, Attributes] | None:
    rest = dict(node.attributes) | (
        {STORAGE: wire.text("integer")} if node.type == "integer" else {}
    )
    if classes == ["Date"]:
        days = _ticks(_numbers(node), 1, 1)
        return (
            None
            if days is None or np.abs(days[days > -(2**63)]).max(initial=0) > 1e9
            else (days.view("M8[D]"), rest)
        )
    [unit] = _strings(rest, "units")[:1] or [None]
    if classes != ["POSIXct", "POSIXt"] and not (classes == ["difftime"] and unit in SECONDS_IN):
        return None
    for resolution, per_second in (("us", 10**6), ("ns", 10**9)):
        ticks = _ticks(
            _numbers(node), per_second, SECONDS_IN[unit] if classes == ["difftime"] else 1
        )
        if ticks is None:
            continue
        del rest["class"]
        if classes == ["difftime"]:
            if unit == "secs":
                del rest["units"]
            return pd.array(ticks.view(f"m8[{resolution}]")), rest
        times, zone = pd.array(ticks.view(f"M8[{resolution}]")), _strings(rest, "tzone")
        if len(zone) == 1 and (zone == [""] or _is_zone(zone[0])):
            del rest["tzone"]
            return (times.tz_localize("UTC").tz_convert(zone[0]) if zone[0] else times), rest
        return times, {"tzone": Node("NULL")} | rest
    return None


def _is_zone(name: str) -> bool:
    try:
        return bool(zoneinfo.ZoneInfo(name))
    except (KeyError, ValueError, TypeError, OSError):
        return False


def _ticks(numbers: Any, per_second: int, seconds_each: int) -> Any:
    """Whole ticks, with NaT's code for NA, or None if they would not give the same numbers back."""
    missing = wire.is_na(numbers)
    known, per_unit = np.where(missing, 0, numbers), per_second * seconds_each
    if not (np.abs(known) < 9e18 / per_unit).all():
        return None
    whole = np.trunc(known)
    ticks = whole.astype(np.int64) * per_unit + np.rint((known - whole) * per_unit).astype(np.int64)
    return (
        np.where(missing, -(2**63), ticks)
        if (wire.in_units(ticks, per_unit) == known).all()
        else None
    )


def _as_series(values: Any, index: pd.Index | None = None) -> pd.Series:
    return pd.Series(values, index, dtype=object if values.dtype == object else None, copy=False)


def _series(values: Any, rest: Attributes, index: pd.Index | None) -> pd.Series:
    series = _as_series(values, index)
    if rest:
        series.attrs["r"] = Notes(columns={None: (values.dtype.kind, rest)})
    return series


def _array(node: Node) -> Any:
    rest = dict(node.attributes)
    shape, values = rest["dim"].values.tolist(), node.values
    if not rest["dim"].attributes and len(shape) > 1:
        del rest["dim"]
    if node.type == "logical":
        values = _plain(node)
        values = (
            values if isinstance(values, np.ndarray) else values.to_numpy(object, na_value=None)
        )
    elif node.type == "integer" and (values == NA_INTEGER).any():
        values = _numbers(node)
    if node.type == "raw" or (node.type in ("logical", "integer") and values.dtype.kind in "Of"):
        rest[STORAGE] = wire.text(node.type)
    values = values.reshape(shape, order="F")
    labels = rest.get("dimnames")
    if labels is None or len(shape) != 2 or not values.size or not _plain_dimnames(labels):
        return values.view(RArray).keeping(rest) if rest else values
    del rest["dimnames"]
    axes = [
        pd.RangeIndex(n) if each.type == "NULL" else _index(each)
        for each, n in zip(labels.values, shape, strict=True)
    ]
    for axis, title in zip(axes, _strings(labels.attributes, "names"), strict=False):
        axis.name = title
    frame = pd.DataFrame(values, *axes, dtype=values.dtype, copy=False)
    frame.attrs["r"] = Notes(rest, is_matrix=True)
    return frame


def _plain_dimnames(labels: Node) -> bool:
    return not any(each.attributes for each in labels.values) and None not in _strings(
        labels.attributes, "names"
    )


def _list(node: Node) -> Any:
    values, rest = [from_r(each) for each in node.values], dict(node.attributes)
    names = _strings(rest, "names")
    if "names" not in rest or len(set(names) - {"", None}) != len(values):
        return RList(values).keeping(rest)
    del rest["names"]
    named = dict(zip(names, values, strict=True))
    return RDict(named).keeping(rest) if rest else named


def _frame(node: Node) -> pd.DataFrame | None:
    """None if pandas has no such table: one with a matrix or another table as a column, say."""
    own, names = dict(node.attributes), _strings(node.attributes, "names")
    if (
        own.pop("names", None) is None
        or len(names) != len(node.values)
        or None in names
        or "row.names" not in own
    ):
        return None
    rows = own.pop("row.names")
    if rows.type == "character":
        index = _index(rows)
    elif len(rows.values) == 2 and rows.values[0] == NA_INTEGER:
        index = pd.RangeIndex(abs(int(rows.values[1])))
    else:
        index = pd.Index(rows.values.astype(np.int64) - 1)
    if any(
        len(each.values) != len(index) or {"dim", "row.names"} & set(each.attributes)
        for each in node.values
    ):
        return None
    columns = [_column(each) for each in node.values]
    notes = {
        name: (values.dtype.kind, rest)
        for name, (values, rest) in zip(names, columns, strict=True)
        if rest
    }
    if any(names.count(name) > 1 for name in notes):
        return None
    frame = pd.DataFrame(
        {j: _as_series(values) for j, (values, _) in enumerate(columns)},
        pd.RangeIndex(len(index)),
        copy=False,
    )
    frame.index, frame.columns = index, pd.Index(names, dtype="str")
    if _strings(own, "class") == ["data.frame"]:
        del own["class"]
    if own or notes:
        frame.attrs["r"] = Notes(own, notes)
    return frame
