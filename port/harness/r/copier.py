"""In R's worker: fork a clean R for each check."""

import contextlib
import mmap
import os
import socket
from collections.abc import Callable
from typing import Any

from port.harness.running import janitor, project

MOST_SERVERS = 8


class Copier:
    """It makes one copy of R after another.

    A copy that is to have packages comes from a server, which is a copy that has loaded those.
    """

    def __init__(self, serve: Callable[[], bytes], r_functions: Any) -> None:
        self.serve = serve
        """What a copy does. It returns the request for the next."""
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
            request = self.serve()
            self._request[: len(request)] = request
            _end_children()
            os._exit(0)
        return os.waitstatus_to_exitcode(os.waitpid(copy, 0)[1])

    def _server(self, packages: bytes) -> socket.socket:
        """All start again once a package has been installed or removed."""
        stamps = project.modified_times(self._libraries)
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


def _end_children() -> None:
    """End whatever this copy has left running."""
    with contextlib.suppress(ChildProcessError):  # most have no children
        os.waitpid(-1, os.WNOHANG)
        import psutil

        for child in psutil.Process().children():
            janitor.end_family(child.pid)
