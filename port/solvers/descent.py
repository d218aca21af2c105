"""Gradient descent in the lecture's convention, on the post's loop: β ← β − rate·2Xᵀ(Xβ − y)."""

from __future__ import annotations  # so that help() shows them as they are written

import math
import warnings
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from port.errors import ConvergenceWarning, InputError
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.convergence import failure_to_converge
from port.numerics.iteration import NO_TOLERANCE, Iterates, Progress, Stop
from port.numerics.problem import Fit, Problem
from port.numerics.squared_loss import SquaredLoss
from port.numerics.standardising import Scaling
from port.post import descend, trace_table

LECTURE_EPOCHS = 10_000
CLOSENESS = 1e-6


@dataclass(frozen=True, eq=False, kw_only=True)
class DescentFit(Fit):
    """What the iterative solvers return: a `Fit` with the way that it came.

    Attributes
    ----------
    path : ndarray, shape (epochs + 1, p)
        The coefficients at the start and after each epoch.
    losses : ndarray
        ‖y − Xβ‖² along the path.
    converged : bool
    rate : float or None
        The rate that was used, or for mini-batch descent the first.

    Notes
    -----
    R's `optim` gives the code 0 for convergence, and keeps no path.

    Examples
    --------
    >>> from port import newton
    >>> fit = newton([[1, 0], [0, 1]], [3, 4])
    >>> fit.epochs, fit.losses
    (1, array([25.,  0.]))
    """

    path: Floats = field(repr=False)
    losses: Floats = field(repr=False)
    converged: bool
    rate: float | None = None

    @property
    def epochs(self) -> int:
        """How many epochs were run."""
        return len(self.path) - 1


def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    rate: float | None = None,
    epochs: int | None = None,
    *,
    tol: float | None = None,
    start: ArrayLike | None = None,
    standardise: bool = False,
    progress: Progress | None = None,
) -> DescentFit:
    """Minimise ‖y − Xβ‖² by full-batch gradient descent.

    Parameters
    ----------
    X : array_like, shape (n, p)
        One row for each sample. Add a column of ones for an intercept.
    y : array_like, shape (n,)
        The response. Rows with a missing value are dropped.
    rate : float, optional
        Each step is β ← β − rate·2Xᵀ(Xβ − y). By default it is nearly the fastest that converges.
    epochs : int, optional
        How many steps to take: 10,000 by default. With `tol`, it is the most that may be taken.
    tol : float, optional
        Stop once the gradient is no longer than this.
    start : array_like, optional
        The first guess, in the data's own units. By default it is zero.
    standardise : bool
        Descend on standardised columns. `rate` and `tol` then apply to those.
    progress : callable, optional
        Called every so often with the epoch and half the gradient's length.

    Returns
    -------
    DescentFit

    Notes
    -----
    This is the post's loop with `eps = 2 * rate`. Where R would run on to NaN, a rate that
    diverges raises a `ConvergenceError`, as does a `tol` that is not met. A fixed number of
    epochs that falls short gives a `ConvergenceWarning`.

    Examples
    --------
    >>> from port import gradient_descent
    >>> gradient_descent([[1, 1], [1, 2], [1, 3]], [1, 2, 2]).coefficients.round(4)
    array([0.6667, 0.5   ])
    """
    descent = Descent(Problem.of(X, y), start, standardise)
    loss = descent.loss
    if rate is None:
        # The fastest rate is 1/(greatest + least). A floor keeps it clear of the limit.
        least = max(loss.least_curvature, 0.05 * loss.greatest_curvature)
        rate = 1 / (loss.greatest_curvature + least or 1)
    rate = checks.number("rate", rate, above=0)
    if tol is None and epochs is None:
        epochs = LECTURE_EPOCHS

    delta = posts_tolerance(tol)
    run = descend(loss.XtX, loss.Xty, 2 * rate, delta, descent.start, epochs, progress)
    rate_limit = loss.step_limit / 2
    if run.stop is not Stop.CONVERGED and (tol is not None or rate >= rate_limit):
        run = with_whole_gradients(run)
        trace = trace_table(run.path, run.errors)
        raise failure_to_converge(run, trace, step=rate, step_limit=rate_limit, tolerance=2 * delta)
    return descent.fit("gradient descent", run, rate, CLOSENESS)


def posts_tolerance(tol: float | None) -> float:
    """The post's error is half the gradient's length, so its delta is half the lecture's tol."""
    if tol is None:
        return NO_TOLERANCE
    return checks.number("tol", tol, least=0) / 2


@np.errstate(over="ignore")
def with_whole_gradients(run: Iterates) -> Iterates:
    """The run with its errors in the lecture's convention."""
    return replace(run, errors=2 * run.errors)


def first_guess(start: ArrayLike | None, problem: Problem) -> Floats:
    """The checked start, or zeros."""
    p = problem.X.shape[1]
    if start is None:
        return np.zeros(p)
    return checks.finite("start", checks.vector("start", start, p, "columns in X"))


class Descent:
    """A problem in the coordinates in which it is descended, and the way back from them."""

    def __init__(self, problem: Problem, start: ArrayLike | None, standardise: bool) -> None:
        self.problem = problem
        self.scaling = Scaling.of(problem.X, standardise)
        self.X = self.scaling.columns(problem.X)
        self.start = self.scaling.to_scaled_units(first_guess(start, problem))
        with np.errstate(all="ignore"):
            self.loss = SquaredLoss(self.X, problem.y)
            is_finite = np.isfinite(self.loss.half_gradient(self.start) + self.loss.minimum).all()
        if not is_finite:
            raise InputError(
                "The loss or its gradient overflows. Rescale the data to smaller units."
            )

    def fit(self, method: str, run: Iterates, rate: float, closeness: float) -> DescentFit:
        """The result in the data's own units.

        A run with no tolerance has converged if its fitted values are within `closeness` of the
        best ones, as a share of their spread.
        """
        excess = self.loss.excess(run.path.T)
        converged = run.stop is Stop.CONVERGED
        if not converged:
            gap = math.sqrt(excess[-1]) / self._spread()
            converged = gap <= closeness
        if not converged:
            message = (
                f"After {run.epochs:,} epochs {method} has not converged: its fitted values are "
                f"off by {gap:.2g} of their spread. Pass standardise=True, more epochs or a tol."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)

        path = self.scaling.to_data_units(run.path.T)
        return DescentFit(
            method,
            self.problem.by_column(path[-1].copy()),
            self.problem,
            self.loss.rank,
            path=path,
            losses=self.loss.minimum + excess,
            converged=converged,
            rate=rate,
        )

    def _spread(self) -> float:
        """How much there is to fit. It is never zero."""
        about_the_mean = self.problem.length(self.problem.y, centred=True)
        return min(self.loss.fitted_length, about_the_mean) or self.loss.fitted_length or 1
