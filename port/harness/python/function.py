"""The Python side of a function's check: a callable in this process, or a name for a worker."""

import contextlib
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from port.errors import InputError
from port.harness.errors import ScriptError
from port.harness.names import split_target
from port.harness.python import port, process
from port.harness.python.port import Settings, WorkerPort
from port.harness.python.watched import WatchedPort
from port.harness.python.worker.call import Call, labels
from port.harness.python.worker.decoding import loads
from port.harness.python.worker.endings import Attempt
from port.harness.running import project
from port.harness.running.run import Output, Run
from port.harness.running.workspace import Workspace


class Named(NamedTuple):
    """A function that only the port's worker loads. ".fit" is a method of the first argument."""

    where: str
    """A file's full path, or a module."""
    name: str
    making: Mapping[str, Any] | None = None
    """A call of the module's, as `worker.package` takes one. Its result is then what is meant."""

    @classmethod
    def of(cls, target: str) -> Self:
        """Read FILE.py:FUNCTION or MODULE:FUNCTION."""
        where, name = split_target(target)
        if where is None:
            raise InputError(
                f"{target!r} names no Python function. "
                "Write it as FILE.py:FUNCTION or MODULE:FUNCTION."
            )
        if not where.endswith(".py"):
            return cls(where, name)
        if not Path(where).is_file():
            raise InputError(f"There is no Python file at {where}. Check the path.")
        return cls(str(Path(where).resolve()), name)

    def in_copy(self, space: Workspace) -> list[Any]:
        """Its place for a worker."""
        where = self.where
        if where.endswith(".py"):
            where = str(space.copy_of(Path(where)))
        return [where, self.name, self.making]


class Arguments(NamedTuple):
    """What the port is called with."""

    positional: Sequence[object]
    keywords: Mapping[str, object]
    seed: int | None
    twins: list[str]
    """The labels of those that R has in another form."""

    @property
    def given(self) -> dict[str, Any]:
        """Each under the label that a report gives it."""
        values = [*self.positional, *self.keywords.values()]
        return dict(zip(labels(self.positional, self.keywords), values, strict=True))

    def changed_by(self, change: Callable[[Any], object]) -> Arguments:
        """With each value changed."""
        keywords = {name: change(value) for name, value in self.keywords.items()}
        return self._replace(positional=[*map(change, self.positional)], keywords=keywords)


class InProcess:
    """A callable, which runs here once, as any test would run it. Further runs are in forks."""

    def __init__(
        self, function: Callable[..., Any], arguments: Arguments, settings: Settings
    ) -> None:
        self.function = function
        self.arguments = arguments
        self.settings = settings
        self.answer: dict[str, Any] = {}
        self.exception: BaseException | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def start(self) -> None:
        """It must wait for R, which would otherwise read what it writes."""

    def run(self, r_files: Mapping[str, Path]) -> Run:
        """Call it. `r_files` are those that R wrote, and where the port would write them."""
        before = {name: _stamp(path) for name, path in r_files.items()}
        call = Call(self.function, *self.arguments)
        attempt = Attempt(call)
        for each in attempt.warnings:
            warnings.showwarning(each.message, each.category, each.filename, each.lineno)
        if isinstance(attempt.error, ModuleNotFoundError):
            raise attempt.error
        self.exception = attempt.error
        self.answer = attempt.ending() | {"changed": call.changed_arguments()}
        outputs = [] if attempt.error else [Output.of("returned", "", attempt.result)]
        for name, path in r_files.items():
            if _stamp(path) not in (None, before[name]):
                outputs.append(Output.of("written", name, path.read_bytes()))
        return Run(outputs, port.ending(self.answer), attempt.seconds)

    @contextlib.contextmanager
    def watched(self, folders: list[Path]) -> Iterator[Callable[[], WatchedPort]]:
        """Fork a worker for further runs, in a copy of the project."""
        from port.harness.python.worker import further
        from port.harness.python.worker.watched import WatchedCall

        if process.shares_memory():
            raise ScriptError(
                "This process has a file mapped for writing, which a run could change."
            )
        space = Workspace(folders)
        with contextlib.ExitStack() as stack:
            stack.callback(space.close)
            space.refresh()
            call = Call(self.function, *self.arguments.changed_by(partial(_redirected, space)))
            worker = process.Fork(space, lambda channel: further.serve(channel, WatchedCall(call)))
            stack.callback(worker.close)
            yield lambda: WatchedPort(worker, space, self.answer["seconds"], self.settings.models)


class InWorker:
    """A function that is named, and that runs in the port's own interpreter."""

    exception = None

    def __init__(self, target: str, arguments: Arguments, settings: Settings) -> None:
        self.function = Named.of(target)
        self.arguments = arguments
        for label, value in arguments.given.items():
            if callable(value):
                raise InputError(
                    f"{label} is a function, which cannot go to another process. "
                    "Hand check the port itself, and not its name."
                )
        folders = []
        file = None
        code = ""
        if self.function.where.endswith(".py"):
            file = Path(self.function.where)
            code = file.read_text("utf-8-sig", "replace")
            folders = project.folders_for(file, code)
        self.worker = WorkerPort(target, Workspace(folders), self._job, settings, file, code)
        self.answer: dict[str, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.worker.__exit__()

    def start(self) -> None:
        """Start it, to run while R does. Where both may write in one folder, it runs first."""
        self.worker.start()
        if self.worker.settings.allowed:
            self.worker.answer()

    def run(self, r_files: Mapping[str, Path]) -> Run:
        """Wait for it."""
        self.answer = self.worker.answer()
        sys.stdout.write(self.worker.space.restored(self.worker.printed))
        outputs = []
        if self.answer["error"] is None:
            result = loads(self.answer["result"], str(self.worker.space.base))
            outputs.append(Output.of("returned", "", result))
        return self.worker.run(outputs, port.line_of)

    def watched(
        self, folders: list[Path]
    ) -> contextlib.AbstractContextManager[Callable[[], WatchedPort]]:
        """Start a worker for further runs."""
        return self.worker.watched(self._job)

    def _job(self, libraries: list[str]) -> dict[str, Any]:
        space = self.worker.space
        given = self.arguments.given
        functions = {
            name: each.in_copy(space) for name, each in given.items() if isinstance(each, Named)
        }
        arguments = self.arguments.changed_by(
            lambda each: _redirected(space, within(libraries, each))
        )
        return {
            "function": self.function.in_copy(space),
            "arguments": arguments.positional,
            "keywords": arguments.keywords,
            "seed": arguments.seed,
            "twins": arguments.twins,
            "functions": functions,
        }


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ctime_ns, path.stat().st_size) if path.is_file() else None


def _redirected(space: Workspace, value: object) -> object:
    return space.redirected(value, quoted=False) if type(value) is str else value


def within(libraries: list[str], value: Any) -> object:
    """A table is a dict of columns where there is no pandas, and an array a list without NumPy."""
    if isinstance(value, pd.DataFrame) and "pandas" not in libraries:
        value = {name: column.to_numpy() for name, column in value.items()}
    elif isinstance(value, pd.Series) and "pandas" not in libraries:
        value = value.to_numpy()
    if isinstance(value, np.ndarray | np.generic) and "numpy" not in libraries:
        return value.tolist()
    if type(value) is dict:
        return {name: within(libraries, each) for name, each in value.items()}
    if type(value) is list:
        return [within(libraries, each) for each in value]
    return value
