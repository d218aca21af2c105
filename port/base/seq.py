"""R's `seq`, which differs from NumPy's ranges in its last element."""

import math

import numpy as np

from port.errors import InputError
from port.numerics import checks
from port.numerics.checks import Floats


def seq(
    start: float, stop: float, by: float | None = None, *, length_out: int | None = None
) -> Floats:
    """Return evenly spaced numbers that can reach `stop`, and never pass it.

    Parameters
    ----------
    start, stop : float
    by : float, optional
        The step. By default it is 1 or −1, as in R's `start:stop`.
    length_out : int, optional
        How many numbers, in place of `by`.

    Returns
    -------
    ndarray

    Notes
    -----
    R calls the first two `from` and `to`. The result is always doubles, where R's may be integers.

    Examples
    --------
    >>> from port import seq
    >>> seq(0, 0.3, 0.1).tolist()
    [0.0, 0.1, 0.2, 0.3]
    """
    start = checks.number("start", start)
    stop = checks.number("stop", stop)
    if length_out is not None:
        if by is not None:
            raise InputError("seq takes either by or length_out. Leave one out.")
        return np.linspace(start, stop, checks.whole("length_out", length_out))

    span = stop - start
    if by is None:  # start:stop forgives more rounding, and does not trim its last value
        count = checks.whole("The length of the sequence", (abs(span) + 1 + 2.0**-23) // 1)
        return start + math.copysign(1, span) * np.arange(count)

    by = checks.number("by", by)
    if span != 0 and (by == 0 or span / by < 0):
        raise InputError(
            f"Steps of {by:g} never lead from {start:g} to {stop:g}. Give by the sign of their gap."
        )
    if abs(span) <= 100 * math.ulp(1) * max(abs(start), abs(stop)):
        return np.array([start])
    steps = checks.whole("The length of the sequence", (span / by + 1e-10) // 1)
    values = start + np.arange(steps + 1) * by
    return np.minimum(values, stop) if by > 0 else np.maximum(values, stop)
