"""pandas' CSV reader, with each number read as the nearest double."""

from typing import Any

import pandas as pd


def read_csv(file: Any, **options: Any) -> pd.DataFrame:
    """Before 3.1, pandas is exact only when asked. Later versions always are, and warn if asked."""
    if pd.__version__.startswith(("2.", "3.0.")):
        options["float_precision"] = "round_trip"
    table: pd.DataFrame = pd.read_csv(file, **options)
    return table
