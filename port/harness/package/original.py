"""The R side of a package's check. R starts only once it is asked for something."""

import contextlib
import hashlib
import os
import queue
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, Self

import numpy as np

from port.errors import InputError
from port.harness import sessions
from port.harness.errors import RCrashError, RError, RTimeoutError
from port.harness.package.calls import Call, Case
from port.harness.r.caller import Reply, Request, r_file
from port.harness.r.confines import Confines
from port.harness.r.function import read_r_file
from port.harness.r.preloading import Preload, leading_packages
from port.harness.r.session import RSession
from port.harness.running import confinement, janitor, project
from port.harness.running.workspace import Workspace
from port.harness.values import wire
from port.harness.values.kinds import to_r
from port.harness.values.wire import Node

RUNNER = ["coverage.R", "package.R", "harvest.R", "batch.R"]
SOURCE_FOLDERS = ("R", "src", "data", "inst", "man", "tests", "vignettes")
BUILT = (".o", ".so", ".dll", ".pyc")
LANES = min(os.cpu_count() or 1, 8)
"""How many Rs answer at once."""
LONG_SECONDS = 1800
"""For installing the package, and for running one file of its examples or tests."""


@cache
def runner() -> list[str]:
    """The R code that does this work."""
    return [(Path(__file__).parents[1] / "r" / name).read_text("utf-8") for name in RUNNER]


