"""R's `anova` for linear models."""

from __future__ import annotations  # so that help() shows them as they are written

import numpy as np

from port.errors import InputError
from port.models import distributions
from port.models.anova_table import AnovaTable
from port.models.model import LinearModel
from port.models.responses import MultipleModel
from port.numerics.checks import Floats

TITLE = "Analysis of Variance Table\n\n"


def anova(fit: LinearModel | MultipleModel, *others: LinearModel) -> AnovaTable:
    """Test a model's terms in their order, or test models against each other.

    Parameters
    ----------
    fit : LinearModel
    *others : LinearModel
        Further models of the same rows. Each is tested against the one before it.

    Returns
    -------
    AnovaTable

    Notes
    -----
    As in R, the sums of squares are sequential, so the order of the terms counts; `drop1` gives
    marginal ones. A model of several responses gets Pillai's test. Where R warns and drops a model
    of another response, this refuses it.

    Examples
    --------
    >>> from port import anova, lm
    >>> anova(lm("y ~ x", {"x": [1, 2, 3, 4], "y": [1, 2, 2, 4]}))
    Analysis of Variance Table
    <BLANKLINE>
    Response: y
              Df Sum Sq Mean Sq F value  Pr(>F)
    x          1   4.05    4.05  11.571 0.07662 .
    Residuals  2   0.70    0.35
    ---
    Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1
    """
    if isinstance(fit, MultipleModel) and not others:
        return _pillai(fit)
    fits = [checked(each) for each in (fit, *others)]
    return _between(fits) if others else _sequential(fits[0])


def checked(fit: object) -> LinearModel:
    """Refuse anything but a model of one response that has a formula."""
    if not isinstance(fit, LinearModel):
        raise InputError(
            f"This takes what lm returns for one response, and not a {type(fit).__name__}. "
            "Fit it with a formula."
        )
    return fit


@np.errstate(all="ignore")
def _sequential(fit: LinearModel) -> AnovaTable:
    assign = np.array(fit.assign, int)[fit.kept]
    numbers = np.unique(assign[assign > 0])
    df = np.bincount(assign)[numbers]
    squares = np.bincount(assign, fit.effects**2)[numbers]
    residual_square = np.divide(fit.deviance(), fit.df_residual or np.nan)
    f = squares / df / residual_square
    columns: dict[str, object] = {
        "Df": [*df, fit.df_residual],
        "Sum Sq": [*squares, fit.deviance()],
        "Mean Sq": [*squares / df, residual_square],
        "F value": [*f, np.nan],
        "Pr(>F)": [*distributions.f_p_values(f, df, fit.df_residual), np.nan],
    }
    terms = fit.recipe.terms
    rows = [*(terms.labels[number - 1] for number in numbers), "Residuals"]
    return AnovaTable.of(f"{TITLE}Response: {terms.variables[0].text}", rows, columns)


@np.errstate(all="ignore")
def _between(fits: list[LinearModel]) -> AnovaTable:
    """Each change is judged by the residuals of the largest model."""
    if not all(fit.problem.row_labels().equals(fits[0].problem.row_labels()) for fit in fits):
        counts = " and ".join(dict.fromkeys(f"{len(fit.problem.y):,}" for fit in fits))
        raise InputError(
            f"These models were fitted to different rows ({counts} of them). "
            "Drop the rows that any of them lacks, and fit them again."
        )
    responses = [fit.problem.y + fit.offset for fit in fits]
    rounding = 1e-14 * max(np.abs(fit.problem.y).max() + np.abs(fit.offset).max() for fit in fits)
    if any(np.abs(response - responses[0]).max() > rounding for response in responses):
        raise InputError("These models have different responses, so they cannot be compared.")
    residual_df = np.array([fit.df_residual for fit in fits], float)
    rss = np.array([fit.deviance() for fit in fits])
    df = -np.diff(residual_df, prepend=np.nan)
    squares = -np.diff(rss, prepend=np.nan)
    largest = int(np.argmin(residual_df))
    f = squares / df / (rss[largest] / residual_df[largest])
    f[(df == 0) | (f < 0)] = np.nan
    columns: dict[str, object] = {"Res.Df": residual_df, "RSS": rss, "Df": df, "Sum of Sq": squares}
    columns |= {"F": f, "Pr(>F)": distributions.f_p_values(f, np.abs(df), residual_df[largest])}
    rows = [str(number + 1) for number in range(len(fits))]
    lines = [
        f"Model {row:>{len(rows[-1])}}: {fit.formula}" for row, fit in zip(rows, fits, strict=True)
    ]
    return AnovaTable.of(TITLE + "\n".join(lines), rows, columns)


def _pillai(model: MultipleModel) -> AnovaTable:
    first = model.first
    effects = np.column_stack([fit.effects for fit in model.fits.values()])
    errors = model.residual_products()
    responses = len(errors)
    if np.linalg.matrix_rank(errors / np.sqrt(np.outer(*[errors.diagonal()] * 2))) < responses:
        raise InputError("The responses' residuals are dependent. Take a response out.")
    assign = np.array(first.assign, int)[first.kept]
    labels = ["(Intercept)", *first.recipe.terms.labels]
    rows = {}
    for number in np.unique(assign):
        part: Floats = effects[assign == number]
        trace = np.trace(np.linalg.solve(part.T @ part + errors, part.T @ part))
        s = min(responses, len(part))
        upper = s * (abs(responses - len(part)) + s)
        lower = s * (first.df_residual - responses + s)
        f = lower / upper * trace / (s - trace)
        rows[labels[number]] = [
            len(part),
            trace,
            f,
            upper,
            lower,
            distributions.f_p_values(f, upper, lower),
        ]
    rows["Residuals"] = [first.df_residual, *[np.nan] * 5]
    names = ["Df", "Pillai", "approx F", "num Df", "den Df", "Pr(>F)"]
    return AnovaTable.of(
        TITLE[:-1], list(rows), dict(zip(names, np.array(list(rows.values())).T, strict=True))
    )
