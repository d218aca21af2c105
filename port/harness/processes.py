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
    """Start it in a group of its own, which Ctrl-C does not reach. It inherits `shared`."""
    handles = [shared.fileno()] if shared else []
    if sys.platform == "win32":
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        options["startupinfo"] = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        options["pass_fds"] = handles
        options["start_new_session"] = True
    return subprocess.Popen([sys.executable, "-P", *arguments], stdin=subprocess.PIPE, **options)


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
