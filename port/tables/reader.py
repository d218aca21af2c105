"""Read CSV and TSV as spreadsheets and R save them, or say why a file cannot be read for certain."""

import csv
import io
import itertools
import os
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from port.errors import InputError
from port.tables import numerals
from port.tables.layout import find_layout, r_name

MAX_BYTES = 2**31
LOGICALS = {"TRUE": True, "True": True, "true": True, "FALSE": False, "False": False, "false": False}
TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|average|mean)\b:?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Table:
    """A parsed table. A column is checked when it is asked for, so an odd one that nobody uses does no harm."""

    source: str
    names: list[str]
    cells: pd.DataFrame
    """One column for each name, indexed by line number."""
    separator: str
    decimal: str | None

    def frame(self, names: Iterable[str] | None = None) -> pd.DataFrame:
        """These columns, or all: numbers, logicals or text, indexed by line number."""
        return pd.DataFrame({name: self.column(name) for name in (self.names if names is None else names)})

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

    def column(self, name: str, *, numeric: bool = False) -> pd.Series:
        """The column of this name, as the file spells it or as R's `read.csv` would."""
        found = [j for j, each in enumerate(self.names) if each == name]
        found = found or [j for j, each in enumerate(self.names) if r_name(each) == name]
        if not found:
            listed = ", ".join(self.names[:30]) + ", …" * (len(self.names) > 30)
            raise InputError(f"{self.source} has no column {name!r}. Its columns are: {listed}.")
        if len(found) > 1:
            raise InputError(f"{self.source} has {len(found)} columns named {name!r}. Rename all but one.")
        cells = self.cells.iloc[:, found[0]].rename(name)
        cells = self._parsed(cells, numeric) if cells.dtype.kind == "O" else cells
        if numeric and np.isinf(cells).any():
            raise self._fault(
                cells.astype(str), np.isinf(cells), "is not finite. Correct it, or leave it empty"
            )
        return cells

    def _parsed(self, cells: pd.Series, numeric: bool) -> pd.Series:
        cells = cells.astype("str").str.strip()
        counts = cells[~cells.isin(numerals.MISSING)].value_counts(sort=False)
        spellings = counts.index.tolist()
        if spellings and all(each in LOGICALS for each in spellings):
            return cells.map(LOGICALS).astype(float if numeric else "boolean")
        are_numbers = np.fromiter(map(numerals.is_number, spellings), bool)
        if not numeric and 2 * counts[are_numbers].sum() < counts.sum():
            return cells.mask(cells == "NA")
        mark = self.decimal or numerals.evident_mark(spellings)
        unsure = "." if self.separator == ";" else ","
        if mark is None and (
            vague := [each for each in spellings if unsure in each and numerals.is_ambiguous(each)]
        ):
            remedy = "Say which mark is the decimal one (--decimal point or --decimal comma)"
            raise self._fault(cells, cells.isin(vague), f"could be a decimal or thousands. {remedy}")
        mark = mark or _usual_mark(self.separator)
        values = {each: numerals.value(each, mark) for each in spellings}
        if bad := [each for each, value in values.items() if value is None]:
            problem = (
                f"does not use the decimal mark {mark!r} as the rest do"
                if numerals.is_number(bad[0])
                else "is not a number"
            )
            raise self._fault(cells, cells == bad[0], f"{problem}. Correct it, or write NA if it is missing")
        return cells.map(values).astype(float)

    def _fault(self, cells: pd.Series, faulty: pd.Series, problem: str) -> InputError:
        line = faulty.idxmax()
        return InputError(
            f"{self.source}, line {line}: {cells[line][:60]!r} in column {cells.name!r} {problem}."
        )


def read_table(
    file: str | os.PathLike[str],
    *,
    wanted: Collection[str] = (),
    decimal: str | None = None,
    encoding: str = "utf-8",
) -> Table:
    """Read a file. The names `wanted` from it help to find its header; `decimal` is "." or ","."""
    try:
        if Path(file).stat().st_size > MAX_BYTES:
            raise InputError(
                f"{file} is over the limit of 2 GB. Keep only the rows and columns that you need."
            )
        content = Path(file).read_bytes()
    except OSError as problem:
        raise InputError(f"Cannot read {file}: {problem.strerror}. Check the path.") from None
    return parse_table(content, str(file), wanted=wanted, decimal=decimal, encoding=encoding)


