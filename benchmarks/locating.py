"""A failing check of a long loop, from the command's start until it has named the line."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import memory
from benchmarks.measuring import lone_row
from benchmarks.memory import LSQPORT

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
    run = memory.measured([LSQPORT, "compare", "f.R:f", "f.py:f", str(passes), "--json"], folder)
    departure = json.loads(run.output)["departure"]
    assert departure["certain"] and departure["python"]["line"] == WRONG_LINE
    return run.seconds, run.megabytes
