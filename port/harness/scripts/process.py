"""Have a clean Python run a script in a scratch copy of its project."""

import contextlib
import os
import pickle
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from port.harness.documents import Document
from port.harness.errors import ScriptError
from port.harness.r import installation, libraries
from port.harness.running import processes
from port.harness.running.workspace import Scratch

NO_WINDOWS = {"MPLBACKEND": "agg", "BROWSER": "true", "PYTHONUTF8": "1"}
STARTING = "from port.harness.scripts.child import main; main()"


class Child:
    """One running job. `task` names a function of child.py."""

    def __init__(self, task: str, document: Document, scratch: Scratch, options: Any) -> None:
        self.document = document
        self.scratch = scratch
        own = scratch.base / ".lsqport"
        own.mkdir()
        self._answer = own / "answer"
        self._printed = own / "printed"
        redirected = document._replace(code=scratch.redirected(document.code))
        job = (task, redirected, scratch.script, scratch.base, self._answer, options)
        (own / "job").write_bytes(pickle.dumps(job))
        variables = os.environ | NO_WINDOWS | {"TMPDIR": str(own)}
        if task == "locate":  # its R starts in the copy, and still needs the libraries of here
            variables |= libraries.variables(installation.r_home())
        with self._printed.open("wb") as printed:
            self.process = processes.start_python(
                ["-c", STARTING, own / "job"],
                stdout=subprocess.DEVNULL,
                stderr=printed,
                env=variables,
            )

    def answer(self, timeout: float | None) -> Any:
        """Wait for what the task returns."""
        name = self.document.path.name
        try:
            status = self.process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise ScriptError(
                f"{name} did not finish in {timeout:g} s and was stopped. "
                "Look for an endless loop, or raise the timeout."
            ) from None
        if not self._answer.exists():
            printed = self._printed.read_text(errors="replace").strip().splitlines()
            why = self.scratch.in_the_project(printed[-1]) if printed else "it gave no reason"
            raise ScriptError(f"{name} ended with status {status} before it was done: {why}")
        return pickle.loads(self._answer.read_bytes())


@contextlib.contextmanager
def started(task: str, document: Document, options: Any) -> Iterator[Child]:
    """Start a job. On leaving, it and whatever it started are ended, and the copy is deleted."""
    with Scratch(Path(document.path), document.code) as scratch:
        child = Child(task, document, scratch, options)
        try:
            yield child
        finally:
            processes.end(child.process)
