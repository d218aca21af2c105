"""The process that holds R. It runs as a script.

It starts R once and never lets a user's code touch it. Requests are answered by a forked copy,
so a clean R costs a fork and not a start. Where there is no fork, it answers them itself. Each
message on the socket is its length in eight bytes and then its content. A request starts with one
more byte: "r" if it is for R, "c" to have this copy confine itself, and "n" for a new copy. The
content of "n" names the packages that the new copy is to have loaded.

Only this file runs R through rpy2. Its private names are used in `load_rpy2` and `memory_of`.
"""

import contextlib
import json
import mmap
import os
import signal
import socket
import subprocess
import sys
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

HERE = Path(__file__).parent
R_FILES = ["../values/wire.R", "../values/summaries.R"]
R_FILES += ["code.R", "base_patches.R", "reads.R", "worker.R"]
FIRST_HEAP = "--min-vsize=128M"
"""From R's own first size, a script on a large table spends a fifth of its time growing it."""
MOST_SERVERS = 8
LAUNCHER_VARIABLES = {"R_SHARE_DIR", "R_INCLUDE_DIR", "R_DOC_DIR", "R_ARCH", "SED", "JAVA_HOME"}
LAUNCHER_VARIABLES |= {"LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"}
"""What the shell script named R sets before it starts R. R reads the rest from its own files."""


def main(socket_number: int) -> NoReturn:
    """Serve from one copy of R after another, until one ends without being asked to."""
    sys.path.append(str(HERE.parents[2]))  # the parent may have found lsqport in a clone
    from port.harness.running import confinement, processes

    channel = processes.take_socket(socket_number)
    r_functions = start_r()
    if not hasattr(os, "fork"):
        serve(channel, r_functions)
        os._exit(0)

    warnings.filterwarnings("ignore", ".*multi-threaded")  # those of BLAS, which only wait
    confinement.landlock_version()  # or each copy would load its library
    copier = Copier(channel, r_functions)
    while True:
        status = copier.run_next()
        if not copier.is_asked:
            end_like(status)


class Copier:
    """It makes one copy of R after another.

    A copy that is to have packages comes from a server, which is a copy that has loaded those.
    """

    def __init__(self, channel: socket.socket, r_functions: Any) -> None:
        self.channel = channel
        self.r_functions = r_functions
        self._request = mmap.mmap(-1, mmap.PAGESIZE)
        """For a new copy. The last copy leaves it here, since any exit status could be R's own."""
        self._servers: dict[bytes, tuple[int, socket.socket]] = {}
        """By their packages, with the one that was last used at the end."""
        self._libraries = list(r_functions["libraries"]())
        self._stamps: list[int] = []

    @property
    def is_asked(self) -> bool:
        """Whether the last copy ended because a new one was asked for."""
        return self._request[:1] == b"n"

    def run_next(self) -> int:
        """Make the copy that was asked for, and return its exit status once it has ended."""
        packages = self._request[1:].rstrip(b"\0")
        self._request[:] = bytes(mmap.PAGESIZE)
        if packages:
            server = self._server(packages)
            server.send(b"n")
            if status := server.recv(8, socket.MSG_WAITALL):
                return int.from_bytes(status, signed=True)
            self._end_server(packages)
        return self._run_copy()

    def _run_copy(self) -> int:
        copy = os.fork()
        if copy == 0:
            self._leave_servers()
            request = serve(self.channel, self.r_functions)
            self._request[: len(request)] = request
            end_children()
            os._exit(0)
        return os.waitstatus_to_exitcode(os.waitpid(copy, 0)[1])

    def _server(self, packages: bytes) -> socket.socket:
        """All start again once a package has been installed or removed."""
        stamps = [each.stat().st_mtime_ns for each in map(Path, self._libraries) if each.exists()]
        while self._servers and (stamps != self._stamps or len(self._servers) > MOST_SERVERS):
            self._end_server(next(iter(self._servers)))
        self._stamps = stamps
        if packages not in self._servers:
            self._servers[packages] = self._start_server(packages)
        self._servers[packages] = self._servers.pop(packages)
        return self._servers[packages][1]

    def _start_server(self, packages: bytes) -> tuple[int, socket.socket]:
        """One that cannot load its packages ends, and a plain copy is then made instead."""
        ours, theirs = socket.socketpair()
        pid = os.fork()
        if pid == 0:
            try:
                ours.close()
                self._leave_servers()
                is_asked = bool(theirs.recv(1))
                can_serve = self.r_functions["preload"](packages.decode())[0]
                while can_serve and is_asked:
                    theirs.send(self._run_copy().to_bytes(8, signed=True))
                    is_asked = bool(theirs.recv(1))
            finally:
                os._exit(0)
        theirs.close()
        return pid, ours

    def _end_server(self, packages: bytes) -> None:
        pid, server = self._servers.pop(packages)
        server.close()
        os.waitpid(pid, 0)

    def _leave_servers(self) -> None:
        while self._servers:
            self._servers.popitem()[1][1].close()


