"""Ridge regression, with λ given or chosen by cross-validation."""

from __future__ import annotations  # so that help() shows them as they are written

import math
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.errors import InputError
from port.numerics import checks
from port.numerics.checks import Floats, Integers
from port.numerics.problem import Fit, Problem
from port.numerics.qr import lengths, reduced, triangular
from port.numerics.rank import ROUNDING_NOISE
from port.numerics.standardising import Scaling
from port.numerics.svd import svd
from port.numerics.threads import in_threads, sum_of_squares
from port.random.generator import RRandom

MOST_FOLDS = 1000
BLOCK_ROWS = 1024


@dataclass(frozen=True, eq=False, kw_only=True)
class RidgeFit(Fit):
    """What `ridge` returns: a `Fit` with its penalty.

    Attributes
    ----------
    lam : float
        The λ that was used.
    scaled_coefficients : ndarray
        The coefficients that were penalised. `MASS::lm.ridge` calls them `coef`.
    effective_df : float
        The sum of the factors by which the components were shrunk.
    cv_errors : Series or None
        The mean squared error of prediction for each λ, if there were several.

    Notes
    -----
    `MASS::lm.ridge` keeps the coefficients for every λ. This keeps those of the best.

    Examples
    --------
    >>> from port import ridge
    >>> ridge([[1, 1], [1, 2], [1, 3]], [1, 2, 2], [0.1, 100]).lam
    0.1
    """

    lam: float
    scaled_coefficients: Floats = field(repr=False)
    effective_df: float = field(repr=False)
    cv_errors: pd.Series | None = field(default=None, repr=False)

    @property
    def gcv(self) -> float:
        """Generalised cross-validation, as `MASS::lm.ridge` defines it."""
        squares = self.problem.length(np.asarray(self.residuals)) ** 2
        return squares / (len(self.problem.y) - self.effective_df) ** 2


def ridge(
    X: ArrayLike,
    y: ArrayLike,
    lam: ArrayLike | None = 1.0,
    *,
    standardise: bool = False,
    folds: int | None = None,
    rng: RRandom | None = None,
) -> RidgeFit:
    """Solve (XᵀX + λI)β = Xᵀy.

    Parameters
    ----------
    X : array_like, shape (n, p)
        One row for each sample. Add a column of ones for an intercept.
    y : array_like, shape (n,)
        The response. Rows with a missing value are dropped.
    lam : float, array_like or None
        The penalty λ. Given several, or None for a grid that suits the data, the one that
        predicts best in cross-validation is used.
    standardise : bool
        Spare the constant column, and centre and scale the others with the divisor n.
    folds : int, optional
        Cross-validate over this many folds, instead of leaving out one row at a time.
    rng : RRandom, optional
        Draws the folds, as `sample(rep_len(1:folds, n))` does.

    Returns
    -------
    RidgeFit

    Notes
    -----
    With `standardise=True` this is R's `MASS::lm.ridge`. Without it, it follows the lecture, and
    a column of ones is penalised like any other.

    Examples
    --------
    >>> from port import ridge
    >>> ridge([[1, 1], [1, 2], [1, 3]], [1, 2, 2], 1).coefficients.round(4)
    array([0.375 , 0.5833])
    """
    problem = Problem.of(X, y)
    scaling = Scaling.of(problem.X, standardise).with_response(problem.y)
    response = scaling.response(problem.y)

    def reduce_fold(rows: Integers) -> _Rows:
        return _Rows.of(problem.X.take(rows, axis=0), response.take(rows), scaling)

    if folds is None:
        parts = [_Rows.of(problem.X, response, scaling)]
    else:
        groups = _draw_folds(len(response), folds, RRandom.given(rng))
        parts = in_threads(reduce_fold, groups, problem.X.size)
    path = _Path(parts, scaling, standardise)

    candidates = path.grid() if lam is None else _checked_penalties(lam)
    best = candidates[:1]
    cv_errors = None
    if len(candidates) > 1:
        if folds is None:
            errors = _leave_one_out(problem.X, response, scaling, path, candidates)
        else:
            errors = _k_fold(parts, scaling, standardise, candidates)
        best = candidates[errors.argmin(keepdims=True)]
        cv_errors = pd.Series(errors, pd.Index(candidates, name="lam"))

    beta = path.coefficients(best)[0]
    rank = len(path.values)
    if scaling.intercept is not None:
        rank += 1
    return RidgeFit(
        "ridge",
        problem.by_column(scaling.to_data_units(beta * scaling.scale)),
        problem,
        rank,
        lam=float(best[0]),
        scaled_coefficients=beta[path.penalised] * path.scale,
        effective_df=float(path.shrinkage(best).sum()),
        cv_errors=cv_errors,
    )


def _checked_penalties(lam: ArrayLike) -> Floats:
    penalties = checks.finite("lam", checks.doubles("lam", lam).ravel())
    if len(penalties) == 0 or penalties.min() < 0:
        raise InputError("lam must be zero or more. Pass None to have it chosen.")
    return penalties


