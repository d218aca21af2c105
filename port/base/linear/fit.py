"""R's `lm.fit`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from port.base import checks
from port.base.checks import Floats
from port.base.linear.factor import triangular
from port.base.linear.rank import independent
from port.base.linear.refine import refined
from port.base.problem import Fit, Problem


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearFit(Fit):
    """A least-squares fit."""

    kept: list[int] = field(repr=False)
    R: Floats = field(repr=False)
    """The triangular factor of the kept columns."""
    exact_residuals: Floats = field(repr=False)

    @cached_property
    def residuals(self) -> Any:
        return self.problem.by_row(self.exact_residuals)


def lm_fit(X: ArrayLike, y: ArrayLike, tol: float = 1e-7, *, weights: ArrayLike | None = None) -> LinearFit:
    """Least squares on the columns of X as they are: add a column of ones for an intercept.

    As in R, the later of two dependent columns gets NaN. Unlike `lm.fit`, this drops incomplete
    rows, keeps a column that R would drop only for its offset, and is accurate to the last digit.
    """
    return least_squares(Problem.of(X, y, weights), tol)


def least_squares(problem: Problem, tol: float) -> LinearFit:
    X, y, weights = problem.X, problem.y, problem.weights
    kept, R, qty = independent(X, *triangular(X, y, weights=weights), checks.number("tol", tol, least=0))
    coefficients = np.full(X.shape[1], np.nan)
    coefficients[kept], residuals = refined(X, y, weights, kept, R, qty)
    labelled = problem.by_column(coefficients)
    return LinearFit("lm", labelled, problem, len(kept), kept=kept, R=R, exact_residuals=residuals)
