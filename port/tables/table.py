"""A table that has been read, whose columns are checked when they are asked for."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from port.errors import InputError
from port.tables import names as column_names
from port.tables.columns import Column
from port.tables.fields import Fields
from port.tables.footers import SummaryRow, summary_rows


@dataclass(frozen=True, eq=False)
class Table:
    """What `read_table` returns.

    Attributes
    ----------
    names : list of str
        The names of the columns. One with no name, such as R's row names, is left out.

    Notes
    -----
    R's `read.csv` decides every column's type at once, and makes text of a column with one slip
    in it. Here a column is read when it is asked for, a slip is an error that names its line, and
    a column that nobody uses decides nothing.

    Examples
    --------
    >>> from pathlib import Path
    >>> from port import read_table
    >>> _ = Path("prices.csv").write_text("item;price\\ntea;2,5\\ncake;4\\n")
    >>> read_table("prices.csv").column("price").tolist()
    [2.5, 4.0]
    """

    names: list[str]
    fields: Fields = field(repr=False)
    positions: list[int] = field(repr=False)
    wanted: Collection[str] = field(repr=False)
    decimal: str | None = field(repr=False)

    def __len__(self) -> int:
        return len(self.fields.cells)

    def frame(
        self,
        names: Iterable[str] | None = None,
        *,
        categories: Collection[str] = (),
        numeric: bool = False,
    ) -> pd.DataFrame:
        """Return these columns, or all, indexed by line number.

        Parameters
        ----------
        names : iterable of str, optional
            As the file spells them, as R's `read.csv` would, or in another case.
        categories : collection of str
            Columns in which words among numbers are categories. Elsewhere they are refused.
        numeric : bool
            Whether every column has to hold finite numbers, which are then doubles.
        """
        asked = []
        for name in self.names if names is None else names:
            position = self._position(name)
            asked.append(Column(self.fields, position, name, numeric, name in categories))
        used = asked + self._also_wanted(asked)

        labels = {column.position for column in used if column.is_text}
        for row in self._summary_rows:
            if row.is_total and row.column not in labels:
                raise self._summary_fault(row)
        frame = pd.DataFrame({column.name: self._values(column, used) for column in asked})
        for row in self._summary_rows:
            if self._sums_up(row, frame, roughly=row.column not in labels):
                raise self._summary_fault(row)
        return frame

    def column(self, name: str) -> pd.Series:
        """Return one column: numbers, logical values or text."""
        return self.frame([name])[name]

    def numbers(self, name: str) -> pd.Series:
        """Return one column that has to hold finite numbers."""
        return self.frame([name], numeric=True)[name]

    def all_names(self, preferred: Collection[str]) -> list[str]:
        """Return every column's name, in the `preferred` spelling for those that have one."""
        spellings = {self._position(name): name for name in preferred}
        names = [
            spellings.get(position, name)
            for position, name in zip(self.positions, self.names, strict=True)
        ]
        return names + [name for name in preferred if name not in names]

    def _position(self, name: str) -> int:
        found = column_names.find(name, self.names)
        source = self.fields.source
        if not found:
            listed = ", ".join(self.names[:30])
            if len(self.names) > 30:
                listed += ", …"
            raise InputError(f"{source} has no column {name!r}. Its columns are: {listed}.")
        if len(found) > 1:
            raise InputError(
                f"{source} has {len(found)} columns named {name!r}. Rename all but one."
            )
        return self.positions[found[0]]

    def _also_wanted(self, asked: list[Column]) -> list[Column]:
        """The columns that the table was read for, apart from those asked for now."""
        taken = {column.position for column in asked}
        columns = []
        for name in self.wanted:
            for found in column_names.find(name, self.names):
                if self.positions[found] not in taken:
                    columns.append(Column(self.fields, self.positions[found], name))
        return columns

    def _values(self, column: Column, used: list[Column]) -> pd.Series:
        if column.is_logical:
            values = column.as_logical()
        elif column.is_text:
            values = column.as_text()
        else:
            values = column.as_numbers(self.decimal or column.decimal_mark(used))
        if not column.must_be_numbers:
            return values
        values = pd.Series(values.to_numpy(float, na_value=np.nan), values.index, copy=False)
        infinite = values.index[np.isinf(values)]
        if len(infinite):
            problem = "is not finite. Correct it, or leave it empty"
            raise column.fault(str(values[infinite[0]]), problem, infinite[0])
        return values

    @cached_property
    def _summary_rows(self) -> list[SummaryRow]:
        return summary_rows(self.fields.cells)

    def _sums_up(self, row: SummaryRow, frame: pd.DataFrame, *, roughly: bool) -> bool:
        first = self._summary_rows[0].line
        for _, column in frame.select_dtypes("number").astype(float).items():
            if row.sums_up(column, first, roughly=roughly):
                return True
        return False

    def _summary_fault(self, row: SummaryRow) -> InputError:
        return InputError(
            f"{self.fields.source}, line {row.line} is a row of totals ({row.label!r}). "
            "Delete it, or rename it if it is an observation."
        )
