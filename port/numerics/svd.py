"""A singular value decomposition whose accuracy and rank do not depend on the columns' units.

The usual SVD errs by a share of the greatest singular value. Beside a column of dollars, that
swamps a column of rates. So columns of unlike lengths are first cleared of exact dependences, each
judged against its own length, and then go to the one-sided Jacobi method, which keeps every
singular value to its own precision (Demmel and Veselić, 1992).
"""

import math
from typing import NamedTuple

import numpy as np

from port.errors import IllConditionedError
from port.numerics.checks import Floats
from port.numerics.qr import lengths
from port.numerics.rank import ROUNDING_NOISE

ALIKE = 1e3
"""Columns whose lengths are within this factor lose at most three digits in the usual SVD."""


class SVD(NamedTuple):
    """A = U·diag(values)·Vt, without the singular values that are only rounding noise."""

    U: Floats
    values: Floats
    Vt: Floats

    def top(self, k: int) -> SVD:
        """Keep the k greatest singular values."""
        return SVD(self.U[:, :k], self.values[:k], self.Vt[:k])

    def solve(self, y: Floats) -> Floats:
        """Return the shortest of the least-squares solutions."""
        return (y @ self.U / self.values) @ self.Vt

    def padded_values(self, count: int) -> Floats:
        """Return `count` singular values, with zeros for those that were noise."""
        padded = np.zeros(count)
        padded[: len(self.values)] = self.values
        return padded


def svd(A: Floats, *, rows: int, removed: Floats | None = None) -> SVD:
    """Decompose A, which may be the reduced form of a matrix with more `rows`.

    If A was centred, `removed` holds the length of what was taken from each column. Its rounding
    stays behind as noise.
    """
    own_lengths = lengths(A)
    sizes = own_lengths if removed is None else np.hypot(own_lengths, removed)
    noise = min(ROUNDING_NOISE, 8 * math.ulp(1) * math.sqrt(max(rows, A.shape[1])))
    longest = sizes.max(initial=0)
    shortest = own_lengths.min(initial=math.inf, where=own_lengths > 0)
    if longest <= ALIKE * shortest:
        whole = SVD(*np.linalg.svd(A, full_matrices=False))
        cut = noise * whole.values.max(initial=longest)
        return whole.top(int(np.count_nonzero(whole.values > cut)))

    return _graded_svd(A, noise * sizes)


def _graded_svd(A: Floats, noise: Floats) -> SVD:
    """Write A as Q·core·Zᵀ, where the core is square and of full rank, and decompose the core.

    No step mixes a long column into a short one, so each keeps its own precision.
    """
    Q, R, pivots = _pivoted_qr(A, noise)
    if not pivots:
        return SVD(Q, np.empty(0), R)
    independent = R[:, pivots]
    recipes = np.linalg.solve(independent, R)  # every column in terms of the independent ones
    recipes[:, pivots] = np.eye(len(pivots))
    L = np.linalg.cholesky(recipes @ recipes.T)
    Zt = np.linalg.solve(L, recipes)
    core = _jacobi(independent @ L)
    return SVD(Q @ core.U, core.values, core.Vt @ Zt)


def _pivoted_qr(A: Floats, noise: Floats) -> tuple[Floats, Floats, list[int]]:
    """Return Q and R, and the columns that make R triangular, longest first.

    What is left of a column is set to zero as soon as it falls to that column's `noise`.
    """
    most = min(A.shape)
    Q = np.zeros((len(A), most), order="F")
    R = np.zeros((most, A.shape[1]))
    pivots: list[int] = []
    rest = A.copy()
    for k in range(most):
        left = lengths(rest)
        exhausted = left <= noise
        if exhausted.all():
            break
        rest[:, exhausted] = 0
        left[exhausted] = 0
        pivot = int(left.argmax())
        pivots.append(pivot)

        direction = rest[:, pivot] / left[pivot]
        direction -= Q[:, :k] @ (direction @ Q[:, :k])
        Q[:, k] = direction / math.sqrt(direction @ direction)
        R[k] = Q[:, k] @ rest
        rest -= np.outer(Q[:, k], R[k])
        rest[:, pivot] = 0
        # Each column takes on the pivot's noise in the measure that it leans on the pivot.
        noise = np.maximum(noise, np.abs(R[k]) / left[pivot] * noise[pivot])
    rank = len(pivots)
    return Q[:, :rank], R[:rank], pivots


def _jacobi(A: Floats) -> SVD:
    from scipy.linalg.lapack import dgejsv  # slow to import, and rarely needed

    # joba=2 allows for scaled rows as well as columns. The zeros forbid LAPACK any cut of its own.
    values, U, V, work, _, status = dgejsv(A, joba=2, jobr=0, jobp=0)
    if status != 0:
        raise IllConditionedError("The SVD did not converge. Bring the columns to similar units.")
    return SVD(U, values * (work[0] / work[1]), V.T)
