"""`lm` and `lm_fit`."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from port import LinearModel, RRandom, anova, drop1, lm, lm_fit
from port.fidelity.pair import Pair
from port.harness import Comparison, Tolerance, compare
from port.harness.r.caller import Caller
from port.numerics.checks import Floats


def check_lm(formula: str, frame: pd.DataFrame, weights: Floats | None, r: Caller) -> Comparison:
    """All that a fit reports, to 1e-9: R's own error at a condition number of a few thousand."""
    from_r = r.call("lm.results", formula, frame, weights)
    fit = lm(formula, frame, weights=weights)
    summary = fit.summary()
    ours = {
        "names": fit.names,
        "coefficients": fit.coefficients,
        "table": summary.coefficients,
        "sigma": summary.sigma,
        "df_residual": summary.df_residual,
        "r_squared": summary.r_squared,
        "adj_r_squared": summary.adj_r_squared,
        "fstatistic": summary.fstatistic,
        "confint": fit.confint(),
        "fitted_values": fit.fitted_values.to_numpy(),
    }
    # An estimate that is exactly zero comes out of R as rounding noise. A p-value magnifies the
    # error of t by t².
    p_values = {"Pr(>|t|)": Tolerance(rtol=1e-7)}
    return compare(from_r, ours, rtol=1e-9, atol=1e-12, columns=p_values)


def analysis(fit: LinearModel) -> dict[str, Any]:
    """What lm.R's `lm.analysis` gives."""
    measures = ("hatvalues", "rstandard", "rstudent", "cooks_distance", "dffits", "dfbetas")
    rows = {name: np.asarray(getattr(fit, name)()) for name in measures}
    return {
        "coefficients": fit.coefficients,
        "vcov": fit.vcov(),
        "deviance": fit.deviance(),
        "log_lik": fit.log_lik(),
        "aic": fit.aic(),
        "bic": fit.bic(),
        "anova": anova(fit),
        "drop1": drop1(fit, test="F"),
        "model_matrix": fit.model_matrix().to_numpy(),
        "rows": {"residuals": np.asarray(fit.residuals), **rows},
    }


def _analysis(r: Caller) -> Comparison:
    formula = "y ~ splines::ns(a, 3) + b.gaps + C(group, sum)"
    table = _table().astype({"group": "category"})
    weights = np.arange(30.0) % 7
    from_r = r.call("lm.analysis.of", formula, table, weights)
    return compare(from_r, analysis(lm(formula, table, weights=weights)), rtol=1e-7, atol=1e-12)


def _table() -> pd.DataFrame:
    a, b, noise = RRandom(3).runif(90, 0, 8).reshape(3, 30)
    doses = pd.Index(["none", "some", "more", "most"])
    columns = {
        "y": 1 + 2 * a - b + noise,
        "a": a,
        "b.gaps": np.where(b < 1, np.nan, b),
        "group": ["low", "Mid", "high"] * 10,
        "dose": pd.Categorical.from_codes(np.arange(30) % 4, doses, ordered=True),
    }
    return pd.DataFrame(columns)


def _formula(formula: str, weighted: bool, r: Caller) -> Comparison:
    return check_lm(formula, _table(), np.arange(30.0) % 4 if weighted else None, r)


def _lm_fit(r: Caller) -> Comparison:
    table = _table()
    X = np.column_stack([np.ones(30), table["a"], 2 * table["a"], np.arange(30)])
    y = table["y"].to_numpy()
    return compare(r.call("lm.fit.coefficients", X, y), lm_fit(X, y).coefficients, rtol=1e-11)


PAIRS = [
    Pair("lm.fit: a dependent column", "lm.R", _lm_fit),
    Pair("lm: text, ordered and missing values", "lm.R", partial(_formula, "y ~ .", False)),
    Pair(
        "lm: interactions and polynomials",
        "lm.R",
        partial(_formula, "log(y + 9) ~ poly(a, 2) * group", False),
    ),
    Pair("lm: weights, no intercept", "lm.R", partial(_formula, "y ~ 0 + group + I(a^2)", True)),
    Pair("lm: anova, AIC and influence", "lm.R", _analysis),
]
