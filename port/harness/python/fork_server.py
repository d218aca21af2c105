"""Start a worker as a fork of an interpreter that has already imported the port's libraries.

A server has run only imports with which the port itself begins. It is kept for the runs that find
a line, and for later checks.
"""

import ast
import contextlib
import json
import os
import select
import socket
import sys
import threading
import time
import weakref
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from port.errors import PortError
from port.harness.names import split_target
from port.harness.python import interpreter, process
from port.harness.python.process import START_SECONDS, Interpreter, Launched
from port.harness.python.worker import messages
from port.harness.python.worker.encoding import dumps
from port.harness.running import confinement, janitor, project
from port.harness.running.policy import Policy
from port.harness.running.workspace import Workspace

MOST_SERVERS = 12
"""For each interpreter. Each has its own set of libraries."""
CHANGING_OTHERS = "sklearn.experimental"
"""These imports add names to other modules, so that their place in the order matters."""
CHANGING_VARIABLES = ("PYTEST_CURRENT_TEST", "KMP_DUPLICATE_LIB_OK")
"""pytest and threadpoolctl set these for themselves. A server need not start again for that."""


def start(
    python: Path,
    space: Workspace,
    policy: Policy,
    variables: Mapping[str, str],
    code: str,
    file: Path | None,
) -> Launched:
    """A worker for a port, whose code begins as `code` does and is in `file`.

    A server is confined to lsqport's own folders, so its forks can write nowhere else.
    """
    is_within = all(Path(each).is_relative_to(space.base.parent) for each in policy.writable)
    if not (confinement.is_by_landlock() and is_within):
        return Interpreter(python, space, policy, variables)
    folders = [space.start, space.copy_of(file.parent)] if file else [space.start]
    return Forked(_current_servers(python, variables), space, policy, code, folders)


def start_early(python: str | None, target: str) -> None:
    """Have a port's libraries imported now, while this process gets on with its own imports."""
    file = Path(split_target(target)[0] or target)
    with contextlib.suppress(PortError, OSError):  # the check will say so
        if confinement.is_by_landlock() and file.suffix == ".py" and file.is_file():
            code = file.read_text("utf-8-sig", "replace")
            _current_servers(interpreter.find(python), {}).server_for(code)


