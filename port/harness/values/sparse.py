"""The sparse matrices of R's package Matrix, as SciPy's. wire.R sends compressed columns."""

from typing import Any

import numpy as np

from port.harness.values import wire
from port.harness.values.attributes import strings
from port.harness.values.converter import Converter, refusal
from port.harness.values.wire import Node

CLASS = "lsqport.sparse"


def is_sparse(value: object) -> bool:
    """Whether it is one of SciPy's sparse arrays. Asking this does not load SciPy."""
    return type(value).__module__.startswith("scipy.sparse") and hasattr(value, "tocsc")


def from_r(node: Node, convert: Converter) -> Any:
    """The `csc_array`."""
    if node.type != "list" or strings(node.attributes, "class") != [CLASS]:
        return None
    from scipy.sparse import csc_array

    rows, starts, cells, shape = (part.values for part in node.values)
    return csc_array((cells, rows, starts), shape=tuple(shape))


def to_r(value: Any, place: str, convert: Converter) -> Node | None:
    """What R makes a dgCMatrix of."""
    if not is_sparse(value):
        return None
    if value.ndim != 2 or value.dtype.kind == "c":
        raise refusal(place, "a sparse array that is not a real matrix", "Call its toarray().")
    matrix = value.tocsc()
    parts = [
        Node("integer", matrix.indices),
        Node("integer", matrix.indptr),
        Node("double", matrix.data.astype(float)),
        Node("integer", np.array(matrix.shape)),
    ]
    return Node(
        "list", parts, {"names": wire.text("i", "p", "x", "dim"), "class": wire.text(CLASS)}
    )
