"""What `lsqport fit` reports of linear models: summaries, tests, predictions and plots."""

import argparse
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from port.base.formatting import format_table
from port.cli import fit_results
from port.cli.variables import read_variables
from port.models.anova import anova
from port.models.coefficient_table import stars
from port.models.model import LinearModel

PLOT_NAMES = ("residuals", "qq", "scale_location", "leverage")

Fits = dict[str, LinearModel]
"""By the formula of each."""


def report(fits: Fits, arguments: argparse.Namespace) -> str:
    """All that the options ask for. Any plots are written last, once nothing else can fail."""
    models = list(fits.values())
    table = anova(*models) if arguments.anova else None
    predictions = [_predicted(fit, arguments) for fit in models] if arguments.predict else []
    written = _draw(models, arguments) if arguments.diagnostics else None

    if arguments.json:
        results = [fit_results.of_lm(fit) | {"aic": fit.aic(), "bic": fit.bic()} for fit in models]
        for result, predicted in zip(results, predictions, strict=False):
            result["predictions"] = predicted.reset_index().to_dict("records")
        whole: dict[str, Any] = results[0] if len(results) == 1 else {"models": results}
        if table is not None:
            whole["anova"] = table.to_dict("index")
        return fit_results.as_json(whole)

    sections = [str(models[0].summary()) if len(models) == 1 else _side_by_side(fits) + "\n"]
    if table is not None:
        sections.append(f"{table}\n")
    for name, predicted in zip(fits, predictions, strict=False):
        rows = predicted.reset_index().to_string(
            index=False, float_format="{:.7g}".format, na_rep="NA"
        )
        weight = " for a row of weight 1" if arguments.weights else ""
        sections.append(f"Predictions by {name}, with 95% prediction intervals{weight}:\n{rows}\n")
    return "\n".join([*sections, *filter(None, [written])])


def _predicted(fit: LinearModel, arguments: argparse.Namespace) -> pd.DataFrame:
    terms = fit.recipe.terms
    parts = [terms.variables[i] for i in terms.predictors + terms.offsets]
    frame = read_variables(arguments.predict, parts, arguments)
    predicted: pd.DataFrame = fit.predict(frame, interval="prediction")
    return predicted


def _draw(models: list[LinearModel], arguments: argparse.Namespace) -> str:
    from port.cli.drawing import write_figures  # plotnine is slow to load

    figures = {}
    for number, fit in enumerate(models, start=1):
        prefix = f"model{number}_" if len(models) > 1 else ""
        plots = fit.plot()
        for position, name in enumerate(PLOT_NAMES):
            figures[prefix + name] = partial(plots.__getitem__, position)
    return write_figures(argparse.Namespace(out=arguments.diagnostics, format="png"), figures, {})


def _side_by_side(fits: Fits) -> str:
    """A column for each model, with each estimate over its standard error."""
    names = list(dict.fromkeys(name for fit in fits.values() for name in fit.names))
    labels = [label for name in names for label in (name, "")]
    columns = [["", *labels, "rows", "R-squared", "adjusted", "sigma", "AIC", "BIC"]]
    for number, fit in enumerate(fits.values(), start=1):
        summary = fit.summary()
        cells = [f"model {number}   "]
        for name in names:
            if name in summary.coefficients.index:
                estimate, error, _, p = np.asarray(summary.coefficients.loc[name])
                cells += [f"{estimate:.5g}{stars(p):<3}", f"({error:.4g})  "]
            else:
                cells += ["NA   " if name in fit.names else "", ""]
        cells.append(f"{len(fit.problem.y):,}   ")
        cells += [
            f"{each:.4g}   " for each in (summary.r_squared, summary.adj_r_squared, fit.sigma)
        ]
        cells += [f"{each:.2f}   " for each in (fit.aic(), fit.bic())]
        columns.append([f" {cell}" for cell in cells])
    lines = [f"Model {number}: {name}" for number, name in enumerate(fits, start=1)]
    lines += ["", *(line.rstrip() for line in format_table(list(zip(*columns, strict=True))))]
    lines.append("Standard errors are in brackets. p ≤ 0.1 ‘.’ 0.05 ‘*’ 0.01 ‘**’ 0.001 ‘***’")
    if not all(
        fit.problem.row_labels().equals(next(iter(fits.values())).problem.row_labels())
        for fit in fits.values()
    ):
        lines.append("These models use different rows, so their AICs cannot be compared.")
    return "\n".join(lines)
