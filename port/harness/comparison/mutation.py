"""Tell whether a function has left its argument as it found it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from port.numerics.frames import as_pandas


def is_unchanged(before: Any, after: Any) -> bool:
    """Whether a copy that was handed to a function still equals its original exactly."""
    if before is after:
        return True
    if type(before) is not type(after):
        return False
    before = as_pandas(before)
    after = as_pandas(after)
    if isinstance(before, Mapping):
        return list(before) == list(after) and is_unchanged([*before.values()], [*after.values()])
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(is_unchanged, before, after))
    if isinstance(before, pd.DataFrame | pd.Series):
        same_axes = all(map(pd.Index.identical, before.axes, after.axes))
        return same_axes and before.equals(after)
    if isinstance(before, pd.Index | ExtensionArray):
        return pd.Index(before).equals(pd.Index(after))
    if isinstance(before, np.ndarray):
        return _is_the_same_array(before, after)
    return bool(before == after or (pd.isna(before) and pd.isna(after)))


def _is_the_same_array(before: np.ndarray, after: np.ndarray) -> bool:
    if before.shape != after.shape or before.dtype != after.dtype:
        return False
    if before.dtype.kind in "OT" or np.ma.isMaskedArray(before):
        return is_unchanged(before.tolist(), after.tolist())
    return before.tobytes() == after.tobytes()
