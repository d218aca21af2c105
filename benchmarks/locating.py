"""A failing check of a long loop, from the command's start until it has named the line."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import lone_row

R_CODE = """f <- function(n) {
  x <- 0.123456
  for (i in 1:n) {
    step <- sin(i) / 7
    x <- x + step
  }
  x
}
"""
PYTHON_CODE = """import math

def f(n):
    x = 0.123456
    for i in range(1, int(n) + 1):
        step = math.sin(i) / (7 if i < 0.9 * n else 6)
        x += step
    return x
"""
WRONG_LINE = 6
TARGETS = [(100_000, 3.0, 300), (10_000_000, None, 1000)]
"""Assignments, seconds and megabytes."""


def rows() -> Iterator[str]:
    """The mistake shows only in the last tenth of the loop, so each side is watched twice."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "f.R").write_text(R_CODE)
        Path(folder, "f.py").write_text(PYTHON_CODE)
        for assignments, seconds_allowed, megabytes_allowed in TARGETS:
            seconds, megabytes = _measure(folder, assignments // 2)
            verdict = "met" if megabytes < megabytes_allowed else "**missed**"
            name = (
                f"`lsqport compare` names the line among {assignments:,} assignments, "
                f"in {megabytes:.0f} MB (under {megabytes_allowed:,}: {verdict})"
            )
            yield lone_row(name, seconds, seconds_allowed)


def _measure(folder: str, passes: int) -> tuple[float, float]:
    """The time, and the most memory that the command and its R held together."""
    lsqport = Path(sys.executable).with_name("lsqport")
    command = [str(lsqport), "compare", "f.R:f", "f.py:f", str(passes), "--json"]
    start = time.perf_counter()
    megabytes = 0.0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as running:
        while running.poll() is None:
            megabytes = max(megabytes, _megabytes(running.pid))
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        departure = json.loads(running.communicate()[0])["departure"]
    assert departure["certain"] and departure["python"]["line"] == WRONG_LINE
    return seconds, megabytes


def _megabytes(pid: int) -> float:
    """A process's share of memory, with that of its descendants."""
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        children = []
        for task in os.scandir(f"/proc/{pid}/task"):
            children += Path(task, "children").read_text().split()
    except OSError:  # it has just ended
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
    return own + sum(_megabytes(int(child)) for child in children)
