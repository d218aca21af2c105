"""Principal components as R's `prcomp` finds them, and regression on the top ones."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.errors import InputError
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.problem import Fit, Problem
from port.numerics.qr import lengths, reduced
from port.numerics.standardising import column_means
from port.solvers.svd import svd_solve


@dataclass(frozen=True, eq=False)
class Components:
    """Attributes have `prcomp`'s names, and are labelled if the data were. Each component's sign is arbitrary."""

    sdev: Floats
    rotation: Any
    center: Floats
    scale: Floats
    data: Any = field(repr=False)

    @cached_property
    def x(self) -> Any:
        """The scores: each row in terms of the components."""
        scores = (checks.matrix("X", self.data) - self.center) @ (
            np.asarray(self.rotation) / self.scale[:, None]
        )
        return _like(self.data, scores, columns=getattr(self.rotation, "columns", None))

    def reconstruct(self, k: int) -> Any:
        """The data as the top k components give them back, in their own units."""
        k = checks.whole("k", k, most=len(self.sdev))
        return _like(
            self.data,
            np.asarray(self.x)[:, :k] @ np.asarray(self.rotation)[:, :k].T * self.scale
            + self.center,
        )

    def reconstruction_errors(self) -> pd.Series:
        """The sum of squared errors of `reconstruct(k)` for each k from 0, in the data's own units."""
        parts = (
            max(1, len(self.data) - 1)
            * (self.sdev * lengths(np.asarray(self.rotation) * self.scale[:, None])) ** 2
        )
        return pd.Series(np.append(np.cumsum(parts[::-1])[::-1], 0)).rename_axis("k")


def prcomp(X: ArrayLike, *, center: bool = True, scale: bool = False) -> Components:
    """`prcomp(X, center, scale.)`. Variances and scales divide by n − 1."""
    values = checks.matrix("X", X)
    with np.errstate(all="ignore"):
        means = column_means(values)
    if not np.isfinite(means).all():
        checks.finite("X", values)
    centre = means if center else np.zeros(len(means))
    small, root = reduced(values, centre=centre)[0], np.sqrt(max(1, len(values) - 1))
    scales = lengths(small) / root if scale else np.ones(len(centre))
    if scale and (flat := np.flatnonzero(scales <= 1e-14 * np.abs(centre))).size:
        name = X.columns[flat[0]] if isinstance(X, pd.DataFrame) else int(flat[0])
        raise InputError(f"Column {name!r} is constant, so it cannot be scaled. Take it out.")
    _, singular, Vt = np.linalg.svd(small / scales, full_matrices=False)
    if not isinstance(X, pd.DataFrame):
        return Components(singular / root, Vt.T, centre, scales, values)
    rotation = pd.DataFrame(Vt.T, X.columns, [f"PC{k + 1}" for k in range(len(Vt))])
    return Components(singular / root, rotation, centre, scales, X.copy(deep=False))


def pcr(X: ArrayLike, y: ArrayLike, k: int, *, scale: bool = False) -> Fit:
    """Regress y on the top k components of X. The coefficients are an intercept, then one for each column of X."""
    problem = Problem.of(X, y)
    components, mean = prcomp(problem.X, scale=scale), problem.y.mean()
    k = checks.whole("k", k, least=1, most=len(components.sdev))
    on_scores = svd_solve(components.x[:, :k], problem.y - mean)
    slopes = components.rotation[:, :k] @ on_scores.coefficients / components.scale
    names = None if problem.names is None else problem.names.insert(0, "(Intercept)")
    problem = replace(problem, X=np.column_stack([np.ones(len(problem.y)), problem.X]), names=names)
    beta = np.append(mean - components.center @ slopes, slopes)
    return Fit("principal components", problem.by_column(beta), problem, (on_scores.rank or 0) + 1)


def _like(data: Any, values: Floats, columns: Any = None) -> Any:
    if not isinstance(data, pd.DataFrame):
        return values
    return pd.DataFrame(
        values, data.index, data.columns if columns is None else columns, copy=False
    )
