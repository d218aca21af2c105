"""Find the array type that suits a run of Python objects."""

import datetime
from collections.abc import Collection

import numpy as np
import pandas as pd

from port.harness.values.atomic import too_long_an_integer
from port.harness.values.converter import Flat
from port.harness.values.wire import NA_REAL


def boxed(values: Collection[object]) -> Flat:
    """A flat array of these very objects, even if they are sequences themselves."""
    return np.fromiter(values, object, len(values))


def unboxed(cells: Flat, place: str) -> Flat | None:
    """Objects of one kind as an array of that kind, or None if they are of several."""
    content = pd.api.types.infer_dtype(cells, skipna=True)
    if content == "string" or all(cell is None for cell in cells):
        return pd.array(cells, dtype=pd.StringDtype("python"))  # Arrow would refuse some
    absent = np.array([cell is None or cell is pd.NA for cell in cells], bool)
    if absent.all() or content == "boolean":
        return pd.array(cells, dtype="boolean")
    # Among NaNs or NaTs alone, pandas finds nothing but gaps.
    if all(isinstance(cell, float) for cell in cells[~absent]):
        content = "floating"
    elif all(cell is pd.NaT for cell in cells[~absent]):
        content = "datetime"

    if content in ("integer", "floating", "mixed-integer-float", "integer-na"):
        if any(isinstance(cell, int | np.integer) and abs(int(cell)) > 2**53 for cell in cells):
            raise too_long_an_integer(place)
        if content == "integer":
            return pd.array(cells, dtype="Int64")
        return np.where(absent, NA_REAL, cells).astype(np.float64)
    if content == "complex":
        return np.where(absent, complex(NA_REAL, NA_REAL), cells).astype(np.complex128)
    if content == "date" and not any(isinstance(cell, datetime.datetime) for cell in cells):
        return np.where(pd.isna(cells), np.array(None), cells).astype("M8[D]")
    if content == "datetime64":
        return np.array(np.where(absent, np.datetime64("NaT", "D"), cells).tolist())
    if content in ("datetime", "timedelta", "timedelta64"):
        times = pd.array(cells.tolist())
        return times if times.dtype.kind in "Mm" else None
    return None
