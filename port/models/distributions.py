"""The t and F distributions. SciPy is slow to import, so it loads only when one is needed."""

import numpy as np

from port.numerics.checks import Floats


def t_p_values(t: Floats, df: int) -> Floats:
    """The two-sided p-value of each t statistic."""
    from scipy.special import stdtr

    return 2 * stdtr(float(df), -np.abs(t))


def t_critical_value(level: float, df: int) -> float:
    """The t within which, on either side of zero, this share of the distribution lies."""
    from scipy.special import stdtrit

    return -float(stdtrit(df, (1 - level) / 2))


def f_p_value(f: float, df_model: int, df_residual: int) -> float:
    """The chance of an F statistic at least this large."""
    from scipy.special import fdtrc

    return float(fdtrc(df_model, float(df_residual), f))
