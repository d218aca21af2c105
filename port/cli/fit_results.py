"""What `lsqport fit` reports of each method, as JSON or side by side."""

import json
import math
from typing import Any

import numpy as np

from port.base.formatting import format_table
from port.models.model import LinearModel
from port.numerics.problem import Fit

Result = dict[str, Any]
"""One method's entry in the JSON. A method that refused has only an "error"."""


def of_fit(fit: Fit, control: LinearModel) -> Result:
    """What every method has."""
    problem = control.problem
    coefficients = np.asarray(fit.coefficients)
    spread = problem.length(problem.y, centred=control.has_intercept) or math.nan
    distance = math.dist(np.nan_to_num(coefficients), control.coefficients.fillna(0))
    return {
        "method": fit.method,
        "formula": control.formula,
        "rows": len(problem.y),
        "rows_dropped": problem.rows_dropped,
        "rank": fit.rank,
        "coefficients": dict(zip(control.names, coefficients.tolist(), strict=True)),
        "r_squared": 1 - (problem.length(np.asarray(fit.residuals)) / spread) ** 2,
        "distance_from_lm": distance,
    }


def of_lm(control: LinearModel) -> Result:
    """That, and the inference that only `lm` draws."""
    summary = control.summary()
    table = summary.coefficients.reindex(control.names)
    return of_fit(control, control) | {
        "standard_errors": table["Std. Error"].to_dict(),
        "t_values": table["t value"].to_dict(),
        "p_values": table["Pr(>|t|)"].to_dict(),
        "r_squared": summary.r_squared,
        "adj_r_squared": summary.adj_r_squared,
        "sigma": summary.sigma,
        "df_residual": summary.df_residual,
        "fstatistic": summary.fstatistic,
        "f_p_value": summary.f_p_value,
    }


def as_json(result: Result) -> str:
    """JSON, with null for whatever is not a finite number."""
    return json.dumps(_with_nulls(result), indent=2)


def side_by_side(results: dict[str, Result], control: LinearModel) -> str:
    """A table with a column for each method, and a note on each below it."""
    columns = [["", *control.names, "R-squared", "distance from lm"]]
    notes = ["Methods other than lm ran on standardised columns."]
    for method, result in results.items():
        if "error" in result:
            notes.append(f"{method}: {result['error']}")
            continue
        numbers = [*(result["coefficients"][name] for name in control.names), result["r_squared"]]
        cells = [method, *(f"{number:.7g}" for number in numbers)]
        cells.append(f"{result['distance_from_lm']:.2g}")
        columns.append([" NA" if cell == "nan" else f" {cell}" for cell in cells])
        if "note" in result:
            notes.append(f"{method}: {result['note']}")

    heading = f"{control.formula} on {len(control.problem.y):,} rows"
    if control.rows_dropped:
        heading += f" ({control.rows_dropped:,} with missing values dropped)"
    table = format_table(list(zip(*columns, strict=True)))
    return "\n".join([heading, "", *table, "", *notes])


def _with_nulls(value: object) -> object:
    if isinstance(value, dict):
        return {name: _with_nulls(each) for name, each in value.items()}
    if isinstance(value, tuple | list):
        return [_with_nulls(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
