"""`lsqport figures`"""

import argparse
import math
from collections.abc import Iterator
from functools import partial

from port.cli.arguments import reading_options
from port.cli.drawing import write_figures
from port.errors import InputError
from port.figures import Study, figure1, figure2, figure3, figure4, post_study, table_study
from port.solvers.simple_regression import POST_DATA, Line
from port.tables import read_table


def run(arguments: argparse.Namespace) -> int:
    study = _study(arguments)
    figures = {each.__name__: partial(each, study) for each in (figure1, figure2, figure3, figure4)}
    if arguments.figure5:
        from port.figures import figure5

        figures["figure5"] = partial(figure5, study)
    trace = study.line.for_export(study.trace)
    written = write_figures(arguments, figures, {"trace.csv": trace.to_csv(index=False).encode()})
    print(*_account(study), written, sep="\n")
    return 0


def _study(arguments: argparse.Namespace) -> Study:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    settings = {
        name: given.get(name)
        for name in ("step", "small_step", "tolerance", "start", "standardise")
    }
    generating = {name: given[name] for name in ("seed", *POST_DATA) if name in given}
    if not given.keys() & {"data", "x", "y"}:
        return post_study(Line.generated(**generating), **settings)
    if not given.keys() >= {"data", "x", "y"}:
        raise InputError("Your own table needs all three of --data FILE --x COLUMN --y COLUMN.")
    if generating:
        raise InputError(
            f"--{next(iter(generating)).lower()} is for generated data. Leave out either it or --data."
        )
    x, y = arguments.x, arguments.y
    table = read_table(arguments.data, wanted=(x, y), **reading_options(arguments))
    return table_study(table.frame([x, y], numeric=True), x, y, **settings)


def _account(study: Study) -> Iterator[str]:
    line = study.line
    dropped = f" ({line.rows_dropped:,} with missing values dropped)" if line.rows_dropped else ""
    yield f"{len(line.x):,} rows{dropped}. Control, by lm: intercept {line.control[0]:.8g}, slope {line.control[1]:.8g}"
    if line.standardised:
        yield "The descent ran on standardised data. Its step, tolerance and Figures 2 and 4 are in those units."
    for name, step, trace in (
        ("Figures 2, 3", study.step, study.trace),
        ("Figure 4", study.small_step, study.small_trace),
    ):
        end = study.end(trace)
        yield (
            f"{name}: step {step:g}, tolerance {study.tolerance:g}, {len(trace):,} epochs; "
            f"intercept {end[0]:.8g}, slope {end[1]:.8g}, {math.dist(end, line.control):.3g} from the control"
        )
    if study.is_published and study.small_step == 0.0006:
        yield "Figure 4 is drawn as published, with step 0.0006. For the 0.0005 of the post's text: --small-step 0.0005"
