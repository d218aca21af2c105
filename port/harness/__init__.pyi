from .checking import check
from .checking_packages import check_package
from .checking_scripts import check_script
from .comparison.causes import Cause
from .comparison.counterparts.registry import counterpart
from .comparison.places import Place
from .comparison.results.verdict import ScriptComparison
from .comparison.verdict import Comparison, compare
from .departures.departure import Departure
from .errors import (
    ComparisonError,
    ConfinementError,
    ConversionError,
    RCrashError,
    RecordError,
    RError,
    RTimeoutError,
    RUnavailableError,
    RWarning,
    ScriptError,
)
from .package.verdict import PackageComparison
from .r.function import Twin
from .r.session import RSession
from .records.recording import Recorder, Replayer
from .tolerance import Tolerance
from .values.attributes import RArray, RDict, RList
from .values.wire import NA_REAL, is_na

__all__ = [
    "NA_REAL",
    "Cause",
    "Comparison",
    "ComparisonError",
    "ConfinementError",
    "ConversionError",
    "Departure",
    "PackageComparison",
    "Place",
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
    "ScriptComparison",
    "ScriptError",
    "Tolerance",
    "Twin",
    "check",
    "check_package",
    "check_script",
    "compare",
    "counterpart",
    "is_na",
]
