"""R's `factor`, whose first level becomes a model's baseline."""

from __future__ import annotations  # so that help() shows them as they are written

import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd
import pyuca
from numpy.typing import ArrayLike

from port.base.formatting import format_number
from port.numerics.frames import TEXT


def factor(
    values: ArrayLike | pd.Categorical,
    levels: Iterable[object] | None = None,
    *,
    ordered: bool | None = None,
) -> pd.Categorical:
    """Turn values into categories with R's labels, in R's order.

    Parameters
    ----------
    values : array_like
    levels : iterable, optional
        The levels, in order. Other values become missing. By default they are the sorted values.
    ordered : bool, optional
        By default, a factor is ordered only if `values` already is.

    Returns
    -------
    pandas.Categorical
        Its categories are text, as R's levels are.

    Notes
    -----
    R sorts text by the locale. This always sorts as an English one does: a, A, b, B. Unlike R,
    it makes one level of an accented letter's composed and decomposed forms.

    Examples
    --------
    >>> from port import factor
    >>> factor(["b", "A", "a", "B"]).categories.tolist()
    ['a', 'A', 'b', 'B']
    """
    column = pd.Series(values)
    if isinstance(column.dtype, pd.CategoricalDtype):
        known = pd.Categorical(column).remove_unused_categories()
        codes = known.codes
        distinct = known.categories
        if ordered is None:
            ordered = known.ordered
    else:
        codes, distinct = pd.factorize(column)
    labels = [as_character(value) for value in distinct]

    if levels is not None:
        order = [as_character(level) for level in levels]
    elif isinstance(column.dtype, pd.CategoricalDtype):
        order = labels
    elif any(isinstance(value, str) for value in distinct):
        order = sorted(labels, key=_collation_key)
    else:
        order = [labels[i] for i in distinct.argsort()]

    categories = pd.Index(list(dict.fromkeys(order)), dtype=TEXT)
    # The code of a missing value is -1, and so it finds the -1 that is added at the end.
    new_codes = np.append(categories.get_indexer(pd.Index(labels, dtype=TEXT)), -1)
    return pd.Categorical.from_codes(new_codes[codes], categories, bool(ordered))


def as_character(value: object) -> str:
    """R's `as.character` for one value, except that long whole numbers keep every digit."""
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if not isinstance(value, float | np.floating):
        return unicodedata.normalize("NFC", str(value))
    number = float(value)
    text = format_number(number)
    if 1e15 <= abs(number) < 1e22 and float(text) != number:
        return f"{number:.0f}"
    return text


def _collation_key(text: str) -> tuple[int, ...]:
    """The Unicode Collation Algorithm's key: letters decide first, then accents, then case."""
    return _collator().sort_key(text)


@cache
def _collator() -> pyuca.Collator:
    return pyuca.Collator()
