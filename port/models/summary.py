"""R's `summary.lm`, and its printed form."""

import math
from html import escape

import numpy as np
import pandas as pd

from port.base.formatting import (
    NOT_FINITE,
    format_named,
    format_number,
    format_numbers,
    format_p_values,
    format_table,
)
from port.base.rounding import zapsmall
from port.models import coefficient_table, distributions
from port.models.coefficient_table import DIGITS
from port.numerics.checks import Floats
from port.numerics.problem import Problem, text_index

COLUMNS = pd.Index(coefficient_table.HEADINGS)


class Summary:
    """What a linear fit's `summary()` returns. It prints as R's does.

    Attributes
    ----------
    coefficients : DataFrame
        The estimate, standard error, t value and p-value of each coefficient that was kept.
    sigma, df_residual, r_squared, adj_r_squared
    fstatistic : tuple or None
        F, and its two degrees of freedom. A model with only an intercept has none.
    f_p_value : float

    Notes
    -----
    The names are R's, with `_` for `.`. R prints the F test's p-value, but does not keep it. A
    table wider than the console is not wrapped here.

    Examples
    --------
    >>> from port import lm
    >>> round(lm("y ~ x", {"x": [1, 2, 3], "y": [1, 2, 2]}).summary().r_squared, 4)
    0.75
    """

    @np.errstate(all="ignore")
    def __init__(
        self,
        *,
        call: str,
        problem: Problem,
        names: list[str],
        kept: list[int],
        estimates: Floats,
        standard_errors: Floats,
        residuals: Floats,
        residual_length: float,
        explained_length: float,
        df_model: int,
        df_residual: int,
        sigma: float,
    ) -> None:
        self._call = call
        self._problem = problem
        self._names = names
        self._kept = kept
        self._residuals = residuals
        self.df_residual = df_residual
        self.sigma = sigma

        t_values = estimates / standard_errors
        p_values = distributions.t_p_values(t_values, df_residual)
        table = np.array([estimates, standard_errors, t_values, p_values]).T
        labels = text_index(tuple(names[j] for j in kept))
        self.coefficients = pd.DataFrame(table, labels, COLUMNS.view(), copy=False)

        self.r_squared = 0.0
        self.adj_r_squared = 0.0
        self.fstatistic: tuple[float, int, int] | None = None
        self.f_p_value = math.nan
        if df_model > 0:
            # Only the ratio is squared, since the sums of squares themselves may overflow.
            unexplained_ratio = np.divide(residual_length, explained_length) ** 2
            df = df_residual or math.nan
            f = float(df / df_model / unexplained_ratio)
            self.r_squared = float(1 / (1 + unexplained_ratio))
            self.adj_r_squared = 1 - (1 - self.r_squared) * (df + df_model) / df
            self.fstatistic = (f, df_model, df_residual)
            self.f_p_value = float(distributions.f_p_values(f, df_model, df_residual))

    def __repr__(self) -> str:
        lines = ["", "Call:", self._call, "", *self._residual_lines(), "", self._table_title()]
        lines += format_table(self._cells()) if self._names else []
        if self._has_stars():
            lines += ["---", coefficient_table.LEGEND]
        lines += ["", *self._closing_lines(), ""]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        headings, *rows = self._cells()
        head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
        body = ""
        for name, *cells in rows:
            data = "".join(f"<td>{escape(cell)}</td>" for cell in cells)
            body += f"<tr><th>{escape(name)}</th>{data}</tr>"
        above = "\n".join([self._call, "", *self._residual_lines()])
        below = "\n".join(self._closing_lines())
        if self._has_stars():
            below = f"{coefficient_table.LEGEND}\n{below}"
        return (
            f"<pre>{escape(above)}</pre><table><caption>{escape(self._table_title())}</caption>"
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table><pre>{escape(below)}</pre>"
        )

    def _cells(self) -> list[list[str]]:
        return coefficient_table.cells(self.coefficients.to_numpy(), self._names, self._kept)

    def _has_stars(self) -> bool:
        return coefficient_table.has_stars(self.coefficients.to_numpy())

    def _table_title(self) -> str:
        dropped = len(self._names) - len(self._kept)
        if not self._names:
            return "No Coefficients"
        if dropped:
            return f"Coefficients: ({dropped} not defined because of singularities)"
        return "Coefficients:"

    def _residual_lines(self) -> list[str]:
        title = "Residuals:"
        residuals = self._residuals
        weights = self._problem.weights
        if weights is not None:
            residuals = residuals * np.sqrt(weights)
            if np.ptp(weights) > 0:
                title = "Weighted Residuals:"

        if self.df_residual == 0:
            return [
                title,
                f"ALL {len(self._kept)} residuals are 0: no residual degrees of freedom!",
            ]
        if self.df_residual <= 5:
            names = list(map(str, self._problem.row_labels()))
            return [title, *format_named(names, format_numbers(residuals, DIGITS))]
        quartiles = np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1])
        names = ["Min", "1Q", "Median", "3Q", "Max"]
        return [
            title,
            *format_named(names, format_numbers(zapsmall(quartiles, DIGITS + 1), DIGITS)),
        ]

    def _closing_lines(self) -> list[str]:
        sigma = format_number(float(f"{self.sigma:.{DIGITS}g}"))
        lines = [f"Residual standard error: {sigma} on {self.df_residual} degrees of freedom"]
        dropped = self._problem.rows_dropped
        if dropped:
            noun = "observation" if dropped == 1 else "observations"
            lines.append(f"  ({dropped} {noun} deleted due to missingness)")
        if self.fstatistic:
            f, df_model, df_residual = self.fstatistic
            p = format_p_values([self.f_p_value], DIGITS)[0].replace("NaN", "NA")
            lines.append(
                f"Multiple R-squared:  {_format_c(self.r_squared)},\t"
                f"Adjusted R-squared:  {_format_c(self.adj_r_squared)} "
            )
            lines.append(
                f"F-statistic: {_format_c(f)} on {df_model} and {df_residual} DF,  p-value: {p}"
            )
        return lines


def _format_c(value: float) -> str:
    """R's `formatC(value, digits = 4)`."""
    text = f"{value:.{DIGITS}g}"
    return NOT_FINITE.get(text, text).rjust(DIGITS + 1)
