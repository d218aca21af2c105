"""Functions that give infinity or NaN, as compiled code does, where Python's would raise."""

import math

import numpy as np

from port.numerics.compiling import helper

LARGEST = float(np.finfo(float).max)
LARGEST_EXPONENT = math.log(LARGEST)


@helper
def exp(x: float) -> float:
    """eˣ."""
    return math.inf if x > LARGEST_EXPONENT else math.exp(x)


@helper
def log(x: float) -> float:
    """The natural logarithm."""
    if x > 0:
        return math.log(x)
    return -math.inf if x == 0 else math.nan


@helper
def power(x: float, y: float) -> float:
    """xʸ, for a positive x."""
    if y > 30 and y * math.log(x) > LARGEST_EXPONENT:
        return math.inf
    return x**y


@helper
def divide(x: float, y: float) -> float:
    """x / y."""
    return x * math.copysign(math.inf, y) if y == 0 else x / y


@helper
def floor(x: float) -> float:
    """The whole number at or below x, as a double."""
    return float(np.floor(x))
