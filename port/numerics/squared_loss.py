"""The squared loss as a bowl: its bottom and its shape, from which any loss follows without the data."""

from functools import cached_property

import numpy as np

from port.numerics.checks import Floats
from port.numerics.qr import lengths, triangular
from port.numerics.rank import independent
from port.numerics.threads import product, sum_of_squares


class Bowl:
    def __init__(self, X: Floats, y: Floats) -> None:
        self.R, qty = triangular(X, y)
        self.XtX, self.Xty = self.R.T @ self.R, self.R.T @ qty
        kept, R, qty = independent(X, self.R, qty, 1e-7)
        self.rank, self.bottom = len(kept), np.zeros(X.shape[1])
        self.bottom[kept] = np.linalg.solve(R, qty)
        self.size, total = float(lengths(qty)), sum_of_squares(y)
        self.least = total - self.size * self.size
        if not self.least > 1e-3 * total:  # too much cancelled
            self.least = sum_of_squares(y - product(X, self.bottom))

    @cached_property
    def curvatures(self) -> Floats:
        """The eigenvalues of XᵀX that are not zero, greatest first."""
        return np.linalg.svd(self.R, compute_uv=False)[: max(self.rank, 1)] ** 2

    @np.errstate(all="ignore")
    def excess(self, points: Floats) -> Floats:
        """How far ‖y − Xβ‖² is above its least, for each row β."""
        offsets = (points - self.bottom) @ self.R.T
        return np.einsum("...j,...j->...", offsets, offsets)

    def loss(self, points: Floats) -> Floats:
        return self.least + self.excess(points)
