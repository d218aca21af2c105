"""Read the tables that both scripts wrote, alike whichever language wrote them."""

import io

import numpy as np
import pandas as pd

SEPARATORS = ",;\t"
ROW_NAMES = "Unnamed: 0"


def read(text: str) -> pd.DataFrame:
    """The table in a file's text. Codes such as 007 stay text, and row numbers are dropped."""
    separator = max(SEPARATORS, key=text.partition("\n")[0].count)
    options = {"sep": separator, "decimal": "," if separator == ";" else "."}
    texts = pd.read_csv(io.StringIO(text), dtype=str, **options)  # type: ignore[call-overload]
    codes = [name for name, cells in texts.items() if cells.str.match(r"0\d").any()]
    table: pd.DataFrame = pd.read_csv(  # type: ignore[call-overload]
        io.StringIO(text),
        dtype=dict.fromkeys(codes, str),
        keep_default_na=False,
        na_values=["", "NA", "NaN", "nan"],
        float_precision="round_trip",
        low_memory=False,
        **options,
    )
    if table.columns[0] == ROW_NAMES:
        table = table.set_index(ROW_NAMES).rename_axis(None)
    if np.issubdtype(np.asarray(table.index).dtype, np.integer):
        return table.reset_index(drop=True)
    return table
