"""R's `lm`: least squares from a formula and a table."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.base.formatting import format_named, format_numbers
from port.errors import FormulaError
from port.formula.model_frame import Data, Recipe, model_frame, prediction_frame
from port.formula.model_matrix import model_matrix
from port.models.lm_fit import LinearFit, least_squares
from port.numerics.checks import Floats
from port.numerics.problem import Problem
from port.numerics.rank import DEFAULT_TOL


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinearModel(LinearFit):
    """What `lm` returns: a `LinearFit` that knows its formula, and so can predict from a table.

    Attributes
    ----------
    assign : list of int
        The number of each coefficient's term in the formula, with 0 for the intercept.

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
        fitted = self.problem.y - self.exact_residuals + self.offset
        return pd.Series(fitted, self.problem.index, copy=False)

    def _new_rows(self, X: Any) -> tuple[Floats, pd.Series]:
        frame = prediction_frame(self.recipe, X)
        rows = model_matrix(frame).values
        rows[frame.incomplete_rows()] = np.nan
        predicted = rows @ np.nan_to_num(self.coefficients) + frame.offset
        return rows, pd.Series(predicted, frame.index)

    def __repr__(self) -> str:
        texts = [text.replace("NaN", "NA") for text in format_numbers(self.coefficients, 4)]
        lines = ["Call:", self.call, "", "Coefficients:", *format_named(self.names, texts)]
        return "\n".join(lines)


def lm(
    formula: str, frame: Data, *, weights: ArrayLike | str | None = None, tol: float = DEFAULT_TOL
) -> LinearModel:
    """Fit a linear model by least squares, as R's `lm` does.

    Parameters
    ----------
    formula : str
        As in R, such as "y ~ a * b + log(c)". It means what it does in R, or else the part that
        is not ported is refused by name. It can run no code.
    frame : DataFrame or dict of columns
        Every variable comes from here. Rows with a missing value are dropped.
    weights : array_like or str, optional
        One weight for each row, or the name of a column.
    tol : float
        A column is dropped if less than this share of it is unexplained by earlier columns.

    Returns
    -------
    LinearModel

    Notes
    -----
    Unlike R's, the coefficients are the exact solution, rounded, however ill-conditioned the
    data. A column far from zero, such as timestamps, is kept where R would drop it. Text levels
    always sort as in English, and a name that is not in the table is never sought elsewhere.

    Examples
    --------
    >>> from port import lm
    >>> lm("y ~ x", {"x": [1, 2, 3], "y": [1, 2, 2]})
    Call:
    lm(formula = y ~ x)
    <BLANKLINE>
    Coefficients:
    (Intercept)           x
         0.6667      0.5000
    """
    model = model_frame(formula, frame, weights)
    matrix = model_matrix(model)
    if not matrix.names:
        raise FormulaError(f"{formula} has nothing to fit. Add a term.")
    assert model.response is not None
    problem = Problem(
        X=matrix.values,
        y=model.response - model.offset,
        weights=model.weights,
        names=pd.Index(matrix.names),
        index=model.index,
        rows_dropped=model.rows_dropped,
    )
    fit = least_squares(problem, tol)
    return LinearModel(**vars(fit), recipe=model.recipe, assign=matrix.assign, offset=model.offset)
