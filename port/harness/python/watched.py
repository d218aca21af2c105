"""Have a worker run a port again, watched or edited, and read what it did."""

import os
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from port.harness.errors import ScriptError
from port.harness.python.process import START_SECONDS, Worker
from port.harness.python.worker import instrument
from port.harness.python.worker.decoding import Decoder
from port.harness.python.worker.edit import Edit, Source
from port.harness.python.worker.encoding import Models
from port.harness.running.workspace import Workspace
from port.harness.tracing.limits import Zoom
from port.harness.tracing.log import Event, Log
from port.harness.tracing.sites import SiteKind, Sites
from port.harness.tracing.snapshots import snapshot

MOST_FORKS = 4
SPARE_SECONDS = 10
WATCHING_COST = 300
"""A watched run may take this many times as long as a plain one, and some seconds to spare."""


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

    def tried(
        self, batches: Sequence[Sequence[Edit]], seconds_each: float, probe: Edit | None, run: int
    ) -> list[tuple[Edit, bytes]]:
        """Each edit that ran, with the answer that `worker.further` gives for it."""
        request = {
            "do": "try",
            "batches": [[edit.as_plain() for edit in batch] for batch in batches],
            "probes": [probe.as_plain()] if probe else [],
            "run": run,
            "seconds_each": seconds_each,
            "models": self.models,
        }
        seconds = 1 + 4 * seconds_each * max(map(len, batches))
        found: list[tuple[Edit, bytes]] = []
        for batch, answers in zip(
            batches, self._ask(request, seconds, lambda _: None), strict=True
        ):
            found += zip(batch, answers, strict=False)
        return found

    def _ask(
        self, request: dict[str, Any], seconds: float, progress: Callable[[int], None]
    ) -> list[list[bytes]]:
        self.worker.send(request | {"seconds": seconds})
        while isinstance(answer := self._receive(seconds + SPARE_SECONDS), int):
            progress(answer)
        if self.writes or request["do"] == "watch":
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
