"""Start a Python process that cannot outlive this one, and end it with all that it started."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any


def start_python(
    arguments: Sequence[str | Path], shared: socket.socket | None = None, **options: Any
) -> subprocess.Popen[bytes]:
    """Start it in a group of its own, which Ctrl-C does not reach.

    If a socket is shared, its output must be a pipe, and it must first call `take_socket`.
    """
    command = [sys.executable, "-P", *arguments]
    if sys.platform != "win32":
        options["pass_fds"] = [shared.fileno()] if shared else []
        return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **options)

    options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    process = subprocess.Popen(command, stdin=subprocess.PIPE, **options)
    if shared and (pid := process.stdout.readline()):  # a venv's python.exe is only a launcher
        os.write(process.stdin.fileno(), shared.share(int(pid)))
        process.stdout.readline()
    return process


def take_socket(number: int) -> socket.socket:
    """In such a process, take the socket that had this number in the parent."""
    if sys.platform == "win32":
        print(os.getpid(), flush=True)
        taken = socket.fromshare(os.read(0, 4096))
        print("taken", flush=True)
    else:
        taken = socket.socket(fileno=number)
    taken.setblocking(True)
    taken.set_inheritable(False)
    return taken


def follow_parent(tidy_up: Callable[[], object] = lambda: None) -> None:
    """In such a process, end when the parent does. Its pipe closes however that happens."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(lifeline, 1)
        tidy_up()
        _end_family(os.getpid())

    threading.Thread(target=wait, daemon=True).start()


def end(process: subprocess.Popen[bytes]) -> None:
    """End such a process and all that it started, and close its pipes."""
    with process:
        if process.poll() is None:
            _end_family(process.pid)
        _end_group(process.pid)


def _end_family(pid: int) -> None:
    """A descendant may have left the group, as those of R's processx do."""
    import psutil  # not needed until now, and slow to import

    with contextlib.suppress(psutil.Error):
        head = psutil.Process(pid)
        for descendant in head.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                descendant.kill()
        _end_group(pid)
        head.kill()


def _end_group(pid: int) -> None:
    """Where the system has groups, they also hold the processes whose parent has ended."""
    if hasattr(os, "killpg"):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
