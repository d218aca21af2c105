"""Leave no process and no folder behind, however this process ends.

The janitor is a small process that is told which workers are running. Its pipe closes when this
process ends, even by a signal, and it then ends them and deletes their folders. It runs this file
as a script.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

PREFIX = "lsqport-"


def new_folder() -> Path:
    """An empty folder that cannot outlive this process."""
    root, _ = _janitor(os.getpid())
    root.mkdir(mode=0o700, exist_ok=True)
    return Path(tempfile.mkdtemp(dir=root))


def watch(pid: int) -> None:
    """Have a process ended, with all that it started, if this one ends first."""
    _tell(pid)


def release(pid: int) -> None:
    """Take back `watch`, once the process has ended."""
    _tell(-pid)


def remove(folder: str | Path) -> None:
    """Delete a folder, even if a script has made parts of it read-only. No link is followed."""
    shutil.rmtree(folder, ignore_errors=True)
    for parent, names, _ in os.walk(folder):
        for path in [Path(parent), *(Path(parent, name) for name in names)]:
            if not path.is_symlink():
                with contextlib.suppress(OSError):
                    path.chmod(0o700)
    shutil.rmtree(folder, ignore_errors=True)


def end_family(pid: int) -> None:
    """End a process with its descendants, who may have left its group, as R's processx does."""
    import psutil  # not needed until now, and slow to import

    family = []
    with contextlib.suppress(psutil.Error):
        head = psutil.Process(pid)
        family = [*head.children(recursive=True), head]
    end_group(pid)
    for member in family:
        with contextlib.suppress(psutil.Error):
            member.kill()


def end_group(pid: int) -> None:
    """Where the system has groups, they also hold the processes whose parent has ended."""
    if hasattr(os, "killpg"):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def _tell(number: int) -> None:
    _, pipe = _janitor(os.getpid())
    with contextlib.suppress(OSError):  # the janitor has been killed
        os.write(pipe, b"%d\n" % number)


@cache
def _janitor(owner: int) -> tuple[Path, int]:
    """Its folder and its pipe. That is a bare descriptor, since it is never to be closed."""
    root = Path(tempfile.gettempdir()).resolve() / f"{PREFIX}{os.urandom(6).hex()}"
    theirs, pipe = os.pipe()
    process = subprocess.Popen(
        [sys.executable, "-P", __file__, root],
        stdin=theirs,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    os.close(theirs)
    process.returncode = 0  # it outlives this process on purpose, so Popen must not warn of that
    atexit.register(_remove_own, root, owner)
    return root, pipe


def _remove_own(root: Path, owner: int) -> None:
    if os.getpid() == owner:
        remove(root)


def _main(root: str) -> None:
    running: set[int] = set()
    for number in map(int, sys.stdin):
        if number > 0:
            running.add(number)
        else:
            running.discard(-number)
    for pid in running:
        end_family(pid)
    remove(root)


if __name__ == "__main__":
    _main(sys.argv[1])
