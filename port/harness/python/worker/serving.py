"""The worker's loop: it takes one port, and then answers requests to run it."""

from __future__ import annotations

import importlib.util
import os
import platform
import socket
import sys
from pathlib import Path
from typing import Any, NoReturn

from ...running import processes
from . import compiled, messages, r_stream
from .call import Call, NoSuchFunctionError, find_function, labels, module_at
from .decoding import loads
from .encoding import Encoder, dumps
from .endings import Attempt
from .libraries import LIBRARIES, when_imported


def main(socket_number: int) -> NoReturn:
    """Say what this Python has, and do the job that comes."""
    channel = processes.take_socket(socket_number)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    specs = filter(None, map(importlib.util.find_spec, LIBRARIES))
    folders = {spec.name: str(Path(spec.origin or "").parent) for spec in specs}
    while True:
        greeting = {"pid": os.getpid(), "libraries": folders, "search_path": sys.path}
        messages.send(channel, dumps(greeting))
        job = loads(messages.receive(channel))
        if "preload" not in job:
            break
        from . import preloading

        channel = preloading.serve(channel, job["preload"])
    os.chdir(job["folder"])
    when_imported("numba", compiled.borrow_samplers)
    if job.get("draws"):
        from . import samplers

        samplers.install(job["draws"], job["script"])
    if "package" in job:
        from . import package

        package.serve(channel, job, _versions)
    if job["is_further"]:
        from . import further

        further.serve(channel, further.port_for(job, prepared_call))
    answer = _run_script(job) if "script" in job else _run_function(job)
    sys.stderr.flush()
    messages.send(channel, dumps(answer | {"versions": _versions()}))
    _wait(channel)


def prepared_call(job: dict[str, Any]) -> Call:
    """Load the port's function, and any functions that are its arguments."""
    arguments = job["arguments"]
    keywords = job["keywords"]
    for key, label in zip(
        [*range(len(arguments)), *keywords], labels(arguments, keywords), strict=True
    ):
        if label in job["functions"]:
            holder = arguments if isinstance(key, int) else keywords
            holder[key] = _loaded(*job["functions"][label])
    where, name, _ = job["function"]
    is_a_method = name.startswith(".")
    function = getattr(type(arguments[0]), name[1:]) if is_a_method else find_function(where, name)
    return Call(function, arguments, keywords, job["seed"], job["twins"])


def _loaded(where: str, name: str, making: dict[str, Any] | None) -> Any:
    if making is None:
        return find_function(where, name)
    from . import package

    return package.called(vars(module_at(where)), making, None, {})


def _run_function(job: dict[str, Any]) -> dict[str, Any]:
    os.dup2(2, 1)  # what a function prints is passed on
    loading = Attempt(lambda: prepared_call(job))
    if isinstance(loading.error, NoSuchFunctionError):
        return {"absent": str(loading.error)}
    if not isinstance(loading.result, Call):
        return loading.ending() | {"is_loaded": False}
    call = loading.result
    attempt = Attempt(call)
    sys.stdout.flush()
    encoded = Attempt(lambda: dumps(attempt.result, Encoder(job["models"])))
    if encoded.error is not None:  # a lazy table is worked out only now
        attempt.error = encoded.error
    _KEPT.append(attempt)
    return attempt.ending() | {"result": encoded.result, "changed": call.changed_arguments()}


def _run_script(job: dict[str, Any]) -> dict[str, Any]:
    from .script import Script

    script = Script(job)
    attempt = Attempt(script.run)
    _KEPT.append(attempt)
    return attempt.ending() | {"outputs": script.finish(), "draws": r_stream.log()}


_KEPT: list[Attempt] = []
"""Their errors hold files open, which may show where a write was refused."""


def _versions() -> dict[str, str]:
    loaded = [name for name in ("numpy", "pandas") if name in sys.modules]
    versions = {name: sys.modules[name].__version__ for name in loaded}
    return {"Python": platform.python_version()} | versions


def _wait(channel: socket.socket) -> NoReturn:
    channel.recv(1)
    os._exit(0)
