"""Read from a file the columns that some parts of formulas use."""

import argparse
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from port.cli.reading import read
from port.formula.contrasts import SCHEMES
from port.formula.evaluation import CONSTANTS
from port.formula.syntax import Call, Expression, Name

FACTOR_FUNCTIONS = ("factor", "as.factor", "ordered", "as.ordered")


def read_variables(
    file: Path,
    parts: list[Expression],
    arguments: argparse.Namespace,
    also: Iterable[str | None] = (),
) -> pd.DataFrame:
    """The rows are labelled by their lines in the file."""
    names = dict.fromkeys([*(name for part in parts for name in part.names()), *filter(None, also)])
    has_dot = "." in names
    names.pop(".", None)
    calls = [each for part in parts for each in part.walk() if isinstance(each, Call)]
    optional = set(CONSTANTS)
    if any(call.function == "C" for call in calls):
        optional |= {*SCHEMES, *(f"contr.{name}" for name in SCHEMES)}

    table = read(file, [name for name in names if name not in optional], arguments)
    used = [name for name in names if name not in optional or name in table.names]
    if has_dot:
        used = table.all_names(used)
    made_factors = [
        call.arguments[0] for call in calls if call.function in FACTOR_FUNCTIONS and call.arguments
    ]
    categories = [each.name for each in made_factors if isinstance(each, Name)]
    return table.frame(used, categories=categories).rename_axis("line")
