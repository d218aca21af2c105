"""Run the port under one edit after another, to find those with which it agrees with R."""

import ast
import contextlib
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from port.harness.explain.edits import proposals
from port.harness.explain.suspects import Suspect, cheapest_first
from port.harness.python.watched import WatchedPort
from port.harness.python.worker.decoding import loads
from port.harness.python.worker.edit import Edit
from port.harness.python.worker.further import CHECKPOINT
from port.harness.tracing.log import Event

ROUNDS = (2.5, 4.0, 10.0)
"""Edits are proposed in rounds, up to each of these costs, since the rare ones are many."""
BATCH_SECONDS = 0.1
MOST_IN_A_BATCH = 100
"""Each batch has a fork to itself, which takes some milliseconds to make."""
SLOWEST = 4
"""An edited port may take this many times as long as a right one should."""
LEAST_SECONDS = 0.01


class Checkpoint(NamedTuple):
    """An early value that a mended port must share with R, so that most trials can end there."""

    event: Event
    is_right: Callable[[object], bool]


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
        self._verdicts: dict[tuple[int, int], bool] = {}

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
        deadline = time.monotonic() + seconds
        size = max(1, min(MOST_IN_A_BATCH, int(BATCH_SECONDS / self.run_seconds)))
        size = 1 if self.port.writes else size
        batches = [edits[start : start + size] for start in range(0, len(edits), size)]
        probe = checkpoint and self._probe(checkpoint.event)
        run = checkpoint.event.run if checkpoint else 0
        limit = SLOWEST * self.run_seconds + LEAST_SECONDS
        for start in range(0, len(batches), self.port.forks):
            if time.monotonic() > deadline:
                return
            tried = self.port.tried(batches[start : start + self.port.forks], limit, probe, run)
            hopeful = []
            for edit, answer in tried:
                is_late = time.monotonic() > deadline + seconds  # a large answer is slow to judge
                if not is_late and self._is_right(answer, checkpoint):
                    hopeful.append(edit)
            if probe and hopeful:
                shares = [hopeful[first :: self.port.forks] for first in range(self.port.forks)]
                answers = dict(self.port.tried(shares, limit, None, 0))
                hopeful = [
                    edit
                    for edit in hopeful
                    if edit in answers and self._is_right(answers[edit], None)
                ]
            yield from hopeful

    def _probe(self, event: Event) -> Edit | None:
        """The edit that shows a variable to the checkpoint, just after its statement."""
        source = self.port.parsed[event.site.file]
        for node in ast.walk(source.tree):
            if isinstance(node, ast.Assign | ast.AugAssign) and node.lineno == event.site.line:
                end = source.span(node)[1]
                text = f"; {CHECKPOINT}({event.site.variable})"
                return Edit(source, end, end, text, 0, 0, proposals.own_lines(node))
        return None

    def _is_right(self, answer: bytes, checkpoint: Checkpoint | None) -> bool:
        """Many edits give one and the same answer, which is judged once."""
        key = (hash(answer), id(checkpoint and checkpoint.event))
        if key not in self._verdicts:
            self._verdicts[key] = False
            with contextlib.suppress(Exception):  # an edited port may return anything at all
                reached, value = loads(answer, str(self.port.space.base))
                if reached == "checkpoint" and checkpoint:
                    self._verdicts[key] = checkpoint.is_right(value)
                elif reached == "result":
                    self._verdicts[key] = self.agrees(value)
        return self._verdicts[key]
