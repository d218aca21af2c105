"""Numbers as spreadsheets show them: either decimal mark, grouped thousands, a currency or a %."""

import math
import re
from collections.abc import Iterable

MISSING = frozenset(["", "NA", "NaN", "nan", "N/A", "n/a", "#N/A", "#NV", "NULL", "null"])
"""What stands for a missing value among numbers. Among text only NA does, as in R."""

MARKS = {"point": ".", "comma": ","}
CURRENCIES = "$€£¥₹"
_GROUPING = "'’ \u00a0\u2009\u202f"

_FORMATTED = re.compile(
    rf"(?P<bracket>\()?(?P<sign>[-+−]?)\s?[{CURRENCIES}]?\s?(?P<late_sign>[-−]?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,{_GROUPING}]*\d)?\.?)"
    rf"(?:[eE](?P<exponent>[-+]?\d{{1,4}}))?"
    rf"\s?(?P<unit>[%{CURRENCIES}]?)(?(bracket)\))"
)


def _digits_pattern(mark: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{thousands}{_GROUPING}])\d{{3}}(?:\1\d{{3}})*"
    return re.compile(rf"(?:\d*|{grouped})(?:[{mark}]\d*)?")


_DIGITS = {".": _digits_pattern(".", ","), ",": _digits_pattern(",", ".")}


def value(cell: str, mark: str) -> float | None:
    """A cell's number under this decimal mark: NaN if it is missing, or None if it is no number."""
    cell = cell.strip()
    if cell in MISSING:
        return math.nan
    if re.fullmatch(r"[-+]?inf(inity)?", cell, re.IGNORECASE | re.ASCII):
        return float(cell)
    parts = _FORMATTED.fullmatch(cell)
    if not parts or not _DIGITS[mark].fullmatch(parts["digits"]):
        return None
    if parts["late_sign"] and parts["sign"]:
        return None

    digits = re.sub(rf"[^\d{mark}]", "", parts["digits"]).replace(mark, ".")
    exponent = int(parts["exponent"] or 0)
    if parts["unit"] == "%":
        exponent -= 2
    size = float(f"{digits}e{exponent}")
    if parts["bracket"] or parts["late_sign"] or parts["sign"] in ("-", "−"):
        return -size
    return size


def is_number(cell: str) -> bool:
    """Whether a cell holds a number under either decimal mark."""
    if cell.strip() in MISSING:
        return False
    return value(cell, ".") is not None or value(cell, ",") is not None


def is_word(cell: str) -> bool:
    """Whether a cell holds something that is neither a number nor a missing one."""
    return cell.strip() not in MISSING and not is_number(cell)


def is_ambiguous(cell: str) -> bool:
    """Whether a cell, such as 1,234, is a different number under each mark."""
    with_point = value(cell, ".")
    with_comma = value(cell, ",")
    if with_point is None or with_comma is None:
        return False
    return abs(with_point - with_comma) > 0


def may_be_label(cell: str) -> bool:
    """Whether a cell, such as (1), could as well be a label as an accountant's negative number."""
    return cell.startswith("(") and not any(sign in cell for sign in CURRENCIES)


def evident_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that most cells show, among those that are numbers under one mark only."""
    votes = {".": 0, ",": 0}
    for cell in cells:
        if "." in cell or "," in cell:
            for mark in votes:
                if value(cell, mark) is not None:
                    votes[mark] += 1
    if votes["."] == votes[","]:
        return None
    return max(votes, key=lambda mark: votes[mark])


def usual_mark(separator: str) -> str:
    """The decimal mark that goes with a separator."""
    return "," if separator == ";" else "."
