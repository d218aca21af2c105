"""Evaluate a formula's variables on a table, with R's meanings.

A value is an array of doubles, `Logical`, `Time`, `Columns` or a Categorical. Text is an array of objects.
"""

import inspect
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from formulaic.transforms import poly as orthogonal_polynomials

from port.base.arithmetic import r_round, seq
from port.base.factor import factor
from port.errors import FormulaError
from port.formula.syntax import Expression
from port.numerics import checks
from port.numerics.checks import Floats

CONSTANTS = {"pi": np.pi, "T": True, "F": False, "NA": np.nan}


class Logical(NamedTuple):
    values: Floats  # 0, 1 or NaN


class Time(NamedTuple):
    values: Floats  # since 1970: R counts a Date in days, and a time in seconds


class Columns(NamedTuple):
    values: Floats
    suffixes: list[str]


def evaluate(expression: Expression, frame: pd.DataFrame, memory: dict[str, Any]) -> Any:
    """`memory` keeps what the fit learned from its data, such as a polynomial's basis, for `predict`."""
    if expression.kind == "name" and (expression.head in frame or expression.head not in CONSTANTS):
        return _column(frame, expression.head, memory)
    if expression.kind in ("name", "constant"):
        value = CONSTANTS[expression.head] if expression.kind == "name" else expression.head
        return _column(pd.DataFrame({"": [value]}), "", memory)
    function = FUNCTIONS.get(expression.head)
    if function is None:
        known = ", ".join(name for name in FUNCTIONS if name[0].isalpha())
        raise FormulaError(
            f"{expression.head} is not available in formulas. Compute it as a column, or use: {known}."
        )
    arguments = [evaluate(each, frame, memory) for each in expression.arguments]
    keywords = {
        name.replace(".", "_"): evaluate(each, frame, memory) for name, each in expression.keywords
    }
    if expression.head != "as.numeric" and any(isinstance(each, Time) for each in arguments):
        raise FormulaError(
            f"{expression.text} computes with a date or time. Put as.numeric() around that first."
        )
    if function in (_poly, _scale):
        keywords["memory"] = memory.setdefault(expression.text, {})
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except TypeError:
        raise FormulaError(
            f"The arguments of {expression.text} are not available. Compute it as a column."
        ) from None
    try:
        with np.errstate(all="ignore"):
            return function(*arguments, **keywords)
    except (ValueError, TypeError, IndexError) as problem:
        raise FormulaError(
            f"Cannot work out {expression.text}: {str(problem).rstrip('.')}. Compute it as a column."
        ) from None


