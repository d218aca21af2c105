"""Choose among edits on several lines, each of which makes the port agree with R.

An edit next to a slip may make up for it, but it leaves the values between the two wrong.
"""

from collections import Counter
from typing import NamedTuple

from port.harness.explain import columns
from port.harness.explain.blame import Search
from port.harness.explain.judging import FIRST_RUNS, Agreement
from port.harness.python.watched import WatchedPort
from port.harness.python.worker.edit import Edit
from port.harness.tracing import snapshots
from port.harness.tracing.limits import Zoom
from port.harness.tracing.log import Event
from port.harness.tracing.sites import SiteKind, SourceLine
from port.harness.tracing.snapshots import Value


class Step(NamedTuple):
    """What is kept of one of the port's events."""

    place: SourceLine
    name: str
    value: Value


class Merit(NamedTuple):
    """The case for an edit. Each part outweighs those after it."""

    restored_values: int
    """How many more of R's values the port then has."""
    spares_rs_constants: bool
    commonness: float


class Candidate(NamedTuple):
    """An edit that works, and what it does on the way."""

    edit: Edit
    event: Event
    """The port's first run of that statement which the edit changes."""
    value: Value
    """What that run then gives."""
    merit: Merit


def best_first(edits: list[Edit], search: Search, port: WatchedPort, zoom: Zoom) -> list[Candidate]:
    """Watch the port under each edit, and rank those that spoil no value that agreed."""
    search.pieces.look_at_first_runs()
    events = search.python.events
    before = _steps(events)
    shared = _shared_values(before, search)
    candidates = []
    for edit in edits:
        run = port.run(zoom, lambda _: None, edit)
        if run is None:
            continue
        after = _steps(run.log.events)
        parting = _parting(before, after)
        event = _nearest_run(edit, events, parting)
        is_the_parting = parting < min(len(events), len(after)) and event is events[parting]
        value = after[parting].value if is_the_parting else None
        if is_the_parting and _spoils(event, value, search):
            continue
        restored = _shared_values(after, search) - shared
        merit = Merit(restored, not _is_rs_constant(event, search), -edit.rarity)
        candidates.append(Candidate(edit, event, value, merit))
    return sorted(candidates, key=lambda candidate: candidate.merit, reverse=True)


def _steps(events: list[Event]) -> list[Step]:
    return [Step(event.site.place, event.site.name, event.value) for event in events]


def _parting(before: list[Step], after: list[Step]) -> int:
    """How many steps two runs of the port have in common."""
    for number, (one, other) in enumerate(zip(before, after, strict=False)):
        if (one.place, one.name) != (other.place, other.name):
            return number
        if snapshots.alike(one.value, other.value, snapshots.ROUNDING) is False:
            return number
    return min(len(before), len(after))


def _nearest_run(edit: Edit, events: list[Event], parting: int) -> Event:
    """The edited statement's last run up to the parting. For a `break`, it is its condition's."""
    for event in [*reversed(events[: parting + 1]), *events[parting:]]:
        if edit.is_on(event.site.place) and event.site.kind is not SiteKind.FILLED:
            return event
    return events[max(0, parting - 1)]


def _spoils(event: Event, value: Value, search: Search) -> bool:
    """Whether an event had one of R's values, and would have none. An index may count from 0."""
    status, counterpart = search.judge(event)
    if status is Agreement.FROM_0:
        return event.site.is_loop_variable and event.site.variable in search.judge.indices
    if columns.of(event.value):
        is_rs = status is Agreement.AGREES and counterpart is not None
        return is_rs and bool(search.judge.r_columns.strange(value))
    if status is Agreement.DIFFERS or snapshots.counts_from_0(event.value, value):
        return False
    return search.pieces.is_known(event.value) and not search.pieces.is_known(value)


def _is_rs_constant(event: Event, search: Search) -> bool:
    """Whether it only sets a name to the value that R gives that name."""
    status, counterpart = search.judge(event)
    if counterpart is None or status is not Agreement.AGREES or event.site.expression.reads:
        return False
    return search.matching.is_named_alike(counterpart.site, event.site)


def _shared_values(steps: list[Step], search: Search) -> int:
    """R's very positions are the wrong ones for Python, so to have them in an index is no merit."""
    runs: Counter[object] = Counter()
    shared = set()
    for place, name, value in steps:
        runs[place, name] += 1
        parts = value.values() if isinstance(value, dict) else [value]
        if runs[place, name] <= FIRST_RUNS:
            for part in parts:
                is_an_index = name in search.judge.indices and snapshots.is_whole(part)
                if not is_an_index and search.pieces.is_known(part):
                    shared.add(snapshots.fingerprint(part))
    return len(shared)
