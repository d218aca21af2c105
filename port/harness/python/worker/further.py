"""Run a port again, watched or edited. Each run is in a fork, which is then thrown away.

An edit may do anything, such as loop for ever or fill the memory. The process that serves these
runs is confined and has no network.
"""

from __future__ import annotations

import builtins
import contextlib
import importlib
import itertools
import math
import numbers
import os
import socket
import sys
import time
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
from .libraries import LIBRARIES, when_imported
from .watched import WatchedCall, WatchedPort, WatchedScript

CHECKPOINT = "_lsqport_checkpoint"
SPY = "_lsqport_spy"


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
                work = partial(_watched, port, request, channel)
                (answers,) = in_forks([work], request["seconds"])
                messages.send(channel, dumps([answers[:1]]))
                if answers[1:]:
                    _import(loads(answers[1]))
            else:
                task = TASKS[request["do"]]
                works = [partial(task, port, request, batch) for batch in request["batches"]]
                messages.send(channel, dumps(in_forks(works, request["seconds"])))
    finally:
        os._exit(0)  # or a fork would flush its parent's files and run its exit handlers


def _watched(port: WatchedPort, request: dict[str, Any], channel: socket.socket) -> Iterator[bytes]:
    """The run, and then the modules that it had."""

    def progress(steps: int) -> None:
        messages.send(channel, dumps(steps))

    edits = [Edit.from_plain(each, port.parsed) for each in request["edits"]]
    if edits:
        limit_memory()
    yield port.watch(Zoom(*request["zoom"]), progress, edits)
    yield dumps(list(sys.modules))


def _import(modules: list[str]) -> None:
    """Libraries put some imports off until they are needed. Each later fork would repeat those."""
    for name in modules:
        if name.partition(".")[0] in LIBRARIES:
            with contextlib.suppress(Exception):
                importlib.import_module(name)


def _tried(port: WatchedPort, request: dict[str, Any], batch: list[Any]) -> Iterator[bytes]:
    """For each edit, its result or else no more than that it failed.

    With a checkpoint, a run ends there, and gives the value that it has reached.
    """
    limit_memory()
    call = port.call_whole if request["do"] == "confirm" else port.call_edited
    for plain in batch:
        answer = _FAILED
        try:
            with time_limit(request["seconds_each"]):
                result = call(_prepared(port, request, [plain]))
            answer = dumps(["result", result], Encoder(request["models"]))
        except Stop as stop:
            answer = stop.args[0] if stop.args else _FAILED
        except BaseException:  # most edits break the port, and in any way
            pass
        yield answer


def _spied(port: WatchedPort, request: dict[str, Any], batch: list[Any]) -> Iterator[bytes]:
    """Each edit hands an expression to the spy. Say whether that ever held more than a constant."""
    limit_memory()
    seen: set[bool] = set()

    def spy(value: object) -> object:
        if True not in seen:
            seen.add(_varies(value))
        return value

    setattr(builtins, SPY, spy)
    for plain in batch:
        seen.clear()
        with contextlib.suppress(BaseException), time_limit(request["seconds_each"]):
            port.call_edited(_prepared(port, request, [plain]))
        yield dumps(seen != {False})


def _measured(port: WatchedPort, request: dict[str, Any], _: list[Any]) -> Iterator[bytes]:
    """The processor's seconds for a first run, and the lines of Python in a second."""
    lines = 0

    def count(frame: object, event: str, argument: object) -> Any:
        nonlocal lines
        lines += 1
        if lines > request["most_lines"]:
            raise Stop
        return count

    def run(tracer: Any) -> None:
        with contextlib.suppress(BaseException):
            edits = _prepared(port, request, [])
            sys.settrace(tracer)
            port.call_edited(edits)
        sys.settrace(None)

    start = time.process_time()
    run(None)
    seconds = time.process_time() - start
    if seconds <= request["most_seconds"]:
        run(count)
        yield dumps([seconds, lines])


TASKS = {"try": _tried, "confirm": _tried, "spy": _spied, "measure": _measured}
_FAILED = dumps(["failed", None])


def _prepared(port: WatchedPort, request: dict[str, Any], plain: list[Any]) -> list[Edit]:
    """The edits for one run, with any that lead to the checkpoint."""
    setattr(builtins, CHECKPOINT, partial(_reach, itertools.count(1), request["run"]))
    return [Edit.from_plain(each, port.parsed) for each in [*plain, *request["probes"]]]


def _reach(runs: Iterator[int], run: int, value: object) -> None:
    if next(runs) == run:
        raise Stop(dumps(["checkpoint", value], Encoder(instances="none")))


def _varies(value: Any) -> bool:
    """False of a zero, of a NaN, and of an array that holds one number throughout."""
    if isinstance(value, numbers.Real):
        return bool(value != 0 and not math.isnan(value))
    if not hasattr(value, "__array__"):
        return True
    np = sys.modules["numpy"]
    cells = np.asarray(value).ravel()
    if cells.dtype.kind not in "iuf":
        return True
    if len(cells) == 1:
        return _varies(cells[0])
    return len(np.unique(cells[~np.isnan(cells)])) > 1
