"""Keep R's answers in a file, and give them again where there is no R."""

import contextlib
import hashlib
import json
import os
from pathlib import Path
from typing import Any

from port.files import write_files
from port.harness.convert.wire import Node
from port.harness.errors import RecordError, RError
from port.harness.records.json_format import fingerprint, from_json, to_json
from port.harness.session.r_session import Caller, RSession, r_file

FORMAT = 1


class Recorder(Caller):
    """Passes requests to R and notes each answer, for `save` to write."""

    def __init__(self, session: RSession, path: str | os.PathLike[str]) -> None:
        self.session, self.path = session, Path(path)
        self.steps: list[dict[str, Any]] = []

    def source(self, file: str | os.PathLike[str]) -> list[Path]:
        files = self.session.source(file)
        hashes = {os.path.relpath(each, files[0].parent): _hash(each) for each in files}
        self.steps.append({"source": files[0].name, "files": hashes})
        return files

    def answer(self, asked: dict[str, Node], timeout: float | None = None) -> Node:
        step = _step(asked)
        try:
            result = self.session.answer(asked, timeout)
        except RError as problem:
            if type(problem) is RError:  # an error is an answer too; a crash or a timeout is not
                self.steps.append(step | {"error": str(problem)})
            raise
        self.steps.append(step | {"result": to_json(result)})
        return result

    def save(self, *, finished: bool = True) -> None:
        """Write the record. A run that stopped early leaves alone a record that goes on from the same start."""
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            if (
                not finished
                and json.loads(self.path.read_bytes())["steps"][: len(self.steps)] == self.steps
            ):
                return
        record = {"format": FORMAT, "versions": self.session.versions(), "steps": self.steps}
        write_files(
            {
                self.path: (
                    json.dumps(record, indent=1, ensure_ascii=False, allow_nan=False) + "\n"
                ).encode()
            }
        )


class Replayer(Caller):
    """Answers the recorded requests in their order, and refuses any other.

    Given a session, it holds the requests to the record in the same way but lets R answer.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        session: RSession | None = None,
        remedy: str = "Record it with R.",
    ) -> None:
        self.path, self.session, self.remedy = Path(path), session, remedy
        try:
            record = json.loads(self.path.read_bytes())
            if record["format"] > FORMAT:
                raise RecordError(
                    f"{path} is in format {record['format']}, from a later lsqport. Upgrade lsqport."
                )
            self.versions: dict[str, str] = record["versions"]
            self._steps = iter([dict(step) for step in record["steps"]])
        except FileNotFoundError:
            raise RecordError(f"There is no record of R's results at {path}. {remedy}") from None
        except (OSError, ValueError, KeyError, TypeError):
            raise self._damaged() from None

    def source(self, file: str | os.PathLike[str]) -> list[Path]:
        path, step = r_file(file), next(self._steps, {})
        if step.get("source") != path.name or "files" not in step:
            raise self._stale(f"it did not source {path.name} at this point")
        for name, recorded in step["files"].items():
            if _hash(path.parent / name) != recorded:
                raise self._stale(f"{name} has changed")
        return (
            self.session.source(path)
            if self.session
            else [path.parent / name for name in step["files"]]
        )

    def answer(self, asked: dict[str, Node], timeout: float | None = None) -> Node:
        step = next(self._steps, {})
        (action, text), (_, inputs) = _step(asked).items()
        if step.get(action) != text:
            raise self._stale(f"it has no {action} of {text[:60]!r} at this point")
        if step.get("inputs") != inputs:
            raise self._stale(f"the inputs or the seed of {text[:60]!r} have changed")
        if self.session:
            return self.session.answer(asked, timeout)
        if "error" in step:
            raise RError(step["error"])
        try:
            return from_json(step["result"])
        except (ValueError, KeyError, TypeError):
            raise self._damaged() from None

    def _stale(self, why: str) -> RecordError:
        return RecordError(f"The record {self.path} is stale: {why}. {self.remedy}")

    def _damaged(self) -> RecordError:
        return RecordError(
            f"{self.path} is damaged, or is not a record. Restore it from git. Or: {self.remedy}"
        )


def _step(asked: dict[str, Node]) -> dict[str, Any]:
    inputs = fingerprint(Node("list", [asked["values"], asked["seed"]]))
    return {asked["action"].values[0]: asked["text"].values[0], "inputs": inputs}


def _hash(path: Path) -> str | None:
    """git may change a file's line ends, which changes nothing for R."""
    return (
        hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
        if path.is_file()
        else None
    )
