"""R's `round` and `seq`, which differ from Python's and NumPy's in the last bit and the last element."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from port.errors import InputError
from port.numerics import checks
from port.numerics.checks import Floats


def r_round(x: ArrayLike, digits: float = 0) -> Any:
    """R 4's `round(x, digits)`: a float for a number, an array for an array.

    Of the two doubles that stand for the decimals on either side of x, R takes the nearer as
    measured in double arithmetic, and the one with an even last digit on a tie. Unlike R,
    this refuses more than 308 digits.
    """
    values = checks.doubles("x", x)
    digits = checks.whole("digits", digits, least=-308, most=308)
    size = np.abs(values)
    scale = _power_of_ten(digits)
    with np.errstate(all="ignore"):
        lower = np.floor(size * scale)
        down, up = lower / scale, np.ceil(size * scale) / scale
        tie_goes_down = (size - down == up - size) & (lower % 2 == 0)
        rounded = np.copysign(np.where((size - down < up - size) | tie_goes_down, down, up), values)
    # Past 15 significant digits a double has nothing left to round.
    significant = digits + (np.frexp(size)[1] - 0.5) * math.log10(2)
    result = np.where(((significant > 15) & (digits != 0)) | ~np.isfinite(values), values, rounded)
    return result if result.ndim else float(result)


def _power_of_ten(exponent: int) -> float:
    """By repeated squaring. Past 10²² that is not the nearest double, but it is the one that R rounds with."""
    power, square = 1.0, 10.0
    for bit in reversed(f"{abs(exponent):b}"):
        power, square = power * square if bit == "1" else power, square * square
    return power if exponent >= 0 else 1 / power


def seq(
    start: float, stop: float, by: float | None = None, *, length_out: int | None = None
) -> Floats:
    """R's `seq(from, to, by)` or `seq(from, to, length.out)`: it can reach `stop`, and never passes it."""
    start, stop = checks.number("start", start), checks.number("stop", stop)
    if length_out is not None:
        if by is not None:
            raise InputError("seq takes either by or length_out. Leave one out.")
        return np.linspace(start, stop, checks.whole("length_out", length_out))
    span = stop - start
    if by is None:  # from:to, which forgives more rounding and does not trim its last value
        count = checks.whole("The length of the sequence", (abs(span) + 1 + 2.0**-23) // 1)
        return start + math.copysign(1, span) * np.arange(count)
    by = checks.number("by", by)
    if span and (by == 0 or span / by < 0):
        raise InputError(
            f"Steps of {by:g} never lead from {start:g} to {stop:g}. Give by the sign of their gap."
        )
    if abs(span) <= 100 * math.ulp(1) * max(abs(start), abs(stop)):
        return np.array([start])
    steps = checks.whole("The length of the sequence", (span / by + 1e-10) // 1)
    return (np.minimum if by > 0 else np.maximum)(start + np.arange(steps + 1) * by, stop)
