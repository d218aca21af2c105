"""The functions and operators that a formula may use, with R's meanings.

To add one, register it under its R name. It takes and returns `Value`s, and raises a ValueError
that completes "Cannot work out f(x): …". One with a `memory` parameter gets a dict in which to
keep what it learns from the fitted data, so that `predict` treats new rows alike.
"""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from port.base.rounding import r_round
from port.base.seq import seq
from port.formula.polynomials import OrthogonalPolynomials
from port.formula.values import (
    Columns,
    Kind,
    Numbers,
    Text,
    Value,
    as_doubles,
    as_factor,
    as_text,
    is_kind,
    is_missing,
    is_text,
)
from port.numerics import checks
from port.numerics.checks import Floats

Function = TypeVar("Function", bound=Callable[..., Value])
Memory = dict[str, Any]

MAX_DEGREE = 50

FUNCTIONS: dict[str, Callable[..., Value]] = {}


def register(*names: str) -> Callable[[Function], Function]:
    """Make a function available in formulas under these names."""

    def add(function: Function) -> Function:
        for name in names:
            FUNCTIONS[name] = function
        return function

    return add


def _register_each(apply: Callable[..., Value], functions: dict[str, Callable[..., Any]]) -> None:
    for name, function in functions.items():
        FUNCTIONS[name] = partial(apply, function)


def _scalar(value: Value) -> float:
    return as_doubles(value).item()


def _is_true(value: Value | None) -> bool:
    return value is not None and bool(_scalar(value))


def _common_kind(*values: Value) -> Kind:
    """Whole numbers stay integers until they meet a double."""
    if all(is_kind(value, "integer", "logical") for value in values):
        return "integer"
    return "double"


# Arithmetic


def _whole_arithmetic(operation: np.ufunc, a: Value, b: Value | None = None) -> Numbers:
    if b is None:  # a sign
        return Numbers(operation(0.0, as_doubles(a)), _common_kind(a))
    return Numbers(operation(as_doubles(a), as_doubles(b)), _common_kind(a, b))


def _real_arithmetic(operation: np.ufunc, a: Value, b: Value) -> Numbers:
    return Numbers(operation(as_doubles(a), as_doubles(b)))


def _elementwise(function: np.ufunc, x: Value) -> Numbers:
    return Numbers(function(as_doubles(x)))


def _parallel_extreme(function: np.ufunc, *parts: Value) -> Numbers:
    return Numbers(reduce(function, map(as_doubles, parts)), _common_kind(*parts))


def _summary(
    function: Callable[[Floats], float], x: Value, *, na_rm: Value | None = None
) -> Numbers:
    values = as_doubles(x)
    if _is_true(na_rm):
        values = values[~np.isnan(values)]
    return Numbers(np.array([function(values)]))


_register_each(
    _whole_arithmetic,
    {"+": np.add, "-": np.subtract, "*": np.multiply, "%%": np.mod, "%/%": np.floor_divide},
)
_register_each(_real_arithmetic, {"/": np.divide, "^": np.power})
_register_each(
    _elementwise,
    {
        "log2": np.log2,
        "log10": np.log10,
        "log1p": np.log1p,
        "exp": np.exp,
        "expm1": np.expm1,
        "sqrt": np.sqrt,
        "sign": np.sign,
        "sin": np.sin,
        "cos": np.cos,
        "tan": np.tan,
        "tanh": np.tanh,
        "floor": np.floor,
        "ceiling": np.ceil,
    },
)
_register_each(_parallel_extreme, {"pmin": np.minimum, "pmax": np.maximum})
_register_each(
    _summary,
    {
        "mean": np.mean,
        "median": np.median,
        "min": np.min,
        "max": np.max,
        "sd": partial(np.std, ddof=1),
    },
)


@register("abs")
def _abs(x: Value) -> Numbers:
    return Numbers(np.abs(as_doubles(x)), _common_kind(x))


@register("log")
def _log(x: Value, base: Value | None = None) -> Numbers:
    values = as_doubles(x)
    if base is None:
        return Numbers(np.log(values))
    bases = as_doubles(base)
    # As in R, bases 10 and 2 are exact at their own powers, where a quotient of logs is not.
    logs = np.log(values) / np.log(bases)
    logs = np.where(bases == 10, np.log10(values), logs)
    logs = np.where(bases == 2, np.log2(values), logs)
    return Numbers(logs)


@register("round")
def _round(x: Value, digits: Value | None = None) -> Numbers:
    places = 0 if digits is None else _scalar(digits)
    return Numbers(np.asarray(r_round(as_doubles(x), places)), _common_kind(x))


# Logic


def _comparison(operation: np.ufunc, a: Value, b: Value) -> Numbers:
    if not is_text(a) and not is_text(b):
        result = operation(as_doubles(a), as_doubles(b))
    elif operation in (np.equal, np.not_equal):
        result = operation(as_text(a), as_text(b))
    else:
        raise ValueError("text can be compared only with == and !=")
    return Numbers(np.where(is_missing(a) | is_missing(b), np.nan, result), "logical")


_register_each(
    _comparison,
    {
        "<": np.less,
        ">": np.greater,
        "<=": np.less_equal,
        ">=": np.greater_equal,
        "==": np.equal,
        "!=": np.not_equal,
    },
)


def _truth(value: Value) -> Floats:
    """1 for true, 0 for false and NaN for missing."""
    return np.sign(np.abs(as_doubles(value)))


@register("!")
def _not(a: Value) -> Numbers:
    return Numbers(1 - _truth(a), "logical")


