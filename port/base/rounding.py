"""R's `round`, which differs from both Python's and NumPy's."""

from __future__ import annotations  # so that help() shows them as they are written

import math
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from port.numerics import checks
from port.numerics.checks import Floats

MOST_DIGITS = 308


@overload
def r_round(x: float, digits: float = 0) -> float: ...
@overload
def r_round(x: ArrayLike, digits: float = 0) -> Floats: ...
def r_round(x: ArrayLike, digits: float = 0) -> float | Floats:
    """Round to a number of decimal places, as R 4's `round` does.

    Parameters
    ----------
    x : float or array_like
    digits : int
        Negative digits round to tens, hundreds and so on.

    Returns
    -------
    float or ndarray

    Notes
    -----
    Two doubles stand for the decimals on either side of x. R takes the nearer, as measured in
    double arithmetic, and on a tie the one with an even last digit. Unlike R, this refuses more
    than 308 digits.

    Examples
    --------
    >>> from port import r_round
    >>> r_round(0.45, 1), round(0.45, 1)
    (0.4, 0.5)
    """
    values = checks.doubles("x", x)
    digits = checks.whole("digits", digits, least=-MOST_DIGITS, most=MOST_DIGITS)
    size = np.abs(values)
    scale = _power_of_ten(digits)
    with np.errstate(all="ignore"):
        whole_below = np.floor(size * scale)
        below = whole_below / scale
        above = np.ceil(size * scale) / scale
        is_tie = size - below == above - size
        goes_down = (size - below < above - size) | (is_tie & (whole_below % 2 == 0))
        rounded = np.copysign(np.where(goes_down, below, above), values)

    stays = ~np.isfinite(values)
    if digits != 0:  # past 15 significant digits, a double has nothing left to round
        _, exponent = np.frexp(size)
        stays |= digits + (exponent - 0.5) * math.log10(2) > 15
    result = np.where(stays, values, rounded)
    return result if result.ndim else float(result)


def _power_of_ten(exponent: int) -> float:
    """By repeated squaring. Past 10²² that is not the nearest double, but R rounds with it."""
    power = 1.0
    square = 10.0
    for bit in reversed(f"{abs(exponent):b}"):
        if bit == "1":
            power *= square
        square *= square
    return power if exponent >= 0 else 1 / power


def zapsmall(values: Floats, digits: int) -> Floats:
    """R's `zapsmall`: hide what is mere rounding beside the largest value."""
    size = np.abs(values[np.isfinite(values)]).max(initial=0)
    if size == 0:
        return values
    decimals = max(0, math.floor(digits + 0.5 - math.log10(size)))
    return np.asarray(r_round(values, min(decimals, MOST_DIGITS)))
