"""R's Date, POSIXct and difftime, as NumPy's and pandas' times.

R holds all three as doubles. One that whole ticks cannot hold exactly, such as half a Date, is not
taken, and so stays as numbers with attributes.
"""

import datetime
import re
import zoneinfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from port.harness.values import atomic, wire
from port.harness.values.attributes import STORAGE, strings
from port.harness.values.converter import Flat
from port.harness.values.wire import NA_REAL, Attributes, Node

SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}
TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
NAT = -(2**63)
MOST_DAYS = 1e9

Ticks = NDArray[np.int64]


def from_r(node: Node) -> tuple[Flat, Attributes] | None:
    """The times, and the attributes that they do not express."""
    classes = strings(node.attributes, "class")
    if node.type not in ("integer", "double") or not classes:
        return None
    rest = dict(node.attributes)
    if node.type == "integer":
        rest[STORAGE] = wire.text("integer")
    if classes == ["Date"]:
        return _dates(atomic.as_doubles(node), rest)
    if classes == ["difftime"]:
        return _durations(atomic.as_doubles(node), rest)
    if classes == ["POSIXct", "POSIXt"]:
        return _instants(atomic.as_doubles(node), rest)
    return None


def to_r(values: Flat, kept: Attributes, place: str) -> Node | None:
    """The Date, POSIXct or difftime. What was a Date in R goes back as one."""
    kind = values.dtype.kind
    if kind not in "Mm":
        return None
    are_dates = values.dtype == "M8[D]" or strings(kept, "class") == ["Date"]
    if isinstance(values, np.ndarray) and np.datetime_data(values.dtype)[0] not in TICKS_PER_SECOND:
        values = values.astype(f"{kind}8[s]")
    times: Flat = pd.array(values)

    if kind == "m":
        units = kept.get("units", wire.text("secs"))
        seconds_each = SECONDS_IN[units.values[0]]
        attributes = {"class": wire.text("difftime"), "units": units}
    elif are_dates:
        seconds_each = SECONDS_IN["days"]
        attributes = {"class": wire.text("Date")}
    else:
        seconds_each = 1
        attributes = {"class": wire.text("POSIXct", "POSIXt"), "tzone": wire.text(_name(times.tz))}
    numbers = _in_units(times.asi8, seconds_each * TICKS_PER_SECOND[times.unit])
    return Node("double", np.where(times.isna(), NA_REAL, numbers), attributes)


def _dates(days: Flat, rest: Attributes) -> tuple[Flat, Attributes] | None:
    ticks = _ticks(days, 1)
    if ticks is None or np.abs(ticks[ticks != NAT]).max(initial=0) > MOST_DAYS:
        return None
    return ticks.view("M8[D]"), rest


def _durations(numbers: Flat, rest: Attributes) -> tuple[Flat, Attributes] | None:
    units = strings(rest, "units")
    if not units or units[0] not in SECONDS_IN:
        return None
    durations = _in_coarsest_exact_ticks(numbers, "m8", SECONDS_IN[units[0]])
    if durations is None:
        return None
    del rest["class"]
    if units[0] == "secs":
        del rest["units"]
    return durations, rest


def _instants(seconds: Flat, rest: Attributes) -> tuple[Flat, Attributes] | None:
    times = _in_coarsest_exact_ticks(seconds, "M8", 1)
    if times is None:
        return None
    del rest["class"]
    names = strings(rest, "tzone")
    if names == [""]:
        del rest["tzone"]
        return times, rest
    zone = _zone(names[0]) if len(names) == 1 else None
    if zone is None:  # a NULL is remembered, so that no tzone is added on the way back
        return times, {"tzone": Node("NULL")} | rest
    del rest["tzone"]
    return times.tz_localize("UTC").tz_convert(zone), rest


def _zone(name: str | None) -> datetime.tzinfo | None:
    if offset := re.fullmatch(r"UTC([-+])([01]\d):([0-5]\d)", name or ""):
        westward = datetime.timedelta(hours=int(offset[2]), minutes=int(offset[3]))
        zone = datetime.timezone(-westward if offset[1] == "+" else westward)
        return zone if _name(zone) == name else None
    try:
        return zoneinfo.ZoneInfo(name or "")
    except KeyError, ValueError, OSError:
        return None


def _name(zone: datetime.tzinfo | None) -> str:
    """A zone's name. One with none is written in POSIX's notation, which counts westward."""
    if zone is None:
        return ""
    if key := getattr(zone, "key", None) or getattr(zone, "zone", None):  # pandas 2 uses pytz
        return str(key)
    offset = zone.utcoffset(None) or datetime.timedelta()
    if not offset:
        return "UTC"
    hours, minutes = divmod(abs(int(offset.total_seconds() // 60)), 60)
    sign = "-" if offset.total_seconds() > 0 else "+"
    return f"UTC{sign}{hours:02}:{minutes:02}"


def _in_coarsest_exact_ticks(numbers: Flat, dtype: str, seconds_each: int) -> Flat | None:
    for unit in ("us", "ns"):
        ticks = _ticks(numbers, TICKS_PER_SECOND[unit] * seconds_each)
        if ticks is not None:
            return pd.array(ticks.view(f"{dtype}[{unit}]"))
    return None


def _ticks(numbers: Flat, per_unit: int) -> Ticks | None:
    """Whole ticks, with NaT's code for NA, or None if they would not give the same numbers back."""
    missing = wire.is_na(numbers)
    known = np.where(missing, 0, numbers)
    if not (np.abs(known) < 9e18 / per_unit).all():
        return None
    whole = np.trunc(known)
    ticks = whole.astype(np.int64) * per_unit + np.rint((known - whole) * per_unit).astype(np.int64)
    if not (_in_units(ticks, per_unit) == known).all():
        return None
    return np.where(missing, NAT, ticks)


def _in_units(ticks: Ticks, per_unit: int) -> NDArray[np.float64]:
    """Whole ticks as R's doubles. Whole units are split off first, since ticks can pass 2⁵³."""
    whole, part = np.divmod(np.abs(ticks), per_unit)
    in_two_steps = np.sign(ticks) * (whole + part / per_unit)
    return np.where(np.abs(ticks) < 2**53, ticks / per_unit, in_two_steps)
