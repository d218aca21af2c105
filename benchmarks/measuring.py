"""Time one job in lsqport and in its peers, once they are seen to give the same answer."""

import gc
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from port.harness import RSession, compare

HERE = Path(__file__).parent
BUDGET_SECONDS = 1.0
HEADER = "| job | lsqport | peers | times the fastest | target |\n|---|--:|---|--:|---|"


def best_seconds(work: Callable[[], Any]) -> float:
    """The best of at least three rounds. Quick jobs are repeated within a round, to outlast the clock's grain."""
    began = time.perf_counter()
    work()
    for _ in range(
        1000 if time.perf_counter() - began < 0.005 else 0
    ):  # small jobs are compiled only after many calls
        work()
    best, repeats, rounds, began = float("inf"), 1, 0, time.perf_counter()
    while rounds < 3 or time.perf_counter() - began < BUDGET_SECONDS:
        gc.collect()
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        took = time.perf_counter() - start
        best, rounds = min(best, took / repeats), rounds + 1
        repeats *= 8 if took < 0.01 else 1
    return best


class Contender(ABC):
    @abstractmethod
    def answer(self) -> Any: ...

    @abstractmethod
    def seconds(self) -> float: ...


@dataclass
class InPython(Contender):
    work: Callable[[], Any]

    def answer(self) -> Any:
        return self.work()

    def seconds(self) -> float:
        return best_seconds(self.work)


@dataclass
class InR(Contender):
    """Timed inside R, so that moving the data is not counted against it."""

    r: RSession
    code: str

    def answer(self) -> Any:
        return self.r.eval(f"local({{{self.code}}})")

    def seconds(self) -> float:
        return self.r.eval(
            f"best.seconds(function() {{{self.code}}}, budget)", budget=BUDGET_SECONDS
        )


def process(*command: str | Path, read: Callable[[str], Any] = str, **options: Any) -> InPython:
    """A whole process, start-up included. Its answer is what `read` makes of its output."""
    return InPython(
        lambda: read(
            subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout
        )
    )


def lsqport(*arguments: str | Path, **options: Any) -> InPython:
    return process(Path(sys.executable).with_name("lsqport"), *arguments, **options)


@dataclass
class Job:
    name: str
    ours: Callable[[], Any] | InPython
    peers: Mapping[str, Contender] = field(default_factory=dict)
    times: float | None = None
    """The target: this many times as fast as the fastest peer."""
    under: float | None = None
    """Or the target in seconds."""
    tolerance: dict[str, Any] = field(default_factory=dict)

    def row(self) -> str:
        ours = self.ours if isinstance(self.ours, InPython) else InPython(self.ours)
        answer = ours.answer()
        for name, peer in self.peers.items():
            if not (result := compare(peer.answer(), answer, **self.tolerance)).ok:
                raise AssertionError(
                    f"{self.name}: {name} gives another answer, so nothing was timed.\n{result}"
                )
        del answer
        seconds, others = (
            ours.seconds(),
            {name: peer.seconds() for name, peer in self.peers.items()},
        )
        ratio = min(others.values()) / seconds if others else None
        peers = "; ".join(f"{name} {shown(each)}" for name, each in others.items())
        target = ""
        if self.times and ratio:
            target = f"{self.times:g}×: {verdict(ratio >= self.times)}"
        elif self.under:
            target = f"under {shown(self.under)}: {verdict(seconds < self.under)}"
        return f"| {self.name} | {shown(seconds)} | {peers} | {f'{ratio:,.1f}' if ratio else ''} | {target} |"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def shown(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"
