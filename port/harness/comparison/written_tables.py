"""Read the tables that both scripts wrote, alike whichever language wrote them."""

import contextlib
import io
import re
from typing import Any

import numpy as np
import pandas as pd

from port.harness.comparison.labels import YEARS
from port.numerics.exact_csv import read_csv

SEPARATORS = ",;\t"
INTERVAL = re.compile(r"[(\[]\S+, ?\S+[)\]]")
TIME = re.compile(r"\d{4}-\d\d-\d\d")
CODE = re.compile(r'0(?<=[,;\t\n"]0)\d')
ROW_NAMES = "Unnamed: 0"


def read_both(r_text: str, text: str) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    """Both files as tables without their row numbers, or None if either is no table."""
    try:
        r = _read(r_text)
        python = r if text is r_text else _read(text)
    except pd.errors.ParserError, pd.errors.EmptyDataError:
        return None
    _spell_alike(r, python)
    are_integers = all(table.index.dtype.kind == "i" for table in (r, python))
    if not are_integers:
        return r, python
    is_counted = any(
        np.array_equal(table.index, np.arange(len(table)) + start)
        for table, start in ((r, 0), (r, 1), (python, 0))
    )
    if is_counted or (r.index.equals(python.index + 1) and r.index.min() not in YEARS):
        return r.reset_index(drop=True), python.reset_index(drop=True)
    return r.rename(index=str), python.rename(index=str)


def is_a_table(text: str) -> bool:
    """Whether text of no known kind has the same number of fields, and several, on each line."""
    counts = {line.count(separator(text)) for line in text[:100_000].splitlines()[:-1] or [""]}
    return len(counts) == 1 and counts != {0} and text.count("\n") > 1


def _spell_alike(r: pd.DataFrame, python: pd.DataFrame) -> None:
    """Each library writes the same instant, or interval, in a way of its own."""
    for name in r.columns.intersection(python.columns):
        firsts = [str(next(iter(table[name].dropna()[:1]), "")) for table in (r, python)]
        if all(map(INTERVAL.fullmatch, firsts)):
            for table in (r, python):
                table[name] = table[name].str.replace(r" |\.0\b", "", regex=True).str.lower()
        if all(map(TIME.match, firsts)) and not r[name].equals(python[name]):
            with contextlib.suppress(ValueError):
                times = [
                    pd.to_datetime(table[name], utc=True, format="ISO8601") for table in (r, python)
                ]
                r[name], python[name] = times


def separator(text: str) -> str:
    """What stands between a table's fields."""
    return max(SEPARATORS, key=text.partition("\n")[0].count)


def _read(text: str) -> pd.DataFrame:
    """Codes such as 007 stay text, and a first row of fractions is no header."""
    sep = separator(text)
    heading, line_end, rest = text.partition("\n")
    if ROW_NAMES in heading:  # a column that came with no name, which R calls X
        text = heading.replace(ROW_NAMES, "X") + line_end + rest
    first_row = text.partition("\n")[0].strip()
    is_data = re.fullmatch(r"[-+\d.eE,;\t]*", first_row) and re.search(r"\d\.\d", first_row)
    options: dict[str, Any] = {"sep": sep, "decimal": "," if sep == ";" else "."}
    options["header"] = None if is_data else 0
    codes = []
    if CODE.search(text):
        texts = read_csv(io.StringIO(text), dtype=str, **options)
        codes = [name for name, cells in texts.items() if cells.str.match(r"0\d").any()]
    table = read_csv(
        io.StringIO(text),
        dtype=dict.fromkeys(codes, str),
        keep_default_na=False,
        na_values=["", "NA", "NaN", "nan"],
        low_memory=False,
        **options,
    )
    return table.set_index(ROW_NAMES).rename_axis(None) if ROW_NAMES in table else table
