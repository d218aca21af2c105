"""A linear model that knows its formula."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from port.base.formatting import format_named, format_numbers
from port.errors import InputError
from port.formula.model_frame import Recipe, prediction_frame
from port.formula.model_matrix import model_matrix
from port.models.lm_fit import LinearFit
from port.numerics.checks import Booleans, Floats


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinearModel(LinearFit):
    """What `lm` returns: a `LinearFit` that knows its formula, and so can predict from a table.

    Attributes
    ----------
    assign : list of int
        The number of each coefficient's term in the formula, with 0 for the intercept.
    path : DataFrame or None
        For a model that `step` chose: the steps that it took.

    Notes
    -----
    It prints as R's does, except that the call shows only the formula.

    Examples
    --------
    >>> from port import lm
    >>> fit = lm("y ~ x", {"x": [1, 2, 3], "y": [1, 2, 2]})
    >>> fit.predict({"x": [4]}).round(4).tolist()
    [2.6667]
    """

    coefficients: pd.Series
    recipe: Recipe
    assign: list[int]
    offset: Floats | float
    padding: tuple[pd.Index, Booleans] | None = None
    path: pd.DataFrame | None = None

    @property
    def formula(self) -> str:
        """The formula, as R spells it."""
        return self.recipe.terms.text

    @property
    def call(self) -> str:
        """The call that heads a printed summary."""
        return f"lm(formula = {self.formula})"

    @property
    def has_intercept(self) -> bool:
        """Whether the formula has an intercept."""
        return self.recipe.terms.intercept

    @cached_property
    def fitted_values(self) -> pd.Series:
        """The model's value for each fitted row, with any offset."""
        fitted: pd.Series = self._by_row(self.problem.y - self.exact_residuals + self.offset)
        return fitted

    def _by_row(self, values: Floats, gap: float = np.nan, *, is_weighted: bool = False) -> Any:
        if self.padding is None:
            return super()._by_row(values, is_weighted=is_weighted)
        index, is_complete = self.padding
        padded = np.full((len(index), *values.shape[1:]), gap, float)
        padded[is_complete] = values
        is_shown = np.ones(len(index), bool)
        if is_weighted and self.problem.weights is not None:
            is_shown[is_complete] = self.problem.weights > 0
        labelled = pd.Series(padded, index) if values.ndim == 1 else pd.DataFrame(padded, index)
        return labelled[is_shown]

    def _new_rows(self, X: Any) -> tuple[Floats, pd.Series]:
        frame = prediction_frame(self.recipe, X)
        rows = model_matrix(frame).values
        if rows.shape[1] != len(self.names):
            raise InputError(
                "A matrix in the new data has other columns than in the fit. Match them."
            )
        rows[frame.incomplete_rows()] = np.nan
        predicted = rows @ np.nan_to_num(self.coefficients) + frame.offset
        return rows, pd.Series(predicted, frame.index)

    def __repr__(self) -> str:
        if not self.names:
            return f"Call:\n{self.call}\n\nNo coefficients"
        texts = [text.replace("NaN", "NA") for text in format_numbers(self.coefficients, 4)]
        lines = ["Call:", self.call, "", "Coefficients:", *format_named(self.names, texts)]
        return "\n".join(lines)
