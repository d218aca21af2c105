"""R's names and dimnames, as pandas' indexes."""

import pandas as pd

from port.harness.values import atomic
from port.harness.values.converter import refusal
from port.harness.values.wire import Node
from port.numerics.frames import TEXT, to_text


def from_r(names: Node) -> pd.Index:
    """An index of text."""
    return pd.Index(names.values, dtype=TEXT)


def to_r(index: pd.Index, place: str) -> Node | None:
    """An index as names. Integers are positions, and so give none."""
    if isinstance(index, pd.MultiIndex):
        raise refusal(place, "indexed by several levels", "Call reset_index() first.")
    if index.dtype.kind in "iu":
        return None
    return atomic.text(to_text(index).to_numpy(object, na_value=None), place)
