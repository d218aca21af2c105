"""Ridge regression, with λ given or chosen by cross-validation."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.errors import InputError
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.problem import Fit, Problem
from port.numerics.qr import lengths, reduced, triangular
from port.numerics.standardising import Scaling
from port.numerics.threads import in_threads, sum_of_squares
from port.random.generator import RRandom
from port.solvers.svd import usable


@dataclass(frozen=True, eq=False, kw_only=True)
class RidgeFit(Fit):
    lam: float
    scaled_coefficients: Floats = field(repr=False)
    """The ones that were penalised: `lm.ridge`'s `coef`."""
    effective_df: float = field(repr=False)
    cv_errors: pd.Series | None = field(default=None, repr=False)
    """The mean squared error of prediction for each λ tried."""

    @property
    def gcv(self) -> float:
        """Generalised cross-validation, as `lm.ridge` defines it."""
        return (
            self.problem.length(np.asarray(self.residuals)) ** 2
            / (len(self.problem.y) - self.effective_df) ** 2
        )


def ridge(
    X: ArrayLike,
    y: ArrayLike,
    lam: ArrayLike | None = 1.0,
    *,
    standardise: bool = False,
    folds: int | None = None,
    rng: RRandom | None = None,
) -> RidgeFit:
    """Solve (XᵀX + λI)β = Xᵀy. As in the lecture, a column of ones is penalised like any other.

    With `standardise` it is `MASS::lm.ridge`: the constant column is spared, and the others are
    centred and scaled, dividing by n. Given several λ, or None for a grid that suits the data, it
    takes the one that predicts best, leaving out one row at a time or else each of `folds` folds,
    drawn as `sample(rep_len(1:folds, n))`.
    """
    problem = Problem.of(X, y)
    scaling = Scaling.of(problem.X, standardise)
    mean = 0 if scaling.intercept is None else problem.y.mean()
    n, y = len(problem.y), problem.y - mean if mean else problem.y
    groups = [None] if folds is None else _folds(n, folds, RRandom.given(rng))
    parts = in_threads(lambda rows: _Rows.of(problem.X, y, rows, scaling), groups, problem.X.size)
    whole = _Path(parts, scaling, standardise)
    lams = whole.grid() if lam is None else checks.finite("lam", checks.doubles("lam", lam).ravel())
    if not len(lams) or lams.min() < 0:
        raise InputError("lam must be zero or more. Pass None to have it chosen.")
    errors = None
    if len(lams) > 1:
        if folds is None:
            errors = _leave_one_out(problem.X, y, scaling, whole, lams)
        else:
            errors = _k_fold(parts, scaling, standardise, lams)
    best = lams[:1] if errors is None else lams[errors.argmin(keepdims=True)]
    beta = whole.coefficients(best)[0]
    if scaling.intercept is not None:
        beta[scaling.intercept] += mean / scaling.scale[scaling.intercept]
    return RidgeFit(
        "ridge",
        problem.by_column(scaling.back(beta * scaling.scale)),
        problem,
        len(whole.values) + (scaling.intercept is not None),
        lam=float(best[0]),
        scaled_coefficients=beta[whole.penalised] * whole.scale,
        effective_df=float(whole.shrinkage(best).sum()),
        cv_errors=None if errors is None else pd.Series(errors, pd.Index(lams, name="lam")),
    )


class _Rows(NamedTuple):
    """Some of the data, reduced to a few rows with the same cross-products."""

    X: Floats
    y: Floats
    size: int
    unexplained: float
    """The part of y's sum of squares that the reduction left out, which no coefficients could explain."""

    @classmethod
    def of(cls, X: Floats, y: Floats, rows: Any, scaling: Scaling) -> "_Rows":
        X, y = (X, y) if rows is None else (X.take(rows, axis=0), y.take(rows))
        small, response = reduced(X, y, centre=scaling.centre)
        return cls(small, response, len(y), max(0.0, sum_of_squares(y) - sum_of_squares(response)))


