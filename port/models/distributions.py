"""The distributions of the tests. SciPy is slow to import, so it loads only when one is needed."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from port.numerics.checks import Floats


def t_p_values(t: Floats, df: int) -> Floats:
    """The two-sided p-value of each t statistic."""
    from scipy.special import stdtr

    return 2 * stdtr(float(df), -np.abs(t))


def t_critical_value(level: float, df: int) -> float:
    """The t within which, on either side of zero, this share of the distribution lies."""
    from scipy.special import stdtrit

    return -float(stdtrit(df, (1 - level) / 2))


def f_p_values(f: ArrayLike, df_model: ArrayLike, df_residual: ArrayLike) -> Any:
    """The chance of an F statistic at least this large."""
    from scipy.special import fdtrc

    return fdtrc(np.float64(df_model), np.float64(df_residual), f)  # type: ignore[arg-type]


def chi_squared_p_values(statistic: Floats, df: Floats) -> Floats:
    """The chance of a chi-squared statistic at least this large."""
    from scipy.special import chdtrc

    return chdtrc(df, statistic)
