"""What can go wrong between Python and R."""

from collections.abc import Iterator
from contextlib import contextmanager

from port.errors import PortError


class RUnavailableError(PortError):
    """R or rpy2 is missing, or the two cannot work together."""


class RError(PortError):
    """R code stopped with an error."""


class RCrashError(RError):
    """R quit or died. The session starts a new R for the next call."""


class RTimeoutError(RError):
    """R passed its time limit and was stopped. The session starts a new R for the next call."""


class ConversionError(PortError):
    """A value has no exact counterpart in the other language."""


class ComparisonError(PortError):
    """A check's results held nothing that could be compared, so it neither agrees nor differs."""


class ScriptError(PortError):
    """A port ran out of time, lacks a module, or could not be started."""


class ConfinementError(PortError):
    """A side tried to write outside its copy of the project, or could not be kept from that."""


class RecordError(PortError):
    """A record of R's results is missing, stale, out of date or unreadable."""


class RWarning(UserWarning):
    """A warning that R gave."""


@contextmanager
def refusing_deep_nesting() -> Iterator[None]:
    """Turn the failure of a walk through a bottomless value into an error that says so."""
    try:
        yield
    except RecursionError:
        raise ConversionError(
            "A value is nested hundreds of levels deep, or holds itself. Flatten it."
        ) from None
