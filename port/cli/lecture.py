"""`lsqport lecture`"""

import argparse
from functools import partial

import pandas as pd

from port import lecture
from port.cli.drawing import write_figures
from port.figures import exercise1, exercise2, exercise3, figure5


def run(arguments: argparse.Namespace) -> int:
    seed = arguments.seed
    collinear = (
        lecture.collinear_features(seed).set_index(["gap", "method"]).unstack().swaplevel(axis=1)
    )
    tables = {
        "The worked example": lecture.worked_example(),
        "With a column repeated, XᵀX is singular": lecture.worked_example(repeat_column=True),
        "Exercise 1: coefficients of y = a + b + noise, as b closes in on a": collinear.sort_index(
            axis=1
        )[::-1],
        "Exercise 2: the loss above its least": lecture.batch_sizes(seed).loc[
            [0, 1, 2, 5, 10, 20, 40, 60]
        ],
        "Exercise 3: reconstruction from the top k components": lecture.reconstruction(seed),
    }
    for title, table in tables.items():
        print(title, _text(table), "", sep="\n")
    figures = {each.__name__: partial(each, seed) for each in (exercise1, exercise2, exercise3)}
    print(write_figures(arguments, {**figures, "figure5": figure5}, {}))
    return 0


def _text(table: pd.DataFrame) -> str:
    return table.to_string(float_format="{:.6g}".format, na_rep="refused")
