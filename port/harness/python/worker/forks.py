"""Run code that may hang, crash or fill the memory, in forks that are then thrown away."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

SPARE_BYTES = 3 * 2**30
"""The memory that a port may add. Arrow reserves a third of this for pandas' first text."""
IMPORTING = "<frozen importlib._bootstrap>"


class Stop(BaseException):
    """Ends a run early. No `except Exception` of the port's hides it."""


def in_forks(works: list[Any], seconds: float) -> list[list[bytes]]:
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


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """The system's own time is left out, since a new fork spends much of that on mapping memory.

    An import is never cut short, and what follows it gets at least the whole time again.
    """
    was_importing = False

    def stop(_: int, frame: FrameType | None) -> None:
        nonlocal was_importing
        files = [each.f_code.co_filename for each, _ in traceback.walk_stack(frame)]
        is_importing = IMPORTING in files
        if not (is_importing or was_importing):
            raise Stop
        was_importing = is_importing

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def limit_memory() -> None:
    """Have this process raise MemoryError before it fills the machine."""
    if sys.platform == "linux":  # no other system keeps this limit
        import resource

        held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        with contextlib.suppress(ValueError):  # the user has set a lower one
            resource.setrlimit(resource.RLIMIT_AS, (held + SPARE_BYTES, held + SPARE_BYTES))