class _Rows(NamedTuple):
    """Some of the data, centred and reduced to a few rows with the same cross-products."""

    X: Floats
    y: Floats
    size: int
    unexplained: float
    """The part of y's sum of squares that the reduction left out. No coefficients explain it."""

    @classmethod
    def of(cls, X: Floats, y: Floats, scaling: Scaling) -> Self:
        small_X, small_y = reduced(X, y, centre=scaling.centre)
        unexplained = 0.0
        if len(small_y) < len(y):
            unexplained = max(0.0, sum_of_squares(y) - sum_of_squares(small_y))
        return cls(small_X, small_y, len(y), unexplained)


class _Path:
    """The solutions for every λ, from one SVD."""

    def __init__(self, parts: list[_Rows], scaling: Scaling, standardise: bool) -> None:
        X = np.concatenate([part.X for part in parts])
        y = np.concatenate([part.y for part in parts])
        if len(parts) > 1 and len(X) > 200 > X.shape[1]:  # an SVD is slow to clear spare rows
            X, y = triangular(X, y)
        n = sum(part.size for part in parts)

        self.intercept = scaling.intercept
        self.penalised = np.arange(X.shape[1]) != scaling.intercept
        self.scale: Floats | float = 1.0
        columns = X[:, self.penalised]
        removed = None
        if self.intercept is not None:  # centre these rows by projecting out the constant column
            ones = X[:, self.intercept]
            self.column_means = ones @ columns / (ones @ ones)
            self.response_mean = ones @ y / (ones @ ones)
            columns = columns - np.outer(ones, self.column_means)
            y = y - ones * self.response_mean
            removed = math.sqrt(n) * np.hypot(scaling.centre[self.penalised], self.column_means)
        if standardise:
            # A column that is constant in these rows has only rounding left. It must stay small.
            spreads = lengths(columns)
            varies = spreads > ROUNDING_NOISE * (0 if removed is None else removed)
            self.scale = np.where(varies, spreads / math.sqrt(n), 1)
            columns = columns * varies / self.scale
            if removed is not None:
                removed = removed * varies / self.scale

        U, self.values, Vt = svd(columns, rows=n, removed=removed)
        if len(self.values) and not 1e-140 < self.values[-1] <= self.values[0] < 1e140:
            raise InputError(
                "The squares of these data overflow or vanish. Rescale them to ordinary units."
            )
        self.projections = y @ U
        self.directions = Vt / self.scale

    def grid(self) -> Floats:
        """Penalties from too little to matter to enough to flatten everything."""
        if len(self.values) == 0:
            return np.ones(1)
        return np.geomspace(1e-4 * self.values[-1] ** 2, 1e3 * self.values[0] ** 2, 100)

    def shrinkage(self, penalties: Floats) -> Floats:
        """σ²/(σ² + λ), with a row for each λ and a column for each singular value σ."""
        return self.values / (self.values + penalties[:, None] / self.values)

    def coefficients(self, penalties: Floats) -> Floats:
        """One row for each λ, for the centred columns in their own units."""
        slopes = (self.shrinkage(penalties) * self.projections / self.values) @ self.directions
        beta = np.empty((len(penalties), len(self.penalised)))
        beta[:, self.penalised] = slopes
        if self.intercept is not None:
            beta[:, self.intercept] = self.response_mean - slopes @ self.column_means
        return beta


@np.errstate(all="ignore")
def _leave_one_out(
    X: Floats, y: Floats, scaling: Scaling, path: _Path, penalties: Floats
) -> Floats:
    """Leaving a row out divides its residual by 1 − its leverage.

    The scales stay those of all the rows.
    """
    n = len(y)
    intercept_leverage = 0 if scaling.intercept is None else 1 / n
    shrinkage = path.shrinkage(penalties).T
    to_components = np.zeros((X.shape[1], len(path.values)))
    to_components[path.penalised] = path.directions.T / path.values

    total = np.zeros(len(penalties))
    for start in range(0, n, BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        U = (X[rows] - scaling.centre) @ to_components
        misses = U @ (shrinkage * path.projections[:, None])
        misses -= y[rows, None]
        leverages_less_one = (U * U) @ shrinkage
        leverages_less_one += intercept_leverage - 1
        misses /= leverages_less_one
        total += np.einsum("ij,ij->j", misses, misses)
    return np.where(np.isnan(total), np.inf, total / n)


def _draw_folds(n: int, folds: int, rng: RRandom) -> list[Integers]:
    """The rows of each fold."""
    folds = checks.whole("folds", folds, least=2, most=min(n, MOST_FOLDS))
    shuffled = rng.sample_int(n).astype(np.uint32) - 1
    membership = (shuffled % folds).astype(np.int16)
    return [np.flatnonzero(membership == fold) for fold in range(folds)]


def _k_fold(parts: list[_Rows], scaling: Scaling, standardise: bool, penalties: Floats) -> Floats:
    """Both fitting and testing use only the reduced folds, so the data are read once."""

    def squared_errors(fold: int) -> Floats:
        held_out = parts[fold]
        training = parts[:fold] + parts[fold + 1 :]
        beta = _Path(training, scaling, standardise).coefficients(penalties)
        return np.sum((beta @ held_out.X.T - held_out.y) ** 2, axis=1) + held_out.unexplained

    work = len(parts) ** 2 * parts[0].X.size * parts[0].X.shape[1]
    errors = in_threads(squared_errors, range(len(parts)), work)
    return np.sum(errors, axis=0) / sum(part.size for part in parts)
