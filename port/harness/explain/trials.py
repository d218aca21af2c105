"""Run the port under one edit after another, to find those with which it agrees with R."""

import ast
import builtins
import itertools
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from port.harness.explain.edits import proposals, sandbox
from port.harness.explain.edits.edit import Edit
from port.harness.explain.suspects import Suspect, cheapest_first
from port.harness.python.worker.watched import WatchedPort
from port.harness.tracing.log import Event

ROUNDS = (2.5, 4.0, 10.0)
"""Edits are proposed in rounds, up to each of these costs, since the rare ones are many."""
BATCH_SECONDS = 0.02
MOST_IN_A_BATCH = 30
SLOWEST = 4
"""An edited port may take this many times as long as a right one should."""
LEAST_SECONDS = 0.01
CHECKPOINT = "_lsqport_checkpoint"


class Checkpoint(NamedTuple):
    """An early value that a mended port must share with R, so that most trials can end there."""

    event: Event
    is_right: Callable[[object], bool]


class _MissedError(BaseException):
    """An edited port has reached the checkpoint with the wrong value."""


class Trials:
    """The edits of one port, and the test that they must pass.

    `run_seconds` is how long a right port should take.
    """

    def __init__(
        self, port: WatchedPort, agrees: Callable[[object], bool], run_seconds: float
    ) -> None:
        self.port = port
        self.agrees = agrees
        self.run_seconds = max(run_seconds, 1e-6)

    def remedies(
        self,
        suspects: list[Suspect],
        seconds: float,
        checkpoints: list[Checkpoint | None],
        most: float = ROUNDS[-1],
    ) -> Iterator[Edit]:
        """Yield the edits that work, cheapest first, up to a cost of `most`.

        Each round's edits are tried with each checkpoint in turn, where None is none at all.
        """
        deadline = time.monotonic() + seconds
        least = 0.0
        for cost in [*(each for each in ROUNDS if each < most), most]:
            edits = cheapest_first(suspects, least, cost) if time.monotonic() < deadline else []
            for checkpoint in checkpoints:
                seconds_left = deadline - time.monotonic()
                if edits and seconds_left > 0:
                    yield from self._working(edits, seconds_left / len(checkpoints), checkpoint)
            least = cost

    def _working(
        self, edits: list[Edit], seconds: float, checkpoint: Checkpoint | None
    ) -> Iterator[Edit]:
        size = max(1, min(MOST_IN_A_BATCH, int(BATCH_SECONDS / self.run_seconds)))
        probe = checkpoint and self._probe(checkpoint.event)

        def try_batch(start: int) -> list[int]:
            numbers = range(start, min(start + size, len(edits)))
            return [number for number in numbers if self._works(edits[number], probe, checkpoint)]

        for numbers in sandbox.results(try_batch, range(0, len(edits), size), seconds):
            yield from (edits[number] for number in numbers)

    def _probe(self, event: Event) -> Edit | None:
        """The edit that shows a variable to the checkpoint, just after its statement."""
        source = self.port.parsed[event.site.file]
        for node in ast.walk(source.tree):
            if isinstance(node, ast.Assign | ast.AugAssign) and node.lineno == event.site.line:
                end = source.span(node)[1]
                text = f"; {CHECKPOINT}({event.site.variable})"
                return Edit(source, end, end, text, 0, 0, proposals.own_lines(node))
        return None

    def _works(self, edit: Edit, probe: Edit | None, checkpoint: Checkpoint | None) -> bool:
        runs = itertools.count(1)

        def check(value: object) -> None:
            if checkpoint and next(runs) == checkpoint.event.run and not checkpoint.is_right(value):
                raise _MissedError

        setattr(builtins, CHECKPOINT, check)
        try:
            with sandbox.time_limit(SLOWEST * self.run_seconds + LEAST_SECONDS):
                result = self.port.call_edited([edit, probe] if probe else [edit])
            return self.agrees(result)
        except BaseException:  # most edits break the port, and in any way
            return False
