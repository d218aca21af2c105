"""A live R, in a process of its own."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from port.harness.errors import ConversionError, RError
from port.harness.r import installation
from port.harness.r.caller import Caller, Read, Reply, Request, r_file
from port.harness.r.confines import Confines
from port.harness.r.preloading import NOTHING
from port.harness.r.process import ready_worker
from port.harness.values import wire
from port.harness.values.kinds import from_r, to_r
from port.harness.values.wire import Node

DEFAULT_SECONDS = 60.0
STOPPED = "R stopped: "
KEPT_OUTPUT = 1_000_000  # characters


class RSession(Caller):
    """An R in a process of its own, so that nothing it does can harm this one.

    Parameters
    ----------
    timeout : float or None
        How many seconds each call may take.
    echo : bool
        Whether what R prints goes to Python's stdout and stderr.

    Attributes
    ----------
    output : str
        What R printed during the last call.

    Notes
    -----
    Unlike the R that you start yourself, this one reads no profile, and always runs in UTF-8,
    English and UTC. Its warnings arrive as `RWarning`. If it quits, crashes, runs out of time or
    is interrupted, the next call starts a new R and sources the same files again.

    Examples
    --------
    >>> from port.harness import RSession
    >>> with RSession() as r:
    ...     r.call("mean", [1, None, 2], na_rm=True)
    1.5
    """

    def __init__(self, *, timeout: float | None = DEFAULT_SECONDS, echo: bool = True) -> None:
        self.timeout = timeout
        self.echo = echo
        self.output = ""
        self.reads: list[Read] = []
        self._sources: list[Path] = []
        self._is_clean = True
        self._confines: Confines | None = None
        self._earlier: list[Request] = []
        """In a check: the requests so far, in case they must be made again in a fuller copy."""
        self._errors = ""
        self._lock = threading.RLock()
        self._worker = ready_worker()
        self._listener: Callable[[str], None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the R process and any that it started."""
        self._worker.kill()

    def source(self, file: str | os.PathLike[str], *, timeout: float | None = None) -> list[Path]:
        """Run an R file from its own folder. Return it, and the files that it read."""
        path = r_file(file)
        with self._lock:
            self.answer(Request("source", str(path)), timeout)
            self._sources.append(path)
            others = [read.path for read in self.reads if read.kind == "file"]
        return list(dict.fromkeys([path, *others]))

    def forget(self) -> None:
        """Remove every variable and function from R's workspace. Loaded packages stay."""
        with self._lock:
            self._sources.clear()
            self.eval("base::rm(list = base::ls(all.names = TRUE))")

    def reset(self) -> None:
        """Start again from an R in which nothing has run.

        Variables, options, packages, generator kinds, environment variables and the working
        folder are all as in a new session, but this takes only milliseconds, except on Windows.
        """
        with self._lock:
            self._sources.clear()
            self._renew()
            self._enter()

    @property
    def live(self) -> Self:
        """The session that can run R for this caller, which is itself."""
        return self

    @contextmanager
    def listening(
        self, listener: Callable[[str], None], timeout: float | None = None
    ) -> Iterator[None]:
        """For a while, hand what R prints to `listener` instead, with this time limit or none."""
        own = self.timeout
        self.timeout = timeout
        self._listener = listener
        try:
            yield
        finally:
            self.timeout = own
            self._listener = None

    def versions(self) -> dict[str, str]:
        """Return the versions of R and of each package loaded so far."""
        return dict(from_r(self.answer(Request("versions"))))

    def confine(self, confines: Confines) -> None:
        """From now on, be a clean R that works in a copy of a project and may write only there."""
        with self._lock:
            self._confines = confines
            self.reset()

    def release(self) -> None:
        """Undo `confine`, and be a clean R again."""
        with self._lock:
            self._confines = None
            if self._worker.alive:
                self.reset()

    @contextmanager
    def checking(self, confines: Confines) -> Iterator[None]:
        """Be confined for a while, and serve no other thread meanwhile."""
        with self._lock:
            try:
                self.confine(confines)
                yield
            finally:
                self.release()

    def reply(self, request: Request, timeout: float | None = None) -> Reply:
        """Carry out a request. An error of R's is a reply too, but a crash or a timeout is not."""
        seconds = self.timeout if timeout is None else timeout
        with self._lock:
            if not self._worker.alive:
                self._restart()
            reply = self._ask(request, seconds, self.echo and request.action != "script")
            while self._confines and self._confines.needs_another_run(
                reply, self._errors, self._worker.pid
            ):
                earlier = self._earlier[:-1]
                self._renew()
                self._enter()
                for each in [*earlier, request]:
                    reply = self._ask(each, seconds, echo=False)
        return reply

    def _renew(self) -> None:
        is_current = self._worker.inherited_variables == installation.inherited_variables()
        will_be_clean = self._is_clean or self._worker.can_renew
        if not (self._worker.alive and is_current and will_be_clean):
            self._worker.kill()
            self._worker = ready_worker()
            self._is_clean = True
        preload = NOTHING
        if self._confines and self._worker.can_renew:
            preload = self._confines.preload
        if preload.packages or not self._is_clean:
            self._worker.renew(preload)
        self._is_clean = True

    def _enter(self) -> None:
        self._earlier = []
        if self._confines:
            self._is_clean = False
            self._worker.confine(*self._confines.prepare())

    def _restart(self) -> None:
        self._renew()
        self._enter()
        for path in self._sources:
            reply = self._ask(Request("source", str(path)), self.timeout, echo=False)
            if reply.error is not None:
                self._worker.kill()
                raise RError(
                    f"R restarted, but {path} no longer runs: "
                    f"{reply.error.removeprefix(STOPPED)}. Mend it, or call forget()."
                )

    def _ask(self, request: Request, seconds: float | None, echo: bool) -> Reply:
        def hear(stream: str, text: str) -> None:
            if len(self.output) < KEPT_OUTPUT:
                self.output += text
                self._errors += text if stream == "stderr" else ""
            if self._listener:
                self._listener(text)
            elif echo:
                getattr(sys, stream).write(text)

        folder = Path.cwd()
        if self._confines:
            self._earlier.append(request)
            request = self._confines.in_the_copy(request)
            folder = self._confines.space.start
        self.output = ""
        self._errors = ""
        self._is_clean = False
        content = self._worker.ask(wire.pack(_message(request, folder)), seconds, hear)
        status, warned, looks, value = wire.unpack(content).values
        self.reads = []
        for look in sorted(looks.values):
            kind, _, path = look.partition(" ")
            self.reads.append(Read(kind, Path(os.path.normpath(path))))
        reply = _reply(status.values[0], tuple(warned.values), value)
        if self._confines:
            reply, self.reads = self._confines.in_the_project(request, reply, self.reads, content)
        return reply


def _message(request: Request, folder: Path) -> Node:
    fields = {
        "action": wire.text(request.action),
        "text": to_r(request.text),
        "values": request.values,
        "folder": wire.text(str(folder)),
    }
    optional = {"seed": request.seed, "file": request.file, "settings": request.settings or None}
    fields |= {name: to_r(value) for name, value in optional.items() if value is not None}
    if request.stream is not None:
        fields["stream"] = request.stream
    return Node("list", list(fields.values()), {"names": wire.text(*fields)})


def _reply(status: str, warned: tuple[str, ...], value: Node) -> Reply:
    if status == "unconvertible":
        raise ConversionError(
            f"{value.values[0]}, which Python cannot hold. "
            "Leave out that part, or set that attribute to NULL."
        )
    if status == "ok":
        return Reply(value, None, warned)
    return Reply(Node("NULL"), stopped(value.values[0]), warned)


def stopped(message: str) -> str:
    """R's error, as a report gives it."""
    if "there is no package called" in message:
        message += ". Install it with install.packages(), so that Rscript finds it here."
    return STOPPED + message