class OriginalPackage:
    """A source folder, an installed package's name, or a plain file of functions.

    With `only`, R knows those functions alone, and runs none of the package's examples.
    """

    def __init__(self, original: str | os.PathLike[str], only: Sequence[str] = ()) -> None:
        self.path = Path(original).resolve()
        self.name = self.path.name
        self.only = only
        self.kind = "installed"
        if (self.path / "DESCRIPTION").is_file():
            self.kind = "folder"
            found = re.search(r"^Package:\s*(\S+)", read_r_file(self.path / "DESCRIPTION"), re.M)
            self.name = found[1] if found else self.name
        elif self.path.suffix.lower() == ".r":
            self.kind = "file"
        self._is_a_name = self.name == os.fspath(original)
        self.files_read: set[Path] = set()
        self._idle: queue.SimpleQueue[tuple[RSession, Workspace]] = queue.SimpleQueue()
        self._stack = contextlib.ExitStack()
        self._library: Path | None = None
        self._lock = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *problem: Any) -> None:
        self._stack.__exit__(*problem)

    @property
    def files(self) -> list[Path]:
        """Those of its source that are here."""
        if self.kind != "folder":
            return [self.path] if self.path.is_file() else []
        files = [self.path / "DESCRIPTION", self.path / "NAMESPACE"]
        for folder in SOURCE_FOLDERS:
            files += sorted((self.path / folder).rglob("*"))
        return [file for file in files if file.is_file() and file.suffix not in BUILT]

    def digest(self) -> str:
        """It changes whenever its source does, and is empty if the source is not here."""
        digest = hashlib.sha256()
        for file in self.files:
            digest.update(file.name.encode() + file.read_bytes().replace(b"\r\n", b"\n"))
        return digest.hexdigest() if self.files else ""

    def describe(self) -> Node:
        """Its functions, its counters, and the code that uses it."""
        return self._answer("describe.original", Node("NULL"), LONG_SECONDS)

    def harvest(self, text: str, folder: str | None, *, is_strict: bool) -> list[Node]:
        """The calls that some code makes. Unless it `is_strict`, its errors are passed over."""
        values = to_r({"text": text, "folder": folder, "is.strict": is_strict})
        try:
            return list(self._answer("harvest.calls", values, LONG_SECONDS, is_last=True).values)
        except RCrashError, RTimeoutError:
            if is_strict:
                raise
            return []

    def answers(
        self, calls: list[Call], streams: list[Node], conditions: list[str], seconds: float
    ) -> tuple[list[Case], str]:
        """The first of these calls, up to one that is stuck, and what else they did."""
        numbers = list(dict.fromkeys(call.stream for call in calls))
        fields = {
            "name": wire.text(calls[0].function),
            "calls": Node(
                "list", [Node("raw", np.frombuffer(call.packed, "u1")) for call in calls]
            ),
            "streams": Node("list", [streams[number] for number in numbers]),
            "stream.numbers": to_r([numbers.index(call.stream) + 1 for call in calls]),
            "conditions": wire.text(*conditions),
            "seconds": to_r(seconds),
        }
        values = Node("list", list(fields.values()), {"names": wire.text(*fields)})
        try:
            reply = self._reply("answer.calls", values, 10 + seconds * (len(calls) + 4))
        except (RCrashError, RTimeoutError) as problem:
            if len(calls) == 1:
                return [Case(calls[0], "stuck", str(problem).partition(". ")[0])], ""
            return self.answers(calls[: len(calls) // 2], streams, conditions, seconds)
        effect = "writes files" if reply.files else ""
        if reply.value.part("has.plotted").values[0]:
            effect = "draws a plot"
        return _cases(calls, reply.value), effect

    def _answer(self, step: str, values: Node, seconds: float, *, is_last: bool = False) -> Node:
        return self._reply(step, values, seconds, is_last=is_last).value

    def _reply(self, step: str, values: Node, seconds: float, *, is_last: bool = False) -> Reply:
        """After the last request that an R is to serve, a clean one takes its place."""
        with self._lane() as (session, space):
            reply = self._ask(session, space, step, values, seconds)
            read = {each.path for each in session.reads if each.kind == "file"}
            self.files_read |= {path for path in read if not path.is_relative_to(space.base.parent)}
            if is_last:
                session.reset()
        return reply

    def _ask(
        self, session: RSession, space: Workspace, step: str, values: Node, seconds: float
    ) -> Reply:
        settings: Mapping[str, Any] = {
            "runner": runner(),
            "only": list(self.only),
            "kind": self.kind,
            "name": self.name,
            "path": space.copy_of(self.path).as_posix(),
            "library": self._library and self._library.as_posix(),
        }
        reply = session.reply(Request("package", step, values, settings=settings), seconds)
        if reply.error is not None:
            raise RError(reply.error)
        return reply

    @contextlib.contextmanager
    def _lane(self) -> Iterator[tuple[RSession, Workspace]]:
        """An R that is idle. One more starts whenever all are busy."""
        try:
            lane = self._idle.get_nowait()
        except queue.Empty:
            lane = self._new_lane()
        try:
            yield lane
        finally:
            self._idle.put(lane)

    def _new_lane(self) -> tuple[RSession, Workspace]:
        confinement.require()
        if self.kind == "installed" and not self._is_a_name:
            problem = "has no DESCRIPTION" if self.path.exists() else "does not exist"
            raise InputError(
                f"{self.path} {problem}. Name a package's source folder, an installed package, "
                "or a file of R functions."
            )
        folders = [self.path] if self.kind == "folder" else []
        if self.kind == "file":
            folders = project.folders_for(r_file(self.path), read_r_file(self.path))
        with contextlib.ExitStack() as lane:
            space = lane.enter_context(Workspace(folders, self.path.parent))
            session = lane.enter_context(sessions.spare_session())
            self._stack.push(lane.pop_all())
        with self._lock:
            if self._library is None:
                self._library = janitor.new_folder()
                self._stack.callback(janitor.remove, self._library)
                if self.kind == "folder":
                    session.confine(Confines(space, [self._library]))
                    self._ask(session, space, "install.source", Node("NULL"), LONG_SECONDS)
        packages = leading_packages(read_r_file(self.path)) if self.kind == "file" else ()
        session.confine(Confines(space, is_further=True, preload=Preload(packages)))
        return session, space


def _cases(calls: list[Call], answers: Node) -> list[Case]:
    names = ("outcome", "message", "warning", "value", "hits", "has.drawn", "seconds")
    rows = zip(calls, *(answers.part(name).values for name in names), strict=False)
    cases = []
    for call, outcome, message, warning, value, hits, has_drawn, seconds in rows:
        bits = int.from_bytes(hits.values.tobytes(), "little")
        packed = value.values.tobytes()
        cases.append(
            Case(call, outcome, message, warning, packed, bits, bool(has_drawn), float(seconds))
        )
    return cases
