"""Have a worker run a port again, watched or edited, and read what it did."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from port.harness.errors import ScriptError
from port.harness.python.process import START_SECONDS, Worker
from port.harness.python.worker import instrument
from port.harness.python.worker.decoding import Decoder, loads
from port.harness.python.worker.edit import Edit, Source
from port.harness.python.worker.encoding import Models
from port.harness.python.worker.further import SPY
from port.harness.running.workspace import Workspace
from port.harness.tracing.limits import Zoom
from port.harness.tracing.log import Event, Log
from port.harness.tracing.sites import SiteKind, Sites
from port.harness.tracing.snapshots import snapshot

MOST_FORKS = 4
SPARE_SECONDS = 10
WATCHING_COST = 300
"""A watched run may take this many times as long as a plain one, and some seconds to spare."""
SLOWEST = 4
"""An edited port may use the processor this many times as long as a right one should."""
WAITING = 10
"""On a busy machine, a run may take this many times as long as it uses the processor."""


class Probe(NamedTuple):
    """An edit that ends a run at a checkpoint, once that has been reached so many times."""

    edit: Edit | None = None
    run: int = 0


class Effort(NamedTuple):
    """What one run of a port takes."""

    seconds: float
    """Of the processor's time."""
    lines: int
    """Of Python, the libraries' too. Unlike time, this is the same on a busy machine."""


class WatchedRun(NamedTuple):
    """What the port did, and how it ended."""

    log: Log
    result: object
    error: dict[str, Any] | None
    seconds: float


class WatchedPort:
    """A port in a worker that is confined to `space`. A plain run of it took `seconds`."""

    def __init__(
        self,
        worker: Worker,
        space: Workspace,
        seconds: float,
        models: Models,
        script_file: str = "",
    ) -> None:
        self.worker = worker
        self.space = space
        self.seconds = seconds
        self.models = models
        self.script_file = script_file
        self.sources: dict[str, str] = self._receive(START_SECONDS)
        self.parsed = {file: Source(file, text) for file, text in self.sources.items()}
        self.writes = False
        """Whether it writes files. Then each run needs the copy to itself, and fresh."""

    @property
    def forks(self) -> int:
        """How many runs can be made at once."""
        return 1 if self.writes else min(MOST_FORKS, os.cpu_count() or 1)

    def run(
        self, zoom: Zoom, progress: Callable[[int], None], edit: Edit | None = None
    ) -> WatchedRun | None:
        """Run it watched. None means that it died, or did not end in time."""
        edits = [edit] if edit else []
        seconds = SPARE_SECONDS + WATCHING_COST * self.seconds
        request = {"do": "watch", "zoom": list(zoom), "edits": [each.as_plain() for each in edits]}
        (answers,) = self._ask(request, seconds, progress)
        if not answers:
            return None
        sites = Sites()
        instrument.instrument(self.parsed, edits, sites, self.script_file)
        decoder = Decoder(answers[0])
        events = [_event(fields, sites, decoder) for fields in decoder.tree["events"]]
        log = Log(sites.all, events)
        error = decoder.tree["error"]
        if error is not None and (raised := _raising_event(error["frames"], log)):
            log = Log(sites.all, [*events, raised])
        return WatchedRun(
            log, decoder.decode(decoder.tree["result"]), error, decoder.tree["seconds"]
        )

    def effort(self, probe: Probe, most_seconds: float, most_lines: int) -> Effort | None:
        """What a run takes, as far as any probe. None means that it takes too many seconds."""
        request = self._request("measure", [[]], 0, probe)
        request |= {"most_seconds": most_seconds, "most_lines": most_lines}
        (answers,) = self._ask(request, SPARE_SECONDS + WATCHING_COST * self.seconds)
        return Effort(*loads(answers[0])) if answers else None

    def tried(
        self, batches: Sequence[Sequence[Edit]], seconds_each: float, probe: Probe
    ) -> list[tuple[Edit, bytes]]:
        """Each edit that ran, with the answer that `worker.further` gives for it."""
        request = self._request("try", batches, seconds_each, probe)
        seconds = SPARE_SECONDS + WAITING * seconds_each * max(map(len, batches))
        found: list[tuple[Edit, bytes]] = []
        for batch, answers in zip(batches, self._ask(request, seconds), strict=True):
            found += zip(batch, answers, strict=False)
        return found

    def whole(self, edit: Edit) -> tuple[bytes | None, dict[str, bytes]]:
        """Run all of it with an edit, in a fresh copy. Return its answer, and the files written."""
        seconds = SPARE_SECONDS + SLOWEST * self.seconds
        request = self._request("confirm", [[edit]], seconds, Probe())
        self.worker.send(request | {"seconds": WAITING * seconds})
        (answers,) = self._receive(WAITING * seconds + SPARE_SECONDS)
        files = self.space.written_files(self.space.changes())
        self.space.copy_what_differs()
        return next(iter(answers), None), files

    def varies(self, edit: Edit, start: int, end: int) -> list[bool]:
        """Whether an expression ever holds more than a constant: without an edit, and with it."""
        codes = [edit.source.edited(edits, start, end) for edits in ([], [edit])]
        spied = [replace(edit, start=start, end=end, text=f"{SPY}(({code}))") for code in codes]
        seconds = SPARE_SECONDS + SLOWEST * self.seconds
        (answers,) = self._ask(self._request("spy", [spied], seconds, Probe()), WAITING * seconds)
        return [loads(answer) for answer in answers]

    def _request(
        self, task: str, batches: Sequence[Sequence[Edit]], seconds_each: float, probe: Probe
    ) -> dict[str, Any]:
        return {
            "do": task,
            "batches": [[edit.as_plain() for edit in batch] for batch in batches],
            "probes": [probe.edit.as_plain()] if probe.edit else [],
            "run": probe.run,
            "seconds_each": seconds_each,
            "models": self.models,
        }

    def _ask(
        self,
        request: dict[str, Any],
        seconds: float,
        progress: Callable[[int], None] = lambda _: None,
    ) -> list[list[bytes]]:
        self.worker.send(request | {"seconds": seconds})
        while isinstance(answer := self._receive(seconds + SPARE_SECONDS), int):
            progress(answer)
        self.writes |= self.space.undo_changes()
        return list(answer)

    def _receive(self, seconds: float) -> Any:
        try:
            return self.worker.receive(time.monotonic() + seconds)
        except EOFError, TimeoutError:
            raise ScriptError("The port could not be run again.") from None


def _event(fields: dict[str, Any], sites: Sites, decoder: Decoder) -> Event:
    site = sites.all[fields.pop("site")]
    event = Event(site, value=snapshot(decoder.decode(fields.pop("value"))), **fields)
    event.draws = event.draws and tuple(event.draws)
    event.operands = tuple(snapshot(decoder.decode(each)) for each in event.operands)
    if event.caller:
        event.caller = (event.caller[0], event.caller[1])
    return event


def _raising_event(frames: list[list[Any]], log: Log) -> Event | None:
    """An event for the innermost watched statement that was under way."""
    for file, line in reversed(frames):
        statement = log.statement_at(file, line or 0)
        if statement is not None and statement.kind is not SiteKind.CALL and log.events:
            run = max(log.runs[statement.group], default=0) + 1
            return Event(statement, log.events[-1].time + 1, run, None)
    return None
