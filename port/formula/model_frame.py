"""R's `model.frame`: a formula's variables, worked out on the complete rows of a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from port.errors import FormulaError, InputError
from port.formula import contrasts, rows
from port.formula.data import Data, Variables
from port.formula.evaluation import evaluate
from port.formula.rows import Call
from port.formula.syntax import Name, parse_expression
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

Predictor = Columns | pd.Categorical

WEIGHTS = -1
OFFSET = -2
"""The positions of those two arguments among the variables."""
LOGICAL_LEVELS = pd.CategoricalDtype(["FALSE", "TRUE"])


@dataclass(frozen=True)
class Recipe:
    """A formula, with what it learnt from the fitted data and must apply to new rows."""

    terms: Terms
    memory: dict[str, Any]
    levels: dict[int, pd.CategoricalDtype]
    """For each predictor that is a factor, by its position among the variables."""
    contrasts: dict[int, Columns | None]
    """For the same predictors. None stands for treatment contrasts."""
    call: Call
    constants: dict[str, Any]
    """The values given by name that are not one a row, such as a degree."""


@dataclass(frozen=True)
class ModelFrame:
    """The values that a model is fitted to, or predicts from."""

    recipe: Recipe
    index: pd.Index
    predictors: dict[int, Predictor]
    """By their positions among the formula's variables."""
    offset: Floats | float
    response: Numbers | Columns | None = None
    weights: Floats | None = None
    rows_dropped: int = 0
    padding: tuple[pd.Index, Booleans] | None = None
    """Under `na.exclude`: all the rows, and which of them are complete."""

    def incomplete_rows(self) -> Booleans:
        """Which rows lack a predictor. Only a frame for prediction has any."""
        incomplete = np.zeros(len(self.index), bool)
        for predictor in self.predictors.values():
            incomplete |= is_missing(predictor)
        return incomplete


def model_frame(call: Call) -> ModelFrame:
    """Work out a formula on a table, take its subset, and drop the rows with a missing value."""
    data = Variables(call.data, call.values)
    data.refuse_other_orders()
    terms = expand(call.formula, data.names)
    call.refuse_unused_values(terms.variables)
    memory: dict[str, Any] = {}
    values = {i: evaluate(variable, data, memory) for i, variable in enumerate(terms.variables)}
    if is_text(values[0]):
        raise InputError(f"The response {terms.variables[0].text} must be numbers. Convert it.")
    index = data.index(length(values[0]))
    _refuse_other_lengths(terms, values, index)
    for position, name in ((WEIGHTS, "weights"), (OFFSET, "offset")):
        if getattr(call, name) is not None:
            values[position] = Numbers(rows.numbers(name, getattr(call, name), data, index))

    constants = {name: each for name, each in data.others.items() if len(data[name]) != len(index)}
    missing = np.zeros(len(index), bool)
    if call.subset is not None:
        chosen, missing = rows.subset(call.subset, data, index)
        index = index[chosen]
        values = {i: take_rows(value, chosen) for i, value in values.items()}
    # Most columns are all finite, which is quicker to learn than where any gaps are.
    doubtful = [i for i, value in values.items() if not _is_finite(value)]
    for i in doubtful:
        missing |= is_missing(values[i])
    all_rows = index
    if missing.any() or len(index) == 0:
        _refuse_gaps(terms, values, missing, call)
        index = index[~missing]
        values = {i: take_rows(value, ~missing) for i, value in values.items()}
    for i in sorted({0, OFFSET, *terms.predictors, *terms.offsets}.intersection(doubtful)):
        _refuse_infinite("offset" if i == OFFSET else terms.variables[i].text, values[i], index)

    predictors = {i: _predictor(terms.variables[i].text, values[i]) for i in terms.predictors}
    factors = {i: each for i, each in predictors.items() if isinstance(each, pd.Categorical)}
    levels = {i: factor.dtype for i, factor in factors.items()}
    response = values[0]
    assert isinstance(response, Numbers | Columns)
    is_padded = call.na_action == "exclude" and len(index) < len(all_rows)
    return ModelFrame(
        Recipe(
            terms, memory, levels, _contrasts(terms, factors, call, data, memory), call, constants
        ),
        index,
        predictors,
        offset=_total_offset(terms, values),
        response=response,
        weights=checks.weights(as_doubles(values[WEIGHTS])) if WEIGHTS in values else None,
        rows_dropped=len(all_rows) - len(index),
        padding=(all_rows, ~missing) if is_padded else None,
    )


def prediction_frame(recipe: Recipe, new_data: Data) -> ModelFrame:
    """Work out a fitted formula's right-hand side on new rows, keeping every one."""
    call = recipe.call
    data = Variables(new_data, recipe.constants)
    terms = recipe.terms
    values = {
        i: evaluate(terms.variables[i], data, recipe.memory)
        for i in terms.predictors + terms.offsets
    }
    index = data.index(max(map(length, values.values()), default=len(data.table)))
    _refuse_other_lengths(terms, values, index)
    if isinstance(call.offset, str):
        values[OFFSET] = Numbers(rows.numbers("offset", call.offset, data, index))
    elif call.offset is not None:
        raise InputError("New rows have no offset. Give lm the offset as a column's name.")

    predictors: dict[int, Predictor] = {}
    for i in terms.predictors:
        name = terms.variables[i].text
        if i in recipe.levels:
            predictors[i] = _with_levels(name, values[i], recipe.levels[i])
        elif is_text(values[i]):
            raise InputError(f"{name} was numbers in the fit, but is text here. Convert it.")
        else:
            predictors[i] = _as_columns(values[i])
    return ModelFrame(recipe, index, predictors, _total_offset(terms, values))


def _contrasts(
    terms: Terms,
    factors: dict[int, pd.Categorical],
    call: Call,
    data: Variables,
    memory: dict[str, Any],
) -> dict[int, Columns | None]:
    """Those that the call names, or else those that C() chose, or else R's defaults."""
    given = {
        parse_expression(name).text if "(" in name else Name.of(name).text: each
        for name, each in call.contrasts.items()
    }
    chosen = {}
    for i, factor in factors.items():
        name = terms.variables[i].text
        choice = given.pop(name, memory.get(name, {}).get("contrasts"))
        if isinstance(choice, str) and "(" in choice:
            choice = evaluate(parse_expression(choice), data, {})
        chosen[i] = contrasts.chosen(name, factor, choice)
    if given and not call.is_derived:
        names = ", ".join(terms.variables[i].text for i in factors) or "none"
        raise InputError(
            f"contrasts names {next(iter(given))}, but the model's factors are: {names}."
        )
    return chosen


def _refuse_other_lengths(terms: Terms, values: Mapping[int, Value], index: pd.Index) -> None:
    for i, value in values.items():
        if length(value) != len(index):
            raise FormulaError(
                f"{terms.variables[i].text} does not have one value a row. Take it out."
            )


def _refuse_gaps(terms: Terms, values: Mapping[int, Value], missing: Booleans, call: Call) -> None:
    if not missing.all() and call.na_action != "fail":
        return
    if len(missing) == 0:
        raise InputError("There are no rows to fit. Check the data, and any subset.")
    worst = max((i for i in values if i >= 0), key=lambda i: is_missing(values[i]).sum())
    what = "No row is complete in" if missing.all() else "na.fail refuses the missing values in"
    raise InputError(
        f"{what} the columns used; {terms.variables[worst].text} has most gaps. "
        "Fill it in or take it out."
    )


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
    for i in values.keys() & {OFFSET, *terms.offsets}:
        total = total + as_doubles(values[i])
    return total
