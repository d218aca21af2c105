"""R's `lm.fit`: least squares from a matrix, and the inference that R draws from it."""

from __future__ import annotations  # so that help() shows them as they are written

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.base.formatting import format_numbers
from port.errors import InputError
from port.models import distributions
from port.models.influence import Influence
from port.models.summary import Summary
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.frames import as_pandas
from port.numerics.inverse import Basis
from port.numerics.problem import Fit, Problem, Vector, constant_columns
from port.numerics.qr import lengths, triangular
from port.numerics.rank import DEFAULT_TOL, independent
from port.numerics.refinement import refined

if TYPE_CHECKING:
    from port.figures.diagnostics import DiagnosticPlots

Interval = Literal["confidence", "prediction"]


class Prediction(NamedTuple):
    """What `predict(se_fit=True)` returns, under R's names."""

    fit: Any
    se_fit: Vector
    df: int
    residual_scale: float


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearFit(Fit):
    """What `lm_fit` returns: a `Fit` with standard errors, intervals and a summary.

    Notes
    -----
    What R asks of a fit with a function, such as `confint(fit)`, is a method or an attribute
    here. R offers none of them on the result of `lm.fit`, but only on that of `lm`.

    Examples
    --------
    >>> from port import lm_fit
    >>> fit = lm_fit([[1, 1], [1, 2], [1, 3]], [1, 2, 2])
    >>> fit.df_residual, fit.standard_errors.round(4)
    (1, array([0.6236, 0.2887]))
    """

    kept: list[int] = field(repr=False)
    """The columns that are not dependent on earlier ones."""
    R: Floats = field(repr=False)
    """The triangular factor of the kept columns."""
    exact_residuals: Floats = field(repr=False)

    @cached_property
    def residuals(self) -> Vector:
        """y − Xβ for the exact solution, before that was rounded."""
        return self._by_row(self.exact_residuals)

    @property
    def call(self) -> str:
        """The call that heads a printed summary."""
        return "lm_fit(X, y)"

    @cached_property
    def names(self) -> list[str]:
        """The name of each coefficient."""
        if self.problem.names is None:
            return [f"x{j + 1}" for j in range(len(self.coefficients))]
        return [str(name) for name in self.problem.names.tolist()]

    @property
    def aliased(self) -> list[str]:
        """The columns that were dropped because earlier ones explain them."""
        return [self.names[j] for j in np.flatnonzero(np.isnan(self.coefficients))]

    @property
    def has_intercept(self) -> bool:
        """Whether a constant column was kept."""
        return any(j in self.kept for j in constant_columns(self.problem.X))

    @property
    def weights(self) -> Vector | None:
        """The weight of each complete row, if there are any."""
        return None if self.problem.weights is None else self._by_row(self.problem.weights)

    @property
    def df_residual(self) -> int:
        """The rows that have some weight, less the rank."""
        if self.problem.weights is None:
            return len(self.problem.y) - len(self.kept)
        return int(np.count_nonzero(self.problem.weights)) - len(self.kept)

    @cached_property
    def residual_length(self) -> float:
        """The root of the weighted residual sum of squares."""
        return self.problem.length(self.exact_residuals) if self.df_residual else 0.0

    @property
    def sigma(self) -> float:
        """The residual standard error."""
        if self.df_residual == 0:
            return math.nan
        return self.residual_length / math.sqrt(self.df_residual)

    @cached_property
    def standard_errors(self) -> Vector:
        """R's `sqrt(diag(vcov(fit)))`."""
        return self.problem.by_column(self._standard_errors)

    @cached_property
    def _standard_errors(self) -> Floats:
        errors = np.full(len(self.names), np.nan)
        errors[self.kept] = self.sigma * lengths(self.basis.W.T)
        return errors

    @cached_property
    def basis(self) -> Basis:
        """The orthonormal basis of the kept columns."""
        return Basis(self.problem, self.kept, self.R)

    @cached_property
    def effects(self) -> Floats:
        """Qᵀy. The square of each is what one more kept column explains."""
        return np.linalg.solve(self.basis.W, np.asarray(self.coefficients)[self.kept])

    def model_matrix(self) -> pd.DataFrame:
        """Return R's `model.matrix(fit)`, with a row for each complete row of the data."""
        return pd.DataFrame(self.problem.X, self.problem.index, self.names)

    def vcov(self) -> pd.DataFrame:
        """Return the covariance of the coefficients. A dropped one's row and column are NaN."""
        return pd.DataFrame(self.sigma**2 * self.unscaled_covariance(), self.names, self.names)

    def unscaled_covariance(self) -> Floats:
        """Return (XᵀWX)⁻¹, with NaN for the columns that were dropped."""
        covariance = np.full((len(self.names), len(self.names)), np.nan)
        covariance[np.ix_(self.kept, self.kept)] = self.basis.W @ self.basis.W.T
        return covariance

    def deviance(self) -> float:
        """Return the weighted residual sum of squares."""
        return self.residual_length**2

    def log_lik(self) -> float:
        """Return R's `logLik(fit)`. Rows with no weight do not count."""
        n = self.df_residual + len(self.kept)
        weights = self.problem.weights
        scaling = 0 if weights is None else np.log(weights[weights > 0]).sum()
        log_variance = (
            2 * math.log(self.residual_length) - math.log(n) if self.residual_length else -math.inf
        )
        return float(scaling - n * (math.log(2 * math.pi) + 1 + log_variance)) / 2

    def aic(self, k: float = 2) -> float:
        """Return R's `AIC(fit, k=)`. Unlike statsmodels, R counts the variance as a parameter."""
        return k * (len(self.kept) + 1) - 2 * self.log_lik()

    def bic(self) -> float:
        """Return R's `BIC(fit)`."""
        return self.aic(math.log(self.df_residual + len(self.kept)))

    @cached_property
    def influence(self) -> Influence:
        """What the measures of influence below share."""
        return Influence(self.basis, self.exact_residuals, self.sigma, self.df_residual)

    def hatvalues(self) -> Vector:
        """Return the leverages. As in R, this and the next five leave out rows with no weight."""
        return self._by_row(self.influence.hat.copy(), 0, is_weighted=True)

    def rstandard(self) -> Vector:
        """Return the standardised residuals."""
        return self._by_row(self.influence.standardised.copy(), is_weighted=True)

    def rstudent(self) -> Vector:
        """Return the studentised residuals, each scaled by a fit that lacks its row."""
        return self._by_row(self.influence.studentised.copy(), is_weighted=True)

    def cooks_distance(self) -> Vector:
        """Return Cook's distances."""
        return self._by_row(self.influence.cooks_distances(), is_weighted=True)

    def dffits(self) -> Vector:
        """Return how far each row moves its own fitted value, in standard errors."""
        return self._by_row(self.influence.dffits(), is_weighted=True)

    def dfbetas(self) -> pd.DataFrame:
        """Return how far each row moves each kept coefficient, in standard errors."""
        table = pd.DataFrame(
            self._by_row(self.influence.dfbetas(), 0, is_weighted=True), copy=False
        )
        return table.set_axis([self.names[j] for j in self.kept], axis="columns")

    def plot(self) -> DiagnosticPlots:
        """Return the four diagnostic plots of R's `plot(fit)`, to `show`, `save` or change."""
        from port.figures.diagnostics import diagnostic_plots  # plotnine is slow to load

        return diagnostic_plots(self)

    def _by_row(self, values: Floats, gap: float = np.nan, *, is_weighted: bool = False) -> Any:
        """Label the complete rows' values. `gap` fills any places that are kept for the rest."""
        index = self.problem.index
        weights = self.problem.weights
        if is_weighted and weights is not None and not weights.all():
            values = values[weights > 0]
            index = None if index is None else index[weights > 0]
        if index is None:
            return values
        return (pd.Series if values.ndim == 1 else pd.DataFrame)(values, index, copy=False)

    def summary(self) -> Summary:
        """Return R's `summary(fit)`: the table of coefficients, R² and the F statistic."""
        fitted = self.problem.y - self.exact_residuals
        has_intercept = self.has_intercept
        return Summary(
            call=self.call,
            problem=self.problem,
            names=self.names,
            kept=self.kept,
            estimates=np.asarray(self.coefficients)[self.kept],
            standard_errors=self._standard_errors[self.kept],
            residuals=self.exact_residuals,
            residual_length=self.residual_length,
            explained_length=self.problem.length(fitted, centred=has_intercept),
            df_model=len(self.kept) - int(has_intercept),
            df_residual=self.df_residual,
            sigma=self.sigma,
        )

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """Return R's `confint(fit, level=)`: a confidence interval for each coefficient."""
        half_width = self._t_quantile(level) * self._standard_errors
        beta = np.asarray(self.coefficients)
        percentages = format_numbers([50 - 50 * level, 50 + 50 * level], 3)
        labels = [f"{percentage} %" for percentage in percentages]
        bounds = np.column_stack([beta - half_width, beta + half_width])
        return pd.DataFrame(bounds, self.names, labels)

    def predict(
        self,
        X: object = None,
        *,
        interval: Interval | None = None,
        level: float = 0.95,
        se_fit: bool = False,
    ) -> Any:
        """Predict the response, as R's `predict` does.

        Parameters
        ----------
        X : optional
            New rows, in the form that the fit was given. By default they are the fitted rows.
        interval : {"confidence", "prediction"}, optional
            In a weighted fit, a new row's prediction interval is for a weight of 1, as R's is.
        level : float
        se_fit : bool
            Also give the standard error of each prediction's mean.

        Returns
        -------
        ndarray, Series or DataFrame
            With an interval, it has the columns fit, lwr and upr. With `se_fit`, it is the `fit`
            of a named tuple that also has `se_fit`, `df` and `residual_scale`.
        """
        if interval not in (None, "confidence", "prediction"):
            raise InputError(f'interval must be "confidence" or "prediction", not {interval!r}.')
        rows, predicted = (self.problem.X, self.fitted_values) if X is None else self._new_rows(X)
        if interval is None and not se_fit:
            return predicted

        with np.errstate(all="ignore"):
            variance: Any = np.sum(self.basis.coordinates(rows) ** 2, axis=1)
            noise = (
                1 / self.problem.weights if X is None and self.problem.weights is not None else 1
            )
        total = variance + noise if interval == "prediction" else variance
        if X is None:
            variance = self._by_row(variance)
            total = np.asarray(self._by_row(total))
        elif isinstance(predicted, pd.Series):
            variance = pd.Series(variance, predicted.index)
        result: Any = predicted
        if interval is not None:
            half_width = self._t_quantile(level) * self.sigma * np.sqrt(total)
            bounds = {"lwr": predicted - half_width, "upr": predicted + half_width}
            result = pd.DataFrame({"fit": predicted, **bounds})
        if se_fit:
            return Prediction(result, self.sigma * np.sqrt(variance), self.df_residual, self.sigma)
        return result

    def _new_rows(self, X: Any) -> tuple[Floats, Vector]:
        """The model matrix for new data, and the predictions from it."""
        names = self.problem.names
        X = as_pandas(X)
        if isinstance(X, pd.DataFrame) and names is not None and names.is_unique:
            absent = names.difference(X.columns)
            if len(absent):
                raise InputError(f"X has no column {absent[0]!r}. Give it the columns of the fit.")
            X = X[names]
        rows = checks.matrix("X", X)
        if rows.shape[1] != len(self.names):
            raise InputError(
                f"X has {rows.shape[1]} columns but the fit has {len(self.names)}. "
                "Give it the same ones."
            )
        predicted = rows @ np.nan_to_num(np.asarray(self.coefficients))
        if isinstance(X, pd.DataFrame):
            return rows, pd.Series(predicted, X.index)
        return rows, predicted

    def _t_quantile(self, level: float) -> float:
        if checks.number("level", level, above=0) >= 1:
            raise InputError(f"level must be below 1, as in 0.95; it is {level:g}.")
        return distributions.t_critical_value(level, self.df_residual)


