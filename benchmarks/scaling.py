"""Time and peak memory at the large sizes, and at ten times those."""

import tracemalloc
from collections.abc import Callable, Iterator
from typing import NamedTuple

import port
from benchmarks.data import LAMBDAS, as_table, problem
from benchmarks.measuring import best_seconds, shown
from port import RRandom, SimpleRegression
from port.experiment import POST
from port.harness import RSession, compare
from port.tables import parse_table

Work = Callable[[], object]


class Cost(NamedTuple):
    """Memory is what Python and NumPy allocate beyond the inputs, whether or not it is touched."""

    seconds: float
    peak_bytes: int


def table(r: RSession) -> Iterator[str]:
    """One row for each job."""
    small = {name: _cost(work) for name, work in _jobs(1, r)}
    large = {name: _cost(work) for name, work in _jobs(10, r)}
    yield "| job | time | at ten times the size | peak memory | at ten times the size |"
    yield "|---|--:|--:|--:|--:|"
    for name, cost in small.items():
        time = f"{shown(cost.seconds)} | ×{large[name].seconds / cost.seconds:.1f}"
        memory = f"{cost.peak_bytes / 1e6:.0f} MB | ×{large[name].peak_bytes / cost.peak_bytes:.1f}"
        yield f"| {name} | {time} | {memory} |"


def _jobs(times: int, r: RSession) -> Iterator[tuple[str, Work]]:
    yield "`runif`, 10⁷", lambda: RRandom(1).runif(times * 10**7)
    yield "`rnorm`, 10⁷", lambda: RRandom(1).rnorm(times * 10**7)
    yield "`sample_int`, 10⁶", lambda: RRandom(1).sample_int(times * 10**6)
    line = SimpleRegression.generated()
    descent = (line.A, line.b, 1.05e-6 / times, POST.delta, POST.start)
    yield "`grad_desc`, 502,861 epochs", lambda: port.grad_desc(*descent)

    for n, p in ((100_000, 50), (1_000_000, 10)):
        X, y = problem(times * n, p)
        frame = as_table(X, y)
        size = f"{n:,} × {p} ({n * p * 8e-6:.0f} MB)"
        yield f"`lm_fit`, {size}", lambda: port.lm_fit(X, y)
        yield f"`lm` and its summary, {size}", lambda: port.lm("y ~ .", frame).summary()

    yield "`gradient_descent`, 1,000,000 × 10", lambda: port.gradient_descent(X, y)
    yield "`minibatch_descent`, the same", lambda: port.minibatch_descent(X, y, epochs=1)
    yield "`ridge`, leave-one-out, the same", lambda: port.ridge(X, y, LAMBDAS)
    yield "`ridge`, 10 folds, the same", lambda: port.ridge(X, y, LAMBDAS, folds=10)
    yield "`svd_solve`, the same", lambda: port.svd_solve(X, y)
    yield "`prcomp`, the same", lambda: port.prcomp(X)
    other = frame + 1e-18
    yield "`compare`, the same", lambda: compare(frame, other)
    yield "sending it to R", lambda: r.call("nrow", frame)
    header, _, rows = frame.iloc[:10_000].to_csv(index=False, float_format="%.8g").partition("\n")
    text = f"{header}\n{rows * 100 * times}".encode()
    yield "reading it from CSV", lambda: parse_table(text, "table").frame()


def _cost(work: Work) -> Cost:
    seconds = best_seconds(work)
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return Cost(seconds, peak)
