"""R values as JSON that loses nothing and diffs line by line. The format is described in docs/harness.md."""

import hashlib
from typing import Any

import numpy as np

from port.harness.convert import wire
from port.harness.convert.wire import NA_INTEGER, NA_REAL, Node


def to_json(node: Node) -> dict[str, Any]:
    values: Any
    if node.type == "list":
        values = [to_json(each) for each in node.values]
    elif node.type in ("double", "complex"):
        doubles = np.ascontiguousarray(node.values).view(np.float64)
        values = doubles.astype(object)
        values[np.isnan(doubles)], values[doubles == np.inf], values[doubles == -np.inf] = (
            "NaN",
            "Inf",
            "-Inf",
        )
        values[wire.is_na(doubles)] = None
    elif node.type in ("logical", "integer"):
        values = np.where(
            node.values == NA_INTEGER,
            None,
            node.values.astype(bool if node.type == "logical" else int),
        )
    else:
        values = np.asarray(node.values).tolist()
    attributes = {name: to_json(each) for name, each in node.attributes.items()}
    return {
        "type": node.type,
        **({"attributes": attributes} if attributes else {}),
        "values": list(values),
    }


def from_json(data: dict[str, Any]) -> Node:
    type_, values = data["type"], data["values"]
    if type_ == "list":
        values = [from_json(each) for each in values]
    elif type_ in ("double", "complex"):
        values = np.array([NA_REAL if each is None else float(each) for each in values]).view(
            wire.DTYPES[type_]
        )
    elif type_ == "character":
        values = wire.text(*values).values
    elif type_ != "NULL":
        values = np.array(
            [NA_INTEGER if each is None else each for each in values], wire.DTYPES[type_]
        )
    return Node(
        type_, values, {name: from_json(each) for name, each in data.get("attributes", {}).items()}
    )


def fingerprint(node: Node) -> str:
    """A hash that is the same on every machine, and that records depend on: it must never change."""
    digest = hashlib.sha256(f"{node.type} {len(node.values)} ".encode())
    if node.type == "list":
        digest.update(" ".join(map(fingerprint, node.values)).encode())
    elif node.type == "character":
        digest.update(
            "\0".join("-" if each is None else f"+{each}" for each in node.values).encode()
        )
    elif node.type in ("double", "complex"):  # processors differ in the bits that they give a NaN
        doubles = np.ascontiguousarray(node.values).view(np.float64)
        digest.update(
            np.where(wire.is_na(doubles), NA_REAL, np.where(np.isnan(doubles), np.nan, doubles))
            .astype("<f8")
            .data
        )
    elif node.type != "NULL":
        digest.update(node.values.astype("<i4").data)
    for name in sorted(node.attributes):
        digest.update(f" {name} {fingerprint(node.attributes[name])}".encode())
    return digest.hexdigest()