@register("&")
def _and(a: Value, b: Value) -> Numbers:
    surely_false = (_truth(a) == 0) | (_truth(b) == 0)  # even if the other is missing
    return Numbers(np.where(surely_false, 0, _truth(a) * _truth(b)), "logical")


@register("|")
def _or(a: Value, b: Value) -> Numbers:
    return _not(_and(_not(a), _not(b)))


@register("%in%")
def _is_in(x: Value, table: Value) -> Numbers:
    if is_text(x) or is_text(table):
        found = pd.Index(as_text(x)).isin(as_text(table))
    else:
        found = pd.Index(as_doubles(x)).isin(as_doubles(table))
    return Numbers(found.astype(float), "logical")


@register("is.na")
def _is_na(x: Value) -> Numbers:
    return Numbers(is_missing(x).astype(float), "logical")


@register("ifelse")
def _ifelse(test: Value, yes: Value, no: Value) -> Value:
    truth = _truth(test)
    if isinstance(yes, Text) and isinstance(no, Text):
        chosen = np.where(truth, yes.values, no.values)
        return Text(np.where(np.isnan(truth), np.array(None), chosen))
    chosen = np.where(truth, as_doubles(yes), as_doubles(no))
    chosen = np.where(np.isnan(truth), np.nan, chosen)
    if is_kind(yes, "logical") and is_kind(no, "logical"):
        return Numbers(chosen, "logical")
    return Numbers(chosen, _common_kind(yes, no))


# Vectors


@register("(", "I")
def _as_is(x: Value) -> Value:
    return x


@register("offset")
def _offset(x: Value) -> Numbers:
    return Numbers(as_doubles(x))


@register("c")
def _concatenate(*parts: Value) -> Value:
    if any(is_text(part) for part in parts):
        return Text(np.concatenate([as_text(part) for part in parts]))
    values = np.concatenate([as_doubles(part) for part in parts])
    if all(is_kind(part, "logical") for part in parts):
        return Numbers(values, "logical")
    return Numbers(values, _common_kind(*parts))


@register(":")
def _colon(start: Value, stop: Value) -> Numbers:
    values = seq(_scalar(start), _scalar(stop))
    return Numbers(values, "integer" if _scalar(start).is_integer() else "double")


@register("as.numeric")
def _as_numeric(x: Value) -> Numbers:
    if isinstance(x, pd.Categorical):
        return Numbers(np.where(x.codes < 0, np.nan, x.codes + 1.0))
    if isinstance(x, Text):
        return Numbers(pd.to_numeric(x.values, errors="coerce").astype(float))
    return Numbers(as_doubles(x))


# Bases


@register("poly")
def _poly(
    x: Value, degree: Value | None = None, *, raw: Value | None = None, memory: Memory
) -> Columns:
    values = as_doubles(x)
    highest = 1
    if degree is not None:
        if len(as_doubles(degree)) > 1:
            raise ValueError("it takes one variable")
        highest = checks.whole("the degree", _scalar(degree), least=1, most=MAX_DEGREE)
    powers = np.arange(1, highest + 1)
    suffixes = [str(power) for power in powers] if highest > 1 else [""]
    if _is_true(raw):
        return Columns(values[:, None] ** powers, suffixes)

    if not memory:
        if not checks.all_finite(values) or len(np.unique(values)) <= highest:
            raise ValueError(
                "as in R, it needs more distinct values than its degree, and none missing"
            )
        memory["basis"] = OrthogonalPolynomials.fit(values, highest)
    return Columns(memory["basis"].at(values), suffixes)


@register("scale")
def _scale(
    x: Value, center: Value | None = None, scale: Value | None = None, *, memory: Memory
) -> Numbers:
    values = as_doubles(x)
    if not memory:
        known = values[~np.isnan(values)]
        centre = _scale_setting(center, if_true=known.mean(), if_false=0)
        spread = np.sqrt(np.sum((known - centre) ** 2) / max(1, len(known) - 1))
        memory["centre"] = centre
        memory["scale"] = _scale_setting(scale, if_true=spread, if_false=1)
    return Numbers((values - memory["centre"]) / memory["scale"])


def _scale_setting(given: Value | None, *, if_true: float, if_false: float) -> float:
    if given is None:
        return if_true
    if not is_kind(given, "logical"):
        return _scalar(given)
    return if_true if _is_true(given) else if_false


# Factors


@register("factor")
def _factor(
    x: Value, levels: Value | None = None, *, ordered: Value | None = None
) -> pd.Categorical:
    if ordered is None:
        return as_factor(x, levels)
    return as_factor(x, levels, ordered=_is_true(ordered))


@register("as.factor")
def _as_factor(x: Value) -> pd.Categorical:
    if isinstance(x, pd.Categorical):
        return x
    return as_factor(x)


@register("ordered")
def _ordered(x: Value, levels: Value | None = None) -> pd.Categorical:
    return as_factor(x, levels, ordered=True)


@register("as.ordered")
def _as_ordered(x: Value) -> pd.Categorical:
    return as_factor(x, ordered=True)


@register("relevel")
def _relevel(x: Value, ref: Value) -> pd.Categorical:
    if not isinstance(x, pd.Categorical) or x.ordered:
        raise ValueError("it takes an unordered factor")
    if is_text(ref):
        baseline = as_text(ref).item()
    else:
        baseline = x.categories[checks.whole("ref", _scalar(ref), least=1) - 1]
    if baseline not in x.categories:
        raise ValueError(f"{baseline!r} is not a level")
    return x.reorder_categories([baseline, *x.categories.drop(baseline)])
