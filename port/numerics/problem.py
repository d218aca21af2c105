"""A least-squares problem as every solver takes it, and the result that they all give."""

from __future__ import annotations  # so that help() shows them as they are written

import math
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.errors import InputError
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.frames import TEXT, as_pandas
from port.numerics.qr import lengths
from port.numerics.threads import sum_of_squares

Vector = Floats | pd.Series
"""A Series if the inputs came from pandas, and otherwise an array."""


@dataclass(frozen=True, eq=False)
class Problem:
    """X and y as finite doubles, with their labels if they came from pandas."""

    X: Floats
    y: Floats
    weights: Floats | None = None
    names: pd.Index | None = None
    index: pd.Index | None = None
    rows_dropped: int = 0

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """Check the inputs, pair their rows by position, and drop incomplete rows as `lm` does."""
        X, y, weights = map(as_pandas, (X, y, weights))
        checks.same_order(X, y=y, weights=weights)
        arrays = {"X": checks.design("X", X)}
        n = len(arrays["X"])
        arrays["y"] = checks.vector("y", y, n, "rows in X")
        if weights is not None:
            arrays["weights"] = checks.vector("weights", weights, n, "rows of data")
        names = X.columns if isinstance(X, pd.DataFrame) else None
        index = None
        if isinstance(X, pd.DataFrame | pd.Series):
            index = X.index
        elif isinstance(y, pd.DataFrame | pd.Series):
            index = y.index

        if not all(map(checks.all_finite, arrays.values())):
            complete = _complete_rows(arrays)
            arrays = {name: array[complete] for name, array in arrays.items()}
            if index is not None:
                index = index[complete]
        if weights is not None:
            checks.weights(arrays["weights"])
        dropped = n - len(arrays["y"])
        return cls(arrays["X"], arrays["y"], arrays.get("weights"), names, index, dropped)

    def length(self, values: Floats, *, centred: bool = False) -> float:
        """The root of the weighted sum of squares, about the weighted mean if `centred`."""
        if centred:
            is_plain = self.weights is None
            values = values - (
                values.sum() / len(values) if is_plain else np.average(values, weights=self.weights)
            )
        if self.weights is not None:
            values = values * np.sqrt(self.weights)
        squares = sum_of_squares(values)
        if 1e-280 < squares < 1e280:
            return math.sqrt(squares)
        return float(lengths(values))

    def row_labels(self) -> pd.Index:
        """The rows' labels as R has them, which numbers its rows from 1."""
        index = pd.RangeIndex(len(self.y)) if self.index is None else self.index
        return index + 1 if index.dtype.kind in "iu" and not index.name else index

    def by_column(self, values: Floats) -> Vector:
        """Label one value for each column, if the columns have labels."""
        return values if self.names is None else pd.Series(values, self.names, copy=False)

    def by_row(self, values: Floats) -> Vector:
        """Label one value for each row, if the rows have labels."""
        return values if self.index is None else pd.Series(values, self.index, copy=False)


@dataclass(frozen=True, eq=False)
class Fit:
    """What every solver returns.

    Attributes
    ----------
    method : str
    coefficients : ndarray or Series
        Like the other vectors here, it is a Series if the inputs came from pandas.
    rank : int

    Notes
    -----
    R's accessors, such as `coef(fit)` and `fitted(fit)`, are attributes here. A column that was
    dropped has the coefficient NaN, where R has NA.

    Examples
    --------
    >>> from port import normal_equations
    >>> fit = normal_equations([[1, 1], [1, 2], [1, 3], [1, 4]], [1, 2, 2, None])
    >>> fit.residuals.round(3), fit.rows_dropped
    (array([-0.167,  0.333, -0.167]), 1)
    """

    method: str
    coefficients: Vector
    problem: Problem = field(repr=False)
    rank: int | None = None

    @cached_property
    def fitted_values(self) -> Vector:
        """Xβ, for each complete row."""
        return self.problem.by_row(self.problem.y - np.asarray(self.residuals))

    @cached_property
    def residuals(self) -> Vector:
        """y − Xβ, for each complete row."""
        beta = np.nan_to_num(np.asarray(self.coefficients))
        return self.problem.by_row(self.problem.y - self.problem.X @ beta)

    @property
    def rows_dropped(self) -> int:
        """How many rows had a missing value."""
        return self.problem.rows_dropped


def text_index(names: tuple[str, ...]) -> pd.Index:
    """An index of these names. To make a new one takes longer than a small model does to fit."""
    return _shared_index(names).view()


@lru_cache(maxsize=64)
def _shared_index(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names, dtype=TEXT)


def constant_columns(X: Floats) -> list[int]:
    """Comparing the first row with the last rules out most columns without reading them."""
    candidates = np.flatnonzero(X[0] == X[-1]).tolist()
    return [j for j in candidates if (X[:, j] == X[0, j]).all()]


def _complete_rows(arrays: dict[str, Floats]) -> checks.Booleans:
    n = len(arrays["X"])
    complete = np.ones(n, bool)
    for name, array in arrays.items():
        checks.finite(name, array, allow_missing=True)
        complete &= ~np.isnan(array).reshape(n, -1).any(axis=1)
    if not complete.any():
        raise InputError("Every row has a missing value, so there is nothing to fit. Fill some in.")
    return complete
