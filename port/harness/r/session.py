"""A live R, in a process of its own."""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from port.harness.errors import ConversionError, RError, RWarning
from port.harness.r import installation, script
from port.harness.r.caller import Caller, Read, Request, r_file
from port.harness.r.process import ready_worker
from port.harness.values import wire
from port.harness.values.kinds import from_r, to_r
from port.harness.values.wire import Node

DEFAULT_SECONDS = 60.0
KEPT_OUTPUT = 1_000_000  # characters


class _Reply(NamedTuple):
    status: str
    warnings: list[str]
    reads: list[Read]
    value: Node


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
            is_current = self._worker.inherited_variables == installation.inherited_variables()
            will_be_clean = self._is_clean or self._worker.can_renew
            if not (self._worker.alive and is_current and will_be_clean):
                self._restart()
            elif not self._is_clean:
                self._worker.renew()
            self._is_clean = True

    @property
    def live(self) -> Self:
        """The session that can run R for this caller, which is itself."""
        return self

    @contextmanager
    def listening(self, listener: Callable[[str], None]) -> Iterator[None]:
        """For a while, hand what R prints to `listener` instead, and lift the time limit."""
        timeout = self.timeout
        self.timeout = None
        self._listener = listener
        try:
            yield
        finally:
            self.timeout = timeout
            self._listener = None

    def versions(self) -> dict[str, str]:
        """Return the versions of R and of each package loaded so far."""
        return dict(from_r(self.answer(Request("versions"))))

    def answer(self, request: Request, timeout: float | None = None) -> Node:
        """Carry out a request, and return R's value as R holds it."""
        if request.action == "script":
            return self.run_script(request, timeout, {})
        with self._lock:
            if not self._worker.alive:
                self._restart()
            reply = self._ask(request, self.timeout if timeout is None else timeout, self.echo)
            self.reads = reply.reads
        for message in reply.warnings:
            warnings.warn(message, RWarning, stacklevel=4)
        if reply.status == "unconvertible":
            raise ConversionError(
                f"{reply.value.values[0]}, which Python cannot hold. "
                "Leave out that part, or set that attribute to NULL."
            )
        if reply.status == "error":
            message = reply.value.values[0]
            if "there is no package called" in message:
                message += ". Install it with install.packages(), so that Rscript finds it here."
            raise RError(f"R stopped: {message}")
        return reply.value

    def run_script(
        self, request: Request, timeout: float | None, rewritten: Mapping[str, str]
    ) -> Node:
        """Answer a script's request, with other code for some of its files. It prints nothing."""

        def ask(inner: Request) -> tuple[Node, list[Read]]:
            return self.answer(inner, timeout), self.reads

        with self._lock:
            echo = self.echo
            self.echo = False
            try:
                left, self.reads = script.run(request, ask, rewritten)
            finally:
                self.echo = echo
        return left

    def _restart(self) -> None:
        self._worker.kill()
        self._worker = ready_worker()
        for path in self._sources:
            reply = self._ask(Request("source", str(path)), self.timeout, echo=False)
            if reply.status != "ok":
                self._worker.kill()
                raise RError(
                    f"R restarted, but {path} no longer runs: {reply.value.values[0]}. "
                    "Mend it, or call forget()."
                )

    def _ask(self, request: Request, seconds: float | None, echo: bool) -> _Reply:
        def hear(stream: str, text: str) -> None:
            if len(self.output) < KEPT_OUTPUT:
                self.output += text
            if self._listener:
                self._listener(text)
            elif echo:
                getattr(sys, stream).write(text)

        fields = {
            "action": wire.text(request.action),
            "text": to_r(request.text),
            "values": request.values,
            "folder": wire.text(str(Path.cwd())),
        }
        if request.seed is not None:
            fields["seed"] = to_r(request.seed)
        if request.stream is not None:
            fields["stream"] = request.stream
        if request.file is not None:
            fields["file"] = wire.text(request.file)
        message = Node("list", list(fields.values()), {"names": wire.text(*fields)})

        self.output = ""
        self._is_clean = False
        reply = wire.unpack(self._worker.ask(wire.pack(message), seconds, hear))
        status, warned, looks, value = reply.values
        reads = []
        for look in sorted(looks.values):
            kind, _, path = look.partition(" ")
            reads.append(Read(kind, Path(os.path.normpath(path))))
        return _Reply(status.values[0], warned.values.tolist(), reads, value)
