"""Read the tables that both scripts wrote, alike whichever language wrote them."""

import io
import re
from typing import Any

import numpy as np
import pandas as pd

from port.harness.comparison.labels import YEARS
from port.numerics.exact_csv import read_csv

SEPARATORS = ",;\t"
ROW_NAMES = "Unnamed: 0"


def read_both(r_text: str, text: str) -> tuple[object, object]:
    """Both files as tables without their row numbers, or as lines if either is no table."""
    try:
        r = _read(r_text)
        python = _read(text)
    except (pd.errors.ParserError, pd.errors.EmptyDataError):
        return r_text.splitlines(), text.splitlines()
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


def separator(text: str) -> str:
    """What stands between a table's fields."""
    return max(SEPARATORS, key=text.partition("\n")[0].count)


def _read(text: str) -> pd.DataFrame:
    """Codes such as 007 stay text, and a first row of fractions is no header."""
    sep = separator(text)
    first_row = text.partition("\n")[0].strip()
    is_data = re.fullmatch(r"[-+\d.eE,;\t]*", first_row) and re.search(r"\d\.\d", first_row)
    options: dict[str, Any] = {"sep": sep, "decimal": "," if sep == ";" else "."}
    options["header"] = None if is_data else 0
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
