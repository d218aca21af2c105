"""Run a port again, watched or edited. Each run is in a fork, which is then thrown away.

An edit may do anything, such as loop for ever or fill the memory. The process that serves these
runs is confined and has no network.
"""

from __future__ import annotations

import builtins
import itertools
import os
import socket
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NoReturn

from ...tracing.limits import Zoom
from . import messages
from .call import Call
from .decoding import loads
from .edit import Edit
from .encoding import Encoder, dumps
from .endings import Attempt
from .forks import Stop, in_forks, limit_memory, time_limit
from .libraries import when_imported
from .watched import WatchedCall, WatchedPort, WatchedScript

CHECKPOINT = "_lsqport_checkpoint"


def port_for(job: dict[str, Any], prepare: Callable[[dict[str, Any]], Call]) -> WatchedPort | None:
    """The port that a job names, if it still loads."""
    loading = Attempt(lambda: WatchedScript(job) if "script" in job else WatchedCall(prepare(job)))
    return loading.result if isinstance(loading.result, WatchedPort) else None


def serve(channel: socket.socket, port: WatchedPort | None) -> NoReturn:
    """Send the port's sources, and then answer each request with a list for each of its tasks."""
    try:
        warnings.simplefilter("ignore")
        when_imported("port.numerics.compiling", lambda compiling: compiling.stop_compiling())
        messages.send(channel, dumps(port.sources if port else {}))
        while port is not None:
            request = loads(messages.receive(channel))
            if request["do"] == "watch":
                works = [partial(_watched, port, request, channel)]
            else:
                works = [partial(_tried, port, request, batch) for batch in request["batches"]]
            messages.send(channel, dumps(in_forks(works, request["seconds"])))
    finally:
        os._exit(0)  # or a fork would flush its parent's files and run its exit handlers


def _watched(port: WatchedPort, request: dict[str, Any], channel: socket.socket) -> Iterator[bytes]:
    def progress(steps: int) -> None:
        messages.send(channel, dumps(steps))

    edits = [Edit.from_plain(each, port.parsed) for each in request["edits"]]
    if edits:
        limit_memory()
    yield port.watch(Zoom(*request["zoom"]), progress, edits)


def _tried(port: WatchedPort, request: dict[str, Any], batch: list[Any]) -> Iterator[bytes]:
    """For each edit, its result or else no more than that it failed.

    With a checkpoint, a run ends there, and gives the value that it has reached.
    """
    limit_memory()
    probes = [Edit.from_plain(each, port.parsed) for each in request["probes"]]
    for plain in batch:
        answer = _FAILED
        try:
            setattr(builtins, CHECKPOINT, partial(_reach, itertools.count(1), request["run"]))
            with time_limit(request["seconds_each"]):
                result = port.call_edited([Edit.from_plain(plain, port.parsed), *probes])
            answer = dumps(["result", result], Encoder(request["models"]))
        except Stop as stop:
            answer = stop.args[0] if stop.args else _FAILED
        except BaseException:  # most edits break the port, and in any way
            pass
        yield answer


_FAILED = dumps(["failed", None])


def _reach(runs: Iterator[int], run: int, value: object) -> None:
    if next(runs) == run:
        raise Stop(dumps(["checkpoint", value], Encoder(instances="none")))
