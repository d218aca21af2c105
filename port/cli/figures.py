"""`lsqport figures`"""

import argparse
import math
from functools import partial

import pandas as pd

from port import figures
from port.cli.drawing import write_figures
from port.cli.reading import read
from port.errors import InputError
from port.experiment import FIGURE4_EPS, FIGURE4_EPS_IN_THE_TEXT, POST, Sample
from port.figures.study import Settings, Study, post_study, table_study
from port.solvers.simple_regression import SimpleRegression


def run(arguments: argparse.Namespace) -> int:
    """Draw the figures, and say how the descents went."""
    study = _study(arguments)
    makers = [figures.figure1, figures.figure2, figures.figure3, figures.figure4]
    if arguments.figure5:
        makers.append(figures.figure5)
    plots = {make.__name__: partial(make, study) for make in makers}
    trace = study.line.for_export(study.trace).to_csv(index=False)
    written = write_figures(arguments, plots, {"trace.csv": trace.encode()})
    print(*_account(study), written, sep="\n")
    return 0


def _study(arguments: argparse.Namespace) -> Study:
    settings = Settings(
        step=arguments.step,
        small_step=arguments.small_step,
        tolerance=arguments.tolerance,
        start=arguments.start,
        standardise=arguments.standardise,
    )
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    generating = {name: given[name] for name in ("seed", *Sample._fields) if name in given}
    table_options = {"data", "x", "y"}
    if table_options.isdisjoint(given):
        seed = generating.pop("seed", POST.seed)
        line = SimpleRegression.generated(seed, POST.sample._replace(**generating))
        return post_study(line, **settings)

    if not table_options.issubset(given):
        raise InputError("Your own table needs all three of --data FILE --x COLUMN --y COLUMN.")
    if generating:
        option = next(iter(generating)).lower()
        raise InputError(f"--{option} is for generated data. Leave out either it or --data.")
    columns = [arguments.x, arguments.y]
    points = read(arguments.data, columns, arguments).frame(columns, numeric=True)
    return table_study(points, arguments.x, arguments.y, **settings)


def _account(study: Study) -> list[str]:
    line = study.line
    rows = f"{len(line.x):,} rows"
    if line.rows_dropped:
        rows += f" ({line.rows_dropped:,} with missing values dropped)"
    intercept, slope = line.control
    lines = [f"{rows}. Control, by lm: intercept {intercept:.8g}, slope {slope:.8g}"]
    if line.x_unit:
        lines.append(
            f"As in R, the slope is per {line.x_unit}, and the intercept is at 1970-01-01."
        )
    if line.standardised:
        lines.append(
            "The descent ran on standardised data. "
            "Its step, tolerance and Figures 2 and 4 are in those units."
        )
    lines.append(f"Figures 2, 3: {_descent(study, study.step, study.trace)}")
    lines.append(f"Figure 4: {_descent(study, study.small_step, study.small_trace)}")
    if study.is_published and study.small_step == FIGURE4_EPS:
        lines.append(
            f"Figure 4 is drawn as published, with step {FIGURE4_EPS}. For the "
            f"{FIGURE4_EPS_IN_THE_TEXT} of the post's text: --small-step {FIGURE4_EPS_IN_THE_TEXT}"
        )
    return lines


def _descent(study: Study, step: float, trace: pd.DataFrame) -> str:
    end = study.end(trace)
    distance = math.dist(end, study.line.control)
    return (
        f"step {step:g}, tolerance {study.tolerance:g}, {len(trace):,} epochs; "
        f"intercept {end[0]:.8g}, slope {end[1]:.8g}, {distance:.3g} from the control"
    )
