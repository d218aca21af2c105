"""The arguments of `lm`, and those of them that have a value for each row."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from port.errors import InputError
from port.formula.data import Data, Variables
from port.formula.evaluation import evaluate
from port.formula.syntax import TOKEN, Expression, Name, parse_expression
from port.formula.values import Value, as_doubles, is_kind, is_text
from port.numerics import checks
from port.numerics.checks import Booleans, Floats, Integers
from port.numerics.frames import as_pandas

NA_ACTIONS = ("omit", "exclude", "fail")


@dataclass(frozen=True, eq=False)
class Call:
    """What a model was asked for, which `update` can ask again."""

    formula: str
    data: Data
    subset: Any
    weights: Any
    offset: Any
    contrasts: Mapping[str, Any]
    na_action: str
    tol: float
    values: Mapping[str, Any]
    is_derived: bool = False
    """Whether it comes from another model, and so may name what its own formula lacks."""

    def __post_init__(self) -> None:
        action = str(self.na_action).removeprefix("na.").removeprefix("na_")
        if action not in NA_ACTIONS:
            raise InputError(
                f'na_action must be "na.omit", "na.exclude" or "na.fail", not {action!r}.'
            )
        if self.contrasts is None:
            object.__setattr__(self, "contrasts", {})
        if not isinstance(self.contrasts, Mapping):
            raise InputError('contrasts takes a dict by factor, as in {"dose": "contr.sum"}.')
        object.__setattr__(self, "na_action", action)

    def refuse_unused_values(self, variables: list[Expression]) -> None:
        """A misspelt argument would otherwise pass for a value."""
        if self.is_derived or not self.values:
            return
        options = (self.subset, self.weights, self.offset, *self.contrasts.values())
        texts = [
            *(each.text for each in variables),
            *(each for each in options if isinstance(each, str)),
        ]
        used = {token[0].strip("`") for text in texts for token in TOKEN.finditer(text)}
        for name in self.values.keys() - used:
            raise InputError(
                f"lm has no argument {name}, and the formula has no such name. Its arguments are "
                "data, subset, weights, offset, contrasts, na_action and tol."
            )


def numbers(name: str, given: Any, data: Variables, index: pd.Index) -> Floats:
    """Weights or an offset: numbers, a column's name, or an expression such as "1 / x^2"."""
    if isinstance(given, str):
        given = as_doubles(_worked_out(name, given, data))
    given = as_pandas(given)
    if isinstance(given, pd.Series):
        checks.same_label_order(name, given.index, index)
    return checks.vector(name, given, len(index), "rows")


def subset(given: Any, data: Variables, index: pd.Index) -> tuple[Integers, Booleans]:
    """The positions of the rows to use, and for which of those the condition is missing."""
    if isinstance(given, str):
        value = _worked_out("subset", given, data)
        chosen = as_doubles(value)
        if not is_kind(value, "logical"):  # R's own positions, where a negative one is left out
            is_negative = (chosen < 0).all()
            chosen = np.setdiff1d(np.arange(len(index)), -chosen - 1) if is_negative else chosen - 1
            return _positions(chosen, len(index))
    else:
        given = as_pandas(given)
        if pd.api.types.infer_dtype(np.asarray(given).ravel()) != "boolean":
            return _positions(checks.doubles("subset", given).ravel(), len(index))
        chosen = given
    truth = numbers("subset", chosen, data, index)
    positions = np.flatnonzero(truth != 0)
    return positions, np.isnan(truth[positions])


def _positions(chosen: Floats, rows: int) -> tuple[Integers, Booleans]:
    if not ((chosen >= 0) & (chosen < rows) & (chosen % 1 == 0)).all():
        raise InputError(
            f"subset must be a condition, or positions from 0 to {rows - 1:,}. "
            'In R\'s own words, as in "-1" or "1:10", they count from 1.'
        )
    return chosen.astype(np.int64), np.zeros(len(chosen), bool)


def _worked_out(name: str, text: str, data: Variables) -> Value:
    is_a_name = text in data or Name.of(text).text == text
    if is_a_name and text not in data:
        raise InputError(f"There is no column {text!r} for the {name}. Check its spelling.")
    value = evaluate(Name.of(text) if is_a_name else parse_expression(text), data, {})
    if is_text(value):
        raise InputError(f"The {name}, {text}, is text. Convert it.")
    return value
