"""Marks for an axis whose numbers count days or seconds from 1970."""

import numpy as np
from matplotlib import dates

from port.numerics.checks import Floats

PER_DAY = {"day": 1, "second": 86400}


def date_marks(limits: tuple[float, float], unit: str) -> tuple[Floats, list[str]]:
    """Where the marks go, and labels that are no finer than they need be."""
    ends = dates.num2date(np.divide(limits, PER_DAY[unit]))
    days = np.asarray(dates.AutoDateLocator(minticks=3, maxticks=7).tick_values(*ends))
    if unit == "day":
        days = np.unique(days.round())
    marks = days * PER_DAY[unit]
    is_shown = (marks >= limits[0]) & (marks <= limits[1])
    moments = dates.num2date(days[is_shown])
    form = "%Y"
    for field, start, finer in [
        ("month", 1, "%b %Y"),
        ("day", 1, "%Y-%m-%d"),
        ("hour", 0, "%b %d %H:%M"),
        ("minute", 0, "%H:%M"),
        ("second", 0, "%H:%M:%S"),
    ]:
        if any(getattr(moment, field) != start for moment in moments):
            form = finer
    return marks[is_shown], [moment.strftime(form) for moment in moments]
