"""Principal components as R's `prcomp` finds them, and regression on the top ones."""

from __future__ import annotations  # so that help() shows them as they are written

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.errors import InputError
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.frames import as_pandas
from port.numerics.problem import Fit, Problem
from port.numerics.qr import lengths, reduced
from port.numerics.standardising import column_means
from port.numerics.svd import SVD, svd


@dataclass(frozen=True, eq=False)
class Components:
    """What `prcomp` returns. Matrices are DataFrames if the data were.

    Attributes
    ----------
    sdev : ndarray
        The standard deviation of each component.
    rotation : ndarray or DataFrame
        The loadings, with one column for each component.
    center, scale : ndarray
        What was taken from each column, and what it was then divided by.

    Notes
    -----
    As in R, each component's sign is arbitrary. Where R gives `FALSE` for `center` or `scale`,
    this gives zeros or ones.

    Examples
    --------
    >>> from port import prcomp
    >>> prcomp([[1, 2], [3, 6], [5, 10]]).reconstruct(1).round(9)
    array([[ 1.,  2.],
           [ 3.,  6.],
           [ 5., 10.]])
    """

    sdev: Floats
    rotation: Floats | pd.DataFrame
    center: Floats
    scale: Floats
    data: Floats | pd.DataFrame = field(repr=False)

    @cached_property
    def x(self) -> Floats | pd.DataFrame:
        """The scores: each row of the data in terms of the components."""
        centred = checks.matrix("X", self.data) - self.center
        scores = centred @ (np.asarray(self.rotation) / self.scale[:, None])
        if isinstance(self.data, pd.DataFrame):
            return pd.DataFrame(scores, self.data.index, _names(len(self.sdev)), copy=False)
        return scores

    def reconstruct(self, k: int) -> Floats | pd.DataFrame:
        """Return the data as the top k components give them back, in their own units."""
        k = checks.whole("k", k, most=len(self.sdev))
        scaled = np.asarray(self.x)[:, :k] @ np.asarray(self.rotation)[:, :k].T
        values = scaled * self.scale + self.center
        if isinstance(self.data, pd.DataFrame):
            return pd.DataFrame(values, self.data.index, self.data.columns, copy=False)
        return values

    def reconstruction_errors(self) -> pd.Series:
        """Return the sum of squared errors of `reconstruct(k)`, for each k from 0."""
        unscaled_lengths = lengths(np.asarray(self.rotation) * self.scale[:, None])
        shares = max(1, len(self.data) - 1) * (self.sdev * unscaled_lengths) ** 2
        left_out = np.cumsum(shares[::-1])[::-1]
        return pd.Series(np.append(left_out, 0)).rename_axis("k")


def prcomp(
    X: ArrayLike, *, center: bool | ArrayLike = True, scale: bool | ArrayLike = False
) -> Components:
    """Find the principal components of a matrix, as R's `prcomp` does.

    Parameters
    ----------
    X : array_like, shape (n, p)
        One row for each sample, with no missing values.
    center : bool or array_like
        Whether to take its mean from each column, or the values to take instead.
    scale : bool or array_like
        Whether to divide each column by its standard deviation, or the values to divide by.

    Returns
    -------
    Components

    Notes
    -----
    Variances divide by n − 1, as in R. R spells the last option `scale.`.

    Examples
    --------
    >>> from port import prcomp
    >>> prcomp([[1, 30], [2, 10], [4, 50]], scale=True).sdev.round(4)
    array([1.2863, 0.5877])
    """
    X = as_pandas(X)
    values = checks.matrix("X", X)
    n, p = values.shape
    with np.errstate(all="ignore"):
        centre = column_means(values)
    if not np.isfinite(centre).all():
        checks.finite("X", values)
    if not isinstance(center, bool | np.bool_):
        centre = _one_for_each_column("center", center, X, p)
    elif not center:
        centre = np.zeros(p)

    small, _ = reduced(values, centre=centre)
    scales = _scales(scale, X, small, centre, n)
    parts = _decomposed(small, centre, scales, n)
    sdev = parts.padded_values(min(n, p)) / math.sqrt(max(1, n - 1))
    rotation = _completed(parts.Vt.T, len(sdev))
    if isinstance(X, pd.DataFrame):
        labelled = pd.DataFrame(rotation, X.columns, _names(len(sdev)))
        return Components(sdev, labelled, centre, scales, X.copy(deep=False))
    return Components(sdev, rotation, centre, scales, values)


