"""The columns that stand for a factor in a model matrix."""

from typing import NamedTuple

import pandas as pd

from port.errors import InputError
from port.formula.polynomials import polynomial_contrasts
from port.numerics.checks import Booleans, Floats

MAX_ORDERED_LEVELS = 95  # R's own limit


class Column(NamedTuple):
    """One column of a model matrix, or one factor of it in an interaction."""

    name: str
    values: Floats | Booleans


def indicators(name: str, factor: pd.Categorical) -> list[Column]:
    """One column for each level, which is 1 in that level's rows."""
    codes = factor.codes
    return [Column(name + level, codes == k) for k, level in enumerate(factor.categories)]


def contrasts(name: str, factor: pd.Categorical) -> list[Column]:
    """R's default contrasts: treatment ones, or polynomial ones for an ordered factor."""
    if not factor.ordered:
        return indicators(name, factor)[1:]
    levels = len(factor.categories)
    if levels > MAX_ORDERED_LEVELS:
        raise InputError(
            f"{name} is an ordered factor of {levels:,} levels, and as in R the limit is "
            f"{MAX_ORDERED_LEVELS}. Make it unordered, or use as.numeric()."
        )
    suffixes = {1: ".L", 2: ".Q", 3: ".C"}
    columns = []
    for degree, scores in enumerate(polynomial_contrasts(levels).T, start=1):
        columns.append(Column(name + suffixes.get(degree, f"^{degree}"), scores[factor.codes]))
    return columns
