"""The R side of a script's check."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from port.harness import documents
from port.harness.documents import Document
from port.harness.errors import RError, refusing_deep_nesting
from port.harness.r import draws, installation, libraries
from port.harness.r.caller import Caller, Request
from port.harness.r.preloading import NOTHING, Preload, leading_packages
from port.harness.r.session import RSession, stopped
from port.harness.running.run import Ending, Output, Run
from port.harness.running.workspace import Workspace
from port.harness.tracing.draws import DrawLog
from port.harness.values.kinds import from_r, to_r
from port.harness.values.wire import Node

HERE = Path(__file__).parent
RUNNER = ["outputs.R", "variables.R", "noise.R", "base_plots.R", "ggplots.R", "draws.R", "script.R"]
NEVER_RAN = ("there is no package called", "<text>:")
"""R's errors that show a missing package, or code that does not parse."""
FIELDS = {
    "line",
    "last_line",
    "text",
    "is_result",
    "is_plain",
    "size",
    "problem",
    "is_final",
    "code",
}
FIELDS |= {"has_drawn", "is_own", "is_chosen", "is_title", "precision", "noise", "system"}


class RScript:
    """One R script or document. Like `Original`, it can be loaded and called, and so be watched."""

    def __init__(self, document: Document, space: Workspace, timeout: float) -> None:
        self.document = document
        self.space = space
        self.timeout = timeout
        self.is_document = document.path.suffix.lower() in documents.MARKDOWN
        self.zone: str | None = None
        self.kind_code = 0
        self.seed: int | None = None
        """If there is one, the stream starts from it, and the script's draws are logged."""
        self.draws: DrawLog | None = None
        self.is_from_an_old_record = False
        self.variable = ".none"
        """In a watched run, the variable that is its result."""
        self.last_line: int | None = None
        """The line at which a watched run stops."""
        self._code = document
        self._sourced: list[Path] = []
        self._rewritten: Mapping[str, str] = {}

    @refusing_deep_nesting()
    def run(self, r: Caller, *, pictures: bool, keep_variables: bool) -> Run:
        """Run it. Working that is not kept can be read only while `r` stays as it is."""
        settings = self._settings(self.document.code) if r.live else {}
        settings["keep.variables"] = keep_variables or r is not r.live  # a record keeps them
        path = self.document.path
        values = to_r({"pictures": pictures})
        request = Request("script", path.name, values, settings=settings, script=path)
        reply = r.reply(request, self.timeout)
        if reply.error is not None:
            raise RError(reply.error)
        left = reply.value
        if left.part("outputs").type == "NULL":
            self.is_from_an_old_record = True
            return _old_run(from_r(left))

        error = from_r(left.part("stopped.at"))
        if error and any(words in error for words in NEVER_RAN):
            raise RError(stopped(error))
        self.zone = from_r(left.part("zone"))
        self.kind_code = from_r(left.part("kind.code"))
        self.draws = draws.read(left.part("draws"))
        if self.is_document:
            self._code = self.document.only(from_r(left.part("lines.run")))
        if r.live:
            read = [each.path for each in r.live.reads if each.kind == "file"]
            self._sourced = [
                path for path in read if path.suffix.lower() == ".r" and path.is_file()
            ]
        outputs = _outputs(left.part("outputs").values, r.live)
        return Run([*outputs, *Output.of_files(reply.files)], Ending(error, reply.warnings))

    @property
    def sources(self) -> dict[str, str]:
        """The code that a watched run runs: the script's, and that of the R files that it read."""
        others = {str(path): path.read_text("utf-8-sig", "replace") for path in self._sourced}
        return others | {str(self.document.path): self._code.plain(self.last_line)}

    @property
    def preload(self) -> Preload:
        """What may be loaded ahead. A start-up file could name other libraries first."""
        if self.is_document or libraries.profile_folder(self.document.path, self.space.project):
            return NOTHING
        return Preload(leading_packages(self.document.code), os.environ.get("TZ"))

    def load(self, r: Caller, rewritten: Mapping[str, str]) -> None:
        """Take this code in place of its own, from now on."""
        self._rewritten = rewritten

    def call(self, r: RSession) -> Any:
        """Run it, and return its variable."""
        settings = self._settings(self._rewritten.get(str(self.document.path), ""))
        return from_r(
            r.answer(Request("script", "", settings=settings | {"variable": self.variable}))
        )

    def _settings(self, code: str) -> dict[str, object]:
        space = self.space
        path = self.document.path
        settings: dict[str, object] = {
            "runner": [(HERE / name).read_text("utf-8") for name in RUNNER],
            "code": space.redirected(code),
            "file": space.copy_of(path).as_posix(),
            "is.document": self.is_document,
            "zone": os.environ.get("TZ"),
            "seed": self.seed,
        }
        if path.suffix.lower() == ".qmd":
            settings["defaults"] = documents.execute_options(path, self.document.code)
        if folder := libraries.profile_folder(path, space.project):
            settings["profile.folder"] = space.copy_of(folder).as_posix()
            settings["libraries"] = libraries.named_in(installation.r_home(), folder)
        return settings


def _outputs(described: list[Node], session: RSession | None) -> list[Output]:
    outputs: dict[int, Output] = {}
    links = []
    for node in described:
        names = node.attributes["names"].values
        fields = {
            name: from_r(part)
            for name, part in zip(names, node.values, strict=True)
            if name != "value"
        }
        number = fields["number"]
        load = partial(from_r, node.part("value"))
        if "value" not in names and fields["way"] == "assigned":
            load = partial(_fetched, session, number)
        own = {
            name: value for name, value in fields.items() if name in FIELDS and value is not None
        }
        outputs[number] = Output(fields["way"], fields["name"], load, **own)
        links.append((outputs[number], fields))
    for output, fields in links:
        output.inputs = [outputs[each] for each in fields.get("inputs") or [] if each in outputs]
        output.glance = outputs.get(fields.get("glance", 0))
    return list(outputs.values())


def _fetched(session: RSession | None, number: int) -> Any:
    return session and session.eval(f".lsqport.value({number})")


def _old_run(left: dict[str, Any]) -> Run:
    """Up to format 2, a record held a script's last variables, its ggplots and its tables."""
    outputs = []
    for name, value in dict(left["variables"]).items():
        if name not in left["counters"] and value is not None:
            line = dict(left["lines"]).get(name, 0)
            precision = dict(left["precisions"]).get(name, 0)
            outputs.append(
                Output(
                    "assigned",
                    name,
                    partial(_same, value),
                    line,
                    line,
                    is_final=True,
                    precision=precision,
                )
            )
    for plot in left["plots"]:
        fields = {
            name: part for name, part in plot.items() if name not in ("name", "file", "is_drawn")
        }
        line = fields.get("line") or 0
        outputs.append(
            Output(
                "drawn",
                plot.get("name") or "plot",
                partial(_same, fields),
                line,
                line,
                system="ggplot",
            )
        )
    tables = {name: text.encode() for name, text in dict(left["files"]).items() if text is not None}
    return Run([*outputs, *Output.of_files(tables)])


def _same(value: object) -> object:
    return value
