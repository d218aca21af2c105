"""Time and peak memory at the large sizes, and at ten times those."""

import tracemalloc
from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

import port
from benchmarks.library import LAMBDAS, problem
from benchmarks.measuring import best_seconds, shown
from port import RRandom
from port.experiment import POST
from port.harness import RSession, compare
from port.solvers.simple_regression import SimpleRegression
from port.tables import parse_table


def jobs(times: int, r: RSession) -> Iterator[tuple[str, Callable[[], Any]]]:
    yield "`runif`, 10⁷", lambda: RRandom(1).runif(times * 10**7)
    yield "`rnorm`, 10⁷", lambda: RRandom(1).rnorm(times * 10**7)
    yield "`sample_int`, 10⁶", lambda: RRandom(1).sample_int(times * 10**6)
    line = SimpleRegression.generated()
    yield (
        "`grad_desc`, 502,861 epochs",
        lambda: port.grad_desc(line.A, line.b, 1.05e-6 / times, 0.1, POST.start),
    )
    for n, p in ((100_000, 50), (1_000_000, 10)):
        X, y = problem(times * n, p)
        frame, size = (
            pd.DataFrame(X[:, 1:]).add_prefix("x").assign(y=y),
            f"{n:,} × {p} ({n * p * 8e-6:.0f} MB)",
        )
        yield f"`lm_fit`, {size}", lambda: port.lm_fit(X, y)
        yield f"`lm` and its summary, {size}", lambda: port.lm("y ~ .", frame).summary()
    yield "`gradient_descent`, 1,000,000 × 10", lambda: port.gradient_descent(X, y)
    yield (
        "`minibatch_descent`, the same",
        lambda: port.minibatch_descent(X, y, epochs=1, rng=RRandom(1)),
    )
    yield "`ridge`, leave-one-out, the same", lambda: port.ridge(X, y, LAMBDAS)
    yield "`ridge`, 10 folds, the same", lambda: port.ridge(X, y, LAMBDAS, folds=10, rng=RRandom(1))
    yield "`svd_solve`, the same", lambda: port.svd_solve(X, y)
    yield "`prcomp`, the same", lambda: port.prcomp(X)
    other = frame + 1e-18
    yield "`compare`, the same", lambda: compare(frame, other)
    yield "sending it to R", lambda: r.call("nrow", frame)
    header, _, rows = frame[:10_000].to_csv(index=False, float_format="%.8g").partition("\n")
    text = f"{header}\n{rows * 100 * times}".encode()
    yield "reading it from CSV", lambda: parse_table(text, "table").frame()


def table(r: RSession) -> Iterator[str]:
    small, large = ({name: _cost(work) for name, work in jobs(times, r)} for times in (1, 10))
    yield "| job | time | at ten times the size | peak memory | at ten times the size |\n|---|--:|--:|--:|--:|"
    for name, (seconds, peak) in small.items():
        growth = [f"×{large[name][k] / small[name][k]:.1f}" for k in (0, 1)]
        yield f"| {name} | {shown(seconds)} | {growth[0]} | {peak / 1e6:.0f} MB | {growth[1]} |"


def _cost(work: Callable[[], Any]) -> tuple[float, float]:
    """Memory is what Python and NumPy allocate beyond the inputs, whether or not it is ever touched."""
    seconds = best_seconds(work)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak
