from .errors import (
    ConversionError,
    RCrashError,
    RecordError,
    RError,
    RTimeoutError,
    RUnavailableError,
    RWarning,
)
from .session import RSession
from .values import RArray, RDict, RList
from .wire import NA_REAL, is_na