def parse_table(
    content: bytes,
    source: str,
    *,
    wanted: Collection[str] = (),
    decimal: str | None = None,
    encoding: str = "utf-8",
    unnamed: Sequence[str] = (),
) -> Table:
    """`read_table` for bytes. `source` names them in messages, and `unnamed` the columns of a table with no header."""
    try:
        text = content.decode(encoding).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        if "\0" in text:
            raise UnicodeError
    except UnicodeError:
        raise InputError(
            f"{source} is not {encoding} text. Save it as CSV UTF-8 (--encoding cp1252 or --encoding utf-16 reads others)."
        ) from None
    except LookupError:
        raise InputError(f"There is no encoding called {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
    lines = [found[0] for found in itertools.islice(re.finditer(r".*\n|.+", text), 2000)]
    try:
        layout = find_layout(lines, wanted, unnamed)
    except InputError as problem:
        raise InputError(f"{source} {problem}.") from None
    separator, width, above = layout.separator, len(layout.header), layout.lines_before_data
    decimal = decimal or numerals.evident_mark(itertools.chain(*layout.sample))
    body = text[sum(map(len, lines[:above])) :].encode()
    # pandas reads plain numbers. A column with anything else in it stays text until it is asked for.
    cells = _split(body, separator, width, decimal or _usual_mark(separator), source, above)
    cells.index += above + 1
    empty = cells.isna() | cells.isin([""])
    if not empty[width].all():
        raise _too_wide(source, (~empty[width]).idxmax(), width)
    if empty.all(axis=1).any():  # a row of NAs is an observation, to be counted; an empty row is not
        rows = csv.reader(io.StringIO(body.decode()), delimiter=separator, skipinitialspace=True)
        cells = cells[[any(map(str.strip, row)) for row in rows]]
    _refuse_totals(cells, source)
    named = [j for j, name in enumerate(layout.header) if name]
    names = [" ".join(layout.header[j].split()) for j in named]
    return Table(source, names, cells[named], separator, decimal)


def _usual_mark(separator: str) -> str:
    return "," if separator == ";" else "."


def _split(body: bytes, separator: str, width: int, mark: str, source: str, above: int) -> pd.DataFrame:
    """The fields of every line, with one column more than the header has, to catch what overflows."""
    full_row = (
        separator.join(['""'] * (width + 1)).encode() + b"\n"
    )  # or pandas would go by the first row's width
    read = partial(
        pd.read_csv,
        sep=separator,
        header=None,
        skip_blank_lines=False,
        skipinitialspace=True,
        keep_default_na=False,
        low_memory=False,
    )
    try:
        cells = read(io.BytesIO(full_row + body), decimal=mark, na_values=["", "NA"])
    except pd.errors.ParserError as problem:
        if found := re.search(r"in line (\d+)", str(problem)):
            raise _too_wide(source, int(found[1]) - 1 + above, width) from None
        raise InputError(f"{source} has a quotation mark that is never closed. Close or remove it.") from None
    cells = cells.iloc[1:]
    # An empty field is a missing number, but among text it is the empty text, as in R.
    if gappy := [j for j in cells if cells[j].dtype == "str" and cells[j].hasnans]:
        cells[gappy] = read(io.BytesIO(full_row + body), usecols=gappy, dtype="str", na_values=["NA"]).iloc[
            1:
        ]
    return cells.reset_index(drop=True)


def _too_wide(source: str, line: int, width: int) -> InputError:
    return InputError(
        f"{source}, line {line} has more fields than the header's {width}. "
        "Put quotes around values that hold the separator, or give every column a name."
    )


def _refuse_totals(cells: pd.DataFrame, source: str) -> None:
    """A spreadsheet's closing row of totals would otherwise pass for one more observation."""
    for j, cell in cells.iloc[-1].items() if len(cells) else ():
        if isinstance(cell, str) and TOTAL.fullmatch(cell.strip()) and (cells[j] == cell).sum() == 1:
            raise InputError(
                f"{source}, line {cells.index[-1]} is a row of totals ({cell!r}). Delete or rename it."
            )
