"""Gradient descent in the lecture's convention, on the post's loop: β ← β − rate·2Xᵀ(Xβ − y)."""

import math
import warnings
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from port.errors import ConvergenceWarning, InputError
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.iteration import Descent, Progress, record, step_limit
from port.numerics.problem import Fit, Problem
from port.numerics.squared_loss import Bowl
from port.numerics.standardising import Scaling
from port.post import descend

LECTURE_EPOCHS = 10_000


@dataclass(frozen=True, eq=False, kw_only=True)
class DescentFit(Fit):
    path: Floats = field(repr=False)
    """The coefficients at the start and after each epoch, one set a row."""
    losses: Floats = field(repr=False)
    """‖y − Xβ‖² along the path."""
    converged: bool
    rate: float | None = None

    @property
    def epochs(self) -> int:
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
    """Take `epochs` steps (10,000), or with `tol`, step until the gradient is no longer than that.

    With no rate, it takes nearly the fastest that converges. A rate that diverges, or a `tol` not
    met within `epochs`, raises a `ConvergenceError`; fixed epochs that fall short warn.
    With `standardise`, the rate and `tol` apply to standardised columns.
    """
    setting = Setting(Problem.of(X, y), start, standardise)
    bowl = setting.bowl
    if rate is None:
        rate = 1 / (bowl.curvatures[0] + max(bowl.curvatures[-1], 0.05 * bowl.curvatures[0]) or 1)
    rate = checks.number("rate", rate, above=0)
    if tol is None:
        delta, epochs = -math.inf, LECTURE_EPOCHS if epochs is None else epochs
    else:
        delta = checks.number("tol", tol, least=0) / 2
    run = record(descend, bowl.XtX, bowl.Xty, 2 * rate, delta, setting.start, epochs, progress)
    if not run.converged and (tol is not None or 2 * rate >= step_limit(bowl.XtX)):
        raise in_lecture_terms(run).failure(eps_per_step=2)
    return setting.result("gradient descent", run.path.T, rate, None if tol is not None else 1e-6)


@np.errstate(over="ignore")
def in_lecture_terms(run: Descent) -> Descent:
    """The lecture's gradient is twice the post's."""
    return replace(run, errors=2 * run.errors, delta=2 * run.delta)


def first_guess(start: ArrayLike | None, problem: Problem) -> Floats:
    p = problem.X.shape[1]
    return (
        np.zeros(p)
        if start is None
        else checks.finite("start", checks.vector("start", start, p, "columns in X"))
    )


class Setting:
    """A problem in the coordinates of its descent."""

    def __init__(self, problem: Problem, start: ArrayLike | None, standardise: bool) -> None:
        self.problem, self.scaling = problem, Scaling.of(problem.X, standardise)
        self.X, self.start = (
            self.scaling.apply(problem.X),
            self.scaling.to_scaled_units(first_guess(start, problem)),
        )
        with np.errstate(all="ignore"):
            self.bowl = Bowl(self.X, problem.y)
            if not np.isfinite(self.bowl.XtX @ self.start - self.bowl.Xty + self.bowl.least).all():
                raise InputError(
                    "The loss or its gradient overflows. Rescale the data to smaller units."
                )

    def result(self, method: str, path: Floats, rate: float, closeness: float | None) -> DescentFit:
        """With fixed epochs, converged means that the fitted values are within `closeness` of the best, relatively."""
        bowl, excess = self.bowl, self.bowl.excess(path)
        converged = True
        if closeness is not None:
            spread = (
                min(bowl.size, self.problem.length(self.problem.y, centred=True)) or bowl.size or 1
            )
            gap = math.sqrt(excess[-1]) / spread
            converged = gap <= closeness
        if not converged:
            message = (
                f"After {len(path) - 1:,} epochs {method} has not converged: its fitted values are off by {gap:.2g} "
                "of their spread. Pass standardise=True, more epochs or a tol."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        path = self.scaling.to_data_units(path)
        return DescentFit(
            method,
            self.problem.by_column(path[-1].copy()),
            self.problem,
            bowl.rank,
            path=path,
            losses=bowl.least + excess,
            converged=converged,
            rate=rate,
        )
