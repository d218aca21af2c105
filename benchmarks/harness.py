"""Calling R, moving data, and comparing it."""

from collections.abc import Iterator

import pandas as pd

from benchmarks.library import share
from benchmarks.measuring import InPython, InR, Job
from port.harness import RSession, compare

FRAME = """local({ n <- 1e6; data.frame(a = runif(n), b = rnorm(n), c = runif(n), d = rnorm(n), e = sample(n),
  f = runif(n) > 0.5, g = factor(sample(letters, n, TRUE)), h = sample(state.name, n, TRUE)) })"""


def harness(r: RSession) -> Iterator[Job]:
    yield Job("a call into R", lambda: r.call("sum", 1.0, 2.0), under=0.001)
    r.eval(f"left <- {FRAME}", seed=1)
    yield Job("1,000,000 × 8 mixed columns, from R", lambda: r.eval("left"), under=0.5)
    left = r.eval("left")
    yield Job("1,000,000 × 8 mixed columns, to R", lambda: r.call("nrow", left), under=0.5)
    for name, right in [
        ("equal", r.eval("left")),
        ("apart by rounding", r.eval("transform(left, b = b * (1 + 1e-15))")),
    ]:
        share(r, right=right)
        peers = {
            "`all.equal`": InR(r, "all.equal(left, right)"),
            "`assert_frame_equal`": InPython(
                lambda: pd.testing.assert_frame_equal(left, right) is None
            ),
        }
        yield Job(f"`compare` two such frames, {name}", lambda: compare(left, right).ok, peers, 2)
