"""A table of coefficients as R's `printCoefmat` sets it out."""

import math

import numpy as np

from port.base.formatting import format_numbers, format_p_values
from port.base.rounding import MOST_DIGITS, r_round
from port.numerics.checks import Floats

HEADINGS = ["Estimate", "Std. Error", "t value", "Pr(>|t|)"]
DIGITS = 4
STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}
LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


def has_stars(table: Floats) -> bool:
    """Whether any p-value is small enough to be marked."""
    return bool((table[:, 3] < 0.1).any())


def cells(table: Floats, names: list[str], kept: list[int]) -> list[list[str]]:
    """The text of every cell, with the headings and the names.

    `table` has a row for each kept coefficient. The others are shown as NA.
    """
    estimates, errors = _estimates_and_errors(table[:, :2])
    t_values = format_numbers(r_round(table[:, 2], DIGITS - 1), DIGITS)
    columns = [estimates, errors, t_values, format_p_values(table[:, 3], DIGITS - 1)]
    headings = ["", *HEADINGS]
    dropped = ["NA"] * len(HEADINGS)
    if has_stars(table):
        marks = [stars(p) for p in table[:, 3]]
        columns.append([each.ljust(max(map(len, marks))) for each in marks])
        headings.append("")
        dropped.append("")

    shown = dict(zip(kept, zip(*columns, strict=True), strict=True))
    return [headings, *([name, *shown.get(j, dropped)] for j, name in enumerate(names))]


def _estimates_and_errors(values: Floats) -> tuple[list[str], list[str]]:
    """Both columns get the same decimals and the same width."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    decimals = 1
    if sizes.size:
        decimals = max(1, DIGITS - 1 - math.floor(math.log10(sizes.min())))
    texts = format_numbers(r_round(values.T.ravel(), min(decimals, MOST_DIGITS)), DIGITS)
    width = max(map(len, texts), default=0)
    padded = [text.rjust(width) for text in texts]
    return padded[: len(values)], padded[len(values) :]


def stars(p: float) -> str:
    """The mark of a p-value."""
    return next((mark for level, mark in STARS.items() if p <= level), "")
