"""The sentences in which a comparison reports one cell."""

import datetime
import itertools
import math
import os
import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from port.harness.comparison.cell_kinds import Kind
from port.harness.comparison.cells import PairedCells
from port.harness.comparison.places import quoted
from port.harness.values import wire

SHOWN_CHARACTERS = 120
_BRIEF = reprlib.Repr()
_BRIEF.maxlist = 10
_BRIEF.maxlevel = 3
_BRIEF.maxstring = SHOWN_CHARACTERS


def counted(count: int, noun: str) -> str:
    """Such as "1 value" or "1,000 values"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def describe_cell(title: str, vector: PairedCells, i: int) -> list[str]:
    """Where a differing cell is, what each side has there, and how far apart they are."""
    if vector.kind == Kind.NUMBERS:
        r, python = _numbers_apart(vector.numbers[0][i], vector.numbers[1][i])
    else:
        r, python = _values_apart(vector.r[i], vector.python[i])
    lines = [f"{title}: {vector.place(i)}", f"  R       {r}", f"  Python  {python}"]
    if vector.kind == Kind.NUMBERS:
        lines += _describe_gap(vector, i)
    return lines


def _describe_gap(vector: PairedCells, i: int) -> list[str]:
    cell = slice(i, i + 1)
    gaps, allowed = vector.gaps(cell)
    if not 0 < gaps[0] < math.inf:
        return []
    reference = vector.doubles(cell)[0]
    line = f"  off by  {gaps[0]:.3g}"
    if reference[0] != 0:
        line += f" ({float(gaps[0]) / float(abs(reference[0])):.2g} of R's)"
    if allowed[0] < vector.tolerance.allowed(reference)[0]:
        return [f"{line}; tolerance: {allowed[0]:.2g}, for a whole number"]
    return [f"{line}; tolerance: {vector.tolerance}"]


def _numbers_apart(r: Any, python: Any) -> tuple[str, str]:
    """With enough digits to tell the two apart, and two more to show by how much."""
    needed = next((d for d in range(1, 18) if _number(r, d) != _number(python, d)), 17)
    digits = min(max(needed + 2, 6), 17)
    return _number(r, digits), _number(python, digits)


def _number(value: Any, digits: int) -> str:
    if isinstance(value, np.integer):
        return str(value)
    if isinstance(value, float) and math.isnan(value):
        return "NA" if wire.is_na(value) else "NaN"
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return f"{value:.0f}"
    return f"{value:.{digits}g}"


def _values_apart(r: Any, python: Any) -> tuple[str, str]:
    """Long texts are shown from just before they part, and ones that look alike with escapes."""
    start = 0
    if isinstance(r, str) and isinstance(python, str):
        shared = len(os.path.commonprefix([r, python]))  # noqa: RUF071  (these are not paths)
        if shared > SHOWN_CHARACTERS // 2:
            start = shared - SHOWN_CHARACTERS // 4
        if not (r[shared : shared + 1] + python[shared : shared + 2]).isascii():
            return _with_escapes(_value(r, start)), _with_escapes(_value(python, start))
    return _value(r, start), _value(python, start)


def _value(value: Any, start: int) -> str:
    if pd.isna(value):
        return "NA"
    if not isinstance(value, str):
        return str(value)
    shown = quoted(str(value[start : start + SHOWN_CHARACTERS]))
    if start > 0:
        shown = f"…{shown}"
    if len(value) > start + SHOWN_CHARACTERS:
        shown = f"{shown}…"
    if start > 0:
        shown += f" (from character {start + 1:,})"
    return shown


def _with_escapes(text: str) -> str:
    escaped = text.encode("ascii", "backslashreplace").decode()
    return text if escaped == text else f"{text}, that is {escaped}"


def brief(value: Any) -> str:
    """Any value in one line."""
    if isinstance(value, pd.DataFrame):
        columns = ", ".join(map(str, value.columns[:8])) + (", …" if value.shape[1] > 8 else "")
        return f"a table of {counted(len(value), 'row')} ({columns})"
    if isinstance(value, np.ndarray | pd.Series | pd.Index):
        cells = np.asarray(value)
        corner = cells[tuple(slice(_BRIEF.maxlist + 1) for _ in cells.shape)]
        shape = f" of shape {cells.shape}" if cells.size > _BRIEF.maxlist else ""
        return _BRIEF.repr(np.asarray(corner).tolist()) + shape
    if isinstance(value, Mapping):
        parts = [f"{name}: {brief(part)}" for name, part in itertools.islice(value.items(), 6)]
        return "{" + ", ".join(parts + ["…"] * (len(value) > 6))[:400] + "}"
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, datetime.date):
        return value.isoformat()
    if value is None or isinstance(value, str | int | float | complex | list | tuple):
        return _BRIEF.repr(value)
    return getattr(value, "__name__", None) or f"a {type(value).__name__}"
