"""R's `factor`, whose first level becomes a model's baseline."""

import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from port.base.formatting import format_number

SIGNS = "\t\n _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"  # in the order of Unicode's collation
UNSPLIT = str.maketrans(
    {"ø": "o\u0338", "ł": "l\u0335", "đ": "d\u0335", "æ": "a\u036fe", "œ": "o\u036fe"}
)


def factor(values: Any, levels: Any = None, *, ordered: bool | None = None) -> pd.Categorical:
    """Values as text with sorted levels. Text sorts as in an English locale: a, A, b, B."""
    if isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
        known = pd.Categorical(values).remove_unused_categories()
        codes, labels = known.codes, list(map(label, known.categories))
        order, ordered = labels, known.ordered if ordered is None else ordered
    else:
        codes, distinct = pd.factorize(pd.Series(values))
        labels = list(map(label, distinct))
        is_text = any(isinstance(each, str) for each in distinct)
        order = (
            sorted(labels, key=collation) if is_text else [labels[i] for i in distinct.argsort()]
        )
    categories = pd.Index(
        dict.fromkeys(order if levels is None else map(label, levels)).keys(), dtype="str"
    )
    return pd.Categorical.from_codes(
        np.append(categories.get_indexer(labels), -1)[codes], categories, bool(ordered)
    )


def label(value: Any) -> str:
    """R's `as.character`."""
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    return format_number(float(value)) if isinstance(value, float | np.floating) else str(value)


def collation(text: str) -> tuple[Any, ...]:
    """Letters decide first, then accents, then case."""
    folded = unicodedata.normalize("NFD", text.casefold().translate(UNSPLIT))
    letters = [
        (each.isalnum(), SIGNS.find(each) % (len(SIGNS) + 1), each)
        for each in folded
        if not unicodedata.combining(each)
    ]
    accents = [
        each.replace("\u0301", "\u02ff") if unicodedata.combining(each) else "" for each in folded
    ]  # acute leads
    return letters, accents, [each.isupper() for each in text]
