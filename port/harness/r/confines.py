"""R during a check: its requests lead into a copy of the project, and its replies back out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from port.harness.r.caller import Read, Reply, Request
from port.harness.r.preloading import NOTHING, Preload
from port.harness.running import refusals
from port.harness.running.policy import Policy
from port.harness.running.workspace import Workspace
from port.harness.values.wire import Node

MOST_PATHS = 1000
"""A longer vector of text among the arguments is taken for data."""


@dataclass
class Confines:
    """Where R works, and what else it may write to."""

    space: Workspace
    allowed: Sequence[Path] = ()
    is_further: bool = False
    """Whether it has run once already, and so may write nowhere else and use no network."""
    preload: Preload = NOTHING

    def prepare(self) -> tuple[Policy, dict[str, str]]:
        """Make the copy fresh, and return R's policy and its environment variables."""
        self.space.refresh()
        allowed = () if self.is_further else self.allowed
        return self.space.policy(allowed, is_isolated=self.is_further), self.space.variables

    def in_the_copy(self, request: Request) -> Request:
        """The request, with its paths into the project leading into the copy."""

        def redirected(text: str) -> str:
            return self.space.redirected(text, quoted=False)

        self.space.expect_changes()
        if request.action in ("source", "imports"):
            return replace(request, text=str(self.space.copy_of(Path(request.text))))
        if request.action == "call":
            return replace(request, values=_with_texts(request.values, redirected, "", MOST_PATHS))
        return request

    def in_the_project(
        self, request: Request, reply: Reply, reads: list[Read], content: memoryview
    ) -> tuple[Reply, list[Read]]:
        """The reply with the files that R wrote, and all that it read, by the project's paths."""
        space = self.space
        if re.search(re.escape(space.base.name.encode()), content):
            reply = Reply(
                _with_texts(reply.value, space.restored, space.base.name),
                reply.error and space.restored(reply.error),
                tuple(map(space.restored, reply.warnings)),
            )
        if request.action not in ("source", "call", "script", "package"):
            return reply, []
        changes = space.changes()
        reads = [
            Read(kind, Path(space.restored(str(path))))
            for kind, path in reads
            if not path.is_relative_to(space.own)
        ]
        reads += [Read("file", path) for path in changes.read]
        reads += [Read("folder", path) for path in changes.listed]
        return reply._replace(files=space.written_files(changes)), list(dict.fromkeys(reads))

    def needs_another_run(self, reply: Reply, printed: str, pid: int) -> bool:
        """Whether R was refused a write that a fuller copy allows."""
        in_a_script = reply.value.part("stopped.at").values
        complaints = [*reply.warnings, reply.error or "", *in_a_script, *printed.splitlines()]
        return refusals.needs_another_run(complaints, "R", self.space, pid)


def _with_texts(node: Node, change: Callable[[str], str], mark: str, most: float = np.inf) -> Node:
    """Change the texts, in those vectors that hold `mark` and are no longer than `most`."""
    attributes = {
        name: _with_texts(each, change, mark, most) for name, each in node.attributes.items()
    }
    values = node.values
    if node.type == "list":
        values = [_with_texts(part, change, mark, most) for part in values]
    elif node.type == "character" and len(values) <= most and mark in "".join(filter(None, values)):
        values = np.fromiter((text and change(text) for text in values), object, len(values))
    return Node(node.type, values, attributes)
