"""R's `htest`, against the results of SciPy's tests."""

from typing import Any

import numpy as np

from port.harness.comparison.causes import Cause
from port.harness.comparison.counterparts.registry import Fields, Pair, counterpart, reconciles
from port.harness.values.attributes import r_attributes

ESTIMATING = ("correlation", "binomial")
"""In these tests, what SciPy calls the statistic is R's estimate."""
OTHERWISE_DEFINED = ("signed rank", "Fisher's Exact")
"""In these, the two statistics are defined differently, and only the p-value compares."""
SHAPIRO_RTOL = 1e-6


@counterpart("htest", "scipy.stats.*Result")
def _scipy(result: Any) -> Fields:
    fields = {"statistic": result.statistic, "p.value": result.pvalue}
    for name in ("df", "dof"):
        if hasattr(result, name):
            fields["parameter"] = getattr(result, name)
    if "parameter" in fields and hasattr(result, "confidence_interval"):
        fields["conf.int"] = np.array(result.confidence_interval())
    return fields


@reconciles("htest")
def _reconcile(pair: Pair) -> None:
    method = str(pair.r.get("method", ""))
    python = pair.python
    if "statistic" in python and any(word in method for word in ESTIMATING):
        python.setdefault("estimate", python.pop("statistic"))
    if any(word in method for word in OTHERWISE_DEFINED):
        python.pop("statistic", None)
    level = r_attributes(pair.r.get("conf.int")).get("conf.level")
    if level is not None and level.values[0] != 0.95:
        python.pop("conf.int", None)
    if "Shapiro" in method:  # SciPy's constants have fewer digits
        pair.rtol = dict.fromkeys(["statistic", "p.value"], SHAPIRO_RTOL)
    if "Two Sample t-test" in method and np.size(python.get("parameter", [])) == 1:
        pair.cause = _welch(float(np.sum(pair.r["parameter"])), float(python["parameter"]))


def _welch(r_df: float, python_df: float) -> Cause | None:
    """Welch's degrees of freedom are not whole, and are fewer than the pooled test's."""
    if python_df.is_integer() and not r_df.is_integer() and r_df < python_df:
        return Cause(
            "welch",
            f"R ran Welch's test, on {r_df:.4g} degrees of freedom, and Python's {python_df:.0f} "
            "are those of a test that pools the variances. Pass equal_var=False",
        )
    if r_df.is_integer() and not python_df.is_integer() and python_df < r_df:
        return Cause(
            "welch",
            f"R pooled the variances, and Python's {python_df:.4g} degrees of freedom are those "
            "of Welch's test. Pass equal_var=True",
        )
    return None
