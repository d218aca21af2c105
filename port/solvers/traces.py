"""Any method's iterates in the form of the post's trace, and back."""

from __future__ import annotations  # so that help() shows them as they are written

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.qr import lengths
from port.post import trace_table


def as_trace(A: ArrayLike, b: ArrayLike, path: ArrayLike) -> pd.DataFrame:
    """Put any method's iterates in the form that `grad_desc` returns.

    Parameters
    ----------
    A : array_like, shape (n, p)
    b : array_like, shape (n,)
    path : array_like, shape (epochs + 1, p)
        One iterate in each row, from the start.

    Returns
    -------
    DataFrame

    Notes
    -----
    The post's R has no counterpart, since it has only the one method.

    Examples
    --------
    >>> from port import as_trace, newton
    >>> A = [[1, 0], [0, 1]]
    >>> as_trace(A, [3, 4], newton(A, [3, 4]).path)[["error_old", "error_new"]]
       error_old  error_new
    0        5.0        0.0
    """
    iterates = checks.matrix("path", path)
    AtA, Atb, _ = checks.normal_system(A, b, iterates[0])
    with np.errstate(all="ignore"):
        errors = lengths((iterates @ AtA - Atb).T)
    return trace_table(iterates.T.copy(), errors)


def path_of(start: ArrayLike, trace: pd.DataFrame) -> Floats:
    """The iterates of a trace with two coefficients, one in each row, from the start."""
    return np.vstack([start, trace[["x_new", "y_new"]].to_numpy()])
