"""The R side of a script's check."""

import copy
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from port.harness.comparison.labels import same_name
from port.harness.comparison.selection import Selection
from port.harness.documents import Document
from port.harness.errors import refusing_deep_nesting
from port.harness.r.caller import Caller, Request
from port.harness.r.session import RSession
from port.harness.scripts.leavings import Leavings
from port.harness.values.attributes import RList
from port.harness.values.kinds import from_r, to_r

LAST_LINE = 10**9


class RScript:
    """One R script. Like `Original`, it can be loaded and called, and so can be watched."""

    def __init__(self, document: Document, timeout: float) -> None:
        self.document = document
        self.timeout = timeout
        self.sourced: list[Path] = []
        self.variable: str | None = None
        self._last_line = LAST_LINE
        self._rewritten: Mapping[str, str] = {}

    @refusing_deep_nesting()
    def leavings(self, r: Caller, selection: Selection, *, pictures: bool) -> Leavings:
        """Run it. Variables that are not selected stay in R, and so out of any record."""
        only = sorted({path[0] for path in selection.only})
        ignore = sorted(path[0] for path in selection.ignore if len(path) == 1)
        left = from_r(r.answer(self._request(only, ignore, pictures=pictures), self.timeout))
        if isinstance(r.live, RSession):
            read = [each.path for each in r.live.reads if each.kind == "file"]
            self.sourced = [path for path in read if path.suffix.lower() == ".r" and path.is_file()]
        return Leavings.from_r(self.document, left)

    def up_to(self, left: Leavings, variable: str | None) -> Self:
        """The part of the script that works out one variable, which is then its result."""
        part = copy.copy(self)
        part.variable = variable
        part._last_line = left.last_lines.get(variable or "", LAST_LINE)
        return part

    @property
    def sources(self) -> dict[str, str]:
        """The code of the script, and of the R files that it has been seen to read."""
        others = {str(path): path.read_text("utf-8-sig", "replace") for path in self.sourced}
        return others | {str(self.document.path): self.document.code}

    def load(self, r: Caller, rewritten: Mapping[str, str]) -> None:
        """Take this code in place of its files' own, from now on."""
        self._rewritten = rewritten

    def call(self, r: RSession) -> Any:
        """Run it, and return its variable."""
        request = self._request([str(same_name(self.variable or "?"))], [], pictures=False)
        variables = dict(from_r(r.run_script(request, None, self._rewritten))["variables"])
        return variables.get(self.variable)

    def _request(self, only: list[str], ignore: list[str], *, pictures: bool) -> Request:
        options = {
            "only": RList(only),
            "ignore": RList(ignore),
            "pictures": pictures,
            "last.line": self._last_line,
        }
        path = self.document.path
        return Request("script", path.name, to_r(options), file=str(path))
