"""Run the port under one edit after another, to find those with which it agrees with R.

The edits are budgeted by count, so that a busy machine tries the same ones as an idle one.
"""

import ast
import contextlib
from collections.abc import Callable, Iterable, Iterator
from itertools import batched
from typing import Any, NamedTuple

from port.harness.explain.edits import proposals
from port.harness.python.watched import SLOWEST, Probe, WatchedPort
from port.harness.python.worker.decoding import loads
from port.harness.python.worker.edit import Edit
from port.harness.python.worker.further import CHECKPOINT
from port.harness.tracing.log import Event

MOST_LINES = 100_000_000
"""How many lines of Python, the libraries' too, the runs of one search may come to."""
FEWEST_EDITS = 20
"""A port that is too long to run this often is not searched."""
LINES_TO_JUDGE = 15_000
"""What it takes to compile a run and to judge its result."""
LINES_IN_A_BATCH = 4_000_000
MOST_IN_A_BATCH = 100
"""Each batch has a fork to itself, which takes some milliseconds to make."""
CELLS_IN_A_LINE = 10
"""To work out this many numbers in compiled code counts as one line."""
MOST_SECONDS = 2.0
"""Of the processor's time. Work in compiled code that takes longer is not searched either."""
LEAST_SECONDS = 0.02
MOST_FALSE_HOPES = 12
"""After this many edits have failed the whole check, there is likely a second fault."""


class Checkpoint(NamedTuple):
    """An early value that a mended port must share with R, so that most trials can end there."""

    event: Event
    is_right: Callable[[object], bool]


class Standard(NamedTuple):
    """What an edited port must do."""

    mends: Callable[[Any], bool] | None
    """Whether the result that differed would now pass. A plot has no such quick test."""
    agrees: Callable[[Any, dict[str, bytes]], bool]
    """Whether the whole check would, given a whole run's answer and the files that it wrote."""


class Trials:
    """The edits of one port, as far as a checkpoint if there is one.

    `cells` is how many numbers a run works out. A port that stops too early will take `growth`
    times as long once it is mended.
    """

    def __init__(
        self,
        port: WatchedPort,
        standard: Standard,
        checkpoint: Checkpoint | None,
        *,
        cells: int,
        growth: float,
    ) -> None:
        self.port = port
        self.standard = standard
        self.checkpoint = checkpoint
        self._probe = Probe() if checkpoint is None else _probe(port, checkpoint.event)
        self._verdicts: dict[int, bool] = {}
        self._remedies: list[Edit] = []
        self._false_hopes = 0
        self._lines = MOST_LINES
        self._seconds = port.seconds
        effort = port.effort(self._probe, MOST_SECONDS, MOST_LINES // FEWEST_EDITS)
        if effort is not None:
            self._lines = int(growth * (effort.lines + cells / CELLS_IN_A_LINE)) + LINES_TO_JUDGE
            self._seconds = effort.seconds * growth
        self._seconds = SLOWEST * self._seconds + LEAST_SECONDS

    @property
    def budget(self) -> int:
        """How many edits a search may try."""
        count = MOST_LINES // self._lines
        return count if count >= FEWEST_EDITS and self.standard.mends else 0

    def mending(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        """Yield those that mend the result that differed, or the value at the checkpoint."""
        if self.standard.mends is None:
            yield from filter(self.is_a_remedy, edits)
            return
        size = max(1, min(MOST_IN_A_BATCH, LINES_IN_A_BATCH // self._lines))
        for batches in batched(batched(edits, size, strict=False), self.port.forks, strict=False):
            for edit, answer in self.port.tried(batches, self._seconds, self._probe):
                if self._is_right(answer):
                    yield edit

    def is_a_remedy(self, edit: Edit) -> bool:
        """Whether the whole port still runs with an edit, and every result then agrees."""
        if edit in self._remedies:
            return True
        if self._false_hopes >= MOST_FALSE_HOPES:
            return False
        agrees = False
        answer, files = self.port.whole(edit)
        with contextlib.suppress(Exception):  # an edited port may return anything at all
            reached, value = loads(answer or b"", str(self.port.space.base))
            agrees = reached == "result" and self.standard.agrees(value, files)
        if agrees:
            self._remedies.append(edit)
        else:
            self._false_hopes += 1
        return agrees

    def flattens(self, edit: Edit) -> bool:
        """Whether it puts a zero, a NaN or a constant where an expression had real values."""
        spans = proposals.values_around(edit)
        return any(self.port.varies(edit, *span) == [True, False] for span in spans)

    def _is_right(self, answer: bytes) -> bool:
        """Many edits give one and the same answer, which is judged once."""
        key = hash(answer)
        if key not in self._verdicts:
            self._verdicts[key] = False
            with contextlib.suppress(Exception):
                reached, value = loads(answer, str(self.port.space.base))
                if reached == "checkpoint" and self.checkpoint:
                    self._verdicts[key] = self.checkpoint.is_right(value)
                elif reached == "result" and self.standard.mends:
                    self._verdicts[key] = self.standard.mends(value)
        return self._verdicts[key]


def _probe(port: WatchedPort, event: Event) -> Probe:
    """The edit that shows a variable to the checkpoint, just after its statement."""
    source = port.parsed[event.site.file]
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Assign | ast.AugAssign) and node.lineno == event.site.line:
            end = source.span(node)[1]
            text = f"; {CHECKPOINT}({event.site.variable})"
            return Probe(Edit(source, end, end, text, 0, 0, proposals.own_lines(node)), event.run)
    return Probe()
