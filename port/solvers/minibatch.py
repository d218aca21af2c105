"""Mini-batch and stochastic descent: the lecture's step, on a few shuffled rows at a time."""

from __future__ import annotations  # so that help() shows them as they are written

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from port.errors import StepTooLargeError
from port.numerics import checks
from port.numerics.checks import Floats, Integers
from port.numerics.compiling import hot
from port.numerics.convergence import falling_short, shown_below
from port.numerics.iteration import MAX_EPOCHS, Iterates, Progress, Stop, iterate
from port.numerics.problem import Problem
from port.numerics.qr import lengths
from port.numerics.squared_loss import SquaredLoss
from port.post import trace_table
from port.random.generator import RRandom
from port.solvers.descent import Descent, DescentFit, posts_tolerance, with_whole_gradients

DEFAULT_EPOCHS = 100
CLOSENESS = 0.01  # shuffling keeps the path wandering about the minimum
FETCHED_ROWS = 256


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
    """Minimise ‖y − Xβ‖² by stepping through shuffled rows, one batch at a time.

    Parameters
    ----------
    X, y, tol, start, standardise, progress
        As in `gradient_descent`.
    rate : float, optional
        By default it starts from one that no batch can upset, and decays so as to converge.
    epochs : int, optional
        How many passes to make over the rows: 100 by default. With `tol`, it is the most.
    batch_size : int
        With 1, this is stochastic descent.
    decay : float, optional
        Epoch t uses rate / (1 + decay·(t − 1)). A rate that you give does not decay by default.
    rng : RRandom, optional
        Draws each epoch's order.

    Returns
    -------
    DescentFit

    Notes
    -----
    Each epoch draws R's `sample(n)`, so an R loop that does the same gives the same path from
    the same seed. Its errors and warnings are those of `gradient_descent`.

    Examples
    --------
    >>> from port import RRandom, minibatch_descent
    >>> X = [[1, -1], [1, 0], [1, 1]]
    >>> minibatch_descent(X, [1, 3, 5], batch_size=1, rng=RRandom(1)).coefficients.round(1)
    array([3., 2.])
    """
    descent = Descent(Problem.of(X, y), start, standardise)
    loss = descent.loss
    n = len(descent.X)
    size = min(n, checks.whole("batch_size", batch_size, least=1))
    if rate is None:
        rate = safe_rate(descent.X, size, loss) / 2
        if decay is None and size < n:
            decay = rate * loss.least_curvature
    if tol is None and epochs is None:
        epochs = DEFAULT_EPOCHS

    steps = _ShuffledSteps(
        X=np.ascontiguousarray(descent.X),
        y=np.array(descent.problem.y),
        loss=loss,
        size=size,
        rate=checks.number("rate", rate, above=0),
        decay=checks.number("decay", decay or 0, least=0),
        tolerance=posts_tolerance(tol),
        rng=RRandom.given(rng),
    )
    run = iterate(
        steps.take,
        descent.start,
        tolerance=steps.tolerance,
        max_epochs=epochs,
        work_per_epoch=descent.X.size,
        first_stretch=MAX_EPOCHS if tol is None else 64,  # a stretch is always run to its end
        is_random=True,
        progress=progress,
    )
    if run.stop is not Stop.CONVERGED:
        _raise_if_it_failed(run, steps, tol)
    return descent.fit("mini-batch descent", run, steps.rate, CLOSENESS)


def safe_rate(X: Floats, size: int, loss: SquaredLoss) -> float:
    """Below this rate, no batch overshoots.

    No batch is more curved than all the rows are, or than its own rows' squares add up to.
    """
    squares = np.einsum("ij,ij->i", X, X)
    heaviest_batch = float(np.partition(squares, -size)[-size:].sum())
    return 1 / (min(loss.greatest_curvature, heaviest_batch) or 1)


@dataclass
class _ShuffledSteps:
    """The steps that the driver asks for."""

    X: Floats
    y: Floats
    loss: SquaredLoss
    size: int
    rate: float
    decay: float
    tolerance: float
    rng: RRandom
    epochs_done: int = 0

    @np.errstate(all="ignore")
    def take(self, path: Floats, errors: Floats) -> int:
        errors[0] = lengths(self.loss.half_gradient(path[:, 0]))
        count = len(errors) - 1
        if errors[0] <= self.tolerance or count == 0:
            return 0
        rates = self.rate / (1 + self.decay * np.arange(self.epochs_done, self.epochs_done + count))
        orders = self.rng.shuffles(len(self.X), count)
        _run_epochs(self.X, self.y, orders, self.size, rates, path)
        self.epochs_done += count

        errors[1:] = lengths(self.loss.half_gradient(path[:, 1:].T).T)
        endings = np.flatnonzero((errors <= self.tolerance) | ~np.isfinite(errors))
        return int(endings[0]) if len(endings) else count


def _raise_if_it_failed(run: Iterates, steps: _ShuffledSteps, tol: float | None) -> None:
    """A rate past the safe one often works, so it is blamed only if the loss grew a hundredfold."""
    losses = steps.loss.at(run.path.T)
    has_blown_up = run.stop is Stop.OVERFLOWED or not losses.max() <= 100 * losses[0]
    if not has_blown_up and tol is None:
        return
    run = with_whole_gradients(run)
    trace = trace_table(run.path, run.errors)
    limit = safe_rate(steps.X, steps.size, steps.loss)
    if has_blown_up and steps.rate > limit:
        message = (
            f"The rate {steps.rate:g} is too large for these batches. "
            f"Rates up to {shown_below(limit)} work."
        )
        raise StepTooLargeError(message, trace, limit)
    if tol is not None:
        raise falling_short(run, trace, step_limit=steps.loss.step_limit / 2, tolerance=tol)


@hot(seconds_per_unit=1e-6, units=("X", "rates"))
def _run_epochs(
    X: Floats, y: Floats, orders: Integers, size: int, rates: Floats, path: Floats
) -> None:
    """Fill in the path from its first column, with one epoch for each order of the rows."""
    beta = path[:, 0].copy()
    p = len(beta)
    gradient = np.zeros(p)
    rows = np.empty((FETCHED_ROWS, p))
    responses = np.empty(FETCHED_ROWS)
    for epoch in range(len(orders)):
        in_batch = 0
        for first in range(0, len(y), FETCHED_ROWS):
            # Fetching a run of shuffled rows before using any lets their trips to memory overlap.
            order = orders[epoch, first : first + FETCHED_ROWS]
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
                in_batch += 1
                if in_batch == size or first + k + 1 == len(y):
                    for j in range(p):
                        beta[j] -= rates[epoch] * 2 * gradient[j]
                        gradient[j] = 0
                    in_batch = 0
        for j in range(p):
            path[j, epoch + 1] = beta[j]
