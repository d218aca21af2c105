"""Run edited code in copies of this process that can change nothing outside themselves.

An edit may do anything: loop for ever, fill the memory, or give a file's writer another path.
"""

import builtins
import contextlib
import gc
import io
import itertools
import mmap
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

from port.numerics import compiling

MOST_COPIES = 4
SPARE_BYTES = 2**30
"""The memory that each copy may add."""
REFUSED = (
    *("os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.link", "os.symlink", "os.truncate"),
    *("os.chmod", "os.chown", "os.utime", "os.system", "os.exec", "os.fork", "os.posix_spawn"),
    *("os.kill", "shutil.", "subprocess."),
)
"""Python's audit events for what changes the machine without opening a file."""


class TooSlowError(BaseException):
    """Raised inside code that has used up its time. No `except Exception` of its own hides it."""


def is_available() -> bool:
    """Whether this process can be copied, and shares no memory that a copy could write to."""
    for each in gc.get_objects():
        if type(each) is mmap.mmap and not each.closed and not memoryview(each).readonly:
            return False
    can_fork = "fork" in multiprocessing.get_all_start_methods()
    return can_fork and not multiprocessing.current_process().daemon


def results(work: Callable[[int], Any], tasks: range, seconds: float) -> Iterator[Any]:
    """Yield `work(task)` for each task in turn, until the time is up or a copy dies."""
    deadline = time.monotonic() + seconds
    count = min(MOST_COPIES, os.cpu_count() or 1)
    context = multiprocessing.get_context("fork")
    with contextlib.ExitStack() as stack:
        pipes = []
        for first in range(count):
            ours, theirs = context.Pipe(duplex=False)
            pipes.append(stack.enter_context(ours))
            copy = context.Process(target=_serve, args=(work, tasks[first::count], theirs))
            with theirs:
                copy.start()
            stack.callback(copy.join)
            stack.callback(copy.kill)
        for pipe in itertools.islice(itertools.cycle(pipes), len(tasks)):
            seconds_left = deadline - time.monotonic()
            try:
                if seconds_left <= 0 or not pipe.poll(seconds_left):
                    return
                answer = pipe.recv()
            except EOFError:
                return
            yield answer


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """In a copy, raise `TooSlowError` once this much processor time has gone by.

    The system's own time is left out, since a new copy spends much of that on mapping memory.
    """
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _serve(work: Callable[[int], Any], tasks: range, pipe: Connection) -> NoReturn:
    """A copy ends at once, or it would flush its parent's files and run its exit handlers."""
    try:
        _confine(pipe.fileno())
        for task in tasks:
            pipe.send(work(task))
    finally:
        os._exit(0)


def _confine(own_descriptor: int) -> None:
    import resource  # Windows has none, and no fork either

    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    compiling.stop_compiling()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its copies
    signal.signal(signal.SIGVTALRM, _interrupt)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for path in list(Path("/dev/fd").iterdir()):  # open files, connections and the terminal
        if int(path.name) != own_descriptor:
            os.dup2(nowhere, int(path.name))
    with contextlib.suppress(OSError, ValueError):  # only Linux has the file and keeps the limit
        held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (held + SPARE_BYTES, held + SPARE_BYTES))

    # With no descriptors to be had, not even compiled code can open a file or a socket.
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    none = (0, usual[1])
    real_open = io.open

    def open_to_read(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)
        try:
            target = os.devnull if set(mode) & set("wax+") else file
            return real_open(target, mode.replace("x", "w"), *arguments, **keywords)
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, none)

    builtins.open = open_to_read
    io.open = open_to_read
    resource.setrlimit(resource.RLIMIT_NOFILE, none)
    sys.addaudithook(_refuse)


def _interrupt(*_: object) -> NoReturn:
    raise TooSlowError


def _refuse(event: str, _: object) -> None:
    if event.startswith(REFUSED):
        raise PermissionError(f"{event} is not allowed while an edit is tried.")
