"""The singular value decomposition: the pseudoinverse, and the shortest solution."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.problem import Fit, Problem
from port.numerics.qr import reduced


@dataclass(frozen=True, eq=False, kw_only=True)
class SVDFit(Fit):
    singular_values: Floats
    """All of them, greatest first. `rank` counts those that were used."""

    @property
    def condition_number(self) -> float:
        least = self.singular_values[-1]
        return float(self.singular_values[0] / least) if least else math.inf


def svd_solve(
    X: ArrayLike,
    y: ArrayLike,
    *,
    rank: int | None = None,
    rtol: float | None = None,
    atol: float = 0.0,
) -> SVDFit:
    """β = VΣ⁺Uᵀy, the shortest of the least-squares solutions. The options are those of `pseudoinverse`."""
    problem = Problem.of(X, y)
    small, response = reduced(problem.X, problem.y)
    U, values, Vt = np.linalg.svd(small, full_matrices=False)
    k = usable(values, problem.X.shape, rank, rtol, atol)
    beta = (response @ U[:, :k] / values[:k]) @ Vt[:k]
    return SVDFit("SVD", problem.by_column(beta), problem, k, singular_values=values)


def pseudoinverse(
    X: ArrayLike, *, rank: int | None = None, rtol: float | None = None, atol: float = 0.0
) -> Floats:
    """VΣ⁺Uᵀ from at most `rank` singular values, each above `atol` and above `rtol` times the greatest.

    By default only rounding noise is cut: `rtol` is max(n, p)·2⁻⁵². `rtol=2**-26` gives
    `MASS::ginv`, and `rtol=0, atol=1e-12` the lecture's cut.
    """
    X = checks.finite("X", checks.matrix("X", X))
    U, values, Vt = np.linalg.svd(X, full_matrices=False)
    k = usable(values, X.shape, rank, rtol, atol)
    return (Vt[:k].T / values[:k]) @ U[:, :k].T


def usable(
    values: Floats,
    shape: tuple[int, ...],
    rank: int | None = None,
    rtol: float | None = None,
    atol: float = 0.0,
) -> int:
    """How many singular values stand above the cut."""
    relative = max(shape) * math.ulp(1) if rtol is None else checks.number("rtol", rtol, least=0)
    above = int(
        np.sum(values > max(checks.number("atol", atol, least=0), relative * values.max(initial=0)))
    )
    return above if rank is None else min(above, checks.whole("rank", rank, most=len(values)))
