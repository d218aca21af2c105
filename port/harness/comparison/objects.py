"""Bring a model, a sparse matrix or a set of coefficients to a form that the walk can compare."""

from typing import Any

import numpy as np
import pandas as pd

from port.harness.comparison.counterparts.registry import Pair
from port.harness.comparison.tolerance import Tolerance

TYPICAL_SHARE = 0.1
"""An estimate near zero is allowed the error of one that is this share of the typical size."""


def shared_fields(pair: Pair) -> dict[str, tuple[Any, Any]]:
    """The fields that both have. Where Python's has no labels, R's loses them too."""
    shared = {}
    for name, r in pair.r.items():
        if name in pair.python:
            python = pair.python[name]
            is_bare = not isinstance(python, pd.Series | pd.DataFrame)
            is_labelled = isinstance(r, pd.Series | pd.DataFrame | np.ndarray)
            shared[name] = (np.asarray(r) if is_bare and is_labelled else r, python)
    return shared


def rough_tolerance(rtol: float, r: Any) -> Tolerance:
    """The tolerance for numbers that an iteration found."""
    sizes = np.abs(np.asarray(r, float)).ravel()
    sizes = sizes[np.isfinite(sizes)]
    typical = float(np.median(sizes)) if len(sizes) > 1 else 0.0
    return Tolerance(rtol=rtol, atol=float(f"{TYPICAL_SHARE * rtol * typical:.0e}"))


def stored_cells(r: Any, python: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The rows, columns and values of the cells that are not zero in both matrices."""
    from scipy.sparse import csr_array

    left = csr_array(r if hasattr(r, "tocsr") else np.asarray(r))
    right = csr_array(python if hasattr(python, "tocsr") else np.asarray(python))
    rows, columns = (left.astype(bool) + right.astype(bool)).nonzero()
    if len(rows) == 0:
        return rows, columns, np.empty(0), np.empty(0)
    return rows, columns, left[rows, columns], right[rows, columns]
