"""R's `lm`, `lm_robust` and `glm`, against our own fits, statsmodels' and scikit-learn's."""

from typing import Any

import numpy as np
import pandas as pd

from port.harness.comparison.counterparts import defaults, terms
from port.harness.comparison.counterparts.registry import Fields, Pair, counterpart, reconciles

ERRORS = "standard errors"
"""R's fits have no such field, but all that it takes to work them out."""
ROBUST_COLUMNS = ("coefficients", "std.error", "statistic", "p.value", "conf.low", "conf.high")
FIXED_DISPERSION = ("binomial", "poisson", "Negative Binomial")
IRLS_RTOL = 1e-5
"""R's glm stops once the deviance changes by a part in 10⁸, and the fit is then about this near."""
GLM_ERRORS_RTOL = 1e-3
"""R takes its standard errors from the weights of the last step but one."""
SCIKIT_RTOL = 5e-3
"""scikit-learn's solvers stop far sooner."""


@counterpart("lm", "port.LinearFit")
def _our_fit(fit: Any) -> Fields:
    return {
        "coefficients": fit.coefficients,
        "residuals": fit.exact_residuals,
        "fitted.values": np.asarray(pd.Series(fit.fitted_values).dropna()),
        "rank": fit.rank,
        ERRORS: fit.standard_errors,
        "df.residual": fit.df_residual,
    }


@counterpart("summary.lm", "port.Summary")
def _our_summary(summary: Any) -> Fields:
    return {
        "coefficients": summary.coefficients,
        "sigma": summary.sigma,
        "r.squared": summary.r_squared,
        "adj.r.squared": summary.adj_r_squared,
        "fstatistic": summary.fstatistic,
    }


@counterpart("summary.lm", "port.LinearFit")
def _our_fits_summary(fit: Any) -> Fields:
    return _our_summary(fit.summary())


@counterpart("lm", "statsmodels.RegressionResultsWrapper")
def _least_squares(fit: Any) -> Fields:
    return {
        "coefficients": fit.params,
        ERRORS: fit.bse,
        "residuals": np.asarray(fit.resid),
        "fitted.values": np.asarray(fit.fittedvalues),
        "df.residual": fit.df_resid,
    }


@counterpart("summary.lm", "statsmodels.RegressionResultsWrapper")
def _least_squares_summary(fit: Any) -> Fields:
    return {
        "coefficients": _table(fit.params, fit.bse, fit.tvalues, fit.pvalues),
        "residuals": np.asarray(fit.wresid),
        "sigma": np.sqrt(fit.scale),
        "r.squared": fit.rsquared,
        "adj.r.squared": fit.rsquared_adj,
        "fstatistic": [float(fit.fvalue), fit.df_model, fit.df_resid],
    }


@counterpart("lm_robust", "statsmodels.RegressionResultsWrapper")
@counterpart("summary.lm_robust", "statsmodels.RegressionResultsWrapper")
def _robust(fit: Any) -> Fields:
    return {
        "coefficients": _table(fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.conf_int()),
        "r.squared": fit.rsquared,
        "adj.r.squared": fit.rsquared_adj,
    }


@counterpart("lm", "statsmodels.GLMResultsWrapper")
@counterpart("glm", "statsmodels.GLMResultsWrapper")
def _generalised(fit: Any) -> Fields:
    return {
        "coefficients": fit.params,
        "fitted.values": np.asarray(fit.fittedvalues),
        ERRORS: fit.bse,
        "deviance": fit.deviance,
        "df.residual": fit.df_resid,
        "aic": fit.aic,
    }


@counterpart("glm", "statsmodels.BinaryResultsWrapper")
@counterpart("glm", "statsmodels.PoissonResultsWrapper")
def _discrete(fit: Any) -> Fields:
    fields = {
        "coefficients": fit.params,
        "fitted.values": np.asarray(fit.predict()),
        "df.residual": fit.df_resid,
        "aic": fit.aic,
    }
    if type(fit.model).__name__ != "Probit":  # its errors use the observed information, and R's not
        fields[ERRORS] = fit.bse
    return fields


@counterpart("summary.glm", "statsmodels.GLMResultsWrapper")
@counterpart("summary.glm", "statsmodels.BinaryResultsWrapper")
@counterpart("summary.glm", "statsmodels.PoissonResultsWrapper")
def _generalised_summary(fit: Any) -> Fields:
    table = _table(fit.params, fit.bse, fit.tvalues, fit.pvalues)
    return {"coefficients": table, "df.residual": fit.df_resid, "aic": fit.aic}