def lm_fit(
    X: ArrayLike, y: ArrayLike, tol: float = DEFAULT_TOL, *, weights: ArrayLike | None = None
) -> LinearFit:
    """Fit least squares to the columns of X as they are, as R's `lm.fit` and `lm.wfit` do.

    Parameters
    ----------
    X : array_like, shape (n, p)
        One row for each sample. Add a column of ones for an intercept.
    y : array_like, shape (n,)
    tol : float
        A column is dropped if less than this share of it is unexplained by earlier columns.
    weights : array_like, optional

    Returns
    -------
    LinearFit

    Notes
    -----
    As in R, the later of two dependent columns gets NaN. Unlike `lm.fit`, this drops incomplete
    rows, keeps a column that R would drop only for being far from zero, and is accurate to the
    last digit.

    Examples
    --------
    >>> from port import lm_fit
    >>> lm_fit([[1, 1, 2], [1, 2, 4], [1, 3, 6]], [1, 2, 2]).coefficients.round(4)
    array([0.6667, 0.5   ,    nan])
    """
    return least_squares(Problem.of(X, y, weights), tol)


def least_squares(problem: Problem, tol: float) -> LinearFit:
    """Factor X, drop its dependent columns, and refine the solution for the rest."""
    tol = checks.number("tol", tol, least=0)
    R, qty = triangular(problem.X, problem.y, weights=problem.weights)
    kept, R, qty = independent(problem.X.T, R, qty, tol)
    beta, residuals = refined(problem.X, problem.y, problem.weights, kept, R, qty)
    coefficients = np.full(problem.X.shape[1], np.nan)
    coefficients[kept] = beta
    return LinearFit(
        "lm",
        problem.by_column(coefficients),
        problem,
        len(kept),
        kept=kept,
        R=R,
        exact_residuals=residuals,
    )
