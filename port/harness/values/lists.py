"""R's lists, as dicts where every part has a name of its own, and otherwise as `RList`s."""

from collections.abc import Mapping
from typing import Any

from port.harness.values import atomic, objects
from port.harness.values.attributes import RDict, RList, r_attributes, strings
from port.harness.values.converter import Converter, refusal
from port.harness.values.wire import Node


def from_r(node: Node, convert: Converter) -> RList | dict[str, Any] | None:
    """The dict or list."""
    if node.type != "list":
        return None
    parts = [convert.from_r(part) for part in node.values]
    rest = dict(node.attributes)
    names = strings(rest, "names")
    if "names" not in rest or len(set(names) - {"", None}) != len(parts):
        return RList(parts).keeping(rest, convert.from_r)
    del rest["names"]
    named = dict(zip(names, parts, strict=True))
    return RDict(named).keeping(rest, convert.from_r) if rest else named


def to_r(value: Any, place: str, convert: Converter) -> Node | None:
    """The list for a mapping, a named tuple, or a sequence that is no vector."""
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, list | tuple | range):
        parts = [convert.to_r(part, f"{place}[{i}]") for i, part in enumerate(value)]
        return Node("list", parts, r_attributes(value))
    if not isinstance(value, Mapping):
        return None
    if not all(isinstance(key, str) for key in value):
        raise refusal(place, "a mapping whose keys are not all strings", "Make them strings.")
    parts = [convert.to_r(part, f"{place}[{key!r}]") for key, part in value.items()]
    names = atomic.text(objects.boxed(value.keys()), place)
    return Node("list", parts, {"names": names} | r_attributes(value))
