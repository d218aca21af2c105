"""`lsqport lecture`"""

import argparse
from collections.abc import Callable
from functools import partial

import pandas as pd
from plotnine import ggplot

from port import lecture
from port.cli.drawing import write_figures
from port.figures import exercise1, exercise2, exercise3, figure5

SHOWN_EPOCHS = [0, 1, 2, 5, 10, 20, 40, 60]


def run(arguments: argparse.Namespace) -> int:
    """Print the lecture's tables, and draw its figures."""
    seed = arguments.seed
    collinear = lecture.collinear_features(seed).pivot(index="gap", columns="method")
    by_method = collinear.swaplevel(axis="columns").sort_index(axis="columns")[::-1]
    batch_sizes = lecture.batch_sizes(seed).loc[SHOWN_EPOCHS]

    _show("The worked example", lecture.worked_example())
    _show("With a column repeated, XᵀX is singular", lecture.worked_example(repeat_column=True))
    _show("Exercise 1: coefficients of y = a + b + noise, as b closes in on a", by_method)
    _show("Exercise 2: the loss above its least", batch_sizes)
    _show("Exercise 3: reconstruction from the top k components", lecture.reconstruction(seed))

    figures: dict[str, Callable[[], ggplot]] = {
        "exercise1": partial(exercise1, seed),
        "exercise2": partial(exercise2, seed),
        "exercise3": partial(exercise3, seed),
        "figure5": figure5,
    }
    print(write_figures(arguments, figures, {}))
    return 0


def _show(title: str, table: pd.DataFrame) -> None:
    print(title)
    print(table.to_string(float_format="{:.6g}".format, na_rep="refused"))
    print()
