"""Convert any value, by finding the module for its kind.

Each kind's module has both directions, and returns None for a value that is not of its kind:

    from_r(node, convert) -> a Python value, or None
    to_r(value, place, convert) -> a Node, or None

To add a kind, write such a module and put it in `KINDS`. A vector that can also be a column of a
data frame, as a factor can, goes in `column.COLUMN_KINDS` instead.

Coming from R, a value takes the attributes that its Python type can express and remembers the
rest, so that it goes back identical. Going to R, whatever R cannot hold exactly is refused.
"""

from typing import Any

from port.harness.values import array, data_frame, lists, sparse, vector
from port.harness.values.converter import Converter, refusal
from port.harness.values.wire import Node
from port.numerics.frames import as_pandas

KINDS = [sparse, data_frame, array, vector, lists]
"""The first that takes a value has it."""


def from_r(node: Node) -> Any:
    """Return an R value as the natural Python one."""
    for kind in KINDS:
        value = kind.from_r(node, _CONVERTER)
        if value is not None:
            return value
    return None  # only NULL is of no kind


def to_r(value: object, place: str = "the value") -> Node:
    """Return a Python value as R's. `place` names it in a refusal."""
    if value is None:
        return Node("NULL")
    value = as_pandas(value)
    for kind in KINDS:
        node: Node | None = kind.to_r(value, place, _CONVERTER)
        if node is not None:
            return node
    remedy = "Pass numbers, text, arrays, tables, lists or dicts."
    raise refusal(place, f"of type {type(value).__name__}", remedy)


_CONVERTER = Converter(from_r, to_r)
