from .comparing.comparison import Comparison, compare
from .comparing.tolerance import Tolerance
from .errors import ConversionError, RCrashError, RecordError, RError, RTimeoutError, RUnavailableError, RWarning
from .records import Recorder, Replayer
from .session import RSession
from .values import RArray, RDict, RList
from .wire import NA_REAL, is_na

__all__ = [
    "NA_REAL",
    "Comparison",
    "ConversionError",
    "RArray",
    "RCrashError",
    "RDict",
    "RError",
    "RList",
    "RSession",
    "RTimeoutError",
    "RUnavailableError",
    "RWarning",
    "RecordError",
    "Recorder",
    "Replayer",
    "Tolerance",
    "compare",
    "is_na",
]
