"""Standardised columns, and the way back to the data's own units."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from port.errors import InputError
from port.numerics.checks import Floats
from port.numerics.problem import constant_columns
from port.numerics.threads import by_parts


@dataclass(frozen=True)
class Scaling:
    centre: Floats
    scale: Floats
    intercept: int | None = None

    @classmethod
    def of(cls, X: Floats, standardise: bool = True) -> Self:
        """Scale each column to a mean square of 1, after centring it if X has a constant column to make up for that."""
        p = X.shape[1]
        if not standardise:
            return cls(np.zeros(p), np.ones(p))
        constant = constant_columns(X)
        intercept = next((j for j in constant if X[0, j]), None)
        centre = np.zeros(p) if intercept is None else column_means(X)
        if intercept is not None:
            centre[constant], centre[intercept] = X[0, constant], 0
        scale = root_mean_squares(X, centre)
        if not np.isfinite(scale).all() or (np.delete(scale, constant) < 1e-150).any():
            raise InputError(
                "The squares of these data overflow or vanish. Rescale them to ordinary units."
            )
        if intercept is not None:
            scale[intercept] = X[0, intercept]
        return cls(centre, np.where(scale == 0, 1, scale), intercept)

    def apply(self, X: Floats) -> Floats:
        if not self.centre.any() and (self.scale == 1).all():
            return X
        scaled = X - self.centre
        scaled /= self.scale
        return scaled

    def to_data_units(self, scaled: Floats) -> Floats:
        """Coefficients, one set a row, for the original columns."""
        beta = scaled / self.scale
        if self.intercept is not None:
            beta[..., self.intercept] -= beta @ self.centre / self.scale[self.intercept]
        return beta

    def to_scaled_units(self, beta: Floats) -> Floats:
        scaled = beta * self.scale
        if self.intercept is not None:
            scaled[self.intercept] += beta @ self.centre
        return scaled


def column_means(X: Floats) -> Floats:
    """einsum is several times faster at this than mean()."""
    return np.sum(by_parts(lambda rows: np.einsum("ij->j", X[rows]), *X.shape), axis=0) / len(X)


def root_mean_squares(X: Floats, centre: Floats) -> Floats:
    squares = np.zeros(X.shape[1])
    for start in range(0, len(X), 4096):
        block = X[start : start + 4096] - centre
        squares += np.einsum("ij,ij->j", block, block)
    return np.sqrt(squares / len(X))
