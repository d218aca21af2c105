"""Name the likely cause of a difference, but only one that accounts for the numbers."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from port.harness.comparison.cells import Block, Run

NEAR = 1e-9


class Cause(NamedTuple):
    kind: str
    text: str


def likely_cause(block: Block) -> Cause | None:
    runs = [run for run in block.runs if run.kind in ("numbers", "text", "logical values")]
    runs = [run for run in runs if not any(map(np.iscomplexobj, run.numbers))]
    if not runs or any(run not in runs for run in block.failing()):
        return None
    r, python = (np.column_stack([run.numbers[side] + 0.0 for run in runs]) for side in (0, 1))
    with np.errstate(all="ignore"):
        if block.shapes:
            r, python = r.reshape(block.shapes[0]), python.reshape(block.shapes[1])
            if (cause := _transposed(r, python)) or not block.aligned:
                return cause
            r, python = r.reshape(len(r), -1), python.reshape(len(python), -1)
        if len(r) != len(python) and (cause := _lost_row(r, python)):
            return cause
        if not (failing := block.failing()):
            return None
        n = min(len(r), len(python))
        if block.shapes:
            width = r.shape[1]
            columns = list(dict.fromkeys((failing[0].differing % width).tolist()))
            names = [f"column {j + 1}" for j in columns] if width > 1 else []
        else:
            columns, names = (
                [runs.index(run) for run in failing],
                [f"column {run.name}" for run in failing],
            )
        numeric = all(run.kind == "numbers" for run in failing)
        return _explain(r[:n], python[:n], columns, names, numeric, failing[0])


def _explain(
    r: Any, python: Any, columns: list[int], names: list[str], numeric: bool, first: Run
) -> Cause | None:
    """Try each explanation on all the columns that differ, and then on the one that differs first."""
    arithmetic: list[Callable[[Any, Any], Cause | None]] = [
        _missing,
        _flipped,
        _single,
        _factor,
        _offset,
    ]
    tests = [*(arithmetic if numeric else [_relabelled] * (len(columns) == 1)), _shifted]
    for test in tests:
        if cause := test(r[:, columns], python[:, columns]):
            return _within(cause, names if len(columns) < r.shape[1] else [])
    if cause := _reordered(r, python) or (
        _growing(r[:, columns], python[:, columns]) if numeric else None
    ):
        return cause
    for test in [*arithmetic, _rescaled] if first.kind == "numbers" else []:
        if cause := test(r[:, columns[:1]], python[:, columns[:1]]):
            return _within(cause, names[:1])
    return None


def _within(cause: Cause, names: list[str]) -> Cause:
    listed = ", ".join([*names[:1], *(name.removeprefix("column ") for name in names[1:6])])
    return (
        cause._replace(text=f"{cause.text} (in {listed}{', …' * (len(names) > 6)})")
        if names
        else cause
    )


def _near(a: Any, b: Any) -> bool:
    if a.shape != b.shape:
        return False
    scale = np.where(np.isfinite(b), np.abs(b), 0).max(axis=0, initial=0)
    return bool(np.isclose(a, b, rtol=NEAR, atol=1e-13 * scale, equal_nan=True).all())


def _explains(predicted: Any, r: Any, python: Any) -> bool:
    """Whether a prediction matches Python, and does so far better than R's own values."""
    return _near(predicted, python) and bool(
        np.nansum(np.abs(predicted - python)) <= 1e-3 * np.nansum(np.abs(r - python))
    )


def _known(r: Any, python: Any) -> tuple[Any, Any]:
    both = np.isfinite(r) & np.isfinite(python)
    return r[both], python[both]


def _transposed(r: Any, python: Any) -> Cause | None:
    if r.ndim < 2 or _near(r, python):
        return None
    if _near(r.T, python):
        return Cause("transpose", "Python's matrix is the transpose of R's")
    if r.size > 3 and _near(r.ravel(order="F"), python.ravel()):
        return Cause("fill order", 'R fills a matrix by columns and NumPy by rows; use order="F"')
    return None


def _lost_row(r: Any, python: Any) -> Cause | None:
    if min(len(r), len(python)) < 2:
        return None
    for side, longer, shorter in (("Python", r, python), ("R", python, r)):
        if _near(longer[:-1], shorter):
            return Cause("last row", f"{side} stops one row early; the other rows agree")
        if _near(longer[1:], shorter):
            return Cause("shift", f"a shift by one row: {side} lacks the first row")
    return None


def _missing(r: Any, python: Any) -> Cause | None:
    for side, other, a, b in (("R", "Python", r, python), ("Python", "R", python, r)):
        if (gone := np.isnan(a) & ~np.isnan(b)).any() and _near(a[~gone], b[~gone]):
            return Cause(
                "missing",
                f"{side} has NA where {other} has a number; look at how each treats missing values",
            )
    return None


