"""Tables that were saved with their types: R's own files, and Parquet."""

import io
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from port.errors import InputError
from port.numerics.dates import unit_of
from port.numerics.frames import to_text
from port.tables.table import Table

PARQUET_SUFFIXES = (".parquet", ".pq")


@dataclass(frozen=True)
class Unreadable:
    """Fills a column that cannot be read, which matters only if it is used."""

    problem: str


ORDER_LOST = Unreadable("has ordered categories whose order Parquet loses. Save them as text")


def is_unreadable(column: pd.Series) -> bool:
    """Whether a column is filled with `Unreadable`."""
    return len(column) > 0 and isinstance(column.iloc[0], Unreadable)


class StoredTable(Table):
    """A DataFrame behind `Table`'s methods. Its rows count from 1."""

    def __init__(self, data: pd.DataFrame, source: str) -> None:
        super().__init__([str(name) for name in data.columns], source)
        self._data = data.set_axis(pd.RangeIndex(1, len(data) + 1))

    def __len__(self) -> int:
        return len(self._data)

    def _frame(
        self, names: Iterable[str], categories: Collection[str], numeric: bool
    ) -> pd.DataFrame:
        columns = {name: self._data.iloc[:, self._position(name)] for name in names}
        for name, column in columns.items():
            if is_unreadable(column):
                raise InputError(f"{self.source}: column {name!r} {column.iloc[0].problem}.")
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
    """The file's one table. Row labels that have a name become a column."""
    from pyarrow import parquet

    table = parquet.read_table(io.BytesIO(content))
    frame = table.to_pandas()
    for column in (table.schema.pandas_metadata or {}).get("columns", []):
        name = column["name"]
        was_categorical = column["pandas_type"] == "categorical" and name in frame
        if not was_categorical or frame[name].dtype == "category":
            continue
        if column["metadata"]["ordered"]:
            frame[name] = ORDER_LOST
        else:
            frame[name] = frame[name].convert_dtypes().astype("category")
    frame = frame.reset_index(drop=not any(frame.index.names))
    for name, dtype in frame.dtypes.items():
        if dtype.kind == "m":
            frame[name] = frame[name].dt.total_seconds()
        elif isinstance(dtype, pd.PeriodDtype):
            frame[name] = to_text(frame[name])
    decimals = [name for name in frame if pd.api.types.infer_dtype(frame[name]) == "decimal"]
    return {"": frame.astype(dict.fromkeys(decimals, float))}
