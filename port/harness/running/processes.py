"""Start a worker that cannot outlive this process, and end it with all that it started."""

from __future__ import annotations

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import janitor

WINDOWS_CRASH = 0xC0000000  # the least exit status that means one


def start(
    command: Sequence[str | Path], shared: socket.socket, **options: Any
) -> subprocess.Popen[bytes]:
    """Start it in a group of its own, which Ctrl-C does not reach.

    It must first call `take_socket`. Its input and its output are pipes.
    """
    options |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    if sys.platform != "win32":
        options |= {"pass_fds": [shared.fileno()], "start_new_session": True}
    else:
        options |= {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    process = subprocess.Popen(command, **options)
    janitor.watch(process.pid)
    if sys.platform == "win32" and (pid := process.stdout.readline()):
        os.write(process.stdin.fileno(), shared.share(int(pid)))  # python.exe may be a launcher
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
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    taken.setblocking(True)
    taken.set_inheritable(False)
    return taken


def end(process: subprocess.Popen[bytes]) -> None:
    """End such a process and all that it started, and close its pipes."""
    with process:
        if process.poll() is None:
            janitor.end_family(process.pid)
        janitor.end_group(process.pid)
    janitor.release(process.pid)


def crash(status: int | None) -> str | None:
    """What an exit status says of a crash, if it tells of one."""
    if status is None or 0 <= status < WINDOWS_CRASH:
        return None
    return signal.strsignal(-status) if status < 0 else hex(status)
