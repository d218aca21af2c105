"""Hold two layers' marks against each other, in whatever order they were drawn."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from port.harness.comparison.plots import colours
from port.harness.comparison.plots.marks import Family, Marks
from port.harness.comparison.wording import counted

Column = NDArray[Any]


def difference(
    r: Marks, python: Marks, family: Family, least_precision: float, notes: list[str]
) -> tuple[str, str] | None:
    """The first column in which they differ, and a sentence about it."""
    if r.table.empty and python.table.empty:
        return None
    for name in r.table.columns.symmetric_difference(python.table.columns, sort=False):
        side = "R" if name in r.table else "Python"
        if not (r.table.empty or python.table.empty):
            return name, f"Only {side} draws it with {name.removeprefix('mapped.')}"
    if len(r.table) != len(python.table):
        if r.groups != python.groups or not family.is_joined:
            return "group", f"R draws {_counted(r.groups, family)} and Python {python.groups:,}"
        return "x", f"R draws {counted(len(r.table), 'segment')} and Python {len(python.table):,}"

    precision = max(r.precision, python.precision, least_precision)
    columns = {}
    for name in r.table.columns:
        theirs = r.table[name].to_numpy()
        ours = python.table[name].to_numpy()
        columns[name] = _Columns(name.removesuffix(" end"), theirs, ours, precision)
    placing = [each for each in columns.values() if not each.is_colour]
    for each in placing:
        if text := each.first_difference(np.argsort(each.ranks[0]), np.argsort(each.ranks[1])):
            return each.name, text
    keys = sorted(placing, key=lambda each: not each.name.startswith(("PANEL", "mapped.")))[::-1]
    orders = [np.lexsort([each.ranks[side] for each in keys]) for side in (0, 1)]
    for each in columns.values():
        if text := each.first_difference(*orders):
            if each.is_colour:
                return each.name, text
            return each.name, "The same values are joined or paired in another way"
        notes += [note for note in each.notes if note not in notes]
    return None


def _counted(count: int, family: Family) -> str:
    return counted(count, family.noun).replace("boxs", "boxes")


class _Columns:
    """One column of each side's marks."""

    def __init__(self, name: str, r: Column, python: Column, precision: float) -> None:
        self.name = name
        self.is_colour = name in ("colour", "fill")
        self.notes: list[str] = []
        both = np.concatenate([r, python])
        self.is_numeric = both.dtype.kind == "f"
        if self.is_numeric:
            finite = both[np.isfinite(both)]
            spread = np.ptp(finite) if finite.size else 0
            self.allowed = precision * (spread or np.abs(finite).max(initial=0)) + 1e-12 * np.abs(
                finite
            ).max(initial=0)
            # Values that all but agree share a rank, so that rounding cannot reorder the rows.
            order = np.argsort(both)
            with np.errstate(invalid="ignore"):
                rises = np.diff(both[order], prepend=both[order[0]]) > 1e-3 * self.allowed
            ranks = np.empty(len(both), int)
            ranks[order] = np.cumsum(
                rises | np.isnan(both[order]) & ~np.roll(np.isnan(both[order]), 1)
            )
        else:
            both = np.array([_as_text(each) for each in both], object)
            ranks = pd.factorize(both, sort=True)[0]
        self.values = np.split(both, 2)
        self.ranks = np.split(ranks, 2)

    def first_difference(self, r_order: NDArray[np.intp], order: NDArray[np.intp]) -> str | None:
        """With the rows in these orders, describe the first pair that differs."""
        theirs = self.values[0][r_order]
        ours = self.values[1][order]
        differs = theirs != ours
        if self.is_numeric:
            with np.errstate(invalid="ignore"):
                differs &= ~(np.abs(theirs - ours) <= self.allowed) & ~(
                    np.isnan(theirs) & np.isnan(ours)
                )
        for i in np.flatnonzero(differs):
            pair = (theirs[i], ours[i])
            if self.is_colour and pair in colours.NAMESAKES:
                self.notes.append(f"the shade of {colours.NAMESAKES[pair]}, which is another in R")
            elif not (self.is_colour and colours.are_alike(*pair)):
                shown = [f"{each:.7g}" if self.is_numeric else each for each in pair]
                name = "the panel" if self.name == "PANEL" else self.name.removeprefix("mapped.")
                return f"Where R has {shown[0]} for {name}, Python has {shown[1]}"
        return None


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    return "<NA>" if pd.isna(value) else f"{value:.15g}"  # type: ignore[call-overload]
