"""The columns that stand for a factor in a model matrix."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from port.errors import InputError
from port.formula.polynomials import polynomial_contrasts
from port.formula.values import Columns
from port.numerics import checks
from port.numerics.checks import Booleans, Floats

MAX_ORDERED_LEVELS = 95  # R's own limit


class Column(NamedTuple):
    """One column of a model matrix, or one factor of it in an interaction."""

    name: str
    values: Floats | Booleans


def treatment(levels: list[str], base: int = 1) -> Columns:
    """Each level against the base, which counts from 1."""
    others = np.delete(
        np.arange(len(levels)), checks.whole("base", base, least=1, most=len(levels)) - 1
    )
    return Columns(np.eye(len(levels))[:, others], [levels[k] for k in others])


def last_as_base(levels: list[str]) -> Columns:
    """Each level against the last."""
    return treatment(levels, len(levels))


def sum_to_zero(levels: list[str]) -> Columns:
    """Each level but the last against the mean of all."""
    return numbered(np.vstack([np.eye(len(levels) - 1), np.full(len(levels) - 1, -1)]))


def helmert(levels: list[str]) -> Columns:
    """Each level against the mean of those before it."""
    count = len(levels)
    return numbered((np.diag(np.arange(count)) - np.triu(np.ones((count, count)), 1))[:, 1:])


def polynomial(levels: list[str]) -> Columns:
    """Orthogonal polynomials in equally spaced scores."""
    if len(levels) > MAX_ORDERED_LEVELS:
        raise InputError(
            f"It is an ordered factor of {len(levels):,} levels, and as in R the limit is "
            f"{MAX_ORDERED_LEVELS}. Make it unordered, or use as.numeric()."
        )
    suffixes = [".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, len(levels)))]
    return Columns(polynomial_contrasts(len(levels)), suffixes[: len(levels) - 1])


SCHEMES: dict[str, Callable[..., Columns]] = {
    "treatment": treatment,
    "SAS": last_as_base,
    "sum": sum_to_zero,
    "helmert": helmert,
    "poly": polynomial,
}
"""Under R's names, less their "contr."."""


def numbered(matrix: Floats) -> Columns:
    """A matrix whose columns have no names."""
    return Columns(matrix, [str(j + 1) for j in range(matrix.shape[1])])


def chosen(name: str, factor: pd.Categorical, choice: Any) -> Columns | None:
    """The contrasts of a factor, with a row for each level. None stands for R's usual ones."""
    levels = factor.categories.tolist()
    try:
        if choice is None:
            return polynomial(levels) if factor.ordered else None
        if isinstance(choice, str):
            return _scheme(choice)(levels)
        if isinstance(choice, tuple) and len(choice) == 2 and isinstance(choice[0], str):
            return _with_base(levels, *choice)
        return _checked(choice, levels)
    except InputError as problem:
        raise InputError(f"{name} cannot have those contrasts. {problem}") from None


def _scheme(name: str) -> Callable[..., Columns]:
    if name.removeprefix("contr.") not in SCHEMES:
        raise InputError(f"Choose from {', '.join(SCHEMES)}, or give a matrix; not {name!r}.")
    return SCHEMES[name.removeprefix("contr.")]


def _with_base(levels: list[str], scheme: str, base: object) -> Columns:
    if _scheme(scheme) is not treatment or str(base) not in levels:
        raise InputError(f'Give the base as ("treatment", level), with one of {levels[:10]}.')
    return treatment(levels, levels.index(str(base)) + 1)


def _checked(choice: Any, levels: list[str]) -> Columns:
    if not isinstance(choice, Columns):
        matrix = checks.finite("The matrix", checks.matrix("The matrix", choice))
        labels = getattr(choice, "columns", pd.RangeIndex(0))
        if isinstance(choice, pd.DataFrame):
            checks.same_label_order("The matrix", choice.index, pd.Index(levels))
        choice = (
            Columns(matrix, list(map(str, labels)))
            if labels.dtype.kind != "i"
            else numbered(matrix)
        )
    if len(choice.values) != len(levels):
        raise InputError(
            f"They are for {len(choice.values)} levels, but the rows used have {len(levels)}. "
            "Give one row for each."
        )
    return choice


def indicators(name: str, factor: pd.Categorical) -> list[Column]:
    """One column for each level, which is 1 in that level's rows."""
    codes = factor.codes
    return [Column(name + level, codes == k) for k, level in enumerate(factor.categories)]


def coded(name: str, factor: pd.Categorical, contrasts: Columns | None) -> list[Column]:
    """A factor's columns under its contrasts."""
    if contrasts is None:
        return indicators(name, factor)[1:]
    scores = zip(contrasts.suffixes, contrasts.values.T, strict=True)
    return [Column(name + suffix, column[factor.codes]) for suffix, column in scores]
