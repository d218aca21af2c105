"""Decide which element, row or field on one side goes with which on the other."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from port.harness.comparison.cell_kinds import Kind, comparable, kind_of
from port.harness.comparison.findings import Findings, Rules
from port.harness.comparison.labels import (
    Axis,
    Labels,
    Positions,
    Unpaired,
    are_labelled_alike,
    first_difference,
    pair_labels,
    shared_positions,
)
from port.harness.comparison.places import Place, quoted
from port.harness.values.converter import Flat

Pairing = tuple[Positions, Positions] | None
"""The positions to pair on each side, or None to pair them as they stand."""

SHOWN_LABELS = 8
SORTING_BITS = 26  # numbers that differ only by rounding must sort alike on both sides


@dataclass
class Alignment:
    """Aligns one axis, and notes how its labels differ."""

    findings: Findings
    rules: Rules
    place: Place
    noun: str
    """What lies along the axis: "value", "row", "column" or "part"."""
    place_of: Callable[[int], Place]
    """Where the item at a position is."""

    def by_name(self, r: Axis, python: Axis) -> Pairing:
        """Pair a list's fields or a table's columns, whose order does not count."""
        labels = self._labels(r, python)
        if labels is None:
            return None
        shared = shared_positions(labels)
        if shared is None or "" in labels.r:
            if not self.rules.ignore_labels:
                self._check_in_order(labels)
            return None
        if self.rules.ignore_labels and len(shared[0]) < max(map(len, labels)):
            return None
        self._note_extras(labels, shared)
        return shared

    def in_order(
        self, r: Axis, python: Axis, contents: Callable[[], Iterable[tuple[Flat, Flat]]] = list
    ) -> Pairing:
        """Pair elements or rows, whose order counts.

        Under `ignore_order`, those with no labels to go by are sorted by their `contents`.
        """
        labels = None if self.rules.ignore_labels else self._labels(r, python)
        if labels is None and self.rules.ignore_order:
            if self.rules.ignore_labels or not are_labelled_alike(r, python):
                return _sorted_alike(contents())
            assert r.index is not None
            if r.index.is_unique:
                return None
            return _sorted_alike([(r.index.array, r.index.array), *contents()])
        if labels is None:
            return None

        shared = shared_positions(labels)
        if shared is None and self.rules.ignore_order:
            pairing = _sorted_alike([(labels.r.array, labels.python.array), *contents()])
            assert pairing is not None
            self._check_in_order(Labels(labels.r[pairing[0]], labels.python[pairing[1]]))
            return pairing
        if shared is None or len(shared[0]) < min(map(len, labels)):
            self._check_in_order(labels)
            return None

        self._note_extras(labels, shared)
        if not self.rules.ignore_order and (np.diff(shared[1]) < 0).any():
            i = first_difference(labels) or 0
            problem = f"The {self.noun}s are in another order. {self._difference(labels, i)}"
            self.findings.mismatch(self.place_of(i), problem, is_reordering=True)
        return shared

    def _labels(self, r: Axis, python: Axis) -> Labels | None:
        if self.rules.names_are_data and not r.counts_rows and not python.is_blank:
            r = replace(r, are_values=True)
        labels = pair_labels(r, python)
        if not isinstance(labels, Unpaired):
            return labels
        if self.rules.ignore_labels:
            return None
        what = {"row": "row names", "column": "column names"}.get(self.noun, "names")
        if labels.side == "R" and r.frequency is not None:
            what = "times"
        owner = self.place.r if labels.side == "R" else self.place.python
        note = f"the {what} of {owner}"
        if labels.as_row_numbers:
            note += ", other than as row numbers, which R counts from 1 and pandas from 0"
        self.findings.uncompared.append(note)
        return None

    def _check_in_order(self, labels: Labels) -> None:
        i = first_difference(labels)
        if i is not None:
            self.findings.mismatch(self.place_of(i), self._difference(labels, i))

    def _difference(self, labels: Labels, i: int) -> str:
        return (
            f"{self.noun.capitalize()} {i + 1} is labelled {quoted(labels.r[i])} in R "
            f"and {quoted(labels.python[i])} in Python."
        )

    def _note_extras(self, labels: Labels, shared: tuple[Positions, Positions]) -> None:
        for side, own, paired in zip(("R", "Python"), labels, shared, strict=True):
            extras = own.delete(paired)
            if len(extras):
                listed = [quoted(label) for label in extras[:SHOWN_LABELS]]
                if len(extras) > SHOWN_LABELS:
                    listed.append("…")
                self.findings.mismatch(self.place, f"Only {side} has {', '.join(listed)}.")


def _sorted_alike(columns: Iterable[tuple[Flat, Flat]]) -> Pairing:
    """Sort both sides' rows by these columns: first by the exact ones, and then by the doubles."""
    exact = []
    inexact = []
    for r, python in columns:
        kind = kind_of(r)
        if kind != kind_of(python) or kind in (Kind.OBJECTS, Kind.MISSING):
            continue
        r_key, python_key = comparable(r, python, kind)
        if "f" in (r_key.dtype.kind, python_key.dtype.kind):
            inexact.append((r_key, python_key))
        else:
            exact.append((r_key, python_key))
    keys = (
        exact + [(_coarse(r_key), _coarse(python_key)) for r_key, python_key in inexact] + inexact
    )
    if not keys:
        return None
    r_keys, python_keys = zip(*reversed(keys), strict=True)  # lexsort starts from the last key
    return np.lexsort(r_keys), np.lexsort(python_keys)


@np.errstate(all="ignore")
def _coarse(values: np.ndarray) -> np.ndarray:
    fractions, exponents = np.frexp(values.real.astype(float))
    return np.ldexp(np.rint(np.ldexp(fractions, SORTING_BITS)), exponents - SORTING_BITS)
