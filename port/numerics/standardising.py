"""Standardised data, and the way back to the data's own units."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from port.errors import InputError
from port.numerics.checks import Floats
from port.numerics.problem import constant_columns
from port.numerics.threads import by_parts

BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Scaling:
    """What is taken from each column and from the response, and what each is then divided by."""

    centre: Floats
    scale: Floats
    intercept: int | None = None
    """The constant column that makes up for the centring. With none, nothing is centred."""
    response_centre: float = 0.0
    response_scale: float = 1.0

    @classmethod
    def of(cls, X: Floats, standardise: bool = True, *, ddof: int = 0) -> Self:
        """Centre X's columns, and give each a variance of 1 with the divisor n − `ddof`."""
        p = X.shape[1]
        if not standardise:
            return cls(np.zeros(p), np.ones(p))
        constant = constant_columns(X)
        intercept = next((j for j in constant if X[0, j] != 0), None)
        centre = np.zeros(p)
        if intercept is not None:
            centre = column_means(X)
            centre[constant] = X[0, constant]
            centre[intercept] = 0

        scale = np.sqrt(_sums_of_squares(X, centre) / (len(X) - ddof))
        if not np.isfinite(scale).all() or (np.delete(scale, constant) < 1e-150).any():
            raise InputError(
                "The squares of these data overflow or vanish. Rescale them to ordinary units."
            )
        if intercept is not None:
            scale[intercept] = X[0, intercept]
        scale[scale == 0] = 1
        return cls(centre, scale, intercept)

    def with_response(self, y: Floats, scale: float = 1.0) -> Self:
        """Centre the response too, if the columns are centred, and divide it by `scale`."""
        if self.intercept is None:
            return self
        return replace(self, response_centre=float(y.mean()), response_scale=scale)

    def columns(self, X: Floats) -> Floats:
        """The standardised X. If nothing changes, it is not copied."""
        if not self.centre.any() and (self.scale == 1).all():
            return X
        scaled = X - self.centre
        scaled /= self.scale
        return scaled

    def response(self, y: Floats) -> Floats:
        """The standardised y. If nothing changes, it is not copied."""
        if self.response_centre == 0 and self.response_scale == 1:
            return y
        return (y - self.response_centre) / self.response_scale

    def to_data_units(self, scaled: Floats) -> Floats:
        """Coefficients for the original data, from standardised ones. Each row is one set."""
        beta = scaled * self.response_scale / self.scale
        if self.intercept is not None:
            shift = self.response_centre - beta @ self.centre
            beta[..., self.intercept] += shift / self.scale[self.intercept]
        return beta

    def to_scaled_units(self, beta: Floats) -> Floats:
        """The inverse of `to_data_units`, for one set of coefficients."""
        scaled = beta * self.scale
        if self.intercept is not None:
            scaled[self.intercept] += beta @ self.centre - self.response_centre
        return scaled / self.response_scale


def column_means(X: Floats) -> Floats:
    """einsum is several times faster at this than mean()."""
    sums = by_parts(lambda rows: np.einsum("ij->j", X[rows]), *X.shape)
    return np.sum(sums, axis=0) / len(X)


def _sums_of_squares(X: Floats, centre: Floats) -> Floats:
    squares = np.zeros(X.shape[1])
    for start in range(0, len(X), BLOCK_ROWS):
        block = X[start : start + BLOCK_ROWS] - centre
        squares += np.einsum("ij,ij->j", block, block)
    return squares
