"""The loss ‖y − Xβ‖² as a quadratic in β: its minimum, its curvature and its step limit."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from port.numerics.checks import Floats
from port.numerics.qr import lengths, triangular
from port.numerics.rank import DEFAULT_TOL, independent
from port.numerics.threads import product, sum_of_squares


class Curvature(NamedTuple):
    """The eigenvalues of XᵀX, greatest first, and its eigenvectors as columns."""

    values: Floats
    vectors: Floats


def step_limit(XtX: Floats) -> float:
    """The post's descent converges for every step below 2 over the greatest eigenvalue of XᵀX."""
    greatest = float(np.linalg.eigvalsh(XtX)[-1])
    return 2 / greatest if greatest > 0 else math.inf


class SquaredLoss:
    """The loss of one problem. Once this is made, no value of the loss needs the data again.

    Attributes
    ----------
    XtX, Xty : ndarray
    rank : int
    minimiser : ndarray
        A least-squares solution, with zero for each dependent column.
    minimum : float
        The loss there.
    fitted_length : float
        The length of the fitted values there.
    """

    def __init__(self, X: Floats, y: Floats) -> None:
        self._R, qty = triangular(X, y)
        self.XtX = self._R.T @ self._R
        self.Xty = self._R.T @ qty

        kept, kept_R, kept_qty = independent(X.T, self._R, qty, DEFAULT_TOL)
        self.rank = len(kept)
        self.minimiser = np.zeros(X.shape[1])
        self.minimiser[kept] = np.linalg.solve(kept_R, kept_qty)
        self.fitted_length = float(lengths(kept_qty))

        total = sum_of_squares(y)
        self.minimum = total - self.fitted_length * self.fitted_length
        if not self.minimum > 1e-3 * total:  # too many digits cancelled
            self.minimum = sum_of_squares(y - product(X, self.minimiser))

    @cached_property
    def curvature(self) -> Curvature:
        """From the SVD of X's triangular factor, which keeps the small eigenvalues' digits."""
        _, singular_values, Vt = np.linalg.svd(self._R, full_matrices=False)
        return Curvature(singular_values**2, Vt.T)

    @property
    def greatest_curvature(self) -> float:
        """The greatest eigenvalue of XᵀX."""
        return float(self.curvature.values[0])

    @property
    def least_curvature(self) -> float:
        """The least eigenvalue of XᵀX that is not zero."""
        return float(self.curvature.values[max(self.rank, 1) - 1])

    @cached_property
    def step_limit(self) -> float:
        """In the post's convention. The lecture's rates must stay below half of it."""
        return step_limit(self.XtX)

    def half_gradient(self, points: Floats) -> Floats:
        """XᵀXβ − Xᵀy, for each row β."""
        return points @ self.XtX - self.Xty

    @np.errstate(all="ignore")
    def excess(self, points: Floats) -> Floats:
        """How far the loss is above its minimum, for each row β."""
        offsets = (points - self.minimiser) @ self._R.T
        return np.einsum("...j,...j->...", offsets, offsets)

    def at(self, points: Floats) -> Floats:
        """The loss, for each row β."""
        return self.minimum + self.excess(points)
