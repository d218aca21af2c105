"""Tables that were saved with their types: R's own files, and Parquet."""

import io
import warnings
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from port.errors import InputError
from port.numerics.dates import unit_of
from port.numerics.frames import as_pandas
from port.tables.table import Table

R_SUFFIXES = (".rds", ".rdata", ".rda")
PARQUET_SUFFIXES = (".parquet", ".pq")


class StoredTable(Table):
    """A DataFrame behind `Table`'s methods. Its rows count from 1."""

    def __init__(self, data: pd.DataFrame, source: str) -> None:
        super().__init__([str(name) for name in data.columns], source)
        self._data = data.set_axis(pd.RangeIndex(1, len(data) + 1))

    def __len__(self) -> int:
        return len(self._data)

    def _frame(self, names: Iterable[str], categories: Collection[str], numeric: bool) -> Any:
        columns = {name: self._data.iloc[:, self._position(name)] for name in names}
        if numeric:
            columns = {name: self._numbers(name, each) for name, each in columns.items()}
        return pd.DataFrame(columns, self._data.index)

    def _numbers(self, name: str, column: pd.Series) -> pd.Series:
        if unit_of(column):
            return column
        if column.dtype.kind not in "biuf":
            raise InputError(f"{self.source}: column {name!r} is not numbers. Choose another.")
        return pd.Series(column.to_numpy(float, na_value=np.nan), column.index)


def parquet_frames(content: bytes) -> dict[str, pd.DataFrame]:
    """The file's one table, less any row labels that pandas stored with no name."""
    from pyarrow import parquet

    frame = as_pandas(parquet.read_table(io.BytesIO(content)))
    return {"": frame.drop(columns="__index_level_0__", errors="ignore")}


def r_frames(content: bytes) -> dict[str, pd.DataFrame]:
    """The data frames in an .rds or an .RData file, by name. No R code runs."""
    import rdata

    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "Date": _dates, "POSIXct": _times}
    classes["integer64"] = _long_integers
    with warnings.catch_warnings(action="ignore"):  # of classes such as tbl_df, which add nothing
        parsed = rdata.parser.parse_data(content)
        value = rdata.conversion.convert(parsed, classes, default_encoding="utf-8")
    objects = value if isinstance(value, dict) else {"": value}
    return {str(name): each for name, each in objects.items() if isinstance(each, pd.DataFrame)}


def _times(seconds: Any, _: Mapping[str, Any]) -> Any:
    return pd.to_datetime(np.ma.filled(np.ma.asarray(seconds, float), np.nan), unit="s").to_numpy()


def _dates(days: Any, attributes: Mapping[str, Any]) -> Any:
    return pd.Series(_times(86400.0 * days, attributes)).dt.date.array


def _long_integers(doubles: Any, _: Mapping[str, Any]) -> Any:
    """The package bit64 keeps each in the bits of a double, with the least for NA."""
    values = np.asarray(doubles, np.float64).view(np.int64)
    return pd.arrays.IntegerArray(values, values == np.iinfo(np.int64).min)
