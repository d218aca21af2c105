"""`lsqport fit`"""

import argparse
import json
import math
from typing import Any

import numpy as np
import pandas as pd

from port.base.formatting import format_table
from port.cli.arguments import METHODS, reading_options
from port.cli.progress import ProgressLine
from port.errors import ConvergenceError, InputError, PortError
from port.formula.evaluation import CONSTANTS
from port.formula.syntax import Call, Expression, Name, parse
from port.formula.terms import expand
from port.models.lm import LinearModel, lm
from port.numerics.problem import Fit
from port.solvers.methods import Methods
from port.tables import read_table
from port.tables.levels import near_twins

FACTOR_FUNCTIONS = ("factor", "as.factor", "ordered", "as.ordered")


def run(arguments: argparse.Namespace) -> int:
    for option, method in (("weights", "lm"), ("lam", "ridge"), ("components", "pcr")):
        if getattr(arguments, option) is not None and arguments.method not in (
            method,
            "all" * (method != "lm"),
        ):
            raise InputError(f"--{option} is for --method {method}. Leave out one of the two.")
    control = _fit_lm(arguments)
    if arguments.method == "lm" and not arguments.json:
        print(control.summary())
        return 0
    results = {"lm": _describe(control, control) | _inference(control)}
    with ProgressLine() as progress:
        methods = Methods(
            control.problem, arguments.lam, arguments.components, arguments.seed, progress
        )
        for name in (each for each in METHODS[1:] if arguments.method in (each, "all")):
            try:
                fit, note = methods.solve(name)
                results[name] = _describe(fit, control) | {"note": note}
            except PortError as problem:
                if isinstance(
                    problem, ConvergenceError
                ):  # its advice is about options that only the library has
                    problem = PortError(
                        f"The descent had not converged after {len(problem.trace):,} epochs, since the predictors are "
                        "nearly dependent. Use --method lm."
                    )
                if arguments.method != "all":
                    raise problem from None
                results[name] = {"error": str(problem)}
    if arguments.json:
        answer = (
            results["lm"] | {"methods": results}
            if arguments.method == "all"
            else results[arguments.method]
        )
        print(json.dumps(_finite(answer), indent=2))
    else:
        print(_side_by_side(results, control))
    return 0


def _fit_lm(arguments: argparse.Namespace) -> LinearModel:
    """Read the columns that the formula uses, and fit it."""
    response, right = parse(arguments.formula)
    names = dict.fromkeys(response.names() + right.names())
    if arguments.weights:
        names[arguments.weights] = None
    has_dot = "." in names
    names.pop(".", None)

    wanted = [name for name in names if name not in CONSTANTS]
    table = read_table(arguments.file, wanted=wanted, **reading_options(arguments))
    used = [name for name in names if name not in CONSTANTS or name in table.names]
    if has_dot:
        used = table.all_names(used)
    frame = table.frame(used, categories=_names_made_factors(right)).rename_axis("line")
    if not arguments.keep_levels:
        _refuse_near_twins(frame, arguments)
    return lm(arguments.formula, frame, weights=arguments.weights)


def _names_made_factors(right: Expression) -> list[str]:
    names = []
    for part in right.walk():
        if isinstance(part, Call) and part.function in FACTOR_FUNCTIONS:
            names += [each.name for each in part.arguments[:1] if isinstance(each, Name)]
    return names


def _refuse_near_twins(frame: pd.DataFrame, arguments: argparse.Namespace) -> None:
    terms = expand(arguments.formula, tuple(frame.columns))
    for position in [0, *terms.predictors]:
        for name in terms.variables[position].names():
            if name in frame and frame[name].dtype == "str" and (twins := near_twins(frame[name])):
                spellings = [
                    f"{twin!r} (line {frame[name].eq(twin).idxmax()})" for twin in twins[:5]
                ]
                raise InputError(
                    f"{arguments.file}: column {name!r} has levels that look like one: "
                    f"{', '.join(spellings)}. Spell them alike, or pass --keep-levels if they differ."
                )


def _describe(fit: Fit, control: LinearModel) -> dict[str, Any]:
    problem, residuals = control.problem, np.asarray(fit.residuals)
    spread = problem.length(problem.y, centred=control.has_intercept) or math.nan
    return {
        "method": fit.method,
        "formula": control.formula,
        "rows": len(problem.y),
        "rows_dropped": problem.rows_dropped,
        "rank": fit.rank,
        "coefficients": fit.coefficients.to_dict(),
        "r_squared": 1 - (problem.length(residuals) / spread) ** 2,
        "distance_from_lm": math.dist(fit.coefficients, control.coefficients.fillna(0))
        if fit is not control
        else 0.0,
    }


def _inference(control: LinearModel) -> dict[str, Any]:
    summary = control.summary()
    table = summary.coefficients.reindex(control.names)
    columns = {"standard_errors": "Std. Error", "t_values": "t value", "p_values": "Pr(>|t|)"}
    scalars = ("r_squared", "adj_r_squared", "sigma", "df_residual", "fstatistic", "f_p_value")
    return {key: table[name].to_dict() for key, name in columns.items()} | {
        name: getattr(summary, name) for name in scalars
    }


def _finite(value: Any) -> Any:
    """JSON has null for what is not a number."""
    if isinstance(value, dict):
        return {name: _finite(each) for name, each in value.items()}
    if isinstance(value, tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _side_by_side(results: dict[str, dict[str, Any]], control: LinearModel) -> str:
    solved = {name: each for name, each in results.items() if "error" not in each}
    rows = [
        [name, *(f"{each['coefficients'][name]:.7g}" for each in solved.values())]
        for name in control.names
    ]
    rows.append(["R-squared", *(f"{each['r_squared']:.7g}" for each in solved.values())])
    rows.append(
        ["distance from lm", *(f"{each['distance_from_lm']:.2g}" for each in solved.values())]
    )
    table = format_table(
        [
            [row[0], *(f" {cell}".replace("nan", "NA") for cell in row[1:])]
            for row in [["", *solved], *rows]
        ]
    )
    dropped = f" ({control.rows_dropped:,} with missing values dropped)" * bool(
        control.rows_dropped
    )
    notes = [
        f"{name}: {each.get('note') or each['error']}"
        for name, each in results.items()
        if name != "lm"
    ]
    heading = f"{control.formula} on {len(control.problem.y):,} rows{dropped}"
    return "\n".join(
        [heading, "", *table, "", "Methods other than lm ran on standardised columns.", *notes]
    )
