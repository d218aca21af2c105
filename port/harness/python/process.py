"""A Python worker: a new interpreter, or a fork of this process. Either is confined."""

import contextlib
import gc
import mmap
import os
import selectors
import signal
import socket
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

from port.harness.errors import ScriptError
from port.harness.python.worker import messages
from port.harness.python.worker.decoding import loads
from port.harness.python.worker.encoding import dumps
from port.harness.running import confinement, janitor, processes
from port.harness.running.policy import Policy
from port.harness.running.workspace import Workspace

START = Path(__file__).parent / "worker/start.py"
START_SECONDS = 60
LENT = ("lazy_loader", "threadpoolctl", "landlockpy")
"""What `RRandom` and a fork server need. A port's environment may borrow these from ours."""
NO_WINDOWS = {"MPLBACKEND": "agg", "BROWSER": "true", "PYTHONUTF8": "1"}
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Worker:
    """One end of a worker's socket."""

    channel: socket.socket
    pid: int

    def send(self, request: object) -> None:
        """Send a request. If it has ended, `receive` will say so."""
        with contextlib.suppress(ConnectionError):
            messages.send(self.channel, dumps(request))

    def receive(self, deadline: float) -> Any:
        """The next answer. TimeoutError is raised after `deadline`, EOFError if none can come."""
        while not self._has_answer_within(0.05):
            if self.has_ended() and not self._has_answer_within(0):
                raise EOFError  # a child of its own may still hold the socket
            if time.monotonic() > deadline:
                raise TimeoutError
        try:
            return loads(messages.receive(self.channel))
        except ConnectionError:
            raise EOFError from None

    def _has_answer_within(self, seconds: float) -> bool:
        with selectors.DefaultSelector() as selector:
            selector.register(self.channel, selectors.EVENT_READ)
            return bool(selector.select(seconds))

    def has_ended(self) -> bool:
        """Whether it has."""
        return False

    def close(self) -> None:
        """End it, and all that it started."""
        raise NotImplementedError


class Launched(Worker):
    """A worker in the port's own Python."""

    def __init__(self, space: Workspace) -> None:
        self.printed_file = space.own / "printed"

    def libraries(self) -> list[str]:
        """Which of the usual libraries it has."""
        raise NotImplementedError

    def status(self) -> int | None:
        """Its exit status, once it has ended."""
        raise NotImplementedError

    def printed(self) -> str:
        """What it has written to stderr."""
        return self.printed_file.read_text("utf-8", "replace")

    def has_ended(self) -> bool:
        """Whether it has."""
        return self.status() is not None

    def wait(self, seconds: float) -> None:
        """Wait until it has ended, or for so long."""
        deadline = time.monotonic() + seconds
        while not self.has_ended() and time.monotonic() < deadline:
            time.sleep(0.001)

    def how_it_ended(self) -> str:
        """Once it has failed to answer."""
        self.wait(2)
        status = self.status()
        how = processes.crash(status)
        return f"it crashed ({how})" if how else f"it ended early, with status {status}"


class Interpreter(Launched):
    """A worker that is a new process."""

    def __init__(
        self, python: Path, space: Workspace, policy: Policy, variables: Mapping[str, str]
    ) -> None:
        super().__init__(space)
        self.python = python
        self.channel, theirs = socket.socketpair()
        lent = [Path(str(spec.origin)) for spec in map(find_spec, LENT) if spec]
        folders = [file.parents[file.name == "__init__.py"] for file in lent]
        command: list[Any] = [python, "-B", START, str(theirs.fileno()), *folders]
        command, options = confinement.confined(command, policy)
        options["env"] = os.environ | own_variables(space, policy) | dict(variables)
        try:
            with theirs, self.printed_file.open("wb") as printed:
                self._process = processes.start(command, theirs, stderr=printed, **options)
        except OSError as problem:
            self.channel.close()
            raise self._cannot_start(str(problem.strerror)) from None
        self.pid = self._process.pid
        try:
            self.greeting: dict[str, Any] = self.receive(time.monotonic() + START_SECONDS)
        except EOFError, TimeoutError:
            self.close()
            lines = self.printed().strip().splitlines() or ["it gave no reason"]
            raise self._cannot_start(lines[-1]) from None

    def libraries(self) -> list[str]:
        """Which of the usual libraries it has."""
        return list(self.greeting["libraries"])

    def status(self) -> int | None:
        """Its exit status, once it has ended."""
        return self._process.poll()

    def close(self) -> None:
        """End it, and all that it started."""
        with self.channel:
            processes.end(self._process)

    def _cannot_start(self, why: str) -> ScriptError:
        return ScriptError(f"{self.python} cannot run the port: {why}. Name another with --python.")


def own_variables(space: Workspace, policy: Policy) -> dict[str, str]:
    """The environment variables that a worker has beyond this process's."""
    return NO_WINDOWS | space.variables | (ONE_THREAD if policy.is_isolated else {})


class Fork(Worker):
    """A confined copy of this process, for a port that exists only here."""

    def __init__(self, space: Workspace, serve: Callable[[socket.socket], NoReturn]) -> None:
        self.channel, theirs = socket.socketpair()
        policy = space.policy(is_isolated=True)
        confinement.landlock_version()
        with theirs, warnings.catch_warnings(action="ignore"):  # of threads, which a fork lacks
            self.pid = os.fork()
            if self.pid == 0:
                try:
                    _cut_loose(space, theirs.fileno())
                    confinement.confine(policy)
                    serve(theirs)
                finally:
                    os._exit(0)
        janitor.watch(self.pid)

    def close(self) -> None:
        """End it, and all that it started."""
        with self.channel:
            janitor.end_family(self.pid)
            with contextlib.suppress(ChildProcessError):
                os.waitpid(self.pid, 0)
            janitor.release(self.pid)


def shares_memory() -> bool:
    """Whether this process has a file mapped for writing, which a fork could then change."""
    maps = Path("/proc/self/maps")
    if maps.exists():
        lines = maps.read_text(errors="replace").splitlines()
        return any(" rw-s " in line and "/dev/shm/sem." not in line for line in lines)
    mapped = [each for each in gc.get_objects() if type(each) is mmap.mmap and not each.closed]
    return not all(memoryview(each).readonly for each in mapped)


def _cut_loose(space: Workspace, own_descriptor: int) -> None:
    """Confinement does not reach what is already open: files, connections and the terminal."""
    from threadpoolctl import threadpool_limits

    gc.freeze()  # or finalizers would run here for what the parent has dropped
    os.setsid()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGCHLD):
        signal.signal(number, signal.SIG_DFL)
    threadpool_limits(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for path in list(Path("/dev/fd").iterdir()):
        if int(path.name) != own_descriptor:
            os.dup2(nowhere, int(path.name))
    sys.stdout = os.fdopen(nowhere, "w")
    sys.stderr = sys.stdout
    os.environ.update(space.variables)
    tempfile.tempdir = None
    os.chdir(space.start)