class _Path:
    """The solutions for every λ, from one SVD."""

    def __init__(self, parts: list[_Rows], scaling: Scaling, standardise: bool) -> None:
        X, y = np.vstack([part.X for part in parts]), np.concatenate([part.y for part in parts])
        if len(parts) > 1 and len(X) > 200 > X.shape[1]:  # an SVD is slow to clear away spare rows
            X, y = triangular(X, y)
        rows = sum(part.size for part in parts)
        self.intercept, self.penalised = (
            scaling.intercept,
            np.arange(X.shape[1]) != scaling.intercept,
        )
        rest, before = X[:, self.penalised], lengths(X[:, self.penalised])
        if self.intercept is not None:  # centre by projecting out the constant column
            ones = X[:, self.intercept]
            self.means, self.mean = ones @ rest / (ones @ ones), ones @ y / (ones @ ones)
            rest, y = rest - np.outer(ones, self.means), y - ones * self.mean
        self.scale: Any = 1.0
        if standardise:  # a column that is constant in these rows has only rounding left, which must not be blown up
            varies = lengths(rest) > 1e-10 * before
            rest, self.scale = rest * varies, np.where(varies, lengths(rest) / np.sqrt(rows), 1)
        U, values, Vt = np.linalg.svd(rest / self.scale, full_matrices=False)
        k = usable(values, rest.shape)
        if k and not 1e-140 < values[k - 1] <= values[0] < 1e140:
            raise InputError(
                "The squares of these data overflow or vanish. Rescale them to ordinary units."
            )
        self.values, self.along, self.directions = values[:k], y @ U[:, :k], Vt[:k] / self.scale

    def grid(self) -> Floats:
        """From too little to matter to enough to flatten everything."""
        return (
            np.geomspace(1e-4 * self.values[-1] ** 2, 1e3 * self.values[0] ** 2, 100)
            if len(self.values)
            else np.ones(1)
        )

    def shrinkage(self, lams: Floats) -> Floats:
        return self.values / (self.values + lams[:, None] / self.values)

    def coefficients(self, lams: Floats) -> Floats:
        beta = np.empty((len(lams), len(self.penalised)))
        beta[:, self.penalised] = (
            self.shrinkage(lams) * self.along / self.values
        ) @ self.directions
        if self.intercept is not None:
            beta[:, self.intercept] = self.mean - beta[:, self.penalised] @ self.means
        return beta


def _leave_one_out(X: Floats, y: Floats, scaling: Scaling, path: _Path, lams: Floats) -> Floats:
    """Leaving a row out divides its residual by 1 − its leverage. The scales stay those of all the rows."""
    n, centred, shrinkage = len(y), scaling.intercept is not None, path.shrinkage(lams).T
    to_components = np.zeros((X.shape[1], len(path.values)))
    to_components[path.penalised] = path.directions.T / path.values
    total, height = np.zeros(len(lams)), 1024
    with np.errstate(all="ignore"):
        for start in range(0, n, height):
            U = (X[start : start + height] - scaling.centre) @ to_components
            misses = U @ (shrinkage * path.along[:, None])
            misses -= y[start : start + height, None]
            leverages = (U * U) @ shrinkage
            leverages -= 1 - centred / n
            misses /= leverages
            total += np.einsum("ij,ij->j", misses, misses)
    return np.where(np.isnan(total), np.inf, total / n)


def _folds(n: int, folds: int, rng: RRandom) -> list[Any]:
    folds = checks.whole("folds", folds, least=2, most=min(n, 1000))
    membership = ((rng.sample_int(n).astype(np.uint32) - 1) % folds).astype(np.int16)
    return [np.flatnonzero(membership == fold) for fold in range(folds)]


def _k_fold(parts: list[_Rows], scaling: Scaling, standardise: bool, lams: Floats) -> Floats:
    """Both fitting and testing use only the reduced folds, so the data are read once."""

    def errors(fold: int) -> Floats:
        held, beta = (
            parts[fold],
            _Path(parts[:fold] + parts[fold + 1 :], scaling, standardise).coefficients(lams),
        )
        return np.sum((beta @ held.X.T - held.y) ** 2, axis=1) + held.unexplained

    work = len(parts) ** 2 * parts[0].X.size * parts[0].X.shape[1]
    return np.sum(in_threads(errors, range(len(parts)), work), axis=0) / sum(
        part.size for part in parts
    )