@counterpart("lm", "sklearn.LinearModel")
@counterpart("glm", "sklearn.LinearClassifierMixin")
@counterpart("glm", "sklearn._GeneralizedLinearRegressor")
def _scikit(model: Any) -> Fields:
    coefficients = np.ravel(model.coef_)
    names = list(getattr(model, "feature_names_in_", []))
    if model.fit_intercept:
        coefficients = np.append(model.intercept_, coefficients)
        names.insert(0, terms.INTERCEPT)
    is_named = hasattr(model, "feature_names_in_") and len(names) == len(coefficients)
    penalty = getattr(model, "alpha", 0)
    if isinstance(getattr(model, "C", None), int | float):
        penalty = 1 / model.C
    if getattr(model, "penalty", "") is None:
        penalty = 0
    return {
        "coefficients": pd.Series(coefficients, names) if is_named else coefficients,
        "_penalty": penalty,
    }


def _table(estimates: Any, *columns: Any) -> Any:
    table = np.column_stack([estimates, *columns])
    return pd.DataFrame(table, estimates.index) if isinstance(estimates, pd.Series) else table


def _standard_errors(fit: Fields) -> pd.Series | None:
    """What R's summary would give, for a fit of one response with some residual freedom."""
    coefficients = fit["coefficients"]
    if "qr" not in fit or not isinstance(coefficients, pd.Series) or not fit["df.residual"]:
        return None
    rank = fit["rank"]
    inverse = np.linalg.inv(np.triu(np.asarray(fit["qr"]["qr"])[:rank, :rank]))
    squares = np.asarray(fit.get("weights", 1)) * np.asarray(fit["residuals"]) ** 2
    dispersion = np.nansum(squares) / fit["df.residual"]
    if fit.get("family", {}).get("family", "").startswith(FIXED_DISPERSION):
        dispersion = 1
    errors = pd.Series(np.nan, coefficients.index)
    kept = np.atleast_1d(fit["qr"]["pivot"])[:rank] - 1
    errors.iloc[kept] = np.sqrt(dispersion * np.sum(inverse**2, axis=1))
    return errors


def _table_scales(table: np.ndarray) -> np.ndarray:
    """An estimate's scale is its standard error, and so its ratio's is 1. A p-value moves z² times
    as much as z does."""
    scales = np.zeros((len(table), 4))
    scales[:, 0] = table[:, 1]
    scales[:, 2] = 1
    scales[:, 3] = table[:, 2] ** 2 * table[:, -1]
    return scales[:, : table.shape[1]]


@reconciles("lm_robust", "summary.lm_robust")
def _reconcile_robust(pair: Pair) -> None:
    """estimatr keeps the columns of the table that it prints as fields of their own."""
    r = pair.r
    if "std.error" in r:
        r["coefficients"] = pd.DataFrame({name: r.pop(name) for name in ROBUST_COLUMNS})
    table = r["coefficients"].iloc[:, : len(ROBUST_COLUMNS)]
    r["coefficients"] = table
    python = terms.in_rs_names(table, pair.python["coefficients"])
    if isinstance(python, pd.DataFrame):
        python = python.set_axis(table.columns, axis=1)
    pair.python["coefficients"] = python


@reconciles("lm", "summary.lm", "glm", "summary.glm")
def _reconcile(pair: Pair) -> None:
    r = pair.r
    python = pair.python
    if "coefficients" not in python or "coefficients" not in r:
        return
    python["coefficients"] = terms.in_rs_names(r["coefficients"], python["coefficients"])
    if ERRORS in python and (errors := _standard_errors(r)) is not None:
        r[ERRORS] = errors
        python[ERRORS] = terms.in_rs_names(errors, python[ERRORS])
    if "fstatistic" not in r:
        python.pop("fstatistic", None)
    is_a_table = np.ndim(r["coefficients"]) == 2 and "df" in r
    if is_a_table and np.ndim(python["coefficients"]) == 2:
        r["coefficients"] = r["coefficients"].iloc[:, : python["coefficients"].shape[1]]
        if isinstance(python["coefficients"], pd.DataFrame):
            headings = r["coefficients"].columns
            python["coefficients"] = python["coefficients"].set_axis(headings, axis=1)

    if "family" in r:
        pair.rtol = dict.fromkeys(["coefficients", "fitted.values", "deviance", "aic"], IRLS_RTOL)
        pair.rtol[ERRORS] = GLM_ERRORS_RTOL
        if is_a_table:
            pair.rtol["coefficients"] = GLM_ERRORS_RTOL
            pair.scales["coefficients"] = _table_scales(np.asarray(r["coefficients"], float))
        elif (errors := _standard_errors(r)) is not None:
            pair.scales["coefficients"] = errors
        if np.array_equal(
            python.get("_penalty", 1), 0
        ):  # a penalty gets no such benefit of the doubt
            pair.rtol["coefficients"] = SCIKIT_RTOL
        # A quasi family has none. For these two, each library estimates the dispersion its own way.
        if pd.isna(r.get("aic")) or r["family"]["family"] in ("Gamma", "inverse.gaussian"):
            python.pop("aic", None)
    pair.cause = terms.other_baseline(pair) or defaults.other_class(pair) or defaults.penalty(pair)
