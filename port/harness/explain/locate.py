"""Run both sides of a failed check again, watched, and say where they part."""

import contextlib
import gc
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from port.harness.departures.departure import Departure
from port.harness.explain import known, places, remedy, wording
from port.harness.explain.blame import Blame, Search
from port.harness.explain.judging import Agreement, Judge
from port.harness.explain.matching import Matching
from port.harness.explain.trials import Standard
from port.harness.python.watched import WatchedPort
from port.harness.r.confines import Confines
from port.harness.r.session import RSession
from port.harness.r.watched import Watchable, WatchedR
from port.harness.running.workspace import Workspace
from port.harness.tolerance import Tolerance
from port.harness.tracing import limits, snapshots
from port.harness.tracing.limits import Zoom
from port.harness.tracing.log import Event, Log
from port.harness.tracing.sites import SiteKind

QUIET_SECONDS = 2.0
MOST_SLOWDOWN = 5
"""A port that stopped early may take this many times as long once it is mended."""


class Failure(NamedTuple):
    """How the two sides ended when they were not watched."""

    from_r: object
    from_python: object
    error: dict[str, Any] | None
    """The port's, as `worker.endings` tells it."""
    standard: Standard
    is_telling: bool
    """Whether so much differs that no edit would mend it by chance."""
    lead: Lead | None = None


class Lead(NamedTuple):
    """For scripts: the top-level statements at which the first runs were seen to part."""

    departure: Departure
    r_variable: str | None
    variable: str | None
    line: int
    """Where the port makes the result that differs. The two variables hold it, if any do."""
    r_code: str
    is_rough: bool
    """Whether an iteration leads to it. Two take other steps, and watching would blame those."""


