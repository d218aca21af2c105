"""What can go wrong between Python and R."""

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


class RecordError(PortError):
    """A record of R's results is missing, stale or unreadable."""


class RWarning(UserWarning):
    """A warning that R gave."""
