"""Mini-batch and stochastic descent: the lecture's step, on a few shuffled rows at a time."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from port.errors import StepTooLargeError
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.compiling import hot
from port.numerics.iteration import STRETCH, Descent, Progress, epoch_cap, shown_below
from port.numerics.problem import Problem
from port.numerics.qr import lengths
from port.random.generator import RRandom
from port.solvers.descent import DescentFit, Setting, in_lecture_terms

DEFAULT_EPOCHS = 100
CLOSENESS = 0.01  # shuffling keeps the path wandering about the bottom


def minibatch_descent(
    X: ArrayLike,
    y: ArrayLike,
    rate: float | None = None,
    epochs: int | None = None,
    *,
    batch_size: int = 32,
    decay: float | None = None,
    tol: float | None = None,
    rng: RRandom | None = None,
    start: ArrayLike | None = None,
    standardise: bool = False,
    progress: Progress | None = None,
) -> DescentFit:
    """Each epoch (of 100) draws `sample(n)` and steps through it in batches; `batch_size=1` is stochastic descent.

    Epoch t uses rate / (1 + decay·(t − 1)). A given rate does not decay unless asked. With no
    rate, it starts from one that no batch can upset, and decays it so as to converge.
    The other options, errors and warnings are those of `gradient_descent`.
    """
    setting = Setting(Problem.of(X, y), start, standardise)
    bowl, n = setting.bowl, len(setting.X)
    size = min(n, checks.whole("batch_size", batch_size, least=1))
    if rate is None:
        rate = safe_rate(setting.X, size, bowl.curvatures[0]) / 2
        decay = rate * bowl.curvatures[-1] * (size < n) if decay is None else decay
    shuffled = Shuffled(
        checks.number("rate", rate, above=0), checks.number("decay", decay or 0, least=0), size
    )
    cap = epoch_cap(
        DEFAULT_EPOCHS if epochs is None and tol is None else epochs, len(setting.start)
    )
    delta = -math.inf if tol is None else checks.number("tol", tol, least=0) / 2
    run = shuffled.run(setting, cap, delta, RRandom.given(rng), progress)
    if shuffled.blew_up(setting, run, cap):
        limit = safe_rate(setting.X, size, bowl.curvatures[0])
        message = f"The rate {rate:g} is too large for these batches. Rates up to {shown_below(limit)} work."
        problem = StepTooLargeError(message)
        problem.trace, problem.step_limit = in_lecture_terms(run).trace(), limit
        raise problem
    if tol is not None and not run.converged:
        raise in_lecture_terms(run).failure(eps_per_step=2, blame_step=False)
    return setting.result(
        "mini-batch descent", run.path.T, shuffled.rate, None if tol is not None else CLOSENESS
    )


def safe_rate(X: Floats, size: int, greatest: float) -> float:
    """Below this no batch overshoots: none is more curved than the whole, or than its rows' squares add up to."""
    squares = np.einsum("ij,ij->i", X, X)
    return 1 / (min(greatest, float(np.partition(squares, -size)[-size:].sum())) or 1)


@dataclass(frozen=True)
class Shuffled:
    rate: float
    decay: float
    size: int

    def blew_up(self, setting: Setting, run: Descent, cap: int) -> bool:
        """Whether a rate past the safe one overflowed, or at some point made the loss a hundred times the first."""
        losses = setting.bowl.loss(run.path.T)
        wild = run.epochs < cap or not losses.max() <= 100 * losses[0]
        return (
            wild
            and not run.converged
            and self.rate > safe_rate(setting.X, self.size, setting.bowl.curvatures[0])
        )

    def run(
        self,
        setting: Setting,
        cap: int,
        delta: float,
        rng: RRandom,
        progress: Progress | None = None,
    ) -> Descent:
        """Epochs until the post's error is at most delta, or overflows, or `cap` is met."""
        X, y, bowl = np.ascontiguousarray(setting.X), np.array(setting.problem.y), setting.bowl
        beta, done = setting.start.copy(), 0
        paths: list[Floats] = []
        errors: list[Floats] = []
        stretch = beta[None].copy()
        while True:
            with np.errstate(all="ignore"):
                error = lengths((stretch @ bowl.XtX - bowl.Xty).T)
            ended = np.flatnonzero((error <= delta) | ~np.isfinite(error))
            keep = ended[0] + np.isfinite(error[ended[0]]) if len(ended) else len(error)
            paths.append(stretch[:keep])
            errors.append(error[:keep])
            if len(ended) or done == cap:
                return Descent(
                    np.vstack(paths).T, np.concatenate(errors), bowl.XtX, 2 * self.rate, delta
                )
            if progress:
                progress(done, float(error[-1]))
            count = min(cap - done, STRETCH // X.size + 1, 64 + done if delta >= 0 else cap)
            rates, stretch = (
                self.rate / (1 + self.decay * np.arange(done, done + count)),
                np.empty((count, len(beta))),
            )
            _epochs.for_work(count * X.size)(
                X, y, rng.shuffles(len(X), count), self.size, rates, beta, stretch
            )
            done += count


@hot(seconds_per_unit=1e-6)
def _epochs(
    X: Floats,
    y: Floats,
    orders: NDArray[np.int64],
    size: int,
    rates: Floats,
    beta: Floats,
    path: Floats,
) -> None:
    p = len(beta)
    gradient, rows, responses = np.empty(p), np.empty((256, p)), np.empty(256)
    for epoch in range(len(orders)):
        gradient[:] = 0
        taken = 0
        for first in range(0, len(y), len(rows)):
            # Fetching a run of shuffled rows before using any lets their trips to memory overlap.
            order = orders[epoch, first : first + len(rows)]
            for k in range(len(order)):
                responses[k] = y[order[k]]
                for j in range(p):
                    rows[k, j] = X[order[k], j]
            for k in range(len(order)):
                miss = -responses[k]
                for j in range(p):
                    miss += rows[k, j] * beta[j]
                for j in range(p):
                    gradient[j] += rows[k, j] * miss
                taken += 1
                if taken == size or first + k + 1 == len(y):
                    for j in range(p):
                        beta[j] -= rates[epoch] * 2 * gradient[j]
                        gradient[j] = 0
                    taken = 0
        for j in range(p):
            path[epoch, j] = beta[j]