def locate(
    session: RSession,
    space: Workspace,
    original: Watchable,
    starting: contextlib.AbstractContextManager[Callable[[], WatchedPort]],
    failure: Failure,
    tolerance: Tolerance,
) -> Departure | str:
    """Return the departure, or else a sentence that says why there is none to give.

    R runs again in `space`. `starting` starts the port's worker, and gives the wait for it.
    """
    progress = _Progress()
    tolerance = Tolerance(rtol=max(tolerance.rtol, 1e-9), atol=tolerance.atol)
    try:
        with (
            starting as ready_port,
            session.checking(Confines(space, is_further=True, preload=original.preload)),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            r = WatchedR(session, space, original)
            r.rewrite()
            port = ready_port()
            if not port.sources:
                return ""
            found = _search(r, port, failure, tolerance, progress, (Zoom(), Zoom()))
            while isinstance(found, tuple):
                gc.collect()  # the last search's logs are large, and hold cycles
                found = _search(r, port, failure, tolerance, progress, found)
    except Exception as problem:  # whatever goes wrong here, the verdict still stands
        return f"No line is named, because the two could not be watched. {problem}"
    return places.restored(found, port.space)


def _search(
    r: WatchedR,
    port: WatchedPort,
    failure: Failure,
    tolerance: Tolerance,
    progress: _Progress,
    zooms: tuple[Zoom, Zoom],
) -> Departure | str | tuple[Zoom, Zoom]:
    """Watch each side once. The answer may be where to look more closely."""
    pool = ThreadPoolExecutor(1)
    running = pool.submit(port.run, zooms[1], progress.of("the port"))
    pool.shutdown(wait=False)  # or Ctrl-C would have to wait for the port
    r_run = r.run(zooms[0], progress.of("R"))
    run = running.result()
    if not _is_repeated(failure.from_r, r_run.result):
        return "No line is named, because R's result changes from run to run. Pass a seed."
    if run is None:
        return "No line is named, because the port did not finish when it was run again."
    if run.error and run.error["type"] != (failure.error or {}).get("type"):
        return (
            "No line is named, because the port stops when it is run again, with no network and "
            f"no file to write but its copy's: {run.error['text']}"
        )
    if bool(run.error) != bool(failure.error) or not _is_repeated(failure.from_python, run.result):
        return (
            "No line is named, because the port's result changes from run to run. "
            "If it draws random numbers, it must use `RRandom` with the check's seed."
        )
    if not (r_run.log.events and run.log.events):
        return ""
    lead = failure.lead
    if lead is not None:
        r_run.log.end_at(lead.r_variable)
        run.log.end_at(lead.variable)
        if lead.variable is None:
            run.log.end_at_line(port.script_file, lead.line)
    end = run.log.events[-1]
    r_end = r_run.log.events[-1]
    judge = Judge(r_run.log, run.log, Matching(r_run.log, run.log, tolerance))
    have_returned = (end.site.kind, r_end.site.kind) == (SiteKind.RETURN, SiteKind.RETURN)
    if run.error is None and not (have_returned or lead):
        return ""

    r_last = judge(end).counterpart if run.error else r_end
    if lead is not None and lead.r_variable is None:
        r_last = None
    is_zoomed = zooms != (Zoom(), Zoom())

    def probe_if_early(events: Sequence[Event]) -> list[dict[str, snapshots.Value]]:
        """A late event is not worth a long run of R until it is known to be needed."""
        return r.probe(events) if events[0].time <= limits.STRETCH_EVENTS else []

    search = Search(run.log, judge, probe_if_early)
    found = search.blame(end, r_last)
    is_late = found.r is not None and found.r.time > limits.STRETCH_EVENTS
    if (
        is_zoomed
        and is_late
        and (found.is_in_doubt or found.python.site.kind is SiteKind.CONDITION)
    ):
        search = Search(run.log, judge, r.probe)
        found = search.blame(end, r_last)
    if run.error is None and snapshots.alike(r_end.value, end.value, tolerance):
        if lead is None:
            return "No line is named: the values agree but for their layout, names or last digits."
        found.is_loosely_paired |= found.python is end
    if found.python is end and end.site.kind is SiteKind.ELEMENT:  # it is only a part of the result
        found.is_loosely_paired |= judge(end).status is Agreement.AGREES
    if not is_zoomed and (closer := _closer_look(found, run.log, judge)):
        return closer
    if run.error is not None and found.python is end:
        found.notes.append("The port raised here. No value that this line reads had differed.")
    elif run.error is not None:
        found.notes.append("So the port had already departed when it raised.")

    growth = min(MOST_SLOWDOWN, max(1.0, (r_end.time + 1) / (end.time + 1)))
    return _tested(found, search, port, failure, r.sources | port.sources, growth, zooms[1])


def _tested(
    found: Blame,
    search: Search,
    port: WatchedPort,
    failure: Failure,
    sources: dict[str, str],
    growth: float,
    zoom: Zoom,
) -> Departure:
    """Put what the values show into words, and then to the test of edits."""
    lead = failure.lead
    told = wording.departure(found, search, sources)
    r_code = next(iter(found.r.site.pieces), "") if found.r else ""
    if lead is not None and _is_better(lead, told):
        told = places.in_copy(lead.departure, port.script_file)
        r_code = lead.r_code
    mending = remedy.Mending(found, told, search, port, failure.standard, growth, sources)
    told = mending.tested(r_code, zoom, is_telling=failure.is_telling)
    if lead is None and told.python.file in port.sources:
        return known.with_untested_cause(
            told, r_code, port.parsed[told.python.file], [told.python.line]
        )
    return told


def _is_better(lead: Lead, watched: Departure) -> bool:
    """The first runs compare models and plots, which a watched run does not."""
    first = lead.departure
    if lead.is_rough or (first.is_certain and first.python.line < watched.python.line):
        return True
    return not watched.is_certain and (first.is_certain or watched.r is None)


def _is_repeated(first: object, second: object) -> bool:
    alike = snapshots.alike(
        snapshots.snapshot(first), snapshots.snapshot(second), snapshots.ROUNDING
    )
    return alike is not False


def _closer_look(found: Blame, log: Log, judge: Judge) -> tuple[Zoom, Zoom] | None:
    """Where to keep a second stretch, if the two parted where only a sample was kept."""
    earlier = [event for event in log.events if event.time <= found.python.time]
    if not any(event.follows_a_gap for event in earlier):
        return None
    own = [event for event in earlier if event.site.group == found.python.site.group]
    anchor = _last_agreeing_sample(own, judge) or _last_agreeing_sample(earlier, judge)
    counterpart = judge(anchor).counterpart if anchor else None
    if anchor is None or counterpart is None:
        return None
    back = min(limits.SAMPLE_EVERY, anchor.run - 1, counterpart.run - 1)
    r_zoom = Zoom(counterpart.site.group, counterpart.run - back)
    return r_zoom, Zoom(anchor.site.group, anchor.run - back)


def _last_agreeing_sample(events: list[Event], judge: Judge) -> Event | None:
    for event in reversed(events[:-1]):
        status, counterpart = judge(event)
        if event.run > limits.ALWAYS_KEPT and counterpart and status is Agreement.AGREES:
            return event
    return None


class _Progress:
    """Reports on a long search, every few seconds."""

    def __init__(self) -> None:
        self.stream = sys.stderr
        self.last_report = time.monotonic()

    def of(self, side: str) -> Callable[[int], None]:
        def report(steps: int) -> None:
            if time.monotonic() - self.last_report >= QUIET_SECONDS:
                self.last_report = time.monotonic()
                message = (
                    f"Looking for the line: {side} has taken {steps:,} steps. Ctrl-C stops this."
                )
                print(message, file=self.stream, flush=True)

        return report
