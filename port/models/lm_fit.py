"""R's `lm.fit`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.base.formatting import format_numbers
from port.errors import InputError
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.problem import Fit, Problem, constant_columns
from port.numerics.qr import lengths, triangular
from port.numerics.rank import independent
from port.numerics.refinement import refined

if TYPE_CHECKING:
    from port.models.summary import Summary

Interval = Literal["confidence", "prediction"] | None


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearFit(Fit):
    """A least-squares fit, with the inference that R draws from one."""

    kept: list[int] = field(repr=False)
    R: Floats = field(repr=False)
    """The triangular factor of the kept columns."""
    exact_residuals: Floats = field(repr=False)

    @cached_property
    def residuals(self) -> Any:
        return self.problem.by_row(self.exact_residuals)

    @property
    def call(self) -> str:
        return "lm_fit(X, y)"

    @cached_property
    def names(self) -> list[str]:
        given = self.problem.names
        return (
            [f"x{j + 1}" for j in range(len(self.coefficients))]
            if given is None
            else list(map(str, given))
        )

    @property
    def aliased(self) -> list[str]:
        """The columns that were dropped because earlier ones explain them."""
        return [self.names[j] for j in np.flatnonzero(np.isnan(self.coefficients))]

    @property
    def has_intercept(self) -> bool:
        return any(j in self.kept for j in constant_columns(self.problem.X))

    @property
    def weights(self) -> Any:
        return None if self.problem.weights is None else self.problem.by_row(self.problem.weights)

    @property
    def df_residual(self) -> int:
        weights = self.problem.weights
        return (len(self.problem.y) if weights is None else int(np.count_nonzero(weights))) - len(
            self.kept
        )

    @cached_property
    def residual_length(self) -> float:
        return self.problem.length(self.exact_residuals)

    @property
    def sigma(self) -> float:
        return self.residual_length / self.df_residual**0.5 if self.df_residual else np.nan

    @cached_property
    def standard_errors(self) -> Any:
        errors = np.full(len(self.names), np.nan)
        errors[self.kept] = self.sigma * lengths(np.linalg.inv(self.R).T)
        return self.problem.by_column(errors)

    def summary(self) -> "Summary":
        from port.models.summary import Summary  # SciPy takes a while to load

        return Summary(self)

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """A confidence interval for each coefficient."""
        reach, beta = (
            self._t_quantile(level) * np.asarray(self.standard_errors),
            np.asarray(self.coefficients),
        )
        labels = [f"{text} %" for text in format_numbers([50 - 50 * level, 50 + 50 * level], 3)]
        return pd.DataFrame(np.column_stack([beta - reach, beta + reach]), self.names, labels)

    def predict(self, X: Any = None, *, interval: Interval = None, level: float = 0.95) -> Any:
        """Predictions for new rows, or for the fitted ones; with an interval, the columns fit, lwr and upr."""
        if X is None:
            rows, fit, weights = self.problem.X, self.fitted_values, self.problem.weights
        else:
            (rows, fit), weights = self._new_rows(X), None
        if interval is None:
            return fit
        if interval not in ("confidence", "prediction"):
            raise InputError(f'interval must be "confidence" or "prediction", not {interval!r}.')
        with np.errstate(all="ignore"):
            variance = np.sum((rows[:, self.kept] @ np.linalg.inv(self.R)) ** 2, axis=1)
            variance += 0 if interval == "confidence" else 1 if weights is None else 1 / weights
        reach = self._t_quantile(level) * self.sigma * np.sqrt(variance)
        return pd.DataFrame({"fit": fit, "lwr": fit - reach, "upr": fit + reach})

    def _new_rows(self, X: Any) -> tuple[Floats, Any]:
        names = self.problem.names
        if isinstance(X, pd.DataFrame) and names is not None and names.is_unique:
            if len(absent := names.difference(X.columns)):
                raise InputError(f"X has no column {absent[0]!r}. Give it the columns of the fit.")
            X = X[names]
        rows = checks.matrix("X", X)
        if rows.shape[1] != len(self.names):
            raise InputError(
                f"X has {rows.shape[1]} columns but the fit has {len(self.names)}. Give it the same ones."
            )
        fit = rows @ np.nan_to_num(self.coefficients)
        return rows, pd.Series(fit, X.index) if isinstance(X, pd.DataFrame) else fit

    def _t_quantile(self, level: float) -> float:
        from scipy import special

        if not checks.number("level", level, above=0) < 1:
            raise InputError(f"level must be below 1, as in 0.95; it is {level:g}.")
        return -float(special.stdtrit(self.df_residual, (1 - level) / 2))


def lm_fit(
    X: ArrayLike, y: ArrayLike, tol: float = 1e-7, *, weights: ArrayLike | None = None
) -> LinearFit:
    """Least squares on the columns of X as they are: add a column of ones for an intercept.

    As in R, the later of two dependent columns gets NaN. Unlike `lm.fit`, this drops incomplete
    rows, keeps a column that R would drop only for its offset, and is accurate to the last digit.
    """
    return least_squares(Problem.of(X, y, weights), tol)


def least_squares(problem: Problem, tol: float) -> LinearFit:
    X, y, weights = problem.X, problem.y, problem.weights
    kept, R, qty = independent(
        X, *triangular(X, y, weights=weights), checks.number("tol", tol, least=0)
    )
    coefficients = np.full(X.shape[1], np.nan)
    coefficients[kept], residuals = refined(X, y, weights, kept, R, qty)
    labelled = problem.by_column(coefficients)
    return LinearFit("lm", labelled, problem, len(kept), kept=kept, R=R, exact_residuals=residuals)
