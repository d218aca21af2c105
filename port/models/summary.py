"""R's `summary.lm`, and its printed form."""

import math
from collections.abc import Iterator
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from port.base.arithmetic import r_round
from port.base.formatting import (
    format_named,
    format_number,
    format_numbers,
    format_p_values,
    format_table,
)

if TYPE_CHECKING:
    from port.models.lm_fit import LinearFit

COLUMNS = pd.Index(["Estimate", "Std. Error", "t value", "Pr(>|t|)"])
STARS = [(0.001, "***"), (0.01, "** "), (0.05, "*  "), (0.1, ".  ")]
DIGITS = 4


class Summary:
    """Attributes have R's names, with `_` for `.`. `str()` prints as R does."""

    @np.errstate(all="ignore")
    def __init__(self, fit: "LinearFit") -> None:
        self._fit = fit
        self.df_residual, self.sigma = fit.df_residual, fit.sigma
        df_model, df = len(fit.kept) - fit.has_intercept, np.float64(fit.df_residual)
        estimates, errors = (
            np.asarray(fit.coefficients)[fit.kept],
            np.asarray(fit.standard_errors)[fit.kept],
        )
        t = estimates / errors
        table = np.column_stack([estimates, errors, t, 2 * special.stdtr(df, -np.abs(t))])
        self.coefficients = pd.DataFrame(table, [fit.names[j] for j in fit.kept], COLUMNS)
        self.r_squared = self.adj_r_squared = 0.0
        self.fstatistic: tuple[float, int, int] | None = None
        self.f_p_value = math.nan
        if df_model > 0:
            explained = fit.problem.length(
                fit.problem.y - fit.exact_residuals, centred=fit.has_intercept
            )
            ratio = (np.float64(fit.residual_length) / explained) ** 2
            self.r_squared = float(1 / (1 + ratio))
            self.adj_r_squared = (
                float(1 - (1 - self.r_squared) * (df + df_model) / df) if df else math.nan
            )
            self.fstatistic = (
                float(df / df_model / ratio) if df else math.nan,
                df_model,
                fit.df_residual,
            )
            self.f_p_value = float(special.fdtrc(df_model, df, self.fstatistic[0]))

    def __repr__(self) -> str:
        lines = ["", "Call:", self._fit.call, "", *self._residuals(), "", self._title()]
        lines += [*format_table(self._cells), *self._legend(), "", *self._closing(), ""]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        header, *rows = ([escape(cell) for cell in row] for row in self._cells)
        body = "".join(
            f"<tr><th>{row[0]}</th><td>{'</td><td>'.join(row[1:])}</td></tr>" for row in rows
        )
        before, after = (
            [self._fit.call, "", *self._residuals()],
            [*list(self._legend())[1:], *self._closing()],
        )
        top, bottom = (escape("\n".join(lines)) for lines in (before, after))
        return (
            f"<pre>{top}</pre><table><caption>{escape(self._title())}</caption>"
            f"<thead><tr><th>{'</th><th>'.join(header)}</th></tr></thead><tbody>{body}</tbody></table><pre>{bottom}</pre>"
        )

    def _residuals(self) -> Iterator[str]:
        problem, residuals = self._fit.problem, self._fit.exact_residuals
        weighted = problem.weights is not None and np.ptp(problem.weights) > 0
        residuals = residuals if problem.weights is None else residuals * np.sqrt(problem.weights)
        yield "Weighted Residuals:" if weighted else "Residuals:"
        if self.df_residual > 5:
            quartiles = np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1])
            if size := np.abs(quartiles).max():  # hide what is mere rounding beside the largest
                quartiles = r_round(
                    quartiles, min(308, max(0, math.floor(DIGITS + 1.5 - math.log10(size))))
                )
            yield from format_named(
                ["Min", "1Q", "Median", "3Q", "Max"], format_numbers(quartiles, DIGITS)
            )
        elif self.df_residual:
            index = pd.RangeIndex(len(residuals)) if problem.index is None else problem.index
            names = (
                index + 1 if index.dtype.kind in "iu" and not index.name else index
            )  # R numbers rows from 1
            yield from format_named(list(map(str, names)), format_numbers(residuals, DIGITS))
        else:
            yield f"ALL {len(self._fit.kept)} residuals are 0: no residual degrees of freedom!"

    def _title(self) -> str:
        dropped = len(self._fit.aliased)
        return "Coefficients:" + f" ({dropped} not defined because of singularities)" * bool(
            dropped
        )

    @cached_property
    def _cells(self) -> list[list[str]]:
        table = self.coefficients.to_numpy()
        sizes = np.abs(table[:, :2])[np.isfinite(table[:, :2]) & (table[:, :2] != 0)]
        decimals = (
            min(308, max(1, DIGITS - 1 - math.floor(math.log10(sizes.min())))) if sizes.size else 1
        )
        both = format_numbers(r_round(table[:, :2].T.ravel(), decimals), DIGITS)
        both = [each.rjust(max(map(len, both))) for each in both]
        columns = [
            both[: len(table)],
            both[len(table) :],
            format_numbers(r_round(table[:, 2], DIGITS - 1), DIGITS),
        ]
        columns.append(format_p_values(table[:, 3], DIGITS - 1))
        shown = dict(zip(self._fit.kept, zip(*columns, strict=True), strict=True))
        rows = [
            ["", *COLUMNS],
            *([name, *shown.get(j, ["NA"] * 4)] for j, name in enumerate(self._fit.names)),
        ]
        if not any(self._legend()):
            return rows
        p_values = dict(zip(self._fit.kept, table[:, 3], strict=True))
        stars = [
            next((mark for level, mark in STARS if p_values.get(j, 1) <= level), "")
            for j in range(len(rows) - 1)
        ]
        width = max(len(mark.strip()) for mark in stars)
        return [[*row, mark[:width]] for row, mark in zip(rows, ["", *stars], strict=True)]

    def _legend(self) -> Iterator[str]:
        if (self.coefficients["Pr(>|t|)"] < 0.1).any():
            yield "---"
            yield "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"

    def _closing(self) -> Iterator[str]:
        sigma = format_number(float(f"{self.sigma:.{DIGITS}g}"))
        yield f"Residual standard error: {sigma} on {self.df_residual} degrees of freedom"
        if dropped := self._fit.rows_dropped:
            yield f"  ({dropped} observation{'s' * (dropped > 1)} deleted due to missingness)"
        if self.fstatistic:
            r2, adjusted, f = (
                f"{value:{DIGITS + 1}.{DIGITS}g}".replace("nan", "NaN").replace("inf", "Inf")
                for value in (self.r_squared, self.adj_r_squared, self.fstatistic[0])
            )
            p = format_p_values([self.f_p_value], DIGITS)[0].replace("NaN", "NA")
            yield f"Multiple R-squared:  {r2},\tAdjusted R-squared:  {adjusted} "
            yield f"F-statistic: {f} on {self.fstatistic[1]} and {self.fstatistic[2]} DF,  p-value: {p}"
