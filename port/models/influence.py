"""How much each row sways a fit (Belsley, Kuh and Welsch, 1980)."""

import math
from functools import cached_property

import numpy as np

from port.numerics.checks import Floats
from port.numerics.inverse import Basis
from port.numerics.qr import lengths

FULL_LEVERAGE = 1 - 1e-14
"""A row with more is fitted exactly, whatever its response, and nothing can be told of it."""


class Influence:
    """The measures for every complete row. Those with no weight have no influence."""

    def __init__(self, basis: Basis, residuals: Floats, sigma: float, df_residual: int) -> None:
        self.basis = basis
        self.sigma = sigma
        self.df_residual = df_residual
        weights = basis.problem.weights
        self.residuals = residuals if weights is None else residuals * np.sqrt(weights)

    @cached_property
    def hat(self) -> Floats:
        """The leverages."""
        hat = self.basis.leverages()
        hat[hat > FULL_LEVERAGE] = 1
        return hat

    @cached_property
    @np.errstate(all="ignore")
    def standardised(self) -> Floats:
        """Each residual over its own standard deviation."""
        spread = np.sqrt(1 - self.hat)
        spread[spread == 0] = np.nan
        spread *= self.sigma
        return self.residuals / spread

    @cached_property
    @np.errstate(all="ignore")
    def studentised(self) -> Floats:
        """The same, with the standard deviation estimated without that row."""
        return self.standardised / self._sigma_ratios

    @np.errstate(all="ignore")
    def cooks_distances(self) -> Floats:
        """How far the coefficients move without each row, beside their confidence region."""
        return self.standardised**2 * self.hat / ((1 - self.hat) * len(self.basis.W))

    @np.errstate(all="ignore")
    def dffits(self) -> Floats:
        """How far each row's own fitted value moves without it, in standard errors."""
        return self.studentised * np.sqrt(self.hat / (1 - self.hat))

    @np.errstate(all="ignore")
    def dfbetas(self) -> Floats:
        """How far each kept coefficient moves without each row, in standard errors."""
        W = self.basis.W
        directions = W.T / lengths(W.T)
        pulls = np.where(self.hat == 1, 0, self.studentised / np.sqrt(1 - self.hat))
        out = np.empty((len(pulls), len(W)))
        for rows, Q in self.basis.blocks(slice(0, len(pulls))):
            out[rows] = Q @ directions * pulls[rows, None]
        return out

    @cached_property
    def _sigma_ratios(self) -> Floats:
        """The residual standard error without each row, over that with it."""
        spare = self.df_residual - 1 if self.df_residual > 1 else math.nan
        return np.sqrt(np.maximum(self.df_residual - self.standardised**2, 0) / spare)
