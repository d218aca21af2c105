"""A table of sums of squares, which prints as R's `print.anova` sets it out."""

from html import escape

import numpy as np
import pandas as pd

from port.base.formatting import format_numbers, format_p_values, format_table
from port.base.rounding import r_round, zapsmall
from port.models.coefficient_table import LEGEND, stars
from port.numerics.checks import Floats

DIGITS = 5
STATISTICS = ("F", "F value")


class AnovaTable(pd.DataFrame):
    """What `anova`, `drop1` and `add1` return: a DataFrame under R's column names.

    Notes
    -----
    It prints as R's does, except that it is not wrapped. Whatever is computed from it is a plain
    DataFrame.

    Examples
    --------
    >>> from port import anova, lm
    >>> anova(lm("y ~ x", {"x": [1, 2, 3], "y": [1, 2, 2]}))["Df"].tolist()
    [1.0, 1.0]
    """

    _metadata = ["heading"]  # noqa: RUF012  (pandas' own name, for what it must pickle)
    heading = ""

    @classmethod
    def of(cls, heading: str, rows: list[str], columns: dict[str, object]) -> AnovaTable:
        """Make one."""
        table = cls(columns, index=rows, dtype=float)
        table.heading = heading
        return table

    def __repr__(self) -> str:
        columns = [["", *map(str, self.index)]]
        for name in self.columns:
            columns.append([name, *_cells(name, self[name].to_numpy())])
        is_marked = self.columns[-1].startswith("Pr(") and (self.iloc[:, -1] < 0.1).any()
        if is_marked:
            columns.append(["", *(f"{stars(p):<3}" for p in self.iloc[:, -1])])
            width = max(len(each.strip()) for each in columns[-1])
            columns[-1] = [each[:width] for each in columns[-1]]
        lines = [self.heading, *format_table(list(zip(*columns, strict=True)))]
        return "\n".join([*lines, "---", LEGEND] if is_marked else lines)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


def _cells(name: str, values: Floats) -> list[str]:
    known = values[~np.isnan(values)]
    if name.startswith("Pr("):
        texts = format_p_values(known, DIGITS - 1)
    elif name in STATISTICS:
        texts = format_numbers(r_round(known, DIGITS - 1), DIGITS)
    elif name.endswith("Df"):
        texts = format_numbers(known, DIGITS)
    else:
        texts = format_numbers(zapsmall(known, DIGITS), DIGITS)
    remaining = iter(texts)
    return ["" if np.isnan(value) else next(remaining) for value in values]
