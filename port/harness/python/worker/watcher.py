"""The object that a rewritten Python function reports to."""

import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from port.harness.tracing import limits
from port.harness.tracing.limits import Zoom
from port.harness.tracing.log import DRAW_NAMES, Event
from port.harness.tracing.sites import Site
from port.harness.tracing.snapshots import size, snapshot

Reported = TypeVar("Reported")


class Watcher:
    """Keeps events by the rules in `limits.py`. Every method hands back what it was given."""

    def __init__(self, sites: list[Site], zoom: Zoom, progress: Callable[[int], None]) -> None:
        self.sites = sites
        self.zoom = zoom
        self.progress = progress
        self.draws = [0] * len(DRAW_NAMES)
        self.is_open = True
        self._files = {site.file for site in sites}
        self._groups = [site.group for site in sites]
        self._runs = [0] * len(sites)
        self._passes = [0] * len(sites)
        self._operands: dict[int, list[Any]] = defaultdict(list)
        self._last: dict[int, tuple[int, int, Any]] = {}
        self._events: list[Event] = []
        self._time = 0
        self._cells = 0
        self._start_stretch()

    def value(self, site: int, value: Reported) -> Reported:
        """An assignment's value, or a function's result."""
        self._note(site, value)
        return value

    def simultaneous(self, site: int, value: object) -> None:
        """A further target of the same assignment."""
        if event := self._note(site, value):
            event.is_simultaneous = True

    def call(self, site: int) -> None:
        """A function has started."""
        event = self._note(site, ...)
        frame = sys._getframe(1).f_back if event else None
        while frame is not None and frame.f_code.co_filename not in self._files:
            frame = frame.f_back  # library code, such as an optimiser, called it
        if event and frame is not None:
            event.caller = (frame.f_code.co_filename, frame.f_lineno)

    def operand(self, site: int, value: Reported) -> Reported:
        """One side of a comparison in a condition."""
        operands = self._operands[site]
        if len(operands) < 8:
            operands.append(value)
        return value

    def condition(self, site: int, value: object) -> bool:
        """A condition's outcome."""
        outcome = bool(value)
        operands = self._operands.pop(site, [])
        if event := self._note(site, outcome):
            event.operands = tuple(snapshot(operand) for operand in operands)
        return outcome

    def first_pass(self, site: int) -> None:
        """A loop is about to start."""
        self._passes[site] = 0

    def next_pass(self, site: int) -> None:
        """A loop has started a pass."""
        self._passes[site] += 1
        self._note(site, self._passes[site])

    def close(self) -> list[Event]:
        """Stop watching, and return the events that were kept."""
        self.is_open = False
        for site, (time, run, value) in self._last.items():
            self._events.append(Event(self.sites[site], time, run, snapshot(value)))
        return sorted(self._events, key=lambda event: event.time)

    def _start_stretch(self) -> None:
        self._stretch_end = self._time + limits.STRETCH_EVENTS
        self._stretch_cells = self._cells + limits.STRETCH_CELLS

    def _note(self, site: int, value: object) -> Event | None:
        if not self.is_open:  # a closure that was made during the run has outlived it
            return None
        self._time += 1
        group = self._groups[site]
        self._runs[group] += 1
        run = self._runs[group]
        if run == self.zoom.run and group == self.zoom.group:
            self._start_stretch()
        is_in_stretch = self._time <= self._stretch_end and self._cells <= self._stretch_cells
        if not is_in_stretch:
            if self._time % limits.PROGRESS_EVERY == 0:
                self.progress(self._time)
            is_sampled = run <= limits.ALWAYS_KEPT or run % limits.SAMPLE_EVERY == 0
            if not is_sampled or self._is_full():
                self._last[site] = (self._time, run, value)
                return None

        self._last.pop(site, None)
        event = Event(self.sites[site], self._time, run, snapshot(value), tuple(self.draws))
        if isinstance(value, np.ndarray | list | pd.DataFrame | pd.Series):
            event.identity = id(value)
        self._cells += size(event.value)
        self._events.append(event)
        return event

    def _is_full(self) -> bool:
        return len(self._events) > limits.MOST_EVENTS or self._cells > limits.MOST_CELLS
