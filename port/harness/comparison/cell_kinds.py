"""What a flat array holds, and its elements in a form that arithmetic can compare."""

import datetime
import decimal
import numbers
import sys
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from port.harness.values.converter import Flat
from port.harness.values.wire import NA_REAL


class Kind(StrEnum):
    """Differences of storage, such as integer against double, are not differences of kind."""

    NUMBERS = "numbers"
    LOGICAL = "logical values"
    TEXT = "text"
    TIMES = "times"
    DURATIONS = "durations"
    MISSING = "missing values"
    OBJECTS = "objects"


_DTYPE_KINDS = {
    **dict.fromkeys("iufc", Kind.NUMBERS),
    **dict.fromkeys("UT", Kind.TEXT),
    "b": Kind.LOGICAL,
    "M": Kind.TIMES,
    "m": Kind.DURATIONS,
}
# The first match counts: bool is a number to Python, and timedelta64 is one to NumPy.
_TYPE_KINDS: list[tuple[tuple[type, ...], Kind]] = [
    ((type(None), type(pd.NA), type(pd.NaT)), Kind.MISSING),
    ((bool, np.bool_), Kind.LOGICAL),
    ((str,), Kind.TEXT),
    ((datetime.date, np.datetime64), Kind.TIMES),
    ((datetime.timedelta, np.timedelta64), Kind.DURATIONS),
    ((numbers.Complex, decimal.Decimal), Kind.NUMBERS),
]


def kind_of_type(cell_type: type) -> Kind:
    """The kind of a single value of this type."""
    for types, kind in _TYPE_KINDS:
        if issubclass(cell_type, types):
            return kind
    return Kind.OBJECTS


def kind_of(values: Flat) -> Kind:
    """What an array holds. Among values of another kind, NaN is a missing one of those."""
    if isinstance(values.dtype, pd.CategoricalDtype | pd.StringDtype):
        return Kind.TEXT
    if values.dtype.kind in _DTYPE_KINDS:
        return _DTYPE_KINDS[values.dtype.kind]
    kinds = {kind_of_type(cell_type) for cell_type in set(map(type, values))} - {Kind.MISSING}
    if len(kinds) > 1 and Kind.OBJECTS not in kinds:
        present = values[~pd.isna(values)]
        kinds = {kind_of_type(cell_type) for cell_type in set(map(type, present))}
    if len(kinds) > 1:
        return Kind.OBJECTS
    return kinds.pop() if kinds else Kind.MISSING


def comparable(r: Flat, python: Flat, kind: Kind) -> tuple[NDArray[Any], NDArray[Any]]:
    """Both sides as NumPy arrays of numbers or times. Text becomes codes that both sides share."""
    if kind == Kind.TEXT:
        both = np.concatenate([np.asarray(r, object), np.asarray(python, object)])
        codes = pd.factorize(both)[0]
        return codes[: len(r)], codes[len(r) :]
    return _as_numpy(r, kind), _as_numpy(python, kind)


def _as_numpy(values: Flat, kind: Kind) -> NDArray[Any]:
    if kind == Kind.TIMES:
        return np.asarray(pd.to_datetime(values, utc=True).tz_localize(None))
    if kind == Kind.DURATIONS:
        return np.asarray(pd.to_timedelta(values))
    if not isinstance(values, np.ndarray):
        return values.to_numpy(float, na_value=NA_REAL)
    if values.dtype.kind == "f":
        return values.astype(np.float64, copy=False)
    if values.dtype.kind != "O":
        return values
    can_be_nan = np.array([isinstance(cell, float | complex | np.inexact) for cell in values], bool)
    absent = pd.isna(values) & ~can_be_nan
    is_complex = any(isinstance(cell, complex | np.complexfloating) for cell in values)
    cells = np.where(absent, NA_REAL, values)
    if is_complex:
        return cells.astype(complex)
    return np.fromiter(map(_as_double, cells), float, len(cells))


def _as_double(number: Any) -> float:
    """A number too large for a double becomes the largest, which still differs from Inf."""
    try:
        return float(number)
    except OverflowError:
        return sys.float_info.max if number > 0 else -sys.float_info.max


def utc_offsets(times: Flat) -> NDArray[np.float64]:
    """How many seconds each time's clock is ahead of UTC. A time with no zone is in UTC."""
    offsets = np.zeros(len(times))
    if getattr(times, "tz", None) is not None:
        ahead = times.tz_localize(None) - times.tz_convert(None)
        return np.nan_to_num(ahead.total_seconds())
    if times.dtype == object:
        for i, time in enumerate(times):
            if getattr(time, "tzinfo", None) is not None:
                offsets[i] = time.utcoffset().total_seconds()
    return offsets
