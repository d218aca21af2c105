"""Take a call's arguments apart into vectors and cells, and put them together again."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from port.harness.package.calls import Arguments, has_class
from port.harness.values import wire
from port.harness.values.attributes import strings
from port.harness.values.wire import NA_INTEGER, NA_REAL, Node

MOST_PARTS = 30
"""Of one list or table. The rest are left as they are."""

Place = tuple[str, ...]
"""A parameter's name, and those of the fields inside it. Parts with no name share a place."""


class Part(NamedTuple):
    """An argument, or something inside one."""

    path: tuple[Any, ...]
    """The argument's name, and then positions."""
    place: Place
    node: Node
    is_column: bool = False

    @property
    def kind(self) -> str:
        """ "numbers", "text", "flags", "factor", "table", "list", "fields", "object" or "other"."""
        node = self.node
        if not node.attributes:
            return "list" if node.type == "list" else KINDS.get(node.type, "other")
        if has_class(node, "lsqport.call"):
            return "object"
        if has_class(node, "lsqport.code") or has_class(node, "lsqport.sparse"):
            return "other"
        if has_class(node, "factor"):
            return "factor"
        if has_class(node, "data.frame"):
            return "table"
        if node.type == "list":
            return "fields" if "names" in node.attributes else "list"
        return KINDS.get(node.type, "other")


KINDS = {"double": "numbers", "integer": "numbers", "character": "text", "logical": "flags"}
ATOMIC = ("numbers", "text", "flags", "factor")


def parts_of(arguments: Arguments) -> list[Part]:
    """Every argument, with all that is inside it."""
    found: list[Part] = []
    for name, node in arguments.items():
        found += _with_inner(Part((name,), ("..." if name.startswith("..") else name,), node))
    return found


def inner_parts(part: Part) -> Iterator[Part]:
    """A list's parts, or a table's columns."""
    names = strings(part.node.attributes, "names")
    for i, node in enumerate(part.node.values):
        place = (*part.place, names[i] if names else "")
        yield Part((*part.path, i), place, node, part.kind == "table")


def _with_inner(part: Part) -> Iterator[Part]:
    yield part
    if part.kind in ("table", "list", "fields"):
        for inner, _ in zip(inner_parts(part), range(MOST_PARTS), strict=False):
            yield from _with_inner(inner)


def replaced(arguments: Arguments, path: tuple[Any, ...], node: Node) -> Arguments:
    """The arguments with one part replaced."""
    return arguments | {path[0]: _replaced(arguments.get(path[0], node), path[1:], node)}


def _replaced(holder: Node, positions: tuple[int, ...], node: Node) -> Node:
    if not positions:
        return node
    parts = list(holder.values)
    parts[positions[0]] = _replaced(parts[positions[0]], positions[1:], node)
    return Node("list", parts, holder.attributes)


def cells_of(node: Node) -> list[Any]:
    """A vector's cells, with None for NA."""
    cells = node.values.tolist()
    if node.type == "double":
        return [None if cell != cell else cell for cell in cells]
    if node.type == "character":
        return list(cells)
    return [None if cell == NA_INTEGER else cell for cell in cells]


def with_cells(node: Node, cells: Sequence[Any]) -> Node:
    """The vector with other cells. Integers become doubles if they must."""
    if node.type == "character":
        return Node("character", wire.text(*cells).values, node.attributes)
    if has_class(node, "Date"):
        cells = [cell if cell is None else math.floor(cell) for cell in cells]
    are_integers = node.type != "double" and all(
        cell is None or (cell == int(cell) and abs(cell) < 2**31) for cell in cells
    )
    if are_integers:
        values = [NA_INTEGER if cell is None else cell for cell in cells]
        return Node(node.type, np.array(values, np.int32), node.attributes)
    values = [NA_REAL if cell is None else cell for cell in cells]
    return Node("double", np.array(values, float), node.attributes)


def shape_of(node: Node) -> list[int]:
    """Its number of rows or elements, and any further dimensions."""
    if "dim" in node.attributes:
        return [int(each) for each in node.attributes["dim"].values]
    if has_class(node, "data.frame") and len(node.values):
        return shape_of(node.values[0])[:1]
    return [len(node.values)]


def taken(node: Node, positions: Sequence[int], axis: int = 0) -> Node:
    """Some of its elements, rows or columns, which may be repeated. Names stay distinct."""
    attributes = dict(node.attributes)
    if has_class(node, "data.frame"):
        counted = [NA_INTEGER, -len(positions)] if positions else []
        attributes["row.names"] = Node("integer", np.array(counted, np.int32))
        return Node("list", [taken(column, positions) for column in node.values], attributes)
    if "tsp" in attributes:
        start, _, frequency = attributes["tsp"].values
        end = start + (len(positions) - 1) / frequency
        attributes["tsp"] = Node("double", np.array([start, end, frequency]))
    if "names" in attributes:
        attributes["names"] = _labels_taken(attributes["names"], positions)
    if node.type == "list":
        return Node("list", [node.values[i] for i in positions], attributes)
    cells = node.values.reshape(shape_of(node), order="F").take(np.array(positions, int), axis)
    if "dim" in attributes:
        attributes["dim"] = Node("integer", np.array(cells.shape, np.int32))
    if "dimnames" in attributes:
        labels = _labels_taken(attributes["dimnames"].values[axis], positions)
        attributes["dimnames"] = _replaced(attributes["dimnames"], (axis,), labels)
    return Node(node.type, cells.ravel(order="F"), attributes)


def _labels_taken(labels: Node, positions: Sequence[int]) -> Node:
    if labels.type != "character":
        return labels
    names: list[str] = []
    for i in positions:
        name = labels.values[i]
        names.append(f"{name}{len(names) + 1}" if name in names else name)
    return wire.text(*names)
