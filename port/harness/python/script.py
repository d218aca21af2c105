"""The Python side of a script's check."""

import contextlib
import mmap
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from port.harness.documents import Document
from port.harness.python import port
from port.harness.python.port import Settings, WorkerPort
from port.harness.python.watched import WatchedPort
from port.harness.python.worker.decoding import loads
from port.harness.running.run import Output, Run
from port.harness.running.workspace import Workspace
from port.harness.tracing.draws import Draw, Plan, Site


class PythonScript:
    """One script or notebook, in a worker."""

    def __init__(
        self, document: Document, space: Workspace, settings: Settings, *, pictures: bool
    ) -> None:
        self.document = document
        self.space = space
        self.pictures = pictures
        self.plan: Plan | None = None
        """How its draws are answered from R's stream, if they are."""
        path = document.path
        self.worker = WorkerPort(path.name, space, self._job, settings, path, document.plain(None))

    def restart(self, plan: Plan | None) -> None:
        """Drop any run so far, and start one with this plan for its draws."""
        self.plan = plan
        if plan is not None:  # NumPy's generators must be replaced before a library takes one
            self.worker.code = ""
        self.worker.start()

    @property
    def draws(self) -> list[Draw]:
        """What it drew, if it had a plan."""
        log = self.worker.answer().get("draws") or {"sites": [], "calls": []}
        sites = [Site(*fields) for fields in log["sites"]]
        return [Draw(sites[site], stretch, tuple(rest)) for site, stretch, *rest in log["calls"]]

    @property
    def has_rs_stream(self) -> bool:
        """Whether, though it had a plan, it drew from an `RRandom` of its own instead."""
        return bool((self.worker.answer().get("draws") or {}).get("has_rs_stream"))

    def run(self) -> Run:
        """Wait for it."""
        described = self.worker.answer().get("outputs", [])
        return self.worker.run(self.outputs(described, self._values()), self._place)

    def further_run(self, described: list[dict[str, Any]], files: dict[str, bytes]) -> Run:
        """A whole run that has just been made with an edit, and that wrote these files."""
        return Run([*self.outputs(described, self._values()), *Output.of_files(files)])

    def outputs(self, described: list[dict[str, Any]], values: Any) -> list[Output]:
        """Those that the worker describes, given the bytes of their values."""
        outputs: list[Output] = []
        for fields in described:
            start = fields.pop("start", None)
            load = partial(_value, values, start, fields.get("size", 0), str(self.space.base))
            inputs = [outputs[number] for number in fields.pop("inputs", [])]
            fields["text"] = self.space.restored(fields.get("text", ""))
            outputs.append(Output(load=load, inputs=inputs, **fields))
        return outputs

    def _values(self) -> Any:
        file = self.space.own / "values"
        if not file.is_file() or not file.stat().st_size:
            return b""
        with file.open("rb") as opened:
            values = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
        with contextlib.suppress(OSError):  # the mapping outlives the file, except on Windows
            file.unlink()
        return values

    def raising_line(self) -> int:
        """The script's innermost line that was running when it stopped, or 0 if none was."""
        frames = (self.worker.answer()["error"] or {}).get("frames", [])
        lines = [line for file, line in frames if self._is_own(file)]
        return lines[-1] if lines else 0

    def _is_own(self, file: str) -> bool:
        return Path(self.space.restored(file)) == self.document.path

    def watched(
        self, output: Output
    ) -> contextlib.AbstractContextManager[Callable[[], WatchedPort]]:
        """Start a worker for further runs, which end once they have made one of its outputs.

        Their result is a variable's value, a file's bytes, or else the arguments for `outputs`.
        """

        def job(libraries: list[str]) -> dict[str, Any]:
            code = self.document.plain(output.last_line or None)
            rest = self.document.plain(None).removeprefix(code)
            written = None
            if output.way == "written":
                written = str(self.space.copy_of(self.space.project / output.name))
            return self._job(libraries) | {
                "code": self.space.redirected(code),
                "rest": self.space.redirected(rest),
                "variable": output.name if output.way == "assigned" else None,
                "written": written,
            }

        return self.worker.watched(job, self.document.path)

    def _job(self, _: list[str]) -> dict[str, Any]:
        redirected = self.space.redirected
        cells = self.document.cells
        return {
            "script": str(self.space.copy_of(self.document.path)),
            "code": redirected(self.document.code),
            "cells": cells
            and [(first, redirected(code), goes_on) for first, code, goes_on in cells],
            "values": str(self.space.own / "values"),
            "pictures": self.pictures,
            "draws": self.plan and self.plan.as_plain(),
        }

    def _place(self, file: str, line: int) -> str:
        return self.document.place(line) if self._is_own(file) else port.line_of(file, line)


def _value(values: Any, start: int | None, size: int, base: str) -> Any:
    if start is None:
        return None
    value = loads(memoryview(values)[start : start + size], base)
    if hasattr(values, "madvise"):  # or the pages that were read would stay in memory as well
        values.madvise(mmap.MADV_DONTNEED)
    return value
