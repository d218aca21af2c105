"""The normal equations, and Newton's method, which for a squared loss solves the same system."""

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
    """Solve XᵀXβ = Xᵀy by Cholesky factors, then win back the digits that forming XᵀX cost."""
    problem = Problem.of(X, y)
    return Fit("normal equations", problem.by_column(_solve(problem)), problem, problem.X.shape[1])


def newton(X: ArrayLike, y: ArrayLike, *, start: ArrayLike | None = None) -> DescentFit:
    """β ← β − H⁻¹g, with the Hessian H = 2XᵀX. The loss is quadratic, so one step reaches the bottom."""
    problem = Problem.of(X, y)
    beta = first_guess(start, problem)
    path = np.array([beta, _solve(problem, beta)])
    losses = np.array([problem.length(problem.y - problem.X @ each) ** 2 for each in path])
    return DescentFit(
        "Newton",
        problem.by_column(path[-1]),
        problem,
        len(beta),
        path=path,
        losses=losses,
        converged=True,
    )


def _solve(problem: Problem, start: Floats | None = None) -> Floats:
    """Take Newton's step from `start`. From zero, that is solving the normal equations."""
    X, y = problem.X, problem.y
    gram, Xty = cross_products(X, y)
    with np.errstate(all="ignore"):
        size = np.sqrt(np.diag(gram))
        alike = gram / np.outer(size, size)
    eigenvalues = (
        np.linalg.eigvalsh(alike)
        if np.isfinite(alike).all() and size.min() > 1e-140
        else np.zeros(1)
    )
    if eigenvalues[0] * HOPELESS <= eigenvalues[-1]:
        raise IllConditionedError(
            "XᵀX is singular, or so nearly that solving it would give noise. Use lm, which drops a dependent "
            "column; the SVD (svd_solve), for the shortest solution; or ridge."
        )
    R = np.linalg.cholesky(alike).T * size
    start = np.zeros(len(R)) if start is None else start
    step = np.linalg.solve(
        R.T, Xty - gram @ start
    )  # times R, which is the form that refining takes
    return refined(X, y, None, list(range(len(R))), R, R @ start + step)[0]
