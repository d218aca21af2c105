"""Every value that R was seen to have, for asking whether one of the port's is among them."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from port.harness.tolerance import Tolerance
from port.harness.tracing import snapshots
from port.harness.tracing.log import Event, Log
from port.harness.tracing.snapshots import Value

MOST_LOOKALIKES = 20
MOST_CELLS = 2000
"""How many of each value's cells are kept, or looked for."""


class RValues:
    """R's values, whole and cell by cell."""

    def __init__(self, r: Log, tolerance: Tolerance) -> None:
        self.events = r.events
        self.tolerance = tolerance
        self._by_fingerprint: dict[object, list[Event]] = defaultdict(list)
        for event in r.events:
            self._by_fingerprint[snapshots.fingerprint(event.value)].append(event)

    def holders(self, value: Value) -> list[Event]:
        """The first few of R's events that have this very value."""
        lookalikes = self._by_fingerprint.get(snapshots.fingerprint(value), [])[:MOST_LOOKALIKES]
        return [each for each in lookalikes if snapshots.alike(each.value, value, self.tolerance)]

    def is_familiar(self, value: Value) -> bool:
        """Whether R had each of its numbers somewhere, and not by chance.

        Then its arithmetic is right, though it may still be the wrong choice of numbers.
        """
        cells = snapshots.cells(value, MOST_CELLS)
        if not snapshots.is_distinctive(value) or snapshots.is_whole(cells) or not len(self._cells):
            return False
        reach = self.tolerance.atol + self.tolerance.rtol * np.abs(cells)
        first = np.searchsorted(self._cells, cells - reach, side="left")
        return bool((first < np.searchsorted(self._cells, cells + reach, side="right")).all())

    @cached_property
    def _cells(self) -> np.ndarray:
        return np.unique(
            np.concatenate([snapshots.cells(each.value, MOST_CELLS) for each in self.events])
        )
