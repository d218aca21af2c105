"""Text columns alike under pandas 2 and 3, and other libraries' tables as pandas' own."""

from typing import Any

import numpy as np
import pandas as pd

PACKAGES = ("polars", "pyarrow")
TEXT: Any = pd.Series([""]).dtype
"""The type in which this pandas holds text: `object` before pandas 3, and `str` since."""


def holds_text(values: pd.Series | pd.Index) -> bool:
    """Whether a column or an index holds text alone, apart from any missing values."""
    if values.dtype == object:
        return pd.api.types.infer_dtype(values, skipna=True) in ("string", "empty")
    return isinstance(values.dtype, pd.StringDtype)


def to_text(values: Any) -> Any:
    """A column or an index as text. What is missing stays so, where pandas 2 would write "nan"."""
    return values.astype(str).where(values.notna())


def as_pandas(value: Any) -> Any:
    """A DataFrame or a Series in place of either library's. Anything else is left as it is."""
    if not type(value).__module__.startswith(PACKAGES):
        return value
    import narwhals as nw

    native = nw.from_native(value, allow_series=True, pass_through=True)
    if isinstance(native, nw.LazyFrame):
        native = native.collect()
    if isinstance(native, nw.DataFrame):
        return pd.DataFrame({name: _column(native[name]) for name in native.columns}, copy=False)
    return _column(native).rename(native.name or None) if isinstance(native, nw.Series) else value


def _column(column: Any) -> pd.Series:
    """Polars' own conversion would need pyarrow."""
    import narwhals as nw

    dtype = column.dtype
    if dtype == nw.Categorical and column.implementation.is_pyarrow():
        return pd.Series(column.to_native().to_pandas())  # narwhals would lose the levels' order
    is_whole = dtype.is_integer() or dtype == nw.Boolean
    if is_whole and column.null_count():
        return pd.Series(column.to_list(), dtype="Int64" if dtype.is_integer() else "boolean")
    if is_whole or dtype.is_float() or dtype == nw.Duration:
        return pd.Series(column.to_numpy(), copy=False)
    if dtype.is_numeric():
        return pd.Series(column.cast(nw.Float64).to_numpy(), copy=False)
    if dtype == nw.Datetime:
        times = pd.Series(column.to_numpy())
        return (
            times.dt.tz_localize("UTC").dt.tz_convert(dtype.time_zone) if dtype.time_zone else times
        )
    cells = np.fromiter(column.to_list(), object, len(column))
    # A Polars Categorical has no levels of its own, and so counts as text.
    if dtype == nw.Enum:
        return pd.Series(pd.Categorical(cells, list(dtype.categories)))
    return pd.Series(cells, dtype=TEXT if dtype in (nw.String, nw.Categorical) else object)
