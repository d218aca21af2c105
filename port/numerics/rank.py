"""Decide which columns add nothing to the ones before them, as `lm` must."""

import math

import numpy as np

from port.numerics.checks import Floats
from port.numerics.qr import lengths

ROUNDING_NOISE = 1e-13
"""What storing and factoring can leave of an exact dependence, with room to spare."""

Columns = Floats | list[Floats]

DEFAULT_TOL = 1e-7  # R's
PANEL_WIDTH = 32


def independent(
    columns: Columns, R: Floats, qty: Floats, tol: float
) -> tuple[list[int], Floats, Floats]:
    """Return which of X's columns to keep, and R and Qᵀy for those alone.

    Dropping a column leaves R no longer triangular, so Householder reflections restore it. They
    are found for one panel of columns at a time, and applied to the later columns all at once.
    """
    height, width = R.shape
    judge = _Judge(columns, lengths(R), tol)
    if height == width and (np.abs(R.diagonal()) > judge.cuts).all():
        return list(range(width)), R, qty

    work = np.asfortranarray(np.column_stack([R, qty]))
    kept: list[int] = []
    for first in range(0, width, PANEL_WIDTH):
        last = min(first + PANEL_WIDTH, width)
        top = len(kept)
        bottom = min(last, height)  # below this row, the panel holds only zeros
        if top == height:
            break
        reflectors = np.zeros((bottom - top, last - first))
        for j in range(first, last):
            k = len(kept)
            if judge.keeps(j, work[:bottom], kept):
                reflectors[k - top :, j - first] = _reflect(work[k:bottom, j:last])
                kept.append(j)
        _apply_in_turn(reflectors, work[top:bottom, last:])

    rank = len(kept)
    return kept, np.triu(work[:rank, kept]), work[:rank, -1]


class _Judge:
    """The test of each column in turn.

    R drops a column when the part that earlier columns cannot explain is below `tol` times its
    length. That also drops good columns far from zero, such as timestamps. So a column that
    fails R's test is still kept if that part is above `tol` times its spread, and above noise.
    Its rounding can then pass for signal in later columns, so they must stand above noise too.
    """

    def __init__(self, columns: Columns, sizes: Floats, tol: float) -> None:
        self.columns = columns
        self.sizes = sizes
        self.tol = tol
        self.cuts = max(tol, ROUNDING_NOISE / 100) * sizes
        self.has_overruled_r = False

    def keeps(self, j: int, R: Floats, kept: list[int]) -> bool:
        unexplained = float(lengths(R[len(kept) :, j]))
        r_keeps = unexplained > self.cuts[j]
        if r_keeps and not self.has_overruled_r:
            return True
        if unexplained <= ROUNDING_NOISE * self.sizes[j]:
            return False
        if not r_keeps and unexplained <= self.tol * self.sizes[j] * _spread(self.columns[j]):
            return False
        if unexplained <= ROUNDING_NOISE * self._cancellation(j, R, kept):
            return False
        self.has_overruled_r = True
        return True

    def _cancellation(self, j: int, R: Floats, kept: list[int]) -> float:
        """The total length of the terms that cancel when column j is written from the kept ones."""
        from scipy.linalg import solve_triangular  # slow to import, and rarely needed

        rank = len(kept)
        if rank == 0:
            return float(self.sizes[j])
        terms = solve_triangular(R[:rank, kept] / self.sizes[kept], R[:rank, j], check_finite=False)
        return float(self.sizes[j] + np.abs(terms).sum())


def _spread(column: Floats) -> float:
    """Spread over size, leaving out zeros, since an interaction is zero outside its group."""
    values = column[column != 0]
    if len(values) == 0 or values.min() == values.max():
        return 1.0
    values = values / np.abs(values).max()
    return float(values.std() / np.sqrt(np.mean(values**2)))


def _reflect(block: Floats) -> Floats:
    """Reflect the block in place so that its first column points along the first axis.

    Return the mirror's unit normal.
    """
    normal = block[:, 0] / lengths(block[:, 0])
    normal[0] += math.copysign(1, normal[0])
    normal /= math.sqrt(normal @ normal)
    block -= np.outer(2 * normal, normal @ block)
    return normal


def _apply_in_turn(normals: Floats, block: Floats) -> None:
    """Apply many reflections in place with two matrix products (the compact WY form)."""
    coupling = np.tril(normals.T @ normals, -1) + np.eye(normals.shape[1]) / 2
    block -= normals @ np.linalg.solve(coupling, normals.T @ block)
