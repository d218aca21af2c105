"""How much a pattern in some numbers proves, and what the data can vouch for."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from port.harness.comparison import containers
from port.harness.comparison.cell_kinds import Kind, kind_of
from port.harness.tolerance import Floats

CONVINCING_DIGITS = 3
"""Unrelated numbers fit a pattern to this many further digits about once in a thousand times."""


def digits(value: float) -> float:
    """How many digits it takes to write a number, as a decimal or as a simple fraction."""
    mantissa = f"{abs(value):.11e}".partition("e")[0]
    as_decimal = max(1, len(mantissa.replace(".", "").rstrip("0")))
    fraction = Fraction(abs(value)).limit_denominator(1000)
    if fraction > 0 and math.isclose(fraction, abs(value), rel_tol=1e-12):
        return min(as_decimal, max(1, math.log10(fraction.numerator * fraction.denominator)))
    return as_decimal


def is_beyond_chance(*sides: Floats, fitted: int, needed: float = CONVINCING_DIGITS) -> bool:
    """Whether enough digits are left once a pattern's own constants have been `fitted`.

    Each constant uses up one value. Round and repeated values count for little.
    """
    for values in sides:
        distinct = pd.unique(values[np.isfinite(values)].ravel())[:20]
        counts = sorted(map(digits, distinct.tolist()), reverse=True)
        if len(counts) < 2 or sum(counts[fitted:]) < needed:
            return False
    return True


def sample_sizes(arguments: Mapping[str, Any]) -> dict[int, str]:
    """The counts that the arguments hold, each with words for where it comes from."""
    sizes: dict[int, str] = {}
    for name, array in _arrays(arguments):
        if array.shape:
            sizes.setdefault(array.shape[0], f"the length of {name}")
        if len(array.shape) == 1 and kind_of(array.flat) != Kind.OBJECTS:
            known = int(np.count_nonzero(~pd.isna(array.flat)))
            sizes.setdefault(known, f"the count of values in {name} that are not missing")
    return sizes


def with_missing_values(arguments: Mapping[str, Any]) -> str | None:
    """The name of the first argument that has a missing value, if any has."""
    for name, array in _arrays(arguments):
        if array.shape and pd.isna(array.flat).any():
            return name
    return None


def _arrays(arguments: Mapping[str, Any]) -> Iterator[tuple[str, containers.Array]]:
    for name, value in arguments.items():
        parts = value.values() if isinstance(value, Mapping) else [value]
        for part in parts:
            if (array := containers.as_array(part)) is not None:
                yield name, array
