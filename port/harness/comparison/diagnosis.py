"""Decide which numbers to try the causes on, and in what order."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from port.harness.comparison import causes
from port.harness.comparison.causes import Cause, Numbers, Test
from port.harness.comparison.cell_kinds import Kind
from port.harness.comparison.cells import Block, PairedCells
from port.harness.comparison.findings import Findings
from port.harness.comparison.noise import may_be_noise

SHOWN_COLUMNS = 6


@np.errstate(all="ignore")
def likely_cause(findings: Findings, arguments: Mapping[str, Any]) -> Cause | None:
    """The pattern that accounts for a difference, if there is one."""
    if findings.causes:
        return findings.causes[0]
    suspects = [block for block in findings.blocks if block.failing()]
    if not suspects:
        if findings.mismatches and all(each.is_reordering for each in findings.mismatches):
            return Cause("order", "the same values, under the same labels, in another order")
        suspects = [block for block in findings.blocks if block.is_uneven]
    if not suspects:
        return None
    if not findings.mismatches and (cause := _rounding_around_zero(findings.blocks)):
        return cause
    if len(suspects) == 1:
        return _cause_in_block(suspects[0], arguments)

    failing = [vector for block in suspects for vector in block.failing()]
    if failing and all(vector.is_real for vector in failing):
        r, python = zip(*(vector.doubles(slice(len(vector))) for vector in failing), strict=True)
        pooled = Numbers(np.concatenate(r)[:, None], np.concatenate(python)[:, None], arguments)
        if cause := _first(causes.ARITHMETIC, pooled):
            return cause
    cause = _cause_in_block(suspects[0], arguments)
    if cause is None:
        return None
    return cause._replace(text=f"in the first part that differs, {cause.text}")


def _first(tests: Iterable[Test], numbers: Numbers) -> Cause | None:
    for test in tests:
        if cause := test(numbers):
            return cause
    return None


def _rounding_around_zero(blocks: list[Block]) -> Cause | None:
    """If every difference could be noise around zero, say so, and give the tolerance to pass."""
    failing = [vector for block in blocks for vector in block.failing()]
    if any(vector.kind != Kind.NUMBERS for vector in failing):
        return None
    vectors = [
        vector for block in blocks for vector in block.vectors if vector.kind == Kind.NUMBERS
    ]
    # A single number has no neighbours, and another field tells little of its scale.
    borrowed_scale = min(1.0, max(map(_largest, vectors)))
    size = 0.0
    for vector in failing:
        r, python = vector.doubles(vector.differing)
        if not may_be_noise(r, python, max(_largest(vector), borrowed_scale)):
            return None
        size = max(size, np.abs(r).max(), np.abs(python).max())

    widest_gap = max(vector.gaps(slice(len(vector)))[0].max() for vector in vectors)
    # Giving atol turns the default rtol off, so atol must cover every gap, or else come with rtol.
    if widest_gap <= 1000 * size:
        remedy = f"atol={_rounded_up(max(widest_gap, size))}"
    else:
        around_zero = [
            vector.gaps(np.union1d(vector.differing, vector.noise))[0] for vector in vectors
        ]
        remedy = f"atol={_rounded_up(np.concatenate(around_zero).max())} with rtol=1e-9"
    return Cause(
        "zero",
        f"rounding around zero: where they differ, neither side is larger than {size:.2g}. "
        f"If those values should be zero, pass {remedy}",
    )


def _largest(vector: PairedCells) -> float:
    sizes = np.abs(vector.doubles(slice(len(vector)))[0])
    return float(sizes.max(initial=0, where=np.isfinite(sizes)))


def _rounded_up(gap: float) -> str:
    return f"1e{math.ceil(math.log10(2 * gap))}"


def _cause_in_block(block: Block, arguments: Mapping[str, Any]) -> Cause | None:
    vectors = [
        vector
        for vector in block.vectors
        if vector.is_real or vector.kind in (Kind.TEXT, Kind.LOGICAL)
    ]
    failing = block.failing()
    if not vectors or any(vector not in vectors for vector in failing):
        return None
    r = np.column_stack([vector.numbers[0].astype(float) for vector in vectors])
    python = np.column_stack([vector.numbers[1].astype(float) for vector in vectors])
    if block.shapes is not None:
        r = r.reshape(block.shapes[0] or 1)
        python = python.reshape(block.shapes[1] or 1)
        cause = causes.transposed(Numbers(r, python, arguments))
        if cause or not block.is_aligned:
            return cause
        r = r.reshape(len(r), -1)
        python = python.reshape(len(python), -1)
    if len(r) != len(python) and (cause := causes.lost_row(Numbers(r, python, arguments))):
        return cause
    if not failing:
        return None

    if block.shapes is None:
        columns = {vectors.index(vector): str(vector.name) for vector in failing}
    else:
        differing = (failing[0].differing % r.shape[1]).tolist()
        columns = {j: str(j + 1) for j in dict.fromkeys(differing)}
    rows = min(len(r), len(python))
    return _cause_in_columns(Numbers(r[:rows], python[:rows], arguments), columns, failing)


def _cause_in_columns(
    whole: Numbers, columns: dict[int, str], failing: list[PairedCells]
) -> Cause | None:
    """Try each cause on all the columns that differ, and then on the one that differs first."""
    are_numbers = all(vector.kind == Kind.NUMBERS for vector in failing)
    differing = whole.columns(list(columns))
    width = whole.r.shape[1]
    if cause := _first(
        causes.OF_NUMBER_COLUMNS if are_numbers else causes.OF_TEXT_COLUMNS, differing
    ):
        return _within(cause, list(columns.values()), width)
    if cause := causes.reordered(whole):
        return cause
    if are_numbers and (cause := causes.growing_gap(differing)):
        return cause
    first = next(iter(columns))
    if failing[0].kind == Kind.NUMBERS and (
        cause := _first(causes.OF_ONE_COLUMN, whole.columns([first]))
    ):
        return _within(cause, [columns[first]], width)
    return None


def _within(cause: Cause, names: list[str], width: int) -> Cause:
    if len(names) == width:
        return cause
    listed = names[:SHOWN_COLUMNS]
    if len(names) > SHOWN_COLUMNS:
        listed.append("…")
    return cause._replace(text=f"{cause.text} (in column {', '.join(listed)})")
