"""A fork server: an interpreter that has imported some libraries, and whose forks are workers."""

from __future__ import annotations

import contextlib
import gc
import importlib
import json
import os
import shutil
import socket
import sys
from pathlib import Path
from typing import Any

from ...running import landlock
from ...running.policy import Policy
from .libraries import modules_in

MOST_BYTES = 2**17
"""Of a request for a fork."""
SETTINGS = ("matplotlibrc", "stylelib")
"""What Matplotlib reads as it is imported. A server has none of these."""

_stamps: dict[str, int] = {}
"""When each file that has been imported ahead last changed."""
_has_failed = False


def serve(channel: socket.socket, modules: list[str]) -> socket.socket:
    """Import these, and then fork for each request. Only a fork returns, with its own socket."""
    os.chdir(os.environ["TMPDIR"])  # which has nothing that an import would read
    for name in SETTINGS:
        path = Path(os.environ["MPLCONFIGDIR"], name)
        shutil.rmtree(path, ignore_errors=True)
        path.unlink(missing_ok=True)
    _import(modules)
    while True:
        content = b""
        with contextlib.suppress(ConnectionError):
            content, descriptors, _, _ = socket.recv_fds(channel, MOST_BYTES, 2)
        with contextlib.suppress(ChildProcessError):
            # With no more to do, it stays as long as its forks, so that they can be found.
            while os.waitpid(-1, os.WNOHANG if content else 0)[0]:
                pass
        if not content:
            os._exit(0)
        if os.fork() == 0:
            channel.close()
            return _become_a_worker(json.loads(content), *descriptors)
        for descriptor in descriptors:
            os.close(descriptor)


def _import(modules: list[str]) -> None:
    global _has_failed
    importlib.import_module("landlockpy")
    importlib.import_module(f"{__package__}.script")
    before = set(sys.modules)
    try:
        for module in modules:
            parent, _, name = module.rpartition(".")
            __import__(parent or name, fromlist=[name] if parent else [])
    except Exception:  # the port will meet it again, on a line of its own
        _has_failed = True
    for name in sys.modules.keys() - before:
        if file := getattr(sys.modules[name], "__dict__", {}).get("__file__"):
            _stamps[file] = _stamp(file)
    gc.freeze()  # or each fork's collector would copy all of this memory


def _become_a_worker(request: dict[str, Any], number: int, printed: int) -> socket.socket:
    """With an empty request, it is to be another server."""
    os.setsid()
    os.dup2(printed, 2)
    os.close(printed)
    if request:
        os.environ.update(request["variables"])
        policy = Policy(*request["policy"])
        landlock.confine(policy)
        if _could_differ(request["folders"]):
            os.chdir(request["folder"])
            os.set_inheritable(number, True)
            start, _, *lent = sys.argv
            os.execv(sys.executable, [sys.executable, "-B", start, str(number), *lent])
        _forget_the_server(is_isolated=policy.is_isolated)
    os.set_inheritable(number, False)
    return socket.socket(fileno=number)


def _could_differ(folders: list[str]) -> bool:
    """Whether a new interpreter could import anything else, for a port that is in these folders."""
    if _has_failed or any(_stamp(file) != stamp for file, stamp in _stamps.items()):
        return True
    names = {path.name for folder in folders for path in Path(folder).glob("*")}
    names |= {path.name for path in Path(os.environ["MPLCONFIGDIR"]).iterdir()}
    has_settings = "MATPLOTLIBRC" in os.environ or not names.isdisjoint(SETTINGS)
    if has_settings and "matplotlib" in sys.modules:
        return True
    return any(name in sys.modules for folder in folders for name in modules_in(folder))


def _forget_the_server(*, is_isolated: bool) -> None:
    """Set again what the libraries took from their surroundings when they were imported."""
    if "tempfile" in sys.modules:
        sys.modules["tempfile"].tempdir = None  # type: ignore[attr-defined]
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    if is_isolated and "numpy" in sys.modules:
        importlib.import_module("threadpoolctl").threadpool_limits(1)


def _stamp(file: str) -> int:
    try:
        return os.stat(file).st_mtime_ns  # noqa: PTH116  (there are thousands)
    except OSError:
        return 0