def leading_imports(code: str, libraries: Mapping[str, str]) -> frozenset[str]:
    """The modules of these libraries that some code imports before it does anything else.

    `libraries` has the folder of each. Python's own modules are passed over.
    """
    statements: list[ast.stmt] = []
    with contextlib.suppress(SyntaxError, ValueError, RecursionError):
        tree = ast.parse(code)
        statements = tree.body[1:] if ast.get_docstring(tree) is not None else tree.body
    modules: set[str] = set()
    for statement in statements:
        if isinstance(statement, ast.Import):
            names = [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and not statement.level:
            names = [f"{statement.module}.{alias.name}" for alias in statement.names]
        else:
            break
        for name in names:
            library, *parts = name.split(".")
            if name.startswith(CHANGING_OTHERS):
                return frozenset(modules)
            if library in libraries:
                modules |= {"numpy", library}
                for depth in range(1, len(parts) + 1):
                    path = Path(libraries[library], *parts[:depth])
                    if path.is_dir() or path.with_suffix(".py").is_file():
                        modules.add(".".join([library, *parts[:depth]]))
            elif library not in sys.stdlib_module_names:
                return frozenset(modules)
    return frozenset(modules)


class Servers:
    """One interpreter's fork servers. All descend from the first, which imports no library."""

    def __init__(self, python: Path, variables: Mapping[str, str]) -> None:
        self.space = Workspace([])
        self.space.refresh()
        self.space.copy_font_lists()
        policy = Policy([str(self.space.base.parent)])
        self.first = Interpreter(python, self.space, policy, variables)
        self._channels = {frozenset[str](): self.first.channel}
        """By the modules that each has imported, with the one that was last used at the end."""
        weakref.finalize(self, _close, self.first, self._channels, os.getpid())
        self.lock = threading.RLock()
        """Whoever holds this may use the server that they were given."""
        self._stamps = project.modified_times(self.first.greeting["search_path"])
        self.first.send({"preload": []})

    @property
    def are_current(self) -> bool:
        """Whether they are running, and nothing has been installed or removed since they began."""
        stamps = project.modified_times(self.first.greeting["search_path"])
        return stamps == self._stamps and not self.first.has_ended()

    def server_for(self, code: str) -> socket.socket:
        """The one that has, or will soon have, the leading imports of some code and no others."""
        modules = leading_imports(code, self.first.greeting["libraries"])
        with self.lock:
            for imported, channel in list(self._channels.items()):
                if _has_hung_up(channel):
                    self._channels.pop(imported).close()
            if modules not in self._channels:
                nearest = max((each for each in self._channels if each <= modules), key=len)
                self._channels[modules] = _fork(self._channels[nearest], {}, Path(os.devnull))
                with contextlib.suppress(ConnectionError):
                    messages.send(self._channels[modules], dumps({"preload": sorted(modules)}))
            self._channels[modules] = self._channels.pop(modules)
            if len(self._channels) > MOST_SERVERS:
                oldest = next(each for each in self._channels if each)
                self._channels.pop(oldest).close()
            return self._channels[modules]


class Forked(Launched):
    """A worker that is a fork of a server. Until that has done its imports, there is no process."""

    def __init__(
        self, servers: Servers, space: Workspace, policy: Policy, code: str, folders: list[Path]
    ) -> None:
        super().__init__(space)
        self._servers = servers
        cache = str(servers.space.own / "cache")  # Matplotlib has already chosen that one
        request = {
            "variables": process.own_variables(space, policy),
            "policy": policy._replace(writable=[*policy.writable, cache]),
            "folder": str(Path.cwd()),
            "folders": [*map(str, folders)],
        }
        with servers.lock:
            self.channel = _fork(servers.server_for(code), request, self.printed_file)
        self.pid = 0

    def libraries(self) -> list[str]:
        """Which of the usual libraries it has."""
        return self._servers.first.libraries()

    def receive(self, deadline: float) -> Any:
        """The next answer. TimeoutError is raised after `deadline`, EOFError if none can come."""
        if not self.pid:
            self.pid = super().receive(deadline)["pid"]
            janitor.watch(self.pid)
        return super().receive(deadline)

    def status(self) -> int | None:
        """Its exit status, once it has ended. That is known until its server next forks."""
        if not self.pid:
            return None
        try:
            stat = Path(f"/proc/{self.pid}/stat").read_text()
        except OSError:
            return 1
        state, *_, ending = stat.rpartition(")")[2].split()  # what follows the program's name
        return os.waitstatus_to_exitcode(int(ending)) if state == "Z" else None

    def how_it_ended(self) -> str:
        """Once it has failed to answer."""
        return super().how_it_ended() if self.pid else "it ended as its libraries were imported"

    def close(self) -> None:
        """End it, and all that it started."""
        with self.channel:
            self.channel.shutdown(socket.SHUT_RD)  # a fork that has yet to greet will then end
            if not self.pid:
                with contextlib.suppress(EOFError):
                    self.pid = super().receive(time.monotonic())["pid"]
            if self.pid:
                janitor.end_family(self.pid)
                self.wait(START_SECONDS)
                janitor.release(self.pid)


def _current_servers(python: Path, variables: Mapping[str, str]) -> Servers:
    inherited = [each for each in os.environ.items() if each[0] not in CHANGING_VARIABLES]
    folder = Path.cwd() if "PYTHONPATH" in os.environ else None  # that may be relative
    key = (python, frozenset(variables.items()), (frozenset(inherited), folder, os.getpid()))
    if not _servers(*key).are_current:
        _servers.cache_clear()
    return _servers(*key)


@lru_cache(maxsize=3)
def _servers(python: Path, variables: frozenset[tuple[str, str]], surroundings: object) -> Servers:
    return Servers(python, dict(variables))


def _fork(server: socket.socket, request: dict[str, Any], printed: Path) -> socket.socket:
    """The socket to a new fork. If the server has just died, that socket is found closed."""
    ours, theirs = socket.socketpair()
    with theirs, printed.open("wb") as file, contextlib.suppress(ConnectionError):
        socket.send_fds(server, [json.dumps(request).encode()], [theirs.fileno(), file.fileno()])
    return ours


def _has_hung_up(server: socket.socket) -> bool:
    waiting = select.poll()
    waiting.register(server, select.POLLHUP)
    return bool(waiting.poll(0))


def _close(first: Interpreter, channels: dict[frozenset[str], socket.socket], owner: int) -> None:
    if os.getpid() == owner:  # a forked child must leave its parent's servers alone
        first.close()
        for channel in channels.values():
            channel.close()
