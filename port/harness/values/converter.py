"""What every kind of value needs in order to convert its parts, or to refuse them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from port.harness.errors import ConversionError
from port.harness.values.wire import Node

Flat = Any
"""A one-dimensional NumPy array or pandas extension array."""


class Converter(NamedTuple):
    """Both directions for a value of any kind."""

    from_r: Callable[[Node], Any]
    to_r: Callable[[object, str], Node]


def refusal(place: str, what: str, remedy: str) -> ConversionError:
    """The error for a Python value that R cannot hold."""
    return ConversionError(f"{place} is {what}, which R cannot hold exactly. {remedy}")
