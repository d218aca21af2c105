"""An R value exactly as R holds it, and its bytes on the way to and from `wire.R`.

On the wire a value is four 32-bit integers (type, length, bytes of text, attributes), its
elements, and then, if it has attributes, their names and their values. Text is UTF-8, each
string ended by a zero, and is preceded by the count and positions of its NAs.
"""

from __future__ import annotations  # so that help() shows them as they are written

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

TYPES = ["NULL", "logical", "integer", "double", "complex", "character", "raw", "list"]
DTYPES = {"logical": "i4", "integer": "i4", "double": "f8", "complex": "c16", "raw": "u1"}
NA_INTEGER = -(2**31)
NA_PAYLOAD = 1954
NA_REAL = float(np.array(0x7FF8_0000_0000_0000 + NA_PAYLOAD).view(np.float64))
"""The NaN that R reads as NA."""

_HEAD = struct.Struct("4i")


@dataclass(eq=False)
class Node:
    """One R value."""

    type: str
    values: Any = ()
    """A list of nodes for a list, and otherwise a flat array. Text is held as str and None."""
    attributes: dict[str, Node] = field(default_factory=dict)

    def part(self, name: str) -> Node:
        """A list's part of this name, or NULL, as R's `[[` gives it."""
        names = list(self.attributes["names"].values) if "names" in self.attributes else []
        return (
            self.values[names.index(name)]
            if self.type == "list" and name in names
            else Node("NULL")
        )


Attributes = dict[str, Node]


def text(*strings: str | None) -> Node:
    """A character vector."""
    return Node("character", np.array(strings, dtype=object))


def is_na(values: ArrayLike) -> NDArray[np.bool_]:
    """Tell which doubles are R's NA, and not just NaN.

    Parameters
    ----------
    values : array_like

    Returns
    -------
    ndarray of bool

    Notes
    -----
    R's `is.na` is true for NaN as well. This is R's `is.na(x) & !is.nan(x)`.

    Examples
    --------
    >>> from port.harness import NA_REAL, is_na
    >>> is_na([1.5, NA_REAL, float("nan")]).tolist()
    [False, True, False]
    """
    doubles = np.asarray(values, dtype=np.float64)
    low_word = doubles.view(np.int64) & 0xFFFF_FFFF
    return np.isnan(doubles) & (low_word == NA_PAYLOAD)


def pack(node: Node) -> Iterator[bytes | memoryview]:
    """A value's bytes, in pieces, so that large arrays are not copied."""
    body: list[bytes | memoryview] = []
    text_bytes = 0
    if node.type == "character":
        body = [*_pack_text(node.values)]
        text_bytes = len(body[1])
    elif node.type in DTYPES:
        body = [np.ascontiguousarray(node.values, DTYPES[node.type]).view("u1").data]
    yield _HEAD.pack(TYPES.index(node.type), len(node.values), text_bytes, len(node.attributes))
    yield from body

    if node.type == "list":
        for part in node.values:
            yield from pack(part)
    if node.attributes:
        yield from pack(text(*node.attributes))
        for attribute in node.attributes.values():
            yield from pack(attribute)


def _pack_text(cells: NDArray[np.object_]) -> tuple[bytes, bytes]:
    missing = np.flatnonzero(np.equal(cells, np.array(None)))
    strings = cells.tolist()
    for i in missing.tolist():
        strings[i] = ""
    gaps = np.append(len(missing), missing + 1).astype("i4")
    return gaps.tobytes(), "\0".join([*strings, ""]).encode()


def unpack(data: memoryview) -> Node:
    """The value that these bytes hold."""
    return _Reader(data).node()


class _Reader:
    def __init__(self, data: memoryview) -> None:
        self.data = data
        self.position = 0

    def take(self, count: int, dtype: str) -> NDArray[Any]:
        array = np.frombuffer(self.data, dtype, count, self.position)
        self.position += array.nbytes
        return array

    def node(self) -> Node:
        code, length, text_bytes, attributes = self.take(4, "i4").tolist()
        node = Node(TYPES[code])
        if node.type == "character":
            missing = self.take(self.take(1, "i4")[0], "i4")
            strings = str(self.take(text_bytes, "u1").data, "utf-8").split("\0")
            node.values = np.fromiter(strings, object, length)
            node.values[missing - 1] = None
        elif node.type == "list":
            node.values = [self.node() for _ in range(length)]
        elif node.type in DTYPES:
            node.values = self.take(length, DTYPES[node.type]).copy()
        if attributes:
            node.attributes = {name: self.node() for name in self.node().values}
        return node
