"""Columns of dates and times, as the numbers that R keeps for them."""

from typing import Any

import numpy as np
import pandas as pd

from port.numerics.checks import Floats

EPOCH = pd.Timestamp(0, unit="s", tz="UTC")
UNITS = {"date": "day", "datetime": "second", "datetime64": "second"}


def unit_of(column: Any) -> str | None:
    """Return "day" for dates, "second" for times, and None for anything else."""
    if not isinstance(column, pd.Series):
        return None
    return UNITS.get(pd.api.types.infer_dtype(column.dropna()))


def since_1970(column: pd.Series, unit: str) -> Floats:
    """Times with no zone count as UTC's."""
    counts = (pd.to_datetime(column, utc=True) - EPOCH) / pd.to_timedelta(f"1 {unit}")
    return np.asarray(counts, np.float64)
