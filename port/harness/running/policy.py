"""What a confined process may do, on any system."""

from typing import NamedTuple

DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/urandom")


class Policy(NamedTuple):
    """What a confined process may do, beyond reading."""

    writable: list[str]
    is_isolated: bool = False
    """Whether it is also kept from the network, and from signalling other processes."""
    supervisor: str = ""
    """The address of what rules on its changes to files' attributes, if anything does."""
