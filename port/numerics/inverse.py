"""R⁻¹ of X = QR, to full precision, and the leverages that come from it.

Standard errors are the lengths of its rows. Any factorisation leaves an error in R that grows with
the condition number. But Q = XR⁻¹ is then nearly orthonormal, and the Cholesky factor of QᵀQ is
the correction (Yamamoto and others, "CholeskyQR2", 2015), provided that Q itself is exact.
"""

import contextlib
import math
from collections.abc import Iterator

import numpy as np

from port.numerics.checks import Floats
from port.numerics.problem import Problem
from port.numerics.qr import BLOCK_CELLS, lengths
from port.numerics.threads import by_parts

WELL_CONDITIONED = 8
"""If no column inflates a standard error by more than this, there is under a digit to win back."""


class Basis:
    """The orthonormal basis Q = XW of a weighted problem's kept columns. Q is never held whole."""

    def __init__(self, problem: Problem, kept: list[int], R: Floats) -> None:
        self.problem = problem
        self.kept = slice(None) if len(kept) == problem.X.shape[1] else kept
        self.W = np.linalg.inv(R)
        self.sizes = lengths(R)
        inflation = lengths(self.W.T) * self.sizes
        self.needs_care = bool(inflation.max(initial=0) > WELL_CONDITIONED)
        if self.needs_care:
            products = np.array(by_parts(self._products, *problem.X.shape)).sum(axis=0)
            with contextlib.suppress(np.linalg.LinAlgError):  # X is singular but for rounding
                self.W = self.W @ np.linalg.inv(np.linalg.cholesky(products).T)

    def _products(self, part: slice) -> Floats:
        total = np.zeros_like(self.W)
        for _, Q in self.blocks(part):
            total += Q.T @ Q
        return total

    def leverages(self) -> Floats:
        """The diagonal of the hat matrix."""
        out = np.empty(len(self.problem.X))

        def fill(part: slice) -> None:
            for rows, Q in self.blocks(part):
                np.einsum("ij,ij->i", Q, Q, out=out[rows])

        by_parts(fill, *self.problem.X.shape)
        return out

    def blocks(self, part: slice) -> Iterator[tuple[slice, Floats]]:
        """These rows of Q, a few at a time."""
        X = self.problem.X
        height = max(BLOCK_CELLS // max(1, X.shape[1]), 256)
        for start in range(part.start, part.stop, height):
            rows = slice(start, min(start + height, part.stop))
            Q = self.coordinates(X[rows])
            if self.problem.weights is not None:
                Q *= np.sqrt(self.problem.weights[rows])[:, None]
            yield rows, Q

    def coordinates(self, rows: Floats) -> Floats:
        """Rows like X's, times W."""
        block = rows[:, self.kept]
        if not self.needs_care:
            return block @ self.W
        scales = np.ldexp(1.0, -np.frexp(self.sizes)[1])
        return _exact_product(block * scales, self.W / scales[:, None])


def _exact_product(A: Floats, B: Floats) -> Floats:
    """AB, with some seven digits more to lose to cancellation (Ozaki and others, 2012).

    The leading bits of the two multiply exactly, and what is left is small.
    """
    spare_bits = math.ceil((53 + math.log2(A.shape[1])) / 2)
    A_head = _leading_bits(A, np.abs(A).max(axis=1, keepdims=True), spare_bits)
    B_head = _leading_bits(B, np.abs(B).max(axis=0, keepdims=True), spare_bits)
    return A_head @ B_head + (A_head @ (B - B_head) + (A - A_head) @ B)


def _leading_bits(values: Floats, largest: Floats, spare_bits: int) -> Floats:
    shift = np.ldexp(1.0, np.frexp(largest)[1] + spare_bits)
    return (values + shift) - shift
