"""Work out a formula's variables from the columns of a table."""

import inspect
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from port.base.factor import factor
from port.errors import FormulaError
from port.formula.contrasts import SCHEMES, numbered
from port.formula.data import Variables
from port.formula.functions import FUNCTIONS
from port.formula.syntax import Call, Chain, Constant, Expression, Name
from port.formula.values import Columns, Numbers, Text, Value, is_kind
from port.harness.values.attributes import is_r_date
from port.numerics import checks
from port.numerics.dates import since_1970, unit_of

CONSTANTS: dict[str, float | bool] = {
    "pi": np.pi,
    "T": True,
    "F": False,
    "NA": np.nan,
    "Inf": np.inf,
}
LARGEST_R_INTEGER = 2**31 - 1


def evaluate(expression: Expression, data: Variables, memory: dict[str, Any]) -> Value:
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
    signature = _signature(_available(expression.function))
    if expression.function == "C":
        expression = _quoting_schemes(expression)
    arguments = [evaluate(argument, data, memory) for argument in expression.arguments]
    keywords: dict[str, Any] = {}
    for name, argument in expression.keywords:
        keywords[name.replace(".", "_")] = evaluate(argument, data, memory)
    if "memory" in signature.parameters:
        keywords["memory"] = memory.setdefault(expression.text, {})
    if expression.function == "cbind":
        keywords["labels"] = [getattr(each, "name", "") for each in expression.arguments]
    try:
        signature.bind(*arguments, **keywords)
    except TypeError:
        raise FormulaError(
            f"The arguments of {expression.text} are not available. Compute it as a column."
        ) from None
    return _apply(expression.function, arguments, keywords, expression)


@cache
def _signature(function: str) -> inspect.Signature:
    return inspect.signature(FUNCTIONS[function])


def _quoting_schemes(call: Call) -> Call:
    """In C(g, sum), the second name is that of some contrasts, and not of a column."""

    def quoted(part: Expression) -> Expression:
        is_a_scheme = isinstance(part, Name) and part.name.removeprefix("contr.") in SCHEMES
        return Constant(part.text, part.text) if is_a_scheme else part

    arguments = (*call.arguments[:1], *map(quoted, call.arguments[1:]))
    keywords = tuple((name, quoted(part)) for name, part in call.keywords)
    return Call(call.text, call.function, arguments, keywords)


def _available(function: str) -> str:
    if function not in FUNCTIONS:
        known = ", ".join(
            sorted(name for name in FUNCTIONS if name[0].isalpha() and ":" not in name)
        )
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


def _column(data: Variables, name: str, memory: dict[str, Any]) -> Value:
    """A column as the value that the harness would hand to R."""
    column = data[name]
    if isinstance(column, pd.DataFrame):
        matrix = checks.doubles(f"The matrix {name!r}", column)
        is_named = column.columns.dtype.kind != "i"
        return Columns(matrix, list(map(str, column.columns))) if is_named else numbered(matrix)
    if f"unit of {name}" in memory and column.notna().any() and not unit_of(column):
        raise FormulaError(f"The model was fitted to dates in {name!r}. Give dates here too.")
    if column.dtype == np.float64:
        return Numbers(column.to_numpy())
    if isinstance(column.dtype, pd.CategoricalDtype):
        return factor(column, column.dtype.categories)

    content = pd.api.types.infer_dtype(column, skipna=True)
    if content == "string":
        return Text(np.where(column.isna(), np.array(None), column.to_numpy(object)))
    if content in ("date", "datetime", "datetime64"):
        counts_days = content == "date" or is_r_date(column)
        unit = memory.setdefault(f"unit of {name}", "day" if counts_days else "second")
        zone = getattr(column.dtype, "tz", None)
        fitted_zone = memory.setdefault(f"zone of {name}", zone)
        if zone is None and str(fitted_zone) not in ("None", "UTC"):
            raise FormulaError(
                f"The model was fitted to times of {fitted_zone} in {name!r}, and these have no "
                "zone. Give them one, as in 2024-01-31 09:00+01:00."
            )
        return Numbers(since_1970(column, unit), "time")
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
