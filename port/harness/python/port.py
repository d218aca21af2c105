"""A port that runs in a worker of its own, in a copy of its project."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from port.errors import InputError
from port.harness.errors import ScriptError
from port.harness.python import fork_server, interpreter
from port.harness.python.process import Launched
from port.harness.python.watched import WatchedPort
from port.harness.python.worker.compiled import SAMPLERS
from port.harness.python.worker.encoding import Models
from port.harness.running import refusals
from port.harness.running.run import Ending, Output, Run
from port.harness.running.workspace import Workspace, place_in

Job = Callable[[list[str]], dict[str, Any]]
"""Makes the worker's job, once the copy exists and the worker has said which libraries it has."""


@dataclass(frozen=True)
class Settings:
    """How a port is to be run."""

    python: Path
    timeout: float
    allowed: Sequence[Path]
    models: Models


class WorkerPort:
    """It starts when `start` is called, so that R can run meanwhile."""

    def __init__(
        self,
        name: str,
        space: Workspace,
        job: Job,
        settings: Settings,
        file: Path | None = None,
        code: str = "",
    ) -> None:
        self.name = name
        self.space = space
        self.job = job
        self.settings = settings
        self.variables: Mapping[str, str] = {}
        """Further environment variables."""
        self.code = code
        """The port's own. The libraries that this begins with may be imported ahead."""
        self.file = file
        self._worker: Launched | None = None
        self._deadline = 0.0
        self._answer: dict[str, Any] | None = None
        self.printed = ""
        self.files: dict[str, bytes] = {}
        self.read: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self.space.close()

    def start(self) -> None:
        """Start its first run, or start that again."""
        self._answer = None
        self._start(self.job, is_further=False)
        self._deadline = time.monotonic() + self.settings.timeout

    def answer(self) -> dict[str, Any]:
        """Wait for that run, and return what the worker says of it."""
        while self._answer is None:
            assert self._worker is not None
            answer = self._received(self._worker)
            self.printed = self._worker.printed()
            error = answer.get("error") or {}
            complaints = [
                error.get("text", ""),
                *answer.get("warnings", []),
                *self.printed.splitlines(),
            ]
            if refusals.needs_another_run(complaints, "The port", self.space, self._worker.pid):
                self.start()
                continue
            self._stop()
            if error.get("missing"):
                raise ScriptError(interpreter.lacks(error["missing"], self.settings.python))
            if "absent" in answer:
                raise InputError(f"{answer['absent']}. Check the name.")
            self._keep_compiled_samplers()
            changes = self.space.changes()
            self.files = self.space.written_files(changes)
            self.read = [place_in(self.space.project, path) for path in changes.read]
            self._answer = answer
        return self._answer

    def run(self, outputs: list[Output], place: Callable[[str, int], str]) -> Run:
        """Its run, given the outputs in its answer. `place` names a line of a file."""
        answer = self.answer()
        how = ending(answer, place)
        how = Ending(
            how.error and self.space.restored(how.error),
            tuple(map(self.space.restored, how.warnings)),
        )
        outputs = [*outputs, *Output.of_files(self.files)]
        return Run(outputs, how, answer["seconds"], answer.get("versions", {}), self.read)

    @contextlib.contextmanager
    def watched(
        self, job: Job, script_file: Path | None = None
    ) -> Iterator[Callable[[], WatchedPort]]:
        """Start a worker for further runs. What this gives waits until that is ready."""
        worker = self._start(job, is_further=True)
        file = str(self.space.copy_of(script_file)) if script_file else ""
        seconds = self.answer()["seconds"]
        try:
            yield lambda: WatchedPort(worker, self.space, seconds, self.settings.models, file)
        finally:
            self._stop()

    def serving(self) -> Launched:
        """Start a worker that takes one request after another, and has no network."""
        return self._start(self.job, is_further=True)

    def _start(self, job: Job, *, is_further: bool) -> Launched:
        self._stop()
        self.space.refresh()
        self.space.copy_font_lists()
        policy = self.space.policy(
            () if is_further else self.settings.allowed, is_isolated=is_further
        )
        self._worker = fork_server.start(
            self.settings.python, self.space, policy, self.variables, self.code, self.file
        )
        common = {
            "folder": self.space.start,
            "models": self.settings.models,
            "is_further": is_further,
        }
        self._worker.send(job(self._worker.libraries()) | common)
        return self._worker

    def _received(self, worker: Launched) -> dict[str, Any]:
        try:
            return dict(worker.receive(self._deadline))
        except TimeoutError:
            raise ScriptError(
                f"{self.name} did not finish in {self.settings.timeout:g} s and was stopped. "
                "Look for an endless loop, or raise the timeout."
            ) from None
        except EOFError:
            error = {"type": "", "text": worker.how_it_ended(), "frames": [], "is_a_refusal": False}
            return {"error": error, "warnings": [], "seconds": 0.0, "is_loaded": False}

    def _keep_compiled_samplers(self) -> None:
        """Compile here what the worker had to. Its own files are the port's, and so not trusted."""
        names = {file.name for file in (self.space.own / "cache").glob("random_*/*.nbi")}
        lacking = [name for name in names if not (SAMPLERS / "__pycache__" / name).exists()]
        if lacking:
            from port.random import ahead  # few checks draw enough for this

            ahead.compile_like(lacking)

    def _stop(self) -> None:
        if self._worker is not None:
            self._worker.close()
            self._worker = None


def line_of(file: str, line: int) -> str:
    """A place, as a report gives it."""
    return f"{Path(file).name}:{line}"


def ending(answer: Mapping[str, Any], place: Callable[[str, int], str] = line_of) -> Ending:
    """How a run ended, from what `worker.endings` says of it."""
    error = answer["error"]
    if error is None:
        return Ending(None, tuple(answer["warnings"]))
    where = f"{place(*error['frames'][-1])}: " if error["frames"] else ""
    return Ending(where + error["text"], tuple(answer["warnings"]))
