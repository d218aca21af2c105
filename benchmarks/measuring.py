"""Time one job in lsqport and in its peers, once they are seen to give the same answer."""

import gc
import math
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from port.harness import RSession, compare

HERE = Path(__file__).parent
BUDGET_SECONDS = 1.0
HEADER = "| job | lsqport | peers | times the fastest | target |\n|---|--:|---|--:|---|"


def seconds_for(work: Callable[[], object], repeats: int = 1) -> float:
    """How long it takes to do the work this many times."""
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    return time.perf_counter() - start


def best_seconds(work: Callable[[], object]) -> float:
    """The best of at least three rounds. Within a round, a quick job is repeated."""
    if seconds_for(work) < 0.005:  # a small job is compiled only after many calls
        seconds_for(work, 1000)
    best = math.inf
    repeats = 1
    rounds = 0
    deadline = time.perf_counter() + BUDGET_SECONDS
    while rounds < 3 or time.perf_counter() < deadline:
        gc.collect()
        took = seconds_for(work, repeats)
        best = min(best, took / repeats)
        rounds += 1
        if took < 0.01:
            repeats *= 8
    return best


@dataclass
class InPython:
    """Work that is timed in this process."""

    work: Callable[[], Any]

    def answer(self) -> Any:
        """What it computes."""
        return self.work()

    def seconds(self) -> float:
        """Its best time."""
        return best_seconds(self.work)


@dataclass
class InR:
    """Work that is timed inside R, so that moving the data is not counted against it."""

    r: RSession
    code: str

    def answer(self) -> Any:
        """What it computes."""
        return self.r.eval(f"local({{{self.code}}})")

    def seconds(self) -> float:
        """Its best time."""
        code = f"best.seconds(function() {{{self.code}}}, budget)"
        return float(self.r.eval(code, budget=BUDGET_SECONDS))


Peers = Mapping[str, InPython | InR]


def process(*command: str | Path, read: Callable[[str], object] = str, **options: Any) -> InPython:
    """A whole process, start-up included. Its answer is what `read` makes of its output."""

    def run() -> object:
        done = subprocess.run(command, check=True, capture_output=True, text=True, **options)
        return read(done.stdout)

    return InPython(run)


def lsqport(*arguments: str | Path, **options: Any) -> InPython:
    """The command, as a whole process."""
    return process(Path(sys.executable).with_name("lsqport"), *arguments, **options)


@dataclass
class Job:
    """One row of a table of timings."""

    name: str
    ours: Callable[[], object] | InPython
    peers: Peers = field(default_factory=dict)
    times: float | None = None
    """The target: this many times as fast as the fastest peer."""
    under: float | None = None
    """Or the target in seconds, over and above `allowance` times the fastest peer's."""
    allowance: float = 0
    tolerance: dict[str, Any] = field(default_factory=dict)

    def row(self) -> str:
        """Check the answers, and then time each side."""
        ours = self.ours if isinstance(self.ours, InPython) else InPython(self.ours)
        self._check_answers(ours)
        seconds = ours.seconds()
        if not self.peers:
            return lone_row(self.name, seconds, self.under)

        others = {name: peer.seconds() for name, peer in self.peers.items()}
        fastest = min(others.values())
        peers = "; ".join(f"{name} {shown(each)}" for name, each in others.items())
        target = ""
        if self.times:
            target = f"{self.times:g}×: {_verdict(fastest / seconds >= self.times)}"
        elif self.under:
            is_met = seconds <= self.allowance * fastest + self.under
            target = f"{self.allowance:g}× its time + {shown(self.under)}: {_verdict(is_met)}"
        return f"| {self.name} | {shown(seconds)} | {peers} | {fastest / seconds:,.1f} | {target} |"

    def _check_answers(self, ours: InPython) -> None:
        answer = ours.answer()
        for name, peer in self.peers.items():
            result = compare(peer.answer(), answer, **self.tolerance)
            if not result.ok:
                raise AssertionError(
                    f"{self.name}: {name} gives another answer, so nothing was timed.\n{result}"
                )


def lone_row(name: str, seconds: float, under: float | None = None) -> str:
    """The row of a job that has no peer."""
    target = "" if under is None else f"under {shown(under)}: {_verdict(seconds < under)}"
    return f"| {name} | {shown(seconds)} | | | {target} |"


def shown(seconds: float) -> str:
    """A time, to three digits."""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def share(r: RSession, **values: object) -> None:
    """Put these values into R's workspace."""
    r.eval("invisible(list2env(values, globalenv())); NULL", values=values)


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"
