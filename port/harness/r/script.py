"""Answer the request to run an R script, which runs in a scratch copy of its project."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from port.harness import documents
from port.harness.errors import RError
from port.harness.r import installation, libraries
from port.harness.r.caller import Read, Request
from port.harness.running.workspace import Scratch
from port.harness.values import wire
from port.harness.values.kinds import to_r
from port.harness.values.wire import Node

HERE = Path(__file__).parent
R_FILES = [HERE / "ggplots.R", HERE / "script_functions.R", HERE / "script.R"]

MOST_PATHS = 1000

Ask = Callable[[Request], tuple[Node, list[Read]]]


def run(request: Request, ask: Ask, rewritten: Mapping[str, str]) -> tuple[Node, list[Read]]:
    """Return what the script left, and which of the project's own files it read.

    `rewritten` has code to run in place of that in some of the files.
    """
    script = Path(str(request.file))
    code = rewritten.get(str(script)) or documents.read(script, "r").code
    with Scratch(script, code) as scratch:
        for file, text in rewritten.items():
            if Path(file) != script and Path(file).is_relative_to(scratch.project):
                scratch.copy_of(Path(file)).write_text(scratch.redirected(text), encoding="utf-8")
        given = [scratch.redirected(code), scratch.script.as_posix(), scratch.base.as_posix()]
        own_libraries = libraries.of_script(installation.r_home(), script, scratch.project)
        arguments = Node("list", [*map(to_r, given), wire.text(*own_libraries), request.values])
        values = Node("list", [arguments], {"names": wire.text("arguments")})
        runner = "\n".join(file.read_text(encoding="utf-8") for file in R_FILES)
        start = (
            f"do.call(local({{\n{runner}\nrun.script}}, new.env(parent = baseenv())), arguments)"
        )
        try:
            left, reads = ask(Request("eval", start, values))
        except RError as problem:
            raise type(problem)(scratch.in_the_project(str(problem))) from None
        _add_files(left, scratch.written())
        _restore_paths(left, scratch)

    own_reads = [Read("file", script)]
    for kind, path in reads:
        own_reads.append(Read(kind, Path(scratch.in_the_project(str(path)))))
    return left, [read for read in own_reads if read.kind != "working-folder"]


def _add_files(left: Node, written: dict[str, str | None]) -> None:
    """They go in the answer, so that a record holds them too."""
    files = Node("list", list(map(to_r, written.values())), {"names": wire.text(*written)})
    left.values.append(files)
    left.attributes["names"] = wire.text(*left.attributes["names"].values, "files")


def _restore_paths(node: Node, scratch: Scratch) -> None:
    """A variable that holds a path must not depend on where the copy was."""
    if node.type == "list":
        for part in node.values:
            _restore_paths(part, scratch)
    elif node.type == "character" and len(node.values) <= MOST_PATHS:
        node.values = np.array(
            [text and scratch.in_the_project(text) for text in node.values], object
        )
