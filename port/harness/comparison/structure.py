"""Walk two values together: note where their shapes differ, and pair up what can be compared."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from port.harness.comparison import cells, containers
from port.harness.comparison.cells import Block, Run
from port.harness.comparison.containers import Array, Field
from port.harness.comparison.places import Place, python_cell, quoted, r_cell
from port.harness.comparison.tolerance import DEFAULT, EXACT, Tolerance


class Mismatch(NamedTuple):
    place: Place
    problem: str


def same_name(name: Any) -> Any:
    """R's `x.old` is Python's `x_old`."""
    return name.replace(".", "_") if isinstance(name, str) else name


class Walk:
    def __init__(self, by_name: Mapping[str, Tolerance], strict_na: bool) -> None:
        self.by_name = {same_name(name): each for name, each in by_name.items()}
        self.strict_na = strict_na
        self.names_seen: set[Any] = set()
        self.mismatches: list[Mismatch] = []
        self.blocks: list[Block] = []

    def visit(self, r: Any, python: Any, place: Place, tolerance: Tolerance) -> None:
        if r is None and python is None:
            return
        if containers.is_table(r) and isinstance(python, pd.DataFrame):
            self._tables(r, python, place, tolerance)
        elif (r_array := containers.as_array(r)) and (python_array := containers.as_array(python)):
            self._arrays(r_array, python_array, place, tolerance)
        elif containers.as_fields(r) is not None and containers.as_fields(python) is not None:
            for a, b in self._matched(r, python, place):
                self.visit(
                    a.value, b.value, place.then(a.r, b.python), self._tolerance(a.name, tolerance)
                )
        else:
            self._unlike(r, python, place)

    def _unlike(self, r: Any, python: Any, place: Place) -> None:
        self.mismatches.append(
            Mismatch(
                place,
                f"R has {containers.describe(r)} and Python has {containers.describe(python)}.",
            )
        )

    def _tables(
        self, r: pd.DataFrame, python: pd.DataFrame, place: Place, tolerance: Tolerance
    ) -> None:
        self._lengths(len(r), len(python), "rows", place)
        self._row_names(containers.labels_of(r.index), containers.labels_of(python.index), place)
        self.blocks.append(table := Block([]))
        for a, b in self._matched(r, python, place):
            here, allowed = place.then(a.r, b.python), self._tolerance(a.name, tolerance)
            at = _locator(here, lambda i: (f"[{i + 1}]", f".iloc[{i}]"))
            table.runs += self._run(
                containers.flat(a.value), containers.flat(b.value), here, at, allowed, str(a.name)
            )

    def _tolerance(self, name: Any, inherited: Tolerance) -> Tolerance:
        self.names_seen.add(same_name(name))
        return self.by_name.get(same_name(name), inherited)

    def _lengths(self, r: int, python: int, of: str, place: Place) -> None:
        if r != python:
            self.mismatches.append(Mismatch(place, f"R has {r:,} {of} and Python has {python:,}."))

    def _row_names(self, r: pd.Index | None, python: pd.Index | None, place: Place) -> None:
        if r is None or python is None or r.equals(python):
            return
        for i, (a, b) in enumerate(zip(r.fillna("NA"), python.fillna("NA"), strict=False)):
            if same_name(a) != same_name(b):
                problem = f"Row {i + 1} is named {quoted(a)} in R and {quoted(b)} in Python."
                self.mismatches.append(Mismatch(place, problem))
                return

    def _matched(self, r: Any, python: Any, place: Place) -> list[tuple[Field, Field]]:
        r, python = containers.as_fields(r), containers.as_fields(python)
        order = self._order([each.name for each in r], [each.name for each in python], place)
        if order is None:
            self._lengths(len(r), len(python), "parts", place)
            return list(zip(r, python, strict=False))
        return [(r[i], python[j]) for i, j in order]

    def _order(
        self, r: Sequence[Any], python: Sequence[Any], place: Place
    ) -> list[tuple[int, int]] | None:
        """The positions of each shared name, or None if a side has no names to go by."""
        if not all(
            any(isinstance(name, str) for name in names) or not len(names) for names in (r, python)
        ):
            return None
        for spelling in (same_name, lambda name: name):  # a.b and a_b may both be there
            ours, theirs = (
                {spelling(name): i for i, name in enumerate(names)} for names in (r, python)
            )
            if len(ours) == len(r) and len(theirs) == len(python):
                break
        else:  # repeated names can only be taken in order
            self._row_names(pd.Index(r), pd.Index(python), place)
            return None
        for side, names, own, other in (("R", r, ours, theirs), ("Python", python, theirs, ours)):
            if extra := [quoted(names[i]) for key, i in own.items() if key not in other]:
                self.mismatches.append(
                    Mismatch(
                        place, f"Only {side} has {', '.join(extra[:8])}{', …' * (len(extra) > 8)}."
                    )
                )
        return [(i, theirs[key]) for key, i in ours.items() if key in theirs]

    def _arrays(self, r: Array, python: Array, place: Place, tolerance: Tolerance) -> None:
        # A vector is the same thing as a matrix of one row or one column.
        loose = min(len(r.shape), len(python.shape)) <= 1 and all(
            sum(n != 1 for n in each.shape) <= 1 for each in (r, python)
        )
        sides = [containers.Selection(each, loose) for each in (r, python)]
        if len(sides[0].shape) == len(sides[1].shape):
            for axis, labels in enumerate(
                map(containers.paired_labels, sides[0].labels, sides[1].labels)
            ):
                if (
                    labels
                    and not labels[0].equals(labels[1])
                    and (order := self._order(*labels, place)) is not None
                ):
                    for side, positions in zip(
                        sides, np.array(order, np.intp).reshape(-1, 2).T, strict=True
                    ):
                        side.take(axis, positions)
        shapes = sides[0].shape, sides[1].shape
        if shapes[0][1:] == shapes[1][1:]:
            self._lengths(shapes[0][0], shapes[1][0], "values" if loose else "rows", place)
        else:
            self.mismatches.append(
                Mismatch(place, f"R has shape {r.shape} and Python has shape {python.shape}.")
            )

        def cell(i: int) -> tuple[str, str]:
            a, b = sides[0].index(i), sides[1].index(i)
            return r_cell(a, r.labels) if a else "", python_cell(python.original, b) if b else ""

        at = _locator(place, cell)
        names = next(
            (
                each
                for side in sides
                for each in side.labels[-1:]
                if each is not None and each.dtype == "str"
            ),
            None,
        )
        if (
            names is None
            or not self.by_name.keys() & set(map(same_name, names))
            or shapes[0][1:] != shapes[1][1:]
        ):
            self.blocks.append(
                Block(self._run(sides[0].flat, sides[1].flat, place, at, tolerance), shapes)
            )
            return
        table, k = Block([]), len(names)
        self.blocks.append(table)
        for j, name in enumerate(names):
            column = _locator(place, lambda i, j=j: cell(i * k + j))  # type: ignore[misc]
            table.runs += self._run(
                sides[0].flat[j::k],
                sides[1].flat[j::k],
                place,
                column,
                self._tolerance(name, tolerance),
                name,
            )

    def _run(
        self,
        r: Any,
        python: Any,
        place: Place,
        at: Callable[[int], Place],
        tolerance: Tolerance,
        name: str | None = None,
    ) -> list[Run]:
        kinds = [cells.kind(r), cells.kind(python)]
        if not (len(r) and len(python)):
            return []
        if "objects" in kinds:
            for i, (a, b) in enumerate(zip(r, python, strict=False)):
                here = at(i)
                if any(
                    pd.api.types.is_scalar(each) and cells.kind(containers.flat(each)) == "objects"
                    for each in (a, b)
                ):
                    self._unlike(a, b, here)
                else:
                    self.visit(a, b, Place(f"{here.r}[[1]]", here.python), tolerance)
            return []
        if kinds[0] != kinds[1]:  # a bare NA, or None, stands for a missing value of any kind
            blank = [bool(pd.isna(each).all()) for each in (r, python)]
            if not any(blank):
                self.mismatches.append(
                    Mismatch(place, f"R has {kinds[0]} and Python has {kinds[1]}.")
                )
                return []
            r, python = (
                np.full(len(each), None) if gone else each
                for each, gone in zip((r, python), blank, strict=True)
            )
            kinds[0] = kinds[blank[0]]
        if isinstance(r, pd.Categorical) and isinstance(python, pd.Categorical):
            levels = [
                f"{'ordered ' * each.ordered}levels {each.categories.astype(str).tolist()}"
                for each in (r, python)
            ]
            if levels[0] != levels[1]:
                self.mismatches.append(
                    Mismatch(place, f"R has {levels[0][:200]} and Python has {levels[1][:200]}.")
                )
        if tolerance is DEFAULT and r.dtype.kind in "iu" and python.dtype.kind in "iu":
            tolerance = EXACT
        return [Run(r, python, kinds[0], tolerance, at, name, self.strict_na)]


def _locator(place: Place, cell: Callable[[int], tuple[str, str]]) -> Callable[[int], Place]:
    return lambda i: place.then(*cell(i))
