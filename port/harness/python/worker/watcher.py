"""The object that a rewritten Python function reports to."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from ...tracing import limits
from ...tracing.limits import Zoom
from ...tracing.samplers import DRAW_NAMES
from ...tracing.sites import Site
from .encoding import Encoder
from .libraries import is_instance

Reported = TypeVar("Reported")
Event = dict[str, Any]
"""The fields of a `tracing.log.Event`, with its site as a number and its values encoded."""


class Watcher:
    """Keeps events by the rules in `limits.py`. Every method hands back what it was given."""

    def __init__(self, sites: list[Site], zoom: Zoom, progress: Callable[[int], None]) -> None:
        self.sites = sites
        self.zoom = zoom
        self.progress = progress
        self.draws = [0] * len(DRAW_NAMES)
        self.encoder = Encoder(instances="none")
        self._files = {site.file for site in sites}
        self._groups = [site.group for site in sites]
        self._runs = [0] * len(sites)
        self._passes = [0] * len(sites)
        self._operands: dict[int, list[Any]] = defaultdict(list)
        self._last: dict[int, tuple[int, int, Any]] = {}
        self._events: list[Event] = []
        self._time = 0
        self._start_stretch()

    def value(self, site: int, value: Reported) -> Reported:
        """An assignment's value, or a function's result."""
        self._note(site, value)
        return value

    def simultaneous(self, site: int, value: object) -> None:
        """A further target of the same assignment."""
        if event := self._note(site, value):
            event["is_simultaneous"] = True

    def call(self, site: int) -> None:
        """A function has started."""
        event = self._note(site, ...)
        frame = sys._getframe(1).f_back if event else None
        while frame is not None and frame.f_code.co_filename not in self._files:
            frame = frame.f_back  # library code, such as an optimiser, called it
        if event and frame is not None:
            event["caller"] = (frame.f_code.co_filename, frame.f_lineno)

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
            event["operands"] = [*map(self.encoded, operands)]
        return outcome

    def first_pass(self, site: int) -> None:
        """A loop is about to start."""
        self._passes[site] = 0

    def next_pass(self, site: int) -> None:
        """A loop has started a pass."""
        self._passes[site] += 1
        self._note(site, self._passes[site])

    def events(self) -> list[Event]:
        """Those that were kept, once the run has ended."""
        for site, (time, run, value) in self._last.items():
            self._events.append(
                {"site": site, "time": time, "run": run, "value": self.encoded(value)}
            )
        return sorted(self._events, key=lambda event: event["time"])

    def encoded(self, value: object) -> Any:
        """A value as it is now. Most in a long loop are single numbers, which go more simply."""
        if isinstance(value, float):
            value = float(value)
        try:
            return self.encoder.encode(value)
        except Exception:  # a lazy table may fail to be worked out
            return self.encoder.encode(...)

    def _start_stretch(self) -> None:
        self._stretch_end = self._time + limits.STRETCH_EVENTS
        self._stretch_cells = self.encoder.cells + limits.STRETCH_CELLS

    def _note(self, site: int, value: object) -> Event | None:
        self._time += 1
        group = self._groups[site]
        self._runs[group] += 1
        run = self._runs[group]
        if run == self.zoom.run and group == self.zoom.group:
            self._start_stretch()
        if self._time > self._stretch_end or self.encoder.cells > self._stretch_cells:
            if self._time % limits.PROGRESS_EVERY == 0:
                self.progress(self._time)
            is_sampled = run <= limits.ALWAYS_KEPT or run % limits.SAMPLE_EVERY == 0
            if not is_sampled or self._is_full():
                self._last[site] = (self._time, run, value)
                return None

        self._last.pop(site, None)
        event = {"site": site, "time": self._time, "run": run, "value": self.encoded(value)}
        event["draws"] = tuple(self.draws)
        if not isinstance(value, float | int) and _is_changeable(value):
            event["identity"] = id(value)
        self._events.append(event)
        return event

    def _is_full(self) -> bool:
        return len(self._events) > limits.MOST_EVENTS or self.encoder.cells > limits.MOST_CELLS


def _is_changeable(value: object) -> bool:
    if isinstance(value, list) or is_instance(value, "numpy", "ndarray"):
        return True
    return is_instance(value, "pandas", "DataFrame", "Series")
