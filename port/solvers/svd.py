"""Least squares by the singular value decomposition: the shortest solution."""

from __future__ import annotations  # so that help() shows them as they are written

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.problem import Fit, Problem
from port.numerics.qr import reduced, triangular
from port.numerics.refinement import refined
from port.numerics.svd import SVD, svd

WORTH_REFINING = 1e4  # a condition number above which a solution has digits to win back


@dataclass(frozen=True, eq=False, kw_only=True)
class SVDFit(Fit):
    """What `svd_solve` returns: a `Fit` with the singular values of X.

    Attributes
    ----------
    singular_values : ndarray
        All of them, greatest first. `rank` counts those that were used.

    Notes
    -----
    Where R's `svd` gives rounding noise for an exact dependence, this gives zero.

    Examples
    --------
    >>> from port import svd_solve
    >>> fit = svd_solve([[4, 0], [0, 2]], [1, 1])
    >>> fit.singular_values, fit.condition_number
    (array([4., 2.]), 2.0)
    """

    singular_values: Floats

    @property
    def condition_number(self) -> float:
        """The greatest singular value over the least."""
        if self.singular_values[-1] == 0:
            return math.inf
        return float(self.singular_values[0] / self.singular_values[-1])


def svd_solve(
    X: ArrayLike,
    y: ArrayLike,
    *,
    rank: int | None = None,
    rtol: float | None = None,
    atol: float = 0.0,
) -> SVDFit:
    """Find β = VΣ⁺Uᵀy, the shortest of the least-squares solutions.

    Parameters
    ----------
    X : array_like, shape (n, p)
        One row for each sample. Add a column of ones for an intercept.
    y : array_like, shape (n,)
        The response. Rows with a missing value are dropped.
    rank, rtol, atol : optional
        Which singular values to use, as in `pseudoinverse`.

    Returns
    -------
    SVDFit

    Notes
    -----
    R's counterpart is `MASS::ginv(X) %*% y`. Its cut depends on the columns' units, so it loses
    a column of rates beside one of dollars. By default only exact dependences are cut here.

    Examples
    --------
    >>> from port import svd_solve
    >>> svd_solve([[1, 1], [2, 2]], [2, 4]).coefficients.round(12)
    array([1., 1.])
    """
    problem = Problem.of(X, y)
    n, p = problem.X.shape
    small_X, small_y = reduced(problem.X, problem.y)
    whole = svd(small_X, rows=n)
    used = _truncated(whole, rank, rtol, atol)
    beta = used.solve(small_y)
    if len(used.values) == p and used.values[0] > WORTH_REFINING * used.values[-1]:
        R, qty = triangular(small_X, small_y)
        beta, _ = refined(problem.X, problem.y, None, list(range(p)), R, qty)
    return SVDFit(
        "SVD",
        problem.by_column(beta),
        problem,
        len(used.values),
        singular_values=whole.padded_values(min(n, p)),
    )


def pseudoinverse(
    X: ArrayLike, *, rank: int | None = None, rtol: float | None = None, atol: float = 0.0
) -> Floats:
    """Return the Moore–Penrose pseudoinverse, VΣ⁺Uᵀ.

    Parameters
    ----------
    X : array_like, shape (n, p)
    rank : int, optional
        Use at most this many singular values.
    rtol : float, optional
        Use only the singular values above this share of the greatest.
    atol : float
        Use only the singular values above this.

    Returns
    -------
    ndarray, shape (p, n)

    Notes
    -----
    By default only exact dependences are cut, whatever the columns' units. `rtol=2**-26` gives
    R's `MASS::ginv`, and `atol=1e-12` the lecture's cut.

    Examples
    --------
    >>> from port import pseudoinverse
    >>> pseudoinverse([[4, 0], [0, 1e-9]]).diagonal()
    array([2.5e-01, 1.0e+09])
    >>> pseudoinverse([[4, 0], [0, 1e-9]], rtol=2**-26).diagonal()
    array([0.25, 0.  ])
    """
    matrix = checks.finite("X", checks.matrix("X", X))
    used = _truncated(svd(matrix, rows=len(matrix)), rank, rtol, atol)
    return (used.Vt.T / used.values) @ used.U.T


def _truncated(whole: SVD, rank: int | None, rtol: float | None, atol: float) -> SVD:
    cut = checks.number("atol", atol, least=0)
    if rtol is not None:
        cut = max(cut, checks.number("rtol", rtol, least=0) * whole.values.max(initial=0))
    count = int(np.count_nonzero(whole.values > cut))
    if rank is not None:
        most = min(len(whole.U), whole.Vt.shape[1])
        count = min(count, checks.whole("rank", rank, most=most))
    return whole.top(count)
