"""Run a port again, watched or edited. Each run is in a fork, which is then thrown away.

An edit may do anything, such as loop for ever or fill the memory. The process that serves these
runs is confined and has no network.
"""

from __future__ import annotations

import builtins
import contextlib
import itertools
import os
import signal
import socket
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from ...tracing.limits import Zoom
from . import messages
from .call import Call
from .decoding import loads
from .edit import Edit
from .encoding import Encoder, dumps
from .endings import Attempt
from .libraries import when_imported
from .watched import WatchedCall, WatchedPort, WatchedScript

CHECKPOINT = "_lsqport_checkpoint"
SPARE_BYTES = 2**30
"""The memory that an edited port may add."""


class _Stop(BaseException):
    """Ends an edited run early. No `except Exception` of the port's hides it."""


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
            messages.send(channel, dumps(_in_forks(works, request["seconds"])))
    finally:
        os._exit(0)  # or a fork would flush its parent's files and run its exit handlers


def _in_forks(works: list[Any], seconds: float) -> list[list[bytes]]:
    """What each of these yields before it ends, dies or runs out of time."""
    deadline = time.monotonic() + seconds
    with contextlib.ExitStack() as stack:
        forks = {}
        for work in works:
            file = stack.enter_context(tempfile.TemporaryFile())
            pid = os.fork()
            if pid == 0:
                try:
                    for content in work():
                        file.writelines([len(content).to_bytes(8, "big"), content])
                        file.flush()
                finally:
                    os._exit(0)
            forks[pid] = file

        answers: list[list[bytes]] = []
        for pid, file in forks.items():
            while os.waitpid(pid, os.WNOHANG) == (0, 0):
                if time.monotonic() > deadline:
                    os.kill(pid, signal.SIGKILL)
                time.sleep(0.001)
            file.seek(0)
            answers.append([])
            while size := int.from_bytes(file.read(8), "big"):
                if len(content := file.read(size)) == size:
                    answers[-1].append(content)
        return answers


def _watched(port: WatchedPort, request: dict[str, Any], channel: socket.socket) -> Iterator[bytes]:
    def progress(steps: int) -> None:
        messages.send(channel, dumps(steps))

    edits = [Edit.from_plain(each, port.parsed) for each in request["edits"]]
    if edits:
        _limit_memory()
    yield port.watch(Zoom(*request["zoom"]), progress, edits)


def _tried(port: WatchedPort, request: dict[str, Any], batch: list[Any]) -> Iterator[bytes]:
    """For each edit, its result or else no more than that it failed.

    With a checkpoint, a run ends there, and gives the value that it has reached.
    """
    _limit_memory()
    signal.signal(signal.SIGVTALRM, _stop)
    probes = [Edit.from_plain(each, port.parsed) for each in request["probes"]]
    for plain in batch:
        answer = _FAILED
        try:
            setattr(builtins, CHECKPOINT, partial(_reach, itertools.count(1), request["run"]))
            with _time_limit(request["seconds_each"]):
                result = port.call_edited([Edit.from_plain(plain, port.parsed), *probes])
            answer = dumps(["result", result], Encoder(request["models"]))
        except _Stop as stop:
            answer = stop.args[0] if stop.args else _FAILED
        except BaseException:  # most edits break the port, and in any way
            pass
        yield answer


_FAILED = dumps(["failed", None])


def _reach(runs: Iterator[int], run: int, value: object) -> None:
    if next(runs) == run:
        raise _Stop(dumps(["checkpoint", value], Encoder(instances="none")))


def _stop(*_: object) -> NoReturn:
    raise _Stop


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """The system's own time is left out, since a new fork spends much of that on mapping memory."""
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _limit_memory() -> None:
    if sys.platform == "linux":  # no other system keeps this limit
        import resource

        held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        with contextlib.suppress(ValueError):  # the user has set a lower one
            resource.setrlimit(resource.RLIMIT_AS, (held + SPARE_BYTES, held + SPARE_BYTES))
