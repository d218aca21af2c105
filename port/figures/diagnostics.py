"""The four plots of R's `plot.lm`."""

from typing import Any

import numpy as np
import pandas as pd
from plotnine import (
    aes,
    coord_cartesian,
    element_blank,
    geom_abline,
    geom_hline,
    geom_line,
    geom_point,
    geom_text,
    ggplot,
    labs,
    scale_x_continuous,
    scale_y_continuous,
    theme,
)
from scipy.special import ndtri

from port.base.lowess import lowess
from port.errors import InputError
from port.figures import style
from port.figures.thinning import MOST_POINTS, visible_points
from port.models.lm_fit import LinearFit
from port.numerics.checks import Floats

LABELLED = 3
COOKS_LEVELS = (0.5, 1.0)
SIZE = (4.4, 3.66)
GREY = "#777777"


class DiagnosticPlots(list[ggplot]):
    """What a fit's `plot()` returns: a list of four plotnine plots, which can also be shown as one.

    Notes
    -----
    They are the plots that R draws by default, which it numbers 1, 2, 3 and 5. A point is labelled
    as the table labels its row, so pandas' default labels are one less than R's.

    Examples
    --------
    >>> from port import lm
    >>> lm("y ~ x", {"x": [1, 2, 3, 5], "y": [1, 2, 2, 6]}).plot().save("diagnostics.png")
    """

    def together(self) -> Any:
        """Return them as one composition, in two rows."""
        grid = (self[0] | self[1]) / (self[2] | self[3])
        return grid & theme(figure_size=(2 * SIZE[0], 2 * SIZE[1]))

    def show(self) -> None:
        """Show them together."""
        self.together().show()

    def save(self, file: Any) -> None:
        """Write them together, in the format that the file's name ends in."""
        self.together().save(file)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.together()._repr_mimebundle_(**options)


def diagnostic_plots(fit: LinearFit) -> DiagnosticPlots:
    """Rows with no weight are left out. So are those with full leverage, but for the first plot."""
    influence = fit.influence
    weights = fit.problem.weights
    if np.isfinite(influence.standardised).sum() < 2:
        raise InputError(
            "The model fits exactly, so there are no residuals to plot. Take a term out."
        )
    columns = {
        "fitted": fit.problem.y - fit.exact_residuals + getattr(fit, "offset", 0),
        "residual": fit.exact_residuals,
        "standardised": influence.standardised,
        "leverage": influence.hat,
        "cook": influence.cooks_distances(),
    }
    rows = pd.DataFrame(columns, fit.problem.index, copy=False)
    if weights is not None:
        rows = rows[weights > 0]
    judged = rows[rows["standardised"].notna()]
    root = np.sqrt(judged["standardised"].abs())
    plots = [
        _scatter(rows["fitted"], rows["residual"], rows["residual"].abs(), "Residuals vs Fitted")
        + _smooth(rows["fitted"], rows["residual"])
        + _zero_line()
        + labs(x="Fitted values", y="Residuals"),
        _quantiles(judged["standardised"]),
        _scatter(judged["fitted"], root, root, "Scale-Location")
        + _smooth(judged["fitted"], root)
        + coord_cartesian(ylim=(0, root.max()))
        + labs(x="Fitted values", y="√|Standardized residuals|"),
        _leverages(judged, len(fit.kept)),
    ]
    return DiagnosticPlots(plots)


def _scatter(x: Any, y: Any, extremeness: Any, title: str) -> ggplot:
    """The points, with the names of the most extreme on the side that faces the middle."""
    points = visible_points(x.to_numpy(), y.to_numpy())
    worst = extremeness.reset_index(drop=True).nlargest(LABELLED).index
    middle = (x.min() + x.max()) / 2
    named = pd.DataFrame({"x": x.iloc[worst], "y": y.iloc[worst]})
    named["label"] = [f"  {style.as_title(str(name), 30)}  " for name in named.index]
    named["ha"] = np.where(named["x"] > middle, "right", "left")
    named["family"] = [tuple(style.fonts())] * len(named)
    named = named.reset_index(drop=True)
    is_crowded = len(x) > MOST_POINTS
    return (
        ggplot(points, aes("x", "y"))
        + geom_point(
            size=0.4 if is_crowded else style.POINT, alpha=0.5 if is_crowded else 1, stroke=0
        )
        + geom_text(aes(label="label", ha="ha", family="family"), named, size=7)
        + scale_x_continuous(labels=style.numerals)
        + scale_y_continuous(labels=style.numerals)
        + labs(title=title)
        + style.theme_post()
        + theme(figure_size=SIZE)
    )


def _smooth(x: pd.Series, y: Any) -> geom_line | None:
    corners = pd.DataFrame(dict(zip("xy", lowess(x.to_numpy(), y.to_numpy()), strict=True)))
    return geom_line(data=corners, color="red", size=style.LINE) if len(corners) > 1 else None


def _zero_line() -> geom_hline:
    return geom_hline(yintercept=0, linetype="dotted", color=GREY, size=style.LINE)


def _quantiles(residuals: pd.Series) -> ggplot:
    """The line goes through the two quartiles."""
    n = len(residuals)
    offset = 3 / 8 if n <= 10 else 1 / 2
    expected = np.empty(n)
    expected[np.argsort(residuals.to_numpy())] = ndtri(
        (np.arange(1, n + 1) - offset) / (n + 1 - 2 * offset)
    )
    low, high = residuals.quantile([0.25, 0.75])
    slope = (high - low) / (2 * ndtri(0.75))
    return (
        _scatter(pd.Series(expected, residuals.index), residuals, residuals.abs(), "Q-Q Residuals")
        + geom_abline(intercept=(low + high) / 2, slope=slope, linetype="dotted", color=GREY)
        + labs(x="Theoretical Quantiles", y="Standardized residuals")
    )


def _leverages(rows: pd.DataFrame, rank: int) -> ggplot:
    y = rows["standardised"]
    leverage = rows["leverage"]
    if np.ptp(leverage) <= 1e-10 * leverage.mean():
        spread = np.ptp(rows["fitted"]) or 1
        x = ((rows["fitted"] - rows["fitted"].min()) / spread).round(9).rank(method="dense")
        plot = _scatter(x, y, y.abs(), "Constant Leverage: Residuals vs Factor Levels")
        plot += labs(x="Factor Level Combinations, by fitted value", y="Standardized residuals")
        return plot + _smooth(x, y) + _zero_line() + theme(axis_text_x=element_blank())

    margin = 0.08 * np.ptp(y)
    view = (y.min() - margin, y.max() + margin)
    plot = _scatter(leverage, y, rows["cook"], "Residuals vs Leverage") + _smooth(leverage, y)
    plot += coord_cartesian(xlim=(0, leverage.max()), ylim=view)
    plot += labs(
        x="Leverage", y="Standardized residuals", caption="Dashed: Cook's distance of 0.5 and of 1"
    )
    contours = _cooks_contours(min(1.05 * leverage.max(), 1), rank)
    return (
        plot
        + _zero_line()
        + geom_line(aes(group="curve"), contours, linetype="dashed", color=GREY, size=style.LINE)
    )


def _cooks_contours(most: float, rank: int) -> pd.DataFrame:
    x: Floats = np.linspace(most / 100, most, 100)
    curves = []
    for level in COOKS_LEVELS:
        for sign in (1, -1):
            y = sign * np.sqrt(level * rank * (1 - x) / x)
            curves.append(pd.DataFrame({"x": x, "y": y, "curve": sign * level}))
    return pd.concat(curves, ignore_index=True)