def start_r() -> Any:
    """Start R, and return the private environment that holds the worker's R functions."""
    rinterface = load_rpy2()
    from rpy2.rinterface_lib import callbacks, embedded

    callbacks.consolewrite_print = lambda s: print(s, end="", flush=True)
    callbacks.consolewrite_warnerror = lambda s: print(s, end="", file=sys.stderr, flush=True)
    callbacks.cleanup = lambda save, status, run_last: os._exit(status)
    embedded.set_initoptions(("R", "--vanilla", "--quiet", FIRST_HEAP))  # type: ignore[arg-type]
    rinterface.initr(interactive=False)
    code = "\n".join((HERE / name).read_text(encoding="utf-8") for name in R_FILES)
    return rinterface.evalr(
        f"local(envir = new.env(parent = baseenv()), {{\n{code}\nprepare()\nenvironment()\n}})"
    )


def load_rpy2() -> Any:
    """rpy2 would start two more Rs to learn what R's launcher sets. Ask the launcher instead."""
    if os.name == "nt":
        return import_module("rpy2.rinterface")
    command = [str(Path(os.environ["R_HOME"], "bin", "R")), "CMD", "env"]
    for line in os.fsdecode(subprocess.check_output(command)).splitlines():
        name, _, value = line.partition("=")
        if name in LAUNCHER_VARIABLES:
            os.environ[name] = value
    situation: Any = import_module("rpy2.situation")
    situation.r_ld_library_path_from_subprocess = lambda _: os.environ.get("LD_LIBRARY_PATH", "")
    rinterface: Any = import_module("rpy2.rinterface")
    rinterface._getrenvvars = tuple
    return rinterface


def serve(channel: socket.socket, r_functions: Any) -> bytes:
    """Answer requests. Return the one that asks for a clean R, or nothing if the socket closes."""
    from rpy2 import rinterface
    from rpy2.rinterface_lib.embedded import RRuntimeError

    allocate = rinterface.baseenv["raw"]
    answer = r_functions["serve"]
    r_functions["start.clean"]()
    with channel.makefile("rwb") as stream:
        reply = [memoryview(os.getpid().to_bytes(8))]
        while True:
            stream.write(sum(map(len, reply)).to_bytes(8))
            stream.writelines(reply)
            stream.flush()
            head = stream.read(9)
            size = int.from_bytes(head[1:])
            if head[:1] == b"c":
                confine(**json.loads(stream.read(size)))
                reply = []
                continue
            if head[:1] != b"r":
                return head[:1] + stream.read(size)
            request = allocate(float(size))
            stream.readinto(memory_of(request))
            try:
                chunks = answer(request)  # R owns the memory that `reply` points into
            except RRuntimeError:  # R jumped to its top level, past every handler
                os._exit(1)
            reply = [memory_of(chunk) for chunk in chunks if len(chunk)]


def confine(policy: list[Any] | None, variables: dict[str, str]) -> None:
    """Give this copy a check's folders, and keep it to those."""
    from port.harness.running import confinement
    from port.harness.running.policy import Policy

    os.environ.update(variables)
    if policy is not None:
        confinement.confine(Policy(*policy))


def memory_of(raw_vector: Any) -> memoryview:
    """The bytes of one of R's raw vectors, without a copy."""
    from rpy2.rinterface_lib import openrlib

    start = openrlib.rlib.RAW(raw_vector.__sexp__._cdata)
    return memoryview(openrlib.ffi.buffer(start, len(raw_vector)))


def end_children() -> None:
    """End whatever this copy has left running."""
    from port.harness.running import janitor

    with contextlib.suppress(ChildProcessError):  # most have no children
        os.waitpid(-1, os.WNOHANG)
        import psutil

        for child in psutil.Process().children():
            janitor.end_family(child.pid)


def end_like(status: int) -> NoReturn:
    """End as the copy did, with its exit status or its signal, for the parent to report."""
    if status < 0:
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)


if __name__ == "__main__":
    main(int(sys.argv[1]))
