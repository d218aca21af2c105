"""Work out a formula's variables from the columns of a table."""

import inspect
from typing import Any

import numpy as np
import pandas as pd

from port.base.factor import factor
from port.errors import FormulaError
from port.formula.functions import FUNCTIONS
from port.formula.syntax import Call, Chain, Constant, Expression, Name
from port.formula.values import Numbers, Text, Value, is_kind
from port.harness.convert.attributes import is_r_date
from port.numerics import checks

CONSTANTS: dict[str, float | bool] = {"pi": np.pi, "T": True, "F": False, "NA": np.nan}
LARGEST_R_INTEGER = 2**31 - 1


def evaluate(expression: Expression, data: pd.DataFrame, memory: dict[str, Any]) -> Value:
    """Return an expression's value.

    `memory` keeps what a fit learns from its data, such as a polynomial's basis, for `predict`.
    """
    if isinstance(expression, Constant):
        return _constant(expression.value)
    if isinstance(expression, Name):
        if expression.name in CONSTANTS and expression.name not in data:
            return _constant(CONSTANTS[expression.name])
        return _column(data, expression.name, memory)
    if isinstance(expression, Chain):
        value = evaluate(expression.first, data, memory)
        for operator, operand in expression.rest:
            value = _apply(operator, [value, evaluate(operand, data, memory)], {}, expression)
        return value

    assert isinstance(expression, Call)
    signature = inspect.signature(FUNCTIONS[_available(expression.function)])
    arguments = [evaluate(argument, data, memory) for argument in expression.arguments]
    keywords: dict[str, Any] = {}
    for name, argument in expression.keywords:
        keywords[name.replace(".", "_")] = evaluate(argument, data, memory)
    if "memory" in signature.parameters:
        keywords["memory"] = memory.setdefault(expression.text, {})
    try:
        signature.bind(*arguments, **keywords)
    except TypeError:
        raise FormulaError(
            f"The arguments of {expression.text} are not available. Compute it as a column."
        ) from None
    return _apply(expression.function, arguments, keywords, expression)


def _available(function: str) -> str:
    if function not in FUNCTIONS:
        known = ", ".join(sorted(name for name in FUNCTIONS if name[0].isalpha()))
        raise FormulaError(
            f"{function} is not available in formulas. Compute it as a column, or use: {known}."
        )
    return function


def _apply(
    function: str, arguments: list[Value], keywords: dict[str, Any], whole: Expression
) -> Value:
    given = [*arguments, *keywords.values()]
    if function != "as.numeric" and any(is_kind(value, "time") for value in given):
        raise FormulaError(
            f"{whole.text} computes with a date or time. Put as.numeric() around that first."
        )
    implementation = FUNCTIONS[_available(function)]
    try:
        with np.errstate(all="ignore"):
            return implementation(*arguments, **keywords)
    except (ValueError, TypeError, IndexError) as problem:
        reason = str(problem).rstrip(".")
        raise FormulaError(
            f"Cannot work out {whole.text[:200]}: {reason}. Compute it as a column."
        ) from None


def _constant(value: bool | int | float | str) -> Value:
    if isinstance(value, str):
        return Text(np.array([value], object))
    values = np.array([value], float)
    if isinstance(value, bool):
        return Numbers(values, "logical")
    if isinstance(value, int):
        return Numbers(values, "integer")
    return Numbers(values)


def _column(data: pd.DataFrame, name: str, memory: dict[str, Any]) -> Value:
    """A column as the value that the harness would hand to R."""
    if name not in data:
        choices = ", ".join(data.columns[:30])
        raise FormulaError(f"There is no column {name!r}. Choose from: {choices}.")
    column = data[name]
    if isinstance(column, pd.DataFrame):
        raise FormulaError(
            f"There are {column.shape[1]} columns named {name!r}. Rename all but one."
        )
    if isinstance(column.dtype, pd.CategoricalDtype):
        return factor(column, column.dtype.categories)

    content = pd.api.types.infer_dtype(column, skipna=True)
    if content == "string":
        return Text(np.where(column.isna(), np.array(None), column.to_numpy(object)))
    if content in ("date", "datetime", "datetime64"):
        counts_days = content == "date" or is_r_date(column)
        unit = memory.setdefault(f"unit of {name}", "D" if counts_days else "s")
        since_1970 = pd.to_datetime(column, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
        return Numbers(np.asarray(since_1970 / pd.Timedelta(1, unit), np.float64), "time")
    numeric = ("boolean", "integer", "floating", "mixed-integer-float", "empty")
    if column.dtype.kind not in "biuf" and content not in numeric:
        raise FormulaError(
            f"Column {name!r} holds {content} values. Convert it to numbers, text or a Categorical."
        )

    values = checks.doubles(f"Column {name!r}", column)
    if content == "boolean":
        return Numbers(values, "logical")
    if content == "integer":
        largest = np.fmax.reduce(np.abs(values), initial=0)
        if largest <= LARGEST_R_INTEGER:
            return Numbers(values, "integer")
        if largest >= 2**53:
            return Numbers(values, "integer", exact=column)
    return Numbers(values)
