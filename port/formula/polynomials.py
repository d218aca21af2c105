"""Orthogonal polynomials, for `poly` and for the contrasts of ordered factors."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from port.numerics.checks import Floats


@dataclass(frozen=True)
class OrthogonalPolynomials:
    """Polynomials of degree 1 and up that are orthonormal on the points they were fitted to.

    Each is x times the one before, less its projections on all the earlier ones. The usual
    three-term recurrence drifts at high degrees, and this does not (Brubeck, Nakatsukasa and
    Trefethen, "Vandermonde with Arnoldi", 2021).
    """

    centre: float
    spread: float
    constant: float
    recurrence: Floats
    """Column k holds the projections taken from degree k + 1, and then its length."""

    @classmethod
    def fit(cls, x: Floats, degree: int) -> Self:
        """Find the polynomials for points with more distinct values than `degree`."""
        centre = float(x.mean())
        spread = float(np.abs(x - centre).max())
        scaled = (x - centre) / spread
        basis = np.empty((degree + 1, len(x)))
        basis[0] = 1 / math.sqrt(len(x))
        recurrence = np.zeros((degree + 1, degree))
        for k in range(degree):
            earlier = basis[: k + 1]
            following = scaled * basis[k]
            for _ in range(2):  # the second pass removes what rounding left of the first
                projections = earlier @ following
                following -= projections @ earlier
                recurrence[: k + 1, k] += projections
            recurrence[k + 1, k] = np.linalg.norm(following)
            basis[k + 1] = following / recurrence[k + 1, k]
        return cls(centre, spread, float(basis[0, 0]), recurrence)

    def at(self, x: Floats) -> Floats:
        """Return their values, with a row for each x and a column for each degree."""
        scaled = (x - self.centre) / self.spread
        basis = np.empty((len(self.recurrence), len(x)))
        basis[0] = self.constant
        for k, steps in enumerate(self.recurrence.T):
            basis[k + 1] = (scaled * basis[k] - steps[: k + 1] @ basis[: k + 1]) / steps[k + 1]
        return basis[1:].T


def polynomial_contrasts(levels: int) -> Floats:
    """R's `contr.poly`, with a row for each level and a column for each degree.

    These are the discrete Chebyshev polynomials. They are computed in whole numbers, and so stay
    right past the 22 or so levels at which R's go wrong.
    """
    centred = np.arange(1 - levels, levels, 2).astype(object)
    previous = np.ones(levels, object)
    current = centred
    contrasts = np.empty((levels, levels - 1))
    for k in range(1, levels):
        column = (current / np.abs(current).max()).astype(float)
        contrasts[:, k - 1] = column / np.linalg.norm(column)
        following = (2 * k + 1) * centred * current - k * (levels**2 - k**2) * previous
        previous = current
        current = following // (k + 1)
    return contrasts