def _flipped(r: Any, python: Any) -> Cause | None:
    if _explains(-r, r, python):
        return Cause(
            "sign", "flipped signs, which singular vectors and eigenvectors are free to have"
        )
    return None


def _single(r: Any, python: Any) -> Cause | None:
    r, python = _known(r, python)
    fits = [(each.astype(np.float32) == each).all() for each in (r, python)]
    # A number that was merely rounded to few digits fits in single precision too, but leaves its last bits empty.
    full = (python.astype(np.float32).view(np.uint32) & 0xFF).any()
    if fits == [False, True] and full and np.abs(python - r).max() < 1e-4 * np.abs(r).max():
        return Cause("single precision", "single precision: every Python value fits in a float32")
    return None


def _factor(r: Any, python: Any) -> Cause | None:
    a, b = _known(r, python)
    if not a.any():
        return None
    factor = float(b[np.abs(a).argmax()] / a[np.abs(a).argmax()])
    if not factor or not math.isfinite(factor) or not _explains(r * factor, r, python):
        return None
    known = _recognised(factor)
    # One value has some ratio to any other. It is evidence only if it is a famous one, and not by small integers.
    if len(np.unique(a[a != 0])) < 2 and not (known and ((a % 1).any() or factor in (2, 0.5))):
        return None
    return Cause(
        "factor",
        f"a constant factor: Python's values are {factor:.10g} times R's{known and f', {known}'}",
    )


def _recognised(factor: float) -> str:
    larger = max(factor, 1 / factor)
    if factor > 0 and abs(larger - 2) < NEAR:
        return "as when a 2 is dropped from a gradient or added to it"
    for power, form in ((1, "{}"), (2, "the square root of {}")):
        n = larger**power / (larger**power - 1) if 1 + 1e-6 < larger < 2 and factor > 0 else 0
        if round(n) > 2 and abs(n - round(n)) < 1e-13 * n * n:
            ratio = form.format("n/(n − 1)" if factor > 1 else "(n − 1)/n")
            return f"which is {ratio} for n = {round(n)}; R's var and sd divide by n − 1, and NumPy's by n"
    return ""


def _offset(r: Any, python: Any) -> Cause | None:
    a, b = _known(r, python)
    if len(np.unique(a)) < 2 or not _explains(r + (offset := float(np.median(b - a))), r, python):
        return None
    hint = "; R counts from 1 and Python from 0" * (offset == -1)
    return Cause(
        "offset",
        f"a constant offset: Python's values are R's {'plus' if offset > 0 else 'minus'} {abs(offset):.6g}{hint}",
    )


def _rescaled(r: Any, python: Any) -> Cause | None:
    a, b = _known(r, python)
    if len(np.unique(a)) < 4:
        return None
    slope = (b[a.argmax()] - b[a.argmin()]) / np.ptp(a)
    intercept = b[a.argmin()] - slope * a.min()
    if slope and _explains(intercept + slope * r, r, python):
        return Cause(
            "rescaled",
            f"another range: Python's values are {intercept:.6g} plus {slope:.6g} times R's",
        )
    return None


def _relabelled(r: Any, python: Any) -> Cause | None:
    pairs = np.unique(np.column_stack([r, python]), axis=0)
    if (
        len(r) >= 2 * len(pairs)
        and np.array_equal(np.unique(r), np.sort(pairs[:, 1]))
        and len(pairs) > 1
    ):
        return Cause("swapped", "swapped labels: each of R's always meets the same other one")
    return None


def _shifted(r: Any, python: Any) -> Cause | None:
    for direction, a, b in (("later", r[:-1], python[1:]), ("earlier", r[1:], python[:-1])):
        if len(np.unique(a, axis=0)) > 2 and _near(a, b):
            return Cause("shift", f"a shift by one row: Python has R's values one row {direction}")
    return None


def _reordered(r: Any, python: Any) -> Cause | None:
    if not _near(r, python) and _near(r[np.lexsort(r.T[::-1])], python[np.lexsort(python.T[::-1])]):
        return Cause("order", "the same rows in another order")
    return None


def _growing(r: Any, python: Any) -> Cause | None:
    """The gap starts at rounding level and rises without a leap."""
    gap = np.nan_to_num(np.abs(python - r) / np.maximum.accumulate(np.abs(r)), posinf=1).max(axis=1)
    rising = np.maximum.accumulate(np.maximum(gap, 2.0**-52))
    if (
        len(r) >= 10
        and rising[1] < 1e-14
        and rising[-1] > 30 * rising[1]
        and (rising[1:] < 100 * rising[:-1]).all()
    ):
        return Cause(
            "growth",
            f"rounding that grows along the rows, from the last bit to {rising[-1]:.1g} of the values",
        )
    return None
