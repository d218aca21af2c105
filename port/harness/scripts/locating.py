"""Find where two scripts part. This runs in the Python script's own process."""

import ast
import contextlib
import copy
import time
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from port.harness.comparison.mutation import is_unchanged
from port.harness.comparison.tolerance import Tolerance
from port.harness.departures.departure import Departure
from port.harness.documents import Document
from port.harness.explain import locate
from port.harness.explain.edits.edit import Edit
from port.harness.python.worker.watched import WatchedPort, reachable_functions
from port.harness.r.session import RSession
from port.harness.r.watched import WatchedR
from port.harness.scripts import running
from port.harness.scripts.comparing import Target
from port.harness.scripts.r_script import RScript
from port.random.generator import RRandom

CHANGEABLE = (np.ndarray, pd.DataFrame, pd.Series, list, dict, set, RRandom)


def departure(
    document: Document,
    script: Path,
    base: Path,
    r_script: RScript,
    targets: list[Target],
    tolerance: Tolerance,
) -> Departure | str:
    """Where the first target parts or, if there is none, where the script raises."""
    with RSession(timeout=None) as r:
        running.confine(base)
        names = (targets[0].name, targets[0].python_name) if targets else None
        port = WatchedScript(document, script, names and names[1])

        def agrees(_: object) -> bool:
            finished = port.finished_variables()
            due = [each for each in targets if each.python_name in finished]
            return all(each.is_met_by(finished[each.python_name]) for each in due)

        from_r = targets[0].value if targets else None
        test = agrees if targets else None
        failure = locate.Failure(from_r, port.result, port.error, port.seconds, test, names)
        loosened = Tolerance(rtol=max(tolerance.rtol, 1e-9), atol=tolerance.atol)
        return locate.locate(WatchedR(r, r_script), port, failure, loosened)


class WatchedScript(WatchedPort):
    """A script, as a port whose result is one of its variables."""

    def __init__(self, document: Document, script: Path, variable: str | None) -> None:
        self.script_file = str(document.path)
        self.variable = variable
        self._namespace = running.fresh_namespace(script, lambda _: None)
        self._states: list[dict[str, Any]] = []
        """The variables before each top-level statement, so that an edited run can start there."""
        self._last_lines: dict[str, int] = {}
        self.result: object = None
        self.error: Exception | None = None
        self.seconds = 0.0
        self._run_plainly(ast.parse(document.code, document.path))

        helpers = reachable_functions(list(self._namespace.values()))
        helpers = [each for each in helpers if each.__code__.co_filename != self.script_file]
        super().__init__(helpers, lambda: None, {self.script_file: self._namespace})

    def _run_plainly(self, tree: ast.Module) -> None:
        """Run it statement by statement, and note which is the last to change each variable."""
        seconds = 0.0
        for statement in tree.body:
            self._states.append(_copied(self._namespace, self._states[-1:]))
            start = time.perf_counter()
            try:
                code = compile(ast.Module([statement], []), self.script_file, "exec")
                running.execute(code, self._namespace)
            except Exception as error:
                self.error = error
                return
            if not isinstance(statement, ast.Import | ast.ImportFrom):
                seconds += time.perf_counter() - start
            for name, value in self._namespace.items():
                if not _is_as_it_was(self._states[-1].get(name), value):
                    self._last_lines[name] = statement.end_lineno or 0
                    self.seconds = seconds if name == self.variable else self.seconds
        self.result = self._namespace.get(self.variable or "")

    def finished_variables(self) -> dict[str, Any]:
        """After an edited run: those that no later statement changes."""
        end = self._last_lines[self.variable or ""]
        return {
            name: self._namespace.get(name)
            for name, line in self._last_lines.items()
            if line <= end
        }

    def _call(self, modules: dict[str, types.CodeType]) -> object:
        return self._continued(0, modules[self.script_file])

    def call_edited(self, edits: list[Edit]) -> object:
        """Run from the first statement that is edited, as far as the variable is changed."""
        source = self.parsed[self.script_file]
        own = [edit for edit in edits if edit.source is source]
        first = (
            source.outermost(min(edit.statement.start for edit in own))
            if own == edits
            else source.tree.body[0]
        )
        last = source.outermost(self._last_lines[self.variable or ""])
        with self._editing(edits):
            return self._continued(
                source.tree.body.index(first), source.compiled(first, edits, last)
            )

    @contextlib.contextmanager
    def _editing(self, edits: list[Edit]) -> Iterator[None]:
        with super()._editing([edit for edit in edits if edit.source.file != self.script_file]):
            yield

    def _continued(self, position: int, code: types.CodeType) -> object:
        self._namespace.clear()
        self._namespace.update({"np": np} | _copied(self._states[position], []))
        running.execute(code, self._namespace)
        return self._namespace.get(self.variable or "")


def _is_as_it_was(before: object, after: object) -> bool:
    try:
        return before is after or (isinstance(after, CHANGEABLE) and is_unchanged(before, after))
    except (ValueError, TypeError):  # it holds objects that == cannot settle
        return False


def _copied(namespace: dict[str, Any], earlier: list[dict[str, Any]]) -> dict[str, Any]:
    """Variables that later statements cannot change. An earlier copy is reused where it can be."""
    copies = dict(namespace)
    shared: dict[int, Any] = {}
    for name, value in namespace.items():
        if name.startswith("__") or not isinstance(value, CHANGEABLE):
            continue
        olds = [
            state[name] for state in earlier if name in state and not isinstance(value, RRandom)
        ]
        if olds and _is_as_it_was(olds[0], value):
            copies[name] = shared.setdefault(id(value), olds[0])
            continue
        with contextlib.suppress(TypeError):  # it holds a module, or an open file
            copies[name] = copy.deepcopy(value, shared)
    return copies
