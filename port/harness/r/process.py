"""One worker process: talk to it under a deadline, pass on what it prints, and kill it cleanly."""

import codecs
import contextlib
import json
import math
import os
import socket
import subprocess
import sys
import time
import weakref
from collections.abc import Callable, Iterable
from pathlib import Path

from port.harness.errors import RCrashError, RTimeoutError, RUnavailableError
from port.harness.r import installation
from port.harness.r.preloading import Preload
from port.harness.running import confinement, janitor, processes
from port.harness.running.policy import Policy

START_SECONDS = 120
LISTEN_SECONDS = 0.005  # between looks at what R prints, since Windows cannot wait on a pipe
SMALL_MESSAGE = 65536  # bytes, up to which joining a message's pieces is quicker than sending each

Bytes = bytes | memoryview
Listener = Callable[[str, str], None]
"""Hears a stream's name ("stdout" or "stderr") and the text that R wrote to it."""

_started_early: list[Worker] = []


def start_early() -> None:
    """Have R start now for the next session, while this process gets on with its imports."""
    with contextlib.suppress(RUnavailableError):  # that session will say so
        _started_early.append(Worker())


def ready_worker() -> Worker:
    """A worker whose R has started."""
    worker = _started_early.pop() if _started_early else Worker()
    if worker.inherited_variables != installation.inherited_variables():
        worker.kill()
        worker = Worker()
    worker.await_copy([])
    return worker


class Worker:
    """A running `worker.py`."""

    def __init__(self) -> None:
        home = installation.r_home()
        self.scratch = janitor.new_folder()
        self.inherited_variables = installation.inherited_variables()
        self._channel, theirs = socket.socketpair()
        with theirs:
            script = Path(__file__).with_name("worker.py")
            self._process = processes.start(
                [sys.executable, "-P", script, str(theirs.fileno())],
                theirs,
                stderr=subprocess.PIPE,
                env=self.inherited_variables | installation.own_variables(home, str(self.scratch)),
            )
        self.kill = weakref.finalize(
            self, _kill, self._process, self._channel, self.scratch, os.getpid()
        )
        self.pid = self._process.pid
        """The process that answers, which is a copy of that one where the system can fork."""

        self._channel.settimeout(LISTEN_SECONDS)
        self._streams = []
        for name in ("stdout", "stderr"):
            pipe = getattr(self._process, name).fileno()
            os.set_blocking(pipe, False)
            self._streams.append((name, pipe, codecs.getincrementaldecoder("utf-8")("replace")))

    @property
    def alive(self) -> bool:
        """Whether it can still take requests."""
        return self.kill.alive and self._process.poll() is None

    @property
    def can_renew(self) -> bool:
        """Whether a clean R can be had without starting one."""
        return hasattr(os, "fork")

    def renew(self, preload: Preload) -> None:
        """Have a clean copy of R take over, which has loaded some packages but attached none."""
        content = preload.as_bytes()
        self.await_copy([b"n" + len(content).to_bytes(8) + content])

    def confine(self, policy: Policy, variables: dict[str, str]) -> None:
        """Give the present copy of R these variables, and confine it where that can be."""
        policy = policy._replace(writable=[*policy.writable, str(self.scratch)])
        message = {"policy": policy if confinement.is_available() else None, "variables": variables}
        content = json.dumps(message).encode()
        self._await([b"c" + len(content).to_bytes(8) + content])

    def ask(self, request: Iterable[Bytes], seconds: float | None, hear: Listener) -> memoryview:
        """Send a request and return the reply. Whatever comes between the two ends the process."""
        pieces = list(request)
        size = sum(map(len, pieces))
        pieces.insert(0, b"r" + size.to_bytes(8))
        if size <= SMALL_MESSAGE:
            pieces = [b"".join(pieces)]
        return self._exchange(pieces, seconds, hear)

    def await_copy(self, pieces: list[Bytes]) -> None:
        """Send these bytes, and wait until a clean R reports."""
        self.pid = int.from_bytes(self._await(pieces))

    def _await(self, pieces: list[Bytes]) -> memoryview:
        printed: list[str] = []
        try:
            return self._exchange(pieces, START_SECONDS, lambda _, text: printed.append(text))
        except RCrashError:
            raise installation.start_failure("".join(printed)) from None

    def _exchange(self, pieces: list[Bytes], seconds: float | None, hear: Listener) -> memoryview:
        self._hear = hear
        self._seconds = math.inf if seconds is None else seconds
        self._deadline = time.monotonic() + self._seconds
        try:
            for piece in pieces:
                self._move(self._channel.send, memoryview(piece))
            reply = self._receive(int.from_bytes(self._receive(8)))
            self._drain()
        except BaseException:
            self.kill()
            raise
        return reply

    def _receive(self, size: int) -> memoryview:
        import numpy as np  # only now, so that `start_early` need not wait for it

        buffer = np.empty(size, np.uint8).data
        self._move(self._channel.recv_into, buffer)
        return buffer

    def _move(self, transfer: Callable[[memoryview], int], rest: memoryview) -> None:
        """Send or receive all of `rest`, listening to R whenever the socket is not ready."""
        while len(rest):
            try:
                moved = transfer(rest)
            except TimeoutError:
                self._attend()
                continue
            except ConnectionError:
                moved = 0
            if moved == 0:
                raise self._death()
            rest = rest[moved:]

    def _attend(self) -> None:
        if time.monotonic() > self._deadline:
            raise RTimeoutError(
                f"R did not finish in {self._seconds:g} s and was stopped. "
                "Look for an endless loop, or raise the timeout."
            ) from None
        self._drain()
        if self._process.poll() is not None:
            raise self._death() from None

    def _listen(self) -> bool:
        """Pass on any output. Return whether there was some."""
        heard = False
        for name, pipe, decoder in self._streams:
            with contextlib.suppress(BlockingIOError):
                if data := os.read(pipe, 65536):
                    self._hear(name, decoder.decode(data))
                    heard = True
        return heard

    def _drain(self) -> None:
        for _ in range(16):  # bounded, since a child of R's may print for ever
            if not self._listen():
                return

    def _death(self) -> RCrashError:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        self._drain()
        status = self._process.returncode
        how = processes.crash(status)
        if how is None:
            return RCrashError(
                f"R quit with status {status} instead of answering. Take quit() out of the code."
            )
        return RCrashError(f"R crashed ({how}). Look at the compiled code that it ran.")


def _kill(
    process: subprocess.Popen[bytes], channel: socket.socket, scratch: Path, owner: int
) -> None:
    if os.getpid() != owner:  # a forked child must leave its parent's R alone
        return
    with channel:
        processes.end(process)
    janitor.remove(scratch)