def pcr(X: ArrayLike, y: ArrayLike, k: int, *, scale: bool = False) -> Fit:
    """Regress y on the top k principal components of X.

    Parameters
    ----------
    X : array_like, shape (n, p)
        One row for each sample, with no column of ones.
    y : array_like, shape (n,)
        The response. Rows with a missing value are dropped.
    k : int
        How many components to use.
    scale : bool
        Whether to divide each column by its standard deviation first.

    Returns
    -------
    Fit
        The coefficients are an intercept, and then one for each column of X.

    Notes
    -----
    In R this is `lm(y ~ prcomp(X)$x[, 1:k])`, whose coefficients belong to the components.
    These are turned back into the units of X.

    Examples
    --------
    >>> from port import pcr
    >>> pcr([[1, 2], [2, 4], [3, 6]], [6, 11, 16], 1).coefficients.round(9)
    array([1., 1., 2.])
    """
    problem = Problem.of(X, y)
    n, p = problem.X.shape
    k = checks.whole("k", k, least=1, most=min(n, p))
    centre = column_means(problem.X)
    mean = problem.y.mean()
    small_X, small_y = reduced(problem.X, problem.y - mean, centre=centre)
    scales = _scales(scale, X, small_X, centre, n)
    used = _decomposed(small_X, centre, scales, n).top(k)
    slopes = used.solve(small_y) / scales
    beta = np.append(mean - centre @ slopes, slopes)

    problem = replace(problem, X=np.column_stack([np.ones(n), problem.X]))
    if problem.names is not None:
        problem = replace(problem, names=problem.names.insert(0, "(Intercept)"))
    return Fit("principal components", problem.by_column(beta), problem, len(used.values) + 1)


def _decomposed(centred: Floats, centre: Floats, scales: Floats, n: int) -> SVD:
    return svd(centred / scales, rows=n, removed=math.sqrt(n) * centre / scales)


def _scales(
    scale: bool | ArrayLike, X: ArrayLike, centred: Floats, centre: Floats, n: int
) -> Floats:
    """What to divide each column by."""
    if not isinstance(scale, bool | np.bool_):
        scales = _one_for_each_column("scale", scale, X, len(centre))
        if not scales.all():
            raise InputError("scale holds a zero, which cannot be divided by. Replace it.")
        return scales
    if not scale:
        return np.ones(len(centre))
    scales = lengths(centred) / math.sqrt(max(1, n - 1))
    constant = np.flatnonzero(scales <= 1e-14 * np.abs(centre)).tolist()
    if constant:
        name = X.columns[constant[0]] if isinstance(X, pd.DataFrame) else constant[0]
        raise InputError(f"Column {name!r} is constant, so it cannot be scaled. Take it out.")
    return scales


def _one_for_each_column(name: str, given: ArrayLike, X: ArrayLike, p: int) -> Floats:
    if isinstance(X, pd.DataFrame) and isinstance(given, pd.Series):
        checks.same_label_order(name, given.index, X.columns)
    return checks.finite(name, checks.vector(name, given, p, "columns in X"))


def _completed(V: Floats, count: int) -> Floats:
    """Add directions along which the data do not vary, until there are `count`."""
    p, known = V.shape
    if known == count:
        return V
    basis = np.linalg.qr(np.hstack([V, np.eye(p, count - known)])).Q
    return np.hstack([V, basis[:, known:]])


def _names(count: int) -> list[str]:
    return [f"PC{k + 1}" for k in range(count)]
