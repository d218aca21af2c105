"""R's factors, as pandas' Categoricals."""

import numpy as np
import pandas as pd

from port.harness.values import atomic, names, wire
from port.harness.values.attributes import strings
from port.harness.values.converter import Flat
from port.harness.values.wire import NA_INTEGER, Attributes, Node
from port.numerics.frames import to_text


def from_r(node: Node) -> tuple[pd.Categorical, Attributes] | None:
    """The Categorical and the other attributes. One whose levels repeat or are NA is not taken."""
    classes = strings(node.attributes, "class")
    if node.type != "integer" or classes not in (["factor"], ["ordered", "factor"]):
        return None
    if "levels" not in node.attributes:
        return None
    rest = dict(node.attributes)
    distinct = set(strings(rest, "levels")) - {None}
    levels = rest.pop("levels")
    codes = np.where(node.values == NA_INTEGER, 0, node.values) - 1
    if len(distinct) != len(levels.values) or codes.max(initial=-1) >= len(distinct):
        return None
    del rest["class"]
    return pd.Categorical.from_codes(codes, names.from_r(levels), "ordered" in classes), rest


def to_r(values: Flat, kept: Attributes, place: str) -> Node | None:
    """The factor, whose codes count from 1."""
    if not isinstance(values, pd.Categorical):
        return None
    levels = atomic.text(to_text(values.categories).to_numpy(object), place)
    classes = wire.text("ordered", "factor") if values.ordered else wire.text("factor")
    codes = np.where(values.codes < 0, NA_INTEGER, values.codes.astype(np.int32) + 1)
    return Node("integer", codes, {"levels": levels, "class": classes})
