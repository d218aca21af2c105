"""R's `model.frame`: a formula's variables, worked out on the complete rows of a table."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.errors import FormulaError, InputError
from port.formula.evaluation import evaluate
from port.formula.terms import Terms, expand
from port.formula.values import (
    Columns,
    Numbers,
    Value,
    as_doubles,
    as_factor,
    is_kind,
    is_missing,
    is_text,
    length,
    take_rows,
)
from port.numerics import checks
from port.numerics.checks import Booleans, Floats

Data = pd.DataFrame | Mapping[str, Any]
Predictor = Columns | pd.Categorical

LOGICAL_LEVELS = pd.CategoricalDtype(["FALSE", "TRUE"])


@dataclass(frozen=True)
class Recipe:
    """A formula, with what it learnt from the fitted data and must apply to new rows."""

    terms: Terms
    memory: dict[str, Any]
    levels: dict[int, pd.CategoricalDtype]
    """For each predictor that is a factor, by its position among the variables."""


@dataclass(frozen=True)
class ModelFrame:
    """The values that a model is fitted to, or predicts from."""

    recipe: Recipe
    index: pd.Index
    predictors: dict[int, Predictor]
    """By their positions among the formula's variables."""
    offset: Floats | float
    response: Floats | None = None
    weights: Floats | None = None
    rows_dropped: int = 0

    def incomplete_rows(self) -> Booleans:
        """Which rows lack a predictor. Only a frame for prediction has any."""
        incomplete = np.zeros(len(self.index), bool)
        for predictor in self.predictors.values():
            incomplete |= is_missing(predictor)
        return incomplete


def model_frame(formula: str, data: Data, weights: ArrayLike | str | None = None) -> ModelFrame:
    """Work out a formula on a table, and drop the rows that have a missing value."""
    table = as_table(data)
    terms = expand(formula, tuple(table.columns))
    memory: dict[str, Any] = {}
    values = {i: _variable(terms, i, table, memory) for i in range(len(terms.variables))}
    if not isinstance(values[0], Numbers):
        raise InputError(
            f"The response {terms.variables[0].text} must be one column of numbers. Convert it."
        )
    row_weights = _weights(weights, table)

    # Most columns are all finite, which is quicker to learn than where any gaps are.
    doubtful = [i for i, value in values.items() if not _is_finite(value)]
    missing = np.zeros(len(table), bool) if row_weights is None else np.isnan(row_weights)
    for i in doubtful:
        missing |= is_missing(values[i])
    if missing.all():
        worst = max(values, key=lambda i: is_missing(values[i]).sum())
        raise InputError(
            f"No row is complete in the columns used; {terms.variables[worst].text} has most "
            "gaps. Fill it in or take it out."
        )
    index = table.index
    if missing.any():
        index = index[~missing]
        values = {i: take_rows(value, ~missing) for i, value in values.items()}
    if row_weights is not None:
        row_weights = checks.weights(row_weights[~missing])
    for i in sorted({0, *terms.predictors, *terms.offsets}.intersection(doubtful)):
        _refuse_infinite(terms.variables[i].text, values[i], index)

    predictors = {i: _predictor(terms.variables[i].text, values[i]) for i in terms.predictors}
    levels = {}
    for i, predictor in predictors.items():
        if isinstance(predictor, pd.Categorical):
            levels[i] = predictor.dtype
    return ModelFrame(
        Recipe(terms, memory, levels),
        index,
        predictors,
        offset=_total_offset(terms, values),
        response=as_doubles(values[0]),
        weights=row_weights,
        rows_dropped=len(table) - len(index),
    )


def prediction_frame(recipe: Recipe, data: Data) -> ModelFrame:
    """Work out a fitted formula's right-hand side on new rows, keeping every one."""
    table = as_table(data)
    terms = recipe.terms
    values = {
        i: _variable(terms, i, table, recipe.memory) for i in terms.predictors + terms.offsets
    }
    predictors: dict[int, Predictor] = {}
    for i in terms.predictors:
        name = terms.variables[i].text
        if i in recipe.levels:
            predictors[i] = _with_levels(name, values[i], recipe.levels[i])
        elif is_text(values[i]):
            raise InputError(f"{name} was numbers in the fit, but is text here. Convert it.")
        else:
            predictors[i] = _as_columns(values[i])
    return ModelFrame(recipe, table.index, predictors, _total_offset(terms, values))


