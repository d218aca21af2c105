"""R's `lm`: least squares from a formula and a table."""

from __future__ import annotations  # so that help() shows them as they are written

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from port.errors import InputError
from port.formula.data import Data
from port.formula.model_frame import model_frame
from port.formula.model_matrix import model_matrix
from port.formula.rows import Call
from port.formula.syntax import parse_expression
from port.formula.terms import updated
from port.formula.values import Columns, as_matrix
from port.models.lm_fit import least_squares
from port.models.model import LinearModel
from port.models.responses import MultipleModel
from port.numerics.problem import Problem, text_index
from port.numerics.rank import DEFAULT_TOL


def lm(
    formula: str,
    data: Data = None,
    *,
    subset: ArrayLike | str | None = None,
    weights: ArrayLike | str | None = None,
    offset: ArrayLike | str | None = None,
    contrasts: Mapping[str, Any] | None = None,
    na_action: str = "na.omit",
    tol: float = DEFAULT_TOL,
    **values: Any,
) -> LinearModel:
    """Fit a linear model by least squares, as R's `lm` does.

    Parameters
    ----------
    formula : str
        As in R, such as "y ~ a * b + log(c)". It means what it does in R, or else the part that
        is not ported is refused by name. It can run no code.
    data : table or dict
        A pandas, Polars or Arrow table. A dict may hold matrices as well as columns.
    subset : str or array_like, optional
        The rows to use: a condition in R's words, such as "age > 30", a mask, or positions from 0.
    weights, offset : str or array_like, optional
        A number for each row, a column's name, or an expression such as "1 / x^2".
    contrasts : dict, optional
        For each factor: "contr.sum", "contr.helmert", "contr.poly", "contr.SAS", a pair such as
        ("contr.treatment", "placebo") that names the base, or a matrix with a row for each level.
    na_action : {"na.omit", "na.exclude", "na.fail"}
        Rows with a missing value are dropped. "na.exclude" keeps their places in the residuals.
    tol : float
        A column is dropped if less than this share of it is unexplained by earlier columns.
    **values
        What the formula names and the data lack, such as the `k` of "y ~ poly(x, k)".

    Returns
    -------
    LinearModel
        For several responses, as in "cbind(y, z) ~ x", it is a `MultipleModel`.

    Notes
    -----
    Unlike R's, the coefficients are the exact solution, rounded, however ill-conditioned the
    data. A column far from zero, such as timestamps, is kept where R would drop it. Text levels
    always sort as in English, and a name is never sought among the caller's variables.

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
    if isinstance(data, pd.DataFrame):
        data = data.copy(deep=False)  # so that `update` finds it as it is now
    return _fitted(
        Call(formula, data, subset, weights, offset, contrasts or {}, na_action, tol, values)
    )


def update(fit: LinearModel, formula: str = "~ .", **changes: Any) -> LinearModel:
    """Fit a model again, with some changes.

    Parameters
    ----------
    fit : LinearModel
    formula : str
        A dot stands for that side of the old formula, as in "log(.) ~ . - x".
    **changes
        Any of the other arguments of `lm`.

    Returns
    -------
    LinearModel

    Notes
    -----
    R looks its data up again by name, and so sees later changes to them. This uses the table as
    it was, unless you pass `data`.

    Examples
    --------
    >>> from port import lm, update
    >>> update(lm("y ~ x", {"x": [1, 2, 3], "y": [1, 2, 2]}), "log(.) ~ . - 1").formula
    'log(y) ~ x - 1'
    """
    if not isinstance(fit, LinearModel | MultipleModel):
        raise InputError(f"update takes what lm returns, and not a {type(fit).__name__}.")
    recipe = fit.first.recipe if isinstance(fit, MultipleModel) else fit.recipe
    names = {each.name for each in fields(Call)} - {"values", "is_derived"}
    values = {name: changes.pop(name) for name in changes.keys() - names}
    call = replace(recipe.call, formula=updated(recipe.terms, formula), is_derived=True, **changes)
    checked = replace(call, values=values, is_derived=False)
    checked.refuse_unused_values([parse_expression(call.formula)])
    return _fitted(replace(call, values={**call.values, **values}))


def _fitted(call: Call) -> Any:
    frame = model_frame(call)
    matrix = model_matrix(frame)
    names = text_index(tuple(matrix.names))
    assert frame.response is not None
    fits = []
    for y in as_matrix(frame.response).T:
        problem = Problem(
            matrix.values, y - frame.offset, frame.weights, names, frame.index, frame.rows_dropped
        )
        parts = {"recipe": frame.recipe, "assign": matrix.assign, "offset": frame.offset}
        fit = least_squares(problem, call.tol)
        fits.append(LinearModel(**vars(fit), **parts, padding=frame.padding))  # type: ignore[arg-type]
    if len(fits) == 1 or not isinstance(frame.response, Columns):
        return fits[0]
    labels = [label or f"Y{j + 1}" for j, label in enumerate(frame.response.suffixes)]
    if len(set(labels)) < len(labels):
        raise InputError("Two responses have one name. Name them, as in cbind(a = y, b = y).")
    return MultipleModel(dict(zip(labels, fits, strict=True)))
