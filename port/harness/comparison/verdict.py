"""`compare`, and the report that it gives."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from port.errors import InputError
from port.harness.comparison.causes import Cause, likely_cause
from port.harness.comparison.cells import Block, Run
from port.harness.comparison.places import Place, quoted
from port.harness.comparison.structure import Mismatch, Walk, same_name
from port.harness.comparison.tolerance import DEFAULT, Tolerance
from port.harness.convert import wire

SHOWN_MISMATCHES = 5


def compare(
    from_r: Any,
    from_python: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    ulps: float | None = None,
    columns: Mapping[str, Tolerance] | None = None,
    strict_na: bool = False,
) -> "Comparison":
    """Compare structure, then every element. `result.ok` is the verdict and `str(result)` the report.

    By default numbers may differ by a part in 10⁹ and two integers not at all. Give any of `rtol`,
    `atol` and `ulps`, and the others are zero. `columns` sets tolerances for named columns or
    fields. NA matches NaN, since NumPy has only that, unless `strict_na` is set.
    """
    given = {
        name: value
        for name, value in (("rtol", rtol), ("atol", atol), ("ulps", ulps))
        if value is not None
    }
    columns = columns or {}
    if not all(isinstance(each, Tolerance) for each in columns.values()):
        raise InputError(
            'columns takes a Tolerance for each name, as in {"error": Tolerance(atol=1e-9)}.'
        )
    walk = Walk(columns, strict_na)
    walk.visit(from_r, from_python, Place(), Tolerance(**given) if given else DEFAULT)
    if not walk.mismatches and (
        unknown := [name for name in columns if same_name(name) not in walk.names_seen]
    ):
        raise InputError(
            f"There is a tolerance for {unknown[0]!r}, but no such column. Check its spelling."
        )
    return Comparison(
        walk.mismatches, walk.blocks, [run for block in walk.blocks for run in block.failing()]
    )


@dataclass(frozen=True, repr=False)
class Comparison:
    mismatches: list[Mismatch]
    """Differences of structure."""
    blocks: list[Block]
    failing: list[Run]

    @property
    def ok(self) -> bool:
        return not self.mismatches and not self.failing

    def __bool__(self) -> bool:
        return self.ok

    @property
    def compared(self) -> int:
        return sum(len(run) for block in self.blocks if block.aligned for run in block.runs)

    @property
    def differing(self) -> int:
        return sum(len(run.differing) for run in self.failing)

    @property
    def first(self) -> Place | None:
        """Where the first values differ or, if none do, the structure."""
        if self.failing:
            return self.failing[0].place(int(self.failing[0].differing[0]))
        return self.mismatches[0].place if self.mismatches else None

    @cached_property
    def cause(self) -> Cause | None:
        suspects = [block for block in self.blocks if block.failing()]
        suspects = suspects or [
            block for block in self.blocks if self.mismatches and _uneven(block)
        ]
        cause = likely_cause(suspects[0]) if suspects else None
        if (
            cause and len(suspects) > 1
        ):  # it has to hold in the next part that differs, or else it may be chance
            if (second := likely_cause(suspects[1])) and second.kind == cause.kind:
                return cause
            return (
                None
                if sum(map(len, suspects[0].runs)) < 2
                else cause._replace(text=f"in the first part that differs, {cause.text}")
            )
        return cause

    def along_rows(self) -> dict[str, tuple[Any, Any]]:
        """For each numeric column of a table: every row's difference, and the difference allowed."""
        runs = [
            run for block in self.blocks for run in block.runs if run.name and run.kind == "numbers"
        ]
        return {str(run.name): run.gaps(slice(len(run))) for run in runs}

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        if self.ok:
            yield f"R and Python agree on {self.compared:,} value{'s' * (self.compared != 1)}."
            return
        yield "R and Python differ."
        for place, problem in self.mismatches[:SHOWN_MISMATCHES]:
            yield (
                f"Structure: {problem}" if place == Place() else f"Structure, at {place}: {problem}"
            )
        if len(self.mismatches) > SHOWN_MISMATCHES:
            yield f"There are {len(self.mismatches) - SHOWN_MISMATCHES:,} more differences of structure."
        if self.failing:
            first = self.failing[0], int(self.failing[0].differing[0])
            yield from _cell("First difference", *first)
            yield f"{self.differing:,} of {self.compared:,} values differ{'s' * (self.differing == 1)}."
            if (worst := self._worst()) not in (None, first):
                yield from _cell("Worst difference", *worst)
        elif self.compared:
            yield f"The values that both have agree ({self.compared:,} of them)."
        if self.cause:
            yield f"Likely cause: {self.cause.text}."

    def _worst(self) -> Any:
        """The cell that is furthest outside its tolerance, or with none, the furthest for its size."""
        worst, most = None, -1.0
        for run in self.failing:
            if run.kind == "numbers":
                gap, allowed = run.gaps(run.differing)
                with np.errstate(all="ignore"):
                    excess = np.nan_to_num(
                        gap
                        / np.maximum(
                            allowed, np.spacing(np.abs(run.numbers[0][run.differing] + 0.0))
                        ),
                        nan=np.inf,
                    )
                if excess.max() > most * (1 + 1e-6):
                    worst, most = (
                        (run, int(run.differing[np.argmax(excess >= excess.max() * (1 - 1e-6))])),
                        excess.max(),
                    )
        return worst


def _uneven(block: Block) -> bool:
    return not block.aligned or any(len(run.r) != len(run.python) for run in block.runs)


def _cell(title: str, run: Run, i: int) -> Iterator[str]:
    yield f"{title}: {run.place(i)}"
    values = [each[i] for each in (run.numbers if run.kind == "numbers" else (run.r, run.python))]
    # Enough digits to tell the two apart, and two more to show by how much.
    digits = next((d for d in range(1, 18) if _shown(values[0], d) != _shown(values[1], d)), 17)
    for side, value in zip(("R     ", "Python"), values, strict=True):
        yield f"  {side}  {_shown(value, min(max(digits + 2, 6), 17))}"
    if run.kind == "numbers" and np.isfinite(gap := run.gaps([i])[0][0]):
        relative = f" ({gap / abs(values[0]):.2g} of R's)" if values[0] else ""
        yield f"  off by  {gap:.3g}{relative}; tolerance: {run.tolerance}"


def _shown(value: Any, digits: int) -> str:
    if isinstance(value, float) and np.isnan(value):
        return "NA" if wire.is_na(value) else "NaN"
    if pd.isna(value):
        return "NA"
    return f"{value:.{digits}g}" if isinstance(value, float | complex) else quoted(value)[:200]
