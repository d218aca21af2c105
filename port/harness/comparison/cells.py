"""Compare two equally long runs of values, element by element."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from port.harness.comparison.places import Place
from port.harness.comparison.tolerance import Tolerance
from port.harness.convert import wire

BLOCK = 32768
_KINDS = {"b": "logical values", "M": "times", "m": "durations", "U": "text", "T": "text"}
_KINDS |= dict.fromkeys("iufc", "numbers")
_INFERRED = {"string": "text", "boolean": "logical values", "date": "times", "datetime": "times"}
_INFERRED |= {"datetime64": "times", "timedelta": "durations"}
_INFERRED |= dict.fromkeys(["integer", "floating", "mixed-integer-float", "integer-na"], "numbers")


def kind(values: Any) -> str:
    """What a flat array holds. Differences of storage, such as integer against double, do not count."""
    if isinstance(values.dtype, pd.CategoricalDtype | pd.StringDtype):
        return "text"
    if values.dtype.kind in _KINDS:
        return _KINDS[values.dtype.kind]
    if all(cell is None or cell is pd.NA for cell in values):
        return "missing values"
    if all(cell is None or cell is pd.NA or isinstance(cell, float) for cell in values):
        return "numbers"  # pandas finds nothing but gaps among NaNs
    return _INFERRED.get(pd.api.types.infer_dtype(values, skipna=True), "objects")


def as_numbers(values: Any, kind: str) -> Any:
    """Numbers, logical values, times or durations as a NumPy array, with NaN or NaT for missing."""
    if kind == "times":
        return pd.to_datetime(values, utc=True).tz_localize(None).to_numpy()
    if kind == "durations":
        return pd.to_timedelta(values).to_numpy()
    if isinstance(values, np.ndarray) and values.dtype.kind != "O":
        return values.astype(np.float64, copy=False) if values.dtype.kind == "f" else values
    if isinstance(values, np.ndarray):
        return np.where(
            [cell is None or cell is pd.NA for cell in values], wire.NA_REAL, values
        ).astype(float)
    return values.to_numpy(float, na_value=wire.NA_REAL)


def as_codes(r: Any, python: Any) -> tuple[Any, Any]:
    """Text as integers that are equal where the text is."""
    both = np.concatenate(
        [
            np.asarray(each.astype("str") if isinstance(each, pd.Categorical) else each, object)
            for each in (r, python)
        ]
    )
    codes = pd.factorize(both)[0]
    return codes[: len(r)], codes[len(r) :]


@dataclass(eq=False)
class Run:
    """A column or a flattened array from each side, and where its elements are."""

    r: Any
    python: Any
    kind: str
    tolerance: Tolerance
    place: Callable[[int], Place]
    name: str | None = None
    strict_na: bool = False

    def __len__(self) -> int:
        return min(len(self.r), len(self.python))

    @cached_property
    def numbers(self) -> tuple[Any, Any]:
        if self.kind == "text":
            return as_codes(self.r, self.python)
        return as_numbers(self.r, self.kind), as_numbers(self.python, self.kind)

    @cached_property
    @np.errstate(all="ignore")
    def differing(self) -> Any:
        """The positions, among those that both sides have, at which they differ."""
        n = len(self)
        if self.kind == "text":
            return _differing_text(self.r[:n], self.python[:n])
        r, python = (each[:n] for each in self.numbers)
        found = [np.empty(0, np.intp)]
        for start in range(
            0, n, BLOCK
        ):  # blocks stay in the cache, and equal ones need no arithmetic
            a, b = r[start : start + BLOCK], python[start : start + BLOCK]
            if not (a == b).all():
                found.append(start + np.flatnonzero(self._outside(a, b)))
        return np.concatenate(found)

    def _outside(self, r: Any, python: Any) -> Any:
        if self.kind in (
            "times",
            "durations",
        ):  # R's doubles resolve today's times to a quarter microsecond
            inside = np.abs(python - r) <= np.timedelta64(500 if self.kind == "times" else 1, "ns")
        elif self.kind == "logical values" or self.tolerance == Tolerance():
            inside = r == python
        else:
            inside = np.abs(
                np.subtract(python, r, dtype=np.result_type(r, python, float))
            ) <= self.tolerance.allowed(r)
            inside &= np.isfinite(r)
        if inside.all():
            return ~inside
        missing = np.isnan(r) & np.isnan(python)
        if self.strict_na and r.dtype.kind == python.dtype.kind == "f":
            missing &= wire.is_na(r) == wire.is_na(python)
        return ~(inside | missing | (r == python))

    def gaps(self, where: Any) -> tuple[Any, Any]:
        """The size of the differences at these positions, and the sizes allowed. For numbers only."""
        r, python = (each[where] + 0.0 for each in self.numbers)
        with np.errstate(all="ignore"):
            gap = np.where((r == python) | (np.isnan(r) & np.isnan(python)), 0, np.abs(python - r))
            return np.where(np.isnan(gap), np.inf, gap), np.nan_to_num(self.tolerance.allowed(r))


def _differing_text(r: Any, python: Any) -> Any:
    if (
        isinstance(r, pd.Categorical)
        and isinstance(python, pd.Categorical)
        and r.categories.equals(python.categories)
    ):
        return np.flatnonzero(r.codes != python.codes)
    if not any(isinstance(each, pd.Categorical) for each in (r, python)):
        try:
            if np.asarray(r, object).tolist() == np.asarray(python, object).tolist():
                return np.empty(0, np.intp)
        except TypeError:  # pandas' NA refuses to say whether it equals a string
            pass
    return np.flatnonzero(np.not_equal(*as_codes(r, python)))


@dataclass(eq=False)
class Block:
    """Runs that belong together: the columns of a table, or one array with its shape on each side."""

    runs: list[Run]
    shapes: tuple[tuple[int, ...], tuple[int, ...]] | None = None

    @property
    def aligned(self) -> bool:
        """Whether equal positions in the runs are the same cells."""
        return self.shapes is None or self.shapes[0][1:] == self.shapes[1][1:]

    def failing(self) -> list[Run]:
        """The runs with a difference, the earliest row first."""
        return sorted(
            (run for run in self.runs if self.aligned and len(run.differing)),
            key=lambda run: run.differing[0],
        )
