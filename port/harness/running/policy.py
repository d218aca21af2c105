"""What a confined process may do, on any system."""

from __future__ import annotations

from typing import NamedTuple

from . import attributes

DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/urandom")


class Policy(NamedTuple):
    """What a confined process may do, beyond reading."""

    writable: list[str]
    is_isolated: bool = False
    """Whether it is also kept from the network, and from signalling other processes."""
    supervisor: str = ""
    """The address of what rules on its changes to files' attributes, if anything does."""

    @classmethod
    def of(cls, writable: list[str], *, is_isolated: bool = False) -> Policy:
        """With this process as the supervisor."""
        return cls(writable, is_isolated, attributes.supervisor())
