"""Where a formula's names are looked up: a table's columns, its matrices, and values by name."""

import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from port.errors import FormulaError, InputError
from port.numerics import checks
from port.numerics.frames import as_pandas

Data = Any
"""A pandas, Polars or Arrow table, or a dict of columns, matrices and single values."""


class Variables:
    """A table, and the named values that do not fit in one."""

    def __init__(self, data: Data, values: Mapping[str, Any]) -> None:
        self.others = {_spelt(name): as_pandas(value) for name, value in values.items()}
        data = as_pandas(data)
        in_data = None
        if isinstance(data, Mapping):
            given = {_spelt(name): as_pandas(value) for name, value in data.items()}
            in_data = [name for name, value in given.items() if _dimensions(value) > 0]
            self.others |= {name: each for name, each in given.items() if _dimensions(each) != 1}
            data = {
                name: _keeping_dates(each) for name, each in given.items() if _dimensions(each) == 1
            }
        if not isinstance(data, pd.DataFrame):
            try:
                data = pd.DataFrame(data)
            except ValueError, TypeError:
                raise InputError(
                    'The data must be a table, or a dict of equally long lists such as {"a": [1]}.'
                ) from None
        self.table = data
        columns = [_spelt(name) for name in data.columns.tolist()]
        self._positions: dict[str, list[int]] = {}
        for position, name in enumerate(columns):
            self._positions.setdefault(name, []).append(position)
        self.names = tuple(columns if in_data is None else in_data)
        """Those that a dot stands for."""

    def __contains__(self, name: str) -> bool:
        return name in self._positions or name in self.others

    def __getitem__(self, name: str) -> pd.Series | pd.DataFrame:
        """A column or, for a matrix, a table. As in R, the data's own names come first."""
        positions = self._positions.get(name, [])
        if len(positions) > 1:
            raise FormulaError(
                f"There are {len(positions)} columns named {name!r}. Rename all but one."
            )
        if positions:
            label = self.table.columns[positions[0]]
            return self.table[label] if isinstance(label, str) else self.table.iloc[:, positions[0]]
        if name not in self.others:
            choices = ", ".join([*self._positions, *self.others][:30])
            raise FormulaError(f"There is no column {name!r}. Choose from: {choices}.")
        value = self.others[name]
        if _dimensions(value) == 2:
            return pd.DataFrame(value)
        return pd.Series(_keeping_dates(value) if _dimensions(value) else [value])

    def index(self, rows: int) -> pd.Index:
        """The labels of the rows. With no column to give them, they are counted."""
        if self._positions:
            return self.table.index
        labelled = [
            each for each in self.others.values() if isinstance(each, pd.Series | pd.DataFrame)
        ]
        return next((each.index for each in labelled if len(each) == rows), pd.RangeIndex(rows))

    def refuse_other_orders(self) -> None:
        """Rows pair by position, which is not what labels in another order would mean."""
        labelled = {name: each for name, each in self.others.items() if hasattr(each, "axes")}
        for name, each in labelled.items():
            checks.same_label_order(name, each.index, self.index(len(each)))


def _spelt(name: object) -> str:
    return unicodedata.normalize("NFC", str(name))


def _dimensions(value: Any) -> int:
    if isinstance(value, list | tuple):
        return 2 if value and isinstance(value[0], list | tuple | np.ndarray) else 1
    return getattr(value, "ndim", 1 if isinstance(value, range) else 0)


def _keeping_dates(column: Any) -> Any:
    """pandas would turn NumPy's dates into times, which count seconds where dates count days."""
    if isinstance(column, np.ndarray) and column.dtype == "datetime64[D]":
        return column.astype(object)
    return column
