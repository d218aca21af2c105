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
    from scipy.special import betaincinv  # an older SciPy's stdtrit has only 10 digits

    inside = betaincinv(0.5, df / 2, level)
    outside = betaincinv(df / 2, 0.5, 1 - level)
    return float(np.sqrt(df * inside / outside))


def f_p_values(f: ArrayLike, df_model: ArrayLike, df_residual: ArrayLike) -> Any:
    """The chance of an F statistic at least this large."""
    from scipy.special import fdtrc

    return fdtrc(np.float64(df_model), np.float64(df_residual), f)  # type: ignore[arg-type]


def chi_squared_p_values(statistic: Floats, df: Floats) -> Floats:
    """The chance of a chi-squared statistic at least this large."""
    from scipy.special import chdtrc

    return np.where(np.isnan(df), np.nan, chdtrc(df, statistic))  # an older SciPy can give 1
