"""A problem on standardised columns, where no method needs tuning."""

from functools import cached_property

import numpy as np

from port.numerics.problem import Fit, Problem
from port.numerics.squared_loss import SquaredLoss
from port.numerics.standardising import Scaling


class Standardised:
    """The standardised `X` and centred `y` of a problem."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.scaling = Scaling.of(problem.X).with_response(problem.y)
        self.X = self.scaling.columns(problem.X)
        self.y = self.scaling.response(problem.y)

    def in_data_units(self, fit: Fit) -> Fit:
        """Turn a fit to these data into one to the original problem."""
        beta = self.scaling.to_data_units(np.asarray(fit.coefficients))
        return Fit(fit.method, self.problem.by_column(beta), self.problem, fit.rank)

    def gradient_tolerance(self, accuracy: float) -> float:
        """A gradient this short puts the coefficients within `accuracy` spreads of y of the best.

        It is never less than what rounding would hide.
        """
        spread = np.sqrt(np.mean(self.y**2))
        wanted = accuracy * spread * self._loss.least_curvature
        noise = 1e-14 * self._loss.greatest_curvature * np.linalg.norm(self._loss.minimiser)
        return float(2 * max(wanted, noise))

    @cached_property
    def _loss(self) -> SquaredLoss:
        return SquaredLoss(self.X, self.y)
