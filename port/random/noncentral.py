"""R's non-central beta, t and F. It makes all n numerators, and only then the denominators."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from port.random.distributions import chi_squared, noncentral_chi_squared, normal
from port.random.driver import Count, count, recycled
from port.random.mersenne_twister import State


@np.errstate(all="ignore")
def beta(state: State, n: Count, shape1: ArrayLike, shape2: ArrayLike, ncp: ArrayLike) -> Any:
    """One chi-squared draw's share of its sum with another."""
    size = count(n)
    first = noncentral_chi_squared(state, size, 2 * recycled(shape1, size), ncp)
    second = chi_squared(state, size, 2 * recycled(shape2, size))
    return _as_asked(first / (first + second), n)


@np.errstate(all="ignore")
def student(state: State, n: Count, df: ArrayLike, ncp: ArrayLike) -> Any:
    """A normal draw over the root of a mean square."""
    size = count(n)
    z = normal(state, size, ncp, 1.0)
    return _as_asked(z / np.sqrt(chi_squared(state, size, df) / recycled(df, size)), n)


@np.errstate(all="ignore")
def fisher(state: State, n: Count, df1: ArrayLike, df2: ArrayLike, ncp: ArrayLike) -> Any:
    """One mean square over another."""
    size = count(n)
    first = noncentral_chi_squared(state, size, df1, ncp) / recycled(df1, size)
    return _as_asked(first / (chi_squared(state, size, df2) / recycled(df2, size)), n)


def _as_asked(draws: Any, n: Count) -> Any:
    return draws.item() if n is None else draws