def _column(frame: pd.DataFrame, name: str, memory: dict[str, Any]) -> Any:
    if name not in frame:
        raise FormulaError(
            f"There is no column {name!r}. Choose from: {', '.join(map(str, frame.columns[:30]))}."
        )
    column = frame[name]
    if isinstance(column, pd.DataFrame):
        raise FormulaError(
            f"There are {column.shape[1]} columns named {name!r}. Rename all but one."
        )
    if isinstance(column.dtype, pd.CategoricalDtype):
        return factor(column, column.array.categories)
    kind = pd.api.types.infer_dtype(column, skipna=True)
    if kind == "string":
        return column.to_numpy(object, na_value=None)
    if kind in ("date", "datetime", "datetime64"):
        times = pd.to_datetime(column, utc=True)
        is_date = kind == "date" or (
            column.dtype == "datetime64[s]"
            and (times.dt.normalize() == times).sum() == times.count()
        )
        unit = memory.setdefault(f"unit of {name}", "D" if is_date else "s")
        return Time(((times - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(1, unit)).to_numpy())
    if column.dtype.kind not in "biuf" and kind not in (
        "boolean",
        "integer",
        "floating",
        "mixed-integer-float",
        "empty",
    ):
        raise FormulaError(
            f"Column {name!r} holds {kind} values. Convert it to numbers, text or a Categorical."
        )
    values = checks.doubles(f"Column {name!r}", column)
    return Logical(values) if kind == "boolean" else values


def is_text(value: Any) -> bool:
    return isinstance(value, pd.Categorical) or getattr(value, "dtype", None) == np.dtype(object)


def numbers(value: Any) -> Floats:
    if is_text(value):
        raise ValueError("it is text or a factor, not numbers")
    if isinstance(value, Columns) and len(value.suffixes) > 1:
        raise ValueError("it has several columns")
    return value.values.ravel() if isinstance(value, Logical | Time | Columns) else value


def _numeric(function: Callable[..., Any]) -> Callable[..., Floats]:
    return lambda x: np.atleast_1d(function(numbers(x)))


def _summary(function: Callable[..., Any]) -> Callable[..., Floats]:
    def summarise(x: Any, *, na_rm: Any = None) -> Floats:
        values = numbers(x)
        return np.atleast_1d(function(values[~np.isnan(values)] if _is_true(na_rm) else values))

    return summarise


def _arithmetic(function: Callable[..., Any]) -> Callable[..., Floats]:
    return lambda a, b=None: (
        function(0.0, numbers(a)) if b is None else function(numbers(a), numbers(b))
    )


def _comparison(function: Callable[..., Any]) -> Callable[..., Logical]:
    def compare(a: Any, b: Any) -> Logical:
        if is_text(a) or is_text(b):
            if function not in (operator.eq, operator.ne):
                raise ValueError("text can be compared only with == and !=")
            a, b = _as_text(a), _as_text(b)
        else:
            a, b = numbers(a), numbers(b)
        return Logical(np.where(pd.isna(a) | pd.isna(b), np.nan, function(a, b)))

    return compare


def _as_text(value: Any) -> Any:
    return np.asarray(as_factor(value), object)


def _is_true(value: Any) -> bool:
    return value is not None and bool(numbers(value).item())


def _truth(value: Any) -> Floats:
    return np.sign(np.abs(numbers(value)))


def _and(a: Any, b: Any) -> Logical:
    return Logical(np.where((_truth(a) == 0) | (_truth(b) == 0), 0, _truth(a) * _truth(b)))


def _not(a: Any) -> Logical:
    return Logical(1 - _truth(a))


def _ifelse(test: Any, yes: Any, no: Any) -> Any:
    if all(is_text(each) and not isinstance(each, pd.Categorical) for each in (yes, no)):
        return np.where(np.isnan(_truth(test)), None, np.where(_truth(test), yes, no))
    chosen = np.where(
        np.isnan(_truth(test)), np.nan, np.where(_truth(test), numbers(yes), numbers(no))
    )
    return Logical(chosen) if isinstance(yes, Logical) and isinstance(no, Logical) else chosen


def as_factor(x: Any, levels: Any = None, *, ordered: Any = None) -> pd.Categorical:
    if isinstance(x, Logical):
        x = pd.array(x.values, dtype="boolean")
    values = numbers(x) if isinstance(x, Columns) else x
    return factor(values, levels, ordered=None if ordered is None else _is_true(ordered))


def _relevel(x: Any, ref: Any) -> pd.Categorical:
    if not isinstance(x, pd.Categorical) or x.ordered:
        raise ValueError("it takes an unordered factor")
    first = (
        ref.item() if is_text(ref) else x.categories[checks.whole("ref", ref.item(), least=1) - 1]
    )
    if first not in x.categories:
        raise ValueError(f"{first!r} is not a level")
    return x.reorder_categories([first, *x.categories.drop(first)])


def _as_numeric(x: Any) -> Floats:
    if isinstance(x, pd.Categorical):
        return np.where(x.codes < 0, np.nan, x.codes + 1.0)
    return pd.to_numeric(x, errors="coerce").astype(float) if is_text(x) else numbers(x)


def _poly(x: Any, degree: Any = None, *, raw: Any = None, memory: dict[str, Any]) -> Columns:
    x = numbers(x)
    if degree is not None and len(numbers(degree)) > 1:
        raise ValueError("it takes one variable")
    top = (
        1
        if degree is None
        else checks.whole("the degree", numbers(degree).item(), least=1, most=50)
    )
    suffixes = [str(k) for k in range(1, top + 1)] if top > 1 else [""]
    if _is_true(raw):
        return Columns(x[:, None] ** np.arange(1, top + 1), suffixes)
    if not memory:
        if not checks.all_finite(x) or len(np.unique(x)) <= top:
            raise ValueError(
                "as in R, it needs more distinct values than its degree, and none missing"
            )
        memory.update(centre=x.mean(), scale=x.std(), basis={})
    basis = orthogonal_polynomials(
        (x - memory["centre"]) / memory["scale"], top, _state=memory["basis"]
    )
    return Columns(np.asarray(basis), suffixes)


def _scale(x: Any, center: Any = None, scale: Any = None, *, memory: dict[str, Any]) -> Floats:
    x = numbers(x)

    def setting(given: Any, default: float, off: float) -> float:
        if given is None or isinstance(given, Logical):
            return default if given is None or _is_true(given) else off
        return numbers(given).item()

    if not memory:
        known = x[~np.isnan(x)]
        memory["centre"] = setting(center, known.mean(), 0)
        memory["scale"] = setting(
            scale, np.sqrt(np.sum((known - memory["centre"]) ** 2) / max(1, len(known) - 1)), 1
        )
    return (x - memory["centre"]) / memory["scale"]


def _is_in(a: Any, b: Any) -> Logical:
    alike = _as_text if is_text(a) or is_text(b) else numbers
    return Logical(pd.Index(alike(a)).isin(alike(b)).astype(float))


def _combine(*parts: Any) -> Any:
    return np.concatenate([*map(_as_text if any(map(is_text, parts)) else numbers, parts)])


_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_ARITHMETIC |= {"%%": np.mod, "%/%": np.floor_divide}
_COMPARISONS = {"<": "lt", ">": "gt", "<=": "le", ">=": "ge", "==": "eq", "!=": "ne"}
_ELEMENTWISE = [
    "log2",
    "log10",
    "log1p",
    "exp",
    "expm1",
    "sqrt",
    "abs",
    "sign",
    "sin",
    "cos",
    "tan",
    "tanh",
    "floor",
]

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{sign: _arithmetic(function) for sign, function in _ARITHMETIC.items()},
    **{sign: _comparison(getattr(operator, name)) for sign, name in _COMPARISONS.items()},
    "(": lambda x: x,
    "!": _not,
    "&": _and,
    "|": lambda a, b: _not(_and(_not(a), _not(b))),
    ":": lambda a, b: seq(numbers(a).item(), numbers(b).item()),
    "%in%": _is_in,
    "I": lambda x: x,
    "offset": lambda x: numbers(x),
    "log": lambda x, base=None: np.log(numbers(x)) / (1 if base is None else np.log(numbers(base))),
    **{name: _numeric(getattr(np, name)) for name in _ELEMENTWISE},
    "ceiling": _numeric(np.ceil),
    "round": lambda x, digits=None: r_round(
        numbers(x), 0 if digits is None else numbers(digits).item()
    ),
    **{name: _summary(getattr(np, name)) for name in ("mean", "median", "min", "max")},
    "sd": _summary(lambda x: np.std(x, ddof=1)),
    "pmin": lambda *parts: reduce(np.minimum, map(numbers, parts)),
    "pmax": lambda *parts: reduce(np.maximum, map(numbers, parts)),
    "ifelse": _ifelse,
    "is.na": lambda x: Logical(pd.isna(x if is_text(x) else numbers(x)).astype(float)),
    "c": _combine,
    "poly": _poly,
    "scale": _scale,
    "factor": as_factor,
    "as.factor": lambda x: x if isinstance(x, pd.Categorical) else as_factor(x),
    "ordered": lambda x, levels=None: as_factor(x, levels).as_ordered(),
    "as.ordered": lambda x: as_factor(x).as_ordered(),
    "relevel": _relevel,
    "as.numeric": _as_numeric,
}
