"""The normal equations, and Newton's method, which for a squared loss solves the same system."""

from __future__ import annotations  # so that help() shows them as they are written

import numpy as np
from numpy.typing import ArrayLike

from port.errors import IllConditionedError
from port.numerics.checks import Floats
from port.numerics.problem import Fit, Problem
from port.numerics.qr import cross_products
from port.numerics.refinement import refined
from port.solvers.descent import DescentFit, first_guess

HOPELESS = 1e13  # a condition number of XᵀX that leaves under three digits


def normal_equations(X: ArrayLike, y: ArrayLike) -> Fit:
    """Solve XᵀXβ = Xᵀy by Cholesky factors.

    Parameters
    ----------
    X : array_like, shape (n, p)
        One row for each sample. Add a column of ones for an intercept.
    y : array_like, shape (n,)
        The response. Rows with a missing value are dropped.

    Returns
    -------
    Fit

    Notes
    -----
    R's `solve(crossprod(X), crossprod(X, y))` loses the digits that forming XᵀX costs. This
    wins them back by iterative refinement, or raises `IllConditionedError` if it cannot.

    Examples
    --------
    >>> from port import normal_equations
    >>> normal_equations([[1, 1], [1, 2], [1, 3]], [1, 2, 2]).coefficients.round(4)
    array([0.6667, 0.5   ])
    """
    problem = Problem.of(X, y)
    p = problem.X.shape[1]
    beta = _newton_step(problem, np.zeros(p))
    return Fit("normal equations", problem.by_column(beta), problem, p)


def newton(X: ArrayLike, y: ArrayLike, *, start: ArrayLike | None = None) -> DescentFit:
    """Take Newton's step, β ← β − H⁻¹g. The loss is quadratic, so one step reaches its minimum.

    Parameters
    ----------
    X, y
        As in `normal_equations`.
    start : array_like, optional
        The first guess. By default it is zero.

    Returns
    -------
    DescentFit

    Notes
    -----
    The post only points to this method. Unlike one step with R's `solve`, the result is refined
    as that of `normal_equations` is.

    Examples
    --------
    >>> from port import newton
    >>> newton([[1, 1], [1, 2], [1, 3]], [1, 2, 2], start=[8, 0.5]).path.round(4)
    array([[8.    , 0.5   ],
           [0.6667, 0.5   ]])
    """
    problem = Problem.of(X, y)
    first = first_guess(start, problem)
    path = np.array([first, _newton_step(problem, first)])
    losses = np.array([problem.length(problem.y - problem.X @ beta) ** 2 for beta in path])
    coefficients = problem.by_column(path[-1])
    return DescentFit(
        "Newton", coefficients, problem, len(first), path=path, losses=losses, converged=True
    )


def _newton_step(problem: Problem, start: Floats) -> Floats:
    """Where Newton's step from `start` ends. From zero, that solves the normal equations."""
    XtX, Xty = cross_products(problem.X, problem.y)
    R = _cholesky(XtX)
    # Refinement starts from Rβ, so only the first of the two triangular solves is done here.
    R_beta = R @ start + np.linalg.solve(R.T, Xty - XtX @ start)
    beta, _ = refined(problem.X, problem.y, None, list(range(len(R))), R, R_beta)
    return beta


def _cholesky(XtX: Floats) -> Floats:
    """The upper factor. The columns are scaled alike first, so that their units decide nothing."""
    with np.errstate(all="ignore"):
        sizes = np.sqrt(np.diag(XtX))
        scaled = XtX / np.outer(sizes, sizes)
    if np.isfinite(scaled).all() and sizes.min() > 1e-140:
        eigenvalues = np.linalg.eigvalsh(scaled)
        if eigenvalues[0] * HOPELESS > eigenvalues[-1]:
            return np.linalg.cholesky(scaled).T * sizes
    raise IllConditionedError(
        "XᵀX is singular, or so nearly that solving it would give noise. Use lm, which drops a "
        "dependent column; the SVD (svd_solve), for the shortest solution; or ridge."
    )
