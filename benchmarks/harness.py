"""Calling R, moving data, comparing it, and whole checks."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import locating, scripts
from benchmarks.measuring import (
    HERE,
    InPython,
    InR,
    Job,
    Peers,
    lone_row,
    lsqport,
    process,
    share,
    shown,
)
from port.harness import RSession, check, compare

FRAME = """local({
  n <- 1e6
  data.frame(
    a = runif(n), b = rnorm(n), c = runif(n), d = rnorm(n), e = sample(n), f = runif(n) > 0.5,
    g = factor(sample(letters, n, TRUE)), h = sample(state.name, n, TRUE)
  )
})"""


def harness(r: RSession) -> Iterator[Job | str]:
    """The parts of a check, and then whole ones."""
    yield Job("a call into R", lambda: r.call("sum", 1.0, 2.0), under=0.001)
    r.eval(f"left <- {FRAME}", seed=1)
    yield Job("1,000,000 × 8 mixed columns, from R", lambda: r.eval("left"), under=0.5)
    left = r.eval("left")
    yield Job("1,000,000 × 8 mixed columns, to R", lambda: r.call("nrow", left), under=0.5)
    for name, code in [
        ("equal", "left"),
        ("apart by rounding", "transform(left, b = b * (1 + 1e-15))"),
    ]:
        right = r.eval(code)
        share(r, right=right)
        peers: Peers = {
            "`all.equal`": InR(r, "all.equal(left, right)"),
            "`assert_frame_equal`": InPython(lambda: _pass_pandas_test(left, right)),
        }
        yield Job(f"`compare` two such frames, {name}", lambda: compare(left, right).ok, peers, 2)
    yield from _checks()
    one_call = lsqport("compare", "median", "numpy:median", "[1, 2, 4]")
    yield Job("`lsqport compare`, one call", one_call, under=0.8)
    yield from locating.rows()
    yield _script()
    yield from scripts.rows()


def _pass_pandas_test(left: pd.DataFrame, right: pd.DataFrame) -> bool:
    pd.testing.assert_frame_equal(left, right)
    return True


def _script() -> str:
    """The post as a script, beside each side run alone with its plots drawn."""
    scripts = [HERE.parent / "docs/examples" / name for name in ("post.R", "post.py")]
    with tempfile.TemporaryDirectory() as folder:
        alone: dict[str, Any] = {"cwd": folder, "env": os.environ | {"MPLBACKEND": "agg"}}
        r_seconds = process("Rscript", scripts[0], **alone).seconds()
        python_seconds = process(sys.executable, scripts[1], **alone).seconds()
    name = f"`lsqport compare` on the post's scripts; alone, R takes {shown(r_seconds)} and Python "
    allowed = max(r_seconds, python_seconds) + 1.5
    return lone_row(name + shown(python_seconds), lsqport("compare", *scripts).seconds(), allowed)


def _checks() -> Iterator[Job | str]:
    with tempfile.TemporaryDirectory() as name:
        file = Path(name, "spread.R")
        file.write_text("spread <- function(x) sqrt(var(x))\n")

        def passing() -> None:
            assert check(f"{file}:spread", lambda x: np.std(x, ddof=1), [1.0, 2.0, 4.5]).ok

        yield Job("a whole passing `check`, with its clean R", passing, under=0.025)

        Path(name, "spread.py").write_text("from statistics import stdev as spread\n")
        call = lsqport("compare", "spread.R:spread", "spread.py:spread", "[1, 2, 4.5]", cwd=name)
        alone = call.seconds()
        for number in range(100):
            Path(name, f"part_{number}.bin").write_bytes(os.urandom(10**7))
        yield lone_row(
            "what a project of 1 GB adds to a command", max(0, call.seconds() - alone), 1
        )
