"""R values as JSON that loses nothing and diffs line by line. docs/records.md gives the format."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from port.harness.values import wire
from port.harness.values.wire import NA_INTEGER, NA_REAL, Node


def to_json(node: Node) -> dict[str, Any]:
    """A value as data that `json` can write."""
    data: dict[str, Any] = {"type": node.type}
    if node.attributes:
        data["attributes"] = {name: to_json(each) for name, each in node.attributes.items()}
    data["values"] = _values_to_json(node)
    return data


def _values_to_json(node: Node) -> list[Any]:
    if node.type == "list":
        return [to_json(part) for part in node.values]
    if node.type in ("double", "complex"):
        doubles = _doubles(node)
        values = doubles.astype(object)
        values[doubles == np.inf] = "Inf"
        values[doubles == -np.inf] = "-Inf"
        values[np.isnan(doubles)] = "NaN"
        values[wire.is_na(doubles)] = None
        return list(values)
    if node.type in ("logical", "integer"):
        known = node.values.astype(bool if node.type == "logical" else int)
        return list(np.where(node.values == NA_INTEGER, np.array(None), known))
    return list(np.asarray(node.values).tolist())


def from_json(data: dict[str, Any]) -> Node:
    """The inverse of `to_json`."""
    node = Node(data["type"])
    values = data["values"]
    if node.type == "list":
        node.values = [from_json(part) for part in values]
    elif node.type in ("double", "complex"):
        doubles = [NA_REAL if value is None else float(value) for value in values]
        node.values = np.array(doubles).view(wire.DTYPES[node.type])
    elif node.type == "character":
        node.values = wire.text(*values).values
    elif node.type != "NULL":
        whole = [NA_INTEGER if value is None else value for value in values]
        node.values = np.array(whole, wire.DTYPES[node.type])
    node.attributes = {name: from_json(each) for name, each in data.get("attributes", {}).items()}
    return node


def fingerprint(node: Node) -> str:
    """A hash that is the same on every machine. Records depend on it, so it must never change."""
    digest = hashlib.sha256(f"{node.type} {len(node.values)} ".encode())
    if node.type == "list":
        digest.update(" ".join(map(fingerprint, node.values)).encode())
    elif node.type == "character":
        marked = ("-" if value is None else f"+{value}" for value in node.values)
        digest.update("\0".join(marked).encode())
    elif node.type in ("double", "complex"):  # processors differ in the bits that they give a NaN
        doubles = _doubles(node)
        canonical = np.where(np.isnan(doubles), np.nan, doubles)
        canonical[wire.is_na(doubles)] = NA_REAL
        digest.update(canonical.astype("<f8").data)
    elif node.type != "NULL":
        digest.update(node.values.astype("<i4").data)
    for name in sorted(node.attributes):
        digest.update(f" {name} {fingerprint(node.attributes[name])}".encode())
    return digest.hexdigest()


def _doubles(node: Node) -> NDArray[np.float64]:
    """A complex number is two doubles."""
    return np.ascontiguousarray(node.values).view(np.float64)


def pieces(value: Any, margin: str = "\n") -> Iterator[str]:
    """JSON with one value a line. `json.dumps` with an indent is far slower on long vectors."""
    inner = margin + " "
    if not value or not isinstance(value, dict | list):
        yield json.dumps(value, ensure_ascii=False, allow_nan=False)
    elif isinstance(value, dict):
        for position, (key, part) in enumerate(value.items()):
            yield "," if position else "{"
            yield f"{inner}{json.dumps(key, ensure_ascii=False)}: "
            yield from pieces(part, inner)
        yield margin + "}"
    elif {dict, list}.isdisjoint(map(type, value)):
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=("," + inner, ""))
        yield f"[{inner}{text[1:-1]}{margin}]"
    else:
        for position, part in enumerate(value):
            yield "," if position else "["
            yield inner
            yield from pieces(part, inner)
        yield margin + "]"
