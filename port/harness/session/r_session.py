"""R, at arm's length."""

import os
import sys
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from port.errors import InputError
from port.harness.convert import wire
from port.harness.convert.from_r import from_r
from port.harness.convert.to_r import to_r
from port.harness.convert.wire import Node
from port.harness.errors import ConversionError, RError, RWarning
from port.harness.session.process import Worker

DEFAULT_SECONDS = 60.0
KEPT_OUTPUT = 1_000_000  # characters

_VERSIONS = """local({
  packages <- sort(setdiff(loadedNamespaces(), rownames(installed.packages(.Library, priority = "base"))))
  c(list(R = format(getRversion())), sapply(packages, function(p) unname(getNamespaceVersion(p)), simplify = FALSE))
})"""


def request(action: str, text: str, values: Node, seed: int | None = None) -> dict[str, Node]:
    """What R is asked to do, in the form that both the worker and a record's hash take."""
    if seed is not None and not (hasattr(seed, "__index__") and abs(seed) < 2**31):
        raise InputError(f"seed must be a whole number within ±{2**31 - 1}, not {seed!r}.")
    return {"action": wire.text(action), "text": to_r(text), "values": values, "seed": to_r(seed)}


def r_file(file: str | os.PathLike[str]) -> Path:
    path = Path(file).resolve()
    if not path.is_file():
        raise InputError(f"There is no R file at {path}. Check the path.")
    return path


class Caller(ABC):
    """`eval` and `call`, for whatever can answer a request: R itself, or a record of it."""

    @abstractmethod
    def answer(self, asked: dict[str, Node], timeout: float | None = None) -> Node: ...

    @abstractmethod
    def source(self, file: str | os.PathLike[str]) -> list[Path]: ...

    def eval(
        self, code: str, /, *, seed: int | None = None, timeout: float | None = None, **values: Any
    ) -> Any:
        """Run R code and return its last value, or None after an assignment.

        Keywords become variables, and the code then runs in a scope of its own.
        """
        return from_r(self.answer(request("eval", code, to_r(values, "values"), seed), timeout))

    def call(
        self,
        function: str,
        /,
        *arguments: Any,
        seed: int | None = None,
        timeout: float | None = None,
        named: Mapping[str, Any] | None = None,
        **keywords: Any,
    ) -> Any:
        """Call an R function, such as "fit" or "stats::mad", after `set.seed(seed)` if one is given.

        `na_rm=` finds a parameter called `na.rm`. A function with a `seed` parameter of its own is
        passed the seed too. `named` holds arguments whose names are taken here or are not Python's.
        """
        keywords = {**keywords, **(named or {})}
        values = [to_r(value, f"argument {i}") for i, value in enumerate(arguments, 1)]
        values += [to_r(value, name) for name, value in keywords.items()]
        names = {"names": wire.text(*[""] * len(arguments), *keywords)} if keywords else {}
        return from_r(
            self.answer(request("call", function, Node("list", values, names), seed), timeout)
        )


class RSession(Caller):
    """An R in a process of its own, so that nothing it does can harm this one.

    If R quits, crashes, passes `timeout` seconds or is interrupted, the next call starts a new R
    and sources the same files again. Warnings arrive as `RWarning`. What R prints goes to Python's
    stdout and stderr unless `echo` is false, and the last call's is kept in `output`.
    """

    def __init__(self, *, timeout: float | None = DEFAULT_SECONDS, echo: bool = True) -> None:
        self.timeout, self.echo, self.output = timeout, echo, ""
        self._sources: list[Path] = []
        self._lock = threading.RLock()
        self._worker = Worker()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the R process and any that it started."""
        self._worker.kill()

    def source(self, file: str | os.PathLike[str], *, timeout: float | None = None) -> list[Path]:
        """Run an R file from its own folder. Return it and the files that it sourced in turn."""
        path = r_file(file)
        with self._lock:
            others = self.answer(request("source", str(path), Node("NULL")), timeout)
            self._sources.append(path)
        return [path, *map(Path, others.values)]

    def forget(self) -> None:
        """Remove every variable and function from R's workspace. Loaded packages stay."""
        with self._lock:
            self._sources.clear()
            self.eval("base::rm(list = base::ls(all.names = TRUE))")

    def versions(self) -> dict[str, str]:
        """The versions of R and of each package loaded so far."""
        return dict(self.eval(_VERSIONS))

    def answer(self, asked: dict[str, Node], timeout: float | None = None) -> Node:
        with self._lock:
            if not self._worker.alive:
                self._restart()
            status, warned, value = self._exchange(
                asked, self.timeout if timeout is None else timeout, self.echo
            )
        for message in warned:
            warnings.warn(message, RWarning, stacklevel=3)
        if status == "unconvertible":
            raise ConversionError(
                f"{value.values[0]}, which Python cannot hold. Leave out that part, or set that attribute to NULL."
            )
        if status == "error":
            raise RError(f"R stopped: {value.values[0]}")
        return value

    def _restart(self) -> None:
        self._worker.kill()
        self._worker = Worker()
        for path in self._sources:
            status, _, value = self._exchange(
                request("source", str(path), Node("NULL")), self.timeout, False
            )
            if status != "ok":
                self._worker.kill()
                raise RError(
                    f"R restarted, but {path} no longer runs: {value.values[0]}. Mend it, or call forget()."
                )

    def _exchange(
        self, asked: dict[str, Node], seconds: float | None, echo: bool
    ) -> tuple[str, Any, Node]:
        def hear(stream: str, text: str) -> None:
            if len(self.output) < KEPT_OUTPUT:
                self.output += text
            if echo:
                getattr(sys, stream).write(text)

        self.output = ""
        asked = {**asked, "folder": wire.text(str(Path.cwd()))}
        message = Node("list", list(asked.values()), {"names": wire.text(*asked)})
        status, warned, value = wire.unpack(
            self._worker.exchange(wire.pack(message), seconds, hear)
        ).values
        return status.values[0], warned.values, value
