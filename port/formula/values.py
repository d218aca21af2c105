"""The kinds of value that a part of a formula can have, and how R turns one into another."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from port.base.factor import as_character, factor
from port.numerics.checks import Booleans, Floats

MAX_LEVELS = 100_000

Kind = Literal["double", "integer", "logical", "time"]


@dataclass
class Numbers:
    """A vector that R can compute with, held as doubles with NaN for what is missing.

    The kind decides how a value is labelled: 100000 is "1e+05" as a double, and "100000" as an
    integer. A time counts days or seconds since 1970.
    """

    values: Floats
    kind: Kind = "double"
    exact: pd.Series | None = None
    """A column of integers too long for doubles, such as IDs, which its labels come from."""


@dataclass
class Text:
    """A character vector, with None for what is missing."""

    values: NDArray[np.object_]


@dataclass
class Columns:
    """A numeric matrix, such as a polynomial basis. Each suffix ends one column's name."""

    values: Floats
    suffixes: list[str]


Value = Numbers | Text | Columns | pd.Categorical


def is_text(value: Value) -> bool:
    """Whether it is a character vector or a factor."""
    return isinstance(value, Text | pd.Categorical)


def is_kind(value: Value, *kinds: Kind) -> bool:
    """Whether it is a vector of one of these kinds."""
    return isinstance(value, Numbers) and value.kind in kinds


def is_missing(value: Value) -> Booleans:
    """Which rows have a missing value."""
    if isinstance(value, pd.Categorical):
        return value.isna()
    if isinstance(value, Columns):
        return np.isnan(value.values).any(axis=1)
    return pd.isna(value.values)


def length(value: Value) -> int:
    """How many rows it has."""
    if isinstance(value, pd.Categorical):
        return len(value)
    return len(value.values)


def take_rows(value: Value, rows: NDArray[Any]) -> Value:
    """The value with only these rows."""
    if isinstance(value, Numbers):
        exact = None if value.exact is None else value.exact.iloc[rows]
        return Numbers(value.values[rows], value.kind, exact)
    if isinstance(value, Text):
        return Text(value.values[rows])
    if isinstance(value, Columns):
        return Columns(value.values[rows], value.suffixes)
    return value[rows]


def as_doubles(value: Value) -> Floats:
    """One column of numbers. Anything else raises a ValueError that says what it is."""
    if isinstance(value, Text | pd.Categorical):
        raise ValueError("it is text or a factor, not numbers")
    if isinstance(value, Columns) and len(value.suffixes) > 1:
        raise ValueError("it has several columns")
    return value.values.ravel()


def as_matrix(value: Value) -> Floats:
    """Numbers in one column or in several."""
    return value.values if isinstance(value, Columns) else as_doubles(value)[:, None]


def as_text(value: Value) -> NDArray[np.object_]:
    """R's `as.character`."""
    codes, distinct = pd.factorize(_labelled_values(value))
    labels = [as_character(each) for each in distinct]
    return np.array([*labels, None], object)[codes]


def as_factor(
    value: Value, levels: Value | None = None, *, ordered: bool | None = None
) -> pd.Categorical:
    """R's `factor`."""
    column = _labelled_values(value)
    if len(column) > MAX_LEVELS and column.nunique() > MAX_LEVELS:
        raise ValueError(f"it has over {MAX_LEVELS:,} levels")
    if levels is None:
        return factor(column, ordered=ordered)
    return factor(column, as_text(levels), ordered=ordered)


def _labelled_values(value: Value) -> pd.Series:
    """The value in the pandas type whose elements are spelt as R spells them."""
    if isinstance(value, pd.Categorical):
        return pd.Series(value)
    if isinstance(value, Text):
        return pd.Series(value.values, dtype=object)
    if isinstance(value, Numbers) and value.exact is not None:
        return value.exact
    doubles = as_doubles(value)
    if is_kind(value, "logical"):
        return pd.Series(doubles, dtype="boolean")
    if is_kind(value, "integer") and not (np.abs(doubles) > 2**53).any():
        return pd.Series(doubles, dtype="Int64")
    return pd.Series(doubles)
