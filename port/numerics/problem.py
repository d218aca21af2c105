"""A least-squares problem as every solver takes it, and the one result that they all give."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.errors import InputError
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.threads import sum_of_squares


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
        """Check the inputs and pair their rows by position. As in `lm`, incomplete rows are dropped."""
        checks.same_order(X, y=y, weights=weights)
        parts = {"X": checks.design("X", X)}
        n = len(parts["X"])
        parts["y"] = checks.vector("y", y, n, "rows in X")
        if weights is not None:
            parts["weights"] = checks.vector("weights", weights, n, "rows of data")
        names = X.columns if isinstance(X, pd.DataFrame) else None
        index = next(
            (each.index for each in (X, y) if isinstance(each, pd.DataFrame | pd.Series)), None
        )
        if not all(map(checks.all_finite, parts.values())):
            complete = ~np.any(
                [np.isnan(part).reshape(n, -1).any(axis=1) for part in parts.values()], axis=0
            )
            for name, part in parts.items():
                checks.finite(name, part, allow_missing=True)
            if not complete.any():
                raise InputError(
                    "Every row has a missing value, so there is nothing to fit. Fill some in."
                )
            parts = {name: part[complete] for name, part in parts.items()}
            index = None if index is None else index[complete]
        w = None if weights is None else checks.weights(parts["weights"])
        return cls(parts["X"], parts["y"], w, names, index, n - len(parts["y"]))

    def length(self, values: Floats, *, centred: bool = False) -> float:
        """The root of the weighted sum of squares, about the weighted mean if `centred`."""
        values = values - np.average(values, weights=self.weights) if centred else values
        values = values if self.weights is None else values * np.sqrt(self.weights)
        squares = sum_of_squares(values)
        return (
            squares**0.5
            if 1e-280 < squares < 1e280
            else float(np.hypot.reduce(values, initial=0.0))
        )

    def by_column(self, values: Floats) -> Any:
        return values if self.names is None else pd.Series(values, self.names, copy=False)

    def by_row(self, values: Floats) -> Any:
        return values if self.index is None else pd.Series(values, self.index, copy=False)


@dataclass(frozen=True, eq=False)
class Fit:
    """What a solver found. Values are Series if the inputs came from pandas, and arrays otherwise."""

    method: str
    coefficients: Any
    """NaN for a column that was dropped."""
    problem: Problem = field(repr=False)
    rank: int | None = None

    @cached_property
    def fitted_values(self) -> Any:
        return self.problem.by_row(self.problem.y - np.asarray(self.residuals))

    @cached_property
    def residuals(self) -> Any:
        return self.problem.by_row(
            self.problem.y - self.problem.X @ np.nan_to_num(self.coefficients)
        )

    @property
    def rows_dropped(self) -> int:
        """How many rows had a missing value."""
        return self.problem.rows_dropped


def constant_columns(X: Floats) -> list[int]:
    """Comparing the first row with the last rules out most columns without reading them."""
    return [j for j in np.flatnonzero(X[0] == X[-1]).tolist() if (X[:, j] == X[0, j]).all()]
