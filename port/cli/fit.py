"""`lsqport fit`"""

import argparse

import pandas as pd

from port.cli import fit_results
from port.cli.fit_results import Result
from port.cli.progress import ProgressLine
from port.cli.reading import read
from port.errors import ConvergenceError, InputError, PortError
from port.formula.evaluation import CONSTANTS
from port.formula.syntax import Call, Expression, Name, parse
from port.formula.terms import expand
from port.models.lm import LinearModel, lm
from port.solvers.methods import METHODS, Options
from port.solvers.standardised import Standardised
from port.tables.levels import near_twins

FACTOR_FUNCTIONS = ("factor", "as.factor", "ordered", "as.ordered")
METHODS_TAKING = {"weights": ["lm"], "lam": ["ridge", "all"], "components": ["pcr", "all"]}


def run(arguments: argparse.Namespace) -> int:
    """Fit the formula by `lm`, and then by any other methods that were asked for."""
    for option, methods in METHODS_TAKING.items():
        if getattr(arguments, option) is not None and arguments.method not in methods:
            raise InputError(f"--{option} is for --method {methods[0]}. Leave out one of the two.")
    control = _fit_lm(arguments)
    if arguments.method == "lm" and not arguments.json:
        print(control.summary())
        return 0

    results = {"lm": fit_results.of_lm(control)}
    with ProgressLine() as progress:
        options = Options(arguments.lam, arguments.components, arguments.seed, progress)
        if arguments.method == "all":
            results |= _try_every_method(control, options)
        elif arguments.method != "lm":
            data = Standardised(control.problem)
            results[arguments.method] = _solve(arguments.method, data, control, options)

    if not arguments.json:
        print(fit_results.side_by_side(results, control))
    elif arguments.method == "all":
        print(fit_results.as_json(results["lm"] | {"methods": results}))
    else:
        print(fit_results.as_json(results[arguments.method]))
    return 0


def _try_every_method(control: LinearModel, options: Options) -> dict[str, Result]:
    results = {}
    data = None
    for method in METHODS:
        try:
            data = data or Standardised(control.problem)
            results[method] = _solve(method, data, control, options)
        except PortError as problem:
            results[method] = {"error": str(problem)}
    return results


def _solve(method: str, data: Standardised, control: LinearModel, options: Options) -> Result:
    try:
        fit, note = METHODS[method](data, options)
    except ConvergenceError as problem:  # its own advice is about options of the library's
        raise PortError(
            f"The descent had not converged after {len(problem.trace):,} epochs, since the "
            "predictors are nearly dependent. Use --method lm."
        ) from None
    return fit_results.of_fit(data.in_data_units(fit), control) | {"note": note}


def _fit_lm(arguments: argparse.Namespace) -> LinearModel:
    """Read the columns that the formula uses, and fit it."""
    response, right = parse(arguments.formula)
    names = dict.fromkeys(response.names() + right.names())
    if arguments.weights:
        names[arguments.weights] = None
    has_dot = "." in names
    names.pop(".", None)

    wanted = [name for name in names if name not in CONSTANTS]
    table = read(arguments.file, wanted, arguments)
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
                    f"{', '.join(spellings)}. "
                    "Spell them alike, or pass --keep-levels if they differ."
                )
