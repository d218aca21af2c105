"""An R value exactly as R holds it, and its bytes on the way to and from `worker.R`.

On the wire a value is four 32-bit integers (type, length, bytes of text, attributes), its
elements, and then, if it has attributes, their names and their values. Text is UTF-8, each
string ended by a zero, and is preceded by the count and positions of its NAs.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

TYPES = ["NULL", "logical", "integer", "double", "complex", "character", "raw", "list"]
DTYPES = {"logical": "i4", "integer": "i4", "double": "f8", "complex": "c16", "raw": "u1"}
NA_INTEGER = -(2**31)
NA_REAL = float(np.array(0x7FF80000000007A2).view(np.float64))
"""The NaN that R reads as NA."""

_HEAD = struct.Struct("4i")


@dataclass(eq=False)
class Node:
    """`values` is a list of nodes for a list, and otherwise a flat array (of str or None, for text)."""

    type: str
    values: Any = ()
    attributes: dict[str, "Node"] = field(default_factory=dict)


def text(*strings: str | None) -> Node:
    return Node("character", np.array(strings, dtype=object))


def is_na(values: Any) -> Any:
    """Which doubles are R's NA, and not just NaN."""
    values = np.asarray(values, dtype=np.float64)
    return np.isnan(values) & (values.view(np.int64) & 0xFFFFFFFF == 1954)


def in_units(ticks: Any, per_unit: int) -> Any:
    """Whole ticks as R's doubles. Whole units are split off first, since ticks can pass 2⁵³."""
    whole, part = np.divmod(np.abs(ticks), per_unit)
    return np.where(
        np.abs(ticks) < 2**53, ticks / per_unit, np.sign(ticks) * (whole + part / per_unit)
    )


def pack(node: Node) -> Iterator[bytes | memoryview]:
    body: list[bytes | memoryview] = []
    if node.type == "character":
        missing = np.flatnonzero(np.equal(node.values, np.array(None)))
        strings = node.values.tolist()
        for i in missing.tolist():
            strings[i] = ""
        body = [
            np.append(len(missing), missing + 1).astype("i4").tobytes(),
            "\0".join([*strings, ""]).encode(),
        ]
    elif node.type in DTYPES:
        body = [np.ascontiguousarray(node.values, DTYPES[node.type]).view("u1").data]
    size = len(body[1]) if node.type == "character" else 0
    yield _HEAD.pack(TYPES.index(node.type), len(node.values), size, len(node.attributes))
    yield from body
    following = list(node.values) if node.type == "list" else []
    if node.attributes:
        following += [text(*node.attributes), *node.attributes.values()]
    for each in following:
        yield from pack(each)


def unpack(data: memoryview) -> Node:
    position = 0

    def take(count: int, dtype: str) -> Any:
        nonlocal position
        array = np.frombuffer(data, dtype, count, position)
        position += array.nbytes
        return array

    def read() -> Node:
        code, length, size, attributes = take(4, "i4").tolist()
        node = Node(TYPES[code])
        if node.type == "character":
            missing = take(take(1, "i4")[0], "i4")
            node.values = np.fromiter(
                str(take(size, "u1").data, "utf-8").split("\0"), object, length
            )
            node.values[missing - 1] = None
        elif node.type == "list":
            node.values = [read() for _ in range(length)]
        elif node.type in DTYPES:
            node.values = take(length, DTYPES[node.type]).copy()
        if attributes:
            node.attributes = {name: read() for name in read().values}
        return node

    return read()
