"""Arithmetic, logic and vectors."""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np
import pandas as pd

from port.base.rounding import r_round
from port.base.seq import seq
from port.formula.functions.registry import (
    common_kind,
    is_true,
    register,
    register_each,
    scalar,
)
from port.formula.values import (
    Numbers,
    Text,
    Value,
    as_doubles,
    as_text,
    is_kind,
    is_missing,
    is_text,
)
from port.numerics import checks
from port.numerics.checks import Floats

# Arithmetic


def _whole_arithmetic(operation: np.ufunc, a: Value, b: Value | None = None) -> Numbers:
    if b is None:  # a sign
        return Numbers(operation(0.0, as_doubles(a)), common_kind(a))
    return Numbers(operation(as_doubles(a), as_doubles(b)), common_kind(a, b))


def _real_arithmetic(operation: np.ufunc, a: Value, b: Value) -> Numbers:
    return Numbers(operation(as_doubles(a), as_doubles(b)))


def _elementwise(function: np.ufunc, x: Value) -> Numbers:
    return Numbers(function(as_doubles(x)))


def _parallel_extreme(function: np.ufunc, *parts: Value) -> Numbers:
    return Numbers(reduce(function, map(as_doubles, parts)), common_kind(*parts))


def _summary(
    function: Callable[[Floats], float], x: Value, *, na_rm: Value | None = None
) -> Numbers:
    values = as_doubles(x)
    if is_true(na_rm):
        values = values[~np.isnan(values)]
    return Numbers(np.array([function(values)]))


register_each(
    _whole_arithmetic,
    {"+": np.add, "-": np.subtract, "*": np.multiply, "%%": np.mod, "%/%": np.floor_divide},
)
register_each(_real_arithmetic, {"/": np.divide, "^": np.power})
register_each(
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
register_each(_parallel_extreme, {"pmin": np.minimum, "pmax": np.maximum})
register_each(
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
    return Numbers(np.abs(as_doubles(x)), common_kind(x))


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
    places = 0 if digits is None else scalar(digits)
    return Numbers(np.asarray(r_round(as_doubles(x), places)), common_kind(x))


# Logic


def _comparison(operation: np.ufunc, a: Value, b: Value) -> Numbers:
    if not is_text(a) and not is_text(b):
        result = operation(as_doubles(a), as_doubles(b))
    elif operation in (np.equal, np.not_equal):
        result = operation(as_text(a), as_text(b))
    else:
        raise ValueError("text can be compared only with == and !=")
    return Numbers(np.where(is_missing(a) | is_missing(b), np.nan, result), "logical")


register_each(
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
    return Numbers(chosen, common_kind(yes, no))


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
    return Numbers(values, common_kind(*parts))


@register(":")
def _colon(start: Value, stop: Value) -> Numbers:
    values = seq(scalar(start), scalar(stop))
    return Numbers(values, "integer" if scalar(start).is_integer() else "double")


@register("as.numeric")
def _as_numeric(x: Value) -> Numbers:
    if isinstance(x, pd.Categorical):
        return Numbers(np.where(x.codes < 0, np.nan, x.codes + 1.0))
    if isinstance(x, Text):
        return Numbers(pd.to_numeric(x.values, errors="coerce").astype(float))
    return Numbers(as_doubles(x))


@register("seq")
def _seq(
    start: Value, stop: Value, by: Value | None = None, *, length_out: Value | None = None
) -> Numbers:
    if length_out is not None:
        count = checks.whole("length.out", scalar(length_out))
        return Numbers(np.linspace(scalar(start), scalar(stop), count))
    return (
        _colon(start, stop) if by is None else Numbers(seq(scalar(start), scalar(stop), scalar(by)))
    )


@register("quantile")
def _quantile(x: Value, probs: Value | None = None, *, na_rm: Value | None = None) -> Numbers:
    values = as_doubles(x)
    if np.isnan(values).any() and not is_true(na_rm):
        raise ValueError("it has missing values, and na.rm is not TRUE")
    return Numbers(np.nanquantile(values, np.arange(5) / 4 if probs is None else as_doubles(probs)))
