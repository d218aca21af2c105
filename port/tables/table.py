"""A table that has been split into fields, and the meaning of each column."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from port.errors import InputError
from port.tables import numerals
from port.tables.layout import r_name

LOGICALS = {
    "TRUE": True,
    "True": True,
    "true": True,
    "FALSE": False,
    "False": False,
    "false": False,
}
LOGICALS |= {"T": True, "F": False}
PLACEHOLDERS = ["-", "–", "—", ".", "?"]  # for zero or for missing: only the user knows


@dataclass(frozen=True, eq=False)
class Table:
    """A parsed table. A column is checked when it is asked for, so an odd one that nobody uses does no harm."""

    source: str
    names: list[str]
    cells: pd.DataFrame
    """One column for each name, indexed by line number."""
    separator: str
    decimal: str | None

    def frame(
        self, names: Iterable[str] | None = None, *, categories: Collection[str] = ()
    ) -> pd.DataFrame:
        """These columns, or all: numbers, logicals or text, indexed by line number.

        A few words among numbers are taken for slips and refused, except in `categories`.
        """
        return pd.DataFrame(
            {
                name: self.column(name, mixed=name in categories)
                for name in (self.names if names is None else names)
            }
        )

    def all_names(self, preferred: Collection[str]) -> list[str]:
        """Every column's name, in R's spelling where that is among the `preferred`, and then any that are absent."""
        names = [
            r_name(name) if name not in preferred and r_name(name) in preferred else name
            for name in self.names
        ]
        return names + [name for name in preferred if name not in names]

    def numbers(self, name: str) -> pd.Series:
        """A column that has to hold finite numbers."""
        return self.column(name, numeric=True)

    def column(self, name: str, *, numeric: bool = False, mixed: bool = False) -> pd.Series:
        """The column of this name, as the file spells it or as R's `read.csv` would."""
        found = [j for j, each in enumerate(self.names) if each == name]
        found = found or [j for j, each in enumerate(self.names) if r_name(each) == name]
        if not found:
            listed = ", ".join(self.names[:30]) + ", …" * (len(self.names) > 30)
            raise InputError(f"{self.source} has no column {name!r}. Its columns are: {listed}.")
        if len(found) > 1:
            raise InputError(
                f"{self.source} has {len(found)} columns named {name!r}. Rename all but one."
            )
        cells = self.cells.iloc[:, found[0]].rename(name)
        cells = self._parsed(cells, numeric, mixed) if cells.dtype.kind == "O" else cells
        if numeric and np.isinf(cells).any():
            raise self._fault(
                cells.astype(str), np.isinf(cells), "is not finite. Correct it, or leave it empty"
            )
        return cells

    def _parsed(self, cells: pd.Series, numeric: bool, mixed: bool) -> pd.Series:
        cells = cells.astype("str").str.strip()
        counts = cells[~cells.isin(numerals.MISSING)].value_counts(sort=False)
        spellings = counts.index.tolist()
        if spellings and all(each in LOGICALS for each in spellings):
            return cells.map(LOGICALS).astype(float if numeric else "boolean")
        are_numbers = np.fromiter(map(numerals.is_number, spellings), bool)
        words = counts[~are_numbers & ~counts.index.isin(PLACEHOLDERS)].sum()
        if (
            not numeric
            and not are_numbers.all()
            and (mixed or not are_numbers.any() or words > counts[are_numbers].sum())
        ):
            return cells.mask(cells == "NA")
        mark = self.decimal or numerals.evident_mark(spellings)
        unsure = "." if self.separator == ";" else ","
        if mark is None and (
            vague := [each for each in spellings if unsure in each and numerals.is_ambiguous(each)]
        ):
            remedy = "Say which mark is the decimal one (--decimal point or --decimal comma)"
            raise self._fault(
                cells, cells.isin(vague), f"could be a decimal or thousands. {remedy}"
            )
        mark = mark or numerals.usual_mark(self.separator)
        values = {each: numerals.value(each, mark) for each in spellings}
        if bad := [each for each, value in values.items() if value is None]:
            problem = "is not a number. Correct it, or write NA if it is missing"
            if numerals.is_number(bad[0]):
                problem = f"does not use the decimal mark {mark!r} as the rest do. Correct it"
            elif not are_numbers.any():
                problem = "is not a number, and nor are the rest. Choose another column, or turn this one into numbers"
            elif not numeric:
                problem += "; or if the column holds categories, put factor() around its name"
            raise self._fault(cells, cells == bad[0], problem)
        return cells.map(values).astype(float)

    def _fault(self, cells: pd.Series, faulty: pd.Series, problem: str) -> InputError:
        line = faulty.idxmax()
        return InputError(
            f"{self.source}, line {line}: {cells[line][:60]!r} in column {cells.name!r} {problem}."
        )
