"""The bases of R's package splines: B-splines, and natural cubic ones."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from port.numerics.checks import Floats


@dataclass(frozen=True)
class SplineBasis:
    """A basis, with the knots that it took from the fitted data."""

    splines: Any
    """SciPy's `BSpline`, with a column for each function of the basis."""
    straight_beyond: Floats | None = None
    """For natural splines: the boundary knots."""

    @classmethod
    def b_splines(cls, knots: Floats, boundary: Floats, degree: int, *, intercept: bool) -> Self:
        """As `bs` has them. Past the boundary, the outer polynomials go on."""
        from scipy.interpolate import BSpline

        all_knots = np.sort(np.concatenate([np.repeat(boundary, degree + 1), knots]))
        columns = np.eye(len(all_knots) - degree - 1)
        return cls(BSpline(all_knots, columns if intercept else columns[:, 1:], degree))

    @classmethod
    def natural(cls, knots: Floats, boundary: Floats, *, intercept: bool) -> Self:
        """As `ns` has them: those mixtures of cubic B-splines that do not bend at the boundary."""
        cubic = cls.b_splines(knots, boundary, 3, intercept=intercept).splines
        Q = np.linalg.qr(cubic(boundary, nu=2).T, mode="complete").Q
        return cls(type(cubic)(cubic.t, cubic.c @ Q[:, 2:], 3), boundary)

    def at(self, x: Floats) -> Floats:
        """Their values, with a row for each x."""
        if self.straight_beyond is None:
            return np.asarray(self.splines(x))
        inside = np.clip(x, *self.straight_beyond)
        values: Floats = self.splines(inside)
        outside = np.flatnonzero(inside != x)
        values[outside] += (x - inside)[outside, None] * self.splines(inside[outside], nu=1)
        return values


def quantile_knots(x: Floats, boundary: Floats, count: int) -> Floats:
    """Knots that share out the points. As in R, any that fall on the boundary move inside."""
    inside = x[(x >= boundary[0]) & (x <= boundary[1])]
    knots = np.quantile(inside, np.linspace(0, 1, count + 2)[1:-1])
    for edge in boundary:
        others = knots[knots != edge]
        if len(others) < len(knots):
            if len(others) == 0:
                raise ValueError("all its knots fall on the boundary")
            knots[knots == edge] += (others[np.argmin(np.abs(others - edge))] - edge) / 8
    return knots
