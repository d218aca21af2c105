"""Numbers as spreadsheets show them: with either decimal mark, grouped thousands, a currency or a per cent."""

import math
import re
from collections.abc import Iterable

MISSING = frozenset(["", "NA", "NaN", "nan", "N/A", "n/a", "#N/A", "#NV", "NULL", "null"])
"""What stands for a missing value among numbers. Among text only NA does, as in R."""

_DRESSED = re.compile(
    r"(?P<open>\()?(?P<sign>[-+−]?)\s?[$€£¥₹]?\s?(?P<late_sign>[-−]?)"
    r"(?P<digits>[\d.,](?:[\d.,'’\s]*[\d.,])?)(?:[eE](?P<exponent>[-+]?\d{1,4}))?"
    r"\s?(?P<unit>[%$€£¥₹]?)(?(open)\))"
)
_DIGITS = {
    mark: re.compile(
        rf"(?=\D?\d)(?:\d*|[1-9]\d{{0,2}}([{other}'’\s])\d{{3}}(?:\1\d{{3}})*)(?:[{mark}]\d*)?"
    )
    for mark, other in (".,", ",.")
}


def value(cell: str, mark: str) -> float | None:
    """The number in a cell if `mark` is the decimal mark: NaN if it is missing, and None if it is no number."""
    cell = cell.strip()
    if cell in MISSING:
        return math.nan
    if cell.lower().lstrip("+-") in ("inf", "infinity"):
        return float(cell)
    parts = _DRESSED.fullmatch(cell)
    if not parts or not _DIGITS[mark].fullmatch(parts["digits"]):
        return None
    digits = re.sub(rf"[^\d{mark}]", "", parts["digits"]).replace(mark, ".")
    negative = parts["open"] or parts["late_sign"] or parts["sign"] in ("-", "−")
    exponent = int(parts["exponent"] or 0) - 2 * (parts["unit"] == "%")
    return float(f"{'-' if negative else ''}{digits}e{exponent}")


def is_number(cell: str) -> bool:
    return cell.strip() not in MISSING and any(value(cell, mark) is not None for mark in ".,")


def is_ambiguous(cell: str) -> bool:
    """Whether a cell, such as 1,234, is one number under each mark."""
    point, comma = value(cell, "."), value(cell, ",")
    return point is not None and comma is not None and abs(point - comma) > 0


def evident_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that the cells show, going by those that are numbers under one mark only."""
    lead = sum(
        (value(cell, ".") is not None) - (value(cell, ",") is not None)
        for cell in cells
        if "." in cell or "," in cell
    )
    return None if lead == 0 else "." if lead > 0 else ","


def usual_mark(separator: str) -> str:
    return "," if separator == ";" else "."