def as_table(data: Data) -> pd.DataFrame:
    """Return the data as a DataFrame whose column names are text, spelt as a formula's are."""
    if isinstance(data, Mapping):
        data = {name: _keeping_dates(column) for name, column in data.items()}
    if not isinstance(data, pd.DataFrame):
        try:
            data = pd.DataFrame(data)
        except (ValueError, TypeError):
            raise InputError(
                'The data must be a DataFrame, or a dict of equally long lists such as {"a": [1]}.'
            ) from None
    given = data.columns.tolist()
    names = [unicodedata.normalize("NFC", str(name)) for name in given]
    if names == given:
        return data
    return data.set_axis(names, axis="columns")


def _keeping_dates(column: Any) -> Any:
    """pandas would turn NumPy's dates into times, which count seconds where dates count days."""
    if isinstance(column, np.ndarray) and column.dtype == "datetime64[D]":
        return column.astype(object)
    return column


def _variable(terms: Terms, i: int, table: pd.DataFrame, memory: dict[str, Any]) -> Value:
    value = evaluate(terms.variables[i], table, memory)
    if length(value) != len(table):
        raise FormulaError(f"{terms.variables[i].text} does not have one value a row. Take it out.")
    return value


def _weights(weights: ArrayLike | str | None, table: pd.DataFrame) -> Floats | None:
    if weights is None:
        return None
    if isinstance(weights, str):
        if weights not in table:
            raise InputError(f"There is no column {weights!r} for the weights. Check its spelling.")
        weights = table[weights]
    checks.same_order(table, weights=weights)
    return checks.vector("weights", weights, len(table), "rows")


def _is_finite(value: Value) -> bool:
    return isinstance(value, Numbers | Columns) and checks.all_finite(value.values)


def _refuse_infinite(name: str, value: Value, index: pd.Index) -> None:
    if not isinstance(value, Numbers | Columns) or checks.all_finite(value.values):
        return
    row = index[np.argwhere(np.isinf(value.values))[0, 0]]
    label = repr(row) if isinstance(row, str) else str(row)
    raise InputError(
        f"{name} is infinite at {index.name or 'row'} {label}. Remove the row, or make it NA."
    )


def _predictor(name: str, value: Value) -> Predictor:
    """Logical values and text become factors. A factor loses its unused levels."""
    if is_kind(value, "logical"):
        return _with_levels(name, value, LOGICAL_LEVELS)
    if not is_text(value):
        return _as_columns(value)
    levelled = _as_factor(name, value)
    if len(levelled.categories) < 2:
        raise InputError(f"{name} has only one level in the complete rows. Take it out.")
    return levelled


def _as_factor(name: str, value: Value) -> pd.Categorical:
    try:
        return as_factor(value)
    except ValueError as problem:
        raise InputError(f"{name} cannot be a factor: {problem}. Take it out.") from None


def _with_levels(name: str, value: Value, levels: pd.CategoricalDtype) -> pd.Categorical:
    given = _as_factor(name, value)
    unseen = given.categories.difference(levels.categories)
    if len(unseen):
        raise InputError(
            f"{name} has the level {unseen[0]!r}, which the fit never saw. Remove those rows."
        )
    return given.set_categories(levels.categories, ordered=bool(levels.ordered))


def _as_columns(value: Value) -> Columns:
    if isinstance(value, Columns):
        return value
    return Columns(as_doubles(value)[:, None], [""])


def _total_offset(terms: Terms, values: dict[int, Value]) -> Floats | float:
    total: Floats | float = 0.0
    for i in terms.offsets:
        total = total + as_doubles(values[i])
    return total
